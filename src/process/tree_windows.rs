//! A job object that kills its processes when its last handle closes, which Windows does however we die.

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use parking_lot::Mutex;
use win32job::{ExtendedLimitInfo, Job};

const CREATE_SUSPENDED: u32 = 0x0000_0004;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

// `ResumeThread` would need the main thread's handle, which the standard library keeps to itself.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: RawHandle) -> i32;
}

pub struct Tree(Mutex<Option<Job>>);

impl Tree {
    /// The standard library runs a `.cmd` shim through `cmd.exe`, and escapes its arguments or refuses them.
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        // Suspended, or a shim could start the real server before it is in the job.
        let mut child = command.creation_flags(CREATE_NO_WINDOW | CREATE_SUSPENDED).spawn()?;
        if let Err(error) = resume_in(&job, &child) {
            let _ = child.kill();
            let _ = child.wait();
            return Err(error);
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

fn resume_in(job: &Job, child: &Child) -> io::Result<()> {
    job.assign_process(child.as_raw_handle() as isize)?;
    // SAFETY: `child` owns the handle, which is open while it is borrowed.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("the new process could not be resumed (status {status:#x})"))),
    }
}
