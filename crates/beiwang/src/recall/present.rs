//! Tells each chosen sentence once: as its facts or in its own words, whichever is true and shorter.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

use smallvec::SmallVec;

use super::passage::{Passage, novelty, passages};
use super::rank::Ranking;
use super::{Question, profile};
use crate::model::{MEDICATION, NAME, SPEAKER};
use crate::render::dated::{self, Dating};
use crate::render::joints::OF;
use crate::state::{DAY, Entry, Kept, Row, Snapshot, Standing};
use crate::text::fold;
use crate::{Analyzer, Fact, Note, Str};

/// A sentence with more characters than this that its facts do not tell says more than they do.
const UNTOLD_CHARS: usize = 6;
/// The same for a clause that gave no fact.
const UNREAD_CHARS: usize = 2;
/// A clause with no more than this beside its value only gives that: 是 and a comma.
const BARE_VALUE_CHARS: usize = 2;
/// A question with more words than this, none of them of the user, stands on its own.
const LEANING_WORDS: usize = 2;
/// A question that names nothing is about the sentences of these last turns.
const JUST_SAID_TURNS: u32 = 4;
/// How many sentences of the last talk a question gets when it finds nothing.
const LAST_SAID: usize = 3;
/// A fact of this talk is in play while it weighs this much, and was said within these seconds.
const IN_PLAY: (f64, i64) = (0.5, 6 * 3600);
const COURSE_SECONDS: i64 = 14 * DAY;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub facts: usize,
    pub notes: usize,
}

/// A line of the memorandum.
#[derive(Clone, Debug)]
pub(crate) struct Recalled {
    pub line: Str,
    /// Whether it is never dropped to fit the budget.
    pub fixed: bool,
    /// The place of its row in the snapshot.
    row: usize,
    /// The place of its fact in that row. A note has none.
    fact: Option<usize>,
}

impl Recalled {
    pub fn fact(&self, snapshot: &Snapshot) -> Option<Kept<Fact>> {
        let row = &snapshot.rows[self.row].1;
        Some(snapshot.describe(row, &row.facts[self.fact?]))
    }

    pub fn note(&self, snapshot: &Snapshot) -> Option<Kept<Note>> {
        Kept::note(&snapshot.rows[self.row].1).filter(|_| self.fact.is_none())
    }
}

/// The lines so far.
pub(super) struct Page<'a> {
    snapshot: &'a Snapshot,
    pub analyzer: &'a Analyzer,
    /// A note has no fact.
    lines: Vec<(&'a Passage<'a>, Option<&'a Entry>)>,
}

impl<'a> Page<'a> {
    pub fn facts(&self) -> usize {
        self.lines.iter().filter(|(_, entry)| entry.is_some()).count()
    }

    pub fn notes(&self) -> usize {
        self.lines.len() - self.facts()
    }

    /// Whether it is told already, by its line or by its sentence.
    pub fn has(&self, passage: &Passage, entry: &Entry) -> bool {
        self.lines.iter().any(|&(own, told)| {
            told.map_or(std::ptr::eq(own, passage) && !self.says_more(passage, entry), |told| told.fact == entry.fact)
        })
    }

    pub fn add_fact(&mut self, passage: &'a Passage<'a>, entry: &'a Entry) {
        if !self.has(passage, entry) {
            self.lines.push((passage, Some(entry)));
        }
    }

    pub fn add_note(&mut self, passage: &'a Passage<'a>) {
        if self.lines.iter().all(|&(told, entry)| !std::ptr::eq(told, passage) || entry.is_some()) {
            self.lines.push((passage, None));
        }
    }

