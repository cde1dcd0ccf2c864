//! Room for recursion, which follows the nesting of a schema or a value, and references.

use std::io;
use std::ops::Deref;

/// The stack of everything that walks a schema. Only the part that is used takes memory.
pub const BYTES: usize = 128 << 20;

/// Switches stacks, since starting a thread would add a tenth to the check of a small file.
pub fn on_large_stack(work: fn()) -> io::Result<()> {
    stacker::grow(BYTES, work);
    Ok(())
}

/// Runs `work` with room to walk any schema within the limits.
pub fn with_room_for_schema<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(BYTES / 2, BYTES, work)
}

/// Runs `work` with at least `bytes` of stack, which is the caller's own if that has enough left.
pub fn with_room<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(bytes, bytes, work)
}

/// Holds what is linked so deeply that even dropping it needs room.
pub struct Deep<T>(Option<T>);

impl<T> Deep<T> {
    pub fn new(value: T) -> Self {
        Self(Some(value))
    }
}

impl<T> Deref for Deep<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("it is taken only when dropped")
    }
}

impl<T> Drop for Deep<T> {
    fn drop(&mut self) {
        with_room_for_schema(|| self.0 = None);
    }
}
