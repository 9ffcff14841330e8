//! Mentions of a Rust name that the server cannot resolve: behind a `cfg` that is off, in a macro's own body, or on a
//! value whose type it cannot infer. Its searches pass over them without a word.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures_util::future::join_all;
use lsp_types::Range;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::target::Target;
use super::{Call, Operation, coverage};
use crate::failure::{Failure, Result};
use crate::text::wording::{count, some_of};
use crate::text::words::occurrences;
use crate::workspace::sources::Sources;

/// The most mentions that are asked about.
const MAX_MENTIONS: usize = 100;

/// The ranges that a search gave, by file.
pub type Found = HashMap<PathBuf, Vec<Range>>;

pub fn may_hide_uses(target: &Target) -> bool {
    target.client.launch.language(&target.file) == Some("rust") && Operation::Definition.is_offered_by(&target.client)
}

/// Names those that a search did not find. Unless the name is known to mean something else too, they make it incomplete.
pub async fn name_missed(call: &Call<'_>, target: &Target, found: Found) -> Result<()> {
    let (own, has_found) = (target.clone(), !found.is_empty());
    let mut others =
        call.project.sources(move |sources| other_mentions(sources, &own, &found)).await.unwrap_or_default();
    if others.is_empty() {
        return Ok(());
    }
    if let Some(scope) = coverage::local_scope(call, target).await? {
        others.retain(|other| other.file == target.file && (scope.start..scope.end).contains(&other.position()));
    }
    let definitions = join_all(others.iter().map(|other| other.ask(call, Operation::Definition))).await;
    Failure::ending(&definitions).map_or(Ok(()), Err)?;
    let asked = others.len();
    let mut is_resolved = definitions.iter().map(|found| found.as_ref().is_ok_and(|found| !found.is_empty()));
    others.retain(|_| is_resolved.next() == Some(false));
    if others.is_empty() {
        return Ok(());
    }
    others.sort_by(|a, b| (&a.file, a.offset).cmp(&(&b.file, b.offset)));
    let place = |other: &Target| format!("{}:{}", call.project.display(&other.file), other.text.point(other.offset));
    // A server that found nothing at all could not even resolve the target.
    let may_be_uses = others.len() == asked || !has_found;
    let text = format!(
        "{} left out {} of `{}` that it cannot resolve (in a macro, behind a `cfg` that is off, or on an unknown type): {}.",
        target.client.id(),
        if asked < MAX_MENTIONS {
            count(others.len(), "mention")
        } else {
            format!("{} or more mentions", others.len())
        },
        target.name(),
        some_of(others.iter().map(place), if may_be_uses { 10 } else { 3 })
    );
    if may_be_uses {
        call.incomplete(text);
    } else {
        call.note(text);
    }
    Ok(())
}

/// Every file's first comes before any file's second, since code is mostly switched off by the file.
fn other_mentions(sources: &Sources, target: &Target, found: &Found) -> Vec<Target> {
    let (launch, encoding, name) = (&target.client.launch, target.client.encoding(), target.name());
    let in_file = |file: &Path| {
        let text = Arc::new(sources.text(file)?);
        let mut ranges = found.get(file).cloned().unwrap_or_default();
        ranges.sort_by_key(|range| range.start);
        // An edit that spells out a field's shorthand only touches the name.
        let is_found = |offset: usize| {
            let own = text.range(offset..offset + name.len(), encoding);
            ranges[..ranges.partition_point(|range| range.start <= own.end)]
                .last()
                .is_some_and(|range| range.end >= own.start)
        };
        occurrences(text.as_str(), name).find(|&offset| !is_found(offset))?;
        let mut offsets = identifiers(text.as_str(), name);
        offsets.retain(|&offset| !is_found(offset));
        offsets.truncate(MAX_MENTIONS);
        let mention =
            |offset| Target { client: target.client.clone(), file: file.to_owned(), text: text.clone(), offset };
        Some(offsets.into_iter().map(mention).enumerate().collect::<Vec<_>>()).filter(|mentions| !mentions.is_empty())
    };
    let files =
        sources.candidates([name]).filter(|file| file.starts_with(launch.root()) && launch.language(file).is_some());
    let mut mentions: Vec<_> = files.filter_map(|file| in_file(file)).take(MAX_MENTIONS).flatten().collect();
    mentions.sort_by_key(|(turn, _)| *turn);
    mentions.into_iter().take(MAX_MENTIONS).map(|(_, mention)| mention).collect()
}

/// The offsets at which `name` is an identifier, other than a macro's own `$name` or a word of an attribute.
fn identifiers(text: &str, name: &str) -> Vec<usize> {
    let (mut offsets, mut pending) = (Vec::new(), Vec::from_iter(text.parse::<TokenStream>()));
    while let Some(tokens) = pending.pop() {
        // The punctuation since the last other token.
        let mut marks = String::new();
        for token in tokens {
            match token {
                TokenTree::Punct(mark) => {
                    marks.push(mark.as_char());
                    continue;
                }
                TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket && marks.contains('#') => {}
                TokenTree::Group(group) => pending.push(group.stream()),
                TokenTree::Ident(word) if word == name && !marks.ends_with('$') => {
                    offsets.push(word.span().byte_range().start);
                }
                _ => {}
            }
            marks.clear();
        }
    }
    // The lexer would keep every text that it has seen.
    proc_macro2::extra::invalidate_current_thread_spans();
    offsets.sort_unstable();
    offsets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_mentions_a_name() {
        let text = "#![go]\n#[a([go], go)] fn f<'a>(x: &'a go, y: &'a [go]) { /* /* go */ go */ r#\"\ngo\"#; \"\ngo\"; $go; é.go() }";
        let after = |offset: usize| &text[offset..][..4];
        assert_eq!(identifiers(text, "go").into_iter().map(after).collect::<Vec<_>>(), ["go, ", "go])", "go()"]);
    }
}
