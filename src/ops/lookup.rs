//! Finding a symbol by its name alone, across the project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::try_join_all;

use super::places::{self, Hit};
use super::target::{Name, Resolved, Target};
use super::{Call, Operation, Request, symbols};
use crate::client::Client;
use crate::failure::{Result, Status};
use crate::fleet::{Group, Purpose};
use crate::text::wording::{count, some_of};
use crate::text::words;

/// With more files than this to look into, the server's own index is asked, if it has one.
const FEW_FILES: usize = 12;
const MAX_FILES: usize = 100;

pub async fn resolve(call: &Call<'_>, request: &Request, name: &Name<'_>) -> Result<Resolved> {
    let files = mentions(call, name.bare).await.ok_or_else(too_wide)?;
    let groups = call.project.assign(files, Purpose::Answering, false).await;
    let found = try_join_all(
        clients(call, groups).await?.iter().map(|(client, files)| declarations(call, client, files, name)),
    )
    .await?;
    let mut found = found.concat();
    places::sort(&mut found);
    symbols::merge_overloads(&mut found);
    match &found[..] {
        [] => {
            let hint = "For a local name or a dependency's, give the `path` of a file that uses it.";
            let caveats: String = call.caveats().iter().map(|caveat| format!(" {}", caveat.text)).collect();
            Err(Status::BadInput
                .because(format!("The project declares no symbol `{}`.{caveats}", name.whole))
                .hint(hint))
        }
        [only] => {
            call.require(&only.client, request.operation).await?;
            Target::at(only).map(Ok)
        }
        _ => places::list(call, &found, call.limit(request.max_results)).await.map(Err),
    }
}

pub fn too_wide() -> crate::failure::Failure {
    Status::BadInput
        .because("The working directory is the home folder, or too large to be one project.")
        .hint("`path` says which project is meant.")
}

/// The project's code files that hold a name.
pub async fn mentions(call: &Call<'_>, name: &str) -> Option<Vec<PathBuf>> {
    let name = name.to_owned();
    call.project
        .sources(move |sources| {
            sources.candidates([&*name]).filter(|file| sources.mentions(file, &name)).cloned().collect()
        })
        .await
}

/// The servers of a project-wide call. Those that it must do without are named; if that is all of them, it fails.
pub async fn clients(call: &Call<'_>, mut groups: Vec<Group>) -> Result<Vec<(Arc<Client>, Vec<PathBuf>)>> {
    groups.sort_by_key(|group| (group.launch.is_err(), std::cmp::Reverse(group.files.len())));
    let launches = groups.iter().filter_map(|group| group.launch.as_ref().ok());
    let skipped: Vec<_> = launches.skip(call.project.config.defaults.max_servers as usize).cloned().collect();
    if !skipped.is_empty() {
        let roots = skipped.iter().map(|launch| format!("{} ({})", call.project.display(launch.root()), launch.id));
        call.incomplete(format!("Skipped, past defaults.maxServers: {}.", some_of(roots, 10)));
        groups.retain(|group| !group.launch.as_ref().is_ok_and(|launch| skipped.contains(launch)));
    }
    let start = async |group: &Group| call.client_of(group.launch.as_ref().map_err(Clone::clone)?).await;
    let started = futures_util::future::join_all(groups.iter().map(start)).await;
    if let Some(Err(failure)) = started.first().filter(|_| started.iter().all(Result::is_err)) {
        return Err(failure.clone());
    }
    let mut clients = Vec::new();
    for (client, Group { files, .. }) in started.into_iter().zip(groups) {
        match client {
            Ok(client) => clients.push((client, files)),
            Err(failure) => {
                let names = some_of(files.iter().map(|file| call.project.display(file)), 2);
                call.incomplete(format!("Not searched: {names}. {}", failure.message));
            }
        }
    }
    Ok(clients)
}

async fn declarations(call: &Call<'_>, client: &Arc<Client>, files: &[PathBuf], name: &Name<'_>) -> Result<Vec<Hit>> {
    symbols::load(call, client, files)?;
    client.ready().await?;
    let has = |operation: Operation| operation.is_offered_by(client);
    let mut found = if has(Operation::WorkspaceSymbol) && (files.len() > FEW_FILES || !has(Operation::DocumentSymbol)) {
        symbols::matching(call, client, name.bare, true).await?
    } else {
        if files.len() > MAX_FILES {
            call.incomplete(format!(
                "{} has no symbol index; {MAX_FILES} of {} were searched.",
                client.id(),
                count(files.len(), "file")
            ));
        }
        let files = &files[..files.len().min(MAX_FILES)];
        if !has(Operation::DocumentSymbol) {
            call.require(client, Operation::Definition).await?;
            return Ok(try_join_all(files.iter().map(|file| definitions_in(call, client, file, name))).await?.concat());
        }
        try_join_all(files.iter().map(|file| symbols::of_file(call, client, file))).await?.concat()
    };
    found.retain(|hit| {
        symbols::is_named(hit, name) && hit.file().is_some_and(|file| files.iter().any(|own| own == file))
    });
    if found.len() < 2 || found.len() > MAX_FILES || !has(Operation::Definition) {
        return Ok(found);
    }
    // Servers list an import or a re-export as a symbol too. Its definition is elsewhere.
    let definitions =
        try_join_all(found.iter().map(async |hit| Target::at(hit)?.ask(call, Operation::Definition).await)).await?;
    let is_alias = |(hit, definitions): &(&Hit, &Vec<Hit>)| {
        let leads_to = |other: &Hit| {
            other.source != hit.source && definitions.iter().any(|definition| definition.source == other.source)
        };
        definitions.iter().all(|definition| definition.source != hit.source)
            && found.iter().any(leads_to)
            && hit.symbol.as_ref().is_some_and(|symbol| symbol.container.is_none())
    };
    Ok(found.iter().zip(&definitions).filter(|pair| !is_alias(pair)).map(|(hit, _)| hit.clone()).collect())
}

/// For a server that lists no symbols: where the name's first use in a file is defined.
async fn definitions_in(call: &Call<'_>, client: &Arc<Client>, file: &Path, name: &Name<'_>) -> Result<Vec<Hit>> {
    let text = client.open(file)?;
    let Some(offset) = words::occurrences(text.as_str(), name.bare).next() else { return Ok(Vec::new()) };
    let found =
        Target { client: client.clone(), file: file.to_owned(), text, offset }.ask(call, Operation::Definition).await?;
    let symbol = places::Symbol { name: name.bare.to_owned(), kind: "symbol", ..Default::default() };
    Ok(found.into_iter().map(|hit| Hit { symbol: Some(Box::new(symbol.clone())), ..hit }).collect())
}
