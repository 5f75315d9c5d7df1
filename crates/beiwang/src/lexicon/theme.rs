//! Themes: words that go together, by which a question finds memories that it does not name.
//!
//! They have their own automaton, so they have no say in how a message is read.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicU32, Ordering};

use foldhash::HashMap;
use serde::Deserialize;
use smallvec::SmallVec;

use super::{Entries, Finder, Lexicon, Place};
use crate::model::Sensitivity;
use crate::text::fold;
use crate::{Error, ErrorKind, Result, Str};

/// A `[themes.ID]` table. Tables with one id add up.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ThemeSpec {
    /// What users call it. These are not among its words unless they are listed there too.
    name: Entries,
    words: Entries,
    /// Word classes that it takes in, where their packs are loaded.
    classes: Entries,
    /// Longer words that hide one of its own: 岁月 for 岁.
    except: Entries,
    /// Wider themes that take in its words.
    within: Entries,
    /// Themes whose memories bear on a question of this one.
    draws: Entries,
    /// Themes whose memories any advice on this one must take into account.
    heeds: Entries,
    /// Whether advice on it has nothing to do with the body, whatever else the question names.
    impersonal: bool,
}

/// Indexes of themes. They hold only for the packs that are loaded, so store ids instead.
pub(crate) type ThemeSet = SmallVec<[u16; 8]>;

#[derive(Debug)]
pub(crate) struct Themes {
    finder: Finder,
    /// For each of the finder's words.
    by_word: Vec<Member>,
    catalogue: Catalogue,
    edition: u32,
}

#[derive(Debug)]
struct Member {
    len: usize,
    has_letters: bool,
    /// A word that only hides others has none.
    themes: ThemeSet,
}

/// The themes, without their words.
#[derive(Debug, Default)]
struct Catalogue {
    entries: Vec<Entry>,
    by_id: HashMap<Str, u16>,
    by_name: HashMap<Str, u16>,
}

#[derive(Debug, Default)]
struct Entry {
    id: Str,
    within: ThemeSet,
    draws: ThemeSet,
    heeds: ThemeSet,
    impersonal: bool,
}

impl Themes {
    /// Gathers the `[themes]` tables, the lists under `[cues.theme]`, and the class that has each theme's id.
    pub fn load(lexicon: &Lexicon) -> Result<Self> {
        let mut catalogue = Catalogue::default();
        let mut members = Members::default();
        let mut classes = Vec::new();
        for (id, spec, _) in &lexicon.themes {
            let theme = catalogue.add(id)?;
            catalogue.by_name.extend(folded(&spec.name).map(|name| (name, theme)));
            folded(&spec.words).for_each(|word| members.add(word, Some(theme)));
            folded(&spec.except).for_each(|word| members.add(word, None));
            classes.extend(folded(&spec.classes).filter_map(|name| Some((lexicon.class(&name)?, theme))));
        }
        if let Some(cues) = lexicon.class("theme") {
            for word in lexicon.words() {
                for id in word.values(cues) {
                    members.add(word.text.clone(), Some(catalogue.add(id)?));
                }
            }
        }
        classes
            .extend(catalogue.entries.iter().zip(0..).filter_map(|(entry, at)| Some((lexicon.class(&entry.id)?, at))));
        let taken_in = classes.iter().map(|&(class, _)| class).collect();
        for word in lexicon.words().iter().filter(|word| word.is_any(&taken_in)) {
            for &(_, theme) in classes.iter().filter(|(class, _)| word.is(*class)) {
                members.add(word.text.clone(), Some(theme));
            }
        }
        for (id, spec, place) in &lexicon.themes {
            catalogue.link(id, spec, place)?;
        }
        let finder = Finder::of(members.words.iter().map(|(word, _)| word.as_str()))?;
        let member = |(word, themes): (Str, ThemeSet)| Member {
            len: word.chars().count(),
            has_letters: word.contains(|c: char| c.is_ascii_lowercase()),
            themes,
        };
        let inherited: Vec<ThemeSet> = members.words.iter().map(|(word, own)| members.with_hidden(word, own)).collect();
        let by_word = members.words.into_iter().map(|(word, _)| word).zip(inherited).map(member).collect();
        static LOADS: AtomicU32 = AtomicU32::new(0);
        Ok(Self { finder, by_word, catalogue, edition: LOADS.fetch_add(1, Ordering::Relaxed) })
    }

