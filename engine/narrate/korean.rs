//! Chooses between the two forms of a Korean particle, by the sound before it.

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Vowel,
    /// ㄹ, after which 으로 is 로.
    Rieul,
    Consonant,
}

/// `None` where the spelling does not tell.
fn ending(word: &str) -> Option<Ending> {
    // A note in brackets is not read out.
    let noted = word
        .trim_end()
        .strip_suffix([')', '）', ']'])
        .and_then(|word| word.rsplit_once(['(', '（', '[']));
    let word = noted.map(|(word, _)| word).filter(|word| !word.trim().is_empty()).unwrap_or(word);
    let word = word.trim_end_matches(|letter: char| !letter.is_alphanumeric()).to_lowercase();
    Some(match word.chars().next_back()? {
        syllable @ '가'..='힣' => match (syllable as u32 - '가' as u32) % 28 {
            0 => Ending::Vowel,
            8 => Ending::Rieul,
            _ => Ending::Consonant,
        },
        // Digits are read as Sino-Korean numbers. A last 0 is 영, 십, 백, 천, 만 or 억.
        '2' | '4' | '5' | '9' | 'a' | 'i' | 'o' | 'u' | 'y' => Ending::Vowel,
        '1' | '7' | '8' | 'l' => Ending::Rieul,
        '0' | '3' | '6' | 'm' | 'n' => Ending::Consonant,
        'g' if word.ends_with("ng") => Ending::Consonant,
        _ => return None,
    })
}

/// The pronouns that change before 가.
const PRONOUNS: [(&str, &str); 4] = [("나", "내"), ("저", "제"), ("너", "네"), ("누구", "누")];

pub fn with_particle(word: &str, pair: &[String; 2]) -> String {
    let particle = particle(word, pair);
    let changed = PRONOUNS.iter().find(|(pronoun, _)| *pronoun == word && particle == "가");
    [changed.map_or(word, |(_, changed)| changed), &particle].concat()
}

/// Where the sound is unknown it gives both, as Korean forms and notices do: 이(가).
fn particle(word: &str, [after_consonant, after_vowel]: &[String; 2]) -> String {
    match ending(word) {
        Some(Ending::Vowel) => after_vowel.clone(),
        Some(Ending::Rieul) if after_consonant.starts_with("으로") => after_vowel.clone(),
        Some(_) => after_consonant.clone(),
        None => match after_consonant.strip_suffix(after_vowel).filter(|_| !after_vowel.is_empty())
        {
            Some(extra) => format!("({extra}){after_vowel}"),
            None => format!("{after_consonant}({after_vowel})"),
        },
    }
}
