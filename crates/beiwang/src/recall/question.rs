//! What to look for, and how much each sign of it counts.

use std::borrow::Cow;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use crate::lexicon::ThemeSet;
use crate::model::Query;
use crate::state::{Cue, Term};
use crate::text::{Sketch, fold, is_han};
use crate::{Analyzer, Str};

/// Each has a bit in a match.
pub(super) const MAX_SIGNS: usize = 128;
const MAX_THEMES_A_PART: usize = 4;
const MAX_HEEDED: usize = 16;
const MEDICINE: &str = "medicine";
const PAIR_WEIGHT: f32 = 0.35;
const CHARACTER_WEIGHT: f32 = 0.08;
/// For a key term of the turn that the question points back at.
const EARLIER_WEIGHT: f32 = 0.5;
const THEME_WEIGHT: f32 = 0.7;
const DRAWN_THEME_WEIGHT: f32 = 0.5;
const SLOT_WEIGHT: f32 = 0.9;
const DAYS_WEIGHT: f32 = 1.0;
/// Rarity is judged as if there were this many more rows, so that it means something from the first.
const PRIOR_ROWS: f32 = 24.0;

/// One bit for each sign of the question.
pub(super) type Match = u128;

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub cue: Arc<Cue>,
    pub(super) signs: Vec<Sign>,
    /// The signs that are themes.
    pub(super) themes: Match,
    /// Those among them that its answer must take into account.
    pub(super) cautions: Match,
    /// Those of the cautions that it has no other reason to match.
    pub(super) only_cautions: Match,
    /// Who asks, in a group.
    pub(super) speaker: Option<Str>,
}

#[derive(Clone, Debug)]
pub(super) struct Sign {
    pub kind: Kind,
    /// What any text that has it must hold.
    pub sketch: Sketch,
    pub weight: f32,
    /// The part of the question that has it. A slot or a day speaks for them all.
    pub part: Option<u8>,
    /// How many indexed rows have it.
    pub indexed: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    /// Any one of these words, each with its sketch.
    Word(SmallVec<[(Str, Sketch); 1]>),
    /// Two characters of a long word, or across two words: 机器 of 扫地机器人.
    Pair(Str),
    /// Most characters mean something alone: 贷 for 房贷.
    Character(char),
    Theme(u16),
    Slot(Str),
    Days([jiff::civil::Date; 2]),
}

impl Kind {
    fn word(forms: impl IntoIterator<Item = Str>) -> Self {
        Self::Word(
            forms.into_iter().map(|form| (Sketch::of(&form), form)).map(|(sketch, form)| (form, sketch)).collect(),
        )
    }

    fn sketch(&self) -> Sketch {
        match self {
            Self::Word(forms) if forms.len() == 1 => forms[0].1,
            Self::Pair(pair) => Sketch::of(pair),
            &Self::Character(c) => Sketch::of_char(c),
            _ => Sketch::default(),
        }
    }
}

impl Sign {
    /// Its BM25 weight among `rows` rows, of which `more` have it beside the indexed ones.
    pub fn worth(&self, rows: u32, more: u32) -> f32 {
        let having = if matches!(self.kind, Kind::Character(_)) {
            3.0 + rows as f32 / 16.0
        } else {
            (self.indexed + more).max(1) as f32
        };
        self.weight * (1.0 + (rows as f32 + PRIOR_ROWS - having + 0.5).max(0.0) / (having + 0.5)).ln()
    }

    /// For each way of having it, terms that every such row has.
    pub fn terms(&self, analyzer: &Analyzer) -> SmallVec<[SmallVec<[Term; 4]>; 1]> {
        match &self.kind {
            Kind::Word(forms) => forms.iter().map(|(form, _)| Term::of_word(form)).collect(),
            Kind::Pair(pair) => smallvec![Term::of_word(pair)],
            Kind::Character(_) => SmallVec::new(),
            Kind::Theme(theme) => smallvec![smallvec![Term::theme(analyzer.themes().id(*theme))]],
            Kind::Slot(slot) => smallvec![smallvec![Term::slot("", slot)]],
            Kind::Days([first, last]) => {
                let months = first.first_of_month().series(jiff::Span::new().months(1)).take_while(|day| day <= last);
                months.take(12).map(|month| smallvec![Term::month(month)]).collect()
            }
        }
    }
}

/// The signs that pass `test`.
#[inline]
pub(super) fn such(signs: &[Sign], test: impl Fn(&Sign) -> bool) -> Match {
    signs.iter().rfold(0, |bits, sign| bits << 1 | Match::from(test(sign)))
}

/// The themes that the answer must take into account, for a question that is `asked_on` these. Whatever is asked of
/// a medicine, an illness may forbid it.
fn heeded(query: &Query, mut asked_on: ThemeSet, analyzer: &Analyzer) -> ThemeSet {
    let themes = analyzer.themes();
    match &query.advice_on {
        Some(ids) => asked_on.extend(ids.iter().filter_map(|id| themes.named(id))),
        None => asked_on.retain(|theme| themes.id(*theme) == MEDICINE),
    }
    let mut heeded = themes.heeded(asked_on);
    heeded.truncate(MAX_HEEDED);
    heeded
}

