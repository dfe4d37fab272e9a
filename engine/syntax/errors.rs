//! Says what is wrong with the pieces that the grammar's catch-all rules swallowed.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::reader::{Pair, Reader, child, children, has};
use super::{Grammar, Rule};
use crate::base::{Problem, closest, composed};

pub const DECLARATIONS: &[&str] = &[
    "use",
    "kind",
    "body",
    "affordance",
    "thing",
    "relation",
    "define",
    "goal",
    "action",
    "mishap",
    "event",
    "extend",
    "layer",
    "dimension",
    "group",
    "norm",
    "occasion",
    "motion",
    "test",
    "language",
];

/// The words that may open a clause, and what the block is called in a message.
pub fn openers(clause: Rule) -> (Vec<&'static str>, &'static str) {
    let consequences =
        "needs causes creates removes stops throws speed tells heard seen says speaks notable";
    let (own, shared, block) = match clause {
        Rule::kind_clause => {
            ("affords holds secret news forget body crossed called shape", "", "a kind")
        }
        Rule::test_clause => ("scene given at run expect plays chooses always", "", "a test"),
        Rule::tongue_clause => ("article forms joins decimals word line", "", "a language"),
        Rule::rewording_clause => ("says speaks otherwise explain", "", "an `extend` of a rule"),
        Rule::body_clause => ("part joint shape gait", "", "a body"),
        Rule::motion_clause => ("phase when repeats stride steps shape", "", "a motion"),
        Rule::phase_clause => ("takes until faces stands holds rests", "", "a phase"),
        Rule::goal_clause => (
            "when upon only seeks considers claimed wants priority again lapses goes says speaks notable",
            "",
            "a goal",
        ),
        Rule::action_clause => (
            "otherwise occupies takes costs only sometimes upon uses prefers together if follows \
             dodges asks with refused asked waits priority shows",
            consequences,
            "an action",
        ),
        Rule::mishap_clause => ("about upon sometimes", consequences, "a mishap"),
        Rule::outcome_clause => ("", consequences, "a `sometimes`"),
        Rule::group_clause => {
            ("members weighs friendly wary avoids policy called means shape", "", "a group")
        }
        Rule::norm_clause => (
            "among judges when during forbids before after instead requires offence causes says speaks explain source notable",
            "",
            "a norm",
        ),
        Rule::occasion_clause => ("every lasts role upon", consequences, "an occasion"),
        Rule::event_clause => ("method needs otherwise steps costs only", "", "an event"),
        _ => ("needs otherwise steps costs", "", "a method"),
    };
    (words(shared).chain(words(own)).collect(), block)
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty())
}

/// The word or sign at the start of `text`.
fn token(text: &str) -> &str {
    let two = ["==", "!=", "&&", "||", "//", "=>", "=<", "+=", "-="];
    let length = match text.chars().next() {
        None | Some('\n' | '\r') => 0,
        Some(c) if is_word_char(c) => text.find(|c| !is_word_char(c)).unwrap_or(text.len()),
        Some(_) if two.iter().any(|sign| text.starts_with(sign)) => 2,
        Some(c) => c.len_utf8(),
    };
    &text[..length]
}

