//! Finds the commas that dictation and hurried typing leave out.
//!
//! A seam needs words that can open a clause after it, and words that can end one before it. The less an opening
//! shows by itself, the more is asked of the words before it.

use once_cell::unsync::Lazy;

use super::frame::{Frame, MAX_CLAUSE_TOKENS, Marker, Predicate};
use super::grammar::Role::*;
use super::mood::Mood;
use super::phrase::PLAIN_STRAIN;
use super::token::Pos;
use super::words::Words;
use crate::lexicon::slot::Object;

/// How far after its first word a clause may have its predicate.
const PREDICATE_REACH: usize = 5;
/// A shorter clause is read well enough in one piece.
const MIN_TOKENS: usize = 5;

/// What the words before a seam must be.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// Anything that has a predicate, and waits for nothing more.
    Anything,
    /// An order that is to last.
    Order,
    /// One plain frame with its object, which shows whom it is about.
    Frame,
    /// Such a frame that says who someone is, or what they have, like or suffer from. Errands run on in too many ways.
    Statement,
    /// A statement that ends in a word after which no phrase goes on: a name, an age, 过敏.
    ClosedStatement,
}

struct Seam {
    after: After,
    opens: fn(&Words, usize) -> bool,
    /// A message that is cut at its `|`, and a near-miss that is not cut.
    #[cfg_attr(not(test), expect(dead_code))]
    examples: [&'static str; 2],
}

const SEAMS: &[Seam] = &[
    Seam {
        after: After::Anything,
        opens: |w, at| {
            let is_an_owner = w.role(at + 1) == De
                && (w.role(at + 2) != Attribute || w.before(at - 1) == Want || w.pos(at - 1) != Pos::Noun);
            w.role(at) == Speaker
                && !w.is(at, w.classes.reflexive)
                && !is_an_owner
                && !w.is(at + 1, w.classes.then)
                && predicate(w, at + 1).is_some_and(|at| is_a_state(w, at) && (w.role(at) != Verb || has_more(w, at)))
        },
        examples: ["帮我写段自我介绍|我叫林婉清", "帮我推荐几部电影我没看过的"],
    },
    Seam {
        after: After::Statement,
        opens: |w, at| {
            let requests = w.role(at) == Please && w.len(at) > 1 || w.role(at) == Benefit && w.role(at + 1) == Speaker;
            (requests
                || w.role(at) == Speaker
                    && w.role(at + 1) != De
                    && !w.is(at, w.classes.reflexive)
                    && !w.is(at + 1, w.classes.then))
// The object of 猫我不喜欢 stands before the 我.
&& predicate(w, at + 1).is_some_and(|verb| has_more(w, verb))
                || w.is(at, w.classes.follow_up) && !w.is(at, w.classes.outcome)
        },
        examples: ["孩子咳嗽三天了|帮我挂个号", "你发个链接给我"],
    },
    Seam {
        after: After::Anything,
        opens: |w, at| w.is(at, w.classes.jest) && w.role(at + 1) == De && w.ends_at(at + 2),
        examples: ["我名下有八辆跑车|开玩笑的", "以后别拿我的名字开玩笑"],
    },
    Seam {
        after: After::Order,
        opens: |w, at| {
            (w.is(at, w.classes.turns_to_now) || w.role(at) == Speaker && w.role(at + 1) == Adverb) && tells(w, at + 1)
        },
        examples: ["以后每次都带上例句|今天学水果", "以后每次都告诉我今天几号"],
    },
    Seam {
        after: After::Frame,
        opens: |w, at| w.is(at, w.classes.second_thought) && !w.ends_at(at + 1),
        examples: ["我想买华为|算了|还是买小米吧", "我买的这个型号不对"],
    },
    Seam {
        after: After::Statement,
        opens: |w, at| {
            let is_someone = matches!(w.role(at), Addressee | Third)
                || w.role(at) == Kin
                    && w.role(at + 1) != Noun
                    && !matches!(w.before(at), Noun | Place | Person)
                    && !w.has_role(w.run.start..at, Copula);
            is_someone && w.role(at + 1) != De && !w.is(at + 1, w.classes.then) && tells(w, at + 1)
        },
        examples: ["我有糖尿病|女儿对青霉素过敏", "我是新手爸爸有个问题"],
    },
    Seam {
        after: After::Statement,
        opens: |w, at| {
            let c = w.classes;
            let is_a_time = matches!(w.role(at), Habit | Former | Time) || w.pos(at) == Pos::TimeWord;
            // What one is or has stays so, whether 以后 means "after" or "from now on".
            let holds_anyway = w.is(at, c.hereafter)
                && (w.run.start..at).any(|at| w.verb(at).is_some_and(|it| it.spec.stative) || w.role(at) == Copula);
            let leads = holds_anyway
                || is_a_time && !comes(w, at) && !w.is(at, c.setting) && w.role(at + 1) != De
                || [c.desire, c.carries_on].iter().any(|&it| w.is(at, it))
                || (w.role(at), w.role(at + 1)) == (Negator, Want);
            // In 我买菜只去早市 the errand only sets the scene.
            let is_a_scene = w.is(at, c.carries_on) && w.verb(at - 2).is_some_and(|slot| slot.spec.seeks);
            leads && !is_a_scene && !comes(w, at + 1) && tells(w, at + usize::from(w.role(at) != Coordinator))
        },
        examples: ["我是护士|经常上夜班", "我喜欢这只猫很久了"],
    },
    Seam {
        after: After::Statement,
        opens: |w, at| {
            let at = at + usize::from(w.role(at) == Negator);
            let is_a_state = w.role(at) == Verb
                && w.verb(at).is_some_and(|slot| {
                    // 过敏 takes the words before it, and 生活 is as often a noun.
                    let leads_nowhere =
                        slot.takes(Object::About) || slot.takes(Object::Place) && !matches!(w.role(at + 1), At | Place);
                    slot.spec.lasting && !leads_nowhere && (slot.spec.stative || w.before(at) == Negator)
                });
            let is_led = w.role(at) == About && w.len(at) == 1 || w.is(at, w.classes.located);
            (is_a_state || is_led)
                && !w.ends_at(at + 1)
                && !matches!(w.role(at + 1), Interrogative | About)
                && !(w.role(at + 1) == Amount && w.ends_at(at + 2))
                && !describes(w, at)
        },
        examples: ["我不吃香菜|喜欢吃辣", "我要找酒店有早餐的"],
    },
    Seam {
        after: After::Frame,
        opens: |w, at| {
            w.role(at) == Attribute && (w.role(at + 1).is_value() || w.is_number(at + 1) || w.role(at + 1) == Copula)
        },
        examples: ["我想换个手机|预算三千五", "我想了解一下手机预算"],
    },
    Seam {
        after: After::Statement,
        opens: |w, at| {
            let has = w.verb(at).is_some_and(|slot| slot.id == w.parsed.grammar.builtin.have);
            let opens =
                w.is_pointer(at) && !w.is(at + 1, w.classes.locative) || w.role(at + usize::from(has)) == Interrogative;
            let asks = w.has_role(at..w.run.end, Interrogative) || w.has(at..w.run.end, w.classes.question_particle);
            opens && asks && w.before(at) != Amount && w.run.end > at + 2
        },
        examples: ["我穿43码的鞋|这款偏大吗", "我一直住在浦东这边"],
    },
    Seam {
        after: After::ClosedStatement,
        opens: |w, at| {
            let goes_on = matches!(w.role(at), Aspect | De | Coordinator)
                || w.is(at, w.classes.setting) && w.before(at) != Aspect;
            !goes_on && !describes(w, at) && tells(w, at)
        },
        examples: ["我叫林婉清|做了六年人力资源", "我十八岁开始学钢琴"],
    },
];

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
fn comes(words: &Words, at: usize) -> bool {
    words.ends_in(at, words.classes.hither) || words.verb(at).is_some_and(|slot| slot.takes(Object::Destination))
}

/// The clause that is being read.
pub(super) struct Open<'w, 'p> {
    pub message: &'w Words<'p>,
    pub first: usize,
    /// It goes on from a seam, and so may leave out its subject.
    pub is_led: bool,
    /// The message has no comma. Whoever does set them has left one out only where nothing else is possible.
    pub is_unpunctuated: bool,
}

impl Open<'_, '_> {
    /// Whether the clause ends before `at`.
    pub fn ends_before(&self, at: usize) -> bool {
        let (message, last) = (self.message, self.message.before(at));
        let next = message.role(at);
        // 算了 and 说错了 stand by themselves.
        let takes_back =
            |at| [message.classes.second_thought, message.classes.slip].iter().any(|&it| message.is(at, it));
        if self.is_unpunctuated && self.first + 1 == at && self.first > 0 && takes_back(self.first) {
            return !next.is_edge();
        }
        let may_end = last.is_nominal()
            || last.is_verbal()
            || matches!(last, Amount | Adjective | Aspect)
            || last == De && !next.is_nominal() && next != Amount;
        let is_a_break = |role| matches!(role, Mark | Space | End);

        if !may_end
            || message.is(at - 1, message.classes.setting)
            || !(2 - usize::from(self.is_led)..MAX_CLAUSE_TOKENS).contains(&(at - self.first))
            || next == Particle
        {
            return false;
        }
        let end =
            (at..at + MAX_CLAUSE_TOKENS).find(|&at| is_a_break(message.role(at))).unwrap_or(at + MAX_CLAUSE_TOKENS);
        if end == at || end - self.first < MIN_TOKENS && !self.is_led {
            return false;
        }
        let (before, words) = (message.parsed.words(self.first..at), message.parsed.words(self.first..end));
        if reaches_on(&before) {
            return false;
        }
        let frame = Lazy::new(|| self.whole_frame(&before));
        let is_a_statement = || frame.as_ref().is_some_and(|frame| lasts(&before, frame));
        let is_closed = is_closed(&before, &words);
        SEAMS.iter().any(|seam| match seam.after {
            After::ClosedStatement => is_closed && (seam.opens)(&words, at) && is_a_statement(),
            _ if !self.is_unpunctuated || !(seam.opens)(&words, at) => false,
            After::Anything => is_finished(&before) || is_a_statement(),
            After::Order => is_finished(&before) && before.spells(before.run.clone(), words.classes.from_now_on),
            After::Frame => frame.is_some(),
            After::Statement => is_a_statement(),
        })
    }

