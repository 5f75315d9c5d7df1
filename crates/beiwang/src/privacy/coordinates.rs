//! Map coordinates that are fine enough to find a house.

use once_cell::sync::Lazy;
use regex::Regex;

use super::Find;
use super::detector::Detector;
use crate::PiiKind;

/// Two numbers with four decimals or more. With no label, they must be a place in China or east of it.
static PAIR: Lazy<Regex> = Lazy::new(|| {
    let pattern = r"([0-9]+\.[0-9]{4,})°? ?[nsew]?[,、/ ]{1,2}\p{Han}{0,2}:? ?-?([0-9]+\.[0-9]{4,})";
    Regex::new(pattern).expect("the pattern is valid")
});

impl Detector<'_> {
    pub(super) fn coordinates(&self, finds: &mut Vec<Find>) {
        let text = self.text.folded(0..self.text.len());
        if text.matches('.').nth(1).is_none() {
            return;
        }
        // The byte and the character up to which it has counted.
        let mut reached = (0, 0);
        let mut char_at = |byte: usize| {
            reached = (byte, reached.1 + text[reached.0..byte].chars().count());
            reached.1
        };
        for pair in PAIR.captures_iter(text) {
            let [one, other] = [1, 2].map(|group| pair[group].parse().unwrap_or(f64::MAX));
            let is_named = self.hits.any(self.is.coordinate_label);
            let least_longitude = if is_named { 0.0 } else { 73.0 };
            if one.min(other) <= 66.0 && (least_longitude..=180.0).contains(&one.max(other)) {
                let whole = pair.get_match();
                finds.push(Find { range: char_at(whole.start())..char_at(whole.end()), kind: PiiKind::Address });
            }
        }
    }
}
