//! Which server answers for a file, and the processes themselves. It reads no config files: it gets a resolved table.

mod anchors;
mod host;
mod install;
mod launcher;
mod project;
mod registry;
mod routes;
mod routing;
mod trust;

pub use self::host::{Host, Lock, Place};
pub use self::install::install_words;
pub use self::project::{Project, Purpose};
pub use self::registry::{Fleet, InUse, Lease, Process};
pub use self::routing::Group;
pub use self::trust::{PiTrust, Trust};
