//! Which files a change can give new errors.
//!
//! It follows names, not imports: a file can only be affected if it mentions a name whose meaning
//! changed, and passes that on only through declarations that mention it. That needs no module
//! resolution, whose every gap would be a missed file, and it errs only toward checking too much.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::outline::{Family, Item, Span};
use crate::config::Languages;
use crate::path;
use crate::text::words::words;
use crate::workspace::binaries::Package;
use crate::workspace::sources::{Before, Sources};

/// After more changes than this, finding out costs more than checking everything.
const MAX_CHANGES: usize = 500;

/// The files that are affected by the changed ones, nearest first.
pub fn dependents(sources: &Sources, languages: &Languages, changes: &BTreeMap<PathBuf, Before>) -> Vec<PathBuf> {
    let families: BTreeSet<_> = changes.keys().filter_map(|file| Family::of(file, languages)).collect();
    let of_family = |family| {
        let mut search = Search {
            sources,
            languages,
            family,
            signals: Vec::new(),
            known: HashSet::new(),
            stars: HashSet::new(),
            everywhere: changes.len() > MAX_CHANGES,
        };
        let own = changes
            .iter()
            .filter(|(file, _)| changes.len() <= MAX_CHANGES && Family::of(file, languages) == Some(family));
        for (file, before) in own {
            search.start(file, before);
        }
        search.spread()
    };
    families.into_iter().flat_map(of_family).filter(|file| !changes.contains_key(file)).collect()
}

/// Something that other files may depend on has changed.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signal {
    what: What,
    module: Module,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum What {
    Name(String),
    /// Some name: it matters to those that take the module in as a whole.
    Part,
    /// Any name, or whether it exists.
    Whole,
}

/// How other files refer to a file.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Module {
    /// An import of it has one of these words. With none, it can be imported by any.
    words: Vec<String>,
    /// Files in here can use it without naming it.
    folder: Option<PathBuf>,
    /// And those below it.
    is_tree: bool,
}

impl Module {
    fn is_near(&self, file: &Path) -> bool {
        self.folder
            .as_ref()
            .is_some_and(|folder| if self.is_tree { file.starts_with(folder) } else { path::folder(file) == folder })
    }

    fn is_named_in(&self, mentioned: &FxHashSet<&str>) -> bool {
        self.words.iter().any(|word| mentioned.contains(&**word))
    }
}

struct Search<'a> {
    sources: &'a Sources,
    languages: &'a Languages,
    family: Family,
    signals: Vec<Signal>,
    known: HashSet<Signal>,
    /// The second module passes on all the names of the first.
    stars: HashSet<(Module, Module)>,
    everywhere: bool,
}

