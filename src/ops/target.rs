//! From what the model wrote to one position in one file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::places::{self, Hit, Listing};
use super::{Call, Operation, Request, lookup, symbols};
use crate::client::Client;
use crate::failure::{Failure, Result, Status};
use crate::path;
use crate::text::wording::count;
use crate::text::{Encoding, Point, Text, words};

const FORMS: &str =
    "A target is path + symbol (line and occurrence refine it), path + line + character, or symbol alone.";

#[derive(Clone)]
pub struct Target {
    pub client: Arc<Client>,
    pub file: PathBuf,
    pub text: Arc<Text>,
    pub offset: usize,
}

/// One target, or the symbols that it could be.
pub type Resolved = Result<Target, Listing>;

impl Target {
    /// Opens the file of a hit.
    pub fn at(hit: &Hit) -> Result<Self> {
        let file = hit.file().ok_or_else(|| Status::BadInput.because("The symbol is not in a file."))?;
        let text = hit.client.open(file)?;
        Ok(Self { client: hit.client.clone(), file: file.to_owned(), offset: hit.offset(&text), text })
    }

    pub fn params(&self) -> Value {
        json!({ "textDocument": { "uri": path::to_uri(&self.file) }, "position": self.position() })
    }

    pub fn position(&self) -> lsp_types::Position {
        self.text.position(self.offset, self.client.encoding())
    }

    pub fn name(&self) -> &str {
        &self.text.as_str()[words::word_at(self.text.as_str(), self.offset)]
    }

    /// The places that an operation gives here.
    pub async fn ask(&self, call: &Call<'_>, operation: Operation) -> Result<Vec<Hit>> {
        let mut params = self.params();
        if operation == Operation::References {
            params["context"] = json!({ "includeDeclaration": true });
        }
        Ok(places::hits(call, &self.client, &self.client.request(&operation.method(), params).await?))
    }
}

/// A name, and what is written before it in `Parser.parse` or `Parser::parse`.
pub struct Name<'a> {
    pub whole: &'a str,
    pub bare: &'a str,
    pub qualifier: Option<&'a str>,
}

impl<'a> Name<'a> {
    pub fn new(symbol: &'a str) -> Self {
        let whole = symbol.trim().trim_end_matches("()");
        let mut parts = whole.rsplit(['.', ':']).filter(|part| !part.is_empty());
        Self { whole, bare: parts.next().unwrap_or(whole), qualifier: parts.next() }
    }
}

pub async fn resolve(call: &Call<'_>, request: &Request) -> Result<Resolved> {
    let bad = |message: &str| Err(Status::BadInput.because(message).hint(FORMS));
    let name = request.symbol.as_deref().map(Name::new);
    match (&request.path, &name) {
        (None, Some(name)) => return lookup::resolve(call, request, name).await,
        (None, None) => return bad("The call has no target."),
        _ => {}
    }
    let (file, text) = call.file(request)?;
    if name.is_none() && (request.line.is_none() || request.character.is_none()) {
        return bad("The call names a file, but no place in it.");
    }
    // Bad input is refused before any server starts for it.
    locate(call, request, &file, &text)?;
    let (client, text) = call.open(&file, request.operation).await?;
    let Located { offsets, moved_from } = locate(call, request, &file, &text)?;
    if let Some(line) = moved_from {
        call.note(format!("Line {line} does not have that name; line {} was used.", text.point(offsets[0]).line));
    }
    let target = Target { client, file, text, offset: offsets[0] };
    match name.filter(|name| {
        (offsets.len() > 1 || name.qualifier.is_some()) && request.line.is_none() && request.occurrence.is_none()
    }) {
        Some(name) => declaration(call, request, target, &name).await,
        None => Ok(Ok(target)),
    }
}

/// The name's declaration in the target's file, else the target as it is.
async fn declaration(call: &Call<'_>, request: &Request, first_use: Target, name: &Name<'_>) -> Result<Resolved> {
    let mut found = symbols::of_file(call, &first_use.client, &first_use.file).await?;
    found.retain(|hit| symbols::is_named(hit, name));
    let depth = |hit: &Hit| {
        hit.symbol.as_ref().map(|symbol| (symbol.depth, symbol.container.is_some(), symbol.name != name.whole))
    };
    let outermost = found.iter().map(depth).min();
    found.retain(|hit| Some(depth(hit)) == outermost);
    symbols::merge_overloads(&mut found);
    match (&found[..], name.qualifier) {
        ([], Some(_))
            if !first_use.text.as_str()[..first_use.offset + name.bare.len()].ends_with(name.whole)
                && Operation::DocumentSymbol.is_offered_by(&first_use.client) =>
        {
            Err(not_found(call, &first_use.file, name))
        }
        ([], _) => Ok(Ok(first_use)),
        ([only], _) => Target::at(only).map(Ok),
        _ => places::list(call, &found, call.limit(request.max_results)).await.map(Err),
    }
}

pub struct Located {
    /// The best first.
    pub offsets: Vec<usize>,
    /// The line that was asked for, if the name was not on it.
    moved_from: Option<u32>,
}

pub fn locate(call: &Call, request: &Request, file: &Path, text: &Text) -> Result<Located> {
    let comments = call.project.languages.of(file).map_or(&[][..], |language| &language.comments);
    find(request, text, comments).map_err(|problem| match (problem, &request.symbol) {
        (None, Some(symbol)) => not_found(call, file, &Name::new(symbol)),
        (problem, _) => {
            Status::BadInput.because(format!("{} {}", call.project.display(file), problem.unwrap_or_default()))
        }
    })
}

