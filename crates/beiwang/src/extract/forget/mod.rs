//! Requests to forget.
//!
//! Erasure cannot be undone, so a request passes three tests. Its [`frame`] is an order, its [`object`] is something
//! that the assistant remembers ([`reach`]), and its [`company`] leaves it the user's own speech act. What is neither
//! sure nor refused is in doubt, and erases nothing.

mod company;
mod frame;
mod marks;
mod naming;
mod object;
mod offer;
mod reach;
mod terms;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::orders::Orders;
use super::refusal::{Refusal, Refused};
use crate::lexicon::{Family, ForgetSpec, Gives, Hit, Lexicon, MAX_CLAUSE_CHARS, classes};
use crate::model::Context;
use crate::parse::voice::{Voice, Voices};
use crate::parse::{Clause, Parsed};
use crate::privacy::Signs;
use crate::text::MASK;
use crate::{Effect, Fact, Forget, Result, Scope, Str};
use frame::{Act, CLOSE, Frame, LEAD, VERBS};
use marks::{Mark, Marked};
use reach::{Footing, Reach};

/// A message with more would-be requests than this is read no further for them.
const MAX_REQUESTS: usize = 64;
/// How many clauses before a bare 删了吧 may say what it is about.
const OFFER_REACH: usize = 3;
/// An interjection and its comma.
const OPENING_CHARS: usize = 3;
/// The refusals that say only that a clause was not understood.
const UNREAD: [Refusal; 2] = ["forget.part-of-a-sentence", "forget.not-a-memory"];

classes! {
    struct Classes {
        agreeing, answer_offer, forget_aspect, forget_members, memory_kind, outdated, preceding, present,
    }
}

#[derive(Debug)]
pub(super) struct Forgetting {
    marks: Vec<Mark>,
    members: HashMap<Str, Vec<Str>>,
    classes: Classes,
}

/// A request by its own words, before the rest of the message has been heard.
struct Request<'a> {
    rule: &'a str,
    range: Range<usize>,
    sentence: usize,
    act: Act,
    /// Those of its frame.
    marks: Mark,
    reach: Reach,
    footing: Footing,
}

