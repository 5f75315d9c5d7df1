//! The `[[rule]]` tables of all packs, compiled and indexed by trigger.

use std::ops::Range;

use foldhash::HashMap;
use serde::Deserialize;
use smallvec::SmallVec;
use toml::Spanned;

use super::class::ones;
use super::gate::GateList;
use super::gives::{ForgetSpec, Gives, InstructionSpec};
use super::pack::Pack;
use super::pattern::{self, Atom, Names, Pattern, Screen};
use super::slot::FactSpec;
use super::{Hits, Lexicon, Place, Signal, Source, Vocabulary};
use crate::text::fold;
use crate::{Result, Str};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RuleSpec {
    name: Spanned<Str>,
    pattern: Spanned<String>,
    instruction: Option<InstructionSpec>,
    forget: Option<ForgetSpec>,
    fact: Option<FactSpec>,
    voice: Option<Signal>,
    state: Option<super::StateSpec>,
    r#match: Vec<Spanned<String>>,
    ignore: Vec<Spanned<String>>,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub name: Str,
    pub pattern: Pattern,
    pub gives: Gives,
    pub examples: Vec<Example>,
    screen: Screen,
}

/// The rules that one stage reads.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Family {
    Fact,
    Instruction,
    Forget,
    Voice,
    State,
}

#[derive(Debug)]
pub(crate) struct Example {
    pub text: String,
    pub place: Place,
    pub should_match: bool,
}

/// A bit for each rule.
pub(super) type RuleSet = SmallVec<[u64; 8]>;

/// Rules in the order of trying: a later pack before an earlier one, and top down within a pack.
#[derive(Debug)]
pub(super) struct Rules {
    all: Vec<Rule>,
    /// A bit for each rule of each [`Family`].
    families: [Vec<u64>; 5],
    /// A bit for each rule with no mandatory word, which every clause has to try.
    untriggered: Vec<u64>,
}

impl Rules {
    pub fn compile(packs: Vec<(&Source, Pack)>, vocabulary: &Vocabulary) -> Result<(Self, GateList)> {
        let phrases = phrases(&packs, vocabulary)?;
        // Short words are the common ones, and a trigger should be rare.
        let commonness = |length: usize| 4096 >> (4 * length.min(3));
        let mut class_costs = vec![0; vocabulary.classes.len()];
        for word in &vocabulary.words {
            word.classes.iter().for_each(|class| class_costs[usize::from(class.0)] += commonness(word.len));
        }
        let cost = |atom: &Atom| match atom {
            Atom::Class(class) => class_costs[usize::from(class.0)],
            Atom::Literal(word) => commonness(word.chars().count()),
            Atom::Kind(_) => 0,
        };
        let count: usize = packs.iter().map(|(_, pack)| pack.rule.len()).sum();
        let none = || vec![0; count.div_ceil(64)];
        let mut rules = Self { all: Vec::new(), families: Default::default(), untriggered: none() };
        rules.families.fill_with(none);
        let mut gates = GateList::for_rules(count);
        let mut files = HashMap::default();
        for (source, pack) in packs.into_iter().rev() {
            for spec in pack.rule {
                let (name, at) = (spec.name.get_ref().clone(), spec.pattern.span().start);
                if let Some(other) = files.insert(name.clone(), &source.name) {
                    return Err(source.error(spec.name.span().start, format_args!("{other} also has a rule {name:?}")));
                }
                let bad_pattern = |cause| source.error(at, format_args!("the pattern of rule {name:?}: {cause}"));
                let names = Names { classes: &vocabulary.classes, phrases: &phrases };
                let tree = pattern::parse(spec.pattern.get_ref(), &names).map_err(bad_pattern)?;
                let screen = Screen::of(&tree, &cost, &mut gates);
                let rule = Rule::new(source, spec, Pattern::compile(&tree, &mut gates).map_err(bad_pattern)?, screen)?;
                let family = match rule.gives {
                    Gives::Fact(_) => Family::Fact,
                    Gives::Instruction(_) => Family::Instruction,
                    Gives::Forget(_) => Family::Forget,
                    Gives::Voice(_) => Family::Voice,
                    Gives::State(_) => Family::State,
                };
                let index = rules.all.len();
                rules.all.push(rule);
                rules.families[family as usize][index / 64] |= 1 << (index % 64);
                match pattern::triggers(&tree, &cost) {
                    Some(atoms) => gates.set_trigger(index, atoms),
                    None => rules.untriggered[index / 64] |= 1 << (index % 64),
                }
            }
        }
        Ok((rules, gates))
    }
}

