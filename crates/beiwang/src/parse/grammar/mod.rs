//! What each word of the lexicon means to the clause grammar, worked out once at load.

mod loosen;
pub(crate) mod recast;
mod role;
mod slots;

use smallvec::SmallVec;

use super::token::{Pos, Token};
use crate::lexicon::{ClassSet, Gives, Lexicon, Word, classes};
use crate::{EntityKind, Result};
pub(crate) use role::Role;
pub(crate) use slots::{Slot, SlotId, Slots};

classes! {
    /// The classes that matter only in certain positions, and so give no role.
    pub(crate) struct Classes {
        advice, assent, audience, authority, back_reference, belonging, ceases, complement, concessive, confirmation, copula,
        correction, customer, demonstrative, detail, escort, event, except, flaw, forgetful, formal_negator, free, full_form, intangible, lesson, link, locative,
        measure, needs_its_kind, needs_object, noun, noun_ending, occasion, offer, particular, finished, reason, pet, potential, praise, property, qualifying, question_particle, recall, recovered, separable,
        resigned, self_noun, setting, short_noun, indefinite, stressed_copula, takes_preposition, topic, universal, jest, fear, rather, nearly, inquiry, usual, vague,
        ability, household, lasting_aspect, lately, all_but, the_rest, alternative, alike, thereafter, asks_last, rated, sign, sort_ending, dated, either_party, reaching, long_since, months, personal, upon, ailment_noun, ailment_verb, any_such, body_part, briefly, child, idle_adverb, for_a_symptom, forbids, fresh_for, ideally, instead, located, not_yet, of_age, ordinal, outsider, person_ending, reflexive, replaces, still, suggesting, wards_off, warm, warmth,
 a_little, article, as_for, done, follow_up, from, hither, much, negator, or_else, outcome, pointer, polar, recurs, so_that, tag_question, than, then, title, total, towards, vouches, we,
        steadily, pursuit, performs, additive, longing, from_today, passage, presents, preferring, second_thought, slip,
    }
}

/// The slots that the grammar itself fills.
#[derive(Debug)]
pub(crate) struct Builtin {
    pub be: SlotId,
    pub have: SlotId,
    pub find: SlotId,
    pub modify: SlotId,
    pub require: SlotId,
    pub event: SlotId,
    pub state: SlotId,
    pub symptom: SlotId,
    pub unlisted: SlotId,
}

#[derive(Debug, Default)]
pub(crate) struct Sense {
    role: Option<Role>,
    pub verb: Option<SlotId>,
    pub attribute: Option<SlotId>,
    pub terms: SmallVec<[SlotId; 2]>,
}

#[derive(Debug)]
pub(crate) struct Grammar {
    pub classes: Classes,
    pub slots: Slots,
    pub builtin: Builtin,
    /// The classes of the terms that can be asked about.
    pub asked: ClassSet,
    senses: Vec<Sense>,
    recasts: recast::Index,
}

impl Grammar {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let mut slots = Slots::load(lexicon)?;
        let roles: Vec<_> =
            role::CLASSES.iter().map(|&(name, role)| Ok((lexicon.require(name)?, role))).collect::<Result<_>>()?;
        let (verb, attribute) = (lexicon.require("verb")?, lexicon.require("attribute")?);
        let mut senses: Vec<_> = (lexicon.words().iter())
            .map(|word| Sense {
                role: roles.iter().find(|(class, _)| word.is(*class)).map(|&(_, role)| role),
                verb: word.value(verb).map(|name| slots.intern(name)),
                attribute: word.value(attribute).map(|name| slots.intern(name)),
                terms: SmallVec::new(),
            })
            .collect();
        for rule in lexicon.rules() {
            if let Gives::Fact(spec) = &rule.gives {
                slots.intern(&spec.slot);
            }
        }
        let [be, have, find, modify, require, event, state, symptom, unlisted] =
            ["be", "have", "find", "modify", "require", "event", "state", "symptom", "unlisted"]
                .map(|name| slots.intern(name));
        let terms_of = slots.by_term();
        for (word, sense) in lexicon.words().iter().zip(&mut senses) {
            sense.terms = terms_of(word);
            if !sense.terms.is_empty() && word.whole {
                let alone = sense.terms.iter().any(|&slot| slots[slot].is_stated_alone());
                sense.role.get_or_insert(if alone { Role::Term } else { Role::Noun });
            }
        }
        drop(terms_of);
        let classes = Classes::load(lexicon)?;
        for word in
            lexicon.words().iter().filter(|word| word.whole && (word.is(classes.belonging) || word.is(classes.noun)))
        {
            senses[word.id].role.get_or_insert(Role::Noun);
        }
        let builtin = Builtin { be, have, find, modify, require, event, state, symptom, unlisted };
        Ok(Self { asked: slots.asked_classes(), classes, slots, builtin, senses, recasts: recast::Index::build() })
    }

    pub fn sense(&self, word: &Word) -> &Sense {
        &self.senses[word.id]
    }

    pub fn role(&self, token: &Token) -> Role {
        let listed = token.word.and_then(|word| self.sense(word).role);
        match (token.pos, listed) {
            // 一个 counts nothing, 每天 and 现在 name no date, and 初一 is a school year.
            (Pos::Entity(EntityKind::Quantity | EntityKind::Time, _), Some(role)) => role,
            (Pos::Entity(..), _) | (_, None) => Role::of_pos(token.pos, token.len()),
            (_, Some(role)) => role,
        }
    }
}
