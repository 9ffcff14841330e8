//! One watcher for every server. Nothing runs in the background: taking a feed's changes first
//! catches up with the system's events, so what is taken is all that has happened until now.

#[cfg_attr(target_os = "linux", path = "events_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "events_other.rs")]
mod events;
mod tree;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use self::tree::Tree;

/// The values are LSP's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Created = 1,
    Changed = 2,
    Deleted = 3,
}

/// A changed folder is a list of packages, such as `node_modules`, that gained or lost one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    pub kind: Kind,
    pub is_folder: bool,
}

pub type Changes = BTreeMap<PathBuf, Change>;

#[derive(Default)]
pub struct Watcher(Mutex<Shared>);

#[derive(Default)]
struct Shared {
    tree: Tree,
    /// Each feed's root, and what it has yet to take.
    feeds: HashMap<u64, (Option<PathBuf>, Changes)>,
    last_id: u64,
}

/// The changes since it was made or last taken from, under its own root and every other that is watched.
pub struct Feed {
    watcher: Arc<Watcher>,
    id: u64,
}

impl Watcher {
    /// Blocks while it lists a root that nobody watches yet.
    pub fn feed(self: &Arc<Self>, root: &Path) -> Feed {
        let mut shared = self.0.lock();
        shared.catch_up();
        let id = shared.add_feed(Some(root.to_owned()));
        shared.set_roots();
        Feed { watcher: self.clone(), id }
    }

    /// A feed with no root of its own. `None` if making one would take a wait.
    pub fn try_listen(self: &Arc<Self>) -> Option<Feed> {
        Some(Feed { id: self.0.try_lock()?.add_feed(None), watcher: self.clone() })
    }
}

impl Shared {
    fn add_feed(&mut self, root: Option<PathBuf>) -> u64 {
        self.last_id += 1;
        self.feeds.insert(self.last_id, (root, Changes::new()));
        self.last_id
    }

    fn take(&mut self, id: u64) -> Changes {
        self.feeds.get_mut(&id).map(|(_, pending)| std::mem::take(pending)).unwrap_or_default()
    }

    fn set_roots(&mut self) {
        self.tree.set_roots(self.feeds.values().filter_map(|(root, _)| root.clone()).collect());
    }

    fn catch_up(&mut self) {
        for (path, change) in self.tree.catch_up() {
            for (_, pending) in self.feeds.values_mut() {
                let kind = match (pending.get(&path).map(|earlier| earlier.kind), change.kind) {
                    (Some(Kind::Created), Kind::Changed) => Kind::Created,
                    (Some(Kind::Deleted), Kind::Created) if !change.is_folder => Kind::Changed,
                    (_, kind) => kind,
                };
                pending.insert(path.clone(), Change { kind, ..change });
            }
        }
    }
}

impl Feed {
    pub fn take(&self) -> Changes {
        let mut shared = self.watcher.0.lock();
        shared.catch_up();
        shared.take(self.id)
    }

    /// `None` if catching up would take a wait.
    pub fn try_take(&self) -> Option<Changes> {
        self.watcher.0.try_lock().filter(|shared| shared.tree.is_quiet()).map(|mut shared| shared.take(self.id))
    }

    /// Whether `take` would certainly give nothing. It never blocks.
    pub fn is_quiet(&self) -> bool {
        let has_taken_all = |shared: &Shared| shared.feeds.get(&self.id).is_some_and(|(_, pending)| pending.is_empty());
        self.watcher.0.try_lock().is_some_and(|shared| has_taken_all(&shared) && shared.tree.is_quiet())
    }

    /// Whether the root has more files than are watched.
    pub fn is_partial(&self) -> bool {
        let shared = self.watcher.0.lock();
        shared
            .feeds
            .get(&self.id)
            .and_then(|(root, _)| root.as_ref())
            .is_some_and(|root| shared.tree.is_cut_below(root))
    }
}

