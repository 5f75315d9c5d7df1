//! Cuts a message into words: jieba's cut, corrected by the lexicon.
//!
//! Domain words stay out of jieba, where the first one added costs memory and speed. Its hidden
//! Markov model stays off: it glues grammar words together, and caches users' words per thread.

use std::ops::Range;

use jieba_rs::{Jieba, Tag};
use once_cell::sync::Lazy;

use super::Found;
use super::token::{Pos, Token, stretches};
use crate::lexicon::Hits;
use crate::privacy::Redacted;
use crate::text::{MASK, Text, is_han};

pub(crate) static JIEBA: Lazy<Jieba> = Lazy::new(Jieba::new);

// The cheapest path wins. So few words beat many, the lexicon beats the dictionary, and cutting
// into a dictionary word has to pay for itself.
const LEXICON_WORD: u32 = 8;
const DICTIONARY_WORD: u32 = 10;
const FRAGMENT: u32 = 16;
const NEW_BOUNDARY: u32 = 1;
/// For a dictionary word that hides a negator: 没收|到 would invert 没|收到.
const NEGATIVE_ONSET: u32 = 12;
/// For a dictionary entry that is a piece of a phrase: 导|数的几何, 约|一下周|律师.
const PHRASE: u32 = 20;

#[derive(Clone, Copy)]
struct Step {
    /// The dictionary word that covers the character here.
    word: (u32, u32, Pos),
    /// The cheapest way to reach this position, and where its last word starts.
    cost: u32,
    from: u32,
}

/// The tokens of `message`. They cover all of it, and each value is one token.
pub(crate) fn segment<'l>(message: &Redacted<'l>, values: &[Found]) -> Vec<Token<'l>> {
    let (text, hits) = (message.text(), message.hits());
    let mut tokens = Vec::with_capacity(text.len());
    let mut steps = Vec::new();
    let mut values = stretches(values).peekable();
    let mut at = 0;
    while at < text.len() {
        let limit = values.peek().map_or(text.len(), |(range, _)| range.start);
        let rest = &text.chars()[at..limit];
        let (end, pos) = match text.char_at(at) {
            _ if at == limit => values.next().map(|(range, pos)| (range.end, pos)).expect("a value starts here"),
            c if is_han(c) || c.is_ascii_alphanumeric() => {
                let end = at + leading(rest, |c| is_han(c) || c.is_ascii_alphanumeric());
                cut(text, hits, at..end, &mut steps, &mut tokens);
                at = end;
                continue;
            }
            ' ' => (at + leading(rest, |c| c == ' '), Pos::Space),
            MASK => (at + 1, Pos::Mask),
            ',' | '。' | '?' | '!' => (at + 1, Pos::Mark),
            c if c.is_alphanumeric() => (at + leading(rest, |c| c.is_alphanumeric() && !is_han(c)), Pos::Latin),
            _ => (at + 1, Pos::Mark),
        };
        tokens.push(Token::new(at..end, pos, hits));
        at = end;
    }
    tokens
}

fn leading(chars: &[char], test: impl Fn(char) -> bool) -> usize {
    chars.iter().take_while(|&&c| test(c)).count()
}

/// Cuts one run of Han characters, letters and digits.
fn cut<'l>(text: &Text, hits: &Hits<'l>, run: Range<usize>, steps: &mut Vec<Step>, tokens: &mut Vec<Token<'l>>) {
    let tags = JIEBA.tag(text.folded(run.clone()), false);
    // The dictionary words from `first` on are in doubt, as far as a word of the lexicon has reached.
    let (mut first, mut reached) = (0, 0);
    for (index, tag) in tags.iter().enumerate() {
        let (start, end) = (run.start + tag.start, run.start + tag.end);
        let mut word = None;
        for hit in hits.within(start..end) {
            if hit.end > end && hit.word.whole {
                reached = reached.max(hit.end);
            } else if (hit.start, hit.end) == (start, end) {
                word = Some(hit.word);
            }
        }
        if reached > end && end < run.end {
            continue;
        }
        if first == index && reached <= end && !is_phrase(&text.chars()[start..end]) {
            tokens.push(Token { start, end, pos: pos_of(tag), word });
        } else {
            recut(text, hits, &tags[first..=index], run.start + tags[first].start..end, steps, tokens);
        }
        first = index + 1;
    }
}

fn pos_of(tag: &Tag) -> Pos {
    if tag.word.len() == tag.end - tag.start { Pos::Latin } else { Pos::of_tag(tag.tag) }
}

fn is_phrase(word: &[char]) -> bool {
    matches!(word, ['一', '下', _]) || matches!(word, [_, inner @ .., _] if inner.contains(&'的'))
}

/// Takes the cheapest path through `run`, which the dictionary cuts into `tags`.
fn recut<'l>(
    text: &Text,
    hits: &Hits<'l>,
    tags: &[Tag],
    run: Range<usize>,
    steps: &mut Vec<Step>,
    tokens: &mut Vec<Token<'l>>,
) {
    let len = run.len();
    steps.clear();
    steps.reserve(len + 1);
    for tag in tags {
        let (start, end) = (tag.start - tags[0].start, tag.end - tags[0].start);
        steps.resize(end, Step { word: (start as u32, end as u32, pos_of(tag)), cost: u32::MAX, from: 0 });
    }
    steps.push(Step { word: (len as u32, len as u32, Pos::Mark), cost: u32::MAX, from: 0 });
    steps[0].cost = 0;
    for from in 0..len {
        let Step { word: (word_start, word_end, pos), cost, .. } = steps[from];
        if cost == u32::MAX {
            continue;
        }
        let mut reach = |to: usize, price: u32| {
            let step = &mut steps[to];
            let total = cost + price + if step.word.0 as usize == to { 0 } else { NEW_BOUNDARY };
            if total < step.cost {
                (step.cost, step.from) = (total, from as u32);
            }
        };
        let word = run.start + word_start as usize..run.start + word_end as usize;
        let hides = word.len() > 1
            && matches!(text.char_at(run.start + from), '不' | '没' | '别' | '未')
            && hits.at(run.start + from + 1).iter().any(|hit| hit.word.whole && hit.end > word.end);
        let whole = match () {
            () if is_phrase(&text.chars()[word]) => DICTIONARY_WORD + PHRASE,
            () if hides => DICTIONARY_WORD + NEGATIVE_ONSET,
            () => DICTIONARY_WORD,
        };
        reach(word_end as usize, if word_start as usize == from { whole } else { FRAGMENT });
        if pos != Pos::Latin {
            reach(from + 1, FRAGMENT);
        }
        for hit in hits.at(run.start + from).iter().filter(|hit| hit.word.whole && hit.end <= run.end) {
            reach(hit.end - run.start, if hit.word.len > 1 { LEXICON_WORD } else { DICTIONARY_WORD });
        }
    }
    let first = tokens.len();
    let mut end = len;
    while end > 0 {
        let start = steps[end].from as usize;
        let (word_start, word_end, pos) = steps[start].word;
        let pos = if (word_start as usize, word_end as usize) == (start, end) { pos } else { Pos::Unknown };
        tokens.push(Token::new(run.start + start..run.start + end, pos, hits));
        end = start;
    }
    tokens[first..].reverse();
}
