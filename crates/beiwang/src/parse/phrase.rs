//! Noun phrases: where one may end, how far that strains its words, and which word is its head.

use smallvec::SmallVec;

use super::grammar::{Role, Slot};
use super::token::Pos;
use super::words::{Run, Words};

/// How unlikely a reading is. Taking a verb for a noun adds to it, and so does starting a new predicate.
pub(crate) type Strain = u32;
/// A frame that strains its words more than this may have been cut in the wrong places.
pub(crate) const PLAIN_STRAIN: Strain = 7;

const MAX_PHRASE_TOKENS: usize = 20;

/// A noun phrase. Its head is empty in 带早餐的.
#[derive(Clone, Debug, Default)]
pub(crate) struct Phrase {
    /// All of it but an article such as 个.
    pub words: Run,
    pub head: Run,
}

impl Phrase {
    pub fn bare(head: Run) -> Self {
        Self { words: head.clone(), head }
    }

    pub fn modifiers(&self) -> Run {
        self.words.start..self.head.start
    }
}

/// What one word adds to the phrase that it stands in.
struct Part {
    /// As a piece of the head, if it can be one.
    in_head: Option<Strain>,
    /// As a piece of what a later 的 closes.
    in_modifier: Strain,
    /// Further, as the last word, if it can be that.
    last: Option<Strain>,
}

const fn part(in_head: Option<Strain>, in_modifier: Strain, last: Option<Strain>) -> Option<Part> {
    Some(Part { in_head, in_modifier, last })
}

