//! Gives everything a name that a KB allows, as near its own as can be.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::Model;
use crate::base::composed;
use crate::syntax::is_name;

/// What every KB has declared already, by namespace.
const KINDS: [&str; 5] = ["Thing", "Place", "Way", "Region", "Agent"];
const TASKS: [&str; 4] = ["go", "approach", "incoming", "hit"];
const VALUES: [&str; 13] = [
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
pub fn plain(original: &str) -> String {
    let is_allowed =
        |own: char| own.is_ascii_alphanumeric() || (!own.is_ascii() && is_name(&format!("_{own}")));
    let name: String =
        composed(original).chars().map(|own| if is_allowed(own) { own } else { '_' }).collect();
    match name {
        _ if name != "_" && is_name(&name) => name,
        _ if name.starts_with(|own: char| own.is_ascii_alphabetic()) => name + "_",
        _ => format!("n{name}"),
    }
}

/// The first of `name`, `name_2`, `name_3` and so on that is free.
pub fn first_free(name: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut numbered =
        (1..).map(|own| if own == 1 { name.to_owned() } else { format!("{name}_{own}") });
    numbered.find(|own| is_free(own)).unwrap_or_default()
}

/// Things, relations and goals share one, since a scene names them all.
#[derive(Clone, Copy)]
pub enum Space {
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
        let mut own = Self::default();
        for (taken, built_in) in own.taken.iter_mut().zip([&KINDS[..], &TASKS, &VALUES]) {
            taken.extend(built_in.iter().map(|&own| own.to_owned()));
        }
        // The domain's come first, so that they are the same for each of its problems.
        own.kinds = model.types.named.names().map(|name| own.kind(name)).collect();
        own.tasks = model.tasks.names().map(|name| own.shown(Space::Task, name)).collect();
        own.methods = model.methods.names().map(|name| own.shown(Space::Method, name)).collect();
        own.predicates = model.predicates.names().map(|name| own.add(Space::Value, name)).collect();
        own.functions = model.functions.names().map(|name| own.add(Space::Value, name)).collect();
        own.objects = model.objects.names().map(|name| own.shown(Space::Value, name)).collect();
        own
    }

    fn take(&mut self, space: Space, name: &str, fits: impl Fn(&Self, &str) -> bool) -> String {
        let name =
            first_free(name, |own| !self.taken[space as usize].contains(own) && fits(self, own));
        self.taken[space as usize].insert(name.clone());
        name
    }

    /// A name that no plan shows.
    pub fn add(&mut self, space: Space, name: &str) -> String {
        self.take(space, &plain(name), |_, _| true)
    }

    /// `slow-elevator` as `SlowElevator`.
    pub fn kind(&mut self, name: &str) -> String {
        let capitalised = |word: &str| {
            let first = word.chars().next().map_or(0, char::len_utf8);
            word[..first].to_uppercase() + &word[first..]
        };
        let name: String = plain(name).split('_').map(capitalised).collect();
        self.add(Space::Kind, &if KINDS.contains(&&*name) { format!("{name}Type") } else { name })
    }

    fn shown(&mut self, space: Space, original: &str) -> String {
        let agrees =
            |all: &Self, own: &str| all.originals.get(own).is_none_or(|own| own == original);
        let name = self.take(space, &plain(original), agrees);
        self.originals.insert(name.clone(), original.to_owned());
        name
    }

    /// The names that are not their originals.
    pub fn changed(&self) -> BTreeMap<&str, &str> {
        self.originals.iter().filter(|own| own.0 != own.1).map(|own| (&**own.0, &**own.1)).collect()
    }
}
