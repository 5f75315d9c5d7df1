//! What the words around a number say of it.

use std::ops::Range;

use super::scanner::Scanner;
use crate::EntityKind;
use crate::lexicon::Class;
use crate::text::numeral;

/// How many linking words may stand between 预算 and its number.
const LINKS: usize = 6;
/// How far a clause is searched on each side.
const REACH: usize = 20;

/// What a number without a unit stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hint {
    Money,
    Measure,
}

impl Scanner<'_> {
    /// Whether the number at `at` names something rather than counts it: iPhone15, 第3, 型号2024.
    pub fn is_label(&self, at: usize) -> bool {
        let (c, before) = (self.char(at), self.text.char_before(at));
        if !numeral::opens(c) {
            return false;
        }
        let lettered = before.is_ascii_lowercase()
            || (matches!(before, '-' | '_' | '#') && self.text.char_before(at - 1).is_ascii_lowercase());
        if c.is_ascii_digit() && lettered && at > self.floor + usize::from(!before.is_ascii_lowercase()) {
            return self.word_before(at, self.words.currency_sign.class).is_none();
        }
        let linked = at > 0 && self.eat(at - 1, "是为: ").is_some();
        (before == '第' && at > self.floor) || self.ending(at - usize::from(linked), self.words.label_lead).is_some()
    }

    /// What the words before `at` announce: 预算大概是…, 房租一个月…, 评分在….
    pub fn hint(&self, mut at: usize) -> Option<Hint> {
        let mut earlier = self.found.iter().rev().peekable();
        for _ in 0..LINKS {
            if let Some(found) = earlier.next_if(|found| found.range.end >= at) {
                if found.entity.kind == EntityKind::Money {
                    return Some(Hint::Money);
                }
                at = found.range.start;
            } else if self.ending(at, self.words.money_lead).is_some() {
                return Some(Hint::Money);
            } else if self.ending(at, self.words.measure_lead).is_some() {
                return Some(Hint::Measure);
            } else if at > 0 && self.eat(at - 1, " :=").is_some() {
                at -= 1;
            } else {
                let links = [self.words.value_link, self.words.bound_before.class, self.words.bound_denial];
                at = links.into_iter().filter_map(|class| Some(self.ending(at, class)?.start)).min()?;
            }
        }
        None
    }

    /// The clause around `range`, as far as it matters.
    pub fn clause(&self, range: &Range<usize>) -> Range<usize> {
        let before = (0..range.start).rev().take(REACH).take_while(|&at| !self.ends_clause(at)).count();
        let after = (range.end..).take(REACH).take_while(|&at| !self.ends_clause(at)).count();
        range.start - before..range.end + after
    }

    pub fn ends_clause(&self, at: usize) -> bool {
        matches!(self.char(at), '\0' | '\n' | ',' | '。' | ';' | '!' | '?' | '…')
    }

    /// Whether a word of `class` starts within `range`.
    pub fn mentions(&self, range: Range<usize>, class: Class) -> bool {
        self.hits.any(class) && self.hits.within(range).iter().any(|hit| hit.word.is(class))
    }
}
