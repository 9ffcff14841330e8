//! What of a file other files can see: its top-level declarations, less the bodies that a declared signature hides.

mod go;
mod python;
mod script;

use std::path::Path;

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
}

/// How far a change to an item goes, besides its names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Span {
    #[default]
    Names,
    /// It passes on all of another module's names.
    Star,
    /// To all that import the file, by whatever name.
    Module,
    /// To files that do not import it, too.
    Everywhere,
}

impl Item {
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
    pub fn outline(self, file: &Path, text: &str) -> Option<Vec<Item>> {
        match self {
            Self::Script => script::outline(file, text),
            Self::Python => python::outline(text),
            Self::Go => go::outline(text),
        }
    }
}

/// The spans of `code` between line ends that are outside all brackets. `None` if the brackets do not balance.
fn logical_lines(code: &str) -> Option<Vec<std::ops::Range<usize>>> {
    let (mut lines, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (at, byte) in code.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'\n' if depth == 0 && !code[start..at].trim_end_matches('\r').ends_with('\\') => {
                lines.push(start..at);
                start = at + 1;
            }
            _ => {}
        }
    }
    lines.push(start..code.len());
    lines.retain(|line| !code[line.clone()].trim().is_empty());
    (depth == 0).then_some(lines)
}

/// The offsets of a byte where it stands outside all brackets.
fn outside_brackets(code: &str, wanted: u8) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    code.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_outside = depth == 0;
        depth += i32::from(matches!(byte, b'(' | b'[' | b'{')) - i32::from(matches!(byte, b')' | b']' | b'}'));
        (is_outside && byte == wanted).then_some(at)
    })
}

fn owned_words(text: &str) -> Vec<String> {
    crate::text::words::words(text).map(str::to_owned).collect()
}
