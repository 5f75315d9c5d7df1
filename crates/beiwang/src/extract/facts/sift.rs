//! How far each draft is to be believed, given the kind of text that it stands in.

use smallvec::SmallVec;

use super::draft::{Draft, Run, Shape, Who};
use super::implied::IMPLIED;
use super::register::{Register, asks_for_something};
use super::{Mood, Reader};
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

/// In a message this short, every clause is to the point.
const SHORT_CHARS: usize = 28;
const SHORT_CLAUSES: usize = 3;
/// How many more words a chat message may leave unread than read.
const UNREAD_WORDS: usize = 3;

/// What holds of the whole message.
struct Message {
    register: Register,
    is_short: bool,
    is_mostly_read: bool,
    asks: bool,
    /// Somebody in it is looking for something.
    seeks: bool,
    /// Where the first drafts start.
    starts: SmallVec<[usize; 8]>,
}

impl Reader<'_> {
    /// Drops the drafts that their text does not bear out.
    pub(super) fn sift(&mut self, register: Register) {
        let (parsed, mut drafts) = (self.parsed, std::mem::take(&mut self.drafts));
        let is_short = parsed.text.len() <= SHORT_CHARS
            && parsed.clauses.len() <= SHORT_CLAUSES
            && parsed.tokens.iter().all(|token| token.pos != Pos::Foreign);
        let message = Message {
            register,
            is_short,
            is_mostly_read: is_short || self.is_mostly_read(&drafts),
            asks: asks_for_something(parsed),
            seeks: drafts.iter().any(|draft| self.slot(draft.slot).spec.seeks && self.is_marked(draft)),
            starts: drafts.iter().take(8).map(|draft| draft.tokens.start).collect(),
        };
        let seeks = |drafts: &[Draft]| drafts.iter().any(|draft| self.slot(draft.slot).spec.seeks);
        let sought = seeks(&drafts);
        drafts.retain(|draft| self.is_believed(draft, &message));
        // Requirements fall with the search that they describe.
        if sought && !seeks(&drafts) && !message.asks {
            drafts.retain(|draft| draft.slot != self.grammar.builtin.require);
        }
        self.drafts = drafts;
    }

    fn is_believed(&self, draft: &Draft, message: &Message) -> bool {
        let spec = &self.slot(draft.slot).spec;
        let is_listed =
            spec.task || spec.stative || spec.lasting || spec.single || spec.expects.is_some() || spec.asked;
        let is_required = draft.slot == self.grammar.builtin.require || spec.requirement;
        let is_clinical =
            spec.sensitive.is_some() || matches!(draft.shape, Shape::Attribute(_)) && is_listed && !is_required;
        let is_by_speaker = self.holds(draft.tokens.clone(), |role| role == Role::Speaker);
        let is_wished =
            draft.stance.requested || draft.stance.modal.is_some_and(|at| self.role_anywhere(at) == Role::Want);
        let is_whole = || self.is_whole(draft, &message.starts);
        let is_of_a_belonging = || {
            let belonging = self.grammar.classes.belonging;
            let mut words = draft.object.head.clone().filter_map(|at| self.parsed.tokens[at].word);
            words.any(|word| word.whole && word.is(belonging)) && is_whole()
        };
        let is_evident = || {
            is_clinical
                || spec.asked
                || is_required
                    && (message.seeks || self.seeking && message.register == Register::Chat && message.is_mostly_read)
                || is_listed
                    && self.is_marked(draft)
                    && (message.asks || message.is_mostly_read || is_by_speaker && is_whole())
                || is_of_a_belonging()
        };
        let is_believed = match message.register {
            _ if draft.rule == IMPLIED && !message.is_short => false,
            _ if draft.slot == self.grammar.builtin.unlisted
                && !(message.is_short || is_by_speaker && is_wished || message.is_mostly_read) =>
            {
                false
            }
            Register::Chat => {
                let is_owned = is_listed || message.is_short || self.is_marked(draft) && message.asks;
                is_evident()
                    || message.is_mostly_read
                        && is_owned
                        && (is_whole() || self.is_marked(draft) && !matches!(draft.shape, Shape::Verbal))
            }
            Register::Story => {
                is_evident()
                    && (is_clinical
                        || is_required && message.seeks
                        || draft.follows_speaker
                        || is_wished
                        || draft.subject != Who::Speaker && self.spoke_in.is_some())
            }
            Register::Musing if message.is_mostly_read => is_evident() && (is_clinical || is_whole()),
            Register::Musing => is_by_speaker && (is_clinical || is_of_a_belonging()),
            Register::Impersonal => {
                is_clinical && is_whole() && message.is_mostly_read || message.asks && (is_clinical || spec.asked)
            }
            Register::Published => {
                is_by_speaker && (is_clinical || spec.seeks && is_wished && is_whole() && message.is_mostly_read)
            }
            Register::Brief => {
                is_by_speaker
                    && draft.stance.modal.is_none()
                    && (spec.lasting || is_clinical)
                    && !draft.stance.requested
            }
        };
        is_believed && self.is_tidy(draft, is_listed)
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
        !after.is_nominal() && !matches!(after, Role::Adjective | Role::Causative | Role::Say)
            || starts.contains(&end)
            || draft.negated && self.folded(end - 1) == "了"
    }
}
