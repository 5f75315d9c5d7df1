//! The one place that decides whether a draft is sure enough to be a fact. What it drops is still kept as a note.

mod afterthought;
mod company;
mod kind;
mod listener;
mod meaning;
mod object;
mod register;
mod scope;
mod sense;
mod shape;
mod source;
mod topic;
mod unsaid;
mod worth;

use super::draft::Draft;
use super::key;
use super::statement::Statement;
use crate::Fact;
use crate::parse::person::Person;

/// What a draft must meet, after the words in which `explain` says that it does not.
type Condition = (&'static str, fn(&Statement, &Draft, &Person) -> bool);

pub(super) const TAKEN_BACK: &str = "an afterthought takes it back";

const OF_ANY_DRAFT: &[Condition] = &[
    ("it is not clear whom it is about", meaning::has_a_subject),
    ("an illness is no requirement", meaning::requires_no_illness),
    ("it is said of the listener", listener::is_not_the_listeners),
    ("it may be said of someone whom the message has named", company::is_not_of_another),
    ("it may be said of the people whom the user deals with", company::is_not_of_their_charges),
    ("the message may be a headline or a title", register::is_no_headline),
    ("the message may be a search phrase", register::is_no_search_phrase),
    ("it may be of a text that follows a colon", source::follows_no_strange_label),
    ("it may be of the text that the message talks about", source::is_beside_no_text),
    ("it is a moment in a long account, which a note tells better", company::outlasts_a_long_account),
    ("it is called off later in the message", meaning::stands),
    (TAKEN_BACK, afterthought::has_none),
    ("a condition follows it", scope::has_no_later_condition),
    ("a later clause undoes it", scope::is_not_undone_later),
    ("it is only named as a topic", source::is_no_mere_topic),
    ("it is said of another time", scope::is_of_no_other_time),
    ("it goes on from a time of life that is over", scope::is_of_no_bygone_age),
    ("a later clause says that it is over", scope::is_not_over),
    ("it is said of a thing, or as a figure of speech", company::is_no_symptom_of_a_thing),
    ("a personal identifier is never stored", object::is_free_of_identifiers),
    ("a quotation is not the user's own word", object::is_free_of_sentences),
    ("its object says nothing to remember", object::names_something),
    ("no pack knows what is sought", kind::ends_a_search),
    ("its object is only pointed at", object::needs_no_context),
];

/// A mention does not rest on its frame, so these do not concern it.
const OF_A_FRAME: &[Condition] = &[
    ("two negators hedge", |s, _, _| s.frame.negators < 2),
    ("how things used to be is not how they are", meaning::is_current),
    ("it goes on from how things used to be", scope::is_not_of_the_past),
    ("it holds only for a while", scope::outlasts_the_day),
    ("it holds only on a trip", scope::is_not_of_a_trip),
    ("it is a guess or a jest", meaning::is_in_earnest),
    ("it is only possible", meaning::is_actual),
    ("it only says when something else holds", meaning::is_the_main_clause),
    ("it is the condition of what follows", scope::is_no_condition),
    ("it is what a question asks about", scope::is_not_weighed),
    ("a condition stands before it", scope::has_no_earlier_condition),
    ("it is a reason that is denied", scope::is_no_denied_reason),
    ("it is only hoped for", scope::is_no_mere_aim),
    ("it may say what going without would do", scope::is_no_going_without),
    ("it tells the listener what to do", listener::is_no_advice),
    ("nothing shows that it is said of the user", unsaid::is_said_of_someone),
    ("it may be said of what the message describes", company::is_not_of_the_thing_described),
    ("it is a passing event, and a note tells it better", worth::is_worth_keeping),
    ("its verb may have another sense", sense::is_the_listed_one),
    ("its verb takes almost any word, and no pack knows its object", kind::suits_a_broad_verb),
    ("no pack knows the thing before its verb", kind::suits_its_place_before_the_verb),
    ("its object does not end in a noun", kind::ends_in_a_noun),
    ("its object may not be a whole phrase", object::is_whole),
    ("the words before its verb may not name a thing", topic::names_a_thing),
    ("its words can be cut in other ways", shape::is_cut_plainly),
    ("the words before its verb are not all understood", shape::has_a_plain_lead),
    ("the words after its object are not all understood", shape::has_a_plain_tail),
    ("it may be part of the words before it", shape::opens_clearly),
    ("its clause runs on, and does not show where it ends", shape::shows_where_it_ends),
    ("its last noun may belong to the words after it", shape::keeps_to_its_own_nouns),
    ("the words after it may change it", shape::closes_clearly),
];

pub(super) fn fact<'p>(
    statement: &Statement<'_, 'p>,
    draft: &Draft<'p>,
    subject: &Person,
) -> Result<Fact, &'static str> {
    let mut conditions = OF_ANY_DRAFT.iter().chain(OF_A_FRAME.iter().filter(|_| !draft.is_mention));
    if let Some((reason, _)) = conditions.find(|(_, holds)| !holds(statement, draft, subject)) {
        return Err(reason);
    }
    let fact = key::fact(statement, draft, subject);
    if fact.fits() { Ok(fact) } else { Err("its line would be too long") }
}
