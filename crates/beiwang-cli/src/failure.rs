//! Why the command stops early, and the exit code that says so.

use std::fmt::Display;
use std::io;

use beiwang::ErrorKind;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// A check found faults, or a look-up found nothing.
    Negative = 1,
    /// The arguments, the settings or a pack are wrong.
    Usage = 2,
    /// The input cannot be read.
    Input = 3,
    /// The store or the output failed.
    System = 4,
}

#[derive(Debug)]
pub struct Failure {
    pub exit: Exit,
    /// Empty when there is nothing to add to what was already printed.
    pub message: String,
}

impl Failure {
    pub fn new(exit: Exit, message: impl Display) -> Self {
        Self { exit, message: message.to_string() }
    }

    pub fn quiet(exit: Exit) -> Self {
        Self::new(exit, "")
    }

    /// Names the file, line or option in which it happened.
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.exit, format_args!("{place}: {}", self.message))
    }
}

impl From<beiwang::Error> for Failure {
    fn from(error: beiwang::Error) -> Self {
        let exit = match error.kind() {
            ErrorKind::InvalidSettings | ErrorKind::InvalidPack => Exit::Usage,
            ErrorKind::InvalidInput | ErrorKind::TooLarge => Exit::Input,
            _ => Exit::System,
        };
        Self::new(exit, error)
    }
}

/// An error in writing. Those of reading are turned into [`Exit::Input`] where they arise.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            // Whoever reads the output, such as `head`, has all that they want.
            io::ErrorKind::BrokenPipe => Self::quiet(Exit::Success),
            _ => Self::new(Exit::System, format_args!("cannot write the output: {error}")),
        }
    }
}
