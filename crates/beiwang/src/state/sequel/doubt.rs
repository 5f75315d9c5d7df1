//! A change that the reader cannot be sure of. The fact that it may have overtaken is no longer claimed, and its
//! sentence stays as a note, to be shown with its date beside the later one.

use crate::lexicon::Themes;
use crate::model::{Change, Ending, NAME, Reach, SPEAKER, Telling};
use crate::state::compare::{IN_MIND_TURNS, falls_within};
use crate::state::facts::{ROWS_A_KEY, Spot};
use crate::state::row::Fate;
use crate::state::{Editor, Entry, Event, EventKind, Row, Term};
use crate::text::{fold, is_han};
use crate::{Fact, Str};

/// The state that a rule ends when someone of the user's is replaced.
const ACQUAINTANCE: &str = "acquaintance";
/// The same when a pet is lost, whose name the rule takes as `new`.
const PET: &str = "pet";

impl Editor<'_> {
    pub(super) fn doubt(&mut self, ending: &Ending) {
        let has_ended_any = self.entries().any(|(_, entry)| entry.ended() == self.stamp);
        // 数学班不报了 shares 班 and 报 with any other class.
        let is_long = |name: &Str| name.chars().count() > 1;
        let is_particular = ending.reach == Reach::Wish && ending.names.iter().any(is_long);
        let names = ending.names.iter().filter(|name| !is_particular || is_long(name));
        let is_meant = |&(spot, entry): &(Spot, &Entry)| {
            let (row, fact) = (self.row(spot), &entry.fact);
            let is_in_state = ending.states.contains(&fact.slot) || ending.states.contains(&fact.action);
            let slot = self.analyzer.slot(&fact.slot);
            let is_a_task = slot.is_some_and(|slot| slot.task) && !fact.traits.lasting;
            let is_a_plan = (fact.is_a_plan() || is_a_task) && slot.is_none_or(|slot| !slot.placed);
            let can_change = match (ending.reach, &ending.new_value) {
                (Reach::Value, Some(new)) => fact.values.iter().any(|old| old.measures_like(new)),
                // 砍到500 gives no unit.
                (Reach::Value, None) => {
                    !ending.names.is_empty() && fact.values.iter().any(|old| old.period().is_none())
                }
                (Reach::Word | Reach::Echo, _) => true,
                (Reach::Last, _) => is_in_state,
                (Reach::Wish, _) => is_in_state || is_a_plan,
                _ => is_in_state || !ending.names.is_empty() && is_a_plan && !ending.is_of_denials,
            };
            let is_pointed_at = ending.pointer.iter().any(|it| fact.values.iter().any(|old| falls_within(old, it)));
            // What lasts is meant by a bare 已经停了 only right after it was told.
            let is_bare = ending.reach == Reach::Last || fact.traits.lasting && ending.reach == Reach::Wish;
            let turns = if is_bare { 1 } else { IN_MIND_TURNS };
            let is_in_mind = row.source == self.tag && self.session().turn.saturating_sub(row.turn) <= turns;
            let is_the_new = ending.new.as_deref().is_some_and(|new| fact.predicate_line().contains(new));
            // 马总走了 after 我领导是马总.
            let is_of_who_left = ending.reach == Reach::All
                && ending.names.contains(&ending.subject)
                && fact.object() == Some(&ending.subject);
            // 豆包送人了 after 我的猫叫豆包, and 换了个老板 after 我老板叫王强.
            let ends = |state: &str| ending.states.iter().any(|it| it == state);
            let is_of_who_is_gone = ends(ACQUAINTANCE) && ending.names.contains(&fact.subject)
                || ends(PET) && ending.new.as_deref().is_some_and(|name| self.is_a_pets_name(name, fact));
            // A parent says 钢琴不学了 too.
            let is_a_childs_lesson = fact.action == "learn" && !ending.names.is_empty() && !has_ended_any;
            // An allergy is doubted only by a rule that names it.
            let is_guarded = fact.traits.critical && !(ending.reach == Reach::Echo && is_in_state);
            (can_change || is_of_who_left || is_of_who_is_gone)
                && (!is_the_new || is_of_who_is_gone)
                && fact.negated == ending.is_of_denials
                && !(is_guarded || fact.change == Change::Retires || row.pinned)
                && row.live_note().is_some()
                && !entry.clauses().is_empty()
                && (ending.reach == Reach::Word
                    || (ending.reach == Reach::Last || is_a_childs_lesson) && ending.subject == SPEAKER
                    || is_of_who_left
                    || is_of_who_is_gone
                    || self.is_about(ending, &fact.subject))
                && self.may_end(ending, row)
                && self.protection(spot).is_none()
                && match ending.reach {
                    Reach::Echo => is_echoed(ending, fact),
                    Reach::Last => {
                        let has = |name: &Str| fact.predicate_line().contains(&**name) || fact.item.contains(&**name);
                        let is_the_last = is_in_mind || !ending.names.is_empty() && self.may_hold_the_slip(row);
                        !has_ended_any && is_the_last && ending.names.iter().all(has)
                    }
                    _ if is_of_who_is_gone => true,
                    _ if names.clone().any(|name| *name != fact.subject && self.is_called(name, fact, row)) => true,
                    // A compound ends in what it is: 电动牙刷 after 手动牙刷.
                    Reach::All | Reach::Wish if ending.new.is_some() => {
                        is_of_its_kind(ending, fact, self.analyzer.themes())
                            && (ending.reach == Reach::All || is_in_mind)
                    }
                    Reach::Value | Reach::Wish => {
                        !has_ended_any
                            && (is_pointed_at
                                || (ending.names.is_empty() || ending.light_verb.is_some())
                                    && ending.pointer.is_none()
                                    && is_in_mind)
                    }
                    Reach::Word => {
                        let is_put_right = || ending.new.is_none() || self.slip_in(row, ending) == Some(spot.1);
                        !has_ended_any && self.may_hold_the_slip(row) && is_put_right()
                    }
                    _ => ending.names.is_empty(),
                }
        };
        let mut spots: Vec<Spot> = self.live_facts().filter(is_meant).map(|(spot, _)| spot).collect();
        // 我停药了 does not say which of two.
        if ending.reach == Reach::Kind && spots.len() > 1 {
            spots.clear();
        }
        self.withdraw(spots);
    }

    /// After 我女儿会翻身了, nobody claims that the user has no child.
    pub(super) fn doubt_belied(&mut self, belied: &[(Str, bool)]) {
        if belied.is_empty() {
            return;
        }
        self.fetch(belied.iter().map(|(item, _)| Term::item(item)), ROWS_A_KEY);
        let is_belied = |&(spot, Entry { fact, .. }): &(Spot, &Entry)| {
            let row = self.row(spot);
            belied.iter().any(|(item, is_a_denial)| fact.item == *item && fact.negated == *is_a_denial)
                && fact.subject == self.speaker.as_deref().unwrap_or(SPEAKER)
                && matches!(fact.action(), "have" | "circumstance")
                && row.born != self.stamp
                && self.is_later_than(row.said, row.born)
                && self.protection(spot).is_none()
        };
        self.withdraw(self.live_facts().filter(is_belied).map(|(spot, _)| spot).collect());
    }

    fn is_a_pets_name(&self, name: &str, fact: &Fact) -> bool {
        fact.slot == NAME && fact.object() == Some(name) && self.analyzer.is_a_pet(&fact.subject)
    }

    fn withdraw(&mut self, spots: Vec<Spot>) {
        for spot in spots {
            let line = self.end(spot, Fate::Doubted);
            self.note(
                Event::new(EventKind::Retired, "a later message may have changed it, so only its note stays")
                    .about(&line),
            );
        }
    }

    /// Whether `name` is a word of the fact, the word for its kind of thing, or the name that its sentence gives it.
    fn is_called(&self, name: &str, fact: &Fact, row: &Row) -> bool {
        let line: Str = fold(&fact.predicate_line());
        let kind = self.analyzer.kind_named(name);
        let is_told = |told: &Telling| {
            // The 考 of 不考了 starts its word.
            let is_the_verb = !fact.traits.lasting
                && name.chars().count() == 1
                && told.words.iter().any(|word| word.starts_with(name));
            is_the_verb
                || self.has_as_a_word(told, name)
                || kind.is_some_and(|kind| told.kinds.iter().any(|it| it == kind))
        };
        // A verb and its object may be split: 种一颗牙.
        let is_split = fact.is_a_plan()
            && name.chars().count() == 2
            && !line.contains(name)
            && name.chars().all(|c| line.contains(c));
        // A compound ends in what it is: 手机壳 is no 手机.
        if let Some((_, head)) =
            fact.item.split_once(name).filter(|(_, head)| head.chars().count() == 1 && name.chars().count() > 1)
        {
            return self.analyzer.is_a_slight_head(head);
        }
        fact.item == name
            || fact.negated && !fact.item.is_empty() && name.ends_with(&*fact.item)
            || is_split
            || (line.contains(name) || kind.is_some())
                && row.said.now().is_some_and(|said| self.analyzer.tellings(&line, said).iter().any(is_told))
            || row.facts.iter().any(|it| it.fact.slot == NAME && it.fact.object() == Some(name))
    }
}

/// Whether the names of `ending` hold the object of `fact`, and nothing that its line lacks.
fn is_echoed(ending: &Ending, fact: &Fact) -> bool {
    let (line, object): (Str, Str) = (fold(&fact.predicate_line()), fold(fact.object().unwrap_or_default()));
    !object.is_empty()
        && ending.names.concat().contains(object.as_str())
        && ending.names.iter().all(|name| line.contains(name.as_str()))
}

/// Whether the new thing of `ending` is of a kind with the object of `fact`: by its last character, or by a theme.
fn is_of_its_kind(ending: &Ending, fact: &Fact, themes: &Themes) -> bool {
    let (Some(new), Some(old)) = (ending.new.as_deref(), fact.object()) else { return false };
    let head = new.trim_end_matches(['了', '吧', '的']).chars().next_back().filter(|&c| is_han(c));
    let of = |words| themes.narrowly_of(&fold::<Str>(words));
    head.is_some_and(|head| old.contains(head))
        || ending.reach == Reach::All && of(new).iter().any(|it| of(old).contains(it))
}
