//! Test results as JUnit XML, with the attributes that Jenkins, GitLab and Surefire's schema ask for.

use std::fmt::Write;
use std::time::Duration;

use crate::report::escaped;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    Failed,
    /// It could not be run.
    Broken,
}

pub struct TestResult {
    pub file: String,
    pub title: String,
    pub verdict: Verdict,
    pub details: String,
    pub time: Duration,
}

fn seconds(results: &[TestResult]) -> String {
    format!("{:.3}", results.iter().map(|result| result.time).sum::<Duration>().as_secs_f64())
}

fn totals(results: &[TestResult]) -> String {
    let (tests, time) = (results.len(), seconds(results));
    let [failures, errors] = [Verdict::Failed, Verdict::Broken]
        .map(|verdict| results.iter().filter(|result| result.verdict == verdict).count());
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{time}""#)
}

fn case(result: &TestResult) -> String {
    let [file, title, details] =
        [&result.file, &result.title, &result.details].map(|text| escaped(text));
    let mut lines = details.lines();
    let message = lines.clone().find(|line| line.contains("FAILED")).or(lines.next());
    let message = message.unwrap_or_default().trim();
    let body = match result.verdict {
        Verdict::Passed => format!("<system-out>{details}</system-out>"),
        Verdict::Failed => {
            format!(r#"<failure type="expect" message="{message}">{details}</failure>"#)
        }
        Verdict::Broken => format!(r#"<error type="load" message="{message}">{details}</error>"#),
    };
    let time = seconds(std::slice::from_ref(result));
    format!(r#"<testcase classname="{file}" name="{title}" time="{time}">{body}</testcase>"#)
}

pub fn junit(results: &[TestResult]) -> String {
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(results));
    for cases in results.chunk_by(|one, next| one.file == next.file) {
        let name = escaped(&cases[0].file);
        _ = writeln!(xml, r#"  <testsuite name="{name}" {} skipped="0">"#, totals(cases));
        cases.iter().for_each(|result| _ = writeln!(xml, "    {}", case(result)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}
