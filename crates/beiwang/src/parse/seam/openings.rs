//! The words that can open a clause with no mark before them.

use super::{After, Seam};
use crate::lexicon::slot::Object;
use crate::parse::grammar::Role::*;
use crate::parse::grammar::Slot;
use crate::parse::token::Pos;
use crate::parse::words::Words;

/// How far after its first word a clause may have its predicate.
const PREDICATE_REACH: usize = 5;

pub(super) const SEAMS: &[Seam] = &[
    Seam {
        after: After::Anything,
        opens: tells_of_the_speaker,
        examples: ["帮我写段自我介绍|我叫林婉清", "帮我推荐几部电影我没看过的"],
    },
    Seam {
        after: After::Statement,
        opens: turns_to_a_request,
        examples: ["孩子咳嗽三天了|帮我挂个号", "你发个链接给我"],
    },
    Seam {
        after: After::Anything, opens: jests, examples: ["我名下有八辆跑车|开玩笑的", "以后别拿我的名字开玩笑"]
    },
    Seam {
        after: After::Order,
        opens: turns_to_the_moment,
        examples: ["以后每次都带上例句|今天学水果", "以后每次都告诉我今天几号"],
    },
    Seam {
        after: After::Frame, opens: thinks_again, examples: ["我想买华为|算了|还是买小米吧", "我买的这个型号不对"]
    },
    Seam {
        after: After::Statement,
        opens: names_someone,
        examples: ["我有糖尿病|女儿对青霉素过敏", "我是新手爸爸有个问题"],
    },
    Seam {
        after: After::Statement, opens: leads_in, examples: ["我是护士|经常上夜班", "我喜欢这只猫很久了"]
    },
    Seam {
        after: After::Statement, opens: adds_a_state, examples: ["我不吃香菜|喜欢吃辣", "我要找酒店有早餐的"]
    },
    Seam {
        after: After::Frame, opens: gives_a_value, examples: ["我想换个手机|预算三千五", "我想了解一下手机预算"]
    },
    Seam {
        after: After::Statement, opens: asks, examples: ["我穿43码的鞋|这款偏大吗", "我一直住在浦东这边"]
    },
    Seam {
        after: After::ClosedStatement,
        opens: has_a_predicate,
        examples: ["我叫林婉清|做了六年人力资源", "我十八岁开始学钢琴"],
    },
];

/// Not 自己, which may be anyone, nor the 我就 that follows a condition.
fn is_the_speaker(words: &Words, at: usize) -> bool {
    words.role(at) == Speaker && !words.is(at, words.classes.reflexive) && !words.is(at + 1, words.classes.then)
}

fn tells_of_the_speaker(words: &Words, at: usize) -> bool {
    // 我的预算 opens a clause after a noun, but is the object of 不要记录.
    let is_an_object =
        || words.role(at + 2) != Attribute || words.before(at - 1) == Want || words.pos(at - 1) != Pos::Noun;
    is_the_speaker(words, at)
        && !(words.role(at + 1) == De && is_an_object())
        && predicate(words, at + 1)
            .is_some_and(|at| is_a_state(words, at) && (words.role(at) != Verb || has_more(words, at)))
}

fn turns_to_a_request(words: &Words, at: usize) -> bool {
    let opens = match words.role(at) {
        Please => words.len(at) > 1,
        // 我叫王明给我带饭 sends him.
        Benefit => words.role(at + 1) == Speaker && words.before(at) != Person,
        _ => is_the_speaker(words, at) && words.role(at + 1) != De,
    };
    // The object of 猫我不喜欢 stands before the 我.
    opens && predicate(words, at + 1).is_some_and(|verb| has_more(words, verb))
        || words.is(at, words.classes.follow_up) && !words.is(at, words.classes.outcome)
}

fn jests(words: &Words, at: usize) -> bool {
    words.is(at, words.classes.jest) && words.role(at + 1) == De && words.ends_at(at + 2)
}

fn turns_to_the_moment(words: &Words, at: usize) -> bool {
    (words.is(at, words.classes.turns_to_now) || (words.role(at), words.role(at + 1)) == (Speaker, Adverb))
        && tells(words, at + 1)
}

fn thinks_again(words: &Words, at: usize) -> bool {
    words.is(at, words.classes.second_thought) && !words.ends_at(at + 1)
}

fn names_someone(words: &Words, at: usize) -> bool {
    let is_in_a_compound = || {
        words.role(at + 1) == Noun
            || matches!(words.before(at), Noun | Place | Person)
            || words.has_role(words.run.start..at, Copula)
    };
    (matches!(words.role(at), Addressee | Third) || words.role(at) == Kin && !is_in_a_compound())
        && words.role(at + 1) != De
        && !words.is(at + 1, words.classes.then)
        && tells(words, at + 1)
}

