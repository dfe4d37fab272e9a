//! What someone does in the player: opening a scene, choosing, going back, and following someone.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::meshes::Textures;
use super::state::{State, Transcript};
use crate::api::{Simulation, Stage, Tale, TaleLine};
use crate::protocol::{Failure, Params};
use crate::show::camera::CLOSE_UP_DISTANCE;
use crate::show::director::Director;
use crate::show::{self, Show};

/// Those that are furthest along. A town has hundreds that have barely begun.
const UNFINISHED_TALES: usize = 5;

/// What the page keeps beside the show.
#[derive(Default)]
pub struct Visitor {
    pub transcript: Transcript,
    pub made: Vec<Made>,
    pub retries: u32,
    /// The player has ended the play before its end.
    pub has_left: bool,
    pub textures: Textures,
}

/// A choice that has been made, and where it stood in its menu.
#[derive(Clone, Serialize)]
pub struct Made {
    id: String,
    position: usize,
}

pub struct Visit<'a> {
    pub show: &'a mut Show,
    pub visitor: &'a mut Visitor,
    pub attachment: &'a mut Vec<u8>,
}

/// An id outlasts an edit to the files. A position takes less room, and holds only for the same files.
#[derive(Deserialize)]
#[serde(untagged)]
enum Named {
    Id(String),
    Position(usize),
}

/// Which run a page is of. The seed is text, since JavaScript would round it.
#[derive(Deserialize)]
pub struct Source {
    pub scene: String,
    seed: Option<String>,
    population: Option<u32>,
    pub language: Option<String>,
    pub gloss: Option<String>,
    pub speech: Option<String>,
}

#[derive(Deserialize)]
pub struct Opening {
    #[serde(flatten)]
    source: Source,
    /// Whom to play. With nobody, the scene is watched.
    play: Option<String>,
    #[serde(default)]
    progress: Progress,
    size: [f32; 2],
}

/// How far an earlier visit got.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Progress {
    choices: Vec<Named>,
    retries: u32,
    has_left: bool,
    following: Option<String>,
}

#[derive(Deserialize)]
pub struct Choosing {
    id: String,
}

#[derive(Deserialize)]
pub struct Retrying {
    moment: usize,
}

#[derive(Deserialize)]
pub struct Following {
    agent: Option<String>,
    /// A point of the screen, to follow whoever is there.
    at: Option<[f32; 2]>,
    /// The story is to be everyone's, and not only theirs.
    #[serde(default)]
    tells_all: bool,
}

impl Source {
    pub fn seed(&self) -> Result<Option<u64>, Failure> {
        let seed = self.seed.as_deref().map(str::parse).transpose();
        seed.map_err(|_| Failure::bad_params("a seed is a whole number of 0 or more"))
    }
}

impl Opening {
    pub fn for_load(&self) -> Result<Params, Failure> {
        let Source { scene, population, language, gloss, speech, .. } = &self.source;
        let params = json!({
            "scene": scene, "seed": self.source.seed()?, "population": population,
            "language": language, "gloss": gloss, "speech": speech,
        });
        Ok(params.as_object().cloned().unwrap_or_default())
    }
}

