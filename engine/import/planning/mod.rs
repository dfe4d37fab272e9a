//! PDDL and total-order HDDL to a KB and a scene.

mod declarations;
mod formulas;
mod kinds;
mod lists;
mod naming;
mod networks;
mod phrasing;
mod problem;
mod tree;
mod writing;

use crate::base::{FileId, Problem, Problems};

type ReadResult<T> = Result<T, Problem>;

/// The name and text of each file. Reading stops at the first error; `warnings` are the rest.
pub fn planning(
    [(domain_file, domain), (problem_file, problem)]: [(FileId, &str); 2],
    warnings: &mut Problems,
) -> ReadResult<[(&'static str, String); 3]> {
    let domain = lists::read(domain_file, domain)?;
    let problem = lists::read(problem_file, problem)?;
    writing::files(&declarations::read(&domain, &problem, warnings)?)
}