impl Forgetting {
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let classes = Classes::load(lexicon)?;
        Ok(Self { marks: marks::table(lexicon)?, members: terms::members(lexicon, classes.forget_members), classes })
    }

    fn marked<'a>(&'a self, parsed: &'a Parsed, signs: &'a Signs) -> Marked<'a> {
        Marked { parsed, table: &self.marks, signs }
    }

    /// Adds what `parsed` asks to be forgotten to the instructions that were `found` in it.
    pub fn read(&self, parsed: &Parsed, voices: &Voices, context: &Context, signs: &Signs, found: &mut Orders) {
        let (marked, mut requests) = (self.marked(parsed, signs), Vec::new());
        for (index, clause) in parsed.clauses.iter().enumerate() {
            if clause.chars.len() <= MAX_CLAUSE_CHARS && requests.len() < MAX_REQUESTS {
                match marked.by_rule(clause) {
                    Some(request) => requests.push(request),
                    None => marked.by_verb(index, &mut requests, &mut found.refused),
                }
            }
        }
        // 忘掉不用表情的要求 only lifts an instruction.
        let lifts = found.instructions.iter().filter(|instruction| instruction.effect == Effect::Lift);
        for lift in lifts.map(|lift| parsed.text.range(lift.span)) {
            let is_narrow = |request: &Request| request.act == Act::Void || matches!(request.reach, Reach::Matching(_));
            requests.retain(|request| !(is_narrow(request) && lift.contains(&(request.range.end - 1))));
        }
        // 把简历里我的名字删掉 is work on a text, so it does not end the fact of the name either.
        let edits = found.refused.iter().filter(|(_, refusal)| *refusal == "forget.edit");
        found.claimed.extend(edits.map(|(chars, _)| chars.clone()));
        found.claimed.sort_by_key(|claimed| claimed.start);
        if requests.is_empty() {
            let is_own = |clause: &&Clause| {
                voices.at(clause.chars.start) == Voice::Own && clause.chars.len() <= MAX_CLAUSE_CHARS
            };
            let unread = found.refused.iter().filter(|(_, name)| UNREAD.contains(name));
            let ends: BTreeSet<usize> = unread.map(|(chars, _)| chars.end).collect();
            let is_refused = |clause: &&Clause| ends.contains(&clause.chars.end);
            let unread = parsed.clauses.iter().filter(is_refused).filter(is_own).find_map(|it| marked.unread(it));
            let assent = || context.offers_to_forget.then(|| marked.assent(self.classes.agreeing))?;
            if let Some(request) = unread.or_else(assent) {
                let unnamed = || {
                    self.forget(
                        marked,
                        &Request { reach: Reach::LastMessage, range: request.range.clone(), ..request },
                        true,
                    )
                };
                found.doubtful_forget = self.forget(marked, &request, true).or_else(unnamed);
                found.refused.push((request.range.clone(), "forget.in-doubt"));
                found.claimed.push(request.range);
                found.claimed.sort_by_key(|claimed| claimed.start);
            }
            return;
        }
        // 忘掉我的名字，忘掉我的脸 is a verse, unless each line names something that is remembered.
        let is_a_line = |request: &&Request| {
            request.act == Act::Forget
                && !request.marks.has(Mark::YOU | Mark::POLITE)
                && matches!(request.reach, Reach::Matching(_))
        };
        let is_a_verse = requests.iter().filter(is_a_line).count() > 1
            && requests.iter().filter(is_a_line).any(|request| request.footing < Footing::Plain);
        let remarks = marked.remarks(&requests);
        let says_more = remarks.iter().any(|remark| {
            !remark.harmless
                || remark.chars.start < requests[0].range.start && !marked.is_courtesy(remark.chars.clone())
        });
        for request in &requests {
            match marked.weigh(request, voices.at(request.range.end - 1), context, &remarks) {
                Ok(sure) => {
                    // A target with no word to find it by, such as an identifier, leaves only the message to drop.
                    let unnamed = || {
                        self.forget(
                            marked,
                            &Request { reach: Reach::ThisMessage, range: request.range.clone(), ..*request },
                            true,
                        )
                    };
                    let named = self.forget(marked, request, says_more);
                    let sure = sure && named.is_some() && !is_a_verse;
                    found.refused.extend((!sure).then(|| (request.range.clone(), "forget.in-doubt")));
                    let Some(forget) = named.or_else(unnamed) else { continue };
                    merge(if sure { &mut found.forget } else { &mut found.doubtful_forget }, forget);
                    // As a ban, 以后别记我的体重 would keep the very words that are to go.
                    found.instructions.retain(|ban| !request.range.contains(&(parsed.text.range(ban.span).end - 1)));
                    found.claimed.push(request.range.clone());
                }
                Err(refusal) => found.refused.push((request.range.clone(), refusal)),
            }
        }
        found.doubtful_forget.take_if(|_| found.forget.is_some());
        found.claimed.sort_by_key(|claimed| claimed.start);
    }

    fn forget(&self, marked: Marked, request: &Request, says_more: bool) -> Option<Forget> {
        let parsed = marked.parsed;
        let (scope, target, terms) = match &request.reach {
            Reach::User | Reach::Session => (Scope::All, None, Vec::new()),
            Reach::Instructions => (Scope::Instructions, None, Vec::new()),
            Reach::LastMessage | Reach::ThisMessage => (Scope::Message, None, Vec::new()),
            Reach::Matching(target) => {
                // An identifier was never kept, and a target goes into the confirmation.
                let is_fit = !parsed.text.chars()[target.clone()]
                    .iter()
                    .any(|c| matches!(*c, MASK | '\n' | '【' | '】' | '[' | ']'));
                let terms = Some(self.terms(marked, target.clone())).filter(|terms| is_fit && !terms.is_empty())?;
                (Scope::Matching, Some(parsed.text.said(target.clone()).into()), terms)
            }
        };
        // When 这个别记 is all that its message says, 这个 can only be the message before.
        // 那当我没说 answers the assistant, whatever remark goes before it.
        let is_a_retort = request.marks.has(Mark::AS_IF)
            && marked.first(request.range.clone(), Mark::THIS).is_some()
            && marked.first(request.range.clone(), Mark::FILLER).is_some()
            && !marked.within(0..request.range.start).has(Mark::ME | Mark::PERSONAL | Mark::OTHER);
        // Nor can a 当我没说 that opens its message mean what is still to be said.
        let opens = request.marks.contains(Mark::AS_IF | Mark::ME) && request.range.start <= OPENING_CHARS;
        let points_back = request.reach == Reach::ThisMessage
            && (!says_more || is_a_retort || opens)
            && !marked.within(request.range.clone()).has(Mark::AHEAD);
        Some(Forget {
            scope,
            target,
            whole_user: request.reach == Reach::User,
            previous: request.reach == Reach::LastMessage || points_back,
            terms,
            span: parsed.text.span(request.range.clone()),
            rule: request.rule.into(),
        })
    }
}

