//! A small state in a third of the memory, for the many that nobody is using.

use super::user::Lasting;
use super::{Row, RowId, Rows, Session, Stamp, UserState};

/// A larger state would take longer to unpack than its turn takes.
const MAX_ROWS: u32 = 16;

/// It never leaves the process, so it is no stored format.
#[derive(Debug)]
pub(crate) struct Packed(Box<[u8]>);

type Whole = (Stamp, u32, Vec<Session>, Option<Box<Lasting>>, Rows, Vec<(RowId, Row)>);

impl UserState {
    /// Gives `None` for one that is better left as it is. It must be all here.
    pub fn pack(&self) -> Option<Packed> {
        (self.rows.count <= MAX_ROWS && self.rows.tail() == 0).then(|| {
            let rows: Vec<(RowId, &Row)> = self.rows.resident().map(|(id, row)| (id, &**row)).collect();
            let whole = (self.version, self.turns, &*self.sessions, &self.lasting, &self.rows, rows);
            let json = serde_json::to_vec(&whole).expect("a state has only string keys");
            // A copy, since shrinking would leave a gap too small to use again.
            Packed(lz4_flex::block::compress_prepend_size(&json).as_slice().into())
        })
    }
}

impl Packed {
    pub fn unpack(&self) -> UserState {
        let json = lz4_flex::block::decompress_size_prepended(&self.0).expect("this process compressed it");
        let (version, turns, sessions, lasting, mut rows, resident): Whole =
            serde_json::from_slice(&json).expect("a state reads back what it wrote");
        rows.reside(resident);
        UserState { version, turns, sessions: sessions.into(), lasting, rows }
    }
}