impl Reader<'_, '_> {
    pub fn bad_declaration(&mut self, pair: &Pair) {
        let (start, text) = (pair.as_span().start(), pair.as_str());
        let first = token(text);
        // Whatever was swallowed may have been declared by a name or by `name:`.
        self.damaged.extend(words(text.lines().next().unwrap_or_default()).map(composed));
        let attributes = text.lines().filter_map(|line| line.split_once(':'));
        self.damaged.extend(attributes.map(|(name, _)| composed(name.trim())));
        if DECLARATIONS.contains(&first) {
            return self.parse_again(Rule::one_liner_again, start, pair.as_span().end());
        }
        let span = self.span_between(start, start + first.len());
        let in_block =
            [Rule::kind_clause, Rule::goal_clause, Rule::action_clause, Rule::event_clause]
                .iter()
                .any(|&clause| openers(clause).0.contains(&first));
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
                    None => Problem::unknown(span, message, first, DECLARATIONS.to_vec(), ""),
                }
            }
        });
    }

    /// Reports a block's broken head, broken clauses and missing brace.
    pub fn report_damage(&mut self, block: &Pair, heading: Rule, clause: Rule) {
        if let Some(bad) = child(block, Rule::bad_head) {
            self.damaged.extend(words(bad.as_str()).next().map(composed));
            self.parse_again(heading, bad.as_span().start(), self.text.len());
        }
        for bad in children(block, Rule::bad_clause) {
            self.bad_clause(&bad, clause);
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
            let is_thief = |own: &Pair| {
                child(own, Rule::close_brace)
                    .is_some_and(|end| depth(end.as_span().start()) < depth(own.as_span().start()))
            };
            let is_block =
                |own: &Pair| matches!(own.as_rule(), Rule::method | Rule::outcome | Rule::phase);
            let thief = block.clone().into_inner().filter(is_block).find(is_thief);
            if let Some(brace) = thief.map_or(Some(brace), |own| child(&own, Rule::open_brace)) {
                self.problems.error(self.span(&brace), "this `{` is never closed", hint);
            }
        }
    }

    fn bad_clause(&mut self, pair: &Pair, clause: Rule) {
        let (start, text) = (pair.as_span().start(), pair.as_str());
        let first = token(text);
        let (known, block) = openers(clause);
        let after = text[first.len()..].trim_start();
        if clause == Rule::group_clause
            && !known.contains(&first)
            && after.starts_with(|c: char| c.is_ascii_digit())
        {
            let hint = format!("to give a dimension its value, write `{first} = {}`", token(after));
            return self.problems.error(
                self.span_between(start, start + first.len()),
                "this line lacks its `=`",
                hint,
            );
        }
        let in_kind = clause == Rule::kind_clause;
        if in_kind {
            self.damaged.push(composed(first));
        }
        if let Some((_, choices)) = text.split_once('{').filter(|_| in_kind) {
            self.damaged.extend(words(choices).map(composed));
        }
        let is_named_first = (clause == Rule::phase_clause
            && closest(first, known.clone()).is_none())
            || (clause == Rule::action_clause && after.starts_with("shows"))
            || (known.contains(&"speaks") && after.starts_with("speaks"));
        if known.contains(&first)
            || is_named_first
            || (matches!(clause, Rule::kind_clause | Rule::group_clause)
                && after.starts_with([':', '=']))
        {
            return self.parse_again(clause, start, pair.as_span().end());
        }
        let span = self.span_between(start, start + first.len());
        let message = format!("{block} has no clause that starts with `{first}`");
        self.problems.push(match mistaken_sign(first) {
            Some(hint) => Problem::new(span, message, hint),
            None if first == "within" && clause == Rule::norm_clause => {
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
        if self.text[before.len()..at].contains('\n') {
            at = before.len();
        }
        let found = token(&self.text[at..]);
        let expected = expectations(positives);
        let message = match found {
            "" | "#" => "this line ends too soon".to_owned(),
            _ => format!("`{found}` does not fit here"),
        };
        let keywords = expected.iter().filter_map(|e| e.strip_prefix('`')?.strip_suffix('`'));
        let keywords = keywords.filter(|word| word.starts_with(is_word_char));
        let wants_name = positives.contains(&Rule::name);
        let hint = if let Some(hint) =
            slip(&self.text[..at], found, &self.text[at + found.len()..], positives)
        {
            hint.to_owned()
        } else if wants_name && Grammar::parse(Rule::reserved, found).is_ok() {
            format!("`{found}` is a word of the language, so choose another name")
        } else if let Some(near) =
            closest(found, keywords).filter(|_| found.starts_with(is_word_char))
        {
            format!("did you mean `{near}`?")
        } else {
            format!("expected {}", alternatives(expected))
        };
        self.problems.error(self.span_between(at, at + found.len()), message, hint);
    }
}

/// Signs that other languages and word processors teach people to write.
fn mistaken_sign(found: &str) -> Option<&'static str> {
    Some(match found {
        "“" | "”" | "„" | "‘" | "’" | "'" => {
            "text goes between straight double quotes: \"like this\""
        }
        "==" => "write `is`",
        "!=" => "write `is not`",
        "&&" | "&" => "write `and`",
        "||" | "|" => "write `or`",
        "!" => "write `not`",
        "=>" | "≥" => "write `>=`",
        "=<" | "≤" => "write `<=`",
        "+=" => "write `rises by`",
        "-=" => "write `falls by`",
        "//" => "a comment starts with `#`",
        ";" => "each clause has a line of its own, with no `;`",
        "–" | "—" | "−" => "write a plain hyphen: `-`",
        _ => return None,
    })
}

fn slip(before: &str, found: &str, after: &str, expected: &[Rule]) -> Option<&'static str> {
    let digit = |c: char| c.is_ascii_digit();
    let expects = |rule| expected.contains(&rule);
    match found {
        _ if (found == "," && before.ends_with(digit) && after.starts_with(digit))
            || (found.starts_with(digit)
                && before.strip_suffix(',').is_some_and(|rest| rest.ends_with(digit))) =>
        {
            Some("write decimals with a point, as in `2.5`, and thousands with no comma")
        }
        "{" if expects(Rule::close_brace)
            && before.rsplit('{').next().is_some_and(|own| own.contains('=')) =>
        {
            Some("a blank cannot hold another; write two lines, and end one with `if`")
        }
        "{" if expects(Rule::percent) => {
            Some("put `%` after the chance, as in `sometimes 5% slip`")
        }
        "=" | "is" if expects(Rule::kw_becomes) => Some("a change is written with `becomes`"),
        "." if before.ends_with(|c: char| digit(c) || c == '.') => {
            Some("a range of values is written like `30 to 50`")
        }
        _ if before.trim_end().ends_with(" drifts") && !expects(Rule::expression)
            || found == "drifts" =>
        {
            Some("put a comma before `drifts`")
        }
        "" | "#"
            if ["wary of ", "friendly to "].iter().any(|words| {
                before.lines().last().is_some_and(|line| line.trim_start().starts_with(words))
            }) =>
        {
            Some("name a layer and then its values, as in `wary of folk river`")
        }
        "=" if expects(Rule::kw_is) => Some("a comparison is written with `is`"),
        "\"" if expects(Rule::wording) || expects(Rule::language) => {
            Some("name the language first, as in `en \"...\"`")
        }
        "" if expects(Rule::quote) && expects(Rule::escape) => Some("close the text with `\"`"),
        _ => mistaken_sign(found),
    }
}

