//! Gives each declaration a number that changes with it, and with all that is copied into it.

use std::collections::{BTreeMap, BTreeSet};

use super::Compiler;
use crate::base::stable_hash;

impl Compiler<'_> {
    pub(super) fn take_gists(&mut self) {
        // Sums, because a kind's extensions may come in any order.
        let mut own: BTreeMap<&str, (u64, BTreeSet<&str>)> = BTreeMap::new();
        for gist in self.files.iter().flat_map(|file| &file.gists) {
            let (hash, words) = own.entry(&gist.title).or_default();
            *hash = hash.wrapping_add(stable_hash(&gist.tokens.join(" ")));
            words.extend(gist.tokens.iter().map(String::as_str));
        }
        let mut by_name: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
        for (title, (sort, name)) in own.keys().filter_map(|own| Some((*own, own.split_once(' ')?)))
        {
            by_name.entry(name).or_default().push((sort, title));
        }
        for &title in own.keys() {
            let (mut reached, mut pending) = (BTreeSet::from([title]), vec![title]);
            while let Some((_, words)) = pending.pop().map(|next| &own[next]) {
                let is_copied = |sort: &str| {
                    ["define", "group"].contains(&sort)
                        || (sort == "action" && words.contains("together"))
                };
                let named = words.iter().filter_map(|word| by_name.get(word)).flatten();
                let copied = named.filter(|own| is_copied(own.0)).map(|own| own.1);
                pending.extend(copied.filter(|other| reached.insert(other)));
            }
            let sum = reached.iter().map(|other| own[other].0).fold(0, u64::wrapping_add);
            self.model.gists.insert(title.to_owned(), sum);
        }
    }
}
