//! The part that a token can play in a clause.

use crate::EntityKind;
use crate::parse::token::Pos;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Speaker,
    Addressee,
    Third,
    Stranger,
    Kin,
    Person,
    Negator,
    Want,
    Can,
    Please,
    Adverb,
    Habit,
    Former,
    Disposal,
    Passive,
    About,
    Benefit,
    At,
    Coordinator,
    Copula,
    De,
    Aspect,
    Particle,
    Determiner,
    Connective,
    Conditional,
    Hearsay,
    Unsure,
    Interrogative,
    /// 为了: what follows is aimed at, and not yet so.
    Purpose,
    Causative,
    Say,
    Opinion,
    Chat,
    Verb,
    Attribute,
    /// A word that states a fact by itself: 头痛, 怀孕.
    Term,
    /// A verb that only the dictionary knows.
    UnlistedVerb,
    Adjective,
    Noun,
    Place,
    Time,
    /// A sum, a quantity or a duration.
    Amount,
    Mask,
    Space,
    Mark,
    /// Past the end of the clause.
    End,
}

/// The word classes that give a role. A word in several takes the first.
pub(super) const CLASSES: &[(&str, Role)] = &[
    ("speaker", Role::Speaker),
    ("addressee", Role::Addressee),
    ("third", Role::Third),
    ("stranger", Role::Stranger),
    ("kin", Role::Kin),
    ("chat", Role::Chat),
    ("negator", Role::Negator),
    ("want", Role::Want),
    ("can", Role::Can),
    ("please", Role::Please),
    ("habit", Role::Habit),
    ("former", Role::Former),
    ("adverb", Role::Adverb),
    ("disposal", Role::Disposal),
    ("passive", Role::Passive),
    ("about", Role::About),
    ("benefit", Role::Benefit),
    ("at", Role::At),
    ("coordinator", Role::Coordinator),
    ("copula", Role::Copula),
    ("de", Role::De),
    ("aspect", Role::Aspect),
    ("particle", Role::Particle),
    ("determiner", Role::Determiner),
    ("connective", Role::Connective),
    ("conditional", Role::Conditional),
    ("hearsay", Role::Hearsay),
    ("unsure", Role::Unsure),
    ("interrogative", Role::Interrogative),
    ("purpose", Role::Purpose),
    ("causative", Role::Causative),
    ("say", Role::Say),
    ("opinion", Role::Opinion),
    ("attribute", Role::Attribute),
    ("verb", Role::Verb),
    ("flaw", Role::Adjective),
    ("praise", Role::Adjective),
];

impl Role {
    /// The role of a token that no word class speaks for.
    pub(super) fn of_pos(pos: Pos, len: usize) -> Self {
        match pos {
            Pos::Verb => Self::UnlistedVerb,
            Pos::Adjective => Self::Adjective,
            // The dictionary's tag for a single character is too often that of another sense.
            Pos::Adverb | Pos::Conjunction if len > 1 => Self::Adverb,
            Pos::Entity(EntityKind::Person, _) => Self::Person,
            Pos::Entity(EntityKind::Place, _) => Self::Place,
            Pos::Entity(EntityKind::Time, _) => Self::Time,
            Pos::Entity(EntityKind::Duration | EntityKind::Money | EntityKind::Quantity, _) => Self::Amount,
            Pos::Mask => Self::Mask,
            Pos::Space => Self::Space,
            Pos::Mark | Pos::Foreign => Self::Mark,
            _ => Self::Noun,
        }
    }

    /// The words 不是我.
    pub const NOT_ME: [Self; 3] = [Self::Negator, Self::Copula, Self::Speaker];

    /// Whether `roles` end in 我说 or the like, which makes a 的话 after them a thing and no condition.
    pub fn end_in_someone_saying(roles: &[Self]) -> bool {
        matches!(roles, [.., who, Self::Say] if who.is_person())
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Time | Self::Amount)
    }

    pub fn counts(self) -> bool {
        matches!(self, Self::Determiner | Self::Amount)
    }

    pub fn is_person(self) -> bool {
        matches!(self, Self::Speaker | Self::Addressee | Self::Third | Self::Stranger | Self::Kin | Self::Person)
    }

    /// Whether it names a thing, and so can end a noun phrase.
    pub fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Place | Self::Attribute | Self::Term | Self::Kin | Self::Person)
    }

    pub fn is_verbal(self) -> bool {
        matches!(self, Self::Verb | Self::UnlistedVerb)
    }

    pub fn is_adverbial(self) -> bool {
        matches!(self, Self::Adverb | Self::Habit | Self::Former | Self::Space)
    }

    /// Whether it only joins or softens, and adds nothing to what is said.
    pub fn is_idle(self) -> bool {
        matches!(self, Self::Chat | Self::Particle | Self::Connective | Self::Space)
    }

    /// Whether a clause can start after it, or end before it.
    pub fn is_edge(self) -> bool {
        matches!(self, Self::End | Self::Mark | Self::Space | Self::Chat | Self::Particle)
    }

    /// Whether nothing more of the clause's content follows.
    pub fn is_final(self) -> bool {
        matches!(self, Self::End | Self::Particle | Self::Chat)
    }
}