impl Visit<'_> {
    pub fn simulation(&self) -> &Simulation {
        &self.show.playback.simulation
    }

    /// The scene has just been loaded.
    pub fn open(
        &mut self,
        Opening { play, progress, size, .. }: Opening,
    ) -> Result<State, Failure> {
        let play = play.map(|agent| self.simulation().agent_id(&agent)).transpose()?;
        self.show.camera.resize(size.into());
        match play {
            Some(agent) => self.begin_play(agent, progress),
            None => self.begin_watching(progress),
        }
        Ok(self.whole_state())
    }

    fn begin_watching(&mut self, Progress { following, .. }: Progress) {
        *self.visitor = Visitor::default();
        let at = self.simulation().now();
        self.show.director = Some(Director::default());
        self.show.run_to_start(at, at + Duration::from_millis(1), Some(&show::Opening::USUAL));
        // They may have been written out of the scene since.
        if following.is_some() {
            _ = self.aim_at(&Following { agent: following, at: None, tells_all: false });
        }
    }

    /// Makes the earlier choices again, up to the first that is not on offer.
    fn begin_play(&mut self, agent: String, progress: Progress) {
        *self.visitor = Visitor { retries: progress.retries, ..Visitor::default() };
        (self.show.camera.distance, self.show.camera.pitch) = (CLOSE_UP_DISTANCE, 0.55);
        self.show.director = Some(Director::default());
        self.show.take_over(agent, None, Box::new(|_, _| true));
        self.show.playback.simulation.set_retries(progress.retries);
        self.show.skip_to_turn();
        let is_whole = progress.choices.iter().all(|choice| {
            let is_made = self.make(choice);
            self.show.skip_to_turn();
            is_made
        });
        if is_whole && progress.has_left {
            self.leave();
        }
        self.settle();
    }

    /// Puts the figures and the camera in their places, after a jump.
    pub fn settle(&mut self) {
        self.show.stage = Stage::new(self.simulation());
        // The camera goes by the figures, and which figures are animated goes by the camera.
        (0..3).for_each(|_| self.show.update_stage(10.0));
    }

    fn make(&mut self, choice: &Named) -> bool {
        let prompt = self.show.play.as_ref().and_then(|play| play.prompt.as_ref());
        let Some(prompt) = prompt else { return false };
        let position = match choice {
            Named::Id(id) => prompt.choices.iter().position(|choice| choice.id == *id),
            Named::Position(position) => Some(*position).filter(|&at| at < prompt.choices.len()),
        };
        let Some(position) = position else { return false };
        let (id, is_an_answer) = (prompt.choices[position].id.clone(), prompt.question.is_some());
        self.visitor.transcript.catch_up(self.show);
        let (_, commands) = self.simulation().progress();
        self.show.choose(position);
        let is_made = self.simulation().progress().1 > commands;
        self.visitor.made.extend(is_made.then_some(Made { id, position }));
        if is_made && is_an_answer {
            self.visitor.transcript.add_answer(&self.show.playback.simulation);
        }
        is_made
    }

    pub fn choose(&mut self, Choosing { id }: Choosing) -> Result<State, Failure> {
        if !self.make(&Named::Id(id)) {
            return Err(Failure::refused("that is not one of the choices now"));
        }
        self.show.director.get_or_insert_default();
        self.show.run(Duration::ZERO);
        Ok(self.state_with_progress())
    }

    /// Goes on to the player's turn, or when watching, starts to look for something notable.
    pub fn skip(&mut self) -> State {
        if self.show.play.is_some() {
            self.show.skip_to_turn();
            self.settle();
        } else {
            self.show.playback.start_search();
        }
        self.state_with_progress()
    }

    fn leave(&mut self) {
        self.visitor.has_left = self.show.play.as_ref().is_some_and(|play| play.debrief.is_none());
        self.show.end_play();
    }

    /// A play ends only at a turn, so that its choices alone say how it went.
    pub fn finish(&mut self) -> State {
        self.show.skip_to_turn();
        self.leave();
        self.state_with_progress()
    }

    pub fn try_again(&mut self, Retrying { moment }: Retrying) -> Result<State, Failure> {
        let earlier = self.simulation().retried(moment)?;
        // Its first command took the agent over.
        let kept = self.visitor.made.iter().take(earlier.progress().1.saturating_sub(1));
        let choices = kept.map(|made| Named::Id(made.id.clone())).collect();
        let retries = self.visitor.retries.saturating_add(1);
        let (agent, size) = (earlier.player().unwrap_or_default(), self.show.camera.size);
        *self.show = Show::new(earlier.restarted(), None);
        self.show.camera.resize(size);
        self.begin_play(agent, Progress { choices, retries, ..Progress::default() });
        Ok(self.whole_state())
    }

    fn aim_at(&mut self, Following { agent, at, tells_all }: &Following) -> Result<(), Failure> {
        let simulation = self.simulation();
        let named = agent.as_deref().map(|agent| simulation.agent(Some(agent))).transpose()?;
        let picked = at.and_then(|point| self.show.pick(point.into()));
        let agent = named.or(picked.filter(|&thing| simulation.is_agent(thing)));
        if agent.is_none() && at.is_some() {
            return Ok(());
        }
        self.show.selected = agent;
        self.show.director = Some(Director::default());
        self.show.go_to(agent, None);
        self.visitor.transcript.keep_to(agent.filter(|_| !tells_all));
        Ok(())
    }

    /// In a play, it only brings the camera back to the player.
    pub fn follow(&mut self, whom: Following) -> Result<State, Failure> {
        match self.simulation().played() {
            Some(player) => {
                (self.show.following, self.show.director) =
                    (Some(player), Some(Director::default()))
            }
            None => self.aim_at(&whom)?,
        }
        Ok(self.state())
    }

    /// The stories that have ended, and then those that are under way.
    pub fn tales(&self) -> [Vec<Value>; 2] {
        let simulation = self.simulation();
        let line = |TaleLine { id, time, text, .. }: TaleLine| json!({"id": id, "when": format!("{} {time}", simulation.weekday(time)), "text": text});
        let tale = |Tale { text, lines, .. }: Tale| json!({"text": text, "lines": Vec::from_iter(lines.into_iter().map(line))});
        let mut unfinished = simulation.unfinished_stories();
        unfinished.truncate(UNFINISHED_TALES);
        [simulation.stories(), unfinished].map(|all| all.into_iter().map(tale).collect())
    }

    /// What whoever is selected thinks that others believe.
    pub fn surmises(&self) -> Vec<crate::inspect::Surmise> {
        self.show.selected.map(|agent| self.simulation().surmises(agent)).unwrap_or_default()
    }

    /// The goals and the actions that whoever is selected could have, to ask why they have not.
    pub fn rules(&self) -> [Vec<String>; 2] {
        let rules = self.show.selected.map(|agent| self.simulation().rules_for(agent));
        rules.unwrap_or_default().map(|names| names.into_iter().map(str::to_owned).collect())
    }
}
