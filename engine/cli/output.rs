//! Writing to the terminal, and the ways in which a command stops short.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::api::Diagnostic;
use crate::base::Guard;
pub use crate::base::note;

pub enum Stop {
    /// What went wrong has been said.
    Failed,
    WrongUsage,
    Io(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Stop::Io(error)
    }
}

impl Stop {
    pub fn exit_code(self) -> ExitCode {
        match self {
            // Whoever closed the pipe, such as `head`, has read all that they want.
            Stop::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
            Stop::Io(error) => {
                note(&format!("error: the output cannot be written: {error}"));
                ExitCode::FAILURE
            }
            Stop::Failed => ExitCode::FAILURE,
            Stop::WrongUsage => ExitCode::from(2),
        }
    }
}

static GUARD: Mutex<Guard> = Mutex::new(Guard::AT_A_LINE_START);

/// Stdout, with whatever could act as a command spelt out. Each write must be whole characters.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut guard = GUARD.lock().unwrap_or_else(PoisonError::into_inner);
        io::stdout().write_all(guard.harmless(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

/// Stdout for a command that must finish even if its reader has gone, because it has a file to
/// write or an exit code to give.
pub struct LenientStdout {
    pub ignores_closed_pipe: bool,
}

impl Write for LenientStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.leniently(|| Stdout.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.leniently(|| Stdout.flush())
    }
}

impl LenientStdout {
    fn leniently(&self, write: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        if !self.ignores_closed_pipe {
            return write();
        }
        // The terminal may have been closed, or the disk be full. The run then ends with its files.
        if let Err(error) = write()
            && error.kind() != io::ErrorKind::BrokenPipe
            && super::interrupt::request(1)
        {
            note(&format!("error: the output cannot be written: {error}"));
        }
        Ok(())
    }
}

pub fn report(diagnostics: &[Diagnostic]) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    // Not through `note`, which would spell out the colours.
    diagnostics
        .iter()
        .for_each(|diagnostic| _ = writeln!(io::stderr(), "{}\n", diagnostic.render(colour)));
}

pub fn fail(diagnostics: &[Diagnostic]) -> Stop {
    report(diagnostics);
    Stop::Failed
}

pub fn wrong_usage(diagnostic: Diagnostic) -> Stop {
    report(&[diagnostic]);
    Stop::WrongUsage
}

pub fn misuse(message: &str) -> Stop {
    note(&format!("error: {message}"));
    Stop::WrongUsage
}

/// It shows on stderr, and only if that is a terminal.
pub fn progress_bar(length: u64, is_wanted: bool) -> ProgressBar {
    let bar = if is_wanted { ProgressBar::new(length) } else { ProgressBar::hidden() };
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// "1 error" or "3 errors"
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
