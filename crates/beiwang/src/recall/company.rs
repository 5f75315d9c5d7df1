//! What goes with a chosen passage, whatever the words of the question: the sentences that go on from it, and the
//! later ones that may have overtaken it.

use smallvec::SmallVec;

use super::passage::Passage;
use crate::model::{Change, SPEAKER};
use crate::render::note::leans_on_the_talk;
use crate::state::{Row, Standing};
use crate::text::{Sketch, fold};
use crate::{Analyzer, Str};

/// How many turns a thread of short follow-ups may run.
pub(super) const THREAD_TURNS: u32 = 4;
/// For how many turns a change that names nothing is about what was just said.
const JUST_SAID_TURNS: u32 = 2;
/// A session that opens with no subject may go on from so many of the last sentences before it.
const LAST_SENTENCES: u32 = 2;
/// Only so many of the newest changes go with one passage.
const MOST_SEQUELS: usize = 2;
/// A sentence must share two more pairs of characters for each so many that it has, or it does so by chance.
const SHORT_CHARS: usize = 28;
/// In one with so few characters that tell anything, a single one will do: 出签啦.
const TERSE_CHARS: usize = 4;
/// Sharing one of these shows nothing.
const VAGUE: [char; 9] = ['年', '月', '日', '号', '周', '天', '一', '不', '没'];

fn follows(row: &Row) -> bool {
    row.note.as_ref().is_some_and(|note| note.follows)
}

fn is_one_talk(one: &Row, other: &Row) -> bool {
    one.source == other.source && one.speaker == other.speaker && one.said.at.abs_diff(other.said.at) <= 3600
}

/// The places of the passages in one thread with that at `place`: its message, what that follows, and what follows it.
pub(super) fn thread(passages: &[Passage], place: usize) -> SmallVec<[usize; 8]> {
    let own = passages[place].row;
    let is_near =
        |&at: &usize| passages[at].row.turn.abs_diff(own.turn) <= THREAD_TURNS && is_one_talk(passages[at].row, own);
    let mut last = own;
    let later = (place + 1..passages.len()).take_while(is_near).take_while(|&at| {
        let before = std::mem::replace(&mut last, passages[at].row);
        follows(last) || last.born == before.born
    });
    let mut thread: SmallVec<[usize; 8]> = later.collect();
    let mut first = own;
    thread.extend((0..place).rev().take_while(is_near).take_while(|&at| {
        let after = std::mem::replace(&mut first, passages[at].row);
        follows(after) || first.born == after.born
    }));
    thread.retain(|&mut at| passages[at].standing == Standing::Live);
    thread
}

/// The places of the newest passages that may have overtaken that at `place`.
pub(super) fn sequels(passages: &[Passage], place: usize, analyzer: &Analyzer) -> SmallVec<[usize; MOST_SEQUELS]> {
    let later = (place + 1..passages.len()).rev();
    later.filter(|&at| passages[at].may_overtake(&passages[place], analyzer)).take(MOST_SEQUELS).collect()
}

