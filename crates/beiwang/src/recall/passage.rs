//! The part of a sentence that holds, the part that is stale and the part that is past, each with its facts.

use std::borrow::Cow;
use std::ops::Range;

use smallvec::SmallVec;

use super::Question;
use super::sketch::Sketch;
use crate::lexicon::ThemeSet;
use crate::model::SPEAKER;
use crate::render::dated;
use crate::state::{Entry, Row, RowId, Snapshot, Standing};
use crate::text::{fold, push_folded};
use crate::{Analyzer, Str};

const USUAL_LINE_BYTES: usize = 48;

#[derive(Clone, Debug)]
pub(super) struct Passage<'a> {
    pub id: RowId,
    pub row: &'a Row,
    pub standing: Standing,
    /// The clauses of the note that stand so. It is empty when there are none.
    pub words: Cow<'a, str>,
    /// Each with the place in `folded` of its line, which is without 用户.
    pub facts: Vec<(&'a Entry, Range<usize>)>,
    /// The words and the lines, folded.
    pub folded: String,
    pub sketch: Sketch,
    /// The characters of its longest line.
    pub chars: usize,
    /// Where the words are in that.
    folded_words: Range<usize>,
}

/// The passages that `question` may be given, oldest first. With `notes` off they are facts alone.
pub(super) fn passages<'a>(
    snapshot: &'a Snapshot,
    question: &Question,
    notes: bool,
    analyzer: &Analyzer,
) -> Vec<Passage<'a>> {
    let hushed: Vec<Str> = snapshot.hushed().map(fold).filter(|word: &Str| !question.cue.holds(word)).collect();
    let mut passages = Vec::with_capacity(snapshot.rows.len());
    for (id, row) in &snapshot.rows {
        let standings: SmallVec<[Standing; 2]> = row.facts.iter().map(|entry| snapshot.standing(entry)).collect();
        let (has_faded, is_the_question) =
            (snapshot.has_faded(row), row.born == snapshot.newest && snapshot.newest > 0);
        for standing in [Standing::Live, Standing::Stale, Standing::Past] {
            let is_reached = standing != Standing::Past || question.cue.query.about_past;
            if standing != Standing::Live && (has_faded || !is_reached || !standings.contains(&standing)) {
                continue;
            }
            let has_words = notes && !has_faded && !is_the_question;
            let words = if has_words { words(row, &standings, standing) } else { Cow::default() };
            // The model sees the question anyway. After 改到四点 it still needs the line, which says what was moved.
            let is_echo =
                |entry: &Entry| entry.fact.object().is_none_or(|object| question.cue.holds(&fold::<Cow<str>>(object)));
            let is_told = |entry: &Entry| !is_the_question || entry.is_critical() || entry.count > 1 || !is_echo(entry);
            let facts = row.facts.iter().zip(&standings).filter(|&(entry, own)| *own == standing && is_told(entry));
            let mut facts: Vec<_> = facts.map(|(entry, _)| (entry, 0..0)).collect();
            if facts.is_empty() && words.is_empty() {
                continue;
            }
            let mut folded = String::with_capacity(words.len() + facts.len() * USUAL_LINE_BYTES);
            let mut add = |text: &str, after: &str| {
                folded.push_str(after);
                let start = folded.len();
                push_folded(&mut folded, text);
                start..folded.len()
            };
            let name = row.speaker.as_deref().map(|name| add(name, ""));
            let folded_words = add(&words, if name.is_some() { " " } else { "" });
            facts.iter_mut().for_each(|(entry, line)| *line = add(&entry.fact.predicate_line(), "\n"));
            let is_hushed = hushed.iter().any(|word| folded.contains(word.as_str()))
                && !facts.iter().any(|(it, _)| it.is_critical());
            if !is_hushed && (!facts.is_empty() || folded[folded_words.clone()].chars().any(|c| !analyzer.is_filler(c)))
            {
                let (sketch, chars) = measure(&folded);
                passages.push(Passage { id: *id, row, standing, words, facts, folded, sketch, chars, folded_words });
            }
        }
    }
    passages
}

