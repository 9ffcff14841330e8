//! Routes to running servers, kept until something happens that could change them. A failure is never kept, so a
//! server that was missing is used as soon as it is there.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use super::Project;
use crate::client::{Client, Launch};
use crate::config::{Marker, Server};
use crate::failure::Result;
use crate::workspace::roots::Bounds;
use crate::workspace::watcher::{Change, Feed, Kind};

/// Files of one language in one folder have one route for each list of claimants, which its first stands for.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub folder: PathBuf,
    pub language: String,
    pub first_claimant: String,
}

#[derive(Default)]
pub(super) struct Routes {
    feed: Option<Feed>,
    /// Rises each time that they are forgotten.
    revision: u64,
    clients: HashMap<Key, Weak<Client>>,
    /// By server id and root.
    cuts: HashMap<(String, PathBuf), Option<PathBuf>>,
}

impl Routes {
    fn forget(&mut self) {
        *self = Self { feed: self.feed.take(), revision: self.revision + 1, ..Self::default() };
    }
}

impl Project {
    /// For what the watcher cannot see, such as a program that a command has put on PATH.
    pub fn forget_routes(&self) {
        self.routes.lock().forget();
    }

    /// The route that is kept for a key, or else the one that `find` gives.
    pub(super) async fn remembered(
        &self,
        key: Key,
        find: impl Future<Output = Result<Arc<Launch>>>,
    ) -> Result<Arc<Launch>> {
        let before = self.with_routes(|routes| (routes.revision, routes.clients.get(&key).and_then(Weak::upgrade)));
        let (revision, kept) = before.unzip();
        if let Some(client) = kept.flatten().filter(|client| client.end().is_none()) {
            return Ok(client.launch.clone());
        }
        let launch = find.await?;
        if let Some(client) = self.live_clients().iter().find(|client| client.launch == launch) {
            self.with_routes(|routes| {
                if Some(routes.revision) == revision {
                    routes.clients.insert(key, Arc::downgrade(client));
                }
            });
        }
        Ok(launch)
    }

    /// The root that the working directory cuts a launch's project off from.
    pub fn cut_off(&self, launch: &Launch) -> Option<PathBuf> {
        let find = || {
            let inside = launch.root().join("file");
            let bounds = Bounds::new(&inside, &self.place.cwd, &self.place.home);
            bounds.cut_off(&launch.server.root_markers).filter(|_| launch.server.root_dir.is_none()).map(Path::to_owned)
        };
        let key = (launch.id.clone(), launch.root().to_owned());
        self.with_routes(|routes| routes.cuts.entry(key).or_insert_with(find).clone()).unwrap_or_else(find)
    }

    /// `None` while the watcher may have changes that it has not looked at.
    fn with_routes<T>(&self, work: impl FnOnce(&mut Routes) -> T) -> Option<T> {
        let mut routes = self.routes.lock();
        if routes.feed.is_none() {
            routes.feed = self.fleet.surroundings.watcher.try_listen();
        }
        if routes.feed.as_ref()?.try_take()?.iter().any(|(file, change)| self.may_reroute(file, *change)) {
            routes.forget();
        }
        Some(work(&mut routes))
    }

    /// Anything can but an edit of code, unless a marker goes by that file's text.
    fn may_reroute(&self, file: &Path, change: Change) -> bool {
        let is_it = |marker: &Marker| matches!(marker, Marker::Containing { file: name, .. } if file.ends_with(name));
        change.kind != Kind::Changed
            || !self.languages.is_code(file)
            || change.is_folder
            || self.config.servers.values().flat_map(Server::markers).any(is_it)
    }
}
