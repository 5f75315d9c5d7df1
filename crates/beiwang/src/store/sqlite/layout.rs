//! The tables, and the steps from an empty file or an older layout to them.

use rusqlite::{Connection, TransactionBehavior};

/// "bwng", in the file's header.
pub(super) const APPLICATION: i32 = 0x6277_6e67;
pub(super) const LAYOUT: i32 = STEPS.len() as i32;

/// Each leads from the layout of its number to the next. Records are converted one by one, as they are written or
/// swept: the older ones are all due.
const STEPS: [&str; 2] = [
    "CREATE TABLE records (
        id TEXT PRIMARY KEY, stamp TEXT NOT NULL, expires INTEGER, queue TEXT, owner TEXT NOT NULL, state TEXT NOT NULL
    );
    CREATE INDEX by_expiry ON records (expires) WHERE expires IS NOT NULL;
    CREATE INDEX by_queue ON records (queue) WHERE queue IS NOT NULL;",
    "ALTER TABLE records ADD COLUMN due INTEGER DEFAULT 0;
    CREATE INDEX by_due ON records (due) WHERE due IS NOT NULL;
    CREATE TABLE cells (record TEXT NOT NULL, name TEXT NOT NULL, body BLOB NOT NULL, PRIMARY KEY (record, name));
    CREATE TRIGGER cells_go_too AFTER DELETE ON records BEGIN DELETE FROM cells WHERE record = old.id; END;",
];

/// Brings an empty database or one of ours up to date, and returns whose database it is and its layout.
pub(super) fn lay_out(db: &mut Connection) -> rusqlite::Result<(i32, i32)> {
    let header = |db: &Connection| {
        let select = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        db.query_row(select, [], |row| <(i32, i32, i32)>::try_from(row))
    };
    let behind = |header| match header {
        (0, 0, 0) => Some(0),
        (APPLICATION, layout @ 1..LAYOUT, _) => Some(layout as usize),
        _ => None,
    };
    if behind(header(db)?).is_some() {
        let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if let Some(layout) = behind(header(&transaction)?) {
            STEPS[layout..].iter().try_for_each(|step| transaction.execute_batch(step))?;
            transaction.pragma_update(None, "application_id", APPLICATION)?;
            transaction.pragma_update(None, "user_version", LAYOUT)?;
        }
        transaction.commit()?;
    }
    if let (APPLICATION, LAYOUT, _) = header(db)? {
        db.pragma_update(None, "journal_mode", "wal")?;
    }
    // This read also makes the log's index, which the claim needs.
    header(db).map(|(application, layout, _)| (application, layout))
}
