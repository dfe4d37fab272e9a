//! Which motions an agent should be making, with their parameters read from the world.

use glam::Vec3;
use smallvec::SmallVec;

use super::floor::Source;
use super::placing::{SILL, lifted, place};
use super::{Actor, Stage};
use crate::base::Number;
use crate::logic::{Bindings, STOP, Unbound};
use crate::model::*;
use crate::motion::Cue;
use crate::sim::{Performance, Town};

/// An action's cue is keyed by a happening's id. These keys are larger than any id.
const GAIT_KEY: u64 = u64::MAX;
/// A spot's posture has the legs before any action, and the rest of the body after them all.
pub const POSTURE_KEYS: [u64; 2] = [u64::MAX - 1, u64::MAX - 2];
const ANSWER_KEY: u64 = u64::MAX - 3;
const FIRST_CONDITIONAL_KEY: u64 = 1 << 62;

pub type Cues = SmallVec<[Cue; 2]>;

impl Stage {
    /// The middle of a thing, or the sill of a way.
    pub fn locate(&self, town: &Town, thing: EntityId) -> Option<Vec3> {
        let (model, truth) = (&town.model, town.world.evaluator(town.now));
        if let Some(agent) = truth.outwards(thing).find(|&outer| model.is_agent(outer)) {
            return self
                .actor(agent)
                .map(Actor::middle)
                .or_else(|| Some(lifted(town.world.stance(agent, town.now)?).with_y(1.2)));
        }
        match self.doorways.way(thing) {
            Some(way) => Some(way.position.with_y(SILL)),
            None if model.is_place(thing) => Some(lifted(truth.position(thing)?).with_y(1.0)),
            None => {
                let floors = &mut *self.floors();
                let shown =
                    self.things.iter().find(|&&(other, _)| other == thing).map(|&(_, frame)| frame);
                let foot = shown.or_else(|| place(town, floors, thing))?.translation;
                Some(Vec3::from(foot) + Vec3::Y * floors.height(model, thing) / 2.0)
            }
        }
    }

    fn cue(&self, town: &Town, key: u64, motion: MotionId, parts: Parts, values: Values) -> Cue {
        let (truth, definition, bindings) = (
            town.world.evaluator(town.now),
            &town.model[motion],
            &mut Bindings::from_slice(&values),
        );
        let amounts = definition
            .amounts
            .iter()
            .map(|amount| {
                truth.number(amount, bindings).map_or(0.0, |number| number.to_f64() as f32)
            })
            .collect();
        let mut cue =
            Cue { key, motion, parts, remaining: None, values, amounts, targets: SmallVec::new() };
        self.retarget(town, &mut cue);
        cue
    }

    pub(super) fn retarget(&self, town: &Town, cue: &mut Cue) {
        let variables = cue.values.iter().zip(&town.model[cue.motion].variables).enumerate();
        let things = variables.map(|(slot, (value, (_, ty)))| {
            ty.kind().filter(|_| slot > 0).and_then(|_| value.entity())
        });
        cue.targets = things.map(|thing| self.locate(town, thing?)).collect();
    }

    /// The motions of an actor's actions, highest priority first, then those whose `when` holds.
    pub(super) fn cues(&self, town: &Town, actor: &Actor) -> Cues {
        let mut cues = Cues::new();
        let posture = self.posture(town, actor);
        let legs =
            town.model[actor.animator.body].joints.first().map_or(Parts::NONE, |root| root.part);
        cues.extend(posture.clone().map(|posture| Cue { parts: legs, ..posture }));
        self.cue_actions(town, actor, &mut cues);
        self.cue_answers(town, actor, &mut cues);
        self.cue_conditional_motions(town, actor, &mut cues);
        cues.extend(posture.map(|posture| Cue { key: POSTURE_KEYS[1], ..posture }));
        cues
    }

    fn posture(&self, town: &Town, actor: &Actor) -> Option<Cue> {
        let spot = actor.spot?;
        let (motion, args) = spot.source.look(&town.model).spots[spot.index].posture.as_ref()?;
        let host = if let Source::Thing(thing) = spot.source {
            thing
        } else {
            actor.place_floor.as_ref()?.place
        };
        let args =
            town.world.evaluator(town.now).values(args, &mut Bindings::from_slice(&[host.into()]));
        let values = built_in_values(actor).into_iter().chain(args).collect();
        Some(self.cue(town, POSTURE_KEYS[0], *motion, town.model.body(actor.id.kind()), values))
    }

