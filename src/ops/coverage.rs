//! Makes a server know every file of its root that may use a symbol. It would answer without them, and not say so.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::Range;

use super::places::Hit;
use super::target::Target;
use super::{Call, Operation, symbols};
use crate::client::Client;
use crate::failure::Result;
use crate::text::wording::{count, some_of};

/// They must all be open at once.
const MAX_STRAYS: usize = 3 * Client::BATCH;

/// `files` may mention the target's name. Gives whether any is outside the server's project.
pub async fn cover(call: &Call<'_>, client: &Arc<Client>, files: &[PathBuf], target: &Target) -> Result<bool> {
    symbols::load(call, client, files)?;
    let index = &client.launch.server.strategies.whole_only_with;
    let has_index = index.is_empty() || index.iter().any(|file| client.launch.root().join(file).exists());
    let mut strays = if has_index { client.strays(files).await } else { files.to_vec() };
    if strays.is_empty() {
        return Ok(false);
    }
    let name = target.name().to_owned();
    let mentioning = call.project.sources(move |sources| {
        strays.retain(|file| sources.mentions(file, &name));
        strays
    });
    let strays = mentioning.await.unwrap_or_default();
    if strays.len() > MAX_STRAYS && local_scope(call, target).await?.is_some() {
        return Ok(false);
    }
    let mut unread = Vec::new();
    // With no index, its diagnostics are the sign that it has read a file.
    for files in strays[..strays.len().min(MAX_STRAYS)].chunks(Client::BATCH).filter(|_| !has_index) {
        unread.extend(
            files.iter().zip(client.check(files).await).filter(|(_, checked)| checked.is_err()).map(|(file, _)| file),
        );
    }
    open(call, client, &strays, unread);
    Ok(!strays.is_empty())
}

/// Opens files that are outside the project, and names those that cannot be searched, `missed` among them.
pub fn open<'a>(call: &Call, client: &Client, strays: &'a [PathBuf], mut missed: Vec<&'a PathBuf>) {
    missed.extend(
        strays
            .iter()
            .enumerate()
            .filter(|(index, file)| *index >= MAX_STRAYS || client.open(file).is_err())
            .map(|(_, file)| file),
    );
    if !missed.is_empty() {
        let strategies = &client.launch.server.strategies;
        let wanted = strategies
            .whole_only_with
            .iter()
            .chain(&strategies.project_markers)
            .next()
            .map_or("configuration", String::as_str);
        let names = some_of(missed.iter().map(|file| call.project.display(file)), 3);
        call.incomplete(format!(
            "{} did not search {} that no {wanted} covers: {names}.",
            client.id(),
            count(missed.len(), "file")
        ));
    }
}

/// For a variable or parameter of a function, which nothing outside it can name, that function's extent.
pub async fn local_scope(call: &Call<'_>, target: &Target) -> Result<Option<Range>> {
    let definitions = target.ask(call, Operation::Definition).await?;
    let [definition] = &definitions[..] else { return Ok(None) };
    if definition.file() != Some(&target.file) || target.text.as_str()[..definition.offset(&target.text)].ends_with('.')
    {
        return Ok(None);
    }
    let at = definition.range.start;
    let outline = symbols::of_file(call, &target.client, &target.file).await?;
    let around = outline.iter().filter(|hit| hit.extent.is_some_and(|extent| extent.start <= at && at < extent.end));
    let (itself, holders): (Vec<_>, Vec<_>) = around.partition(|hit| hit.range.start == at);
    let is_a = |hit: &Hit, kinds: [&str; 2]| hit.symbol.as_ref().is_some_and(|symbol| kinds.contains(&symbol.kind));
    let function = holders.iter().find(|hit| is_a(hit, ["function", "method"])).and_then(|hit| hit.extent);
    Ok(function.filter(|_| itself.iter().all(|hit| is_a(hit, ["variable", "constant"]))))
}
