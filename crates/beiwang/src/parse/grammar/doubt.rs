//! Words that keep their clause from stating anything, but only in certain company.

use super::{Grammar, Role};
use crate::parse::token::Token;

impl Grammar {
    pub(super) fn casts_doubt(&self, token: &Token, roles: &[Role], at: usize) -> bool {
        let Some(word) = token.word else { return false };
        let (classes, role) =
            (&self.classes, |offset| roles.get(at.wrapping_add_signed(offset)).copied().unwrap_or(Role::End));
        match roles[at] {
            // 我怕我过敏, but 我怕我妈.
            _ if word.is(classes.fear) => role(1) == Role::Speaker && !matches!(role(2), Role::De | Role::Kin),
            // 都快得心脏病了
            Role::Adverb if word.is(classes.nearly) => matches!(role(1), Role::Verb | Role::Term | Role::Want),
            // 买苹果还不如买华为
            Role::Adverb if word.is(classes.rather) => {
                role(-1).is_nominal() || role(-1) == Role::Adverb && role(-2).is_nominal()
            }
            // 不是所有海鲜我都过敏
            Role::Determiner if word.is(classes.universal) => (role(-2), role(-1)) == (Role::Negator, Role::Copula),
            // 没有一天不头疼, 没有一个医生说我有哮喘
            Role::Negator if self.sense(word).verb.is_some() => {
                matches!(role(1), Role::Amount | Role::Determiner)
                    && (role(2) == Role::Negator || matches!(role(3), Role::Say | Role::Opinion))
            }
            _ => false,
        }
    }
}
