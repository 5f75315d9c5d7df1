//! Joins the kept pieces into notes that are short, and that can each be understood alone.

use super::Read;
use super::dates::Calendar;
use super::piece::Piece;
use super::wording::Wording;
use crate::Note;
use crate::parse::clause::{SEAM, UNMARKED};
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::privacy::digit;
use crate::render::note::{GAP, PAUSE, speaking_of};

/// A note is cut at the last clause end before this many characters.
const LONGEST_NOTE: usize = 72;
/// A sentence that leans on the one before joins its note while the two stay within this.
const LONGEST_JOIN: usize = 64;
/// No more than this is repeated from an earlier note to say who is meant.
const LONGEST_REFERENT: usize = 20;
/// A longer note has too many words for one of them to say what it is about.
const SHORT_NOTE: usize = 20;
/// In a longer note a closing 了 only moves a story on.
const NEWS_CHARS: usize = 32;

pub(super) fn notes(pieces: &[Piece], read: &Read, calendar: &Calendar) -> Vec<Note> {
    let kept: Vec<&Piece> = pieces.iter().filter(|piece| piece.kept).collect();
    let mut notes = Vec::new();
    let (mut referent, mut rest) = (None, kept.as_slice());
    while let [first, ..] = rest {
        let (taken, later) = rest.split_at(fitting(rest));
        let needs = |referent: &&Piece| {
            first.is_governed() && referent.clause.sentence == first.clause.sentence
                || points_back(first)
                || !first.words.has_a_subject() && names_someone(referent)
        };
        let asked = read.answer.asked.as_deref().filter(|_| read.answer.chars.contains(&first.words.chars().start));
        let whom = read.context.about.as_deref().filter(|_| referent.is_none() && goes_on_about_someone(taken, read));
        let lead = whom.map(speaking_of).unwrap_or_default() + asked.unwrap_or_default();
        let names_no_one = |piece: &&Piece| !piece.words.has_a_subject() && !piece.words.has(&[Role::Speaker]);
        let adds =
            first.words.find(first.words.is.note_adding).is_some_and(|word| word.start <= first.words.tokens.start + 2);
        let follows = !lead.is_empty()
            || !read.context.questions.is_empty()
            || adds
            || first.words.is_a_slip()
            || taken.iter().all(names_no_one) && !stands_alone(taken);
        let is_short = length(taken) <= NEWS_CHARS;
        let note = write(lead, referent.filter(needs), taken, calendar);
        let turns = taken.iter().any(|piece| piece.words.tells_of_a_change(is_short))
            || read.changes.iter().any(|span| note.span.start() < span.end() && span.start() < note.span.end());
        notes.push(Note { follows, turns, ..note });
        referent = taken
            .iter()
            .fold(referent, |earlier, &piece| earlier.filter(|earlier| outlasts(earlier, piece)).or(Some(piece)));
        rest = later;
    }
    notes
}

/// Whether the first note of a message is about someone whom only an earlier message names.
fn goes_on_about_someone(pieces: &[&Piece], read: &Read) -> bool {
    let first = &pieces[0].words;
    let has_a_pronoun = first.opening().is_some_and(|at| first.parsed.roles[at] == Role::Third);
    let complains = read.context.ailing && pieces.iter().any(|piece| piece.words.has(&[Role::Term]));
    let is_answer = read.answer.chars.contains(&first.chars().start);
    let says_i = pieces.iter().any(|piece| piece.words.has(&[Role::Speaker]) && !piece.words.has(&[Role::Third]));
    let is_the_users = read.facts.iter().any(|fact| fact.subject == crate::model::SPEAKER && fact.traits.lasting);
    let leans = (read.context.foremost.is_some() && !says_i && !is_the_users && !stands_alone(pieces))
        || if is_answer { read.answer.is_of_the_one_in_mind } else { has_a_pronoun || complains };
    leans
        && (has_a_pronoun || !read.answer.may_be_the_users)
        && !has_another_pronoun(first, read)
        && !first.has_a_subject()
        && !names_someone(pieces[0])
}

/// 他 is not the daughter.
fn has_another_pronoun(words: &Wording, read: &Read) -> bool {
    let (parsed, is) = (words.parsed, words.is);
    let pronoun = words.opening().filter(|&at| parsed.roles[at] == Role::Third);
    let whom = read.context.about.as_deref().and_then(|whom| parsed.lexicon.word(whom));
    let whom = whom.map(|word| word.value(is.relation).and_then(|name| parsed.lexicon.word(name)).unwrap_or(word));
    let fitting = whom.and_then(|word| word.value(is.pronoun_for));
    pronoun.zip(fitting).is_some_and(|(at, fitting)| !fitting.contains(parsed.text.folded(parsed.tokens[at].range())))
}

fn length(pieces: &[&Piece]) -> usize {
    pieces.iter().map(|piece| piece.words.chars().len()).sum()
}

/// Whether words with no person for a subject are still understood alone: they are long, or say whose thing is what.
fn stands_alone(pieces: &[&Piece]) -> bool {
    let roles = pieces[0].words.roles();
    let owned = roles.iter().position(|role| *role == Role::De).filter(|&at| at > 0 && roles[at - 1].is_nominal());
    length(pieces) > 2 * SHORT_NOTE || owned.is_some_and(|at| roles[at..].contains(&Role::Copula))
}

/// Whether `earlier` still says who or what is meant after `piece`.
fn outlasts(earlier: &Piece, piece: &Piece) -> bool {
    if piece.is_governed() {
        // What opened a report or a condition holds for the rest of it.
        let opened = earlier.is_governed() || earlier.closer() == Some(':');
        return opened && earlier.clause.sentence == piece.clause.sentence;
    }
    let turns_to_the_user =
        piece.words.has_a_subject() && piece.words.has(&[Role::Speaker]) && !piece.words.has(&[Role::Third]);
    !names_someone(piece) && !turns_to_the_user && piece.closer() != Some(':')
}

