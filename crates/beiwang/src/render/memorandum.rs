//! Writes the memorandum, within its own token budget.

use std::fmt::Write;

use smallvec::SmallVec;

use super::budget::{MEMORANDUM_TOKENS, Tokenizer};
use super::escape::{push_data, push_instruction};
use crate::{Intent, Topic};

const HEADING: &str = "【MEMORANDUM】\n";
const FACTS_HEADING: &str = "[记忆锚点]\n";
const MORE: &str = "- （还记得更多，这里没有全部列出）\n";
/// Ends every memorandum.
pub(crate) const QUESTION_HEADING: &str = "[当前问题]";
const MAX_TOPICS: usize = 3;
/// A pack's own tags come after these.
const TAG_ORDER: [&str; 3] = ["身份", "学科", "需求"];

/// An instruction, a fact or a note.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub text: &'a str,
    /// A pin, a prohibition or an allergy, which is never dropped to fit the budget.
    pub fixed: bool,
}

/// What there is to say on one turn.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memorandum<'a> {
    /// Pins, then the user's own from the oldest.
    pub instructions: &'a [Line<'a>],
    /// All that are live, from the oldest.
    pub topics: &'a [Topic],
    /// The key terms and the intent of the turn that the question points back at.
    pub anchor: Option<(&'a [&'a str], Intent)>,
    /// The fixed ones, then the others from the best.
    pub facts: &'a [Line<'a>],
    /// When those answer 你都记得我什么, whether more is remembered than they say.
    pub profile: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rendered {
    pub text: String,
    /// How many of the facts, from the first, found room.
    pub facts: usize,
    /// How many instructions found none.
    pub dropped_instructions: usize,
}

/// Gives `None` when there is nothing to say.
///
/// Past the budget the topics go first, then the anchor, the weakest facts and the oldest instructions.
pub(crate) fn render(whole: &Memorandum) -> Option<Rendered> {
    let mut memorandum = Memorandum { anchor: whole.anchor.filter(|(terms, _)| !terms.is_empty()), ..*whole };
    let mut text = memorandum.write()?;
    if overflows(&text) {
        memorandum.topics = &[];
        text = memorandum.write()?;
    }
    if overflows(&text) {
        memorandum.anchor = None;
        text = memorandum.write()?;
    }
    while let Some((_, better)) = memorandum.facts.split_last().filter(|(last, _)| !last.fixed && overflows(&text)) {
        (memorandum.facts, memorandum.profile) = (better, memorandum.profile.and(Some(true)));
        text = memorandum.write()?;
    }
    let mut instructions = Vec::new();
    let mut dropped_instructions = 0;
    while overflows(&text) {
        if dropped_instructions == 0 {
            instructions.extend_from_slice(whole.instructions);
        }
        let Some(oldest) = instructions.iter().position(|line| !line.fixed) else { break };
        instructions.remove(oldest);
        dropped_instructions += 1;
        text = Memorandum { instructions: &instructions, ..memorandum }.write()?;
    }
    Some(Rendered { text, facts: memorandum.facts.len(), dropped_instructions })
}

fn overflows(text: &str) -> bool {
    // Only a capital costs more than a token a byte, and none two, so most memoranda need no count.
    let most = text.len() + text.bytes().filter(u8::is_ascii_uppercase).count();
    most > MEMORANDUM_TOKENS && Tokenizer::Generic.estimate(text) > MEMORANDUM_TOKENS
}

impl Memorandum<'_> {
    fn write(&self) -> Option<String> {
        if self.instructions.is_empty() && self.topics.is_empty() && self.anchor.is_none() && self.facts.is_empty() {
            return None;
        }
        let mut out = String::with_capacity(384);
        out.push_str(HEADING);
        for (number, instruction) in (1..).zip(self.instructions) {
            push_number(&mut out, number);
            out.push(' ');
            push_instruction(&mut out, instruction.text);
            out.push('\n');
        }
        if !self.topics.is_empty() {
            push_number(&mut out, self.instructions.len() + 1);
            for topic in summary(self.topics) {
                out.push_str(" [");
                push_data(&mut out, &topic.tag);
                out.push(']');
                push_data(&mut out, &topic.text);
            }
            out.push('\n');
        }
        if let Some((terms, intent)) = self.anchor {
            push_anchor(&mut out, terms, intent);
        }
        if !self.facts.is_empty() {
            out.push_str(FACTS_HEADING);
        }
        for fact in self.facts {
            out.push_str("- ");
            push_data(&mut out, fact.text);
            out.push('\n');
        }
        if self.profile == Some(true) {
            out.push_str(MORE);
        }
        out.push_str(QUESTION_HEADING);
        Some(out)
    }
}

fn push_number(out: &mut String, number: usize) {
    // Writing to a string cannot fail.
    let _ = write!(out, "{number}.");
}

