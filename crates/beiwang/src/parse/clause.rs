//! Cuts a message into clauses, at its marks and where its writer left them out.

use std::ops::Range;

use super::grammar::{Classes, Role};
pub(crate) use super::mood::Mood;
use super::token::{Pos, Token};
use super::{Parsed, mood, seam};
use crate::lexicon::Hits;
use crate::text::{Text, is_han};

/// The closer of a clause that runs into the next with no mark.
pub(crate) const UNMARKED: char = '_';
/// The same, where a comma belongs: the next clause owes nothing to this one.
pub(crate) const SEAM: char = '|';

/// In a message of this length, a 。 is as often a comma: dictation puts one at every breath.
const SHORT_MESSAGE: usize = 40;
const MAX_FIGURE_CHARS: usize = 16;

/// The words between two pauses. It is never empty, and holds no clause punctuation.
#[derive(Clone, Debug)]
pub(crate) struct Clause {
    pub tokens: Range<usize>,
    pub chars: Range<usize>,
    /// How many tokens after it only sigh: the 啊 of 戒烟了啊. No rule reads them, but a note keeps them.
    pub sighs: usize,
    /// The folded mark that ends it: a space for a pause, [`UNMARKED`] or [`SEAM`] for none, NUL at the very end.
    pub closer: char,
    /// Clauses of one sentence share this number.
    pub sentence: usize,
    /// Sentences that run on about one subject share this one too.
    pub chain: usize,
    pub mood: Mood,
}

pub(super) fn split(parsed: &Parsed) -> Vec<Clause> {
    let &Parsed { grammar, text, hits, ref tokens, ref roles, .. } = parsed;
    let (words, mut clauses) = (parsed.words(0..tokens.len()), Vec::<Clause>::with_capacity(4));
    let is_unpunctuated = !text.chars().contains(&',');
    let (mut first, mut sentence, mut chain) = (0, 0, 0);
    for index in 0..=tokens.len() {
        let is_led = clauses.last().is_some_and(|last| last.closer == SEAM);
        let (closer, next) = match tokens.get(index).map_or(Some('\0'), |token| pause(text, token)) {
            Some(mark) => (mark, index + 1),
            None if is_lopsided_space(&roles[first..], index - first)
                || is_a_loose_comma(text, tokens, roles, index)
                || ends_a_figure(parsed, index)
                || parts_a_figure(&grammar.classes, hits, tokens, roles, index) =>
            {
                (' ', index + 1)
            }
            None if index > first && begins_anew(&grammar.classes, tokens, roles, index) => (UNMARKED, index),
            None if index > first + 1
                && roles[first] == Role::Conditional
                && mood::resolves(&grammar.classes, &tokens[index..], &roles[index..]) =>
            {
                (UNMARKED, index)
            }
            None if (seam::Open { message: &words, first, is_led, is_unpunctuated }).ends_before(index) => {
                (SEAM, index)
            }
            None => continue,
        };
        let mut range = first..index;
        while !range.is_empty() && roles[range.start] == Role::Space {
            range.start += 1;
        }
        while !range.is_empty() && roles[range.end - 1] == Role::Space {
            range.end -= 1;
        }
        let is_a_sigh = |&at: &usize| next > index && is_a_sigh(&grammar.classes, tokens, roles, at, closer == '?');
        let sighs = (range.start + 1..range.end).rev().take_while(is_a_sigh).count();
        range.end -= sighs;
        if !range.is_empty() {
            let chars = tokens[range.start].start..tokens[range.end - 1].end;
            clauses.push(Clause { tokens: range, chars, sighs, closer, sentence, chain, mood: Mood::Plain });
        }
        let ends_a_sentence = matches!(closer, '。' | '.' | '!' | '?' | ';' | '\n');
        sentence += usize::from(ends_a_sentence);
        chain += usize::from(ends_a_sentence && !(matches!(closer, '。' | '\n') && runs_on(text, &roles[next..])));
        first = next;
    }
    drop_pleasantries(&grammar.classes, tokens, &mut clauses);
    mood::assign(grammar, text, hits, tokens, roles, &mut clauses);
    clauses
}