    /// Who is asked for a motion by another's, and for which.
    pub(super) fn find_answers(&self, town: &Town) -> Vec<(EntityId, MotionId, Values)> {
        let tracks = self.actors.iter().flat_map(|actor| &actor.animator.tracks);
        let asking = tracks.filter(|track| track.cue.key != ANSWER_KEY);
        let answers = asking.flat_map(|track| {
            town.model[track.cue.motion]
                .answers
                .iter()
                .map(move |answer| (&track.cue.values, answer))
        });
        let bound = answers.filter_map(|(values, answer)| {
            let args = town
                .world
                .evaluator(town.now)
                .values(&answer.args, &mut Bindings::from_slice(values));
            Some((
                values[answer.slot].entity().filter(|&who| values[0] != who.into())?,
                answer.motion,
                args,
            ))
        });
        bound.collect()
    }

    fn cue_answers(&self, town: &Town, actor: &Actor, cues: &mut Cues) {
        let asked = self.answers.iter().find(|(who, ..)| *who == actor.id && !actor.is_travelling);
        let Some((_, motion, args)) =
            asked.filter(|(_, motion, _)| cues.iter().all(|cue| cue.motion != *motion))
        else {
            return;
        };
        let values = built_in_values(actor).into_iter().chain(args.iter().copied()).collect();
        cues.push(self.cue(town, ANSWER_KEY, *motion, town.model.body(actor.id.kind()), values));
    }

    fn cue_actions(&self, town: &Town, actor: &Actor, cues: &mut Cues) {
        let (model, truth, built_in_values) =
            (&town.model, town.world.evaluator(town.now), built_in_values(actor));
        let is_heard_out = |performance: &Performance| {
            actor.bearing.is_listening && model[performance.action].conversation.is_some()
        };
        for performance in
            town.performances(actor.id).into_iter().filter(|performance| !is_heard_out(performance))
        {
            for showing in model[performance.action]
                .shows
                .iter()
                .filter(|showing| performance.args[showing.slot] == actor.id.into())
            {
                let values = built_in_values
                    .into_iter()
                    .chain(truth.values(&showing.args, &mut Bindings::from_slice(performance.args)))
                    .collect();
                let remaining = performance.ends.map(|ends| (ends - town.now) as f32 / 1000.0);
                cues.push(Cue {
                    remaining,
                    ..self.cue(
                        town,
                        performance.started,
                        showing.motion,
                        performance.essential | performance.optional,
                        values,
                    )
                });
            }
        }
    }

    fn cue_conditional_motions(&self, town: &Town, actor: &Actor, cues: &mut Cues) {
        let (model, truth, built_in_values) =
            (&town.model, town.world.evaluator(town.now), built_in_values(actor));
        for (index, motion) in model.motions.iter().enumerate() {
            let is_able =
                motion.variables[0].1.kind().is_some_and(|kind| model.is_a(actor.id.kind(), kind));
            let Some(when) = motion.when.as_ref().filter(|_| is_able) else { continue };
            let open = motion
                .variables
                .iter()
                .enumerate()
                .skip(Motion::GIVEN)
                .filter_map(|(slot, (_, ty))| Some((slot, ty.kind()?)));
            let (open, conditions): (SmallVec<[Unbound; 2]>, SmallVec<[&Expr; 4]>) =
                (open.collect(), when.conjuncts().iter().collect());
            let _ = truth.each_match(
                &conditions,
                &open,
                &mut Bindings::from_slice(&built_in_values),
                &mut 64,
                &mut |found| {
                    let values = Values::from_slice(&found[..motion.variables.len()]);
                    cues.push(self.cue(
                        town,
                        FIRST_CONDITIONAL_KEY + index as u64,
                        MotionId::new(index),
                        model.body(actor.id.kind()),
                        values,
                    ));
                    STOP
                },
            );
        }
    }

    pub(super) fn gait(&self, town: &Town, actor: &Actor) -> Option<Cue> {
        let body = &town.model[actor.animator.body];
        // By the pace that it means to keep, so that it does not break into a run to catch up.
        let pace = actor.pace.min(actor.velocity.length() + 0.5) / actor.stature;
        let &(_, gait) =
            body.gaits.iter().find(|&&(fastest, _)| pace <= fastest).or(body.gaits.last())?;
        Some(self.cue(
            town,
            GAIT_KEY,
            gait,
            body.parts,
            Values::from_slice(&built_in_values(actor)),
        ))
    }
}

/// The values of `me` and `speed`. Speed is relative to stature, so a small body moves as a large
/// one would at a higher speed.
fn built_in_values(actor: &Actor) -> [Value; Motion::GIVEN] {
    [
        actor.id.into(),
        Number::from_thousandths((1000.0 * actor.velocity.length() / actor.stature) as i64).into(),
    ]
}
