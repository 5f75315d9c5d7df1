//! Whether a bare value is an answer at all. People pass a question over with 好累啊 or 小助手，在吗.

use super::question::Question;
use super::reply::{Reply, Says};
use crate::extract::Analyzer;
use crate::lexicon::slot::Object;
use crate::model::NAME;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::parse::words::Words;
use crate::{EntityKind, Fact};

/// A longer value that no pack knows is more likely a remark.
const LONGEST_UNKNOWN: usize = 4;
const LONGEST_NAME: usize = 3;
const LONGEST_LATIN_NAME: usize = 10;

impl Analyzer {
    /// Whether the value of the reply at `index` is sure enough for a `fact` that lasts.
    pub(super) fn vouches_for(&self, fact: &Fact, replies: &[Reply], index: usize, questions: &[Question]) -> bool {
        let reply = &replies[index];
        let parsed = reply.core.parsed;
        let value = parsed.words(reply.core.tokens.clone());
        let is_a_figure = reply.is_a_number() || value.holds(value.run.clone(), Role::is_value);
        let is_an_option = || questions.iter().any(|question| question.options().is_some());
        if reply.says != Says::Value || !fact.traits.lasting || is_a_figure || is_an_option() {
            return true;
        }
        // 有，磺胺 and 不是，是头孢 say that the value answers.
        let is_announced = index == 1 && matches!(replies[0].says, Says::Yes | Says::No);
        let mut others = (0..parsed.tokens.len()).filter(|at| !reply.words.tokens.contains(at));
        // Beside a greeting, a lone word is a form of address.
        let is_bare = others.all(|at| parsed.roles[at].is_edge() && parsed.roles[at] != Role::Chat);
        let stands_alone = is_bare || replies.len() > 1 && replies.len() == questions.len();
        if fact.action == NAME {
            let is_given = parsed
                .words(reply.words.tokens.clone())
                .spells(reply.words.tokens.start..reply.core.tokens.start, self.answers.answer_naming);
            return is_named(&value) || is_given && is_one_word(&value) || stands_alone && self.is_like_a_name(&value);
        }
        value.phrases(value.run.clone()).into_iter().all(|thing| {
            let thing = parsed.words(thing.words);
            let is_of_another_kind = thing.is_a_name(thing.run.start);
            self.is_of_the_kind(fact, &thing, questions)
                || (is_announced || stands_alone && !is_of_another_kind) && is_one_word(&thing)
        })
    }

    /// 林晓, 小周, 朵朵, Amy.
    fn is_like_a_name(&self, value: &Words) -> bool {
        let (start, said) = (value.run.start, &value.parsed.text.chars()[value.chars(&value.run)]);
        let openings = [self.answers.surname_noun, self.answers.surname_verb, self.answers.person_prefix];
        let opens_as_one = openings.iter().any(|&class| value.starts_in(start, class));
        match value.pos(start) {
            Pos::Latin => value.run.len() == 1 && said.len() <= LONGEST_LATIN_NAME,
            pos => {
                said.len() <= LONGEST_NAME
                    && (opens_as_one || pos == Pos::PersonTag || matches!(said, [one, two] if one == two))
            }
        }
    }

    /// Whether the packs know `thing` for the kind of thing that is asked about.
    fn is_of_the_kind(&self, fact: &Fact, thing: &Words, questions: &[Question]) -> bool {
        let themes = self.themes();
        let of = |words: Words| themes.of(words.parsed.text.folded(words.chars(&words.run)));
        let asked = questions.iter().flat_map(|it| of(it.words.parsed.words(it.words.tokens.clone())));
        let asked: Vec<u16> = asked.chain(themes.named(&fact.slot)).collect();
        let bears_on_it =
            |theme: &u16| asked.contains(theme) || themes.draws(*theme).iter().any(|it| asked.contains(it));
        // A compound ends in what it is, and 辣的 in what describes it.
        let last = thing.run.clone().rfind(|&at| thing.role(at) != Role::De).unwrap_or(thing.run.start);
        let head = if thing.len(last) == 1 { last.saturating_sub(1).max(thing.run.start) } else { last };
        let is_a_place = self.slot(&fact.slot).is_some_and(|slot| slot.object == Object::Place);
        thing.term_slots(thing.run.clone()).any(|slot| *slot.shelf() == fact.slot)
            || is_a_place && thing.is_a_name(last)
            || fact.traits.critical && thing.is(last, thing.classes.allergen)
            || of(thing.parsed.words(head..last + 1)).iter().any(bears_on_it)
    }
}

fn is_named(value: &Words) -> bool {
    value.run.len() == 1 && value.entity(value.run.start).is_some_and(|name| name.kind == EntityKind::Person)
}

/// One word of the dictionary, or one that it lacks, and no saying or form of address.
fn is_one_word(value: &Words) -> bool {
    let end = value.run.end - usize::from(value.run.len() > 1 && value.role(value.run.end - 1) == Role::De);
    let (run, first) = (value.run.start..end, value.run.start);
    let is_unknown = run.clone().all(|at| value.len(at) == 1);
    (run.len() == 1 || is_unknown)
        && value.chars(&run).len() <= LONGEST_UNKNOWN
        && !matches!(value.pos(first), Pos::Idiom | Pos::Pronoun | Pos::Foreign | Pos::TimeWord)
        && !(run.len() > 1 && value.is(first, value.classes.exclaiming))
        && !value.is(first, value.classes.child)
}
