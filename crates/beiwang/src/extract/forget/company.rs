//! What the rest of a message makes of a request: whether it is its own speech act, and meant for the assistant.

use std::ops::Range;

use super::Request;
use super::frame::{Act, CLOSE, LEAD, PERSON, URGING, is_reported};
use super::marks::{Mark, Marked};
use super::reach::{Footing, Reach};
use crate::extract::refusal::{Refusal, refuse};
use crate::lexicon::Hit;
use crate::model::Context;
use crate::parse::Clause;
use crate::parse::grammar::Role;
use crate::parse::token::Pos;
use crate::parse::voice::Voice;

/// More than this before a wide request, with no reason in it, may be a letter or a story that the request is part of.
const LONG_LEAD_CHARS: usize = 24;

/// A clause, or a part of one, that is not in any request.
pub(super) struct Remark<'a> {
    pub chars: Range<usize>,
    clause: &'a Clause,
    marks: Mark,
    pub harmless: bool,
}

impl<'a> Marked<'a> {
    /// All that the message says besides `requests`, which are in order.
    pub fn remarks(self, requests: &[Request]) -> Vec<Remark<'a>> {
        let mut remarks = Vec::new();
        for clause in &self.parsed.clauses {
            let mut at = clause.chars.start;
            let inside = requests.iter().map(|request| request.range.clone());
            let inside = inside.filter(|range| range.start < clause.chars.end && range.end > clause.chars.start);
            for taken in inside.chain(std::iter::once(clause.chars.end..clause.chars.end)) {
                let chars = at..taken.start.max(at);
                if self.parsed.text.chars()[chars.clone()].iter().any(|c| c.is_alphabetic()) {
                    let (marks, harmless) = (self.within(chars.clone()), self.is_harmless(chars.clone()));
                    remarks.push(Remark { chars, clause, marks, harmless });
                }
                at = taken.end.min(clause.chars.end);
            }
        }
        remarks
    }

    /// Whether `words` are only courtesy, or give a reason to forget.
    pub fn is_harmless(self, words: Range<usize>) -> bool {
        let marks = self.within(words.clone());
        marks.has(Mark::REASON | Mark::STALE)
            || marks.has(Mark::TO_YOU) && marks.has(Mark::EARLIER | Mark::JUST_NOW | Mark::GLUE | Mark::MATTER)
            || marks.has(Mark::YOU) && marks.has(Mark::KEEP | Mark::HOLD)
            || marks.contains(Mark::JUST_NOW | Mark::SAID)
            || self.is_courtesy(words)
    }

    pub fn is_courtesy(self, words: Range<usize>) -> bool {
        self.front(words.clone(), LEAD | CLOSE | Mark::COURTESY).at == words.end
    }

    /// Whether `request` is sure, unless its company shows that it is no request at all.
    pub fn weigh(
        self,
        request: &Request,
        voice: Voice,
        context: &Context,
        remarks: &[Remark],
    ) -> Result<bool, Refusal> {
        let (before, after) =
            remarks.split_at(remarks.partition_point(|remark| remark.chars.start < request.range.start));
        let marks = |remarks: &[Remark]| remarks.iter().map(|remark| remark.marks).collect::<Mark>();
        let (earlier, all) = (marks(before), marks(remarks));
        let strange = || remarks.iter().filter(|remark| !remark.harmless);
        let unexplained: Mark = strange().map(|remark| remark.marks).collect();
        let is_to_you = request.marks.has(Mark::YOU | Mark::POLITE);
        let is_loose = request.footing < Footing::Anchored;
        let erases = request.act == Act::Erase && is_loose;
        let is_wide = matches!(request.reach, Reach::User | Reach::Session);
        // What follows 这句别记 is the thing itself, whatever it says.
        let talked_of = if request.reach == Reach::ThisMessage { earlier } else { all };
        let is_anothers = matches!(voice, Voice::Pasted | Voice::Quoted) && request.reach != Reach::ThisMessage;
        let supposes = |remark: &Remark| {
            remark.clause.sentence == request.sentence
                && remark.marks.has(Mark::SUPPOSE)
                && !remark.marks.has(Mark::KEEP | Mark::HOLD | Mark::ASK)
        };
        // In 这个不用记，考试不考吧 nothing is told that could be kept.
        let is_of_something_else = request.reach == Reach::ThisMessage
            && !is_to_you
            && !self.within(request.range.clone()).has(Mark::SENTENCE | Mark::AHEAD | Mark::MATTER | Mark::ME)
            && !all.has(Mark::ME | Mark::PERSONAL | Mark::OTHER | Mark::REASON)
            && after.last().is_some_and(|remark| {
                remark.clause.closer == '?' && self.last(remark.chars.clone(), Mark::ORDER).is_some()
            });
        refuse! {
            "forget.quoted" => is_anothers && strange().next().is_some() || before.iter().any(|remark| self.introduces(remark)),
            "forget.mentioned" => talked_of.has(Mark::MENTION),
            "forget.asked-about" => is_of_something_else,
            "forget.supposed" => before.iter().any(supposes),
            "forget.in-a-task" => before.iter().any(|remark| remark.marks.has(Mark::TASK) && !remark.harmless) && is_loose,
            "forget.how-to" => erases && request.reach != Reach::ThisMessage && all.has(Mark::HOW),
            "forget.edit" => request.act != Act::Forget && is_loose && unexplained.has(Mark::DRAFT),
            "forget.kept-elsewhere" => erases && !is_to_you && unexplained.has(Mark::ELSEWHERE),
        }
        let lead: usize = before.iter().filter(|remark| !remark.harmless).map(|remark| remark.chars.len()).sum();
        let is_of_others = is_wide && !all.has(Mark::REASON) && (all.has(Mark::OTHER) || lead > LONG_LEAD_CHARS);
        // A change in the user's life is reason enough to drop one thing: 我换单位了.
        // The 啦 of 好好度假啦 only urges.
        let tells = |word: &Hit| !word.word.is(self.parsed.grammar.classes.after_done);
        let is_a_change = |remark: &Remark| {
            let words = self.parsed.words(remark.clause.tokens.clone());
            let is_so_now = remark.marks.has(Mark::ME) && words.spells(words.run.clone(), words.classes.nowadays);
            !remark.marks.has(Mark::OTHER)
                && (is_so_now || self.last(remark.chars.clone(), Mark::PAST).is_some_and(tells))
        };
        let is_unexplained =
            strange().any(|remark| !(matches!(request.reach, Reach::Matching(_)) && is_a_change(remark)));
        // 在群里就当不知道我的年龄 may only name an occasion.
        let is_on_occasion = request.marks.has(Mark::AS_IF)
            && matches!(request.reach, Reach::Matching(_))
            && before.last().is_some_and(|it| !it.harmless && !is_a_change(it) && it.chars.end == request.range.start);
        // With no word to the assistant, other words may make it a step, a story or a quotation. A new subject may follow 忘掉….
        let needs_reasons = match request.reach {
            Reach::User => !is_to_you || unexplained.has(Mark::SENTENCE | Mark::DRAFT | Mark::REPORT | Mark::OTHER),
            Reach::ThisMessage | Reach::Instructions => false,
            _ => !is_to_you && (erases || is_wide && lead > 0),
        };
        let is_doubted = match request.footing {
            // 地址删掉，我不想让你留着
            Footing::Doubtful => {
                !erases
                    || !matches!(request.reach, Reach::Matching(_))
                    || is_unexplained
                    || !all.has(Mark::YOU | Mark::TO_YOU)
                    || !all.has(Mark::KEEP | Mark::HOLD | Mark::REASON)
            }
            Footing::Weak => is_unexplained || is_of_others,
            Footing::Plain => {
                is_of_others || is_unexplained && (needs_reasons || erases && unexplained.has(Mark::ELSEWHERE))
            }
            Footing::Anchored => false,
        };
        // In 学校搞错了，把我的成绩删了, the clause before supplies the subject.
        let has_doer =
            |remark: &Remark| !remark.marks.has(Mark::ME | Mark::YOU) && !self.is_courtesy(remark.chars.clone());
        let is_told = is_reported(request.marks) && !is_to_you && is_loose && before.last().is_some_and(has_doer);
        // After one thing, 那是骗你的 may be the reason, and 别删 may be said of another thing.
        let only_retracts = |remark: &Remark| {
            self.front(remark.chars.clone(), LEAD | CLOSE | Mark::RETRACT | Mark::GLUE).at == remark.chars.end
        };
        let classes = &self.parsed.grammar.classes;
        // 忘掉我的家人，儿子的留着 leaves it open who is to go.
        let names_several =
            self.parsed.hits.within(request.range.clone()).iter().any(|hit| hit.word.is(classes.family));
        let spares_some = names_several && (all.has(Mark::RETRACT) || self.parsed.hits.any(classes.reminding));
        let is_taken_back = spares_some
            || after.iter().any(|remark| {
                remark.marks.has(Mark::RETRACT)
                    && match request.reach {
                        Reach::Matching(_) => only_retracts(remark),
                        Reach::ThisMessage | Reach::LastMessage => false,
                        Reach::User | Reach::Session | Reach::Instructions => true,
                    }
            });
        // A game must not shut the user out of forgetting, so a request that comes alone still counts.
        let is_played = voice == Voice::Played
            && !request.marks.has(Mark::AS_IF)
            && (request.footing < Footing::Plain || strange().next().is_some());
        // Whatever follows with no pause may be said of the forgetting.
        let is_unpaused = self.first(request.range.end..self.parsed.text.len(), PERSON).is_some();
        let gives_a_reason = |next: &Remark| self.starts_anew(next.chars.clone());
        let is_a_subject = !request.marks.has(URGING)
            && (is_unpaused && !after.first().is_some_and(gives_a_reason)
                || after.first().is_some_and(|next| self.tells_its_effect(next, request)));
        // 把我的个人信息去掉 may be work on the draft, and 忘掉前面的，重新写 only starts it again.
        let is_of_the_draft = match request.reach {
            Reach::User => erases && request.marks.has(Mark::TAKE) && !request.marks.has(Mark::YOU),
            Reach::Session => erases || is_loose && strange().next().is_some(),
            _ => erases,
        };
        let may_edit = context.drafting && is_of_the_draft && !all.has(Mark::REASON);
        let is_unmeant = is_taken_back || is_a_subject || self.sets_a_cue(request) || is_anothers || is_played;
        Ok(!(is_doubted || is_on_occasion || is_told || may_edit || is_unmeant || self.runs_on(request)))
    }

    /// 我说忘掉我的名字你再删 agrees on words for later.
    fn sets_a_cue(self, request: &Request) -> bool {
        let words = self.parsed.words(0..self.parsed.tokens.len());
        let waits = |at: usize| {
            words.role(at) == Role::Addressee
                && (words.is(at + 1, words.classes.consequent) || words.is(at + 1, words.classes.only_then))
        };
        let mut clauses = self.parsed.clauses.iter().filter(|clause| clause.sentence == request.sentence);
        clauses.clone().next().is_some_and(|Clause { tokens, .. }| {
            words.role(tokens.start) == Role::Speaker && words.role(tokens.start + 1) == Role::Say && tokens.len() > 3
        }) && clauses.any(|clause| clause.tokens.clone().any(waits))
    }

    /// Whether `remark` says what comes of the forgetting: 我就投诉你, 你会后悔的, 你太过分了.
    fn tells_its_effect(self, remark: &Remark, request: &Request) -> bool {
        let words = self.parsed.words(remark.clause.tokens.clone());
        let (at, classes) = (words.run_of(remark.chars.clone()).start, words.classes);
        let follows = words.role(at + 1) == Role::Can && words.is(at + 1, classes.outcome)
            || words.is(at + 1, classes.then)
            || words.is(at + 1, classes.only_then);
        // One who is upset may well want a thing erased, but blames the listener for forgetting it.
        let is_graded = words.is(at + 1, classes.intensifier) && words.ends_at(at + 3)
            || words.pos(at + 1) == Pos::Idiom && words.starts_in(at + 1, classes.intensifier);
        let blames = request.act == Act::Forget && is_graded;
        matches!(words.role(at), Role::Speaker | Role::Addressee)
            && remark.clause.sentence == request.sentence
            && (follows || blames)
            && (!remark.harmless || remark.chars.start == request.range.end || words.role(at) == Role::Addressee)
    }

    /// Whether its target takes in what is said of the forgetting: 忘掉我的名字也没用, 忘掉我的名字之前先告诉我.
    fn runs_on(self, request: &Request) -> bool {
        let Reach::Matching(target) = &request.reach else { return false };
        let (parsed, classes) = (self.parsed, &self.parsed.grammar.classes);
        let words = parsed.words(0..parsed.tokens.len());
        let sets_a_time = |at: usize| {
            words.is(at, classes.during)
                && matches!(words.role(at + 1), Role::Adverb | Role::Please | Role::Want)
                && self.within(target.start..parsed.tokens[at].start).has(Mark::PERSONAL)
        };
        let hits = parsed.hits.within(request.range.clone());
        hits.iter().any(|hit| hit.word.is(classes.cue_verdict) && hit.end >= target.end)
            || words.run_of(target.clone()).any(sets_a_time)
    }

    /// Whether what follows `remark` is somebody's words: 她跟我说, 我要跟平台说, 短信如下：, or a 把 before a pause.
    fn introduces(self, remark: &Remark) -> bool {
        let words = remark.chars.start..self.back(remark.chars.clone(), Mark::PAST).at;
        let is_anothers = remark.marks.has(Mark::OTHER | Mark::ELSEWHERE);
        let ends_in_saying = self
            .words(words.clone())
            .last()
            .is_some_and(|word| word.end == words.end && self.of(word).has(Mark::REPORT));
        self.last(words, Mark::TAKE).is_some()
            || ends_in_saying && (is_anothers || !remark.harmless)
            || remark.clause.closer == ':' && !remark.harmless
            || is_anothers && remark.marks.has(Mark::REPORT) && !remark.harmless
    }
}
