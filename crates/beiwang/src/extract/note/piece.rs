//! Cuts a message into pieces of one clause or less, and decides which of them are kept.

use std::ops::Range;

use super::wording::Wording;
use super::{Classes, Read};
use crate::Scope;
use crate::extract::answer::Answer;
use crate::parse::Clause;
use crate::parse::clause::{Mood, UNMARKED};
use crate::parse::grammar::Role;
use crate::parse::voice::Voice;

/// A clause with no marks is cut after this many characters, where it next can be.
const LONGEST_PIECE: usize = 120;
/// Each request to remember may reach the whole message, so this keeps the cost linear.
const MOST_PINS: usize = 64;
const SHORT_TASK: usize = 48;
/// What the user asks to be told is no part of their life.
const INQUIRIES: [&str; 3] = ["ask", "query", "find"];

/// What a piece does in its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Tells,
    /// It only names something, and is kept beside a piece that tells: 男孩.
    Fragment,
    /// It is kept after a piece that tells, in the same sentence: 挺好的.
    Remark,
    Courtesy,
    Asks,
    Requests,
    /// A dropped identifier, or its label.
    Identifier,
    /// An instruction, a request to remember or to forget, or what is to be forgotten.
    Direction,
    Other(Voice),
}

impl Part {
    /// Why a piece of this kind is in no note.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Tells | Self::Fragment | Self::Remark => "it tells nothing by itself",
            Self::Courtesy => "a greeting or an acknowledgement tells nothing",
            Self::Asks => "a bare question tells nothing",
            Self::Requests => "a bare request tells nothing",
            Self::Identifier => "a personal identifier is never stored",
            Self::Direction => "it tells the assistant how to reply, or what to keep",
            Self::Other(voice) => voice.reason().unwrap_or_default(),
        }
    }
}

pub(super) struct Piece<'a> {
    pub words: Wording<'a>,
    pub clause: &'a Clause,
    pub voice: Voice,
    pub part: Part,
    gives_a_fact: bool,
    pub pinned: bool,
    pub kept: bool,
    /// Whether words that may matter were left out before it, in its sentence.
    pub follows_a_gap: bool,
}

impl Piece<'_> {
    /// The mark that follows it, if it ends its clause.
    pub fn closer(&self) -> Option<char> {
        (self.words.tokens.end >= self.clause.tokens.end).then_some(self.clause.closer)
    }

    /// Whether it could be taken for the user's plain word without the piece before it.
    pub fn is_governed(&self) -> bool {
        matches!(self.voice, Voice::Quoted | Voice::Supposed) || self.clause.mood == Mood::Hearsay
    }

    /// Whether it tells something even in the middle of a request.
    fn stands_alone(&self) -> bool {
        self.gives_a_fact || self.words.has(&[Role::Speaker, Role::Kin, Role::Third, Role::Term])
    }

    /// Whether it is a short task that names one of the user's own people: 给我五岁的女儿写首诗.
    fn is_for_the_family(&self) -> bool {
        let owned = self
            .words
            .roles()
            .windows(2)
            .any(|pair| matches!(pair, [Role::Speaker, Role::Kin | Role::Amount | Role::De]));
        self.voice == Voice::Task && self.words.parsed.text.len() <= SHORT_TASK && owned && self.words.has(&[Role::Kin])
    }

    fn is_spoken(&self) -> bool {
        !matches!(self.part, Part::Other(_) | Part::Direction | Part::Identifier | Part::Courtesy)
    }
}

