use crate::base::{FileId, Problems};
use crate::syntax::{Index, parse_and_index, space};

fn index(text: &str) -> Index {
    parse_and_index(FileId(0), text, &mut Problems::default()).1
}

#[test]
fn each_name_is_indexed_with_what_it_declares_or_may_mean() {
    let index = index("goal dine(me: Monk) {\n  seeks food at inn\n  wants done eat(me, _)\n}");
    let found: Vec<_> =
        index.mentions.iter().map(|name| (&*name.text, name.spaces, name.declares)).collect();
    let any_value = space::LOCAL | space::WORD | space::ATTRIBUTE | space::PREDICATE;
    assert_eq!(
        found,
        [
            ("dine", space::GOAL, Some("goal")),
            ("me", space::LOCAL, Some("variable")),
            ("Monk", space::KIND, None),
            ("food", space::AFFORDANCE, None),
            ("inn", space::LOCAL, Some("variable")),
            ("eat", space::TASK, None),
            ("me", any_value, None),
        ]
    );
    assert_eq!(index.mentions[1].kind.as_deref(), Some("Monk"));
}

#[test]
fn names_after_a_broken_line_are_still_indexed() {
    let index = index("action chant(me: Monk) {\n  needs needs needs\n  uses mouth\n}\nkind Monk");
    let last_two: Vec<_> =
        index.mentions.iter().rev().take(2).map(|name| (&*name.text, name.within)).collect();
    assert_eq!(last_two, [("Monk", 1), ("mouth", 0)]);
}

#[test]
fn lines_that_start_alike_are_translations_unless_they_are_about_different_needs() {
    let index = index(
        "action chant(me: Monk) {
           needs yes
           otherwise en \"One.\"
           otherwise es \"Uno.\"
           needs no
           otherwise en \"Two.\"
           says en \"Om.\"
           says afterwards en \"Done.\"
           says ko \"옴.\"
         }",
    );
    let languages: Vec<_> = index.wordings.iter().map(|(_, tags)| tags.join(" ")).collect();
    assert_eq!(languages, ["en es", "en", "en ko", "en"]);
}