fn expectations(rules: &[Rule]) -> Vec<String> {
    let mut expected: Vec<String> = Vec::new();
    for &rule in rules {
        let debug = format!("{rule:?}");
        let phrase = match debug.strip_prefix("kw_") {
            Some(keyword) => format!("`{keyword}`"),
            None => describe(rule).to_owned(),
        };
        if !phrase.is_empty() && !expected.contains(&phrase) {
            expected.push(phrase);
        }
    }
    expected
}

fn describe(rule: Rule) -> &'static str {
    use Rule::*;
    match rule {
        line_end | clause_end | EOI => "the end of the line",
        name | head | kind_head | group_head | descriptor | body_head | method_head | reference => {
            "a name"
        }
        outcome_head => "a chance and a name, as in `5% slip`",
        percent => "`%`",
        title | test_head => "a title in double quotes",
        instant => "a moment, such as `18:00` or `day 2 09:00`",
        seeding => "`with 100 seeds`",
        bounds => "a number, `at least` or `at most`",
        rate => "`in at least 60% of runs`",
        pattern | sequence | stage => "a happening, such as `buy(ann, _)`",
        part_choice => "a part of the body",
        uses => "`uses`",
        triple | point => "three numbers, as in `(0.2, 1.1, 0)`",
        on_joint => "`on`",
        in_part => "`in`",
        paint => "`colour`",
        freedom | turn => "`pitch`, `yaw`, `roll` or `lift`",
        parameter => "a name and its kind, as in `buyer: Person`",
        parameters | arguments | open_paren => "`(`",
        close_paren => "`)`",
        open_brace => "`{`",
        close_brace => "`}`",
        comma | drift => "`,`",
        colon => "`:`",
        equals => "`=`",
        dots => "`..`",
        inflection => "a form, as in `{item:the}`",
        article => "a form and its article, as in `the \"el\"`",
        feature => "a gender, or `plural`",
        any_word => "a word",
        pick => "a choice, such as `bow(ann, _)`, `wait` or `accept`",
        quote | text => "text in double quotes",
        wording | language | tag | tongue_head => "a language, such as `en`",
        clock => "a time, such as `06:00`",
        number | signed_number | range_type => "a number",
        call => "an action or event with its arguments, as in `buy(me, item)`",
        path | quoted_path => "the name of a file",
        setting => "an attribute and its value, as in `holder = me`",
        expression | conjunction | negation | comparison | sum | product | signed | operand
        | spread | quantity => "a value or a condition",
        change | scene_change | deed | placing => "a change, such as `door.open becomes yes`",
        _ => "",
    }
}

fn alternatives(mut expected: Vec<String>) -> String {
    // Words that could merely carry an expression on would bury the one that is missing.
    let optional =
        ["`and`", "`or`", "`is`", "`at`", "`affords`", "`from`", "`not`", "`sees`", "`believes`"];
    if expected.iter().any(|e| !optional.contains(&e.as_str())) {
        expected.retain(|e| !optional.contains(&e.as_str()));
    }
    match expected.split_last() {
        None => "something else here".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
    }
}
