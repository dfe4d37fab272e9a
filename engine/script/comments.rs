//! Finds a script's comments with Rhai's own lexer.

use std::ops::Range;

use rhai::{Engine, Token};

pub fn comments(text: &str) -> Vec<Range<usize>> {
    let (engine, inputs) = (Engine::new_raw(), [text]);
    let (mut tokens, control) = engine.lex(&inputs);
    tokens.state.include_comments = true;
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    // For each open brace, whether it is that of a `${` in text.
    let (mut braces, mut found) = (Vec::new(), Vec::<Range<usize>>::new());
    let mut follows_text = false;
    for (token, position) in tokens.take_while(|(token, _)| *token != Token::EOF) {
        match &token {
            Token::LeftBrace | Token::MapStart => braces.push(follows_text),
            Token::RightBrace => control.borrow_mut().is_within_text = braces.pop() == Some(true),
            Token::Comment(comment) => {
                let line = lines.get(position.line().unwrap_or(1) - 1).copied().unwrap_or(text);
                let column = line.char_indices().nth(position.position().unwrap_or(1) - 1);
                let at = line.as_ptr() as usize - text.as_ptr() as usize
                    + column.map_or(0, |(at, _)| at);
                // Rhai stops counting lines and columns at 65,535, so it may be further on.
                let from = at.max(found.last().map_or(0, |last| last.end));
                let start = text[from..].find(comment.as_str()).map(|offset| from + offset);
                found.extend(start.map(|start| start..start + comment.len()));
            }
            _ => {}
        }
        follows_text = matches!(token, Token::InterpolatedString(_));
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_only_looks_like_a_comment_is_left() {
        let text = "/// one\nfn é() { // two\n \"a // b\" + `c // ${#{k: 1}.k /* three */} /* d */` /* f/*o*/\nur */ }";
        let found: Vec<&str> =
            super::comments(text).into_iter().map(|range| &text[range]).collect();
        assert_eq!(found, ["/// one", "// two", "/* three */", "/* f/*o*/\nur */"]);
    }
}
