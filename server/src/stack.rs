//! Room for recursion, which follows a schema's nesting and its references.

use std::io;

/// The stack of everything that walks a schema. Only the part that is used takes memory.
pub const BYTES: usize = 128 << 20;

/// Switches stacks, since starting a thread would add a tenth to the check of a small file.
#[cfg(all(unix, any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn on_large_stack(work: fn()) -> io::Result<()> {
    corosensei::stack::DefaultStack::new(BYTES).map(|stack| corosensei::on_stack(stack, work))
}

#[cfg(not(all(unix, any(target_arch = "x86_64", target_arch = "aarch64"))))]
pub fn on_large_stack(work: fn()) -> io::Result<()> {
    let outcome = std::thread::Builder::new().stack_size(BYTES).spawn(work)?.join();
    outcome.map_err(|panic| std::panic::resume_unwind(panic))
}