impl Words<'_> {
    /// Each position at which the phrases listed from `start` on may end. A `name` may hold any word: 京味爆肚.
    pub fn phrase_ends(&self, start: usize, name: bool) -> SmallVec<[(usize, Strain); 8]> {
        let mut ends = SmallVec::new();
        // The strain of the parts that are closed, and that of the open one as a head and as a modifier.
        let (mut closed, mut as_head, mut as_modifier) = (0, Some(0), 0);
        let mut follows_noun = false;
        for at in start..self.run.end.min(start + MAX_PHRASE_TOKENS) {
            let role = self.role(at);
            let has_ended =
                ends.last().is_some_and(|&(end, _)| end == at || self.role(end) == Role::Particle && end + 1 == at);
            let closes = match role {
                Role::De if at > start => Some((as_modifier, Some(2))),
                // 大理那家民宿, 音标这部分
                Role::Determiner if self.is_pointer(at) && at > start && self.before(at) != Role::De => {
                    Some((as_modifier + 2, (has_ended || self.before(at) == Role::Time).then_some(0)))
                }
                Role::Coordinator if has_ended && !self.is(at, self.classes.than) => {
                    ends.last().map(|&(_, strain)| (strain - closed, None))
                }
                _ => None,
            };
            if let Some((strain, last)) = closes {
                closed += strain;
                ends.extend(last.map(|last| (at + 1, closed + last)));
                (as_head, as_modifier, follows_noun) = (Some(0), 0, false);
                continue;
            }
            let Some(Part { in_head, in_modifier, last }) = self.part(start, at, follows_noun, name) else { break };
            as_head = as_head.zip(in_head).map(|(sum, strain)| sum + strain);
            as_modifier += in_modifier;
            ends.extend(as_head.zip(last).map(|(head, last)| (at + 1, closed + head + last)));
            follows_noun |= last.is_some() && !self.is_article(at) && role != Role::Amount;
        }
        ends
    }

    fn part(&self, start: usize, at: usize, follows_noun: bool, name: bool) -> Option<Part> {
        let (classes, short) = (self.classes, self.len(at) == 1);
        let next = self.role(at + 1);
        let is_a_noun = || {
            self.is(at, classes.short_noun) && !follows_noun
                || self.is(at, classes.noun_ending) && follows_noun
                || !short && self.belongs(at)
        };
        match self.role(at) {
            _ if !follows_noun && self.grades(at) => part(Some(0), 0, None),
            Role::Noun if !follows_noun && self.is_article(at) => part(Some(0), 0, None),
            Role::Attribute if self.has_a_value(at) => part(None, 6, None),
            // 吃了布洛芬头疼 names no drug called 布洛芬头疼.
            Role::Term
                if follows_noun
                    && next != Role::Noun
                    && self.term(&(at - 1..at)).is_some()
                    && self.stated_alone(at).is_some_and(Slot::is_health) =>
            {
                part(Some(14), 4, Some(0))
            }
            Role::Term => part(Some(2), 1, Some(0)),
            Role::Kin | Role::Person if follows_noun => part(Some(3), 3, Some(0)),
            Role::Noun if short && self.pos(at) != Pos::Noun && !name && !is_a_noun() => part(Some(2), 1, Some(2)),
            Role::Noun | Role::Place | Role::Attribute | Role::Kin | Role::Person => part(Some(0), 0, Some(0)),
            Role::Adjective | Role::UnlistedVerb | Role::Verb if is_a_noun() => part(Some(1), 1, Some(0)),
            Role::Adjective | Role::UnlistedVerb | Role::Verb if name && short => part(Some(2), 2, Some(1)),
            Role::Adjective => {
                let judges = self.is(at, classes.praise) || self.is(at, classes.flaw);
                part(Some(1), 0, (!judges).then_some(5))
            }
            Role::UnlistedVerb if short => part(Some(6), 2, Some(4)),
            Role::UnlistedVerb => part(Some(3), 2, Some(if follows_noun { 3 } else { 1 })),
            Role::Verb if follows_noun && self.verb(at).is_some_and(Slot::is_an_attitude) => part(None, 6, None),
            Role::Verb
                if !short
                    && self
                        .verb(at)
                        .is_some_and(|slot| slot.spec.placed || slot.changes() && self.leads_to_a_value(at))
                    && next != Role::Attribute
                    && !self.is(at + 1, classes.detail) =>
            {
                part(None, 6, None)
            }
            Role::Speaker if next == Role::Want && self.before(at) == Role::Want => None,
            Role::Verb if short => part(Some(14), if follows_noun && next != Role::De { 7 } else { 2 }, Some(4)),
            Role::Verb if follows_noun => part(Some(if next.is_nominal() { 11 } else { 6 }), 6, Some(0)),
            Role::Verb => part(Some(4), 2, Some(0)),
            Role::Determiner if self.lists_kin(at) => part(Some(1), 1, None),
            Role::Determiner if follows_noun => part(None, 3, None),
            Role::Determiner => part(Some(0), 0, None),
            // 两斤苹果一箱牛奶
            Role::Amount if follows_noun => part(Some(4), 1, None),
            // 租个一室一厅
            Role::Amount => part(Some(0), 0, (self.before(at) == Role::Determiner).then_some(4)),
            Role::Time => part((!follows_noun).then_some(1), 0, None),
            Role::Speaker | Role::Addressee if !follows_noun && !self.before(at).is_verbal() => part(Some(1), 0, None),
            Role::Speaker | Role::Addressee => {
                part((!follows_noun).then_some(2), if next == Role::De { 1 } else { 5 }, None)
            }
            Role::Adverb if name && short && follows_noun => part(Some(3), 2, None),
            Role::Adverb if next == Role::Adjective || self.before(at) == Role::Adjective => part(None, 1, None),
            Role::Aspect if self.is(at, classes.done) => part(None, 7, None),
            Role::Negator | Role::Want | Role::Copula => part(None, if follows_noun { 9 } else { 3 }, None),
            Role::Adverb | Role::Habit | Role::At | Role::Can | Role::Aspect | Role::About | Role::Benefit => {
                part(None, if follows_noun { 5 } else { 2 }, None)
            }
            Role::Causative if self.verb(at).is_some() && !next.is_person() => part(None, 2, None),
            Role::Coordinator => part(None, 3, None),
            Role::Particle if follows_noun && next == Role::Coordinator => part(Some(0), 0, None),
            // 包间 6个人
            Role::Space if follows_noun && next.is_value() && self.pos(at - 1) != Pos::Latin => None,
            Role::Space => part(Some(0), 0, None),
            Role::Mark
                if follows_noun
                    && (matches!(self.folded(at), "+" | "#")
                        || self.folded(at) == ")" && (start..at).any(|at| self.folded(at) == "(")) =>
            {
                part(Some(0), 0, Some(0))
            }
            Role::Mark if follows_noun && matches!(self.folded(at), "-" | "." | "/" | "·" | "&" | "(" | "_") => {
                part(Some(0), 0, None)
            }
            _ => None,
        }
    }

    /// The second 一个 of 一个儿子一个女儿, or the second 一只 of 一只猫一只狗.
    fn lists_kin(&self, at: usize) -> bool {
        let is_kin = |at: usize| self.role(at) == Role::Kin || self.is(at, self.classes.pet);
        self.role(at) == Role::Determiner
            && self.len(at) > 1
            && self.is_article(at)
            && is_kin(at.wrapping_sub(1))
            && is_kin(at + 1)
    }

    /// Whether the word at `at` says how bad the illness after it is: 轻度哮喘, 严重的鼻炎.
    pub fn grades(&self, at: usize) -> bool {
        let graded = at + 1 + usize::from(self.role(at + 1) == Role::De);
        self.is(at, self.classes.severity) && self.stated_alone(graded).is_some_and(Slot::is_health)
    }

    /// Whether a figure follows the attribute at `at`: 预算最多三千.
    pub fn has_a_value(&self, at: usize) -> bool {
        let value = self.skip(at + 1, |role| role.is_adverbial() || matches!(role, Role::Copula | Role::At));
        self.role(value) == Role::Amount || self.is_number(value)
    }

    /// Whether the word at `at` only says that a noun follows: 个, 一台, or the 条 of 买条围巾.
    pub fn is_article(&self, at: usize) -> bool {
        match self.role(at) {
            Role::Determiner => {
                self.is(at, self.classes.article)
                    || self.is(at, self.classes.measure)
                    || self.len(at) == 2 && self.folded(at).starts_with('一')
            }
            Role::Noun => {
                self.is(at, self.classes.measure)
                    && (self.before(at).is_verbal()
                        || matches!(self.before(at), Role::Aspect | Role::Want | Role::Copula | Role::Determiner))
                    && !self.ends_at(at + 1)
                    // 喜欢双马尾
                    && !self.verb(at.wrapping_sub(1)).is_some_and(Slot::is_an_attitude)
            }
            role => role == Role::Space,
        }
    }

    /// The phrases that are listed in `run`.
    pub fn phrases(&self, run: Run) -> SmallVec<[Phrase; 2]> {
        let mut phrases = SmallVec::new();
        let mut start = run.start;
        for at in run.start + 1..=run.end {
            let has_de = |run: Run| self.has_role(run, Role::De);
            let is_joint = match self.role(at) {
                _ if at == run.end => true,
                // In 老师和学生的关系 the two share one head.
                Role::Coordinator => has_de(start..at) || !has_de(at..run.end) || !self.role(at + 1).is_nominal(),
                Role::Amount => {
                    self.role(start) == Role::Amount && self.before(at) == Role::Noun && !has_de(at..run.end)
                }
                _ => self.lists_kin(at),
            };
            if is_joint && start < at {
                phrases.push(self.phrase(start..at));
                start = at + usize::from(self.role(at) == Role::Coordinator);
            }
        }
        phrases
    }

    fn phrase(&self, run: Run) -> Phrase {
        let is_lead = |&at: &usize| self.is_article(at) || matches!(self.role(at), Role::Speaker | Role::De);
        let start = run.clone().find(|at| !is_lead(at)).unwrap_or(run.start);
        let is_idle = |&at: &usize| self.is_pointer(at) || matches!(self.role(at), Role::Particle | Role::Space);
        let end = (start..run.end).rfind(|at| !is_idle(at)).map_or(run.end, |last| last + 1);
        let joint = (start..end).rfind(|&at| self.role(at) == Role::De || self.is_pointer(at));
        let counts = |&at: &usize| self.is_article(at) || self.role(at) == Role::Determiner || self.role(at).is_value();
        let after = joint.map_or(start, |joint| joint + 1);
        let mut head = (after..end).find(|at| !counts(at)).unwrap_or(after.max(end - 1))..end;
        // A room says where a device is, and is no part of its name: 卧室加湿器.
        if let Some(room) = head.clone().rfind(|&at| self.role(at) == Role::Place) {
            let name = room + 1 + usize::from(self.is(room + 1, self.classes.locative));
            if name < end && self.term(&(end - 1..end)).is_some() {
                head.start = name;
            }
        }
        Phrase { words: start..end, head }
    }
}
