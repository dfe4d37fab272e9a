//! Holds the grammar, the parser and the editors' files to the table, and the table to them.

use std::collections::{BTreeMap, BTreeSet};

use pest::Parser;
use pest_meta::ast::{Expr, RuleType};

use super::testing::{Example, examples};
use super::{KEYWORDS, Keyword, Place};
use crate::base::{FileId, Problems, Sources};
use crate::syntax::{Grammar, Rule, format, parse_and_index};

type Words = BTreeSet<String>;

/// grammar/kb.pest as data.
struct Rules(BTreeMap<String, (RuleType, Expr)>);

impl Rules {
    fn read() -> Self {
        use pest_meta::parser::{Rule, consume_rules, parse};
        let pairs = parse(Rule::grammar_rules, include_str!("../../../grammar/kb.pest")).unwrap();
        let rules = consume_rules(pairs).unwrap().into_iter();
        Self(rules.map(|rule| (rule.name, (rule.ty, rule.expr))).collect())
    }

    fn body(&self, rule: Rule) -> &Expr {
        &self.0[&name_of(rule)].1
    }

    /// The rules that a match can start with. It looks inside each rule that `enters` accepts.
    fn first(&self, expr: &Expr, enters: &dyn Fn(&str) -> bool) -> Words {
        match expr {
            Expr::Ident(name) if enters(name) => self.first(&self.0[name].1, enters),
            Expr::Ident(name) => Words::from([name.clone()]),
            Expr::Choice(a, b) => &self.first(a, enters) | &self.first(b, enters),
            Expr::Seq(a, b)
                if matches!(
                    **a,
                    Expr::Opt(_) | Expr::Rep(_) | Expr::NegPred(_) | Expr::PosPred(_)
                ) =>
            {
                &self.first(a, enters) | &self.first(b, enters)
            }
            Expr::Seq(a, _) | Expr::Opt(a) | Expr::Rep(a) | Expr::RepOnce(a) => {
                self.first(a, enters)
            }
            _ => Words::new(),
        }
    }

    fn first_keywords(&self, expr: &Expr) -> Words {
        let enters = |name: &str| !name.starts_with("kw_") && self.0.contains_key(name);
        self.first(expr, &enters).iter().filter_map(|name| keyword(name)).collect()
    }

    /// The rules of the lines that may stand in a place.
    fn lines(&self, place: Place) -> Words {
        let is_silent = |name: &str| self.0[name].0 == RuleType::Silent;
        let mut lines = self.first(self.body(place.line_rule()), &is_silent);
        // An inner block is named by the outer block's own rule.
        for opener in
            KEYWORDS.iter().filter(|row| row.block.is_some_and(|block| block.inside == place))
        {
            let inner = mentioned(self.body(opener.rule)).into_iter();
            lines.extend(inner.filter(|name| self.is_block(name)));
        }
        lines
    }

    fn is_block(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|(_, body)| mentioned(body).contains("block_end"))
    }

    /// Every spelling of every keyword.
    fn spellings(&self) -> Words {
        let keywords = self.0.iter().filter(|(name, _)| name.starts_with("kw_"));
        keywords.flat_map(|(_, (_, body))| literal_words(body)).collect()
    }
}

fn name_of(rule: Rule) -> String {
    format!("{rule:?}")
}

fn keyword(rule: &str) -> Option<String> {
    rule.strip_prefix("kw_").map(str::to_owned)
}

fn mentioned(expr: &Expr) -> Words {
    let name = |part| if let Expr::Ident(name) = part { Some(name) } else { None };
    expr.iter_top_down().filter_map(name).collect()
}

fn literal_words(expr: &Expr) -> Words {
    let text = |part| if let Expr::Str(text) = part { Some(text) } else { None };
    expr.iter_top_down()
        .filter_map(text)
        .filter(|text| text.chars().all(char::is_alphabetic))
        .collect()
}

fn words_of<'k>(rows: impl IntoIterator<Item = &'k Keyword>) -> Words {
    rows.into_iter().filter_map(|row| row.word).map(str::to_owned).collect()
}

fn places() -> impl Iterator<Item = Place> {
    KEYWORDS.iter().filter_map(|row| Some(row.block?.inside)).chain([Place::File])
}

#[track_caller]
fn assert_same(table: &Words, other: &Words, what: &str) {
    let (missing, extra) = (other - table, table - other);
    assert!(missing.is_empty(), "keywords/table.rs lacks {missing:?}, of {what}");
    assert!(extra.is_empty(), "keywords/table.rs has {extra:?}, which are not among {what}");
}