    /// An allergy is always told, so a later note that may take it back is too: 青霉素那个我记错了.
    fn add_critical(&mut self, all: &'a [Passage<'a>], passage: &'a Passage<'a>, entry: &'a Entry, limits: Limits) {
        self.add_fact(passage, entry);
        let Some(object) = entry.fact.object().map(fold::<Cow<str>>) else { return };
        let mut later = all.iter().rev().take_while(|it| it.id > passage.id);
        let takes_it_back = |it: &&Passage| {
            let names_it = it.folded_words().contains(&*object);
            it.row.turns() && it.facts.is_empty() && names_it && it.may_overtake(passage, self.analyzer)
        };
        if let Some(news) = later.find(takes_it_back).filter(|_| self.notes() < limits.notes) {
            self.add_note(news);
        }
    }

    /// Whether the fact has something that its sentence leaves to the ones before: 改到四点, 她也是.
    fn says_more(&self, passage: &Passage, entry: &Entry) -> bool {
        let subject = Some(entry.fact.subject()).filter(|&subject| subject != SPEAKER && passage.row.speaker.is_none());
        // The 是29 of 打错了，是29 does not say what is.
        let is_a_bare_value = || {
            let clause = passage.row.note.iter().flat_map(|note| note.clauses()).nth(entry.clauses().start);
            let line = entry.fact.predicate_line();
            clause.is_some_and(|it| {
                let has_little_else = |object: &str| it.chars().count() <= object.chars().count() + BARE_VALUE_CHARS;
                entry.fact.object().is_some_and(has_little_else)
                    && line.chars().any(|c| !OF.contains(c) && !passage.words().contains(c))
            })
        };
        entry.clauses().is_empty()
            || passage.row.turns() && is_a_bare_value()
            || subject
                .into_iter()
                .chain(entry.fact.object())
                .any(|part| novelty(&fold::<Cow<str>>(part), passage.folded_words(), self.analyzer) > 1)
    }

    /// Whether the sentence tells something that none of its facts does.
    fn tells_more(&self, passage: &Passage, question: &Question) -> bool {
        if passage.facts.is_empty() {
            return true;
        }
        let mut told = String::with_capacity(passage.folded.len());
        for (entry, line) in &passage.facts {
            told.push_str(&passage.folded[line.clone()]);
            told.extend(entry.fact.values.iter().map(|value| fold::<Cow<str>>(value.text())));
        }
        let (words, clauses) = (passage.folded_words(), passage.row.note.iter().flat_map(|note| note.clauses()));
        let is_read = |number| passage.facts.iter().any(|(entry, _)| entry.clauses().contains(&number));
        let is_shown = |clause: &str| clause.chars().take(2).all(|c| passage.words().contains(c));
        let unread = clauses.enumerate().filter(|&(number, clause)| !is_read(number) && is_shown(clause));
        let mut unread = unread.map(|(_, clause)| fold::<Cow<str>>(clause));
        // Beside a change, even two characters may be what takes its place.
        let slack = if passage.row.turns() { 1 } else { UNREAD_CHARS };
        let mut asked =
            question.cue.query.words.iter().filter(|word| word.weight > 0.5).map(|word| word.forms[0].as_str());
        novelty(words, &told, self.analyzer) > UNTOLD_CHARS
            || unread.any(|clause| novelty(&clause, &told, self.analyzer) > slack)
            || asked.any(|word| words.contains(word) && novelty(word, &told, self.analyzer) > 1)
    }

    fn tell(&mut self, passage: &'a Passage<'a>, question: &Question, ranking: &Ranking, limits: Limits) {
        // It only chooses between facts.
        let worth = |(entry, line): &(&Entry, Range<usize>)| {
            if passage.facts.len() == 1 {
                return 0.0;
            }
            ranking.worth(question.matched_by_fact(&passage.folded[line.clone()], &entry.fact, self.analyzer))
        };
        let mut facts: SmallVec<[(f32, &Entry); 4]> = passage.facts.iter().map(|fact| (worth(fact), fact.0)).collect();
        facts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = facts.first().map_or(0.0, |&(worth, _)| worth);
        // 老大8岁 goes with 我有两个孩子, whatever the words of the question.
        let leaves_someone_out =
            facts.iter().any(|&(worth, entry)| worth < 0.4 * best && entry.fact.subject != facts[0].1.fact.subject);
        // Whoever is asked about by name is asked about in all that the sentence tells of them.
        let bearer = facts.first().map(|(_, it)| &it.fact).filter(|it| it.slot == NAME && it.subject != SPEAKER);
        let is_the_bearers = |entry: &Entry| bearer.is_some_and(|it| it.subject == entry.fact.subject);
        facts.retain(|&mut (worth, entry)| (worth >= 0.4 * best || is_the_bearers(entry)) && !self.has(passage, entry));
        let tells_more = leaves_someone_out || ranking.is_a_sequel(passage) || self.tells_more(passage, question);
        let room = limits.facts.saturating_sub(self.facts());
        let lines = || facts.iter().map(|(_, entry)| entry.fact.counted_line(1).chars().count() + 3).sum::<usize>();
        let is_shorter = facts.len() > 2 && passage.words().chars().count() + dated::USUAL_CHARS < lines();
        if !passage.words().is_empty()
            && self.notes() < limits.notes
            && (tells_more || is_shorter || facts.len() > room)
        {
            self.add_note(passage);
        }
        facts.retain(|&mut (_, entry)| !self.has(passage, entry));
        facts.into_iter().take(room).for_each(|(_, entry)| self.add_fact(passage, entry));
    }

    /// What the talk is about bears on its next question, whatever the words: a budget, a requirement.
    fn add_in_play(&mut self, passages: &'a [Passage<'a>], question: &Question, ranking: &Ranking, limits: Limits) {
        let (snapshot, is_wordless) = (self.snapshot, question.cue.query.words.iter().all(|word| word.weight < 0.5));
        let query = &question.cue.query;
        if !query.personal && !query.leans && !question.cue.focus.points_back && query.words.len() > LEANING_WORDS {
            return;
        }
        if query.leans {
            let is_just_said = |passage: &&Passage| {
                let row = passage.row;
                let is_recent = row.turn.saturating_add(JUST_SAID_TURNS) >= snapshot.turn
                    && snapshot.now.at - row.said.at <= IN_PLAY.1;
                passage.standing == Standing::Live && snapshot.is_own_session(row.source) && is_recent
            };
            for passage in passages.iter().rev().filter(is_just_said) {
                if self.lines.iter().all(|&(told, entry)| !std::ptr::eq(told, passage) || entry.is_some()) {
                    self.tell(passage, question, ranking, limits);
                }
            }
        }
        let is_in_play = |(passage, entry): &(&Passage, &Entry)| {
            let is_of_this_talk = entry.holder.is_some() || snapshot.is_own_session(passage.row.source);
            let is_recent = snapshot.weight(entry) >= IN_PLAY.0 && snapshot.now.at - passage.row.said.at <= IN_PLAY.1;
            is_of_this_talk
                && is_recent
                && entry.fact.traits.sensitive.is_none()
                && (is_wordless || !entry.fact.traits.lasting)
        };
        let mut in_play: Vec<_> = live(passages).filter(is_in_play).collect();
        in_play.sort_by(|a, b| snapshot.weight(a.1).total_cmp(&snapshot.weight(b.1)));
        for (passage, entry) in in_play.into_iter().rev() {
            if self.facts() < limits.facts {
                self.add_fact(passage, entry);
            }
        }
    }

    /// A question for something that the user told, in words that find nothing, is most likely about the last talk.
    fn add_last_said(&mut self, passages: &'a [Passage<'a>], question: &Question, ranking: &Ranking, limits: Limits) {
        let said =
            passages.iter().rev().filter(|it| it.standing == Standing::Live && it.row.born != self.snapshot.newest);
        let last = said.clone().next().map(|passage| passage.row.source);
        for passage in said.take(LAST_SAID).filter(|passage| Some(passage.row.source) == last) {
            if !passage.is_sensitive(self.analyzer) {
                self.tell(passage, question, ranking, limits);
            }
        }
    }

    /// Whether a later note, which the reader could not vouch for, may have outdated this fact.
    fn may_be_outdated(&self, passage: &Passage) -> bool {
        let person = |passage: &Passage| self.analyzer.person_in(&passage.folded);
        let own = LazyCell::new(|| (person(passage), passage.own_themes(self.analyzer)));
        let is_on_its_theme = |later: &Passage| {
            later.row.said.day() > passage.row.said.day()
                && person(later) == own.0
                && later.own_themes(self.analyzer).iter().any(|it| own.1.contains(it))
        };
        let mut notes = self.lines.iter().filter(|(_, entry)| entry.is_none());
        notes.any(|(later, _)| later.may_overtake(passage, self.analyzer) || is_on_its_theme(later))
    }

    fn finish(mut self) -> Vec<Recalled> {
        let snapshot = self.snapshot;
        let is_fixed = |&(passage, entry): &(&Passage, Option<&Entry>)| {
            passage.standing == Standing::Live && entry.is_some_and(Entry::is_critical)
        };
        let mut lines = self.lines.clone();
        lines.sort_by_cached_key(|line| (!is_fixed(line), self.may_be_outdated(line.0)));
        self.lines = lines;
        let write = |line @ &(passage, entry): &(&Passage, Option<&Entry>)| {
            let row: &Row = passage.row;
            let dating =
                Dating { said: row.said.day(), today: snapshot.now.day(), is_past: passage.standing == Standing::Past };
            let text = match entry {
                None => dating.note(row.speaker.as_deref(), passage.words()),
                Some(entry) => {
                    // Few say when a course of tablets is over.
                    let may_have_run_out =
                        entry.fact.slot == MEDICATION && snapshot.now.at - row.said.at > COURSE_SECONDS;
                    let depends_on_its_day =
                        entry.fact.traits.passing > 0 || entry.fact.has_unsettled_date() || may_have_run_out;
                    let is_dated = passage.standing != Standing::Live
                        || dating.said < dating.today
                            && (depends_on_its_day || !is_fixed(line) && self.may_be_outdated(passage));
                    let text = entry.fact.counted_line(entry.count.into());
                    if is_dated { dating.fact(&text) } else { text }
                }
            };
            Recalled {
                line: text,
                fixed: is_fixed(line),
                row: snapshot.rows.partition_point(|&(id, _)| id < passage.id),
                fact: entry.and_then(|entry| row.facts.iter().position(|own| std::ptr::eq(own, entry))),
            }
        };
        self.lines.iter().map(write).collect()
    }
}

