//! Stories in other languages.

use folkways::{Happening, Project};

use crate::support::*;

/// What one line comes to, for each of some things.
fn told(language: &str, declarations: &str, line: &str, things: &[&str]) -> Vec<String> {
    let kb = format!(
        "kind Item {{ n: number = 0 }}\nmishap show(x: Item) {{ says {language} \"{line}\" }}\n{declarations}"
    );
    let entries = things
        .iter()
        .enumerate()
        .map(|(index, fields)| format!("  t{index}: {{is: Item, {fields}}}\n"));
    let mut town = town(&kb, &format!("things:\n{}", entries.collect::<String>()));
    town.set_language(language, None).unwrap();
    (0..things.len()).for_each(|index| town.command(format!("show(t{index})")).unwrap());
    run(&mut town, 1).into_iter().filter_map(|happening| happening.text).collect()
}

fn named(language: &str, declarations: &str, line: &str, names: &[&str]) -> Vec<String> {
    let things: Vec<String> =
        names.iter().map(|name| format!("name: {{{language}: \"{name}\"}}")).collect();
    told(language, declarations, line, &things.iter().map(String::as_str).collect::<Vec<_>>())
}

fn counted(language: &str, line: &str, numbers: &str) -> String {
    let things: Vec<String> = numbers.split(' ').map(|number| format!("n: {number}")).collect();
    told(language, "", line, &things.iter().map(String::as_str).collect::<Vec<_>>()).join(", ")
}

#[test]
fn korean_particles_follow_the_last_sound() {
    let line = "{x:이/가} {x:를/을} {x:은/는} {x:와/과} {x:으로/로} {x:이에요/예요} {x:아/야}";
    assert_eq!(
        named("ko", "", line, &["사과", "빵", "서울", "Mina", "Vic"]),
        [
            "사과가 사과를 사과는 사과와 사과로 사과예요 사과야",
            "빵이 빵을 빵은 빵과 빵으로 빵이에요 빵아",
            "서울이 서울을 서울은 서울과 서울로 서울이에요 서울아",
            "Mina가 Mina를 Mina는 Mina와 Mina로 Mina예요 Mina야",
            "Vic이(가) Vic을(를) Vic은(는) Vic과(와) Vic(으)로 Vic이에요(예요) Vic아(야)",
        ]
    );
    assert_eq!(
        counted("ko", "{x.n:을/를} {x.n:으로/로}", "1 2 3 10 2.5"),
        "1을 1로, 2를 2로, 3을 3으로, 10을 10으로, 2.5를 2.5로"
    );
}

#[test]
fn a_korean_particle_skips_a_note_in_brackets_and_changes_a_pronoun() {
    assert_eq!(
        named("ko", "", "{x:이/가}", &["수아(동생)", "정민(누나)", "저", "누구"]),
        ["수아(동생)가", "정민(누나)이", "제가", "누가"]
    );
}

#[test]
fn an_article_follows_the_sound_of_a_word() {
    let names = ["the honour", "the university", "the umbrella", "a euro", "an heir"];
    assert_eq!(
        named("en", "", "See {x:a}", &names),
        ["See an honour", "See a university", "See an umbrella", "See a euro", "See an heir"]
    );
}

#[test]
fn an_arabic_clitic_joins_the_article_of_a_blank() {
    assert_eq!(
        named("ar", "use std/arabic", "هذا ل{x}", &["الولد", "علي"]),
        ["هذا للولد", "هذا لعلي"]
    );
}

#[test]
fn capitals_ordinals_and_digits_follow_the_language() {
    assert_eq!(
        [named("tr", "", "{x}", &["ilk"]), named("ka", "", "{x}", &["ნინო"])].concat(),
        ["İlk", "ნინო"]
    );
    assert_eq!(
        counted("en", "{x.n:ordinal}", "1 2 13 22 103 111"),
        "1st, 2nd, 13th, 22nd, 103rd, 111th"
    );
    assert_eq!(counted("ar-EG", "{x.n}", "45"), "٤٥");
}

