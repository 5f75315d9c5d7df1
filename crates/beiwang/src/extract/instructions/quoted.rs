//! A lasting order that no rule reads is kept in the user's own words, if it has every sign of one.

use std::ops::Range;

use super::cues::Cue;
use super::reading::Reading;
use super::setting::Setting;
use crate::extract::refusal::{Refusal, refuse};
use crate::lexicon::Hit;
use crate::parse::clause::{Clause, Mood, UNMARKED};
use crate::parse::grammar::Role;
use crate::parse::voice::Voice;
use crate::{Effect, Group, Instruction};

const DEMAND: &str = "quoted";
const BAN: &str = "quoted-ban";
/// A longer message is more often a prompt or a post.
const MAX_MESSAGE_CHARS: usize = 80;
const ORDER_CHARS: Range<usize> = 6..40;
/// The mark may stand in a clause that only gives the occasion: 凡是我问药，都把副作用说了.
const MAX_CLAUSES: usize = 2;

/// The words that may be such an order.
struct Order<'a> {
    clauses: &'a [Clause],
    chars: Range<usize>,
    /// 以后, 每次, 默认.
    mark: Hit<'a>,
}

impl<'a> Reading<'a> {
    /// Goes through the clauses again, once the rules have read what they can.
    pub(super) fn quote_the_rest(&mut self) {
        self.setting = Setting::default();
        let mut index = 0;
        while index < self.cued.parsed.clauses.len() {
            index += self.quote(index).unwrap_or(1);
        }
        self.found.instructions.sort_by_key(|instruction| instruction.span.start());
    }

    /// Quotes the order that is marked as lasting in the clause at `index`, and says how many clauses it took.
    fn quote(&mut self, index: usize) -> Option<usize> {
        let order = self.order_at(index)?;
        self.setting.reach(self.cued, index);
        if let Err(refusal) = self.judge_order(&order) {
            self.refused.borrow_mut().push((order.chars, refusal));
            return None;
        }
        let mut instruction = self.quotation(&order)?;
        if let Some(condition) = self.setting.condition.clone() {
            instruction = self.wording.conditional(condition, instruction)?;
        }
        self.found.instructions.push(instruction);
        self.found.claimed.push(order.chars);
        Some(order.clauses.len())
    }