pub(super) fn pieces<'a>(read: &Read<'a>, is: &'a Classes) -> Vec<Piece<'a>> {
    let mut pieces = cut(read, is);
    let mut facts: Vec<_> = (read.facts.iter().filter(|fact| !INQUIRIES.contains(&fact.action())))
        .map(|fact| read.parsed.text.range(fact.span))
        .collect();
    facts.sort_unstable_by_key(|chars| chars.start);
    let mut facts = facts.into_iter().peekable();
    for piece in pieces.iter_mut().filter(|piece| piece.part != Part::Direction) {
        let chars = piece.words.chars();
        while facts.next_if(|fact| fact.end <= chars.start).is_some() {}
        piece.gives_a_fact = facts.peek().is_some_and(|fact| fact.start < chars.end);
        piece.part = judge(piece);
    }
    for at in 1..pieces.len() {
        let (before, after) = pieces.split_at_mut(at);
        read_together(&mut before[at - 1], &mut after[0]);
    }
    let same_sentence = |a: &Piece, b: &Piece| a.clause.sentence == b.clause.sentence;
    pieces.chunk_by_mut(same_sentence).for_each(extend_requests);
    pieces.iter_mut().for_each(|piece| read_as_an_answer(piece, read.answer));
    keep_the_change(&mut pieces, read);
    read.voices.pins.iter().take(MOST_PINS).for_each(|pin| pin_beside(&mut pieces, pin));
    withhold(&mut pieces, read);
    pieces.chunk_by_mut(same_sentence).for_each(keep_in_sentence);
    keep_neighbours(&mut pieces);
    for at in 1..pieces.len() {
        let before = &pieces[at - 1];
        pieces[at].follows_a_gap = !before.kept && before.part != Part::Courtesy && same_sentence(before, &pieces[at]);
    }
    pieces
}

/// Every piece, as one that is kept.
pub(super) fn all<'a>(read: &Read<'a>, is: &'a Classes) -> Vec<Piece<'a>> {
    cut(read, is).into_iter().map(|piece| Piece { kept: true, ..piece }).collect()
}

/// Cuts each clause where its voice changes, around directions, and before a 请问 that follows a story.
fn cut<'a>(read: &Read<'a>, is: &'a Classes) -> Vec<Piece<'a>> {
    let parsed = read.parsed;
    let mut directions: Vec<_> = read.claimed.iter().chain(&read.voices.pins).collect();
    directions.sort_unstable_by_key(|chars| chars.start);
    let mut directions = directions.into_iter().peekable();
    let mut pieces: Vec<Piece> = Vec::with_capacity(parsed.clauses.len());
    for clause in &parsed.clauses {
        let whole = Wording { parsed, is, tokens: clause.tokens.start..clause.tokens.end + clause.sighs };
        let (first, mut inquiry_end) = (pieces.len(), 0);
        for at in whole.tokens.clone().filter(|&at| parsed.roles[at] != Role::Space) {
            // A sigh goes with the word before it.
            let start = parsed.tokens[at.min(clause.tokens.end - 1)].start;
            while directions.next_if(|chars| chars.end <= start).is_some() {}
            let is_direction = directions.peek().is_some_and(|chars| chars.start <= start);
            let (voice, part) = (read.voices.at(start), if is_direction { Part::Direction } else { Part::Tells });
            let inquiry = whole.after(at, is.note_inquiry).filter(|_| at >= inquiry_end);
            inquiry_end = inquiry.unwrap_or(inquiry_end);
            let goes_on = |piece: &&mut Piece| {
                let length = piece.words.chars().len();
                let opens = parsed.roles[at].is_person() || matches!(parsed.roles[at], Role::Time | Role::Habit);
                let is_full = length >= 2 * LONGEST_PIECE || length >= LONGEST_PIECE && opens;
                (piece.voice, piece.part) == (voice, part) && inquiry.is_none() && !is_full
            };
            match pieces[first..].last_mut().filter(goes_on) {
                Some(piece) => piece.words.tokens.end = at + 1,
                None => {
                    let words = whole.part(at..at + 1);
                    pieces.push(Piece {
                        words,
                        clause,
                        voice,
                        part,
                        gives_a_fact: false,
                        pinned: false,
                        kept: false,
                        follows_a_gap: false,
                    });
                }
            }
        }
    }
    pieces
}