impl Passage<'_> {
    /// Whether it tells of a change, and has a word of `earlier`, or with no one else named has its theme or came next.
    /// For a lasting fact of the user from an earlier day, its theme is enough. The first words of a talk may go on
    /// from the last of the one before.
    pub fn may_overtake(&self, earlier: &Self, analyzer: &Analyzer) -> bool {
        let (row, old) = (self.row, earlier.row);
        // A state that is claimed for good may be ended by news with no word of change: 入职第三天 after 失业.
        let is_later_news = || earlier.describes_the_user() && row.said.day() > old.said.day();
        let is_later = row.born > old.born && row.speaker == old.speaker && self.standing == Standing::Live;
        let may_go_on = || {
            let reach = if row.turn <= 1 { LAST_SENTENCES } else { 1 };
            follows(row) && self.id.abs_diff(earlier.id) <= reach && !is_one_talk(row, old)
        };
        if !is_later || !row.turns() && !is_later_news() && !may_go_on() {
            return false;
        }
        let words = self.folded_words();
        // A date that was written out makes it no longer.
        let length = words.chars().filter(|c| !c.is_ascii_digit()).count();
        let shares_a_theme = || {
            let themes = earlier.themes(analyzer);
            self.themes(analyzer).iter().any(|theme| themes.contains(theme))
        };
        let is_of_another = || {
            let person = |passage: &Self| analyzer.person_in(&passage.folded);
            person(self).is_some_and(|one| person(earlier).is_some_and(|other| one != other))
        };
        let is_discreet = || !self.is_sensitive(analyzer) || earlier.is_sensitive(analyzer);
        if may_go_on() && length <= SHORT_CHARS && self.goes_on_from(earlier, analyzer) && is_discreet() {
            return true;
        }
        if !row.turns() {
            return is_later_news() && length <= SHORT_CHARS && shares_a_theme() && !is_of_another() && is_discreet();
        }
        let tells = |c: char| !analyzer.is_filler(c) && !c.is_ascii_digit() && !VAGUE.contains(&c);
        let may_have = |c| earlier.sketch.may_hold(Sketch::of_char(c)) && tells(c);
        let has = |c| may_have(c) && earlier.folded.contains(c);
        let is_terse = words.chars().filter(|&c| tells(c)).nth(TERSE_CHARS).is_none();
        let shares_a_word = || {
            let starts = words.char_indices().zip(words.chars().skip(1));
            let shared = starts.filter(|&((at, a), b)| match (a, b) {
                _ if is_terse => has(a) || has(b),
                // The verb of 不考了.
                ('不', _) => has(b),
                _ => {
                    may_have(a) && may_have(b) && earlier.folded.contains(&words[at..at + a.len_utf8() + b.len_utf8()])
                }
            });
            shared.count() > length / SHORT_CHARS * 2
        };
        let is_next = is_one_talk(row, old) && row.turn.saturating_sub(old.turn) <= JUST_SAID_TURNS;
        shares_a_word() || (is_next || length <= SHORT_CHARS && shares_a_theme()) && !is_of_another()
    }

    /// Whether it leaves to `earlier` what changed (加到100了), what was measured (今天量的128) or who is meant (她).
    fn goes_on_from(&self, earlier: &Self, analyzer: &Analyzer) -> bool {
        let gives_a_figure = |passage: &Self| {
            let words = passage.folded_words();
            let ends = words.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| words[at + 1..].chars().next());
            ends.into_iter().any(|next| next.is_none_or(|c| !c.is_ascii_digit() && !VAGUE.contains(&c)))
        };
        if analyzer.opens_with_a_pronoun(self.folded_words()) {
            return analyzer.person_in(&earlier.folded).is_some();
        }
        // A fact or a new theme shows that it has a subject of its own: 楼下超市关门了.
        let names_nothing = |clause: &str| {
            let themes = analyzer.themes().of(&fold::<Str>(clause));
            themes.is_empty() || themes.iter().any(|theme| earlier.wide_themes(analyzer).contains(theme))
        };
        self.facts.iter().all(|(entry, _)| entry.fact.change != Change::States || entry.fact.object().is_none())
            && self.row.note.iter().flat_map(|note| note.clauses()).any(names_nothing)
            && (self.row.turns() || gives_a_figure(self) && gives_a_figure(earlier))
    }

    fn describes_the_user(&self) -> bool {
        self.facts.iter().any(|(entry, _)| entry.fact.traits.lasting && entry.fact.subject == SPEAKER)
    }

    pub fn is_sensitive(&self, analyzer: &Analyzer) -> bool {
        self.row.facts.iter().any(|entry| entry.fact.traits.sensitive.is_some())
            || analyzer.sensitivity(self.words()).is_some()
    }

    /// Whether it may be shown only for being in the thread of `chosen`. What is sensitive needs a better reason, and
    /// what describes the user stands by itself.
    pub fn may_go_with(&self, chosen: &Self, analyzer: &Analyzer) -> bool {
        let stands_alone = self.facts.iter().any(|(entry, _)| {
            entry.fact.traits.lasting
                && entry.fact.subject == SPEAKER
                && chosen.facts.iter().all(|(it, _)| it.fact.slot != entry.fact.slot)
        });
        leans_on_the_talk(self.words())
            || !stands_alone && (!self.is_sensitive(analyzer) || chosen.is_sensitive(analyzer))
    }

    /// Those of its words, and those of its facts' slots.
    fn themes(&self, analyzer: &Analyzer) -> SmallVec<[u16; 8]> {
        let mut themes = SmallVec::from_slice(self.own_themes(analyzer));
        themes.extend(self.row.facts.iter().filter_map(|entry| analyzer.themes().named(&entry.fact.slot)));
        themes
    }
}
