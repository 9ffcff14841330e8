//! One pi session: its configuration, and what each of pi's events, tools and commands does. It knows no napi.

pub mod commands;
mod doctor;
mod events;
mod loading;
mod tools;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use self::loading::Loaded;
use crate::config::{AutoStart, Layers};
use crate::feedback::{Conversation, Tracker};
use crate::fleet::{Fleet, Host, Lease, PiTrust, Place, Project, Purpose, Trust};
use crate::ops::Listings;
use crate::text::wording::count;

/// The footer and progress lines change no more often than this.
const REDRAW: Duration = Duration::from_millis(100);

/// All that outlives a session.
#[derive(Default)]
pub struct Registry {
    pub fleet: Arc<Fleet>,
    /// By pi's session id, from the end of a session to its reload.
    reloading: Mutex<HashMap<String, Arc<Conversation>>>,
}

pub struct Options {
    pub place: Place,
    pub trust: PiTrust,
    pub conversation_id: String,
    /// `--lsp-disable`.
    pub disabled: bool,
    /// `--lsp-log`.
    pub log_level: Option<String>,
}

pub struct Session {
    registry: Arc<Registry>,
    options: Options,
    host: Arc<dyn Host>,
    lease: Lease,
    trust: Arc<Trust>,
    conversation: Arc<Conversation>,
    /// Replaced when the project's config files come to be trusted.
    current: Mutex<Current>,
    /// Held while config files are read.
    loading: tokio::sync::Mutex<()>,
    listings: Listings,
    calls: Mutex<HashMap<String, CancellationToken>>,
    /// The notifications that have been shown.
    told: Mutex<HashSet<String>>,
    ended: CancellationToken,
}

#[derive(Clone)]
struct Current {
    layers: Arc<Layers>,
    project: Arc<Project>,
    /// A config file of the project's that waits for trust.
    withheld: Option<PathBuf>,
}

impl Session {
    /// Reads the configuration and adopts live servers. It asks no question, and waits for no server.
    pub async fn start(registry: Arc<Registry>, options: Options, host: Arc<dyn Host>) -> Arc<Self> {
        let trust = Arc::new(Trust::new(&options.place, options.trust, host.clone()));
        let Loaded { layers, problems, withheld } = loading::load(&options, &trust, &*host).await;
        let session = Arc::new(Self::new(registry, options, host, trust, layers, withheld));
        for problem in problems.into_iter().chain(session.open_log().err()) {
            session.warn_once(&problem);
        }
        session.project().adopt();
        session.in_background(show_footer(
            Arc::downgrade(&session),
            session.registry.fleet.surroundings.activity.subscribe(),
        ));
        if session.project().config.auto_start == AutoStart::Eager {
            let this = session.clone();
            session.in_background(async move {
                this.start_servers(None, Purpose::Warming).await;
            });
        }
        session
    }

    fn new(
        registry: Arc<Registry>,
        options: Options,
        host: Arc<dyn Host>,
        trust: Arc<Trust>,
        layers: Layers,
        withheld: Option<PathBuf>,
    ) -> Self {
        let lease = registry.fleet.lease();
        let project = project(&layers, &options.place, &trust, &host, (registry.fleet.clone(), lease));
        let conversation = registry.reloading.lock().remove(&options.conversation_id).unwrap_or_default();
        let current = Mutex::new(Current { layers: Arc::new(layers), project, withheld });
        let (loading, listings, calls, told, ended) = Default::default();
        Self { registry, options, host, lease, trust, conversation, current, loading, listings, calls, told, ended }
    }

    /// Safe to run twice. `reason` is pi's.
    pub async fn shutdown(&self, reason: &str) {
        if self.ended.is_cancelled() {
            return;
        }
        self.ended.cancel();
        self.tracker().interrupt();
        if reason == "reload" {
            self.registry.reloading.lock().insert(self.options.conversation_id.clone(), self.conversation.clone());
        }
        self.project().close();
        self.registry.fleet.release(self.lease, reason != "quit").await;
    }

    pub fn project(&self) -> Arc<Project> {
        self.current.lock().project.clone()
    }

    fn layers(&self) -> Arc<Layers> {
        self.current.lock().layers.clone()
    }

    fn tracker(&self) -> Tracker {
        Tracker { conversation: self.conversation.clone(), project: self.project() }
    }

    /// Work that nobody waits for, and that ends with the session.
    fn in_background(&self, work: impl Future<Output = ()> + Send + 'static) {
        tokio::spawn(self.ended.clone().run_until_cancelled_owned(work));
    }

    fn warn_once(&self, message: &str) {
        if self.told.lock().insert(message.to_owned()) {
            self.host.notify(&format!("pi-lspconfig: {message}"), true);
        }
    }

    /// The project's config files are first needed now, so now is when to ask about them.
    async fn ask_about_config(&self) {
        let Some(file) = self.current.lock().withheld.clone() else { return };
        let reason = format!("It has a config file, {}.", self.project().display(&file));
        if self.trust.ask(&self.options.place.cwd, &reason).await {
            let _alone = self.loading.lock().await;
            let is_due = self.current.lock().withheld.is_some();
            if is_due {
                self.reload_config().await;
            }
        }
    }

    async fn reload_config(&self) {
        let Loaded { layers, problems, withheld } = loading::load(&self.options, &self.trust, &*self.host).await;
        for problem in &problems {
            self.warn_once(problem);
        }
        let project =
            project(&layers, &self.options.place, &self.trust, &self.host, (self.registry.fleet.clone(), self.lease));
        project.adopt();
        let old = std::mem::replace(&mut *self.current.lock(), Current { layers: Arc::new(layers), project, withheld });
        self.tracker().doubt();
        if old.project.config.read_only != self.project().config.read_only {
            self.host.tools_changed(!old.project.config.read_only);
        }
    }

    fn footer(&self) -> Option<String> {
        let errors =
            Some(self.tracker().error_count()).filter(|errors| *errors > 0).map(|errors| count(errors, "new error"));
        let project = self.project();
        let mut parts: Vec<_> = errors.into_iter().chain(project.activities()).collect();
        if parts.is_empty() {
            parts.extend(
                project
                    .live_clients()
                    .iter()
                    .map(|client| client.id().to_owned())
                    .collect::<std::collections::BTreeSet<_>>(),
            );
        }
        (!parts.is_empty()).then(|| format!("LSP {}", parts.join(" · ")))
    }
}

fn project(
    layers: &Layers,
    place: &Place,
    trust: &Arc<Trust>,
    host: &Arc<dyn Host>,
    lease: (Arc<Fleet>, Lease),
) -> Arc<Project> {
    let own_commands = layers.configured_servers().filter(|id| layers.chose_command(id)).map(str::to_owned).collect();
    Arc::new(Project::new(place.clone(), layers.config().clone(), own_commands, trust.clone(), host.clone(), lease))
}

async fn show_footer(session: Weak<Session>, mut activity: tokio::sync::watch::Receiver<()>) {
    let mut shown = None;
    loop {
        let Some(session) = session.upgrade() else { return };
        let footer = session.footer();
        if footer != shown {
            session.host.footer(footer.as_deref());
            shown = footer;
        }
        drop(session);
        let _ = activity.changed().await;
        tokio::time::sleep(REDRAW).await;
        activity.mark_unchanged();
    }
}
