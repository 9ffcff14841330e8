//! Which language a file is in.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use globset::{Glob, GlobBuilder, GlobSet};
use once_cell::sync::Lazy;
use serde::Deserialize;

use super::is_glob;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    #[serde(skip)]
    pub id: String,
    /// Extensions, names and globs.
    pub files: Vec<String>,
    /// Comment openers.
    pub comments: Vec<String>,
    /// Configuration, markup or prose: nobody expects a server for it.
    pub data: bool,
}

static BUILT_IN: Lazy<Table> = Lazy::new(|| {
    let by_id: BTreeMap<String, Language> =
        serde_json::from_str(include_str!("languages.json")).expect("a test parses the languages");
    Table::new(by_id.into_iter().map(|(id, language)| Language { id, ..language }).collect())
});

/// The user's map over the built-in one.
#[derive(Debug)]
pub struct Languages {
    own: Table,
}

impl PartialEq for Languages {
    fn eq(&self, other: &Self) -> bool {
        let pairs =
            |table: &Table| table.languages.iter().map(|it| (it.id.clone(), it.files.clone())).collect::<Vec<_>>();
        pairs(&self.own) == pairs(&other.own)
    }
}

impl Languages {
    pub fn new(language_ids: &BTreeMap<String, String>) -> Self {
        let language = |(pattern, id): (&String, &String)| Language {
            id: id.clone(),
            files: vec![pattern.clone()],
            ..BUILT_IN.named(id).cloned().unwrap_or_default()
        };
        Self { own: Table::new(language_ids.iter().map(language).collect()) }
    }

    pub fn of(&self, path: &Path) -> Option<&Language> {
        self.own.of(path).or_else(|| BUILT_IN.of(path))
    }

    pub fn named(&self, id: &str) -> Option<&Language> {
        BUILT_IN.named(id).or_else(|| self.own.named(id))
    }

    pub fn is_code(&self, path: &Path) -> bool {
        self.of(path).is_some_and(|language| !language.data)
    }
}

#[derive(Debug)]
struct Table {
    languages: Vec<Language>,
    literal: HashMap<String, usize>,
    globs: GlobSet,
    /// The language of each glob.
    globbed: Vec<usize>,
}

impl Table {
    fn new(languages: Vec<Language>) -> Self {
        let (mut literal, mut patterns) = (HashMap::new(), Vec::new());
        for (index, language) in languages.iter().enumerate() {
            for file in &language.files {
                if is_glob(file) || file.contains('/') {
                    patterns.extend(name_glob(file).map(|glob| (glob, index)));
                } else {
                    literal.insert(file.clone(), index);
                }
            }
        }
        let (globs, globbed): (Vec<_>, _) = patterns.into_iter().unzip();
        Self { languages, literal, globs: GlobSet::new(globs).unwrap_or_default(), globbed }
    }

    fn named(&self, id: &str) -> Option<&Language> {
        self.languages.iter().find(|language| language.id == id)
    }

    /// A name wins over a glob, a glob over an extension, and a long extension over a short one.
    fn of(&self, path: &Path) -> Option<&Language> {
        let name = path.file_name()?.to_str().filter(|_| !self.languages.is_empty())?;
        let by_glob = || self.globs.matches(path).first().map(|&glob| &self.globbed[glob]);
        let by_extension = |name: &str| name.match_indices('.').find_map(|(at, _)| self.literal.get(&name[at..]));
        let index = self.literal.get(name).or_else(by_glob).or_else(|| by_extension(name));
        index.or_else(|| by_extension(&name.to_lowercase())).map(|&index| &self.languages[index])
    }
}

fn name_glob(pattern: &str) -> Option<Glob> {
    let pattern = format!("**/{}", pattern.trim_start_matches("./").trim_start_matches("**/"));
    GlobBuilder::new(&pattern).literal_separator(true).build().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_map_wins() {
        let own = [(".toy", "toy"), ("Toyfile", "toy"), ("legacy/*.ts", "toy"), (".d.py", "toy")];
        let languages = Languages::new(&own.map(|(pattern, id)| (pattern.to_owned(), id.to_owned())).into());
        let of = |path: &str| languages.of(Path::new(path)).map(|language| language.id.as_str());
        for path in ["/p/a.toy", "/p/Toyfile", "/p/legacy/a.ts", "/p/a.d.py", "/p/A.TOY"] {
            assert_eq!(of(path), Some("toy"), "{path}");
        }
        assert_eq!(of("/p/a.test.ts"), Some("typescript"));
        assert_eq!(of("/p/legacy/b.ts/a.py"), Some("python"));
        assert_eq!(of("/p/go.mod"), Some("gomod"));
        assert_eq!(of("/p/notes.qqq"), None);
    }

    #[test]
    fn no_file_pattern_has_two_languages() {
        let mut seen = HashMap::new();
        for language in &BUILT_IN.languages {
            for file in &language.files {
                assert_eq!(seen.insert(file, &language.id), None, "{file}");
            }
        }
    }
}
