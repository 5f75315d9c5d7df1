//! Occasions that come again and again, so that an order for one of them stands with no 以后.

use std::ops::Range;

use super::cues::{Cue, Cued, Stop};
use crate::lexicon::Hit;
use crate::parse::grammar::Role;

/// What shows that words are an occasion.
#[derive(Clone, Copy)]
pub(super) struct Occasion<'a> {
    /// The order is in the words after it.
    pub mark: Hit<'a>,
    /// Whether only the assistant can be meant, so that the order needs no word of speech.
    pub is_of_its_work: bool,
}

impl<'a> Cued<'a> {
    /// Whether the message has a word that any occasion needs.
    pub fn may_have_an_occasion(&self, cues: Cue) -> bool {
        let (hits, classes) = (self.parsed.hits, &self.parsed.grammar.classes);
        hits.any(classes.whenever)
            || hits.any(classes.comes_up)
            || cues.has(Cue::CONSULTING | Cue::CUSTOM)
            || cues.has(Cue::SERVING | Cue::WORKING) && cues.has(Cue::BAN)
    }

    /// The occasion that the clause at `chars` opens with.
    pub fn occasion(&self, chars: &Range<usize>) -> Option<Occasion<'a>> {
        let classes = &self.parsed.grammar.classes;
        let hits = self.parsed.hits.within(chars.clone()).iter();
        let mut words = hits.filter(|hit| hit.end <= chars.end && self.is_whole(hit));
        words.find_map(|&mark| {
            let (before, cues) = (chars.start..mark.start, self.of(&mark));
            let is_of_its_work = match () {
                // 批改作文时, 当我发图片时
                () if mark.word.is(classes.whenever) => {
                    let is_served = self.opens_with_work(&before, Cue::SERVING);
                    (is_served || self.opens_with_work(&before, Cue::WORKING) || self.any(&before).has(Cue::CUSTOM))
                        .then_some(is_served)?
                }
                // 下单之前先问我
                () if cues.has(Cue::CONSULTING) && !before.is_empty() => true,
                // 聊到股票就提醒我, 我发英文你就翻译
                () if before.is_empty() && (mark.word.is(classes.comes_up) || cues.has(Cue::CUSTOM)) => {
                    let then = self.tokens(chars).iter().find(|word| word.is(classes.then))?;
                    self.any(&(then.end..chars.end)).has(Cue::FOR_ME | Cue::SPEECH | Cue::WORKING).then_some(false)?
                }
                // 推荐电影不要剧透, where 推荐部电影 and 推荐餐厅不要太远 ask for one.
                () if cues.has(Cue::BAN)
                    && !self.opens(&(mark.end..chars.end), Cue::DEGREE)
                    && matches!(self.roles(&before), [_, Role::Noun])
                    && !self.tokens(&before)[1].is(classes.locative) =>
                {
                    let is_served = self.opens_with_work(&before, Cue::SERVING);
                    (is_served || self.opens_with_work(&before, Cue::WORKING)).then_some(is_served)?
                }
                () => return None,
            };
            Some(Occasion { mark, is_of_its_work })
        })
    }

    /// Whether `condition` is one that comes again and again in a conversation.
    pub fn recurs(&self, condition: &Range<usize>) -> bool {
        self.any(condition).has(Cue::CUSTOM)
            || self.parsed.hits.longest(condition.start, self.parsed.grammar.classes.comes_up).is_some()
            || self.occasion(condition).is_some()
    }

    /// Whether `chars` name a kind of `work`, and no one piece of it: 讲历史, 帮我润色.
    fn opens_with_work(&self, chars: &Range<usize>, work: Cue) -> bool {
        let names_work = |stop: &Stop| {
            let favour = self.word(stop.at..chars.end, Cue::HELP).filter(|it| it.at < chars.end);
            let deed = favour.map_or(stop.at, |it| it.at)..chars.end;
            let is_particular = |role: &Role| matches!(role, Role::Aspect | Role::Determiner | Role::Third);
            !stop.cues.has(Cue::NEGATED | Cue::ONCE | Cue::WISH)
                && (self.opens(&deed, work) || favour.is_some() && self.opens(&deed, Cue::WORKING | Cue::TASK))
                && !self.roles(&deed).iter().any(is_particular)
        };
        self.lead(chars.clone(), Cue::NONE).iter().any(names_work)
    }
}
