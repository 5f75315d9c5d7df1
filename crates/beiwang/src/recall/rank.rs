//! One ranking for facts, notes and history: BM25 over the question's signs, with a floor.

use std::cell::LazyCell;

use jiff::civil::Date;
use smallvec::SmallVec;

use super::passage::Passage;
use super::question::{Kind, MAX_SIGNS, Match, Sign, such};
use super::{Question, company, heed};
use crate::render::dated;
use crate::state::{Snapshot, Stamp, Standing};
use crate::text::{Sketch, fold_char};
use crate::{Analyzer, Fact, Str};

/// The share of a part of the question that a passage must answer to, when the question speaks of the user.
const PERSONAL_FLOOR: f32 = 0.15;
const PROBE_FLOOR: f32 = 0.08;
const FLOOR: f32 = 0.22;
/// The same for a plan that has passed or a state that is stale, which must be asked for.
const STALE_FLOOR: f32 = 0.5;
/// What a sign is worth once a better passage has answered to it.
const ANSWERED: f32 = 0.5;
/// The same for a sign from another part of the question.
const ELSEWHERE: f32 = 0.15;
/// A passage this much weaker than the best is left out.
const TAIL: f32 = 0.22;
/// What sharing a name with the best passage is worth, as a share of that.
const LEAD: f32 = 0.23;
/// The same for a later passage that may have overtaken a chosen one, and for one in the thread of a good one.
const SEQUEL: f32 = 0.6;
const THREAD: f32 = 0.3;
/// Threads and weak answers are taken only until the chosen passages have this many characters.
const ROOMY_CHARS: usize = 64;
/// The tail while there is such room, for a question about what the user has told.
const ROOMY_TAIL: f32 = 0.1;
/// A passage with this share of the best's score is a good one.
const GOOD: f32 = 0.6;
/// How much more it is then worth to answer to what the best left open.
const LED_ANSWER: f32 = 1.5;
/// For a passage about someone other than the person asked about.
const OTHER_PERSON: f32 = 0.5;
/// For a passage that adds few words to one that is chosen, at worst.
const REDUNDANT: f32 = 0.3;
/// Each question of a message counts for this much of the one after it, and so does what asks nothing.
const EARLIER_PART: f32 = 0.7;
/// Further themes add less, since one word may have many.
const FURTHER_THEMES: f32 = 0.3;
const USUAL_CHARS: f32 = 20.0;
const LENGTH_EFFECT: f32 = 0.12;

pub(super) struct Ranking<'a> {
    question: &'a Question,
    analyzer: &'a Analyzer,
    passages: &'a [Passage<'a>],
    /// Of each sign.
    worths: Vec<f32>,
    characters: Match,
    /// For each part of the question, the signs that speak for it.
    own: SmallVec<[Match; 4]>,
    /// For each part of the question, the score of its best passage once that is chosen.
    bests: SmallVec<[Option<f32>; 4]>,
    waiting: Vec<Waiting>,
    /// The place of each passage that is chosen, and its signs.
    chosen: SmallVec<[(usize, Match); 8]>,
    /// The one that was chosen last, with its gain and its score, until the others have been weighed beside it.
    last: Option<(Waiting, f32, f32)>,
    answered: Match,
    /// The characters of the chosen.
    chars: usize,
    /// For each message that changed something, the signs that this had.
    inherited: SmallVec<[(Stamp, Match); 4]>,
}

/// A passage, as an answer to one part of the question.
#[derive(Clone, Copy)]
struct Waiting {
    place: usize,
    part: u8,
    matched: Match,
    /// For its length and for whom it is about.
    factor: f32,
    /// From 1 down, as chosen passages say what it does.
    novelty: f32,
    /// With how many of the chosen it has been compared for that.
    compared: usize,
    /// Its gain now, but for its novelty. Whatever may change that takes it away.
    worth: Option<f32>,
    clears_floor: bool,
    /// Whether advice must take it into account, however weak a match it is.
    is_heeded: bool,
    is_led_to: bool,
    /// The share of the best's score that it has for going with a chosen passage.
    company: f32,
    /// The place of the chosen passage whose thread gave it that, until it is known whether it may go with that one.
    unvetted: Option<usize>,
}

