//! What a word of a request names, and whether a stored sentence tells of that.

use crate::extract::Analyzer;
use crate::lexicon::Word;
use crate::model::{Sensitivity, Which};
use crate::parse::grammar::Role;
use crate::text::fold;
use crate::time::Now;
use crate::{Fact, Str};

impl Analyzer {
    /// Whether `text` holds `word`, the name of a person or a pet, only inside other words: 老婆饼, 热狗.
    pub(crate) fn only_looks_like(&self, word: &str, text: &str) -> bool {
        let grammar = &self.parser.grammar;
        let is_someone = |word: &Word| word.is(grammar.classes.kin) || word.is(grammar.classes.pet);
        if !self.lexicon.word(word).is_some_and(is_someone) {
            return false;
        }
        let Ok((message, _)) = self.redact(text) else { return false };
        let parsed = self.parse(&message, Now::ANY);
        let words = parsed.words(0..parsed.tokens.len());
        let mut holders = words.run.clone().filter(|&at| words.folded(at).contains(word)).peekable();
        let opens_a_compound = |at: usize| {
            words.role(at + 1) == Role::Noun
                && words.len(at + 1) == 1
                && words.ends_at(at + 2)
                && words.before(at).is_verbal()
        };
        // 遛狗
        let is_done_to_it = |at: usize| words.role(at).is_verbal() || words.role(at) == Role::Term;
        holders.peek().is_some()
            && !holders
                .any(|at| is_done_to_it(at) || parsed.tokens[at].word.is_some_and(is_someone) && !opens_a_compound(at))
    }

    /// Whether `fact` is of a slot that `term` hints at, and on its wider theme: 爱喝奶茶 for 口味, but not 爱钓鱼.
    pub(crate) fn is_of_its_field(&self, term: &str, fact: &Fact) -> bool {
        let (grammar, Some(word)) = (&self.parser.grammar, self.lexicon.word(term)) else { return false };
        // As a verb, 忌口 names only what is avoided.
        let verb = grammar.sense(word).verb.map(|slot| &grammar.slots[slot]);
        let is_hinted =
            word.values(grammar.classes.recall).chain(verb.map(|it| it.shelf().as_str())).any(|slot| slot == fact.slot);
        let field = self
            .themes()
            .named(term)
            .and_then(|theme| self.themes().widened([theme].into_iter().collect()).get(1).copied());
        is_hinted
            && verb.is_none_or(|verb| fact.negated != (*verb.action() == fact.action))
            && field.is_some_and(|field| self.themes().of(&fold::<Str>(&fact.predicate_line())).contains(&field))
    }

    /// Whether the folded words `before` a target call it the user's (我的), and which one they mean.
    pub(crate) fn whose_and_when(&self, before: &str) -> (bool, Which) {
        let before = before.trim_end_matches(['的', '对', '在', '哪', '是', '有']);
        let endings = before.char_indices().rev().take(3).filter_map(|(at, _)| self.lexicon.word(&before[at..]));
        let ends_in = |class| endings.clone().any(|word| word.is(class));
        let classes = &self.forgetting.classes;
        let which = match () {
            () if ends_in(classes.outdated) => Which::Old,
            () if ends_in(classes.preceding) && !ends_in(classes.present) => Which::Preceding,
            () => Which::Any,
        };
        (before.ends_with('我'), which)
    }

    /// Whether `clause` puts what it tells in the past: 我以前住北京.
    pub(crate) fn tells_of_the_past(&self, clause: &str) -> bool {
        let Ok((message, _)) = self.redact(clause) else { return false };
        let parsed = self.parse(&message, Now::ANY);
        let words = parsed.words(0..parsed.tokens.len());
        let classes = &self.forgetting.classes;
        words.has_any(Role::Former)
            || parsed.hits.of(classes.preceding).any(|hit| hit.word.len > 1)
            || [classes.outdated, classes.preceding].iter().any(|&class| words.has(words.run.clone(), class))
    }

    /// Whether `text` has the two characters of `word` as a verb and its object, with more between: 坐过两年牢.
    pub(crate) fn splits(&self, word: &str, text: &str) -> bool {
        const LONGEST_GAP: usize = 4;
        let mut halves = word.chars();
        let (Some(verb), Some(object), None) = (halves.next(), halves.next(), halves.next()) else { return false };
        if !text.split_once(verb).is_some_and(|(_, rest)| rest.contains(object)) {
            return false;
        }
        let Ok((message, _)) = self.redact(text) else { return false };
        let parsed = self.parse(&message, Now::ANY);
        parsed.clauses.iter().any(|clause| {
            let words = parsed.words(clause.tokens.clone());
            let is_inflected = |at: usize| {
                let next = parsed.tokens[at].start + 1;
                words.len(at) == 1 && words.role(at + 1) == Role::Amount
                    || parsed.hits.longest(next, words.classes.aspect).is_some()
            };
            let is_the_object =
                |at: usize| words.folded(at).ends_with(object) && !matches!(words.role(at + 1), Role::Noun | Role::De);
            let mut verbs = words.run.clone().filter(|&at| words.folded(at).starts_with(verb) && is_inflected(at));
            verbs.any(|at| (at..=at + LONGEST_GAP).any(is_the_object))
        })
    }

    /// Whether `word` names a whole field of health, as 妇科 does and 血压 or 感冒 does not.
    pub(crate) fn names_a_field_of_health(&self, word: &str) -> bool {
        let states_something = self.lexicon.word(word).is_some_and(|word| {
            let sense = self.parser.grammar.sense(word);
            !sense.terms.is_empty() || sense.attribute.is_some() || sense.verb.is_some()
        });
        let wider = self.themes().named(word).map(|theme| self.themes().widened([theme].into_iter().collect()));
        let health = self.themes().named(Sensitivity::Health.name());
        !states_something && wider.zip(health).is_some_and(|(wider, health)| wider[1..].contains(&health))
    }

    /// The kinds of memory that a folded word is a name for: 住址 and 住 for the residence.
    /// As the user's `own` (我的宠物), so is a word that hints at just one.
    pub(crate) fn kinds_named(&self, term: &str, own: bool) -> Vec<Str> {
        let Some(word) = self.lexicon.word(term) else { return Vec::new() };
        let sense = self.parser.grammar.sense(word);
        // The verb 忌口 shares its shelf with every liking, so a word's listed kind outranks its verb.
        let verb = sense.verb.filter(|_| !word.is(self.forgetting.classes.memory_kind));
        let filled =
            sense.attribute.into_iter().chain(verb).map(|slot| self.parser.grammar.slots[slot].shelf().as_str());
        let hints = || word.values(self.parser.grammar.classes.recall);
        // A question about 忌口 recalls illnesses too, but 我的忌口 names none.
        let hinted = hints().filter(|_| own && hints().nth(1).is_none());
        let listed = word.values(self.forgetting.classes.memory_kind);
        filled.chain(hinted).chain(listed).map(Str::from).collect()
    }
}
