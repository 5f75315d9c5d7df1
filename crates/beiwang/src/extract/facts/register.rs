//! What kind of text a message is.
//!
//! In chat, a clause with no subject is about its writer. In a pasted post or a long brief for the
//! assistant it seldom is, so there a fact needs more to show for itself.

use super::Mood;
use crate::parse::Parsed;
use crate::parse::grammar::Role;
use crate::parse::token::{Pos, Token};

/// Up to this length a message is taken for chat, whoever it mentions.
const CHAT_CHARS: usize = 40;
/// Past this length a message tells a story, and most of its clauses are not worth keeping.
const STORY_CHARS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Register {
    Chat,
    /// A long message that leads up to a question or a request.
    Story,
    /// Prose that asks for nothing.
    Musing,
    /// Prose in which the writer neither appears nor asks for anything.
    Impersonal,
    /// A post, with links, hashtags, a headline or words for an audience.
    Published,
    /// A long text that gives the assistant a role.
    Brief,
}

impl Register {
    pub fn of(parsed: &Parsed, gives_a_role: bool) -> Self {
        let text = parsed.text;
        let is_posted = |token: &Token| token.pos == Pos::Foreign && matches!(text.char_at(token.start), '#' | 'h');
        let is_personal = |role: &Role| {
            matches!(role, Role::Speaker | Role::Want | Role::Please | Role::Benefit | Role::Disposal | Role::Kin)
        };
        match text.len() {
            _ if parsed.hits.any(parsed.grammar.classes.audience) || parsed.tokens.iter().any(is_posted) => {
                Self::Published
            }
            ..=CHAT_CHARS => Self::Chat,
            _ if text.char_at(0) == '【' && parsed.tokens[0].pos != Pos::Foreign => Self::Published,
            STORY_CHARS.. if gives_a_role => Self::Brief,
            _ if !parsed.roles.iter().any(is_personal) => Self::Impersonal,
            _ if !asks_for_something(parsed) => Self::Musing,
            STORY_CHARS.. => Self::Story,
            _ => Self::Chat,
        }
    }
}

/// Whether it ends in a question, or has a request or a wish of the speaker's anywhere.
pub(super) fn asks_for_something(parsed: &Parsed) -> bool {
    let requests = |pair: &[Role]| {
        matches!(pair, [Role::Please, _] | [Role::Benefit, Role::Speaker] | [Role::Speaker | Role::Mark, Role::Want])
    };
    parsed.clauses.iter().rev().take(2).any(|clause| clause.mood == Mood::Question)
        || parsed.roles.first() == Some(&Role::Want)
        || parsed.roles.windows(2).any(requests)
}
