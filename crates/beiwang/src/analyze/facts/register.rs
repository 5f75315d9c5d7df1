//! How far a draft is to be believed, given the kind of text that it stands in.
//!
//! In chat, a clause with no subject is about its writer. In a pasted post or a long brief for the
//! assistant it seldom is, so there a fact needs more to show for itself.

use smallvec::SmallVec;

use super::draft::{Draft, Run, Shape, Who};
use super::{Mood, Reader};
use crate::analysis::Change;
use crate::analyze::Parsed;
use crate::analyze::grammar::Role;
use crate::analyze::token::Pos;
use crate::lexicon::slot::Object;

/// Up to this length a message is taken for chat, whoever it mentions.
const CHAT_CHARS: usize = 40;
/// Past this length a message tells a story, and most of its clauses are not worth keeping.
const STORY_CHARS: usize = 64;
/// How many more words a chat message may leave unread than read.
const UNREAD_WORDS: usize = 3;
/// A longer run of words with no 的 in it is more likely a clause than a name.
const MAX_HEAD_TOKENS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Register {
    Chat,
    Story,
    /// Prose in which the writer neither appears nor asks for anything.
    Impersonal,
    /// A post, with links, hashtags or a headline.
    Published,
    /// A long text that gives the assistant a role.
    Brief,
}

impl Register {
    pub fn of(parsed: &Parsed, gives_a_role: bool) -> Self {
        let text = parsed.text;
        let is_posted = |token: &crate::analyze::token::Token| {
            token.pos == Pos::Foreign && matches!(text.char_at(token.start), '#' | 'h')
        };
        let is_personal = |role: &Role| {
            matches!(role, Role::Speaker | Role::Want | Role::Please | Role::Benefit | Role::Disposal | Role::Kin)
        };
        match text.len() {
            _ if parsed.tokens.iter().any(is_posted) => Self::Published,
            ..=CHAT_CHARS => Self::Chat,
            _ if text.char_at(0) == '【' && parsed.tokens[0].pos != Pos::Foreign => Self::Published,
            STORY_CHARS.. if gives_a_role => Self::Brief,
            _ if !parsed.roles.iter().any(is_personal) => Self::Impersonal,
            STORY_CHARS.. => Self::Story,
            _ => Self::Chat,
        }
    }
}

