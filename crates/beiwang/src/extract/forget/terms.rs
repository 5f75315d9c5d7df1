//! The words by which a memory is found.

use std::ops::Range;

use foldhash::HashMap;

use super::Forgetting;
use super::marks::{Mark, Marked};
use crate::extract::Analyzer;
use crate::lexicon::{Class, Lexicon, Subject};
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::time::Now;
use crate::{Result, Str};

/// The words that each key of `class` stands for too.
pub(super) fn members(lexicon: &Lexicon, class: Class) -> HashMap<Str, Vec<Str>> {
    let mut members = HashMap::<Str, Vec<Str>>::default();
    for word in lexicon.words() {
        word.values(class)
            .filter(|&key| key != word.text)
            .for_each(|key| members.entry(key.into()).or_default().push(word.text.clone()));
    }
    let with_theirs = |key: &Str| {
        let mut all = members[key].clone();
        let mut done = 0;
        while let Some(member) = all.get(done) {
            let theirs = members.get(member).into_iter().flatten();
            all.extend(theirs.filter(|it| *it != key && !all.contains(it)).cloned().collect::<Vec<_>>());
            done += 1;
        }
        (key.clone(), all)
    };
    members.keys().map(with_theirs).collect()
}

impl Forgetting {
    /// The folded content words of each thing in `target`.
    pub(super) fn terms(&self, marked: Marked, target: Range<usize>) -> Vec<Vec<Str>> {
        let parsed = marked.parsed;
        let noise = Mark::NOISE | Mark::GLUE | Mark::THIS | Mark::ME | Mark::SAID | Mark::JUST_NOW | Mark::MATTER;
        // The 上一份 of 上一份工作 says which one, and no memory has the word.
        let former = parsed.hits.longest(target.start, self.classes.preceding);
        let former = former.filter(|it| it.end < target.end && parsed.is_boundary(it.end));
        let (mut named, mut at) = (vec![Vec::<Str>::new()], former.map_or(target.start, |it| it.end));
        while at < target.end {
            let token = &parsed.tokens[parsed.tokens.partition_point(|token| token.end <= at)];
            // The name of a kind may be cut into several words: 做什么, 我家人.
            let group = parsed
                .hits
                .longest(at, self.classes.forget_members)
                .filter(|it| self.members.contains_key(&it.word.text));
            let names = [parsed.hits.longest(at, self.classes.memory_kind), group];
            let kind = names.into_iter().flatten().find(|hit| {
                (token.end..=target.end).contains(&hit.end) && (hit.end == target.end || parsed.is_boundary(hit.end))
            });
            // The 多高 of 血糖多高 asks for the reading that has been named.
            let follows_its_name =
                || parsed.words(0..parsed.tokens.len()).before(parsed.token_index(at)) == Role::Attribute;
            let kind = kind.filter(|_| {
                !(at > target.start && parsed.grammar.role(token) == Role::Interrogative && follows_its_name())
            });
            let word = at..kind.map_or(token.end.min(target.end), |hit| hit.end);
            let marks = parsed.hits.exact(word.start, word.end).map_or(Mark::empty(), |word| self.marks[word.id]);
            let is_function = matches!(
                parsed.grammar.role(token),
                Role::Space | Role::Want | Role::Can | Role::Adverb | Role::Interrogative
            );
            if token.pos == Pos::Mark || marks.has(Mark::AND) {
                named.push(Vec::new());
            } else if let Some(words) = named.last_mut().filter(|_| kind.is_some() || !marks.has(noise) && !is_function)
            {
                // A quotation names a memory in the words that it was said in, of which a line keeps all but the 我.
                let quoted = || {
                    marked.first(word.start + 1..word.end - 1, Mark::ME).map_or(word.start + 1, |me| me.end)
                        ..word.end - 1
                };
                let is_quote = token.pos == Pos::Quote && word == token.range();
                words.extend(
                    Some(if is_quote { quoted() } else { word.clone() })
                        .filter(|it| !it.is_empty())
                        .map(|it| parsed.text.folded(it).into()),
                );
            }
            at = word.end;
        }
        let mut things = Vec::new();
        for words in named {
            for (index, word) in words.iter().enumerate() {
                let with = |member: &Str| [&words[..index], std::slice::from_ref(member), &words[index + 1..]].concat();
                things.extend(self.members.get(word).into_iter().flatten().map(with));
            }
            // Nobody says 位置 when they tell where their keys are.
            if let [thing @ .., aspect] = &words[..]
                && let Some(told_by) =
                    parsed.lexicon.word(aspect).and_then(|word| word.value(self.classes.forget_aspect))
                && !thing.is_empty()
            {
                things.extend(told_by.split(' ').map(|verb| [thing, &[Str::from(verb)]].concat()));
            }
            things.extend((!words.is_empty()).then_some(words));
        }
        things
    }
}

impl Analyzer {
    /// The folded content words of `text`, as for the target of a spoken request.
    pub(crate) fn read_target(&self, text: &str, now: Now) -> Result<Vec<Vec<Str>>> {
        let (message, _) = self.redact(text)?;
        let parsed = self.parse(&message, now);
        Ok(self.forgetting.terms(self.forgetting.marked(&parsed, &self.signs), 0..parsed.text.len()))
    }
}
