//! The ways in which a sentence can state a fact.
//!
//! To add one, write its function and its entry in the file that suits it. It need not ask whether it is meant:
//! [`sure`](super::sure) decides that for all of them.

mod change;
mod description;
mod search;
mod symptom;
mod term;
mod verb;

use super::draft::Drafts;
use super::statement::Statement;
use crate::parse::Mood;
use crate::parse::grammar::Role;

#[cfg_attr(not(test), expect(dead_code))]
pub(super) struct Construction {
    /// The `rule` of its facts.
    pub name: &'static str,
    pub read: for<'p> fn(&Statement<'_, 'p>) -> Drafts<'p>,
    /// Sentences that it reads, each with a line that it gives.
    matches: &'static [(&'static str, &'static str)],
    /// Near-misses, from which it gives no fact.
    ignores: &'static [&'static str],
}

/// Those that can read `statement`, in the order of trying. Words that have given a fact are not read again.
pub(super) fn of(statement: &Statement) -> impl Iterator<Item = &'static Construction> + use<> {
    let passage = statement.passage;
    let when = |applies: bool, constructions: &'static [Construction]| if applies { constructions } else { &[] };
    let may_seek = passage.seeks || statement.frame.mood == Mood::Question || statement.words.has_any(Role::Want);
    [
        when(passage.names_a_topic, term::ASKED),
        when(statement.frame.mood == Mood::Plain, change::ALL),
        when(statement.frame.mood == Mood::Plain, description::ALL),
        when(statement.frame.mood == Mood::Plain, term::ALL),
        when(statement.frame.mood == Mood::Plain, symptom::ALL),
        when(statement.verb().is_some(), verb::ALL),
        when(may_seek, search::ALL),
    ]
    .into_iter()
    .flatten()
}

#[cfg(test)]
mod tests {
    use super::{change, description, search, symptom, term, verb};
    use crate::extract::check::FIXED_TIME;
    use crate::{Analyzer, Settings};

    #[test]
    fn each_construction_reads_its_sentences_and_ignores_its_near_misses() {
        let analyzer = Analyzer::new(&Settings::default()).unwrap();
        let mut faults = Vec::new();
        for construction in
            [term::ASKED, change::ALL, description::ALL, term::ALL, symptom::ALL, verb::ALL, search::ALL]
                .into_iter()
                .flatten()
        {
            let lines = |sentence: &str| -> Vec<String> {
                let analysis = analyzer.analyze(sentence, FIXED_TIME.parse().unwrap()).unwrap();
                // A pack's rule gives its own name to its facts.
                let is_its_own = |rule: &str| rule == construction.name || construction.name == "pack.rule";
                let facts = analysis.facts.iter().chain(&analysis.unbound).filter(|fact| is_its_own(fact.rule()));
                facts.map(|fact| fact.text().to_owned()).collect()
            };
            assert!(!construction.matches.is_empty() && !construction.ignores.is_empty(), "{}", construction.name);
            let missed =
                construction.matches.iter().filter(|(sentence, line)| !lines(sentence).iter().any(|it| it == line));
            let misread = construction.ignores.iter().filter(|sentence| !lines(sentence).is_empty());
            for sentence in missed.map(|(sentence, _)| sentence).chain(misread) {
                faults.push(format!("{}: {sentence} gives {:?}", construction.name, lines(sentence)));
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }
}
