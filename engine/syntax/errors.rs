//! Says what is wrong with the pieces that the grammar's catch-all rules swallowed.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::hints::{hint, mistaken_sign};
use super::keywords::{BlockSyntax, Place};
use super::reader::{Pair, Reader, child, children, has};
use super::{Grammar, Rule};
use crate::base::{Problem, closest, composed};

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter| !is_word_char(letter)).filter(|word| !word.is_empty())
}

/// The word or sign at the start of `text`.
fn token(text: &str) -> &str {
    let two = ["==", "!=", "&&", "||", "//", "=>", "=<", "+=", "-="];
    let length = match text.chars().next() {
        None | Some('\n' | '\r') => 0,
        Some(letter) if is_word_char(letter) => {
            text.find(|letter| !is_word_char(letter)).unwrap_or(text.len())
        }
        Some(_) if two.iter().any(|sign| text.starts_with(sign)) => 2,
        Some(c) => c.len_utf8(),
    };
    &text[..length]
}

impl Reader<'_, '_> {
    /// Marks the spots and colours that some unread lines would have named.
    pub fn damage_looks(&mut self, text: &str) {
        for mut line in text.lines().map(words) {
            if matches!(line.next(), Some("spot" | "spots" | "colour"))
                && let Some(name) = line.find(|word| word.parse::<u32>().is_err()).map(composed)
            {
                self.damaged.extend([format!("at_{name}"), name]);
            }
        }
    }

    pub fn bad_declaration(&mut self, pair: &Pair) {
        let (start, text) = (pair.as_span().start(), pair.as_str());
        let first = token(text);
        // Whatever was swallowed may have been declared by a name or by `name:`.
        self.damaged.extend(words(text.lines().next().unwrap_or_default()).map(composed));
        let attributes = text.lines().filter_map(|line| line.split_once(':'));
        self.damaged.extend(attributes.map(|(name, _)| composed(name.trim())));
        self.damage_looks(text);
        let declarations = Place::File.suggested_words();
        if declarations.contains(&first) {
            return self.parse_again(Rule::one_liner_again, start, pair.as_span().end());
        }
        let span = self.span_between(start, start + first.len());
        let in_block = [Place::Kind, Place::Goal, Place::Action, Place::Event]
            .iter()
            .any(|place| place.suggested_words().contains(&first));
        self.problems.push(match first {
            "}" => Problem::new(span, "this `}` closes nothing", "remove it, or add its `{` above"),
            _ if in_block || text[first.len()..].starts_with(':') => {
                let hint = "is a `{` missing above, or is there a `}` too many?";
                Problem::new(span, format!("`{first}` stands outside any block"), hint)
            }
            _ => {
                let message = format!("a declaration cannot start with `{first}`");
                match mistaken_sign(first) {
                    Some(hint) => Problem::new(span, message, hint),
                    None => Problem::unknown(span, message, first, declarations, ""),
                }
            }
        });
    }

    /// Reports a block's broken head, broken clauses and missing brace.
    pub fn report_damage(&mut self, block: &Pair) {
        let Some(BlockSyntax { head_rule, inside }) = BlockSyntax::of(block.as_rule()) else {
            return;
        };
        if let Some(bad) = child(block, Rule::bad_head) {
            self.damaged.extend(words(bad.as_str()).next().map(composed));
            self.damage_looks(block.as_str());
            self.parse_again(head_rule, bad.as_span().start(), self.text.len());
        }
        for bad in children(block, Rule::bad_clause) {
            self.damage_looks(bad.as_str());
            self.bad_clause(&bad, inside);
        }
        if let Some(brace) = child(block, Rule::open_brace).filter(|_| has(block, Rule::unclosed)) {
            let hint = "add `}` on a line of its own after the block's last clause";
            // An inner block that lacks a brace takes the outer one's, which is less far indented.
            let depth = |at: usize| {
                self.text[..at]
                    .rsplit('\n')
                    .next()
                    .map_or(0, |line| line.len() - line.trim_start().len())
            };
            let took_outer_brace = |inner: &Pair| {
                child(inner, Rule::close_brace).is_some_and(|end| {
                    depth(end.as_span().start()) < depth(inner.as_span().start())
                })
            };
            let is_block = |inner: &Pair| BlockSyntax::of(inner.as_rule()).is_some();
            let unclosed = block.clone().into_inner().filter(is_block).find(took_outer_brace);
            if let Some(brace) =
                unclosed.map_or(Some(brace), |inner| child(&inner, Rule::open_brace))
            {
                self.problems.error(self.span(&brace), "this `{` is never closed", hint);
            }
        }
    }

