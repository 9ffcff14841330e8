//! A process group led by a guard: a shell that reads a pipe from us and kills the group when it closes.
//! The kernel closes the pipe however we die, which no handler of ours could promise.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};

const GUARD: &str = "trap '' TERM INT HUP; read line; kill -s KILL 0";

/// Holds the guard until it is reaped; after that its id may be another's.
pub struct Tree(Mutex<Option<Child>>);

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let mut guard = Command::new("/bin/sh");
        guard.args(["-c", GUARD]).env_clear().current_dir("/").process_group(0);
        let guard = guard.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(guard.id() as i32);
        let tree = Self(Mutex::new(Some(guard)));
        Ok((tree, command.spawn()?))
    }

    pub fn terminate(&self) {
        if let Some(guard) = &*self.0.lock() {
            let _ = kill_process_group(Pid::from_child(guard), Signal::TERM);
        }
    }

    pub fn kill(&self) {
        if let Some(mut guard) = self.0.lock().take() {
            let _ = kill_process_group(Pid::from_child(&guard), Signal::KILL);
            let _ = guard.wait();
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.kill();
    }
}
