//! `context`: all that it takes to understand a symbol, asked for at once.

use super::places::{self, Hit, Place, Source};
use super::target::Target;
use super::{Answer, Call, Operation, Request, hover, navigate, symbols};
use crate::failure::Result;

const MAX_SOURCE_LINES: usize = 60;
/// Shown when the server does not say where a declaration ends.
const GUESSED_LINES: usize = 12;

#[derive(Default)]
pub struct Context {
    pub hover: Option<String>,
    pub definitions: Vec<Place>,
    /// The first definition's source, and how many of its lines are left out.
    pub source: Option<(String, usize)>,
    /// The lines of its uses in each file, busiest file first; `None` if the server cannot tell.
    pub uses: Option<Vec<(Source, Vec<u32>)>>,
    pub limit: usize,
}

pub async fn run(call: &Call<'_>, request: &Request, target: &Target) -> Result<Answer> {
    let has = |operation: Operation| operation.is_offered_by(&target.client);
    let (hover, (definitions, source), uses) = tokio::try_join!(
        async { if has(Operation::Hover) { hover::hover(target, true).await } else { Ok(None) } },
        async { if has(Operation::Definition) { definition(call, target).await } else { Ok(Default::default()) } },
        async {
            if has(Operation::References) {
                navigate::find(call, Operation::References, target).await.map(Some)
            } else {
                Ok(None)
            }
        },
    )?;
    let mut by_file = None;
    if let Some(mut uses) = uses {
        uses.retain(|hit| {
            !definitions
                .iter()
                .any(|definition| definition.source == hit.source && definition.range.start == hit.range.start)
        });
        places::narrow(call, request, &mut uses)?;
        let file = |hits: &[Hit]| {
            ((*hits[0].source).clone(), hits.iter().map(|hit| hit.range.start.line + 1).collect::<Vec<_>>())
        };
        let files = by_file.insert(uses.chunk_by(|a, b| a.source == b.source).map(file).collect::<Vec<_>>());
        files.sort_by_key(|(_, lines)| std::cmp::Reverse(lines.len()));
    }
    if hover.is_none() && definitions.is_empty() && by_file.as_ref().is_none_or(Vec::is_empty) {
        return Ok(Answer::Nothing);
    }
    let definitions = places::list(call, &definitions, 10).await?.rows;
    Ok(Answer::Context(Box::new(Context {
        hover,
        definitions,
        source,
        uses: by_file,
        limit: call.limit(request.max_results),
    })))
}

async fn definition(call: &Call<'_>, target: &Target) -> Result<(Vec<Hit>, Option<(String, usize)>)> {
    let definitions = navigate::find(call, Operation::Definition, target).await?;
    let Some(first) = definitions.first() else { return Ok(Default::default()) };
    let mut extent = first.extent.filter(|extent| *extent != first.range);
    if let (None, Some(file)) = (extent, first.file()) {
        // Without an outline there is still the guess.
        let outline = symbols::of_file(call, &first.client, file).await.unwrap_or_default();
        let mut extents =
            outline.iter().filter(|hit| hit.range.start.line == first.range.start.line).filter_map(|hit| hit.extent);
        extent = extents.rfind(|extent| extent.start <= first.range.start && first.range.end <= extent.end);
    }
    let (from, length) = match extent {
        Some(extent) => (extent.start.line as usize, extent.end.line.saturating_sub(extent.start.line) as usize + 1),
        None => (first.range.start.line as usize, GUESSED_LINES),
    };
    let source = first.text().await.map(|text| {
        (places::lines(&text, from, length.min(MAX_SOURCE_LINES)), length.saturating_sub(MAX_SOURCE_LINES))
    });
    Ok((definitions, source))
}
