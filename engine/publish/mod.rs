//! A scene as one page, or as a package for a learning platform, and the studio as one page.

mod scorm;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Serialize;

use crate::api::{Diagnostics, Simulation};
use crate::report::escaped;

/// The places in a page's template, which web/build.ts leaves to be filled.
const TITLE: &str = "<!--folkways:title-->";
const DATA: &str = "<!--folkways:data-->";

/// What web/build.ts makes.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    /// The engine as WebAssembly, compressed and in Base64.
    pub engine: &'a str,
    /// The player's template.
    pub player: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Page,
    Scorm,
}

/// All that the player is told. web/src/engine/lesson.ts reads it.
#[derive(Serialize)]
struct Lesson<'a> {
    scene: &'a str,
    /// Of the files. It is worked out here, since that would slow the page's start.
    checksum: &'a str,
    /// As text, since JavaScript would round it.
    seed: String,
    population: Option<u32>,
    language: &'a str,
    gloss: Option<&'a str>,
    speech: Option<&'a str>,
    /// With nobody to play, the scene is watched.
    play: Option<&'a str>,
    scorm: bool,
    /// Each path, and its contents in Base64.
    files: Vec<(&'a str, String)>,
}

/// No `<` is left in it, so nothing that it holds can end the element.
fn json_element(id: &str, value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("it is all text and numbers");
    format!(
        r#"<script type="application/json" id="{id}">{}</script>"#,
        json.replace('<', "\\u003c")
    )
}

fn filled(template: &str, title: &str, engine: &str, data: &str) -> String {
    let (head, tail) = template.split_once(DATA).unwrap_or((template, ""));
    let head = head.replacen(TITLE, &escaped(title), 1);
    format!(r#"{head}<script type="text/plain" id="engine">{engine}</script>{data}{tail}"#)
}

/// `start` is a run at its start, in the languages that the page is to have.
pub fn lesson(
    start: &Simulation,
    play: Option<&str>,
    format: Format,
    parts: Parts,
) -> Result<Vec<u8>, Diagnostics> {
    let loaded = start.project().loaded();
    let (bundle, (language, gloss, _)) = (loaded.bundle()?, start.language_tags());
    let lesson = Lesson {
        scene: &bundle[0].0,
        checksum: loaded.checksum(),
        seed: start.seed().to_string(),
        population: loaded.blueprint.population,
        language,
        gloss,
        speech: start.speech_language(),
        play,
        scorm: format == Format::Scorm,
        files: bundle.iter().map(|(path, bytes)| (&**path, BASE64.encode(bytes))).collect(),
    };
    let title = start.project().title_or_name();
    let page = filled(parts.player, &title, parts.engine, &json_element("lesson", &lesson));
    Ok(match format {
        Format::Page => page.into_bytes(),
        Format::Scorm => scorm::package(&title, &page),
    })
}

/// It carries the player, so that it can publish.
#[cfg(feature = "cli")]
pub fn studio(template: &str, parts: Parts) -> String {
    filled(template, "Folkways Studio", parts.engine, &json_element("player", &parts.player))
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Read};

    use super::*;
    use crate::api::Project;

    const PARTS: Parts = Parts {
        engine: "AAAA",
        player: "<title><!--folkways:title--></title><!--folkways:data--><p>",
    };
    const MARKUP: &str = "</script><!--folkways:data--> & <b>";

    fn published(format: Format) -> Vec<u8> {
        let scene = format!("title: '{MARKUP}'  # private\nuse: ants\nthings: {{ann: Ant}}");
        let files = [("<i>.yaml", &*scene), ("kb/ants.kb", "kind Ant is Agent"), ("unused.kb", "")];
        let start = Project::load_from_memory("<i>.yaml", files).unwrap().start(u64::MAX);
        lesson(&start, Some("ann"), format, PARTS).unwrap()
    }

    fn lesson_in(page: &str) -> serde_json::Value {
        let json = page.split_once(r#"id="lesson">"#).unwrap().1.split_once("</script>").unwrap().0;
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn a_title_or_a_path_cannot_break_out_of_its_place() {
        let page = String::from_utf8(published(Format::Page)).unwrap();
        let title = "&lt;/script&gt;&lt;!--folkways:data--&gt; &amp; &lt;b&gt;";
        assert!(page.starts_with(&format!("<title>{title}</title><script")), "{page}");
        assert_eq!(page.matches('<').count(), 7, "{page}");
        assert_eq!(lesson_in(&page)["scene"], "<i>.yaml");
    }

    #[test]
    fn a_page_has_its_whole_seed_and_only_the_files_in_use_without_their_comments() {
        let lesson = lesson_in(&String::from_utf8(published(Format::Page)).unwrap());
        assert_eq!(lesson["seed"], u64::MAX.to_string());
        let files: Vec<(String, String)> = serde_json::from_value(lesson["files"].clone()).unwrap();
        assert_eq!(Vec::from_iter(files.iter().map(|file| &file.0)), ["<i>.yaml", "kb/ants.kb"]);
        let scene = String::from_utf8(BASE64.decode(&files[0].1).unwrap()).unwrap();
        assert!(scene.contains("things") && !scene.contains("private"), "{scene}");
    }

    #[test]
    fn a_package_has_a_well_formed_manifest_that_leads_to_its_page() {
        let mut package = zip::ZipArchive::new(Cursor::new(published(Format::Scorm))).unwrap();
        let mut read = |name| {
            let mut text = String::new();
            package.by_name(name).unwrap().read_to_string(&mut text).unwrap();
            text
        };
        let manifest = read("imsmanifest.xml");
        assert!(manifest.contains(r#"adlcp:scormtype="sco" href="index.html""#), "{manifest}");
        assert!(manifest.contains("&amp; &lt;b&gt;</title>") && !manifest.contains("<b>"));
        assert_eq!(lesson_in(&read("index.html"))["scorm"], true);
    }
}
