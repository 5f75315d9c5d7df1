//! Whether the object of a draft is a whole phrase, and names something.

use crate::extract::facts::draft::Draft;
use crate::extract::facts::statement::Statement;
use crate::lexicon::slot::Object;
use crate::model::{Change, NAME};
use crate::parse::frame::Predicate;
use crate::parse::grammar::{Role, Slot};
use crate::parse::person::Person;
use crate::parse::phrase::Phrase;
use crate::parse::token::Pos;
use crate::parse::words::{Run, Words};

const MAX_HEAD_TOKENS: usize = 5;
const MAX_DESCRIPTION_TOKENS: usize = 5;
const MAX_DOING_CHARS: usize = 10;

pub(super) fn is_free_of_identifiers(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let text = s.words.parsed.text.folded(s.passage.words.chars(&draft.tokens));
    !text.contains(crate::text::MASK) && s.words.role(draft.tokens.end) != Role::Mask
}

/// Only a quotation can hold these marks, and a fact is no place for a whole sentence.
pub(super) fn is_free_of_sentences(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let words = &s.passage.words;
    let is_a_sentence =
        |at| words.pos(at) == Pos::Quote && words.folded(at).contains([',', '。', '?', '!', ';', '\n', '【']);
    !draft.tokens.clone().any(is_a_sentence)
}

pub(super) fn names_something(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, spec) = (&s.passage.words, s.words.classes, &draft.slot.spec);
    let Phrase { words: all, head } = &draft.object;
    let Some(last) = all.clone().last() else { return true };
    if matches!(s.frame.predicate, Predicate::Rule(..)) {
        return !spec.task || !words.ends_in(last, classes.pastime);
    }
    // A vague word needs a narrower one before it, and a verb of liking or wanting: 喜欢人多的地方.
    let narrows = |role: Role| role.is_nominal() || role.is_verbal() || role == Role::Adjective || role.is_value();
    let is_chosen = s.verb().is_none_or(|verb| {
        verb.is_an_attitude() || verb.takes(Object::Name) || verb.spec.task && !verb.takes(Object::Matter)
    }) || draft.slot.takes(Object::Destination) && s.wishes()
        || spec.single
        || draft.slot.action() == "be";
    let is_particular = !words.is(last, classes.vague)
        || is_chosen && (head.len() > 1 || words.holds(all.start..last, narrows))
        || draft.slot.changes() && words.is(last, classes.detail);
    let is_tangible = !words.is(last, classes.intangible)
        || head.len() != 1 && words.len(last) == 1
        || draft.slot.takes(Object::Activity) && words.pos(last) == Pos::TimeWord;
    let is_given_at_once = words.is(last, classes.particular) && spec.task && spec.change == Change::States
        || words.ends_in(last, classes.pastime) && !spec.lasting && !s.is_habitual() && draft.slot.action() != "learn";
    // 猫有几个爪子 asks, or gives no number.
    let is_had = s.verb().is_some_and(|verb| verb.id == s.builtin().have) && !draft.slot.is_health();
    if is_had && (words.starts_in(s.frame.object.start, classes.how_many) || words.is(last, classes.stock)) {
        return false;
    }
    is_particular
        && is_tangible
        && !is_given_at_once
        && !words.has(all.clone(), classes.the_rest)
        && !(spec.counted && !draft.is_mention && words.holds(head.clone(), Role::is_person))
}