    fn order_at(&self, index: usize) -> Option<Order<'a>> {
        let (cued, parsed) = (self.cued, self.cued.parsed);
        if parsed.text.len() > MAX_MESSAGE_CHARS || self.brief || self.has_role() {
            return None;
        }
        let first = &parsed.clauses[index];
        let mark = *parsed.hits.within(first.chars.clone()).iter().find(|hit| self.is_a_mark(first, hit))?;
        let orders =
            |clause: &Clause| cued.whole(&(clause.chars.start.max(mark.end)..clause.chars.end)).has(Cue::ORDER);
        let near = parsed.clauses[index..].iter().take(MAX_CLAUSES).take_while(|it| it.sentence == first.sentence);
        let ordering = index + near.into_iter().position(orders)?;
        // Where the user set no mark, the order may go on.
        let last = ordering + parsed.clauses[ordering..].iter().take_while(|it| it.closer == UNMARKED).count();
        let clauses = parsed.clauses.get(index..=last)?;
        let chars = first.chars.start..clauses[clauses.len() - 1].chars.end;
        let is_read = self.found.claimed.iter().any(|read| read.start < chars.end && chars.start < read.end);
        (!is_read && ORDER_CHARS.contains(&chars.len())).then_some(Order { clauses, chars, mark })
    }

    /// After a deed or a time, 以后 means "after".
    fn is_a_mark(&self, clause: &Clause, hit: &Hit) -> bool {
        let cued = self.cued;
        let before = cued.roles(&(clause.chars.start..hit.start));
        let means_after = match before {
            [.., Role::Aspect | Role::Time | Role::Amount] => true,
            [earlier @ .., _] => earlier.iter().any(|role| role.is_person()) && !before.contains(&Role::De),
            [] => false,
        };
        cued.of(hit).has(Cue::MARK) && cued.is_whole(hit) && (!means_after || cued.of(hit).has(Cue::EACH))
    }

    fn judge_order(&self, order: &Order) -> Result<(), Refusal> {
        let (cued, chars) = (self.cued, &order.chars);
        let (words, last) = (cued.whole(chars), &order.clauses[order.clauses.len() - 1]);
        let is_a_ban = words.has(Cue::BAN | Cue::RELEASE);
        let asks = last.closer == '?' || last.mood == Mood::Question && !is_a_ban;
        let is_addressed = words.has(Cue::YOU | Cue::POLITE | Cue::FOR_ME);
        refuse! {
            "reply.pasted" => self.setting.pasted || self.voices.at(chars.start) == Voice::Quoted,
            "reply.reported" => self.setting.reported || words.has(Cue::OTHER) || last.mood == Mood::Hearsay,
            "reply.question" => asks && !cued.ending(chars).has(Cue::TAG),
            "reply.hope" => cued.opens(chars, Cue::REPORT) && !is_addressed,
            "reply.about-goods" => cued.any(chars).has(Cue::GOODS),
            "reply.not-about-replies" => !words.has(Cue::SPEECH),
            "reply.empty" => is_a_ban && cued.ending(chars).has(Cue::REPLY) && !words.has(Cue::ANY_THING),
            "reply.grumble" => !is_a_ban && self.complains(order),
            "reply.remark" => self.is_the_speakers(order) || !is_addressed && !is_a_ban && words.has(Cue::OWN_DOING),
        }
        Ok(())
    }

    /// 每次都回这个表情, 每次回复都一样: with 每次, a 都 alone orders nothing.
    fn complains(&self, Order { chars, mark, .. }: &Order) -> bool {
        let (cued, rest) = (self.cued, mark.end..chars.end);
        let is_plain_order = cued.whole(chars).has(Cue::POLITE | Cue::INSIST | Cue::HELP | Cue::ONCE | Cue::CLOSING)
            || cued.any(&rest).has(Cue::FOR_ME) && cued.whole(&rest).has(Cue::GIVE | Cue::VERB | Cue::PART);
        cued.any(chars).has(Cue::GRUMBLE)
            || cued.ending(chars).has(Cue::CHANGE) && !cued.whole(&rest).has(Cue::HELP)
            || cued.of(mark).has(Cue::EACH) && (!is_plain_order || cued.roles(&rest).contains(&Role::Determiner))
    }

    /// Whether 我 is who will do it. In 以后我发英文你就翻译 it only gives the occasion.
    fn is_the_speakers(&self, Order { clauses, chars, mark }: &Order) -> bool {
        let (cued, before, after) = (self.cued, chars.start..mark.start, mark.end..chars.end);
        let opens_the_rest = cued.roles(&after).first() == Some(&Role::Speaker);
        let stands_before = cued.roles(&before).contains(&Role::Speaker) && !cued.any(&before).has(Cue::FOR_ME);
        let is_an_occasion = cued.any(chars).has(Cue::CUSTOM)
            && (clauses.len() > 1
                || cued.whole(&after).has(Cue::YOU | Cue::POLITE)
                || cued.any(&after).has(Cue::FOR_ME));
        (opens_the_rest || stands_before) && !is_an_occasion
    }

    fn quotation(&self, order: &Order) -> Option<Instruction> {
        let text = self.cued.parsed.text;
        let line = self.wording.clean(order.chars.clone())?;
        Some(Instruction {
            group: Group::Requirement,
            value: line.clone(),
            effect: Effect::Set,
            once: false,
            text: line,
            span: text.span(order.chars.clone()),
            rule: if self.cued.whole(&order.chars).has(Cue::BAN | Cue::RELEASE) { BAN } else { DEMAND }.into(),
            slot: text.folded(order.chars.clone()).into(),
            settles: false,
            revises: false,
            lasting: true,
        })
    }
}

impl Instruction {
    /// Whether it is a quoted order that `other` ends. Its slot is all its words, so the thing is looked for in them.
    pub(super) fn is_quoted_against(&self, other: &Self) -> bool {
        let names_it = |is_there: bool| is_there && other.slot.chars().nth(1).is_some();
        match (self.rule.as_str(), other.group, other.effect) {
            (BAN, Group::Prohibition, Effect::Lift) => names_it(self.slot.contains(other.slot.as_str())),
            (DEMAND, Group::Prohibition, Effect::Set) | (DEMAND, Group::Requirement, Effect::Lift) => {
                names_it(self.slot.ends_with(other.slot.as_str()))
            }
            _ => false,
        }
    }
}
