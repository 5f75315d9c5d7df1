//! One spelling for each character: width, case and script are folded, invisible marks dropped.

use hanconv::RawDictionary;
use once_cell::sync::Lazy;

use super::MASK;

const HAN: std::ops::RangeInclusive<char> = '\u{3400}'..='\u{9fff}';

/// The simplified form of every character in [`HAN`].
static SIMPLIFIED: Lazy<Vec<char>> = Lazy::new(|| {
    let mut table: Vec<char> = HAN.collect();
    let pairs =
        RawDictionary::TSCharacters.iter().filter_map(|(from, to)| Some((from.chars().next()?, to.chars().next()?)));
    // The dictionary leaves these two alone, but chat uses them as the particle and the pronoun.
    for (from, to) in pairs.chain([('著', '着'), ('妳', '你')]) {
        if HAN.contains(&from) {
            table[from as usize - *HAN.start() as usize] = to;
        }
    }
    table
});

/// Whether `c` is a Han character in everyday use.
pub(crate) fn is_han(c: char) -> bool {
    HAN.contains(&c)
}

/// The form of `c` that rules match, or `None` if it cannot be seen.
#[inline]
pub(crate) fn fold_char(c: char) -> Option<char> {
    if is_han(c) {
        return Some(SIMPLIFIED[c as usize - *HAN.start() as usize]);
    }
    Some(match c {
        ' '..='~' => c.to_ascii_lowercase(),
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8).to_ascii_lowercase(),
        '\n' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\u{ad}'
        | '\u{34f}'
        | '\u{61c}'
        | '\u{180e}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{20e3}'
        | '\u{3164}'
        | '\u{fe00}'..='\u{fe0f}'
        | '\u{feff}'
        | '\u{e0000}'..='\u{e0fff}' => return None,
        '￥' => '¥',
        '￡' => '£',
        '｡' => '。',
        '﹐' => ',',
        '〜' => '~',
        '‐'..='―' | '−' => '-',
        // Only redaction may write the mask.
        MASK => ' ',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c.to_lowercase().next().unwrap_or(c),
    })
}

/// `text` as rules see it.
pub(crate) fn fold<S: FromIterator<char>>(text: &str) -> S {
    text.chars().filter_map(fold_char).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_width_case_script_and_invisible_marks() {
        assert_eq!(fold::<String>("預訂ｉＰｈｏｎｅ\u{200b}１５，好嗎？"), "预订iphone15,好吗?");
    }

    #[test]
    fn a_typed_mask_or_escape_is_a_space() {
        assert_eq!(fold::<String>("a\u{fffc}b\u{1b}c"), "a b c");
    }
}