/// The phrases of all packs, each checked where it is written.
fn phrases(packs: &[(&Source, Pack)], vocabulary: &Vocabulary) -> Result<HashMap<Str, String>> {
    let written = || packs.iter().flat_map(|(source, pack)| pack.phrases.iter().map(move |phrase| (source, phrase)));
    let mut phrases = HashMap::default();
    for (source, (name, phrase)) in written() {
        let name: Str = fold(name);
        if vocabulary.classes.contains_key(&name) || phrases.insert(name.clone(), phrase.get_ref().clone()).is_some() {
            return Err(source.error(phrase.span().start, format_args!("<{name}> is already a class or a phrase")));
        }
    }
    for (source, (name, phrase)) in written() {
        pattern::parse(phrase.get_ref(), &Names { classes: &vocabulary.classes, phrases: &phrases })
            .map_err(|cause| source.error(phrase.span().start, format_args!("phrase <{name}>: {cause}")))?;
    }
    Ok(phrases)
}

impl Rule {
    fn new(source: &Source, spec: RuleSpec, pattern: Pattern, screen: Screen) -> Result<Self> {
        let (at, name) = (spec.name.span().start, spec.name.into_inner());
        let fault = |cause: &str| source.error(at, format_args!("rule {name:?} {cause}"));
        let gives = match (spec.instruction, spec.forget, spec.fact, spec.voice, spec.state) {
            (Some(instruction), None, None, None, None) => Gives::Instruction(instruction),
            (None, Some(forget), None, None, None) => Gives::Forget(forget),
            (None, None, Some(fact), None, None) => Gives::Fact(fact),
            (None, None, None, Some(signal), None) => Gives::Voice(signal),
            (None, None, None, None, Some(state)) => Gives::State(state),
            _ => return Err(fault("must have exactly one of `instruction`, `forget`, `fact`, `voice` and `state`")),
        };
        if let Some(missing) = gives.captures().iter().find(|&name| !pattern.captures().iter().any(|c| c == name)) {
            return Err(fault(&format!("needs a capture {{{missing}: …}} in its pattern")));
        }
        if spec.r#match.is_empty() || spec.ignore.is_empty() {
            return Err(fault("needs a sentence under `match` and one under `ignore`"));
        }
        Ok(Self { examples: Example::all(source, spec.r#match, spec.ignore), name, pattern, gives, screen })
    }
}

impl Example {
    pub(super) fn all(source: &Source, matching: Vec<Spanned<String>>, ignored: Vec<Spanned<String>>) -> Vec<Self> {
        let example = |text: Spanned<String>, should_match| Self {
            place: source.place(text.span().start),
            text: text.into_inner(),
            should_match,
        };
        let ignored = ignored.into_iter().map(|text| example(text, false));
        matching.into_iter().map(|text| example(text, true)).chain(ignored).collect()
    }
}

impl Lexicon {
    pub fn rules(&self) -> &[Rule] {
        &self.rules.all
    }

    /// The rules of `family` that could match within `range`, in the order of trying.
    pub fn candidates(&self, family: Family, hits: &Hits, range: Range<usize>) -> SmallVec<[&Rule; 4]> {
        let Rules { all, families, .. } = &self.rules;
        // What the whole message does not allow, none of its parts does.
        let possible = hits.possible.get_or_init(|| self.rules.possible(&hits.opened(hits.extent())));
        let (mut opened, mut found) = (None, SmallVec::new());
        for (block, (wanted, possible)) in families[family as usize].iter().zip(possible).enumerate() {
            for rule in ones(wanted & possible).map(|bit| &all[block * 64 + bit]) {
                if rule.screen.passes(opened.get_or_insert_with(|| hits.opened(range.clone()))) {
                    found.push(rule);
                }
            }
        }
        found
    }
}

impl Rules {
    /// Those that these gates trigger and let through.
    fn possible(&self, opened: &[u64]) -> RuleSet {
        let passing = |(block, (untriggered, triggered)): (usize, (&u64, &u64))| {
            let passes = |bit: &usize| self.all.get(block * 64 + bit).is_some_and(|rule| rule.screen.passes(opened));
            ones(untriggered | triggered).filter(passes).fold(0, |bits, bit| bits | 1 << bit)
        };
        self.untriggered.iter().zip(opened).enumerate().map(passing).collect()
    }
}
