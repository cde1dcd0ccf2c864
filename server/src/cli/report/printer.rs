//! Sends reports and diffs to the terminal or the pipe.

use std::io::{self, BufWriter, IsTerminal, Write};

use super::{ReportFormat, human};

/// A larger part is written from where it stands, which is quicker than copying it.
const BUFFER_BYTES: usize = 1 << 14;

/// Writes a report as its parts arrive. After a failed write it drops the rest, so that the run
/// still finishes and its exit status still tells the truth.
pub struct Printer {
    format: ReportFormat,
    out: BufWriter<Box<dyn Write + Send>>,
    closing: &'static str,
    has_parts: bool,
    outcome: io::Result<()>,
}

impl Printer {
    pub fn open(format: ReportFormat, on_stderr: bool) -> Self {
        let out: Box<dyn Write + Send> = match (on_stderr, format) {
            (true, _) => Box::new(anstream::stderr()),
            (false, ReportFormat::Human) => Box::new(anstream::stdout()),
            (false, _) => Box::new(io::stdout()),
        };
        let (opening, closing) = format.frame();
        let mut printer = Self {
            format,
            out: BufWriter::with_capacity(BUFFER_BYTES, out),
            closing,
            has_parts: false,
            outcome: Ok(()),
        };
        printer.write(opening.as_bytes());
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

    pub fn close(mut self) -> io::Result<()> {
        self.write(self.closing.as_bytes());
        self.flush();
        self.outcome.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    }
}

/// On a terminal the diff is for reading. Anywhere else it must apply, byte for byte.
pub fn print_diff(diff: &str) {
    if !io::stdout().is_terminal() {
        return drop(io::stdout().write_all(diff.as_bytes()));
    }
    for line in diff.lines() {
        let style = match line.as_bytes().first() {
            Some(b'+') => anstyle::AnsiColor::Green.on_default(),
            Some(b'-') => anstyle::AnsiColor::Red.on_default(),
            _ => anstyle::Style::new(),
        };
        writeln!(anstream::stdout(), "{style}{}{style:#}", human::visible(line)).ok();
    }
}
