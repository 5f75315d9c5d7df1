//! What an operator may change about redaction.

use serde::{Deserialize, Serialize};

use crate::PiiKind;

/// Which identifiers are dropped. By default, all of them.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Privacy {
    /// Whether six or more digits are kept when they clearly read as an amount, a quantity, a date
    /// or a lettered reference.
    pub exceptions: bool,
    /// The kinds that are kept.
    pub allow: Vec<PiiKind>,
    /// Words, such as 订单号, after which a number is kept unless it has the form of a phone, card
    /// or identity number.
    pub allow_after: Vec<String>,
}

impl Default for Privacy {
    fn default() -> Self {
        Self { exceptions: true, allow: Vec::new(), allow_after: Vec::new() }
    }
}
