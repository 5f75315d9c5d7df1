//! After a divorce, what was told of 老婆 is no longer of the user's wife.

use crate::model::{Ending, SPEAKER};
use crate::state::facts::Spot;
use crate::state::row::Fate;
use crate::state::{Editor, Entry, Event, EventKind, Term};

/// How many of the newest rows about that person are read.
const ROWS_A_PERSON: usize = 64;

impl Editor<'_> {
    pub(super) fn part_from(&mut self, ending: &Ending) {
        let analyzer = self.analyzer;
        let states = ending.states.iter().filter(|_| ending.subject == SPEAKER && !ending.is_old_news);
        let people: Vec<&str> = states.flat_map(|state| analyzer.parted_from(state)).collect();
        if people.is_empty() {
            return;
        }
        let terms = people.iter().map(|&who| Term::subject(analyzer.relation(who).unwrap_or(who)));
        self.fetch(terms.collect::<Vec<_>>(), ROWS_A_PERSON);
        let is_theirs = |&(spot, entry): &(Spot, &Entry)| {
            people.contains(&entry.fact.subject.as_str())
                && self.may_end(ending, self.row(spot))
                && self.protection(spot).is_none()
        };
        let spots: Vec<Spot> = self.live_facts().filter(is_theirs).map(|(spot, _)| spot).collect();
        for spot in spots {
            // Its dated note is still true of that person.
            let fate = if self.row(spot).live_note().is_some() { Fate::Doubted } else { Fate::Changed };
            let line = self.end(spot, fate);
            self.note(Event::new(EventKind::Retired, "the user has parted from whom it is about").about(&line));
        }
    }
}
