//! `hover` and `signatureHelp`.

use serde_json::Value;

use super::target::Target;
use super::{Answer, Operation};
use crate::client::{items, value};
use crate::config::Toolchain;
use crate::failure::Result;
use crate::text::wording::{clip, plain};
use crate::text::words;

const MAX_TEXT: usize = 6000;

pub async fn run(operation: Operation, target: &Target) -> Result<Answer> {
    let text = if operation == Operation::Hover { hover(target, false).await? } else { signatures(target).await? };
    Ok(text.map_or(Answer::Nothing, Answer::Text))
}

/// `expanded` spells out the types that it names, where the server can.
pub async fn hover(target: &Target, expanded: bool) -> Result<Option<String>> {
    let mut params = target.params();
    if expanded && target.client.launch.server.strategies.toolchain == Some(Toolchain::NativeTypescript) {
        params["verbosityLevel"] = 1.into();
    }
    let hover = value(&target.client.request(&Operation::Hover.method(), params).await?);
    Ok(tidy(&markup(&hover["contents"])))
}

async fn signatures(target: &Target) -> Result<Option<String>> {
    // The model names the function; servers answer inside its brackets.
    let text = target.text.as_str();
    let name = words::word_at(text, target.offset);
    let is_callee = !name.is_empty() && target.offset == name.start && text[name.end..].starts_with('(');
    let inside = Target { offset: if is_callee { name.end + 1 } else { target.offset }, ..target.clone() };
    let help = value(&target.client.request(&Operation::SignatureHelp.method(), inside.params()).await?);
    let active = help["activeSignature"].as_u64().unwrap_or(0) as usize;
    let describe = |(index, signature): (usize, &Value)| {
        let label = signature["label"].as_str().unwrap_or_default();
        if index != active {
            return label.to_owned();
        }
        let parameter = &signature["parameters"]
            [signature["activeParameter"].as_u64().or(help["activeParameter"].as_u64()).unwrap_or(0) as usize];
        let name = match &parameter["label"] {
            Value::Array(span) => {
                let label = crate::text::Text::new(label);
                let at =
                    |end: usize| lsp_types::Position::new(0, span.get(end).and_then(Value::as_u64).unwrap_or(0) as u32);
                let [from, to] = [0, 1].map(|end| label.offset(at(end), target.client.encoding()));
                label.as_str().get(from..to).map(str::to_owned)
            }
            name => name.as_str().map(str::to_owned),
        };
        let parameter = name.map(|name| format!("at parameter: {name} {}", markup(&parameter["documentation"])));
        [label.to_owned(), parameter.unwrap_or_default(), markup(&signature["documentation"])].join("\n")
    };
    Ok(tidy(&items(&help["signatures"]).iter().enumerate().map(describe).collect::<Vec<_>>().join("\n")))
}

fn markup(contents: &Value) -> String {
    let part = |part: &Value| match (part["language"].as_str(), part["value"].as_str()) {
        (Some(language), Some(code)) => format!("```{language}\n{code}\n```"),
        (_, text) => text.or(part.as_str()).unwrap_or_default().to_owned(),
    };
    items(contents).iter().map(part).collect::<Vec<_>>().join("\n")
}

/// Drops blank lines and rules, which cost the model tokens and say nothing.
fn tidy(text: &str) -> Option<String> {
    let text = plain(text);
    let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !matches!(*line, "" | "---" | "___")).collect();
    (!lines.is_empty()).then(|| clip(&lines.join("\n"), MAX_TEXT))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_form_of_markup_reads_alike() {
        let parts = json!([{ "language": "go", "value": "func F()" }, "\n---\n", { "kind": "markdown", "value": "\u{1b}[1mDocs" }]);
        assert_eq!(tidy(&markup(&parts)).as_deref(), Some("```go\nfunc F()\n```\nDocs"));
        assert_eq!(tidy(&markup(&Value::Null)), None);
    }
}
