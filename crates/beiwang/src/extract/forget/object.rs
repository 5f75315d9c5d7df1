//! Reads the object of a request: the words that say whose it is and when it was told, and the thing itself.

use std::ops::Range;

use super::frame::LEAD;
use super::marks::{Mark, Marked};
use crate::lexicon::{Hit, Subject};
use crate::parse::grammar::Role;

/// As in 我的期望薪资. With more before it, a personal word only ends some remark.
const MODIFIER_CHARS: usize = 3;
/// A longer target may hold a sensitive word and yet be about something else.
const MAX_SENSITIVE_CHARS: usize = 8;
/// What goes before the thing itself: 我刚才跟你说的那个.
const OPENING: Mark = (Mark::ME.union(Mark::US).union(Mark::YOU).union(Mark::TO_YOU).union(Mark::SAID))
    .union(Mark::KEEP.union(Mark::HOLD).union(Mark::EARLIER).union(Mark::JUST_NOW).union(Mark::CURRENT))
    .union(Mark::AHEAD.union(Mark::ABOUT).union(Mark::IN_MEMORY).union(EITHER_END));
/// What goes after it: 的那条记录.
const CLOSING: Mark = (Mark::TALK.union(Mark::MEMORY).union(Mark::DATA).union(Mark::CONTENT).union(Mark::RULES))
    .union(Mark::MATTER.union(Mark::STALE).union(Mark::ABOUT).union(Mark::AND).union(EITHER_END));
const EITHER_END: Mark = Mark::GLUE.union(Mark::ALL).union(Mark::SOME).union(Mark::THIS).union(Mark::SENTENCE);

#[derive(Clone, Debug)]
pub(super) struct Object {
    pub marks: Mark,
    /// What is left between the marked words.
    pub target: Range<usize>,
}

impl Object {
    /// Whether it leaves the thing to other words: 它, 这个, 都, or nothing at all.
    pub fn is_bare(&self) -> bool {
        let naming =
            (OPENING | CLOSING) - (Mark::THIS | Mark::MATTER | Mark::ALL | Mark::GLUE | Mark::SENTENCE | Mark::YOU);
        self.target.is_empty() && !self.marks.has(naming)
    }

    /// 你记住的, 你的记忆, 从记忆里.
    pub fn is_held(&self) -> bool {
        self.marks.has(Mark::IN_MEMORY)
            || self.marks.has(Mark::YOU) && self.marks.has(Mark::KEEP | Mark::HOLD | Mark::MEMORY)
    }

    /// 我说的, 刚才聊的, and not 你说的.
    pub fn is_told(&self) -> bool {
        self.marks.has(Mark::SAID) && !self.is_yours()
    }

    pub fn is_yours(&self) -> bool {
        (self.marks.contains(Mark::YOU | Mark::SAID)
            || self.marks.contains(Mark::YOU | Mark::JUST_NOW | Mark::SENTENCE))
            && !self.is_held()
            && !self.marks.has(Mark::ME | Mark::US | Mark::TO_YOU)
    }

    pub fn is_anchored(&self) -> bool {
        self.is_held()
            || self.marks.has(Mark::TO_YOU)
            || self.marks.has(Mark::US | Mark::CURRENT) && self.marks.has(Mark::TALK | Mark::SAID)
            || self.marks.contains(Mark::ABOUT | Mark::MEMORY)
    }
}

impl Marked<'_> {
    pub fn read_object(self, range: Range<usize>) -> Object {
        let front = self.front(range.clone(), OPENING);
        // 记 opens 记忆 and 聊 opens 聊天记录, so the closing words go first.
        let back = self.back(range.clone(), CLOSING);
        let front = if front.at > back.at { self.front(range.start..back.at, OPENING) } else { front };
        Object { marks: front.marks | back.marks, target: front.at..back.at }
    }

    /// The object that `words`, said before a bare verb, offer it: 我刚才说的地址不对.
    pub fn offered(self, words: Range<usize>) -> Object {
        let start =
            self.front(words.clone(), (LEAD - Mark::YOU - Mark::ALL) | Mark::STALE | Mark::SUPPOSE | Mark::TAKE).at;
        let verdict = self.back(start..words.end, Mark::STALE | Mark::PAST | Mark::PARTICLE | Mark::YOU | Mark::ALL);
        // 月薪那个我说错了
        let speaker = self.last(start..verdict.at, Mark::ME).filter(|_| verdict.marks.has(Mark::STALE));
        let object = self.read_object(start..speaker.map_or(verdict.at, |word| word.start));
        let own = speaker.map_or(Mark::empty(), |_| Mark::ME);
        // In 前面那些话是孩子打的, what follows 是 is said of the thing.
        let is_said_of = object.marks.has(Mark::SENTENCE | Mark::CONTENT)
            && self.first(object.target.clone(), Mark::UNORDERED).is_some();
        let end = if is_said_of { object.target.start } else { object.target.end };
        Object { marks: object.marks | own, target: object.target.start..end }
    }

    /// What a bare verb takes from `words`, and where that starts.
    pub fn antecedent(self, words: Range<usize>) -> Option<(Object, usize)> {
        // 名字是我乱起的
        let is_disowned = self.within(words.clone()).has(Mark::STALE | Mark::REASON);
        if let Some(thing) = self
            .first(words.clone(), Mark::PERSONAL)
            .filter(|thing| is_disowned && self.parsed.is_boundary(thing.end) && !self.is_recalled(words.clone()))
        {
            return Some((Object { marks: Mark::ME, target: thing.start..thing.end }, words.start));
        }
        // 我不同意你们处理我的个人信息
        let mine = self
            .words(words.clone())
            .filter(|word| self.of(word).has(Mark::ME) && self.first(word.end..words.end, Mark::GLUE).is_some());
        let start = std::iter::once(words.start)
            .chain(mine.last().map(|word| word.start))
            .find(|&start| self.is_recalled(start..words.end))?;
        Some((self.offered(start..words.end), start))
    }

    /// Whether `words` bring up something that was told or kept.
    pub fn is_recalled(self, words: Range<usize>) -> bool {
        let object = self.offered(words);
        let (has, target) = (|any| object.marks.has(any), object.target.clone());
        let is_named = |word: &Hit| word.start <= target.start + MODIFIER_CHARS;
        let (is_past, is_matter) =
            (has(Mark::JUST_NOW | Mark::EARLIER), has(Mark::MATTER | Mark::SENTENCE | Mark::DATA));
        object.is_held()
            || object.is_told()
            || has(Mark::ME) && self.last(target.clone(), Mark::PERSONAL).is_some_and(is_named)
            || (has(Mark::ME) || is_past) && (is_matter || has(Mark::TALK))
            || target.is_empty() && (is_past && has(Mark::THIS | Mark::CONTENT) || has(Mark::ABOUT))
            || !target.is_empty() && has(Mark::MATTER)
            || !target.is_empty() && (is_matter || has(Mark::THIS)) && self.is_personal(target)
    }

    /// Whether `target` is what people tell of themselves, as opposed to what they own in some app.
    pub fn is_personal(self, target: Range<usize>) -> bool {
        let parsed = self.parsed;
        let last = parsed.tokens.partition_point(|token| token.end < target.end);
        self.last(target.clone(), Mark::PERSONAL).is_some()
            || parsed.roles.get(last) == Some(&Role::Kin) && parsed.tokens[last].start <= target.start
            || target.len() <= MAX_SENSITIVE_CHARS && self.signs.find(parsed.text, parsed.hits, target).is_some()
    }
}
