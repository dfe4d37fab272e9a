//! `folkways test`

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;

use super::output::{self, Stop, counted};
use super::story::Story;
use crate::api::{Severity, Simulation};
use crate::project::{Checker, Destination, Sort, suites};
use crate::report::escaped;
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
    #[arg(long, value_name = "N")]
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

struct TestResult {
    file: String,
    title: String,
    has_passed: bool,
    details: String,
}

fn junit(results: &[TestResult]) -> String {
    let counts = |cases: &[TestResult]| {
        format!(
            "tests=\"{}\" failures=\"{}\"",
            cases.len(),
            cases.iter().filter(|result| !result.has_passed).count()
        )
    };
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", counts(results));
    for cases in results.chunk_by(|one, next| one.file == next.file) {
        _ = writeln!(xml, "  <testsuite name=\"{}\" {}>", escaped(&cases[0].file), counts(cases));
        for TestResult { file, title, has_passed, details } in cases {
            let (tag, [file, title]) = (
                if *has_passed { "system-out" } else { "failure" },
                [file, title].map(|text| escaped(text)),
            );
            let details: Vec<String> = details.lines().map(escaped).collect();
            _ = writeln!(
                xml,
                "    <testcase classname=\"{file}\" name=\"{title}\"><{tag}>{}</{tag}></testcase>",
                details.join("\n")
            );
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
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

pub fn run(options: &Options) -> Result<(), Stop> {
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
        return Err(output::fail(&errors));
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
        output::note(
            "error: there is no such test\n  = help: tests are `test \"title\" { ... }` blocks in `.kb` files; name those files or their folder",
        );
        return Err(Stop::Failed);
    }
    let report = options
        .junit
        .as_ref()
        .map(|path| Destination::new(path, options.overwrite))
        .transpose()
        .map_err(output::wrong_usage)?;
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
            has_passed: outcome.has_passed(),
            details,
        });
    }
    coverage.iter().try_for_each(|coverage| show_coverage(coverage, &mut out))?;
    let failed = results.iter().filter(|result| !result.has_passed).count();
    writeln!(
        out,
        "\n{} in {}: {} passed, {failed} failed.",
        counted(results.len() as u64, "test"),
        counted(runs, "run"),
        results.len() - failed
    )?;
    report
        .map(|file| file.write(junit(&results).as_bytes()))
        .transpose()
        .map_err(|error| output::fail(&[error]))?;
    if failed > 0 { Err(Stop::Failed) } else { Ok(()) }
}
