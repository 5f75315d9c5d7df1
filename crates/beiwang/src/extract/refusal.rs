//! Why words that look like an instruction or a request to forget are not taken as one.
//!
//! The code holds each refusal's name and test. `refusals.toml` holds its reason and its examples.

use std::ops::Range;

/// The name of a refusal.
pub(super) type Refusal = &'static str;

/// The words that were refused, and by what.
pub(super) type Refused = Vec<(Range<usize>, Refusal)>;

/// Returns the first refusal whose test holds.
macro_rules! refuse {
    ($($name:literal => $test:expr),+ $(,)?) => {
        $(if $test { return Err($name); })+
    };
}
pub(super) use refuse;