/// How many of `pieces` go into the next note.
fn fitting(pieces: &[&Piece]) -> usize {
    let (mut count, mut length) = (0, 0);
    for sentence in pieces[..pieces.len().min(LONGEST_NOTE)].chunk_by(|a, b| a.clause.sentence == b.clause.sentence) {
        let lengths = sentence.iter().map(|piece| piece.words.chars().len() + 1);
        let whole: usize = lengths.clone().sum();
        if count == 0 && whole > LONGEST_NOTE {
            // Equal parts leave no stub at the end.
            let share = whole.div_ceil(whole.div_ceil(LONGEST_NOTE));
            let fits = lengths.take_while(|piece| {
                length += piece;
                length - piece < share && length <= LONGEST_NOTE
            });
            return fits.count().max(1);
        }
        let leans = !sentence[0].words.has_a_subject() || sentence[0].is_governed();
        if count > 0 && !(leans && length + whole <= LONGEST_JOIN && sentence[0].pinned == pieces[0].pinned) {
            break;
        }
        (count, length) = (count + sentence.len(), length + whole);
    }
    count
}

fn points_back(piece: &Piece) -> bool {
    let words = &piece.words;
    words.opening().is_some_and(|at| words.after(at, words.is.note_anaphor).is_some())
}

fn names_someone(piece: &Piece) -> bool {
    piece.words.tokens.clone().take(4).any(|at| piece.words.is_someone(at))
}

fn write(lead: String, referent: Option<&Piece>, pieces: &[&Piece], calendar: &Calendar) -> Note {
    let (first, last) = (pieces[0], pieces[pieces.len() - 1]);
    let text = first.words.parsed.text;
    let mut note = Note { span: text.span(first.words.chars().start..last.words.chars().end), ..Note::default() };
    // The question is part of the first clause, so that no answer is ever left without it.
    let mut out = lead;
    if let Some(referent) = referent {
        let (words, start) = (&referent.words, referent.words.chars().start);
        let within = words.tokens.clone().take_while(|&at| words.parsed.tokens[at].end - start <= LONGEST_REFERENT);
        // A clause that is cut short may lose its point, so only its subject is taken.
        let end = match within.clone().count() == words.tokens.len() || referent.is_governed() {
            true => Some(words.tokens.end),
            false => within.clone().find(|&at| words.is_someone(at)).map(|at| at + 1),
        };
        if let Some(words) = end.map(|end| words.part(words.tokens.start..end)) {
            note.relative |= copy(&words, calendar, &mut out);
            out.push_str(GAP);
            note.clauses.push((out.len() as u32, text.span(words.chars())));
        }
    }
    for (index, piece) in pieces.iter().enumerate() {
        note.relative |= copy(&piece.words, calendar, &mut out);
        close(piece, pieces.get(index + 1).copied(), &mut out);
        note.clauses.push((out.len() as u32, text.span(piece.words.chars())));
        note.pinned |= piece.pinned;
        for [first, last] in calendar.days(piece.words.tokens.clone()) {
            note.days = Some(note.days.map_or([first, last], |[from, to]| [from.min(first), to.max(last)]));
        }
    }
    Note { text: out.into(), ..note }
}

/// Appends the words with their dates, and says whether there were any.
pub(super) fn copy(words: &Wording, calendar: &Calendar, out: &mut String) -> bool {
    let (text, chars) = (words.parsed.text, words.chars());
    let mut at = chars.start;
    for (replaced, dated) in calendar.replacements(words.tokens.clone()) {
        out.push_str(text.said(at..replaced.start));
        let space = if out.ends_with(|c: char| c.is_numeric()) { " " } else { "" };
        let date = dated.after(out);
        out.extend([space, &date]);
        at = replaced.end;
    }
    out.push_str(text.said(at..chars.end));
    at > chars.start
}

/// Appends what closes `piece`. At the end of a note, only a question mark means anything.
fn close(piece: &Piece, next: Option<&Piece>, out: &mut String) {
    let (parsed, end) = (piece.words.parsed, piece.words.chars().end);
    let following = parsed.tokens[piece.words.tokens.end..].iter().find(|token| token.pos != Pos::Space);
    let is_link = |token: &&crate::parse::token::Token| {
        token.pos == Pos::Foreign && parsed.text.folded(token.range()).starts_with("http")
    };
    if let Some(link) = following.filter(is_link).filter(|link| link.len() <= LONGEST_NOTE) {
        out.push_str(parsed.text.said(end..link.end));
    }
    let mark =
        following.filter(|token| token.pos == Pos::Mark).map(|token| parsed.text.said(token.start..token.start + 1));
    let is_adjacent = next.is_some_and(|next| next.words.tokens.start == piece.words.tokens.end);
    let would_join_figures = |next: &Piece| {
        let (text, start) = (parsed.text, next.words.chars().start);
        [text.char_before(end), text.char_at(start)].iter().all(|&c| digit(c).is_some())
            && text.folded(end..start) != " "
    };
    out.push_str(match (piece.closer(), mark) {
        (Some('?'), Some(mark)) => mark,
        _ if next.is_none() => "",
        _ if next.is_some_and(|next| next.follows_a_gap) => GAP,
        (None | Some(UNMARKED | SEAM), _) if is_adjacent => "",
        (Some(closer), Some(mark)) if !closer.is_whitespace() && !matches!(closer, UNMARKED | SEAM) => mark,
        _ if next.is_some_and(would_join_figures) => PAUSE,
        _ => " ",
    });
}
