use super::messages;
use crate::base::Number;
use crate::model::testing::model;
use crate::model::*;

fn kind(model: &Model, name: &str) -> KindId {
    model.names.kinds.get(name).unwrap()
}

#[test]
fn a_family_is_one_range_whatever_the_order_of_declaration() {
    let model =
        model("kind Abbot is Monk\nkind Cook is Agent\nkind Monk is Agent\nkind Nun is Monk");
    let [monk, abbot, cook] = ["Monk", "Abbot", "Cook"].map(|name| kind(&model, name));
    let family: Vec<_> = model.family(monk).iter().map(|id| &*model[id].name).collect();
    assert_eq!(family, ["Monk", "Abbot", "Nun"]);
    assert_eq!(model.narrower(abbot, model.core.agent), Some(abbot));
    assert_eq!(model.narrower(abbot, cook), None);
}

#[test]
fn a_kind_has_its_parents_attributes_first_with_those_of_extensions() {
    let model = model("kind Monk is Agent { vows: number = 3 }\nextend Agent { calm: number = 0 }");
    let (monk, agent) = (kind(&model, "Monk"), model.core.agent);
    assert!(model[monk].attributes.starts_with(&model[agent].attributes));
    assert!(model.attribute(monk, "calm").is_some() && model.attribute(agent, "vows").is_none());
}

#[test]
fn a_starting_value_comes_after_those_that_it_reads() {
    let model =
        model("kind Cake is Thing {\n  price: number = 2 * weight\n  weight: number = 1\n}");
    let starts = model[kind(&model, "Cake")].starts.iter();
    let order: Vec<_> = starts.map(|start| &*model[start.attribute].name).collect();
    assert_eq!(order, ["weight", "price"]);
}

#[test]
fn a_drift_is_kept_as_a_change_per_day() {
    let model = model("kind Candle is Thing { wax: 0..9 = 9, drifts -2 per hour }");
    let (_, rate) = &model[kind(&model, "Candle")].drifts[0];
    let factors: Vec<_> = rate.args.iter().map(Expr::as_constant).collect();
    assert_eq!(rate.op, Op::Arithmetic(Operator::Multiply, Site(None)));
    assert_eq!(factors, [-2, 24].map(|factor| Some(Number::whole(factor).into())));
}

#[test]
fn the_uses_of_a_broken_kind_are_not_errors_of_their_own() {
    let found = messages(
        "kind Monk is Agnet { calm: number = 0 }
         kind Abbot is Monk
         action chant(me: Abbot) { causes me.calm rises by 1 }",
    );
    assert_eq!(found, ["there is no kind called `Agnet`"]);
}

#[test]
fn a_circle_of_kinds_or_of_definitions_is_refused() {
    assert_eq!(messages("kind Egg is Egg"), ["`Egg` descends from itself"]);
    assert_eq!(
        messages("define hen = egg + 1\ndefine egg = hen"),
        ["`hen` is defined in terms of itself"]
    );
}
