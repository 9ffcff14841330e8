//! The running servers: one process for each launch, held by sessions' leases.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use parking_lot::Mutex;

use super::Purpose;
use crate::client::{Client, Launch, Surroundings};
use crate::config::milliseconds;
use crate::failure::{Failure, Result, Status};

/// The wait before a restart, after the first fault, the second, and so on.
const BACKOFF_SECONDS: [u64; 4] = [0, 1, 4, 16];
/// A server that ran this long starts its count of faults anew.
const STABLE: Duration = Duration::from_secs(30);
/// How long a server waits for the next session to adopt it.
const GRACE: Duration = Duration::from_secs(10);
const MAX_WARMED: usize = 3;

#[derive(Default)]
pub struct Fleet {
    pub surroundings: Surroundings,
    slots: Mutex<Vec<Slot>>,
    last_lease: AtomicU64,
}

/// A session's claim on the servers that it uses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lease(u64);

struct Slot {
    client: Arc<Client>,
    leases: BTreeSet<Lease>,
    /// When it was last used. Each call that uses it now holds a reference.
    used: Arc<Mutex<Instant>>,
    /// The faults in a row of this client's predecessors.
    faults: usize,
    last_fault: Option<Failure>,
    /// No call has needed it yet.
    warmed: bool,
}

/// Keeps a server from being stopped as idle.
pub struct InUse {
    client: Arc<Client>,
    used: Arc<Mutex<Instant>>,
}

impl Deref for InUse {
    type Target = Arc<Client>;

    fn deref(&self) -> &Arc<Client> {
        &self.client
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        *self.used.lock() = Instant::now();
    }
}

pub struct Process {
    pub client: Arc<Client>,
    pub last_fault: Option<Failure>,
}

impl Slot {
    fn is_live(&self) -> bool {
        self.client.end().is_none()
    }

    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.used) == 1
    }
}

impl Fleet {
    pub fn lease(&self) -> Lease {
        Lease(self.last_lease.fetch_add(1, Ordering::Relaxed))
    }

    /// The server for a launch, started or restarted if need be.
    pub fn acquire(self: &Arc<Self>, lease: Lease, launch: &Arc<Launch>, purpose: Purpose) -> Result<InUse> {
        let mut slots = self.slots.lock();
        let is_superseded = |slot: &mut Slot| {
            let theirs = &slot.client.launch;
            theirs.is_for(&launch.id, launch.root())
                && theirs != launch
                && slot.is_idle()
                && slot.leases.iter().all(|held| *held == lease)
        };
        for slot in slots.extract_if(.., is_superseded) {
            stop_soon(slot, "its settings changed");
        }

        let found = slots.iter().position(|slot| slot.client.launch == *launch);
        let index = match found.filter(|&index| slots[index].is_live()) {
            Some(index) => index,
            None => self.start(&mut slots, launch, purpose)?,
        };
        let slot = &mut slots[index];
        slot.leases.insert(lease);
        slot.warmed &= purpose == Purpose::Warming;
        Ok(InUse { client: slot.client.clone(), used: slot.used.clone() })
    }

    fn start(self: &Arc<Self>, slots: &mut Vec<Slot>, launch: &Arc<Launch>, purpose: Purpose) -> Result<usize> {
        let ended = slots.iter().find(|slot| slot.client.launch == *launch);
        let (faults, last_fault) = ended.map(after_backoff).transpose()?.unwrap_or_default();
        let documents = ended.map(|slot| slot.client.open_files()).unwrap_or_default();
        let leases = ended.map(|slot| slot.leases.clone()).unwrap_or_default();

        let live = || slots.iter().enumerate().filter(|(_, slot)| slot.is_live());
        let is_full = live().count() >= launch.limits.max_servers as usize;
        if purpose == Purpose::Warming
            && (is_full || last_fault.is_some() || live().filter(|(_, slot)| slot.warmed).count() >= MAX_WARMED)
        {
            return Err(Status::Disabled.because("There is no room to warm another server."));
        }
        let stalest = live().filter(|(_, slot)| is_full && slot.is_idle()).min_by_key(|(_, slot)| *slot.used.lock());
        if let Some((index, _)) = stalest {
            stop_soon(slots.remove(index), "another server needed its place");
        }

        let client = Client::start(launch.clone(), self.surroundings.clone(), documents)?;
        for slot in slots.extract_if(.., |slot| slot.client.launch == *launch) {
            stop_soon(slot, "it was replaced");
        }
        tokio::spawn(self.clone().stop_when_idle(Arc::downgrade(&client), milliseconds(launch.limits.idle_timeout_ms)));
        slots.push(Slot {
            client,
            leases,
            used: Arc::new(Mutex::new(Instant::now())),
            faults,
            last_fault,
            warmed: true,
        });
        Ok(slots.len() - 1)
    }