/// Only the chat itself says what 这个标题, 第二个, 你的回答 and 他 are. 这台相机 at least says what is wanted.
pub(super) fn needs_no_context(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, classes, slot) = (&s.passage.words, s.words.classes, draft.slot);
    let all = draft.object.words.clone();
    let Some(last) = all.clone().last() else { return true };
    let is_named = |at: usize| match words.role(at) {
        // 你们的会员 is the shop's.
        Role::Addressee => words.len(at) > 1 && at < last && !slot.takes(Object::Activity),
        Role::Interrogative => slot.takes(Object::Matter),
        Role::Noun if words.len(at) > 2 && words.ends_in(at, classes.interrogative) => slot.takes(Object::Matter),
        role => !matches!(role, Role::Unsure | Role::Stranger | Role::Third),
    };
    let is_of_the_chat = words.starts_in(all.start, classes.ordinal)
        && (words.ends_in(last, classes.passage) || words.ends_in(last, classes.article))
        || words.is(last, classes.passage) && slot.spec.task
        || all.len() == 1 && words.len(last) == 2 && words.starts_in(last, classes.pointer)
        || words.is(all.start, classes.such) && !slot.spec.task;
    let joint = all.clone().rfind(|&at| words.role(at) == Role::De).unwrap_or(all.start);
    let has_a_pointer = (joint..=all.end).any(|at| {
        words.is_pointer(at)
            && draft.tokens.contains(&at)
            && !(slot.takes(Object::Place) && words.before(at) == Role::Place)
    });
    let is_known_by_kind = || {
        let is_listed = words.belongs(last) || words.term(&draft.object.head).is_some_and(|term| term.len > 1);
        let is_missing = s.frame.negated() && slot.id == s.builtin().find;
        let is_wanted = slot.spec.task && !slot.spec.lasting && !slot.takes(Object::Matter) && !is_missing;
        (s.passage.is_chat || slot.spec.seeks)
            && !(s.passage.is_an_account && !slot.is_health() && !s.frame.requested)
            && !slot.takes(Object::Activity)
            && (!words.role(last).is_person() || s.passage.is_plain())
            && !(slot.spec.seeks && words.stated_alone(last).is_some())
            && (is_listed || is_wanted || all.len() > 2 && !slot.takes(Object::Matter))
    };
    all.clone().all(is_named) && !is_of_the_chat && (!has_a_pointer || is_known_by_kind())
}

