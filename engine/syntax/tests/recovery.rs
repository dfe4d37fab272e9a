use super::parsed;
use crate::base::Diagnostic;

fn lines_of(diagnostics: &[Diagnostic]) -> Vec<usize> {
    diagnostics.iter().filter_map(Diagnostic::location).map(|(_, line, _)| line).collect()
}

#[test]
fn a_broken_clause_costs_only_its_own_line() {
    let (file, diagnostics) =
        parsed("action nap(me: Agent) {\n  takes 1 hour\n  needs me at\n  costs 2\n  wehn yes\n}");
    assert_eq!(lines_of(&diagnostics), [3, 5]);
    assert_eq!(file.actions[0].clauses.len(), 2);
    assert_eq!(file.actions[0].broken_lines, ["needs me at", "wehn yes"]);
}

#[test]
fn a_missing_brace_is_reported_where_the_block_opens_and_spares_the_next() {
    let (file, diagnostics) =
        parsed("\ngoal rest(me: Agent) {\n  wants yes\n\naction nap(me: Agent) {\n}");
    assert_eq!(lines_of(&diagnostics), [2]);
    assert_eq!((file.goals.len(), file.actions.len()), (1, 1));
}

#[test]
fn an_inner_block_that_took_the_outer_brace_is_the_one_blamed() {
    let (_, diagnostics) =
        parsed("event stroll(me: Agent) {\n  method idly {\n    steps nothing\n}");
    assert_eq!(lines_of(&diagnostics), [2]);
}

#[test]
fn what_a_broken_line_probably_declares_is_marked_as_damaged() {
    let (file, diagnostics) =
        parsed("kind Monk is Agent {\n  calm: 0.. = = 1\n}\naction chant(me {\n}");
    assert_eq!(lines_of(&diagnostics), [2, 4]);
    assert_eq!(file.damaged, ["calm", "chant"]);
}

#[test]
fn a_habit_from_another_language_gets_its_own_hint() {
    for (clause, hint) in [
        ("needs me.calm == 1", "write `is`"),
        ("needs me.calm > 1 && me at shop", "write `and`"),
        ("causes me.calm = 1", "a change is written with `becomes`"),
        ("causes me.calm += 1", "write `rises by`"),
        ("costs 2,5", "write decimals with a point, as in `2.5`, and thousands with no comma"),
        ("says \"Om.\"", "name the language first, as in `en \"...\"`"),
        ("// a note", "a comment starts with `#`"),
    ] {
        let (_, diagnostics) = parsed(&format!("action chant(me: Agent) {{\n  {clause}\n}}"));
        assert_eq!(
            diagnostics.iter().map(Diagnostic::hint).collect::<Vec<_>>(),
            [hint],
            "{clause}"
        );
    }
}

#[test]
fn a_hint_leaves_out_the_words_that_would_only_continue_a_value() {
    let (_, diagnostics) = parsed("define size = if yes then 1 2");
    assert_eq!(diagnostics[0].hint(), "expected `else`");
}
