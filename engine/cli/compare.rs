//! `folkways run --compare`

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::output::{self, Stop, counted};
use crate::api::{Comparison, Explanation, Happening, HappeningKind, Moment, Simulation};
use crate::narrate::{capitalised, spaced};
use crate::protocol::json;

const SIDES: [&str; 2] = ["As it is", "With the change"];
/// How many lines of what follows are shown for each run.
const MOST_LINES: usize = 25;

pub fn run(
    mut plain: Simulation,
    changes: &[String],
    [at, end]: [Moment; 2],
    follow: Option<&str>,
    is_json: bool,
) -> Result<(), Stop> {
    if changes.iter().any(|change| change.trim().is_empty()) {
        return Err(output::misuse("`--compare` needs a change"));
    }
    if at < plain.now() || at >= end {
        return Err(output::misuse("the moment of the change is outside this run"));
    }
    plain.skip_to(at);
    let mut altered = plain.rewound(at);
    plain = plain.rewound(at);
    altered.alter(changes, at).map_err(|errors| output::fail(&errors))?;
    let mut runs = [plain, altered];
    let is_followed = |happening: &Happening| {
        follow.is_none_or(|agent| happening.agent.as_deref() == Some(agent))
    };
    let chronicles = runs.each_mut().map(|run| run.run_until(end).filter(is_followed).collect());
    let comparison = Comparison::new(&chronicles);
    let first = comparison.parting.iter().flatten().flatten().min_by_key(|decision| decision.time);
    let reasons = [0, 1].map(|side| {
        let decision = comparison.parting.as_ref()?[side].as_ref().or(first)?;
        runs[side].why(decision.agent.as_ref()?, decision.time).ok()
    });

    let mut out = BufWriter::new(output::Stdout);
    match is_json {
        true => writeln!(out, "{}", json::line(&Report::new(&comparison, &reasons)))?,
        false => tell(&comparison, &reasons, &mut out)?,
    }
    out.flush()?;
    let diagnostics: Vec<_> = runs.iter_mut().flat_map(Simulation::take_diagnostics).collect();
    if diagnostics.is_empty() { Ok(()) } else { Err(output::fail(&diagnostics)) }
}

fn line(happening: &Happening) -> String {
    let verb = match happening.kind {
        HappeningKind::Goal | HappeningKind::Resumed => "takes up",
        HappeningKind::Dropped => "lets go of",
        HappeningKind::Asked => "asks for",
        HappeningKind::Agreed => "agrees to",
        HappeningKind::Action => "begins",
        _ => "gets nowhere with",
    };
    let plain = || {
        capitalised(&format!(
            "{} {verb} \"{}\".",
            spaced(happening.agent.as_deref().unwrap_or_default()),
            spaced(&happening.name)
        ))
    };
    format!("{}  {}", happening.time, happening.text.clone().unwrap_or_else(plain))
}

fn tell(
    comparison: &Comparison,
    reasons: &[Option<Explanation>; 2],
    out: &mut impl Write,
) -> io::Result<()> {
    match &comparison.parting {
        None => writeln!(out, "Nobody decides anything differently.")?,
        Some(pair) => {
            writeln!(out, "The first decision that differs:")?;
            for ((side, decision), reason) in SIDES.iter().zip(pair).zip(reasons) {
                writeln!(
                    out,
                    "\n{side}: {}",
                    decision.as_ref().map_or("that agent decides nothing more".to_owned(), line)
                )?;
                // What led up to it is the same in both.
                let brief = reason.clone().map(|mut explanation| {
                    explanation.reasons.retain(|cause| cause.topic != "cause");
                    explanation.to_string()
                });
                brief
                    .iter()
                    .flat_map(|text| text.lines())
                    .try_for_each(|line| writeln!(out, "  {line}"))?;
            }
        }
    }
    for (side, only) in SIDES.iter().zip(&comparison.only) {
        let told: Vec<&Happening> =
            only.iter().filter(|happening| happening.text.is_some()).collect();
        if !told.is_empty() {
            writeln!(out, "\nOnly {}:", side.to_lowercase())?;
            told.iter()
                .take(MOST_LINES)
                .try_for_each(|happening| writeln!(out, "  {}", line(happening)))?;
        }
        if told.len() > MOST_LINES {
            writeln!(
                out,
                "  ... and {} more; narrow them with --follow, or see all with --json",
                told.len() - MOST_LINES
            )?;
        }
    }
    if comparison.shifted > 0 {
        writeln!(
            out,
            "\nIn both, at other times: {}.",
            counted(comparison.shifted as u64, "line")
        )?;
    }
    Ok(())
}

/// What `--json` prints.
#[derive(Serialize)]
struct Report {
    before: Side,
    after: Side,
    shifted: usize,
}

#[derive(Serialize)]
struct Side {
    decision: Option<json::Happening>,
    why: Option<json::Explanation>,
    only: Vec<json::Happening>,
}

impl Report {
    fn new(comparison: &Comparison, reasons: &[Option<Explanation>; 2]) -> Self {
        let [before, after] = [0, 1].map(|side| Side {
            decision: comparison
                .parting
                .as_ref()
                .and_then(|pair| pair[side].clone())
                .map(Into::into),
            why: reasons[side].clone().map(Into::into),
            only: json::list(comparison.only[side].iter().cloned()),
        });
        Self { before, after, shifted: comparison.shifted }
    }
}
