//! A row's words as recall compares them. The same rows come up turn after turn, and writing, folding and scanning
//! them again would be the largest cost of recall, so each row holds on to its gists. They are never stored.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use smallvec::SmallVec;

use super::{Entry, Row, Standing};
use crate::Analyzer;
use crate::lexicon::ThemeSet;
use crate::model::{Derived, SPEAKER};
use crate::render::dated;
use crate::text::{Sketch, push_folded};

const USUAL_LINE_BYTES: usize = 48;
/// A row may have several portions, and how a fact stands may depend on the other rows in hand.
const MOST_HELD: usize = 3;

/// The clauses and the facts of a row that stand in one way.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Portion {
    pub standing: Standing,
    /// How each of the row's facts stands.
    pub standings: SmallVec<[Standing; 8]>,
    /// Without them it is facts alone.
    pub has_words: bool,
}

#[derive(Debug)]
pub(crate) struct Gist {
    portion: Portion,
    /// That of the packs that it was read by.
    edition: u32,
    /// The speaker, the words, and each fact's line without 用户, folded.
    pub folded: Box<str>,
    /// Where the words start in that, where they end, and where each line ends.
    edges: SmallVec<[u32; 4]>,
    pub sketch: Sketch,
    /// The characters of its longest line.
    pub chars: u32,
    /// Whether it has a fact, or a word that is no filler.
    pub tells: bool,
    /// Its themes and then the wider ones, and how many are its own.
    themes: OnceLock<(ThemeSet, u16)>,
}

/// The last few that were made, oldest first.
pub(crate) type Gists = Derived<Mutex<SmallVec<[Arc<Gist>; 1]>>>;

impl Row {
    pub fn gist(&self, portion: &Portion, analyzer: &Analyzer) -> Arc<Gist> {
        let mut held = self.gists.0.lock();
        let edition = analyzer.themes().edition();
        if let Some(gist) = held.iter().find(|gist| gist.edition == edition && gist.portion == *portion) {
            return gist.clone();
        }
        let gist = Arc::new(Gist::of(self, portion, analyzer));
        held.retain(|other| other.edition == edition);
        if held.len() == MOST_HELD {
            held.remove(0);
        }
        held.push(gist.clone());
        gist
    }

    /// Its gist for as long as all its facts hold, unless one has ended.
    pub(super) fn whole_gist(&self, analyzer: &Analyzer) -> Option<Arc<Gist>> {
        let standings = self.facts.iter().map(|entry| entry.is_live().then_some(Standing::Live));
        let standings = standings.collect::<Option<_>>()?;
        Some(self.gist(&Portion { standing: Standing::Live, standings, has_words: true }, analyzer))
    }
}

impl Portion {
    pub fn facts<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a Entry> {
        row.facts.iter().zip(&self.standings).filter(|(_, own)| **own == self.standing).map(|(entry, _)| entry)
    }

    /// A clause stands as the worst of its facts does.
    fn words<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        const PAUSES: [char; 8] = ['，', ',', '、', '；', ';', '。', ' ', '\n'];
        const WORST_FIRST: [Standing; 3] = [Standing::Void, Standing::Past, Standing::Stale];
        let Some(note) = row.live_note().filter(|_| self.has_words) else { return Cow::default() };
        let (wanted, standings) = (self.standing, &self.standings);
        if wanted == Standing::Live && !standings.iter().any(|standing| WORST_FIRST.contains(standing)) {
            return note.text.trim_end_matches(PAUSES).into();
        }
        let (mut words, mut skipped_subject) = (String::with_capacity(note.text.len()), None);
        for (number, clause) in note.clauses().enumerate() {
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
}

impl Gist {
    fn of(row: &Row, portion: &Portion, analyzer: &Analyzer) -> Self {
        let (words, facts) = (portion.words(row), portion.facts(row).count());
        let mut folded = String::with_capacity(words.len() + facts * USUAL_LINE_BYTES);
        if let Some(name) = &row.speaker {
            push_folded(&mut folded, name);
            folded.push(' ');
        }
        let start = folded.len();
        push_folded(&mut folded, &words);
        let tells = facts > 0 || folded[start..].chars().any(|c| !analyzer.is_filler(c));
        let mut edges = SmallVec::from_slice(&[start as u32, folded.len() as u32]);
        for entry in portion.facts(row) {
            folded.push('\n');
            push_folded(&mut folded, &entry.fact.predicate_line());
            edges.push(folded.len() as u32);
        }
        let (mut sketch, mut line, mut chars) = (Sketch::default(), 0, 0);
        for c in folded.chars() {
            sketch.add(c);
            line = if c == '\n' { 0 } else { line + 1 };
            chars = chars.max(line);
        }
        let (portion, edition) = (portion.clone(), analyzer.themes().edition());
        Self { portion, edition, folded: folded.into(), edges, sketch, chars, tells, themes: OnceLock::new() }
    }

    /// The clauses of its row's note that it has, as they were said. It is empty when there are none.
    pub fn words_in<'a>(&self, row: &'a Row) -> Cow<'a, str> {
        self.portion.words(row)
    }

    pub fn folded_words(&self) -> &str {
        &self.folded[self.edges[0] as usize..self.edges[1] as usize]
    }

    /// Where each fact's line is in `folded`.
    pub fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        self.edges[1..].windows(2).map(|pair| pair[0] as usize + 1..pair[1] as usize)
    }

    fn themes(&self, analyzer: &Analyzer) -> &(ThemeSet, u16) {
        self.themes.get_or_init(|| {
            let own = analyzer.themes().narrowly_of(&self.folded);
            let count = own.len() as u16;
            (analyzer.themes().widened(own), count)
        })
    }

    pub fn own_themes(&self, analyzer: &Analyzer) -> &[u16] {
        let (themes, own) = self.themes(analyzer);
        &themes[..usize::from(*own)]
    }

    /// Its own, and those that they lie within.
    pub fn wide_themes(&self, analyzer: &Analyzer) -> &[u16] {
        &self.themes(analyzer).0
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::state::Rows;
    use crate::state::row::Quote;

    fn note(text: &str) -> Option<Quote> {
        Some(Quote { text: text.into(), ..Quote::default() })
    }

    #[test]
    fn a_gist_holds_only_for_the_same_portion_words_and_packs() {
        let [analyzer, reloaded] = [(); 2].map(|()| Analyzer::new(&Settings::default()).unwrap());
        let mut rows = Rows::default();
        let id = rows.push(Row { note: note("養了貓。"), ..Row::default() });
        let whole = |rows: &Rows, analyzer| rows.get(id).unwrap().whole_gist(analyzer).unwrap();
        let first = whole(&rows, &analyzer);
        assert_eq!((&*first.folded, first.wide_themes(&analyzer)), ("养了猫", &*analyzer.themes().of("养了猫")));
        assert!(Arc::ptr_eq(&first, &whole(&rows, &analyzer)));
        assert!(!Arc::ptr_eq(&first, &whole(&rows, &reloaded)));

        let wordless = Portion { has_words: false, ..first.portion.clone() };
        assert!(!rows.get(id).unwrap().gist(&wordless, &reloaded).tells);
        assert!(whole(&rows, &reloaded).tells);
        assert_eq!(rows.get(id).unwrap().gists.0.lock().len(), 2);

        rows.change(id, |row| row.note = note("养了狗"));
        assert!(rows.get(id).unwrap().gists.0.lock().is_empty());
        assert_eq!(&*whole(&rows, &reloaded).folded, "养了狗");
    }
}