/// Whether the object is what its verb takes: a name with its description, a short doing, or words to pass on.
pub(super) fn is_whole(s: &Statement, draft: &Draft, _: &Person) -> bool {
    let (words, frame, all) = (&s.passage.words, s.frame, draft.object.words.clone());
    // In 剪完头发跟个高中生似的 the 跟 compares, and lists nothing.
    if words.has_role(frame.object.clone(), Role::Coordinator)
        && words.has(frame.object.start..frame.tokens.end, words.classes.alike)
    {
        return false;
    }
    // A pack's rule may capture any words, but a trade is a name: not 做手术查出来的, nor 给我做好的.
    let Some(verb) = s.verb() else {
        let is_a_word = |at: usize| {
            let is_its_verb = at == all.start && all.len() == 2;
            words.role(at) != Role::De
                && (words.len(at) > 1 || is_its_verb || all.len() > 1 && !words.role(at).is_verbal())
        };
        let ends_in_a_verb = all.len() > 2 && words.role(all.end - 1).is_verbal();
        let is_of_grammar = |role| matches!(role, Role::De | Role::Copula | Role::Interrogative | Role::Determiner);
        return match draft.slot.action().as_str() {
            "occupation" => {
                let is_claimed = frame.subject.is_some()
                    || matches!(frame.predicate, Predicate::Attribute(_))
                    || words.role(frame.verb.start) == Role::Copula
                    || s.thread.follows_a_fact;
                let is_medical = all.clone().any(|at| words.term_slots(at..at + 1).any(Slot::is_health));
                all.clone().all(is_a_word) && is_claimed && !is_medical && !ends_in_a_verb && frame.modal.is_none()
            }
            NAME => {
                // 我叫王明来了
                let next = s.words.skip(all.end, |role| role == Role::Time || role.is_adverbial());
                let is_called_on = words.role(all.start) == Role::Person
                    && (words.holds(all.start + 1..s.frame.tokens.end, Role::is_verbal)
                        || s.words.ends_in(next, words.classes.hither)
                        || s.words.role(next) == Role::Benefit);
                !words.holds(all.clone(), is_of_grammar)
                    && !is_called_on
                    && !matches!(words.role(all.end - 1), Role::Mark | Role::Particle)
            }
            // 最喜欢的店是关门了
            "like" => !words.has_role(all.start..frame.tokens.end, Role::Aspect),
            // 来首轻音乐我失眠了 runs on.
            "play" => !words.has_role(all.clone(), Role::Speaker) || !words.has_role(all, Role::Aspect),
            _ => true,
        };
    };
    // 没有我头痛三天了 opens with a "no", and 安排给我发货 with a favour. Neither has 我 in its object.
    let opening = words.skip(frame.object.start, |role| role == Role::Benefit);
    let holds_a_clause = !frame.object.is_empty()
        && words.role(opening) == Role::Speaker
        && !words.has_role(frame.object.clone(), Role::De)
        && (verb.id == s.builtin().have || words.before(opening) == Role::Benefit && verb.spec.plan);
    // 退款 and 付款 hold their own objects, so 退款重拍 is two steps, and 退货运费 a name.
    let is_a_pair = frame.verb.len() == 1 && words.is(all.start, words.classes.own_object);
    let is_particular = words.role(frame.object.start).counts()
        || words.has_role(frame.object.clone(), Role::De)
        || s.wishes() && frame.subject.is_some() && !words.holds(frame.object.clone(), |role| role != Role::Noun);
    let is_complete = words.is(frame.verb.start, words.classes.own_object)
        && !frame.object.is_empty()
        && !is_a_pair
        && !is_particular;
    if holds_a_clause || is_complete {
        return false;
    }
    // 讨厌死了
    if words.ends_in(all.end.wrapping_sub(1), words.classes.to_death) && words.is(all.end, words.classes.done) {
        return false;
    }
    if all.is_empty() || all.start == frame.verb.start {
        return verb.id != s.builtin().have;
    }
    if verb.takes(Object::Clause) || verb.takes(Object::Matter) && words.has_role(all.clone(), Role::Interrogative) {
        let is_given = verb.spec.impersonal
            || words.is_article(frame.object.start) && s.passage.is_chat
            || frame.subject.is_some() && verb.spec.say.is_none();
        let runs_on =
            verb.takes(Object::Matter) && (all.len() > MAX_HEAD_TOKENS || words.has_role(all.clone(), Role::Copula));
        return words.holds(all, |role| role.is_nominal() || role.is_verbal())
            && (s.is_asked_for() || is_given)
            && !runs_on;
    }
    if verb.takes(Object::Activity) {
        return is_a_doing(s, &all);
    }
    // 约了3月10号给狗洗牙
    if verb.spec.plan
        && verb.spec.seeks
        && words.role(all.start) == Role::Time
        && words.role(all.start + 1) == Role::Benefit
    {
        return true;
    }
    if runs_past_a_name(s, verb, &all) {
        return false;
    }
    // What is suffered, taken or undergone is a term of the packs, or a single word.
    let is_known = !draft.slot.is_health()
        || verb.takes(Object::About)
        || words.term(&draft.object.head).is_some()
        || all.len() == 1 && words.role(all.start) == Role::Noun && words.pos(all.start) != Pos::Numeral;
    // Things that are listed together were cut rightly only if each of them is whole.
    let is_a_thing = |thing: &Phrase| is_a_description(s, verb, thing) && is_a_name(s, verb, &thing.head);
    let is_listed = words.has_role(frame.object.clone(), Role::Coordinator) && !draft.slot.is_health();
    is_known && is_a_thing(&draft.object) && (!is_listed || words.phrases(frame.object.clone()).iter().all(is_a_thing))
}

