//! A line on the terminal that counts the files of a long run.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

const FIRST_DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);

pub struct Progress {
    done: usize,
    total: usize,
    /// `None` where standard error is no terminal.
    due: Option<Instant>,
    width: usize,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        let due = (total > 1 && io::stderr().is_terminal()).then(|| Instant::now() + FIRST_DELAY);
        Self { done: 0, total, due, width: 0 }
    }

    /// Counts one file. `flush` is called before the line is drawn, so that no half line is drawn over.
    pub fn advance(&mut self, flush: impl FnOnce()) {
        self.done += 1;
        if self.due.is_some_and(|due| due <= Instant::now()) {
            flush();
            let line = format!("\rChecked {} of {} files", self.done, self.total);
            io::stderr().write_all(line.as_bytes()).ok();
            (self.due, self.width) = (Some(Instant::now() + INTERVAL), line.len());
        }
    }

    /// Makes way for other output.
    pub fn clear(&mut self) {
        if self.width > 0 {
            write!(io::stderr(), "\r{}\r", " ".repeat(std::mem::take(&mut self.width))).ok();
        }
    }
}