/// Oldest first.
pub(super) fn live<'a>(passages: &'a [Passage<'a>]) -> impl DoubleEndedIterator<Item = (&'a Passage<'a>, &'a Entry)> {
    let live = passages.iter().filter(|passage| passage.standing == Standing::Live);
    live.flat_map(|passage| passage.facts.iter().map(move |&(entry, _)| (passage, entry)))
}

/// The lines for `question`: the allergies, and then the rest from the best. For a profile, also whether there is more.
///
/// There are more facts than the limit only in a profile, and when allergies alone would fill it: all of those are
/// kept, and so is the best answer to the question.
pub(crate) fn recall(
    snapshot: &Snapshot,
    question: &Question,
    limits: Limits,
    analyzer: &Analyzer,
) -> (Vec<Recalled>, Option<bool>) {
    if limits.facts == 0 || snapshot.rows.is_empty() {
        return (Vec::new(), None);
    }
    let passages = passages(snapshot, question, limits.notes > 0, analyzer);
    let mut page = Page { snapshot, analyzer, lines: Vec::new() };
    live(&passages)
        .rev()
        .filter(|(_, entry)| entry.is_critical())
        .for_each(|(passage, entry)| page.add_critical(&passages, passage, entry, limits));
    if question.cue.query.wants_profile {
        let has_more = profile::fill(&mut page, &passages, limits) || snapshot.count as usize > snapshot.rows.len();
        return (page.finish(), Some(has_more));
    }
    let mut ranking = Ranking::new(question, &passages, snapshot, analyzer);
    let ranked = Limits { facts: limits.facts.max(page.facts() + 1), ..limits };
    let mut is_answered = false;
    while (page.facts() < ranked.facts || page.notes() < ranked.notes)
        && let Some((passage, _)) = ranking.next()
    {
        page.tell(passage, question, &ranking, ranked);
        is_answered |= passage.row.born != snapshot.newest;
    }
    if question.cue.query.probes && !is_answered {
        page.add_last_said(&passages, question, &ranking, limits);
    }
    page.add_in_play(&passages, question, &ranking, limits);
    (page.finish(), None)
}

/// The facts and the notes that bear on `question`, from the best, each with its score.
pub(crate) fn search(
    snapshot: &Snapshot,
    question: &Question,
    limit: usize,
    analyzer: &Analyzer,
) -> Vec<(Recalled, f32)> {
    let passages = passages(snapshot, question, true, analyzer);
    let mut ranking = Ranking::new(question, &passages, snapshot, analyzer);
    let (mut found, unlimited) = (Vec::new(), Limits { facts: usize::MAX, notes: usize::MAX });
    while found.len() < limit
        && let Some((passage, score)) = ranking.next()
    {
        let mut page = Page { snapshot, analyzer, lines: Vec::new() };
        page.tell(passage, question, &ranking, unlimited);
        found.extend(page.finish().into_iter().map(|line| (line, score)));
    }
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found.truncate(limit);
    found
}
