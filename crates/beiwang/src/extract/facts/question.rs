//! The little that a question states: a request, a lead-in, or the topic that it asks about.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::frame::Frame;
use crate::lexicon::slot::{Object, SlotSpec};
use crate::parse::grammar::{Role, SlotId};

impl Reader<'_> {
    pub(super) fn question(&mut self, run: Run) {
        self.run = run.clone();
        self.dangling = None;
        let drafted = self.drafts.len();
        if let Some(request) = self.request() {
            self.statement(request.clone());
            if self.drafts.len() == drafted {
                self.run = run.clone();
                self.matter_asked(request);
            }
        } else if self
            .looks_up(self.skip(run.start, |role| {
                role.is_adverbial() || matches!(role, Role::Please | Role::Benefit | Role::Speaker)
            }))
            .is_some()
        {
            self.matter_asked(run.clone());
        } else if !self.search() && !self.polite_change() {
            self.lead_in();
        }
        self.run = run;
        if self.drafts[drafted..].iter().all(|draft| self.slot(draft.slot).spec.stative) {
            self.asked_topic(|_| true);
        }
    }

    /// Whether the word at `at` asks for a yes or a no (能不能), and not for a thing (什么).
    pub(super) fn is_polar(&self, at: usize) -> bool {
        self.role(at) == Role::Interrogative && self.folded(at).contains(['不', '否', '没', '无', '木', '问'])
    }

    fn first_open_question(&self, from: usize) -> usize {
        (from..self.run.end)
            .find(|&at| self.role(at) == Role::Interrogative && !self.is_polar(at))
            .unwrap_or(self.run.end)
    }

    /// The part of 能帮我订明天的吗 that asks for something to be done.
    fn request(&self) -> Option<Run> {
        let asks_if_done = (self.run.start..self.run.end).any(|at| {
            self.role(at) == Role::Aspect
                && (self.role(at + 1) == Role::Negator || self.is(at + 1, self.grammar.classes.question_particle))
        });
        let limit = self.first_open_question(self.run.start);
        let opening = self.skip(self.run.start, |role| {
            role.is_adverbial() || matches!(role, Role::Chat | Role::Connective | Role::Determiner)
        });
        let start = (self.run.start..limit).find(|&at| match self.role(at) {
            Role::Please => true,
            Role::Benefit => {
                self.role(at + 1) == Role::Speaker
                    && !self.holds(self.run.start..at, |role| matches!(role, Role::Kin | Role::Person | Role::Third))
            }
            // 可以开下灯吗
            Role::Can => {
                at == opening
                    && (at + 1..limit).any(|at| self.is_device(at))
                    && self.role(at + 1) == Role::Verb
                    && !self.holds(at..limit, |role| role == Role::De)
                    && self.switches(at + 1)
            }
            Role::Disposal => {
                at > opening && self.holds(opening..at, |role| matches!(role, Role::Can | Role::Interrogative))
            }
            Role::Verb => {
                at == opening
                    && self
                        .verb_slot(at)
                        .is_some_and(|slot| self.slot(slot).takes(Object::Matter) || slot == self.grammar.builtin.find)
            }
            _ => false,
        })?;
        let start = start + usize::from(self.role(start) == Role::Can);
        let end = (start..limit).find(|&at| {
            let is_a_not_a = self.role(at + 1) == Role::Negator && self.folded(at + 2).starts_with(self.folded(at));
            self.role(at) == Role::Interrogative
                || self.role(at) == Role::Negator && self.role(at + 1).is_final()
                || is_a_not_a
        });
        // 还款日能帮我改一下吗 names its object first.
        let topic = self.skip(self.run.start, |role| {
            matches!(role, Role::Noun | Role::De | Role::Determiner | Role::Place | Role::Attribute)
        });
        let asks = (topic..start).all(|at| self.role(at) == Role::Can || self.is_polar(at));
        let start = if asks && self.holds(self.run.start..topic, Role::is_nominal) { self.run.start } else { start };
        // 能帮我把灯关了吗 asks for it, and 帮我关了吗 whether it is done.
        let is_a_favour =
            self.holds(self.run.start..(start + 1).min(self.run.end), |role| matches!(role, Role::Can | Role::Please));
        (!asks_if_done || is_a_favour && (start..limit).all(|at| self.looks_up(at).is_none()) || limit < self.run.end)
            .then_some(start..end.unwrap_or(limit))
    }

    /// Whether the verb at `at` is one that works a device.
    fn switches(&self, at: usize) -> bool {
        let is_taken_over = |id: SlotId| {
            (at + 1..self.run.end).any(|at| {
                self.term_slots(&(at..at + 1))
                    .any(|slot| self.slot(slot).spec.placed && self.slot(slot).after.contains(&id))
            })
        };
        self.verb_slot(at).is_some_and(|id| self.slot(id).spec.placed || is_taken_over(id))
    }

    fn looks_up(&self, at: usize) -> Option<SlotId> {
        self.verb_slot(at).filter(|&slot| self.slot(slot).takes(Object::Matter))
    }

    /// 复查改到周五好吗 asks for the change. 吃布洛芬好吗 only asks.
    fn polite_change(&mut self) -> bool {
        let (run, drafted) = (self.run.clone(), self.drafts.len());
        let last = run.clone().rfind(|&at| self.role(at) != Role::Particle).unwrap_or(run.start);
        let is_a_tag = self.is(last, self.grammar.classes.assent)
            || self.is_polar(last) && self.folded(last).contains(['好', '行']);
        if is_a_tag && !self.holds(run.start..last, |role| role == Role::Interrogative) {
            self.statement(run.start..last);
            let mut tentative = self.drafts.split_off(drafted);
            tentative.retain(|draft| matches!(draft.shape, Shape::Changed(_)) && !draft.negated);
            tentative.iter_mut().for_each(|draft| draft.stance.requested = true);
            self.drafts.extend(tentative);
            self.run = run;
        }
        self.drafts.len() > drafted
    }

    /// What is to be looked up may itself be a question: 查一下我还剩多少课时.
    fn matter_asked(&mut self, request: Run) {
        let Some((at, id)) = request.clone().find_map(|at| Some((at, self.looks_up(at)?))) else { return };
        let is_lead = |at: &usize| {
            matches!(self.role(*at), Role::Speaker | Role::De | Role::Determiner)
                || self.is(*at, self.grammar.classes.complement)
        };
        let Some(start) = (at + 1..self.run.end).find(|at| !is_lead(at)) else { return };
        let end = self.skip(start, |role| !role.is_final());
        let Some(thing) = (start..end).find(|&at| self.belongs(at) && self.role(at) != Role::Attribute) else { return };
        let mut frame = Frame::at(request.start);
        frame.stance.requested = true;
        if let Some(draft) = self
            .draft(&frame, id, at..at + 1, end, "question.matter")
            .filter(|_| !self.holds(request.start..at, |role| role == Role::Negator))
        {
            self.keep(Draft { object: Phrase { words: start..end, head: thing..thing + 1 }, ..draft });
        }
    }

    /// 有没有人均100以内的, 6万以内的二手车有吗.
    fn search(&mut self) -> bool {
        let have = Some(self.grammar.builtin.have);
        let is_have = |at: usize| {
            self.verb_slot(at) == have && self.role(at) == Role::Verb
                || self.is_polar(at) && self.folded(at).starts_with('有')
        };
        let Some(at) = self.run.clone().find(|&at| is_have(at)) else { return false };
        let before = self.run.start..at;
        let start = self.skip(at + 1, |role| matches!(role, Role::Interrogative | Role::Determiner));
        let object = if self.role(start).is_final() {
            self.topic_phrases(&before)
                .pop()
                .filter(|_| !self.holds(before, |role| role == Role::Interrogative || role.is_person()))
        } else if self.holds(before, |role| {
            role.is_person() && role != Role::Addressee || matches!(role, Role::Verb | Role::Interrogative)
        }) {
            None
        } else {
            self.phrase(start)
        };
        let open = self.first_open_question(self.run.start) < self.run.end;
        // Only a description makes it a wish: 附近有酒店吗 just asks.
        let described = |object: &Phrase| {
            let specific = |role: Role| {
                role == Role::Amount
                    || !open
                        && (role.is_nominal()
                            && !object
                                .modifiers()
                                .all(|at| !self.role(at).is_nominal() || self.is(at, self.grammar.classes.locative)))
            };
            self.holds(object.modifiers(), specific) && self.holds(object.words.clone(), |role| role == Role::De)
        };
        let Some(object) = object.filter(|object| described(object) && !self.points_at_something(object)) else {
            return false;
        };
        let mut frame = Frame::at(self.run.start);
        frame.stance.requested = true;
        if let Some(draft) = self.draft(&frame, self.grammar.builtin.find, at..at, self.run.end, "question.search") {
            self.keep(Draft { object, ..draft });
        }
        true
    }

    /// The statement that runs into a question: 我对花生过敏能吃这个吗.
    fn lead_in(&mut self) {
        let have = Some(self.grammar.builtin.have);
        let Some(onset) = (self.run.start + 1..self.run.end).find(|&at| {
            let opens = match self.role(at) {
                Role::Interrogative | Role::Can | Role::Addressee => true,
                Role::Want | Role::Determiner => {
                    self.role_before(at) == Role::Aspect
                        || self.role_before(at) == Role::Term
                        || self.role_before(at) == Role::Amount && self.role(at) == Role::Want
                }
                // 身高168穿多大, 血糖7.8算高吗
                Role::Verb | Role::UnlistedVerb | Role::Adjective if self.follows_a_figure(at) => true,
                Role::Verb => self.verb_slot(at) == have && self.role(at + 1) == Role::Interrogative,
                _ => false,
            };
            let before = (self.run.start..at).rfind(|&at| !self.role(at).is_adverbial());
            let complete = before.is_some_and(|at| match self.role(at) {
                Role::Noun | Role::Place | Role::Term | Role::Amount => true,
                // In 听了他的哪首歌 the question is the object.
                Role::De | Role::Aspect => {
                    self.role(at + 1) != Role::Interrogative
                        || !self.folded(at + 1).starts_with(['哪', '什', '啥'])
                        || self.folded(at + 1).ends_with("时候")
                }
                Role::Verb => self.verb_slot(at).is_some_and(|slot| self.slot(slot).spec.critical),
                _ => false,
            });
            opens && complete
        }) else {
            return;
        };
        if self.holds(self.run.start..onset, |role| matches!(role, Role::Interrogative | Role::Unsure | Role::Can)) {
            return;
        }
        let drafted = self.drafts.len();
        let names_someone = self.holds(self.run.start..onset, Role::is_person);
        // 药停了会怎样 and 吃了头孢多久能喝酒 suppose.
        let supposes = self.role_before(onset) == Role::Aspect && self.folded(onset) == "会"
            || ["多久", "多长", "几天"].iter().any(|word| self.folded(onset).starts_with(word));
        if !names_someone && supposes {
            return;
        }
        self.statement(self.run.start..onset);
        if self.drafts.len() == drafted
            && self.role_before(onset) == Role::Aspect
            && !names_someone
            && self.is_polar(onset)
        {
            self.report();
        }
        let tentative = self.drafts.split_off(drafted);
        for draft in tentative {
            // 我取消订单会扣钱吗 only supposes the cancelling.
            let happened = self.holds(draft.tokens.start..onset, |role| role == Role::Aspect)
                || draft.stance.habit.is_some()
                || draft.stance.negator.is_some_and(|at| self.folded(at).starts_with('没'));
            let wished = draft.stance.modal.is_some_and(|at| self.folded(at) != "要" || names_someone);
            let holds = self.slot(draft.slot).spec.stative
                && (names_someone
                    || !draft.values.is_empty()
                    || draft.tokens.clone().any(|at| self.role(at) == Role::Adverb))
                || matches!(draft.shape, Shape::Attribute(_) | Shape::Owned(_));
            // 我喜欢的歌里有什么 only describes the song.
            let describes = self.role(draft.verb.end) == Role::De && self.role(draft.verb.end + 1) != Role::Copula;
            if (happened || wished || holds) && !describes {
                self.drafts.push(draft);
            }
        }
    }

    /// Whether an attribute and its figure end just before `at`.
    fn follows_a_figure(&self, at: usize) -> bool {
        let figure = at - 1 - usize::from(self.role_before(at) == Role::Space);
        self.role(figure) == Role::Amount && self.role_before(figure) == Role::Attribute
    }

    /// 顶点公式怎么推导 tells what the learner is asking about.
    pub(super) fn asked_topic(&mut self, counts: impl Fn(&SlotSpec) -> bool) {
        if !self.parsed.hits.any_of(&self.grammar.asked) {
            return;
        }
        let mut at = self.run.start;
        while at < self.run.end {
            let asked = |at: usize| {
                self.term_slots(&(at..at + 1))
                    .find(|&slot| self.slot(slot).spec.asked && counts(&self.slot(slot).spec))
                    .filter(|_| self.run.contains(&at))
            };
            let Some(id) = asked(at) else {
                at += 1;
                continue;
            };
            // 关于化学的邮件 is about a letter.
            if self.role_before(at) == Role::About
                && self.role(at + 1) == Role::De
                && !self.is(at + 2, self.grammar.classes.vague)
                && asked(at + 2).is_none()
            {
                at += 1;
                continue;
            }
            // An ending such as 定理 needs the name before it.
            let is_ending = self.parsed.tokens[at].word.is_some_and(|word| !word.whole);
            let start = if is_ending {
                (self.run.start..at).rfind(|&at| self.role(at) != Role::Noun).map_or(self.run.start, |at| at + 1)
            } else {
                at
            };
            let end = (at..self.run.end).find(|&at| asked(at) != Some(id)).unwrap_or(self.run.end);
            let frame = Frame { subject: Some(Who::Speaker), ..Frame::at(self.run.start) };
            if let Some(draft) =
                self.draft(&frame, id, at..at, self.run.end, "question.topic").filter(|_| !is_ending || start < at)
            {
                self.keep(Draft { object: Phrase::bare(start..end), ..draft });
            }
            at = end;
        }
    }
}
