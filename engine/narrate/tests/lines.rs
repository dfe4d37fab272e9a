use super::Fixture;
use crate::base::Number;
use crate::model::{Moment, Value};

fn with_lines(lines: &str) -> Fixture {
    Fixture::new(&format!("action subject(me: Person, item: Thing) {{\n{lines}\n}}"))
}

/// The line, with one value in all its blanks.
fn told(fixture: &Fixture, language: &'static str, value: impl Into<Value>) -> String {
    let says = fixture.subject().says(Moment::Start).unwrap();
    fixture.narrator(language).fill(says, &vec![value.into(); says.blanks.len()], 0).unwrap()
}

#[test]
fn a_number_picks_its_words_by_its_languages_plural_rules() {
    let fixture = with_lines(
        r#"says en "{me.coins: 0=no coins | one=a coin | other=coins}"
        says ru "{me.coins: one=монета | few=монеты | other=монет}""#,
    );
    let forms = |language, counts: &[i64]| -> Vec<String> {
        counts.iter().map(|&count| told(&fixture, language, Number::whole(count))).collect()
    };
    assert_eq!(forms("en", &[0, 1, 2, 21]), ["no coins", "a coin", "coins", "coins"]);
    assert_eq!(
        forms("ru", &[1, 2, 5, 11, 21, 22]),
        ["монета", "монеты", "монет", "монет", "монета", "монеты"]
    );
}

#[test]
fn a_line_that_falls_back_to_english_takes_english_plurals() {
    // In Russian, 21 is `one`.
    let fixture = with_lines(r#"says en "{me.coins: one=coin | other=coins}""#);
    assert_eq!(told(&fixture, "ru", Number::whole(21)), "coins");
}

#[test]
fn articles_and_adjectives_agree_with_a_things_gender() {
    let mut fixture = with_lines(r#"says es "{item:the} es {item: feminine=buena | other=bueno}""#);
    let (orange, bank) = (fixture.unlisted("Orange"), fixture.unlisted("Bank"));
    assert_eq!(told(&fixture, "es", orange), "la naranja es buena");
    assert_eq!(told(&fixture, "es-MX", bank), "el banco es bueno");
}

#[test]
fn only_whole_words_are_contracted() {
    let mut fixture = with_lines(r#"says es "va a {item:the}, mira el mar y a ella""#);
    let bank = fixture.unlisted("Bank");
    assert_eq!(told(&fixture, "es", bank), "va al banco, mira el mar y a ella");
}

#[test]
fn a_blank_takes_its_korean_particle_in_whichever_order_the_pair_is_written() {
    let mut fixture = with_lines(r#"says ko "{item:을/를} {item:가/이}""#);
    let orange = fixture.unlisted("Orange");
    assert_eq!(told(&fixture, "ko", orange), "귤을 귤이");
}

#[test]
fn a_blank_that_starts_a_sentence_gets_a_capital() {
    let mut fixture = with_lines(r#"says en "Look! {item} falls... {item} rolls.""#);
    let orange = fixture.unlisted("Orange");
    assert_eq!(told(&fixture, "en", orange), "Look! An orange falls... an orange rolls.");
}

#[test]
fn a_line_whose_condition_holds_wins_over_one_with_none() {
    let fixture = with_lines("says en \"Hello.\"\nsays en \"Yawn.\" if me.is_tired");
    assert_eq!([true, false].map(|is_tired| told(&fixture, "en", is_tired)), ["Yawn.", "Hello."]);
}
