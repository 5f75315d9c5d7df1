//! Subject-action-object facts, read clause by clause.
//!
//! A [`Reader`] walks each clause from left to right. What stands before a predicate collects in a
//! frame; the predicate turns the frame into drafts; and each draft is worded as a [`Fact`].

mod attribute;
mod change;
mod commitment;
mod copula;
mod description;
mod draft;
mod frame;
mod implied;
mod intransitive;
mod line;
mod phrase;
mod predicate;
mod question;
mod register;
mod reply;
mod report;
mod requirement;
mod revision;
mod route;
mod rule;
mod sift;
mod subject;
mod term;
mod tidy;
mod transitive;
mod unlisted;
mod verb;
mod walk;
mod word;

use std::ops::Range;

use smallvec::SmallVec;

use crate::Fact;
use crate::lexicon::Class;
use crate::model::Revision;
use crate::parse::Parsed;
use crate::parse::clause::Clause;
use crate::parse::grammar::{Grammar, Role, Sense, Slot, SlotId};
use crate::parse::mood::Mood;
use draft::{Draft, Phrase, Run, Who};
use register::Register;
pub(super) use reply::confirmed;

/// A clause of more tokens than this is read in pieces, which keeps the cost of a message linear.
const MAX_CLAUSE_TOKENS: usize = 64;

/// The rule of a fact whose object only an earlier message names.
const BARE_VERB: &str = "clause.bare_verb";

#[derive(Default)]
pub(super) struct Stated {
    pub facts: Vec<Fact>,
    /// Those whose subject (她) or object (不买了) the message does not name.
    pub unbound: Vec<Fact>,
    pub revision: Option<(Revision, usize)>,
}

/// The facts that a user's message states, outside the `claimed` characters.
pub(super) fn stated(parsed: &Parsed, claimed: &[Range<usize>], gives_a_role: bool) -> Stated {
    let mut reader = Reader::new(parsed, Role::Speaker);
    let mut claimed = claimed.to_vec();
    claimed.sort_unstable_by_key(|range| range.start);
    let mut claimed = claimed.iter().peekable();
    let mut clauses = parsed.clauses.as_slice();
    while let [clause, following @ ..] = clauses {
        let material = parsed
            .hits
            .within(clause.chars.clone())
            .iter()
            .find_map(|hit| hit.word.value(parsed.grammar.classes.material));
        match material {
            Some("after") if matches!(clause.closer, ':' | '\n') => break,
            Some("within") => {
                clauses = following;
                continue;
            }
            _ => {}
        }
        let joined = reader.continuations(clause, following);
        let end = clauses[joined].tokens.end;
        clauses = &following[joined..];
        let (mut start, mut index) = (clause.tokens.start, clause.tokens.start);
        while index < end {
            let at = parsed.tokens[index].start;
            while claimed.next_if(|range| range.end <= at).is_some() {}
            if claimed.peek().is_some_and(|range| range.start <= at) {
                reader.read(clause, start..index);
                start = index + 1;
            } else if index - start == MAX_CLAUSE_TOKENS {
                reader.read(clause, start..index);
                start = index;
            }
            index += 1;
        }
        reader.read(clause, start..index);
    }
    if !reader.drafts.is_empty() {
        reader.sift(Register::of(parsed, gives_a_role));
    }
    reader.finish()
}

struct Reader<'p> {
    parsed: &'p Parsed<'p>,
    grammar: &'p Grammar,
    /// The role of the pronoun that means the user: in a reply it is 您.
    user: Role,
    /// The tokens being read. Outside them every role is [`Role::End`].
    run: Run,
    sentence: usize,
    drafts: Vec<Draft<'p>>,
    /// The sentence of the last draft.
    drafted_in: Option<usize>,
    /// The last subject that was named, for clauses that drop it.
    carried: Option<Who>,
    /// The last sentence in which the speaker was a subject.
    spoke_in: Option<usize>,
    /// Whom 他 and 她 mean.
    mentioned: Option<Who>,
    /// What the last clause was about, for an order that names nothing: 空调太冷了，关了吧.
    theme: Option<Phrase>,
    /// Something is being looked for, so descriptions are requirements.
    seeking: bool,
    /// A value was just denied (不是周二), so the next one corrects it.
    correcting: bool,
    /// The verb of 我用的不是Vue, whose true object the next 是 gives.
    denied_verb: Option<(SlotId, Run)>,
    /// A verb such as 投诉 that named nothing, so that the next clause is its object.
    heralded: Option<(SlotId, Run)>,
    /// The values of clauses that held nothing else, for the next one: 今晚六点，四位，订个包间.
    announced: SmallVec<[usize; 4]>,
    /// The clause being read has given a value to an earlier fact.
    lent: bool,
    /// An attribute that ended the last clause, and waits for its value.
    dangling: Option<(Run, Option<Who>)>,
}

impl<'p> Reader<'p> {
    fn new(parsed: &'p Parsed<'p>, user: Role) -> Self {
        Self {
            parsed,
            grammar: parsed.grammar,
            user,
            run: 0..0,
            sentence: 0,
            drafts: Vec::new(),
            drafted_in: None,
            carried: None,
            spoke_in: None,
            mentioned: None,
            theme: None,
            seeking: false,
            correcting: false,
            announced: SmallVec::new(),
            denied_verb: None,
            heralded: None,
            lent: false,
            dangling: None,
        }
    }

