//! The operations, one use case a file. They return plain data, and know neither napi nor how it is shown.

mod actions;
mod call;
mod context;
mod coverage;
pub mod diagnostics;
mod hierarchy;
mod hover;
mod lookup;
mod navigate;
mod places;
mod plan;
mod ports;
mod rename;
mod request;
mod siblings;
mod stand_ins;
mod symbols;
mod target;
mod unresolved;
mod write;

pub use self::actions::Action;
pub use self::call::{Call, Listings, Outcome};
pub use self::context::Context;
pub use self::places::{Listing, Place, Source};
pub use self::plan::FileChange;
pub use self::request::{Operation, Request};
use crate::failure::{Result, Status};

pub enum Answer {
    /// A ready server found nothing.
    Nothing,
    Places(Listing),
    /// Nested by `depth`, in the order of the file.
    Outline(Listing),
    /// The root, and the rest nested by `depth`.
    Tree(Place, Listing),
    /// The symbols that the call could mean.
    Ambiguous(Listing),
    Text(String),
    Context(Box<Context>),
    /// `ambiguous` if the call named one, and several match.
    Actions {
        actions: Vec<Action>,
        ambiguous: bool,
    },
    Edit {
        title: Option<String>,
        files: Vec<FileChange>,
        applied: bool,
    },
    Capabilities {
        root: std::path::PathBuf,
        operations: Vec<Operation>,
        tried: bool,
    },
    Diagnostics(diagnostics::Report),
}

pub async fn run(call: &Call<'_>, request: &Request) -> Result<Answer> {
    use Operation::*;
    request.check()?;
    let operation = request.operation;
    if operation.writes() && call.project.config.read_only {
        return Err(Status::Disabled
            .because(format!("{operation} is switched off."))
            .hint("`readOnly: false` in the config enables it."));
    }
    match operation {
        Capabilities => return capabilities(call, request).await,
        DocumentSymbol => return symbols::outline(call, request).await,
        WorkspaceSymbol => return symbols::search(call, request).await,
        RenameFile => return rename::file(call, request).await,
        CodeAction | OrganizeImports => return actions::run(call, request).await,
        _ => {}
    }
    let target = match target::resolve(call, request).await? {
        Ok(target) => target,
        Err(candidates) => return Ok(Answer::Ambiguous(candidates)),
    };
    match operation {
        Context => context::run(call, request, &target).await,
        Hover | SignatureHelp => hover::run(operation, &target).await,
        IncomingCalls | OutgoingCalls | Supertypes | Subtypes => hierarchy::run(call, request, &target).await,
        Rename => rename::symbol(call, request, &target).await,
        _ => navigate::run(call, request, &target).await,
    }
}

async fn capabilities(call: &Call<'_>, request: &Request) -> Result<Answer> {
    let client = call.client(&call.file(request)?.0).await?;
    let (root, tried) = (client.launch.root().to_owned(), !client.launch.server.is_untried(client.id()));
    Ok(Answer::Capabilities { root, operations: call.operations(&client), tried })
}
