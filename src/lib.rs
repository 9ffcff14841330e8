//! Language servers for the pi coding agent. `docs/architecture.md` is the map.

mod addon;
mod client;
pub mod config;
pub mod failure;
mod feedback;
mod fleet;
mod ops;
pub mod path;
mod process;
mod render;
pub mod rpc;
mod session;
pub mod text;
mod workspace;

#[cfg(test)]
mod testing;
