//! Turns a draft into a [`Fact`]: its fields, its place in the session, and its line.

use super::Reader;
use super::draft::{Draft, Phrase, Run, Shape, Who};
use super::line::Detail;
use crate::lexicon::slot::Object;
use crate::model::{Change, MAX_LINE_CHARS, SPEAKER, Traits};
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::{Entity, Fact, Str};

/// A longer description is left out of `object`, though the line keeps it.
const MAX_DESCRIPTION_CHARS: usize = 8;

impl Reader<'_> {
    pub(super) fn word(&self, draft: &Draft, facts: &mut Vec<Fact>) {
        let fits = |line: &Str| line.len() <= MAX_LINE_CHARS || line.chars().count() <= MAX_LINE_CHARS;
        let line = self.line(draft, Detail::Full);
        if fits(&line) {
            return facts.extend(self.fact(draft, line));
        }
        // Too long for one line: the modifiers of what is sought become lines of their own.
        let modifiers = draft.object.modifiers();
        if self.holds(modifiers.clone(), |role| role == Role::Negator) && !self.slot(draft.slot).spec.seeks {
            return;
        }
        let line = self.line(draft, Detail::Head);
        if fits(&line) && !draft.object.head.is_empty() {
            facts.extend(self.fact(draft, line));
        }
        for demand in self.demands(modifiers).into_iter().filter(|_| self.slot(draft.slot).spec.seeks && !draft.negated)
        {
            let demand = Draft {
                slot: self.grammar.builtin.require,
                shape: Shape::Said(demand.clone()),
                object: Phrase::bare(demand.clone()),
                values: Default::default(),
                tokens: demand,
                rule: "clause.requirement",
                ..draft.clone()
            };
            facts.extend(Some(self.line(&demand, Detail::Full)).filter(fits).and_then(|line| self.fact(&demand, line)));
        }
    }

    fn fact(&self, draft: &Draft, mut line: Str) -> Option<Fact> {
        let slot = self.slot(draft.slot);
        let spec = &slot.spec;
        let object = self.named(&draft.object);
        let said = |run: &Run| (!run.is_empty()).then(|| Str::from(self.parsed.text.said(self.chars(run))));
        let mut fact = Fact {
            subject: match &draft.subject {
                Who::Kin(at) => said(&(*at..at + 1))?,
                Who::Named(name) => said(name)?,
                Who::Speaker | Who::Nobody => Str::const_new(SPEAKER),
            },
            action: slot.action().clone(),
            attribute: draft.attribute.map(Str::from),
            object: said(&object),
            negated: draft.negated,
            values: self.values(draft),
            implied: matches!(draft.subject, Who::Nobody),
            wording: Default::default(),
            line: Default::default(),
            span: self.parsed.text.span(self.chars(&draft.tokens)),
            rule: draft.rule.into(),
            slot: slot.shelf().clone(),
            item: draft.item.map_or_else(|| self.item(draft, &object), Str::from),
            change: spec.change,
            traits: Traits {
                lasting: spec.lasting && self.lasts(draft),
                critical: spec.critical,
                counted: spec.counted,
                reviewed: spec.reviewed,
                sensitive: spec.sensitive,
                ..Traits::default()
            },
        };
        // A verb such as 退货 is its own object.
        if fact.object.is_none()
            && spec.change == Change::States
            && draft.rule == "clause.verb"
            && self.len(draft.verb.start) > 1
        {
            fact.object = draft
                .verb
                .clone()
                .rfind(|&at| self.role_anywhere(at).is_verbal() && self.len(at) > 1)
                .and_then(|at| said(&(at..at + 1)));
        }
        if draft.slot == self.grammar.builtin.unlisted {
            fact.action = self.folded(draft.verb.start).into();
            fact.slot = fact.action.clone();
        }
        match &draft.shape {
            Shape::Attribute(attribute) => self.as_attribute(draft, attribute, &mut fact),
            Shape::Changed(target) if spec.placed => self.as_setting(draft, target, &mut fact),
            Shape::Changed(target) if !target.is_empty() => self.as_change(draft, target, &mut fact),
            _ => {}
        }
        // 打算搬家 leaves the old home as it is.
        let is_yet_to_be = spec.single && spec.change == Change::Retires && !self.has_happened(draft);
        if is_yet_to_be {
            (fact.change, fact.slot) = (Change::States, fact.action.clone());
        } else if spec.change != Change::States && !draft.negated {
            self.aim_at_earlier_fact(&draft.object.head, &mut fact);
        }
        // A denial or a wish does not fill a single-valued slot: 不住北京, 想住海边.
        if spec.single
            && !draft.negated
            && draft.stance.modal.is_none_or(|_| matches!(draft.shape, Shape::Attribute(_)))
        {
            fact.item.clear();
        }
        if let Some(note) =
            spec.notes.get(&fact.item).filter(|note| line.chars().count() + note.chars().count() + 2 <= MAX_LINE_CHARS)
        {
            line.extend(["（", note, "）"]);
        }
        fact.wording = crate::model::Wording::of_line(&line, &fact.subject, &fact.values);
        // Only a quotation can hold these, and a memory is no place for whole sentences.
        let echoes = line.contains(['，', '。', '？', '！', '；', '\n', '【'])
            || self.holds(draft.object.words.clone(), |role| role == Role::Mask);
        let is_masked =
            |run: &Run| !run.is_empty() && self.parsed.text.folded(self.chars(run)).contains(crate::text::MASK);
        let masked = is_masked(&draft.object.words)
            || matches!(&draft.shape, Shape::Said(run) | Shape::Owned(run) | Shape::Reported(run) | Shape::Changed(run) if is_masked(run));
        (!echoes && !masked).then_some(fact)
    }

    fn has_happened(&self, draft: &Draft) -> bool {
        let is_done = draft.tokens.clone().any(|at| self.folded(at) == "了") || draft.stance.habit.is_some();
        is_done && draft.stance.modal.is_none() && !draft.stance.requested
    }

    /// The words that name the object: its head, with a short description before it (辣的菜).
    fn named(&self, phrase: &Phrase) -> Run {
        let modifiers = phrase.modifiers();
        let is_description = self.holds(modifiers.clone(), |role| role == Role::De)
            && !self.holds(modifiers.clone(), |role| {
                role.is_value() || role.is_person() || matches!(role, Role::Place | Role::Determiner)
            })
            && self.chars(&modifiers).len() <= MAX_DESCRIPTION_CHARS;
        if is_description || phrase.head.is_empty() { phrase.words.clone() } else { phrase.head.clone() }
    }

    fn values(&self, draft: &Draft) -> Vec<Entity> {
        let shaped = match &draft.shape {
            Shape::Changed(run)
            | Shape::Said(run)
            | Shape::Owned(run)
            | Shape::Reported(run)
            | Shape::Attribute(run) => run.clone(),
            _ => 0..0,
        };
        let parts = [draft.stance.place.clone(), draft.object.words.clone(), shaped];
        let is_value = |at: &usize| matches!(self.role_anywhere(*at), Role::Time | Role::Amount | Role::Place);
        let mut positions = draft.values.clone();
        positions.extend(parts.into_iter().flatten().filter(is_value));
        positions.sort_unstable();
        positions.dedup();
        let entity = |at: usize| match self.parsed.tokens[at].pos {
            Pos::Entity(_, index) => Some(self.parsed.entities[index as usize].entity.clone()),
            _ => None,
        };
        positions.into_iter().filter_map(entity).collect()
    }

    /// What tells this fact's object from the others in its slot.
    fn item(&self, draft: &Draft, object: &Run) -> Str {
        let slot = self.slot(draft.slot);
        let mut item = Str::default();
        let head = &draft.object.head;
        if slot.spec.placed {
            let rooms =
                draft.values.iter().copied().chain(draft.stance.place.clone()).chain(draft.object.words.clone());
            item.extend(rooms.filter(|&at| self.role_anywhere(at) == Role::Place).map(|at| self.folded(at)));
        }
        // 牛顿第二定律公式 counts as 牛顿第二定律.
        let named = if slot.spec.counted {
            head.start
                ..head
                    .clone()
                    .rfind(|&at| self.term_of(&(at..at + 1)).is_some_and(|word| word.whole))
                    .map_or(head.end, |at| at + 1)
        } else {
            head.clone()
        };
        let term =
            self.term_of(&named).filter(|word| word.whole && (slot.spec.counted || word.len == self.chars(head).len()));
        let canonical =
            term.and_then(|word| self.grammar.sense(word).terms.iter().find_map(|&slot| self.slot(slot).term(word)));
        let words = if slot.spec.task || canonical.is_some() { head } else { object };
        match canonical.filter(|_| !slot.takes(Object::Owner)) {
            Some(name) => item.push_str(name),
            None => {
                let words = if words.is_empty() { object } else { words };
                let counts = |at: &usize| {
                    !matches!(
                        self.role_anywhere(*at),
                        Role::Adverb | Role::Habit | Role::Negator | Role::Space | Role::De
                    )
                };
                item.extend(words.clone().filter(counts).map(|at| self.folded(at)));
                // 头已经不疼了 is about 头痛.
                if let Some(name) = self
                    .parsed
                    .lexicon
                    .word(&item)
                    .and_then(|word| slot.term(word))
                    .filter(|_| !slot.takes(Object::Owner))
                {
                    item = name.into();
                }
            }
        }
        item
    }

    /// Whether it is said of the subject in general, and not of one occasion or as a wish.
    fn lasts(&self, draft: &Draft) -> bool {
        let spec = &self.slot(draft.slot).spec;
        let wished =
            draft.stance.requested || draft.stance.modal.is_some_and(|at| self.role_anywhere(at) == Role::Want);
        let dated = draft.values.iter().any(|&at| self.role_anywhere(at) == Role::Time);
        let done = draft.verb.clone().any(|at| self.folded(at) == "了");
        let general = spec.stative || spec.single || spec.task || !dated && !done;
        matches!(draft.shape, Shape::Attribute(_)) || general && !wished
    }

    fn as_attribute(&self, draft: &Draft, attribute: &Run, fact: &mut Fact) {
        let name =
            (attribute.clone().rfind(|&at| self.role_anywhere(at) == Role::De)).map_or(attribute.start, |de| de + 1);
        let name = name.min(attribute.end - 1)..attribute.end;
        fact.attribute = Some(self.parsed.text.said(self.chars(&name)).into());
        fact.action = Str::const_new(if draft.verb.is_empty() { "be" } else { "modify" });
        if draft.slot == self.grammar.builtin.state {
            fact.slot = self.parsed.text.folded(self.chars(attribute)).into();
            fact.item.clear();
        } else if self.slot(draft.slot).spec.expects.is_some() {
            // 房租 and 房贷 share a slot, and each has one value.
            fact.item = self.folded(attribute.end - 1).into();
        }
    }

    /// In 预约时间改成三点 the attribute is 预约时间, and the object is the new value.
    fn as_change(&self, draft: &Draft, target: &Run, fact: &mut Fact) {
        let head = &draft.object.head;
        let names_a_detail =
            head.clone().last().is_none_or(|at| self.parsed.tokens[at].is(self.grammar.classes.detail));
        if names_a_detail {
            fact.attribute = fact.object.replace(self.parsed.text.said(self.chars(target)).into());
        }
    }

    /// In 把灯的亮度调到50% the object is the device, and the attribute is its property.
    fn as_setting(&self, draft: &Draft, target: &Run, fact: &mut Fact) {
        let is_property = |at: &usize| self.parsed.tokens[*at].is(self.grammar.classes.property);
        let said = |at: usize| Str::from(self.parsed.text.said(self.parsed.tokens[at].range()));
        let words = draft.object.words.clone();
        let property = words.clone().rfind(is_property);
        let device = words.rev().find(|at| !is_property(at) && self.is_device(*at));
        if let (Some(property), Some(device)) = (property, device) {
            (fact.object, fact.attribute) = (Some(said(device)), Some(said(property)));
            let object = Phrase { words: draft.object.words.start..device + 1, head: device..device + 1 };
            fact.item = self.item(&Draft { object, ..draft.clone() }, &(device..device + 1));
        }
        // 空调调到26度 and 空调温度调到24度 set one thing, and 调成制冷 another.
        let value = target.clone().find(|&at| self.role_anywhere(at) == Role::Amount);
        match (value, property) {
            (Some(value), _) if self.folded(value).ends_with(['度', '℃']) => {}
            (Some(_), None) => {}
            (Some(_), Some(property)) => fact.item.push_str(self.folded(property)),
            (None, Some(property)) if !self.folded(property).ends_with('温') && self.folded(property) != "温度" => {
                fact.item.push_str(self.folded(property))
            }
            (None, Some(_)) => {}
            (None, None) if target.is_empty() || self.role_anywhere(target.start) == Role::Adjective => {}
            (None, None) => fact.item.push_str("模式"),
        }
    }

    /// A change or a cancelling names the earlier fact by its thing (面试) or by its slot (预约).
    fn aim_at_earlier_fact(&self, head: &Run, fact: &mut Fact) {
        if head.is_empty() && fact.change == Change::Corrects {
            return fact.slot.clear();
        }
        let mut name = head.clone();
        if name.clone().last().is_some_and(|at| self.parsed.tokens[at].is(self.grammar.classes.detail)) {
            name.end -= 1;
            fact.item = name.clone().map(|at| self.folded(at)).collect();
        }
        let slot = name.clone().last().and_then(|at| self.sense(at)).and_then(|sense| sense.attribute.or(sense.verb));
        if let Some(slot) = slot
            .filter(|&slot| name.len() == 1 && !self.slot(slot).takes(Object::Optional) || self.slot(slot).spec.seeks)
        {
            fact.slot = self.slot(slot).shelf().clone();
            fact.item = (name.start..name.end - 1).map(|at| self.folded(at)).collect();
        }
    }
}
