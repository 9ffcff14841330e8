//! The names below the watched roots, which turn "look at this path" into created, changed or deleted.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::events::Events;
use super::{Change, Kind};
use crate::path;
use crate::workspace::{Stamp, folders, identity, touched};

/// Past this many files and folders, deeper folders are not watched.
const MAX_ENTRIES: usize = 500_000;
/// The coarsest file times in use are FAT's.
const CLOCK_SLACK: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Tree {
    roots: BTreeSet<PathBuf>,
    folders: BTreeMap<PathBuf, Folder>,
    package_lists: BTreeSet<PathBuf>,
    /// Folders left out for the limit.
    cut: BTreeSet<PathBuf>,
    /// `None` once the system has refused a watch; then every catch-up compares the whole tree.
    events: Option<Events>,
    /// The changes of the catch-up under way. Outside one, what is listed was there before and is no change.
    found: Option<Vec<(PathBuf, Change)>>,
    /// The files and folders that are known.
    entries: usize,
}

struct Folder {
    identity: u64,
    listed: SystemTime,
    /// The files that were listed, as the components of one path: most folders never change, and this is all that they cost.
    names: PathBuf,
    /// Takes the names over at the first change. A file has a stamp only once it has been looked at.
    files: Files,
}

type Files = HashMap<Box<OsStr>, Option<Stamp>>;

impl Folder {
    fn files(&mut self) -> &mut Files {
        self.files.extend(std::mem::take(&mut self.names).iter().map(|name| (name.into(), None)));
        &mut self.files
    }

    fn names(&self) -> impl Iterator<Item = &OsStr> {
        self.names.iter().chain(self.files.keys().map(Box::as_ref))
    }
}

impl Tree {
    pub fn set_roots(&mut self, roots: BTreeSet<PathBuf>) {
        if self.roots.is_empty() {
            self.events = Events::new().ok();
        }
        let is_needed = |folder: &PathBuf| roots.iter().any(|root| folder.starts_with(root));
        let known = self.folders.keys().chain(&self.package_lists).chain(&self.cut);
        for folder in known.filter(|folder| !is_needed(folder)).cloned().collect::<Vec<_>>() {
            let dropped = self.drop_folder(&folder).map_or(0, |listing| listing.names().count() + 1);
            self.entries = self.entries.saturating_sub(dropped);
        }
        self.roots = roots;
        if let Some(events) = &mut self.events
            && (self.roots.is_empty() || events.set_roots(&self.roots).is_err())
        {
            self.events = None;
        }
        self.list_new_roots();
    }

    pub fn is_cut_below(&self, root: &Path) -> bool {
        self.cut.iter().any(|folder| folder.starts_with(root))
    }

    /// Whether it is certain, at no cost, that catching up would find nothing.
    pub fn is_quiet(&self) -> bool {
        self.events.as_ref().is_some_and(Events::is_quiet)
            && self.roots.iter().all(|root| self.folders.contains_key(root))
    }

    pub fn catch_up(&mut self) -> Vec<(PathBuf, Change)> {
        self.found = Some(Vec::new());
        match self.events.as_mut().and_then(Events::drain) {
            Some(paths) => {
                for path in &paths {
                    self.look_at(path);
                }
            }
            None => {
                for folder in self.folders.keys().cloned().collect::<Vec<_>>() {
                    self.compare(&folder);
                }
            }
        }
        self.list_new_roots();
        self.found.take().unwrap_or_default()
    }

    fn list_new_roots(&mut self) {
        for root in self.roots.iter().filter(|root| !self.folders.contains_key(*root)).cloned().collect::<Vec<_>>() {
            self.list(&root);
        }
    }

    fn note(&mut self, path: impl FnOnce() -> PathBuf, kind: Kind, is_folder: bool) {
        match kind {
            Kind::Created => self.entries += 1,
            Kind::Deleted => self.entries = self.entries.saturating_sub(1),
            Kind::Changed => {}
        }
        if let Some(found) = &mut self.found {
            found.push((path(), Change { kind, is_folder }));
        }
    }

    /// Something happened to this very name.
    fn look_at(&mut self, path: &Path) {
        let parent = path::folder(path);
        if self.package_lists.contains(parent) {
            if !folders::is_cache(path) {
                let is_scope = path::name(parent).starts_with('@');
                let list = if is_scope { path::folder(parent) } else { parent };
                self.note(|| list.to_owned(), Kind::Changed, true);
            }
            return;
        }
        if !self.folders.contains_key(parent) && !self.folders.contains_key(path) {
            return;
        }
        self.forget(path);
        let metadata = fs::symlink_metadata(path).ok();
        self.set_file(path, metadata.as_ref().filter(|metadata| !metadata.is_dir()));
        if metadata.is_some_and(|metadata| metadata.is_dir()) {
            self.list(path);
        }
    }

