//! Language servers for the pi coding agent. `docs/architecture.md` is the map.

mod addon;
mod client;
mod config;
mod failure;
mod feedback;
mod fleet;
mod ops;
mod path;
mod process;
mod render;
mod rpc;
mod session;
mod text;
mod workspace;

#[cfg(test)]
mod testing;
