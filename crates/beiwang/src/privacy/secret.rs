//! Passwords, codes, keys and biometric data: values known by what they are called.

use std::ops::Range;

use super::Find;
use super::detector::{Detector, LONGEST_GAP};
use super::digits::digit;
use super::shape::is_year;
use crate::PiiKind;
use crate::lexicon::{Class, Hit};
use crate::text::{MASK, is_han};

/// The longest secret in Han characters.
const REACH: usize = 12;
/// How much of a value is read to judge it, which keeps a message full of labels linear.
pub(super) const LONGEST_READ: usize = 128;
/// Enough for a recovery phrase of 24 words.
const LONGEST_PHRASE: usize = 256;
/// As in 08/2027.
const LONGEST_DATE: usize = 7;
const SHORTEST_SPELT: usize = 4;
pub(super) const SHORTEST_KEY: usize = 16;

/// Where a label's value starts, and whether a word such as 是 or a colon announces it.
pub(super) struct Lead {
    pub at: usize,
    pub linked: bool,
}

impl Detector<'_> {
    /// Adds the values that follow a label, and returns those that only stand near one.
    pub(super) fn secrets(&self, finds: &mut Vec<Find>) -> Vec<Find> {
        let is = self.is;
        if ![is.secret_label, is.key_label, is.key_block, is.biometric_label].iter().any(|&class| self.hits.any(class))
        {
            return Vec::new();
        }
        let (mut read, mut nearby) = (0, Vec::new());
        for label in self.hits.all() {
            let (range, kind) = match label.word {
                _ if label.start < read || self.names_a_subject(label) => continue,
                word if word.is(is.key_block) => (self.key_block(label), PiiKind::Password),
                word if word.is(is.secret_label) => {
                    let near = self.secrets_near(label).into_iter();
                    nearby.extend(near.map(|range| Find { range, kind: PiiKind::Password }));
                    (self.secret(label), PiiKind::Password)
                }
                word if word.is(is.key_label) => (self.labelled_key(label), PiiKind::Password),
                word if word.is(is.biometric_label) => (self.biometric(label), PiiKind::Biometric),
                _ => continue,
            };
            if let Some(mut range) = range {
                if range.len() > LONGEST_READ / 2 && !label.word.is(is.key_block) {
                    let unquoted =
                        |&at: &usize| self.is_typed(at) && !matches!(self.text.char_at(at), '"' | '\'' | '`');
                    range.end += (range.end..).take_while(unquoted).count();
                }
                read = range.end;
                finds.push(Find { range, kind });
            }
        }
        nearby
    }

    pub(super) fn lead(&self, at: usize, fillers: &[Class]) -> Lead {
        let mut lead = Lead { at, linked: false };
        // The closing quote of a JSON key.
        lead.at +=
            usize::from(matches!(self.text.char_at(lead.at), '"' | '\'') && self.text.char_at(lead.at + 1) == ':');
        for _ in 0..LONGEST_GAP {
            if let Some(link) = self.hits.longest(lead.at, self.is.label_link) {
                lead = Lead { at: link.end, linked: true };
            } else if let Some(filler) = fillers.iter().find_map(|&class| self.hits.longest(lead.at, class)) {
                lead.at = filler.end;
            } else if matches!(self.text.char_at(lead.at), ' ' | '\n') {
                lead.at += 1;
            }
        }
        lead
    }

    /// The characters from `start` that could be typed into a password box.
    pub(super) fn typed(&self, start: usize) -> Range<usize> {
        let end = start + (start..).take(LONGEST_READ).take_while(|&at| self.is_typed(at)).count();
        start..self.skip_back(end, end - start, |c| matches!(c, ',' | '.' | ';' | '?'))
    }

    pub(super) fn is_typed(&self, at: usize) -> bool {
        // Folding has made the sentence's own full-width marks look like a password's.
        self.text.char_at(at).is_ascii_graphic()
            && !self.text.said(at..at + 1).starts_with(['，', '；', '？', '（', '）'])
    }

    pub(super) fn has_digit(&self, range: Range<usize>) -> bool {
        self.text.chars()[range].iter().any(char::is_ascii_digit)
    }

    /// Whether `value` is a count, as in 密码8-16位 and 验证码60秒.
    fn is_count(&self, value: Range<usize>) -> bool {
        let short = self.text.folded(value.clone()).split(['-', '~']).all(|part| part.len() <= 3 || is_year(part));
        short && self.text.char_before(value.end).is_ascii_digit() && self.has_unit(value.end)
    }

    /// A bare 有效期 names a secret only in a message that gives a card's number.
    pub(super) fn card_expiries(&self, finds: &mut Vec<Find>) {
        if self.hits.any(self.is.expiry_label) && finds.iter().any(|find| find.kind == PiiKind::BankCard) {
            let labels = self.hits.of(self.is.expiry_label);
            let beside = |label: &Hit| {
                let before = self.skip_back(label.start, LONGEST_DATE, |c| c.is_ascii_digit() || c == '/');
                [before..label.start, self.typed(self.lead(label.end, &[self.is.label_filler]).at)]
            };
            let values = labels.flat_map(beside);
            let dates = values.filter(|value| value.len() > 3 && self.has_digit(value.clone()));
            finds.extend(dates.map(|range| Find { range, kind: PiiKind::Password }));
        }
    }

    fn secret(&self, label: &Hit) -> Option<Range<usize>> {
        let lead = self.lead(label.end, &[self.is.label_filler]);
        (self.quoted(lead.at).or_else(|| self.in_pieces(lead.at)).or_else(|| self.typed_secret(label, &lead)))
            .or_else(|| self.dictated(lead.at))
            .or_else(|| self.worded(&lead))
    }

    fn quoted(&self, at: usize) -> Option<Range<usize>> {
        let closing = match self.text.char_at(at) {
            '“' => '”',
            '‘' => '’',
            '「' => '」',
            '【' => '】',
            mark @ ('"' | '\'' | '`') => mark,
            _ => return None,
        };
        let inside = self.text.chars()[at + 1..].iter().take(LONGEST_READ).take_while(|&&c| c != MASK);
        let len = inside.into_iter().position(|&c| c == closing)?;
        (len > 0).then(|| at + 1..at + 1 + len)
    }

    fn typed_secret(&self, label: &Hit, lead: &Lead) -> Option<Range<usize>> {
        let mut value = self.typed(lead.at);
        let remark = self.hits.longest(value.start, self.is.not_secret).is_some_and(|word| word.end == value.end);
        let in_chinese = is_han(self.text.char_before(label.end));
        let announced = lead.linked || in_chinese;
        let phrase = announced && !remark && self.text.chars()[value.clone()].iter().all(char::is_ascii_lowercase);
        // A code in groups, a phrase of several words, or a user name and then its password.
        while (1..LONGEST_PHRASE).contains(&value.len()) && self.text.char_at(value.end) == ' ' {
            let next = self.typed(value.end + 1);
            let grouped =
                self.text.char_before(value.end).is_ascii_digit() && self.text.char_at(next.start).is_ascii_digit();
            if next.is_empty() || !(grouped && next.len() <= 4 || phrase) || self.is_count(next.clone()) {
                break;
            }
            value.end = next.end;
        }
        let chars = &self.text.chars()[value.clone()];
        let telling = if self.has_digit(value.clone()) {
            // 验证码是8:30发的
            let is_a_time = matches!(chars, [_, ':', _, _] | [_, _, ':', _, _] | [_, _, ':', _, _, ':', _, _])
                && !chars.iter().any(char::is_ascii_lowercase);
            !self.is_count(value.clone()) && !is_a_time
        } else {
            let stands_alone = value.len() >= 6 || !is_han(self.text.char_at(value.end));
            !remark && chars.iter().any(char::is_ascii_lowercase) && (lead.linked || in_chinese && stands_alone)
        };
        (value.len() >= 3 && telling).then_some(value)
    }

    /// 大写Z小写hang加1992, 左32右18: typed pieces, with words that say how they join.
    fn in_pieces(&self, start: usize) -> Option<Range<usize>> {
        let (mut at, mut end, mut pieces, mut typed) = (start, start, 0, 0);
        while at - start < LONGEST_READ {
            let piece = self.typed(at);
            if !piece.is_empty() && !self.is_count(piece.clone()) {
                (at, end, pieces, typed) = (piece.end, piece.end, pieces + 1, typed + piece.len());
            }
            let Some(joint) = self.hits.longest(at, self.is.secret_joint) else { break };
            at = joint.end;
        }
        (pieces > 1 && typed >= SHORTEST_SPELT).then_some(start..end)
    }

    /// 验证码四八二七, 密码六个8.
    pub(super) fn dictated(&self, at: usize) -> Option<Range<usize>> {
        let is_digit = |at| digit(self.text.char_at(at)).is_some();
        if is_digit(at) && self.text.char_at(at + 1) == '个' && is_digit(at + 2) {
            return Some(at..at + 3);
        }
        let end = self.skip(at, |c| digit(c).is_some() || c == ' ');
        let end = self.skip_back(end, end - at, |c| c == ' ');
        let is_date = is_year(self.text.folded(at..end)) && self.text.char_at(end) == '年';
        (end - at >= 4 && !is_date).then_some(at..end)
    }

    /// 密码是芝麻开门.
    fn worded(&self, lead: &Lead) -> Option<Range<usize>> {
        let word = self.text.chars()[lead.at.min(self.text.len())..].iter().take(REACH + 1);
        let len = word.take_while(|&&c| is_han(c) || c.is_ascii_alphanumeric()).count();
        let value = lead.at..lead.at + len;
        let remark = self.hits.within(value.clone()).iter().any(|hit| hit.word.is(self.is.not_secret));
        // In 密码是我的生日0315 the words only describe it.
        let described = self.text.chars()[value.clone()].iter().filter(|c| c.is_ascii()).count() >= 4 && len > 8;
        let asked =
            described || matches!(self.text.char_at(value.end), '?' | MASK) || self.text.char_before(value.end) == '的';
        (lead.linked && is_han(self.text.char_at(lead.at)) && (2..=REACH).contains(&len) && !remark && !asked)
            .then_some(value)
    }

    fn labelled_key(&self, label: &Hit) -> Option<Range<usize>> {
        let lead = self.lead(label.end, &[self.is.label_filler]);
        if lead.at == label.end && self.text.char_before(lead.at).is_ascii() {
            return None;
        }
        let value = self.quoted(lead.at).unwrap_or_else(|| self.typed(lead.at));
        let chars = &self.text.chars()[value.clone()];
        let mixed = self.has_digit(value.clone()) && chars.iter().any(char::is_ascii_lowercase);
        let code = chars.contains(&'(') || chars.contains(&'[');
        (!code && (mixed && value.len() >= 8 || lead.linked && value.len() >= 20)).then_some(value)
    }

    /// The body of a PEM block.
    fn key_block(&self, label: &Hit) -> Option<Range<usize>> {
        let opens = self.text.folded(label.start.saturating_sub(16)..label.start).contains("begin");
        let end = if opens { self.skip(label.end, |c| c.is_ascii() && c != '-') } else { label.end };
        (end > label.end + 1).then_some(label.end..end)
    }

    fn biometric(&self, label: &Hit) -> Option<Range<usize>> {
        let lead = self.lead(label.end, &[self.is.biometric_data, self.is.label_filler]);
        if !self.text.char_at(lead.at).is_ascii_graphic() {
            return self.quoted(lead.at).filter(|value| lead.linked && self.has_digit(value.clone()));
        }
        let mut value = self.typed(lead.at);
        // The numbers of a vector.
        loop {
            let next = self.skip(value.end, |c| matches!(c, ' ' | ',' | '、'));
            let more = self.typed(next);
            let is_closed = matches!(self.text.char_before(more.end), ']' | ')');
            if more.is_empty()
                || !matches!(self.text.char_at(next), '0'..='9' | '-')
                || self.has_unit(more.end) && !is_closed
            {
                break;
            }
            value.end = more.end;
        }
        let described = lead.linked || self.hits.longest(label.end, self.is.biometric_data).is_some();
        let data = self.has_digit(value.clone()) && value.len() >= 6 || lead.linked && value.len() >= 12;
        (data && (described || value.len() >= SHORTEST_KEY)).then_some(value)
    }
}
