//! Ctrl-C, a closed terminal and a request to terminate, for the commands that have something to
//! finish or to keep.

use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::output::note;
use crate::api::Simulation;

/// What shells give for a command that Ctrl-C has ended.
const AFTER_CTRL_C: u8 = 130;

const TICK: Duration = Duration::from_millis(50);
/// How long the step that is being taken has to end in, if there is nothing to write after it.
const GRACE: Duration = Duration::from_secs(1);

/// 0 until the command is asked to stop.
static EXIT_CODE: AtomicU8 = AtomicU8::new(0);
/// The town may be in the middle of a step.
static IS_RUNNING: AtomicBool = AtomicBool::new(false);

/// Asks the command to stop. Gives false if it has been asked already.
pub fn request(exit_code: u8) -> bool {
    EXIT_CODE.compare_exchange(0, exit_code, Ordering::Relaxed, Ordering::Relaxed).is_ok()
}

pub fn exit_code() -> u8 {
    EXIT_CODE.load(Ordering::Relaxed)
}

pub fn has_come() -> bool {
    exit_code() != 0
}

/// From now on, a signal only asks the command to stop. A second Ctrl-C ends it at once.
pub fn listen(has_files: bool) {
    let mut was_pressed = false;
    // If this fails, Ctrl-C ends the command as it does any other.
    _ = ctrlc::set_handler(move || {
        if std::mem::replace(&mut was_pressed, true) {
            std::process::exit(AFTER_CTRL_C.into());
        }
        request(AFTER_CTRL_C);
        note("\nStopping. Press Ctrl-C again to stop at once.");
        std::thread::spawn(move || watch_last_step(has_files));
    });
    #[cfg(unix)]
    listen_for_termination(has_files);
}

/// These often come twice, from a shell and from the system, so a second one means nothing.
#[cfg(unix)]
fn listen_for_termination(has_files: bool) {
    let wanted = [libc::SIGTERM, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            request(128 + signal as u8);
            watch_last_step(has_files);
        }
    });
}

/// As `nohup` leaves the signal of a closed terminal.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe crate reads how a signal is handled")]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Listens, and has a run stop after the step in which a signal comes.
pub fn start_running(simulation: &mut Simulation, has_files: bool) {
    simulation.stop_when(has_come);
    IS_RUNNING.store(true, Ordering::Relaxed);
    listen(has_files);
}

/// The town is between two steps for good.
pub fn stop_running() {
    IS_RUNNING.store(false, Ordering::Relaxed);
}

/// A town can be saved only between two steps, so a long one is cut short only if nothing is lost.
fn watch_last_step(has_files: bool) {
    std::thread::sleep(GRACE);
    match (IS_RUNNING.load(Ordering::Relaxed), has_files) {
        (false, _) => {}
        (true, true) => note(
            "The files are written once the town has ended its step, and its output has been read.",
        ),
        (true, false) => std::process::exit(exit_code().into()),
    }
}

/// A line from stdin. It is empty at the end of the input, and after a signal.
pub fn read_line() -> Vec<u8> {
    let (sender, receiver) = mpsc::channel();
    // A signal does not end a read.
    std::thread::spawn(move || {
        let mut line = Vec::new();
        // A terminal that has been closed gives an error in place of an end.
        if io::stdin().lock().read_until(b'\n', &mut line).is_ok() {
            _ = sender.send(line);
        }
    });
    loop {
        match receiver.recv_timeout(TICK) {
            Ok(line) => return line,
            Err(RecvTimeoutError::Timeout) if !has_come() => {}
            Err(_) => return Vec::new(),
        }
    }
}
