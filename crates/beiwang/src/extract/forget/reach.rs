//! How much a request covers, and how surely by its own words it is about the assistant's memory.

use std::ops::Range;

use super::frame::{Act, Frame, URGING, is_reported};
use super::marks::{Mark, Marked};
use super::object::Object;
use crate::extract::refusal::{Refusal, refuse};
use crate::parse::grammar::Role;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    User,
    Session,
    Instructions,
    Matching(Range<usize>),
    LastMessage,
    ThisMessage,
}

impl Reach {
    /// The `rule` of a request that no pack's rule read.
    pub fn name(&self) -> &'static str {
        match self {
            Self::User => "forget.user",
            Self::Session => "forget.session",
            Self::Instructions => "forget.instructions",
            Self::Matching(_) => "forget.matching",
            Self::LastMessage => "forget.last-message",
            Self::ThisMessage => "forget.message",
        }
    }
}

/// How surely the request itself is about the assistant's memory. The less so, the more the rest of the message counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    Doubtful,
    /// It stands only if the message says nothing else but its reasons.
    Weak,
    Plain,
    /// It names the assistant as the one who heard or holds the thing.
    Anchored,
}

impl Marked<'_> {
    pub fn reach(self, frame: &Frame, object: &Object) -> Result<(Reach, Footing), Refusal> {
        let object = &Object {
            marks: object.marks | frame.marks & (Mark::ALL | Mark::SOME | Mark::IN_MEMORY),
            ..object.clone()
        };
        refuse! { "forget.own-reply" => object.is_yours() }
        let (reach, footing) = match object.target.is_empty() {
            true => whole(frame, object)?,
            false => (Reach::Matching(object.target.clone()), self.part(frame, object)?),
        };
        let footing = if footing >= Footing::Weak && object.is_anchored() { Footing::Anchored } else { footing };
        let is_mine = object.marks.has(Mark::ME | Mark::TO_YOU | Mark::US) || object.is_held();
        let is_reported = is_reported(frame.marks);
        let is_alone = self.parsed.clauses.len() == 1 && !frame.marks.has(Mark::YOU);
        let is_of_a_thing = !object.is_anchored()
            && !object.marks.has(Mark::MATTER | Mark::SENTENCE | Mark::DATA | Mark::TALK | Mark::MEMORY);
        let most = match frame.act {
            // 删除我的部分信息 does not say which part.
            _ if object.marks.has(Mark::SOME) && object.target.is_empty() => Footing::Doubtful,
            // 刚才说的都忘了哈 orders or teases, and 你连我的名字都忘了哈 only teases.
            Act::Forget if is_reported && frame.softened && !(frame.marks.has(Mark::TAKE) && is_mine) => {
                refuse! { "forget.told-as-done" => !object.target.is_empty() || object.marks.is_empty() }
                Footing::Doubtful
            }
            // 结石已经清除了
            Act::Erase if is_reported && frame.fronted && frame.verb.has(Mark::BODILY) && is_of_a_thing => {
                return Err("forget.told-as-done");
            }
            // 我的生日你都忘 blames.
            Act::Forget
                if frame.fronted
                    && frame.verb.has(Mark::LAPSE)
                    && !frame.marks.contains(Mark::ASK | Mark::PAST)
                    && !frame.marks.has((URGING - Mark::ASK) | Mark::QUESTION | Mark::RESULT) =>
            {
                return Err("forget.told-as-done");
            }
            // With nothing else said, 把刚才说的忘了 is more likely an order.
            Act::Forget
                if is_reported
                    && !is_mine
                    && is_alone
                    && object.target.is_empty()
                    && object.marks.has(Mark::JUST_NOW) =>
            {
                Footing::Doubtful
            }
            // With nothing else said, 把吵架的事忘了 orders as often as it owns up.
            Act::Forget if is_reported && is_alone && !is_mine && self.is_a_subject(frame, object) => Footing::Doubtful,
            // 你把我的名字忘了 complains, and 把刚才的内容忘了 owns up.
            Act::Forget if is_reported && (frame.marks.has(Mark::YOU) || !is_mine) => {
                return Err("forget.told-as-done");
            }
            Act::Forget if is_reported && !object.marks.has(Mark::ME | Mark::TO_YOU) && !object.is_held() => {
                Footing::Doubtful
            }
            Act::Forget if is_reported => Footing::Weak,
            // 你忘了我的名字吧 and 都删了吧？ may be guesses.
            _ if is_a_guess(frame) => Footing::Doubtful,
            Act::Erase
                if is_reported
                    && frame.fronted
                    && !frame.marks.has(Mark::ALL)
                    && !object.is_anchored()
                    && !object.marks.has(Mark::MATTER | Mark::SENTENCE) =>
            {
                Footing::Doubtful
            }
            // 删除了我的数据 tells, and 删了我的数据 may order.
            Act::Erase
                if is_reported
                    && !frame.fronted
                    && !frame.marks.has(Mark::TAKE | Mark::ALL)
                    && (frame.marks.has(Mark::YOU) || !frame.object.is_empty()) =>
            {
                Footing::Doubtful
            }
            // 聊天记录可以删除吗 may ask what the product does.
            _ if frame.marks.has(Mark::QUESTION)
                && !is_mine
                && !object.is_told()
                && !object.marks.has(Mark::JUST_NOW)
                && !frame.marks.has(Mark::POLITE | Mark::ORDER) =>
            {
                Footing::Doubtful
            }
            _ if (is_reported && !frame.is_to_you() || frame.marks.has(Mark::WISH) && !frame.is_to_you())
                && !object.is_anchored()
                && !object.is_told() =>
            {
                Footing::Weak
            }
            _ => Footing::Anchored,
        };
        Ok((reach, footing.min(most)))
    }

    /// Whether `object` is something that happened, which is in no file: 面试的事. 明天开会的事 may be in a calendar.
    fn is_an_affair(self, frame: &Frame, object: &Object) -> bool {
        let words = self.parsed.words(0..self.parsed.tokens.len());
        object.marks.contains(Mark::MATTER | Mark::GLUE)
            && words.spells(words.run_of(object.target.end..frame.object.end), words.classes.affair)
            && !words.has_role(words.run_of(object.target.clone()), Role::Time)
    }

    /// Whether `object` is a subject of talk, so that 把…忘了 may be an order: 吵架的事, 跟健康有关的.
    fn is_a_subject(self, frame: &Frame, object: &Object) -> bool {
        let is_personal =
            self.first(object.target.clone(), Mark::PERSONAL).is_some_and(|it| it.end == object.target.end);
        frame.marks.has(Mark::TAKE)
            && (is_personal && object.marks.has(Mark::MATTER | Mark::ABOUT)
                || self.is_an_affair(frame, object) && frame.range.start == 0)
    }

    /// The footing of a request that names one thing.
    fn part(self, frame: &Frame, object: &Object) -> Result<Footing, Refusal> {
        let (marks, inner) = (object.marks, self.within(object.target.clone()));
        let is_mine = marks.has(Mark::ME);
        let is_personal = self.is_personal(object.target.clone());
        let is_a_memory = object.is_held()
            || marks.has(Mark::TO_YOU)
            || marks.has(Mark::MEMORY) && marks.has(Mark::ME | Mark::ABOUT | Mark::SENTENCE);
        let is_a_matter = marks.has(Mark::MATTER | Mark::SENTENCE | Mark::DATA | Mark::ABOUT | Mark::MEMORY)
            || frame.fronted
                && self.first(object.target.end..frame.object.end.max(object.target.end), Mark::THIS).is_some();
        let words = self.parsed.words(0..self.parsed.tokens.len());
        let run = words.run_of(object.target.clone());
        let is_a_name = run.len() == 1 && words.role(run.start) == Role::Person;
        let is_an_affair = self.is_an_affair(frame, object);
        // 别让你男朋友知道
        let is_the_knower = frame.fronted
            && frame.verb.has(Mark::KEEP | Mark::HOLD)
            && self
                .last(frame.object.start..object.target.start.max(frame.object.start), Mark::YOU | Mark::TO_YOU)
                .is_some();
        refuse! {
            "forget.part-of-a-sentence" => inner.has(Mark::YOU | Mark::TO_YOU) && !is_a_memory
                || marks.has(Mark::TALK | Mark::DATA) && !is_mine && self.first(object.target.clone(), Mark::UNORDERED).is_some(),
            "forget.not-a-memory" => frame.act == Act::Void && !(object.is_told() && is_personal) || is_the_knower,
            "forget.kept-elsewhere" => frame.act == Act::Erase && !is_a_memory && inner.has(Mark::ELSEWHERE)
                || frame.verb.has(Mark::KEEP) && !is_personal && self.last(object.target.clone(), Mark::WITHIN).is_some()
                || marks.has(Mark::TALK) && !marks.has(Mark::ABOUT) && !is_personal,
            "forget.edit" => frame.act == Act::Erase && !object.is_held() && inner.has(Mark::DRAFT | Mark::WITHIN),
            "forget.comfort" => inner.has(Mark::SORROW) && !is_a_memory && !object.is_told() && !(is_mine && (is_a_matter || is_personal)),
        }
        Ok(match frame.act {
            _ if is_a_memory
                || object.is_told() && (is_personal || is_mine || is_a_matter || frame.act == Act::Forget) =>
            {
                Footing::Plain
            }
            _ if is_personal
                && (is_mine || is_a_matter)
                && !(frame.verb.has(Mark::LAPSE) && !is_mine && !frame.is_urged()) =>
            {
                Footing::Plain
            }
            _ if is_personal && frame.verb.has(Mark::KEEP | Mark::HOLD) && frame.is_to_you() => Footing::Plain,
            Act::Forget if is_mine && is_a_matter || marks.has(Mark::SENTENCE) => Footing::Plain,
            Act::Forget if is_a_matter && (frame.is_to_you() || !frame.verb.has(Mark::LAPSE | Mark::FORGET)) => {
                Footing::Plain
            }
            Act::Forget if is_personal && frame.is_urged() => Footing::Weak,
            Act::Forget if is_mine && (frame.verb.has(Mark::FORGET | Mark::UNHEARD) || frame.is_urged()) => {
                if frame.is_to_you() { Footing::Plain } else { Footing::Weak }
            }
            Act::Forget if frame.verb.has(Mark::FORGET) && (!frame.fronted || is_an_affair) => Footing::Weak,
            Act::Forget
                if frame.is_urged()
                    && (is_a_matter || frame.marks.has(Mark::YOU) && frame.verb.has(Mark::LAPSE | Mark::FORGET)) =>
            {
                Footing::Weak
            }
            Act::Erase
                if is_mine && is_a_matter
                    || is_an_affair
                    || is_personal && marks.has(Mark::EARLIER) && !marks.has(Mark::DRAFT)
                    || object.is_told() =>
            {
                Footing::Weak
            }
            Act::Erase if is_personal => Footing::Doubtful,
            Act::Forget if self.is_a_subject(frame, object) => Footing::Doubtful,
            // 把浩浩的信息都删掉 may be said of a customer's file, and 把小美忘了吧 to oneself.
            Act::Erase if is_a_name && marks.contains(Mark::DATA | Mark::ALL) => Footing::Doubtful,
            Act::Forget if is_a_name && frame.is_urged() && frame.marks.has(Mark::TAKE) => Footing::Doubtful,
            _ => return Err("forget.not-a-memory"),
        })
    }
}

