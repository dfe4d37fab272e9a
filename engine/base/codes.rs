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
    LostTurns,
    ScriptName,
    ScriptHook,
    ScriptType,
    NeverAsked,
    Timeline,
    CutText,
    Redundant,
    UnknownAllowance,
}

impl Code {
    /// In the order of the variants.
    pub const NAMES: [&str; 21] = [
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
        "lost-turns",
        "script-name",
        "script-hook",
        "script-type",
        "never-asked",
        "timeline",
        "cut-text",
        "redundant",
        "unknown-code",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// The `allow` comments of one file.
pub struct Allowances<'t> {
    pub entries: Vec<Allowance<'t>>,
}

pub struct Allowance<'t> {
    /// The code as it is written. It is a slice of the file's text.
    pub code: &'t str,
    /// The lines that it covers, counted from 1.
    lines: std::ops::RangeInclusive<usize>,
}

impl<'t> Allowances<'t> {
    /// A comment covers its own line. On a line of its own, it covers the next, and all that is
    /// indented below that.
    pub fn new(text: &'t str) -> Self {
        let lines: Vec<&str> =
            if text.contains("allow") { text.lines().collect() } else { Vec::new() };
        let is_blank_or_comment =
            |line: &str| line.trim().is_empty() || line.trim().starts_with(['#', '/']);
        let depth = |line: &str| line.len() - line.trim_start().len();
        let mut entries = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let comment = ["#", "//"]
                .into_iter()
                .find_map(|mark| line.rsplit_once(mark)?.1.trim_start().strip_prefix("allow"));
            let Some((reach, codes)) = comment.and_then(|comment| comment.split_once(':')) else {
                continue;
            };
            let first = (index..lines.len())
                .find(|&later| !is_blank_or_comment(lines[later]))
                .unwrap_or(index);
            let is_below = |&later: &usize| {
                is_blank_or_comment(lines[later]) || depth(lines[later]) > depth(lines[first])
            };
            let (first, last) = match reach.trim() {
                "" => {
                    (index, (first + 1..lines.len()).take_while(is_below).last().unwrap_or(first))
                }
                "in file" => (0, lines.len()),
                _ => continue,
            };
            // A reason may follow in brackets.
            let codes = codes.split('(').next().unwrap_or_default().split(',');
            entries.extend(
                codes.map(|code| Allowance { code: code.trim(), lines: first + 1..=last + 1 }),
            );
        }
        Self { entries }
    }

    pub fn cover(&self, code: Code, line: usize) -> bool {
        self.entries
            .iter()
            .any(|allowance| allowance.code == code.name() && allowance.lines.contains(&line))
    }
}

/// A text with some comments taken out, and every line where it was. What a comment allows stays.
pub fn without_comments(text: &str, comments: &[std::ops::Range<usize>]) -> String {
    let (mut bare, mut copied) = (String::new(), 0);
    for range in comments {
        let comment = &text[range.clone()];
        bare += &text[copied..range.start];
        let mut allowed = Allowances::new(comment).entries;
        allowed.retain(|entry| Code::NAMES.contains(&entry.code) && !comment.starts_with("/*"));
        if allowed.is_empty() {
            // A comment may be all that parts two words.
            bare.push(' ');
            bare.extend(comment.matches('\n'));
        } else {
            let mark = if comment.starts_with('#') { "#" } else { "//" };
            let reach = if comment.contains("in file:") { " in file" } else { "" };
            let codes: Vec<&str> = allowed.iter().map(|entry| entry.code).collect();
            bare += &format!("{mark} allow{reach}: {}", codes.join(", "));
        }
        copied = range.end;
    }
    bare + &text[copied..]
}
