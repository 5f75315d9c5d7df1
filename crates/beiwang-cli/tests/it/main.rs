//! Every feature of the command, through the real binary.

mod conduct;
mod explain;
mod extract;
mod lexicon;
mod lint;
mod logs;
mod page;
mod pet_care;
mod replay;
mod shell;
mod stored;
#[cfg(unix)]
mod terminal;
