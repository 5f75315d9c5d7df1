//! Corrects the role of a word that its neighbours show to have another sense.

use super::{Grammar, Role};
use crate::analyze::token::{Pos, Token};

impl Grammar {
    pub(super) fn recast(&self, tokens: &[Token], roles: &mut [Role]) {
        for at in 0..roles.len() {
            let role_at = |at: usize| roles.get(at).copied().unwrap_or(Role::End);
            let (token, before, after) = (&tokens[at], role_at(at.wrapping_sub(1)), role_at(at + 1));
            let is_a_verb = || token.word.is_some_and(|word| self.sense(word).verb.is_some());
            let is_owned =
                before == Role::Speaker || before == Role::De && role_at(at.wrapping_sub(2)) == Role::Speaker;
            roles[at] = match roles[at] {
                // 编号为A7, but 为我订票.
                Role::Benefit
                    if token.is(self.classes.copula)
                        && (before.is_nominal() && !after.is_person() || after.is_value()) =>
                {
                    Role::Copula
                }
                // 评价不错的酒店
                Role::Chat if after == Role::De && !before.is_edge() => Role::Adjective,
                // 亲 calls someone only at the edge of a clause: 亲子房, 喂猫.
                Role::Chat if token.len() == 1 && !before.is_edge() && after.is_nominal() => {
                    if token.pos == Pos::Verb {
                        Role::UnlistedVerb
                    } else {
                        Role::Noun
                    }
                }
                // 还房贷 and 不还 repay.
                Role::Adverb
                    if is_a_verb()
                        && (after == Role::Attribute
                            || after == Role::Aspect
                            || before == Role::Negator && after.is_edge()
                            || tokens
                                .get(at + 1)
                                .is_some_and(|next| next.is(self.classes.belonging) && after == Role::Noun)) =>
                {
                    Role::Verb
                }
                // 无发热 denies; 无糖可乐 names a thing.
                _ if token.is(self.classes.formal_negator) && (after == Role::Term || after == Role::Attribute) => {
                    Role::Negator
                }
                // 停止服用, 忘了吃药
                _ if token.is(self.classes.ceases) && matches!(after, Role::Verb | Role::Term) => Role::Negator,
                // 去日本的计划
                Role::Want | Role::Opinion | Role::Causative
                    if before == Role::De && token.len() > 1 && (after.is_edge() || after == Role::Copula) =>
                {
                    Role::Noun
                }
                // A reply may call its reader 用户, and a developer means other people by it.
                Role::Noun if token.is(self.classes.customer) && before.is_edge() && after != Role::Noun => {
                    Role::Addressee
                }
                // 没办法只好取消
                Role::Negator if token.len() > 1 && after == Role::Want && tokens[at + 1].is(self.classes.resigned) => {
                    Role::Chat
                }
                // 周末一般去爬山
                Role::Noun
                    if token.pos == Pos::TimeWord
                        && (before.is_edge() || before.is_person())
                        && !matches!(after, Role::De | Role::Noun | Role::Coordinator | Role::Copula)
                        && !after.is_edge() =>
                {
                    Role::Habit
                }
                // The dictionary's adverb in 不走高速.
                Role::Adverb
                    if token.pos == Pos::Adverb && token.word.is_none() && before.is_verbal() && after.is_edge() =>
                {
                    Role::Noun
                }
                // 请了年假
                Role::Please
                    if token.len() == 1
                        && (after == Role::Aspect
                            || matches!(after, Role::Amount | Role::Determiner)
                                && matches!(before, Role::Want | Role::Speaker | Role::Negator)) =>
                {
                    Role::UnlistedVerb
                }
                // 就是个运营
                Role::Adverb
                    if token.is(self.classes.stressed_copula)
                        && after == Role::Determiner
                        && tokens[at + 1].is(self.classes.indefinite) =>
                {
                    Role::Copula
                }
                // 除了辣的都不吃 says the opposite of what it names; 除了猫还喜欢狗 only adds.
                _ if token.value(self.classes.except) == Some("opens") => {
                    let is_total =
                        tokens[at..].iter().take(8).any(|later| later.value(self.classes.except) == Some("total"));
                    if is_total { Role::Unsure } else { Role::Adverb }
                }
                // 提到五万 raises.
                Role::Say if is_a_verb() && after == Role::Amount => Role::Verb,
                Role::Noun | Role::UnlistedVerb | Role::Adjective if is_owned && token.is(self.classes.pet) => {
                    Role::Kin
                }
                role => role,
            };
        }
    }
}
