//! Lettered references, such as HT2024-087. A product's model is not one.

use super::Reader;
use crate::parse::token::Pos;

const LONGEST: usize = 32;

impl Reader<'_> {
    /// The end of the reference that starts with token `index`.
    pub(super) fn reference(&self, index: usize) -> Option<usize> {
        let start = self.tokens[index].start;
        let joins = |c| matches!(c, '-' | '_' | '/');
        if joins(self.text.char_before(start)) || self.text.char_before(start).is_ascii_alphanumeric() {
            return None;
        }
        let run = self.tokens[index..].iter().take(LONGEST);
        let run = run.take_while(|token| token.pos == Pos::Latin || joins(self.text.char_at(token.start)));
        let end = run.filter(|token| token.pos == Pos::Latin).last()?.end;
        let code = self.text.folded(start..end);
        let digits = code.bytes().filter(u8::is_ascii_digit).count();
        if code.len() > LONGEST || digits < 2 || !code.bytes().any(|byte| byte.is_ascii_lowercase()) {
            return None;
        }
        let copula = usize::from(matches!(self.text.char_before(start), '是' | '为'));
        let labelled = self.follows(start - copula, self.is.reference_label);
        // Unlabelled, it needs capitals, then a serial number after a hyphen. A model ends in letters or is short.
        let capitals = self.text.said(start..end).chars().take_while(|c| c.is_uppercase()).count();
        let serial = code.rsplit_once('-').is_some_and(|(_, last)| last.bytes().all(|byte| byte.is_ascii_digit()));
        (labelled || capitals > 1 && serial && digits > 4).then_some(end)
    }
}
