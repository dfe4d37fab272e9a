//! What the targets share.

use std::time::Duration;

use folkways::{Diagnostics, Project, Simulation};

/// A large count asks for a large town, which is slow with good reason.
pub fn has_a_large_number(bytes: &[u8]) -> bool {
    let digit = |byte: &u8| byte.is_ascii_digit() || *byte == b'_';
    bytes.windows(4).any(|run| run.iter().all(digit) && run[0] != b'0')
        || bytes.windows(3).any(|run| digit(&run[0]) && b"eEx".contains(&run[1]) && digit(&run[2]))
}

/// Errors must be printable, and a town with none must run.
pub fn run_or_print(loaded: Result<Project, Diagnostics>) {
    match loaded {
        Ok(project) => run(project.start(1)),
        Err(errors) => assert!(!errors.to_string().is_empty()),
    }
}

pub fn run(mut town: Simulation) {
    town.run_until(town.now() + Duration::from_secs(120)).take(100).for_each(drop);
    town.take_diagnostics().iter().for_each(|diagnostic| drop(diagnostic.to_string()));
}
