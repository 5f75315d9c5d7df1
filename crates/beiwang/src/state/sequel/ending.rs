//! Puts into the past the facts, and the clauses of notes, that an ending is about.

use smallvec::SmallVec;

use crate::lexicon::slot::Object;
use crate::model::{Change, Ending, MEDICATION, Reach, SPEAKER, Telling, Traits, Wording};
use crate::render::joints::{CALLED_OFF, MENTIONED, NEEDS_NO_MORE, PLANS_NO_MORE};
use crate::state::compare::{IN_MIND_TURNS, falls_within, same_value};
use crate::state::facts::Spot;
use crate::state::row::{End, Fate, Quote};
use crate::state::{Editor, Entry, Event, EventKind, Origin, Row, RowId, Term};
use crate::text::fold;
use crate::time::Now;
use crate::{Entity, Fact, Span, Str};

/// How many of the newest rows are read for each word, slot and theme.
const ROWS_A_TERM: usize = 16;
/// The state of a clause that wishes, asks or plans.
const WISH: &str = "wish";
/// The action of a fact that tells how another ended.
const CHANGE: &str = "change";

/// The actions that give a thing up.
const UNDOINGS: [&str; 5] = ["cancel", "refund", "exchange", "modify", "sell"];

/// A fact or a clause that an ending fits.
struct Fit {
    row: RowId,
    place: Place,
    is_dated: bool,
    /// Whether the ending names it, and not only its kind.
    is_named: bool,
}

enum Place {
    Fact(usize),
    /// Its number, and the word of it that is known to have changed.
    Clause(u16, Str),
}

