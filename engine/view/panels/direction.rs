//! Text that is read from right to left. egui shapes each word of it, but sets words from left to right.

use unicode_bidi::BidiInfo;

/// Hebrew, Arabic and their neighbours, which the built-in font lacks.
fn is_shaped_backwards(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}')
}

fn mirrored(letter: char) -> char {
    let pairs = [('(', ')'), ('[', ']'), ('«', '»'), ('“', '”')];
    let mut both_ways = pairs.into_iter().flat_map(|(open, close)| [(open, close), (close, open)]);
    both_ways.find(|pair| pair.0 == letter).map_or(letter, |pair| pair.1)
}

fn in_order_shown(info: &BidiInfo, line: std::ops::Range<usize>) -> String {
    let (levels, runs) = info.visual_runs(&info.paragraphs[0], line);
    let mut letters: Vec<char> = Vec::new();
    for run in runs {
        match (levels[run.start].is_rtl(), info.text[run].chars()) {
            (true, run) => letters.extend(run.rev().map(mirrored)),
            (false, run) => letters.extend(run),
        }
    }
    // The shaper turns each word round itself.
    let words =
        letters.chunk_by_mut(|&one, &next| is_shaped_backwards(one) && is_shaped_backwards(next));
    words.for_each(<[char]>::reverse);
    letters.into_iter().collect()
}

/// Text as egui must be given it. Lines have to be broken before they are turned round, so that is
/// done here, by a letter's usual width.
pub fn laid_out(text: &str, size: f32, width: f32) -> String {
    let most = (width / (0.52 * size)) as usize;
    let paragraph = |text: &str| {
        if !text.contains(is_shaped_backwards) {
            return text.to_owned();
        }
        let mut lines: Vec<std::ops::Range<usize>> = Vec::new();
        let mut start = 0;
        for word in text.split(' ') {
            let end = start + word.len();
            match lines.last_mut() {
                Some(line) if text[line.start..end].chars().count() <= most => line.end = end,
                Some(_) if word.is_empty() => {}
                _ => lines.push(start..end),
            }
            start = end + 1;
        }
        let info = BidiInfo::new(text, None);
        let lines = lines.into_iter().filter(|line| !line.is_empty());
        lines.map(|line| in_order_shown(&info, line)).collect::<Vec<_>>().join("\n")
    };
    let is_break = |letter| unicode_bidi::bidi_class(letter) == unicode_bidi::BidiClass::B;
    text.split(is_break).map(paragraph).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::laid_out;

    #[test]
    fn words_change_places_line_by_line_and_keep_their_letters_in_order() {
        assert_eq!(laid_out("«אחת שתיים» 12 שלוש.", 10.0, 1000.0), ".שלוש 12 «שתיים אחת»");
        assert_eq!(laid_out("אחת שתיים שלוש", 10.0, 50.0), "שתיים אחת\nשלוש");
        assert_eq!(
            laid_out("Ana: אחת שתיים\n  (one two)", 10.0, 1000.0),
            "Ana: שתיים אחת\n  (one two)"
        );
    }
}