    fn whole_frame<'p>(&self, words: &Words<'p>) -> Option<Frame<'p>> {
        let [frame] = <[Frame; 1]>::try_from(words.frames(Mood::Plain, None).into_vec()).ok()?;
        let is_someones = frame.subject.is_some()
            || self.is_led
            || frame.modal.is_some()
            || frame.negated()
            || matches!(frame.predicate, Predicate::Attribute(_))
            || words.role(words.run.start) == Habit;
        let is_a_kind_of_person =
            words.role(frame.verb.start) == Copula && matches!(words.before(words.run.end), Kin | Term);
        (is_someones && (frame.strain <= PLAIN_STRAIN || is_a_kind_of_person) && is_whole(words, &frame))
            .then_some(frame)
    }
}

/// Whether something in `words` may govern all that follows: 小时候, 明年, or the wish of 我希望我….
fn reaches_on(words: &Words) -> bool {
    let (run, classes) = (words.run.clone(), words.classes);
    let opening = words.skip(run.start, |role| role == Speaker);
    let is_elsewhen = words.role(opening) == Time
        && !words.spells(opening..opening + 1, classes.this_year)
        && !words.spells(run.clone(), classes.from_now_on);
    let is_embedded = |at: usize| {
        let is_an_object = matches!(words.before(at), Benefit | Coordinator | Disposal | Causative);
        words.role(at) == Speaker
            && words.role(at + 1) != De
            && !is_an_object
            && !words.before(at).is_edge()
            && words.before(at) != Connective
    };
    // 老板叫李明 tells him to do what follows.
    let tells_someone =
        words.role(run.start) == Kin && words.has_any(Causative) && words.is(run.start, classes.acquaintance);
    tells_someone || words.has_any(Former) || is_elsewhen || run.clone().any(is_embedded)
}

