//! One ranking for facts, notes and history: BM25 over the question's signs, with a floor.

use smallvec::SmallVec;

use super::Question;
use super::passage::Passage;
use super::question::Kind;
use crate::state::{Snapshot, Standing};
use crate::{Analyzer, Str};

/// The share of a sentence of the question that a passage must answer to, when the question speaks of the user.
const PERSONAL_FLOOR: f32 = 0.15;
const FLOOR: f32 = 0.3;
/// The same for a plan that has passed or a state that is stale, which must be asked for.
const STALE_FLOOR: f32 = 0.5;
/// What a sign is worth once a better passage has answered to it.
const ANSWERED: f32 = 0.5;
/// A passage this much weaker than the best is left out.
const TAIL: f32 = 0.22;
/// What a shared name is worth, as a share of the best passage.
const LEAD: f32 = 0.3;
/// Further themes add less, since one word may have many.
const FURTHER_THEMES: f32 = 0.3;
const USUAL_CHARS: f32 = 20.0;
const LENGTH_EFFECT: f32 = 0.12;

/// One bit for each sign of the question.
pub(super) type Match = u128;

pub(super) struct Ranking<'a> {
    question: &'a Question,
    analyzer: &'a Analyzer,
    passages: &'a [Passage<'a>],
    /// Of each sign.
    worths: Vec<f32>,
    waiting: Vec<Waiting>,
    chosen: SmallVec<[usize; 8]>,
    answered: Match,
    best: f32,
}

struct Waiting {
    place: usize,
    matched: Match,
    /// For its length, and for who said it.
    factor: f32,
    clears_floor: bool,
    is_led_to: bool,
}

impl Question {
    /// The signs that these folded words have, with these slots and days.
    pub(super) fn matched<'a>(
        &self,
        folded: &str,
        slots: impl Iterator<Item = &'a Str> + Clone,
        days: Option<[jiff::civil::Date; 2]>,
        analyzer: &Analyzer,
    ) -> Match {
        let mut themes = None;
        let mut has = |kind: &Kind| match kind {
            Kind::Word(forms) => forms.iter().any(|form| holds_word(folded, form)),
            Kind::Pair(pair) => folded.contains(pair.as_str()),
            Kind::Character(c) => folded.contains(*c),
            Kind::Theme(theme) => {
                let of_slots = || slots.clone().filter_map(|slot| analyzer.themes().named(slot));
                themes
                    .get_or_insert_with(|| {
                        analyzer.themes().of(folded).into_iter().chain(of_slots()).collect::<SmallVec<[u16; 16]>>()
                    })
                    .contains(theme)
            }
            Kind::Slot(slot) => slots.clone().any(|own| own == slot),
            Kind::Days([first, last]) => {
                days.is_some_and(|[from, to]| from <= *last && *first <= to && to.year() - from.year() < 2)
            }
        };
        self.signs
            .iter()
            .enumerate()
            .filter(|(_, sign)| has(&sign.kind))
            .fold(0, |bits, (number, _)| bits | 1 << number)
    }
}

/// Letters and digits count only as a whole run: 2 is not in 2026, nor c in csv.
fn holds_word(text: &str, word: &str) -> bool {
    let continues = |a: Option<char>, b: Option<char>| {
        a.zip(b).is_some_and(|(a, b)| {
            a.is_ascii_digit() && b.is_ascii_digit() || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
        })
    };
    text.contains(word)
        && text.match_indices(word).any(|(at, _)| {
            !continues(text[..at].chars().next_back(), word.chars().next())
                && !continues(word.chars().next_back(), text[at + word.len()..].chars().next())
        })
}

