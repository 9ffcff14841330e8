//! A symbol's uses in the other packages of a monorepo, which a server misses without saying so.

use std::path::{Path, PathBuf};

use futures_util::future::try_join_all;

use super::call::cut_off;
use super::places::Hit;
use super::target::Target;
use super::{Call, Operation, coverage, lookup, ports, stand_ins};
use crate::client::Client;
use crate::config::Members;
use crate::failure::Result;
use crate::fleet::{Group, Purpose};
use crate::path;
use crate::text::{Text, words};
use crate::workspace::binaries::Package;
use crate::workspace::visible::Visible;
use crate::workspace::{self, blocking, sources};

/// The places at which a symbol must also be asked about.
#[derive(Default)]
pub struct Siblings {
    targets: Vec<Target>,
    /// Files outside the project were opened, which a server may search but not edit.
    pub has_strays: bool,
    /// Known only where the symbol may be used in more than one project.
    pub definition: Option<Target>,
    /// Generated declaration files, which stand for the symbol in other packages but are no use of it.
    stand_ins: Vec<PathBuf>,
}

impl Siblings {
    pub async fn ask(&self, call: &Call<'_>, operation: Operation) -> Result<Vec<Hit>> {
        let able = self.targets.iter().filter(|target| operation.is_offered_by(&target.client));
        let mut hits = try_join_all(able.map(|target| target.ask(call, operation))).await?.concat();
        if !self.stand_ins.is_empty() {
            let mut visible = call.project.visible();
            hits.retain(|hit| {
                hit.file().is_some_and(|file| visible.file(file) && !self.stand_ins.iter().any(|own| own == file))
            });
        }
        Ok(hits)
    }

    pub fn targets(&self) -> &[Target] {
        &self.targets
    }
}

/// Has the target's server load every sub-project that mentions the name, and finds the other roots that may use it.
pub async fn prepare(call: &Call<'_>, target: &Target) -> Result<Siblings> {
    let (client, name) = (&target.client, target.name().to_owned());
    note_uses_above(call, client, &name).await;
    let strategies = &client.launch.server.strategies;
    let knows_all =
        strategies.project_markers.is_empty() && strategies.members.is_none() && strategies.whole_only_with.is_empty();
    if name.is_empty() || knows_all && !strategies.sees_other_roots {
        return Ok(Siblings::default());
    }
    let launch = client.launch.clone();
    let files = call.project.sources(move |sources| sources.likely(&name, |file| launch.language(file).is_some()));
    let mut groups = call.project.assign(files.await.unwrap_or_default(), Purpose::Answering, false).await;
    let own = groups
        .extract_if(.., |group| group.launch.as_ref() == Ok(&client.launch))
        .next()
        .map(|group| group.files)
        .unwrap_or_default();
    let mut siblings =
        Siblings { has_strays: coverage::cover(call, client, &own, target).await?, ..Siblings::default() };
    if strategies.members == Some(Members::Go) {
        siblings.targets = ports::uses(call, target, own.clone()).await?;
    }
    groups.retain(|_| strategies.sees_other_roots);
    let is_one_project = || {
        let mut folders: Vec<_> = own.iter().map(|file| (path::folder(file), file)).collect();
        folders.dedup_by_key(|(folder, _)| *folder);
        folders.iter().all(|(_, file)| client.project_of(file) == client.project_of(&target.file))
    };
    if groups.is_empty() && (strategies.project_markers.is_empty() || is_one_project()) {
        return Ok(siblings);
    }

    let definitions = target.ask(call, Operation::Definition).await?;
    let Some(definition) = definitions.first().filter(|hit| hit.file().is_some()).map(Target::at).transpose()? else {
        return Ok(siblings);
    };
    let mut origins = stand_ins::of(call, &definition).await;
    siblings.stand_ins = origins.iter().map(|origin| origin.file.clone()).collect();
    siblings.targets.extend(origins.clone());
    siblings.definition = Some(definition.clone());
    origins.push(definition.clone());
    groups.retain(|group| may_use(group, &definition));
    let others = lookup::clients(call, groups)
        .await
        .inspect_err(|failure| call.incomplete(format!("Another root may use it too. {}", failure.message)));
    for (other, files) in others.unwrap_or_default() {
        coverage::cover(call, &other, &files, target).await?;
        other.open(&files[0])?;
        for origin in &origins {
            siblings.targets.push(Target { client: other.clone(), text: other.open(&origin.file)?, ..origin.clone() });
        }
    }
    Ok(siblings)
}

/// Another root can use a symbol only if it holds it, or names the package or module that does.
fn may_use(group: &Group, definition: &Target) -> bool {
    let root = definition.client.launch.root();
    let folders =
        definition.file.ancestors().skip(1).take_while(|folder| folder.starts_with(root) || !root.starts_with(folder));
    let mut names: Vec<String> =
        definition.file.file_stem().map(|stem| stem.to_string_lossy().into_owned()).into_iter().collect();
    for folder in folders {
        names.extend([path::name(folder).into_owned(), path::name(folder).replace('-', "_")]);
        names.extend(Package::at(folder).map(|package| package.field("name").to_owned()));
    }
    names.retain(|name| !["src", "lib", "main", "index", "mod", "__init__"].contains(&&**name));
    let manifests = group
        .launch
        .iter()
        .flat_map(|launch| launch.server.root_markers.iter().map(|marker| launch.root().join(marker.name())));
    let users: Vec<_> = group.files.iter().filter(|file| mentions_any(file, &[definition.name()])).cloned().collect();
    users.contains(&definition.file)
        || !users.is_empty() && users.into_iter().chain(manifests).any(|file| mentions_any(&file, &names))
}

/// By the disk, since the file need not be the project's code.
fn mentions_any(file: &Path, names: &[impl AsRef<str>]) -> bool {
    let holds = |text: Text| names.iter().any(|name| words::mentions(text.as_str(), name.as_ref()));
    workspace::read(file, workspace::ANY_SIZE).is_ok_and(holds)
}

/// Where the working directory cuts the project short, the answer is whole only if the rest never mentions the name.
async fn note_uses_above(call: &Call<'_>, client: &Client, name: &str) {
    let Some(outer) = call.project.cut_off(&client.launch) else { return };
    let (top, cwd, launch, name) =
        (outer.clone(), call.project.place.cwd.clone(), client.launch.clone(), name.to_owned());
    let is_used = blocking(move || {
        let files = Visible::new(&top, Default::default()).files(&top, sources::MAX_FILES);
        files.is_none_or(|files| {
            files
                .iter()
                .any(|file| !file.starts_with(&cwd) && launch.language(file).is_some() && mentions_any(file, &[&name]))
        })
    });
    if is_used.await {
        call.incomplete(cut_off(&outer));
    }
}
