//! Whether a rule's match is meant as it stands.

use super::Reading;
use crate::Entity;
use crate::lexicon::{Thing, Told};
use crate::model::Reach;
use crate::parse::Mood;
use crate::parse::grammar::Role;
use crate::parse::person::Person;
use crate::parse::token::Pos;
use crate::time::Now;

impl Reading<'_> {
    /// Whether the words around the match leave it as it stands: no wish, question, denial or failed attempt.
    pub(super) fn is_meant(&self, now: Now) -> bool {
        let (words, classes, told) = (&self.words, self.classes, self.spec.told);
        let (before, tail) = (words.run.start..self.core.start, self.core.end..words.run.end);
        let is_asked = self.clause.mood == Mood::Question && told == Told::Decided && !self.spec.ends_something();
        // 能不能麻烦您改到周五 asks for it, and may be refused.
        let is_requested = self.spec.unsure
            && told == Told::Decided
            && words.holds(before.clone(), |role| matches!(role, Role::Please | Role::Benefit));
        let is_unreal = |at: usize| match words.role(at) {
            Role::Negator | Role::Unsure | Role::Conditional | Role::Former => true,
            // In 为了种牙把烟戒了 the purpose is over.
            Role::Purpose => !words.holds(at..self.core.start, |role| role == Role::Disposal),
            // 医生让停了
            Role::Causative => !words.is(at.wrapping_sub(1), words.classes.authority),
            // 能加到一万就好了 and 想改到周五 may not come about.
            Role::Can | Role::Want if self.spec.reach == Reach::Value => !self.spec.unsure,
            Role::Want | Role::Can | Role::Please => told != Told::Decided,
            _ => false,
        };
        let is_ahead = told != Told::Decided
            && (words.has(words.run.start..self.core.end, classes.change_ahead)
                // 再有三期就还完了
                || words.has(before.clone(), words.classes.once_more) && words.has(before.clone(), words.classes.then)
                || words.holds(self.core.clone(), |role| role == Role::Want)
                || self.time().and_then(Entity::period).is_some_and(|period| {
                    !period.recurs()
                        && period.start.is_some_and(|start| start > now.local)
                        && !period.phrasing.guessed_date
                }));
        // 把手机扔了吧 only proposes it.
        let is_proposed = self.subject.is_none() && words.is(words.run.end - 1, words.classes.suggesting);
        let is_done = !is_proposed
            && (words.spells(self.core.start..words.run.end, classes.change_done)
                || words.spells(before.clone(), classes.change_done) && !words.has_role(before.clone(), Role::Aspect));
        // 辞职的同事, 毕业以后.
        let is_embedded = self.spec.ends_something()
            && (words.role(tail.start) == Role::De && !words.ends_at(tail.start + 1)
                || words.has(tail.clone(), words.classes.setting)
                || words.holds(tail.clone(), |role| matches!(role, Role::Negator | Role::Unsure)));
        // 今天不喝咖啡了
        let is_for_a_while = told == Told::So
            && (self.spec.unsure && !self.spec.denied || words.starts_in(self.core.start, words.classes.negator))
            && self
                .time()
                .and_then(Entity::period)
                .is_some_and(|period| period.end.is_some() && period.start != period.end);
        let may_lead = |at: usize| match self.spec.thing {
            // 把桌子搬走了
            Thing::None if self.spec.unsure => {
                words.role(at) != Role::Disposal && !words.starts_in(at, classes.longing)
            }
            _ if self.spec.unsure => !words.starts_in(at, classes.longing),
            thing => self.is_light(at) || thing != Thing::None && self.may_name(at),
        };
        // 涨了500 says by how much, and not to what.
        let is_a_difference = self.spec.reach == Reach::Value
            && !self.spec.unsure
            && words.spells(self.core.clone(), classes.change_by)
            && !words.spells(self.core.clone(), words.classes.towards);
        // 搬到靠窗的工位了 leaves no home, and 从销售部调到财务部了 only the part that it names.
        let is_within = |name: &str| {
            let last = self.found.get(name).map(|place| words.run_of(place).end.wrapping_sub(1));
            last.is_some_and(|at| words.ends_in(at, words.classes.within_a_place))
        };
        let leads_within = || {
            words.ends_in(self.core.end - 1, classes.change_towards)
                && tail.clone().any(|at| words.ends_in(at, words.classes.within_a_place))
                && !tail.clone().any(|at| words.is_a_name(at))
        };
        let stays_within = self.spec.reach == Reach::All
            && if self.spec.unsure {
                is_within("new") || leads_within()
            } else {
                is_within("new") && !is_within("old")
            };
        // 谁说我住北京 asks nothing.
        let is_rhetorical = self.spec.reach == Reach::Echo
            && words.spells(self.core.clone(), classes.change_retort)
            && !words.has(words.run.clone(), words.classes.question_particle)
            && self.clause.mood != Mood::Hypothetical;
        // 以前住北京，现在也是
        let still_holds = || {
            let rest = self.core.start..self.end_of_what_follows();
            let words = words.parsed.words(rest.clone());
            words.spells(rest, classes.change_goes_on)
                || words.has_role(self.core.clone(), Role::Addressee) && !is_rhetorical
        };
        (self.clause.mood == Mood::Plain || is_rhetorical || is_asked || is_requested && self.clause.mood == Mood::Question)
            && !(self.spec.reach == Reach::Echo && still_holds())
            && !is_for_a_while
            && !self.denies_no_doing()
            && !self.is_of_the_company()
            && !(self.spec.reach == Reach::Wish && words.spells(self.core.clone(), classes.change_warning))
            && !self.is_of_a_stay()
            && !self.switches_a_device()
            && !words.spells(before.clone(), words.classes.make_believe)
            && !is_a_difference
            && !stays_within
            && !before.clone().any(is_unreal)
            && !is_ahead
            && (told != Told::Done || is_done)
            && !is_embedded
            && self.lead.clone().all(may_lead)
            // In 去不成了，假没批 the setback is the reason.
            && (self.spec.unsure && self.spec.reach == Reach::Wish || !self.is_undone())
    }

    /// 不跟你聊了 and 不喜欢他了 end nothing that the user has or does.
    fn is_of_the_company(&self) -> bool {
        let old = self.found.get("old").map_or(0..0, |old| self.words.run_of(old));
        self.spec.told != Told::Decided
            && self.spec.reach == Reach::All
            && self.words.holds(old, |role| matches!(role, Role::Addressee | Role::Third))
    }

    /// Whoever speaks of a hotel moves between rooms, and not between homes.
    fn is_of_a_stay(&self) -> bool {
        self.spec.unsure
            && self.spec.thing == Thing::None
            && self.spec.ends.0.iter().any(|(state, _)| state == "residence")
            && self.words.tell_of_a_stay()
    }

    /// Whoever says 把扫地机关了 still has it.
    fn switches_a_device(&self) -> bool {
        let words = &self.words;
        self.spec.reach == Reach::All
            && words.starts_in(self.core.start, self.classes.change_switching)
            && words.run.clone().any(|at| words.is_device(at))
    }

    /// 找不到了 and 不远了 give nothing up.
    fn denies_no_doing(&self) -> bool {
        let (words, at) = (&self.words, self.core.start);
        let is_a_complement =
            words.before(at).is_verbal() && words.is(at + 1, words.classes.potential) || words.is_impossible(at);
        self.spec.unsure
            && self.spec.told == Told::So
            && words.starts_in(at, words.classes.not)
            && (is_a_complement
                || words.role(at + 1) == Role::Adjective
                    && words.role(at) == Role::Negator
                    && !words.has(words.run.clone(), words.classes.body_part))
    }

    /// Whether the thing that it ends is someone else's: 给我爸换了台手机, 邻居家的狗没了.
    pub(super) fn is_anothers(&self) -> bool {
        let (words, classes) = (&self.words, self.words.classes);
        let is_for_another = |at: usize| {
            words.role(at) == Role::Benefit
                && matches!(words.person(at + 1), Some((Person::Relation(_) | Person::Named(_), _)))
                && !words.holds(words.run.start..at, Role::is_nominal)
        };
        let is_another_home = |at: usize| {
            words.role(at) == Role::Noun
                && words.ends_in(at, classes.household)
                && words.starts_in(at, classes.acquaintance)
        };
        // 那个人不干了
        let last = (words.run.start..self.core.start).rfind(|&at| !self.is_light(at));
        let is_anothers_life = self.spec.unsure
            && self.spec.thing == Thing::None
            && last.is_some_and(|at| {
                matches!(words.role(at), Role::Noun | Role::Term)
                    && !words.ends_in(at, self.classes.change_work)
                    && (words.ends_in(at, classes.person_ending)
                        || at == words.run.start && words.pos(at) == Pos::PersonTag)
            });
        // 电影里的狗, 楼下的流浪猫, 有只狗
        let lead = words.run.start..self.core.start;
        let is_at_home = |at: usize| words.role(at) == Role::Speaker || words.ends_in(at, classes.household);
        let sets_it_apart = |at: usize| {
            matches!(words.role(at), Role::Noun | Role::Place)
                || words.role(at) == Role::Amount && words.before(at).is_verbal() && words.role(at + 1) != Role::De
        };
        let is_a_stray = (lead.end.saturating_sub(1)..=lead.end).any(|at| words.ends_in(at, classes.pet))
            && lead.clone().any(|at| sets_it_apart(at) && !words.ends_in(at, classes.pet))
            && !lead.clone().any(is_at_home);
        matches!(self.spec.reach, Reach::All | Reach::Kind)
            && (is_anothers_life
                || self.spec.thing == Thing::None && words.leave_it_to_a_pronoun(words.run.end) && !self.spec.shared
                || is_a_stray
                || (words.run.start..self.core.start).any(|at| is_for_another(at) || is_another_home(at)))
    }

    /// Whether the word at `at` leaves the subject and the predicate as they are.
    pub(super) fn is_light(&self, at: usize) -> bool {
        let (words, role) = (&self.words, self.words.role(at));
        let is_a_joint =
            matches!(role, Role::De | Role::Copula | Role::Determiner | Role::Disposal | Role::Passive | Role::Opinion);
        let is_a_request = matches!(role, Role::Want | Role::Can | Role::Please | Role::Benefit);
        let is_a_companion = role == Role::Coordinator
            || role.is_person() && matches!(words.before(at), Role::Coordinator | Role::Benefit);
        role.is_idle()
            || role.is_adverbial()
            || role.is_value()
            || is_a_joint
            || is_a_request
            || is_a_companion
            || words.is(at, self.classes.change_lead)
            || role == Role::Causative
            || at + 1 == self.core.start && words.ends_in(at, words.classes.located)
            || words.is(at - usize::from(role == Role::Say && at > 0), words.classes.authority)
    }

    fn may_name(&self, at: usize) -> bool {
        let role = self.words.role(at);
        // A plan is named by its verb too (看牙改到周五), and a thing may be told of first (手机摔坏扔了).
        let follows_its_thing =
            self.spec.thing == Thing::Needed && self.words.holds(self.lead.start..at, Role::is_nominal);
        let may_be_a_verb = self.spec.told == Told::Decided || follows_its_thing;
        role.is_nominal() || role == Role::Adjective || may_be_a_verb && (role.is_verbal() || role == Role::At)
    }

    /// Whether nothing but a thing stands before 我: 瑜伽我不练了.
    pub(super) fn is_fronted(&self) -> bool {
        let mut front = self.words.run.start..self.lead.start.saturating_sub(1);
        self.words.before(self.lead.start) == Role::Speaker
            && front.all(|at| self.is_light(at) || self.may_name(at) && !self.words.role(at).is_person())
    }

    /// Whether the rest of the sentence takes it back: 戒了三天，又抽上了.
    fn is_undone(&self) -> bool {
        let rest = self.core.end..self.end_of_what_follows();
        self.words.parsed.words(rest.clone()).spells(rest, self.classes.change_setback)
    }

    /// The position after the few clauses that may still qualify it.
    fn end_of_what_follows(&self) -> usize {
        const REACH: usize = 3;
        let clauses = &self.words.parsed.clauses;
        let next = clauses.partition_point(|clause| clause.tokens.start <= self.clause.tokens.start);
        clauses[next..].iter().take(REACH).next_back().unwrap_or(self.clause).tokens.end
    }

    pub(super) fn time(&self) -> Option<&Entity> {
        let words = &self.words;
        (words.run.start..self.core.start).filter(|&at| words.role(at) == Role::Time).find_map(|at| words.entity(at))
    }

    pub(super) fn value(&self, capture: &str) -> Option<&Entity> {
        let words = &self.words;
        words.run_of(self.found.get(capture)?).filter(|&at| words.role(at).is_value()).find_map(|at| words.entity(at))
    }
}