impl Question {
    /// `earlier` has the key terms of the turn before.
    pub fn new<'a>(
        cue: Arc<Cue>,
        earlier: impl Iterator<Item = &'a str>,
        speaker: Option<Str>,
        analyzer: &Analyzer,
    ) -> Self {
        let mut signs: Vec<Sign> = Vec::with_capacity(4 * cue.query.words.len() + MAX_THEMES_A_PART);
        let mut add = |kind: Kind, weight, part| {
            let sketch = kind.sketch();
            if signs.iter().all(|sign| sign.sketch != sketch || sign.part != part || sign.kind != kind) {
                signs.push(Sign { kind, sketch, weight, part, indexed: 0 });
            }
        };
        let words = &cue.query.words;
        words.iter().for_each(|word| add(Kind::word(word.forms.iter().cloned()), word.weight, Some(word.part)));
        earlier.filter(|_| cue.focus.points_back).for_each(|term| add(Kind::word([fold(term)]), EARLIER_WEIGHT, None));
        let (mut asked_on, mut matching) = (ThemeSet::new(), ThemeSet::new());
        for (number, part) in (0..).zip(&cue.query.parts) {
            let mut themes = analyzer.themes().narrowly_of(&part.folded);
            themes.reverse();
            themes.truncate(MAX_THEMES_A_PART);
            asked_on.extend_from_slice(&themes);
            themes.iter().for_each(|&theme| add(Kind::Theme(theme), THEME_WEIGHT, Some(number)));
            let drawn = themes.iter().flat_map(|&theme| analyzer.themes().draws(theme)).take(2 * MAX_THEMES_A_PART);
            drawn.clone().for_each(|&theme| add(Kind::Theme(theme), DRAWN_THEME_WEIGHT, Some(number)));
            matching.extend(themes.iter().chain(drawn).copied());
        }
        let heeded = heeded(&cue.query, asked_on, analyzer);

        let drawn_by = (!cue.query.parts.is_empty()).then_some(0);
        heeded.iter().for_each(|&theme| add(Kind::Theme(theme), DRAWN_THEME_WEIGHT, drawn_by));
        cue.focus.slots.iter().for_each(|slot| add(Kind::Slot(slot.clone()), SLOT_WEIGHT, None));
        cue.focus.days.into_iter().for_each(|days| add(Kind::Days(days), DAYS_WEIGHT, None));
        for (number, word) in words.iter().enumerate() {
            let chars: SmallVec<[char; 8]> = word.forms[0].chars().collect();
            let before = words[..number].last().filter(|_| word.joined);
            let bridge = before
                .and_then(|before| Some(([before.forms[0].chars().last()?, chars[0]], before.weight.min(word.weight))));
            let inner =
                chars.windows(2).filter(|_| chars.len() > 2).take(8).map(|pair| ([pair[0], pair[1]], word.weight));
            for (pair, weight) in bridge.into_iter().chain(inner).filter(|(pair, _)| pair.iter().copied().all(is_han)) {
                add(Kind::Pair(Str::from_iter(pair)), PAIR_WEIGHT * weight, Some(word.part));
            }
            for &c in chars.iter().filter(|&&c| chars.len() == 2 && is_han(c) && !analyzer.is_filler(c)) {
                add(Kind::Character(c), CHARACTER_WEIGHT * word.weight, Some(word.part));
            }
        }
        signs.truncate(MAX_SIGNS);
        let themes = such(&signs, |sign| matches!(sign.kind, Kind::Theme(_)));
        let cautions = such(&signs, |sign| matches!(sign.kind, Kind::Theme(theme) if heeded.contains(&theme)));
        let only_cautions =
            cautions & such(&signs, |it| !matches!(it.kind, Kind::Theme(theme) if matching.contains(&theme)));
        Self { cue, themes, cautions, only_cautions, signs, speaker }
    }

    /// The names in `text` that this part of the question does not give: they lead from a hit to what else is known of it.
    pub(super) fn leads(&self, part: usize, text: &str, analyzer: &Analyzer) -> SmallVec<[Str; 3]> {
        let (mut rest, held) = (Cow::from(text), Sketch::of(text));
        for word in self
            .cue
            .query
            .words
            .iter()
            .filter(|word| usize::from(word.part) == part)
            .flat_map(|word| &word.forms)
            .filter(|word| word.chars().nth(1).is_some() && held.may_hold(Sketch::of(word)))
        {
            rest = rest.replace(word.as_str(), " ").into();
        }
        let mut leads: SmallVec<[Str; 3]> = analyzer.person_in(&rest).map(Str::from).into_iter().collect();
        let is_a_name =
            |run: &&str| (2..=12).contains(&run.chars().count()) && !run.contains(|c: char| c.is_ascii_digit());
        for run in rest.split(|c| analyzer.is_filler(c)).filter(is_a_name) {
            if leads.len() < leads.inline_size() && leads.iter().all(|lead| !run.contains(lead.as_str())) {
                leads.push(run.into());
            }
        }
        leads
    }
}
