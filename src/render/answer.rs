//! The answers of the `lsp` tool.

use serde_json::{Value, json};

use super::{Page, Room, diagnostics};
use crate::failure::Status;
use crate::ops::{Answer, Context, FileChange, Listing, Place, Source};
use crate::text::wording::{clip, count, some_of};

const NARROW: &str = "`within` narrows it, and `maxResults` shows more.";
/// Past this, a preview is no longer read but only paid for.
const MAX_DIFF_BYTES: usize = 12_000;
const MAX_APPLIED_DIFF_BYTES: usize = 4000;

pub fn write(page: &mut Page, answer: Answer) {
    match answer {
        Answer::Places(listing) | Answer::Outline(listing) | Answer::Tree(_, listing) if listing.total == 0 => {
            nothing(page);
        }
        Answer::Nothing => nothing(page),
        Answer::Places(listing) => {
            if listing.total > 1 {
                page.line(format!("{} in {}", count(listing.total, noun(page)), count(listing.files, "file")));
            }
            by_file(page, &listing);
        }
        Answer::Outline(listing) => {
            page.line(format!("{} in {}", count(listing.total, "symbol"), source(page, &listing.rows[0].source)));
            rows(page, &listing, "`kinds` and `query` narrow it, and `maxResults` shows more.", |_, _, place| {
                format!("{}{} {}", indent(place), place.at, describe(place))
            });
        }
        Answer::Tree(root, listing) => {
            page.line(format!(
                "{} of {} ({}): {}",
                page.details.operation,
                describe(&root),
                position(page, &root),
                listing.total
            ));
            rows(page, &listing, NARROW, |page, _, place| {
                format!("{}{} {}", indent(place), position(page, place), describe(place))
            });
        }
        Answer::Ambiguous(listing) => {
            page.details.status = Status::Ambiguous;
            page.line(format!("{} have that name. Each of these is a target:", count(listing.total, "symbol")));
            rows(page, &listing, "A qualified name, such as `Class.method`, narrows it.", |page, _, place| {
                format!("{} {}", target(page, place), describe(place))
            });
        }
        Answer::Text(text) => {
            (page.details.result_count, page.details.payload) = (1, Some(json!({ "text": text })));
            page.line(text);
        }
        Answer::Context(context) => self::context(page, &context),
        Answer::Actions { actions, ambiguous } => {
            page.details.status = if ambiguous { Status::Ambiguous } else { Status::Success };
            page.details.result_count = actions.len();
            page.line(format!(
                "{}. `action`, a number or a title, previews one:",
                count(actions.len(), if ambiguous { "matching action" } else { "action" })
            ));
            let shown: Vec<_> =
                actions.iter().take_while(|action| page.row(format!("{}. {}", action.number, action.title))).collect();
            page.cut(shown.len(), actions.len(), "`line` narrows it.");
            page.details.payload = Some(json!({ "actions": shown }));
        }
        Answer::Edit { title, files, applied } => edit(page, title, &files, applied),
        Answer::Capabilities { root, operations, tried } => {
            let names: Vec<_> = operations.iter().map(ToString::to_string).collect();
            let untried = if tried { "" } else { ", catalog entry not tried" };
            page.line(format!(
                "{} (root {}{untried}) has: {}.",
                page.details.servers.join(", "),
                page.path(&root),
                names.join(", ")
            ));
            page.details.result_count = names.len();
            page.details.payload = Some(json!({ "root": page.path(&root), "operations": names, "tried": tried }));
        }
        Answer::Diagnostics(report) => diagnostics::write(page, &report),
    }
}

fn noun(page: &Page) -> &'static str {
    match &*page.details.operation {
        "references" => "reference",
        "definition" => "definition",
        "declaration" => "declaration",
        "typeDefinition" => "type definition",
        "implementation" => "implementation",
        "workspaceSymbol" | "documentSymbol" => "symbol",
        "incomingCalls" => "caller",
        "outgoingCalls" => "call",
        "supertypes" => "supertype",
        "subtypes" => "subtype",
        "rename" | "renameFile" | "organizeImports" => "change",
        "codeAction" => "applicable action",
        _ => "result",
    }
}

fn nothing(page: &mut Page) {
    page.details.status = Status::Empty;
    page.line(format!("{} found no {}s.", page.details.servers.join(" and "), noun(page)));
}

