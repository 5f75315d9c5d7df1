//! What a string of ASCII digits looks like. A checksum names a kind, but never excuses a number.

use jiff::civil::Date;

use crate::PiiKind;

/// The most digits that any form below has.
pub(super) const LONGEST: usize = 19;

/// The kind whose form `digits` has, if any.
pub(super) fn kind(digits: &str) -> Option<PiiKind> {
    match () {
        () if is_id_card(digits) => Some(PiiKind::IdCard),
        () if is_mobile(digits) || is_landline(digits) => Some(PiiKind::Phone),
        () if is_bank_card(digits) => Some(PiiKind::BankCard),
        () => None,
    }
}

pub(super) fn is_mobile(digits: &str) -> bool {
    let national = ["0086", "86"].iter().find_map(|code| digits.strip_prefix(code)).unwrap_or(digits);
    national.len() == 11 && matches!(national.as_bytes(), [b'1', b'3'..=b'9', ..])
}

fn is_landline(digits: &str) -> bool {
    matches!(
        (digits.len(), digits.as_bytes()),
        (11 | 12, [b'0', b'1'..=b'9', ..]) | (10, [b'4' | b'8', b'0', b'0', ..])
    )
}

/// A region, a date of birth and a serial. There are 17 digits when the check character is X.
fn is_id_card(digits: &str) -> bool {
    let born = match digits.len() {
        17 | 18 => is_date(&digits[6..14]),
        15 => is_date(&format!("19{}", &digits[6..12])),
        _ => false,
    };
    born && matches!(digits.as_bytes(), [b'1'..=b'8', b'1'..=b'7', ..] | [b'5', b'0', ..])
}

fn is_bank_card(digits: &str) -> bool {
    let issued = || match digits.as_bytes() {
        [b'6', b'2', ..] | [b'8', b'1', ..] => true,
        [b'3'..=b'6' | b'9', ..] => passes_luhn(digits),
        _ => false,
    };
    (14..=LONGEST).contains(&digits.len()) && issued()
}

fn passes_luhn(digits: &str) -> bool {
    let values = digits.bytes().rev().map(|byte| usize::from(byte - b'0'));
    let weighted =
        values.enumerate().map(|(place, value)| if place % 2 == 0 { value } else { value * 2 % 10 + value / 5 });
    weighted.sum::<usize>() % 10 == 0
}

/// Whether `digits` is a real day, written YYYYMMDD.
pub(super) fn is_date(digits: &str) -> bool {
    let day = || Date::new(digits[..4].parse().ok()?, digits[4..6].parse().ok()?, digits[6..].parse().ok()?).ok();
    digits.len() == 8 && is_year(&digits[..4]) && day().is_some()
}

pub(super) fn is_year(digits: &str) -> bool {
    digits.len() == 4 && (digits.starts_with("19") || digits.starts_with("20"))
}

/// Whether `digits` has at most `figures` significant figures.
pub(super) fn is_round(digits: &str, figures: usize) -> bool {
    !digits.starts_with('0') && digits.trim_end_matches('0').len() <= figures
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checksum_names_a_foreign_card_and_unionpay_needs_none() {
        assert_eq!(kind("4111111111111111"), Some(PiiKind::BankCard));
        assert_eq!(kind("4111111111111112"), None);
        assert_eq!(kind("6200000000000001"), Some(PiiKind::BankCard));
    }

    #[test]
    fn a_date_must_exist() {
        assert!(is_date("20280229") && !is_date("20270229") && !is_date("30270101"));
    }
}