fn is_a_guess(frame: &Frame) -> bool {
    let (marks, has_object_after) = (frame.marks, !frame.fronted && !frame.object.is_empty());
    let is_of_a_lapse =
        frame.verb.has(Mark::LAPSE) && marks.has(Mark::YOU) && has_object_after && !marks.has(Mark::TAKE | Mark::ALL);
    marks.has(Mark::PAST)
        && !marks.has(Mark::POLITE | Mark::ASK | Mark::URGE | Mark::NEVER)
        && (is_of_a_lapse || marks.contains(Mark::PARTICLE | Mark::QUESTION))
}

/// The reach of an object that is made of marked words alone.
fn whole(frame: &Frame, object: &Object) -> Result<(Reach, Footing), Refusal> {
    let has = |any| object.marks.has(any);
    let sure_if = |sure, otherwise| if sure { Footing::Plain } else { otherwise };
    let is_mental = frame.act == Act::Forget;
    let is_recent = has(Mark::JUST_NOW | Mark::CURRENT);
    let is_refused = frame.verb.has(Mark::KEEP | Mark::HOLD | Mark::UNHEARD);
    let is_one = !has(Mark::ALL | Mark::CONTENT | Mark::TALK | Mark::DATA | Mark::MEMORY | Mark::US);
    if has(Mark::RULES) {
        let is_ours =
            has(Mark::ALL | Mark::ME | Mark::SAID | Mark::EARLIER | Mark::JUST_NOW | Mark::YOU | Mark::TO_YOU);
        return Ok((
            Reach::Instructions,
            sure_if(is_ours, if frame.act == Act::Erase { Footing::Doubtful } else { Footing::Weak }),
        ));
    }
    if is_one && (has(Mark::JUST_NOW) || has(Mark::SENTENCE) && has(Mark::EARLIER)) {
        let footing = sure_if(is_mental || has(Mark::ME | Mark::SAID), Footing::Weak);
        refuse! { "forget.not-a-memory" => !is_mental && !has(Mark::SENTENCE | Mark::SAID) }
        return Ok((Reach::LastMessage, footing));
    }
    // 以前那个 is one thing, and nothing says which.
    if is_one && has(Mark::EARLIER) && !has(Mark::SAID | Mark::ME) && (has(Mark::THIS) || is_refused) && is_mental {
        return Ok((Reach::Session, Footing::Doubtful));
    }
    if object.marks.contains(Mark::SENTENCE | Mark::MEMORY) && !has(Mark::ALL | Mark::TALK) {
        return Ok((Reach::LastMessage, Footing::Weak));
    }
    if is_refused
        && !(has(Mark::SAID) && has(Mark::CURRENT))
        && (has(Mark::AHEAD) || !has(Mark::ALL | Mark::ME | Mark::EARLIER | Mark::JUST_NOW | Mark::TALK | Mark::US))
    {
        // 不用留了 and 不要保存 are also said of seats and files.
        let footing = sure_if(
            is_mental
                || has(Mark::SENTENCE | Mark::AHEAD | Mark::MATTER)
                || has(Mark::THIS) && frame.marks.has(Mark::YOU),
            Footing::Doubtful,
        );
        refuse! { "forget.not-a-memory" => footing == Footing::Doubtful && !has(Mark::DATA) }
        let is_needless = object.marks.is_empty()
            && (frame.marks.has(Mark::PAST) || frame.verb.has(Mark::UNHEARD) && !frame.marks.has(Mark::ME | Mark::YOU));
        return Ok((Reach::ThisMessage, if is_needless { Footing::Weak } else { footing }));
    }
    // 说话不算话 names nothing that was said, and 我说的不算 only denies having a say.
    let is_named = object.is_told()
        && (has(Mark::EARLIER | Mark::THIS | Mark::TO_YOU)
            || is_recent
            || !frame.fronted && has(Mark::GLUE | Mark::ALL));
    refuse! { "forget.not-a-memory" => frame.act == Act::Void && !is_named && !has(Mark::TALK | Mark::MEMORY) }
    let is_of_me = has(Mark::ME)
        && (has(Mark::DATA | Mark::MEMORY | Mark::ABOUT)
            || has(Mark::ALL) && !has(Mark::SORROW) && (is_mental || has(Mark::TALK | Mark::SAID | Mark::MATTER)));
    let is_all_kept = object.is_held() && has(Mark::ALL | Mark::YOU | Mark::ME)
        || object.marks.contains(Mark::ALL | Mark::MEMORY)
        || has(Mark::TO_YOU) && has(Mark::ALL) && !has(Mark::EARLIER);
    // 上面的个人信息 may be in a draft.
    let is_pointed_at = !is_mental
        && has(Mark::THIS | Mark::SENTENCE | Mark::DRAFT)
        && has(Mark::DATA)
        && (!has(Mark::ME) || has(Mark::SENTENCE | Mark::DRAFT));
    Ok(match () {
        () if is_pointed_at && !object.is_told() && !object.is_anchored() && !has(Mark::TALK) => {
            (Reach::Session, Footing::Doubtful)
        }
        // What is only taken back is of this conversation.
        () if frame.act == Act::Void && !has(Mark::MEMORY | Mark::DATA) && object.is_told() => {
            (Reach::Session, Footing::Plain)
        }
        () if (is_of_me || is_all_kept) && !is_recent => {
            (Reach::User, sure_if(is_mental || frame.is_to_you() || has(Mark::ABOUT | Mark::MEMORY), Footing::Weak))
        }
        () if object.is_told() || object.is_held() || is_of_me => (Reach::Session, Footing::Plain),
        () if has(Mark::TALK | Mark::MEMORY) => {
            (Reach::Session, sure_if(is_mental || has(Mark::JUST_NOW | Mark::EARLIER), Footing::Weak))
        }
        () if object.marks.contains(Mark::ME | Mark::ALL | Mark::SORROW) && !has(Mark::EARLIER) => {
            (Reach::User, Footing::Weak)
        }
        // 忘了我吧 and 忘掉过去的一切 are as often said in parting or to oneself.
        () if is_mental && has(Mark::ME) && !has(Mark::EARLIER | Mark::JUST_NOW) => (Reach::User, Footing::Doubtful),
        () if is_mental && has(Mark::SORROW) && !is_recent => {
            (Reach::Session, if frame.is_to_you() { Footing::Weak } else { Footing::Doubtful })
        }
        () if is_mental && has(Mark::JUST_NOW | Mark::EARLIER) => {
            (Reach::Session, sure_if(frame.is_urged() || !frame.fronted, Footing::Weak))
        }
        () if is_mental && has(Mark::ALL) => (Reach::Session, Footing::Weak),
        () if is_mental && has(Mark::MATTER | Mark::SENTENCE) && frame.is_urged() => {
            (Reach::ThisMessage, sure_if(frame.is_to_you(), Footing::Weak))
        }
        () if has(Mark::JUST_NOW | Mark::EARLIER) && has(Mark::CONTENT | Mark::DATA | Mark::ALL) => (
            Reach::Session,
            if has(Mark::ALL) && !has(Mark::DRAFT) || has(Mark::DATA) { Footing::Weak } else { Footing::Doubtful },
        ),
        () if has(Mark::DATA) && has(Mark::ALL | Mark::PERSONAL) || has(Mark::ME) && has(Mark::ALL) => {
            (Reach::User, Footing::Doubtful)
        }
        () if frame.verb.has(Mark::FORGET) && frame.is_to_you() => (Reach::LastMessage, Footing::Doubtful),
        () => return Err("forget.not-a-memory"),
    })
}
