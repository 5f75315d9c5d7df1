//! Vehicle plates: a province, a letter, then five characters, or six for a new-energy vehicle.

use super::Find;
use super::detector::Detector;
use super::digits::digit;
use crate::PiiKind;

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '·' | '•' | '・' | '.' | '-')
}

impl Detector<'_> {
    /// The plate of the armed police that starts at `at`: WJ, perhaps a province, then five characters.
    pub(super) fn force_plate(&self, at: usize) -> Option<Find> {
        let past_gap = |at: usize| at + usize::from(is_gap(self.text.char_at(at)));
        let force = past_gap(self.hits.longest(at, self.is.plate_force)?.end);
        let serial = self.hits.longest(force, self.is.plate_region).map_or(force, |province| past_gap(province.end));
        let end = self.skip(serial, |c| c.is_ascii_alphanumeric());
        (end - serial == 5 && self.has_digit(serial..end)).then_some(Find { range: at..end, kind: PiiKind::Plate })
    }

    /// The plate whose letters and digits start at `at`.
    pub(super) fn plate(&self, at: usize) -> Option<Find> {
        let province = self.hits.ending(self.skip_back(at, 1, is_gap), self.is.plate_region);
        let start = province.map_or(at, |province| province.start);
        let labelled = self.hits.any(self.is.identifier_label) && self.labelled_kind(start) == Some(PiiKind::Plate);
        if !labelled && (province.is_none() || !self.text.char_at(at).is_ascii_lowercase()) {
            return None;
        }
        let mut serial = Vec::new();
        let mut end = at + 1;
        loop {
            let next = end + usize::from(serial.len() < 5 && is_gap(self.text.char_at(end)));
            let dictated = serial.len() < 5 && digit(self.text.char_at(next)).is_some();
            if !(self.text.char_at(next).is_ascii_alphanumeric() || dictated) || serial.len() > 6 {
                break;
            }
            serial.push(self.text.char_at(next));
            end = next + 1;
        }
        let letters = serial.iter().filter(|c| c.is_ascii_lowercase()).count();
        // Models after 新 and 云 must not pass: 新Mate60, 新RTX4090.
        let issued = letters <= 2 && !matches!(self.text.char_at(at), 'i');
        let energy = |c: &char| ('a'..='k').contains(c);
        let end = match serial.as_slice() {
            [_, _, _, _] if issued && self.hits.longest(end, self.is.plate_ending).is_some() => end + 1,
            [_, _, _, _, _] if issued => end,
            [first, _, _, _, _, last] if issued && (energy(first) || energy(last)) => end,
            _ if labelled && serial.len() >= 4 && letters < serial.len() && !self.has_unit(end) => end,
            _ => return None,
        };
        Some(Find { range: start..end, kind: PiiKind::Plate })
    }
}
