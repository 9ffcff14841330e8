//! `definition`, `declaration`, `typeDefinition`, `implementation` and `references`.

use super::places::{self, Hit};
use super::target::Target;
use super::{Answer, Call, Operation, Request, siblings, unresolved};
use crate::failure::Result;

pub async fn run(call: &Call<'_>, request: &Request, target: &Target) -> Result<Answer> {
    let mut hits = find(call, request.operation, target).await?;
    places::narrow(call, request, &mut hits)?;
    Ok(Answer::Places(places::list(call, &hits, call.limit(request.max_results)).await?))
}

/// Sorted, and for uses across the whole working directory.
pub async fn find(call: &Call<'_>, operation: Operation, target: &Target) -> Result<Vec<Hit>> {
    let mut hits = Vec::new();
    if matches!(operation, Operation::References | Operation::Implementation) {
        hits = siblings::prepare(call, target).await?.ask(call, operation).await?;
    }
    hits.extend(target.ask(call, operation).await?);
    places::sort(&mut hits);
    if operation == Operation::References && unresolved::may_hide_uses(target) {
        let ranges = |hits: &[Hit]| Some((hits[0].file()?.to_owned(), hits.iter().map(|hit| hit.range).collect()));
        let found = hits.chunk_by(|a, b| a.source == b.source).filter_map(ranges).collect();
        unresolved::name_missed(call, target, found).await?;
    }
    Ok(hits)
}