    fn read(&mut self, clause: &Clause, run: Run) {
        if run.is_empty() {
            return;
        }
        if self.sentence != clause.sentence || clause.mood != Mood::Plain {
            self.announced.clear();
            (self.theme, self.denied_verb) = (None, None);
        }
        self.sentence = clause.sentence;
        let asked_for = self.asked_for(&run);
        let explains = self.parsed.tokens[clause.tokens.start].is(self.grammar.classes.reason);
        match clause.mood {
            // 既然没有酒店 is no requirement.
            Mood::Plain if explains && self.seeking => {
                self.seeking = false;
                self.plain(run);
                self.seeking = true;
            }
            Mood::Plain => self.plain(run),
            Mood::Question => self.question(run),
            Mood::Hypothetical | Mood::Hearsay => self.dangling = None,
        }
        if let Some(kin) = asked_for {
            self.carried = Some(Who::Kin(kin));
        }
    }

    fn plain(&mut self, run: Run) {
        let drafted = self.drafts.len();
        self.lent = false;
        let heralded = self.heralded.take();
        self.statement(run.clone());
        if self.drafts.len() == drafted && !self.lent && !heralded.is_some_and(|(id, verb)| self.as_object_of(id, verb))
        {
            self.report();
        }
        self.theme = self.opening_thing();
        if self.user == Role::Speaker && !self.holds(run, |role| role == Role::Negator) {
            let class = self.grammar.classes.lesson;
            let wants_a_lesson = self.drafts.len() == drafted
                && self.parsed.hits.any(class)
                && self.parsed.hits.within(self.chars(&self.run)).iter().any(|hit| hit.word.is(class));
            self.asked_topic(|spec| spec.alone || wants_a_lesson);
        }
    }

    fn finish(self) -> Stated {
        let mut stated = Stated::default();
        let mut read = 0;
        for draft in &self.drafts {
            let known = stated.facts.len();
            let is_unbound = draft.rule == BARE_VERB
                || matches!(&draft.subject, Who::Named(name) if self.role_anywhere(name.start) == Role::Third);
            self.word(draft, if is_unbound { &mut stated.unbound } else { &mut stated.facts });
            if stated.facts.len() > known {
                stated.revision = self.revision(draft, read).map(|revision| (revision, known)).or(stated.revision);
            }
            read = draft.tokens.end;
        }
        stated
    }

    fn role(&self, at: usize) -> Role {
        if !self.run.contains(&at) {
            return Role::End;
        }
        self.role_anywhere(at)
    }

    fn role_before(&self, at: usize) -> Role {
        self.role(at.wrapping_sub(1))
    }

    fn role_anywhere(&self, at: usize) -> Role {
        match self.parsed.roles[at] {
            role if role == self.user => Role::Speaker,
            Role::Speaker => Role::Addressee,
            role => role,
        }
    }

    /// The first position from `at` on whose role is not one to `pass`.
    fn skip(&self, mut at: usize, pass: impl Fn(Role) -> bool) -> usize {
        while at < self.run.end && pass(self.role(at)) {
            at += 1;
        }
        at
    }

    /// The position of the word after the one at `at`.
    fn next(&self, at: usize) -> usize {
        self.skip(at + 1, |role| role == Role::Space)
    }

    fn is(&self, at: usize, class: Class) -> bool {
        self.run.contains(&at) && self.parsed.tokens[at].is(class)
    }

    fn folded(&self, at: usize) -> &'p str {
        self.parsed.tokens.get(at).map_or("", |token| self.parsed.text.folded(token.range()))
    }

    fn ends_in(&self, at: usize, class: Class) -> bool {
        self.parsed.hits.ending(self.parsed.tokens[at].end, class).is_some()
    }

    fn is_latin(&self, at: usize) -> bool {
        self.run.contains(&at) && self.parsed.tokens[at].pos == crate::parse::token::Pos::Latin
    }

    /// Whether the token at `at` is digits with no unit.
    fn is_number(&self, at: usize) -> bool {
        self.is_latin(at) && self.folded(at).bytes().all(|byte| byte.is_ascii_digit())
    }

    fn len(&self, at: usize) -> usize {
        self.parsed.tokens[at].len()
    }

    fn chars(&self, run: &Run) -> Range<usize> {
        self.parsed.tokens[run.start].start..self.parsed.tokens[run.end - 1].end
    }

    fn sense(&self, at: usize) -> Option<&'p Sense> {
        Some(self.grammar.sense(self.parsed.tokens.get(at)?.word?))
    }

    /// The slot that the word at `at` fills as a verb.
    fn verb_slot(&self, at: usize) -> Option<SlotId> {
        self.sense(at)?.verb.filter(|_| self.run.contains(&at))
    }

    fn slot(&self, id: SlotId) -> &'p Slot {
        &self.grammar.slots[id]
    }

    fn holds(&self, run: Run, test: impl Fn(Role) -> bool) -> bool {
        run.into_iter().any(|at| test(self.role_anywhere(at)))
    }
}
