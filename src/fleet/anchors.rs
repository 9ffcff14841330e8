//! Files of one language below the same nearest marker have the same route, which saves finding it for each.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Project;
use crate::config::{Marker, Server, is_glob};
use crate::path;

/// Sorted files that one server loads together.
pub type Parts = Arc<Vec<Vec<PathBuf>>>;

impl Project {
    /// The project's code by language, anchor and the folder below that. Kept until a file comes or goes.
    pub async fn parts(&self) -> Option<Parts> {
        let known = self.memory.lock().parts.clone();
        let revision = known.as_ref().map(|(revision, _)| *revision);
        let listed = self.sources(move |sources| {
            (revision != Some(sources.revision()))
                .then(|| (sources.revision(), sources.paths().cloned().collect::<Vec<_>>()))
        });
        let Some((revision, files)) = listed.await? else { return known.map(|(_, parts)| parts) };
        let (mut anchors, mut parts) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for file in files {
            let language = self.languages.of(&file).map_or("", |language| &language.id);
            let anchor = anchors.entry(language).or_insert_with(|| Anchors::new(self, language)).of(&file);
            let below = path::folder(&file).ancestors().find(|folder| folder.parent() == Some(&anchor)).map(Arc::from);
            parts.entry((language, below.unwrap_or(anchor))).or_default().push(file);
        }
        let parts = Arc::new(parts.into_values().collect::<Vec<_>>());
        self.memory.lock().parts = Some((revision, parts.clone()));
        Some(parts)
    }
}

/// For one language.
pub struct Anchors<'a> {
    cwd: &'a Path,
    /// The names that can make a route differ; `None` if any file's can.
    markers: Option<BTreeSet<&'a str>>,
    by_folder: HashMap<OsString, Arc<Path>>,
}

impl<'a> Anchors<'a> {
    pub fn new(project: &'a Project, language: &str) -> Self {
        let (cwd, claimants) = (&project.place.cwd, project.config.claimants(language));
        let servers = || claimants.iter().map(|(_, server)| *server);
        let markers = servers().flat_map(Server::markers).map(Marker::name).chain([".git", "node_modules"]).collect();
        let goes_by_markers = servers().all(|server| server.root_dir.is_none()) && !project.place.home.starts_with(cwd);
        Self { cwd, markers: goes_by_markers.then_some(markers), by_folder: HashMap::new() }
    }

    /// The same for files that have the same route.
    pub fn of(&mut self, file: &Path) -> Arc<Path> {
        if let Some(anchor) = self.by_folder.get(path::folder(file).as_os_str()) {
            return anchor.clone();
        }
        let Some(markers) = self.markers.as_ref().filter(|_| file.starts_with(self.cwd)) else { return file.into() };
        let folder = path::folder(file);
        let is_marked = || markers.iter().any(|marker| is_glob(marker) || folder.join(marker).exists());
        let anchor = if self.cwd.starts_with(folder) || is_marked() { folder.into() } else { self.of(folder) };
        self.by_folder.entry(folder.into()).or_insert(anchor).clone()
    }
}
