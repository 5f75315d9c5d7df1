//! The packs' slots, linked to each other and to their words.

use foldhash::HashMap;
use smallvec::SmallVec;

use crate::lexicon::slot::{Object, SlotSpec};
use crate::lexicon::{Class, ClassSet, Lexicon, Word};
use crate::model::{Change, Sensitivity};
use crate::{Result, Str};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SlotId(u32);

#[derive(Debug)]
pub(crate) struct Slot {
    pub id: SlotId,
    pub name: Str,
    pub spec: SlotSpec,
    /// The classes of its terms, each narrowed to one value or not.
    terms: Vec<(Class, Option<Str>)>,
    pub after: Vec<SlotId>,
    pub denied: Option<SlotId>,
}

impl Slot {
    pub fn action(&self) -> &Str {
        self.spec.action.as_ref().unwrap_or(&self.name)
    }

    /// The name under which a session keeps its facts.
    pub fn shelf(&self) -> &Str {
        self.spec.shares.as_ref().unwrap_or(&self.name)
    }

    /// Whether one of its terms is a predicate. A topic that is asked about is not.
    pub fn is_stated_alone(&self) -> bool {
        self.spec.alone && !self.spec.asked
    }

    pub fn is_health(&self) -> bool {
        self.spec.sensitive == Some(Sensitivity::Health)
    }

    /// Whether its verbs lead to a new value: 改到, 调成.
    pub fn changes(&self) -> bool {
        self.spec.change == Change::Corrects || self.takes(Object::Setting)
    }

    /// Whether its verbs say how a thing is taken, and are never part of a name: 喜欢, 过敏.
    pub fn is_an_attitude(&self) -> bool {
        self.takes(Object::Activity) || self.takes(Object::About)
    }

    pub fn takes(&self, object: Object) -> bool {
        self.spec.object == object
    }

    /// The canonical name of `word`, if it is one of this slot's terms.
    pub fn term<'w>(&self, word: &'w Word) -> Option<&'w str> {
        self.terms.iter().find_map(|(class, only)| match (word.value(*class)?, only) {
            (value, None) => Some(value),
            (value, Some(only)) => (value == only).then_some(&word.text),
        })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Slots {
    slots: Vec<Slot>,
    ids: HashMap<Str, SlotId>,
}

impl Slots {
    pub(super) fn load(lexicon: &Lexicon) -> Result<Self> {
        let mut slots = Self::default();
        for (name, spec, place) in lexicon.slots() {
            let mut terms = Vec::new();
            for (term, _) in &spec.terms.0 {
                let (class, only) =
                    term.split_once(':').map_or((&**term, None), |(class, only)| (class, Some(only.into())));
                match lexicon.class(class) {
                    Some(class) => terms.push((class, only)),
                    None => return Err(place.error(format_args!("slot {name}: no pack has the word class {class:?}"))),
                }
            }
            let after = spec.after.0.iter().map(|(name, _)| slots.intern(name)).collect();
            let denied = spec.denied.as_ref().map(|name| slots.intern(name));
            let id = slots.intern(name);
            slots.slots[id.0 as usize] = Slot { id, name: name.clone(), spec: spec.clone(), terms, after, denied };
        }
        Ok(slots)
    }

    /// The slot of this name. One that no pack declares has the defaults.
    pub(super) fn intern(&mut self, name: &str) -> SlotId {
        *self.ids.entry(name.into()).or_insert_with(|| {
            let spec = SlotSpec::default();
            let id = SlotId(self.slots.len() as u32);
            self.slots.push(Slot { id, name: name.into(), spec, terms: Vec::new(), after: Vec::new(), denied: None });
            id
        })
    }

    pub fn named(&self, name: &str) -> Option<SlotId> {
        self.ids.get(name).copied()
    }

    /// The classes of the terms that can be asked about.
    pub(super) fn asked_classes(&self) -> ClassSet {
        self.slots.iter().filter(|slot| slot.spec.asked).flat_map(|slot| &slot.terms).map(|&(class, _)| class).collect()
    }

    /// For each word, the slots that have it as a term.
    pub(super) fn by_term(&self) -> impl Fn(&Word) -> SmallVec<[SlotId; 2]> {
        let with_terms: Vec<_> =
            (0..).map(SlotId).zip(&self.slots).filter(|(_, slot)| !slot.terms.is_empty()).collect();
        let any: ClassSet = self.slots.iter().flat_map(|slot| &slot.terms).map(|&(class, _)| class).collect();
        move |word| {
            let slots = if word.is_any(&any) { with_terms.as_slice() } else { &[] };
            slots.iter().filter(|(_, slot)| slot.term(word).is_some()).map(|&(id, _)| id).collect()
        }
    }
}

impl std::ops::Index<SlotId> for Slots {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id.0 as usize]
    }
}