#[test]
fn the_table_and_the_grammar_allow_the_same_lines_in_each_place() {
    let rules = Rules::read();
    for place in places() {
        let lines = rules.lines(place);
        let listed = place.lines().map(|row| name_of(row.rule)).collect();
        assert_same(&listed, &lines, &format!("the grammar's lines in {}", place.description()));
        let words = lines.into_iter().flat_map(|line| rules.first_keywords(&Expr::Ident(line)));
        let what = format!("the words that start a line of {}", place.description());
        assert_same(&words_of(place.lines()), &words.collect(), &what);
    }
}

#[test]
fn the_table_and_the_grammar_agree_on_each_block() {
    let rules = Rules::read();
    let openers = || KEYWORDS.iter().filter_map(|row| Some((row.rule, row.block?)));
    let blocks = rules.0.keys().filter(|name| rules.is_block(name)).cloned().collect();
    assert_same(
        &openers().map(|(rule, _)| name_of(rule)).collect(),
        &blocks,
        "the grammar's blocks",
    );
    for (rule, block) in openers() {
        let parts = Words::from([block.head_rule, block.inside.line_rule()].map(name_of));
        assert!(parts.is_subset(&mentioned(rules.body(rule))), "{rule:?} is not made of {parts:?}");
    }
}

#[test]
fn recovery_starts_again_at_every_declaration() {
    let starts = literal_words(Rules::read().body(Rule::declaration_start));
    assert_same(&words_of(Place::File.lines()), &starts, "the words of `declaration_start`");
}

#[test]
fn hints_know_every_word_that_continues_an_expression() {
    let rules = Rules::read();
    let Expr::Seq(_, tails) = rules.body(Rule::comparison) else { panic!("a sum and a tail") };
    let mut words = rules.first_keywords(tails);
    words.extend(["and", "or", "not"].map(str::to_owned));
    let listed = words_of(KEYWORDS.iter().filter(|row| row.continues_an_expression));
    assert_same(&listed, &words, "the grammar's operators");
}

#[test]
fn fmt_knows_every_keyword_at_which_a_line_may_break() {
    fn flatten(expr: &Expr) -> Vec<&str> {
        match expr {
            Expr::Seq(a, b) => [flatten(a), flatten(b)].concat(),
            Expr::Ident(name) => vec![name],
            _ => vec![""],
        }
    }
    let (mut before_gap, mut after_gap) = (Words::new(), Words::new());
    for part in Rules::read().0.values().flat_map(|(_, body)| body.iter_top_down()) {
        let sequence = flatten(&part);
        for at in (0..sequence.len()).filter(|&at| sequence[at] == "gap") {
            let before = at.checked_sub(1).map_or("", |at| sequence[at]);
            before_gap.extend(keyword(before));
            // After a comma, it is the comma that carries the line on.
            after_gap.extend(
                sequence.get(at + 1).filter(|_| before != "comma").and_then(|name| keyword(name)),
            );
        }
    }
    let ending = words_of(KEYWORDS.iter().filter(|row| row.may_end_a_line));
    assert_same(&ending, &before_gap, "the keywords before a `gap`");
    let starting = words_of(KEYWORDS.iter().filter(|row| row.may_start_a_line));
    assert_same(&starting, &after_gap, "the keywords after a `gap`");
}

#[test]
fn rows_of_one_rule_agree() {
    for row in KEYWORDS {
        let first = Keyword::of(row.rule).unwrap();
        assert_eq!(row.is_fingerprinted, first.is_fingerprinted, "{:?}", row.rule);
    }
}

#[test]
fn every_example_is_read_by_its_rule_with_no_errors() {
    for Example { row, with_line, without_line, .. } in examples() {
        let count = |text: &str| {
            let pairs = Grammar::parse(Rule::file, text).unwrap().flatten();
            pairs.filter(|pair| pair.as_rule() == row.rule).count()
        };
        assert!(row.example.starts_with(row.word.unwrap_or_default()), "{with_line}");
        assert_eq!(count(&with_line), count(&without_line) + 1, "{:?} in\n{with_line}", row.rule);
        let mut problems = Problems::default();
        parse_and_index(FileId(0), &with_line, &mut problems);
        assert_eq!(problems.len(), 0, "{with_line}{problems:#?}");
    }
}

