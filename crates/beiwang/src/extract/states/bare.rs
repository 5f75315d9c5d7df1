//! Whether an ending that names no thing, such as 不吃了 or 现在好了, is about the fact that was said last.

use crate::Str;
use crate::model::{Context, Ending};
use crate::parse::Parsed;
use crate::parse::grammar::Role;

/// It may answer the assistant, go with another clause, or hold only for now: 外卖太难吃了，不吃了.
pub(super) fn may_be_of_something_else(parsed: &Parsed, context: &Context, ending: &Ending) -> bool {
    let (words, classes) = (parsed.words(0..parsed.tokens.len()), &parsed.grammar.classes);
    let own = words.run_of(parsed.text.range(ending.span));
    let near = words.around(own.start).run;
    let sets_a_scene = |at: usize| {
        let role = words.role(at);
        role == Role::Time || role.is_nominal() && !words.is(at, classes.body_part)
    };
    let may_answer = |question: &Str| ending.names.first().is_none_or(|name| asks_of_another(parsed, question, name));
    context.questions.iter().any(may_answer)
        || (near.start..own.start).any(sets_a_scene)
        || words.has(own.end..near.end, classes.once_more)
}

/// 还疼吗 and 有效吗 ask about the fact. 牙还疼吗, 今天吃吗 and 再来一碗吗 may not.
fn asks_of_another(parsed: &Parsed, question: &str, name: &str) -> bool {
    let (lexicon, classes) = (parsed.lexicon, &parsed.grammar.classes);
    let is_a_verb = lexicon.word(name).is_some_and(|word| parsed.grammar.sense(word).verb.is_some());
    let points_elsewhere = |c: &str| lexicon.lists(c, classes.body_part) || lexicon.lists(c, classes.once_more);
    is_a_verb && question.contains(name)
        || question.split(name).any(|part| !parsed.themes.of(part).is_empty())
        || question.matches(|_| true).any(points_elsewhere)
}