fn source(page: &Page, source: &Source) -> String {
    match source {
        Source::File(file) => page.path(file),
        // jdt://contents/rt.jar/java.lang/String.class?=long-handle
        Source::Uri(uri) => {
            match uri.strip_prefix("jdt://contents/").and_then(|rest| rest.split('?').next()?.split_once('/')) {
                Some((archive, class)) => format!(
                    "{} (in {archive})",
                    class.rsplit_once('.').map_or(class, |(name, _)| name).replace('/', ".")
                ),
                None => clip(uri, 300),
            }
        }
    }
}

fn position(page: &Page, place: &Place) -> String {
    format!("{}:{}", source(page, &place.source), place.at)
}

fn indent(place: &Place) -> String {
    "  ".repeat(place.symbol.as_ref().map_or(0, |symbol| symbol.depth.min(20)))
}

/// A symbol's kind and name, or a plain place's source.
fn describe(place: &Place) -> String {
    let Some(symbol) = &place.symbol else {
        return if place.text.contains('\n') { format!("\n{}", place.text) } else { place.text.clone() };
    };
    let container = symbol.container.as_ref().filter(|_| symbol.depth == 0).map(|container| format!(" in {container}"));
    let remark = symbol.remark.as_ref().map(|remark| format!(" ({remark})"));
    format!("{} {}{}{}", symbol.kind, symbol.name, container.unwrap_or_default(), remark.unwrap_or_default())
}

/// The parameters that name a place in a call.
fn target(page: &Page, place: &Place) -> Value {
    json!({ "path": source(page, &place.source), "line": place.at.line, "character": place.at.character })
}

fn location(page: &Page, place: &Place) -> Value {
    let mut location = target(page, place);
    location["text"] = place.text.as_str().into();
    if let Some(symbol) = &place.symbol {
        let more =
            json!({ "name": symbol.name, "kind": symbol.kind, "container": symbol.container, "depth": symbol.depth });
        location = crate::config::merge(&location, &more);
    }
    location
}

/// Writes the rows that fit, and the same ones as data.
fn rows(page: &mut Page, listing: &Listing, how: &str, row: impl Fn(&Page, usize, &Place) -> String) {
    let shown = listing
        .rows
        .iter()
        .enumerate()
        .take_while(|(index, place)| page.row(row(page, *index, place).trim_end().to_owned()))
        .count();
    page.details.result_count = listing.total;
    page.details.locations = Some(listing.rows[..shown].iter().map(|place| location(page, place)).collect());
    page.cut(shown, listing.total, how);
}

fn by_file(page: &mut Page, listing: &Listing) {
    rows(page, listing, NARROW, |page, index, place| {
        let is_beside = |other: usize| listing.rows.get(other).is_some_and(|other| other.source == place.source);
        match (is_beside(index.wrapping_sub(1)), is_beside(index + 1)) {
            (true, _) => format!("  {} {}", place.at, describe(place)),
            (false, true) => format!("{}\n  {} {}", source(page, &place.source), place.at, describe(place)),
            (false, false) => format!("{} {}", position(page, place), describe(place)),
        }
    });
}

fn context(page: &mut Page, context: &Context) {
    if let Some(hover) = &context.hover {
        page.line(hover);
    }
    if !context.definitions.is_empty() {
        let places: Vec<_> = context.definitions.iter().map(|place| position(page, place)).collect();
        page.line(format!("Defined at {}", places.join(", ")));
    }
    if let Some((source, left_out)) = &context.source {
        let more = if *left_out > 0 { format!("\n… {} more", count(*left_out, "line")) } else { String::new() };
        page.line(format!("```\n{}{more}\n```", clip(source, 8000)));
    }
    let mut uses = Vec::new();
    if let Some(files) = &context.uses {
        page.line(match files.iter().map(|(_, lines)| lines.len()).sum() {
            0 => "No uses".to_owned(),
            uses => format!("{} in {}", count(uses, "use"), count(files.len(), "file")),
        });
        for (file, lines) in files.iter().take(context.limit) {
            let mut distinct = lines.clone();
            distinct.dedup();
            if !page.row(format!(
                "  {}: {} (line {})",
                source(page, file),
                lines.len(),
                some_of(distinct.iter().map(u32::to_string), 6)
            )) {
                break;
            }
            uses.push(json!({ "path": source(page, file), "count": lines.len() }));
        }
        page.cut(uses.len(), files.len(), NARROW);
    }
    page.details.result_count = 1;
    page.details.locations = Some(context.definitions.iter().map(|place| location(page, place)).collect());
    page.details.payload = Some(
        json!({ "hover": context.hover, "source": context.source.as_ref().map(|(source, _)| source), "uses": uses }),
    );
}

