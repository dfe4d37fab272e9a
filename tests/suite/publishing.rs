//! What `publish` and `studio` refuse. The tests in web/ try what they write, in a browser.

use crate::support::*;

#[test]
fn a_wrong_order_is_refused_with_its_cause_and_nothing_is_written() {
    let folder = folder(&[("taken.html", "mine"), ("broken.yaml", "use: nowhere")]);
    for (line, code, cause) in [
        ("publish dinner --out lesson.pdf", 2, "`.html` for a page, or in `.zip`"),
        ("publish dinner --out taken.html", 2, "exists already"),
        ("publish dinner --out lesson.html --as nobody", 2, "`nobody`"),
        ("publish dinner --out lesson.html --language xx", 2, "`xx`"),
        ("publish broken.yaml --out lesson.html", 1, "broken.yaml:1"),
        ("studio --out studio.zip", 2, "`.html`"),
    ] {
        let (exit, _, errors) = folkways(folder.path(), line);
        assert!(exit == code && errors.contains(cause), "{line}: {exit} {errors}");
    }
    assert_eq!(files_in(folder.path()).len(), 2);
    assert_eq!(std::fs::read_to_string(folder.path().join("taken.html")).unwrap(), "mine");
}
