//! FSEvents and ReadDirectoryChangesW, through `notify`. Their events come late but in order, so
//! seeing the event for a file that we have just made proves that all earlier ones have come.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::{Condvar, Mutex};

use crate::path;

const COOKIE: &str = ".pi-lspconfig-sync-";
/// Past either of these, comparing the whole tree is the better way.
const PATIENCE: Duration = Duration::from_millis(500);
const MAX_PATHS: usize = 50_000;

pub struct Events {
    watcher: RecommendedWatcher,
    roots: BTreeSet<PathBuf>,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
}

#[derive(Default)]
struct Inbox {
    paths: BTreeSet<PathBuf>,
    cookies: BTreeSet<PathBuf>,
    lost: bool,
}

impl Inbox {
    fn receive(&mut self, event: notify::Result<Event>) {
        let Ok(event) = event else { return self.lost = true };
        self.lost |= event.need_rescan() || self.paths.len() > MAX_PATHS;
        let is_content = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        for path in event.paths {
            if path::name(&path).starts_with(COOKIE) {
                self.cookies.insert(path);
            // Windows reports a folder as modified whenever one of its entries is.
            } else if !(self.lost || event.kind.is_access() || is_content && path.is_dir()) {
                self.paths.insert(path);
            }
        }
    }
}

impl Events {
    pub fn new() -> io::Result<Self> {
        let inbox = Arc::new((Mutex::new(Inbox::default()), Condvar::new()));
        let shared = inbox.clone();
        let watcher = notify::recommended_watcher(move |event| {
            shared.0.lock().receive(event);
            shared.1.notify_all();
        });
        Ok(Self { watcher: watcher.map_err(io::Error::other)?, roots: BTreeSet::new(), inbox })
    }

    /// One recursive watch for each outermost root.
    pub fn set_roots(&mut self, roots: &BTreeSet<PathBuf>) -> io::Result<()> {
        let is_outermost = |root: &&PathBuf| !root.ancestors().skip(1).any(|above| roots.contains(above));
        let roots: BTreeSet<_> = roots.iter().filter(is_outermost).cloned().collect();
        for root in self.roots.difference(&roots) {
            let _ = self.watcher.unwatch(root);
        }
        for root in roots.difference(&self.roots) {
            self.watcher.watch(root, RecursiveMode::Recursive).map_err(io::Error::other)?;
        }
        // FSEvents starts a new stream for each new set of roots, and drops what happens in between.
        self.inbox.0.lock().lost |= !self.roots.is_empty() && self.roots != roots;
        self.roots = roots;
        Ok(())
    }

    pub fn watch(&mut self, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    pub fn unwatch(&mut self, _folder: &Path) {}

    /// An event may be on its way.
    pub fn is_quiet(&self) -> bool {
        false
    }

    /// The paths that something happened to, or `None` if events were lost.
    pub fn drain(&mut self) -> Option<BTreeSet<PathBuf>> {
        let leave_cookie = |root: &PathBuf| {
            // Other tools' watchers look away from `.git`.
            let folder = Some(root.join(".git")).filter(|git| git.is_dir()).unwrap_or_else(|| root.clone());
            tempfile::Builder::new().prefix(COOKIE).tempfile_in(folder).ok()
        };
        let cookies: Option<Vec<_>> = self.roots.iter().map(leave_cookie).collect();
        let is_behind =
            |inbox: &mut Inbox| cookies.iter().flatten().any(|cookie| !inbox.cookies.contains(cookie.path()));
        let mut inbox = self.inbox.0.lock();
        let late = self.inbox.1.wait_while_until(&mut inbox, is_behind, Instant::now() + PATIENCE).timed_out();
        let Inbox { paths, lost, .. } = std::mem::take(&mut *inbox);
        (cookies.is_some() && !late && !lost).then_some(paths)
    }
}
