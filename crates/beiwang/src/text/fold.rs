//! One spelling for each character: width, case and script are folded, invisible marks dropped.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::MASK;
use super::script::{SCRIPT, is_han};

/// Each character of `text`: its byte, what was typed, and the form that rules match, unless it cannot be seen.
#[inline]
pub(super) fn fold_each(text: &str) -> impl Iterator<Item = (usize, char, Option<char>)> {
    let (script, is_traditional) = (&*SCRIPT, OnceCell::new());
    text.char_indices().map(
        #[inline(always)]
        move |(byte, typed)| {
            let may_change = script.may_change.passes(typed);
            (byte, typed, if may_change { fold_in(text, byte, typed, &is_traditional) } else { Some(typed) })
        },
    )
}

/// The form of `typed`, which stands at `byte`.
fn fold_in(text: &str, byte: usize, typed: char, is_traditional: &OnceCell<bool>) -> Option<char> {
    match is_han(typed).then(|| SCRIPT.form(typed)) {
        Some((usual, false)) => Some(usual),
        Some((usual, true)) => SCRIPT
            .other_form(text, byte, || *is_traditional.get_or_init(|| SCRIPT.is_traditional(text)))
            .or(Some(usual)),
        None => fold_char(typed),
    }
}

/// The usual form of `c`, or `None` if it cannot be seen.
#[inline]
pub(crate) fn fold_char(c: char) -> Option<char> {
    if is_han(c) {
        return Some(SCRIPT.form(c).0);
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
        '。' | '、' => c,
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

/// Adds `text`, as rules see it, to `folded`.
pub(crate) fn push_folded(folded: &mut String, text: &str) {
    let run = push_changes(folded, text);
    folded.push_str(&text[run..]);
}

/// Adds `text` up to its last character that changes, and says where the rest starts.
fn push_changes(folded: &mut String, text: &str) -> usize {
    // Most characters fold to themselves, and are copied in runs.
    let mut run = 0;
    for (byte, typed, c) in fold_each(text).filter(|&(_, typed, c)| c != Some(typed)) {
        folded.reserve(text.len() - run);
        folded.push_str(&text[run..byte]);
        c.into_iter().for_each(|c| folded.push(c));
        run = byte + typed.len_utf8();
    }
    run
}

/// `text` as rules see it.
pub(crate) fn fold<'t, S: From<Cow<'t, str>>>(text: &'t str) -> S {
    let mut folded = String::new();
    let run = push_changes(&mut folded, text);
    S::from(if run == 0 { text.into() } else { (folded + &text[run..]).into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_width_case_script_and_invisible_marks() {
        assert_eq!(fold::<String>("預訂ｉＰｈｏｎｅ\u{200b}１５，好嗎？"), "预订iphone15,好吗?");
    }

    #[test]
    fn simplified_text_keeps_the_characters_that_both_scripts_use() {
        for text in ["我喜欢读原著", "这是鲁迅著的书", "乾隆和哪吒", "甚至覆盖了沈阳", "一片狼藉的瞭望塔", "蒜薹"]
        {
            assert_eq!(fold::<String>(text), text);
        }
    }

    #[test]
    fn their_neighbours_decide_in_traditional_text() {
        for (typed, folded) in [
            ("我的名字是甚麼", "我的名字是什么"),
            ("睡不著", "睡不着"),
            ("他帶著原著", "他带着原著"),
            ("餅乾和乾隆", "饼干和乾隆"),
            ("回覆我的計畫，別畫畫", "回复我的计划,别画画"),
            ("鍛鍊時戴項鍊", "锻炼时戴项链"),
        ] {
            assert_eq!(fold::<String>(typed), folded);
        }
    }

    #[test]
    fn the_sieve_stops_only_what_folds_to_itself() {
        for c in ('\0'..='\u{ffff}').filter(|&c| !SCRIPT.may_change.passes(c)) {
            assert_eq!((fold_char(c), SCRIPT.form(c).1), (Some(c), false), "{c}");
        }
    }

    #[test]
    fn a_typed_mask_or_escape_is_a_space() {
        assert_eq!(fold::<String>("a\u{fffc}b\u{1b}c"), "a b c");
    }
}