#[test]
fn a_misspelt_keyword_gets_the_right_one_as_its_hint() {
    for Example { suggested_word, before, with_line, .. } in examples() {
        // A slip in a word of two or three letters is too ambiguous for a hint.
        let Some(word) = suggested_word.filter(|word| word.len() > 3) else { continue };
        let mut misspelt = with_line;
        misspelt.insert(before.len() + 1, 'q');
        let (mut sources, mut problems) = (Sources::default(), Problems::default());
        parse_and_index(sources.add(String::new(), misspelt.clone()), &misspelt, &mut problems);
        let diagnostics = problems.resolve(&sources);
        let wanted = format!("did you mean `{word}`?");
        assert!(
            diagnostics.iter().any(|found| found.hint() == wanted),
            "{misspelt}{diagnostics:#?}"
        );
    }
}

#[test]
fn fmt_changes_only_the_indentation_of_an_example() {
    let lines = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    for Example { with_line, .. } in examples() {
        let tidy = format(FileId(0), &with_line, &mut Problems::default());
        assert_eq!(tidy.as_deref().map(lines), Some(lines(&with_line)));
    }
}

#[test]
fn the_index_has_every_name_in_an_example() {
    use Rule::*;
    // These name joints, spots, slots, colours, units, weekdays, a language's forms or a scene's
    // styles. None is indexed.
    let exempt = [
        joint, on_joint, footfall, grips, rests, reaches, turns, drift, calendar, article, feature,
        forms, stock_line, plays, gaze, hands, bone, spot, spots, spot_name, at_each, worn_as, dye,
        paint,
    ];
    for Example { with_line, .. } in examples() {
        let (_, index) = parse_and_index(FileId(0), &with_line, &mut Problems::default());
        let parents = Grammar::parse(file, &with_line).unwrap().flatten();
        for parent in parents.filter(|parent| !exempt.contains(&parent.as_rule())) {
            let rule = parent.as_rule();
            for written in
                parent.into_inner().filter(|pair| pair.as_rule() == name && pair.as_str() != "_")
            {
                let start = written.as_span().start() as u32;
                let is_indexed = index.mentions.iter().any(|mention| mention.span.start == start);
                assert!(
                    is_indexed,
                    "`classify` in index.rs misses a name in {rule:?}:\n{with_line}"
                );
            }
        }
    }
}

/// The words of each group such as `(?:a|b)` in a TextMate grammar's patterns.
fn highlighted_words(patterns: &serde_json::Value) -> Words {
    let text = patterns.to_string();
    let groups =
        text.split('(').filter_map(|rest| Some(rest.split_once(')')?.0.trim_start_matches("?:")));
    let lists = groups
        .filter(|group| group.chars().all(|letter| letter.is_ascii_lowercase() || letter == '|'));
    lists.flat_map(|list| list.split_terminator('|')).map(str::to_owned).collect()
}

#[test]
fn vs_code_highlights_every_keyword_and_no_other_word() {
    let text = include_str!("../../../editors/vscode/syntaxes/kb.tmLanguage.json");
    let patterns: serde_json::Value = serde_json::from_str(text).unwrap();
    let (highlighted, keywords) = (highlighted_words(&patterns), Rules::read().spellings());
    assert!(words_of(KEYWORDS).is_subset(&keywords), "the table has a word that the grammar lacks");
    assert_eq!(&keywords - &highlighted, Words::new(), "kb.tmLanguage.json lacks these");
    assert_eq!(&highlighted - &keywords, Words::new(), "kb.tmLanguage.json has these too many");
}

/// Neovim and Helix take their keywords from the language server, and know only this much.
#[test]
fn each_editor_comments_and_indents_as_fmt_does() {
    let tidy = format(FileId(0), "kind A {\n# b\n}", &mut Problems::default()).unwrap();
    let comment = tidy.lines().nth(1).unwrap().trim_end_matches(" b");
    let (sign, width) = (comment.trim(), comment.len() - comment.trim().len());
    let neovim = include_str!("../../../editors/neovim/folkways.lua");
    assert!(neovim.contains(&format!("comments=:{sign} expandtab shiftwidth={width} ")));
    let helix = include_str!("../../../editors/helix/languages.toml");
    assert!(helix.contains(&format!("[\"{sign}\"]\nindent = {{ tab-width = {width},")));
    let vs_code = include_str!("../../../editors/vscode/language-configuration.json");
    assert!(vs_code.contains(&format!("\"lineComment\": \"{sign}\"")));
}