#[test]
fn plurals_are_known_for_rarer_languages_and_for_tags_with_a_script() {
    assert_eq!(counted("yi", "{x.n: one=O | other=X}", "1 2"), "O, X");
    assert_eq!(counted("sr-Latn", "{x.n: one=O | few=F | other=X}", "21 3 5"), "O, F, X");
}

#[test]
fn a_tag_may_be_in_any_case_and_finds_its_script() {
    let kb = "mishap m(x: Agent) { says en \"E\" pt \"P\" pt-BR \"B\" zh \"S\" zh-Hant \"T\" }";
    for (tag, wanted) in
        [("PT-br", "B"), ("pt-AO", "P"), ("zh-hant", "T"), ("zh-HK", "T"), ("ZH-cn", "S")]
    {
        let mut town = town(kb, "things: {a: Agent}\ntimeline: {start: m(a)}");
        town.set_language(tag, None).unwrap();
        assert_eq!(story(&run(&mut town, 1)), [wanted], "{tag}");
    }
}

#[test]
fn a_word_can_agree_with_two_people() {
    let kb = "mishap m(x: Agent, y: Agent) { says es \"{x and y: feminine=Ellas | other=Ellos}\" }";
    let scene = "things: {a: {is: Agent, name: Ana | feminine}, b: {is: Agent, name: Bea | feminine}, c: {is: Agent, name: Ciro | masculine}}
timeline: {'06:01': 'm(a, b)', '06:02': 'm(a, c)'}";
    let mut town = town(kb, scene);
    town.set_language("es", None).unwrap();
    assert_eq!(story(&run(&mut town, 5)), ["Ellas", "Ellos"]);
}

#[test]
fn plurals_follow_cldr() {
    let russian = "{x.n} {x.n: one=день | few=дня | many=дней | other=суток}";
    assert_eq!(
        counted("ru", russian, "1 2 5 11 21 22 111 1.5"),
        "1 день, 2 дня, 5 дней, 11 дней, 21 день, 22 дня, 111 дней, 1,5 суток"
    );
    let arabic = "{x.n: zero=Z | one=O | two=T | few=F | many=M | other=X}";
    assert_eq!(counted("ar", arabic, "0 1 2 3 11 100"), "Z, O, T, F, M, X");
    let plain = "{x.n} {x.n: 7=S | one=O | other=X}";
    assert_eq!(counted("en", plain, "0 1 1.5 7 -1"), "0 X, 1 O, 1.5 X, 7 S, -1 O");
    assert_eq!(counted("fr", plain, "0 1.5 2"), "0 O, 1,5 O, 2 X");
    assert_eq!(counted("es-MX", plain, "1 2.5"), "1 O, 2.5 X");
}

#[test]
fn articles_and_adjectives_agree_and_words_contract() {
    let line = "Voy a {x:the}. {x:a}: {x:bare} {x: feminine plural=frías | plural=fríos | feminine=fría | other=frío}.";
    assert_eq!(
        named(
            "es",
            "",
            line,
            &[
                "un banco",
                "la plaza",
                "unas uvas",
                "los higos",
                "el agua | feminine",
                "El Salvador"
            ]
        ),
        [
            "Voy al banco. Un banco: banco frío.",
            "Voy a la plaza. Una plaza: plaza fría.",
            "Voy a las uvas. Unas uvas: uvas frías.",
            "Voy a los higos. Unos higos: higos fríos.",
            "Voy al agua. Un agua: agua fría.",
            "Voy a El Salvador. El Salvador: El Salvador frío.",
        ]
    );
    assert_eq!(
        named("es", "", "¿{x} la elige, o la da a él?", &["la niña"]),
        ["¿La niña la elige, o la da a él?"]
    );
    assert_eq!(
        named("en", "", "Take {x:a}, {x:the}", &["the apple", "the fig", "an hour", "a union"]),
        [
            "Take an apple, the apple",
            "Take a fig, the fig",
            "Take an hour, the hour",
            "Take a union, the union"
        ]
    );
}

