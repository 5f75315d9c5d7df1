//! The caller's clock.

use std::str::FromStr;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use std::time::Instant;
use std::time::SystemTime;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use web_time::Instant;

use crate::{Error, ErrorKind, Result};

/// The moment at which a message was written.
///
/// Parse it from RFC 3339, or convert a [`SystemTime`]. A numeric offset says which day 明天 is.
/// With `Z`, or with no offset at all, the `timezone` setting says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(Reading);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reading {
    Instant(Timestamp),
    Fixed(DateTime, Offset),
    Wall(DateTime),
}

/// A [`Time`] placed in a zone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Now {
    pub instant: Timestamp,
    pub local: DateTime,
}

impl Now {
    /// For reading words on which no clock bears.
    pub const ANY: Self = Self { instant: Timestamp::UNIX_EPOCH, local: DateTime::constant(2000, 1, 1, 0, 0, 0, 0) };

    /// Another moment, given in Unix seconds, at the same offset.
    pub fn moved_to(self, second: i64) -> Option<Self> {
        let instant = Timestamp::from_second(second).ok()?;
        Some(Self { instant, local: self.local.checked_add(self.instant.duration_until(instant)).ok()? })
    }
}

impl Time {
    /// The system's clock.
    pub fn now() -> Self {
        Self(Reading::Instant(Timestamp::now()))
    }

    /// For putting times in order. One that has no offset is in the IANA zone `timezone`.
    #[doc(hidden)]
    pub fn unix_milliseconds(self, timezone: &str) -> Result<i64> {
        Ok(self.in_zone(&zone(timezone)?)?.instant.as_millisecond())
    }

    pub(crate) fn in_zone(self, zone: &TimeZone) -> Result<Now> {
        let (instant, local) = match self.0 {
            Reading::Instant(instant) => (Ok(instant), zone.to_datetime(instant)),
            Reading::Fixed(local, offset) => (offset.to_timestamp(local), local),
            Reading::Wall(local) => (zone.to_timestamp(local), local),
        };
        Ok(Now { instant: instant.map_err(bad_time)?, local })
    }
}

impl From<SystemTime> for Time {
    fn from(time: SystemTime) -> Self {
        let nearest_end = if time < SystemTime::UNIX_EPOCH { Timestamp::MIN } else { Timestamp::MAX };
        Self(Reading::Instant(time.try_into().unwrap_or(nearest_end)))
    }
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pieces = Pieces::parse(text.trim()).map_err(bad_time)?;
        let local = pieces.date().to_datetime(pieces.time().unwrap_or_default());
        Ok(Self(match pieces.offset() {
            None => Reading::Wall(local),
            Some(PiecesOffset::Zulu) => Reading::Instant(Offset::UTC.to_timestamp(local).map_err(bad_time)?),
            Some(offset) => Reading::Fixed(local, offset.to_numeric_offset()),
        }))
    }
}

// The cause is left out because it quotes the input, which may be a user's words in the wrong field.
fn bad_time(_: jiff::Error) -> Error {
    Error::new(ErrorKind::InvalidInput, "not a time such as 2026-12-25T10:00:00+08:00")
}

/// Looks in the bundled database, so that the result does not depend on the host.
pub(crate) fn zone(name: &str) -> Result<TimeZone> {
    TimeZoneDatabase::bundled().get(name).map_err(|_| {
        let message = format!("timezone: {name:?} is not an IANA zone such as Asia/Shanghai");
        Error::new(ErrorKind::InvalidSettings, message)
    })
}
