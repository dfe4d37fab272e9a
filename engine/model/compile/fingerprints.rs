//! Gives each declaration a fingerprint: a number that changes whenever the declaration does, or
//! anything that is copied into it. Saves hold these numbers, so how they are made must not change.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use crate::base::stable_hash;

/// One declaration with its extensions.
#[derive(Default)]
struct Hashed<'f> {
    /// A sum, because a kind's extensions may come in any order.
    hash: u64,
    tokens: BTreeSet<&'f str>,
}

impl Compiler<'_> {
    pub(super) fn take_fingerprints(&mut self) {
        let mut by_title: BTreeMap<&str, Hashed> = BTreeMap::new();
        for form in self.files.iter().flat_map(|file| &file.normal_forms) {
            let Hashed { hash, tokens } = by_title.entry(&form.title).or_default();
            *hash = hash.wrapping_add(stable_hash(&form.tokens.join(" ")));
            tokens.extend(form.tokens.iter().map(String::as_str));
        }
        let mut by_name: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
        for &title in by_title.keys() {
            if let Some((keyword, name)) = title.split_once(' ') {
                by_name.entry(name).or_default().push((keyword, title));
            }
        }
        for &title in by_title.keys() {
            let (mut reached, mut pending) = (BTreeSet::from([title]), vec![title]);
            while let Some(Hashed { tokens, .. }) = pending.pop().map(|next| &by_title[next]) {
                let is_copied = |keyword: &str| {
                    ["define", "group"].contains(&keyword)
                        || (keyword == "action" && tokens.contains("together"))
                };
                let named = tokens.iter().filter_map(|token| by_name.get(token)).flatten();
                let copied =
                    named.filter(|(keyword, _)| is_copied(keyword)).map(|&(_, title)| title);
                pending.extend(copied.filter(|other| reached.insert(other)));
            }
            let sum = reached.iter().map(|other| by_title[other].hash).fold(0, u64::wrapping_add);
            self.model.fingerprints.insert(title.to_owned(), sum);
        }
    }
}