/// With no comma, the next clause reads as more of the object: 有高血压|播放王菲的歌, 住在杭州|那个多少钱.
fn runs_past_a_name(s: &Statement, verb: &Slot, all: &Run) -> bool {
    let (words, rest) = (&s.passage.words, all.start + 1..all.end);
    let is_an_illness = words.role(all.start) == Role::Term
        && words.stated_alone(all.start).is_some_and(|it| it.is_health() && it.spec.lasting);
    if rest.is_empty() || words.role(rest.start) == Role::De {
        false
    } else if is_an_illness && verb.id == s.builtin().have {
        words.term(all).is_none()
    } else {
        let is_of_a_clause = |role: Role| {
            role.is_person() || role.is_verbal() || matches!(role, Role::Determiner | Role::Term | Role::Adjective)
        };
        verb.shelf() == "residence"
            && words.role(all.start) == Role::Place
            && !words.has_role(rest.clone(), Role::De)
            && words.holds(rest.clone(), is_of_a_clause)
            && !words.is_pointer(all.end - 1)
            && !words.ends_in(all.end - 1, words.classes.locative)
            && !words.ends_in(all.end - 1, words.classes.household)
    }
}

/// Whether the packs know the word at `at` for a noun, whatever its role.
fn is_a_listed_noun(words: &Words, at: usize, head: &Run) -> bool {
    words.is(at, words.classes.short_noun)
        || words.is(at, words.classes.noun_ending) && at > head.start
        || words.is(at, words.classes.pet)
        || words.belongs(at)
}

/// 榴莲, 辣的菜, 在家做饭.
fn is_a_doing(s: &Statement, all: &Run) -> bool {
    let (words, last) = (&s.passage.words, all.end - 1);
    let fits = |at: usize| match words.role(at) {
        // 喜欢吃火锅|翻译成英语
        _ if at > all.start && at < last && words.len(at) > 2 && words.leads_to_a_value(at) => false,
        Role::At => at == all.start,
        Role::Coordinator => !words.is(at, words.classes.than),
        Role::Negator | Role::Want | Role::Adverb => words.has_role(at..all.end, Role::De),
        Role::Adjective | Role::De | Role::Determiner | Role::Space | Role::Mark => true,
        role => role.is_nominal() || role.is_verbal() || role.is_value(),
    };
    // 怕误判 is a worry, and no dislike.
    let is_a_taste = !words.is(s.frame.verb.start, words.classes.fear)
        || s.frame.subject.is_some() && !words.holds(all.clone(), Role::is_verbal) && words.pos(last) != Pos::VerbNoun;
    let length = words.chars(all).len();
    let is_a_word = length > 1 || words.pos(last) == Pos::Noun || is_a_listed_noun(words, last, all);
    let is_short = length <= MAX_DOING_CHARS || all.len() <= 3;
    is_a_taste && is_a_word && is_short && all.clone().all(fits)
}