    fn set_file(&mut self, file: &Path, metadata: Option<&Metadata>) {
        let (Some(folder), Some(name)) = (self.folders.get_mut(path::folder(file)), file.file_name()) else { return };
        let kind = match metadata {
            Some(metadata) => match folder.files().insert(name.into(), Some(Stamp::new(metadata))) {
                Some(_) => Kind::Changed,
                None => Kind::Created,
            },
            None if folder.files().remove(name).is_some() => Kind::Deleted,
            None => return,
        };
        self.note(|| file.to_owned(), kind, false);
    }

    /// Adds a folder and all below it, nearest first, so that the limit cuts the deepest.
    fn list(&mut self, top: &Path) {
        let mut pending = VecDeque::from([top.to_owned()]);
        while let Some(folder) = pending.pop_front() {
            if self.folders.contains_key(&folder) {
                continue;
            }
            let is_root = self.roots.contains(&folder);
            if !is_root && folders::is_dependencies(&folder) {
                self.watch_packages(&folder);
                continue;
            }
            if !is_root && self.entries > MAX_ENTRIES {
                self.cut.insert(folder);
                continue;
            }
            let Ok(metadata) = fs::metadata(&folder) else { continue };
            // The watch comes first, so that nothing falls between it and the listing.
            self.watch(&folder);
            self.note(|| folder.clone(), Kind::Created, true);
            let (identity, listed) = (identity(&metadata), SystemTime::now());
            let mut listing = Folder { identity, listed, names: PathBuf::new(), files: Files::new() };
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push_back(entry.path());
                } else {
                    listing.names.push(entry.file_name());
                    self.note(|| entry.path(), Kind::Created, false);
                }
            }
            listing.names.shrink_to_fit();
            self.folders.insert(folder, listing);
        }
    }

    fn watch_packages(&mut self, dependencies: &Path) {
        for list in folders::package_lists(dependencies) {
            self.watch(&list);
            if self.package_lists.insert(list.clone()) {
                self.note(|| list, Kind::Changed, true);
            }
        }
    }

    fn watch(&mut self, folder: &Path) {
        if self.events.as_mut().is_some_and(|events| events.watch(folder).is_err()) {
            self.events = None;
        }
    }

    /// Removes a folder and all below it.
    fn forget(&mut self, top: &Path) {
        let from = (std::ops::Bound::Included(top), std::ops::Bound::Unbounded);
        let is_below = |folder: &&PathBuf| folder.starts_with(top);
        let folders = self.folders.range::<Path, _>(from).map(|(folder, _)| folder).take_while(is_below);
        let lists = self.package_lists.range::<Path, _>(from).take_while(is_below);
        for folder in folders.chain(lists).cloned().collect::<Vec<_>>() {
            for name in self.drop_folder(&folder).iter().flat_map(Folder::names) {
                self.note(|| folder.join(name), Kind::Deleted, false);
            }
            self.note(|| folder, Kind::Deleted, true);
        }
    }

    fn drop_folder(&mut self, folder: &Path) -> Option<Folder> {
        if let Some(events) = &mut self.events {
            events.unwatch(folder);
        }
        self.package_lists.remove(folder);
        self.cut.remove(folder);
        self.folders.remove(folder)
    }

    /// Finds a folder's changes with no help from events.
    fn compare(&mut self, folder: &Path) {
        let Some(known) = self.folders.get_mut(folder) else { return };
        if !fs::metadata(folder).is_ok_and(|metadata| metadata.is_dir() && identity(&metadata) == known.identity) {
            return self.look_at(folder);
        }
        let mut gone: BTreeSet<_> = known.files().keys().cloned().collect();
        let (mut changed, mut below) = (Vec::new(), Vec::new());
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            if metadata.is_dir() {
                below.push(entry.path());
                continue;
            }
            gone.remove(&*entry.file_name());
            let same = match known.files.get(&*entry.file_name()) {
                Some(Some(stamp)) => *stamp == Stamp::new(&metadata),
                Some(None) => touched(&metadata).is_some_and(|time| time + CLOCK_SLACK < known.listed),
                None => false,
            };
            changed.extend((!same).then(|| (entry.path(), metadata)));
        }
        self.watch(folder);
        for name in &gone {
            self.set_file(&folder.join(&**name), None);
        }
        for (file, metadata) in &changed {
            self.set_file(file, Some(metadata));
        }
        below.retain(|folder| !self.folders.contains_key(folder) && !self.cut.contains(folder));
        for folder in &below {
            self.list(folder);
        }
    }
}
