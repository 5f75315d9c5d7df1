//! Chooses the facts that a question needs.

use jiff::civil::Date;
use smallvec::SmallVec;

use crate::Str;
use crate::model::{Focus, SPEAKER};
use crate::text::{fold, fold_char, is_han};

/// The newest user message.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question<'a> {
    pub folded: &'a str,
    pub focus: &'a Focus,
    /// The key terms of the turn before, which count when this one points back.
    pub earlier: &'a [&'a str],
}

/// A live fact.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Candidate<'a> {
    pub line: &'a str,
    pub subject: &'a str,
    pub slot: &'a str,
    pub item: &'a str,
    pub attribute: Option<&'a str>,
    pub object: Option<&'a str>,
    /// It is never crowded out.
    pub critical: bool,
    /// The question itself stated or corrected it.
    pub fresh: bool,
    /// From 1 when just mentioned, down to 0.
    pub weight: f64,
}

/// The places of the chosen `candidates`, which come oldest first: the critical ones, then the rest from the best.
///
/// Relevance ranks them, and weight settles ties. There are more than `limit` only when the critical
/// facts alone would fill it: all of those are kept, and so is the best answer to the question.
pub(crate) fn recall<'a>(
    question: &Question,
    candidates: impl Iterator<Item = Candidate<'a>>,
    limit: usize,
) -> SmallVec<[usize; 4]> {
    let mut candidates = candidates.enumerate().peekable();
    if limit == 0 || candidates.peek().is_none() {
        return SmallVec::new();
    }
    let matcher = Matcher::new(question);
    let rank = |(index, fact): (usize, Candidate)| {
        // The model sees the question anyway. After 改到四点 it still needs the line, which says what was moved.
        let is_echo = fact.fresh && fact.object.is_none_or(|object| matcher.holds(object));
        let relevance = if is_echo { 0 } else { matcher.relevance(&fact) };
        // The bits of a float that is not negative sort as it does.
        Rank { critical: fact.critical, relevance, is_news: !is_echo, weight: fact.weight.to_bits(), index }
    };
    let mut ranks: SmallVec<[Rank; 16]> = candidates.map(rank).collect();
    ranks.sort_unstable_by(|a, b| b.cmp(a));
    let critical = ranks.partition_point(|rank| rank.critical);
    let answers = ranks.get(critical).is_some_and(|best| best.relevance >= NAMED);
    ranks.iter().take(limit.max(critical + usize::from(answers))).map(|rank| rank.index).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    critical: bool,
    relevance: u32,
    is_news: bool,
    weight: u64,
    index: usize,
}

/// The points for each thing that the question names of a fact: its subject, its object or its kind.
const NAMED: u32 = 4;
/// Beyond this, shared words say more about the length of a line than about its bearing.
const MAX_SHARED: u32 = 3;

struct Matcher<'a> {
    question: &'a Question<'a>,
    earlier: SmallVec<[Str; 3]>,
    /// A bit for each pair of Han characters in the question, which spares most searches.
    pairs: [u64; 16],
}

impl<'a> Matcher<'a> {
    fn new(question: &'a Question) -> Self {
        let earlier = question.earlier.iter().filter(|_| question.focus.points_back).map(|term| fold(term)).collect();
        let mut pairs = [0; 16];
        for (word, bit) in han_pairs(question.folded.chars()).map(pair_bit) {
            pairs[word] |= bit;
        }
        Self { question, earlier, pairs }
    }

    /// Zero when the question has nothing to do with the fact.
    fn relevance(&self, fact: &Candidate) -> u32 {
        let line = fact.line.strip_prefix(SPEAKER).unwrap_or(fact.line);
        let is_own = fact.subject == SPEAKER;
        let named = [
            !is_own && self.holds(fact.subject),
            self.holds(fact.item) || fact.object.is_some_and(|object| object != fact.item && self.holds(object)),
            self.question.focus.slots.iter().any(|slot| slot == fact.slot)
                || fact.attribute.is_some_and(|attribute| self.holds(attribute)),
        ];
        let named = NAMED * named.into_iter().map(u32::from).sum::<u32>();
        let points = match named + self.shared(line) + self.associated(fact.slot, line) {
            0 => u32::from(self.shares_a_character(fact.object.unwrap_or_default())),
            points => points,
        };
        // Unless the question names someone else, it is about the user.
        points + u32::from(points >= NAMED && is_own)
    }

    fn holds(&self, word: &str) -> bool {
        let folded = || word.chars().filter_map(fold_char);
        !word.is_empty()
            && han_pairs(folded()).all(|pair| self.may_hold(pair))
            && self.question.folded.contains(folded().collect::<Str>().as_str())
    }

    fn may_hold(&self, pair: [char; 2]) -> bool {
        let (word, bit) = pair_bit(pair);
        self.pairs[word] & bit != 0
    }

    /// Pairs of Han characters, and runs of letters: 机器人 for 扫地机器人, iphone for iPhone15.
    fn shared(&self, line: &str) -> u32 {
        let question = self.question.folded;
        let pairs = han_pairs(line.chars().filter_map(fold_char))
            .filter(|&pair| self.may_hold(pair) && question.contains(Str::from_iter(pair).as_str()))
            .count();
        let words = letter_runs(line).filter(|word| letter_runs(question).any(|run| run.eq_ignore_ascii_case(word)));
        MAX_SHARED.min((pairs + 2 * words.count()) as u32)
    }

    /// The weakest sign, since most characters mean something alone: 还贷 for 房贷.
    fn shares_a_character(&self, object: &str) -> bool {
        object.chars().filter_map(fold_char).any(|c| has_meaning(c) && self.question.folded.contains(c))
    }

