//! Without project references, other TypeScript packages know a symbol only by its built `.d.ts`.

use std::path::Path;

use super::places::Hit;
use super::target::Target;
use super::{Call, symbols};
use crate::client::Client;
use crate::path;
use crate::workspace::binaries::Package;
use crate::workspace::visible::Visible;
use crate::workspace::{blocking, folders, sources};

/// Where its package's built declarations have a definition.
pub async fn of(call: &Call<'_>, definition: &Target) -> Vec<Target> {
    let is_declarations =
        |file: &Path| [".d.ts", ".d.mts", ".d.cts"].iter().any(|ending| path::name(file).ends_with(ending));
    let (cwd, client) = (&call.project.place.cwd, &definition.client);
    let package = definition
        .file
        .ancestors()
        .take_while(|folder| folder.starts_with(cwd))
        .find_map(|folder| Some((folder, Package::at(folder)?)));
    let is_source = !is_declarations(&definition.file) && folders::dependencies_around(&definition.file, cwd).is_none();
    let Some((folder, package)) =
        package.filter(|_| is_source && !client.launch.server.strategies.project_markers.is_empty())
    else {
        return Vec::new();
    };

    let entries = package.entry_points().into_iter().map(|entry| path::folder(&entry).to_owned());
    let built: std::collections::BTreeSet<_> =
        entries.filter(|built| built != folder && !definition.file.starts_with(built)).collect();
    let files = blocking(move || {
        built
            .iter()
            .flat_map(|built| {
                Visible::new(built, Default::default()).files(built, sources::MAX_FILES).unwrap_or_default()
            })
            .collect::<Vec<_>>()
    });
    let stem = format!("{}.d.", definition.file.file_stem().unwrap_or_default().display());
    let mut files = files.await;
    files.retain(|file| is_declarations(file));
    // A bundler puts all declarations in one file.
    if files.iter().any(|file| path::name(file).starts_with(&stem)) {
        files.retain(|file| path::name(file).starts_with(&stem));
    }
    let place_of = async |file: &Path| -> Option<Vec<(Option<String>, Hit)>> {
        let mut found = symbols::of_file(call, client, file).await.ok()?;
        found.retain(|hit| hit.symbol.as_ref().is_some_and(|symbol| symbol.name == definition.name()));
        Some(
            found
                .into_iter()
                .map(|hit| (hit.symbol.as_ref().and_then(|symbol| symbol.container.clone()), hit))
                .collect(),
        )
    };
    let declared = place_of(&definition.file).await.unwrap_or_default();
    let Some((container, _)) = declared.iter().find(|(_, hit)| hit.offset(&definition.text) == definition.offset)
    else {
        return Vec::new();
    };
    let mut stand_ins = Vec::new();
    for file in files.iter().take(Client::BATCH) {
        let same = place_of(file).await.unwrap_or_default().into_iter().find(|(other, _)| other == container);
        stand_ins.extend(same.and_then(|(_, hit)| Target::at(&hit).ok()));
    }
    stand_ins
}
