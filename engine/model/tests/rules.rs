use super::{action, messages};
use crate::base::Number;
use crate::model::testing::model;
use crate::model::*;

#[test]
fn a_need_is_split_at_each_and_and_remembers_what_is_only_believed() {
    let model = model(
        "action hail(me: Agent, other: Agent) {
           needs me.speed > 0 and me believes other.speed > 0 and other.memory > 1
         }",
    );
    let beliefs: Vec<_> = action(&model, "hail").needs.iter().map(|need| need.is_belief).collect();
    assert_eq!(beliefs, [false, true, true]);
}

#[test]
fn a_unit_at_the_end_of_a_range_serves_both_ends() {
    let model = model("action nap(me: Agent) { takes 1 to 2 minutes }");
    let ends = action(&model, "nap").takes.as_ref().unwrap().ends().map(Expr::as_constant);
    assert!(ends.eq([60, 120].map(|seconds| Some(Number::whole(seconds).into()))));
}

#[test]
fn an_effect_that_could_never_take_place_is_refused() {
    for (effect, message) in [
        ("causes me.memory becomes 0", "this is outside the range of `memory`"),
        ("causes me.home rises by 1", "only amounts rise and fall"),
        ("causes me.speed", "this does not say what changes"),
        ("removes me.home", "places and ways cannot be removed"),
        ("creates Cake", "a new `Cake` needs its `weight`"),
        ("creates 1.5 Cake with weight = 1", "this is not a count"),
    ] {
        let source = format!(
            "kind Cake is Thing {{ weight: number }}\naction bake(me: Agent) {{ {effect} }}"
        );
        assert_eq!(messages(&source), [message], "{effect}");
    }
}

#[test]
fn an_effect_that_is_moved_to_another_rule_renumbers_its_own_variables() {
    let model = model(
        "action rouse(me: Agent) { causes other.speed becomes me.speed for every other: Agent }",
    );
    let third_variable = Expr::variable(2, Type::Thing(model.core.agent));
    let moved = action(&model, "rouse").effects[0].substitute(&[third_variable], 4);
    assert_eq!(moved.for_every[0].slot, 4);
    let slots: Vec<_> = moved.change.reads().iter().map(|read| read.free).collect();
    assert_eq!(slots, [1 << 4, 1 << 2]);
}

#[test]
fn a_task_is_for_those_who_are_allowed_and_have_the_parts() {
    let model = model(
        "body snail { part foot }
         kind Snail is Agent { body snail }
         kind Monk is Agent
         action clap(me: Agent) { uses hands }
         action chant(me: Agent) { only for Monk }",
    );
    let may = |kind, task| {
        let names = &model.names;
        model.may_perform(names.kinds.get(kind).unwrap(), names.tasks.get(task).unwrap())
    };
    assert!(may("Monk", "clap") && !may("Snail", "clap"));
    assert!(may("Monk", "chant") && !may("Agent", "chant"));
}

#[test]
fn a_choice_of_parts_avoids_busy_ones_and_never_takes_held_ones() {
    let model = model("action carry(me: Agent) { uses one of { hands, mouth } }");
    let (usage, body) = (&action(&model, "carry").roles[0].usage, model.body(model.core.agent));
    let [hands, mouth] = ["hands", "mouth"].map(|name| model.names.parts[name] & body);
    assert_eq!(usage.fit(body, Parts::NONE, Parts::NONE), Some(hands));
    assert_eq!(usage.fit(body, Parts::NONE, hands), Some(mouth));
    assert_eq!(usage.fit(body, mouth, hands), Some(hands));
    assert_eq!(usage.fit(body, hands | mouth, Parts::NONE), None);
}