fn judge(piece: &Piece) -> Part {
    let words = &piece.words;
    match piece.voice {
        Voice::Own | Voice::Supposed | Voice::Feared => {}
        Voice::Quoted if words.is_a_quotation() && piece.clause.closer == ',' => return Part::Fragment,
        Voice::Task if piece.is_for_the_family() && words.has(&[Role::Amount, Role::Person]) => return Part::Tells,
        other => return Part::Other(other),
    }
    let is_open = match piece.closer() {
        Some('?') => !words.only_sounds_open() || !words.has(&[Role::Term]),
        _ if words.only_sounds_open() => false,
        // 请问我爸被辞退了，能要赔偿吗 asks in its second clause only.
        closer if closer.is_none() || closer == Some(',') && words.find(words.is.note_inquiry).is_some() => {
            words.has_a_question_word() || words.is_all(words.is.note_inquiry)
        }
        _ if piece.clause.mood == Mood::Plain => words.guesses(),
        _ => piece.clause.mood == Mood::Question || words.has_a_question_word() && !words.has(&[Role::Unsure]),
    };
    match () {
        () if words.has(&[Role::Mask]) && words.is_only_a_label() => Part::Identifier,
        () if piece.gives_a_fact => Part::Tells,
        () if words.is_courtesy() || piece.closer() == Some('.') && words.numbers_an_item() => Part::Courtesy,
        () if !is_open && !words.requests() => words.statement(),
        () if words.has_a_requirement() || is_open && words.has_a_premise() => Part::Tells,
        () if is_open => Part::Asks,
        () => Part::Requests,
    }
}

/// What two neighbours show of each other.
fn read_together(first: &mut Piece, second: &mut Piece) {
    let is_same_sentence = first.clause.sentence == second.clause.sentence;
    let introduces = first.closer() == Some(':') && first.is_spoken();
    let is_a_label =
        || first.is_spoken() && first.words.is_only_a_label() && first.words.find(first.words.is.note_label).is_some();
    match second.part {
        Part::Identifier if is_same_sentence && second.words.roles()[0] == Role::Mask && is_a_label() => {
            first.part = Part::Identifier
        }
        // 我妈说：我不想去医院 is true as a whole.
        Part::Other(Voice::Quoted) if introduces || first.voice == Voice::Quoted && first.part == Part::Tells => {
            (first.part, second.part) = (Part::Tells, Part::Tells);
        }
        // 打错了，36
        Part::Fragment if first.is_spoken() && first.words.is_a_slip() => second.part = Part::Tells,
        Part::Other(Voice::Task) if first.is_for_the_family() && second.words.roles()[0] == Role::Third => {
            (first.part, second.part) = (Part::Tells, Part::Tells);
        }
        Part::Asks if is_same_sentence && matches!(first.part, Part::Tells | Part::Fragment) => {
            let (words, is) = (&first.words, first.words.is);
            let is_described = words.roles()[0] == Role::Determiner && matches!(words.roles(), [.., Role::De, _]);
            let is_scene = words.ends_with(is.note_setting) && !first.stands_alone() && !words.has(&[Role::Amount]);
            // 我住在苏州，对吧 is true only with its tag, and 有个结节，5毫米要紧吗 goes on telling.
            let runs_on = first.closer() == Some(UNMARKED)
                && second.words.roles()[0] == Role::Connective
                && words.has(&[Role::Amount]);
            let tells_more = second.words.has(&[Role::Amount]) || second.words.tells_what_became_of_it();
            if second.words.is_all(is.note_tag) || tells_more || runs_on {
                second.part = Part::Remark;
            } else if is_described || is_scene {
                first.part = Part::Asks;
            }
        }
        _ => {}
    }
}

/// A request runs on through its sentence, and an instruction through its clause.
fn extend_requests(pieces: &mut [Piece]) {
    let mut requesting = false;
    for piece in pieces.iter_mut() {
        requesting |= piece.part == Part::Requests && !piece.words.seeks();
        let is_bare = !piece.stands_alone() && !piece.words.has(&[Role::Amount, Role::Aspect, Role::Time]);
        if requesting && piece.is_spoken() && is_bare {
            piece.part = Part::Requests;
        }
    }
    for clause in pieces.chunk_by_mut(|a, b| a.clause.tokens == b.clause.tokens) {
        if clause.iter().any(|piece| piece.part == Part::Direction) {
            let rest = clause.iter_mut().filter(|piece| piece.is_spoken() && !piece.stands_alone());
            rest.for_each(|piece| piece.part = Part::Requests);
        }
    }
}

