//! The map of a conversation, for a terminal and as a picture.

use super::escaped;
use crate::api::{Branch, BranchKind};

/// In pixels.
const INDENT: usize = 30;
const ROW: usize = 34;

fn notes(branch: &Branch) -> String {
    if branch.notes.is_empty() { String::new() } else { format!("  [{}]", branch.notes.join("; ")) }
}

pub fn as_text(branch: &Branch) -> String {
    let mut text = format!("{}{}\n", branch.text.replace(char::is_control, " "), notes(branch));
    for (position, child) in branch.children.iter().enumerate() {
        let (first, rest) = if position + 1 == branch.children.len() {
            ("└─ ", "   ")
        } else {
            ("├─ ", "│  ")
        };
        let margins = std::iter::once(first).chain(std::iter::repeat(rest));
        text.extend(
            margins.zip(as_text(child).lines()).map(|(margin, line)| format!("{margin}{line}\n")),
        );
    }
    text
}

/// A guess, since the font is the reader's. East Asian letters are twice as wide.
fn width(text: &str) -> usize {
    text.chars().map(|letter| if letter >= '\u{2e80}' { 15 } else { 8 }).sum()
}

#[derive(Default)]
struct Drawing {
    shapes: String,
    rows: usize,
    width: usize,
}

impl Drawing {
    fn add(&mut self, branch: &Branch, depth: usize) {
        let (x, y, notes) = (10 + INDENT * depth, 10 + ROW * self.rows, notes(branch));
        let length = width(&branch.text) + 16;
        let fill = match branch.kind {
            _ if branch.is_a_breach => "#f9d5b8",
            BranchKind::Turn => "#f4f2ec",
            BranchKind::Menu => "#ffe9a8",
            BranchKind::Choice => "#d3eaf8",
            BranchKind::Course => "#ffffff",
        };
        self.shapes += &format!(
            r##"<rect x="{x}" y="{y}" width="{length}" height="26" rx="6" fill="{fill}" stroke="#999"/><text x="{}" y="{middle}">{}</text><text x="{}" y="{middle}" fill="#555" font-size="12">{}</text>
"##,
            x + 8,
            escaped(&branch.text),
            x + length + 8,
            escaped(&notes),
            middle = y + 18,
        );
        (self.rows, self.width) = (self.rows + 1, self.width.max(x + length + width(&notes) + 20));
        for child in &branch.children {
            let (stem, level) = (x + INDENT / 2, 23 + ROW * self.rows);
            self.shapes += &format!(
                r##"<path d="M{stem} {}V{level}H{}" fill="none" stroke="#999"/>"##,
                y + 26,
                x + INDENT
            );
            self.add(child, depth + 1);
        }
    }
}

pub fn as_svg(root: &Branch) -> String {
    let mut drawing = Drawing::default();
    drawing.add(root, 0);
    let Drawing { shapes, rows, width } = drawing;
    let (height, title) = (ROW * rows + 12, escaped(&root.text));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="14"><title>{title}</title><rect width="100%" height="100%" fill="#fff"/>
{shapes}</svg>
"##
    )
}
