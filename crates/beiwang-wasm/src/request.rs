//! A request as JavaScript holds it. Images and other values that JSON cannot carry pass through untouched.

use std::borrow::Cow;

use beiwang::wire::{Edit, Key, Node};
use wasm_bindgen::JsValue;

use crate::host;

thread_local! {
    static NAMES: Vec<JsValue> = Key::ALL.iter().map(|key| key.name().into()).collect();
}

#[derive(Clone)]
pub struct Value(pub JsValue);

impl Node for Value {
    fn get(&self, key: Key) -> Option<Self> {
        let value = NAMES.with(|names| host::field(&self.0, &names[key as usize]));
        (!value.is_null_or_undefined()).then_some(Self(value))
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        self.0.as_string().map(Cow::from)
    }

    fn number(&self) -> Option<usize> {
        self.0.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
    }

    fn length(&self) -> Option<usize> {
        host::length(&self.0)
    }

    fn item(&self, index: usize) -> Option<Self> {
        (index < self.length()?).then(|| Self(host::item(&self.0, index)))
    }

    fn fields(&self) -> Option<Vec<(Cow<'_, str>, Self)>> {
        let entries = host::entries(&self.0)?;
        entries.chunks(2).map(|entry| Some((entry[0].as_string()?.into(), Self(entry[1].clone())))).collect()
    }
}

/// The request that `edit` describes. Even an unchanged one is a new list or object, which the caller may add to.
pub fn edited(edit: Edit<Value>) -> JsValue {
    build(match edit {
        Edit::Keep(root) => match root.length() {
            Some(length) => Edit::Run(root, 0..length),
            None => Edit::Object(Some(root), Vec::new()),
        },
        edit => edit,
    })
}

fn build(edit: Edit<Value>) -> JsValue {
    match edit {
        Edit::Keep(value) => value.0,
        Edit::Text(text) => text.into(),
        Edit::Run(..) => build(Edit::List(vec![edit])),
        Edit::List(edits) => {
            let list = host::list();
            for edit in edits {
                match edit {
                    Edit::Run(own, run) => run.for_each(|index| host::push(&list, host::item(&own.0, index))),
                    edit => host::push(&list, build(edit)),
                }
            }
            list
        }
        Edit::Object(base, changes) => {
            let object = host::copy(base.map_or(JsValue::UNDEFINED, |base| base.0));
            for (key, edit) in changes {
                host::set(&object, key.name(), edit.map_or(JsValue::UNDEFINED, build));
            }
            object
        }
    }
}
