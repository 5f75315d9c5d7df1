//! What a value holds only to save work.

/// It is no part of the value that holds it: a copy starts empty, and any two are equal.
#[derive(Debug, Default)]
pub(crate) struct Derived<T>(pub T);

impl<T: Default> Clone for Derived<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
