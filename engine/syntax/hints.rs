//! Guesses what an author meant where the grammar stopped.

use pest::Parser;

use super::errors::is_word_char;
use super::keywords::Keyword;
use super::{Grammar, Rule};
use crate::base::closest;

/// What to do about `found`, which stands between `before` and `after` in place of one of `rules`.
pub fn hint(before: &str, found: &str, after: &str, rules: &[Rule]) -> String {
    let expected = expectations(rules);
    let keywords = expected.iter().filter_map(|phrase| phrase.strip_prefix('`')?.strip_suffix('`'));
    let keywords = keywords.filter(|word| word.starts_with(is_word_char));
    if let Some(hint) = common_mistake(before, found, after, rules) {
        hint.to_owned()
    } else if rules.contains(&Rule::name) && Grammar::parse(Rule::reserved, found).is_ok() {
        format!("`{found}` is a word of the language, so choose another name")
    } else if let Some(near) = closest(found, keywords).filter(|_| found.starts_with(is_word_char))
    {
        format!("did you mean `{near}`?")
    } else {
        format!("expected {}", alternatives(rules))
    }
}

/// Signs that other languages and word processors teach people to write.
pub fn mistaken_sign(found: &str) -> Option<&'static str> {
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

fn common_mistake(
    before: &str,
    found: &str,
    after: &str,
    expected: &[Rule],
) -> Option<&'static str> {
    let digit = |letter: char| letter.is_ascii_digit();
    let expects = |rule| expected.contains(&rule);
    match found {
        _ if (found == "," && before.ends_with(digit) && after.starts_with(digit))
            || (found.starts_with(digit)
                && before.strip_suffix(',').is_some_and(|rest| rest.ends_with(digit))) =>
        {
            Some("write decimals with a point, as in `2.5`, and thousands with no comma")
        }
        "{" if expects(Rule::close_brace)
            && before.rsplit('{').next().is_some_and(|blank| blank.contains('=')) =>
        {
            Some(
                "a blank cannot hold another; for two people, write `{me and other: feminine=... | other=...}`, or else two lines with an `if`",
            )
        }
        "{" if expects(Rule::percent) => {
            Some("put `%` after the chance, as in `sometimes 5% slip`")
        }
        "=" | "is" if expects(Rule::kw_becomes) => Some("a change is written with `becomes`"),
        "." if before.ends_with(|letter: char| digit(letter) || letter == '.') => {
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
        // In a conversation, the word before it has been taken for a speaker.
        "means" if expects(Rule::kw_chooses) => Some("did you mean `really`?"),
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
        wording | language | tag | language_head => "a language, such as `en`",
        stretch | hours => "hours, such as `from 09:00 to 17:00 on monday to friday`",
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

fn alternatives(rules: &[Rule]) -> String {
    // Words that could merely carry an expression on would bury the one that is missing.
    let is_optional = |rule: Rule| Keyword::of(rule).is_some_and(|row| row.continues_an_expression);
    let required: Vec<Rule> = rules.iter().copied().filter(|&rule| !is_optional(rule)).collect();
    let mut expected = expectations(&required);
    if expected.is_empty() {
        expected = expectations(rules);
    }
    match expected.split_last() {
        None => "something else here".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
    }
}
