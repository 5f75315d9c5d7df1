//! Passwords, codes and account names that stand near a word for one, but not straight after it.

use std::ops::Range;

use super::Find;
use super::detector::Detector;
use super::digits::digit;
use super::request::{ends_clause, ends_sentence};
use crate::PiiKind;
use crate::lexicon::Hit;
use crate::text::is_han;

/// How far into the next sentence a value may start.
const NEXT_SENTENCE: usize = 6;

impl Detector<'_> {
    /// Each made-up word in a sentence that speaks of a secret or an account: 我微信换了，新的是lily_88.
    pub(super) fn made_up_words(&self, finds: &mut Vec<Find>) {
        let is = self.is;
        for (class, kind) in [
            (is.secret_label, PiiKind::Password),
            (is.handle_label, PiiKind::Digits),
            (is.mailbox_label, PiiKind::Email),
        ] {
            for label in self.hits.of(class).filter(|hit| !self.names_a_subject(hit)) {
                let words = self.values(self.around(&(label.start..label.end), ends_sentence));
                let words = words.filter(|word| self.is_made_up(word) && self.is_free(word));
                finds.extend(words.map(|range| Find { range, kind }));
            }
        }
    }

    /// Whether `word` is small letters with digits or an underscore, in Chinese text. Models mostly have capitals.
    fn is_made_up(&self, word: &Range<usize>) -> bool {
        let said = self.text.said(word.clone());
        let count = |test: fn(&u8) -> bool| said.bytes().filter(test).count();
        let (letters, digits) = (count(u8::is_ascii_lowercase), count(u8::is_ascii_digit));
        let in_chinese = is_han(self.text.char_before(self.skip_back(word.start, 2, |c| matches!(c, ' ' | ',' | ':'))))
            || is_han(self.text.char_at(word.end + usize::from(matches!(self.text.char_at(word.end), ' ' | ','))));
        let is_plain = said.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || b"_-/".contains(&c));
        let opens = said.starts_with(|c: char| c.is_ascii_lowercase());
        in_chinese && is_plain && opens && letters >= 2 && word.len() >= 6 && (digits >= 2 || said.contains('_'))
    }

    /// Whether nothing else explains `value`.
    pub(super) fn is_free(&self, value: &Range<usize>) -> bool {
        let is_labelled =
            self.label(value.start, self.is.handle_label).or(self.label(value.start, self.is.identifier_label));
        is_labelled.is_none() && !self.is_something_else(value) && !self.is_known_name(value)
    }

    /// Each value that looks like a secret in the clause of `label`, or in the clause on either side.
    pub(super) fn secrets_near(&self, label: &Hit) -> Vec<Range<usize>> {
        let clause = self.around(&(label.start..label.end), ends_clause);
        let before = self.values(clause.start..label.start).filter(|value| self.is_called(value, label));
        let after = self.values(label.end..clause.end).filter(|value| {
            let is_linked = self.hits.within(label.end..value.start).iter().any(|hit| hit.word.is(self.is.label_link));
            let in_chinese = is_han(self.text.char_before(value.start));
            self.is_coined(value) || is_linked && in_chinese && !self.text.char_at(value.end).is_alphabetic()
        });
        let later =
            self.values(clause.end..self.around(&clause, ends_sentence).end.max(clause.end + NEXT_SENTENCE + 2));
        let later = later.filter(|value| self.is_a_clause(value));
        let values = before.chain(after).chain(later).chain(self.in_clause_before(clause.start, label));
        let dictated = self.around(&clause, ends_sentence).filter(|&at| digit(self.text.char_before(at)).is_none());
        let dictated = dictated
            .filter(|&at| is_han(self.text.char_at(at)) && digit(self.text.char_at(at)).is_some())
            .filter_map(|at| self.dictated(at));
        // 一九八四 and 一二三零六 are names too, so it must be all that its clause says, or be what the label names.
        let dictated = dictated.filter(|value| {
            self.around(value, ends_clause) == *value
                || self.hits.longest(value.end, self.is.label_link).is_some()
                || value.start >= label.end && value.start - label.end <= 2
        });
        values.chain(dictated).filter(|value| value.len() >= 4 && self.is_free(value)).collect()
    }

    /// Whether `value` has a digit or a symbol, as no word has, and is no piece of code or of a link.
    fn is_coined(&self, value: &Range<usize>) -> bool {
        let chars = &self.text.chars()[value.clone()];
        let is_odd = chars.iter().any(|c| matches!(c, '0'..='9' | '@' | '#' | '$' | '*'));
        is_odd
            && chars.iter().any(char::is_ascii_alphanumeric)
            && !chars.iter().any(|c| matches!(c, '(' | '=' | ':' | '{'))
    }

    /// Whether `value` is what the later `label` names, and not what that opens, as Win10 is in Win10的密码.
    fn is_called(&self, value: &Range<usize>, label: &Hit) -> bool {
        let next = self.past_space(value.end);
        let mut words = self.hits.within(next..label.start).iter().take_while(|hit| hit.start <= next + 1);
        let is_equated = words.any(|hit| hit.word.is(self.is.label_link)) && self.is_last_word(label);
        let is_used =
            [self.is.secret_verb, self.is.label_link].iter().any(|&verb| self.label(value.start, verb).is_some());
        let modifies = self.is_all(next..label.start, self.is.label_filler);
        is_equated && (value.len() >= 6 || self.is_coined(value)) || is_used && !modifies && self.is_coined(value)
    }

    /// Whether `label` is the last word of its clause, as it is not in 密码本.
    fn is_last_word(&self, label: &Hit) -> bool {
        let end = self.hits.longest(label.end, self.is.particle).map_or(label.end, |particle| particle.end);
        !is_han(self.text.char_at(end))
    }

    /// 4827，这是验证码.
    fn in_clause_before(&self, clause: usize, label: &Hit) -> Option<Range<usize>> {
        let end = clause.checked_sub(1)?;
        let start = self.skip_back(end, 4 * NEXT_SENTENCE, |c| c.is_ascii_graphic() && !ends_clause(c));
        let value = self.values(start..end).last().filter(|value| value.end == end && self.is_coined(value))?;
        let is_bare = self.is_all(clause..label.start, self.is.answer_lead) && self.is_last_word(label);
        (is_bare && self.label(label.start, self.is.label_link).is_some()).then_some(value)
    }

    /// Whether `value` is all that its clause says: 密码改了，新的是abc123. 系统是Win10 has a subject of its own.
    fn is_a_clause(&self, value: &Range<usize>) -> bool {
        let used = self.hits.ending(value.start, self.is.secret_verb).map_or(value.start, |verb| verb.start);
        let start = self.before_value(used, |at| ends_clause(self.text.char_before(at)).then_some(at));
        let is_bare = start.is_some_and(|start| self.hits.longest(start, self.is.self_lead).is_none());
        let is_announced = self.label(value.start, self.is.label_link).is_some();
        let is_last = is_han(self.text.char_before(value.start)) && !self.text.char_at(value.end).is_alphabetic();
        is_bare && if self.is_coined(value) { is_announced || self.closes(value.end) } else { is_announced && is_last }
    }

    /// The codes that go by the name of what they open: 我家门禁是4827.
    pub(super) fn lock_codes(&self, finds: &mut Vec<Find>) {
        for label in self.hits.of(self.is.lock_label).filter(|hit| !self.names_a_subject(hit)) {
            let lead = self.lead(label.end, &[self.is.label_filler]);
            let value = self.value(lead.at);
            let digits = self.text.chars()[value.clone()].iter().filter(|&&c| digit(c).is_some()).count();
            let is_code = match self.text.chars()[value.clone()].iter().any(char::is_ascii_lowercase) {
                true if self.is_known_name(&value)
                    || !self.text.char_at(value.start).is_ascii_lowercase() && !lead.linked =>
                {
                    false
                }
                true => value.len() >= 8 && digits >= if lead.linked { 1 } else { 3 },
                // A round number is a price or a curfew.
                false if self.is_round(&value) || self.text.char_at(value.end) == '的' => false,
                false => digits >= 4 || digits >= 3 && lead.linked && self.closes(value.end),
            };
            if is_code && !self.is_measure(&value) {
                finds.push(Find { range: value, kind: PiiKind::Password });
            } else if label.word.len > 1 && ends_clause(self.text.char_at(lead.at)) {
                // The lock is a topic by itself: 我的门禁，现在是4827.
                let next = self.around(&(lead.at + 1..lead.at + 1), ends_clause);
                let (opening, is_asked) = (next.start, self.text.char_at(next.end) == '?');
                // A bare figure is as likely its price: 我买了个密码锁，1299.
                let codes = self.values(next).filter(|code| {
                    code.start > opening && !is_asked && self.is_short_code(code) && self.is_a_clause(code)
                });
                finds.extend(codes.map(|range| Find { range, kind: PiiKind::Password }));
            }
        }
    }

    /// The codes that go by what is done with them: 进小区要输4827, 4827解锁.
    pub(super) fn keyed_codes(&self, finds: &mut Vec<Find>) {
        let is = self.is;
        let opens_something = |value: &Range<usize>| {
            let sentence = self.hits.within(self.around(value, ends_sentence));
            sentence.iter().any(|hit| hit.word.is(is.way_in) || hit.word.is(is.lock_label) && hit.word.len > 1)
        };
        let is_keyed = |value: &Range<usize>| {
            self.hits.longest(value.end, is.unlocking).is_some()
                || self.label(value.start, is.keying).is_some() && opens_something(value)
                || self.label(value.start, is.memorising).is_some() && self.closes(value.end)
        };
        if [is.keying, is.unlocking, is.memorising].into_iter().any(|class| self.hits.any(class)) {
            // 开机输qw83kd92
            let is_a_password = |value: &Range<usize>| {
                let digits = self.text.chars()[value.clone()].iter().filter(|c| c.is_ascii_digit()).count();
                (2..value.len()).contains(&digits)
                    && value.len() >= 8
                    && self.is_coined(value)
                    && self.is_free(value)
                    && self.label(value.start, is.keying).is_some()
            };
            let codes = self
                .values(0..self.text.len())
                .filter(|value| (self.is_short_code(value) || is_a_password(value)) && is_keyed(value));
            finds.extend(codes.map(|range| Find { range, kind: PiiKind::Password }));
        }
    }

    /// Whether `value` is four digits or more that are no year, price or measure.
    fn is_short_code(&self, value: &Range<usize>) -> bool {
        let digits = self.text.folded(value.clone()).trim_matches(['#', '*']);
        let is_year = digits.len() == 4 && ("1950".."2050").contains(&digits);
        let is_bare = digits.len() >= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
        is_bare && !is_year && !self.is_round(value) && self.text.char_at(value.end) != '的' && self.is_free(value)
    }
}
