//! Digits in every script, and the groups that people write them in.

use std::ops::Range;

use crate::text::numeral::han_digit;
use crate::text::{Text, is_han};

/// The most characters that may part two groups of one number.
const WIDEST_GAP: usize = 3;
const WIDEST_STARS: usize = 12;

/// The value of `c` as one digit of a number that is read out digit by digit.
#[inline]
pub(crate) fn digit(c: char) -> Option<u8> {
    let from = |first: char| c as u32 - first as u32;
    Some(match c {
        '0'..='9' => from('0'),
        '幺' | '¹' => 1,
        // As they are said over a radio.
        '洞' => 0,
        '拐' => 7,
        '勾' => 9,
        '\u{3000}'..='\u{ffff}' => han_digit(c)?,
        '○' | '⓪' | '⓿' | '⁰' => 0,
        '²' => 2,
        '³' => 3,
        '①'..='⑨' => from('①') + 1,
        '⑴'..='⑼' => from('⑴') + 1,
        '❶'..='❾' => from('❶') + 1,
        '➀'..='➈' => from('➀') + 1,
        '⁴'..='⁹' => from('⁰'),
        '₀'..='₉' => from('₀'),
        '٠'..='٩' => from('٠'),
        '𝟎'..='𝟿' => from('𝟎') % 10,
        _ => return None,
    } as u8)
}

/// How a group is joined to the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Joint {
    /// Not at all.
    None,
    /// By spaces, hyphens or a change of script, as the parts of one number are.
    Tight,
    /// By marks that more often part two numbers: commas, points, slashes, line breaks.
    Loose,
}

/// Digits of one script with nothing between them.
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub range: Range<usize>,
    pub joint: Joint,
    pub spoken: bool,
}

impl Group {
    pub fn len(&self) -> usize {
        self.range.len()
    }
}

pub(super) fn groups(text: &Text) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (at, &c) in text.chars().iter().enumerate().filter(|(_, c)| digit(**c).is_some()) {
        let spoken = is_han(c) || matches!(c, '〇' | '○');
        match groups.last_mut() {
            Some(last) if last.range.end == at && last.spoken == spoken => last.range.end += 1,
            last => {
                let joint = last.map_or(Joint::None, |last| joint(&text.chars()[last.range.end..at]));
                groups.push(Group { range: at..at + 1, joint, spoken });
            }
        }
    }
    groups
}

fn joint(gap: &[char]) -> Joint {
    match gap {
        // A letter typed for a zero, and digits that the user has starred out.
        ['o'] => Joint::Tight,
        _ if gap.len() <= WIDEST_STARS && gap.contains(&'*') && gap.iter().all(|c| matches!(c, '*' | ' ' | '-')) => {
            Joint::Tight
        }
        _ if gap.len() > WIDEST_GAP => Joint::None,
        _ if gap.iter().all(|c| matches!(c, ' ' | '-' | '杠' | '·' | '_' | ')' | '*')) => Joint::Tight,
        _ if gap.iter().all(|c| matches!(c, ' ' | '.' | ',' | '、' | '/' | '\n' | '。' | '~' | '|' | '(')) => {
            Joint::Loose
        }
        _ => Joint::None,
    }
}

/// The digits of `groups`, in ASCII.
pub(super) fn spell(text: &Text, groups: &[Group]) -> String {
    let characters = groups.iter().flat_map(|group| &text.chars()[group.range.clone()]);
    characters.filter_map(|&c| digit(c)).map(|value| char::from(b'0' + value)).collect()
}
