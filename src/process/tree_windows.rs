//! A job object that kills its processes when its last handle closes, which Windows does however we die.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use parking_lot::Mutex;
use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

pub struct Tree(Mutex<Option<Job>>);

impl Tree {
    /// The standard library runs a `.cmd` shim through `cmd.exe`, and escapes its arguments or refuses them.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.creation_flags(CREATE_NO_WINDOW).spawn()?;
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize) {
            let _ = child.kill();
            let _ = child.wait();
            return Err(error.into());
        }
        Ok((Self(Mutex::new(Some(job))), child))
    }

    /// Windows has no gentler way for a process with no window.
    pub fn terminate(&self) {
        self.kill();
    }

    pub fn kill(&self) {
        self.0.lock().take();
    }
}
