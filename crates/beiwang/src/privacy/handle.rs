//! Lettered account names, such as a WeChat id, which reach a person as a phone number does.

use super::Find;
use super::detector::Detector;
use crate::PiiKind;
use crate::text::is_han;

const SHORTEST: usize = 5;
const LONGEST: usize = 64;

impl Detector<'_> {
    /// The account name that starts at `at`, after its label.
    pub(super) fn handle(&self, at: usize) -> Option<Find> {
        (self.hits.any(self.is.handle_label) && self.text.char_at(at).is_ascii_lowercase()).then_some(())?;
        let start = self.skip_back(at, 1, |c| c == '@');
        let label = self.label(start, self.is.handle_label)?;
        let in_name = |c: &&char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
        let end = at + self.text.chars()[at..].iter().take(LONGEST).take_while(in_name).count();
        let end = self.skip_back(end, end - at, |c| c == '.');
        let name = self.text.folded(at..end);
        // 微信Windows版 names a product.
        let announced =
            start < at || self.text.folded(label.start..start).contains(['号', ':']) && !is_han(self.text.char_at(end));
        let coined = name.contains(|c: char| c.is_ascii_digit() || c == '_');
        let phone = name.bytes().filter(u8::is_ascii_digit).count() >= 11;
        (name.len() >= SHORTEST && (announced || coined) && !phone && self.text.char_at(end) != '@')
            .then_some(Find { range: start..end, kind: PiiKind::Digits })
    }
}
