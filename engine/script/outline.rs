//! What each function of a script names, read from its tokens.

use rhai::{Position, Token};
use rustc_hash::{FxHashMap, FxHashSet};

/// These take a function's name as text, which a script may have put together.
const CALL_BY_NAME: [&str; 2] = ["Fn", "value_iteration"];
/// These raise the goal or the reflex that their first text names.
const RAISE: [&str; 2] = ["pursue", "reflex"];

#[derive(Default)]
pub struct Outline(FxHashMap<String, Function>);

#[derive(Default)]
struct Function {
    names: FxHashSet<String>,
    raises: Vec<(String, Position)>,
}

impl Outline {
    pub fn new(tokens: &[(Token, Position)]) -> Self {
        let mut functions: FxHashMap<String, Function> = FxHashMap::default();
        // Rhai has `fn` only at the top level, so a function's closures stay with it.
        for definition in tokens.split(|(token, _)| *token == Token::Fn).skip(1) {
            let mut names = definition.iter().enumerate().filter_map(|(index, (token, _))| {
                let (Token::Identifier(name) | Token::Reserved(name)) = token else { return None };
                Some((index, name.as_str()))
            });
            let Some((_, defined)) = names.next() else { continue };
            let function = functions.entry(defined.to_owned()).or_default();
            for (index, name) in names {
                function.names.insert(name.to_owned());
                // In `pursue(me, "goal")`, the text is the fifth token.
                let text = definition[index..].iter().take(5).find_map(|(token, _)| match token {
                    Token::StringConstant(text) if RAISE.contains(&name) => Some(text.to_string()),
                    _ => None,
                });
                function.raises.extend(text.map(|rule| (rule, definition[index].1)));
            }
        }
        Self(functions)
    }

    /// Where a function raises some goal or reflex.
    pub fn raisings(&self, function: &str, rule: &str) -> impl Iterator<Item = Position> {
        let raises = self.0.get(function).into_iter().flat_map(|function| &function.raises);
        raises.filter(move |(raised, _)| raised == rule).map(|&(_, position)| position)
    }
}

/// At least the functions that a call of `hook` may run, by name, each with the position of its
/// outline. A later outline's functions replace an earlier one's.
pub fn reached<'o>(outlines: &[&'o Outline], hook: &str) -> Vec<(&'o str, usize)> {
    let (mut found, mut pending) = (FxHashMap::default(), vec![hook]);
    while let Some(name) = pending.pop() {
        let mut definitions = outlines.iter().enumerate().rev();
        let defined =
            definitions.find_map(|(at, outline)| Some((at, outline.0.get_key_value(name)?)));
        let Some((at, (name, function))) = defined else { continue };
        if found.insert(name.as_str(), at).is_some() {
            continue;
        }
        pending.extend(function.names.iter().map(String::as_str));
        if CALL_BY_NAME.iter().any(|&name| function.names.contains(name)) {
            pending
                .extend(outlines.iter().flat_map(|outline| outline.0.keys()).map(String::as_str));
        }
    }
    let mut found: Vec<_> = found.into_iter().collect();
    found.sort_unstable();
    found
}
