//! Spreads a change from file to file, in waves, until no declaration passes on anything new.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::digest::{Digest, Word};
use super::module::Module;
use crate::feedback::outline::{Family, Grain, Import, Item, Span};
use crate::text::Text;
use crate::workspace::sources::{Before, Sources};

/// Something that other files may depend on has changed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signal {
    what: What,
    module: Rc<Module>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum What {
    Name(String),
    /// A member of some class or type.
    Member(String),
    /// Some name: it matters to those that take the module in as a whole.
    Part,
    /// Any name, or whether it exists.
    Whole,
}

/// The signals of one wave.
#[derive(Default)]
struct Wave<'a> {
    by_word: FxHashMap<Word, Vec<&'a Signal>>,
    words: FxHashSet<&'a str>,
    /// Those that files near their module hear too.
    by_place: Vec<&'a Signal>,
}

/// What is kept of a file from one wave to the next.
struct Seen {
    words: Vec<Word>,
    /// Once it has heard a signal; `None` inside if it cannot be taken apart.
    digest: Option<Option<Digest>>,
}

pub struct Search<'a> {
    sources: &'a Sources,
    family: Family,
    grain: Grain,
    signals: Vec<Signal>,
    /// All that has been sent, by module.
    sent: FxHashMap<Rc<Module>, FxHashSet<What>>,
    /// For each module, those that pass on all its names.
    stars: FxHashMap<Rc<Module>, FxHashSet<Rc<Module>>>,
    modules: FxHashMap<PathBuf, Rc<Module>>,
    pub everywhere: bool,
}

impl<'a> Search<'a> {
    pub fn new(sources: &'a Sources, family: Family, grain: Grain) -> Self {
        let (signals, sent, stars, modules) = Default::default();
        Self { sources, family, grain, signals, sent, stars, modules, everywhere: false }
    }

    /// Sends what has changed in a file.
    pub fn start(&mut self, file: &Path, before: &Before) {
        let outline = |text: &Text| self.family.outline(file, text.as_str(), self.grain);
        let old = before.text().and_then(|text| outline(&text));
        match (old, self.sources.text(file).and_then(|text| outline(&text))) {
            (Some(old), Some(new)) => self.start_with_difference(file, &old, new),
            (old, new) => {
                // A new Go file joins a package that was there before.
                let is_whole = self.family != Family::Go || !matches!(before, Before::Absent) && old.is_none();
                if is_whole {
                    self.send_whole(file);
                }
                let is_named = |item: &Item| matches!(item.span, Span::Names | Span::Member);
                for item in old.into_iter().chain(new).flatten().filter(|item| is_whole || is_named(item)) {
                    self.pass_on(file, &item);
                }
            }
        }
    }

    fn start_with_difference(&mut self, file: &Path, old: &[Item], new: Vec<Item>) {
        let mut bound = Vec::new();
        for (tag, was, is) in capture_diff_slices(Algorithm::Myers, old, &new).iter().map(|step| step.as_tag_tuple()) {
            for item in old[was].iter().chain(&new[is]).filter(|_| tag != DiffTag::Equal) {
                self.pass_on(file, item);
                bound.extend(item.binds.iter().map(|name| Word::new(name)));
            }
        }
        if !bound.is_empty() {
            let mut digest = Digest::new(new);
            let users = bound.into_iter().flat_map(|word| digest.users(word)).collect();
            self.taint(file, &mut digest, users);
        }
    }

