//! Cuts the dictionary words that hide a piece of grammar: 不想, 开灯, 喝咖啡.

use super::recast::Recasts;
use super::{Grammar, Role};
use crate::lexicon::Hits;
use crate::lexicon::slot::Object;
use crate::parse::segment::JIEBA;
use crate::parse::token::{Pos, Token};
use crate::text::{Text, is_han};

impl Grammar {
    /// Loosens `tokens`, and gives the role of each.
    pub fn loosen<'l>(&self, text: &Text, hits: &Hits<'l>, tokens: &mut Vec<Token<'l>>) -> (Vec<Role>, Recasts) {
        let mut roles = Vec::with_capacity(tokens.len() + 4);
        tokens.iter_mut().for_each(|token| token.pos = self.corrected_pos(token));
        let mut loosened: Option<Vec<Token>> = None;
        for (index, token) in tokens.iter().enumerate() {
            let mut rest = *token;
            let mut halves = self.halves(text, hits, token, roles.last().copied());
            halves = halves.or_else(|| self.aspect_apart(hits, &tokens[index..], roles.last()));
            while let Some([first, second]) = halves {
                roles.push(self.role(&first));
                loosened.get_or_insert_with(|| tokens[..index].to_vec()).push(first);
                rest = second;
                halves = self.halves(text, hits, &rest, roles.last().copied());
            }
            let lists = rest.pos == Pos::Mark && text.char_at(rest.start) == '、';
            roles.push(if lists { Role::Coordinator } else { self.role(&rest) });
            loosened.iter_mut().for_each(|loosened| loosened.push(rest));
        }
        if let Some(loosened) = loosened {
            *tokens = loosened;
        }
        let recasts = self.recast(tokens, &mut roles);
        (roles, recasts)
    }

    /// The dictionary takes 超市 for a verb, and 冷笑 for a noun.
    fn corrected_pos(&self, token: &Token) -> Pos {
        let is_wrong = token.is(self.classes.part_of_speech) && token.kind().is_none();
        match is_wrong.then(|| token.value(self.classes.part_of_speech)).flatten() {
            Some("noun") => Pos::Noun,
            Some("verb") => Pos::Verb,
            _ => token.pos,
        }
    }

    /// In 买过期货 the dictionary finds 过期, and leaves one character over.
    fn aspect_apart<'l>(&self, hits: &Hits<'l>, tokens: &[Token<'l>], before: Option<&Role>) -> Option<[Token<'l>; 2]> {
        let [token, next, ..] = tokens else { return None };
        let is_miscut = before == Some(&Role::Verb)
            && token.len() == 2
            && hits.longest(token.start, self.classes.ever).is_some()
            && next.len() == 1
            && matches!(self.role(next), Role::Noun | Role::Adjective);
        let part = |range| Token::new(range, Pos::Unknown, hits);
        is_miscut.then(|| [part(token.start..token.start + 1), part(token.start + 1..token.end)])
    }

    /// Whether a verb whose object follows 对 stands just after `at`.
    fn asks_for_about(&self, hits: &Hits, at: usize) -> bool {
        let mut verbs = (at..at + 4).flat_map(|at| hits.at(at)).filter_map(|hit| self.sense(hit.word).verb);
        verbs.any(|slot| self.slots[slot].takes(Object::About))
    }

    fn halves<'l>(
        &self,
        text: &Text,
        hits: &Hits<'l>,
        token: &Token<'l>,
        before: Option<Role>,
    ) -> Option<[Token<'l>; 2]> {
        use Role::*;
        let is = |at: usize, class| hits.exact(at, at + 1).is_some_and(|word| word.is(class));
        let opaque = matches!(token.pos, Pos::Entity(..) | Pos::Quote | Pos::Foreign | Pos::Latin);
        // 好的 and 好了 are small talk only at the start of a clause: 效果好的面霜, 约好了.
        let follows = matches!(before, Some(Noun | Attribute | Adverb | Verb | UnlistedVerb));
        let closes = is(token.start + 1, self.classes.suggesting) && !is_han(text.char_at(token.end));
        let praises = is(token.start, self.classes.praise) && !closes;
        if follows && token.len() == 2 && self.role(token) == Chat && praises {
            let (first, rest) = (token.start..token.start + 1, token.start + 1..token.end);
            return Some([Token::new(first, Pos::Adjective, hits), Token::new(rest, Pos::Particle, hits)]);
        }
        // 我不对花生过敏 corrects nobody.
        if before.is_some_and(|role| role.is_person() || matches!(role, Copula | Adverb | Habit))
            && token.len() == 2
            && self.role(token) == Chat
        {
            let parts = [0, 1].map(|at| Token::new(token.start + at..token.start + at + 1, Pos::Unknown, hits));
            if parts.each_ref().map(|part| self.role(part)) == [Negator, About] && is_han(text.char_at(token.end)) {
                return Some(parts);
            }
        }
        if token.len() < 2 || opaque || token.word.is_some_and(|word| word.whole) {
            return None;
        }
        // 看电影吧, but 去书吧.
        let is_a_place = || {
            let verb = || hits.exact(token.start - 1, token.start).and_then(|word| self.sense(word).verb);
            let goes = before == Some(Verb) && verb().is_some_and(|id| self.slots[id].takes(Object::Destination));
            token.len() == 2 && (goes || before == Some(At))
        };
        if is(token.end - 1, self.classes.suggesting) && !is_han(text.char_at(token.end)) && !is_a_place() {
            let (first, rest) = (token.start..token.end - 1, token.end - 1..token.end);
            return Some([Token::new(first, Pos::Unknown, hits), Token::new(rest, Pos::Particle, hits)]);
        }
        // 我姓李
        if token.len() == 2 && is(token.start, self.classes.surnamed) && is(token.start + 1, self.classes.surname) {
            return Some([0, 1].map(|at| Token::new(token.start + at..token.start + at + 1, Pos::Noun, hits)));
        }
        let hit = hits.at(token.start).iter().find(|hit| hit.end < token.end && hit.word.whole)?;
        let first = Token { start: hit.start, end: hit.end, pos: Pos::Unknown, word: Some(hit.word) };
        let rest = Token::new(hit.end..token.end, Pos::Unknown, hits);
        let sense = rest.word.map(|word| self.sense(word));
        let second = sense.and_then(|sense| sense.role);
        let is_term = sense.is_some_and(|sense| !sense.terms.is_empty());
        let apart = match (self.role(&first), second) {
            // 买辆车, but 买门票.
            _ if before == Some(Verb) && first.is(self.classes.measure) && rest.is(self.classes.short_noun) => {
                matches!(token.pos, Pos::Numeral | Pos::Pronoun)
            }
            (Negator, Some(Want | Can | Copula | Verb | At | Term | Causative)) => true,
            // 没用过
            (Negator, None) => {
                let verb = hits.exact(rest.start, rest.end - 1).and_then(|word| self.sense(word).verb);
                verb.is_some() && (is(rest.end - 1, self.classes.ever) || is(rest.end - 1, self.classes.done))
            }
            // The rest of 开了个
            (Aspect, _) => before == Some(Verb) && token.pos == Pos::Unknown,
            (Can, Some(Verb)) => rest.is(self.classes.offer),
            (Negator, Some(Adjective)) => first.len() > 1,
            (Speaker | Addressee, Some(Want | Can | Copula | Verb | At | Kin | De | Adverb)) => true,
            (Adverb | Habit | Want | Please, Some(Want | Can | Copula | Negator | Benefit | Disposal | Causative)) => {
                true
            }
            (Adverb | Habit | Want | Please, Some(Verb)) => {
                first.len() > 1 && rest.len() == 1 && self.role(&first) == Want
                    || !matches!(token.pos, Pos::Noun | Pos::PersonTag | Pos::PlaceTag)
            }
            (Benefit | Disposal, Some(Speaker)) | (Adverb, Some(Adjective)) => true,
            (Adverb, None) => first.len() > 1 && token.pos != Pos::Adverb,
            (Interrogative, _) => token.pos == Pos::Pronoun || first.len() > 1,
            // 冰箱里
            (Noun, _) if rest.is(self.classes.locative) => first.len() > 1,
            // 托福考|了
            (Noun | Term, Some(Verb)) if is(token.end, self.classes.done) || is(token.end, self.classes.finished) => {
                first.len() > 1
            }
            // 把药都停了
            (Noun, Some(Adverb)) => first.is(self.classes.short_noun) && rest.is(self.classes.regardless),
            (Noun, Some(Causative)) => first.is(self.classes.pet),
            // 我对虾过敏 is not about prawns called 对虾.
            (About, _) => before != Some(About) && self.asks_for_about(hits, token.end),
            (Verb | Term, Some(Aspect)) => true,
            // 开了个, 爱吃鱼
            (Verb, None) if first.len() == 1 && rest.len() == 2 && is(rest.start, self.classes.done) => {
                [self.classes.measure, self.classes.article].iter().any(|&class| is(rest.start + 1, class))
            }
            (Verb, None) if rest.len() == 2 && is(rest.start, self.classes.separable) => {
                is(rest.start + 1, self.classes.short_noun)
            }
            (Verb, Some(Verb))
                if self.sense(hit.word).verb.is_some_and(|slot| self.slots[slot].takes(Object::Activity)) =>
            {
                true
            }
            (Verb, Some(At)) => rest.is(self.classes.complement),
            (Verb, _) if first.is(self.classes.separable) => {
                let expects_verb = matches!(before, Some(Speaker | Want | Can | Please | Negator | Habit | Adverb | Kin | At | Verb | Copula))
                        || token.pos != Pos::Noun && before.is_none_or(Role::is_edge)
                        // 一喝咖啡就…
                        || text.char_before(token.start) == '一' && is(token.end, self.classes.then);
                is_term
                    || rest.is(self.classes.short_noun)
                    || (token.pos != Pos::Noun && (rest.is(self.classes.complement) || rest.is(self.classes.measure)))
                    || second == Some(Determiner)
                    || (expects_verb
                        || before == Some(Benefit)
                        || before.is_none_or(Role::is_edge) && !rest.is(self.classes.noun_ending))
                        && before != Some(Verb)
                        && rest.is(self.classes.measure)
                        && is_han(text.char_at(token.end))
                    || (expects_verb && rest.len() > 1 && JIEBA.has_word(text.folded(rest.range())))
            }
            // No noun follows 不, so 回老家 is none.
            (Verb, _) if first.len() == 1 => {
                token.start > 0
                    && is(token.start - 1, self.classes.not)
                    && rest.len() > 1
                    && JIEBA.has_word(text.folded(rest.range()))
            }
            (Verb, _) => is_term || rest.len() > 1,
            _ => false,
        };
        apart.then_some([first, rest])
    }
}
