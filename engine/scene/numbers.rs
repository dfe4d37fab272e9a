//! Numbers as YAML and programs write them, and what is wrong with those that cannot be read.

use crate::base::Number;

/// Rounding to six decimals may change a number by this share of itself.
const TOLERANCE: f64 = 1e-3;

/// With the signs and digits of a word processor or an East Asian keyboard as plain ones.
fn plain(text: &str) -> String {
    let plain = |letter| match letter {
        '−' => '-',
        '＋' | '－' | '．' | '０'..='９' => char::from((letter as u32 - 0xFEE0) as u8),
        _ => letter,
    };
    let is_digit = |letter: char| letter.is_ascii_digit();
    let text: String = text.chars().map(plain).collect();
    let groups: Vec<&str> = text.split('_').collect();
    let is_grouped =
        groups.windows(2).all(|pair| pair[0].ends_with(is_digit) && pair[1].starts_with(is_digit));
    if is_grouped { groups.concat() } else { text }
}

fn float(text: &str) -> Option<f64> {
    let is_decimal = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    text.parse().ok().filter(|_| is_decimal)
}

/// A whole number of 0 or more, which may be too large for [`Number`].
pub fn parse_whole(text: &str) -> Option<u64> {
    let text = plain(text);
    let in_radix = [("0x", 16), ("0o", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok());
    let exact = || float(&text).filter(|value| value.fract() == 0.0 && (0.0..9e15).contains(value));
    in_radix.or(text.parse().ok()).or_else(|| exact().map(|value| value as u64))
}

/// Reads the integers and floats of YAML's core schema, such as `.5`, `+1e-3` and `0x1F`.
pub fn parse_number(text: &str) -> Option<Number> {
    Number::parse(text).or_else(|| {
        let whole = parse_whole(text).and_then(|whole| Number::parse(&whole.to_string()));
        whole.or_else(|| {
            let value = float(&plain(text))?;
            Number::from_f64(value)
                .filter(|near| (near.to_f64() - value).abs() <= TOLERANCE * value.abs())
        })
    })
}

/// Why some text that was meant as a number is not one, if that can be told.
pub fn slip(text: &str) -> Option<&'static str> {
    let text = plain(text);
    let is_digit = |letter: char| letter.is_ascii_digit();
    let parts_digits = |signs: &[char]| {
        let pieces: Vec<&str> = text.split(signs).collect();
        pieces.windows(2).any(|pair| pair[0].ends_with(is_digit) && pair[1].starts_with(is_digit))
    };
    let word = text.trim_start_matches(['+', '-', '.']).to_lowercase();
    Some(match float(&text).filter(|_| parse_number(&text).is_none()) {
        Some(value) if value.abs() < 1.0 => "a number has at most 6 decimals, and this needs more",
        Some(_) => "a number has at most 12 digits before the point",
        None if matches!(&*word, "inf" | "infinity" | "nan") => {
            "a scene's numbers are finite; write a large one, or leave the value out"
        }
        None if !text.trim_start_matches('-').starts_with(is_digit) => return None,
        None if text.contains(',') => {
            "write decimals with a point, as in `2.5`, and thousands with no comma"
        }
        None if text.contains(':') => return None,
        None if parts_digits(&[' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’']) => {
            "write thousands with nothing between the digits"
        }
        None if !text.contains("..")
            && text.matches('.').count() > 1
            && !text.contains(char::is_alphabetic) =>
        {
            "a point starts the decimals; write thousands with nothing between the digits"
        }
        None => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_is_read_or_refused_for_its_own_reason() {
        for (text, wanted) in [
            ("0.30000000000000004", "0.3"),
            ("0.3333333333333333", "0.333333"),
            ("1.0e-05", "0.00001"),
            (".5", "0.5"),
            ("-.5", "-0.5"),
            ("+5.", "5"),
            ("1E3", "1000"),
            ("0x1F", "31"),
            ("0o17", "15"),
            ("010", "10"),
            ("1_000", "1000"),
            ("−１２．５", "-12.5"),
        ] {
            assert_eq!(parse_number(text), Number::parse(wanted), "{text}");
        }
        for (text, reason) in [
            ("1e-7", "6 decimals"),
            ("0.0000015", "6 decimals"),
            ("1e30", "12 digits"),
            ("-.inf", "finite"),
            (".NaN", "finite"),
            ("1,5", "comma"),
            ("1 000", "nothing between"),
            ("1.000.000", "nothing between"),
        ] {
            assert!(parse_number(text).is_none() && slip(text).unwrap().contains(reason), "{text}");
        }
        assert_eq!(["10²", "_1", "e5", ""].map(parse_number), [None; 4]);
    }
}
