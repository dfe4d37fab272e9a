//! The layers as they lie on the ground, and who is in which group. Every layer is read,
//! even one that is switched off.

use super::frame::metres;
use crate::logic::Evaluator;
use crate::model::{self, EntityId, Gloss, Reading};
use crate::narrate::{capitalised, spaced};
use crate::run::Run;

/// How the layers of some ground, taken together, seem to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// In every layer that has a value there.
    Friendly,
    PartlyFriendly,
    Unknown,
    /// In any layer.
    Hostile,
}

impl Ground {
    pub const ALL: [Ground; 4] =
        [Ground::Friendly, Ground::PartlyFriendly, Ground::Unknown, Ground::Hostile];

    pub fn as_str(self) -> &'static str {
        ["friendly", "partly_friendly", "unknown", "hostile"][self as usize]
    }

    pub(super) fn of(readings: &[Reading]) -> Self {
        match [Reading::Hostile, Reading::Friendly, Reading::Unknown]
            .map(|reading| readings.contains(&reading))
        {
            [true, ..] => Ground::Hostile,
            [_, true, false] => Ground::Friendly,
            [_, true, true] => Ground::PartlyFriendly,
            _ => Ground::Unknown,
        }
    }
}

/// A name from the KB, and what to call it.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub name: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub term: Term,
    pub is_on: bool,
    pub values: Vec<Term>,
    /// Outlines, each with one of `values`. A later one lies on top. Tagged places come last.
    pub patches: Vec<(Vec<[f32; 2]>, usize)>,
    /// How many of them are regions.
    pub regions: usize,
}

impl Layer {
    /// The values that lie on the ground somewhere.
    pub fn painted(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&value| self.patches.iter().any(|patch| patch.1 == value))
    }
}

pub(super) fn truth_of_all_layers(run: &Run) -> Evaluator<'_> {
    run.town.world.evaluator_of_all_layers(run.town.now)
}

pub(super) fn term(run: &Run, name: &str, gloss: &Gloss) -> Term {
    let label = gloss.called.get(&run.languages.main).cloned();
    Term { name: name.to_owned(), label: label.unwrap_or_else(|| capitalised(&spaced(name))) }
}

/// In order of precedence.
pub fn groups(run: &Run) -> Vec<Term> {
    run.town.model.groups.iter().map(|group| term(run, &group.name, &group.gloss)).collect()
}

pub(super) fn groups_of(run: &Run, agent: EntityId) -> Vec<usize> {
    truth_of_all_layers(run).groups_of(agent).to_vec()
}

pub fn layers(run: &Run) -> Vec<Layer> {
    let (model, world, truth) = (&run.town.model, &run.town.world, truth_of_all_layers(run));
    let describe = |layer: &model::Layer| {
        let tag = |thing| {
            layer.values.iter().position(|descriptor| {
                Some(descriptor.word) == truth.attribute(thing, layer.attribute).word()
            })
        };
        let regions = world.regions().iter().filter_map(|(region, outline)| {
            Some((outline.iter().copied().map(metres).collect(), tag(*region)?))
        });
        let places = world.ground.sites().filter_map(|site| {
            let [[west, south], [east, north]] =
                site.area.map(|area| [area.min, area.max].map(metres))?;
            Some((
                vec![[west, south], [east, south], [east, north], [west, north]],
                tag(site.place)?,
            ))
        });
        Layer {
            term: term(run, &model[layer.attribute].name, &layer.gloss),
            is_on: truth.facts.is_switched_on(layer.attribute),
            values: layer
                .values
                .iter()
                .map(|descriptor| term(run, &model[descriptor.word], &descriptor.gloss))
                .collect(),
            regions: regions.clone().count(),
            patches: regions.chain(places).collect(),
        }
    };
    model.layers.iter().map(describe).collect()
}
