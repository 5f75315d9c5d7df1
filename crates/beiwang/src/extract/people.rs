//! What the packs know of the words for people.

use super::Analyzer;
use crate::Str;
use crate::text::fold;

impl Analyzer {
    /// The one name of a relation that goes by several: 妈妈 for 母亲.
    pub(crate) fn relation(&self, word: &str) -> Option<&str> {
        self.listed("relation", word)
    }

    /// The pronouns that can stand for a relation.
    pub(crate) fn pronoun(&self, word: &str) -> Option<&str> {
        self.listed("pronoun_for", self.relation(word).unwrap_or(word))
    }

    /// Whether folded words start with 他 or 她.
    pub(crate) fn opens_with_a_pronoun(&self, words: &str) -> bool {
        let first = words.chars().next().map_or("", |c| &words[..c.len_utf8()]);
        self.lexicon.word(first).zip(self.lexicon.class("third")).is_some_and(|(word, class)| word.is(class))
    }

    /// Whether it is a colleague or a friend, and nobody whom the user looks after.
    pub(crate) fn is_an_acquaintance(&self, word: &str) -> bool {
        self.lexicon.lists(word, self.parser.grammar.classes.acquaintance)
    }

    pub(crate) fn is_a_pet(&self, word: &str) -> bool {
        self.lexicon.lists(word, self.parser.grammar.classes.pet)
    }

    /// Whether it is a doctor, a shop or the like, whose doings are told as the user's own affair.
    pub(crate) fn is_an_outsider(&self, word: &str) -> bool {
        self.lexicon.lists(word, self.parser.grammar.classes.outsider)
    }

    fn listed(&self, class: &str, word: &str) -> Option<&str> {
        self.lexicon.word(&fold::<Str>(word))?.value(self.lexicon.class(class)?)
    }
}
