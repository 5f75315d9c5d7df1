//! A request as Python's lists, dicts and SDK objects hold it, and the new one that edits make of it.
//!
//! The core reads a request under its locks and while it waits for a store, where no Python may run. So the
//! request's shape is noted first. No text is copied, and what is not edited comes back as the same object.

use std::borrow::Cow;
use std::ops::Range;

use beiwang::wire::{Edit, Key, Node, check_depth};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple, PyType};

use crate::convert;

#[derive(Clone)]
enum Shape<'a> {
    Null,
    Text(&'a str),
    Number(usize),
    /// Where the items stand.
    List(Range<usize>),
    /// Where the names and their values stand, by turns.
    Object(Range<usize>),
    Opaque,
}

/// Keeps every value of a request alive. The root is the first.
pub struct Snapshot<'py> {
    values: Vec<Bound<'py, PyAny>>,
    /// The lists and objects, each with its place in `values`.
    containers: Vec<(usize, Shape<'static>)>,
}

impl<'py> Snapshot<'py> {
    pub fn take(root: Bound<'py, PyAny>) -> PyResult<Self> {
        let messages = root.cast::<PyList>().map_or(8, |list| list.len());
        let mut snapshot =
            Self { values: Vec::with_capacity(1 + 5 * messages), containers: Vec::with_capacity(1 + messages) };
        snapshot.values.push(root);
        snapshot.open(0, 0)?;
        Ok(snapshot)
    }

    fn open(&mut self, index: usize, depth: usize) -> PyResult<()> {
        if self.values[index].is_instance_of::<PyString>() {
            return Ok(());
        }
        let (value, start) = (self.values[index].clone(), self.values.len());
        let shape = if let Ok(list) = value.cast::<PyList>() {
            self.values.extend(list);
            Shape::List
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            self.values.extend(tuple);
            Shape::List
        } else if let Some(fields) = fields(&value)? {
            self.values.extend(fields.iter().flat_map(<[_; 2]>::from));
            Shape::Object
        } else {
            return Ok(());
        };
        check_depth(depth).map_err(convert::error)?;
        let inside = start..self.values.len();
        self.containers.push((index, shape(inside.clone())));
        inside.into_iter().try_for_each(|index| self.open(index, depth + 1))
    }

