//! Where each line that people read stands in a file, so that it can be edited in place.

use std::ops::Range;

use pest::Parser;

use super::keywords::BlockSyntax;
use super::languages::with_conditions;
use super::reader::{Pair, child, children};
use super::{Grammar, Rule};
use crate::base::canonical_tag;

/// One line in all its languages.
pub struct WrittenLine {
    /// Such as `action greet`.
    pub rule: String,
    /// Such as `speaks afterwards` or `choice thank`.
    pub clause: String,
    /// A parameter with its kind, unless it is narration.
    pub speaker: Option<String>,
    pub condition: Option<String>,
    /// What stands between the quotes, by language.
    pub texts: Vec<(String, Range<usize>)>,
    /// `None` if there is no place for another language.
    pub addition: Option<Addition>,
}

/// Another language goes at this offset, as `before`, its tag, its text and `after`.
#[derive(Clone)]
pub struct Addition {
    pub at: usize,
    pub before: String,
    pub after: String,
}

/// pest takes in the spaces and comment that it skipped while looking for more.
fn end_of(pair: &Pair) -> usize {
    pair.clone().into_inner().next_back().map_or(pair.as_span().end(), |last| end_of(&last))
}

fn code(pair: &Pair) -> String {
    on_one_line(&pair.get_input()[pair.as_span().start()..end_of(pair)])
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn between_quotes(text: &Pair) -> Range<usize> {
    text.as_span().start() + 1..text.as_span().end() - 1
}

struct Gatherer<'t> {
    text: &'t str,
    rule: String,
    /// Each as `name: Kind`.
    parameters: Vec<String>,
    lines: Vec<WrittenLine>,
}

impl Gatherer<'_> {
    /// `chooser` is the speaker of the menu that it is in.
    fn block(&mut self, block: &Pair, chooser: Option<&str>) {
        // The earliest line that those to come may translate, and the same for an `otherwise`.
        let mut first = self.lines.len();
        let chooser = match block.as_rule() {
            Rule::menu => child(block, Rule::name).map(|name| name.as_str()),
            _ => chooser,
        };
        let mut first_reason = first;
        for mut pair in block.clone().into_inner() {
            if BlockSyntax::of(block.as_rule())
                .is_some_and(|it| it.inside.line_rule() == pair.as_rule())
            {
                pair = pair.clone().into_inner().next().unwrap_or(pair);
            }
            let rule = pair.as_rule();
            if matches!(rule, Rule::utterance | Rule::reply) {
                first = self.lines.len();
            }
            self.clause(&pair, if rule == Rule::otherwise { first_reason } else { first }, chooser);
            if BlockSyntax::of(rule).is_some()
                || matches!(rule, Rule::descriptor | Rule::reply | Rule::fork)
            {
                self.block(&pair, chooser);
            }
            if rule != Rule::otherwise {
                first_reason = self.lines.len();
            }
        }
    }

    fn speaker(&self, clause: &Pair, opening: &str, chooser: Option<&str>) -> Option<String> {
        let named = child(clause, Rule::name).map(|name| name.as_str());
        let name = match clause.as_rule() {
            Rule::reply => chooser?,
            Rule::utterance | Rule::speaks if let Some(name) = named => name,
            Rule::speaks if opening.ends_with("offended") => "witness",
            Rule::speaks if opening.ends_with("refused") => "whoever refuses",
            Rule::speaks => return self.parameters.first().cloned(),
            _ => return None,
        };
        let declared = self.parameters.iter().find(|known| known.split(':').next() == Some(name));
        Some(declared.map_or(name, String::as_str).to_owned())
    }

    fn clause(&mut self, clause: &Pair, first: usize, chooser: Option<&str>) {
        let parts = with_conditions(clause);
        let Some(tag) = parts.first().and_then(|(words, _)| child(words, Rule::language)) else {
            return;
        };
        let opening = on_one_line(&self.text[clause.as_span().start()..tag.as_span().start()]);
        let (speaker, is_answer) =
            (self.speaker(clause, &opening, chooser), clause.as_rule() == Rule::verdict);
        let name = match clause.as_rule() {
            Rule::reply => format!("choice {opening}"),
            Rule::utterance => "turn".to_owned(),
            _ => opening.clone(),
        };
        let first = if is_answer && parts.len() > 1 { self.lines.len() } else { first };
        for (words, condition) in &parts {
            let language = child(words, Rule::language)
                .map(|tag| canonical_tag(tag.as_str()))
                .unwrap_or_default();
            let condition = condition.as_ref().map(code);
            let addition =
                self.addition(clause, &opening, condition.as_deref().filter(|_| !is_answer));
            for text in children(words, Rule::text) {
                let is_alike = |line: &WrittenLine| {
                    line.clause == name && (is_answer || line.condition == condition)
                };
                let lacks_it = |line: &WrittenLine| {
                    is_alike(line) && line.texts.iter().all(|given| given.0 != language)
                };
                let position =
                    self.lines[first..].iter().position(lacks_it).map(|skipped| first + skipped);
                let position = position.unwrap_or_else(|| {
                    let (rule, clause, speaker, condition) =
                        (self.rule.clone(), name.clone(), speaker.clone(), condition.clone());
                    self.lines.push(WrittenLine {
                        rule,
                        clause,
                        speaker,
                        condition,
                        texts: Vec::new(),
                        addition: None,
                    });
                    self.lines.len() - 1
                });
                self.lines[position].texts.push((language.clone(), between_quotes(&text)));
                // New variants go after all the old ones, since their order pairs them.
                for (index, line) in self.lines.iter_mut().enumerate().skip(first) {
                    if index == position || (!is_answer && is_alike(line)) {
                        line.addition = Some(addition.clone());
                    }
                }
            }
        }
    }

    /// A clause with a line to itself for each language gets another such. Any other grows.
    fn addition(&self, clause: &Pair, opening: &str, condition: Option<&str>) -> Addition {
        let (parts, start) = (with_conditions(clause), clause.as_span().start());
        let end = parts.last().map_or(start, |(words, _)| end_of(words));
        let lead = self.text[..start].rsplit('\n').next().unwrap_or_default();
        let rest = self.text[end..].split('\n').next().unwrap_or_default();
        let indent = &lead[..lead.len() - lead.trim_start().len()];
        let after = condition.map(|condition| format!(" {condition}")).unwrap_or_default();
        let is_alone = indent == lead && rest.trim().chars().next().is_none_or(|next| next == '#');
        let can_repeat = !matches!(
            clause.as_rule(),
            Rule::utterance | Rule::reply | Rule::verdict | Rule::meaning
        );
        if is_alone && can_repeat && parts.len() == 1 {
            Addition { at: end + rest.len(), before: format!("\n{indent}{opening} "), after }
        } else if parts.iter().all(|(_, condition)| condition.is_none()) {
            Addition { at: end, before: " ".to_owned(), after }
        } else {
            Addition { at: end, before: format!("\n{indent}  "), after }
        }
    }

    /// The lines and words of one language are the twins of those of the same name in another.
    fn language(&mut self, block: &Pair) {
        let tag = child(block, Rule::language_head)
            .map(|head| canonical_tag(head.as_str().trim()))
            .unwrap_or_default();
        for clause in
            children(block, Rule::language_clause).filter_map(|line| line.into_inner().next())
        {
            let parts: Vec<Pair> = clause.clone().into_inner().collect();
            let (Rule::stock_line | Rule::translation, [keyword, name, text]) =
                (clause.as_rule(), &parts[..])
            else {
                continue;
            };
            let (clause, given) = (
                format!("{} {}", keyword.as_str(), name.as_str()),
                (tag.clone(), between_quotes(text)),
            );
            let lacks_it = |line: &&mut WrittenLine| {
                line.clause == clause && line.texts.iter().all(|text| text.0 != tag)
            };
            match self.lines.iter_mut().find(lacks_it) {
                Some(line) => line.texts.push(given),
                None => self.lines.push(WrittenLine {
                    rule: "language".to_owned(),
                    clause,
                    speaker: None,
                    condition: None,
                    texts: vec![given],
                    addition: None,
                }),
            }
        }
    }
}

