//! The part of a sentence that holds, the part that is stale and the part that is past, each with its facts.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::Question;
use crate::state::{Entry, Gist, Portion, Row, RowId, Snapshot, Standing};
use crate::text::{Sketch, fold};
use crate::{Analyzer, Str};

/// It dereferences to its gist.
#[derive(Clone, Debug)]
pub(super) struct Passage<'a> {
    pub id: RowId,
    pub row: &'a Row,
    pub standing: Standing,
    /// Each with the place in `folded` of its line.
    pub facts: Vec<(&'a Entry, Range<usize>)>,
    gist: Arc<Gist>,
    /// Only the few that are chosen need them.
    words: OnceCell<Box<str>>,
}

impl Deref for Passage<'_> {
    type Target = Gist;

    fn deref(&self) -> &Gist {
        &self.gist
    }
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
        let (has_faded, is_the_question) =
            (snapshot.has_faded(row), row.born == snapshot.newest && snapshot.newest > 0);
        // The model sees the question anyway. After 改到四点 it still needs the line, which says what was moved.
        let is_echo =
            |entry: &Entry| entry.fact.object().is_none_or(|object| question.cue.holds(&fold::<Cow<str>>(object)));
        let is_told = |entry: &Entry| !is_the_question || entry.is_critical() || entry.count > 1 || !is_echo(entry);
        let standing = |entry| if is_told(entry) { snapshot.standing(entry) } else { Standing::Unseen };
        let mut portion = Portion {
            standing: Standing::Live,
            standings: row.facts.iter().map(standing).collect(),
            has_words: notes && !has_faded && !is_the_question,
        };
        for standing in [Standing::Live, Standing::Stale, Standing::Past] {
            let has_facts = portion.standings.contains(&standing);
            let is_wanted = match standing {
                Standing::Live => has_facts || portion.has_words && row.live_note().is_some(),
                _ => has_facts && !has_faded && (standing != Standing::Past || question.cue.query.about_past),
            };
            if !is_wanted {
                continue;
            }
            portion.standing = standing;
            let gist = row.gist(&portion, analyzer);
            let is_hushed = hushed.iter().any(|word| gist.folded.contains(word.as_str()))
                && !portion.facts(row).any(Entry::is_critical);
            if gist.tells && !is_hushed {
                let facts = portion.facts(row).zip(gist.lines()).collect();
                passages.push(Passage { id: *id, row, standing, facts, gist, words: OnceCell::new() });
            }
        }
    }
    passages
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
    /// The clauses of the note that stand so. It is empty when there are none.
    pub fn words(&self) -> &str {
        self.words.get_or_init(|| self.words_in(self.row).into())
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
