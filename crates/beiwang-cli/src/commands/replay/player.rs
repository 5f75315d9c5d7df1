//! Hands the messages of a log to a memory.

use beiwang::{Address, Analysis, Memory, Metrics, Options, Role, Settings, Turn};

use super::change::changes;
use super::step::{Conversation, Step};
use super::watch::Watch;
use crate::failure::{Exit, Failure, Result};
use crate::input::{Message, Place, Speaker};
use crate::setup::Setup;

pub struct Player<'a> {
    setup: &'a Setup,
    memory: Memory,
    watch: Option<Watch>,
}

impl<'a> Player<'a> {
    pub fn new(setup: &'a Setup, settings: Settings, watches: bool) -> Result<Self> {
        let watch = watches.then(|| Watch::new(&settings.packs)).transpose()?;
        Ok(Self { setup, memory: Memory::new(settings)?, watch })
    }

    pub fn play(&mut self, message: &Message, place: &Place) -> Result<Turn> {
        if let Some(watch) = &mut self.watch {
            watch.reload_if_saved(&self.memory);
        }
        let (address, options) = (self.address(message), self.options(message));
        let turn = match message.speaker {
            Some(Speaker::User | Speaker::Assistant) => self.memory.observe(address, &message.text, &options),
            // It teaches nothing, and still has its line of output.
            Some(Speaker::Machinery) => self.memory.preview(address, "", &options),
            None => {
                return Err(
                    Failure::new(Exit::Input, r#"there is no "role"; name it with --column role=NAME"#).at(place)
                );
            }
        };
        turn.map_err(|error| Failure::from(error).at(place))
    }

    pub fn timezone(&self) -> String {
        self.memory.settings().timezone.clone()
    }

    pub fn metrics(&self) -> Metrics {
        self.memory.metrics()
    }

    /// All that is stored for the message's user, or for its session if it has none.
    pub fn state(&self, message: &Message) -> Result<String> {
        let address = match message.context.user.as_ref().filter(|_| message.context.member.is_none()) {
            Some(user) => self.setup.address(Some(user), None),
            None => self.address(message),
        };
        Ok(self.memory.export(address, &self.options(message))?)
    }

    /// What a person is shown of a message. Of system prompts and tools they are shown nothing.
    pub fn describe(&self, message: &Message, turn: &Turn, place: &Place) -> Result<Option<Step>> {
        if message.speaker == Some(Speaker::Machinery) {
            return Ok(None);
        }
        let options = self.options(message);
        let said = self.read(&message.text, &options)?;
        // An id or a file's name may be a phone number or an e-mail address.
        let redact = |id: &str| self.read(id, &options).map(|id| id.redacted);
        Ok(Some(Step {
            place: format!("{}, {}", redact(&place.file)?, place.in_file()),
            conversation: Conversation {
                key: (message.context.user.clone(), turn.session().to_owned()),
                session: redact(turn.session())?,
                user: message.context.user.as_deref().map(redact).transpose()?,
                arm: turn.arm(),
            },
            turn: (options.role == Role::User).then(|| turn.number()),
            changes: changes(&said, turn),
            said,
            memorandum: turn.injected().map(str::to_owned),
        }))
    }

    /// A reply is only redacted, since the rules for a user's words do not hold for it.
    fn read(&self, text: &str, options: &Options) -> Result<Analysis> {
        let analysis = self.memory.analyze(text, options)?;
        if options.role == Role::User {
            return Ok(analysis);
        }
        let mut reply = Analysis::default();
        (reply.redacted, reply.pii) = (analysis.redacted, analysis.pii);
        Ok(reply)
    }

    fn address<'m>(&'m self, Message { context, .. }: &'m Message) -> Address<'m> {
        self.setup.address(context.user.as_deref(), context.session.as_deref())
    }

    fn options(&self, message: &Message) -> Options {
        let mut options = Options::at(message.context.at.unwrap_or_else(|| self.setup.now()));
        options.speaker.clone_from(&message.context.member);
        options.role = if message.speaker == Some(Speaker::User) { Role::User } else { Role::Assistant };
        options
    }
}