    /// The affected files among those that pass a test, nearest first. Past `budget` bytes of them, it gives them all.
    pub fn spread(mut self, mut budget: usize, is_wanted: impl Fn(&Path) -> bool) -> Vec<&'a PathBuf> {
        let (sources, mut found, mut is_found) = (self.sources, Vec::new(), FxHashSet::default());
        let mut seen: FxHashMap<&Path, Seen> = FxHashMap::default();
        while !self.signals.is_empty() && !self.everywhere {
            let signals = std::mem::take(&mut self.signals);
            let wave = self.wave(&signals);
            let wholes: Vec<_> = wave.by_place.iter().filter(|signal| signal.what == What::Whole).collect();
            let nearby = sources.paths().take_while(|_| !wholes.is_empty());
            let nearby = nearby.filter(|file| wholes.iter().any(|signal| signal.module.is_near(file)));
            let candidates = sources.candidates(wave.words.iter().copied()).chain(nearby);
            for file in candidates.filter(|file| is_wanted(file)).collect::<BTreeSet<_>>() {
                let read = || Seen { words: Word::all(sources.text(file).unwrap_or_default().as_str()), digest: None };
                if self.visit(file, seen.entry(file).or_insert_with(read), &wave) && is_found.insert(file) {
                    found.push(file);
                    budget = budget.saturating_sub(sources.size(file));
                }
                if budget == 0 {
                    self.everywhere = true;
                    break;
                }
            }
        }
        if self.everywhere {
            found.extend(sources.paths().filter(|file| is_wanted(file) && !is_found.contains(file)));
        }
        found
    }

    fn wave<'s>(&self, signals: &'s [Signal]) -> Wave<'s> {
        let mut wave = Wave::default();
        for signal in signals {
            let words = match &signal.what {
                What::Name(name) | What::Member(name) => std::slice::from_ref(name),
                // Go has no way to use a package as a whole.
                What::Part if self.family == Family::Go => &[],
                What::Part | What::Whole => {
                    wave.by_place.extend(signal.module.folder.is_some().then_some(signal));
                    &signal.module.words
                }
            };
            for word in words {
                wave.by_word.entry(Word::new(word)).or_default().push(signal);
                wave.words.insert(word);
            }
        }
        wave
    }

    /// Whether a wave affects a file. What the file makes of it is sent on.
    fn visit(&mut self, file: &Path, seen: &mut Seen, wave: &Wave) -> bool {
        let is_strict = self.is_strict();
        let is_named = |module: &Module| module.names().any(|word| seen.words.binary_search(&word).is_ok());
        let may_import =
            |module: &Module| is_strict || module.words.is_empty() || module.is_near(file) || is_named(module);
        let by_word = seen.words.iter().filter_map(|word| wave.by_word.get(word)).flatten();
        let by_place = wave.by_place.iter().filter(|signal| signal.module.is_near(file));
        let heard: Vec<_> = by_word.filter(|signal| may_import(&signal.module)).chain(by_place).collect();
        if heard.is_empty() {
            return false;
        }
        let outline = || self.family.outline(file, self.sources.text(file).unwrap_or_default().as_str(), self.grain);
        let Some(digest) = seen.digest.get_or_insert_with(|| outline().map(Digest::new)) else {
            self.send_whole(file);
            return true;
        };

        let (mut tainted, mut is_affected) = (Vec::new(), false);
        for Signal { what, module } in heard {
            match what {
                What::Name(name) if is_strict && !imports(digest, file, module, Word::new(name)) => continue,
                What::Name(name) => tainted.extend(digest.users(Word::new(name))),
                What::Member(name) => tainted.extend(digest.member_users(Word::new(name))),
                What::Part | What::Whole => {
                    for index in digest.importers(module, file) {
                        let item = &digest.items[index];
                        if item.span == Span::Star {
                            self.add_star(module, file);
                        } else if *what == What::Whole || item.takes_module {
                            tainted.push(index);
                        }
                    }
                }
            }
            is_affected |= *what != What::Part;
        }
        is_affected |= !tainted.is_empty();
        self.taint(file, digest, tainted);
        is_affected
    }

    /// Whether a name reaches only the files whose imports may be of its module.
    fn is_strict(&self) -> bool {
        self.family == Family::Script && self.grain == Grain::Fine
    }

    fn taint(&mut self, file: &Path, digest: &mut Digest, items: Vec<usize>) {
        for index in digest.taint(items) {
            self.pass_on(file, &digest.items[index]);
        }
    }

    fn pass_on(&mut self, file: &Path, item: &Item) {
        let (module, anywhere) = (self.module(file), Rc::<Module>::default());
        // A TypeScript import can go through any alias, so it need not have the module's name.
        let is_anywhere = item.span == Span::Global || self.family == Family::Script && !self.is_strict();
        for name in item.exports.iter().cloned() {
            match item.span {
                Span::Member => self.send(What::Member(name), &anywhere),
                _ => self.send(What::Name(name), if is_anywhere { &anywhere } else { &module }),
            }
        }
        self.everywhere |= item.span == Span::Everywhere;
        match item.span {
            Span::Member => {}
            Span::Names | Span::Global if item.exports.is_empty() => {}
            Span::Names | Span::Global => self.send(What::Part, &module),
            Span::Star | Span::Module | Span::Everywhere => self.send(What::Whole, &module),
        }
    }

    fn send_whole(&mut self, file: &Path) {
        let module = self.module(file);
        self.send(What::Whole, &module);
    }

    fn send(&mut self, what: What, module: &Rc<Module>) {
        if self.sent.entry(module.clone()).or_default().insert(what.clone()) {
            for onward in self.stars.get(module).cloned().unwrap_or_default() {
                self.send(what.clone(), &onward);
            }
            self.signals.push(Signal { what, module: module.clone() });
        }
    }

    fn add_star(&mut self, from: &Rc<Module>, file: &Path) {
        let to = self.module(file);
        if self.stars.entry(from.clone()).or_default().insert(to.clone()) {
            for what in self.sent.get(from).cloned().unwrap_or_default() {
                self.send(what, &to);
            }
        }
    }

    fn module(&mut self, file: &Path) -> Rc<Module> {
        self.modules.entry(file.to_owned()).or_insert_with(|| Rc::new(Module::of(file, self.family))).clone()
    }
}

/// Whether a file may take a name from a module: an import names the module, or is by a path that could be an alias of it.
fn imports(digest: &Digest, file: &Path, module: &Module, name: Word) -> bool {
    module.words.is_empty()
        || digest.importers(module, file).any(|index| digest.items[index].import.is_some())
        || digest.users(name).any(|index| digest.items[index].import == Some(Import::Aliased))
        || digest.items.iter().any(|item| item.import == Some(Import::AliasedWhole))
}
