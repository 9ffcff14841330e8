//! Which files each `feedback.scope` checks, besides the changed ones.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::PathBuf;

use super::outline::Family;
use super::{namesakes, reach};
use crate::config::Scope;
use crate::fleet::Project;
use crate::workspace::sources::{Before, Sources};

/// A report waits for dependents of this many bytes, however unlikely, since they take little time.
const LITTLE: usize = 128 << 10;

#[derive(Default)]
pub struct Reached {
    /// Nearest first.
    pub likely: Vec<PathBuf>,
    pub remote: Vec<PathBuf>,
}

impl Reached {
    pub fn new(sources: &Sources, project: &Project, changes: &BTreeMap<PathBuf, Before>, scope: Scope) -> Self {
        if scope == Scope::Touched {
            return Self::default();
        }
        let languages = &project.languages;
        let (mut likely, mut remote) = (reach::dependents(sources, languages, changes), Vec::new());
        if scope == Scope::Workspace {
            let kind = |file: &PathBuf| {
                Family::of(file, languages).ok_or_else(|| languages.of(file).map(|language| &language.id))
            };
            let kinds: BTreeSet<_> = changes.keys().map(kind).collect();
            likely.extend(sources.paths().filter(|file| kinds.contains(&kind(file))).cloned());
            return Self { likely, remote };
        }
        let is_little = |files: &[PathBuf]| files.iter().map(|file| sources.size(file)).sum::<usize>() <= LITTLE;
        if !is_little(&likely) {
            remote = likely;
            likely = reach::likely(sources, languages, changes, &remote);
            let taken: HashSet<_> = likely.iter().collect();
            remote.retain(|file| !taken.contains(file));
        }
        if is_little(&remote) {
            likely.append(&mut remote);
        }
        likely.extend(namesakes::dependents(sources, project, changes, |file| sources.text(file)));
        Self { likely, remote }
    }
}