    fn bad_clause(&mut self, pair: &Pair, place: Place) {
        let (start, text) = (pair.as_span().start(), pair.as_str());
        let first = token(text);
        let (known, block) = (place.suggested_words(), place.description());
        let after = text[first.len()..].trim_start();
        if place == Place::Group
            && !known.contains(&first)
            && after.starts_with(|letter: char| letter.is_ascii_digit())
        {
            let hint = format!("to give a dimension its value, write `{first} = {}`", token(after));
            return self.problems.error(
                self.span_between(start, start + first.len()),
                "this line lacks its `=`",
                hint,
            );
        }
        let in_kind = place == Place::Kind;
        if in_kind {
            self.damaged.push(composed(first));
        }
        if let Some((_, choices)) = text.split_once('{').filter(|_| in_kind) {
            self.damaged.extend(words(choices).map(composed));
        }
        let mut after_a_name =
            place.lines().filter(|row| row.may_follow_a_name).filter_map(|row| row.word);
        let starts_with_names = matches!(
            place,
            Place::Phase | Place::Conversation | Place::Menu | Place::Branch | Place::Story
        );
        if starts_with_names && (after.starts_with("chooses") || first == "if") {
            let rule = if first == "if" { Rule::fork } else { Rule::menu };
            return self.parse_again(rule, start, pair.as_span().end());
        }
        if place == Place::Menu {
            self.damaged.push(composed(first));
            if Place::Branch.suggested_words().contains(&first) {
                return self.outside_a_branch(self.span_between(start, start + first.len()));
            }
        }
        let is_named_first = (starts_with_names
            && ((place != Place::Story && after.contains('"'))
                || closest(first, known.clone()).is_none()))
            || after_a_name.any(|word| after.starts_with(word));
        if known.contains(&first)
            || is_named_first
            || (matches!(place, Place::Kind | Place::Group) && after.starts_with([':', '=']))
        {
            return self.parse_again(place.line_rule(), start, pair.as_span().end());
        }
        let span = self.span_between(start, start + first.len());
        let message = format!("{block} has no clause that starts with `{first}`");
        self.problems.push(match mistaken_sign(first) {
            Some(hint) => Problem::new(span, message, hint),
            None if first == "within" && place == Place::Norm => {
                Problem::new(span, message, "put it at the end of the `requires` line")
            }
            None if matches!(first, "and" | "or") => {
                Problem::new(span, message, format!("to go on, end the line above with `{first}`"))
            }
            None if in_kind && closest(first, known.clone()).is_none() => Problem::new(
                span,
                message,
                format!("an attribute is written `{first}: number = 0`"),
            ),
            None => Problem::unknown(span, message, first, known.clone(), ""),
        });
    }

    /// Stops at `end`, or a line that ends too soon would be blamed on the next.
    fn parse_again(&mut self, rule: Rule, start: usize, end: usize) {
        match Grammar::parse(rule, &self.text[start..end]) {
            Err(error) => self.report(&error, start),
            Ok(_) => {
                let span = self.span_between(start, start + token(&self.text[start..]).len());
                self.problems.error(span, "this is out of place", "give it a line of its own");
            }
        }
    }

    /// Reports an error that pest gave for the text from `offset` on.
    pub fn report(&mut self, error: &Error<Rule>, offset: usize) {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let ErrorVariant::ParsingError { positives, .. } = &error.variant else {
            let span = self.span_between(offset + at, offset + at);
            return self.problems.error(span, "this is nested too deeply", "use fewer brackets");
        };
        let mut at = offset + at;
        // What a line lacks is only missed on a later one, after the gap that pest skipped.
        let before = self.text[..at].trim_end();
        if at > offset && self.text[before.len()..at].contains('\n') {
            at = before.len();
        }
        let found = token(&self.text[at..]);
        let message = match found {
            "" | "#" => "this line ends too soon".to_owned(),
            _ => format!("`{found}` does not fit here"),
        };
        let hint = hint(&self.text[..at], found, &self.text[at + found.len()..], positives);
        self.problems.error(self.span_between(at, at + found.len()), message, hint);
    }
}