impl<'a> Ranking<'a> {
    pub fn new(
        question: &'a Question,
        passages: &'a [Passage<'a>],
        snapshot: &Snapshot,
        analyzer: &'a Analyzer,
    ) -> Self {
        let matched = |passage: &Passage| {
            let slots = passage.facts.iter().map(|(entry, _)| &entry.fact.slot);
            // 昨天说的 points at the day on which it was said.
            let said = passage.row.said.day().filter(|&day| Some(day) < snapshot.now.day()).map(|day| [day, day]);
            question.matched(&passage.folded, slots, passage.row.days().or(said), analyzer)
        };
        let matches: Vec<Match> = passages.iter().map(matched).collect();
        let unindexed = || passages.iter().zip(&matches).filter(|(passage, _)| passage.id >= snapshot.tail);
        let worth = |(number, sign): (usize, &super::question::Sign)| {
            sign.worth(snapshot.count, unindexed().filter(|(_, matched)| *matched >> number & 1 == 1).count() as u32)
        };
        let worths = question.signs.iter().enumerate().map(worth).collect();
        let mut ranking = Self {
            question,
            analyzer,
            passages,
            worths,
            waiting: Vec::new(),
            chosen: SmallVec::new(),
            answered: 0,
            best: 0.0,
        };
        let waiting = passages.iter().zip(matches).enumerate().map(|(place, (passage, matched))| {
            let chars = passage.folded.lines().map(|line| line.chars().count()).max().unwrap_or(0) as f32;
            let is_anothers = question.speaker.is_some()
                && question.cue.holds("我")
                && passage.row.speaker.as_deref() != question.speaker.as_deref();
            let factor = if is_anothers { 0.5 } else { 1.0 } / (1.0 + LENGTH_EFFECT * (chars / USUAL_CHARS - 1.0));
            Waiting { place, matched, factor, clears_floor: ranking.clears_floor(passage, matched), is_led_to: false }
        });
        ranking.waiting = waiting.collect();
        ranking
    }

    /// The worth of the matched signs that `counts` picks by their kind and their sentence.
    fn sum(&self, matched: Match, answered: Match, counts: impl Fn(&Kind, Option<u8>) -> bool) -> f32 {
        let (mut sum, mut themes, mut best_theme) = (0.0, 0.0, 0.0f32);
        let signs = self.question.signs.iter().zip(&self.worths).enumerate();
        for (number, (sign, &worth)) in
            signs.filter(|(number, (sign, _))| matched >> number & 1 == 1 && counts(&sign.kind, sign.part))
        {
            let worth = if answered >> number & 1 == 1 { worth * ANSWERED } else { worth };
            match sign.kind {
                Kind::Theme(_) => (themes, best_theme) = (themes + worth, best_theme.max(worth)),
                _ => sum += worth,
            }
        }
        sum + best_theme + (FURTHER_THEMES * (themes - best_theme)).min(best_theme)
    }

    fn clears_floor(&self, passage: &Passage, matched: Match) -> bool {
        let query = &self.question.cue.query;
        let is_stale = passage.standing == Standing::Stale && !query.about_past;
        let floor = if is_stale {
            STALE_FLOOR
        } else if query.personal {
            PERSONAL_FLOOR
        } else {
            FLOOR
        };
        let counts = |kind: &Kind| !matches!(kind, Kind::Character(_)) && !(is_stale && matches!(kind, Kind::Theme(_)));
        (0..=query.words.last().map_or(0, |word| word.part)).any(|part| {
            let whole = self.sum(Match::MAX, 0, |kind, own| own == Some(part) && matches!(kind, Kind::Word(_)));
            self.sum(matched, 0, |kind, own| own.is_none_or(|own| own == part) && counts(kind)) > floor * whole
        })
    }

    /// The worth of these signs, for choosing among the facts of one sentence.
    pub fn worth(&self, matched: Match) -> f32 {
        self.sum(matched, 0, |kind, _| !matches!(kind, Kind::Character(_)))
    }

    /// The best passage that is left, with its score, unless that does not bear on the question.
    pub fn next(&mut self) -> Option<(&'a Passage<'a>, f32)> {
        loop {
            let gain = |it: &Waiting| {
                let lead = if it.is_led_to { LEAD * self.best } else { 0.0 };
                (self.sum(it.matched, self.answered, |_, _| true) + lead) * it.factor
            };
            let open = self.waiting.iter().enumerate().filter(|(_, it)| it.clears_floor || it.is_led_to);
            // Of two as good, the later is the newer.
            let (at, gain) = open.map(|(at, it)| (at, gain(it))).max_by(|a, b| a.1.total_cmp(&b.1))?;
            if gain < TAIL * self.best {
                return None;
            }
            let Waiting { place, matched, factor, .. } = self.waiting.remove(at);
            let passage = &self.passages[place];
            if self.chosen.iter().any(|&other| passage.repeats(&self.passages[other], self.analyzer)) {
                continue;
            }
            if self.chosen.is_empty() {
                self.best = gain;
                self.follow_leads(passage);
            }
            self.chosen.push(place);
            self.answered |= matched;
            return Some((passage, self.sum(matched, 0, |_, _| true) * factor));
        }
    }

    /// One hop, from the best passage to those that share a name with it.
    fn follow_leads(&mut self, best: &Passage) {
        let leads = self.question.leads(&best.folded, self.analyzer);
        for waiting in &mut self.waiting {
            let passage = &self.passages[waiting.place];
            waiting.is_led_to =
                passage.standing != Standing::Stale && leads.iter().any(|lead| passage.folded.contains(lead.as_str()));
        }
    }
}
