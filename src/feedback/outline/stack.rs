//! Room for code that recurses as deeply as its input nests. Running out of stack would end pi.

use std::cell::Cell;

thread_local! {
    /// The size of this thread's stack, if it was started here.
    static SIZE: Cell<usize> = const { Cell::new(0) };
}

/// Enough for most files. Only the pages that are used cost anything.
const USUAL: usize = 64 << 20;

/// Runs `work` on a stack of at least `size` bytes. `None` if there is none to be had, or `work` panics there.
pub fn with_stack<T: Send>(size: usize, work: impl FnOnce() -> T + Send) -> Option<T> {
    let size = size.max(USUAL);
    if size <= SIZE.get() {
        return Some(work());
    }
    let run = || {
        SIZE.set(size);
        work()
    };
    std::thread::scope(|scope| std::thread::Builder::new().stack_size(size).spawn_scoped(scope, run).ok()?.join().ok())
}