/// Whether the words after a 。 or a line break go on from those before it: 请了个律师。叫刘明.
fn runs_on(text: &Text, rest: &[Role]) -> bool {
    let first = || rest.iter().find(|role| !role.is_adverbial() && !role.is_idle() && **role != Role::Time);
    text.len() <= SHORT_MESSAGE && !matches!(first(), Some(Role::Speaker | Role::Kin | Role::Person))
}

/// A message reads the same with 你好 before it or 谢谢 after it.
fn drop_pleasantries(classes: &Classes, tokens: &[Token], clauses: &mut Vec<Clause>) {
    let says_more = |clause: &Clause| !tokens[clause.tokens.clone()].iter().all(|token| token.is(classes.pleasantry));
    if let Some((first, last)) = clauses.iter().position(says_more).zip(clauses.iter().rposition(says_more)) {
        clauses.truncate(last + 1);
        clauses.drain(..first);
    }
}

/// Not the 呀 of 结尾加呀, which is spoken of.
fn is_a_sigh(classes: &Classes, tokens: &[Token], roles: &[Role], index: usize, asks: bool) -> bool {
    let follows =
        |class| tokens[index - 1].is(class) || roles[index - 1].counts() && index > 1 && tokens[index - 2].is(class);
    // 停了呢 and 停了啦 add nothing to their 了.
    let echoes = tokens[index].is(classes.after_done) && tokens[index - 1].is(classes.done) && !asks;
    (tokens[index].is(classes.sigh) || echoes) && roles[index - 1] != Role::Say && !follows(classes.attaches)
}

/// The mark, if `token` ends a clause.
fn pause(text: &Text, token: &Token) -> Option<char> {
    if !matches!(token.pos, Pos::Foreign | Pos::Space | Pos::Mark) {
        return None;
    }
    let latin = |c: char| c.is_ascii_alphanumeric();
    let (before, after) = (text.char_before(token.start), text.char_at(token.end));
    match (token.pos, text.char_at(token.start)) {
        (Pos::Foreign, _) => Some('\n'),
        // People who space their Latin words and numbers do not mean a pause by it.
        (Pos::Space, _) => (!before.is_ascii_graphic() && !after.is_ascii_graphic()).then_some(' '),
        (_, '.' | ':') if latin(before) && latin(after) => None,
        (_, c @ (',' | '。' | '.' | '!' | '?' | ';' | ':' | '\n' | '…' | '~')) => Some(c),
        (_, c) if c >= '\u{2600}' && !('\u{3000}'..='\u{303f}').contains(&c) => Some(' '),
        _ => None,
    }
}

/// A Latin word with no space before it is followed by one only for a pause: 固定为JSON 我要解析.
fn is_lopsided_space(roles: &[Role], index: usize) -> bool {
    use Role::*;
    let (Some([Space, next, ..]), [.., before, _]) = (roles.get(index..), &roles[..index]) else { return false };
    match next {
        Speaker | Addressee | Please => !matches!(before, Space | Determiner),
        // After an object, so is whatever opens a clause: 我是HR 平时要筛简历.
        Third | Habit | Connective | Conditional | Passive => matches!(before, Verb | Copula | Aspect),
        _ => false,
    }
}

/// Some people type 、 for every comma. It lists nothing after a 了, or before a word that opens a clause.
fn is_a_loose_comma(text: &Text, tokens: &[Token], roles: &[Role], index: usize) -> bool {
    use Role::*;
    let Some(&[before, Coordinator, next, ..]) = roles.get(index.wrapping_sub(1)..) else { return false };
    let opens = matches!(next, Please | Conditional | Connective | Chat) || next == Speaker && !before.is_person();
    text.char_at(tokens[index].start) == '、' && (opens || matches!(before, Aspect | Chat))
}

