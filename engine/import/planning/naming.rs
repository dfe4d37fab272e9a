//! Gives everything a name that a KB allows, as near to the original as can be.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Model;
use crate::base::composed;
use crate::syntax::is_name;

/// What every KB has declared already, by namespace.
const KINDS: [&str; 5] = ["Thing", "Place", "Way", "Region", "Agent"];
const TASKS: [&str; 4] = ["go", "approach", "incoming", "hit"];
const VALUES: [&str; 15] = [
    "me",
    // YAML takes it for no value at all.
    "null",
    "time",
    "day",
    "outdoors",
    "distance",
    "friendly_layers",
    "hostile_layers",
    "idle",
    "important",
    "urgent",
    "unease",
    "min",
    "max",
    "keep_custom",
];

/// `pick-up` as `pick_up`, `3rd` as `n3rd`, and `if` as `if_`.
pub fn allowed_name(original: &str) -> String {
    let is_allowed = |character: char| {
        character.is_ascii_alphanumeric()
            || (!character.is_ascii() && is_name(&format!("_{character}")))
    };
    let name: String = composed(original)
        .chars()
        .map(|character| if is_allowed(character) { character } else { '_' })
        .collect();
    match name {
        _ if name != "_" && is_name(&name) => name,
        _ if name.starts_with(|first: char| first.is_ascii_alphabetic()) => name + "_",
        _ => format!("n{name}"),
    }
}

/// The first of `name`, `name_2`, `name_3` and so on that is free.
pub fn first_free(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut numbered =
        (1..).map(|number| if number == 1 { name.to_owned() } else { format!("{name}_{number}") });
    numbered.find(|candidate| is_free(candidate)).unwrap_or_default()
}

/// Things, relations and goals share `Value`, since a scene names them all.
#[derive(Clone, Copy)]
pub enum Namespace {
    Kind,
    Task,
    Value,
    Method,
}

#[derive(Default)]
pub struct Names {
    pub kinds: Vec<String>,
    pub objects: Vec<String>,
    pub predicates: Vec<String>,
    pub functions: Vec<String>,
    pub tasks: Vec<String>,
    pub methods: Vec<String>,
    taken: [FxHashSet<String>; 4],
    /// What each name that a plan may show stands for. It is the same in every namespace.
    originals: FxHashMap<String, String>,
}

impl Names {
    pub fn new(model: &Model) -> Self {
        let mut names = Self::default();
        for (taken, built_in) in names.taken.iter_mut().zip([&KINDS[..], &TASKS, &VALUES]) {
            taken.extend(built_in.iter().map(|&name| name.to_owned()));
        }
        // The domain's come first, so that they are the same for each of its problems.
        names.kinds = model.types.named.names().map(|name| names.kind(name)).collect();
        names.tasks =
            model.tasks.names().map(|name| names.add_shown(Namespace::Task, name)).collect();
        names.methods =
            model.methods.names().map(|name| names.add_shown(Namespace::Method, name)).collect();
        names.predicates =
            model.predicates.names().map(|name| names.add(Namespace::Value, name)).collect();
        names.functions =
            model.functions.names().map(|name| names.add(Namespace::Value, name)).collect();
        names.objects =
            model.objects.names().map(|name| names.add_shown(Namespace::Value, name)).collect();
        names
    }

    fn take(&mut self, space: Namespace, name: &str, fits: impl Fn(&Self, &str) -> bool) -> String {
        let name = first_free(name, |candidate| {
            !self.taken[space as usize].contains(candidate) && fits(self, candidate)
        });
        self.taken[space as usize].insert(name.clone());
        name
    }

    /// A name that no plan shows.
    pub fn add(&mut self, space: Namespace, name: &str) -> String {
        self.take(space, &allowed_name(name), |_, _| true)
    }

    /// `slow-elevator` as `SlowElevator`.
    pub fn kind(&mut self, name: &str) -> String {
        let capitalised = |word: &str| {
            let first = word.chars().next().map_or(0, char::len_utf8);
            word[..first].to_uppercase() + &word[first..]
        };
        let name: String = allowed_name(name).split('_').map(capitalised).collect();
        self.add(
            Namespace::Kind,
            &if KINDS.contains(&&*name) { format!("{name}Type") } else { name },
        )
    }

    fn add_shown(&mut self, space: Namespace, original: &str) -> String {
        let agrees = |all: &Self, candidate: &str| {
            all.originals.get(candidate).is_none_or(|earlier| earlier == original)
        };
        let name = self.take(space, &allowed_name(original), agrees);
        self.originals.insert(name.clone(), original.to_owned());
        name
    }

    /// The names that are not their originals.
    pub fn changed(&self) -> BTreeMap<&str, &str> {
        self.originals
            .iter()
            .filter(|(name, original)| name != original)
            .map(|(name, original)| (&**name, &**original))
            .collect()
    }
}