impl Editor<'_> {
    /// An unsure ending counts only in a clause that ended nothing for sure.
    pub(in crate::state) fn apply_all(&mut self, endings: &[Ending]) {
        let mut settled: SmallVec<[Span; 2]> = SmallVec::new();
        for ending in endings {
            match ending.reach {
                Reach::Alike => self.say_alike(ending),
                _ if !ending.is_unsure => settled.extend(self.apply(ending).then_some(ending.span)),
                _ if settled
                    .iter()
                    .any(|span| span.start() < ending.span.end() && ending.span.start() < span.end()) => {}
                _ if self.has_replaced_within(ending) => {}
                _ => {
                    self.fetch_ended(ending);
                    self.doubt(ending);
                }
            }
        }
    }

    /// Says whether it found what it is about.
    fn apply(&mut self, ending: &Ending) -> bool {
        // The reader's own fact has taken back one plan already, and one is all that was meant.
        if !matches!(ending.reach, Reach::All | Reach::Kind) && self.has_replaced_within(ending) {
            return true;
        }
        self.part_from(ending);
        self.fetch_ended(ending);
        let fits = self.rows().filter(|(_, row)| self.may_end(ending, row));
        let fits = self.narrow(ending, fits.flat_map(|(id, row)| self.fits(ending, id, row)).collect());
        let (mut last, is_found) = (None, !fits.is_empty());
        for Fit { row, place, .. } in fits {
            match place {
                Place::Fact(number) if self.protection((row, number)).is_some() => {}
                Place::Fact(number) if matches!(ending.reach, Reach::Value | Reach::Word) => {
                    self.amend(ending, (row, number))
                }
                Place::Fact(number) => {
                    let line = self.end((row, number), Fate::Changed);
                    self.drop_declined((row, number));
                    self.note(Event::new(EventKind::Retired, "a later message put an end to it").about(&line));
                    last = Some((row, number));
                }
                Place::Clause(number, word) => self.end_clause(ending, row, number, word),
            }
        }
        let Some(news) = last.and_then(|spot| self.successor(ending, &self.at(spot).fact)) else { return is_found };
        // The reader's own fact does as well, if it lasts as long and the same questions find it.
        let is_told = self.live_facts().any(|(_, entry @ Entry { fact, .. })| {
            self.is_stated_within(entry, ending)
                && (fact.slot == news.slot
                    || if news.traits.lasting { fact.traits.lasting } else { fact.item == news.item || fact.negated })
        });
        if !is_told {
            self.drop_loose_corrections(ending, &news);
            self.admit(&news);
        }
        true
    }

    /// 用户改为华为 says less than the fact that it has turned out to change.
    fn drop_loose_corrections(&mut self, ending: &Ending, better: &Fact) {
        let is_loose = |entry: &Entry| {
            entry.fact.change != Change::States && !entry.fact.traits.lasting
                || ending.reach == Reach::Word
                || says_no_more(&entry.fact.counted_line(1), &better.counted_line(1))
        };
        let loose = self.live_facts().filter(|(_, entry)| self.is_stated_within(entry, ending) && is_loose(entry));
        loose.map(|(spot, _)| spot).collect::<Vec<_>>().into_iter().for_each(|spot| _ = self.end(spot, Fate::Dropped));
    }

    fn is_stated_within(&self, entry: &Entry, ending: &Ending) -> bool {
        let span = entry.fact.span;
        entry.born == self.stamp && span.start() < ending.span.end() && ending.span.start() < span.end()
    }

    fn has_replaced_within(&self, ending: &Ending) -> bool {
        let mut ended =
            self.entries().filter(|(_, old)| old.ended() == self.stamp && old.fate() == Some(Fate::Changed));
        ended.any(|(_, old)| {
            self.live_facts().any(|(_, new)| {
                self.is_stated_within(new, ending) && (new.fact.slot == old.fact.slot || new.fact.item == old.fact.item)
            })
        })
    }

    fn fetch_ended(&mut self, ending: &Ending) {
        let themes = self.analyzer.themes();
        let mut terms: Vec<Term> = ending.names.iter().flat_map(|name| Term::of_word(name).first().copied()).collect();
        terms.extend(ending.states.iter().map(|state| Term::slot("", state)));
        let days = ending.pointer.iter().filter_map(|pointer| pointer.period()?.start);
        terms.extend(days.map(|start| Term::month(start.date())));
        let names_a_kind = ending.names.iter().all(|name| self.analyzer.kind_named(name).is_some());
        if !ending.is_unsure && (ending.reach == Reach::Kind || ending.reach == Reach::All && names_a_kind) {
            let told = themes.of(&fold::<Str>(ending.predicate.as_deref().unwrap_or_default()));
            let all = told.into_iter().chain(ending.states.iter().filter_map(|state| themes.named(state)));
            terms.extend(all.map(|theme| Term::theme(themes.id(theme))).chain([Term::PROFILE]));
        }
        self.fetch(terms, ROWS_A_TERM);
    }

    pub(super) fn may_end(&self, ending: &Ending, row: &Row) -> bool {
        // 去年辞职了 says nothing of the job that was told last week.
        let happened = ending.pointer.as_ref().and_then(|time| self.licence.said.place(time.period()?.end?));
        let is_older = ending.reach == Reach::All
            && ending.names.is_empty()
            && happened.is_some_and(|end| end <= row.said.at - crate::state::DAY);
        row.born != self.stamp
            && !is_older
            && self.is_later_than(row.said, row.born)
            && (self.speaker.is_none() || row.speaker.as_deref() == self.speaker.as_deref())
    }

    pub(super) fn is_about(&self, ending: &Ending, subject: &str) -> bool {
        let name = |word| self.analyzer.relation(word).unwrap_or(word);
        name(subject) == name(&ending.subject)
            || ending.subject == SPEAKER
                && (self.speaker.as_deref() == Some(subject) || ending.is_shared && self.analyzer.is_a_spouse(subject))
    }

    fn fits(&self, ending: &Ending, id: RowId, row: &Row) -> Vec<Fit> {
        let Some(said) = row.said.now() else { return Vec::new() };
        // Reading a sentence again is the dear part.
        let has_names = || {
            let folded = row.folded();
            let may_be_there =
                |name: &Str| name.chars().any(|c| folded.contains(c)) || self.analyzer.kind_named(name).is_some();
            ending.names.iter().all(may_be_there)
        };
        if matches!(ending.reach, Reach::All | Reach::Wish) && !has_names() {
            return Vec::new();
        }
        let is_seen = |entry: &Entry| entry.is_live() && entry.holder.is_none_or(|holder| holder == self.tag);
        let facts = row.facts.iter().enumerate().filter(|(_, entry)| is_seen(entry));
        // 不是皇家，是渴望 goes by the wrong word, whomever that was said of.
        let is_theirs = |fact: &Fact| ending.reach == Reach::Word || self.is_about(ending, &fact.subject);
        let facts = facts.filter(|(_, Entry { fact, .. })| !fact.negated && is_theirs(fact));
        if ending.reach == Reach::Word && ending.names.is_empty() {
            let slip = self.slip_in(row, ending).filter(|number| facts.clone().any(|(seen, _)| seen == *number));
            return slip
                .map(|number| Fit { row: id, place: Place::Fact(number), is_dated: false, is_named: true })
                .into_iter()
                .collect();
        }
        let facts = facts.map(|(number, entry)| (Place::Fact(number), self.telling_of(&entry.fact, said)));
        let note = row.live_note().filter(|_| row.origin != Origin::Assistant);
        let clauses = note.into_iter().flat_map(|note| {
            self.analyzer.tellings(&note.text, said).into_iter().filter_map(move |telling| {
                let number = clause_at(note, telling.start)?;
                // A clause that has a fact stands as that does, and an allergy is never taken along.
                let mut facts = row.facts.iter().filter(|entry| entry.clauses().contains(&number.into()));
                let is_settled = facts.any(|entry| is_seen(entry) || entry.fate() == Some(Fate::Changed));
                let is_theirs = telling.subject.as_deref().is_some_and(|subject| self.is_about(ending, subject));
                let word = ending.names.last().filter(|name| note.text.contains(name.as_str()));
                let word = word.cloned().or_else(|| telling.words.iter().max_by_key(|word| word.len()).cloned())?;
                // Of 一只猫和一只狗 the half that still holds would be lost.
                let is_divisible = telling.is_a_list && !ending.names.is_empty();
                (is_theirs && !is_settled && !is_divisible && ending.reach != Reach::Word)
                    .then_some((Place::Clause(number, word), telling))
            })
        });
        let fit = |(place, telling): (Place, Telling)| {
            let is_dated = telling.values.iter().any(|value| value.period().is_some());
            Some(Fit { row: id, place, is_dated, is_named: self.judge(ending, &telling, row)? })
        };
        facts.chain(clauses).filter_map(fit).collect()
    }

    /// A fact is in the state that its action names, and in those that its line tells.
    fn telling_of(&self, fact: &Fact, said: Now) -> Telling {
        let mut telling = self.analyzer.tellings(&fact.predicate_line(), said).into_iter().next().unwrap_or_default();
        telling.states.retain(|state| state != WISH || !fact.traits.critical && fact.attribute.is_none());
        telling.states.push(fact.action.clone());
        telling.states.extend(fact.item.is_empty().then(|| fact.slot.clone()));
        let is_a_wish =
            fact.is_a_plan() && fact.change == Change::States && fact.traits.passing == 0 && fact.action != CHANGE;
        telling.states.extend(
            (is_a_wish && self.analyzer.slot(&fact.slot).is_none_or(|slot| !slot.stative)).then(|| WISH.into()),
        );
        Telling { values: fact.values.clone(), ..telling }
    }

    /// Whether `ending` is about what `told` tells, and if so whether by its name.
    fn judge(&self, ending: &Ending, told: &Telling, row: &Row) -> Option<bool> {
        let text: String = told.words.iter().map(Str::as_str).collect();
        let is_in_state = told.states.iter().any(|state| ending.states.contains(state));
        let has_new = ending.new.as_deref().is_some_and(|new| text.contains(fold::<Str>(new).as_str()));
        let is_named = !ending.names.is_empty() && ending.names.iter().all(|name| text.contains(name.as_str()));
        let is_pointed_at =
            ending.pointer.as_ref().is_some_and(|it| told.values.iter().any(|old| falls_within(old, it)));
        let is_elsewhen = !is_pointed_at
            && ending.pointer.as_ref().is_some_and(|it| told.values.iter().any(|old| old.measures_like(it)));
        let is_of_this_talk = row.source == self.tag;
        let is_in_mind = is_of_this_talk && self.session().turn.saturating_sub(row.turn) <= IN_MIND_TURNS;
        let fits = match ending.reach {
            Reach::All => {
                let is_of_kind =
                    |name| self.analyzer.kind_named(name).is_some_and(|kind| told.kinds.iter().any(|it| it == kind));
                is_in_state
                    && !has_new
                    && ending.names.iter().all(|name| self.has_as_a_word(told, name) || is_of_kind(name))
            }
            Reach::Kind => {
                is_in_state
                    && !has_new
                    && self.may_replace(ending, told)
                    && (is_named || told.kinds.iter().any(|kind| ending.kinds.contains(kind)))
            }
            Reach::Wish if !is_in_state || is_elsewhen => false,
            Reach::Wish if ending.is_bare() => is_of_this_talk && self.session().turn == row.turn + 1,
            Reach::Wish if ending.names.is_empty() => {
                let has_verb = ending.light_verb.as_deref().is_some_and(|verb| text.contains(verb));
                // 同事叫我去吃饭 comes between 不去了 and the trip of next month.
                let has_a_nearer = |verb: &str| {
                    let is_between =
                        |other: &Row| other.source == self.tag && (row.born + 1..self.stamp).contains(&other.born);
                    self.rows()
                        .any(|(_, other)| is_between(other) && other.facts.is_empty() && other.folded().contains(verb))
                };
                is_pointed_at
                    || is_of_this_talk && has_verb && !ending.light_verb.as_deref().is_some_and(has_a_nearer)
                    || is_in_mind && ending.pointer.is_none() && !told.values.is_empty()
            }
            // A verb alone, as in 这个不买了, says too little to find a plan of another day.
            Reach::Wish
                if (!is_of_this_talk || self.has_turned_from(row)) && ending.names.concat().chars().count() == 1 =>
            {
                false
            }
            // The 退 of 不退了 starts its word.
            Reach::Wish => {
                is_named && ending.names.iter().all(|name| name.chars().count() == 1 || self.has_as_a_word(told, name))
            }
            Reach::Word | Reach::Alike | Reach::Echo | Reach::Last => is_named && is_in_mind,
            // 加到2000 gives no unit.
            Reach::Value if ending.new_value.is_none() => {
                is_named && matches!(&*told.values, [only] if only.period().is_none())
            }
            Reach::Value => {
                let new = ending.new_value.as_ref()?;
                let is_in_mind = is_in_mind && !(new.period().is_some() && self.has_another_day_since(row));
                let is_named = is_named || ending.names.is_empty() && ending.pointer.is_none() && is_in_mind;
                let mut alike = told.values.iter().filter(|old| old.measures_like(new));
                let is_replaced = alike.next().is_some_and(|old| !same_value(old, new)) && alike.next().is_none();
                is_replaced
                    && !is_elsewhen
                    && (is_named || is_pointed_at && (ending.names.is_empty() || shares_a_character(ending, &text)))
            }
        };
        fits.then_some(is_named || is_pointed_at)
    }

    /// A compound ends in what it is, so 酒 is in 白酒 and not in 酒店.
    pub(super) fn has_as_a_word(&self, told: &Telling, name: &str) -> bool {
        let relation = self.analyzer.relation(name);
        let mut text = String::new();
        told.words.iter().any(|word| {
            text.push_str(word);
            text.ends_with(name)
                || name.is_ascii() && word.starts_with(name)
                || relation.is_some() && self.analyzer.relation(word) == relation
        })
    }

    /// Only a drug takes the place of a drug: not 改吃粗粮了.
    fn may_replace(&self, ending: &Ending, told: &Telling) -> bool {
        !told.states.iter().any(|state| state == MEDICATION)
            || ending.new.as_deref().is_none_or(|new| self.analyzer.may_be_a_drug(new))
    }

    /// Of all that an ending fits, those that it is sure to mean.
    fn narrow(&self, ending: &Ending, mut fits: Vec<Fit>) -> Vec<Fit> {
        if fits.iter().any(|fit| fit.is_named) {
            fits.retain(|fit| fit.is_named);
        }
        let Some(last) = fits.iter().map(|fit| fit.row).max() else { return fits };
        let is_specific = ending.names.iter().map(|name| name.chars().count()).sum::<usize>() > 1;
        let (is_one, is_of_this_talk) =
            (fits.iter().all(|fit| fit.row == last), self.row((last, 0)).source == self.tag);
        match ending.reach {
            // 车卖了 leaves open which of two cars.
            Reach::All if !ending.names.is_empty() => {
                let is_alone = is_one && fits.iter().filter(|fit| matches!(fit.place, Place::Fact(_))).count() < 2;
                fits.retain(|fit| fit.is_named || is_alone);
            }
            Reach::All => {}
            Reach::Kind => fits.retain(|_| is_one),
            // A wish may have been told several times, but two dates are two plans.
            Reach::Wish if is_specific => fits.retain(|fit| fit.row == last || !fit.is_dated),
            Reach::Wish => {
                let is_plain = fits.iter().filter(|fit| fit.row == last).count() == 1 && (is_one || is_of_this_talk);
                fits.retain(|fit| fit.row == last && is_plain);
            }
            _ => fits.retain(|fit| fit.row == last),
        }
        fits
    }

    fn amend(&mut self, ending: &Ending, spot: Spot) {
        let (old, values): (_, Vec<Entity>) = (&self.at(spot).fact, ending.new_value.iter().cloned().collect());
        let is_unplaced =
            self.licence.said.undated && values.iter().any(|it| it.period().is_some_and(|it| it.relative));
        let correction =
            Fact { values, object: ending.new.clone(), span: ending.span, rule: ending.rule.clone(), ..old.clone() };
        let amended = match ending.reach {
            Reach::Word if ending.names.is_empty() => {
                old.reworded(&fold::<Str>(old.object().unwrap_or_default()), &correction)
            }
            Reach::Word => old.reworded(&ending.names.concat(), &correction),
            _ if correction.values.is_empty() => old.renumbered(&correction),
            _ => Some(old.amended(&Fact { object: old.object.clone(), ..correction })),
        };
        let Some(amended) = amended else {
            if ending.reach == Reach::Word {
                let line = self.end(spot, Fate::Doubted);
                self.note(Event::new(EventKind::Retired, "a later message corrected it").about(&line));
            }
            return;
        };
        // Its line must not keep the old value.
        if is_unplaced
            || amended.counted_line(1) == old.counted_line(1)
            || self.mutes(|it| it.mutes_fact(&amended))
            || self.withholds(amended.text())
        {
            let line = self.end(spot, Fate::Changed);
            return self.note(Event::new(EventKind::Retired, "a later message changed it").about(&line));
        }
        self.drop_loose_corrections(ending, &amended);
        self.replace(spot, amended);
    }

    /// A clause stands as its facts do, so one that has none is given a closed one.
    fn end_clause(&mut self, ending: &Ending, id: RowId, number: u16, word: Str) {
        // 改到四点 leaves the day to the old sentence.
        let leans_on_it = ending.new_value.as_ref().and_then(Entity::period).is_some_and(|new| {
            new.start.map(|start| start.date()) == self.licence.said.day()
                && new.start.zip(new.end).is_some_and(|(start, end)| start.date() == end.date())
        });
        if leans_on_it {
            return;
        }
        let subject = self.speaker.clone().unwrap_or(Str::const_new(SPEAKER));
        let fact = Fact {
            wording: Wording::about(&subject).words(MENTIONED).object(),
            traits: Traits { sensitive: self.analyzer.sensitivity(&word), ..Traits::default() },
            subject,
            action: CHANGE.into(),
            slot: CHANGE.into(),
            item: word.clone(),
            object: Some(word),
            rule: ending.rule.clone(),
            ..Fact::default()
        };
        let end = Some(Box::new(End { stamp: self.stamp, at: self.licence.said.at, fate: Fate::Changed }));
        let entry = Entry { fact, clauses: [number, number + 1], count: 1, born: self.stamp, end, ..Entry::default() };
        let clause = self.change(id, |row| {
            row.add(entry);
            row.note.as_ref().and_then(|note| note.clauses().nth(number.into())).map(Str::from)
        });
        self.note_change();
        self.note(
            Event::new(EventKind::Retired, "a later message put an end to it")
                .about(&clause.flatten().unwrap_or_default()),
        );
    }

    /// What became of `old`. It is kept in that one's place, so the same questions find it.
    fn successor(&self, ending: &Ending, old: &Fact) -> Option<Fact> {
        let mut news = Fact {
            action: CHANGE.into(),
            attribute: None,
            values: Vec::new(),
            span: ending.span,
            rule: ending.rule.clone(),
            traits: Traits {
                lasting: old.traits.lasting,
                passing: old.traits.passing,
                sensitive: old.traits.sensitive,
                ..Traits::default()
            },
            ..old.clone()
        };
        if ending.reach == Reach::Wish {
            // Whoever no longer cancels a room needs it all the more.
            let slot = self.analyzer.slot(&old.slot);
            let is_worded = !UNDOINGS.contains(&&*old.action)
                && slot.is_none_or(|slot| slot.object != Object::Destination)
                && old.object.is_some()
                && old.values.iter().all(|value| value.period().is_none() || old.object() != Some(value.text()));
            // A car is no longer needed, where an operation is called off.
            let is_a_thing = slot.is_some_and(|slot| slot.seeks && !slot.plan);
            let is_a_deed =
                slot.is_some_and(|slot| slot.object == Object::Optional && old.item.is_empty() || slot.alone);
            news.wording = old.worded_as(match () {
                () if (old.traits.plan || old.days().is_some()) && !is_a_thing => CALLED_OFF,
                () if is_a_deed => PLANS_NO_MORE,
                () => NEEDS_NO_MORE,
            });
            (news.action, news.object, news.negated) = (old.action.clone(), old.settled_object(), true);
            return Some(self.with_its_day(news, old)).filter(|news| is_worded && news.fits());
        }
        let predicate = ending.predicate.as_deref()?;
        (news.wording, news.object) = (Wording::about(old.wording.opening()).words(predicate), ending.new.clone());
        // 烟戒掉了 must still be found by 抽烟.
        let is_shortened = |object: &&str| {
            ending.new.is_none()
                && !ending.names.is_empty()
                && object.chars().nth(1).is_some()
                && !predicate.contains(object)
        };
        if let Some(object) = old.object().filter(is_shortened) {
            news.wording = news.wording.with_aside(object);
        }
        news.traits.sensitive = self.analyzer.sensitivity(predicate).or(news.traits.sensitive);
        Some(news).filter(Fact::fits)
    }
}

/// The number of the clause that holds the code point `at`.
fn clause_at(note: &Quote, at: usize) -> Option<u16> {
    let (byte, _) = note.text.char_indices().nth(at)?;
    Some(note.ends.partition_point(|&end| usize::from(end) <= byte) as u16)
}

/// 会议 after 开会.
fn shares_a_character(ending: &Ending, text: &str) -> bool {
    ending.names.iter().flat_map(|name| name.chars()).any(|c| text.contains(c))
}

/// Whether `line` is `other` with at most a word such as 已经.
fn says_no_more(line: &str, other: &str) -> bool {
    const IDLE_CHARS: usize = 2;
    other.chars().all(|c| line.contains(c)) && line.chars().count() <= other.chars().count() + IDLE_CHARS
}