fn not_found(call: &Call, file: &Path, name: &Name) -> Failure {
    Status::BadInput
        .because(format!("{} has no symbol `{}`.", call.project.display(file), name.whole))
        .hint("With no `path`, it is looked up across the project.")
}

/// An error says what is wrong with the file, or is `None` if the name is not in it at all.
fn find(request: &Request, text: &Text, comments: &[String]) -> Result<Located, Option<String>> {
    let lines = text.line_count() - usize::from(text.line_count() > 1 && text.line(text.line_count() - 1).is_empty());
    let past_the_end = |line| format!("has {}; line {line} is past its end.", count(lines, "line"));
    let Some(name) = request.symbol.as_deref().map(Name::new) else {
        let at = Point { line: request.line.unwrap_or(1), character: request.character.unwrap_or(1) };
        let width = text.line(at.line as usize - 1).chars().count();
        return match at {
            Point { line, .. } if line as usize > lines => Err(Some(past_the_end(line))),
            Point { line, character } if character as usize > width + 1 => Err(Some(format!(
                "has {} on line {line}; character {character} is past its end.",
                count(width, "character")
            ))),
            _ => Ok(Located { offsets: vec![text.offset(at.position(), Encoding::Utf32)], moved_from: None }),
        };
    };

    let all: Vec<_> = words::occurrences(text.as_str(), name.bare).collect();
    let code = if all.len() > 1 { words::code_only(text.as_str(), comments) } else { text.as_str().to_owned() };
    // Code is better than a comment, and the whole of `a.b` better than `b`.
    let best = |mut offsets: Vec<usize>| {
        let tests: [&dyn Fn(&usize) -> bool; 2] =
            [&|&at| code.as_bytes()[at..].starts_with(name.bare.as_bytes()), &|&at| {
                text.as_str()[..at + name.bare.len()].ends_with(name.whole)
            }];
        for test in tests {
            if offsets.iter().any(test) {
                offsets.retain(test);
            }
        }
        offsets
    };
    let line_of = |offset: usize| text.line_of(offset) as u32 + 1;
    let on_line = |line: u32| best(all.iter().copied().filter(|&at| line_of(at) == line).collect());
    let (mut offsets, mut moved_from) = (best(all.clone()), None);
    let nearest = |line: u32| offsets.iter().map(|&at| line_of(at)).min_by_key(|other| other.abs_diff(line));
    match request.line.map(|line| (line, nearest(line))) {
        _ if all.is_empty() => return Err(None),
        Some((line, _)) if !on_line(line).is_empty() => offsets = on_line(line),
        Some((line, Some(other))) if request.operation.writes() => {
            return Err(Some(format!(
                "has no `{}` on line {line}; the nearest is on line {other}. An operation that writes does not guess.",
                name.whole
            )));
        }
        Some((line, Some(other))) => (offsets, moved_from) = (on_line(other), Some(line)),
        _ => {}
    }
    if let Some(occurrence) = request.occurrence {
        let place = request.line.map_or(String::new(), |_| format!(" on line {}", line_of(offsets[0])));
        let too_few = || {
            format!(
                "has `{}` {}{place}, so there is no occurrence {occurrence}.",
                name.whole,
                count(offsets.len(), "time")
            )
        };
        offsets = vec![*offsets.get(occurrence as usize - 1).ok_or_else(too_few)?];
    } else if let Some(character) = request.character.filter(|_| request.line.is_some()) {
        offsets.sort_by_key(|&at| text.point(at).character.abs_diff(character));
    }
    Ok(Located { offsets, moved_from })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(target: Value, expected: Result<&str, &str>) {
        let text = Text::new("// go on\nlet 😀 = go(\"go\", a.go);\n\ngo\n");
        let request: Request =
            serde_json::from_value(crate::config::merge(&json!({ "operation": "hover" }), &target)).unwrap();
        match (find(&request, &text, &["//".to_owned()]), expected) {
            (Ok(found), Ok(expected)) => assert_eq!(text.point(found.offsets[0]).to_string(), expected, "{target}"),
            (Err(problem), Err(expected)) => {
                assert!(problem.as_deref().unwrap_or("absent").contains(expected), "{problem:?}");
            }
            (found, _) => panic!("{target}: {:?}", found.map(|found| found.offsets)),
        }
    }

    #[test]
    fn targets() {
        check(json!({ "symbol": "go" }), Ok("2:9"));
        check(json!({ "symbol": "go", "occurrence": 3 }), Ok("4:1"));
        check(json!({ "symbol": "go", "line": 2, "occurrence": 2 }), Ok("2:20"));
        check(json!({ "symbol": "go", "line": 2, "character": 19 }), Ok("2:20"));
        check(json!({ "symbol": "a.go" }), Ok("2:20"));
        check(json!({ "symbol": "go", "line": 1 }), Ok("1:4"));
        check(json!({ "symbol": "go", "line": 90 }), Ok("4:1"));
        check(json!({ "line": 2, "character": 9 }), Ok("2:9"));
        check(json!({ "symbol": "go", "line": 3, "operation": "rename" }), Err("does not guess"));
        check(json!({ "symbol": "go", "line": 4, "occurrence": 2 }), Err("1 time on line 4"));
        check(json!({ "symbol": "g" }), Err("absent"));
        check(json!({ "line": 5, "character": 1 }), Err("4 lines"));
        check(json!({ "line": 4, "character": 9 }), Err("2 characters"));
    }
}
