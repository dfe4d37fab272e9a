//! Ctrl-C, for the commands that have something to finish or to keep.

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// What shells give for a command that Ctrl-C has ended.
pub const EXIT_CODE: u8 = 130;

static HAS_COME: AtomicBool = AtomicBool::new(false);

/// From now on, the first Ctrl-C only asks the command to stop. A second one ends it at once.
pub fn listen() {
    // If this fails, Ctrl-C ends the command as it does any other.
    _ = ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
        super::output::note("\nStopping. Press Ctrl-C again to stop at once.");
    });
}

pub fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// A line from stdin. It is empty at the end of the input, and after Ctrl-C.
pub fn read_line() -> io::Result<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    // A signal does not end a read.
    std::thread::spawn(move || {
        let mut line = Vec::new();
        _ = sender.send(io::stdin().lock().read_until(b'\n', &mut line).map(|_| line));
    });
    loop {
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(line) => return line,
            Err(RecvTimeoutError::Timeout) if !has_come() => {}
            Err(_) => return Ok(Vec::new()),
        }
    }
}