#[test]
fn a_kb_can_teach_the_engine_a_language() {
    let french = r#"language fr {
        article the "le", a "un" for masculine
        article the "l'", a "un" for masculine before vowel
        article the "l'", a "une" for feminine before vowel
        article the "la", a "une" for feminine
        joins "à le" as "au"
    }"#;
    assert_eq!(
        named(
            "fr",
            french,
            "Va à {x:the}, {x:a}",
            &["un marché", "une école", "l'école | feminine", "une gare"]
        ),
        [
            "Va au marché, un marché",
            "Va à l'école, une école",
            "Va à l'école, une école",
            "Va à la gare, une gare"
        ]
    );
    assert_eq!(
        named(
            "ru",
            "language ru { forms genitive }",
            "Нет {x:genitive}",
            &["хлеб | genitive=хлеба", "кофе"]
        ),
        ["Нет хлеба", "Нет кофе"]
    );
}

#[test]
fn lines_are_added_to_built_in_rules_and_a_missing_one_is_given_in_english() {
    let kb = r#"use std/money
        extend Bank { called fr "la banque" }
        extend action go { says fr "{who} va à {place}." }
        extend goal keep_cash { says if stuck fr "{me} reste sans argent." }
        extend action withdraw {
          otherwise en "no bank is open"
          otherwise fr "la banque est fermée"
        }"#;
    let told = |start: &str| {
        let mut town = town(
            kb,
            &format!(
                "start: '{start}'\nplaces: {{bank: Bank}}\nthings: {{luc: {{is: Person, money: 0, hunger: 0}}}}\ntimeline: {{start: keep_cash(luc)}}"
            ),
        );
        town.set_language("fr", None).unwrap();
        story(&run(&mut town, 1)).join(" ")
    };
    assert!(
        told("09:00").starts_with("Luc is running out of cash. Luc va à la banque."),
        "{}",
        told("09:00")
    );
    assert_eq!(told("19:00"), "Luc reste sans argent\u{a0}: la banque est fermée.");
}

#[test]
fn the_manuals_example_chooses_its_politeness_and_glosses_each_line() {
    let page = read("docs/languages.md");
    let (kb, scene) = (fenced(&page, "kb"), fenced(&page, "yaml"));
    let told = |scene: &str, language| {
        let mut town =
            load(&[("fruit.kb", &kb), ("scene.yaml", &format!("start: '12:00'\n{scene}"))])
                .start(1);
        town.set_language(language, Some("en")).unwrap();
        let lines = |happening: Happening| {
            let spoken = happening.speech.into_iter().map(|speech| {
                let gloss = speech.gloss.unwrap_or_default();
                format!("{}: {} = {gloss}", speech.name.unwrap(), speech.text)
            });
            happening.text.into_iter().chain(spoken)
        };
        run(&mut town, 1).into_iter().flat_map(lines).collect::<Vec<_>>()
    };
    assert_eq!(
        told(&scene, "ko"),
        [
            "레오가 로사 할머니께 귤을 드린다.",
            "레오: 이거 드세요. = Here you are.",
            "로사 할머니: 고마워. = Thank you!"
        ]
    );
    assert_eq!(
        told(&scene.replace("age: 70", "age: 20"), "ko")[1],
        "레오: 이거 먹어. = Here you are."
    );
    assert_eq!(
        told(&scene, "es")[1..],
        ["Leo: Aquí tiene. = Here you are.", "Rosa: ¡Gracias! Estoy muy contenta. = Thank you!"]
    );
    assert_eq!(told(&scene, "fr")[0], "Leo donne l'orange à Rosa.");
}

