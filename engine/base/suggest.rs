//! The wording of hints.

use unicode_normalization::UnicodeNormalization;

/// The known name that `name` is most likely a slip for.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = name.nfkc().collect::<String>().to_lowercase();
    let length = wanted.chars().count();
    let allowed = if length < 2 { 0 } else { (length / 3).max(1) };
    known
        .into_iter()
        .filter(|&other| other != name && other.chars().count().abs_diff(length) <= allowed)
        .map(|other| (strsim::osa_distance(&wanted, &other.to_lowercase()), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, other)| other)
}

/// "`a`, `b` or `c`"
pub fn listed(names: &[&str]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        None => "nothing".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_near_names_and_not_far_ones() {
        let known = ["money", "hunger", "Bakery"];
        assert_eq!(closest("mony", known), Some("money"));
        assert_eq!(closest("hugner", known), Some("hunger"));
        assert_eq!(closest("BAKERY", known), Some("Bakery"));
        assert_eq!(closest("spouse", known), None);
    }
}