/// What stands before the head: 两箱, 朝南的, 上周买的. What is sought may be described at any length.
fn is_a_description(s: &Statement, verb: &Slot, object: &Phrase) -> bool {
    let (words, modifiers) = (&s.passage.words, object.modifiers());
    let is_closed = |at: usize| words.has_role(at..modifiers.end, Role::De);
    let is_had = verb.id == s.builtin().have;
    let is_sought = verb.id == s.builtin().find || verb.spec.seeks && s.is_asked_for() && !object.head.is_empty();
    // 要离家近的, 转机的不考虑
    let is_demanded =
        words.role(s.frame.verb.start) == Role::Want && !words.has_role(modifiers.clone(), Role::Determiner);
    let fits = |at: usize| match words.role(at) {
        // With no noun to close it, 可以送的 is as likely a clause that ends in 的.
        Role::Verb | Role::UnlistedVerb | Role::Can | Role::Negator
            if object.head.is_empty() && !is_sought && !is_demanded =>
        {
            words.is(at, words.classes.offer) || words.pos(at) == Pos::VerbNoun
        }
        Role::Verb => is_closed(at),
        _ if is_sought => true,
        Role::Habit => verb.spec.seeks && words.is_pointer(at + 1),
        // In 星期天去明天发货 the time belongs to the next verb.
        Role::Time => is_closed(at) || verb.spec.plan || s.is_asked_for() || at < s.frame.verb.start,
        _ if words.grades(at) || words.grades(at + 1) => true,
        Role::Adverb => !is_had && (at > modifiers.start || verb.spec.seeks || !object.head.is_empty()),
        Role::Negator | Role::Want | Role::Can => !is_had && is_closed(at),
        Role::Speaker => is_closed(at),
        Role::Coordinator => !words.is(at, words.classes.than),
        // In 买的是黑色你们发的白色 it opens a clause.
        Role::Addressee => !words.before(at).is_nominal() || at == modifiers.start,
        Role::Adjective | Role::De | Role::Determiner | Role::UnlistedVerb | Role::Space => true,
        role => role.is_nominal() || role.is_value(),
    };
    // In 买的这款挺好用的 and 网购多年碰到这种事 the pointer opens a clause, or the object of another verb.
    let holds_a_clause = modifiers.clone().any(|at| {
        words.is_pointer(at) && at > modifiers.start && words.before(at).is_verbal() && words.len(at - 1) > 1
            || words.is(at, words.classes.alternative)
            || words.is(at, words.classes.then)
            || words.is_pointer(at) && words.role(at + 1) == Role::Adverb
    });
    let is_short = modifiers.len() <= MAX_DESCRIPTION_TOKENS || is_sought;
    // 带早餐的 stands for a thing only where one is chosen.
    let is_a_choice = || {
        (verb.spec.seeks || verb.spec.lasting && !is_had || verb.changes())
            && !words.is(s.frame.verb.start, words.classes.needs_its_kind)
            && !(s.is_done() && s.frame.topic.is_empty())
            && !words.has(s.frame.verb.clone(), words.classes.lasting_aspect)
            && !words.holds(modifiers.clone(), Role::is_person)
            && !words.is_pointer(modifiers.end.wrapping_sub(2))
            || words.holds(modifiers.clone(), Role::is_value)
    };
    // A second count starts a second phrase: 买了二次|这次的不好.
    let is_counted_twice = !is_sought
        && modifiers.clone().any(|at| words.role(at) == Role::Amount && words.role(at + 1) == Role::Determiner);
    is_short
        && !holds_a_clause
        && !is_counted_twice
        && modifiers.clone().all(fits)
        && (!object.head.is_empty() || is_a_choice() && !s.passage.is_a_long_account)
}

