//! `codeAction` and `organizeImports`: list, preview and apply.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::plan::Plan;
use super::{Answer, Call, Operation, Request, target, write};
use crate::client::{Client, Diagnostic, about, items, value};
use crate::config::{Diagnostics, Severity};
use crate::failure::{Result, Status};
use crate::path;
use crate::text::wording::one_line;
use crate::text::{Encoding, Text, words};

/// The most diagnostics whose fixes are asked for.
const MAX_DIAGNOSTICS: usize = 20;

#[derive(serde::Serialize)]
pub struct Action {
    pub number: usize,
    pub title: String,
    pub kind: String,
}

pub async fn run(call: &Call<'_>, request: &Request) -> Result<Answer> {
    let (file, text) = call.file(request)?;
    span(call, request, &file, &text)?;
    let (client, text) = call.open(&file, request.operation).await?;
    if request.operation == Operation::OrganizeImports {
        return match organizer(&client, &file, &text).await? {
            Some(action) => perform(call, &client, &action, request.apply).await,
            None => Ok(Answer::Nothing),
        };
    }

    let actions = available(call, request, &client, &file, &text).await?;
    let titles: Vec<_> = actions.iter().map(title).collect();
    let key = (file, request.line);
    let list = |indexes: Vec<usize>, ambiguous| {
        call.listings.lock().insert(key.clone(), titles.clone());
        let row = |index: usize| Action {
            number: index + 1,
            title: titles[index].clone(),
            kind: one_line(actions[index]["kind"].as_str().unwrap_or_default(), 60),
        };
        Ok(if indexes.is_empty() {
            Answer::Nothing
        } else {
            Answer::Actions { actions: indexes.into_iter().map(row).collect(), ambiguous }
        })
    };
    let Some(wanted) = &request.action else {
        if request.apply {
            call.note("Nothing was written: `action` says which one to apply.");
        }
        return list((0..titles.len()).collect(), false);
    };
    let listed = call.listings.lock().entry(key.clone()).or_insert_with(|| titles.clone()).clone();
    match pick(wanted, &listed, &titles)?[..] {
        [index] => perform(call, &client, &actions[index], request.apply).await,
        ref several => list(several.to_vec(), true),
    }
}

async fn organizer(client: &Client, file: &Path, text: &Text) -> Result<Option<Value>> {
    const KIND: &str = "source.organizeImports";
    let title = "Organize imports";
    if let Some(command) = &client.launch.server.strategies.organize_command {
        client.ready().await?;
        return Ok(Some(json!({ "title": title, "command": command, "arguments": [path::to_uri(file)] })));
    }
    if client.wraps_tsserver() {
        return Ok(Some(json!({ "title": title, "edit": client.tsserver_organize(file).await? })));
    }
    let found = ask(client, file, text, 0..text.as_str().len(), &[], Some(KIND)).await?;
    Ok(found.into_iter().find(|action| action["kind"].as_str().is_none_or(|kind| kind.starts_with(KIND))))
}

/// The indexes in `titles` that `wanted` can mean. A number counts in the list that the model saw.
fn pick(wanted: &Value, listed: &[String], titles: &[String]) -> Result<Vec<usize>> {
    let wanted = wanted.as_str().map_or_else(|| wanted.to_string(), |text| text.trim().to_owned());
    let by_number = wanted.parse::<usize>().ok().map(|number| listed.get(number.wrapping_sub(1)));
    let matching =
        |test: &dyn Fn(&String) -> bool| (0..titles.len()).filter(|&index| test(&titles[index])).collect::<Vec<_>>();
    let mut found = matching(&|title| Some(title) == by_number.unwrap_or(Some(&wanted)));
    if found.is_empty() && by_number.is_none() {
        found = matching(&|title| title.to_lowercase().contains(&wanted.to_lowercase()));
    }
    if found.is_empty() {
        let name = by_number.flatten().unwrap_or(&wanted);
        let hint =
            if titles.is_empty() { "There are none.".to_owned() } else { format!("There are: {}.", titles.join("; ")) };
        return Err(Status::BadInput.because(format!("There is no action \"{name}\" here now.")).hint(hint));
    }
    Ok(found)
}

/// The bytes that the request is about: a name, a point, a line or the file.
fn span(call: &Call, request: &Request, file: &Path, text: &Text) -> Result<std::ops::Range<usize>> {
    if request.symbol.is_none() && request.line.is_none() {
        return Ok(0..text.as_str().len());
    }
    let offset = target::locate(call, request, file, text)?.offsets[0];
    if request.symbol.is_some() || request.character.is_some() {
        return Ok(words::word_at(text.as_str(), offset));
    }
    let line = text.line_span(text.line_of(offset));
    Ok(line.end - text.as_str()[line.clone()].trim_start().len()..line.end)
}

