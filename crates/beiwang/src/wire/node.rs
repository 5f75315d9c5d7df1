//! A request as its owner holds it, and the edits that come back.
//!
//! Nothing is converted on the way in, so a long history costs a look-up or two a message, and
//! whatever is not edited comes back as the very same object.

use std::borrow::Cow;
use std::ops::Range;

macro_rules! keys {
    ($($key:ident = $name:literal,)*) => {
        /// The fields that are read or written by name. `key as usize` indexes [`Key::ALL`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key {
            $(#[doc = $name] $key,)*
        }

        impl Key {
            /// Every key, so that a binding can intern the names once.
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            /// The field's name in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $name,)*
                }
            }
        }
    };
}

keys! {
    CacheControl = "cache_control",
    CallId = "call_id",
    Content = "content",
    Conversation = "conversation",
    Functions = "functions",
    Input = "input",
    Instructions = "instructions",
    MaxCompletionTokens = "max_completion_tokens",
    MaxOutputTokens = "max_output_tokens",
    MaxTokens = "max_tokens",
    Messages = "messages",
    Model = "model",
    Name = "name",
    OutputConfig = "output_config",
    PreviousMessageId = "previous_message_id",
    PreviousResponseId = "previous_response_id",
    PromptCacheBreakpoint = "prompt_cache_breakpoint",
    ResponseFormat = "response_format",
    Role = "role",
    Signature = "signature",
    Source = "source",
    System = "system",
    Text = "text",
    Thread = "thread",
    ToolCalls = "tool_calls",
    ToolResult = "toolResult",
    Tools = "tools",
    Type = "type",
}

/// A cheap handle on a JSON-like value. Each method gives `None` for a value of another type.
pub trait Node: Clone {
    /// An object's field. A null one counts as missing.
    fn get(&self, key: Key) -> Option<Self>;
    /// A string's text.
    fn text(&self) -> Option<Cow<'_, str>>;
    /// A whole number that is not negative.
    fn number(&self) -> Option<usize>;
    /// A list's length.
    fn length(&self) -> Option<usize>;
    /// A list's item.
    fn item(&self, index: usize) -> Option<Self>;
    /// All of an object's fields. Seldom asked for, except by a token budget.
    fn fields(&self) -> Option<Vec<(Cow<'_, str>, Self)>>;
}

/// How to build a value out of the caller's own, which is never changed.
#[derive(Clone, Debug)]
pub enum Edit<N> {
    /// The caller's value itself.
    Keep(N),
    /// A new string.
    Text(String),
    /// A new list. An [`Edit::Run`] in it is spliced, not nested.
    List(Vec<Edit<N>>),
    /// These items of the caller's list, themselves.
    Run(N, Range<usize>),
    /// A shallow copy of the caller's object, or an empty one, with each field set or else removed.
    Object(Option<N>, Vec<(Key, Option<Edit<N>>)>),
}

impl<N: Node> Edit<N> {
    pub(super) fn object<const FIELDS: usize>(fields: [(Key, &str); FIELDS]) -> Self {
        Self::Object(None, fields.into_iter().map(|(key, text)| (key, Some(Self::Text(text.to_owned())))).collect())
    }

    /// Sets or removes a field of an object.
    pub(super) fn set(&mut self, key: Key, value: Option<Self>) {
        match self {
            Self::Keep(node) => *self = Self::Object(Some(node.clone()), vec![(key, value)]),
            Self::Object(_, fields) => {
                fields.retain(|(other, _)| *other != key);
                fields.push((key, value));
            }
            Self::Text(_) | Self::List(_) | Self::Run(..) => {}
        }
    }

    pub(super) fn with(mut self, key: Key, value: Self) -> Self {
        self.set(key, Some(value));
        self
    }

    /// A field of an object, as it stands after the edits so far.
    pub(super) fn get(&self, key: Key) -> Option<Self> {
        match self {
            Self::Keep(node) => node.get(key).map(Self::Keep),
            Self::Object(base, fields) => match fields.iter().find(|(other, _)| *other == key) {
                Some((_, value)) => value.clone(),
                None => base.as_ref()?.get(key).map(Self::Keep),
            },
            Self::Text(_) | Self::List(_) | Self::Run(..) => None,
        }
    }

    pub(super) fn text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Keep(node) => node.text(),
            Self::Text(text) => Some(text.into()),
            _ => None,
        }
    }

    /// The items of a list of content blocks.
    pub(super) fn into_items(self) -> Vec<Self> {
        match self {
            Self::Keep(node) => items(&node).map(Self::Keep).collect(),
            Self::List(items) => items,
            _ => Vec::new(),
        }
    }
}

/// The items of a list; none for any other value.
pub(super) fn items<N: Node>(list: &N) -> impl Iterator<Item = N> {
    (0..list.length().unwrap_or(0)).filter_map(|index| list.item(index))
}

/// Whether an object has a string at `key` that passes `test`.
pub(super) fn field_is<N: Node>(object: &N, key: Key, test: impl FnOnce(&str) -> bool) -> bool {
    object.get(key).is_some_and(|value| value.text().is_some_and(|text| test(&text)))
}
