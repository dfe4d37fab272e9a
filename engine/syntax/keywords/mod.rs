//! What is known of each keyword beyond its grammar. Error hints, recovery, `fmt`, fingerprints and
//! completion all read the one [table](table::KEYWORDS). The tests hold grammar/kb.pest, the parser,
//! the compiler and the editors' files to it.

mod table;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Rule, Spaces};
use table::KEYWORDS;

/// Where a line may stand: at the top of a file, or in some sort of block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    File,
    Kind,
    Body,
    Goal,
    Action,
    Mishap,
    /// A `sometimes` block.
    Outcome,
    Event,
    Method,
    Group,
    Norm,
    Occasion,
    Motion,
    Phase,
    Language,
    Test,
    /// An `extend` that adds words to a rule.
    Rewording,
    Conversation,
    /// The choices of a `chooses`.
    Menu,
    /// What follows a choice, or an `if`, in a conversation.
    Branch,
    Story,
    Prop,
    Question,
}

impl Place {
    /// The grammar's rule for one line here.
    pub(super) fn line_rule(self) -> Rule {
        self.line_rule_and_description().0
    }

    /// As an error message names it.
    pub(super) fn description(self) -> &'static str {
        self.line_rule_and_description().1
    }

    fn line_rule_and_description(self) -> (Rule, &'static str) {
        match self {
            Place::File => (Rule::declaration, "a file"),
            Place::Kind => (Rule::kind_clause, "a kind"),
            Place::Body => (Rule::body_clause, "a body"),
            Place::Goal => (Rule::goal_clause, "a goal"),
            Place::Action => (Rule::action_clause, "an action"),
            Place::Mishap => (Rule::mishap_clause, "a mishap"),
            Place::Outcome => (Rule::outcome_clause, "a `sometimes`"),
            Place::Event => (Rule::event_clause, "an event"),
            Place::Method => (Rule::method_clause, "a method"),
            Place::Group => (Rule::group_clause, "a group"),
            Place::Norm => (Rule::norm_clause, "a norm"),
            Place::Occasion => (Rule::occasion_clause, "an occasion"),
            Place::Motion => (Rule::motion_clause, "a motion"),
            Place::Phase => (Rule::phase_clause, "a phase"),
            Place::Language => (Rule::language_clause, "a language"),
            Place::Conversation => (Rule::conversation_clause, "a conversation"),
            Place::Menu => (Rule::menu_clause, "a menu"),
            Place::Branch => (Rule::branch_clause, "a branch of a conversation"),
            Place::Story => (Rule::story_clause, "a story"),
            Place::Prop => (Rule::prop_clause, "a prop"),
            Place::Question => (Rule::quiz_clause, "a question"),
            Place::Test => (Rule::test_clause, "a test"),
            Place::Rewording => (Rule::rewording_clause, "an `extend` of a rule"),
        }
    }

    /// The inside of the block that starts with this word.
    pub fn opened_by(word: &str) -> Option<Place> {
        let block =
            KEYWORDS.iter().filter(|row| row.word == Some(word)).find_map(|row| row.block)?;
        Some(block.inside)
    }

    /// The rows of the lines that may stand here.
    pub(super) fn lines(self) -> impl Iterator<Item = &'static Keyword> {
        KEYWORDS.iter().filter(move |row| row.places.contains(&self))
    }

    /// The words that hints and completion suggest for the start of a line here. Some may repeat.
    pub fn suggested_words(self) -> Vec<&'static str> {
        let suggested = self.lines().filter(|row| row.not_suggested_in != Some(self));
        suggested.filter_map(|row| row.word).collect()
    }
}

/// What a line that opens a block has between its keyword and its brace, and inside.
#[derive(Clone, Copy, Debug)]
pub(super) struct BlockSyntax {
    pub head_rule: Rule,
    pub inside: Place,
}

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Keyword {
    /// `None` for a line that starts with one of the author's names.
    pub word: Option<&'static str>,
    pub rule: Rule,
    /// Where a line may start with it. Empty for an inner word.
    places: &'static [Place],
    /// A line that parses in each of those places. The tests try it in every tool.
    #[cfg_attr(not(test), expect(dead_code))]
    example: &'static str,
    pub block: Option<BlockSyntax>,
    /// Whether an edit to it counts as a change of a rule, on a reload.
    pub is_fingerprinted: bool,
    /// The line may also have a name before the keyword, as in `other speaks`.
    pub may_follow_a_name: bool,
    /// The namespaces that completion offers after it.
    then_names: Option<Spaces>,
    not_suggested_in: Option<Place>,
    /// It could follow almost any value, so a hint lists it only if nothing else would fit.
    pub continues_an_expression: bool,
    /// A clause may break after it, or before it. `fmt` indents what runs on.
    pub may_end_a_line: bool,
    pub may_start_a_line: bool,
}

/// A line that starts with one of the author's names.
const fn named(rule: Rule, places: &'static [Place], example: &'static str) -> Keyword {
    Keyword {
        word: None,
        rule,
        places,
        example,
        block: None,
        is_fingerprinted: true,
        may_follow_a_name: false,
        then_names: None,
        not_suggested_in: None,
        continues_an_expression: false,
        may_end_a_line: false,
        may_start_a_line: false,
    }
}

/// A declaration or a clause that starts with a keyword.
const fn line(
    word: &'static str,
    rule: Rule,
    places: &'static [Place],
    example: &'static str,
) -> Keyword {
    Keyword { word: Some(word), ..named(rule, places, example) }
}

/// A word inside a line. It needs a row only if it has one of the properties below.
const fn inner(word: &'static str, rule: Rule) -> Keyword {
    line(word, rule, &[], "")
}

impl Keyword {
    const fn opens(self, inside: Place, head_rule: Rule) -> Self {
        Self { block: Some(BlockSyntax { head_rule, inside }), ..self }
    }

    const fn not_fingerprinted(self) -> Self {
        Self { is_fingerprinted: false, ..self }
    }

    const fn may_follow_a_name(self) -> Self {
        Self { may_follow_a_name: true, ..self }
    }

    const fn then_names(self, namespaces: Spaces) -> Self {
        Self { then_names: Some(namespaces), ..self }
    }

    const fn not_suggested_in(self, place: Place) -> Self {
        Self { not_suggested_in: Some(place), ..self }
    }

    const fn continues_an_expression(self) -> Self {
        Self { continues_an_expression: true, ..self }
    }

    const fn may_end_a_line(self) -> Self {
        Self { may_end_a_line: true, ..self }
    }

    const fn may_start_a_line(self) -> Self {
        Self { may_start_a_line: true, ..self }
    }

    /// The first row of a rule. Rows that share one differ only in their word.
    pub fn of(rule: Rule) -> Option<&'static Keyword> {
        static BY_RULE: LazyLock<FxHashMap<Rule, &Keyword>> =
            LazyLock::new(|| KEYWORDS.iter().rev().map(|row| (row.rule, row)).collect());
        BY_RULE.get(&rule).copied()
    }
}

impl BlockSyntax {
    /// `None` if the rule is not that of a block.
    pub fn of(rule: Rule) -> Option<Self> {
        Keyword::of(rule)?.block
    }
}

/// The namespaces of the name that follows a keyword, if the keyword narrows them.
pub fn namespaces_after(word: &str) -> Option<Spaces> {
    KEYWORDS.iter().filter(|row| row.word == Some(word)).find_map(|row| row.then_names)
}
