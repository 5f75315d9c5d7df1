//! A standing order that no rule reads is kept in the user's own words, if it has every sign of one.

use std::ops::Range;

use super::cues::Cue;
use super::reading::Reading;
use super::setting::Setting;
use crate::extract::refusal::{Refusal, refuse};
use crate::lexicon::Hit;
use crate::parse::clause::{Clause, Mood, UNMARKED};
use crate::parse::grammar::Role;
use crate::parse::token::Token;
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
    /// 以后, 每次, 默认, or that of an occasion.
    mark: Hit<'a>,
    is_of_its_work: bool,
    /// Where the thing starts that it allows: the 意译 of 翻译的时候可以意译.
    allowed: Option<usize>,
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
        if let Some(condition) = self.setting.condition.clone().filter(|it| it.end <= order.chars.start) {
            instruction = self.wording.conditional(condition, instruction, false)?;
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
        let mark = parsed.hits.within(first.chars.clone()).iter().find(|hit| self.is_a_mark(first, hit)).copied();
        let occasion = cued.occasion(&first.chars);
        let mark = mark.or(occasion.map(|it| it.mark))?;
        let is_of_its_work = occasion.is_some_and(|it| it.is_of_its_work);
        let allowed =
            cued.whole_word(mark.end..first.chars.end, Cue::PERMIT).filter(|_| is_of_its_work).map(|it| it.at);
        let orders = |clause: &Clause| {
            allowed.is_some() || cued.whole(&(clause.chars.start.max(mark.start)..clause.chars.end)).has(Cue::ORDER)
        };
        let near = parsed.clauses[index..].iter().take(MAX_CLAUSES).take_while(|it| it.sentence == first.sentence);
        let ordering = index + near.into_iter().position(orders)?;
        // Where the user set no mark, the order goes on until they speak of themselves.
        let goes_on =
            |pair: &&[Clause]| pair[0].closer == UNMARKED && parsed.roles[pair[1].tokens.start] != Role::Speaker;
        let clauses =
            &parsed.clauses[index..=ordering + parsed.clauses[ordering..].windows(2).take_while(goes_on).count()];
        let end = clauses[clauses.len() - 1].chars.end;
        let chars = first.chars.start..cued.aside(&(mark.end..end)).unwrap_or(end);
        let is_read = self.found.claimed.iter().any(|read| read.start < chars.end && chars.start < read.end);
        (!is_read && ORDER_CHARS.contains(&chars.len())).then_some(Order {
            clauses,
            chars,
            mark,
            is_of_its_work,
            allowed,
        })
    }

    /// After a deed or a time, 以后 means "after". After 这个软件, 默认 tells how that is.
    fn is_a_mark(&self, clause: &Clause, hit: &Hit) -> bool {
        let (cued, parsed) = (self.cued, self.cued.parsed);
        let before = cued.roles(&(clause.chars.start..hit.start));
        let has_another_sense = match before {
            [.., Role::Aspect | Role::Time | Role::Amount] => true,
            [only] if only.is_verbal() => {
                !cued.whole(&(clause.chars.start..hit.start)).has(Cue::ANY_THING | Cue::PART | Cue::WORKING)
            }
            [Role::Determiner, ..] => !cued.of(hit).has(Cue::EVERMORE),
            [earlier @ .., _] => earlier.iter().any(|role| role.is_person()) && !before.contains(&Role::De),
            [] => false,
        };
        let is_finished = |token: &Token| parsed.hits.ending(token.end, parsed.grammar.classes.finished).is_some();
        let follows_a_deed =
            cued.tokens(&(clause.chars.start..hit.start)).iter().any(is_finished) && !before.contains(&Role::De);
        // 默认的是, 沉默等于默认
        let is_a_noun = !cued.of(hit).has(Cue::EVERMORE | Cue::EACH)
            && matches!(cued.roles(&(hit.end..clause.chars.end)), [] | [Role::De | Role::Copula, ..]);
        cued.of(hit).has(Cue::MARK) && cued.is_whole(hit) && !has_another_sense && !follows_a_deed && !is_a_noun
    }

    fn judge_order(&self, order: &Order) -> Result<(), Refusal> {
        let (cued, chars, rest) = (self.cued, &order.chars, order.mark.end..order.chars.end);
        let (words, last) = (cued.whole(chars), &order.clauses[order.clauses.len() - 1]);
        let (is_a_ban, is_for_me) = (words.has(Cue::BAN | Cue::RELEASE), cued.any(chars).has(Cue::FOR_ME));
        let is_addressed = is_for_me || words.has(Cue::YOU | Cue::POLITE);
        // 告诉我改了哪几行 asks nothing now.
        let is_marked_a_question = last.closer == '?' || cued.ending(chars).has(Cue::QUESTION);
        let asks_why = cued.word(chars.clone(), Cue::WH).is_some_and(|word| word.at == order.mark.start);
        let asks_how = asks_why
            || cued.asks_if_you_will(chars)
            || cued.opens(chars, Cue::WH) && !is_addressed && !words.has(Cue::ALL);
        let asks = is_marked_a_question || asks_how || last.mood == Mood::Question && !is_a_ban && !is_for_me;
        let opening = chars.start..cued.word(rest.clone(), Cue::OTHER).map_or(rest.start, |it| it.at);
        let is_anothers = cued.whole(if is_addressed { &opening } else { chars }).has(Cue::OTHER);
        let is_of_its_work = order.is_of_its_work;
        // The 写 of 写作业的时候别玩手机 only names the occasion.
        let ordered = if cued.of(&order.mark).has(Cue::MARK) { words } else { cued.whole(&rest) };
        let is_of_replies = is_of_its_work
            || ordered.has(Cue::SPEECH.without(Cue::REPLY) | Cue::WORKING)
            || is_addressed && (words.has(Cue::CUSTOM) || cued.recurs(chars) && !cued.of(&order.mark).has(Cue::MARK))
            || is_for_me && words.has(Cue::SPEAK | Cue::REPLY) && !is_a_ban;
        let names_a_doer = || {
            let first = cued.roles(&rest).iter().find(|role| !role.is_edge());
            first.is_some_and(|role| role.is_person() && *role != Role::Addressee)
        };
        // 用的是APA格式, 先查词典是我的习惯
        let only_tells = || {
            cued.roles(&rest)
                .windows(2)
                .any(|pair| matches!(pair, [Role::De, Role::Copula] | [Role::Copula, Role::Speaker]))
        };
        refuse! {
            "reply.pasted" => self.setting.pasted || matches!(self.voices.at(chars.start), Voice::Quoted | Voice::Pasted),
            "reply.not-meant" => self.is_not_meant(last, chars),
            "reply.term-of-a-task" => (self.setting.task || self.one_order) && !words.has(Cue::EVERMORE),
            "reply.reported" => self.setting.reported || is_anothers || last.mood == Mood::Hearsay,
            "reply.question" => asks && !cued.ending(chars).has(Cue::TAG),
            "reply.for-another" => cued.is_to_another(chars),
            "reply.hope" => !is_of_its_work && cued.opens(chars, Cue::REPORT | Cue::HOPE)
                && !words.has(Cue::YOU) && !cued.opens(chars, Cue::FOR_ME),
            "reply.empty" => self.points_back(&rest),
            "reply.about-goods" => cued.any(chars).has(Cue::GOODS),
            "reply.not-about-replies" => !is_of_replies,
            "reply.remark" => !cued.of(&order.mark).has(Cue::MARK) && only_tells(),
            "reply.grumble" => !is_a_ban && self.complains(order),
            "reply.remark" => match is_of_its_work {
                true => cued.whole(&rest).has(Cue::CHANGE) || names_a_doer(),
                false => self.is_the_speakers(order) || !is_addressed && (self.is_a_resolve(order) || cued.foretells(chars)),
            },
        }
        Ok(())
    }

    /// 以后就这么回答 would mean nothing in a later session.
    fn points_back(&self, chars: &Range<usize>) -> bool {
        let (cued, pointer) = (self.cued, self.cued.parsed.grammar.classes.pointer);
        let points = |token: &Token| cued.parsed.hits.longest(token.start, pointer).is_some();
        let mut words = cued.tokens(chars).iter().zip(cued.roles(chars));
        cued.any(chars).has(Cue::LIKEWISE) || words.any(|(token, &role)| role == Role::Determiner && points(token))
    }

    /// 每次都回这个表情, 每次回复都一样: with 每次, a 都 alone orders nothing.
    fn complains(&self, Order { clauses, chars, mark, .. }: &Order) -> bool {
        let (cued, rest) = (self.cued, mark.end..chars.end);
        let (words, is_for_me) = (cued.whole(chars), cued.any(&rest).has(Cue::FOR_ME));
        let is_plain_order = words.has(Cue::POLITE | Cue::INSIST | Cue::HELP | Cue::ONCE | Cue::CLOSING) || is_for_me;
        let blames = cued.opens(&rest, Cue::EVEN)
            || cued.ending(&(chars.start..mark.start)).has(Cue::YOU)
                && !words.has(Cue::POLITE | Cue::INSIST | Cue::MUST);
        cued.any(chars).has(Cue::GRUMBLE) && !(is_for_me && words.has(Cue::ONCE))
            || cued.ending(chars).has(Cue::CHANGE) && !(clauses.len() > 1 && words.has(Cue::HELP))
            || cued.of(mark).has(Cue::EACH) && (!is_plain_order || blames)
    }

    /// Whether 我 is who will do it. In 以后我发英文你就翻译 it only gives the occasion.
    fn is_the_speakers(&self, Order { clauses, chars, mark, .. }: &Order) -> bool {
        let (cued, before, after) = (self.cued, chars.start..mark.start, mark.end..chars.end);
        let opens_the_rest = cued.roles(&after).first() == Some(&Role::Speaker);
        let stands_before = cued.roles(&before).contains(&Role::Speaker) && !cued.any(&before).has(Cue::FOR_ME);
        let mut pairs = cued.roles(&after).windows(2);
        let hands_over = pairs.clone().any(|pair| matches!(pair, [Role::Addressee, Role::Adverb | Role::Disposal]));
        // 以后就找你聊天
        let acts_on_you = pairs.any(|pair| pair[0].is_verbal() && pair[1] == Role::Addressee);
        let is_an_occasion = cued.any(chars).has(Cue::CUSTOM)
            && (clauses.len() > 1 || cued.whole(&after).has(Cue::YOU | Cue::POLITE | Cue::FOR_ME));
        (opens_the_rest || stands_before || acts_on_you) && !hands_over && !is_an_occasion
    }

    /// What people tell themselves: 以后得多写, 以后再也不写了.
    fn is_a_resolve(&self, Order { chars, mark, .. }: &Order) -> bool {
        let (cued, rest) = (self.cued, mark.end..chars.end);
        let is_bidden = cued.whole(&rest).has(Cue::DIRECTING) || cued.of(mark).has(Cue::DIRECTING);
        cued.opens(&rest, Cue::OWN_DOING | Cue::MUST)
            || cued.ending(chars).has(Cue::CHANGE) && cued.any(&rest).has(Cue::DENIAL)
            || cued.whole(&rest).has(Cue::MUST | Cue::INSIST) && (!is_bidden || cued.of(mark).has(Cue::EACH))
    }

    /// The order without the 对了 before it and the 啊 after it.
    fn without_small_talk(&self, Order { chars, mark, .. }: &Order) -> Range<usize> {
        let words = || self.cued.tokens(chars).iter().zip(self.cued.roles(chars));
        let is_a_tag = |token: &Token| self.cued.word(token.range(), Cue::TAG).is_some_and(|tag| tag.at == token.end);
        let first = words().find(|(token, role)| {
            let calls = token.is(self.cued.parsed.grammar.classes.vocative);
            !role.is_idle() && !calls || token.start >= mark.start
        });
        let last = words().rfind(|(token, role)| {
            let is_spoken_of = self.cued.roles(&(chars.start..token.start)).last().is_some_and(|it| *it == Role::Say);
            !(role.is_final() || is_a_tag(token)) || is_spoken_of || token.end <= mark.end
        });
        first.map_or(chars.start, |(token, _)| token.start)
            ..last.map_or(chars.end, |(token, _)| token.end.min(chars.end))
    }

    fn quotation(&self, order: &Order) -> Option<Instruction> {
        let text = self.cued.parsed.text;
        let line = self.wording.clean(self.without_small_talk(order))?;
        // Said to nobody, 默认按升序排 may be a term of the work in hand.
        let reaches_on = self.cued.of(&order.mark).has(Cue::MARK)
            && self.cued.any(&order.chars).has(Cue::EVERMORE | Cue::YOU | Cue::POLITE | Cue::FOR_ME);
        let (group, effect, slot) = match order.allowed {
            Some(thing) => (Group::Prohibition, Effect::Lift, thing..order.chars.end.max(thing)),
            None => (Group::Requirement, Effect::Set, order.chars.clone()),
        };
        Some(Instruction {
            group,
            value: line.clone(),
            effect,
            once: false,
            text: line,
            span: text.span(order.chars.clone()),
            rule: if self.cued.whole(&order.chars).has(Cue::BAN | Cue::RELEASE) { BAN } else { DEMAND }.into(),
            slot: text.folded(slot).into(),
            settles: false,
            revises: false,
            lasting: reaches_on && !self.cued.any(&(0..text.len())).has(Cue::THIS_TALK),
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
