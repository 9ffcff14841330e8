//! What of a file other files can see: its top-level declarations, less the bodies that a declared signature hides.

mod go;
mod python;
mod script;
mod script_surface;
mod stack;

use std::path::Path;

pub use self::stack::use_deep_stacks;
use crate::config::Languages;

/// Languages whose files can depend on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// TypeScript and JavaScript.
    Script,
    Python,
    Go,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Item {
    /// Its text, less what cannot matter outside it.
    pub surface: String,
    /// The names that it gives a meaning in its own file.
    pub binds: Vec<String>,
    /// The names by which other files can use it.
    pub exports: Vec<String>,
    pub span: Span,
    /// It takes in a module as a whole, so any change to that module is a change to it.
    pub takes_module: bool,
    /// It imports something, by such a path.
    pub import: Option<Import>,
    /// It lists members that other types must have, as an interface does.
    pub is_contract: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Import {
    Relative,
    /// A package's name, or an alias that could stand for any file.
    Aliased,
    /// The same, of all its names at once.
    AliasedWhole,
}

/// How closely an outline follows what shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    /// It holds all that can show.
    Coarse,
    /// It leaves out what seldom does. In Python and Go, a type's members are items of their own. Not so in TypeScript,
    /// where one member that an override no longer fits breaks every use of that subclass as its base.
    Fine,
}

/// How far a change to an item goes, besides its names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Span {
    #[default]
    Names,
    /// Its names are members of a type, which a file can use without importing it.
    Member,
    /// Its names need no import.
    Global,
    /// It passes on all of another module's names.
    Star,
    /// To all that import the file, by whatever name.
    Module,
    /// To files that do not import it, too.
    Everywhere,
}

impl Item {
    fn member(surface: String, names: Vec<String>) -> Self {
        Self { surface, exports: names, span: Span::Member, ..Self::default() }
    }

    /// `from "./"` and `from . import *` name no module.
    pub fn imports_own_folder(&self) -> bool {
        let specifier = self.surface.trim_end_matches([';', '"', '\'', '/', '*', ' ']);
        specifier.ends_with('.')
    }
}

impl Family {
    pub fn of(file: &Path, languages: &Languages) -> Option<Self> {
        match &*languages.of(file)?.id {
            "typescript" | "typescriptreact" | "javascript" | "javascriptreact" => Some(Self::Script),
            "python" => Some(Self::Python),
            "go" => Some(Self::Go),
            _ => None,
        }
    }

    /// `None` if the text cannot be taken apart.
    pub fn outline(self, file: &Path, text: &str, grain: Grain) -> Option<Vec<Item>> {
        match self {
            Self::Script => script::outline(file, text, grain),
            Self::Python => python::outline(text, grain),
            Self::Go => go::outline(text, grain),
        }
    }
}

/// Each byte, with the number of brackets that are open before it.
fn with_depths(code: &str) -> impl Iterator<Item = (u8, i32)> {
    code.bytes().scan(0, |depth, byte| {
        let before = *depth;
        *depth += i32::from(matches!(byte, b'(' | b'[' | b'{')) - i32::from(matches!(byte, b')' | b']' | b'}'));
        Some((byte, before))
    })
}

/// The offsets of a byte where it stands outside all brackets.
fn outside_brackets(code: &str, wanted: u8) -> impl Iterator<Item = usize> {
    with_depths(code).enumerate().filter_map(move |(at, found)| (found == (wanted, 0)).then_some(at))
}

/// The spans of `code` between line ends that are outside all brackets. `None` if the brackets do not balance.
fn logical_lines(code: &str) -> Option<Vec<std::ops::Range<usize>>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (at, (byte, depth)) in with_depths(&format!("{code}\n")).enumerate() {
        if depth < 0 {
            return None;
        }
        let is_continued = || at < code.len() && code[..at].trim_end_matches('\r').ends_with('\\');
        if byte == b'\n' && depth == 0 && !is_continued() {
            lines.extend(Some(start..at).filter(|line| !code[line.clone()].trim().is_empty()));
            start = at + 1;
        }
    }
    (start > code.len()).then_some(lines)
}

/// A surface that changes with the text, though none of its words is a use of a name.
fn as_one_word(text: &str) -> String {
    text.replace(|character| !crate::text::words::is_word(character), "_")
}

fn owned_words(text: &str) -> Vec<String> {
    crate::text::words::words(text).map(str::to_owned).collect()
}
