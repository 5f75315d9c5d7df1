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
        a_little, ability, additive, advice, ailment_noun, ailment_verb, alike, all_but, alternative, any_such, article,
        as_for, asks_last, assent, audience, authority, awaiting, back_reference, belonging, body_part, briefly, ceases,
        child, closing, complement, concessive, confirmation, consequent, copula, correction, customer, dated,
        demonstrative, desire, detail, done, either_party, escort, event, ever, feels, either, somewhat, except, fear, finished, flaw, follow_up,
        figurative, for_a_symptom, forbids, forgetful, formal_negator, free, fresh_for, from, from_today, full_form, hear, hither,
        household, how_many, ideally, idle_adverb, indefinite, inquiry, instead, intangible, jest, lasting_aspect,
        lately, lesson, link, located, locative, long_since, longing, measure, months, much, nearly, needs_its_kind,
        needs_object, negator, not, not_yet, noun, noun_ending, occasion, of_age, offer, or_else, ordinal, outcome,
        outsider, particular, passage, performs, person_ending, personal, pet, pointer, polar, potential, praise,
        preferring, presents, property, pursuit, qualifying, question_particle, rated, rather, reaching, reason, recall,
        recovered, recurs, reflexive, regardless, replaces, resigned, second_thought, self_noun, separable, setting,
        several, short_noun, sign, slip, so_that, sort_ending, steadily, still, stressed_copula, suggesting, supposing,
        tag_question, takes_preposition, than, the_rest, then, thereafter, this_year, title, topic, total, towards, turning,
        bargain, earlier, may_i_ask, needs_a_lesson, outcry, trip, side, step, variant, acquaintance, disproved, family_history, as_soon_as, during, hereafter, for_a_while, onset, oops, reminding, undoing, within_a_place, universal, unless, upon, usual, vague, vouches, wards_off, warm, warmth, we, what_about,
        beckoning, becomes, even, half_asking, too_broad, exclaiming, self_kin, feigning, if_only, plain_verb, prone, memorising, of_a_text, of_oneself, once_more, only_then, own_label, reply_play,
        grade, imminent, in_part, or_it_is_bad, posting, as_it_stands,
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
