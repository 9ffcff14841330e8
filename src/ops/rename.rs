//! `rename` and `renameFile`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::TextEdit;
use serde_json::{Value, json};

use super::plan::Plan;
use super::target::Target;
use super::{Answer, Call, Operation, Request, coverage, places, siblings, symbols, unresolved, write};
use crate::client::{Client, items, value};
use crate::failure::{Result, Status};
use crate::fleet::Purpose;
use crate::path;
use crate::text::Text;
use crate::text::wording::one_line;
use crate::workspace::sources::MAX_FILES;

pub async fn symbol(call: &Call<'_>, request: &Request, target: &Target) -> Result<Answer> {
    let (client, old_name) = (&target.client, target.name());
    let new_name = request.new_name.as_deref().unwrap_or_default().trim();
    // TypeScript's servers would write it anyway.
    if call.project.languages.is_code(&target.file)
        && (new_name.contains(char::is_whitespace) || new_name.starts_with(char::is_numeric))
    {
        return Err(Status::BadInput
            .because(format!("`{}` is not a name: it has a space, or begins with a digit.", one_line(new_name, 80))));
    }
    let siblings = siblings::prepare(call, target).await?;
    // Asked at a use, tsserver renames only in that project and the declaration's.
    let is_same = |definition: &&Target| {
        definition.name() == old_name
            && definition.file.starts_with(client.launch.root())
            && !client.launch.server.strategies.project_markers.is_empty()
    };
    let mut params = siblings.definition.as_ref().filter(is_same).unwrap_or(target).params();
    params["newName"] = new_name.into();
    let edit = value(&client.request(&Operation::Rename.method(), params).await?);
    let mut elsewhere = siblings.ask(call, Operation::References).await?;
    if siblings.has_strays {
        elsewhere.extend(target.ask(call, Operation::References).await?);
    }

    let refuse = |file: &Path, why: &str| {
        Status::Error.because(format!("Nothing was written: {} {why}.", call.project.display(file)))
    };
    let replaced = |client: &Client, text: &Text, range: lsp_types::Range| {
        text.as_str()
            .get(text.offset(range.start, client.encoding())..text.offset(range.end, client.encoding()))
            .unwrap_or_default()
            .to_owned()
    };
    let inspect = |file: &Path, text: &Text, edits: &[TextEdit]| {
        if !text.has_plain_line_ends()
            && !edits.iter().all(|edit| replaced(client, text, edit.range).contains(old_name))
        {
            return Err(refuse(
                file,
                "has a lone CR or a Unicode line separator, and the server counts its lines differently",
            ));
        }
        if path::name(file).contains(".d.") && !call.project.visible().file(file) {
            return Err(refuse(file, "declares it, but is generated. The name in its source can be renamed"));
        }
        Ok(())
    };
    let mut plan = Plan::new(&call.project.place.cwd);
    write::add(&mut plan, client, &edit, inspect)?;

    // Another root's server takes the declaration for a library's, which it will not rename. Its uses are plain names.
    elsewhere.retain(|hit| !edit.is_null() && hit.file().is_some_and(|file| !plan.edits(file)));
    places::sort(&mut elsewhere);
    for hits in elsewhere.chunk_by(|a, b| a.source == b.source) {
        let (other, Some(file)) = (&hits[0].client, hits[0].file()) else { continue };
        let text = other.text(file).unwrap_or_default();
        let edits = hits
            .iter()
            .filter(|hit| replaced(other, &text, hit.range) == old_name)
            .map(|hit| TextEdit::new(hit.range, new_name.to_owned()));
        write::add(
            &mut plan,
            other,
            &json!({ "changes": { path::to_uri(file): edits.collect::<Vec<_>>() } }),
            |_, _, _| Ok(()),
        )?;
    }
    if !edit.is_null() && unresolved::may_hide_uses(target) {
        unresolved::name_missed(call, target, plan.ranges().collect()).await?;
    }
    write::finish(call, plan, request.apply, None).await
}

pub async fn file(call: &Call<'_>, request: &Request) -> Result<Answer> {
    let input = request
        .path
        .as_deref()
        .ok_or_else(|| Status::BadInput.because("renameFile needs `path`, a file or a folder."))?;
    let mut plan = Plan::new(&call.project.place.cwd);
    let named = call.project.resolve(input);
    if !named.exists() {
        return Err(Status::BadInput.because(format!("{} does not exist.", call.project.display(&named))));
    }
    let (from, to) = (
        plan.inside(&named, false)?,
        plan.inside(&call.project.resolve(request.new_name.as_deref().unwrap_or_default()), false)?,
    );
    Plan::new(&call.project.place.cwd).rename(&from, &to)?;

    let mut files = vec![from.clone()];
    if from.is_dir() {
        let mut visible = call.project.visible();
        visible.reveal(&from);
        files = visible.files(&from, MAX_FILES).unwrap_or_default();
        files.retain(|file| call.project.languages.is_code(file));
    }
    if files.is_empty() {
        return Err(Status::NoServer
            .because(format!("{} holds no code whose imports a server could update.", call.project.display(&from))));
    }
    for group in call.project.assign(files, Purpose::Answering, false).await {
        let client = call.client_of(&group.launch?).await?;
        let edit = import_edits(call, &client, &group.files, &from, &to).await?;
        write::add(&mut plan, &client, &edit, |_, _, _| Ok(()))?;
    }
    plan.rename(&from, &to)?;
    write::finish(call, plan, request.apply, None).await
}

async fn import_edits(
    call: &Call<'_>,
    client: &Arc<Client>,
    files: &[PathBuf],
    from: &Path,
    to: &Path,
) -> Result<Value> {
    client.open(&files[0])?;
    call.require(client, Operation::RenameFile).await?;
    if client.launch.server.strategies.renames_in_place && from.parent() != to.parent() {
        return Err(
            client.failure(Status::Unsupported, "can rename a file or folder, but not move it to another folder.")
        );
    }
    let names = [path::stem(from), path::module_name(from).into_owned()];
    let launch = client.launch.clone();
    let importers = call.project.sources(move |sources| {
        let is_ours = |file: &&PathBuf| file.starts_with(launch.root()) && launch.language(file).is_some();
        sources.candidates(names.iter().map(String::as_str)).filter(is_ours).cloned().collect::<Vec<_>>()
    });
    let importers = [files.to_vec(), importers.await.unwrap_or_default()].concat();
    symbols::load(call, client, &importers)?;
    let strays = client.strays(&importers).await;
    coverage::open(call, client, &strays, Vec::new());

    let method = Operation::RenameFile.method();
    if client.wraps_tsserver() {
        return client.tsserver_move(from, to).await;
    }
    let takes_folders =
        |offer: &Value| items(&offer["filters"]).iter().any(|filter| filter["pattern"]["matches"] == "folder");
    let moved = if client.with_offer(&method, takes_folders) == Some(true) { &[from.to_owned()] } else { files };
    let pairs = moved.iter().filter_map(|file| {
        Some(json!({ "oldUri": path::to_uri(file), "newUri": path::to_uri(&path::moved(file, from, to)?) }))
    });
    Ok(value(&client.request(&method, json!({ "files": pairs.collect::<Vec<_>>() })).await?))
}
