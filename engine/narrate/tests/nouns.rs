use super::Fixture;
use crate::base::Number;
use crate::model::{Type, Value};
use crate::narrate::{Narrator, capitalised, spaced};

#[test]
fn a_name_from_the_rules_becomes_lower_case_words() {
    assert_eq!(
        ["PoliceOfficer", "police_officer", "Police_Officer"].map(spaced),
        ["police officer"; 3]
    );
}

#[test]
fn the_capital_goes_after_spanish_opening_marks() {
    assert_eq!(
        ["él va", "¿qué?", "¡¿cómo?!", ""].map(capitalised),
        ["Él va", "¿Qué?", "¡¿Cómo?!", ""]
    );
}

#[test]
fn a_thing_with_no_name_goes_by_its_entry_or_else_its_kind() {
    let mut fixture = Fixture::new("");
    for (thing, expected) in [
        (fixture.listed("Person", "old_tom", 0, &[]), "Old Tom"),
        (fixture.listed("Person", "guest", 3, &[]), "Guest 3"),
        (fixture.listed("Bank", "savings_bank", 0, &[]), "the savings bank"),
        (fixture.listed("Orange", "fruit", 2, &[]), "an orange"),
        (fixture.unlisted("IceCream"), "an ice cream"),
    ] {
        assert_eq!(fixture.narrator("en").noun(thing), expected);
    }
}

#[test]
fn a_name_that_an_entry_gives_again_is_numbered() {
    let mut fixture = Fixture::new("");
    let [first, second] =
        [1, 2].map(|number| fixture.listed("Person", "twin", number, &[("en", "Kim")]));
    assert_eq!([first, second].map(|twin| fixture.narrator("en").noun(twin)), ["Kim", "Kim 2"]);
}

#[test]
fn in_another_language_a_place_goes_by_its_kind_and_a_person_keeps_their_name() {
    let mut fixture = Fixture::new("");
    for (thing, expected) in [
        (fixture.listed("Bank", "bank", 0, &[("en", "the Mint"), ("es", "la Ceca")]), "la Ceca"),
        (fixture.listed("Bank", "bank", 0, &[("en", "the Mint")]), "el banco"),
        (fixture.listed("Person", "ann", 0, &[("en", "Annie")]), "Annie"),
        (fixture.scenario.outdoors, "la calle"),
    ] {
        assert_eq!(fixture.narrator("es").noun(thing), expected);
    }
}

#[test]
fn amounts_take_their_languages_units_plurals_and_decimal_sign() {
    let fixture = Fixture::new("");
    let amount = |amount| Value::from(Number::from_f64(amount).unwrap());
    for (language, value, ty, expected) in [
        ("en", amount(60.0), Type::Duration, "1 minute"),
        ("en", amount(7_200.0), Type::Duration, "2 hours"),
        ("es", amount(300.0), Type::Duration, "5 minutos"),
        ("en", amount(1.2), Type::Distance, "1 metre"),
        ("en", amount(2.5), Type::Number, "2.5"),
        ("es", amount(2.5), Type::Number, "2,5"),
        ("en", amount(27_000.0), Type::Clock, "07:30"),
        ("es", Value::YES, Type::Truth, "sí"),
        ("ko", Value::NOTHING, Type::Number, "없음"),
    ] {
        assert_eq!(fixture.narrator(language).value(value, ty, Narrator::noun), expected);
    }
}
