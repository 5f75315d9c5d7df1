//! Which of a record's names holds which field.

use clap::ValueEnum;

use super::Speaker;
use super::names::{self, Field, fold};

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Mapping {
    /// Where the log has its role, content, session, user, at or speaker, as in user=买家昵称 (repeatable)
    #[arg(long = "column", value_name = "FIELD=NAME", value_parser = column)]
    columns: Vec<(Field, String)>,
    /// A sender who is the assistant; every sender with no known role is then a user (repeatable)
    #[arg(long = "assistant", value_name = "NAME")]
    assistants: Vec<String>,
}

impl Mapping {
    /// The field that `--column`, or else custom, gives to a name.
    pub fn field(&self, name: &str) -> Option<Field> {
        let mapped = self.columns.iter().find(|(_, mapped)| !mapped.is_empty() && mapped == name.trim());
        mapped.map(|(field, _)| *field).or_else(|| Field::named(name).filter(|&field| !self.is_mapped(field)))
    }

    pub fn is_mapped(&self, field: Field) -> bool {
        self.columns.iter().any(|(mapped, _)| *mapped == field)
    }

    /// The names that `--column` gave, each with its field.
    pub fn named(&self) -> impl Iterator<Item = &(Field, String)> {
        self.columns.iter().filter(|(_, name)| !name.is_empty())
    }

    /// The speaker that `role`, under the field's `name`, stands for.
    pub fn speaker(&self, name: &str, role: &str) -> Option<Speaker> {
        let flags_user = match &*fold(name) {
            "isuser" | "fromuser" => Some(true),
            "isbot" | "isassistant" | "isai" | "isagent" => Some(false),
            _ => None,
        };
        let is_user = match (flags_user, &*fold(role)) {
            _ if self.assistants.iter().any(|assistant| assistant == role.trim()) => false,
            (Some(flags_user), "true" | "1") => flags_user,
            (Some(flags_user), "false" | "0") => !flags_user,
            _ => return names::speaker(role).or((!self.assistants.is_empty()).then_some(Speaker::User)),
        };
        Some(if is_user { Speaker::User } else { Speaker::Assistant })
    }
}

pub fn ambiguous(field: Field, first: &str, second: &str) -> String {
    let field = field.name();
    format!("both {first:?} and {second:?} could be the {field:?}; choose one, as in --column {field}={first}")
}

fn column(argument: &str) -> Result<(Field, String), &'static str> {
    let (field, name) = argument.split_once('=').ok_or("write FIELD=NAME, as in user=buyer")?;
    let field =
        Field::from_str(field, true).map_err(|_| "the field must be role, content, session, user, at or speaker")?;
    Ok((field, name.trim().to_owned()))
}
