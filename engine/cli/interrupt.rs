//! Ctrl-C, for the commands that have something to finish or to keep.

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::api::Simulation;

/// What shells give for a command that Ctrl-C has ended.
pub const EXIT_CODE: u8 = 130;

const TICK: Duration = Duration::from_millis(50);
/// How many ticks the step that is being taken has to end in, after Ctrl-C.
const TICKS_OF_GRACE: u32 = 20;

static HAS_COME: AtomicBool = AtomicBool::new(false);
/// The town may be in the middle of a step.
static IS_RUNNING: AtomicBool = AtomicBool::new(false);

/// From now on, the first Ctrl-C only asks the command to stop. A second one ends it at once.
pub fn listen() {
    // If this fails, Ctrl-C ends the command as it does any other.
    _ = ctrlc::set_handler(|| {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
        super::output::note("\nStopping. Press Ctrl-C again to stop at once.");
        std::thread::spawn(end_if_stuck);
    });
}

/// Listens, and has a run stop after the step in which Ctrl-C comes. Until `stop_running`, a step
/// that goes on too long ends the command instead.
pub fn start_running(simulation: &mut Simulation) {
    simulation.stop_when(has_come);
    IS_RUNNING.store(true, Ordering::Relaxed);
    listen();
}

/// The town is between two steps for good, so its files may take as long as they need.
pub fn stop_running() {
    IS_RUNNING.store(false, Ordering::Relaxed);
}

/// Waiting for a slow reader is no reason to lose those files.
pub fn while_writing<T>(write: impl FnOnce() -> T) -> T {
    let was_running = IS_RUNNING.swap(false, Ordering::Relaxed);
    let outcome = write();
    IS_RUNNING.store(was_running, Ordering::Relaxed);
    outcome
}

fn end_if_stuck() {
    let mut ticks = 0;
    while ticks < TICKS_OF_GRACE {
        std::thread::sleep(TICK);
        ticks = if IS_RUNNING.load(Ordering::Relaxed) { ticks + 1 } else { 0 };
    }
    super::output::note("Stopped in the middle of a long step, so no file has been written.");
    std::process::exit(EXIT_CODE.into());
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
        match receiver.recv_timeout(TICK) {
            Ok(line) => return line,
            Err(RecvTimeoutError::Timeout) if !has_come() => {}
            Err(_) => return Ok(Vec::new()),
        }
    }
}
