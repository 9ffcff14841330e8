//! How other files refer to a file.

use std::path::{Path, PathBuf};

use super::digest::Word;
use crate::feedback::outline::Family;
use crate::path;
use crate::text::words::words;
use crate::workspace::binaries::Package;

#[derive(Default, PartialEq, Eq, Hash)]
pub struct Module {
    /// An import of it has one of these words. With none, it can be imported by any.
    pub words: Vec<String>,
    hashes: Vec<Word>,
    /// Files in here can use it without naming it.
    pub folder: Option<PathBuf>,
    /// And those below it.
    is_tree: bool,
}

impl Module {
    pub fn of(file: &Path, family: Family) -> Self {
        let (folder, stem) = (path::folder(file), path::stem(file));
        let is_package = family == Family::Go || path::is_entry(file);
        let mut names = vec![if is_package { path::name(folder).into_owned() } else { stem.clone() }];
        if family == Family::Go && folder.join("go.mod").exists() {
            names.clear();
        } else if family == Family::Script {
            // Other packages know an entry file by its package's name.
            let package = folder.ancestors().take(2).find_map(Package::at).filter(|package| {
                is_package || package.entry_points().iter().any(|entry| entry.file_stem() == file.file_stem())
            });
            names.extend(package.and_then(|package| package.field("name").rsplit('/').next().map(str::to_owned)));
            names.extend(is_package.then_some(stem));
        }
        let longest_word = |name: &String| words(name).max_by_key(|word| word.len()).map(str::to_owned);
        let words: Vec<_> = names.iter().filter_map(longest_word).collect();
        Self {
            hashes: words.iter().map(|word| Word::new(word)).collect(),
            words,
            folder: is_package.then(|| folder.to_owned()),
            is_tree: family != Family::Go,
        }
    }

    pub fn is_near(&self, file: &Path) -> bool {
        let holds =
            |folder: &PathBuf| if self.is_tree { file.starts_with(folder) } else { path::folder(file) == folder };
        self.folder.as_ref().is_some_and(holds)
    }

    pub fn names(&self) -> impl Iterator<Item = Word> {
        self.hashes.iter().copied()
    }
}