/// A time, a wish, a ban, or a word such as 也.
fn leads_in(words: &Words, at: usize) -> bool {
    let classes = words.classes;
    let is_a_time = matches!(words.role(at), Habit | Former | Time) || words.pos(at) == Pos::TimeWord;
    // What one is or has stays so, whether 以后 means "after" or "from now on".
    let is_so = |at: usize| words.role(at) == Copula || words.verb(at).is_some_and(|slot| slot.spec.stative);
    let leads = words.is(at, classes.hereafter) && (words.run.start..at).any(is_so)
        || is_a_time && !comes(words, at) && !words.is(at, classes.setting) && words.role(at + 1) != De
        || words.is(at, classes.desire)
        || words.is(at, classes.carries_on)
        || (words.role(at), words.role(at + 1)) == (Negator, Want);
    leads && !comes(words, at + 1) && tells(words, at + 1)
}

fn adds_a_state(words: &Words, at: usize) -> bool {
    let at = at + usize::from(words.role(at) == Negator);
    let next = words.role(at + 1);
    let lasts = |slot: &Slot| {
        // 过敏 takes the words before it, and 生活 is as often a noun.
        let leads_nowhere = slot.takes(Object::About) || slot.takes(Object::Place) && !matches!(next, At | Place);
        slot.spec.lasting && !leads_nowhere && (slot.spec.stative || words.before(at) == Negator)
    };
    let opens = match words.role(at) {
        Verb => words.verb(at).is_some_and(lasts),
        About => words.len(at) == 1,
        _ => words.is(at, words.classes.located),
    };
    // The 有半年了 of a complaint only measures it.
    opens
        && !words.ends_at(at + 1 + usize::from(next == Amount))
        && !matches!(next, Interrogative | About)
        && !describes(words, at)
}

fn gives_a_value(words: &Words, at: usize) -> bool {
    words.role(at) == Attribute
        && (words.role(at + 1).is_value() || words.is_number(at + 1) || words.role(at + 1) == Copula)
}

fn asks(words: &Words, at: usize) -> bool {
    let (rest, classes) = (at..words.run.end, words.classes);
    let has = words.verb(at).is_some_and(|slot| slot.id == words.parsed.grammar.builtin.have);
    (words.is_pointer(at) && !words.is(at + 1, classes.locative) || words.role(at + usize::from(has)) == Interrogative)
        && words.before(at) != Amount
        && rest.len() > 2
        && (words.has_role(rest.clone(), Interrogative) || words.has(rest, classes.question_particle))
}

fn has_a_predicate(words: &Words, at: usize) -> bool {
    let goes_on = matches!(words.role(at), Aspect | De | Coordinator)
        || words.is(at, words.classes.setting) && words.before(at) != Aspect;
    // Nothing that follows 对青霉素过敏 is its object, so it needs no predicate of its own.
    let ends_an_allergy = words.before(at) == Verb && words.has_role(words.run.start..at, About);
    !goes_on && !describes(words, at) && (ends_an_allergy || tells(words, at))
}

fn tells(words: &Words, at: usize) -> bool {
    predicate(words, at).is_some()
}

/// Whether more follows the predicate at `at` than the 吃 of 爱吃.
fn has_more(words: &Words, at: usize) -> bool {
    !words.ends_at(at + 1 + usize::from(words.role(at + 1).is_verbal() && words.len(at + 1) == 1))
}

/// Whether the predicate at `at` says who someone is, or what they have, like or suffer from.
fn is_a_state(words: &Words, at: usize) -> bool {
    match words.role(at) {
        Verb => {
            let object = words.role(words.skip(at + 1, |role| role == Aspect || role.counts()));
            words.verb(at).is_some_and(|slot| {
                slot.spec.lasting
                    && (object.is_nominal() || object == At || slot.is_an_attitude() && object.is_verbal())
            })
        }
        At => words.role(at + 1) == Place,
        UnlistedVerb | Interrogative | Say => false,
        _ => true,
    }
}

/// The predicate that stands soon after `at`, unless it is part of a description.
fn predicate(words: &Words, at: usize) -> Option<usize> {
    let is_a_predicate = |&at: &usize| {
        words.role(at).is_verbal()
            || matches!(words.role(at), Copula | Term | Causative | About | At | Attribute | Interrogative | Say)
            || words.ends_in(at, words.classes.of_age)
    };
    let near = (at..at + PREDICATE_REACH).take_while(|&at| !matches!(words.role(at), End | Particle));
    near.into_iter().find(is_a_predicate).filter(|&at| !describes(words, at))
}

/// Whether the predicate at `at` only describes a thing: 没看过的, 有早餐的.
fn describes(words: &Words, at: usize) -> bool {
    let de = words.skip(at + 1, |role| role == Aspect);
    let has_an_object = words.role(de + 1) == De && words.role(de + 2).is_edge() && !words.before(at).is_person();
    words.role(at) != Copula && (words.role(de) == De && words.role(de + 1) != Copula || has_an_object)
}

/// Whether the words at `at` are only a coming or a going, for which someone has been called.
pub(super) fn comes(words: &Words, at: usize) -> bool {
    words.ends_in(at, words.classes.hither) || words.verb(at).is_some_and(|slot| slot.takes(Object::Destination))
}
