//! The napi exports, and the one static. Doc comments here become `index.d.ts`.
// Nothing refers to the exports in a test build, which registers none.
#![cfg_attr(test, allow(dead_code))]

mod host;
mod session;

use std::sync::Arc;

use napi_derive::napi;
use once_cell::sync::Lazy;
use serde_json::{Value, json};

use crate::client::Level;
use crate::config::{self, Languages, Layers};
use crate::render::tools;
use crate::session::Registry;

/// It outlives pi's reloads, since the library is never unloaded.
static REGISTRY: Lazy<Arc<Registry>> = Lazy::new(|| {
    // The default hook would print over pi's screen.
    std::panic::set_hook(Box::new(|panic| {
        REGISTRY.fleet.surroundings.log.write("pi-lspconfig", Level::Error, || panic.to_string());
    }));
    Arc::default()
});

#[cfg_attr(not(test), napi_derive::module_init)]
fn use_a_small_runtime() {
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    // The default has a thread for each core, which costs start-up time and memory. Ours only pass messages.
    runtime.worker_threads(2).thread_name("pi-lspconfig").enable_time();
    crate::feedback::use_deep_stacks(&mut runtime);
    if let Ok(runtime) = runtime.build() {
        napi::bindgen_prelude::create_custom_tokio_runtime(runtime);
    }
}

/// The version that this addon was built from.
#[napi]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// A tool as it is declared to the model.
#[napi(object, object_from_js = false)]
pub struct ToolDeclaration {
    pub name: String,
    pub label: String,
    pub description: String,
    pub prompt_snippet: String,
    pub prompt_guidelines: Vec<String>,
    #[napi(ts_type = "Record<string, unknown>")]
    pub parameters: Value,
    #[napi(ts_type = "Record<string, unknown>")]
    pub output_schema: Value,
}

#[napi(catch_unwind)]
pub fn declare_tools(read_only: bool) -> Vec<ToolDeclaration> {
    let declare = |tool: tools::Tool| ToolDeclaration {
        name: tool.name.to_owned(),
        label: tool.label.to_owned(),
        description: tool.description,
        prompt_snippet: tool.snippet.to_owned(),
        prompt_guidelines: tool.guidelines,
        parameters: tool.parameters,
        output_schema: tools::output_schema(),
    };
    tools::tools(read_only).map(declare).into()
}

/// The JSON Schema of a config file.
#[napi(catch_unwind, ts_return_type = "Record<string, unknown>")]
pub fn config_schema() -> Value {
    config::schema()
}

/// The built-in servers by id, each with every key and with `files`, the patterns of its file types.
#[napi(catch_unwind, ts_return_type = "Record<string, Record<string, unknown>>")]
pub fn catalog() -> Value {
    let (layers, languages) = (Layers::default(), Languages::new(&Default::default()));
    let entry = |(id, server): (&String, &config::Server)| {
        let files: Vec<_> =
            server.filetypes.iter().filter_map(|id| languages.named(id)).flat_map(|language| &language.files).collect();
        (id.clone(), config::merge(&json!(server), &json!({ "files": files })))
    };
    layers.config().servers.iter().map(entry).collect()
}
