//! Passwords, keys and account names that are known by their look alone.

use std::ops::Range;

use once_cell::sync::Lazy;
use regex::Regex;

use super::Find;
use super::detector::{Detector, FEWEST_DIGITS};
use super::secret::{LONGEST_READ, SHORTEST_KEY};
use crate::PiiKind;
use crate::text::MASK;

/// Syllables of pinyin, roughly, and then digits.
static PINYIN_AND_DIGITS: Lazy<Regex> = Lazy::new(|| {
    let rhyme = "(?:[iu]?a(?:ng|n|i|o)?|e(?:ng|n|i)?|i?ong|ou|o|i(?:ng|n|e|u)?|u(?:n|e|i|o)?)";
    let syllable = format!("(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw]){rhyme}|[nl]v|a[ino]|er)");
    Regex::new(&format!("^{syllable}+[0-9]+$")).expect("the pattern is valid")
});

impl Detector<'_> {
    /// `word`, if it is how most people make up an account name or a password: zhangwei88, woaini1314.
    pub(super) fn pinyin_name(&self, word: Range<usize>) -> Option<Find> {
        let said = self.text.said(word.clone());
        let digits = said.bytes().filter(u8::is_ascii_digit).count();
        let is_long = word.len() >= 8 && (2..=word.len() - 4).contains(&digits);
        // Part of a path, a file name or a line of code.
        let is_joined = |c| matches!(c, '/' | '_' | '(' | '=' | '\\');
        let is_alone = !is_joined(self.text.char_before(word.start)) && !is_joined(self.text.char_at(word.end));
        (is_long && is_alone && PINYIN_AND_DIGITS.is_match(said) && self.is_free(&word))
            .then_some(Find { range: word, kind: PiiKind::Digits })
    }

    /// A password with no label, which starts at `at` and has what password rules demand: Abc@2024.
    pub(super) fn strong_password(&self, at: usize) -> Option<Find> {
        let before = self.text.char_before(at);
        let is_apart = !before.is_ascii_graphic() || matches!(before, '-' | ':' | ',' | '"' | '=');
        (is_apart || self.name_before_slash(at).is_some()).then_some(())?;
        let is_symbol = |c: char| matches!(c, '@' | '#' | '$' | '!' | '%' | '&' | '*');
        let in_password = |c: &&char| c.is_ascii_alphanumeric() || is_symbol(**c);
        let range = at..at + self.text.chars()[at..].iter().take(LONGEST_READ).take_while(in_password).count();
        let said = self.text.said(range.clone());
        // A closing ! or % belongs to the sentence.
        let strong = (8..=24).contains(&range.len())
            && self.text.folded(range.clone()).trim_end_matches(['!', '%']).contains(['@', '#', '$', '!'])
            && said.contains(char::is_uppercase)
            && said.contains(char::is_lowercase)
            && self.has_digit(range.clone());
        let goes_on = matches!(self.text.char_at(range.end), '.' | '(' | '=' | '/')
            && self.text.char_at(range.end + 1).is_ascii_graphic();
        (strong && !goes_on).then_some(Find { range, kind: PiiKind::Password })
    }

    /// The start of the user name in admin/Admin@123, given that of the password. A path has more before it.
    fn name_before_slash(&self, at: usize) -> Option<usize> {
        (self.text.char_before(at) == '/').then_some(())?;
        let name = self.skip_back(at - 1, LONGEST_READ, |c| c.is_ascii_alphanumeric() || matches!(c, '_' | MASK));
        let before = self.text.char_before(name);
        (name < at - 1 && (!before.is_ascii_graphic() || before == ':')).then_some(name)
    }

    /// Any word of letters and digits, after a name that is known for an account's: 账号lisi/woaini1314.
    pub(super) fn password_of_an_account(&self, at: usize) -> Option<Find> {
        let (name, range) = (self.name_before_slash(at)?, self.typed(at));
        let is_an_account = self.text.char_at(name) == MASK || self.label(name, self.is.handle_label).is_some();
        let value = self.text.folded(range.clone());
        let is_mixed = self.has_digit(range.clone()) && value.contains(|c: char| c.is_ascii_lowercase());
        (is_an_account && is_mixed && range.len() >= FEWEST_DIGITS && !value.contains(['/', '.']))
            .then_some(Find { range, kind: PiiKind::Password })
    }

    /// A key with no label, which starts with `word`: it has a vendor's prefix, or looks random.
    pub(super) fn key(&self, word: Range<usize>) -> Option<Find> {
        let rest = self.text.folded(word.start..self.text.len());
        let in_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.' | '+' | '/' | '=');
        let prefixed = rest.chars().take(SHORTEST_KEY).take_while(|&c| in_key(c)).count() == SHORTEST_KEY
            && self.redactor.key_prefixes.iter().any(|prefix| rest.starts_with(prefix.as_str()));
        let changes = |pair: &&[char]| pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
        // Where a key is spoken of, its dashes and points do not part it.
        let joined = || {
            rest.chars().take(LONGEST_READ).take_while(|&c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.')).count()
        };
        let whole = word.start..if self.hits.any(self.is.key_label) { word.start + joined() } else { word.end };
        let random = whole.len() >= 20
            && self.text.folded(whole.clone()).bytes().filter(u8::is_ascii_lowercase).count() > 2
            && self.text.chars()[whole].windows(2).filter(changes).count() >= if word.len() >= 20 { 4 } else { 10 };
        (prefixed || random).then(|| Find { range: word.start..self.skip(word.end, in_key), kind: PiiKind::Password })
    }
}
