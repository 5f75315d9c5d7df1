//! A fact's line, written from its parts when someone asks for it.

use std::fmt::Write;

use super::joints::ASIDE;
use crate::model::{MAX_LINE_CHARS, Piece, SPEAKER, Wording};
use crate::{Entity, Fact, Str};

impl Fact {
    /// The line that the model would see.
    pub fn text(&self) -> &str {
        self.line.get_or_write(|| self.counted_line(1).as_str().into())
    }

    /// Its line, with how often it was said where that tells the model something: 用户已3次询问顶点公式.
    pub(crate) fn counted_line(&self, count: u32) -> Str {
        let mut line = Str::from(self.wording.opening());
        if self.traits.counted && count > 1 && self.subject == SPEAKER {
            write!(line, "已{count}次").expect("a string takes any text");
        }
        self.finish(line)
    }

    /// Its line without 用户, which every line would otherwise share.
    pub(crate) fn predicate_line(&self) -> Str {
        let opening = self.wording.opening();
        self.finish(opening.strip_prefix(SPEAKER).map_or(opening, |rest| rest.trim_start_matches('的')).into())
    }

    fn finish(&self, mut line: Str) -> Str {
        for piece in self.wording.pieces() {
            match piece {
                Piece::Words(words) => line.push_str(words),
                Piece::Object => line.push_str(self.object().unwrap_or_default()),
                Piece::Value(index) => self.values.get(index).into_iter().for_each(|v| v.write_absolute(&mut line)),
            }
        }
        line
    }

    /// Whether its line is short enough to be a fact's.
    pub(crate) fn fits(&self) -> bool {
        self.counted_line(1).chars().count() <= MAX_LINE_CHARS
    }
}

impl Wording {
    /// The same line with `words` in brackets at its end, in the place of any that it had there.
    pub(crate) fn with_aside(&self, words: &str) -> Self {
        let (mut wording, mut pieces) = (Self::about(self.opening()), self.pieces().peekable());
        while let Some(piece) = pieces.next() {
            wording.push(match piece {
                Piece::Words(last) if pieces.peek().is_none() && last.ends_with(ASIDE[1]) => {
                    Piece::Words(last.rsplit_once(ASIDE[0]).map_or(last, |(before, _)| before))
                }
                _ => piece,
            });
        }
        wording.words(ASIDE[0]).words(words).words(ASIDE[1])
    }

    /// The wording of a line that was stored whole, as format 1 did.
    pub(crate) fn of_line(line: &str, subject: &str, values: &[Entity]) -> Self {
        let named = line.find(subject).map_or(0, |at| at + subject.len());
        // A line spells 妈 as 妈妈.
        let named = if named > 0 && line[named..].starts_with(subject) { named + subject.len() } else { named };
        let (mut wording, mut rest) = (Self::about(&line[..named]), &line[named..]);
        let mut unplaced: Vec<_> = values.iter().map(absolute).enumerate().filter(|(_, w)| !w.is_empty()).collect();
        while let Some((at, next)) =
            unplaced.iter().enumerate().filter_map(|(next, (_, words))| Some((rest.find(&**words)?, next))).min()
        {
            let (index, words) = unplaced.remove(next);
            wording = wording.words(&rest[..at]).value(index);
            rest = &rest[at + words.len()..];
        }
        wording.words(rest)
    }
}

fn absolute(value: &Entity) -> Str {
    let mut words = Str::default();
    value.write_absolute(&mut words);
    words
}