impl<'a> Marked<'a> {
    /// The request that a pack's rule finds in `clause`, of which it must be all but the opening and closing words.
    fn by_rule(self, clause: &Clause) -> Option<Request<'a>> {
        let (parsed, chars) = (self.parsed, clause.chars.clone());
        parsed.lexicon.candidates(Family::Forget, parsed.hits, chars.clone()).into_iter().find_map(|rule| {
            let Gives::Forget(spec) = &rule.gives else { return None };
            let (lead, close) = (self.front(chars.clone(), LEAD - Mark::NEVER), self.back(chars.clone(), CLOSE));
            let asks = (close.marks.has(Mark::QUESTION) || clause.closer == '?')
                && !(lead.marks | close.marks).has(Mark::ASK | Mark::POLITE | Mark::ORDER);
            let mut stretches = (chars.start..=lead.at).rev().flat_map(|start| [start..close.at, start..chars.end]);
            let core = stretches.find_map(|stretch| {
                rule.pattern.match_start(parsed, stretch).filter(|core| core.range.end >= close.at)
            })?;
            let reach = match *spec {
                ForgetSpec { scope: Scope::All, whole_user: true, .. } => Reach::User,
                ForgetSpec { scope: Scope::All, .. } => Reach::Session,
                ForgetSpec { scope: Scope::Instructions, .. } => Reach::Instructions,
                ForgetSpec { scope: Scope::Message, previous: true, .. } => Reach::LastMessage,
                ForgetSpec { scope: Scope::Message, .. } => Reach::ThisMessage,
                ForgetSpec { scope: Scope::Matching, .. } => Reach::Matching(core.get("target")?),
            };
            let (rule, sentence, marks) = (rule.name.as_str(), clause.sentence, lead.marks);
            (!asks).then(|| Request {
                rule,
                range: chars.clone(),
                sentence,
                act: Act::Forget,
                marks,
                reach,
                footing: Footing::Plain,
            })
        })
    }

    /// A clause whose grammar is not understood, but whose verb erases and is aimed at what the assistant remembers.
    fn unread(self, clause: &Clause) -> Option<Request<'a>> {
        let chars = clause.chars.clone();
        let (marks, all) = (self.within(chars.clone()), self.within(0..self.parsed.text.len()));
        let verb = self
            .words(chars.clone())
            .filter(|word| self.of(word).has(Mark::FORGET | Mark::LAPSE | Mark::ERASE))
            .last()?;
        let (before, after) =
            (chars.start..verb.start, self.front(verb.end..chars.end, Mark::RESULT | CLOSE | Mark::TAKE));
        let is_kept_by_you = |word: &&Hit| {
            let keeping =
                self.first(word.end..chars.end, Mark::KEEP | Mark::HOLD).filter(|_| self.of(word).has(Mark::YOU));
            keeping.is_some_and(|keeping| self.first(keeping.end..chars.end, Mark::GLUE).is_some())
        };
        let is_held = marks.has(Mark::IN_MEMORY) || self.words(before.clone()).any(|word| is_kept_by_you(&word));
        let is_taken =
            self.within(before.clone()).has(Mark::TAKE) && !all.has(Mark::OTHER | Mark::ELSEWHERE | Mark::DRAFT);
        let is_mental =
            !self.of(verb).has(Mark::ERASE) && !after.marks.has(Mark::PAST) || all.contains(Mark::YOU | Mark::MEMORY);
        // No scope covers 除了名字，其他都忘掉.
        let has_an_exception = self.parsed.hits.any(self.parsed.grammar.classes.except)
            && self.of(verb).has(Mark::FORGET)
            && marks.has(Mark::ALL)
            && all.has(Mark::PERSONAL | Mark::DATA);
        let is_aimed = is_held
            || has_an_exception
            || is_taken && marks.contains(Mark::ME | Mark::PERSONAL) && is_mental
            || is_taken && marks.contains(Mark::YOU | Mark::THIS) && all.has(Mark::REASON);
        let is_governed = self.last(before.clone(), Mark::NEVER | Mark::UNORDERED).is_some() || marks.has(Mark::NEVER);
        let is_talked_of =
            all.has(Mark::HOW | Mark::MENTION) || after.marks.has(Mark::QUESTION) || clause.closer == '?';
        let thing = self.words(before).filter(|word| self.of(word).has(Mark::PERSONAL)).last();
        let reach = match thing {
            _ if has_an_exception => Reach::User,
            Some(word) => Reach::Matching(word.start..word.end),
            None if marks.contains(Mark::ME | Mark::DATA) => Reach::User,
            None => Reach::LastMessage,
        };
        (is_aimed && after.at == chars.end && !is_governed && !is_talked_of).then(|| Request {
            rule: reach.name(),
            range: chars,
            sentence: clause.sentence,
            act: Act::Forget,
            marks,
            reach,
            footing: Footing::Doubtful,
        })
    }

    /// Adds the requests around the verbs of the clause at `index`.
    fn by_verb(self, index: usize, requests: &mut Vec<Request<'a>>, refused: &mut Refused) {
        let clause = &self.parsed.clauses[index];
        let (mut start, mut tried, mut refusal) = (clause.chars.start, 0, None);
        for verb in self.parsed.hits.within(clause.chars.clone()) {
            if !self.of(verb).has(VERBS) || verb.start < start.max(tried) || verb.end > clause.chars.end {
                continue;
            }
            tried = verb.end;
            let Some(frame) = self.frame(clause, start, verb) else { continue };
            match frame.and_then(|frame| self.request(&frame, index, requests.last())) {
                Ok(request) => {
                    (start, refusal) = (request.range.end, None);
                    requests.push(request);
                }
                Err(name) => refusal = refusal.or(Some(name)),
            }
        }
        refused.extend(refusal.map(|name| (start..clause.chars.end, name)));
    }

    fn request(self, frame: &Frame, index: usize, last: Option<&Request>) -> std::result::Result<Request<'a>, Refusal> {
        let clauses = &self.parsed.clauses[index.saturating_sub(OFFER_REACH)..=index];
        let (mut object, mut range) = (self.read_object(frame.object.clone()), frame.range.clone());
        let mut known = None;
        if object.is_bare() {
            let floor = last.map_or(0, |last| last.range.end);
            let earlier =
                clauses.iter().rev().map(|clause| clause.chars.start.max(floor)..clause.chars.end.min(range.start));
            if let Some((offered, start)) =
                earlier.filter(|words| !words.is_empty()).find_map(|words| self.antecedent(words))
            {
                object = object::Object { marks: offered.marks | object.marks & Mark::ALL, ..offered };
                range.start = start;
            } else {
                // 别记了，删掉 says one thing twice.
                known = last
                    .filter(|last| last.range.end >= clauses[0].chars.start)
                    .map(|last| (last.reach.clone(), last.footing));
            }
        }
        // 你怎么还记着，删了 is surely about a memory, but does not say which.
        let speaks_of_memory =
            object.is_bare() && frame.act != Act::Void && (frame.act == Act::Erase || frame.is_urged()) && {
                let before = self.within(clauses[0].chars.start..range.start.max(clauses[0].chars.start));
                before.has(Mark::MEMORY) || before.contains(Mark::YOU | Mark::KEEP)
            };
        let unsure = |refusal| speaks_of_memory.then_some((Reach::LastMessage, Footing::Doubtful)).ok_or(refusal);
        let (reach, footing) = known.map_or_else(|| self.reach(frame, &object).or_else(unsure), Ok)?;
        // Only the words that forget everything reach 昨天聊的, so the user must say those.
        let names_a_day = |hit: &Hit| hit.word.is(self.parsed.grammar.classes.another_day);
        let is_too_wide = matches!(reach, Reach::Session | Reach::User | Reach::LastMessage)
            && self.parsed.hits.within(range.clone()).iter().any(names_a_day);
        let (reach, footing) = if is_too_wide { (Reach::User, Footing::Doubtful) } else { (reach, footing) };
        let sentence = self.parsed.clauses[index].sentence;
        Ok(Request { rule: reach.name(), range, sentence, act: frame.act, marks: frame.marks, reach, footing })
    }
}

/// Whether a text is being worked on after this message: from a task until the user next states a fact.
pub(super) fn is_drafting(voices: &Voices, before: &Context, facts: &[Fact]) -> bool {
    voices.stretches.iter().any(|stretch| stretch.voice == Voice::Task) || before.drafting && facts.is_empty()
}

/// One message carries one request, so several become the one that covers most.
fn merge(kept: &mut Option<Forget>, mut forget: Forget) {
    let width = |forget: &Forget| {
        (
            forget.whole_user,
            forget.scope == Scope::All,
            forget.scope == Scope::Matching,
            forget.scope == Scope::Instructions,
        )
    };
    match kept {
        Some(earlier) if width(earlier) >= width(&forget) => earlier.terms.append(&mut forget.terms),
        _ => *kept = Some(forget),
    }
}
