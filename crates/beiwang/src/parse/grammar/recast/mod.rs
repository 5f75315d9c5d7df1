//! Corrects the role of a word that its neighbours show to have another sense.

mod doubts;
mod senses;

use smallvec::SmallVec;

use super::{Classes, Grammar, Role, Slot};
use crate::lexicon::Class;
use crate::parse::token::{Pos, Token};

/// The position of each token that was recast, with the name of the rule.
pub(crate) type Recasts = SmallVec<[(usize, &'static str); 2]>;

pub(crate) struct Recast {
    pub name: &'static str,
    from: &'static [Role],
    to: Role,
    applies: fn(&Spot, &Classes) -> bool,
    /// A sentence in which it applies, and a near-miss.
    #[cfg_attr(not(test), expect(dead_code))]
    pub examples: [&'static str; 2],
}

/// Every rule, in the order of trying. The first that applies to a word wins.
pub(crate) fn rules() -> impl Iterator<Item = &'static Recast> {
    doubts::RULES.iter().chain(senses::RULES)
}

/// For each role, the rules that can change it.
pub(super) struct Index(Vec<Vec<&'static Recast>>);

impl Index {
    pub fn build() -> Self {
        let mut index = vec![Vec::new(); Role::End as usize + 1];
        rules().for_each(|rule| rule.from.iter().for_each(|&role| index[role as usize].push(rule)));
        Self(index)
    }
}

impl std::fmt::Debug for Index {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Index")
    }
}

/// A word among its neighbours, which are named by their offset from it.
struct Spot<'a> {
    grammar: &'a Grammar,
    tokens: &'a [Token<'a>],
    roles: &'a [Role],
    at: usize,
}

impl Spot<'_> {
    fn token(&self, offset: isize) -> Option<&Token<'_>> {
        self.tokens.get(self.at.wrapping_add_signed(offset))
    }

    fn role(&self, offset: isize) -> Role {
        self.roles.get(self.at.wrapping_add_signed(offset)).copied().unwrap_or(Role::End)
    }

    fn is(&self, offset: isize, class: Class) -> bool {
        self.token(offset).is_some_and(|token| token.is(class))
    }

    fn len(&self, offset: isize) -> usize {
        self.token(offset).map_or(0, Token::len)
    }

    fn pos(&self, offset: isize) -> Pos {
        self.token(offset).map_or(Pos::Mark, |token| token.pos)
    }

    fn verb(&self, offset: isize) -> Option<&Slot> {
        Some(&self.grammar.slots[self.grammar.sense(self.token(offset)?.word?).verb?])
    }

    /// Whether the word opens its clause and names a kind of person: 护士, 孕妇.
    fn opens_with_a_kind_of_person(&self) -> bool {
        self.role(-1).is_edge() && self.is_a_kind_of_person()
    }

    fn is_a_kind_of_person(&self) -> bool {
        let mut slots = self.tokens[self.at].word.into_iter().flat_map(|word| &self.grammar.sense(word).terms);
        slots.any(|&slot| self.grammar.slots[slot].action() == "be")
    }
}

impl Grammar {
    pub(super) fn recast(&self, tokens: &[Token], roles: &mut [Role]) -> Recasts {
        let mut recasts = Recasts::new();
        for at in 0..roles.len() {
            let spot = Spot { grammar: self, tokens, roles, at };
            if let Some(rule) =
                self.recasts.0[roles[at] as usize].iter().find(|rule| (rule.applies)(&spot, &self.classes))
            {
                roles[at] = rule.to;
                recasts.push((at, rule.name));
            }
        }
        recasts
    }
}
