//! `incomingCalls`, `outgoingCalls`, `supertypes` and `subtypes`: the prepare step and the walk.

use std::collections::HashSet;

use futures_util::future::try_join_all;
use serde_json::{Value, json};

use super::places::{self, Hit, Locator};
use super::target::Target;
use super::{Answer, Call, Operation, Request, siblings, symbols};
use crate::client::{items, value};
use crate::failure::Result;
use crate::text::wording::some_of;

/// Past this many, the walk goes no deeper.
const MAX_NODES: usize = 1000;
const AT_ONCE: usize = 32;

struct Node {
    hit: Hit,
    /// The server's own items for it, one for each root that knows it.
    items: Vec<(Hit, Value)>,
    children: Vec<usize>,
}

pub async fn run(call: &Call<'_>, request: &Request, target: &Target) -> Result<Answer> {
    let operation = request.operation;
    let mut targets = vec![target.clone()];
    if matches!(operation, Operation::IncomingCalls | Operation::Subtypes) {
        targets.extend(
            siblings::prepare(call, target)
                .await?
                .targets()
                .iter()
                .filter(|other| operation.is_offered_by(&other.client))
                .cloned(),
        );
    }
    let mut locator = Locator::default();
    let mut prepared = Vec::new();
    for target in &targets {
        let list = value(&target.client.request(&operation.method(), target.params()).await?);
        prepared.extend(
            items(&list)
                .iter()
                .filter_map(|item| Some((symbols::decode_item(&mut locator, &target.client, "", item)?, item.clone()))),
        );
    }
    let Some((root, _)) = prepared.first() else { return Ok(Answer::Nothing) };
    let key = |hit: &Hit| (hit.source.clone(), hit.range.start);
    let mut seen = HashSet::from([key(root)]);
    let mut nodes = vec![Node { hit: root.clone(), items: prepared, children: Vec::new() }];

    let mut level = vec![0];
    for depth in 1..=request.depth.unwrap_or(1) as usize {
        let mut next = Vec::new();
        for parents in level.chunks(AT_ONCE) {
            if nodes.len() > MAX_NODES {
                call.incomplete(format!("The walk stopped at depth {depth}, past {MAX_NODES} entries."));
                break;
            }
            let found =
                try_join_all(parents.iter().map(|&parent| neighbours(call, operation, &nodes[parent].items))).await?;
            for (&parent, found) in parents.iter().zip(found) {
                for (mut hit, item) in found {
                    let (index, is_new) = (nodes.len(), seen.insert(key(&hit)));
                    if let Some(symbol) = &mut hit.symbol {
                        symbol.depth = depth;
                        let remarks = symbol
                            .remark
                            .take()
                            .into_iter()
                            .chain((!is_new).then(|| "listed elsewhere too".to_owned()));
                        symbol.remark = remarks.reduce(|first, second| format!("{first}; {second}"));
                    }
                    next.extend(is_new.then_some(index));
                    nodes[parent].children.push(index);
                    nodes.push(Node { items: vec![(hit.clone(), item)], hit, children: Vec::new() });
                }
            }
        }
        level = next;
        if level.is_empty() {
            break;
        }
    }

    let (mut rows, mut pending) = (Vec::new(), nodes[0].children.iter().rev().collect::<Vec<_>>());
    while let Some(&index) = pending.pop() {
        rows.push(nodes[index].hit.clone());
        pending.extend(nodes[index].children.iter().rev());
    }
    places::narrow(call, request, &mut rows)?;
    let root = places::list(call, std::slice::from_ref(&nodes[0].hit), 1).await?.rows.remove(0);
    Ok(Answer::Tree(root, places::list(call, &rows, call.limit(request.max_results)).await?))
}

async fn neighbours(call: &Call<'_>, operation: Operation, of: &[(Hit, Value)]) -> Result<Vec<(Hit, Value)>> {
    let family = if matches!(operation, Operation::IncomingCalls | Operation::OutgoingCalls) { "call" } else { "type" };
    let (mut locator, mut found) = (Locator::default(), Vec::new());
    for (Hit { client, .. }, item) in of {
        let list = value(&client.request(&format!("{family}Hierarchy/{operation}"), json!({ "item": item })).await?);
        places::note_malformed(call, client, items(&list).iter().filter(|entry| !entry.is_object()).count());
        for entry in items(&list) {
            let item = entry.get("from").or(entry.get("to")).unwrap_or(entry);
            let Some(mut hit) = symbols::decode_item(&mut locator, client, "", item) else { continue };
            let lines: std::collections::BTreeSet<_> =
                items(&entry["fromRanges"]).iter().filter_map(|range| range["start"]["line"].as_u64()).collect();
            if let Some(symbol) = hit.symbol.as_mut().filter(|_| !lines.is_empty()) {
                symbol.remark = Some(format!(
                    "call on line {}",
                    some_of(lines.iter().map(|line| line.saturating_add(1).to_string()), 5)
                ));
            }
            found.push((hit, item.clone()));
        }
    }
    found.sort_by_key(|(hit, _)| (hit.source.clone(), hit.range.start));
    found.dedup_by_key(|(hit, _)| (hit.source.clone(), hit.range.start));
    Ok(found)
}
