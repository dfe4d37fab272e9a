//! What the viewer needs of a run beyond the public API.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{Diagnostic, Moment, Simulation, Stage};
use crate::inspect::{self, Beat, Dossier};
use crate::model::EntityId;
use crate::play;
use crate::stage::{Actor, Canvas, Extra, Interest};

impl Simulation {
    /// As [`Self::run_until`], or if someone is played, [`Self::play_until`], one at a time.
    pub(crate) fn next_beat(&mut self, end: Moment) -> Option<Beat> {
        inspect::next_beat(&mut self.run, end.0)
    }

    pub(crate) fn dossier(&self, thing: EntityId) -> Option<Dossier> {
        inspect::dossier(&self.run, thing)
    }

    pub(crate) fn position(&self, thing: EntityId) -> Option<Vec3> {
        inspect::position(&self.run, thing)
    }

    pub(crate) fn noun(&self, thing: EntityId) -> String {
        let languages = play::players_languages(&self.run.town, &self.run.languages);
        languages.narrator(&self.run.town.scenario).noun(thing)
    }

    /// The file at one of the paths that lines give as `media`, if it is a picture.
    #[cfg(feature = "view")]
    pub(crate) fn picture(&self, path: &str) -> Option<Vec<u8>> {
        crate::project::read_picture(&self.run.loaded, path)
    }

    pub(crate) fn played(&self) -> Option<EntityId> {
        play::player(&self.run.town)
    }

    pub(crate) fn layer_index(&self, name: &str) -> Result<usize, Diagnostic> {
        self.run.layer_index(name)
    }

    /// Each language that the run is told in, with every letter that it may print.
    pub(crate) fn letters(&self) -> Vec<(String, BTreeSet<char>)> {
        inspect::letters(&self.run)
    }

    /// The place of each of the map's plots.
    pub(crate) fn plotted_places(&self) -> Vec<EntityId> {
        self.run
            .town
            .world
            .ground
            .sites()
            .filter(|site| site.area.is_some())
            .map(|site| site.place)
            .collect()
    }
}

#[cfg(feature = "show")]
impl Simulation {
    pub(crate) fn place_called(&self, name: &str) -> Result<EntityId, Diagnostic> {
        self.run.place(name)
    }

    /// The goals and then the actions that an agent of this kind could have, each in order.
    pub(crate) fn rules_for(&self, agent: EntityId) -> [Vec<&str>; 2] {
        inspect::rules_for(&self.run, agent)
    }

    #[cfg(feature = "page")]
    pub(crate) fn is_agent(&self, thing: EntityId) -> bool {
        self.run.town.model.is_agent(thing)
    }

    /// The same scene, seed and languages, from the start.
    #[cfg(feature = "page")]
    pub(crate) fn restarted(&self) -> Simulation {
        let mut again = self.project.start(self.seed());
        again.run.languages = self.run.languages.clone();
        again
    }

    pub(crate) fn gathering(&self, place: Option<EntityId>) -> Vec<Vec3> {
        inspect::scouting::gathering(&self.run, &mut self.floors(), place)
    }

    /// Those who are in a shared action with an agent, itself included.
    pub(crate) fn company(&self, agent: EntityId) -> Option<Vec<EntityId>> {
        Some(self.run.town.company(agent)?.members.to_vec())
    }

    pub(crate) fn colours(&self, place: EntityId, variant: u64) -> [Option<[u8; 3]>; 3] {
        inspect::scouting::colours(&self.run, place, variant)
    }

    pub(crate) fn quarter(&self, place: EntityId) -> u64 {
        inspect::scouting::quarter(&self.run, place)
    }

    pub(crate) fn walks(&self) -> Vec<[[f32; 2]; 2]> {
        inspect::scouting::walks(&self.run)
    }

    pub(crate) fn has_backdrop(&self) -> bool {
        self.run.town.scenario.decor.has_backdrop
    }

    pub(crate) fn tie_names(&self) -> Vec<&str> {
        inspect::scouting::tie_names(&self.run)
    }

    pub(crate) fn tie_lines(&self, name: &str) -> Vec<([EntityId; 2], f32)> {
        inspect::scouting::tie_lines(&self.run, name)
    }
}

impl Stage {
    pub(crate) fn follow(&mut self, simulation: &Simulation, interest: &Interest) {
        self.stage.advance(&simulation.run.town, interest);
    }

    pub(crate) fn draw(&mut self, simulation: &Simulation, focus: Vec3, canvas: &mut dyn Canvas) {
        self.stage.draw(&simulation.run.town, focus, canvas);
    }

    /// The middle of each face, and its radius.
    pub(crate) fn faces(
        &self,
        simulation: &Simulation,
    ) -> impl Iterator<Item = (EntityId, Vec3, f32)> {
        self.stage
            .actors
            .iter()
            .map(|actor| (actor.id, actor.face(&simulation.run.town.model)))
            .map(|(id, (middle, radius))| (id, middle, radius))
    }

    pub(crate) fn actors(&self) -> &[Actor] {
        &self.stage.actors
    }

    pub(crate) fn extras(&self) -> &[Extra] {
        &self.stage.extras
    }

    pub(crate) fn props(&self) -> impl Iterator<Item = (EntityId, Vec3)> {
        self.stage.things.iter().map(|(thing, frame)| (*thing, frame.translation.into()))
    }

    /// Where a thing is seen to be: the ground below it, and how tall it is.
    pub(crate) fn find(&self, simulation: &Simulation, thing: EntityId) -> Option<(Vec3, f32)> {
        match self.stage.actor(thing) {
            Some(actor) => Some((actor.position, actor.height() + 0.35 * actor.stature)),
            None => self
                .stage
                .locate(&simulation.run.town, thing)
                .map(|middle| (middle.with_y(0.0), middle.y + 0.6)),
        }
    }
}