/// Whoever spaces a number does so on both sides, so a space only after one is a pause: 血压150/95 要吃药吗. So is one
/// after a model's name, before a word that points or dates: 苹果15pro 这个壳能用不.
fn ends_a_figure(parsed: &Parsed, index: usize) -> bool {
    let (Parsed { text, hits, tokens, roles, .. }, classes) = (parsed, &parsed.grammar.classes);
    let (Some(&[Role::Space, next, ..]), true) = (roles.get(index..), index > 1) else { return false };
    let (before, word) = (&text.chars()[..tokens[index].start], &tokens[index + 1]);
    let typed = before.iter().rev().take(MAX_FIGURE_CHARS).take_while(|c| c.is_ascii_graphic()).count();
    let (lead, figure) = before.split_at(before.len() - typed);
    let follows_a_sex = index > 2 && roles[index - 2] == Role::Space && tokens[index - 3].is(classes.sex);
    let is_a_number = figure.iter().all(|c| !c.is_ascii_alphabetic());
    let goes_on = next.is_value() || matches!(next, Role::De | Role::Aspect | Role::Particle | Role::Coordinator);
    let is_a_unit = matches!(next, Role::Noun | Role::Adjective) && (word.len() == 1 || !roles[index - 1].is_value())
        || word.is(classes.measure);
    figure.last().is_some_and(char::is_ascii_alphanumeric)
        && (lead.last().is_some_and(|&c| is_han(c)) || follows_a_sex)
        && is_han(text.char_at(word.start))
        && if is_a_number {
            !goes_on && !is_a_unit
        } else {
            next == Role::Habit || next == Role::Determiner && hits.longest(word.start, classes.pointer).is_some()
        }
}

/// A figure is no part of the small talk before it, nor an age of the name or the sex: 打错了 36, 叫朵朵 5岁, 男 35岁.
fn parts_a_figure(classes: &Classes, hits: &Hits, tokens: &[Token], roles: &[Role], index: usize) -> bool {
    let is_an_age = || tokens.get(index + 1).is_some_and(|next| hits.ending(next.end, classes.of_age).is_some());
    match roles.get(index.wrapping_sub(1)..) {
        Some([Role::Chat, Role::Space, ..]) => true,
        Some([Role::Person | Role::Place, Role::Space, ..]) => is_an_age(),
        Some([_, Role::Space, ..]) => {
            tokens[index - 1].is(classes.sex) && tokens.get(index + 1).is_some_and(|it| it.word.is_none())
        }
        _ => false,
    }
}

/// Whether a new clause starts at `index`, though no mark says so.
fn begins_anew(classes: &Classes, tokens: &[Token], roles: &[Role], index: usize) -> bool {
    match (roles[index - 1], roles[index]) {
        (_, Role::Particle | Role::Space | Role::Mark) => false,
        // The 的话 of 我说的话 is a thing.
        (Role::Particle, _) if Role::end_in_someone_saying(&roles[..index - 1]) && tokens[index - 1].len() > 1 => false,
        // 啊 also punctuates a list, and 吧 ends 酒吧; a clause needs a word that can open one.
        (Role::Particle, next) => !next.is_nominal() || tokens[index - 1].is(classes.closing),
        // 太亮了调暗一点
        (Role::Aspect, next)
            if index > 2 && roles[index - 3] == Role::Adverb && roles[index - 2] == Role::Adjective =>
        {
            next != Role::De && next != Role::Determiner && next != Role::Negator && !next.is_value()
        }
        // 之前不让你用拼音现在可以了
        (Role::Noun, Role::Habit) => roles.get(index + 1) == Some(&Role::Chat) && roles[..index].len() > 2,
        // 我是老师你呢
        (before, Role::Addressee) if tokens.get(index + 1).is_some_and(|next| next.is(classes.what_about)) => {
            before.is_nominal()
                || before.is_value()
                || matches!(before, Role::De)
                || before == Role::Aspect && index > 1 && !roles[index - 2].is_verbal()
        }
        (Role::De, Role::Connective) => false,
        (before, Role::Connective | Role::Conditional) => {
            !before.is_person() && !matches!(before, Role::Connective | Role::Want | Role::Can | Role::Please)
        }
        _ => false,
    }
}