    /// A lone surrogate anywhere is an error, before anything is stored. No client could send it.
    pub fn view(&self) -> PyResult<View<'_>> {
        let mut shapes = Vec::with_capacity(self.values.len());
        for value in &self.values {
            shapes.push(leaf(value)?);
        }
        for (index, shape) in &self.containers {
            shapes[*index] = shape.clone();
        }
        Ok(View(shapes))
    }

    /// The request that `edit` describes. Even an unchanged one is a new list or dict, which the caller may add to.
    pub fn edited(&self, edit: Edit<Place<'_>>) -> PyResult<Bound<'py, PyAny>> {
        self.build(match edit {
            Edit::Keep(root) => {
                root.length().map_or(Edit::Object(Some(root), Vec::new()), |len| Edit::Run(root, 0..len))
            }
            edit => edit,
        })
    }

    fn build(&self, edit: Edit<Place<'_>>) -> PyResult<Bound<'py, PyAny>> {
        let py = self.values[0].py();
        match edit {
            Edit::Keep(place) => Ok(self.values[place.index].clone()),
            Edit::Text(text) => Ok(PyString::new(py, &text).into_any()),
            Edit::Run(..) => self.build(Edit::List(vec![edit])),
            Edit::List(edits) => {
                let list = PyList::empty(py);
                for edit in edits {
                    match edit {
                        Edit::Run(place, run) => run
                            .filter_map(|at| place.item(at))
                            .try_for_each(|item| list.append(&self.values[item.index]))?,
                        edit => list.append(self.build(edit)?)?,
                    }
                }
                Ok(list.into_any())
            }
            Edit::Object(base, changes) => {
                let base = base.map(|place| &self.values[place.index]);
                let object = base.map_or_else(|| Ok(PyDict::new(py)), copy)?;
                for (key, edit) in changes {
                    match edit {
                        Some(edit) => object.set_item(key.name(), self.build(edit)?)?,
                        None if object.contains(key.name())? => object.del_item(key.name())?,
                        None => {}
                    }
                }
                match base {
                    Some(base) if is_langchain(base)? => base.get_type().call((), Some(&object)),
                    _ => Ok(object.into_any()),
                }
            }
        }
    }
}

fn leaf<'a>(value: &'a Bound<'_, PyAny>) -> PyResult<Shape<'a>> {
    Ok(if let Ok(text) = value.cast::<PyString>() {
        Shape::Text(convert::text(text)?)
    } else if value.is_none() {
        Shape::Null
    } else if value.is_instance_of::<PyInt>() && !value.is_instance_of::<PyBool>() {
        value.extract().map_or(Shape::Opaque, Shape::Number)
    } else {
        Shape::Opaque
    })
}

/// The fields of a mapping, an SDK's model, or any object that looks like a message or a block.
fn fields<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyDict>>> {
    let py = value.py();
    if let Ok(dict) = value.cast::<PyDict>() {
        return Ok(Some(dict.clone()));
    }
    if value.is_none()
        || value.is_instance_of::<PyInt>()
        || value.is_instance_of::<PyFloat>()
        || value.is_instance_of::<PyType>()
    {
        return Ok(None);
    }
    let fields = PyDict::new(py);
    if let Ok(mapping) = value.cast::<PyMapping>() {
        fields.update(mapping)?;
    } else if value.hasattr(intern!(py, "model_dump"))?
        || value.hasattr(intern!(py, "role"))?
        || value.hasattr(intern!(py, "type"))?
    {
        for holder in [intern!(py, "__dict__"), intern!(py, "__pydantic_extra__")] {
            if let Some(held) = value.getattr_opt(holder)?.filter(|held| !held.is_none()) {
                fields.update(held.cast()?)?;
            }
        }
    } else {
        return Ok(None);
    }
    Ok(Some(fields))
}

/// A LangChain message has its role in its class, so an edited one must stay of that class.
fn is_langchain(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(!object.is_instance_of::<PyDict>() && object.hasattr(intern!(object.py(), "get_lc_namespace"))?)
}

/// An object as a new dict. An SDK's model gives the fields that its client would send.
fn copy<'py>(object: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    let py = object.py();
    if !object.is_instance_of::<PyDict>()
        && !is_langchain(object)?
        && let Some(dump) = object.getattr_opt(intern!(py, "model_dump"))?
    {
        let options = PyDict::new(py);
        options.set_item(intern!(py, "exclude_unset"), true)?;
        return Ok(dump.call((), Some(&options))?.cast_into()?);
    }
    fields(object)?.map_or_else(|| Ok(PyDict::new(py)), |fields| fields.copy())
}

/// What the core sees of a [`Snapshot`]. It needs no GIL.
pub struct View<'a>(Vec<Shape<'a>>);

impl View<'_> {
    pub fn root(&self) -> Place<'_> {
        Place { shapes: &self.0, index: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    shapes: &'a [Shape<'a>],
    index: usize,
}

impl<'a> Place<'a> {
    fn shape(self) -> &'a Shape<'a> {
        &self.shapes[self.index]
    }

    fn pairs(self) -> Option<impl Iterator<Item = (&'a str, Self)>> {
        let Shape::Object(inside) = self.shape() else { return None };
        Some(inside.clone().step_by(2).filter_map(move |index| match self.shapes[index] {
            Shape::Text(name) => Some((name, Self { index: index + 1, ..self })),
            _ => None,
        }))
    }
}

impl Node for Place<'_> {
    fn get(&self, key: Key) -> Option<Self> {
        let (_, value) = self.pairs()?.find(|(name, _)| *name == key.name())?;
        (!matches!(value.shape(), Shape::Null)).then_some(value)
    }

    fn text(&self) -> Option<Cow<'_, str>> {
        if let Shape::Text(text) = *self.shape() { Some(text.into()) } else { None }
    }

    fn number(&self) -> Option<usize> {
        if let Shape::Number(number) = *self.shape() { Some(number) } else { None }
    }

    fn length(&self) -> Option<usize> {
        if let Shape::List(items) = self.shape() { Some(items.len()) } else { None }
    }

    fn item(&self, index: usize) -> Option<Self> {
        let Shape::List(items) = self.shape() else { return None };
        Some(Self { index: items.clone().nth(index)?, ..*self })
    }

    fn fields(&self) -> Option<Vec<(Cow<'_, str>, Self)>> {
        Some(self.pairs()?.map(|(name, value)| (name.into(), value)).collect())
    }
}
