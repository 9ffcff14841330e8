//! Makes a server know every file of its root that may use a symbol. It would answer without them, and not say so.

use std::path::PathBuf;
use std::sync::Arc;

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
    if strays.len() > MAX_STRAYS && is_local(call, target).await? {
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

/// Whether it is a variable or parameter of a function, which no other file can name.
async fn is_local(call: &Call<'_>, target: &Target) -> Result<bool> {
    let definitions = target.ask(call, Operation::Definition).await?;
    let [definition] = &definitions[..] else { return Ok(false) };
    let is_member = target.text.as_str()[..definition.offset(&target.text)].ends_with('.');
    if definition.file() != Some(&target.file) || is_member {
        return Ok(false);
    }
    let at = definition.range.start;
    let outline = symbols::of_file(call, &target.client, &target.file).await?;
    let around = outline.iter().filter(|hit| hit.extent.is_some_and(|extent| extent.start <= at && at < extent.end));
    let kinds: Vec<_> = around.filter_map(|hit| Some((hit.symbol.as_ref()?.kind, hit.range.start == at))).collect();
    let is_inside_function = kinds.iter().any(|(kind, is_itself)| !is_itself && ["function", "method"].contains(kind));
    Ok(is_inside_function
        && kinds.iter().all(|(kind, is_itself)| !is_itself || ["variable", "constant"].contains(kind)))
}