    /// It is new with each load, so that nothing that was read by these packs need outlive them.
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// The themes of a folded text, each once, and then the wider ones that they lie within.
    pub fn of(&self, folded_text: &str) -> ThemeSet {
        self.widened(self.narrowly_of(folded_text))
    }

    /// Adds the wider themes that these lie within.
    pub fn widened(&self, mut themes: ThemeSet) -> ThemeSet {
        let mut done = 0;
        while let Some(&theme) = themes.get(done) {
            add_new(&mut themes, self.catalogue.entries[usize::from(theme)].within.iter().copied());
            done += 1;
        }
        themes
    }

    /// The themes without the wider ones, as suits a question: one about 妈妈 is not about the whole family.
    ///
    /// Of words that overlap only the leftmost and longest counts, and a Latin word never matches inside a longer one.
    pub fn narrowly_of(&self, folded_text: &str) -> ThemeSet {
        // The start, the end and the number of each word.
        let mut words = SmallVec::<[(usize, usize, usize); 32]>::new();
        self.finder.each(folded_text.chars(), |end, word| words.push((end - self.by_word[word].len, end, word)));
        words.sort_unstable_by_key(|&(start, end, _)| (start, Reverse(end)));
        let is_letter = LazyCell::new(|| folded_text.chars().map(|c| c.is_ascii_lowercase()).collect::<Vec<_>>());
        let splits_a_word = |at: usize| at > 0 && is_letter.get(at - 1..=at) == Some(&[true; 2]);
        let (mut themes, mut reached) = (ThemeSet::new(), 0);
        for &(start, end, word) in &words {
            if start >= reached {
                reached = end;
                let word = &self.by_word[word];
                if !(word.has_letters && (splits_a_word(start) || splits_a_word(end))) {
                    add_new(&mut themes, word.themes.iter().copied());
                }
            }
        }
        themes
    }

    /// Whether a folded name ends in a word of some theme. One character says too little.
    pub fn know(&self, folded_name: &str) -> bool {
        let (length, mut is_known) = (folded_name.chars().count(), false);
        self.finder.each(folded_name.chars(), |end, word| is_known |= end == length && self.by_word[word].len > 1);
        is_known
    }

    pub fn id(&self, theme: u16) -> &str {
        &self.catalogue.entries[usize::from(theme)].id
    }

    /// The theme with this id or this folded name. A slot's facts belong to the theme that has the slot's name.
    pub fn named(&self, word: &str) -> Option<u16> {
        self.catalogue.by_id.get(word).or_else(|| self.catalogue.by_name.get(word)).copied()
    }

    /// The other themes whose memories bear on a question of this one.
    pub fn draws(&self, theme: u16) -> &[u16] {
        &self.catalogue.entries[usize::from(theme)].draws
    }

    /// The themes that advice on these, or on the wider ones that they lie within, must take into account.
    pub fn heeded(&self, themes: ThemeSet) -> ThemeSet {
        let (themes, entry) = (self.widened(themes), |theme: &u16| &self.catalogue.entries[usize::from(*theme)]);
        // 跑步耳机 and 猫吃什么 are no matters of the user's body.
        let health = self.named(Sensitivity::Health.name()).filter(|_| themes.iter().any(|it| entry(it).impersonal));
        let is_of_the_body = |heeds: &ThemeSet| health.is_some_and(|it| self.widened(heeds.clone()).contains(&it));
        let mut heeded = ThemeSet::new();
        for heeds in themes.iter().map(|theme| &entry(theme).heeds).filter(|heeds| !is_of_the_body(heeds)) {
            add_new(&mut heeded, heeds.iter().copied());
        }
        heeded
    }
}

