//! Whether a message is talk at all. A headline, a title or a search phrase has nobody behind it.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::words::Words;

/// With this many words that no pack knows, and none of talk, a message is about the world.
const HEADLINE_WORDS: usize = 3;

/// 预订明天北京到上海的机票 is an order, and 乌鲁木齐成人高考网上报名指南 is not.
pub(super) fn is_no_headline(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (near, spec) = (s.passage.words.around(s.frame.tokens.start), &draft.slot.spec);
    let is_an_order = s.frame.verb.start == near.skip(0, Role::is_adverbial)
        && (spec.task || draft.slot.is_an_attitude())
        && near.parsed.clauses.len() == 1;
    // A symptom among other words needs a second sign of illness: not 大盘上攻乏力.
    let is_medical =
        |&at: &usize| near.is(at, near.classes.body_part) || near.term_slots(at..at + 1).any(Slot::is_health);
    let is_a_complaint = || !draft.is_mention || near.run.clone().filter(is_medical).nth(1).is_some();
    // 现居上海 从事外贸 喜欢跑步
    let is_a_profile = spec.lasting
        && s.frame.topic.is_empty()
        && near.role(0) == Role::Verb
        && near.verb(0).is_some_and(|it| it.spec.stative);
    is_an_order
        || is_a_profile
        || spec.asked
        || s.passage.is_a_reply
        || draft.slot.is_health() && is_a_complaint()
        || near.run.clone().any(|at| is_of_talk(&near, at))
        || near.run.clone().filter(|&at| near.is_strange(at)).count() < HEADLINE_WORDS
}

/// 花生过敏 症状 图片 says of nobody that they have it.
pub(super) fn is_no_search_phrase(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let near = s.passage.words.around(s.frame.tokens.start);
    let is_looked_up =
        |at: usize| near.ends_in(at, near.classes.looked_up) && matches!(near.role(at + 1), Role::Space | Role::End);
    draft.slot.spec.asked
        || s.verb().is_some() && !s.frame.object.is_empty()
        || !near.parsed.hits.any(near.classes.looked_up)
        || !near.has_any(Role::Space)
        || !(draft.tokens.end..near.run.end).any(is_looked_up)
        || near.run.clone().any(|at| is_of_talk(&near, at) || near.role(at).is_value())
}

fn is_of_talk(words: &Words, at: usize) -> bool {
    let classes = words.classes;
    match words.role(at) {
        Role::Speaker | Role::Addressee | Role::Please | Role::Benefit | Role::Particle | Role::Chat => true,
        Role::Aspect | Role::Habit | Role::Interrogative | Role::Determiner | Role::Disposal | Role::De => true,
        Role::Negator => at == 0,
        // 是 is speech, and 为 or 成为 is print.
        Role::Copula => words.len(at) == 1 && !words.is(at, classes.towards),
        Role::Want => at == 0 || words.is(at, classes.desire),
        Role::Kin => at == 0 && !words.is(at, classes.outsider),
        Role::Time => at == 0 && words.spells(at..at + 1, classes.from_today),
        Role::Mark => matches!(words.folded(at), "," | "。" | "!"),
        role => role == Role::Noun && words.is_article(at),
    }
}
