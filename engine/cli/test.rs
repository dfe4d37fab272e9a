//! `folkways test`

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::junit::{TestResult, Verdict, junit};
use super::output::{self, Stop, counted};
use super::story::Story;
use crate::api::{Severity, Simulation};
use crate::project::{Checker, Destination, Sort, suites};
use crate::testing::{Coverage, Obstacle, Outcome, run_case, tell_case};

#[derive(clap::Args)]
pub struct Options {
    /// Files or folders
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose titles have this text, or the one whose title it is
    #[arg(long, value_name = "TEXT", value_parser = super::name)]
    only: Option<String>,
    /// Run with this one seed, and tell the story
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..u64::MAX))]
    seed: Option<u64>,
    /// List the rules that never fired, and what most often stopped each
    #[arg(long)]
    coverage: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
    /// Let --junit replace a file that exists
    #[arg(long, requires = "junit")]
    overwrite: bool,
}

/// As a shell takes it.
fn quoted(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

fn details(file: &str, title: &str, outcome: &Outcome) -> String {
    let (mut text, indented) = (String::new(), |text: &str| {
        text.lines().map(|line| format!("        {line}\n")).collect::<String>()
    });
    let replay = |seed| {
        format!(
            "      Seed {seed} shows it: folkways test {} --only={} --seed {seed}\n",
            quoted(file),
            quoted(title)
        )
    };
    for claim in outcome.claims.iter().filter(|claim| !claim.has_passed || claim.has_rate) {
        let tally =
            if claim.tally.is_empty() { String::new() } else { format!(": {}", claim.tally) };
        let place =
            if claim.has_passed { String::new() } else { format!("{}: FAILED ", claim.position) };
        _ = writeln!(text, "    {place}{}{tally}", claim.text);
        text.extend(
            claim.witness.iter().flat_map(|(seed, account)| [replay(*seed), indented(account)]),
        );
    }
    if let Some((seed, error)) = &outcome.error {
        text.extend([
            "    Something went wrong in a run.\n".to_owned(),
            replay(*seed),
            indented(&error.to_string()),
        ]);
    }
    text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

fn show_coverage(coverage: &Coverage, out: &mut impl Write) -> io::Result<()> {
    let gaps = coverage.gaps();
    writeln!(
        out,
        "\n{} of {} fired.",
        coverage.rules() - gaps.len(),
        counted(coverage.rules() as u64, "rule")
    )?;
    for gap in gaps {
        writeln!(out, "  never: {}  [{}]", gap.title, gap.position)?;
        if let Some(Obstacle { position, text, count }) = gap.obstacle {
            writeln!(
                out,
                "    stopped {} by `{}`  [{position}]",
                counted(count, "time"),
                text.replace(char::is_control, " ")
            )?;
        }
    }
    Ok(())
}

fn write_report(report: Option<Destination>, results: &[TestResult]) -> Result<(), Stop> {
    let written = report.map_or(Ok(()), |file| file.write(junit(results).as_bytes()));
    written.map_err(|error| output::fail(&[error]))
}

/// The report says so too, or an earlier one that passed would be taken for this run's.
fn fail_to_run(report: Option<Destination>, why: String) -> Result<(), Stop> {
    let (file, title) = ("folkways".to_owned(), "the tests can be run".to_owned());
    let (verdict, time) = (Verdict::Broken, Duration::ZERO);
    write_report(report, &[TestResult { file, title, verdict, details: why, time }])?;
    Err(Stop::Failed)
}

pub fn run(options: &Options) -> Result<(), Stop> {
    if let Some(path) = options.junit.as_ref().filter(|path| Sort::of(path).is_some()) {
        let path = path.display();
        return Err(output::misuse(&format!(
            "`{path}` is named as a file of a town; end it in `.xml`"
        )));
    }
    let report = options
        .junit
        .as_ref()
        .map(|path| Destination::new(path, options.overwrite))
        .transpose()
        .map_err(output::wrong_usage)?;
    let (mut checker, mut errors, mut all) = (Checker::default(), Vec::new(), Vec::new());
    let paths: Vec<_> = options.paths.iter().map(PathBuf::as_path).collect();
    for (file, _) in checker
        .gather(&paths, &mut errors)
        .into_iter()
        .filter(|found| found.0.sort() == Some(Sort::Kb))
    {
        let (suite, problems) = suites::read(&mut checker, &file);
        errors.extend(
            problems.into_iter().filter(|problem| !errors.contains(problem)).collect::<Vec<_>>(),
        );
        all.push((file.label(), suite));
    }
    if errors.iter().any(|error| error.severity() == Severity::Error) {
        output::report(&errors);
        return fail_to_run(report, errors.iter().map(|error| format!("{error}\n")).collect());
    }
    let mut cases: Vec<_> = all
        .iter()
        .flat_map(|(file, suite)| {
            suite.cases.iter().map(move |case| (file, &suite.sources, &case.0, &case.1))
        })
        .collect();
    if let Some(only) = &options.only {
        let is_exact = cases.iter().any(|case| case.2.title == *only);
        cases.retain(
            |case| if is_exact { case.2.title == *only } else { case.2.title.contains(only) },
        );
    }
    if cases.is_empty() {
        let why = "error: there is no such test\n  = help: tests are `test \"title\" { ... }` blocks in `.kb` files; name those files or their folder";
        output::note(why);
        return fail_to_run(report, why.to_owned());
    }
    let (mut out, mut coverage, mut results, mut runs) = (
        output::LenientStdout { ignores_closed_pipe: true },
        options.coverage.then(Coverage::default),
        Vec::new(),
        0,
    );
    for (file, sources, case, loaded) in cases {
        if let Some(seed) = options.seed {
            let mut story = Story::default();
            let (run, checkpoints, chronicle) = tell_case(case, loaded, seed);
            let run = Simulation::new(run, checkpoints);
            chronicle.iter().try_for_each(|happening| story.tell(&run, happening, &mut out))?;
            story.pause(&run, &mut out)?;
        }
        let began = Instant::now();
        let outcome = run_case(case, loaded, sources, options.seed, coverage.as_mut());
        let (title, details) =
            (case.title.replace(char::is_control, " "), details(file, &case.title, &outcome));
        write!(
            out,
            "{} {title}\n{details}",
            if outcome.has_passed() { "ok    " } else { "FAILED" }
        )?;
        runs += outcome.runs;
        results.push(TestResult {
            file: file.clone(),
            title,
            verdict: if outcome.has_passed() { Verdict::Passed } else { Verdict::Failed },
            details,
            time: began.elapsed(),
        });
    }
    coverage.iter().try_for_each(|coverage| show_coverage(coverage, &mut out))?;
    let failed = results.iter().filter(|result| result.verdict == Verdict::Failed).count();
    writeln!(
        out,
        "\n{} in {}: {} passed, {failed} failed.",
        counted(results.len() as u64, "test"),
        counted(runs, "run"),
        results.len() - failed
    )?;
    write_report(report, &results)?;
    if failed > 0 { Err(Stop::Failed) } else { Ok(()) }
}