/// Beside its question, even 没有 tells something.
fn read_as_an_answer(piece: &mut Piece, answer: &Answer) {
    let start = piece.words.chars().start;
    if answer.refused.iter().any(|chars| chars.contains(&start)) {
        piece.part = Part::Remark;
    } else if answer.chars.contains(&start) && (piece.is_spoken() || piece.part == Part::Courtesy) {
        piece.part = Part::Tells;
    }
}

/// A change is kept with what comes in its place: 不用了，局麻就行.
fn keep_the_change(pieces: &mut [Piece], read: &Read) {
    let Some(start) = read.changes.iter().map(|&span| read.parsed.text.range(span).start).min() else { return };
    let first = pieces.partition_point(|piece| piece.words.chars().end <= start);
    let sentence = pieces.get(first).map(|piece| piece.clause.sentence);
    let count = pieces[first..].partition_point(|piece| Some(piece.clause.sentence) == sentence);
    let pieces = &mut pieces[first..first + count];
    let says_what = |Piece { words, .. }: &Piece| {
        !words.content().is_empty()
            || [words.is.second_thought, words.is.slip, words.is.note_at_last]
                .iter()
                .any(|&it| words.find(it).is_some())
    };
    if pieces.iter().any(|piece| piece.is_spoken() && says_what(piece)) {
        let told = pieces
            .iter_mut()
            .enumerate()
            .filter(|(at, piece)| piece.is_spoken() && (*at == 0 || piece.part != Part::Asks));
        told.for_each(|(_, piece)| piece.part = Part::Tells);
    }
}

/// Pins the rest of the sentence after 记住. If that is empty, it pins what came before, or else the next sentence.
fn pin_beside(pieces: &mut [Piece], pin: &Range<usize>) {
    let (before, after) = pieces.split_at_mut(pieces.partition_point(|piece| piece.words.chars().start < pin.end));
    let Some((asking, before)) = before.split_last_mut() else { return };
    let next = after.iter().find(|piece| piece.part != Part::Courtesy).map(|piece| piece.clause.sentence);
    let last = before.iter().rfind(|piece| piece.part != Part::Courtesy).map(|piece| piece.clause.sentence);
    let looks_back = next != Some(asking.clause.sentence) && last.is_some() && asking.closer() != Some(':');
    let sentence = asking.clause.sentence;
    let pinned: Vec<_> = match looks_back {
        true => before.iter_mut().rev().take_while(|piece| Some(piece.clause.sentence) >= last).collect(),
        // A list after a colon runs on over its lines.
        false if asking.closer() == Some(':') => after.iter_mut().take_while(|piece| !piece.pinned).collect(),
        false => after.iter_mut().take_while(|piece| Some(piece.clause.sentence) <= next).collect(),
    };
    // 记住，部署用 make deploy && make check holds code, and is meant all the same.
    let is_meant =
        |piece: &Piece| piece.part == Part::Other(Voice::Pasted) && !looks_back && piece.clause.sentence == sentence;
    for piece in pinned.into_iter().filter(|piece| piece.is_spoken() || is_meant(piece)) {
        if !matches!(piece.part, Part::Asks | Part::Remark) {
            piece.part = Part::Tells;
        }
        piece.pinned = true;
    }
}

/// What a message asks to have forgotten must not come back as its note.
fn withhold(pieces: &mut [Piece], read: &Read) {
    let Some(forget) = read.forget else { return };
    let (text, request) = (read.parsed.text, read.parsed.text.range(forget.span));
    for piece in pieces {
        let chars = piece.words.chars();
        let is_named =
            |terms: &Vec<crate::Str>| terms.iter().all(|term| text.folded(chars.clone()).contains(term.as_str()));
        let is_meant = match forget.scope {
            Scope::Message => !forget.previous || chars.start < request.end,
            Scope::Matching => {
                chars.start < request.end && (forget.terms.is_empty() || forget.terms.iter().any(is_named))
            }
            Scope::All => chars.start < request.end,
            Scope::Instructions => false,
        };
        if is_meant {
            piece.part = Part::Direction;
        }
    }
}

