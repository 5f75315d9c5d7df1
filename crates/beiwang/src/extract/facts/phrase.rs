//! Noun phrases: where one ends, which word is its head, and how several are listed.

use smallvec::SmallVec;

use super::Reader;
use super::draft::{Phrase, Run};
use crate::lexicon::slot::Object;
use crate::model::Change;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;

pub(super) type Phrases = SmallVec<[Phrase; 2]>;

const MAX_NAME_CHARS: usize = 8;

impl Reader<'_> {
    /// The phrases listed from `start` on, and the position after the last.
    pub(super) fn phrases(&self, start: usize) -> (Phrases, usize) {
        self.list(start, Self::phrase)
    }

    /// The same, where each may be a name that the dictionary has cut into verbs and numbers.
    pub(super) fn names(&self, start: usize) -> (Phrases, usize) {
        self.list(start, Self::name)
    }

    pub(super) fn name(&self, start: usize) -> Option<Phrase> {
        let phrase = self.phrase(start);
        let first = phrase.as_ref().map_or_else(|| self.after_determiners(start), |phrase| phrase.head.start);
        let is_part = |at: &usize| match self.role(*at) {
            Role::Noun | Role::Place | Role::Person | Role::Adjective | Role::UnlistedVerb => true,
            Role::Verb | Role::Term => {
                self.len(*at) == 1
                    && self
                        .verb_slot(*at)
                        .is_none_or(|slot| !self.slot(slot).spec.task && !self.slot(slot).spec.lasting)
            }
            Role::Amount => *at > first && self.role(at + 1) == Role::Noun,
            _ => false,
        };
        let end = (first..self.run.end).find(|at| !is_part(at)).unwrap_or(self.run.end);
        let is_bounded = self.role(end).is_final() || matches!(self.role(end), Role::Coordinator | Role::Determiner);
        if end <= first + 1
            || !is_bounded
            || self.chars(&(first..end)).len() > MAX_NAME_CHARS
            || self.is_loose_end(end - 1)
        {
            return phrase;
        }
        Some(Phrase { words: phrase.map_or(first, |phrase| phrase.words.start)..end, head: first..end })
    }

    fn list(&self, start: usize, item: fn(&Self, usize) -> Option<Phrase>) -> (Phrases, usize) {
        let mut found = Phrases::new();
        let (mut at, mut end) = (start, start);
        while let Some(phrase) = item(self, at) {
            end = phrase.words.end;
            found.push(phrase);
            let joint = self.skip(end, |role| matches!(role, Role::Particle | Role::Space));
            at = self.next(joint);
            let is_listed =
                self.role(at) == Role::Kin && (self.role(at + 1).is_final() || self.role(at + 1) == Role::Coordinator);
            let opens_clause =
                self.role(at).is_person() && !is_listed || self.role(at) == Role::Verb && self.len(at) == 1;
            // 两斤苹果一箱牛奶
            let is_counted = |at: usize| self.role(at) == Role::Amount && self.role(at + 1) == Role::Noun;
            if is_counted(start) && is_counted(joint) {
                at = joint;
            } else if self.role(joint) != Role::Coordinator || opens_clause {
                break;
            }
        }
        (found, end)
    }

    /// The phrases that make up a topic, whose end is already known.
    pub(super) fn topic_phrases(&self, topic: &Run) -> Phrases {
        let mut found = Phrases::new();
        let mut start = topic.start;
        for end in topic.start..=topic.end {
            if end < topic.end && self.role(end) != Role::Coordinator {
                continue;
            }
            let first = self.after_determiners(start).min(end);
            let last = (first..end).rfind(|&at| {
                !matches!(self.role(at), Role::Space | Role::Mark | Role::Aspect | Role::Determiner)
                    || self.folded(at) == ")"
            });
            if let Some(last) = last {
                let de = (first..=last).rfind(|&at| self.role(at) == Role::De);
                let head = de.map_or(first, |de| self.after_determiners(de + 1)).min(last + 1);
                found.push(self.without_room(Phrase { words: first..last + 1, head: head..last + 1 }));
            }
            start = end + 1;
        }
        found
    }

    /// The thing that the clause opens with, if it is plainly one.
    pub(super) fn opening_thing(&self) -> Option<Phrase> {
        let start = self.skip(self.run.start, |role| {
            role.is_adverbial() || matches!(role, Role::Chat | Role::Connective | Role::Time)
        });
        let pointed_at = self.role(start) == Role::Determiner;
        let first = self.after_determiners(self.skip(start, |role| matches!(role, Role::Speaker | Role::De)));
        let end = self.skip(first, |role| matches!(role, Role::Noun | Role::Place | Role::De));
        let thing =
            self.topic_phrases(&(first..end)).pop().filter(|thing| !thing.head.is_empty() && !self.is_vague(thing))?;
        (pointed_at || self.belongs(thing.head.end - 1)).then_some(thing)
    }

    pub(super) fn after_determiners(&self, mut at: usize) -> usize {
        loop {
            let counts = self.is(at, self.grammar.classes.measure)
                && !self.role_before(at).is_edge()
                && self.role_before(at) != Role::De
                && !self.role(self.next(at)).is_final()
                && self.role(self.next(at)) != Role::Aspect;
            if !counts && !matches!(self.role(at), Role::Determiner | Role::Space) {
                return at;
            }
            at += 1;
        }
    }

    pub(super) fn phrase(&self, start: usize) -> Option<Phrase> {
        let mut first = self.after_determiners(start);
        let counted = first > start || self.role(first) == Role::Amount;
        if self.role(first) == Role::Speaker {
            if matches!(self.role(first + 1), Role::Want | Role::Negator)
                && !self.holds(first..self.run.end.saturating_sub(1), |role| role == Role::De)
            {
                return None;
            }
            first = self.after_determiners(self.skip(first + 1, |role| role == Role::De));
        }
        if self.role(first) == Role::De {
            // 所有的灯 are lamps, but 这家的电话 is nothing without the shop.
            if self.folded(first - 1).starts_with(['这', '那']) {
                return None;
            }
            first += 1;
        }
        let modified = self.last_modifier(first, counted).map(|de| (de, self.head(de + 1)));
        let head = match modified {
            Some((_, head)) if !head.is_empty() => head,
            // A noun before the modifiers is the head: 买个笔记本预算七千的.
            Some((de, _)) => match self.head(first) {
                head if self.role(first) == Role::Noun && head.end < de && self.role(head.end) == Role::Attribute => {
                    head
                }
                _ => de + 1..de + 1,
            },
            // 租个一室一厅
            None if first > start && self.role(first) == Role::Amount && self.role(first + 1).is_final() => {
                first..first + 1
            }
            None => Some(self.head(first)).filter(|head| !head.is_empty())?,
        };
        Some(self.without_room(Phrase { words: first..head.end, head }))
    }

    /// A place before a noun says where the thing is, and is no part of its name: 卧室加湿器.
    fn without_room(&self, mut phrase: Phrase) -> Phrase {
        let head = phrase.head.clone();
        if let Some(place) = head.clone().rfind(|&at| self.role(at) == Role::Place) {
            let name = place + 1 + usize::from(self.is(place + 1, self.grammar.classes.locative));
            if name < head.end && self.sense(head.end - 1).is_some_and(|sense| !sense.terms.is_empty()) {
                phrase.head.start = name;
            }
        }
        phrase
    }

    /// The last 的 that still belongs to the phrase that starts at `first`.
    fn last_modifier(&self, first: usize, counted: bool) -> Option<usize> {
        let mut last = None;
        // Whether the words since the last 的 began with a plain noun, which may then be the head.
        let mut began_with_noun = None;
        for at in first..self.run.end {
            let role = self.role(at);
            let after_noun = began_with_noun == Some(true)
                && (self.role_before(at).is_nominal() || self.role_before(at) == Role::Space);
            let before_de = self.role(self.skip(at + 1, |role| role == Role::Aspect)) == Role::De;
            let describes = counted && last.is_none() || self.seeking_verb_before(first);
            let ends = match role {
                Role::De => {
                    (last, began_with_noun) = (Some(at), None);
                    continue;
                }
                Role::Determiner | Role::Space | Role::Amount | Role::Time => continue,
                Role::Speaker | Role::Addressee if before_de && self.is(at - 1, self.grammar.classes.offer) => false,
                Role::Speaker | Role::Addressee => {
                    !before_de && !self.role(at + 1).is_nominal() && !self.role(at + 1).is_verbal() || after_noun
                }
                Role::Want => !describes && (after_noun || self.role(at + 1) == Role::Verb),
                Role::Verb => after_noun && !before_de && (!describes || self.is_task(at)),
                Role::Coordinator => after_noun && last.is_some() && !describes,
                Role::Negator | Role::Can | Role::Copula | Role::At | Role::About | Role::Habit => {
                    after_noun && !describes
                }
                Role::Adverb => after_noun && !describes && !before_de && self.role(at + 1) != Role::Adjective,
                Role::Benefit => at > first && (after_noun || self.role(at + 1) == Role::Speaker),
                Role::Connective => last.is_none(),
                Role::Please | Role::Disposal | Role::Particle | Role::Chat | Role::Mask | Role::Interrogative => true,
                Role::Causative | Role::Say | Role::Opinion | Role::Unsure => !before_de,
                _ => false,
            };
            if ends {
                break;
            }
            began_with_noun.get_or_insert(role.is_nominal() && role != Role::Attribute);
        }
        last
    }

    fn is_task(&self, at: usize) -> bool {
        self.verb_slot(at).is_some_and(|slot| self.slot(slot).spec.task && !self.slot(slot).spec.seeks)
    }

    /// What is looked for is described at length: 找评分高有停车场的酒店.
    fn seeking_verb_before(&self, first: usize) -> bool {
        (first.saturating_sub(3)..first).any(|at| self.verb_slot(at) == Some(self.grammar.builtin.find))
    }

    /// The run of nouns after any numbers and determiners at `start`. It is empty if there is none.
    pub(super) fn head(&self, start: usize) -> Run {
        let mut first = self.after_determiners(start);
        while self.role(first).is_value() {
            first = self.after_determiners(first + 1);
        }
        let mut end = first;
        while self.continues_noun(first, end) {
            let closing =
                (self.folded(end) == "(").then(|| (end..self.run.end).take(8).find(|&at| self.folded(at) == ")"));
            end = closing.flatten().unwrap_or(end) + 1;
        }
        // A last adjective says something of the noun: 咳嗽厉害.
        while end > first + 1 && self.is_loose_end(end - 1) {
            end -= 1;
        }
        first..end
    }

    fn is_loose_end(&self, at: usize) -> bool {
        match self.role(at) {
            Role::Space => true,
            Role::Mark => !matches!(self.folded(at), ")" | "+" | "#"),
            // 经济型酒店行吗
            _ if self.is(at, self.grammar.classes.assent)
                && self.len(at) == 1
                && self.role(at + 1) == Role::Particle =>
            {
                true
            }
            Role::Adjective => {
                let classes = &self.grammar.classes;
                self.folded(at) == "好"
                    || self.len(at) == 1 && self.len(at - 1) > 1 && self.role(at + 1) == Role::UnlistedVerb
                    || self.len(at) > 1 && (self.is(at, classes.praise) || self.is(at, classes.flaw))
            }
            _ => false,
        }
    }

    fn continues_noun(&self, first: usize, at: usize) -> bool {
        let next = self.role(at + 1);
        match self.role(at) {
            // 别开车窗外面灰大
            Role::Noun
                if at > first && self.len(at) > 1 && self.is(at, self.grammar.classes.locative) && next != Role::De =>
            {
                !self.is_device(at - 1)
            }
            Role::Noun | Role::Place | Role::Adjective => true,
            Role::Kin | Role::Person => at == first || next != Role::Verb,
            Role::Term => at == first || self.role_before(at) != Role::Term || !self.stands_alone(at),
            Role::Attribute => {
                at == first && !next.is_value() || !next.is_value() && next != Role::Copula && next != Role::Adverb
            }
            Role::Space => at > first && self.is_latin(at - 1) && self.is_latin(at + 1),
            Role::Mark => {
                at > first && matches!(self.folded(at), "-" | "+" | "." | "/" | "·" | "#" | "&" | "(" | ")" | "_")
            }

            Role::UnlistedVerb => {
                at == first
                    || self.len(at) == 1 && next != Role::Aspect
                    || next.is_nominal()
                    || at == first + 1 && self.ends_a_compound(at)
            }
            Role::Verb if at == first => {
                let governs =
                    matches!(next, Role::Verb | Role::Term | Role::Speaker) && self.role_before(at) != Role::De;
                self.len(at) > 1 && !governs || next == Role::Noun && self.role_before(at) != Role::Coordinator
            }
            Role::Verb => {
                let spec = &self.slot(self.verb_slot(at).expect("the role comes from the class")).spec;
                let names_a_service = (spec.task
                    || spec.object == Object::Optional && self.role_before(at) == Role::Place)
                    && spec.change == Change::States
                    && !spec.seeks
                    && (next.is_final() || next == Role::Aspect);
                // 网贷
                let ends_a_word = at == first + 1
                    && self.len(at) == 1
                    && self.len(first) == 1
                    && next.is_final()
                    && !self.is(at - 1, self.grammar.classes.short_noun);
                let compounds = ends_a_word
                    || next == Role::Noun
                        && !spec.stative
                        && (self.len(at) == 1
                            || !(spec.placed || spec.seeks || spec.change != Change::States)
                            || self.is(at + 1, self.grammar.classes.detail))
                        && self.role_before(at) != Role::Place
                        && (self.len(at) > 1 || self.len(at - 1) == 1);
                self.len(at) > 1
                    && (names_a_service
                        || (self.role_before(at).is_verbal() || self.belongs(at - 1)) && next.is_final())
                    || compounds
            }
            // A word of one character may be a piece of a name that the dictionary lacks: 抓炒里脊.
            Role::Adverb if self.len(at) == 1 && at > first && self.parsed.tokens[at - 1].pos == Pos::PersonTag => {
                next == Role::Noun
            }
            Role::Adverb | Role::Determiner => {
                self.len(at) == 1 && at > first && self.len(at - 1) == 1 && next == Role::Noun && self.len(at + 1) == 1
            }
            _ => false,
        }
    }

    /// Last in its clause, a verb is more often a noun (电话推销), unless a place is sought for it (景点游玩).
    fn ends_a_compound(&self, at: usize) -> bool {
        let goes = (at.saturating_sub(4)..at)
            .any(|at| self.verb_slot(at).is_some_and(|slot| self.slot(slot).takes(Object::Destination)));
        self.role_before(at) == Role::Noun
            && self.role(self.skip(at + 1, |role| role == Role::Aspect)).is_final()
            && !self.is(at, self.grammar.classes.vague)
            && !self.seeking
            && !goes
    }

    fn stands_alone(&self, at: usize) -> bool {
        self.sense(at).is_some_and(|sense| sense.terms.iter().any(|&slot| self.slot(slot).spec.stative))
    }

    /// Takes the times and amounts from `at` on, and gives the position after them.
    pub(super) fn trailing_values(&self, mut at: usize, values: &mut SmallVec<[usize; 4]>) -> usize {
        loop {
            let lead_in = |at: usize| {
                let role = self.role(at);
                role.is_adverbial() || role == Role::Aspect || self.verb_slot(at) == Some(self.grammar.builtin.have)
            };
            let value = (at..self.run.end).find(|&at| !lead_in(at)).unwrap_or(self.run.end);
            let after = self.role(self.next(value));
            // A time before a verb is that verb's, and a number before a noun is that noun's.
            let own = match self.role(value) {
                Role::Amount => !matches!(after, Role::Noun | Role::Verb | Role::De),
                Role::Time => after.is_final() || after.is_value() || after == Role::Aspect,
                _ => false,
            };
            if !own {
                return at;
            }
            values.push(value);
            at = value + 1;
        }
    }

    /// 这个, 那款.
    pub(super) fn is_pointer(&self, at: usize) -> bool {
        self.role(at) == Role::Determiner && self.folded(at).starts_with(['这', '那'])
    }

    /// Whether the phrase hangs on something that only the conversation names: 这家店的评分, 它的电话.
    pub(super) fn points_at_something(&self, phrase: &Phrase) -> bool {
        let before = phrase.words.start.wrapping_sub(1);
        self.is_pointer(before)
            || self.is_pointer(before.wrapping_sub(1)) && self.role(before) == Role::Determiner
            || self.role(phrase.words.start) == Role::Stranger
    }

    /// Whether the words only point at text in the chat: 这句, 上面的内容.
    pub(super) fn is_passage(&self, words: &Run) -> bool {
        let classes = &self.grammar.classes;
        let points = |at: usize| {
            matches!(self.role(at), Role::Determiner | Role::De | Role::Amount)
                || self.is(at, classes.locative)
                || self.is(at, classes.back_reference)
        };
        let Some(last) = words.clone().last() else { return false };
        let points_itself = self.folded(last).starts_with(['这', '那', '第']);
        (self.is(last, classes.passage) || self.folded(last).starts_with('第') && self.ends_in(last, classes.passage))
            && (points_itself || last > words.start || self.is_pointer(last.wrapping_sub(1)))
            && (words.start..last).all(points)
    }

    /// Whether the phrase names nothing: 东西, 这个问题.
    pub(super) fn is_vague(&self, phrase: &Phrase) -> bool {
        let classes = &self.grammar.classes;
        let empty = phrase.head.clone().all(|at| {
            self.is(at, classes.vague)
                || self.is(at, classes.locative)
                || self.is(at, classes.praise)
                || self.is(at, classes.flaw) && self.len(at) > 1
                || self.is(at, classes.measure)
                || self.parsed.tokens[at].pos == Pos::Pronoun
                || self.role(at) == Role::Mark
        });
        let describes = |role: Role| {
            role.is_nominal()
                || role.is_value()
                || matches!(role, Role::Adjective | Role::UnlistedVerb) && phrase.head.is_empty()
        };
        empty && !self.holds(phrase.modifiers(), describes)
            || self.is_fragment(phrase)
            || self.is_passage(&phrase.words)
    }

    /// One character that is not known as a noun is more likely a piece of some other word: 到账, 玩累.
    fn is_fragment(&self, phrase: &Phrase) -> bool {
        let at = phrase.words.start;
        phrase.words.len() == 1
            && self.len(at) == 1
            && !self.is(at, self.grammar.classes.short_noun)
            && !matches!(self.parsed.tokens[at].pos, Pos::Noun | Pos::Latin | Pos::Entity(..))
            && self.sense(at).is_none_or(|sense| sense.terms.is_empty())
            && !self.role_anywhere(at).is_person()
            && !self.belongs(at)
    }
}