#[test]
fn a_gloss_is_of_the_same_variant() {
    let lines: String = ["1", "2", "3"]
        .map(|variant| format!("says en \"e{variant}\"\nsays es \"s{variant}\"\n"))
        .concat();
    let mut town = town(
        &format!("mishap tick(x: Thing) {{\nabout every 1 minute\n{lines}}}"),
        "things: {clock: Thing}",
    );
    town.set_language("es", Some("en")).unwrap();
    let mut pairs: Vec<String> = run(&mut town, 60)
        .into_iter()
        .map(|happening| [happening.text.unwrap(), happening.gloss.unwrap()].concat())
        .collect();
    pairs.sort();
    pairs.dedup();
    assert_eq!(pairs, ["S1E1", "S2E2", "S3E3"]);
}

#[test]
fn shipped_stories_are_wholly_in_each_of_their_languages_and_otherwise_the_same() {
    for (scene, languages) in
        [("bakery", "en es ko"), ("burglary", "en es ko"), ("dinner", "en ko"), ("market", "en es")]
    {
        let project = Project::load(scene).unwrap();
        assert_eq!(project.languages().join(" "), languages);
        for (language, seed) in project.languages()[1..]
            .iter()
            .flat_map(|language| (1..=4).map(move |seed| (language, seed)))
        {
            let [mut english, mut other] = [(); 2].map(|()| project.start(seed));
            other.set_language(language, Some("en")).unwrap();
            let end = english.now() + project.duration();
            let (english, other): (Vec<_>, Vec<_>) =
                (english.run_until(end).collect(), other.run_until(end).collect());
            assert_eq!(english.len(), other.len());
            for (english, other) in english.into_iter().zip(other) {
                assert_eq!(
                    (&english.name, &english.args, &english.text),
                    (&other.name, &other.args, &other.gloss)
                );
                for text in other.text.iter().chain(other.speech.iter().map(|speech| &speech.text))
                {
                    let is_english = match *language {
                        "ko" => text.contains(|letter: char| letter.is_ascii_alphabetic()),
                        _ => text
                            .to_lowercase()
                            .split(' ')
                            .any(|word| ["the", "to", "is", "and", "of"].contains(&word)),
                    };
                    assert!(!is_english, "{scene}, seed {seed}: {text}");
                }
            }
        }
    }
}

#[test]
fn check_names_what_a_scenes_language_lacks() {
    let kb = "kind Bell\naction ring(me: Agent) { says es \"{me} está {me: feminine=lista | other=listo}.\" }\ngoal g(me: Agent) {\nwhen yes\nwants done ring(me)\n}";
    let found = |languages: &str| {
        let scene =
            format!("use: rules\nlanguages: [{languages}]\nthings: {{ana: Agent, bell: Bell}}");
        let folder = folder(&[("rules.kb", kb), ("scene.yaml", &scene)]);
        Project::check(&[folder.path()])
            .iter()
            .map(|diagnostic| diagnostic.message().to_owned())
            .collect::<Vec<_>>()
            .join("\n")
    };
    assert_eq!(
        found("es"),
        "lines ask for a gender that some people lack in `es`: `ana`\nsome things have no name in `es`: `bell`"
    );
    assert!(
        found("fr").contains("some lines are not given in `fr`: (built in)/kb/std/core.kb:"),
        "{}",
        found("fr")
    );
    assert!(found("fr").contains("the engine's lines are not given in `fr`: `breach`"));
}

#[test]
fn the_command_line_glosses_and_refuses_a_strange_language() {
    let here = repository("");
    let (exit, out, _) = folkways(&here, "run bakery --for 1m --follow 미나 --language ko --gloss");
    assert!(
        exit == 0
            && out.starts_with("월요일\n08:00  미나")
            && out.contains("\n         (Mina is hungry.)\n"),
        "{out}"
    );
    let (exit, out, errors) = folkways(&here, "run bakery --language kr");
    assert!((exit, &*out) == (2, "") && errors.contains("no language called `kr`"), "{errors}");
    assert!(
        folkways(&here, "run clinic --for 1m --language es").2.contains("some lines may be in en")
    );
}
