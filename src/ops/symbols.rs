//! `documentSymbol` and `workspaceSymbol`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::try_join_all;
use lsp_types::Range;
use serde::Deserialize;
use serde_json::{Value, json};

use super::places::{self, Hit, Locator, Symbol, bare_name};
use super::target::Name;
use super::{Answer, Call, Operation, Request, lookup};
use crate::client::{Client, about, items, value};
use crate::failure::{Result, Status};
use crate::fleet::{Project, Purpose};
use crate::path;
use crate::text::wording::{nearest, one_line, some_of};
use crate::text::words::words;

/// LSP's symbol kinds, from 1.
const KINDS: [&str; 26] = [
    "file",
    "module",
    "namespace",
    "package",
    "class",
    "method",
    "property",
    "field",
    "constructor",
    "enum",
    "interface",
    "function",
    "variable",
    "constant",
    "string",
    "number",
    "boolean",
    "array",
    "object",
    "key",
    "null",
    "enumMember",
    "struct",
    "event",
    "operator",
    "typeParameter",
];

pub async fn outline(call: &Call<'_>, request: &Request) -> Result<Answer> {
    let file = call.file(request)?.0;
    let (client, _) = call.open(&file, request.operation).await?;
    let mut found = of_file(call, &client, &file).await?;
    match &request.query {
        Some(query) => found.retain(|hit| symbol(hit).name.to_lowercase().contains(&query.to_lowercase())),
        None => drop_locals(&mut found),
    }
    keep_kinds(request, &mut found)?;
    Ok(Answer::Outline(places::list(call, &found, call.limit(request.max_results)).await?))
}

pub async fn search(call: &Call<'_>, request: &Request) -> Result<Answer> {
    let query = request.query.as_deref().or(request.symbol.as_deref());
    let query =
        query.ok_or_else(|| Status::BadInput.because("workspaceSymbol needs `query`, a name or part of one."))?;
    let files = match request.path.as_deref().map(|input| call.project.real(input)).filter(|named| !named.is_dir()) {
        Some(file) => call.read(&file).map(|_| vec![file])?,
        None => likely_files(call.project, query).await?,
    };
    let clients = lookup::clients(call, call.project.assign(files, Purpose::Answering, false).await).await?;
    let (clients, unable): (Vec<_>, Vec<_>) =
        clients.into_iter().partition(|(client, _)| request.operation.is_offered_by(client));
    for (client, _) in unable {
        if clients.is_empty() {
            return Err(call.unsupported(&client, request.operation));
        }
        call.incomplete(format!("{} has no symbol search, so its files are left out.", client.id()));
    }
    clients.iter().try_for_each(|(client, files)| load(call, client, files))?;
    let mut found =
        try_join_all(clients.iter().map(|(client, _)| matching(call, client, query, false))).await?.concat();
    let mut visible = call.project.visible();
    let is_projects = |file: &Path| clients.iter().any(|(client, _)| file.starts_with(client.launch.root()));
    found.retain(|hit| {
        request.within.is_some() || hit.file().is_some_and(|file| is_projects(file) && visible.file(file))
    });
    keep_kinds(request, &mut found)?;
    places::narrow(call, request, &mut found)?;
    places::sort(&mut found);
    // When the list is cut, the closest names stay.
    let limit = call.limit(request.max_results);
    let lower = query.to_lowercase();
    found.sort_by_cached_key(|hit| {
        let name = bare_name(&symbol(hit).name).to_lowercase();
        (name != lower, !name.starts_with(&lower), !name.contains(&lower))
    });
    let shown = limit.min(found.len());
    found[..shown].sort_by_key(|hit| (hit.source.clone(), hit.range.start));
    let files = found.iter().map(|hit| &hit.source).collect::<std::collections::HashSet<_>>().len();
    Ok(Answer::Places(places::Listing { files, ..places::list(call, &found, limit).await? }))
}