impl Search<'_> {
    fn start(&mut self, file: &Path, before: &Before) {
        let outline = |text: &crate::text::Text| self.family.outline(file, text.as_str());
        let (old, new) =
            (before.text().and_then(|text| outline(&text)), self.sources.text(file).and_then(|text| outline(&text)));
        let (Some(old), Some(new)) = (&old, &new) else {
            // A new Go file joins a package that was there before.
            let is_whole = self.family != Family::Go || !matches!(before, Before::Absent) && old.is_none();
            if is_whole {
                self.send(What::Whole, self.module(file));
            }
            for item in old.into_iter().chain(new).flatten().filter(|item| is_whole || item.span == Span::Names) {
                self.pass_on(file, &item);
            }
            return;
        };
        let operations = capture_diff_slices(Algorithm::Myers, old, new);
        let differences =
            operations.iter().map(|operation| operation.as_tag_tuple()).filter(|(tag, ..)| *tag != DiffTag::Equal);
        let changed: Vec<_> = differences.flat_map(|(_, was, is)| old[was].iter().chain(&new[is])).collect();
        self.taint(file, new, changed);
    }

    /// Passes on these items, and those of the file that build on them.
    fn taint<'i>(&mut self, file: &Path, items: &'i [Item], mut tainted: Vec<&'i Item>) {
        if tainted.is_empty() {
            return;
        }
        let mut users: HashMap<&str, Vec<&Item>> = HashMap::new();
        for item in items {
            for word in words(&item.surface).collect::<FxHashSet<_>>() {
                users.entry(word).or_default().push(item);
            }
        }
        let mut done = HashSet::new();
        while let Some(item) = tainted.pop() {
            if done.insert(std::ptr::from_ref(item)) {
                self.pass_on(file, item);
                tainted.extend(item.binds.iter().filter_map(|name| users.remove(&**name)).flatten());
            }
        }
    }

    fn pass_on(&mut self, file: &Path, item: &Item) {
        if item.span == Span::Names && item.exports.is_empty() {
            return;
        }
        let module = self.module(file);
        self.everywhere |= item.span == Span::Everywhere;
        // A TypeScript import can go through any alias, so it need not have the module's name.
        let origin = if self.family == Family::Script { Module::default() } else { module.clone() };
        for name in &item.exports {
            self.send(What::Name(name.clone()), origin.clone());
        }
        self.send(if item.span == Span::Names { What::Part } else { What::Whole }, module);
    }

    fn send(&mut self, what: What, module: Module) {
        let signal = Signal { what, module };
        if self.known.insert(signal.clone()) {
            let onward: Vec<_> =
                self.stars.iter().filter(|(from, _)| *from == signal.module).map(|(_, to)| to.clone()).collect();
            for module in onward {
                self.send(signal.what.clone(), module);
            }
            self.signals.push(signal);
        }
    }

    fn add_star(&mut self, from: &Module, to: Module) {
        if self.stars.insert((from.clone(), to.clone())) {
            let sent: Vec<_> =
                self.known.iter().filter(|sent| sent.module == *from).map(|sent| sent.what.clone()).collect();
            for what in sent {
                self.send(what, to.clone());
            }
        }
    }

    fn module(&self, file: &Path) -> Module {
        let (folder, stem) = (path::folder(file), path::stem(file));
        let is_package = self.family == Family::Go || path::is_entry(file);
        let mut names = vec![if is_package { path::name(folder).into_owned() } else { stem.clone() }];
        if self.family == Family::Go && folder.join("go.mod").exists() {
            names.clear();
        } else if self.family == Family::Script {
            // Other packages know an entry file by its package's name.
            let package = folder.ancestors().take(2).find_map(Package::at).filter(|package| {
                is_package || package.entry_points().iter().any(|entry| entry.file_stem() == file.file_stem())
            });
            names.extend(package.and_then(|package| package.field("name").rsplit('/').next().map(str::to_owned)));
            names.extend(is_package.then_some(stem));
        }
        let longest_word = |name: &String| words(name).max_by_key(|word| word.len()).map(str::to_owned);
        Module {
            words: names.iter().filter_map(longest_word).collect(),
            folder: is_package.then(|| folder.to_owned()),
            is_tree: self.family != Family::Go,
        }
    }

    fn spread(mut self) -> Vec<PathBuf> {
        let (sources, mut found, mut seen) = (self.sources, Vec::new(), HashSet::new());
        let (family, languages) = (self.family, self.languages);
        let is_kin = |file: &&PathBuf| Family::of(file, languages) == Some(family);
        while !self.signals.is_empty() && !self.everywhere {
            let signals = std::mem::take(&mut self.signals);
            let mut by_word: HashMap<&str, Vec<&Signal>> = HashMap::new();
            let mut by_place = Vec::new();
            for signal in &signals {
                match &signal.what {
                    What::Name(name) => by_word.entry(name).or_default().push(signal),
                    // Go has no way to use a package as a whole.
                    What::Part if family == Family::Go => {}
                    _ => {
                        for word in &signal.module.words {
                            by_word.entry(word).or_default().push(signal);
                        }
                        by_place.extend(signal.module.folder.is_some().then_some(signal));
                    }
                }
            }
            let wholes: Vec<_> = by_place.iter().filter(|signal| signal.what == What::Whole).collect();
            if by_word.is_empty() && wholes.is_empty() {
                break;
            }
            let nearby = sources
                .paths()
                .take_while(|_| !wholes.is_empty())
                .filter(|file| wholes.iter().any(|signal| signal.module.is_near(file)));
            let candidates: BTreeSet<_> =
                sources.candidates(by_word.keys().copied()).chain(nearby).filter(is_kin).collect();
            for file in candidates {
                if self.visit(file, &by_word, &by_place) && seen.insert(file) {
                    found.push(file.clone());
                }
            }
        }
        if self.everywhere {
            found.extend(sources.paths().filter(is_kin).filter(|file| seen.insert(file)).cloned());
        }
        found
    }

    /// Whether the signals affect a file. What it makes of them is sent on.
    fn visit(&mut self, file: &Path, by_word: &HashMap<&str, Vec<&Signal>>, by_place: &[&Signal]) -> bool {
        let text = self.sources.text(file).unwrap_or_default();
        let mentioned: FxHashSet<_> = words(text.as_str()).collect();
        let can_import =
            |module: &Module| module.words.is_empty() || module.is_near(file) || module.is_named_in(&mentioned);
        let named =
            mentioned.iter().filter_map(|word| by_word.get(word)).flatten().filter(|signal| can_import(&signal.module));
        let heard: Vec<&Signal> =
            named.chain(by_place.iter().filter(|signal| signal.module.is_near(file))).copied().collect();
        if heard.is_empty() {
            return false;
        }
        let Some(items) = self.family.outline(file, text.as_str()) else {
            self.send(What::Whole, self.module(file));
            return true;
        };

        let mut tainted = Vec::new();
        for item in &items {
            let surface: FxHashSet<_> = words(&item.surface).collect();
            let mut is_tainted = false;
            for Signal { what, module } in &heard {
                let imports = || module.is_named_in(&surface) || module.is_near(file) && item.imports_own_folder();
                match what {
                    What::Name(name) => is_tainted |= surface.contains(&**name),
                    _ if item.span == Span::Star && imports() => self.add_star(module, self.module(file)),
                    What::Part => is_tainted |= item.takes_module && imports(),
                    What::Whole => is_tainted |= imports(),
                }
            }
            tainted.extend(is_tainted.then_some(item));
        }
        let is_affected = !tainted.is_empty() || heard.iter().any(|signal| signal.what != What::Part);
        self.taint(file, &items, tainted);
        is_affected
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Folder;

    /// Replaces `old` by `new` in the first file, or with no `old` deletes it, and expects these dependents in order.
    fn check(files: &[(&str, &str)], old: &str, new: &str, expected: &[&str]) {
        let folder = Folder::new(files);
        let mut sources = Sources::of(&folder);
        let (name, text) = files[0];
        assert!(text.contains(old));
        match old {
            "" => std::fs::remove_file(folder.at(name)).unwrap(),
            _ => folder.write(name, &text.replace(old, new)),
        }
        let changes = sources.take_edits().code;
        let found = dependents(&sources, &Languages::new(&BTreeMap::new()), &changes);
        assert_eq!(
            found.iter().map(|file| path::display(file, &folder.path)).collect::<Vec<_>>(),
            expected,
            "{old} -> {new}"
        );
    }

    #[test]
    fn typescript() {
        let shapes = "import { unit } from './unit';\nconst hidden = 1;\nexport function area(w: number): number { return w * unit; }\n\
            export const inferred = () => hidden;\nexport default class { size(): number { return 2; } }\n";
        let files = [
            ("shapes.ts", shapes),
            ("barrel.ts", "export * from './shapes';"),
            ("alias.ts", "export { area as surface } from './barrel';"),
            (
                "caller.tsx",
                "import { surface } from '@x/any';\nexport function f(): number { return <b>{surface(1)}'</b>; }",
            ),
            ("far.ts", "import { f } from './caller'; f();"),
            ("value.ts", "import { inferred } from './barrel';\nexport const kept = inferred();"),
            ("value-user.ts", "import { kept } from './value'; kept + 1;"),
            ("whole.ts", "import * as all from './barrel'; use(all);"),
            ("default.ts", "import Any from './shapes'; new Any();"),
        ];
        check(&files, "w * unit", "w * oops", &[]);
        check(&files, "return 2", "return '2'", &[]);
        check(&files, "\nconst hidden", "\n// A note.\nconst hidden", &[]);
        check(&files, "w: number", "w: string", &["alias.ts", "caller.tsx", "whole.ts"]);
        check(&files, "hidden = 1", "hidden = ''", &["value.ts", "value-user.ts", "whole.ts"]);
        check(
            &files,
            "size()",
            "size(a)",
            &["barrel.ts", "default.ts", "alias.ts", "value.ts", "whole.ts", "caller.tsx", "value-user.ts"],
        );
        check(
            &files,
            "",
            "",
            &["alias.ts", "barrel.ts", "default.ts", "value.ts", "caller.tsx", "value-user.ts", "whole.ts"],
        );
        check(
            &[("g.d.ts", "export {}; declare global { var a: 1 }"), ("b.ts", "1"), ("c.py", "1")],
            "1 }",
            "2 }",
            &["b.ts"],
        );
        check(
            &[("a.js", "/** @param {string} s */\nexport function f(s) {}"), ("b.js", "f(1)")],
            "string",
            "number",
            &["b.js"],
        );
    }

    #[test]
    fn python() {
        let shapes = "import math\ndef area(w: int,\n) -> int:\n    \"\"\"Size.\nMore.\"\"\"\n    return w * 2\n\ndef inferred():\n    return 3\n\n\
            class Box:\n    def fill(self) -> None:\n        self.size = 4\n    def pure(self) -> int:\n        return 5\n";
        let files = [
            ("pkg/shapes.py", shapes),
            ("pkg/__init__.py", "from .shapes import *\n"),
            ("api.py", "from pkg import (Box,\n    area as surface)\ndef make() -> 'Box':\n    return Box()\n"),
            ("caller.py", "import api\nprint(api.surface(1))\n"),
            ("maker.py", "from api import make\nmake().size\n"),
            ("value.py", "from pkg.shapes import inferred\nprint(inferred())\n"),
            ("namesake.py", "import math\ndef area(): pass\n"),
        ];
        check(&files, "w * 2", "w * oops", &[]);
        check(&files, "return 5", "return ''", &[]);
        check(&files, "w: int", "w: str", &["api.py", "caller.py"]);
        check(&files, "return 3", "return ''", &["value.py", "api.py", "caller.py"]);
        check(&files, "size = 4", "size = ''", &["api.py", "caller.py", "maker.py"]);
    }

    #[test]
    fn go() {
        let shapes = "package shapes\nimport (\n\t\"fmt\"\n)\nconst (\n\tA, B = 1, 2\n)\ntype Box[T any] struct{}\n\
            func (b *Box[T]) Size() interface{} {\n\treturn `}`\n}\nfunc area(w int) int { return w }\n";
        let files = [
            ("shapes/a.go", shapes),
            ("shapes/b.go", "package shapes\nfunc other() { area(B) }\n"),
            ("api/api.go", "package api\nimport \"m/shapes\"\nfunc Make() shapes.Box[int] { panic(1) }\n"),
            ("user/user.go", "package user\nimport \"m/api\"\nfunc f() { api.Make().Size() }\n"),
            ("namesake/n.go", "package namesake\nfunc area() {}\n"),
        ];
        check(&files, "return w", "return oops", &[]);
        check(&files, "\"fmt\"\n", "\"fmt\"\n\t\"os\"\n", &[]);
        check(&files, "w int", "w string", &["shapes/b.go"]);
        check(&files, "1, 2", "1, 2.5", &["shapes/b.go"]);
        check(&files, "Size()", "Size(a int)", &["api/api.go", "user/user.go"]);
    }
}
