//! Bodies in motion. Points are in metres to the east, up and to the south, which is right-handed.

use std::sync::Arc;

use glam::Vec3;

use super::{Diagnostic, Moment, Simulation};
use crate::model::Model;
use crate::stage::{self, Interest};

/// Animates the agents of one [`Simulation`]. It only reads the run, which goes the same without it.
pub struct Stage {
    pub(super) stage: stage::Stage,
    /// The model and the time that its bodies are of. A reload or a rewind puts them out of date.
    basis: (Arc<Model>, Moment),
}

/// One agent's body at one instant.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Pose {
    /// The point on the ground below it. It stays near its [`Figure`](super::Figure), but walks up
    /// to what it handles and gives way to others.
    pub position: [f32; 3],
    /// Each after its parent.
    pub joints: Vec<Joint>,
}

/// One joint of a [`Pose`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Joint {
    /// The KB's name for it.
    pub name: String,
    /// Where it is.
    pub position: [f32; 3],
    /// How it is turned from standing at rest and facing north, as a quaternion with w last.
    pub rotation: [f32; 4],
    /// Its pitch, yaw and roll against its parent, in degrees.
    pub angles: [f32; 3],
    /// The motion that has its part.
    pub motion: Option<String>,
    /// That motion's phase.
    pub phase: Option<String>,
    /// Whether it is a foot that is on the ground.
    pub is_planted: bool,
}

impl Stage {
    /// An empty stage for a run.
    pub fn new(simulation: &Simulation) -> Self {
        Self {
            stage: stage::Stage::new(&simulation.run.town),
            basis: (simulation.run.town.model.clone(), simulation.now()),
        }
    }

    fn suits(&self, simulation: &Simulation) -> bool {
        Arc::ptr_eq(&self.basis.0, &simulation.run.town.model) && self.basis.1 <= simulation.now()
    }

    /// Moves every body on to the run's time. Call it at least ten times in each simulated second;
    /// over a longer gap, bodies are put in their places and their feet slide.
    pub fn advance(&mut self, simulation: &Simulation) {
        if !self.suits(simulation) {
            *self = Self::new(simulation);
        }
        self.basis.1 = simulation.now();
        self.stage.advance(
            &simulation.run.town,
            &Interest {
                focus: Vec3::ZERO,
                reach: f32::MAX,
                most: usize::MAX,
                shows: &|_, _| true,
                witness: None,
                speakers: &[],
                moods: &[],
                has_picture: false,
            },
        );
    }

    /// An agent's pose, unless it has come, or the files have been reloaded, since the stage last advanced.
    ///
    /// # Errors
    ///
    /// If there is no such agent.
    pub fn pose(&self, simulation: &Simulation, agent: &str) -> Result<Option<Pose>, Diagnostic> {
        let actor = self.stage.actor(simulation.run.agent(agent)?);
        let Some(actor) = actor.filter(|_| self.suits(simulation)) else { return Ok(None) };
        let (model, animator) = (&*simulation.run.town.model, &actor.animator);
        let joint = |(index, joint): (usize, &crate::model::Joint)| {
            let (_, rotation, position) =
                (animator.root * animator.frames[index]).to_scale_rotation_translation();
            let track = animator.tracks.iter().find(|track| track.parts.overlaps(joint.part));
            Joint {
                name: model[joint.name].text.clone(),
                position: position.into(),
                rotation: rotation.into(),
                angles: std::array::from_fn(|axis| animator.angles[index][axis].to_degrees()),
                motion: track.map(|track| model[track.cue.motion].name.clone()),
                phase: track.map(|track| track.current(model).name.clone()),
                is_planted: animator.is_planted(index),
            }
        };
        Ok(Some(Pose {
            position: actor.position.into(),
            joints: model[animator.body].joints.iter().enumerate().map(joint).collect(),
        }))
    }
}

impl std::fmt::Debug for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stage").finish_non_exhaustive()
    }
}
