//! Each declaration as bare tokens, without its comments, layout, wording and looks. The model hashes
//! these into fingerprints, by which a reload tells which rules an edit has touched.

use super::Rule;
use super::keywords::Keyword;
use super::reader::Pair;
use crate::base::composed;

#[derive(Clone, Debug)]
pub struct NormalForm {
    /// Its keyword and its name, such as `action buy`.
    pub title: String,
    pub tokens: Vec<String>,
}

fn is_left_out(pair: &Pair) -> bool {
    Keyword::of(pair.as_rule()).is_some_and(|row| !row.is_fingerprinted)
}

fn add_tokens(text: &str, tokens: &mut Vec<String>) {
    let is_wordy = |letter: char| !letter.is_whitespace() && !letter.is_ascii_punctuation();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n'),
            '"' => rest[1..].find('"').map(|end| end + 2),
            _ if is_wordy(first) || first == '_' => {
                rest.find(|letter| !is_wordy(letter) && letter != '_')
            }
            _ => Some(first.len_utf8()),
        };
        let (token, after) = rest.split_at(length.unwrap_or(rest.len()));
        tokens.extend((!"#,".contains(first)).then(|| composed(token)));
        rest = after.trim_start();
    }
}

impl NormalForm {
    pub(super) fn of(declaration: &Pair) -> Option<Self> {
        if is_left_out(declaration) {
            return None;
        }
        let (text, start) = (declaration.get_input(), declaration.as_span().start());
        let (mut tokens, mut from) = (Vec::new(), start);
        let inner = declaration.clone().into_inner().flatten();
        for span in inner.filter(is_left_out).map(|part| part.as_span()) {
            add_tokens(text.get(from..span.start()).unwrap_or_default(), &mut tokens);
            from = from.max(span.end());
        }
        add_tokens(&text[from..declaration.as_span().end()], &mut tokens);
        let sort =
            if declaration.as_rule() == Rule::extension { "kind" } else { tokens.first()? };
        Some(Self { title: format!("{sort} {}", tokens.get(1)?), tokens })
    }
}