/// The sketch of `text`, and the characters of its longest line.
fn measure(text: &str) -> (Sketch, usize) {
    let (mut sketch, mut line, mut longest) = (Sketch::default(), 0, 0);
    for c in text.chars() {
        sketch.add(c);
        line = if c == '\n' { 0 } else { line + 1 };
        longest = longest.max(line);
    }
    (sketch, longest)
}

/// A clause stands as the worst of its facts does.
fn words<'a>(row: &'a Row, standings: &[Standing], wanted: Standing) -> Cow<'a, str> {
    const PAUSES: [char; 8] = ['，', ',', '、', '；', ';', '。', ' ', '\n'];
    const WORST_FIRST: [Standing; 3] = [Standing::Void, Standing::Past, Standing::Stale];
    if wanted == Standing::Live && !standings.iter().any(|standing| WORST_FIRST.contains(standing)) {
        return row.live_note().map_or("", |note| note.text.trim_end_matches(PAUSES)).into();
    }
    let (mut words, mut skipped_subject) = (String::with_capacity(row.live_note().map_or(0, |it| it.text.len())), None);
    for (number, clause) in row.live_note().into_iter().flat_map(|note| note.clauses()).enumerate() {
        let facts = || row.facts.iter().zip(standings).filter(|(entry, _)| entry.clauses().contains(&number));
        let mut worst = WORST_FIRST.into_iter();
        if worst.find(|&standing| facts().any(|(_, own)| *own == standing)).unwrap_or(Standing::Live) != wanted {
            let speaker = row.speaker.as_deref().unwrap_or(SPEAKER);
            skipped_subject =
                facts().next_back().map(|(entry, _)| entry.fact.subject()).filter(|subject| *subject != speaker);
            continue;
        }
        if let Some(subject) = skipped_subject.take().filter(|_| !clause.contains('我')) {
            words.push_str(&dated::subject_left_out(subject));
        }
        words.push_str(clause);
    }
    words.truncate(words.trim_end_matches(PAUSES).len());
    words.into()
}

/// How many characters of `text` tell something and are not in `other`. Both are folded.
pub(super) fn novelty(text: &str, other: &str, analyzer: &Analyzer) -> usize {
    novelty_to(text, (other, Sketch::of(other)), analyzer)
}

fn novelty_to(text: &str, (other, held): (&str, Sketch), analyzer: &Analyzer) -> usize {
    let is_held = |c| held.may_hold(Sketch::of_char(c)) && other.contains(c);
    text.chars().filter(|&c| !analyzer.is_filler(c) && !is_held(c)).count()
}

impl Passage<'_> {
    pub fn own_themes(&self, analyzer: &Analyzer) -> ThemeSet {
        analyzer.themes().of_stored(&self.folded, &self.row.themes)
    }

    pub fn folded_words(&self) -> &str {
        &self.folded[self.folded_words.clone()]
    }

    /// The share of what it tells that `other` does not. Another number or a negation makes it all new.
    pub fn novelty_beside(&self, other: &Self, analyzer: &Analyzer) -> f32 {
        let is_negator = |c: char| matches!(c, '不' | '没' | '别' | '无');
        // 一 is too often an article to count.
        let is_numeral = |c| {
            matches!(
                c,
                '0'..='9'
                    | '零'
                    | '两'
                    | '二'
                    | '三'
                    | '四'
                    | '五'
                    | '六'
                    | '七'
                    | '八'
                    | '九'
                    | '十'
                    | '百'
                    | '千'
                    | '万'
            )
        };
        let has_other_number =
            self.folded.split(|c| !is_numeral(c)).any(|number| !number.is_empty() && !other.folded.contains(number));
        if self.standing != other.standing
            || has_other_number
            || self.folded.contains(is_negator) != other.folded.contains(is_negator)
        {
            return 1.0;
        }
        let telling = self.folded.chars().filter(|&c| !analyzer.is_filler(c)).count();
        novelty_to(&self.folded, (&other.folded, other.sketch), analyzer) as f32 / telling.max(1) as f32
    }
}
