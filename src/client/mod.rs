//! One server: its handshake, documents, readiness and diagnostics. It knows no other server.

mod barrier;
mod capabilities;
mod cargo;
mod check;
mod diagnostic;
mod documents;
mod launch;
mod lifecycle;
mod log;
mod members;
mod state;
mod tsserver;

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::watch;

pub use self::cargo::Run;
pub use self::check::Past;
pub use self::diagnostic::{Checked, Diagnostic};
use self::documents::Documents;
pub use self::documents::about;
pub use self::launch::{Caveat, Launch};
pub use self::lifecycle::Surroundings;
pub use self::log::{Level, Log};
pub use self::state::End;
use self::state::State;
use crate::config::milliseconds;
use crate::failure::{Failure, Result, Status};
use crate::process::Child;
use crate::rpc::{self, Connection, Raw};
use crate::text::Encoding;
use crate::text::wording::one_line;
use crate::workspace::watcher::Feed;

const METHOD_NOT_FOUND: i64 = -32601;
/// RequestCancelled, ContentModified and ServerCancelled.
const ASK_AGAIN: std::ops::RangeInclusive<i64> = -32802..=-32800;
/// Some servers show progress for every request, so asking again must end.
const MAX_ATTEMPTS: u32 = 3;

pub struct Client {
    pub launch: Arc<Launch>,
    pub started: Instant,
    surroundings: Surroundings,
    connection: Connection,
    child: Child,
    state: Mutex<State>,
    /// Ticks whenever `state` changes.
    changed: watch::Sender<()>,
    documents: Mutex<Documents>,
    feed: Mutex<Option<Feed>>,
    /// Held while the server is told of changes, and while it is shown text that is not on disk.
    gate: tokio::sync::Mutex<()>,
    membership: Mutex<members::Membership>,
    cargo: Mutex<cargo::Runs>,
}

impl Client {
    pub fn id(&self) -> &str {
        &self.launch.id
    }

    pub fn pid(&self) -> u32 {
        self.child.pid
    }

    pub fn encoding(&self) -> Encoding {
        self.state.lock().encoding
    }

    pub fn end(&self) -> Option<End> {
        self.state.lock().end.clone()
    }

    /// What it is busy with, unless it is ready.
    pub fn activity(&self) -> Option<String> {
        self.state.lock().activity()
    }

    /// Why its answers may lack something.
    pub fn caveats(&self) -> Vec<Caveat> {
        let state = self.state.lock();
        let unwatched = state.partly_watched.then(|| Caveat {
            text: format!("{}'s root has too many files to watch, so it may have missed changes.", self.id()),
            partial: true,
        });
        self.launch.caveats.iter().cloned().chain(state.trouble.clone()).chain(unwatched).collect()
    }

    /// Waits until the server knows the whole project.
    pub async fn ready(&self) -> Result<()> {
        self.initialized().await?;
        let limit = self.launch.limits.ready_timeout_ms;
        let ready = tokio::time::timeout(milliseconds(limit), self.until(|state| state.is_ready().then_some(()))).await;
        ready.unwrap_or_else(|_| {
            let activity = self.activity().unwrap_or_default();
            Err(self.failure(Status::NotReady, format!("is not ready after {limit} ms (readyTimeoutMs): {activity}.")))
        })
    }

    /// Asks a ready server, and asks again if it turns out to have been busy meanwhile.
    pub async fn request(&self, method: &str, params: Value) -> Result<Raw> {
        self.on_disk(|| self.when_ready(method, &params)).await
    }

    /// Runs `work` again if the server was shown other text than the disk's meanwhile.
    async fn on_disk<T, Work: Future<Output = T>>(&self, work: impl Fn() -> Work) -> T {
        loop {
            let before = {
                let _open = self.gate.lock().await;
                self.documents.lock().overlays
            };
            let result = work().await;
            if self.documents.lock().overlays == before {
                return result;
            }
        }
    }

    async fn when_ready(&self, method: &str, params: &Value) -> Result<Raw> {
        let mut attempt = 1;
        loop {
            self.ready().await?;
            let spells = self.state.lock().busy_spells;
            let reply = self.exchange(method, params).await;
            if self.state.lock().busy_spells == spells || attempt == MAX_ATTEMPTS {
                return reply;
            }
            attempt += 1;
        }
    }

