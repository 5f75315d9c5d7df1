//! Whom a clause is about, and whom else it names.

use super::Reader;
use super::draft::{Draft, Run, Stance, Who};
use super::frame::{Frame, Marker};
use crate::parse::grammar::{Role, SlotId};

/// How far back a person may stand and still be the one meant.
const NEAR_TOKENS: usize = 16;

impl Reader<'_> {
    pub(super) fn mention(&mut self, at: usize) -> Who {
        let who = match self.role(at) {
            Role::Speaker => return Who::Speaker,
            Role::Kin => Who::Kin(at),
            Role::Person => Who::Named(at..at + 1),
            Role::Third => return self.mentioned.clone().unwrap_or(Who::Named(at..at + 1)),
            _ => return Who::Nobody,
        };
        self.mentioned = Some(who.clone());
        who
    }

    /// Reads 我, 我女儿, 我朋友小王 or 张三的妻子.
    pub(super) fn whole_person(&mut self, start: usize) -> (Who, usize) {
        let (mut who, mut at) = (self.mention(start), start + 1);
        loop {
            let next = at + usize::from(self.role(at) == Role::De);
            who = match (&who, self.role(next)) {
                (Who::Nobody, Role::Kin) => Who::Nobody,
                (Who::Named(name), Role::Kin) if self.role_anywhere(name.start) == Role::Third => Who::Nobody,
                (Who::Speaker, Role::Kin) | (Who::Speaker | Who::Kin(_), Role::Person) => self.mention(next),
                (Who::Kin(first), Role::Kin) => Who::Named(*first..next + 1),
                (Who::Named(name), Role::Kin) => Who::Named(name.start..next + 1),
                (Who::Kin(_) | Who::Named(_), Role::Third) if next == at => who,
                _ => return (who, at),
            };
            at = next + 1;
        }
    }

    pub(super) fn person(&mut self, at: usize, frame: &mut Frame) -> usize {
        let (who, next) = self.whole_person(at);
        let possesses = self.role(next) == Role::De;
        let is_governed = self.role_before(at) == Role::UnlistedVerb
            || self.role_before(at) == Role::Negator && self.len(at - 1) > 1 && self.verb_slot(at - 1).is_none();
        let is_pointed_at = |before: usize| {
            self.role(before) == Role::Determiner
                && self.len(before) > 1
                && self.role(at) == Role::Kin
                && !self.holds(self.run.clone(), |role| role == Role::Speaker)
        };
        if frame.in_topic(at)
            && (self.role_before(at) == Role::De || self.role_before(at).is_verbal() || is_pointed_at(at - 1))
            && who != Who::Speaker
        {
            // 隔壁的老师 is somebody, but nobody we can name.
            *frame = Frame { subject: Some(Who::Nobody), ..Frame::at(next) };
        } else if frame.in_topic(at) && possesses {
            frame.topic.end = next;
        } else if self.is_told_what_to_do(at, &who, frame) {
            return self.run.end;
        } else if self.role(at) == Role::Addressee && frame.stance.modal.is_some() {
            frame.stance = Stance { requested: true, ..Stance::default() };
        } else if frame.marker == Marker::Disposal && self.folded(at) == "它" && self.role(next).is_verbal() {
            frame.marker = Marker::None;
        } else if frame.marker == Marker::Disposal && frame.topic.is_empty() && who == Who::Speaker {
            frame.affects_speaker = !possesses && !self.role(next).is_nominal() && !self.role(next).is_value();
        } else if frame.marker == Marker::About && frame.topic.is_empty() && who != Who::Speaker {
            frame.topic = at..next;
        } else if frame.negators > 0
            && (self.role_before(at) == Role::Copula || frame.marker == Marker::About || is_governed)
        {
            // 不是我要退货, 不用对我的订单做修改, 未经我同意
            return self.run.end;
        } else if frame.awaits_verb() && !possesses && who != Who::Speaker {
            frame.stance.beneficiary = 0..0;
        } else {
            // The denial in 别把张三的预约改了 is still waiting for its verb.
            if frame.marker == Marker::About && frame.topic.is_empty()
                || frame.negators > 0 && frame.marker != Marker::Disposal
            {
                *frame = Frame::at(at);
            }
            if !frame.topic.is_empty() && frame.marker == Marker::None {
                frame.marker = Marker::Fronted;
            }
            // A lone 医生 addresses the assistant, and is no subject for the next clause.
            if self.role(next) != Role::End || next > at + 1 || who == Who::Speaker {
                self.carried = Some(who.clone());
            }
            if who == Who::Speaker {
                self.spoke_in = Some(self.sentence);
            }
            frame.subject = Some(who);
            frame.serial = false;
            frame.after_subject = next + usize::from(possesses);
        }
        next
    }

    /// Whether the wish before the person at `at` is not the speaker's: 对方要求我赔钱, 我不是要你订票.
    fn is_told_what_to_do(&self, at: usize, who: &Who, frame: &Frame) -> bool {
        let is_anothers = frame.subject.as_ref().map_or(!frame.topic.is_empty(), |subject| *subject != Who::Speaker);
        let is_disowned = frame.stance.negator.is_some_and(|negator| self.role(negator + 1) == Role::Copula);
        self.role_before(at) == Role::Want
            && self.role(at + 1) != Role::De
            && (is_anothers && *who == Who::Speaker || is_disowned)
    }

    /// The relation on whose behalf the clause asks: 帮我儿子问一下, 给孩子买的.
    pub(super) fn asked_for(&self, run: &Run) -> Option<usize> {
        let kin = run.clone().take(6).find(|&at| self.role_anywhere(at) == Role::Kin)?;
        let asks = kin + 1 < run.end && self.parsed.tokens[kin + 1].is(self.grammar.classes.inquiry)
            || matches!(self.parsed.roles[kin + 1..run.end], [Role::Verb, Role::De]);
        (asks && self.holds(run.start..kin, |role| role == Role::Benefit)).then_some(kin)
    }

    /// Whether an illness with no subject may be that of a relation named before: 我陪我妈去检查，查出来是糖尿病.
    fn may_be_a_relations(&self, frame: &Frame) -> bool {
        let is_a_patient = |at: usize| {
            let (token, classes) = (&self.parsed.tokens[at], &self.grammar.classes);
            self.role_anywhere(at) == Role::Kin
                && (token.is(classes.relation) || token.is(classes.pronoun_for))
                && !token.is(classes.authority)
        };
        let is_ill = |draft: &Draft| {
            draft.subject == Who::Speaker
                && draft.stance.beneficiary.is_empty()
                && self.slot(draft.slot).spec.sensitive.is_some()
        };
        (frame.start.saturating_sub(NEAR_TOKENS)..frame.start).any(is_a_patient)
            && !self.drafts.iter().rev().take(4).any(is_ill)
    }

    pub(super) fn beneficiary(&mut self, at: usize, frame: &mut Frame) -> usize {
        let next = self.next(at);
        let third_party = matches!(frame.subject, Some(Who::Kin(_) | Who::Named(_)));
        frame.serial = false;
        if !self.role(next).is_person() {
            let end = self.skip(next, |role| matches!(role, Role::Noun | Role::Place | Role::Term));
            frame.stance.beneficiary = if end > next { at..end } else { 0..0 };
            frame.stance.requested |= end == next && !third_party;
            return end;
        }
        let (who, end) = self.whole_person(next);
        match who {
            Who::Speaker if third_party => frame.affects_speaker = true,
            Who::Speaker => frame.stance.requested = self.user == Role::Speaker,
            Who::Nobody => frame.subject = Some(Who::Nobody),
            _ => frame.stance.beneficiary = at..end,
        }
        end
    }

    /// The subject of a fact in `slot`: the one named, else the one carried over, else the speaker.
    pub(super) fn subject(&self, frame: &Frame, slot: SlotId) -> Who {
        let spec = &self.slot(slot).spec;
        match (&frame.subject, &self.carried) {
            (Some(Who::Nobody), _) if slot == self.grammar.builtin.state => Who::Nobody,
            (Some(Who::Nobody), _) | (None, _) if frame.stance.requested => Who::Speaker,
            // In 我老婆怕冷空调调高点 it is not she who gives the order.
            (Some(Who::Kin(_)), _) if spec.placed && frame.after_subject == frame.start => Who::Speaker,
            (Some(who), _) => who.clone(),
            (None, None | Some(Who::Speaker))
                if spec.sensitive.is_some() && spec.expects.is_none() && self.may_be_a_relations(frame) =>
            {
                Who::Nobody
            }
            // After 我哥想吃羊肉, 能推荐一家吗 is the speaker's request.
            (None, Some(_)) if slot == self.grammar.builtin.find && !frame.serial => Who::Speaker,
            // After 我女儿发烧了, it is the speaker who 想挂号 and who has a budget.
            (None, Some(who))
                if self.is_unnamed(who) && spec.task && spec.sensitive.is_none() && self.wishes(frame) =>
            {
                Who::Speaker
            }
            (None, Some(who))
                if self.is_unnamed(who)
                    && (spec.requirement
                        || spec.task && self.folded(self.run.end - 1) == "吧"
                        || spec.placed
                        || slot == self.grammar.builtin.state
                            && frame
                                .topic
                                .clone()
                                .last()
                                .is_some_and(|at| self.is(at, self.grammar.classes.belonging))
                        || spec.expects.is_some() && !spec.lasting && spec.sensitive.is_none()) =>
            {
                Who::Speaker
            }
            (None, Some(who)) => who.clone(),
            (None, None) => Who::Speaker,
        }
    }

    /// Whether it is somebody else, known by a relation or a pronoun and not by name.
    fn is_unnamed(&self, who: &Who) -> bool {
        match who {
            Who::Named(name) => self.role_anywhere(name.start) == Role::Third,
            who => *who != Who::Speaker,
        }
    }
}
