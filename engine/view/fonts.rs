//! Finds fonts on this machine for the letters that the built-in ones lack.

use std::collections::BTreeSet;

use bevy_egui::egui::{FontData, FontDefinitions, FontFamily};
use skrifa::MetadataProvider;

fn covered(font: &[u8], index: u32, letters: &BTreeSet<char>) -> Vec<char> {
    let Ok(font) = skrifa::FontRef::from_index(font, index) else { return Vec::new() };
    let map = font.charmap();
    letters
        .iter()
        .copied()
        .filter(|&own| map.map(own).is_some_and(|own| own.to_u32() != 0))
        .collect()
}

/// Chinese, Japanese and Korean share letters, and each draws them its own way.
fn regional_mark(language: &str) -> &'static str {
    match language.split('-').collect::<Vec<_>>()[..] {
        ["ko", ..] => "kr",
        ["ja", ..] => "jp",
        ["zh", "TW" | "HK" | "Hant", ..] => "tc",
        _ => "sc",
    }
}

fn advice(language: &str, letters: &BTreeSet<char>) -> String {
    let is_cjk = |own: &char| matches!(u32::from(*own), 0x1100..=0x11ff | 0x2e80..=0xd7ff | 0xf900..=0xfaff | 0xff00..=0xffef);
    let (font, package) = match letters.iter().any(is_cjk) {
        true => ("Noto Sans CJK", "fonts-noto-cjk"),
        false => ("the Noto Sans font for its script", "fonts-noto-core"),
    };
    let first = letters.first().map_or(0, |&own| u32::from(own));
    format!(
        "No font here has all the letters of `{language}`, such as U+{first:04X}. Install {font}, and open \
         the window again. On Debian or Ubuntu: apt-get install {package}"
    )
}

/// The fonts to use, and what to install for each language that they leave uncovered.
pub fn for_letters(languages: Vec<(String, BTreeSet<char>)>) -> (FontDefinitions, Vec<String>) {
    let (mut fonts, mut complaints) = (FontDefinitions::default(), Vec::new());
    let installed = std::cell::LazyCell::new(|| {
        let mut all = fontdb::Database::new();
        all.load_system_fonts();
        all
    });
    for (language, mut missing) in languages {
        missing.retain(|own| {
            own.is_alphanumeric() || (!own.is_ascii() && !own.is_whitespace() && !own.is_control())
        });
        for font in
            fonts.families[&FontFamily::Proportional].iter().map(|own| &fonts.font_data[own])
        {
            covered(&font.font, font.index, &missing)
                .iter()
                .for_each(|own| _ = missing.remove(own));
        }
        while !missing.is_empty() {
            let merit = |face: &fontdb::FaceInfo| {
                let letters = installed
                    .with_face_data(face.id, |font, index| covered(font, index, &missing))
                    .unwrap_or_default();
                let name = face.post_script_name.to_lowercase();
                let is_plain =
                    face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL;
                let looks = [
                    is_plain,
                    !name.contains("serif"),
                    !name.contains("mono"),
                    name.contains(regional_mark(&language)),
                ];
                ((letters.len(), looks, face.post_script_name.clone()), face.id, letters)
            };
            let best = installed
                .faces()
                .map(merit)
                .filter(|own| !own.2.is_empty())
                .max_by(|a, b| a.0.cmp(&b.0));
            let load =
                |font: &[u8], index| FontData { index, ..FontData::from_owned(font.to_vec()) };
            let Some((font, ((.., name), _, letters))) =
                best.and_then(|own| Some((installed.with_face_data(own.1, load)?, own)))
            else {
                complaints.push(advice(&language, &missing));
                break;
            };
            letters.iter().for_each(|own| _ = missing.remove(own));
            fonts.families.values_mut().for_each(|own| own.push(name.clone()));
            fonts.font_data.insert(name, font.into());
        }
    }
    (fonts, complaints)
}
