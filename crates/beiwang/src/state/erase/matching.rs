//! Finds what the words of a request to forget name, and no more.

use super::Tally;
use crate::model::{NAME, SPEAKER, Sensitivity};
use crate::render::conflict::group_name;
use crate::state::ledger::Body;
use crate::state::selector::Name;
use crate::state::{Editor, Entry, Selector};
use crate::text::fold;
use crate::{Fact, Str};

impl Editor<'_> {
    /// Erases the values that what `selector` names no longer has, and says whether there were any.
    pub(super) fn erase_history(&mut self, selector: &Selector, tally: &mut Tally) -> bool {
        let speaker = self.speaker.clone().unwrap_or(SPEAKER.into());
        let named = self.state.rows.resident().flat_map(|(_, row)| &row.facts);
        let (live, ended): (Vec<_>, Vec<_>) =
            named.filter(|it| selector.finds_fact(&it.fact, &speaker, self.analyzer)).partition(|it| it.is_live());
        let is_over = |old: &&Entry| old.overtaken().is_some() && live.iter().all(|it| it.fact != old.fact);
        let past: Vec<Fact> = ended.into_iter().filter(is_over).map(|entry| entry.fact.clone()).collect();
        let erased = self.erase_facts(tally, |fact| past.contains(fact)).len();
        tally.erased += erased;
        let analyzer = self.analyzer;
        self.erase_clauses(tally, |row, clauses| {
            let is_past = |&number: &usize| {
                let clause = clauses[number];
                !row.facts.iter().any(|entry| entry.is_live() && entry.clauses().contains(&number))
                    && selector.finds_text(clause, analyzer)
                    && analyzer.person_in(clause).is_none_or(|who| {
                        analyzer.is_an_outsider(who) || selector.terms().any(|term| who.contains(&*term.word))
                    })
                    && analyzer.tells_of_the_past(clause)
            };
            (0..clauses.len()).filter(is_past).collect()
        });
        tally.erased > 0
    }

    /// Adds whoever bears a name that `selector` gives: the son, for 浩浩.
    pub(super) fn with_bearers(&self, selector: &Selector) -> Selector {
        let entries = || self.state.rows.resident().flat_map(|(_, row)| &row.facts);
        let namings = || entries().map(|it| &it.fact).filter(|fact| fact.slot == NAME && !fact.negated);
        let is_given = |fact: &&Fact| {
            let name: Str = fold(fact.object().unwrap_or_default());
            selector.names.iter().any(|it| matches!(&it[..], [only] if only.word == name))
        };
        // 女儿 may be either of two.
        let is_the_only = |fact: &&Fact| namings().all(|it| it.subject != fact.subject || it.object == fact.object);
        let is_another = |fact: &&Fact| fact.subject != self.speaker.as_deref().unwrap_or(SPEAKER);
        let bearers = namings().filter(is_given).filter(is_another).filter(is_the_only);
        let bearers = bearers.map(|fact| vec![Name { word: fold(&fact.subject), kinds: Vec::new(), is_said: false }]);
        Selector { names: selector.names.iter().cloned().chain(bearers).collect(), ..*selector }
    }

    pub(super) fn erase_matching(&mut self, selector: &Selector, tally: &mut Tally) {
        let (analyzer, speaker) = (self.analyzer, self.speaker.clone().unwrap_or(SPEAKER.into()));
        let is_a_lookalike = |text: &str| {
            let mut held = selector.terms().filter(|term| text.contains(&*term.word)).peekable();
            held.peek().is_some() && held.all(|term| analyzer.only_looks_like(&term.word, text))
        };
        // A theme that takes a sentence takes its fact too: 帕萨特 for 我的车. An illness goes only when it or its kind is named.
        let stands = |fact: &Fact| {
            let is_an_illness = fact.traits.lasting && fact.traits.sensitive == Some(Sensitivity::Health);
            is_an_illness && !selector.names_its_kind(fact, analyzer) || selector.spares(fact, &speaker, analyzer)
        };
        let is_of_its_theme = |fact: &Fact| {
            let is_of_its_field =
                |name: &Vec<Name>| matches!(&name[..], [only] if analyzer.is_of_its_field(&only.word, fact));
            !stands(fact)
                && (selector.finds_text(&[&*fact.subject, &fact.predicate_line()].concat(), analyzer)
                    || selector.names.iter().any(is_of_its_field))
        };
        let picked = self.erase_facts(tally, |fact| {
            (selector.finds_fact(fact, &speaker, analyzer) || is_of_its_theme(fact))
                && !is_a_lookalike(&fact.counted_line(1))
        });
        // 忘掉我住哪 names a slot, and other sentences may give its value.
        let values =
            picked.iter().filter(|fact| fact.traits.lasting && fact.values.iter().all(|it| it.min().is_none()));
        let values: Vec<String> =
            values.filter_map(Fact::object).map(fold).filter(|it: &String| it.chars().count() > 1).collect();
        let gives_a_value = |words: &str| {
            !values.is_empty() && {
                let words: String = fold(words);
                values
                    .iter()
                    .any(|value| words.contains(value) && !selector.terms().any(|term| value.contains(&*term.word)))
            }
        };
        self.erase_clauses(tally, |row, clauses| {
            let facts = |number| row.facts.iter().filter(move |entry| entry.clauses().contains(&number));
            let is_named = |number: usize| {
                let is_spared =
                    facts(number).any(|entry| stands(&entry.fact)) || selector.spares_words(clauses[number], analyzer);
                !is_spared
                    && selector.finds_text(clauses[number], analyzer)
                    && (facts(number).next().is_none() || !is_a_lookalike(clauses[number]))
                    || facts(number).next().is_none() && gives_a_value(clauses[number])
            };
            let named: Vec<usize> = (0..clauses.len()).filter(|&number| is_named(number)).collect();
            // The words of one name may lie in several clauses: 我女儿五岁，有哮喘.
            let is_spread = named.is_empty()
                && row.facts.is_empty()
                && clauses.len() > 1
                && selector.finds_text(&clauses.concat(), analyzer);
            if is_spread { (0..clauses.len()).collect() } else { named }
        });
        self.erase_items(true, true, tally, |item| match &item.body {
            Body::Topic(topic) => selector.finds(&[&topic.tag, &topic.text], &[]),
            Body::Instruction(it) | Body::Proposal(it) => {
                selector.finds(&[&it.text, group_name(it.group)], &[])
                    || selector.finds_text(&it.value, analyzer)
                    || gives_a_value(&it.value)
            }
        });
        // A session that has lapsed may have known more. Of several words, the names of slots say least.
        for name in selector.names.iter().filter(|name| picked.is_empty() || name.len() == 1) {
            let specific = name.iter().any(|term| term.kinds.is_empty());
            for term in name.iter().filter(|term| term.kinds.is_empty() || !specific) {
                term.kinds.iter().for_each(|kind| tally.markers.mark_kind(kind));
                tally.markers.mark_word(&term.word);
            }
        }
        self.state
            .sessions
            .iter_mut()
            .for_each(|session| session.forget_echoes(|words| selector.is_echoed_by(words, analyzer)));
    }
}
