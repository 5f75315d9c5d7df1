//! The record that an identifier was dropped. It never holds the identifier.

use serde::{Deserialize, Serialize};

use super::Span;

/// A personal identifier that was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Pii {
    /// What it was.
    pub kind: PiiKind,
    /// Where it stood.
    pub span: Span,
}

/// The kinds of personal identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PiiKind {
    /// A resident identity card number.
    IdCard,
    /// A bank card or account number.
    BankCard,
    /// A mobile or landline number.
    Phone,
    /// An e-mail address.
    Email,
    /// A password, verification code or API key.
    Password,
    /// A passport or travel permit number.
    Passport,
    /// A vehicle's plate.
    Plate,
    /// An address down to the door.
    Address,
    /// Fingerprint, face or voice data.
    Biometric,
    /// Any other run of six or more digits.
    Digits,
}

impl PiiKind {
    pub(crate) const ALL: [Self; 10] = [
        Self::IdCard,
        Self::BankCard,
        Self::Phone,
        Self::Email,
        Self::Password,
        Self::Passport,
        Self::Plate,
        Self::Address,
        Self::Biometric,
        Self::Digits,
    ];

    /// What stands in its place in redacted text.
    #[doc(hidden)]
    pub fn placeholder(self) -> &'static str {
        match self {
            Self::IdCard => "[身份证号]",
            Self::BankCard => "[银行卡号]",
            Self::Phone => "[电话]",
            Self::Email => "[邮箱]",
            Self::Password => "[密码]",
            Self::Passport => "[证件号]",
            Self::Plate => "[车牌]",
            Self::Address => "[地址]",
            Self::Biometric => "[生物特征]",
            Self::Digits => "[号码]",
        }
    }
}