impl Catalogue {
    /// The index of `id`, which is new unless some pack has named it before.
    fn add(&mut self, id: &str) -> Result<u16> {
        if let Some(&theme) = self.by_id.get(id) {
            return Ok(theme);
        }
        let count = u16::try_from(self.entries.len() + 1)
            .map_err(|_| Error::new(ErrorKind::InvalidPack, format!("more than {} themes", u16::MAX)))?;
        self.entries.push(Entry { id: id.into(), ..Entry::default() });
        self.by_id.insert(id.into(), count - 1);
        Ok(count - 1)
    }

    fn link(&mut self, id: &str, spec: &ThemeSpec, place: &Place) -> Result<()> {
        let find = |id: &str| self.by_id.get(id).copied().ok_or_else(|| place.error(format_args!("no theme {id:?}")));
        let find_all = |ids: &Entries| ids.0.iter().map(|(id, _)| find(id)).collect::<Result<ThemeSet>>();
        let (theme, within, draws) = (find(id)?, find_all(&spec.within)?, find_all(&spec.draws)?);
        let heeds = find_all(&spec.heeds)?;
        let entry = &mut self.entries[usize::from(theme)];
        add_new(&mut entry.heeds, heeds);
        entry.impersonal |= spec.impersonal;
        add_new(&mut entry.within, within);
        add_new(&mut entry.draws, draws);
        Ok(())
    }
}

/// Each word once, with the themes that list it.
#[derive(Default)]
struct Members {
    words: Vec<(Str, ThemeSet)>,
    places: HashMap<Str, usize>,
}

impl Members {
    /// The themes of `word`, and with a closing 了 those of the word that it then hides. Other long words hide on
    /// purpose: 匀速运动 is no exercise.
    fn with_hidden(&self, word: &str, own: &ThemeSet) -> ThemeSet {
        let mut themes = own.clone();
        if let Some(&place) = word.strip_suffix('了').and_then(|stem| self.places.get(stem)).filter(|_| !own.is_empty())
        {
            add_new(&mut themes, self.words[place].1.iter().copied());
        }
        themes
    }

    fn add(&mut self, word: Str, theme: Option<u16>) {
        let place = *self.places.entry(word).or_insert_with_key(|word| {
            self.words.push((word.clone(), ThemeSet::new()));
            self.words.len() - 1
        });
        add_new(&mut self.words[place].1, theme);
    }
}

fn folded(entries: &Entries) -> impl Iterator<Item = Str> {
    entries.0.iter().map(|(word, _)| fold::<Str>(word)).filter(|word| !word.is_empty())
}

