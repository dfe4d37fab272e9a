//! The words that can start a line, for hints and completion. They repeat the grammar, so a new
//! clause must be added here too.

use super::Rule;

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
pub fn of_clause(clause: Rule) -> (Vec<&'static str>, &'static str) {
    let consequences =
        "needs causes creates removes stops throws speed tells heard seen says speaks notable";
    let (particular, shared, block) = match clause {
        Rule::kind_clause => {
            ("affords holds secret news forget body crossed called shape", "", "a kind")
        }
        Rule::test_clause => ("scene given at run expect plays chooses always", "", "a test"),
        Rule::language_clause => ("article forms joins decimals word line", "", "a language"),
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
    (shared.split_whitespace().chain(particular.split_whitespace()).collect(), block)
}

/// The words that can start a line in a block that starts with some word, or outside any.
pub fn openers(block: Option<&str>) -> Vec<&'static str> {
    let clause = match block {
        None => return DECLARATIONS.to_vec(),
        Some("kind" | "extend") => Rule::kind_clause,
        Some("body") => Rule::body_clause,
        Some("goal") => Rule::goal_clause,
        Some("action") => Rule::action_clause,
        Some("mishap") => Rule::mishap_clause,
        Some("sometimes") => Rule::outcome_clause,
        Some("event") => Rule::event_clause,
        Some("method") => Rule::method_clause,
        Some("group") => Rule::group_clause,
        Some("norm") => Rule::norm_clause,
        Some("occasion") => Rule::occasion_clause,
        Some("motion") => Rule::motion_clause,
        Some("phase") => Rule::phase_clause,
        Some("language") => Rule::language_clause,
        Some("test") => Rule::test_clause,
        Some(_) => return Vec::new(),
    };
    of_clause(clause).0
}
