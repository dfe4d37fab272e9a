use crate::narrate::korean::with_particle;

/// `pair` has the form after a consonant first.
fn joined(word: &str, pair: &str) -> String {
    let (after_consonant, after_vowel) = pair.split_once('/').unwrap();
    with_particle(word, &[after_consonant.to_owned(), after_vowel.to_owned()])
}

#[test]
fn a_particle_follows_the_last_syllables_ending() {
    assert_eq!(["책", "사과", "귤"].map(|word| joined(word, "을/를")), ["책을", "사과를", "귤을"]);
    assert_eq!(["민준", "미나"].map(|word| joined(word, "이/가")), ["민준이", "미나가"]);
}

#[test]
fn the_particle_of_direction_treats_rieul_as_a_vowel() {
    assert_eq!(
        ["집", "학교", "서울"].map(|word| joined(word, "으로/로")),
        ["집으로", "학교로", "서울로"]
    );
}

#[test]
fn digits_are_read_as_sino_korean_numbers() {
    let all =
        |pair| (0..10).map(|digit| joined(&digit.to_string(), pair)).collect::<Vec<_>>().join(" ");
    // 영 일 이 삼 사 오 육 칠 팔 구
    assert_eq!(all("이/가"), "0이 1이 2가 3이 4가 5가 6이 7이 8이 9가");
    assert_eq!(all("으로/로"), "0으로 1로 2로 3으로 4로 5로 6으로 7로 8로 9로");
}

#[test]
fn a_latin_name_goes_by_its_last_letter_where_that_shows_the_sound() {
    assert_eq!(
        ["Mina", "TOM", "Young", "Paul"].map(|word| joined(word, "은/는")),
        ["Mina는", "TOM은", "Young은", "Paul은"]
    );
}

#[test]
fn closing_marks_are_passed_over() {
    assert_eq!(joined("「책」", "을/를"), "「책」을");
}

#[test]
fn an_unknown_sound_gets_both_forms() {
    assert_eq!(joined("Vic", "이/가"), "Vic이(가)");
    assert_eq!(joined("Vic", "으로/로"), "Vic(으)로");
}