impl Drop for Feed {
    fn drop(&mut self) {
        let mut shared = self.watcher.0.lock();
        shared.feeds.remove(&self.id);
        shared.set_roots();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing::Folder;

    fn check(feed: &Feed, folder: &Folder, expected: &[&str]) {
        let row = |(path, change): (PathBuf, Change)| {
            format!("{:?} {}", change.kind, crate::path::display(&path, &folder.path))
        };
        assert_eq!(feed.take().into_iter().map(row).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn every_change_is_there_at_once() {
        let folder = Folder::new(&[("a", "1"), ("d/b", "1"), ("node_modules/p/i.js", "1")]);
        let feed = Arc::new(Watcher::default()).feed(&folder.path);
        folder.write("a", "2");
        folder.write("new/deep/c", "1");
        check(&feed, &folder, &["Changed a", "Created new", "Created new/deep", "Created new/deep/c"]);
        fs::rename(folder.at("d"), folder.at("c")).unwrap();
        check(&feed, &folder, &["Created c", "Created c/b", "Deleted d", "Deleted d/b"]);
        folder.write("c/b", "2");
        fs::remove_file(folder.at("a")).unwrap();
        check(&feed, &folder, &["Deleted a", "Changed c/b"]);
        folder.write("node_modules/p/i.js", "2");
        folder.write("node_modules/.cache/x", "1");
        check(&feed, &folder, &[]);
        folder.write("node_modules/q/i.js", "1");
        check(&feed, &folder, &["Changed node_modules"]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_feed_is_quiet_only_once_it_has_taken_every_change() {
        let (folder, watcher) = (Folder::new(&[("a", "1")]), Arc::new(Watcher::default()));
        let feeds = [(); 2].map(|()| watcher.feed(&folder.path));
        let quiet = || feeds.each_ref().map(Feed::is_quiet);
        let listener = watcher.try_listen().unwrap();
        let heard = || listener.try_take().map(|changes| changes.len());
        assert_eq!((quiet(), heard()), ([true, true], Some(0)));
        folder.write("a", "2");
        assert_eq!((quiet(), heard()), ([false, false], None));
        check(&feeds[0], &folder, &["Changed a"]);
        assert_eq!((quiet(), heard()), ([true, false], Some(1)));
    }

    #[test]
    fn an_overflow_loses_nothing() {
        let folder = Folder::new(&[("gone", "1"), ("kept", "1"), ("x", ""), ("y", "")]);
        let feed = Arc::new(Watcher::default()).feed(&folder.path);
        let mut noisy = ["x", "y"].map(|name| fs::File::create(folder.at(name)).unwrap());
        for turn in 0..20_000 {
            std::io::Write::write_all(&mut noisy[turn % 2], b"1").unwrap();
        }
        fs::remove_file(folder.at("gone")).unwrap();
        folder.write("kept", "2");
        folder.write("new/a", "1");
        check(
            &feed,
            &folder,
            &["Deleted gone", "Changed kept", "Created new", "Created new/a", "Changed x", "Changed y"],
        );
        folder.write("new/a", "2");
        check(&feed, &folder, &["Changed new/a"]);
    }

    #[test]
    fn a_root_is_watched_while_anyone_needs_it() {
        let folder = Folder::new(&[("a", "1"), ("sub/b", "1")]);
        let watcher = Arc::new(Watcher::default());
        let (inner, outer) = (watcher.feed(&folder.at("sub")), watcher.feed(&folder.path));
        drop(outer);
        folder.write("a", "2");
        folder.write("sub/b", "2");
        check(&inner, &folder, &["Changed sub/b"]);
        fs::remove_dir_all(folder.at("sub")).unwrap();
        check(&inner, &folder, &["Deleted sub", "Deleted sub/b"]);
        folder.write("sub/c", "1");
        check(&inner, &folder, &["Created sub", "Created sub/c"]);
    }
}