    /// What bears on the question without being named by it: the same day, the same theme, or the turn before.
    fn associated(&self, slot: &str, line: &str) -> u32 {
        let focus = self.question.focus;
        let is_then = focus.days.is_some_and(|[first, last]| dates(line).any(|day| (first..=last).contains(&day)));
        let mut points = 3 * u32::from(is_then);
        if !(self.earlier.is_empty() && focus.themes.is_empty()) {
            let line: String = fold(line);
            points += 2 * u32::from(self.earlier.iter().any(|term| line.contains(term.as_str())));
            points += match focus.themes.iter().filter(|theme| theme.covers(slot, &line)).count() {
                0 => 0,
                1 => 2,
                _ => 3,
            };
        }
        points
    }
}

/// The days that a line gives, which it always writes as 2026年12月30日.
fn dates(line: &str) -> impl Iterator<Item = Date> {
    line.match_indices('年').filter_map(|(at, mark)| {
        let (month, rest) = line[at + mark.len()..].split_once('月')?;
        let year = line.get(at.checked_sub(4)?..at)?;
        Date::new(year.parse().ok()?, month.parse().ok()?, rest.split_once('日')?.0.parse().ok()?).ok()
    })
}

/// 的 and 了 stand between words, and say nothing of either.
fn has_meaning(c: char) -> bool {
    is_han(c) && !matches!(c, '的' | '了')
}

fn han_pairs(chars: impl Iterator<Item = char>) -> impl Iterator<Item = [char; 2]> {
    chars
        .scan('\0', |before, c| Some([std::mem::replace(before, c), c]))
        .filter(|pair| pair.iter().copied().all(has_meaning))
}

fn pair_bit([first, second]: [char; 2]) -> (usize, u64) {
    let hash = (u32::from(first) << 16 | u32::from(second)).wrapping_mul(0x9e37_79b1) >> 22;
    (hash as usize / 64, 1 << (hash % 64))
}

fn letter_runs(text: &str) -> impl Iterator<Item = &[u8]> {
    text.as_bytes().split(|byte| !byte.is_ascii_alphabetic()).filter(|run| run.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fact<'a>(line: &'a str, slot: &'a str, object: &'a str) -> Candidate<'a> {
        Candidate { line, subject: SPEAKER, slot, object: Some(object), weight: 1.0, ..Candidate::default() }
    }

    fn facts() -> Vec<Candidate<'static>> {
        vec![
            fact("用户要打开卧室的灯", "power", "灯"),
            fact("用户要打开客厅的灯", "power", "灯"),
            fact("用户在吃布洛芬", "drug", "布洛芬"),
            Candidate { attribute: Some("預算"), ..fact("用户的預算是5000元", "budget", "5000元") },
            Candidate {
                subject: "赵六",
                attribute: Some("预算"),
                ..fact("用户赵六的预算是两千元", "budget", "两千元")
            },
            fact("用户想买iPhone15", "purchase", "iPhone15"),
            fact("用户想买扫地机器人", "purchase", "扫地机器人"),
            fact("用户住在青岛", "residence", "青岛"),
        ]
    }

    fn ask(text: &str, focus: &Focus, facts: &[Candidate<'static>], limit: usize) -> Vec<&'static str> {
        let question = Question { folded: &fold::<String>(text), focus, earlier: &["iPhone15"] };
        recall(&question, facts.iter().copied(), limit).into_iter().map(|index| facts[index].line).collect()
    }

    #[test]
    fn the_fact_that_is_asked_about_comes_first() {
        for (question, line) in [
            ("卧室灯还亮着吗", "用户要打开卧室的灯"),
            ("预算", "用户的預算是5000元"),
            ("赵六预算多少", "用户赵六的预算是两千元"),
            ("ＩＰＨＯＮＥ咋样", "用户想买iPhone15"),
            ("哪款机器人好", "用户想买扫地机器人"),
            ("好的", "用户住在青岛"),
        ] {
            assert_eq!(ask(question, &Focus::default(), &facts(), 1), [line], "{question}");
        }
    }

    #[test]
    fn a_word_for_the_kind_or_a_pointer_back_is_enough() {
        let drugs = Focus { slots: vec!["drug".into()], points_back: true, ..Focus::default() };
        assert_eq!(ask("上次开的药吃完了", &drugs, &facts(), 2), ["用户在吃布洛芬", "用户想买iPhone15"]);
    }

    #[test]
    fn weight_settles_ties_and_what_was_just_said_comes_last() {
        let mut facts = facts().split_off(5);
        (facts[1].weight, facts[2].fresh) = (0.5, true);
        let lines = ask("我住在青岛", &Focus::default(), &facts, 3);
        assert_eq!(lines, ["用户想买iPhone15", "用户想买扫地机器人", "用户住在青岛"]);
    }

    #[test]
    fn allergies_crowd_out_neither_each_other_nor_the_answer() {
        let allergy = |line| Candidate { critical: true, weight: 0.01, ..fact(line, "allergy", "") };
        let facts = [vec![allergy("用户对虾过敏"), allergy("用户对花生过敏")], facts()].concat();
        let ask = |text, limit| ask(text, &Focus::default(), &facts, limit);
        assert_eq!(ask("预算", 3), ["用户对花生过敏", "用户对虾过敏", "用户的預算是5000元"]);
        assert_eq!(ask("预算", 1), ask("预算", 3));
        assert_eq!(ask("你好", 1), ["用户对花生过敏", "用户对虾过敏"]);
        assert!(ask("预算", 0).is_empty());
    }
}
