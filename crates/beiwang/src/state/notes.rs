//! Keeps a message's sentences, and ties each fact to the clauses that state it.

use smallvec::SmallVec;

use super::kept::fact_id;
use super::row::Quote;
use super::{Age, Editor, Event, EventKind, Key, Origin, Row, RowId, Term};
use crate::model::Ending;
use crate::{Fact, Note, Span, Str};

/// Of one message. What a person types has far fewer, and each is compared with the others.
pub(super) const MAX_A_MESSAGE: usize = 256;
pub(super) const MAX_NOTE_BYTES: usize = 4096;

/// A sentence of the message in hand.
#[derive(Debug)]
pub(super) struct Sentence {
    /// It has none when notes are off, or its words were not to be kept.
    row: Option<RowId>,
    pinned: bool,
    clauses: SmallVec<[Span; 4]>,
    /// The numbers of the clauses that must not be kept.
    barred: SmallVec<[usize; 4]>,
}

/// Where the message in hand states a fact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Source {
    pub row: Option<RowId>,
    pub clauses: [u16; 2],
    pub pinned: bool,
}

impl Sentence {
    fn clauses_of(&self, span: Span) -> std::ops::Range<usize> {
        let first = self.clauses.partition_point(|clause| clause.end() <= span.start());
        first..self.clauses.partition_point(|clause| clause.start() < span.end()).max(first)
    }
}