impl Waiting {
    /// Whether it may be chosen.
    fn is_open(&self) -> bool {
        self.clears_floor || self.is_heeded || self.is_led_to || self.company > 0.0
    }

    fn keep_company(&mut self, share: f32) {
        (self.company, self.unvetted, self.worth) = (share, None, None);
    }
}

impl Question {
    /// A question that would have found a fact finds the message that changed it: 分了 for 有女朋友吗.
    fn inherited(&self, snapshot: &Snapshot, analyzer: &Analyzer) -> SmallVec<[(Stamp, Match); 4]> {
        let mut inherited = SmallVec::<[_; 4]>::new();
        let is_in_hand = |stamp: &Stamp| snapshot.rows.iter().any(|(_, row)| row.born == *stamp);
        for (_, row) in &snapshot.rows {
            for (entry, stamp) in row.facts.iter().filter_map(|it| Some((it, it.overtaken().filter(is_in_hand)?))) {
                let clauses = row
                    .note
                    .iter()
                    .flat_map(|note| note.clauses())
                    .take(entry.clauses().end)
                    .skip(entry.clauses().start);
                let words: String =
                    clauses.chain([&*entry.fact.predicate_line()]).flat_map(str::chars).filter_map(fold_char).collect();
                let own = self.matched_by_fact(&words, &entry.fact, analyzer);
                inherited.push((stamp, own | of_message(&inherited, row.born)));
            }
        }
        inherited
    }

    /// The signs that a fact has, in these folded words.
    pub(super) fn matched_by_fact(&self, folded: &str, fact: &Fact, analyzer: &Analyzer) -> Match {
        let themes = LazyCell::new(|| analyzer.themes().of(folded));
        self.matched((folded, Sketch::of(folded)), || &themes, [&fact.slot].into_iter(), || fact.days(), analyzer)
    }

    /// The signs that these folded words have, with their themes and with these slots and days.
    fn matched<'a>(
        &self,
        (folded, held): (&str, Sketch),
        of_words: impl FnOnce() -> &'a [u16],
        slots: impl Iterator<Item = &'a Str> + Clone,
        days: impl Fn() -> Option<[Date; 2]>,
        analyzer: &Analyzer,
    ) -> Match {
        let mut themes = SmallVec::<[u16; 32]>::new();
        if self.themes != 0 {
            themes.extend_from_slice(of_words());
            themes.extend(slots.clone().filter_map(|slot| analyzer.themes().named(slot)));
        }
        let has = |kind: &Kind| match kind {
            Kind::Word(forms) => forms.iter().any(|(form, sketch)| held.may_hold(*sketch) && holds_word(folded, form)),
            Kind::Pair(pair) => folded.contains(pair.as_str()),
            Kind::Character(c) => folded.contains(*c),
            Kind::Theme(theme) => themes.iter().fold(false, |any, own| any | (own == theme)),
            Kind::Slot(slot) => slots.clone().any(|own| own == slot),
            Kind::Days([first, last]) => {
                days().is_some_and(|[from, to]| from <= *last && *first <= to && to.year() - from.year() < 2)
            }
        };
        // Whether a sketch holds a sign cannot be predicted, so all are tried before anything depends on one.
        let possible = such(&self.signs, |sign| held.may_hold(sign.sketch));
        numbers(possible).fold(0, |bits, number| bits | Match::from(has(&self.signs[number].kind)) << number)
    }
}

/// The numbers of the signs in `matched`, from the lowest.
fn numbers(mut matched: Match) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let number = (matched != 0).then(|| matched.trailing_zeros() as usize)?;
        matched &= matched - 1;
        Some(number)
    })
}

fn of_message(inherited: &[(Stamp, Match)], born: Stamp) -> Match {
    inherited.iter().filter(|(stamp, _)| *stamp == born).fold(0, |all, (_, signs)| all | signs)
}

