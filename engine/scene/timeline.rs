//! Reads the timeline: what the scene itself does, and when.

use super::values::parse_moment;
use super::yaml::{Node, Shape, unknown_key};
use crate::base::{Code, Problem, Problems, Time, Translated};
use crate::syntax::tree::Name;

pub struct Line {
    pub time: Time,
    pub moment: String,
    pub change: Name,
    pub says: Translated,
}

pub fn read_timeline(node: &Node, start: Time, end: Time, problems: &mut Problems) -> Vec<Line> {
    let mut lines = Vec::new();
    for (key, changes) in node.entries("the timeline", problems) {
        let time = parse_moment(&key.text, start).unwrap_or_else(|| {
            let hint = "write `start`, `18:00`, `tuesday 09:00` or `day 2 09:00`";
            problems.error(key.span, format!("`{}` is not a moment of this scene", key.text), hint);
            start
        });
        if time >= end && time > start {
            let hint = format!(
                "that is {} after the start; times run from 00:00 to 24:00",
                crate::base::describe_duration(time - start)
            );
            problems.push(
                Problem::new(key.span, "the scene ends before this moment", hint)
                    .into_finding(Code::Timeline),
            );
        }
        lines.extend(
            changes.items().iter().filter_map(|item| read_line(item, time, &key.text, problems)),
        );
    }
    lines.sort_by_key(|line| line.time);
    lines
}

fn read_line(node: &Node, time: Time, moment: &str, problems: &mut Problems) -> Option<Line> {
    let moment = moment.to_owned();
    let Shape::Map(pairs) = &node.shape else {
        return Some(Line {
            time,
            moment,
            change: node.text(problems)?,
            says: Translated::default(),
        });
    };
    let strange: Vec<_> =
        pairs.iter().filter(|(key, _)| !matches!(key.text.as_str(), "do" | "says")).collect();
    strange.iter().for_each(|(key, _)| {
        problems.push(unknown_key(key, "a line of the timeline", ["do", "says"], ""))
    });
    let says =
        node.get("says").and_then(|says| super::words::text(says, problems)).unwrap_or_default();
    if let Some(says) =
        node.get("says").filter(|_| says.0.iter().any(|(_, text)| text.contains('{')))
    {
        problems.push(
            Problem::new(says.span, "a timeline's `says` has no blanks", "write the words out")
                .into_finding(Code::Timeline),
        );
    }
    let change = match node.get("do") {
        Some(change) => change.text(problems)?,
        None if pairs.is_empty() => {
            return problems.fail(node.span, "this line is empty", "add `do` or `says`");
        }
        None => Name { text: String::new(), span: node.span },
    };
    Some(Line { time, moment, change, says })
}