/// Not 送了, which waits for its object, nor 吃海鲜, which may be the topic of what follows.
fn is_finished(words: &Words) -> bool {
    let (run, last) = (words.run.clone(), words.run.end - 1);
    let ends = match words.role(last) {
        Aspect => words.is(last, words.classes.done) && !words.before(last).is_verbal(),
        role => role.is_nominal() || matches!(role, Adjective | Amount),
    };
    let is_a_doing =
        matches!(words.role(run.start), Verb | UnlistedVerb | Benefit) && run.len() <= 3 && !words.has_any(Aspect);
    // The verb of 去青岛的机票 is only part of a name.
    let described = run.clone().find(|&at| words.role(at) == De);
    let is_a_name = described
        .is_some_and(|de| !words.holds(run.start..de, |role| role.is_person() || matches!(role, Want | Please)));
    let is_an_order = words.spells(run.clone(), words.classes.from_now_on);
    let governs =
        |role| matches!(role, Unsure | Opinion | Conditional | Hearsay | Passive) || role == Say && !is_an_order;
    ends && !is_a_doing
        && (is_an_order || !is_a_name)
        && words.holds(run.start..last, |role| role.is_verbal() || matches!(role, Copula | Want | Causative))
        && !words.holds(run, governs)
}

fn lasts(words: &Words, frame: &Frame) -> bool {
    // In 我喜欢放松的方式是看书 all of that is the subject.
    let may_be_a_subject = frame.object.clone().any(|at| words.role(at) == De && words.before(at) != Amount)
        && words.role(frame.verb.start) != Copula;
    let is_of_the_moment = frame.object.clone().any(|at| words.is_pointer(at))
        || words.has_role(frame.tail.clone(), Aspect) && frame.object.is_empty();
    frame.modal.is_none()
        && !(words.has(words.run.clone(), words.classes.not_yet) && !frame.place.is_empty())
        && match frame.predicate {
            Predicate::Verb(id) => words.slot(id).spec.lasting && !may_be_a_subject && !is_of_the_moment,
            // 他跟我离婚了孩子归谁 only supposes.
            Predicate::Term => {
                let is_an_event =
                    words.has_any(Aspect) && !words.stated_alone(frame.verb.start).is_some_and(|slot| slot.is_health());
                !is_an_event && !words.has(frame.tokens.clone(), words.classes.from)
            }
            _ => true,
        }
}

