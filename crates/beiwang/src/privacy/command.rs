//! Passwords on a command line.

use once_cell::sync::Lazy;
use regex::Regex;

use super::Find;
use super::detector::Detector;
use crate::PiiKind;

/// A program, and its options up to where the password starts. `mysql` takes one only straight after `-p`.
static LEAD: Lazy<Regex> = Lazy::new(|| {
    let options = "(?: +[!-~]+){0,12}? +";
    let leads = [
        format!("(?:mysql[a-z]*|mariadb(?:-[a-z]+)?){options}-p"),
        format!("redis-cli{options}-a +"),
        "sshpass +-p *".to_owned(),
        format!("curl{options}(?:-u|--user) +[!-9;-~]+:"),
    ];
    Regex::new(&format!("^(?:{})", leads.join("|"))).expect("the pattern is valid")
});
const LONGEST_COMMAND: usize = 256;

impl Detector<'_> {
    pub(super) fn command_passwords(&self, finds: &mut Vec<Find>) {
        for program in self.hits.of(self.is.command) {
            let line = self.text.said(program.start..self.text.len().min(program.start + LONGEST_COMMAND));
            // It is read as typed, since `-P` gives a port. The lead is ASCII, so its bytes are its characters.
            let Some(start) = LEAD.find(line).map(|lead| program.start + lead.end()) else { continue };
            let value = self.typed(start);
            finds.extend((!value.is_empty()).then_some(Find { range: value, kind: PiiKind::Password }));
        }
    }
}