impl Reader<'_> {
    /// Drops the drafts that their text does not bear out.
    pub(super) fn sift(&mut self, register: Register) {
        let mut drafts = std::mem::take(&mut self.drafts);
        let is_mostly_read = register == Register::Chat && self.is_mostly_read(&drafts);
        let seeks = drafts.iter().any(|draft| self.slot(draft.slot).spec.seeks && self.is_marked(draft));
        let starts: SmallVec<[usize; 8]> = drafts.iter().take(8).map(|draft| draft.tokens.start).collect();
        drafts.retain(|draft| {
            let spec = &self.slot(draft.slot).spec;
            let is_listed =
                spec.task || spec.stative || spec.lasting || spec.single || spec.expects.is_some() || spec.asked;
            let is_required = draft.slot == self.grammar.builtin.require || spec.requirement;
            let is_clinical =
                spec.sensitive.is_some() || matches!(draft.shape, Shape::Attribute(_)) && is_listed && !is_required;
            let is_by_speaker = self.holds(draft.tokens.clone(), |role| role == Role::Speaker);
            let is_of_a_belonging = || {
                draft.object.head.clone().any(|at| {
                    self.parsed.tokens[at]
                        .word
                        .is_some_and(|word| word.whole && word.is(self.grammar.classes.belonging))
                })
            };
            let is_evident = || {
                is_clinical
                    || spec.asked
                    || is_required && (seeks || self.seeking && register == Register::Chat)
                    || is_listed && self.is_marked(draft)
                    || is_of_a_belonging() && self.is_whole(draft, &starts)
            };
            let is_believed = match register {
                Register::Chat => {
                    is_evident()
                        || is_mostly_read
                            && (self.is_whole(draft, &starts)
                                || self.is_marked(draft) && !matches!(draft.shape, Shape::Verbal))
                }
                Register::Story => {
                    is_evident()
                        && (is_clinical
                            || is_required
                            || self.spoke_in.is_some()
                            || draft.stance.requested
                            || draft.subject != Who::Speaker)
                }
                Register::Impersonal => is_clinical || spec.asked,
                Register::Published => {
                    is_by_speaker
                        && (spec.lasting
                            || spec.seeks
                            || spec.change != Change::States
                            || spec.object == Object::Optional)
                }
                Register::Brief => {
                    is_by_speaker
                        && draft.stance.modal.is_none()
                        && (spec.lasting || is_clinical)
                        && !draft.stance.requested
                }
            };
            is_believed && self.is_tidy(draft, is_listed)
        });
        self.drafts = drafts;
    }

    /// Whether a subject, a wish or a request shows whose fact it is.
    fn is_marked(&self, draft: &Draft) -> bool {
        draft.subject != Who::Speaker
            || draft.follows_speaker
            || draft.stance.requested
            || draft.stance.modal.is_some_and(|at| self.role_anywhere(at) == Role::Want)
            || self.holds(draft.tokens.clone(), |role| role == Role::Speaker)
            || self.slot(draft.slot).spec.seeks
                && self
                    .holds(draft.verb.end..draft.object.head.start.max(draft.verb.end), |role| role == Role::Determiner)
    }

    /// Whether the drafts account for a fair share of what the message states.
    fn is_mostly_read(&self, drafts: &[Draft]) -> bool {
        let is_content =
            |role: Role| role.is_nominal() || role.is_verbal() || role.is_value() || role == Role::Adjective;
        let content = |run: Run| run.filter(|&at| is_content(self.role_anywhere(at))).count();
        let plain = self.parsed.clauses.iter().filter(|clause| clause.mood == Mood::Plain);
        let stated: usize = plain.map(|clause| content(clause.tokens.clone())).sum();
        let read: usize = drafts.iter().map(|draft| content(draft.tokens.clone())).sum();
        stated <= 2 * read + UNREAD_WORDS
    }

    /// Whether the draft ends its clause, or another fact takes over where it stops.
    fn is_whole(&self, draft: &Draft, starts: &[usize]) -> bool {
        let end = draft.tokens.end;
        let after = self.parsed.roles.get(end).copied().unwrap_or(Role::End);
        !after.is_nominal() && !matches!(after, Role::Adjective | Role::Causative | Role::Say) || starts.contains(&end)
    }

    /// Whether the object reads as the name of something.
    fn is_tidy(&self, draft: &Draft, is_listed: bool) -> bool {
        let slot = self.slot(draft.slot);
        let (words, head) = (&draft.object.words, &draft.object.head);
        let is_intangible =
            head.clone().last().is_some_and(|at| self.parsed.tokens[at].is(self.grammar.classes.intangible));
        if is_intangible
            && !matches!(draft.shape, Shape::Attribute(_) | Shape::Changed(_))
            && !slot.takes(Object::Name)
            && !slot.takes(Object::Clause)
        {
            return false;
        }
        if words.is_empty() || !matches!(draft.shape, Shape::Verbal) || slot.takes(Object::Clause) {
            return true;
        }
        let has_a_verb = self.holds(head.clone(), Role::is_verbal);
        let stutters = head
            .clone()
            .skip(2)
            .any(|at| self.len(at) > 1 && (head.start..at).any(|earlier| self.folded(earlier) == self.folded(at)));
        if head.len() > MAX_HEAD_TOKENS && has_a_verb && !slot.takes(Object::Name) || stutters {
            return false;
        }
        let ends_in_a_verb = head.is_empty() || self.role_anywhere(head.end - 1).is_verbal() && head.len() == 1;
        let opens_with_a_verb = self.role_anywhere(words.start).is_verbal() && words.len() > 2;
        let is_unknown = draft.slot == self.grammar.builtin.unlisted;
        let is_anothers =
            self.holds(words.clone(), |role| matches!(role, Role::Addressee | Role::Stranger | Role::Third));
        let is_about_people =
            self.holds(head.clone(), |role| matches!(role, Role::Addressee | Role::Stranger | Role::Third));
        is_listed && !is_about_people || !(is_anothers || is_unknown && (ends_in_a_verb || opens_with_a_verb))
    }
}
