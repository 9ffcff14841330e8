//! Running a server's install command.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Place, Project};
use crate::config::Server;
use crate::failure::{Result, Status};
use crate::process::Program;
use crate::text::wording::{one_line, plain};
use crate::workspace::binaries;

impl Project {
    /// At most once a session, however it goes.
    pub(super) async fn auto_install(&self, id: &str, server: &Server) -> Result<()> {
        let _alone = self.installing.lock().await;
        if let Some(outcome) = self.memory.lock().installs.get(id) {
            return outcome.clone();
        }
        self.host.notify(&format!("Installing {id}: {}", install_words(id, server)?.0), false);
        let outcome = self.install(id, server).await;
        self.memory.lock().installs.insert(id.to_owned(), outcome.clone());
        outcome
    }

    /// Its output shows among the activities.
    pub async fn install(&self, id: &str, server: &Server) -> Result<()> {
        let (said, activity) = (Arc::new(Mutex::new(String::new())), self.fleet.surroundings.activity.clone());
        self.memory.lock().install_progress = Arc::downgrade(&said);
        let (name, changed) = (id.to_owned(), activity.clone());
        let outcome = run(&self.place, id, server, move |line| {
            *said.lock() = format!("installing {name}: {line}");
            changed.send_replace(());
        });
        let outcome = outcome.await;
        self.forget_routes();
        activity.send_replace(());
        outcome
    }
}

/// The command as written, and as words.
pub fn install_words<'a>(id: &str, server: &'a Server) -> Result<(&'a str, Vec<String>)> {
    let command = server
        .install_command
        .as_deref()
        .ok_or_else(|| Status::BadInput.because(format!("{id} has no installCommand.")))?;
    let words = shlex::split(command)
        .filter(|words| !words.is_empty() && !words.iter().any(|word| ["&&", "||", "|", ";", ">"].contains(&&**word)));
    let refused = || {
        Status::BadInput
            .because(format!("{id}'s installCommand is not one plain command, and no shell runs it: {command}"))
    };
    Ok((command, words.ok_or_else(refused)?))
}

async fn run(place: &Place, id: &str, server: &Server, progress: impl Fn(&str) + Send + Sync + 'static) -> Result<()> {
    let (command, mut argv) = install_words(id, server)?;
    let failed =
        |why: String| Status::BinaryMissing.because(format!("Installing {id} with `{command}` failed: {why}")).of(id);
    let folders = place.search_path(&place.cwd, false);
    let installer = if std::path::Path::new(&argv[0]).is_absolute() {
        Some(argv[0].clone().into())
    } else {
        binaries::find(&argv[0], &folders).into_iter().next()
    };
    argv[0] = installer.ok_or_else(|| failed(format!("{} is not on PATH.", argv[0])))?.to_string_lossy().into_owned();
    // Not in the project, whose own files could redirect an installer.
    let program =
        Program { argv, folder: place.home.clone(), environment: place.environment.clone().with_path(&folders) };
    let finished =
        program.run(move |line| progress(&one_line(line, 200))).await.map_err(|error| failed(format!("{error}.")))?;
    if finished.status.success() {
        return Ok(());
    }
    let output = if finished.stderr.trim().is_empty() { &finished.stdout } else { &finished.stderr };
    let lines: Vec<_> = output.lines().map(|line| one_line(line, 300)).collect();
    Err(failed(format!("{}.\n{}", finished.status, plain(&lines[lines.len().saturating_sub(12)..].join("\n")))))
}