fn add_new(set: &mut ThemeSet, themes: impl IntoIterator<Item = u16>) {
    for theme in themes {
        if !set.contains(&theme) {
            set.push(theme);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::lexicon::Source;

    fn with_pack(pack: &'static str) -> Result<Lexicon> {
        let mut sources = Source::gather(&Settings::default())?;
        sources.push(Source::new("own.toml".into(), pack));
        Lexicon::compile(&sources)
    }

    fn load(pack: &'static str) -> Themes {
        Themes::load(&with_pack(pack).unwrap()).unwrap()
    }

    fn ids<'t>(themes: &'t Themes, text: &str) -> Vec<&'t str> {
        themes.of(&fold::<String>(text)).into_iter().map(|theme| themes.id(theme)).collect()
    }

    #[test]
    fn a_class_of_grammar_is_no_theme() {
        assert_eq!(ids(&load(""), "真的很严重"), [""; 0]);
    }

    fn bears_on(themes: &Themes, memory: &str, question: &str) -> bool {
        let held = themes.of(&fold::<String>(memory));
        let asked = themes.narrowly_of(&fold::<String>(question));
        asked.iter().chain(asked.iter().flat_map(|&theme| themes.draws(theme))).any(|theme| held.contains(theme))
    }

    #[test]
    fn a_memory_bears_on_a_question_that_shares_no_word_with_it() {
        let themes = load("");
        for (memory, question, near_miss) in [
            ("喜欢科幻", "推荐部电影", "推荐个路由器"),
            ("女儿上三年级", "买什么练习册", "买什么机油"),
            ("对花生过敏", "晚饭吃什么", "电脑开不了机"),
            ("不吃辣", "晚饭吃什么", "感冒吃什么药"),
            ("膝盖受过伤", "推荐个运动", "什么是匀速运动"),
            ("在杭州住", "周末去哪玩", "这个词怎么翻译"),
            ("我有抑郁症", "最近心情很差", "Python怎么读文件"),
            ("爸爸喜欢钓鱼", "我家人都有谁", "母亲该注意些什么"),
            ("我今年32岁", "我多大了", "这个文件有多大"),
            ("我是护士", "我是做什么工作的", "发动机的工作原理"),
        ] {
            assert!(bears_on(&themes, memory, question), "{memory} for {question}");
            assert!(!bears_on(&themes, memory, near_miss), "{memory} for {near_miss}");
        }
        assert!(!bears_on(&themes, "晚饭吃什么", "花粉过敏"), "a theme draws in one direction");
    }

    #[test]
    fn a_word_inside_a_longer_one_does_not_count() {
        let themes = load("");
        assert_eq!(ids(&themes, "猫和狗"), ["pet"]);
        assert_eq!(ids(&themes, "用Rust写"), ["programming"]);
        for text in ["熊猫", "岁月", "记住", "trust", "rusty", ""] {
            assert_eq!(ids(&themes, text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_word_that_is_done_has_the_themes_of_its_verb() {
        let themes = load("[cues.theme]\nkiln = '素烧'\nfinished = '素烧了 二手素烧'");
        assert_eq!(ids(&themes, "素烧了"), ["finished", "kiln"]);
        assert_eq!(ids(&themes, "二手素烧"), ["finished"]);
    }

    #[test]
    fn a_theme_is_found_by_its_id_or_name_and_holds_the_narrower_ones() {
        let themes = load("");
        for id in ["child", "family", "health", "medicine", "schedule"] {
            assert_eq!(themes.named(id).map(|theme| themes.id(theme)), Some(id));
        }
        assert_eq!(themes.named("健康"), themes.named("health"));
        assert_eq!(themes.named("布洛芬"), None);
        assert_eq!(ids(&themes, "波立维"), ["medicine", "health"]);
    }

    #[test]
    fn a_pack_adds_themes_and_adds_to_ours() {
        let themes = load("[words]\nkiln = '气窑'\n[cues.theme]\nkiln = '釉料 素烧'\npet = '蜜袋鼯'");
        assert_eq!(ids(&themes, "气窑"), ["kiln"]);
        assert_eq!(ids(&themes, "素烧蜜袋鼯"), ["kiln", "pet"]);
    }

    #[test]
    fn a_link_to_no_theme_is_an_error_with_its_line() {
        let error = Themes::load(&with_pack("\n[themes.kiln]\ndraws = 'glaze'").unwrap()).unwrap_err();
        assert!(error.to_string().contains("own.toml:2: no theme \"glaze\""), "{error}");
    }

    #[test]
    fn the_bundled_themes_have_names_of_their_own_and_classes_that_exist() {
        let lexicon = with_pack("").unwrap();
        let themes = Themes::load(&lexicon).unwrap();
        for (id, spec, _) in &lexicon.themes {
            assert!(!spec.name.0.is_empty(), "{id}");
            folded(&spec.name).for_each(|name| assert_eq!(themes.named(&name), themes.named(id), "{name}"));
            folded(&spec.classes).for_each(|class| assert!(lexicon.class(&class).is_some(), "{id}: {class}"));
        }
    }
}
