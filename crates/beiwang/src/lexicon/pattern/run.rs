//! Runs a pattern: backtracking that visits no choice twice at one position, so it stays linear.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Atom, Kind, MAX_CAPTURES, MAX_CLAUSE_CHARS, Pattern, Step};
use crate::lexicon::{Class, Hits};
use crate::text::{MASK, Text};

/// A message as patterns see it.
pub(crate) trait Subject {
    fn text(&self) -> &Text<'_>;
    fn hits(&self) -> &Hits<'_>;
    /// Whether `at` lies between two tokens, or at an end of the message.
    fn is_boundary(&self, at: usize) -> bool;
    /// Where the thing of this kind that starts at `at` ends.
    fn end_of(&self, kind: Kind, at: usize) -> Option<usize>;
}

/// Offsets count from the start of the stretch being matched, so that they fit in a byte.
#[derive(Clone, Copy, Debug, Default)]
struct Captured {
    start: u8,
    end: u8,
    class: Option<Class>,
}

#[derive(Clone, Copy, Default)]
struct Thread {
    step: u16,
    at: u8,
    captured: [Captured; MAX_CAPTURES],
}

impl Thread {
    fn moved(mut self, offset: usize) -> Self {
        self.at = offset as u8;
        self
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Match<'p> {
    pub range: Range<usize>,
    pattern: &'p Pattern,
    origin: usize,
    captured: [Captured; MAX_CAPTURES],
}

impl Match<'_> {
    fn captured(&self, name: &str) -> Option<Captured> {
        let index = self.pattern.captures.iter().position(|known| known == name)?;
        Some(self.captured[index]).filter(|captured| captured.start < captured.end)
    }

    /// The characters of the capture `name`, unless it took none.
    pub fn get(&self, name: &str) -> Option<Range<usize>> {
        self.captured(name).map(|at| self.origin + usize::from(at.start)..self.origin + usize::from(at.end))
    }

    /// For a capture of one `<class>`, the value that its word is listed under.
    pub fn value<'l>(&self, name: &str, hits: &Hits<'l>) -> Option<&'l str> {
        let range = self.get(name)?;
        hits.exact(range.start, range.end)?.value(self.captured(name)?.class?)
    }
}

impl Pattern {
    /// The leftmost match within `stretch`, to whose ends `^` and `$` refer.
    pub fn find(&self, subject: &impl Subject, stretch: Range<usize>) -> Option<Match<'_>> {
        let mut starts =
            stretch.clone().filter(|&at| self.may_start(subject, at) && subject.is_boundary(at)).peekable();
        starts.peek()?;
        let mut search = Search::new(self, subject, stretch)?;
        starts.find_map(|at| search.starting(at))
    }

    /// The match that starts where `stretch` does, be that between tokens or not.
    pub fn match_start(&self, subject: &impl Subject, stretch: Range<usize>) -> Option<Match<'_>> {
        self.may_start(subject, stretch.start).then_some(())?;
        Search::new(self, subject, stretch.clone())?.starting(stretch.start)
    }

    /// Whether a match could start at `at`, wherever its stretch ends.
    #[inline]
    pub fn may_start(&self, subject: &impl Subject, at: usize) -> bool {
        self.opening.is_none_or(|gate| subject.hits().opens(at, gate)) || subject.text().char_at(at) == ' '
    }
}

struct Search<'p, 's, S> {
    pattern: &'p Pattern,
    subject: &'s S,
    stretch: Range<usize>,
    /// A bit for each step at each position.
    visited: SmallVec<[u64; 32]>,
    waiting: SmallVec<[Thread; 8]>,
}

impl<'p, 's, S: Subject> Search<'p, 's, S> {
    fn new(pattern: &'p Pattern, subject: &'s S, stretch: Range<usize>) -> Option<Self> {
        (1..=MAX_CLAUSE_CHARS).contains(&stretch.len()).then(|| {
            let bits = (pattern.steps.len() + 1) * (stretch.len() + 1);
            let visited = SmallVec::from_elem(0, bits.div_ceil(64));
            Self { pattern, subject, stretch, visited, waiting: SmallVec::new() }
        })
    }