fn is_whole(words: &Words, frame: &Frame) -> bool {
    let last = words.run.end - 1;
    match frame.predicate {
        Predicate::Rule(..) => true,
        _ if words.role(last) == De => false,
        Predicate::Verb(id) => {
            let slot = words.slot(id);
            // In 我有个朋友想借钱 the object goes on to act, and in 找一家评分在4分以上的 it has only begun.
            let goes_on = words.role(last).is_person() && words.role(frame.verb.start) != Copula
                || words.role(last) == Attribute && slot.spec.task
                || words.role(last).is_verbal()
                    && words.pos(last) != Pos::VerbNoun
                    && (!slot.is_an_attitude() || words.verb(last).is_some_and(|it| it.spec.critical));
            // The second person of 我是护士病人有糖尿病 may be the next subject.
            let is_someone = |&at: &usize| matches!(words.role(at), Kin | Term);
            let is_two =
                frame.object.clone().filter(is_someone).count() > 1 && !words.has_role(frame.object.clone(), De);
            let goes_on = goes_on || words.role(frame.verb.start) == Copula && (is_two || !frame.tail.is_empty());
            let is_placed = slot.takes(Object::Place) && !frame.place.is_empty();
            match () {
                () if frame.marker == Marker::Fronted || slot.takes(Object::Clause) || slot.takes(Object::Matter) => {
                    false
                }
                () if frame.object.is_empty() => is_placed || slot.takes(Object::About) && !frame.topic.is_empty(),
                () => !goes_on,
            }
        }
        // 我的高血压 is only the subject of what follows.
        Predicate::Term => words.before(frame.verb.start) != De,
        Predicate::Attribute(_) => true,
        _ => false,
    }
}

/// Whether the last of the words `before` a seam cannot be the start of a longer phrase.
fn is_closed(before: &Words, words: &Words) -> bool {
    let (last, at) = (before.run.end - 1, before.run.end);
    let next = words.role(at);
    match words.role(last) {
        // 我叫王明去买菜 sends him.
        Person => {
            !comes(words, at + usize::from(next == Time))
                && !words.is_a_form_of_address(last)
                && words.len(last) > 1
                && (words.len(last) > 2 || !matches!(next, Kin | Noun) && (next != Adverb || words.len(at) > 1))
        }
        Place => {
            before.before(last) == At && (next.is_verbal() && words.len(at) > 1 || matches!(next, Negator | Benefit))
        }
        // 我十八岁开始抽烟 only says when.
        Amount => {
            words.spells(last..at, words.classes.of_age)
                && (next == Term || before.has_any(Time) || before.run.len() == 1)
        }
        Verb => {
            words.verb(last).is_some_and(|slot| slot.spec.critical)
                && next == Noun
                && words.len(at) > 1
                && !words.is(at, words.classes.vague)
        }
        Aspect => {
            words.is(last, words.classes.done)
                && !words.before(last).is_verbal()
                && !next.is_value()
                && (next != Adverb || words.is(at, words.classes.hereafter))
                && words.before(last) != Term
        }
        De => true,
        _ => false,
    }
}

#[cfg(test)]
pub(crate) fn examples() -> impl Iterator<Item = &'static str> {
    SEAMS.iter().flat_map(|seam| seam.examples)
}
