//! Finds a missing brace by the indentation. In blocks that nest freely, the grammar notices one
//! only many lines later.

use std::cmp::Ordering;

pub enum Missing {
    Opening,
    Closing,
}

/// Where the declaration that starts a text ends: at the next line that is not indented, a brace
/// or a comment.
pub fn end_of_declaration(text: &str) -> usize {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1);
    let mut starts = starts.filter(|&start| text[start..].starts_with(char::is_alphabetic));
    starts.next().unwrap_or(text.len())
}

/// A line without its texts and its comment.
pub fn code_of_line(line: &str) -> String {
    let unescaped = line.replace("\\\\", "").replace("\\\"", "");
    let outside = unescaped.split('"').step_by(2).flat_map(str::chars);
    outside.take_while(|&letter| letter != '#').collect::<String>().trim().to_owned()
}

/// The start and end of the line at fault, if a declaration's braces do not pair up.
pub fn missing_brace(declaration: &str) -> Option<(Missing, [usize; 2])> {
    // Each line's indentation, whether it closes a block or opens one, and where it stands.
    let (mut clauses, mut offset, mut balance) = (Vec::new(), 0, 0);

    for line in declaration.split_inclusive('\n') {
        let (code, indent) = (code_of_line(line), line.len() - line.trim_start().len());
        balance += code.matches('{').count() as i64 - code.matches('}').count() as i64;
        if !code.is_empty() {
            let span = [offset + indent, offset + line.trim_end().len()];
            clauses.push((indent, code.starts_with('}'), code.ends_with('{'), span));
        }
        offset += line.len();
    }
    if balance == 0 {
        return None;
    }
    let mut open: Vec<usize> = Vec::new();
    for (position, &(depth, closes, opens, span)) in clauses.iter().enumerate() {
        match (open.last().map(|&open| open.cmp(&depth)), closes) {
            (Some(Ordering::Equal), true) => _ = open.pop(),
            (Some(Ordering::Less) | None, true) => {
                let head = clauses[..position].iter().rfind(|clause| clause.0 == depth)?;
                return Some((Missing::Opening, head.3));
            }
            (Some(Ordering::Less) | None, false) => {}
            (Some(_), _) => return Some((Missing::Closing, span)),
        }
        open.extend(opens.then_some(depth));
    }
    None
}
