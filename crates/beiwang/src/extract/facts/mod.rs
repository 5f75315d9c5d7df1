//! Facts: what a message says that the rules are sure of.
//!
//! Each frame of a clause, with what went before it, is a [`Statement`]. The [`constructions`] turn a statement
//! into drafts, [`sure`] drops the drafts that are in doubt, and the rest are worded as facts.

mod aside;
mod constructions;
mod draft;
mod drift;
mod key;
mod line;
mod passage;
mod revision;
mod statement;
mod sure;
mod thread;

use std::ops::Range;

use smallvec::SmallVec;

use crate::Fact;
use crate::model::{Revision, SPEAKER};
use crate::parse::Parsed;
use crate::parse::person::Person;
use draft::Draft;
use passage::Passage;
use statement::Statement;
use thread::Thread;

const MAX_COMPARED: usize = 32;

#[derive(Default)]
pub(super) struct Stated {
    pub facts: Vec<Fact>,
    /// Those whose subject (她) or object (不买了) the message does not name.
    pub unbound: Vec<Fact>,
    pub revision: Option<(Revision, usize)>,
    /// The characters of each draft that was dropped, with the reason.
    pub doubts: SmallVec<[(Range<usize>, &'static str); 2]>,
}

/// The facts that a user's message states, in the characters that are `own` and not `claimed`.
pub(super) fn stated(parsed: &Parsed, claimed: &[Range<usize>], own: impl Fn(usize) -> bool) -> Stated {
    read(&Passage::of_user(parsed, claimed, own))
}

/// The facts that follow a confirmation (已记录…) in a reply whose 您 and 我 have changed places.
pub(super) fn confirmed(parsed: &Parsed) -> Vec<Fact> {
    read(&Passage::of_reply(parsed)).facts
}

fn repeats(fact: &Fact, told: &Fact) -> bool {
    let is_named = fact.item == told.item
        || fact.traits.passing > 0 && told.object().zip(fact.object()).is_some_and(|(told, new)| told.contains(new));
    is_named
        && (&fact.slot, fact.negated) == (&told.slot, told.negated)
        && (fact.subject == told.subject || fact.subject != SPEAKER && told.subject != SPEAKER)
}

fn read(passage: &Passage) -> Stated {
    let (mut stated, mut thread) = (Stated::default(), Thread::default());
    // The tokens up to here stand in a fact already.
    let mut told = 0..0;
    for index in 0..passage.frames.len() {
        thread = thread.entering(passage, index);
        let statement = Statement::new(passage, index, &thread);
        let mut kept = SmallVec::<[Draft; 2]>::new();
        for construction in constructions::of(&statement) {
            let earlier = kept.len();
            for mut draft in (construction.read)(&statement) {
                let overlaps = |run: &Range<usize>| run.start < draft.tokens.end && draft.tokens.start < run.end;
                if kept[..earlier].iter().any(|other| overlaps(&other.tokens)) || draft.is_mention && overlaps(&told) {
                    continue;
                }
                draft.rule = draft.rule.or(Some(construction.name));
                let (subject, implied) = statement.subject_of(&draft);
                match sure::fact(&statement, &draft, &subject) {
                    Ok(fact) if draft.awaits_object || matches!(subject, Person::Pronoun(_)) => {
                        stated.unbound.push(Fact { implied, ..fact });
                    }
                    // A mention adds nothing to what the message has just said.
                    Ok(fact)
                        if draft.is_mention
                            && stated.facts.iter().rev().take(MAX_COMPARED).any(|told| repeats(&fact, told)) => {}
                    // 加班加班加班
                    Ok(fact) if stated.facts.last().is_some_and(|last| last.text() == fact.text()) => {}
                    Ok(fact) => {
                        // A slip that the message has itself taken back is in no earlier turn.
                        let is_mended = stated.doubts.last().is_some_and(|(_, reason)| *reason == sure::TAKEN_BACK);
                        if kept.is_empty() && !is_mended {
                            let revision = revision::of(&statement, &draft, told.end);
                            stated.revision = revision.map(|it| (it, stated.facts.len())).or(stated.revision);
                        }
                        stated.facts.push(Fact { implied, ..fact });
                    }
                    Err(reason) => {
                        stated.doubts.push((passage.words.chars(&draft.tokens), reason));
                        continue;
                    }
                }
                kept.push(draft);
            }
        }
        told = kept.iter().map(|draft| draft.tokens.clone()).max_by_key(|run| run.end).unwrap_or(told);
        if index + 1 < passage.frames.len() {
            thread = statement.thread_after(&kept);
        }
    }
    stated
}