/// Whether `head` is a compound of nouns, in which a longer verb may count as one: 洗碗机, 申请退款.
fn is_a_name<'p>(s: &Statement<'_, 'p>, verb: &'p Slot, head: &Run) -> bool {
    let (words, spec) = (&s.passage.words, &verb.spec);
    let Some(last) = head.clone().last() else { return true };
    let (is_had, is_be) = (verb.id == s.builtin().have, verb.id == s.builtin().be);
    let fits = |at: usize| match words.role(at) {
        // 买两个包邮 and 还要运费 tell the terms of a sale.
        _ if spec.seeks && words.is(at, words.classes.bargain) => false,
        _ if is_a_listed_noun(words, at, head) || words.grades(at) => true,
        // A name may hold any character, but not a second clause: 不吃黄瓜吃鸡脖.
        role if verb.takes(Object::Name) && words.len(at) == 1 && head.len() > 1 => {
            !matches!(role, Role::Negator | Role::Aspect) && words.verb(at).is_none_or(|inner| inner.id != verb.id)
        }
        // 退货 and 付款 are their own objects, so a verb after one is the next step: 退货了重拍.
        Role::Verb | Role::UnlistedVerb if verb.takes(Object::Optional) && words.before(head.start) == Role::Aspect => {
            verb.action() == "apply"
        }
        // 孩子不爱吃青菜医生 calls the doctor.
        _ if at == last && at > head.start && verb.takes(Object::Name) && words.is_a_form_of_address(at) => false,
        // A verb that follows a verb makes a chain of them: 要保证质量, 用起来超爽.
        Role::Verb | Role::UnlistedVerb if at == s.frame.verb.end && at < last && spec.task && !spec.plan => {
            words.term(head).is_some()
        }
        _ if at == last && at > head.start && !verb.takes(Object::Place) && words.is(at, words.classes.side) => false,
        // A bare number may be a price, a count or a model.
        Role::Noun if words.is_number(at) && words.pos(at) == Pos::Latin => {
            !(spec.task || is_had) || (head.start..at).any(|at| words.pos(at) == Pos::Latin && !words.is_number(at))
        }
        Role::Noun if words.len(at) == 1 && at == last && words.pos(at) == Pos::Noun && head.len() == 1 => {
            !is_had && s.frame.link.is_empty()
        }
        Role::Noun if words.len(at) == 1 && at == last => {
            words.pos(at) == Pos::Latin
                || words.term(head).is_some()
                || (head.len() > 1 || words.before(at) == Role::Amount) && s.passage.is_plain()
        }
        Role::Noun if words.is_number(at) => !is_had || head.len() > 1,
        Role::Noun => true,
        Role::Kin if verb.takes(Object::Place) => at < last || words.is(at, words.classes.outsider),
        // In 我有驾照对方没有 the person opens a new clause.
        Role::Kin if at > head.start && !s.words.ends_at(at + 1) => false,
        // 在医院做医生
        Role::Kin if verb.action() == "do" && (!s.frame.place.is_empty() || words.role(at + 1) == Role::Amount) => {
            words.is(at, words.classes.outsider)
        }
        // 买一套送给同事家的宝宝 buys no baby.
        Role::Kin if verb.action() == "purchase" => at < last,
        Role::Kin => is_be || is_had || spec.seeks || at == head.start && (spec.task || spec.lasting),
        // 约了看牙
        Role::Verb
            if spec.plan && at == head.start && (at < last || spec.seeks && words.len(at) > 1 && s.is_done()) =>
        {
            true
        }
        Role::Verb => words.verb(at).is_some_and(|inner| {
            // Nobody buys an errand: 下单付钱.
            let is_an_errand = (inner.spec.task || inner.takes(Object::Optional)) && verb.action() != "purchase";
            words.len(at) > 1 && !inner.spec.stative && (at < last || is_an_errand)
        }),
        // Single characters that the dictionary cannot join are a new word: 延保.
        Role::UnlistedVerb if words.len(at) == 1 => {
            head.len() > 1
                && (at < last
                    || words.len(at - 1) == 1 && !words.is(at - 1, words.classes.pet)
                    || words.pos(at - 1) == Pos::PersonTag)
                && !verb.takes(Object::Destination)
        }
        Role::UnlistedVerb if at < last => {
            !words.is(at, words.classes.offer) && (at == head.start || spec.task || is_be)
        }
        Role::UnlistedVerb if head.len() > 1 => s.passage.is_chat && (spec.task || is_be),
        Role::UnlistedVerb => {
            s.passage.is_chat && !is_had && (verb.action() != "purchase" || s.is_asked_for() || s.frame.negated())
        }
        // 学车好累
        Role::Adjective if at == last && words.spells(at.max(head.start + 1) - 1..at + 1, words.classes.exclaiming) => {
            false
        }
        // 养了条狗烦死了
        Role::Adjective if at == last && words.role(at + 1) == Role::Aspect && s.is_done() => false,
        Role::Adjective => at < last || head.len() > 1 || !verb.takes(Object::Name) && words.len(at) > 1,
        // 一室一厅 is a name, and 4分以上 still waits for one.
        Role::Amount | Role::Time => {
            at == head.start
                && (at < last
                    || !is_had
                        && words.before(at) != Role::De
                        && words.entity(at).is_some_and(|it| it.min() == it.max()))
        }
        Role::Mark => !matches!(words.folded(at), "(" | ")"),
        // 有户口 says nothing without its value.
        Role::Attribute => !is_had,
        // A complaint is had or looked up, and never done.
        Role::Term if at == last && words.stated_alone(at).is_some_and(Slot::is_health) => spec.task || spec.stative,
        Role::Place | Role::Person | Role::Term | Role::Space | Role::Determiner => true,
        _ => false,
    };
    head.len() <= MAX_HEAD_TOKENS && head.clone().all(fits)
}