    /// Runs a command once, and gives the edits that the server asked for while it ran.
    pub async fn execute(self: &Arc<Self>, command: &Value) -> Result<Vec<Value>> {
        struct Collecting<'a>(&'a Client);
        impl Drop for Collecting<'_> {
            fn drop(&mut self) {
                self.0.state.lock().edits = None;
            }
        }
        self.sync().await?;
        let _alone = self.gate.lock().await;
        self.state.lock().edits = Some(Vec::new());
        let _collecting = Collecting(self);
        let arguments = command.get("arguments").cloned().unwrap_or(json!([]));
        self.exchange("workspace/executeCommand", &json!({ "command": command["command"], "arguments": arguments }))
            .await?;
        Ok(self.state.lock().edits.take().unwrap_or_default())
    }

    async fn exchange(&self, method: &str, params: &Value) -> Result<Raw> {
        let (began, heard) = (Instant::now(), self.state.lock().heard);
        self.log(Level::Trace, || format!("-> {method} {params}"));
        let attempts = async {
            let mut pause = Duration::ZERO;
            loop {
                match self.connection.request(method, params).arrived().await {
                    // There is no signal for the end of whatever made it give up.
                    Err(rpc::Error::Refused { code, .. }) if ASK_AGAIN.contains(&code) => {
                        tokio::time::sleep(pause).await;
                    }
                    outcome => return outcome,
                }
                pause = (pause * 2).clamp(Duration::from_millis(2), Duration::from_millis(200));
            }
        };
        let Ok(outcome) = tokio::time::timeout(milliseconds(self.launch.limits.request_timeout_ms), attempts).await
        else {
            self.note_silence(began, heard);
            return Err(self.timeout(&format!("reply to {method}"), self.launch.limits.request_timeout_ms));
        };
        self.state.lock().heard += 1;
        self.log(Level::Debug, || format!("{method} took {:.1?}", began.elapsed()));
        match outcome {
            Ok(result) => {
                self.log(Level::Trace, || format!("<- {method} {result}"));
                Ok(result)
            }
            Err(error) => Err(self.explain(method, error).await),
        }
    }

    async fn explain(&self, method: &str, error: rpc::Error) -> Failure {
        match error {
            rpc::Error::Refused { code: METHOD_NOT_FOUND, .. } => {
                self.failure(Status::Unsupported, format!("does not know {method}."))
            }
            rpc::Error::Refused { message, .. } => {
                self.failure(Status::Error, format!("refused {method}: {}", one_line(&message, 500)))
            }
            rpc::Error::Closed => match self.until(|_| None::<std::convert::Infallible>).await {
                Err(failure) => failure,
            },
        }
    }

    /// Waits until `test` gives a value, or the server ends.
    async fn until<T>(&self, mut test: impl FnMut(&State) -> Option<T>) -> Result<T> {
        let mut changed = self.changed.subscribe();
        loop {
            {
                let state = self.state.lock();
                if let Some(end) = &state.end {
                    return Err(end.failure.clone());
                }
                if let Some(value) = test(&state) {
                    return Ok(value);
                }
            }
            let _ = changed.changed().await;
        }
    }

    fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.send_replace(());
        self.surroundings.activity.send_replace(());
        result
    }

    /// A failure whose sentence begins with the server's id.
    pub fn failure(&self, status: Status, predicate: impl std::fmt::Display) -> Failure {
        status.because(format!("{} {predicate}", self.id())).of(self.id())
    }

    pub fn timeout(&self, awaited: &str, limit_ms: u32) -> Failure {
        let state = self.state.lock();
        let busy = state
            .activity()
            .filter(|_| state.capabilities.is_some())
            .map(|activity| format!(" It is busy: {activity}."));
        let garbage = state.garbage.as_ref().map(|garbage| format!(" It wrote {garbage}."));
        let causes: String = busy.into_iter().chain(garbage).collect();
        self.failure(Status::Timeout, format!("gave no {awaited} within {limit_ms} ms.{causes}"))
    }

    fn log(&self, level: Level, line: impl FnOnce() -> String) {
        self.surroundings.log.write(self.id(), level, line);
    }
}

/// Decodes a result that is small, or of no fixed shape.
pub fn value(raw: &Raw) -> Value {
    serde_json::from_str(raw.get()).unwrap_or_default()
}

/// The items of a list; one for a single object, and none for `null`.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        single => std::slice::from_ref(single),
    }
}
