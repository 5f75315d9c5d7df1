//! Corrects the role of a word that its neighbours show to have another sense.

use super::{Grammar, Role};
use crate::parse::token::{Pos, Token};

impl Grammar {
    pub(super) fn recast(&self, tokens: &[Token], roles: &mut [Role]) {
        for at in 0..roles.len() {
            let role_at = |at: usize| roles.get(at).copied().unwrap_or(Role::End);
            let (token, before, after) = (&tokens[at], role_at(at.wrapping_sub(1)), role_at(at + 1));
            let is_a_verb = || token.word.is_some_and(|word| self.sense(word).verb.is_some());
            let is_owned =
                before == Role::Speaker || before == Role::De && role_at(at.wrapping_sub(2)) == Role::Speaker;
            let is_a_quality = |at: usize| {
                role_at(at + 1) == Role::De
                    && (role_at(at) == Role::Adjective || role_at(at) != Role::Verb && tokens[at].len() == 1)
            };
            roles[at] = match roles[at] {
                _ if self.casts_doubt(token, roles, at) => Role::Unsure,
                // 编号为A7, but 为我订票.
                Role::Benefit
                    if token.is(self.classes.copula)
                        && (before.is_nominal() && !after.is_person() || after.is_value()) =>
                {
                    Role::Copula
                }
                Role::Can if token.is(self.classes.demonstrative) && before.is_edge() && after == Role::Noun => {
                    Role::Determiner
                }
                Role::Verb | Role::UnlistedVerb
                    if token.is(self.classes.escort)
                        && (before.is_edge() || matches!(before, Role::Please | Role::Addressee | Role::Kin))
                        && after == Role::Speaker
                        && matches!(role_at(at + 2), Role::Disposal | Role::Verb) =>
                {
                    Role::Benefit
                }
                // 返回结果, 化验的结果
                Role::Connective if token.is(self.classes.authority) && (before.is_verbal() || before == Role::De) => {
                    Role::Noun
                }
                // The 并 of 对尘螨并不过敏 only stresses the denial.
                Role::Connective if token.len() == 1 && after == Role::Negator && before.is_nominal() => Role::Adverb,
                // 要不吵的 and 最好要不收门票 deny, unlike 要不换个便宜的.
                Role::Chat
                    if token.word.is_some_and(|word| word.text.ends_with('不'))
                        && (matches!(before, Role::Want | Role::Noun) || is_a_quality(at + 1)) =>
                {
                    Role::Negator
                }
                // 之前是程序员, 之前住上海
                Role::Habit
                    if token.is(self.classes.setting)
                        && (after == Role::Copula || after == Role::Verb && self.holds_one_state(&tokens[at + 1])) =>
                {
                    Role::Former
                }
                // 护士给我打了一针 is about a nurse, and 孕妇不能吃 about any.
                Role::Term if before.is_edge() && self.names_a_kind_of_person(token) => {
                    let verb = at + 1 + usize::from(matches!(after, Role::Negator | Role::Habit | Role::Adverb));
                    match (role_at(verb), role_at(verb + 1)) {
                        (
                            Role::Benefit
                            | Role::Causative
                            | Role::Coordinator
                            | Role::Want
                            | Role::UnlistedVerb
                            | Role::Disposal,
                            Role::Speaker,
                        )
                        | (Role::Say, _) => Role::Kin,
                        (Role::Can, _) if after == Role::Negator => Role::Stranger,
                        (Role::Verb, _) if tokens[at + 1].value(self.classes.except) == Some("total") => Role::Stranger,
                        _ => Role::Term,
                    }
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
                _ if token.is(self.classes.ceases) && matches!(after, Role::Verb | Role::Term | Role::Disposal) => {
                    Role::Negator
                }
                // 最好的歌
                Role::Want if after == Role::De && !is_a_verb() && token.pos == Pos::Adjective => Role::Adjective,
                // 去日本的计划
                Role::Want | Role::Opinion | Role::Causative
                    if before == Role::De && token.len() > 1 && (after.is_edge() || after == Role::Copula) =>
                {
                    Role::Noun
                }
                // The 得 of 疼得睡不着 leads to a result, and says nothing of duty.
                Role::Want
                    if token.is(self.classes.needs_its_kind)
                        && matches!((before, after), (Role::Adjective | Role::UnlistedVerb, Role::Term)) =>
                {
                    Role::Adverb
                }
                // 健身计划
                Role::Want if token.is(self.classes.vague) && before == Role::Term && after.is_edge() => Role::Noun,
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
                        && (before.is_edge() || before.is_person() || before == Role::Habit)
                        && !matches!(after, Role::De | Role::Noun | Role::Coordinator | Role::Copula)
                        && !after.is_edge() =>
                {
                    Role::Habit
                }
                // The dictionary's adverb in 不走高速.
                Role::Adverb
                    if token.pos == Pos::Adverb
                        && token.word.is_none()
                        && (before.is_verbal() || before.is_nominal() || before == Role::De)
                        && after.is_edge() =>
                {
                    Role::Noun
                }
                // 请了年假
                Role::Please
                    if token.len() == 1
                        && (after == Role::Aspect
                            || matches!(after, Role::Amount | Role::Determiner | Role::Term)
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
                Role::Determiner
                    if token.is(self.classes.occasion) && matches!(after, Role::Verb | Role::Negator | Role::Want) =>
                {
                    Role::Habit
                }
                // 我点的是面, 帮我点杯咖啡
                Role::Determiner
                    if is_a_verb() && matches!(before, Role::Speaker | Role::Want | Role::Habit | Role::Please) =>
                {
                    Role::Verb
                }
                // 买一块手表, but 一块去.
                Role::Adverb
                    if matches!(token.pos, Pos::Entity(..))
                        && matches!(before, Role::Verb | Role::Want | Role::Aspect)
                        && after == Role::Noun =>
                {
                    Role::Determiner
                }
                // 投了简历: only a verb takes 了 and an object.
                Role::Noun
                    if token.len() == 1
                        && after == Role::Aspect
                        && (before.is_edge()
                            || before.is_adverbial()
                            || before.is_person()
                            || before == Role::Time)
                        && !role_at(at + 2).is_edge()
                        && !token.is(self.classes.short_noun) =>
                {
                    Role::UnlistedVerb
                }
                // 我可是会员
                Role::Connective if token.is(self.classes.stressed_copula) && before == Role::Speaker => Role::Copula,
                // 冰箱里还有鸡蛋
                Role::Coordinator
                    if is_a_verb()
                        && at > 0
                        && tokens[at - 1].is(self.classes.locative)
                        && after != Role::Determiner =>
                {
                    Role::Verb
                }
                Role::Noun
                    if token.is(self.classes.self_noun)
                        && before.is_edge()
                        && matches!(after, Role::At | Role::Verb)
                        && role_at(at + 2) == Role::Place =>
                {
                    Role::Speaker
                }
                // 喜欢养花, 买伴娘服
                Role::Verb | Role::UnlistedVerb | Role::Adjective
                    if token.len() == 1
                        && after.is_edge()
                        && (token.is(self.classes.short_noun) && before == Role::Verb && is_a_verb()
                            || token.is(self.classes.noun_ending) && before == Role::Noun) =>
                {
                    Role::Noun
                }
                // 提到五万 raises.
                Role::Say if is_a_verb() && after == Role::Amount => Role::Verb,
                Role::Noun | Role::UnlistedVerb | Role::Adjective if is_owned && token.is(self.classes.pet) => {
                    Role::Kin
                }
                role => role,
            };
        }
        self.recast_as_soon_as(tokens, roles);
    }

    fn holds_one_state(&self, verb: &Token) -> bool {
        let slot = verb.word.and_then(|word| self.sense(word).verb).map(|slot| &self.slots[slot].spec);
        slot.is_some_and(|spec| spec.single && spec.stative)
    }

    pub fn names_a_kind_of_person(&self, token: &Token) -> bool {
        let mut slots = token.word.into_iter().flat_map(|word| &self.sense(word).terms);
        slots.any(|&slot| self.slots[slot].spec.action.as_deref() == Some("be"))
    }

    /// In 一起床就头晕 and 一用就过敏 the first verb only says when the second holds.
    fn recast_as_soon_as(&self, tokens: &[Token], roles: &mut [Role]) {
        for at in 2..roles.len() {
            let is = |at: usize, word: &str| tokens[at].word.is_some_and(|listed| listed.text == word);
            if roles[at - 1].is_verbal()
                && is(at, "就")
                && tokens[at - 2].pos == Pos::Numeral
                && tokens[at - 2].len() == 1
            {
                roles[at - 2..at].fill(Role::Adverb);
            }
        }
    }
}
