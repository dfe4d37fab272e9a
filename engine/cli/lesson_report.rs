//! What `folkways explore` says of a lesson.

use std::io::{self, Write};
use std::path::Path;

use super::output::{self, Stop, counted};
use crate::api::{LessonReport, Named, Project};
use crate::project::Destination;
use crate::report::branches;

pub fn tell(report: &LessonReport, out: &mut impl Write) -> io::Result<()> {
    let finished = report.finished.map(|count| format!(", of which {count} reached its `ends`"));
    writeln!(
        out,
        "The lesson, in {} that tried what they could{}:",
        counted(report.plays, "play"),
        finished.unwrap_or_default()
    )?;
    let mut findings = Vec::new();
    findings.extend(
        (report.finished == Some(0)).then(|| "dead end: no play reached the end at all".to_owned()),
    );
    for dead_end in &report.dead_ends {
        let (last, all) =
            (dead_end.choices.last().map_or("", String::as_str), dead_end.choices.join(", "));
        findings.push(format!(
            "dead end: no play reached the end after {last}\n    with --seed {}: {all}",
            dead_end.seed
        ));
    }
    let lists = [
        ("choice never offered", &report.never_offered),
        ("custom never kept", &report.never_kept),
        ("custom never broken", &report.never_broken),
        ("question never asked", &report.never_asked),
    ];
    for (what, rules) in lists {
        findings.extend(
            rules.iter().map(|Named { name, position }| format!("{what}: {name}  [{position}]")),
        );
    }
    if findings.is_empty() {
        findings.push("No dead end. Every choice was offered, every custom both kept and broken, and every question asked.".to_owned());
    }
    findings.iter().try_for_each(|finding| writeln!(out, "  {finding}"))
}

/// `picture` is where to write it, and whether that may replace a file.
pub fn draw_map(
    project: &Project,
    conversation: &str,
    language: Option<&str>,
    picture: Option<(&Path, bool)>,
) -> Result<(), Stop> {
    let root = project.branches(conversation, language).map_err(output::wrong_usage)?;
    let Some((path, may_replace)) = picture else {
        return Ok(write!(output::Stdout, "{}", branches::as_text(&root))?);
    };
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) {
        return Err(output::misuse("a map's name ends in `.svg`"));
    }
    let destination = Destination::new(path, may_replace).map_err(output::wrong_usage)?;
    destination.write(branches::as_svg(&root).as_bytes()).map_err(|error| output::fail(&[error]))
}
