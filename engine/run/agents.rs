//! Finds the agent, the place or the thing that a caller means.

use super::{LiveNames, Run, refusal, unknown};
use crate::base::{Diagnostic, composed};
use crate::logic::{Bindings, Facts};
use crate::model::{EntityId, SceneChange, SceneNames};
use crate::narrate::Narrator;

impl Run {
    /// By the scene's name for it, or by the story's.
    pub fn agent(&self, name: &str) -> Result<EntityId, Diagnostic> {
        let (town, scenario, wanted) = (&self.town, &self.town.scenario, composed(name));
        // The story calls `lodgers_1` Pavel, so that is what a reader will type.
        let is_called_so = |&agent: &EntityId| {
            let names =
                [Narrator::new(scenario), self.narrator()].map(|narrator| narrator.noun(agent));
            names.iter().any(|name| name.to_lowercase() == wanted.to_lowercase())
        };
        let by_story_name = || town.world.entities(town.model.core.agent).find(is_called_so);
        let by_scene_name = LiveNames(town).find(&wanted).filter(|&thing| self.is_agent(thing));
        by_scene_name.or_else(by_story_name).ok_or_else(|| {
            if let Some(gone) = self.gone(&wanted) {
                return gone;
            }
            let known: Vec<String> =
                self.listed_agents().map(|agent| Narrator::new(scenario).id(agent)).collect();
            let advice = "use a name from the scene's `things` or `crowds`";
            unknown("agent", name, known.iter().map(String::as_str), advice)
        })
    }

    /// By its id.
    pub fn thing(&self, name: &str) -> Result<EntityId, Diagnostic> {
        let (names, wanted) = (LiveNames(&self.town), composed(name));
        let street = (wanted == "outdoors").then_some(self.town.scenario.outdoors);
        let found = names.find(&wanted).or(street).filter(|&thing| self.town.world.exists(thing));
        let unknown = || unknown("thing", name, names.names(), "use a name from the scene");
        found.ok_or_else(|| self.gone(&wanted).unwrap_or_else(unknown))
    }

    /// The error for an id that is well formed, if its thing is not there.
    fn gone(&self, name: &str) -> Option<Diagnostic> {
        let why = match LiveNames(&self.town).find(name) {
            Some(thing) if self.town.world.exists(thing) => return None,
            Some(_) => "it has been removed",
            None => name.contains('#').then_some("it has been removed, or was never made")?,
        };
        Some(refusal(format!("there is no thing called `{name}` now"), why))
    }

    /// By the scene's name for it.
    pub fn place(&self, name: &str) -> Result<EntityId, Diagnostic> {
        let (model, roster) = (&self.town.model, &self.town.scenario.roster);
        LiveNames(&self.town)
            .find(&composed(name))
            .filter(|&thing| model.is_place(thing))
            .ok_or_else(|| {
                let places = roster.firsts().into_iter().filter(|&thing| model.is_place(thing));
                let known: Vec<String> = places.map(|place| roster.id(model, place)).collect();
                unknown(
                    "place",
                    name,
                    known.iter().map(String::as_str),
                    "use a name from the scene's `places`",
                )
            })
    }

    /// The one to whom the timeline gives a goal at this instant, or else the scene's first.
    pub fn usual_agent(&self) -> Result<EntityId, Diagnostic> {
        let town = &self.town;
        let mut due = town.scenario.cues.iter().filter(|cue| cue.time == town.now);
        let given_a_goal = due.find_map(|cue| {
            let SceneChange::Pursue(_, args) = &cue.change else { return None };
            town.world.evaluator(town.now).entity(&args[0], &mut Bindings::new())
        });
        given_a_goal
            .or_else(|| self.listed_agents().next())
            .ok_or_else(|| refusal("this scene has no agents".to_owned(), "add one under `things`"))
    }

    pub fn agent_or_usual(&self, name: Option<&str>) -> Result<EntityId, Diagnostic> {
        name.map_or_else(|| self.usual_agent(), |name| self.agent(name))
    }

    fn is_agent(&self, thing: EntityId) -> bool {
        self.town.model.is_agent(thing) && self.town.world.exists(thing)
    }

    /// Those that the scene names, with the first of each crowd.
    fn listed_agents(&self) -> impl Iterator<Item = EntityId> {
        self.town.scenario.roster.firsts().into_iter().filter(|&thing| self.is_agent(thing))
    }
}
