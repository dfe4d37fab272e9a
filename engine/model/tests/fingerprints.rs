use crate::model::testing::model;

const RULES: &str = "
define limit = 5
define is_slow(who: Agent) = who.speed < limit
action hurry(me: Agent) {
  needs is_slow(me)
  says en \"{me} hurries.\"
}
action nap(me: Agent) { takes 1 hour }
event laze(me: Agent) { steps nap(me) }
";

/// The declarations whose fingerprints differ between two texts.
fn changed(before: &str, after: &str) -> Vec<String> {
    let (before, after) = (model(before).fingerprints, model(after).fingerprints);
    before
        .into_iter()
        .filter(|(title, print)| after[title] != *print)
        .map(|(title, _)| title)
        .collect()
}

#[test]
fn an_edit_to_a_definition_changes_each_rule_that_it_is_copied_into() {
    let edited = RULES.replace("= 5", "= 6");
    assert_eq!(changed(RULES, &edited), ["action hurry", "define is_slow", "define limit"]);
}

#[test]
fn an_edit_to_an_action_does_not_change_the_events_that_list_it() {
    assert_eq!(changed(RULES, &RULES.replace("1 hour", "2 hours")), ["action nap"]);
}

#[test]
fn to_say_when_an_action_gives_way_does_not_start_it_again() {
    assert_eq!(changed(RULES, &RULES.replace("1 hour", "1 hour\n gives way above 80")), [""; 0]);
    assert_eq!(
        changed(RULES, &format!("{RULES}extend action nap {{ gives way above 80 }}")),
        [""; 0]
    );
}

#[test]
fn wording_and_the_order_of_extensions_change_nothing() {
    assert_eq!(changed(RULES, &RULES.replace("hurries", "runs")), [""; 0]);
    let [calm, zeal] =
        ["calm", "zeal"].map(|name| format!("extend Agent {{ {name}: number = 0 }}\n"));
    assert_eq!(changed(&format!("{calm}{zeal}"), &format!("{zeal}{calm}")), [""; 0]);
}
