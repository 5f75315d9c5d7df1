//! Whose memory a call is about.

use crate::{Error, ErrorKind, Result};

pub(crate) const MAX_ID_BYTES: usize = 256;
const SEPARATOR: char = '\u{1f}';

/// A namespace, a user and a session. Two users may both have a `chat-1`.
///
/// A bare `&str` converts to a session with no user. With no session, `observe` and `prepare` start
/// one under a new UUID, and the other calls address the whole user.
///
/// ```
/// let address = beiwang::Address::new().namespace("shop").user("u42").session("chat-1");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address<'a> {
    pub(crate) namespace: &'a str,
    pub(crate) user: Option<&'a str>,
    pub(crate) session: Option<&'a str>,
}

impl<'a> Address<'a> {
    /// The default namespace, with no user and no session.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the conversation.
    #[must_use]
    pub fn session(self, session: &'a str) -> Self {
        Self { session: Some(session), ..self }
    }

    /// Names the person, whose lasting facts then outlive the session.
    #[must_use]
    pub fn user(self, user: &'a str) -> Self {
        Self { user: Some(user), ..self }
    }

    /// Keeps one tenant's or product's memories apart from another's in a shared store.
    #[must_use]
    pub fn namespace(self, namespace: &'a str) -> Self {
        Self { namespace, ..self }
    }

    pub(crate) fn check(self) -> Result<()> {
        let namespace = Some(self.namespace).filter(|namespace| !namespace.is_empty());
        for (name, id) in [("namespace", namespace), ("user", self.user), ("session", self.session)] {
            if id.is_some_and(|id| id.is_empty() || id.len() > MAX_ID_BYTES || id.bytes().any(|b| b.is_ascii_control()))
            {
                let message = format!("{name}: an id has 1 to {MAX_ID_BYTES} bytes and no control character");
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
        }
        Ok(())
    }

    /// The key of its state in a store: the user, or the session where there is none.
    pub(crate) fn owner(self) -> Result<String> {
        self.check()?;
        let (kind, id) = match (self.user, self.session) {
            (Some(user), _) => ('u', user),
            (None, Some(session)) => ('s', session),
            (None, None) => return Err(Error::new(ErrorKind::InvalidInput, "name a session or a user")),
        };
        let mut owner = String::with_capacity(self.namespace.len() + 2 + id.len());
        owner.push_str(self.namespace);
        owner.extend([SEPARATOR, kind]);
        owner.push_str(id);
        Ok(owner)
    }

    /// What the owners start with whose user's id starts with this one's.
    pub(crate) fn start_of_users(self) -> Result<String> {
        self.check().map(|()| format!("{}{SEPARATOR}u{}", self.namespace, self.user.unwrap_or_default()))
    }

    /// The reverse of [`Self::owner`].
    pub(crate) fn of_owner(owner: &'a str) -> Self {
        let (namespace, id) = owner.split_once(SEPARATOR).unwrap_or_default();
        Self { namespace, user: id.strip_prefix('u'), session: id.strip_prefix('s') }
    }

    /// The session's id within its owner's state.
    pub(crate) fn stored_session(self) -> &'a str {
        self.user.and(self.session).unwrap_or_default()
    }
}

impl<'a, S: AsRef<str> + ?Sized> From<&'a S> for Address<'a> {
    fn from(session: &'a S) -> Self {
        Self::new().session(session.as_ref())
    }
}