/// Letters and digits count only as a whole run: 2 is not in 2026, nor c in csv.
fn holds_word(text: &str, word: &str) -> bool {
    let continues = |a: Option<char>, b: Option<char>| {
        a.zip(b).is_some_and(|(a, b)| {
            a.is_ascii_digit() && b.is_ascii_digit() || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
        })
    };
    let is_latin = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if !is_latin(word.as_bytes().first()) && !is_latin(word.as_bytes().last()) {
        return text.contains(word);
    }
    text.match_indices(word).any(|(at, _)| {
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
        let today = snapshot.now.day();
        let matched = |passage: &Passage| {
            let slots = passage.facts.iter().map(|(entry, _)| &entry.fact.slot);
            // 昨天说的 points at the day on which it was said.
            let said = || passage.row.said.day().filter(|&day| Some(day) < today).map(|day| [day, day]);
            let (themes, days) = (|| passage.wide_themes(analyzer), || passage.row.days().or_else(said));
            question.matched((&passage.folded, passage.sketch), themes, slots, days, analyzer)
        };
        let mut matches: Vec<Match> = passages.iter().map(matched).collect();
        let mut unindexed = [0; MAX_SIGNS];
        for (_, &matched) in passages.iter().zip(&matches).filter(|(passage, _)| passage.id >= snapshot.tail) {
            numbers(matched).for_each(|number| unindexed[number] += 1);
        }
        let worth = |(number, sign): (usize, &Sign)| sign.worth(snapshot.count, unindexed[number]);
        let worths = question.signs.iter().enumerate().map(worth).collect();
        let mut inherited = question.inherited(snapshot, analyzer);
        for (passage, matched) in passages.iter().zip(&mut matches) {
            let signs = of_message(&inherited, passage.row.born) & !*matched;
            *matched |= signs;
            inherited.iter_mut().filter(|(stamp, _)| *stamp == passage.row.born).for_each(|it| it.1 = signs);
        }
        let parts = &question.cue.query.parts;
        let bests = smallvec::smallvec![None; parts.len()];
        let mut ranking = Self {
            question,
            analyzer,
            passages,
            worths,
            characters: such(&question.signs, |sign| matches!(sign.kind, Kind::Character(_))),
            own: (0..)
                .zip(parts)
                .map(|(part, _)| such(&question.signs, |sign| sign.part.is_none_or(|own| own == part)))
                .collect(),
            bests,
            waiting: Vec::new(),
            chosen: SmallVec::new(),
            last: None,
            answered: 0,
            chars: 0,
            inherited,
        };
        let heeded = heed::places(question, passages, &matches, analyzer);
        for (_, matched) in matches.iter_mut().enumerate().filter(|(place, _)| !heeded.contains(place)) {
            *matched &= !question.only_cautions;
        }
        let mut waiting = Vec::with_capacity(passages.len() * parts.len());
        for (part, asked) in (0..).zip(parts) {
            let person = analyzer.person_in(&asked.folded);
            let words = such(&question.signs, |sign| sign.part == Some(part) && matches!(sign.kind, Kind::Word(_)));
            let whole = ranking.sum(&[(words, 1.0)]);
            let asker = question.speaker.as_deref().filter(|_| asked.folded.contains('我'));
            for (place, (passage, &matched)) in passages.iter().zip(&matches).enumerate() {
                let chars = passage.chars as f32;
                let is_anothers = asker.is_some() && passage.row.speaker.as_deref() != asker
                    || person.is_some()
                        && matched != 0
                        && analyzer.person_in(&passage.folded).is_some_and(|own| Some(own) != person);
                let factor =
                    if is_anothers { OTHER_PERSON } else { 1.0 } / (1.0 + LENGTH_EFFECT * (chars / USUAL_CHARS - 1.0));
                let clears_floor = matched != 0 && ranking.clears_floor(passage, matched, part, whole);
                waiting.push(Waiting {
                    place,
                    part,
                    matched,
                    factor,
                    novelty: 1.0,
                    compared: 0,
                    worth: None,
                    clears_floor,
                    is_heeded: part == 0 && heeded.contains(&place),
                    is_led_to: false,
                    company: 0.0,
                    unvetted: None,
                });
            }
        }
        ranking.waiting = waiting;
        ranking
    }

    /// The worth of these sets of signs, each times its scale.
    #[inline]
    fn sum(&self, scaled: &[(Match, f32)]) -> f32 {
        let (mut sum, mut themes, mut best_theme) = (0.0, 0.0, 0.0f32);
        for &(signs, scale) in scaled.iter().filter(|(signs, _)| *signs != 0) {
            let worths = |signs| numbers(signs).map(|number| self.worths[number] * scale);
            sum += worths(signs & !self.question.themes).sum::<f32>();
            worths(signs & self.question.themes)
                .for_each(|worth| (themes, best_theme) = (themes + worth, best_theme.max(worth)));
        }
        sum + best_theme + (FURTHER_THEMES * (themes - best_theme)).min(best_theme)
    }

    /// `whole` is the worth of all the words of that part.
    fn clears_floor(&self, passage: &Passage, matched: Match, part: u8, whole: f32) -> bool {
        let query = &self.question.cue.query;
        let is_stale = passage.standing == Standing::Stale && !query.about_past;

        let floor = if is_stale {
            if query.probes { FLOOR } else { STALE_FLOOR }
        } else if query.probes {
            PROBE_FLOOR
        } else if query.personal {
            PERSONAL_FLOOR
        } else {
            FLOOR
        };
        let weak = self.characters | if is_stale { self.question.themes } else { 0 };
        self.sum(&[(matched & self.own[usize::from(part)] & !weak, 1.0)]) > floor * whole
    }

    /// The worth of these signs, for choosing among the facts of one sentence.
    pub fn worth(&self, matched: Match) -> f32 {
        self.sum(&[(matched & !self.characters, 1.0)])
    }

    /// What the passage adds to those that are chosen, given that these signs are answered.
    fn gain(&self, it: &Waiting, answered: Match) -> f32 {
        let own = it.matched & self.own[usize::from(it.part)];
        let open = if it.is_led_to { 1.0 + LED_ANSWER } else { 1.0 };
        let scaled = [(own & !answered, open), (own & answered, ANSWERED), (it.matched & !own, ELSEWHERE)];
        let lead = self.bests[usize::from(it.part)].filter(|_| it.is_led_to).map_or(0.0, |best| LEAD * best);
        (self.sum(&scaled) + lead) * it.factor + self.bests[usize::from(it.part)].unwrap_or(0.0) * it.company
    }

    /// Gives each open passage the worth that it lacks.
    fn weigh(&mut self) {
        for at in 0..self.waiting.len() {
            if self.waiting[at].worth.is_none() && self.waiting[at].is_open() {
                self.waiting[at].worth = Some(self.gain(&self.waiting[at], self.answered));
            }
        }
    }

    /// The gain and the place among the waiting of the most urgent one.
    fn leader(&self) -> Option<(f32, usize)> {
        let tail = if self.question.cue.query.probes && self.chars < ROOMY_CHARS { ROOMY_TAIL } else { TAIL };
        let urgency = |(at, it): (usize, &Waiting)| {
            let gain = it.worth? * it.novelty;
            let share = self.bests[usize::from(it.part)].map_or(1.0, |best| (gain / best).min(1.0));
            ((share >= tail || it.is_heeded) && gain > 0.0)
                .then(|| (share * EARLIER_PART.powi(it.part.into()), gain, at))
        };
        let open = self.waiting.iter().enumerate().filter(|(_, it)| it.is_open());
        // Of two as good, the later is the newer.
        let leader = open.filter_map(urgency).max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        leader.map(|(_, gain, at)| (gain, at))
    }

    fn bring_company(&mut self, chosen: &Waiting, with_thread: bool) {
        let (passages, analyzer) = (self.passages, self.analyzer);
        let sequels = company::sequels(passages, chosen.place, analyzer);
        let thread = if with_thread { company::thread(passages, chosen.place) } else { SmallVec::new() };
        for it in self.waiting.iter_mut().filter(|it| it.part == chosen.part) {
            if sequels.contains(&it.place) {
                it.keep_company(SEQUEL);
            } else if thread.contains(&it.place) && it.company == 0.0 {
                it.keep_company(THREAD);
                it.unvetted = Some(chosen.place).filter(|_| !it.clears_floor && !it.is_heeded);
            } else if thread.contains(&it.place) {
                it.unvetted.take_if(|_| passages[it.place].may_go_with(&passages[chosen.place], analyzer));
            }
        }
    }

    /// Whether the question finds it by what it changed, so that its facts alone may not show how it bears.
    pub fn is_a_sequel(&self, passage: &Passage) -> bool {
        let mut earlier = self.chosen.iter().map(|&(place, _)| &self.passages[place]);
        passage.row.turns()
            && (self.worth(of_message(&self.inherited, passage.row.born)) > 0.0
                || earlier.any(|it| passage.may_overtake(it, self.analyzer)))
    }

    /// The best passage that is left, with its score, unless that does not bear on the question.
    ///
    /// The parts of the question take turns, so that one with many answers leaves room for the others.
    pub fn next(&mut self) -> Option<(&'a Passage<'a>, f32)> {
        if let Some((chosen, gain, score)) = self.last.take() {
            self.follow(&chosen, gain, score);
        }
        // Vetting and comparing words are dear and only lower a gain, so they are done for the one in the lead alone.
        let (gain, at) = loop {
            self.weigh();
            let (gain, at) = self.leader()?;
            let it = &mut self.waiting[at];
            if let Some(place) = it.unvetted.take()
                && !self.passages[it.place].may_go_with(&self.passages[place], self.analyzer)
            {
                it.keep_company(0.0);
                continue;
            }
            if it.compared == self.chosen.len() {
                break (gain, at);
            }
            for &(place, _) in self.chosen[it.compared..].iter().filter(|(_, matched)| it.matched & !matched == 0) {
                let novelty = self.passages[it.place].novelty_beside(&self.passages[place], self.analyzer);
                it.novelty = it.novelty.min(if novelty == 0.0 { 0.0 } else { (REDUNDANT + 1.5 * novelty).min(1.0) });
            }
            it.compared = self.chosen.len();
        };
        let chosen = self.waiting.remove(at);
        let score = self.gain(&Waiting { is_led_to: false, company: 0.0, ..chosen }, 0);
        self.chosen.push((chosen.place, chosen.matched));
        self.last = Some((chosen, gain, score));
        Some((&self.passages[chosen.place], score))
    }

    /// Takes in what choosing this one means for those that wait.
    fn follow(&mut self, chosen: &Waiting, gain: f32, score: f32) {
        let (passage, part) = (&self.passages[chosen.place], usize::from(chosen.part));
        self.waiting.retain(|it| it.place != chosen.place);
        let is_best = self.bests[part].is_none();
        let leads = if is_best && !self.waiting.is_empty() {
            self.question.leads(part, &passage.folded, self.analyzer)
        } else {
            SmallVec::new()
        };
        self.bests[part].get_or_insert(gain);
        let newly = chosen.matched & self.own[part] & !self.answered;
        self.answered |= newly;
        self.waiting.iter_mut().filter(|it| is_best || it.matched & newly != 0).for_each(|it| it.worth = None);
        // One hop, from the best passage to those that share a name with it.
        let leads: SmallVec<[_; 3]> = leads.iter().map(|lead| (lead, Sketch::of(lead))).collect();
        for it in self.waiting.iter_mut().filter(|it| it.part == chosen.part && !leads.is_empty()) {
            let other = &self.passages[it.place];
            let has =
                |(lead, sketch): &(&Str, Sketch)| other.sketch.may_hold(*sketch) && other.folded.contains(&***lead);
            it.is_led_to = other.standing != Standing::Stale && leads.iter().any(has);
        }
        self.chars += passage.folded.lines().next().unwrap_or_default().chars().count() + dated::USUAL_CHARS;
        if !self.waiting.is_empty() {
            let is_good = chosen.clears_floor && score >= GOOD * self.bests[part].unwrap_or(0.0);
            self.bring_company(chosen, is_good && self.chars < ROOMY_CHARS);
        }
        if self.chars >= ROOMY_CHARS {
            self.waiting.iter_mut().filter(|it| it.company == THREAD).for_each(|it| it.keep_company(0.0));
        }
    }
}
