//! The stable names of findings, and the comments that allow them. docs/checking.md explains each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Code {
    UnachievableGoal,
    UncausedNeed,
    NeverRuns,
    Contradiction,
    EndlessEvent,
    Unoffered,
    NormConflict,
    PartClash,
    UnreachablePlace,
    EmptyGroup,
    Unused,
    MissingTranslation,
    ScriptName,
    ScriptHook,
    NeverAsked,
    Timeline,
    Redundant,
    UnknownAllowance,
}

impl Code {
    /// In the order of the variants.
    pub const NAMES: [&str; 18] = [
        "unachievable-goal",
        "uncaused-need",
        "never-runs",
        "contradiction",
        "endless-event",
        "unoffered",
        "norm-conflict",
        "part-clash",
        "unreachable-place",
        "empty-group",
        "unused",
        "missing-translation",
        "script-name",
        "script-hook",
        "never-asked",
        "timeline",
        "redundant",
        "unknown-code",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The `allow` comments of one file.
pub struct Allowances<'t> {
    /// Each code as it is written, a slice of the text, and the first and last lines that it covers.
    pub entries: Vec<(&'t str, usize, usize)>,
}

impl<'t> Allowances<'t> {
    /// A comment covers its own line. On a line of its own, it covers the next, and all that is
    /// indented below that.
    pub fn new(text: &'t str) -> Self {
        let lines: Vec<&str> =
            if text.contains("allow") { text.lines().collect() } else { Vec::new() };
        let is_idle = |line: &str| line.trim().is_empty() || line.trim().starts_with(['#', '/']);
        let depth = |line: &str| line.len() - line.trim_start().len();
        let mut entries = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let comment = ["#", "//"]
                .into_iter()
                .find_map(|mark| line.rsplit_once(mark)?.1.trim_start().strip_prefix("allow"));
            let Some((reach, codes)) = comment.and_then(|own| own.split_once(':')) else {
                continue;
            };
            let first = (index..lines.len()).find(|&own| !is_idle(lines[own])).unwrap_or(index);
            let is_below =
                |&own: &usize| is_idle(lines[own]) || depth(lines[own]) > depth(lines[first]);
            let (first, last) = match reach.trim() {
                "" => {
                    (index, (first + 1..lines.len()).take_while(is_below).last().unwrap_or(first))
                }
                "in file" => (0, lines.len()),
                _ => continue,
            };
            // A reason may follow in brackets.
            let codes = codes.split('(').next().unwrap_or_default().split(',');
            entries.extend(codes.map(|code| (code.trim(), first + 1, last + 1)));
        }
        Self { entries }
    }

    pub fn cover(&self, code: Code, line: usize) -> bool {
        self.entries.iter().any(|own| own.0 == code.name() && (own.1..=own.2).contains(&line))
    }
}
