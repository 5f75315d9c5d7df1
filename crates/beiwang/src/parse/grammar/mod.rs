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
        a_little, ability, acquaintance, additive, advice, affair, after_birth, after_done, ailment_noun, ailment_verb,
        aim, alike, all_but, all_well, allergen, alternative, always, another_day, anothers_child, answer_patient,
        any_such, any_week, anyone, article, as_for, as_it_stands, as_soon_as, asks_last, aspect, assent, at_play,
        attaches, audience, authority, awaiting, back_reference, bargain, bearing, beckoning, becomes, belonging,
        body_part, briefly, broad_alone, broad_verb, bygone_age, caring, carries_on, ceases, change_done, child,
        closing, comes_up, complement, concessive, concluding, confirmation, consequent, cooking, copula, correction,
        counterpart, cue_feeling, cue_verdict, customer, dated, decided, demonstrative, desire, detail, disowning,
        disproved, done, during, each_time, earlier, effect, either, either_party, epidemic, errand, escort, even,
        event, ever, except, excepted, exclaiming, exemplifying, expecting, family, family_history, fear, feels,
        feigning, figurative, finished, flaw, follow_up, for_a_symptom, for_a_while, forbids, forgetful, formal_negator,
        free, fresh_for, from, from_now_on, from_today, full_form, giving, goods, grave, greeting, half_asking,
        happening, heading, hear, hereafter, hesitation, hither, hotel, household, how_many, how_one_lives, ideally,
        idle_adverb, if_only, imminent, in_part, indefinite, infancy, inflamed, inquiry, instead, institution,
        intangible, intensifier, interrogative, jest, joint_event, kin, lasting_aspect, lately, leaving, lecturing,
        lesson, link, located, locative, long_since, longing, looked_up, make, make_believe, may_i_ask, meant_for,
        measure, memorising, misspelt_particle, months, much, mutual, narrow_verb, nearly, needs_a_lesson,
        needs_its_kind, needs_object, negator, next_of_kin, not, not_yet, noun, noun_ending, nowadays, object_of,
        occasion, of_a_text, of_a_thing_due, of_age, of_an_allergy, of_oneself, of_the_household, offer, once_more,
        one_time, only_then, onset, oops, or_else, or_it_is_bad, ordinal, otherwise, outcome, outcry, outsider,
        own_label, own_object, parent, parenting, part_of_speech, particular, passage, passing_question, pastime,
        performs, person_ending, person_prefix, personal, pet, pet_food, plain_verb, playful_de, pleasantry, pointer,
        polar, posting, potential, praise, preferring, presents, promoted, prone, pronoun_for, property, pupils_company,
        pursuit, qualifying, question_particle, rated, rather, rating, reaching, reason, recall, recommending,
        recovered, recurs, reflexive, regardless, region_suffix, relation, reminding, replaces, reply_play, resigned,
        riding, right_now, schoolwork, second_thought, self_kin, self_noun, separable, setting, several, severity, sex,
        short_negator, short_noun, shy, sibling, side, sigh, sign, since_then, skill, skilled, slip, so_that, somewhat,
        sort_ending, steadily, step, sticker, still, stock, stressed_copula, subject_taught, such, suggesting,
        supposing, surname, surnamed, tag_question, takes_preposition, than, the_rest, then, then_take, thereafter,
        this_year, title, to_death, together, too_broad, topic, total, towards, trip, turning, turns_to_now, typed_cry,
        undoing, universal, unless, upon, used_up, usual, vague, variant, vocative, voice_pupil, vouches, wards_off,
        warm, warmth, we, what_about, whenever, within_a_place,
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
    pub make: SlotId,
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
        let [be, have, find, modify, require, event, make, state, symptom, unlisted] =
            ["be", "have", "find", "modify", "require", "event", "make", "state", "symptom", "unlisted"]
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
        let builtin = Builtin { be, have, find, modify, require, event, make, state, symptom, unlisted };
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
