//! Every call, once. Its arguments are the fields of its request, and its comments are its description.

use serde_json::Value;

use super::answers::{Answer, Exported, Measured, Rewritten, ShownSettings};
use super::fields::{Clock, Extent, Fields, Messages, Moment, Place, State};
use super::{SEARCH_LIMIT, invalid};
use crate::{
    Analysis, Draft, Fact, Finding, Found, Instruction, Kept, Memory, Note, Options, Pending, Result, Resumed, Role,
    Side, Summary, Target, Turn,
};

const USERS_LIMIT: usize = 200;

macro_rules! calls {
    ($(
        $(#[doc = $about:literal])+
        fn $name:ident($memory:ident $(, $(#[doc = $meaning:literal])* $field:ident: $kind:ty)* $(,)?) -> $answer:ty $body:block
    )*) => {
        /// The names of the calls.
        pub const CALLS: &[&str] = &[$(stringify!($name)),*];

        $(fn $name($memory: &Memory $(, $field: $kind)*) -> Result<$answer> $body)*

        pub(super) fn run(memory: &Memory, name: &str, mut fields: Fields) -> Result<String> {
            match name {
                $(stringify!($name) => {
                    $(let $field = fields.take(stringify!($field))?;)*
                    fields.finish()?;
                    $name(memory $(, $field)*).map(Answer::into_json)
                })*
                _ => Err(invalid(format!("there is no call named {name}"))),
            }
        }

        #[cfg(feature = "schema")]
        pub(super) fn describe(catalogue: &mut super::schema::Catalogue) {
            $(catalogue.add::<$answer>(stringify!($name), concat!($($about),+), |_object| {
                $(<$kind as super::fields::Argument>::describe(_object, stringify!($field), concat!($($meaning),*));)*
            });)*
        }
    };
}

calls! {
    /// Learns from the messages that are new, and gives them back with the memorandum in. With a `conflict`, show its
    /// message and send nothing.
    fn prepare(
        memory,
        at: Place,
        messages: Messages,
        /// The operator's instructions, for this call only.
        pin: Option<Vec<String>>,
        /// The application's id for each message.
        ids: Option<Vec<Option<String>>>,
        /// When each message was written.
        times: Option<Vec<Option<Moment>>>,
    ) -> Rewritten {
        let mut at = at.pinning(pin);
        at.options.ids = ids.unwrap_or_default();
        at.options.times = times.into_iter().flatten().map(|time| Some(time?.0)).collect();
        Ok(Rewritten::new(memory.prepare_node(at.address(), messages.json(), &at.options)?, &messages))
    }

    /// Learns from one message, and gives the turn.
    fn observe(
        memory,
        at: Place,
        /// The message.
        text: String,
        /// Who wrote it. The user, when unset.
        role: Option<Role>,
        /// The application's id for it. Sent again under its id it counts once, and with other words it is an edit.
        id: Option<String>,
        /// The operator's instructions, for this call only.
        pin: Option<Vec<String>>,
    ) -> Turn {
        let mut at = at.pinning(pin);
        (at.options.role, at.options.id) = (role.unwrap_or_default(), id);
        memory.observe(at.address(), &text, &at.options)
    }

    /// Gives the turn that a draft would make, and changes nothing.
    fn preview(
        memory,
        at: Place,
        /// The draft.
        text: String,
        /// The operator's instructions, for this call only.
        pin: Option<Vec<String>>,
    ) -> Turn {
        let at = at.pinning(pin);
        memory.preview(at.address(), &text, &at.options)
    }

    /// Reads one message, and stores nothing.
    fn analyze(
        memory,
        /// The message.
        text: String,
        now: Clock,
    ) -> Analysis {
        memory.analyze(&text, &Options { now: now.0, ..Options::default() })
    }

    /// Gives the list or the body with a fixed memorandum. Nothing is learnt or stored.
    fn inject(
        memory,
        messages: Messages,
        /// The lines of the memorandum.
        instructions: Vec<String>,
    ) -> Value {
        Ok(memory.inject_node(messages.json(), &instructions)?.build())
    }

    /// Gives the facts that the memorandum would hold for a question, best first.
    fn recall(
        memory,
        at: Place,
        /// What the user might ask.
        question: String,
    ) -> Vec<Kept<Fact>> {
        memory.recall(at.address(), &question, &at.options)
    }

    /// Gives the facts and the notes that bear on a question, best first.
    fn search(
        memory,
        at: Place,
        /// A question, or a few words.
        question: String,
        /// The most to give: 10 when unset.
        limit: Option<usize>,
    ) -> Vec<Found> {
        memory.search(at.address(), &question, limit.unwrap_or(SEARCH_LIMIT), &at.options)
    }

    /// Gives every live fact, oldest first.
    fn facts(memory, at: Place) -> Vec<Kept<Fact>> {
        memory.facts(at.address(), &at.options)
    }

    /// Gives the user's own sentences that are kept, oldest first.
    fn notes(memory, at: Place) -> Vec<Kept<Note>> {
        memory.notes(at.address(), &at.options)
    }

    /// Gives the values that a fact has had, oldest first.
    fn history(
        memory,
        at: Place,
        /// The fact's id.
        id: String,
    ) -> Vec<Kept<Fact>> {
        memory.history(at.address(), &id, &at.options)
    }

    /// Gives the instructions in force: with a user and no session, those that last.
    fn instructions(memory, at: Place) -> Vec<Kept<Instruction>> {
        memory.instructions(at.address(), &at.options)
    }

    /// Keeps any sentence, outside any turn, and gives the facts in it.
    fn remember(
        memory,
        at: Place,
        /// The sentence, as the user would say it.
        text: String,
    ) -> Vec<Kept<Fact>> {
        memory.remember(at.address(), &text, &at.options)
    }

    /// Sets or lifts instructions, outside any turn, and gives those that it set.
    fn instruct(
        memory,
        at: Place,
        /// How the assistant should reply.
        text: String,
    ) -> Vec<Kept<Instruction>> {
        memory.instruct(at.address(), &text, &at.options)
    }

    /// Erases what one of `target`, `id` and `scope` names, and gives how many items went.
    fn forget(
        memory,
        at: Place,
        /// Words that name what to erase.
        target: Option<String>,
        /// The id of a fact, a note or an instruction.
        id: Option<String>,
        /// The instructions, or all of the session, or with no session all of the user.
        scope: Option<Extent>,
    ) -> usize {
        let target = match (&target, &id, scope) {
            (Some(words), None, None) => Target::Matching(words),
            (None, Some(id), None) => Target::Id(id),
            (None, None, Some(Extent::All)) => Target::All,
            (None, None, Some(Extent::Instructions)) => Target::Instructions,
            _ => return Err(invalid("name one of `target`, `id`, or a `scope` of \"all\" or \"instructions\"")),
        };
        memory.forget(at.address(), target, &at.options)
    }

    /// Erases all that is stored of `user`.
    fn forget_user(memory, at: Place) -> () {
        memory.forget_user(at.address(), &at.options)
    }

    /// Settles a strict conflict, and gives whether there was one.
    fn resolve(
        memory,
        at: Place,
        /// The instruction that stands.
        side: Side,
    ) -> bool {
        memory.resolve(at.address(), side, &at.options)
    }

    /// Gives the facts that wait for a person's approval: everyone's, with no session and no user.
    fn pending(memory, at: Place) -> Vec<Pending> {
        memory.pending(at.address(), &at.options)
    }

    /// Keeps a pending fact, and gives whether it was waiting.
    fn approve(
        memory,
        at: Place,
        /// The pending fact's id.
        id: String,
    ) -> bool {
        memory.approve(at.address(), &id, &at.options)
    }

    /// Erases a pending fact, and gives whether it was waiting.
    fn reject(
        memory,
        at: Place,
        /// The pending fact's id.
        id: String,
    ) -> bool {
        memory.reject(at.address(), &id, &at.options)
    }

    /// Gives the session with all that lasts of its user, or with no session the whole user.
    fn export(memory, at: Place) -> Exported {
        memory.export(at.address(), &at.options).map(Exported)
    }

    /// Stores what `export` gave.
    fn restore(
        memory,
        at: Place,
        /// It takes the place of the session, or of the whole user.
        state: State,
    ) -> () {
        let state = match state {
            State::Object(state) => Value::Object(state).to_string(),
            State::Text(state) => state,
        };
        memory.restore(at.address(), &state, &at.options)
    }

    /// Merges in the other session of `user` that a first message is about, and gives what it found.
    fn resume(
        memory,
        at: Place,
        /// The first message.
        opening: String,
    ) -> Resumed {
        memory.resume(at.address(), &opening, &at.options)
    }

    /// Gives what the other open sessions of `user` are about, most recent first.
    fn summaries(memory, at: Place) -> Vec<Summary> {
        memory.summaries(at.address(), &at.options)
    }

    /// Does what `resume` does, with the caller's own vectors.
    fn resume_by_vector(
        memory,
        at: Place,
        /// The vector of the first message.
        opening: Vec<f32>,
        /// The text of each summary, with its vector.
        summaries: Vec<(String, Vec<f32>)>,
    ) -> Resumed {
        memory.resume_by_vector(at.address(), &opening, &summaries, &at.options)
    }

    /// Gives the faults of a system prompt and a memorandum. With an address, its instructions count too.
    fn lint(
        memory,
        at: Place,
        /// The system prompt.
        system: Option<String>,
        /// A memorandum of the caller's own.
        memorandum: Option<String>,
        /// Instructions to count as in force.
        instructions: Option<Vec<String>>,
    ) -> Vec<Finding> {
        let (draft, address) = (Draft { system, memorandum, instructions: instructions.unwrap_or_default() }, at.address());
        memory.lint(&draft, address.session.or(address.user).map(|_| address), &at.options)
    }

    /// Gives up to 200 users of whom something is stored, sorted. With `user`, only those whose id starts with it.
    fn users(memory, at: Place) -> Vec<String> {
        memory.users(at.address(), USERS_LIMIT)
    }

    /// Gives the counts by rollout arm, and the same in Prometheus's text format.
    fn metrics(memory) -> Measured {
        let metrics = memory.metrics();
        Ok(Measured { prometheus: metrics.to_prometheus(), metrics })
    }

    /// Reads the packs again and swaps them in. If one is bad, the old ones go on serving.
    fn reload(memory) -> () {
        memory.reload()
    }

    /// Gives every setting in force, but only the scheme of the store's URL.
    fn settings(memory) -> ShownSettings {
        ShownSettings::of(memory.settings())
    }
}
