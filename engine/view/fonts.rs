//! Finds fonts on this machine for the letters that the built-in ones lack.

use std::collections::BTreeSet;

use bevy_egui::egui::{FontData, FontDefinitions, FontFamily};
use skrifa::MetadataProvider;

fn covered_letters(font: &[u8], index: u32, letters: &BTreeSet<char>) -> Vec<char> {
    let Ok(font) = skrifa::FontRef::from_index(font, index) else { return Vec::new() };
    let charmap = font.charmap();
    letters
        .iter()
        .copied()
        .filter(|&letter| charmap.map(letter).is_some_and(|glyph| glyph.to_u32() != 0))
        .collect()
}

/// What to look for in a font's name. Chinese, Japanese and Korean draw shared letters differently.
fn region_code(language: &str) -> &'static str {
    match language.split('-').collect::<Vec<_>>()[..] {
        ["ko", ..] => "kr",
        ["ja", ..] => "jp",
        ["zh", "TW" | "HK" | "Hant", ..] => "tc",
        _ => "sc",
    }
}

fn advice(language: &str, letters: &BTreeSet<char>) -> String {
    let is_cjk = |&letter: &char| {
        let code = u32::from(letter);
        matches!(code, 0x1100..=0x11ff | 0x2e80..=0xd7ff | 0xf900..=0xfaff | 0xff00..=0xffef)
    };
    let (font, package) = match letters.iter().any(is_cjk) {
        true => ("Noto Sans CJK", "fonts-noto-cjk"),
        false => ("the Noto Sans font for its script", "fonts-noto-core"),
    };
    let first = letters.first().map_or(0, |&letter| u32::from(letter));
    format!(
        "No font here has all the letters of `{language}`, such as U+{first:04X}. Install {font}, and open \
         the window again. On Debian or Ubuntu: apt-get install {package}"
    )
}

/// The fonts to use, and what to install for each language that they leave uncovered.
pub fn for_letters(languages: Vec<(String, BTreeSet<char>)>) -> (FontDefinitions, Vec<String>) {
    let (mut fonts, mut warnings) = (FontDefinitions::default(), Vec::new());
    let installed = std::cell::LazyCell::new(|| {
        let mut database = fontdb::Database::new();
        database.load_system_fonts();
        database
    });
    for (language, mut missing) in languages {
        missing.retain(|letter| {
            letter.is_alphanumeric()
                || (!letter.is_ascii() && !letter.is_whitespace() && !letter.is_control())
        });
        for font in
            fonts.families[&FontFamily::Proportional].iter().map(|name| &fonts.font_data[name])
        {
            covered_letters(&font.font, font.index, &missing)
                .iter()
                .for_each(|letter| _ = missing.remove(letter));
        }
        while !missing.is_empty() {
            let rank_face = |face: &fontdb::FaceInfo| {
                let letters = installed
                    .with_face_data(face.id, |font, index| covered_letters(font, index, &missing))
                    .unwrap_or_default();
                let name = face.post_script_name.to_lowercase();
                let is_plain =
                    face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL;
                let preferences = [
                    is_plain,
                    !name.contains("serif"),
                    !name.contains("mono"),
                    name.contains(region_code(&language)),
                ];
                ((letters.len(), preferences, face.post_script_name.clone()), face.id, letters)
            };
            let best = installed
                .faces()
                .map(rank_face)
                .filter(|(_, _, letters)| !letters.is_empty())
                .max_by(|(rank, ..), (other_rank, ..)| rank.cmp(other_rank));
            let load =
                |font: &[u8], index| FontData { index, ..FontData::from_owned(font.to_vec()) };
            let Some((font, name, letters)) = best.and_then(|((.., name), id, letters)| {
                Some((installed.with_face_data(id, load)?, name, letters))
            }) else {
                warnings.push(advice(&language, &missing));
                break;
            };
            letters.iter().for_each(|letter| _ = missing.remove(letter));
            fonts.families.values_mut().for_each(|family| family.push(name.clone()));
            fonts.font_data.insert(name, font.into());
        }
    }
    (fonts, warnings)
}
