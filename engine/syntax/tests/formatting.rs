use super::parsed;
use crate::base::{FileId, Problems};
use crate::syntax::format;

const UNTIDY: &str = "


kind  Monk is Agent{calm:0 .. 9=1}# stays


action chant( me:Monk ) {

needs me.calm>-1 and
me at me . home
      # why
says en \"{me}  hums.\"

}";

const TIDY: &str = "kind Monk is Agent { calm: 0..9 = 1 }  # stays

action chant(me: Monk) {
  needs me.calm > -1 and
    me at me.home
  # why
  says en \"{me}  hums.\"
}
";

fn formatted(text: &str) -> Option<String> {
    format(FileId(0), text, &mut Problems::default())
}

fn normal_forms(text: &str) -> Vec<(String, Vec<String>)> {
    parsed(text).0.normal_forms.into_iter().map(|form| (form.title, form.tokens)).collect()
}

#[test]
fn fmt_sets_spaces_and_indents_and_keeps_comments_texts_and_line_breaks() {
    assert_eq!(formatted(UNTIDY).unwrap(), TIDY);
    assert_eq!(formatted(TIDY).unwrap(), TIDY);
}

#[test]
fn fmt_leaves_a_file_with_errors_alone() {
    assert_eq!(formatted("kind Monk is {"), None);
}

#[test]
fn a_normal_form_ignores_layout_comments_and_wording_but_not_a_condition() {
    assert_eq!(normal_forms(UNTIDY), normal_forms(TIDY));
    assert_eq!(normal_forms(&TIDY.replace("hums", "sings")), normal_forms(TIDY));
    assert_ne!(normal_forms(&TIDY.replace("> -1", "> 1")), normal_forms(TIDY));
}

#[test]
fn an_extension_has_the_title_of_its_kind() {
    assert_eq!(normal_forms("extend Agent { calm: number = 0 }")[0].0, "kind Agent");
}