/// In the order of a file that has no errors. Lines that are there to say nothing are left out.
pub fn written_lines(text: &str) -> Vec<WrittenLine> {
    let mut gatherer =
        Gatherer { text, rule: String::new(), parameters: Vec::new(), lines: Vec::new() };
    let root = Grammar::parse(Rule::file, text).ok().and_then(|mut pairs| pairs.next());
    for declaration in root.into_iter().flat_map(Pair::into_inner) {
        let title = declaration.as_str().split(['(', '{', ':']).next().unwrap_or_default();
        let head = child(&declaration, Rule::head).and_then(|head| child(&head, Rule::parameters));
        gatherer.rule = on_one_line(title);
        gatherer.parameters = head
            .iter()
            .flat_map(|list| children(list, Rule::parameter))
            .map(|pair| code(&pair))
            .collect();
        match declaration.as_rule() {
            Rule::language_block => gatherer.language(&declaration),
            _ => gatherer.block(&declaration, None),
        }
    }
    gatherer.lines.retain(|line| line.texts.iter().any(|(_, range)| !range.is_empty()));
    gatherer.lines
}

/// What each blank of a line's text stands for. `None` if the text could not stand between quotes.
pub fn blanks_in(written: &str) -> Option<Vec<String>> {
    let quoted = format!("\"{written}\"");
    let text =
        Grammar::parse(Rule::text, &quoted).ok()?.next().filter(|text| text.as_str() == quoted)?;
    // One that only chooses among words, such as by gender, is each language's own affair.
    let is_shown = |blank: &Pair| {
        child(blank, Rule::inflection).is_none_or(|form| !form.as_str().contains('='))
    };
    let blanks = children(&text, Rule::blank).filter(is_shown);
    Some(
        blanks
            .filter_map(|blank| child(&blank, Rule::expression))
            .map(|blank| code(&blank))
            .collect(),
    )
}
