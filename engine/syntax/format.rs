//! The one layout of a KB. It changes only the space between tokens, and leaves the author's line breaks.

use pest::Token;

use super::Rule;
use super::keywords::Keyword;
use super::reader::Pair;

struct Leaf<'t> {
    rule: Rule,
    parent: Rule,
    text: &'t str,
    /// Whatever lies between it and the leaf before: spaces, line ends and comments.
    gap: &'t str,
}

fn leaves<'t>(root: &Pair<'t>) -> Vec<Leaf<'t>> {
    let (text, mut leaves, mut end) = (root.get_input(), Vec::new(), 0);
    let (mut open, mut is_leaf) = (Vec::<(Rule, usize)>::new(), false);
    let is_whole = |rule| matches!(rule, Rule::text | Rule::instant);
    for token in root.clone().tokens() {
        match token {
            Token::Start { rule, pos } => {
                open.push((rule, pos.pos()));
                is_leaf = true;
            }
            Token::End { rule, pos } => {
                let start = open.pop().map_or(0, |(_, start)| start);
                let written = text[start..pos.pos()].trim_end();
                let is_token = (std::mem::take(&mut is_leaf) || is_whole(rule))
                    && !open.iter().any(|&(outer, _)| is_whole(outer));
                if is_token && (!written.is_empty() || (rule, open.len()) == (Rule::EOI, 1)) {
                    let parent = open.last().map_or(Rule::file, |&(outer, _)| outer);
                    leaves.push(Leaf { rule, parent, text: written, gap: &text[end..start] });
                    end = start + written.len();
                }
            }
        }
    }
    leaves
}

/// Where each comment is. The file must have no errors.
pub(super) fn comments(root: &Pair) -> Vec<std::ops::Range<usize>> {
    let start = root.get_input().as_ptr() as usize;
    let lines = leaves(root).into_iter().flat_map(|leaf| leaf.gap.split('\n'));
    let comments = lines.filter_map(|line| Some(&line[line.find('#')?..]));
    let range = |comment: &str| {
        let at = comment.as_ptr() as usize - start;
        at..at + comment.len()
    };
    comments.map(range).collect()
}

fn is_tight(before: &Leaf, after: &Leaf) -> bool {
    use Rule::*;
    matches!(before.rule, open_paren | dot | minus)
        || (before.rule == dots && matches!(after.rule, signed_number | number))
        || matches!(after.rule, close_paren | comma | colon | dot | dots | percent)
        || (after.rule == open_paren && matches!(after.parent, parameters | arguments))
        || (before.rule, after.rule) == (open_brace, close_brace)
}

/// Whether a line goes on with the clause of the line before.
fn runs_on(before: &Leaf, first: &Leaf) -> bool {
    use Rule::*;
    let is_in_a_list =
        matches!(before.parent, descriptor | choice_type | one_of | parameters | arguments);
    let dangles = match before.rule {
        comma => !is_in_a_list,
        equals | sum_sign | product_sign | order_sign => true,
        rule => Keyword::of(rule).is_some_and(|row| row.may_end_a_line),
    };
    let goes_on_speaking = matches!(first.parent, spoken | wording);
    dangles || goes_on_speaking || Keyword::of(first.rule).is_some_and(|row| row.may_start_a_line)
}

/// The file must have no errors.
pub(super) fn format(root: &Pair) -> String {
    let (leaves, mut out) = (leaves(root), String::new());
    // For each open bracket, the level of the line that it is on.
    let (mut brackets, mut level) = (Vec::<usize>::new(), 0);
    for (index, leaf) in leaves.iter().enumerate() {
        let before = index.checked_sub(1).map(|previous| &leaves[previous]);
        let closes = matches!(leaf.rule, Rule::close_brace | Rule::close_paren);
        let inside = brackets.last().map_or(0, |outer| outer + 1)
            + usize::from(before.is_some_and(|before| runs_on(before, leaf)));
        let mut lines = leaf.gap.split('\n').map(str::trim).peekable();
        if let Some(comment) =
            lines.next_if(|_| before.is_some()).filter(|comment| !comment.is_empty())
        {
            out.extend(["  ", comment]);
        }
        if lines.peek().is_none() && leaf.rule != Rule::EOI {
            out.extend(before.filter(|before| !is_tight(before, leaf)).map(|_| " "));
        } else {
            let (mut lines, mut has_space) = (lines.collect::<Vec<_>>(), false);
            // The last piece is on the leaf's own line.
            lines.pop_if(|line| line.is_empty());
            let start_line = |out: &mut String, level: usize, has_space: bool| {
                let breaks = if out.is_empty() {
                    0
                } else {
                    1 + usize::from(has_space && !out.ends_with(['{', '(']))
                };
                out.extend(["\n".repeat(breaks), "  ".repeat(level)]);
            };
            for line in lines {
                if !line.is_empty() {
                    start_line(&mut out, inside, has_space);
                    out.push_str(line);
                }
                has_space = line.is_empty();
            }
            level = if closes { brackets.last().copied().unwrap_or(0) } else { inside };
            start_line(&mut out, level, has_space && !closes && leaf.rule != Rule::EOI);
        }
        out.push_str(leaf.text);
        match leaf.rule {
            Rule::open_brace | Rule::open_paren => brackets.push(level),
            // What follows the end of a long list of parameters belongs to the line that began it.
            _ if closes => level = brackets.pop().unwrap_or(0),
            _ => {}
        }
    }
    out
}
