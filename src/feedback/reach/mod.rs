//! Which files a change can give new errors.
//!
//! It follows names, not imports: a file can only be affected if it mentions a name whose meaning
//! changed, and passes that on only through declarations that mention it. That needs no module
//! resolution, whose every gap would be a missed file, and it errs only toward checking too much.
//!
//! In a close-knit project that can be every file. A second, finer search then picks out those that a report waits for.

mod digest;
mod module;
mod search;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use self::search::Search;
use super::outline::{Family, Grain};
use crate::config::Languages;
use crate::workspace::sources::{Before, Sources};

/// After more changes than this, finding out costs more than checking everything.
const MAX_CHANGES: usize = 500;
/// A search gives up once it has found this many bytes of code, which is more than a server checks while a report waits.
const BUDGET: usize = 4 << 20;

type Changes = BTreeMap<PathBuf, Before>;

/// Every file that the changed ones can affect, nearest first.
pub fn dependents(sources: &Sources, languages: &Languages, changes: &Changes) -> Vec<PathBuf> {
    // Giving up has every file checked, so in a large project it must come later.
    search(sources, languages, changes, (Grain::Coarse, BUDGET.max(sources.total_size() / 4)), |_| true)
}

/// Those of the `dependents` that use what has changed, nearest first. The others are affected only in rare ways, as
/// when a class no longer fits a library's interface.
pub fn likely(sources: &Sources, languages: &Languages, changes: &Changes, dependents: &[PathBuf]) -> Vec<PathBuf> {
    let among: HashSet<&Path> = dependents.iter().chain(changes.keys()).map(PathBuf::as_path).collect();
    search(sources, languages, changes, (Grain::Fine, BUDGET), |file| among.contains(file))
}

