use super::Fixture;
use crate::base::Number;
use crate::model::NormId;

const CULTURE: &str = "
layer folk { hill { peak }, river }
goal rest(me: Person) { wants me at me.home }
group children of Child { weighs rest 3 }
group hillfolk of Person {
  members folk is hill
  weighs rest 2
  wary of folk river
}
norm keep_out(me: Person, place: Place) {
  among hillfolk
  when place.folk is river
  forbids go(me, place)
}
";

fn town() -> Fixture {
    let mut town = Fixture::new(CULTURE);
    town.change(&["bo.folk becomes peak", "kit.folk becomes hill", "house.folk becomes river"]);
    town
}

#[test]
fn a_tag_counts_as_each_tag_above_it() {
    let town = town();
    assert!(town.holds("bo.folk is hill and hillfolk(bo)"));
    assert!(!town.holds("kit.folk is peak") && !town.holds("hillfolk(ann)"));
}

#[test]
fn a_thing_takes_the_tag_of_what_it_is_in_but_an_agent_does_not() {
    let town = town();
    assert!(town.holds("kitchen.folk is river and penny.folk is river"));
    assert!(!town.holds("ann.folk is river"));
}

#[test]
fn switching_a_layer_off_blanks_all_but_who_people_are() {
    let mut town = town();
    town.state.layers_switched_off.insert(town.model.layers[0].attribute);
    assert!(!town.holds("house.folk is river") && town.holds("bo.folk is peak"));
}

#[test]
fn ground_seems_hostile_only_to_a_group_that_is_wary_of_it() {
    let town = town();
    assert_eq!(town.number("hostile_layers(bo, kitchen)"), Some(1.0));
    assert_eq!(town.number("hostile_layers(ann, kitchen)"), Some(0.0));
}

#[test]
fn the_group_that_asks_most_of_its_members_decides_the_weight_of_a_goal() {
    let mut town = town();
    town.add("tot", "Child", Some("shop"));
    let rest = town.model.names.goals.get("rest").unwrap();
    let weights = ["ann", "kit", "tot"].map(|name| town.evaluator().weight(town.thing(name), rest));
    assert_eq!(weights, [1, 2, 3].map(Number::whole));
}

#[test]
fn a_norm_on_going_somewhere_bears_only_on_places_that_are_entered() {
    let town = town();
    let norms = |walker, place| {
        town.evaluator().norms_on(town.model.core.go, &town.bindings(&[walker, place])).len()
    };
    assert_eq!([norms("bo", "kitchen"), norms("ann", "kitchen"), norms("ann", "shop")], [1, 0, 0]);
    let keeps = |name| town.evaluator().keeps(town.thing(name), NormId::new(0));
    assert!(keeps("bo") && !keeps("ann"));
}