/// A file of each part of the project that is loaded or holds the query in any case, so that no server starts for
/// nothing. If there is none, of every part: servers match loosely.
async fn likely_files(project: &Project, query: &str) -> Result<Vec<PathBuf>> {
    let query = bare_name(query).to_ascii_lowercase();
    let open: Vec<_> = project.live_clients().iter().flat_map(|client| client.open_files()).collect();
    let parts = project.parts().await.ok_or_else(lookup::too_wide)?;
    let files = project.sources(move |sources| {
        let holds = |file: &&PathBuf| {
            sources.text(file).is_some_and(|text| text.as_str().to_ascii_lowercase().contains(&query))
        };
        let speaker = |part: &Vec<PathBuf>| {
            open.iter().find(|file| part.binary_search(file).is_ok()).or_else(|| part.iter().find(holds)).cloned()
        };
        let files: Vec<_> = parts.iter().filter_map(speaker).collect();
        if files.is_empty() { parts.iter().map(|part| part[0].clone()).collect() } else { files }
    });
    files.await.ok_or_else(lookup::too_wide)
}

/// Has the server load the projects of these files. Some know none until a file is open.
pub fn load(call: &Call, client: &Client, files: &[PathBuf]) -> Result<()> {
    let skipped = client.load_projects(files, 2 * Client::BATCH);
    if !skipped.is_empty() {
        call.incomplete(format!(
            "Not loaded, for their number: {}.",
            some_of(skipped.iter().map(|folder| call.project.display(folder)), 10)
        ));
    }
    if let Some(first) = files.first()
        && client.open_files().is_empty()
    {
        client.open(first)?;
    }
    Ok(())
}

/// With `exact`, only symbols of that very name matter.
pub async fn matching(call: &Call<'_>, client: &Arc<Client>, query: &str, exact: bool) -> Result<Vec<Hit>> {
    let list = value(&client.request(&Operation::WorkspaceSymbol.method(), json!({ "query": query })).await?);
    let found = decode(call, client, "", &list);
    // The best matches come first, so exact ones are lost only if there was room for no other.
    let wanted = found.iter().filter(|hit| !exact || bare_name(&symbol(hit).name) == query).count();
    if client.launch.server.strategies.symbol_limit.is_some_and(|limit| wanted >= limit as usize) {
        call.incomplete(format!("{} stops at {wanted} symbols, so there may be more.", client.id()));
    }
    Ok(found)
}

/// A file's symbols in its order; none if the server has no outline.
pub async fn of_file(call: &Call<'_>, client: &Arc<Client>, file: &Path) -> Result<Vec<Hit>> {
    if !Operation::DocumentSymbol.is_offered_by(client) {
        return Ok(Vec::new());
    }
    client.open(file)?;
    let list = value(&client.request(&Operation::DocumentSymbol.method(), about(file)).await?);
    Ok(decode(call, client, &path::to_uri(file), &list))
}

fn decode(call: &Call, client: &Arc<Client>, uri: &str, list: &Value) -> Vec<Hit> {
    let (mut locator, mut hits, mut malformed) = (Locator::default(), Vec::new(), 0);
    let in_reverse = |list| {
        let mut list: Vec<&Value> = items(list).iter().collect();
        list.sort_by_cached_key(|item| std::cmp::Reverse(range_of(item).map(|range| range.start)));
        list.into_iter()
    };
    let mut pending: Vec<_> = in_reverse(list).map(|item| (item, None, 0)).collect();
    while let Some((item, container, depth)) = pending.pop() {
        malformed += usize::from(range_of(item).is_none() || !item["name"].is_string());
        if let Some(mut hit) = decode_item(&mut locator, client, uri, item) {
            if let Some(symbol) = &mut hit.symbol {
                symbol.depth = depth;
                symbol.container = symbol.container.take().or(container.map(name_text));
            }
            hits.push(hit);
        }
        pending.extend(in_reverse(&item["children"]).map(|child| (child, Some(&item["name"]), depth + 1)));
    }
    places::note_malformed(call, client, malformed);
    hits
}