fn search(
    sources: &Sources,
    languages: &Languages,
    changes: &Changes,
    (grain, budget): (Grain, usize),
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let families: BTreeSet<_> = changes.keys().filter_map(|file| Family::of(file, languages)).collect();
    let of_family = |family| {
        let is_kin = |file: &Path| Family::of(file, languages) == Some(family);
        let mut search = Search::new(sources, family, grain);
        if changes.len() > MAX_CHANGES {
            search.everywhere = true;
        } else {
            for (file, before) in changes.iter().filter(|(file, _)| is_kin(file)) {
                search.start(file, before);
            }
        }
        search.spread(budget, |file| is_wanted(file) && is_kin(file))
    };
    families.into_iter().flat_map(of_family).filter(|file| !changes.contains_key(*file)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path;
    use crate::testing::Folder;

    /// Replaces `old` by `new` in the first file, or with no `old` deletes it. Gives its dependents, and the likely ones.
    fn reach(files: &[(&str, &str)], old: &str, new: &str) -> [Vec<String>; 2] {
        let folder = Folder::new(files);
        let mut sources = Sources::of(&folder);
        let (name, text) = files[0];
        assert!(text.contains(old));
        match old {
            "" => std::fs::remove_file(folder.at(name)).unwrap(),
            _ => folder.write(name, &text.replace(old, new)),
        }
        let changes = sources.take_edits().code;
        let languages = Languages::new(&BTreeMap::new());
        let all = dependents(&sources, &languages, &changes);
        let likely = likely(&sources, &languages, &changes, &all);
        [all, likely].map(|files| files.iter().map(|file| path::display(file, &folder.path)).collect())
    }

    fn check(files: &[(&str, &str)], old: &str, new: &str, expected: &[&str]) {
        assert_eq!(reach(files, old, new)[0], expected, "{old} -> {new}");
    }

    fn check_likely(files: &[(&str, &str)], old: &str, new: &str, expected: &[&str]) {
        let [_, mut likely] = reach(files, old, new);
        likely.sort();
        assert_eq!(likely, expected, "{old} -> {new}");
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

    #[test]
    fn likely_in_typescript() {
        let shapes = "export function area(w: number): number { return w; }\nexport const unit: number = area(1);\n\
            export class Box {\n  /** Of it. */\n  side = 1;\n  size(): number { return 2; }\n  log() { print(3); }\n}\n";
        let files = [
            ("shapes.ts", shapes),
            ("index.ts", "export * as geometry from './shapes';"),
            ("aliased.ts", "import { area } from '#core'; area(1);"),
            ("grouped.ts", "import { geometry } from '.'; geometry.area(1);"),
            ("namesake.ts", "import { area } from './other'; area(1);"),
            ("unit.ts", "import * as all from './shapes'; all.unit;"),
            ("maker.ts", "import { Box } from './shapes';\nexport const make = (): Box => new Box();"),
            ("sizer.ts", "import { make } from './maker';\nmake().size();"),
            ("whole.ts", "import * as all from './shapes'; use(all);"),
        ];
        check_likely(&files, "w: number", "w: string", &["aliased.ts", "grouped.ts", "whole.ts"]);
        check_likely(&files, "size(): number", "size(): string", &["maker.ts", "sizer.ts", "whole.ts"]);
        for (old, new) in [("area(1)", "area(2)"), ("Of it", "Wide"), ("print(3)", "print(4)")] {
            check_likely(&files, old, new, &[]);
        }
    }

    #[test]
    fn a_search_that_gives_up_misses_no_file() {
        let large = format!("import {{ area }} from './a';\n/* {} */", " ".repeat(BUDGET / 3));
        let files =
            [("a.ts", "export const area = 1;"), ("b.ts", &*large), ("c.ts", &large), ("d.ts", &large), ("e.ts", "")];
        assert_eq!(reach(&files, "1", "''"), [["b.ts", "c.ts", "d.ts", "e.ts"]; 2]);
    }

    #[test]
    fn a_stray_character_hides_no_change_after_it() {
        for before in ["\u{1b}", "let x;\n§", "let x = 1 \u{200b}\n", "function f() { ¤ }"] {
            let text = format!("{before}\nexport const area = 2;");
            check(&[("a.ts", &text), ("b.ts", "import { area } from './a';")], "2", "'2'", &["b.ts"]);
        }
    }

    #[test]
    fn a_reference_directive_reaches_everywhere_only_when_it_changes() {
        let index = ("index.ts", "/// <reference path='./area.ts' />\nexport { area } from './a';");
        let (declaration, other) = (("a.ts", "export const area = 1;"), ("other.ts", "1"));
        check(&[declaration, index, other], "1", "2", &["index.ts"]);
        check(&[index, declaration, other], "./area", "./areas", &["a.ts", "other.ts"]);
    }

    #[test]
    fn likely_in_python() {
        let shapes = "__all__ = ['Box']\nclass Box:\n    def __init__(self, w: int):\n        wide = w\n        self.side = wide\n        log(3)\n\
            \x20   @property\n    def size(self) -> int:\n        return 5\n";
        let files = [
            ("shapes.py", shapes),
            ("maker.py", "if TYPE_CHECKING:\n    from shapes import Box\ndef make() -> 'Box': ...\n"),
            ("sizer.py", "from maker import make\ndef measured():\n    return make().size\n"),
            ("sized.py", "from sizer import measured\nmeasured() + 1\n"),
            (
                "contract.py",
                "from shapes import Box\nclass Sided(Protocol):\n    side: int\ndef fit(s: Sided) -> None: ...\n",
            ),
            ("fitter.py", "import contract, maker\ncontract.fit(maker.make())\n"),
        ];
        check_likely(&files, "-> int", "-> str", &["sized.py", "sizer.py"]);
        check_likely(&files, "wide = w", "wide = ''", &["contract.py", "fitter.py"]);
        check_likely(&files, "log(3)", "log(4)", &[]);
        check_likely(&files, "    @property", "    def more(self): ...\n    @property", &[]);
        let all = ["contract.py", "fitter.py", "maker.py", "sized.py", "sizer.py"];
        check_likely(&files, "w: int", "w: int, h: int", &all);
        check_likely(&files, "    @property", "    @abstractmethod\n    def more(self): ...\n    @property", &all);
    }

    #[test]
    fn likely_in_go() {
        let files = [
            ("shapes/a.go", "package shapes\ntype Box struct{}\nfunc (Box) Size() int { return 1 }\n"),
            ("api/api.go", "package api\nimport \"m/shapes\"\nfunc Make() shapes.Box { panic(1) }\n"),
            ("user/user.go", "package user\nimport \"m/api\"\nfunc f() { api.Make().Size() }\n"),
        ];
        check_likely(&files, "Size()", "Size(a int)", &["user/user.go"]);
    }
}
