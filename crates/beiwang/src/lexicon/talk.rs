//! What the rules about a conversation give: a change of voice.

use serde::Deserialize;

/// What a match says of who is speaking. `parse::voice` works out how far that reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Signal {
    /// The clause sets a task. In a long message, so does what follows.
    Task,
    /// It orders a piece of writing, which what follows describes.
    Writing,
    /// It orders work on a text, which follows it, or else precedes it, or else is the next message.
    Editing,
    MaterialFollows,
    MaterialPrecedes,
    /// After a task, the user speaks for themselves again.
    Resume,
    /// The message was written for other readers.
    Post,
    /// The message is a set problem, if it asks and is not about the user.
    Exercise,
    /// The sentence is code, or a line of a transcript.
    Code,
    /// The rest of the sentence is someone else's words.
    Quotation,
    /// Someone else's words follow, up to the closing bracket.
    Reply,
    /// The rest of the sentence is a condition and what would follow from it.
    Condition,
    /// The rest of the message is made up.
    Fiction,
    Fear,
    /// The clause is not meant literally.
    Jest,
    /// Nor was the sentence before it.
    Retraction,
    /// A role-play starts, and runs on into later messages.
    Play,
    /// It pauses for this message.
    Aside,
    /// It ends.
    Earnest,
    /// The match asks for the words beside it to be remembered.
    Pin,
}