    fn starting(&mut self, start: usize) -> Option<Match<'p>> {
        let mut thread = Thread { at: self.offset(start), ..Thread::default() };
        loop {
            if let Some(end) = self.advance(&mut thread).filter(|&end| end > start && self.subject.is_boundary(end)) {
                let (pattern, origin) = (self.pattern, self.stretch.start);
                return Some(Match { range: start..end, pattern, origin, captured: thread.captured });
            }
            thread = self.waiting.pop()?;
        }
    }

    fn offset(&self, at: usize) -> u8 {
        (at - self.stretch.start) as u8
    }

    fn first_visit(&mut self, thread: &Thread) -> bool {
        let bit = usize::from(thread.step) * (self.stretch.len() + 1) + usize::from(thread.at);
        let (word, mask) = (&mut self.visited[bit / 64], 1 << (bit % 64));
        let unseen = *word & mask == 0;
        *word |= mask;
        unseen
    }

    /// Takes `thread` to the end of the pattern, and leaves the choices that it passes up waiting.
    fn advance(&mut self, thread: &mut Thread) -> Option<usize> {
        let (subject, Range { start: origin, end: limit }) = (self.subject, self.stretch.clone());
        let text = subject.text();
        while self.first_visit(thread) {
            let at = origin + usize::from(thread.at);
            let Some(step) = self.pattern.steps.get(usize::from(thread.step)) else {
                return Some(at);
            };
            let next = at + text.chars()[at..limit].iter().take_while(|&&c| c == ' ').count();
            thread.step += 1;
            match *step {
                Step::Atom(Atom::Class(class)) => {
                    let words = subject.hits().at(next).iter().rev();
                    let ends = words.filter(|hit| hit.word.is(class) && hit.end <= limit).map(|hit| hit.end);
                    self.waiting.extend(ends.map(|end| thread.moved(end - origin)));
                    return None;
                }
                Step::Atom(ref atom) => thread.at = self.offset(self.end_of(atom, next)?),
                Step::Not(ref atoms) if atoms.iter().any(|atom| self.end_of(atom, next).is_some()) => return None,
                Step::Gap { min, max } => {
                    self.wait_after_gap(thread, next, usize::from(min)..usize::from(max));
                    if min > 0 {
                        return None;
                    }
                }
                Step::Start if at > origin => return None,
                Step::End if next < limit => return None,
                Step::Not(_) | Step::Start | Step::End => {}
                Step::Fork(step) => self.waiting.push(Thread { step, ..*thread }),
                Step::Jump(step) => thread.step = step,
                Step::Open(index) => thread.captured[usize::from(index)].start = self.offset(next),
                Step::Close(index, class) => {
                    let captured = &mut thread.captured[usize::from(index)];
                    (captured.end, captured.class) = (thread.at, class);
                }
            }
        }
        None
    }

    /// Queues each way to fill a gap with whole tokens, the shortest on top. No gap holds an identifier.
    fn wait_after_gap(&mut self, thread: &Thread, start: usize, bounds: Range<usize>) {
        let (subject, origin) = (self.subject, self.stretch.start);
        if !subject.is_boundary(start) {
            return;
        }
        let chars = &subject.text().chars()[start..self.stretch.end];
        let longest = chars.iter().take(bounds.end).take_while(|&&c| c != MASK).count();
        let lengths = (bounds.start.max(1)..=longest).rev();
        let ends = lengths.filter(|&length| chars[length - 1] != ' ' && subject.is_boundary(start + length));
        self.waiting.extend(ends.map(|length| thread.moved(start + length - origin)));
    }

    fn end_of(&self, atom: &Atom, at: usize) -> Option<usize> {
        let text = self.subject.text();
        let end = match atom {
            Atom::Literal(word) => {
                let joined = |at| text.char_before(at).is_ascii_lowercase() && text.char_at(at).is_ascii_lowercase();
                let end = word.chars().try_fold(at, |at, c| (text.char_at(at) == c).then_some(at + 1));
                end.filter(|&end| !joined(end))
            }
            &Atom::Class(class) => self.subject.hits().longest(at, class).map(|hit| hit.end),
            &Atom::Kind(kind) => self.subject.end_of(kind, at),
        };
        end.filter(|&end| end <= self.stretch.end)
    }
}