    async fn stop_when_idle(self: Arc<Self>, client: Weak<Client>, limit: Duration) {
        let mut left = limit;
        while !limit.is_zero() {
            tokio::time::sleep(left).await;
            let mut slots = self.slots.lock();
            let is_it = |slot: &Slot| Arc::as_ptr(&slot.client) == client.as_ptr() && slot.is_live();
            let Some(index) = slots.iter().position(is_it) else { return };
            left =
                if slots[index].is_idle() { limit.saturating_sub(slots[index].used.lock().elapsed()) } else { limit };
            if left.is_zero() {
                return stop_soon(slots.remove(index), "it was idle");
            }
        }
    }

    /// Takes over the servers that an ended session left. `verdict` gives `None` for one that is
    /// none of this session's business, and `false` for one whose settings have changed.
    pub fn adopt(&self, lease: Lease, verdict: impl Fn(&Launch) -> Option<bool>) {
        let is_outdated = |slot: &mut Slot| {
            let verdict = verdict(&slot.client.launch).filter(|_| slot.leases.iter().all(|held| *held == lease));
            slot.leases.extend(verdict.map(|_| lease));
            verdict == Some(false)
        };
        for slot in self.slots.lock().extract_if(.., is_outdated) {
            stop_soon(slot, "its settings changed");
        }
    }

    /// Ends a lease. Servers that nobody else holds stop, at once or when no session has come for them.
    pub async fn release(self: &Arc<Self>, lease: Lease, expect_successor: bool) {
        let mut held = Vec::new();
        for slot in self.slots.lock().iter_mut() {
            held.extend(slot.leases.remove(&lease).then(|| slot.client.launch.clone()));
        }
        let fleet = self.clone();
        let is_abandoned =
            move |slot: &Slot| slot.leases.is_empty() && (!expect_successor || held.contains(&slot.client.launch));
        let stop = async move { fleet.stop_where("its session ended", is_abandoned).await };
        if expect_successor {
            tokio::spawn(async {
                tokio::time::sleep(GRACE).await;
                stop.await
            });
        } else {
            stop.await;
        }
    }

    /// Stops a lease's servers, or those of one id, and forgets their faults. Gives what they were.
    pub async fn stop(&self, lease: Lease, id: Option<&str>) -> Vec<Arc<Client>> {
        self.stop_where("the user asked", |slot| {
            slot.leases.contains(&lease) && id.is_none_or(|id| slot.client.id() == id)
        })
        .await
    }

    async fn stop_where(&self, why: &str, test: impl Fn(&Slot) -> bool) -> Vec<Arc<Client>> {
        let stopped: Vec<_> = self.slots.lock().extract_if(.., |slot| test(slot)).collect();
        join_all(stopped.iter().map(|slot| slot.client.stop(why))).await;
        stopped.into_iter().map(|slot| slot.client).collect()
    }

    /// A lease's servers, crashed ones included.
    pub fn processes(&self, lease: Lease) -> Vec<Process> {
        let slots = self.slots.lock();
        let held = slots.iter().filter(|slot| slot.leases.contains(&lease));
        held.map(|slot| Process { client: slot.client.clone(), last_fault: slot.last_fault.clone() }).collect()
    }
}

/// The count of faults, and the last one, that the successor of an ended client starts with.
fn after_backoff(slot: &Slot) -> Result<(usize, Option<Failure>)> {
    let Some(end) = slot.client.end().filter(|end| end.is_fault) else {
        return Ok((slot.faults, slot.last_fault.clone()));
    };
    let earlier = if end.at - slot.client.started > STABLE { 0 } else { slot.faults };
    let wait = Duration::from_secs(BACKOFF_SECONDS[earlier.min(BACKOFF_SECONDS.len() - 1)]);
    match wait.checked_sub(end.at.elapsed()) {
        None => Ok((earlier + 1, Some(end.failure))),
        Some(left) => {
            let hint = format!(
                "It failed {} times in a row; a call in {:.0} s will start it again.",
                earlier + 1,
                left.as_secs_f32().ceil()
            );
            Err(Failure { status: Status::Crashed, ..end.failure }.hint(hint))
        }
    }
}

fn stop_soon(slot: Slot, why: &'static str) {
    slot.client.retire(why);
    tokio::spawn(async move { slot.client.stop(why).await });
}
