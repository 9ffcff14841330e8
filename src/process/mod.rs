//! Child processes whose whole tree dies with them, and with us. It knows no protocol.

mod environment;
#[cfg_attr(unix, path = "tree_unix.rs")]
#[cfg_attr(windows, path = "tree_windows.rs")]
mod tree;

use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Arc;

use tokio::sync::{oneshot, watch};

pub use self::environment::Environment;
use self::tree::Tree;

/// What to run. Nothing of it passes through a shell.
#[derive(Clone, Debug)]
pub struct Program {
    pub argv: Vec<String>,
    pub folder: PathBuf,
    pub environment: Environment,
}

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

/// Dropping it kills the process and all that it started.
pub struct Child {
    pub pid: u32,
    tree: Arc<Tree>,
    exit: watch::Receiver<Option<ExitStatus>>,
}

impl Program {
    pub fn spawn(&self) -> io::Result<(Child, Pipes)> {
        let (program, arguments) = self.argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).env_clear().envs(self.environment.iter());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (tree, mut child) = Tree::spawn(&mut command)?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let (exited, exit) = watch::channel(None);
        let handle = Child { pid: child.id(), tree: Arc::new(tree), exit };
        let tree = handle.tree.clone();
        // A thread, since tokio's own wait relies on SIGCHLD where there is no pidfd, and Node takes that signal.
        std::thread::spawn(move || {
            let status = child.wait().unwrap_or_default();
            tree.kill();
            exited.send_replace(Some(status));
        });
        Ok((handle, Pipes { stdin, stdout, stderr }))
    }

    /// Runs to the end, and gives the exit status, stdout, and the end of stderr. `on_line` sees both streams.
    pub async fn run(&self, on_line: impl Fn(&str) + Send + Sync + 'static) -> io::Result<Finished> {
        let (child, Pipes { stdin, stdout, stderr }) = self.spawn()?;
        drop(stdin);
        let on_line = Arc::new(on_line);
        let collect = |stream: Box<dyn Read + Send>, limit: usize| {
            let (done, text) = oneshot::channel();
            let on_line = on_line.clone();
            std::thread::spawn(move || {
                let mut tail = Tail::new(limit);
                lines(stream, limit, |line| {
                    on_line(line);
                    tail.push(line);
                });
                done.send(tail.text())
            });
            text
        };
        let (stdout, stderr) = (collect(Box::new(stdout), 128 << 20), collect(Box::new(stderr), 4 << 10));
        let status = child.exited().await;
        Ok(Finished { status, stdout: stdout.await.unwrap_or_default(), stderr: stderr.await.unwrap_or_default() })
    }
}

pub struct Finished {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Child {
    pub async fn exited(&self) -> ExitStatus {
        self.exit.clone().wait_for(Option::is_some).await.ok().and_then(|status| *status).unwrap_or_default()
    }

    /// Asks the tree to end.
    pub fn terminate(&self) {
        self.tree.terminate();
    }

    pub fn kill(&self) {
        self.tree.kill();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Reads a stream to its end. A line of more than `limit` bytes arrives in pieces.
pub fn lines(stream: impl Read, limit: usize, mut on_line: impl FnMut(&str)) {
    let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
    while stream.by_ref().take(limit as u64).read_until(b'\n', &mut line).is_ok_and(|read| read > 0) {
        on_line(String::from_utf8_lossy(&line).trim_end());
        line.clear();
    }
}

/// The last lines of a stream, within a number of bytes. The very last is always kept.
pub struct Tail {
    lines: std::collections::VecDeque<String>,
    bytes: usize,
    limit: usize,
}

impl Tail {
    pub fn new(limit: usize) -> Self {
        Self { lines: Default::default(), bytes: 0, limit }
    }

    pub fn push(&mut self, line: &str) {
        self.bytes += line.len() + 1;
        while self.bytes > self.limit
            && let Some(first) = self.lines.pop_front()
        {
            self.bytes -= first.len() + 1;
        }
        self.lines.push_back(line.to_owned());
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}

/// The resident bytes of each process together with its descendants.
pub fn memory(pids: &[u32]) -> Vec<u64> {
    use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};
    let Ok(mut system) = System::new() else { return vec![0; pids.len()] };
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let of_tree = |&top: &u32| {
        let descends = |process: &&sysinfo::Process| {
            let line = std::iter::successors(Some(*process), |process| system.process(process.parent()?));
            // The bound guards against a loop of reused ids.
            line.take(64).any(|process| process.pid().as_u32() == top)
        };
        system.processes().values().filter(descends).map(sysinfo::Process::memory).sum()
    };
    pids.iter().map(of_tree).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_leaves_only_its_end() {
        let mut tail = Tail::new(10);
        lines(&b"first\n0123456789\xff\nlast\r\n"[..], 8, |line| tail.push(line));
        assert_eq!(tail.text(), "last");
    }
}
