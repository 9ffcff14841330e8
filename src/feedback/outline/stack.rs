//! Room for code that recurses as deeply as its input nests. Running out of stack would end pi.

use std::cell::Cell;

thread_local! {
    /// The stack that this thread is known to have.
    static ROOM: Cell<usize> = const { Cell::new(0) };
}

/// Enough for most files. Only the pages that are used cost anything.
const USUAL: usize = 32 << 20;
/// For the frames that are there already.
const MARGIN: usize = 2 << 20;

/// Saves starting a thread for each file.
pub fn use_deep_stacks(runtime: &mut tokio::runtime::Builder) {
    runtime.thread_stack_size(USUAL + MARGIN).on_thread_start(|| ROOM.set(USUAL));
}

/// Runs `work` with at least `size` bytes of stack. `None` if that takes a new thread, which fails.
pub fn with_stack<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> Option<T> {
    if size < ROOM.get() {
        return Some(work());
    }
    let thread = std::thread::Builder::new().stack_size(size + MARGIN);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).ok()?.join().ok())
}