fn keep_in_sentence(pieces: &mut [Piece]) {
    // A condition belongs to the question or the task that follows it.
    if pieces.last().is_some_and(|last| matches!(last.part, Part::Asks | Part::Requests | Part::Other(Voice::Task))) {
        let supposed =
            pieces.iter_mut().filter(|piece| piece.voice == Voice::Supposed && piece.is_spoken() && !piece.pinned);
        supposed.filter(|piece| !piece.words.has_a_requirement()).for_each(|piece| piece.part = Part::Asks);
    }
    let is_a_list = pieces.iter().filter(|piece| piece.part == Part::Fragment).count() > 1;
    let (mut has_told, will_tell) = (false, pieces.iter().any(|piece| piece.part == Part::Tells));
    for piece in pieces.iter_mut() {
        // 和好了，不离了 and 把他换了，现在是王律师
        let is_an_event = will_tell && piece.part == Part::Remark && piece.words.is_an_event();
        has_told |= piece.part == Part::Tells || is_an_event || is_a_list && piece.part == Part::Fragment;
        piece.kept = has_told && matches!(piece.part, Part::Tells | Part::Fragment | Part::Remark);
    }
    // A question in the middle of a story is part of it.
    let told = pieces.iter().position(|piece| piece.kept).zip(pieces.iter().rposition(|piece| piece.kept));
    for piece in told.map_or(&mut [][..], |(first, last)| &mut pieces[first..last]) {
        piece.kept |= piece.part == Part::Asks && piece.clause.closer != '?';
    }
    // In 评分要4.5以上，推荐家酒店吧 the request says what the requirement is for.
    if has_told {
        pieces.iter_mut().for_each(|piece| piece.kept |= piece.part == Part::Requests && piece.words.seeks_a_thing());
    }
    // Words that frame the next ones stay with them: 如果下雨, 听说, 以前, 我认识个网友.
    for at in (1..pieces.len()).rev() {
        let frames =
            [Role::Conditional, Role::Hearsay, Role::Unsure, Role::Former, Role::Say, Role::Opinion, Role::Stranger];
        let (piece, next) = (&pieces[at - 1], &pieces[at]);
        let is_frame = piece.is_governed() && next.is_governed()
            || (piece.words.has(&frames) || piece.closer() == Some(':')) && piece.part == Part::Remark
            || piece.words.is_a_slip();
        // 我儿子身份证号[…]，要办入学 must not lose the son.
        let names_whom = piece.part == Part::Identifier && piece.words.has(&[Role::Kin]) && !next.words.has_a_subject();
        // Nor 帮朋友问一下，怀孕三个月 the friend, or 我弟能判几年，偷了一辆车 the brother.
        let clause = piece.words.part(piece.clause.tokens.clone());
        let asks_for_another = || {
            let is_a_relation = |at: usize| clause.parsed.roles[at] == Role::Kin && clause.is_someone(at);
            let is_asked_about =
                piece.part != Part::Courtesy && piece.part != Part::Direction && !next.words.has_a_subject();
            piece.voice == Voice::Own
                && clause.tokens.len() <= LONGEST_PIECE
                && clause.tokens.clone().any(is_a_relation)
                && (is_asked_about || clause.has(&[Role::Benefit]) && clause.ends_with(clause.is.note_consulting))
        };
        pieces[at - 1].kept |= next.kept && (piece.is_spoken() && is_frame || names_whom || asks_for_another());
    }
}

/// A fragment is kept next to a kept piece, in any sentence: 男。三岁。
fn keep_neighbours(pieces: &mut [Piece]) {
    let forward = (1..pieces.len()).map(|at| (at, at - 1));
    for (at, neighbour) in forward.clone().chain(forward.rev().map(|(at, before)| (before, at))) {
        pieces[at].kept |= pieces[at].part == Part::Fragment && pieces[neighbour].kept;
    }
}
