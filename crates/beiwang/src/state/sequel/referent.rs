//! Who or what a fact is about, when its message leaves that to the ones before.

use compact_str::format_compact;

use crate::model::{Ending, NEED, SPEAKER};
use crate::state::compare::IN_MIND_TURNS;
use crate::state::facts::{ROWS_A_KEY, Spot};
use crate::state::row::Fate;
use crate::state::{Editor, Entry, Event, EventKind, Row, Term};
use crate::text::fold;
use crate::{Fact, Intent, Note, Span, Str};

/// A session may run for weeks, and one consultation does not.
const TALK_SECONDS: i64 = 3600;

impl Editor<'_> {
    /// After 下周去上海出差, a bare 住浦东 says where the user will stay, and moves no home.
    pub(super) fn is_a_stay_on_a_trip(&self, fact: &Fact, notes: &[Note]) -> bool {
        let is_a_trip = |(spot, Entry { fact, .. }): (Spot, &Entry)| {
            matches!(fact.action(), "go" | "travel") && !fact.negated && self.is_of_the_last_turn(self.row(spot))
        };
        fact.action() == "live"
            && !fact.negated
            && notes.first().is_some_and(|note| note.follows && !note.turns)
            && self.live_facts().any(is_a_trip)
    }

    /// After 师傅说周六来, a bare 改到周日 is about that note. 周六要下雨 and 六点太早了 are still about `plan`.
    pub(in crate::state) fn has_another_day_since(&self, plan: &Row) -> bool {
        let is_today = |[first, _]: [_; 2]| Some(first) == self.licence.said.day();
        self.rows().rfind(|(_, row)| row.born != self.stamp).is_some_and(|(_, last)| {
            last.facts.is_empty()
                && self.is_of_the_last_turn(last)
                && last.days().is_some_and(|days| Some(days) != plan.days() && !is_today(days))
        })
    }

    fn is_of_the_last_turn(&self, row: &Row) -> bool {
        row.source == self.tag && row.turn + 1 == self.session().turn
    }

    /// Whether a slip that is owned to now can lie in `row`. As a session opens, it is in the last that was said.
    pub(super) fn may_hold_the_slip(&self, row: &Row) -> bool {
        let is_the_last = || self.rows().all(|(_, other)| other.born <= row.born || other.born == self.stamp);
        self.is_of_the_last_turn(row) || self.session().turn == 1 && row.born != self.stamp && is_the_last()
    }

    /// In a group, `fact` with the name of whoever said it in the place of 用户.
    pub(in crate::state) fn of_speaker(&self, fact: &Fact) -> Option<Fact> {
        let name = self.speaker.as_deref()?;
        let opening = match fact.wording.opening().strip_prefix(SPEAKER)? {
            rest if rest.is_empty() || rest.starts_with('的') => format_compact!("{name}{rest}"),
            other_name => other_name.into(),
        };
        let subject = if fact.subject == SPEAKER || opening.starts_with(name) { &opening } else { &fact.subject };
        Some(Fact { subject: subject.clone(), wording: fact.wording.with_opening(&opening), ..fact.clone() })
    }

    /// Whether whoever wrote the message in hand also stated this fact, as is always so outside a group.
    pub(in crate::state) fn is_of_speaker(&self, spot: Spot) -> bool {
        self.speaker.is_none() || self.row(spot).speaker.as_deref() == self.speaker.as_deref()
    }

    /// `fact` under the word already in use for its subject, if that is another: 母亲 after 妈妈.
    pub(in crate::state) fn respelt(&self, fact: &Fact) -> Option<Fact> {
        let relation =
            Some(fact.subject()).filter(|&subject| subject != SPEAKER).and_then(|word| self.analyzer.relation(word))?;
        let mut known = self.live_facts().map(|(_, entry)| &entry.fact);
        let earlier = known.find(|old| self.analyzer.relation(&old.subject) == Some(relation))?;
        fact.said_of(earlier).filter(|_| earlier.subject != fact.subject)
    }

    /// Completes the facts that lean on an earlier message. One that cannot be completed is dropped.
    pub(super) fn bind(&mut self, unbound: &[Fact]) -> Vec<Fact> {
        let denials = unbound.iter().filter(|fact| fact.negated && fact.subject != SPEAKER && !fact.item.is_empty());
        self.fetch(denials.take(crate::state::notes::MAX_A_MESSAGE).map(|fact| Term::item(&fact.item)), ROWS_A_KEY);
        let bind = |fact: &Fact| match fact.subject == SPEAKER {
            true => self.bind_object(fact),
            false => self.bind_subject(fact).or_else(|| self.bind_denial(fact)),
        };
        let bound: Vec<Fact> = unbound.iter().take(crate::state::notes::MAX_A_MESSAGE).filter_map(bind).collect();
        if bound.len() < unbound.len() {
            self.note(Event::new(EventKind::Ignored, "it is not clear who or what is meant"));
        }
        bound
    }

    /// What this talk said of someone with no 我 was said of `whom`, and so was the last turn if that `was_a_slip`.
    pub(super) fn give_earlier_facts_to(&mut self, whom: &str, was_a_slip: bool) {
        let is_theirs = |&(spot, entry): &(Spot, &Entry)| {
            let row = self.row(spot);
            let has_no_subject =
                row.live_note().is_some_and(|note| !note.text.contains('我')) && !entry.clauses().is_empty();
            let is_of_this_talk = row.source == self.tag && self.licence.said.at - row.said.at < TALK_SECONDS;
            (is_of_this_talk && has_no_subject || was_a_slip && self.may_hold_the_slip(row))
                && self.analyzer.is_of_the_person(&entry.fact)
                && self.protection(spot).is_none()
        };
        let spots: Vec<Spot> = self.live_facts().filter(is_theirs).map(|(spot, _)| spot).collect();
        for spot in spots {
            let Entry { fact, count, .. } = self.at(spot);
            // What the user had said before of themselves still holds.
            let (theirs, was_known) =
                (Fact { span: Span::default(), ..self.analyzer.given_to(whom, fact) }, *count > 1);
            if !was_known {
                let line = self.end(spot, Fate::Withdrawn);
                self.note(Event::new(EventKind::Retired, "it was said of someone else").about(&line));
            }
            if theirs.fits() {
                self.admit_all(&[&theirs]);
            }
        }
    }

    /// 芒果也是 says of mangoes what the turn before said of one thing.
    pub(super) fn say_alike(&mut self, ending: &Ending) {
        let is_just_said = |&(spot, entry): &(Spot, &Entry)| {
            self.is_of_the_last_turn(self.row(spot)) && self.is_of_speaker(spot) && entry.born != self.stamp
        };
        let Some((_, Entry { fact: last, .. })) = self.live_facts().rfind(is_just_said) else { return };
        let new = Fact { object: ending.new.clone(), span: ending.span, rule: ending.rule.clone(), ..Fact::default() };
        let alike = last.reworded(&fold::<Str>(last.object().unwrap_or_default()), &new);
        if let Some(alike) = alike.filter(|it| ending.states.contains(&it.action) && it.values.is_empty()) {
            self.fetch_rivals(&alike);
            self.admit(&alike);
        }
    }

    /// Oldest first.
    fn in_mind(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        let is_in_mind = |spot| self.turns_unmentioned(spot) <= IN_MIND_TURNS && self.is_of_speaker(spot);
        self.live_facts().filter(move |&(spot, _)| is_in_mind(spot)).map(|(_, entry)| entry)
    }

    /// 他 or 她 is the one person in mind who fits.
    fn bind_subject(&self, fact: &Fact) -> Option<Fact> {
        let mut people = self.in_mind().map(|entry| &entry.fact).filter(|old| self.may_mean(&fact.subject, old));
        let person = people.next()?;
        // Someone whom only a note has named since may be meant as well.
        let name = |word| self.analyzer.relation(word).unwrap_or(word);
        let is_another = |row: &Row| {
            let named = row.live_note().and_then(|note| self.analyzer.person_in(&fold::<Str>(&note.text)));
            let fits = |who| self.analyzer.pronoun(who).is_none_or(|fitting| fitting.contains(&*fact.subject));
            named.is_some_and(|who| who != name(&person.subject) && fits(who))
        };
        let is_rivalled =
            self.rows().any(|(_, row)| row.facts.is_empty() && self.is_of_the_last_turn(row) && is_another(row));
        (!is_rivalled && people.all(|other| other.subject == person.subject)).then(|| fact.said_of(person))?
    }

    /// As the first words of a session, 他不喜欢奥特曼了 is said of the one who was known to.
    fn bind_denial(&self, fact: &Fact) -> Option<Fact> {
        let opens_the_talk = self.session().turn == 1 && fact.span.start() == 0;
        let is_denied = |old: &&Fact| {
            !old.negated && (&old.slot, &old.item) == (&fact.slot, &fact.item) && self.may_mean(&fact.subject, old)
        };
        let mut holders = self.live_facts().map(|(_, entry)| &entry.fact).filter(is_denied);
        let holder = holders.next().filter(|_| fact.negated && !fact.item.is_empty() && opens_the_talk)?;
        (holders.next().is_none() && !holder.traits.critical).then(|| fact.said_of(holder))?
    }

    /// 时间改到七点半 names no thing, so like a bare 改到七点半 it changes the arrangement in mind.
    pub(in crate::state) fn bind_detail(&self, correction: &Fact) -> Option<(Spot, Fact)> {
        correction.attribute().filter(|name| self.analyzer.is_a_detail(name) && !correction.values.is_empty())?;
        let bare = Fact { attribute: None, slot: Str::default(), item: Str::default(), ..correction.clone() };
        let is_arranged =
            |&spot: &Spot| self.turns_unmentioned(spot) <= IN_MIND_TURNS && !self.at(spot).fact.traits.lasting;
        let target = self.target(&bare).filter(is_arranged)?;
        Some((target, self.at(target).fact.amended(&bare)))
    }

    /// 不买了 is said of the last thing to be bought, unless two were named together.
    fn bind_object(&self, fact: &Fact) -> Option<Fact> {
        let speaker = self.speaker.as_deref().unwrap_or(SPEAKER);
        let fits = |Entry { fact: old, .. }: &&Entry| {
            // Only what is sought can be declined: not 坏 after 洗衣机坏了, nor 医院 after 要去医院.
            let is_sought = || old.attribute.is_none() && self.analyzer.slot(&old.slot).is_some_and(|slot| slot.seeks);
            let is_related = old.slot == fact.slot || fact.slot == NEED && !old.traits.lasting && is_sought();
            is_related && old.subject == speaker && !old.negated && !old.item.is_empty() && !old.traits.critical
        };
        let mut things: Vec<&Entry> = self.in_mind().filter(fits).collect();
        things.sort_by_key(|entry| entry.born);
        let last = things.pop().filter(|last| things.last().is_none_or(|other| other.born < last.born))?;
        // The turn between may have been about something else: 这双鞋有38的吗.
        let is_just_said = self.clock(last.holder).saturating_sub(last.mentioned) <= 1;
        let is_left_behind = self.rows().any(|(_, row)| row.born == last.born && self.has_turned_from(row));
        let is_timeless = last.fact.slot == fact.slot && last.fact.days().is_none() && !last.fact.traits.plan;
        let mut bound =
            fact.taking_object_of(&last.fact).filter(|_| !is_left_behind && (is_just_said || is_timeless))?;
        // After 想吃火锅, 不吃了 gives up one meal.
        bound.traits.lasting &= last.fact.traits.lasting;
        Some(bound)
    }

    /// Whether `row` tells of a thing to get, and the user has since asked about another.
    pub(super) fn has_turned_from(&self, row: &Row) -> bool {
        let (session, seeks) =
            (self.session(), |it: &Entry| self.analyzer.slot(&it.fact.slot).is_some_and(|it| it.seeks));
        row.turn + 1 < session.turn
            && row.facts.iter().any(seeks)
            && session.anchor.intent() == Intent::Question
            && session.anchor.terms().next().is_some_and(|newest| !row.folded().contains(&*fold::<Str>(newest)))
    }

    /// 调到26度 is said of the device that was last switched or set.
    pub(in crate::state) fn bind_device(&self, setting: &Fact) -> Option<Fact> {
        let mut recent = self.in_mind().map(|entry| &entry.fact);
        let device = recent.rfind(|old| matches!(old.action(), "turn_on" | "turn_off" | "set"))?;
        setting.applied_to(device).filter(|_| !device.item.is_empty() && !device.negated)
    }

    fn may_mean(&self, pronoun: &str, earlier: &Fact) -> bool {
        match self.analyzer.pronoun(&earlier.subject) {
            Some(fitting) => fitting.contains(pronoun),
            // A name follows 用户 at once, where a thing has 的 between.
            None => {
                earlier.subject != SPEAKER && earlier.wording.opening().trim_start_matches(SPEAKER) == earlier.subject
            }
        }
    }
}
