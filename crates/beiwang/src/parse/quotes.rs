//! The stretches of a message that are not the user speaking: quotations, code, links and echoes.

use std::ops::Range;

use super::emoticons;
use super::token::Pos;
use crate::lexicon::Class;
use crate::privacy::Redacted;
use crate::text::{Text, is_han};

const PAIRS: [(char, char); 7] =
    [('“', '”'), ('‘', '’'), ('「', '」'), ('『', '』'), ('《', '》'), ('"', '"'), ('`', '`')];
const MAX_EMOTICON_CHARS: usize = 4;
const MAX_HASHTAG_CHARS: usize = 32;
const MAX_MENTION_CHARS: usize = 16;
const FENCE: &str = "```";
/// How the parts of our own memorandum begin, folded.
const ECHOES: [&str; 3] = ["【memorandum】", "【anchor】", "[记忆锚点]"];
const ECHO_END: &str = "[当前问题]";

/// The quoted and foreign stretches of `message`, in order. An unclosed mark quotes nothing.
pub(crate) fn find(message: &Redacted, sticker: Class) -> Vec<(Range<usize>, Pos)> {
    let (text, mut found) = (message.text(), Vec::new());
    // A closing mark that was missing once is missing from there on, which keeps this linear.
    let mut unclosed = [false; PAIRS.len()];
    let mut at = 0;
    while at < text.len() {
        let c = text.char_at(at);
        let foreign = matches!(c, '`' | '【' | '[' | '>' | '#' | 'h' | '@').then(|| foreign_end(text, at)).flatten();
        let foreign = foreign.or_else(|| emoticons::end(message, sticker, at));
        let stretch = foreign.map(|end| (end, Pos::Foreign)).or_else(|| {
            let pair = PAIRS.iter().position(|&(open, _)| open == c).filter(|&pair| !unclosed[pair])?;
            let length = text.chars()[at + 1..].iter().position(|&c| c == PAIRS[pair].1);
            unclosed[pair] = length.is_none();
            Some((at + length? + 2, Pos::Quote))
        });
        match stretch {
            Some((end, pos)) => {
                found.push((at..end, pos));
                at = end;
            }
            None => at += 1,
        }
    }
    found
}

/// Where the code block, echo, `>` line, link, mention or tag that starts at `at` ends.
fn foreign_end(text: &Text, at: usize) -> Option<usize> {
    let rest = text.folded(at..text.len());
    let through = |skip: usize, closer: &str| {
        let end = rest[skip..].find(closer).map(|found| skip + found + closer.len());
        end.map_or(text.len(), |end| at + rest[..end].chars().count())
    };
    if rest.starts_with(FENCE) {
        Some(through(FENCE.len(), FENCE))
    } else if rest.starts_with(ECHO_END) || ECHOES.iter().any(|marker| rest.starts_with(marker)) {
        Some(through(0, ECHO_END))
    } else if rest.starts_with("> ") && matches!(text.char_before(at), '\n' | '\0') {
        Some(through(0, "\n"))
    } else if rest.starts_with("http://") || rest.starts_with("https://") {
        Some(at + text.chars()[at..].iter().take_while(|c| c.is_ascii_graphic() && **c != ',').count())
    } else if rest.starts_with('@') {
        mention_end(text, at)
    } else {
        tag_end(text, at)
    }
}

/// In a group, a message opens or closes with @ and the bot's name, which a space sets off.
fn mention_end(text: &Text, at: usize) -> Option<usize> {
    let name = text.chars()[at + 1..].iter().take(MAX_MENTION_CHARS).take_while(|c| c.is_alphanumeric() || **c == '_');
    let end = at + 1 + name.count();
    let is_set_off = if at == 0 { text.char_at(end) == ' ' } else { text.char_before(at) == ' ' && end == text.len() };
    (end > at + 1 && is_set_off).then_some(end)
}

/// Where the emoticon ([微笑]) or hashtag (#话题#) that starts at `at` ends.
fn tag_end(text: &Text, at: usize) -> Option<usize> {
    let (closer, longest) = match text.char_at(at) {
        '[' => (']', MAX_EMOTICON_CHARS),
        '#' if !text.char_before(at).is_ascii_alphabetic() => ('#', MAX_HASHTAG_CHARS),
        _ => return None,
    };
    let inside =
        text.chars()[at + 1..].iter().take(longest + 1).take_while(|&&c| !matches!(c, ',' | '。' | '\n' | ' '));
    let length = inside.clone().position(|&c| c == closer)?;
    inside.take(length).any(|&c| is_han(c)).then_some(at + length + 2)
}
