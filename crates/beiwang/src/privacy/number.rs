//! Runs of six or more digits, however they are grouped and spelt.

use std::ops::Range;

use super::detector::{Detector, FEWEST_DIGITS};
use super::digits::{Group, Joint, groups, spell};
use super::request::Wanted;
use super::{Find, shape};
use crate::PiiKind;

/// A group this long is a whole number, so two of them in a row are two identifiers.
const WHOLE_NUMBER: usize = 11;
/// The most letters around a number that are dropped with it.
const MOST_LETTERS: usize = 32;

pub(super) fn extent(groups: &[Group]) -> Range<usize> {
    groups[0].range.start..groups[groups.len() - 1].range.end
}

pub(super) fn count(groups: &[Group]) -> usize {
    groups.iter().map(Group::len).sum()
}

impl Detector<'_> {
    pub(super) fn numbers(&self, finds: &mut Vec<Find>) {
        let groups = groups(self.text);
        let mut rest = groups.as_slice();
        while !rest.is_empty() {
            if let Some((len, kind)) = self.punctuated(rest) {
                finds.push(self.widen(extent(&rest[..len]), kind));
                rest = &rest[len..];
            } else if let Some(len) = self.written_date(rest).filter(|_| self.redactor.exceptions) {
                rest = &rest[len..];
            } else {
                let (run, after) = rest.split_at(self.run_length(rest));
                self.judge(run, finds);
                rest = after;
            }
        }
    }

    /// How many of `groups` belong to the first number.
    fn run_length(&self, groups: &[Group]) -> usize {
        let continues = |&next: &usize| {
            let (before, group) = (&groups[next - 1], &groups[next]);
            let joined = group.joint == Joint::Tight || !self.redactor.exceptions && self.is_grouping_mark(group);
            let dated = self.redactor.exceptions && self.written_date(&groups[next..]).is_some();
            joined && before.len().min(group.len()) < WHOLE_NUMBER && !dated
        };
        1 + (1..groups.len()).take_while(continues).count()
    }

    fn is_grouping_mark(&self, group: &Group) -> bool {
        group.joint == Joint::Loose && matches!(self.text.char_before(group.range.start), ',' | '.' | '/')
    }

    /// A phone, card or identity number whose groups are parted as a list's are: 138.0013.8000.
    fn punctuated(&self, groups: &[Group]) -> Option<(usize, PiiKind)> {
        let mut digits = 0;
        let fits = |(index, group): &(usize, &Group)| {
            digits += group.len();
            digits <= shape::LONGEST && (*index == 0 || group.joint != Joint::None)
        };
        let most = groups.iter().enumerate().take_while(fits).count();
        (2..=most).rev().find_map(|len| {
            let run = &groups[..len];
            let loose = run[1..].iter().any(|group| group.joint == Joint::Loose);
            if !loose || count(run) < WHOLE_NUMBER - 1 {
                return None;
            }
            let decimal = len == 2 && self.text.char_before(run[1].range.start) == '.';
            let in_blocks = run.iter().all(|group| group.len() >= 3) && run.iter().any(|group| group.len() > 3);
            let as_dictated = run.iter().all(|group| group.len() == 1 || group.spoken);
            let kind = shape::kind(&spell(self.text, run))?;
            ((in_blocks || as_dictated) && !decimal && !self.is_round_list(run)).then_some((len, kind))
        })
    }

    /// Adds the identifier in `run`, if there is one.
    fn judge(&self, run: &[Group], finds: &mut Vec<Find>) {
        if count(run) < FEWEST_DIGITS {
            return;
        }
        let run = self.without_words(run);
        let labelled = self.labelled_kind(self.widen(extent(run), PiiKind::Digits).range.start);
        let (run, last) = self.without_neighbours(run, labelled.is_some());
        for part in [run, last].into_iter().filter(|part| count(part) >= FEWEST_DIGITS) {
            finds.extend(self.identify(part));
        }
    }

    /// Leaves out the Han numerals that belong to the words around Arabic digits: 周五138…, …8000一直.
    fn without_words<'g>(&self, mut run: &'g [Group]) -> &'g [Group] {
        let stray = |edge: &Group, inner: &Group| {
            let dictated = self.text.folded(edge.range.clone()).contains(['幺', '零', '〇']);
            edge.spoken && edge.len() <= 2 && !dictated && !inner.spoken
        };
        if shape::kind(&spell(self.text, run)).is_some() && count(run) == WHOLE_NUMBER {
            return run;
        }
        if matches!(run, [first, second, ..] if stray(first, second)) {
            run = &run[1..];
        }
        if matches!(run, [.., inner, last] if stray(last, inner)) {
            run = &run[..run.len() - 1];
        }
        run
    }

    /// Parts `run` from the model before it (RTX4090 1024) and the quantity after it (… 3000元).
    fn without_neighbours<'g>(&self, mut run: &'g [Group], labelled: bool) -> (&'g [Group], &'g [Group]) {
        let has_form = |run| shape::kind(&spell(self.text, run)).is_some();
        let [before @ .., last] = run else { return (run, &[]) };
        if before.is_empty() || !self.redactor.exceptions || has_form(run) && !has_form(before) {
            return (run, &[]);
        }
        let mut tail: &[Group] = &[];
        let spaced = self.text.char_before(last.range.start) == ' ';
        if spaced && self.is_own_number(last) && (!labelled || count(before) >= FEWEST_DIGITS) {
            (run, tail) = run.split_at(run.len() - 1);
        }
        if let [first, second, ..] = run {
            let mark = self.text.char_before(first.range.start);
            let ends_something = mark.is_ascii_lowercase() || self.continues_number(first);
            let spaced = self.text.char_before(second.range.start) == ' ';
            if ends_something && spaced && !labelled && first.len() < FEWEST_DIGITS && count(run) < WHOLE_NUMBER - 2 {
                run = &run[1..];
            }
        }
        (run, tail)
    }

    /// Whether what follows `group` shows it to start a quantity, a decimal or a time of day.
    fn is_own_number(&self, group: &Group) -> bool {
        let end = group.range.end;
        let goes_on = matches!(self.text.char_at(end), '.' | ':') && self.text.char_at(end + 1).is_ascii_digit();
        goes_on || self.has_unit(end) || matches!(self.text.char_at(end), '十' | '百' | '千')
    }

    /// Whether `group` is the fraction of a decimal, or the minutes of a time.
    pub(super) fn continues_number(&self, group: &Group) -> bool {
        let start = group.range.start;
        matches!(self.text.char_before(start), '.' | ':') && self.text.char_before(start - 1).is_ascii_digit()
    }

    fn identify(&self, run: &[Group]) -> Option<Find> {
        let (range, digits) = (extent(run), spell(self.text, run));
        let whole = self.widen(range.clone(), PiiKind::Digits).range;
        let labelled = self.labelled_kind(whole.start);
        let form = shape::kind(&digits).filter(|_| !self.is_round_list(run));
        if let Some(kind) = form.or_else(|| self.inner_form(run, &digits)) {
            let named =
                labelled.filter(|label| matches!(label, PiiKind::IdCard | PiiKind::BankCard) && digits.len() > 14);
            return Some(self.widen(self.trim_dictated(run, &digits), named.unwrap_or(kind)));
        }
        let chars = self.text.chars();
        let allowed = |end| self.redactor.allow_after.iter().find(|word| chars[..end].ends_with(word));
        let lettered = whole.start < range.start && self.text.char_before(range.start).is_ascii_lowercase();
        let open = labelled.is_none_or(|kind| kind == PiiKind::Digits && lettered);
        let excused = open && self.redactor.exceptions && self.is_excused(run, &digits);
        let is_answer = |wanted: Wanted| labelled.is_none() && wanted.by(self.asked);
        let excused = excused && (lettered || !is_answer(Wanted::Digits) || self.is_something_else(&whole));
        // 她总忘密码，我给她设成了196508
        let is_set = self.hits.any(self.is.secret_label) && self.label(whole.start, self.is.label_link).is_some();
        let excused = excused
            && (!is_set
                || self.is_round(&whole)
                || self.is_something_else(&whole)
                || self.label(whole.start, self.is.date_label).is_some());
        if excused || is_answer(Wanted::Allowed) || self.before_value(whole.start, allowed).is_some() {
            return None;
        }
        let after_card = |end| (self.text.char_before(end) == '卡').then_some(());
        // A short 卡号 is a member's or a patient's.
        let kind =
            labelled.filter(|&kind| kind != PiiKind::BankCard || digits.len() > 11).unwrap_or_else(|| {
                match chars[whole.start..range.start] {
                    ['+', ..] => PiiKind::Phone,
                    [] if digits.len() > 14 && self.before_value(whole.start, after_card).is_some() => {
                        PiiKind::BankCard
                    }
                    ['g' | 'e' | 'd' | 's' | 'p' | 'k' | 'h' | 'm' | 'c', ref second @ ..]
                        if second.len() <= 1
                            && (7..=10).contains(&digits.len())
                            && !chars[range.clone()].contains(&'-') =>
                    {
                        PiiKind::Passport
                    }
                    _ => PiiKind::Digits,
                }
            });
        let mut find = self.widen(range, kind);
        if labelled.is_some() {
            find.range.start = find.range.start.min(whole.start);
        }
        Some(find)
    }

    /// The kind of a number that stands among others in `run`, so that allowing `digits` lets none through.
    fn inner_form(&self, run: &[Group], digits: &str) -> Option<PiiKind> {
        let mut cuts = vec![0];
        for group in run {
            // Dictated digits have no spaces to show where a number starts.
            let steps = if group.spoken { vec![1; group.len()] } else { vec![group.len()] };
            for step in steps {
                cuts.push(cuts[cuts.len() - 1] + step);
            }
        }
        let windows = cuts.iter().enumerate().flat_map(|(index, &start)| {
            cuts[index..].iter().take_while(move |&&end| end - start <= shape::LONGEST).map(move |&end| start..end)
        });
        windows.filter_map(|window| shape::kind(&digits[window])).next().filter(|_| !self.is_list(run))
    }

    /// The range of `run`, without the 三 of 张三 or the 一 of 一直 that touches a dictated mobile number.
    fn trim_dictated(&self, run: &[Group], digits: &str) -> Range<usize> {
        let Range { start, end } = extent(run);
        match digits.len() - 1 {
            WHOLE_NUMBER if run[0].spoken && run[0].len() > 1 && shape::is_mobile(&digits[1..]) => start + 1..end,
            WHOLE_NUMBER if self.text.char_before(end) == '一' && shape::is_mobile(&digits[..WHOLE_NUMBER]) => {
                start..end - 1
            }
            _ => start..end,
        }
    }

    /// Takes in what belongs to the digits: a plus sign, a bracket, a check character, letters.
    fn widen(&self, Range { mut start, mut end }: Range<usize>, kind: PiiKind) -> Find {
        let text = self.text;
        if matches!(kind, PiiKind::Phone | PiiKind::BankCard | PiiKind::IdCard) {
            let check = end + usize::from(matches!(text.char_at(end), ' ' | '-'));
            let is_check =
                matches!(text.char_at(check), 'x' | '×' | '叉') && !text.char_at(check + 1).is_ascii_lowercase();
            if kind == PiiKind::IdCard && is_check {
                end = check + 1;
            }
            // Hong Kong and Macau put the check character in brackets.
            if kind == PiiKind::IdCard && text.char_at(end) == '(' && text.char_at(end + 2) == ')' {
                end += 3;
            }
        } else {
            let series = self.skip_back(self.skip_back(start, 1, |c| c == ' '), 2, |c| c.is_ascii_lowercase());
            let spaced = text.char_before(start) == ' ' && self.labelled_kind(series) == Some(PiiKind::Passport);
            let letters =
                if spaced { series } else { self.skip_back(start, MOST_LETTERS, |c| c.is_ascii_alphanumeric()) };
            // In QQ123456 the letters are the label.
            if self.hits.exact(letters, start).is_none_or(|word| !word.is(self.is.identifier_label)) {
                start = letters;
            }
            end += text.chars()[end..].iter().take(MOST_LETTERS).take_while(|c| c.is_ascii_alphanumeric()).count();
        }
        start -= usize::from(text.char_before(start) == '(' && text.chars()[start..end].contains(&')'));
        let country = self.skip_back(self.skip_back(start, 1, |c| c == ' '), 3, |c| c.is_ascii_digit());
        if text.char_before(country) == '+' {
            start = country - 1;
        }
        Find { range: start..end, kind }
    }
}
