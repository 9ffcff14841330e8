//! The parameters of the `lsp` tool.

use serde::{Deserialize, Serialize};

use crate::client::Client;
use crate::failure::{Result, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "camelCase")]
pub enum Operation {
    #[default]
    Context,
    Definition,
    Declaration,
    TypeDefinition,
    Implementation,
    References,
    Hover,
    SignatureHelp,
    DocumentSymbol,
    WorkspaceSymbol,
    IncomingCalls,
    OutgoingCalls,
    Supertypes,
    Subtypes,
    Rename,
    RenameFile,
    CodeAction,
    OrganizeImports,
    Capabilities,
}

use Operation::*;

impl Operation {
    pub fn all() -> impl Iterator<Item = Self> {
        <Self as strum::VariantArray>::VARIANTS.iter().copied()
    }

    pub fn writes(self) -> bool {
        matches!(self, Rename | RenameFile | CodeAction | OrganizeImports)
    }

    /// The request that it begins with.
    pub fn method(self) -> String {
        match self {
            WorkspaceSymbol => "workspace/symbol".to_owned(),
            RenameFile => "workspace/willRenameFiles".to_owned(),
            Context => Definition.method(),
            IncomingCalls | OutgoingCalls => "textDocument/prepareCallHierarchy".to_owned(),
            Supertypes | Subtypes => "textDocument/prepareTypeHierarchy".to_owned(),
            OrganizeImports => CodeAction.method(),
            _ => format!("textDocument/{self}"),
        }
    }

    pub fn is_offered_by(self, client: &Client) -> bool {
        match self {
            Capabilities => true,
            Context => [Definition, Hover, References].iter().any(|part| part.is_offered_by(client)),
            RenameFile if client.wraps_tsserver() => true,
            OrganizeImports => client.with_offer(&self.method(), may_organize_imports) == Some(true),
            _ => client.supports(&self.method()),
        }
    }
}

/// A server that lists no kinds of action may have any.
fn may_organize_imports(offer: &serde_json::Value) -> bool {
    let is_it = |kind: &str| kind == "source" || kind.starts_with("source.organizeImports");
    offer["codeActionKinds"].as_array().is_none_or(|kinds| kinds.iter().filter_map(|kind| kind.as_str()).any(is_it))
}

impl std::fmt::Display for Operation {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub operation: Operation,
    pub path: Option<String>,
    pub symbol: Option<String>,
    pub line: Option<u32>,
    pub character: Option<u32>,
    pub occurrence: Option<u32>,
    pub query: Option<String>,
    pub kinds: Option<Vec<String>>,
    pub depth: Option<u32>,
    pub new_name: Option<String>,
    pub action: Option<serde_json::Value>,
    #[serde(default)]
    pub apply: bool,
    pub max_results: Option<u32>,
    pub within: Option<String>,
}

impl Request {
    pub(super) fn check(&self) -> Result<()> {
        let counts = [
            ("line", self.line),
            ("character", self.character),
            ("occurrence", self.occurrence),
            ("depth", self.depth),
            ("maxResults", self.max_results),
        ];
        if let Some((name, _)) = counts.iter().find(|(_, count)| *count == Some(0)) {
            return Err(Status::BadInput.because(format!("`{name}` counts from 1.")));
        }
        if matches!(self.operation, Rename | RenameFile)
            && self.new_name.as_deref().is_none_or(|name| name.trim().is_empty())
        {
            return Err(Status::BadInput.because(format!("{} needs `newName`.", self.operation)));
        }
        Ok(())
    }
}
