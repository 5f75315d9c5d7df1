//! People as their friends call them: 小李, 阿豪, 朵朵, Amy.

use super::person::{HINTED, MARGIN};
use super::{Reader, is_word, scorer};
use crate::lexicon::Hit;
use crate::parse::token::Pos;

/// What a pet name must gain over the ordinary reading, its context included.
const PET_NAME: f32 = 5.0;

impl Reader<'_> {
    /// 小李, 老周.
    pub(super) fn prefixed(&self, index: usize, at: usize) -> Option<usize> {
        let surname = self.hits.longest(at, self.is.surname)?;
        // The dictionary has the 谭家 of 老谭家.
        let family = || {
            self.boundary(index, surname.end + 1)
                .filter(|_| self.text.char_at(surname.end) == '家' && !self.is_everyday(&surname))
        };
        let next = self.boundary(index, surname.end).or_else(family)?;
        let context = self.lead_in(index) + self.lead_out(surname.end);
        let sure = match surname.word.value(self.is.surname) {
            Some("rare") => false,
            Some("leading") if !self.is_noun(next) => true,
            _ if self.is_everyday(&surname) => {
                (context > 0.0 || self.is_subject(index, surname.end)) && !self.is_noun(next)
            }
            _ => true,
        };
        let titled = || self.whole_at(index, surname.end, self.is.person_title);
        (sure && context >= 0.0).then(|| titled().unwrap_or(surname.end))
    }

    /// 小倩, 阿豪: a prefix, and a character that is more at home in a name than in a sentence.
    pub(super) fn pet_name(&self, index: usize, at: usize) -> Option<usize> {
        let next = self.boundary(index, at + 1).filter(|_| self.text.char_before(at) != '老')?;
        let gain = scorer::ordinary(self.text.folded(at..at + 1)) - scorer::given(self.text.char_at(at));
        let is_known = next == index + 1 && self.tokens[index].pos != Pos::PersonTag;
        let context =
            self.lead_in(index) + self.lead_out(at + 1) + if self.is_subject(index, at + 1) { HINTED } else { 0.0 };
        (self.is_named(index) || !is_known && !self.is_noun(next) && context > 0.0 && gain + context > PET_NAME)
            .then_some(at + 1)
    }

    /// Whether 我叫 or the like says outright that a name starts at token `index`.
    pub(super) fn is_named(&self, index: usize) -> bool {
        self.hits.any(self.is.name_giver) && self.follows(self.tokens[index].start, self.is.name_giver)
    }

    /// 我叫李德发: what stands between 我叫 and the next pause is one name, whatever else its characters can mean.
    pub(super) fn announced(&self, index: usize, surname: &Hit) -> Option<usize> {
        let (is, first) = (self.is, &self.tokens[index]);
        self.is_named(index).then_some(())?;
        // 叫我付钱 reports an order.
        let may_be_ordered = self.hits.ending(first.start, is.speaker).is_some();
        (!may_be_ordered || !self.is_everyday(surname)).then_some(())?;
        let token_at = |at: usize| self.tokens[index..].iter().take(5).find(|token| at < token.end);
        let is_in_a_word = |at: usize| token_at(at).is_some_and(is_word);
        let opens_a_clause = |at: usize| self.hits.longest(at, is.speaker).is_some();
        let closes = |&end: &usize| {
            let pause = self.hits.longest(end, is.particle).map_or(end, |particle| particle.end);
            (surname.end..end).all(is_in_a_word) && (!is_in_a_word(pause) || opens_a_clause(pause))
        };
        let end = [surname.end + 1, surname.end + 2].into_iter().find(closes)?;
        let is_a_common_word = first.end == end && first.pos != Pos::PersonTag;
        let ends_otherwise = [is.particle, is.after_a_name, is.never_name_ending]
            .iter()
            .any(|&class| self.hits.ending(end, class).is_some());
        (!is_a_common_word && !ends_otherwise).then_some(end)
    }

    /// 我女儿叫朵朵, 我叫子轩: two characters that close the clause after 叫, and are no everyday word.
    pub(super) fn given_alone(&self, index: usize) -> Option<usize> {
        let start = self.tokens[index].start;
        self.is_named(index).then_some(())?;
        let next = self.boundary(index, start + 2)?;
        let (first, second) = (self.text.char_at(start), self.text.char_at(start + 1));
        let closes = self.tokens.get(next).is_none_or(|token| !is_word(token));
        let words: f32 = self.tokens[index..next].iter().map(|token| self.ordinary(token)).sum();
        let likely = scorer::given(first) + scorer::given(second) < words + MARGIN;
        (closes
            && (likely || first == second && !self.tokens[index].word.is_some_and(|word| word.whole && word.len == 2)))
        .then_some(start + 2)
    }

    /// Amy, Tony老师. Tom Ford is a brand.
    pub(super) fn latin_name(&self, index: usize) -> Option<usize> {
        let token = self.tokens.get(index).filter(|token| token.is(self.is.latin_name))?;
        let joined = |at: usize, step: isize| {
            matches!(self.text.char_at(at), ' ' | '-' | '_' | '.' | '@' | '/' | '\'')
                && self.text.char_at(at.wrapping_add_signed(step)).is_ascii_alphanumeric()
        };
        let titled = || self.whole_at(index + 1, token.end, self.is.person_title);
        let alone = !joined(token.end, 1) && !joined(token.start.wrapping_sub(1), -1);
        titled().or_else(|| (!self.is_noun(index + 1)).then_some(token.end)).filter(|_| alone)
    }
}