async fn available(
    call: &Call<'_>,
    request: &Request,
    client: &Arc<Client>,
    file: &PathBuf,
    text: &Text,
) -> Result<Vec<Value>> {
    let span = span(call, request, file, text)?;
    let lines = text.point(span.start).line..=text.point(span.end).line;
    let mut diagnostics = Vec::new();
    if client.launch.server.strategies.diagnostics != Diagnostics::None {
        match client.check(std::slice::from_ref(file)).await.remove(0) {
            Ok(checked) => diagnostics = checked.diagnostics,
            Err(failure) if failure.outdated => return Err(failure),
            Err(failure) => call.note(format!("Fixes for errors may be missing. {}", failure.message)),
        }
    }
    diagnostics.retain(|diagnostic| lines.contains(&diagnostic.at.line));
    diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
    if diagnostics.iter().filter(|diagnostic| diagnostic.severity <= Severity::Warning).count() > MAX_DIAGNOSTICS {
        call.note(format!("These are for the first {MAX_DIAGNOSTICS} diagnostics; `line` reaches the others."));
    }
    diagnostics.truncate(MAX_DIAGNOSTICS);

    // Some offer a fix only right at its error, and call it a refactoring.
    let at_errors = diagnostics.iter().map(|diagnostic| {
        let offset = text.offset(diagnostic.at.position(), Encoding::Utf32);
        ask(
            client,
            file,
            text,
            offset..words::word_at(text.as_str(), offset).end,
            std::slice::from_ref(diagnostic),
            Some("quickfix"),
        )
    });
    let (fixes, others) = tokio::try_join!(try_join_all(at_errors), ask(client, file, text, span, &diagnostics, None))?;
    let mut actions = [fixes.concat(), others].concat();
    let is_whole_file = request.line.is_none() && request.symbol.is_none();
    let mut titles = std::collections::HashSet::new();
    actions.retain(|action| {
        let is_refactoring = action["kind"].as_str().is_some_and(|kind| kind.starts_with("refactor"));
        action["disabled"].is_null() && !(is_whole_file && is_refactoring) && titles.insert(title(action))
    });
    actions.sort_by_key(|action| {
        !action["kind"].as_str().is_none_or(|kind| kind.is_empty() || kind.starts_with("quickfix"))
    });
    Ok(actions)
}

async fn ask(
    client: &Client,
    file: &Path,
    text: &Text,
    span: std::ops::Range<usize>,
    diagnostics: &[Diagnostic],
    only: Option<&str>,
) -> Result<Vec<Value>> {
    let originals: Vec<_> = diagnostics.iter().filter_map(|diagnostic| diagnostic.original.as_deref()).collect();
    let mut context = json!({ "diagnostics": originals, "triggerKind": 1 });
    if let Some(only) = only {
        context["only"] = json!([only]);
    }
    let mut params = about(file);
    params["range"] = json!(text.range(span, client.encoding()));
    params["context"] = context;
    let list = value(&client.request(&Operation::CodeAction.method(), params).await?);
    Ok(items(&list).iter().filter(|action| action["title"].is_string()).cloned().collect())
}

fn title(action: &Value) -> String {
    one_line(action["title"].as_str().unwrap_or_default(), 200)
}

async fn perform(call: &Call<'_>, client: &Arc<Client>, action: &Value, apply: bool) -> Result<Answer> {
    let title = Some(title(action));
    let mut action = action.clone();
    if action["command"].is_string() {
        action = json!({ "command": action });
    } else if action["edit"].is_null() && client.supports("codeAction/resolve") {
        action = value(&client.request("codeAction/resolve", action).await?);
    }
    let plan = |edits: &[Value]| {
        let mut plan = Plan::new(&call.project.place.cwd);
        edits.iter().try_for_each(|edit| write::add(&mut plan, client, edit, |_, _, _| Ok(()))).map(|()| plan)
    };
    let has_edit = !action["edit"].is_null();
    let answer = write::finish(call, plan(items(&action["edit"]))?, apply, title.clone()).await?;
    // Beside an edit, a command that the server does not list is for an editor: to move the cursor, say.
    let command = Some(&action["command"])
        .filter(|command| command.is_object() && (!has_edit || client.has_command(&command["command"])));
    match (command, answer) {
        (None, answer) => Ok(answer),
        (Some(_), Answer::Nothing) if !apply => {
            call.note("The server makes this change by a command, which a preview does not run, so there is no diff.");
            Ok(Answer::Edit { title, files: Vec::new(), applied: false })
        }
        (Some(command), Answer::Nothing) => {
            write::finish(call, plan(&client.execute(command).await?)?, true, title).await
        }
        (Some(command), Answer::Edit { title, mut files, applied: true }) => {
            // The protocol has the command run on the edited text.
            let second = async { write::finish(call, plan(&client.execute(command).await?)?, true, None).await };
            match second.await {
                Ok(Answer::Edit { files: more, .. }) => files.extend(more),
                Ok(_) => {}
                Err(failure) => call.incomplete(format!(
                    "The edit was written, but the command that follows it failed. {}",
                    failure.message
                )),
            }
            Ok(Answer::Edit { title, files, applied: true })
        }
        (Some(_), answer) => Ok(answer),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_means_the_title_that_was_listed() {
        let strings = |titles: &[&str]| titles.iter().map(|title| title.to_string()).collect::<Vec<_>>();
        let (listed, now) = (strings(&["Import a", "Gone"]), strings(&["Import all", "Import a"]));
        let pick = |wanted: Value| pick(&wanted, &listed, &now).ok();
        assert_eq!([json!(1), json!("1"), json!("Import a")].map(pick), [Some(vec![1]), Some(vec![1]), Some(vec![1])]);
        assert_eq!(pick(json!("import")), Some(vec![0, 1]));
        assert_eq!([json!(2), json!(0), json!("x")].map(pick), [None, None, None]);
    }
}
