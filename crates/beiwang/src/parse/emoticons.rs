//! Faces and laughter that are typed with letters and symbols: T_T, (╯﹏╰), hhh, /呲牙. They end a clause as an emoji does.

use once_cell::sync::Lazy;
use regex::Regex;

use crate::lexicon::Class;
use crate::privacy::Redacted;
use crate::text::{Text, is_han};

const MAX_CHARS: usize = 16;

/// Eyes round a mouth, with any brackets and arms; WeChat's `/::D`; or a stretched sound.
static EMOTICON: Lazy<Regex> = Lazy::new(|| {
    let (eye, mouth) = (r"[\^tqo0=\-@*><;+~≥≤≧≦╥ㄒ⊙°•･・´`╯╰→←]", r"[_﹏▽ω∀д□ー皿︿]");
    let arm = r"[o\\/╮╭╯╰ヾノﾉ~*#|]*";
    let face = format!(r"{eye}+ ?{mouth}+ ?{eye}+|\^[.o\-vw]?\^|=[ .。w3]=|-[.。]-|t[.^]t|>[.。]?<");
    let pattern =
        format!(r"^(?:{arm}\(?\*?(?:{face})[*#|]*\)?{arm}|/:[!-~]{{1,8}}|h{{2,}}|[eu]+m{{2,}}|(?:ha){{2,}}|w{{3,}})");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Where the emoticon that starts at `at` ends.
pub(super) fn end(message: &Redacted, sticker: Class, at: usize) -> Option<usize> {
    let text = message.text();
    let named = || message.hits().longest(at + 1, sticker).map(|name| name.end);
    let closes = |end: &usize| !is_han(text.char_at(*end));
    match text.char_at(at) {
        '/' => named().filter(closes),
        '(' => named().filter(|&end| matches!(text.char_at(end), ')' | '\0')).map(|end| text.len().min(end + 1)),
        _ => None,
    }
    .or_else(|| drawn(text, at))
}

/// In Latin text the same characters may be a name or code.
fn drawn(text: &Text, at: usize) -> Option<usize> {
    let (before, first) = (text.char_before(at), text.char_at(at));
    let is_latin = |c: char| c.is_ascii_alphabetic() || matches!(c, '_' | '.' | '@' | '/');
    if is_han(first) || matches!(first, ',' | '。' | '?' | '!' | ' ' | '0'..='9') || is_latin(before) {
        return None;
    }
    let found = EMOTICON.find(text.folded(at..text.len().min(at + MAX_CHARS)))?;
    let end = at + found.as_str().chars().count();
    let after = text.char_at(end);
    let adjoins_chinese = |c: char, next: char| is_han(c) || !c.is_ascii_alphanumeric() && is_han(next);
    let is_in_chinese = adjoins_chinese(before, text.char_before(at.saturating_sub(1)))
        || adjoins_chinese(after, text.char_at(end + 1))
        || before.is_ascii_digit() && !first.is_ascii_alphabetic() && end == text.len();
    (is_in_chinese && !is_latin(after) && !after.is_ascii_digit()).then_some(end)
}
