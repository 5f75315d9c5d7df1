//! The people that a clause names.

use super::grammar::Role;
use super::words::{Run, Words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Person {
    Speaker,
    Addressee,
    /// Somebody of the speaker's: 女儿, 老板, 猫.
    Relation(Run),
    Named(Run),
    /// 他 or 她.
    Pronoun(usize),
    /// Somebody whom no memory can be about: 别人, 他妈妈.
    Unknown,
}

impl Words<'_> {
    /// Whether the word at `at` is one by which the listener is called: 您, 医生, 陈医生, 老师.
    pub fn is_a_form_of_address(&self, at: usize) -> bool {
        self.role(at) == Role::Addressee
            || self.ends_in(at, self.classes.authority)
            || self.ends_in(at, self.classes.title)
    }

    /// Whether news that ends before `end`, in a message that has named nobody, may be of the 他 or 她 that comes
    /// next: 辞职了，她想在家带孩子.
    pub fn leave_it_to_a_pronoun(&self, end: usize) -> bool {
        let near = self.around(end);
        near.role(near.skip(end, Role::is_edge)) == Role::Third
            && !near.holds(near.run.start..end, Role::is_person)
            && !near.has_any(Role::Speaker)
            && !near.spells(near.run.start..end, self.classes.joint_event)
    }

    /// The 妹 of 妹纸 and the 哥 of 晨哥 are nobody's relation.
    fn is_part_of_a_word(&self, at: usize) -> bool {
        let is_a_stub = |at: usize| {
            self.len(at) == 1
                && self.role(at) == Role::Noun
                && !self.is(at, self.classes.body_part)
                && !self.is(at, self.classes.household)
        };
        self.len(at) == 1 && (is_a_stub(at + 1) || is_a_stub(at.wrapping_sub(1)))
    }

    /// Reads 我, 我女儿, 我朋友小王 or 张三的妻子, and gives the position after it.
    pub fn person(&self, start: usize) -> Option<(Person, usize)> {
        let mut person = match self.role(start) {
            Role::Speaker => Person::Speaker,
            Role::Addressee => Person::Addressee,
            Role::Kin if self.is_part_of_a_word(start) => Person::Unknown,
            Role::Kin => Person::Relation(start..start + 1),
            Role::Person => Person::Named(start..start + 1),
            Role::Third => Person::Pronoun(start),
            Role::Stranger => Person::Unknown,
            _ => return None,
        };
        let mut at = start + 1;
        loop {
            let next = at + usize::from(self.role(at) == Role::De);
            person = match (&person, self.role(next)) {
                // 医生孩子发烧了 calls the doctor.
                (Person::Relation(first), Role::Kin) if self.is(first.start, self.classes.authority) => break,
                (Person::Speaker, Role::Kin) => Person::Relation(next..next + 1),
                (Person::Speaker | Person::Relation(_), Role::Person) => Person::Named(next..next + 1),
                // 爸妈弟 may be a list.
                (Person::Relation(first), Role::Kin) if next > at || self.len(next) > 1 && first.len() == 1 => {
                    Person::Relation(first.start..next + 1)
                }
                (Person::Named(name), Role::Kin) => Person::Named(name.start..next + 1),
                (_, Role::Kin) => Person::Unknown,
                (Person::Relation(_) | Person::Named(_), Role::Third) if next == at => person,
                (Person::Speaker, Role::Speaker) if next == at => person,
                _ => break,
            };
            at = next + 1;
        }
        Some((person, at))
    }
}
