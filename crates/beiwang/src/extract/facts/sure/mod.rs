//! The one place that decides whether a draft is sure enough to be a fact. What it drops is still kept as a note.

mod meaning;
mod object;
mod shape;

use super::draft::Draft;
use super::key;
use super::statement::Statement;
use crate::Fact;
use crate::parse::person::Person;

/// A reason to drop a draft, in the words that `explain` shows, with its test.
type Doubt = (&'static str, fn(&Statement, &Draft, &Person) -> bool);

const OF_ANY_DRAFT: &[Doubt] = &[
    ("it is not clear whom it is about", meaning::lacks_a_subject),
    ("it is called off later in the message", meaning::is_called_off),
    ("a personal identifier is never stored", object::holds_an_identifier),
    ("a quotation is not the user's own word", object::holds_a_sentence),
    ("its object says nothing to remember", object::is_vague),
    ("its object is only pointed at", object::is_pointed_at),
];

/// A mention does not rest on its frame, so these do not concern it.
const OF_A_FRAME: &[Doubt] = &[
    ("two negators hedge", |s, _, _| s.frame.negators > 1),
    ("how things used to be is not how they are", meaning::is_former),
    ("it is a guess", meaning::is_a_guess),
    ("it can hardly be meant", meaning::is_a_jest),
    ("it is only possible", meaning::is_only_possible),
    ("it only says when something else holds", meaning::is_a_setting),
    ("nothing shows that it is said of the user", meaning::is_uncommitted),
    ("it is one event among others, and a note tells it better", meaning::is_an_episode),
    ("its object may not be a whole phrase", object::is_ragged),
    ("its words can be cut in other ways", shape::is_strained),
    ("the words before its verb are not all understood", shape::has_a_ragged_lead),
    ("it may be part of the words before it", shape::is_embedded),
    ("the words after it may change it", shape::runs_on),
];

pub(super) fn fact<'p>(
    statement: &Statement<'_, 'p>,
    draft: &Draft<'p>,
    subject: &Person,
) -> Result<Fact, &'static str> {
    let mut doubts = OF_ANY_DRAFT.iter().chain(OF_A_FRAME.iter().filter(|_| !draft.is_mention));
    if let Some((reason, _)) = doubts.find(|(_, applies)| applies(statement, draft, subject)) {
        return Err(reason);
    }
    let fact = key::fact(statement, draft, subject);
    if fact.fits() { Ok(fact) } else { Err("its line would be too long") }
}