impl Editor<'_> {
    /// Stores a text for the application, and gives the ids of its facts that are now live.
    pub fn remember(&mut self, notes: &[Note], facts: &[Fact], endings: &[Ending], speaker: Option<&str>) -> Vec<Str> {
        self.speaker = speaker.map(Into::into);
        self.session_mut().is_group |= speaker.is_some();
        self.write(Origin::Api, |editor| {
            let apart = editor.told_apart(facts, endings);
            editor.learn_all(notes, apart.as_deref().unwrap_or(facts).iter(), endings);
            let new = editor.live_facts().filter(|(_, entry)| entry.born == editor.stamp);
            new.map(|(_, entry)| fact_id(Key::of(&entry.fact))).collect()
        })
    }

    /// Says whether the message's other words may be kept, which they may not once something sensitive or
    /// forgotten was left out.
    pub(super) fn learn_all<'f>(
        &mut self,
        notes: &[Note],
        facts: impl Iterator<Item = &'f Fact>,
        endings: &[Ending],
    ) -> bool {
        let most = self.settings.max_facts.min(MAX_A_MESSAGE);
        let facts: SmallVec<[&Fact; 4]> = facts.take(most + 1).collect();
        if facts.len() > most || notes.len() > MAX_A_MESSAGE {
            self.note(Event::new(EventKind::Evicted, "the message holds more than can be kept of one"));
        }
        let (facts, notes) = (&facts[..facts.len().min(most)], &notes[..notes.len().min(MAX_A_MESSAGE)]);
        self.fetch(notes.iter().map(|note| Term::sentence(note.text())), 2);
        self.sentences = notes.iter().map(|note| self.keep(note)).collect();
        let mut kept_all = self.admit_all(facts);
        self.apply_all(endings);
        for sentence in std::mem::take(&mut self.sentences) {
            kept_all &= sentence.barred.is_empty();
            let Some(id) = sentence.row else { continue };
            if !sentence.barred.is_empty() {
                self.change(id, |row| row.cut_with_followers(|number| sentence.barred.contains(&number)));
                self.keep_once(id);
            }
            // A sentence that gave a fact has been reported as that.
            let row = self.state.rows.get(id).filter(|row| row.facts.is_empty());
            let event = row
                .and_then(|row| row.note.as_ref())
                .map(|note| Event::new(EventKind::Noted, "it tells something").about(&note.text));
            self.report.events.extend(event);
        }
        kept_all
    }

    fn keep(&mut self, note: &Note) -> Sentence {
        let pinned = note.pinned || self.licence.origin == Origin::Api;
        let clauses = note.clauses.iter().map(|&(_, span)| span).collect();
        let mut sentence = Sentence { row: None, pinned, clauses, barred: SmallVec::new() };
        if !self.settings.keeps_notes() {
            return sentence;
        }
        let fault = match () {
            () if note.text.len() > MAX_NOTE_BYTES => Some("the sentence is too long to keep"),
            () if note.relative && self.licence.said.undated => {
                Some("a relative time in an undated message cannot be placed")
            }
            () => None,
        };
        if let Some(reason) = fault {
            self.note(Event::new(EventKind::Ignored, reason));
            return sentence;
        }
        let ends = note.clauses.iter().map(|&(end, _)| end as u16).collect();
        let quote = Quote {
            text: note.text.clone(),
            ends,
            span: note.span,
            days: note.days,
            follows: note.follows,
            turns: note.turns,
            ended: 0,
        };
        let is_barred =
            |clause: &str| self.withholds(clause) || self.mutes(|it| it.mutes_clause(clause, self.analyzer));
        sentence.barred.extend(quote.clauses().enumerate().filter(|(_, clause)| is_barred(clause)).map(|it| it.0));
        if sentence.barred.is_empty() && self.withholds(&quote.text) {
            sentence.barred.extend(0..quote.ends.len());
        }
        match self.said_before(&quote.text, RowId::MAX) {
            Some(_) if self.is_resent() => return sentence,
            Some(earlier) => sentence.pinned |= self.end_note(earlier),
            None => {}
        }
        sentence.row = Some(self.push(Row { note: Some(quote), pinned: sentence.pinned, ..Row::default() }));
        sentence
    }

    /// What is left of a sentence after a cut may be what was left of it the last time.
    fn keep_once(&mut self, id: RowId) {
        let Some(text) = self.state.rows.get(id).and_then(|row| Some(row.note.as_ref()?.text.clone())) else { return };
        self.fetch([Term::sentence(&text)], 2);
        match self.said_before(&text, id) {
            Some(_) if self.is_resent() => _ = self.change(id, Row::drop_note),
            Some(earlier) => {
                let was_pinned = self.end_note(earlier);
                self.change(id, |row| row.pinned |= was_pinned);
            }
            None => {}
        }
    }

    /// The row before `id` in which this speaker said these words.
    fn said_before(&self, text: &str, id: RowId) -> Option<RowId> {
        let is_same = |row: &Row| {
            row.speaker.as_deref() == self.speaker.as_deref() && row.live_note().is_some_and(|it| *it.text == *text)
        };
        self.rows().rfind(|&(earlier, row)| earlier < id && is_same(row)).map(|(earlier, _)| earlier)
    }

    /// History that is sent again has not been said again.
    fn is_resent(&self) -> bool {
        self.licence.age == Age::Old && !self.licence.is_news
    }

    /// Ends a note that is said again, and says whether it was to be remembered.
    fn end_note(&mut self, id: RowId) -> bool {
        let stamp = self.stamp;
        let end = |row: &mut Row| {
            row.note.iter_mut().for_each(|note| note.ended = stamp);
            row.pinned
        };
        self.change(id, end) == Some(true)
    }

    pub(super) fn source(&self, span: Span) -> Source {
        let mut stating = self.sentences.iter().map(|sentence| (sentence, sentence.clauses_of(span)));
        stating.find(|(_, clauses)| !clauses.is_empty()).map_or_else(Source::default, |(sentence, clauses)| Source {
            row: sentence.row,
            clauses: if sentence.row.is_some() { [clauses.start as u16, clauses.end as u16] } else { [0, 0] },
            pinned: sentence.pinned,
        })
    }

    /// Keeps out of the notes the clauses that state a fact which was not to be stored.
    pub(super) fn bar(&mut self, fact: &Fact) {
        for sentence in &mut self.sentences {
            let clauses = sentence.clauses_of(fact.span);
            sentence.barred.extend(clauses);
        }
    }
}
