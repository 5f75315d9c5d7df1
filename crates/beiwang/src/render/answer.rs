//! The words with which a question and its answer are put together.

/// The user, in a restated answer.
pub(crate) const SELF: &str = "我";

/// How an answer's note begins.
pub(crate) fn asked<'a>(questions: impl Iterator<Item = &'a str>) -> String {
    format!("（问：{}？）", questions.collect::<Vec<_>>().join("？"))
}

/// The byte after the question that `note` opens with, or zero.
pub(crate) fn end_of_asked(note: &str) -> usize {
    let has_one = |&end: &usize| note.starts_with('（') && note[..end].contains("（问：");
    note.find("？）").filter(has_one).map_or(0, |end| end + "？）".len())
}

/// 抽不抽烟 as 抽烟吗. The dictionary cuts the first form in too many ways.
pub(crate) fn with_one_verb(question: &str) -> String {
    let chars: Vec<char> = question.chars().collect();
    let repeats = |&(at, length): &(usize, usize)| {
        let verb = &chars[at - length..at];
        matches!(chars[at], '不' | '没') && chars[at + 1..].starts_with(verb) && !matches!(verb, ['是' | '有'])
    };
    match (1..chars.len()).flat_map(|at| [(at, at.min(2)), (at, 1)]).find(repeats) {
        Some((at, length)) => {
            let words: String = chars[..at - length].iter().chain(&chars[at + 1..]).collect();
            format!("{}吗", words.trim_end_matches(['呢', '啊', '呀']))
        }
        None => question.to_owned(),
    }
}

/// The user's pet or relation, as a subject.
pub(crate) fn of_the_user(whom: &str, is_a_pet: bool) -> String {
    format!("{}{whom}", if is_a_pet { "我家" } else { SELF })
}

/// `template` with its subject and its value.
pub(crate) fn sentence(subject: &str, template: &str, value: &str) -> String {
    format!("{subject}{}", template.replacen("{}", value, 1))
}

/// The template that gives `attribute` a value.
pub(crate) fn having(attribute: &str) -> String {
    format!("的{attribute}是{{}}")
}

/// What a predicate tells of, which decides between 没 and 不.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Event,
    /// 怀孕 or 抽烟, for which the user's own word decides.
    State,
    Habit,
}

/// The denial of a statement whose predicate starts after `lead`, by a user who said `no`.
pub(crate) fn denied(lead: &str, predicate: &str, aspect: Aspect, no: &str) -> String {
    let is_state = aspect == Aspect::State && no.contains('没') && !predicate.starts_with("过敏");
    let is_had = is_state || aspect == Aspect::Event || predicate.starts_with(['有', '在']);
    format!("{lead}{}{}", if is_had { '没' } else { '不' }, predicate.trim_end_matches('了'))
}