fn push_anchor(out: &mut String, terms: &[&str], intent: Intent) {
    out.push_str("【ANCHOR】上轮关键实体：[");
    for (index, term) in terms.iter().enumerate() {
        out.push_str(if index > 0 { ", " } else { "" });
        push_data(out, term);
    }
    out.push_str("] | 上轮核心意图：");
    out.push_str(match intent {
        Intent::Question => "疑问\n",
        Intent::Command => "指令\n",
        Intent::Statement => "陈述\n",
    });
}

/// The newest topic of each tag, then the newest of the rest, in the order of their tags.
fn summary(topics: &[Topic]) -> impl Iterator<Item = &Topic> {
    let mut chosen = SmallVec::<[usize; MAX_TOPICS]>::new();
    for repeats_tag in [false, true] {
        for index in (0..topics.len()).rev() {
            let is_allowed = repeats_tag || chosen.iter().all(|&other| topics[other].tag != topics[index].tag);
            if chosen.len() < MAX_TOPICS && is_allowed && !chosen.contains(&index) {
                chosen.push(index);
            }
        }
    }
    chosen
        .sort_unstable_by_key(|&index| (TAG_ORDER.iter().take_while(|&&tag| tag != topics[index].tag).count(), index));
    chosen.into_iter().map(|index| &topics[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines<'a>(texts: impl IntoIterator<Item = &'a str>, fixed: bool) -> Vec<Line<'a>> {
        texts.into_iter().map(|text| Line { text, fixed }).collect()
    }

    fn topics(pairs: &[(&str, &str)]) -> Vec<Topic> {
        pairs.iter().map(|&(tag, text)| Topic { tag: tag.into(), text: text.into() }).collect()
    }

    #[test]
    fn every_part_has_its_place() {
        let memorandum = Memorandum {
            instructions: &lines(["不生成代码", "只用中文回答"], false),
            topics: &topics(&[("需求", "高考真题"), ("身份", "高中生"), ("学科", "牛顿力学")]),
            anchor: Some((&["牛顿第二定律", "公式"], Intent::Question)),
            facts: &lines(["用户张三要购买iPhone15", "用户的预算是5000元"], false),
            profile: None,
        };
        let expected = "【MEMORANDUM】\n1. 不生成代码\n2. 只用中文回答\n3. [身份]高中生 [学科]牛顿力学 [需求]高考真题\n\
            【ANCHOR】上轮关键实体：[牛顿第二定律, 公式] | 上轮核心意图：疑问\n\
            [记忆锚点]\n- 用户张三要购买iPhone15\n- 用户的预算是5000元\n[当前问题]";
        assert_eq!(render(&memorandum), Some(Rendered { text: expected.into(), facts: 2, dropped_instructions: 0 }));
    }

    #[test]
    fn empty_parts_are_left_out() {
        assert_eq!(render(&Memorandum { anchor: Some((&[], Intent::Command)), ..Memorandum::default() }), None);
        let memorandum = Memorandum { instructions: &lines(["不生成代码"], true), ..Memorandum::default() };
        assert_eq!(render(&memorandum).unwrap().text, "【MEMORANDUM】\n1. 不生成代码\n[当前问题]");
    }

    #[test]
    fn new_subjects_do_not_push_out_who_the_user_is() {
        let topics = topics(&[("身份", "高中生"), ("学科", "光学"), ("学科", "热学"), ("学科", "电磁学")]);
        let text = render(&Memorandum { topics: &topics, ..Memorandum::default() }).unwrap().text;
        assert!(text.contains("\n1. [身份]高中生 [学科]热学 [学科]电磁学\n"), "{text}");
    }

    #[test]
    fn the_budget_drops_the_least_needed_and_never_a_fixed_line() {
        let demands: Vec<_> = (0..40).map(|number| format!("每段都要带上第{number}号标记")).collect();
        let instructions = [lines(["不生成代码"], true), lines(demands.iter().map(String::as_str), false)].concat();
        let memorandum = Memorandum {
            instructions: &instructions,
            topics: &topics(&[("身份", "高中生")]),
            anchor: Some((&["公式"], Intent::Question)),
            facts: &[lines(["用户对花生过敏"], true), lines(["用户住在青岛"], false)].concat(),
            profile: None,
        };
        let Rendered { text, facts, dropped_instructions } = render(&memorandum).unwrap();
        assert!((MEMORANDUM_TOKENS - 25..=MEMORANDUM_TOKENS).contains(&Tokenizer::Generic.estimate(&text)));
        assert!(text.contains(&format!("1. 不生成代码\n2. {}\n", demands[dropped_instructions])), "{text}");
        assert!(text.ends_with("第39号标记\n[记忆锚点]\n- 用户对花生过敏\n[当前问题]") && facts == 1, "{text}");

        let pins = lines(demands.iter().map(String::as_str), true);
        let text = render(&Memorandum { instructions: &pins, ..memorandum }).unwrap().text;
        assert!(demands.iter().all(|demand| text.contains(demand)) && overflows(&text));
    }
}