fn name_text(name: &Value) -> String {
    one_line(name.as_str().unwrap_or_default(), 120)
}

fn range_of(item: &Value) -> Option<Range> {
    let range = item.get("selectionRange").or(item["location"].get("range")).or(item.get("range"));
    // A workspace symbol may give its file alone.
    range.map_or(item["location"].get("uri").map(|_| Range::default()), |range| Range::deserialize(range).ok())
}

/// A symbol in any of LSP's forms, hierarchy items included. `uri` is for those that name no file.
pub fn decode_item(locator: &mut Locator, client: &Arc<Client>, uri: &str, item: &Value) -> Option<Hit> {
    let uri = item["uri"].as_str().or(item["location"]["uri"].as_str()).unwrap_or(uri);
    let symbol = Symbol {
        name: name_text(item.get("name")?),
        kind: item["kind"].as_u64().and_then(|kind| KINDS.get(kind.checked_sub(1)? as usize)).unwrap_or(&"symbol"),
        container: Some(name_text(&item["containerName"])).filter(|container| !container.is_empty()),
        ..Symbol::default()
    };
    let extent = Range::deserialize(item.get("range").unwrap_or(&item["location"]["range"])).ok();
    Some(Hit { extent, symbol: Some(Box::new(symbol)), ..locator.hit(client, uri, range_of(item)?)? })
}

fn symbol(hit: &Hit) -> &Symbol {
    hit.symbol.as_deref().expect("every hit in this module is a symbol")
}

/// A qualifier can be the container, a part of the server's own name for it, or its module.
pub fn is_named(hit: &Hit, name: &Name) -> bool {
    let Symbol { name: own, container, .. } = symbol(hit);
    let is_qualified = |qualifier: &str| {
        let module =
            hit.file().into_iter().flat_map(|file| [file.file_stem(), path::folder(file).file_name()]).flatten();
        words(own).chain(container.iter().flat_map(|container| words(container))).any(|word| word == qualifier)
            || container.is_none() && module.into_iter().any(|part| part == qualifier)
    };
    // rust-analyzer lists `impl Parser` as a symbol.
    let is_block = own.starts_with("impl ") || own.starts_with("impl<");
    own == name.whole || !is_block && bare_name(own) == name.bare && name.qualifier.is_none_or(is_qualified)
}

/// Overloads, and a getter with its setter, are one symbol.
pub fn merge_overloads(hits: &mut Vec<Hit>) {
    hits.dedup_by_key(|hit| (hit.source.clone(), symbol(hit).container.clone(), symbol(hit).name.clone()));
}

/// What is declared inside a function is no part of a file's outline, unless it is a type or a function itself.
fn drop_locals(hits: &mut Vec<Hit>) {
    let mut function_depth = None;
    hits.retain(|hit| {
        let Symbol { kind, depth, .. } = *symbol(hit);
        function_depth = function_depth.filter(|outer| depth > *outer);
        let is_local = function_depth.is_some() && matches!(kind, "variable" | "constant" | "property");
        function_depth = function_depth.or(matches!(kind, "function" | "method" | "constructor").then_some(depth));
        !is_local
    });
}

fn keep_kinds(request: &Request, hits: &mut Vec<Hit>) -> Result<()> {
    let wanted = request.kinds.as_deref().unwrap_or_default();
    if let Some(unknown) = wanted.iter().find(|wanted| !KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(wanted))) {
        return Err(Status::BadInput.because(format!(
            "`{unknown}` is not a kind of symbol. The nearest are {}.",
            nearest(unknown, KINDS).join(", ")
        )));
    }
    hits.retain(|hit| wanted.is_empty() || wanted.iter().any(|kind| kind.eq_ignore_ascii_case(symbol(hit).kind)));
    Ok(())
}
