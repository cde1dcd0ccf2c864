//! Sends a report to the terminal or the pipe.

use std::io::{self, BufWriter, Write};

use super::ReportFormat;

/// A larger part is written from where it stands, which is quicker than copying it.
const BUFFER_BYTES: usize = 1 << 14;

/// Writes a report as its parts arrive. After a failed write it drops the rest, so that the run
/// still finishes and its exit status still tells the truth.
pub struct Printer {
    format: ReportFormat,
    out: BufWriter<Box<dyn Write + Send>>,
    has_parts: bool,
    outcome: io::Result<()>,
}

impl Printer {
    pub fn open(format: ReportFormat, on_stderr: bool) -> Self {
        let out: Box<dyn Write + Send> = match (on_stderr, format) {
            (true, _) => Box::new(anstream::stderr()),
            (false, ReportFormat::Human) if super::human::is_coloured() => Box::new(anstream::stdout()),
            (false, _) => Box::new(io::stdout()),
        };
        let mut printer =
            Self { format, out: BufWriter::with_capacity(BUFFER_BYTES, out), has_parts: false, outcome: Ok(()) };
        printer.write(format.opening().as_bytes());
        printer
    }

    pub fn add(&mut self, part: &[u8]) {
        if !part.is_empty() && std::mem::replace(&mut self.has_parts, true) {
            self.write(self.format.separator());
        }
        self.write(part);
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if self.outcome.is_ok() {
            self.outcome = self.out.write_all(bytes);
        }
    }

    pub fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome = self.out.flush();
        }
    }

    pub fn close(mut self, failures: &[String], sites: &str) -> io::Result<()> {
        self.write(self.format.closing(failures, sites).as_bytes());
        self.flush();
        self.outcome.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}