fn edit(page: &mut Page, title: Option<String>, files: &[FileChange], applied: bool) {
    let edits: usize = files.iter().map(|file| file.edits).sum();
    let (edited, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.from == file.to);
    let parts = [
        (!edited.is_empty()).then(|| {
            format!("{} in {}", count(edited.iter().map(|file| file.edits).sum(), "edit"), count(edited.len(), "file"))
        }),
        (!others.is_empty()).then(|| count(others.len(), "file operation")),
    ];
    let summary = title.iter().cloned().chain(parts.into_iter().flatten()).collect::<Vec<_>>().join(", ");
    page.line(if applied {
        format!("Applied: {summary}.")
    } else {
        format!("Preview, nothing written: {summary}. `apply: true` writes it.")
    });

    let (mut room, mut listed) = (Room(if applied { MAX_APPLIED_DIFF_BYTES } else { MAX_DIFF_BYTES }), Vec::new());
    for file in files {
        let [from, to] = [&file.from, &file.to].map(|name| name.as_ref().map(|name| page.path(name)));
        let heading = match (&from, &to) {
            (Some(from), Some(to)) if from == to => format!("=== {to}"),
            (Some(from), Some(to)) => format!("=== move {from} to {to}"),
            (None, Some(to)) => format!("=== create {to}"),
            (from, None) => format!("=== delete {}", from.clone().unwrap_or_default()),
        };
        let lines: Vec<_> = file.hunks.lines().map(|line| clip(line, 240)).take_while(|line| room.take(line)).collect();
        let rest = (lines.len() < file.hunks.lines().count()).then(|| format!("… ({})", count(file.edits, "edit")));
        let parts: Vec<_> = [heading].into_iter().chain(lines.iter().cloned()).chain(rest).collect();
        if room.0 == 0 && listed.len() >= 100 || !page.row(parts.join(if lines.is_empty() { " " } else { "\n" })) {
            break;
        }
        listed.push(json!({ "from": from, "to": to, "edits": file.edits }));
    }
    page.cut(listed.len(), files.len(), "The other files are changed alike.");
    page.details.result_count = edits + files.iter().filter(|file| file.edits == 0).count();
    page.details.payload =
        Some(json!({ "applied": applied, "title": title, "fileCount": files.len(), "files": listed }));
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::ops::Outcome;
    use crate::render::{Rendered, result};
    use crate::text::Point;

    fn render(places: &[(&str, u32)], total: usize) -> Rendered {
        let place = |&(name, line): &(&str, u32)| {
            let source =
                if name.contains(':') { Source::Uri(name.into()) } else { Source::File(Path::new("/p").join(name)) };
            Place {
                source,
                at: Point { line, character: 5 },
                text: "some code".repeat(1 + line as usize / 100),
                symbol: None,
            }
        };
        let listing = Listing { rows: places.iter().map(place).collect(), total, files: 2 };
        let outcome = Outcome { answer: Ok(Answer::Places(listing)), caveats: Vec::new(), servers: vec!["toy".into()] };
        result("references", outcome, Path::new("/p"), Default::default())
    }

    #[test]
    fn places_are_grouped_by_file() {
        assert_eq!(render(&[("a", 1)], 1).text, "a:1:5 some code");
        assert_eq!(
            render(&[("a", 1), ("b", 2), ("b", 3)], 3).text,
            "3 references in 2 files\na:1:5 some code\nb\n  2:5 some code\n  3:5 some code"
        );
        assert_eq!(
            render(&[("jdt://contents/java.base/java.lang/String.class?=x", 1)], 1).text,
            "java.lang.String (in java.base):1:5 some code"
        );
        assert_eq!(render(&[], 0).details.status, Status::Empty);
    }

    #[test]
    fn a_long_list_is_cut_alike_in_text_and_data() {
        let rendered = render(&(1..=1500).map(|line| ("a", line)).collect::<Vec<_>>(), 9000);
        let shown = rendered.details.locations.unwrap().len();
        assert!(rendered.text.len() < 40_000 && rendered.text.contains(&format!("Showing {shown} of 9000")));
        assert_eq!((rendered.text.matches(":5 ").count(), rendered.details.result_count), (shown, 9000));
    }
}
