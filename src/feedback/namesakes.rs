//! Likely dependents of a change in a language that we cannot take apart: the files that mention what it declared.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::outline::Family;
use crate::fleet::Project;
use crate::text::Text;
use crate::text::diff::{Fate, LineMap};
use crate::text::words::{code_only, words};
use crate::workspace::sources::{Before, Sources};

/// A word in more files than this is taken for a keyword.
const MAX_MENTIONS: usize = 50;
const MAX_NAMES: usize = 200;

/// `now` gives what a file has become.
pub fn dependents(
    sources: &Sources,
    project: &Project,
    changes: &BTreeMap<PathBuf, Before>,
    now: impl Fn(&Path) -> Option<Text>,
) -> BTreeSet<PathBuf> {
    let languages = &project.languages;
    let is_guessed = |file: &Path| Family::of(file, languages).is_none() && !project.may_check_project(file);
    let declared = changes.iter().filter(|(file, _)| is_guessed(file)).filter_map(|(file, before)| {
        let (language, now) = (languages.of(file).filter(|language| !language.data)?, now(file));
        let mut names = changed_names(&*before.text()?, now.as_ref().unwrap_or(&Text::default()), &language.comments);
        names.extend(file.file_stem().filter(|_| now.is_none()).map(|stem| stem.to_string_lossy().into_owned()));
        let kin: Vec<_> =
            project.config.claimants(&language.id).iter().flat_map(|(_, server)| &server.filetypes).collect();
        Some(names.into_iter().map(move |name| (name, kin.clone())))
    });
    let mut found = BTreeSet::new();
    for (name, kin) in declared.flatten().take(MAX_NAMES) {
        let is_kin = |file: &&PathBuf| {
            !changes.contains_key(*file) && languages.of(file).is_some_and(|language| kin.contains(&&language.id))
        };
        let files = sources.candidates([&*name]).filter(is_kin).filter(|file| sources.mentions(file, &name));
        let files: Vec<_> = files.take(MAX_MENTIONS + 1).cloned().collect();
        if files.len() <= MAX_MENTIONS {
            found.extend(files);
        }
    }
    found
}

/// The words that a changed line is the first to use, less a leading keyword. A name is declared before it is used.
fn changed_names(before: &Text, now: &Text, comments: &[String]) -> Vec<String> {
    let (map, code) = (LineMap::new(before.as_str(), now.as_str()), code_only(before.as_str(), comments));
    let (mut seen, mut names) = (HashSet::new(), Vec::new());
    for line in 0..before.line_count() {
        let text = &code[before.line_span(line)];
        let first_uses: Vec<_> = words(text)
            .filter(|word| seen.insert(*word) && !word.starts_with(|first: char| first.is_numeric()))
            .collect();
        if matches!(map.fate(line), Fate::Replaced(_)) {
            let keyword = text
                .trim_start()
                .split_once(' ')
                .filter(|(_, rest)| rest.starts_with(char::is_alphabetic))
                .map(|(word, _)| word);
            names.extend(first_uses.into_iter().filter(|word| Some(*word) != keyword).map(str::to_owned));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signature_declares_and_a_body_does_not() {
        let before = Text::new("// area\nint area(int w) {\n  return w * 2;\n}\n");
        let names =
            |old, new| changed_names(&before, &Text::new(&before.as_str().replace(old, new)), &["//".to_owned()]);
        assert_eq!(names("int w", "long w"), ["area", "w"]);
        assert_eq!(names("* 2", "* 3"), [""; 0]);
    }
}
