//! Who and what could bear on some blockers: the people to think of, their goals, and the levers.

use rustc_hash::FxHashSet;

use super::leverage::{Foreseeable, Leverage, Sway};
use super::{Blocker, Meter};
use crate::logic::{Evaluator, GO_ON};
use crate::model::*;
use crate::planner::{Aim, Situation};

/// A scheme thinks of this many people: those whom it is about, and then the nearest.
const MOST_PEOPLE: usize = 8;

/// How directly a goal or a lever bears on the blockers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Direct,
    /// By the way, or through someone else's goal.
    Indirect,
}

pub struct Lever {
    /// `None` is to go to someone, and be seen.
    pub action: Option<ActionId>,
    pub reach: Reach,
    pub sway: Sway,
}

pub struct Outlook<'a> {
    pub blockers: Vec<Blocker>,
    /// Some blocker is about what someone believes.
    pub is_of_a_mind: bool,
    /// Some blocker is about where someone else is, so that any walk of theirs may clear it.
    pub is_of_whereabouts: bool,
    /// What the blockers and the aim are about.
    pub things: Vec<EntityId>,
    pub people: Vec<EntityId>,
    pub has_left_people_out: bool,
    /// By action: whether it could clear a blocker if another took it.
    pub helps: Vec<bool>,
    pub goals: Vec<(&'a Foreseeable, Reach)>,
    /// The most promising first.
    pub levers: Vec<Lever>,
}

fn is_about_anothers_whereabouts(model: &Model, blocker: &Blocker, schemer: EntityId) -> bool {
    let is_schemer = |thing: &Expr| {
        thing.slot().and_then(|slot| blocker.bindings.get(slot)) == Some(&schemer.into())
    };
    let is_other = |thing: &Expr| {
        !is_schemer(thing) && thing.ty.kind().is_some_and(|kind| model.is_a(kind, model.core.agent))
    };
    // The schemer can go to anyone whom it knows where to find.
    let is_only_a_walk = matches!(blocker.condition.op, Op::At | Op::Sees)
        && blocker.condition.args.iter().any(is_schemer);
    !is_only_a_walk
        && blocker.condition.contains(&mut |part| match part.op.input() {
            OpInput::Positions | OpInput::Sight => part.args.iter().any(is_other),
            OpInput::Attribute(id) => id == model.core.holder && is_other(&part.args[0]),
            _ => false,
        })
}

/// The things that a blocker names or leads to, and those that its quantifiers find.
fn add_things(beliefs: Evaluator, blocker: &Blocker, things: &mut Vec<EntityId>) {
    let (mut bindings, known) = (blocker.bindings.clone(), blocker.bindings.len());
    things.extend(blocker.refuser);
    blocker.condition.visit(&mut |part| match &part.op {
        _ if part.free >> known != 0 => {}
        Op::Gather(_, binder) => {
            let _ =
                beliefs.each_satisfying(binder, &part.args[0], &mut bindings, &mut |thing, _| {
                    things.push(thing);
                    GO_ON
                });
        }
        _ if part.ty.kind().is_some() => things.extend(beliefs.entity(part, &mut bindings)),
        _ => {}
    });
}

/// Also gives whether there were more.
fn people(situation: Situation, things: &[EntityId]) -> (Vec<EntityId>, bool) {
    let (Situation { model, agent, .. }, mut people) = (situation, things.to_vec());
    let (beliefs, agents) =
        (situation.evaluator_over(situation.beliefs), model.family(model.core.agent));
    for &thing in things {
        let attributes = model[thing.kind()].attributes.iter().copied();
        let references = attributes.filter(|&id| model[id].ty.kind().is_some());
        people.extend(references.filter_map(|id| beliefs.attribute(thing, id).entity()));
    }
    let concerned: FxHashSet<EntityId> = people.iter().copied().collect();
    let sample = (situation.sample)(agents, 2 * MOST_PEOPLE);
    let is_sampled = sample.is_some();
    match sample {
        Some(sample) => people.extend(sample),
        None => {
            let _ = beliefs.facts.each_of_kind(agents, &mut |other| {
                people.push(other);
                GO_ON
            });
        }
    }
    people.sort_unstable();
    people.dedup();
    let distance = |other| beliefs.distance(agent, other);
    people.retain(|&other| other != agent && model.is_agent(other) && distance(other).is_some());
    people.sort_by_cached_key(|&other| {
        (!concerned.contains(&other), distance(other), beliefs.tie_break(agent, other))
    });
    let has_more = is_sampled || people.len() > MOST_PEOPLE;
    people.truncate(MOST_PEOPLE);
    (people, has_more)
}

/// Whether an agent may take an action of its own accord, and for its own sake.
fn is_free_to(model: &Model, agent: EntityId, id: ActionId) -> bool {
    model.may_perform(agent.kind(), Task::Action(id))
        && model[id].access.only_within.is_empty()
        && !model.is_errand(id)
        && !model[id].crosses
}

impl<'a> Outlook<'a> {
    pub fn new(
        situation: Situation,
        leverage: &'a Leverage,
        aim: Aim,
        blockers: Vec<Blocker>,
        meter: &Meter,
    ) -> Self {
        let Situation { model, agent, .. } = situation;
        let actions = (0..model.actions.len()).map(ActionId::new);
        let helps = |action| {
            blockers.iter().any(|blocker| leverage.may_clear(model, (action, true), blocker, agent))
        };
        // A belief that is to be kept as it is needs its holder out of the way.
        let beliefs = situation.evaluator_over(situation.beliefs);
        let turns_on_whereabouts = |blocker: &Blocker| {
            let Blocker { condition, bindings, .. } = blocker;
            is_about_anothers_whereabouts(model, blocker, agent)
                || (condition.is_about_another_mind()
                    && beliefs.holds(condition, &mut bindings.clone()))
        };
        meter.spend(1 + model.actions.len() * blockers.len() / 64);
        let mut outlook = Self {
            is_of_a_mind: blockers.iter().any(Blocker::is_of_a_mind),
            is_of_whereabouts: blockers.iter().any(turns_on_whereabouts),
            things: aim.given.iter().filter_map(|given| given.entity()).collect(),
            people: Vec::new(),
            has_left_people_out: false,
            helps: actions.map(helps).collect(),
            goals: Vec::new(),
            levers: Vec::new(),
            blockers,
        };
        outlook.find_goals(model, leverage);
        outlook.find_levers(situation, leverage);
        if !outlook.goals.is_empty() || !outlook.levers.is_empty() {
            outlook.blockers.iter().for_each(|it| add_things(beliefs, it, &mut outlook.things));
            outlook.things.retain(|thing| !thing.is_imagined());
            outlook.things.sort_unstable();
            outlook.things.dedup();
            (outlook.people, outlook.has_left_people_out) = people(situation, &outlook.things);
            meter.spend(outlook.things.len() + outlook.people.len());
        }
        outlook
    }

    fn find_goals(&mut self, model: &Model, leverage: &'a Leverage) {
        let has_any =
            |actions: &[ActionId], wanted: &[bool]| actions.iter().any(|it| wanted[it.index()]);
        let (direct, rest): (Vec<_>, Vec<_>) = (leverage.goals().iter())
            .partition(|goal| self.is_of_whereabouts || has_any(&goal.ends, &self.helps));
        let mut sways = vec![false; model.actions.len()];
        for &(action, _) in direct.iter().flat_map(|goal| leverage.levers(model, goal)) {
            sways[action.index()] = true;
        }
        self.goals.extend(direct.into_iter().map(|goal| (goal, Reach::Direct)));
        let indirect = rest
            .into_iter()
            .filter(|goal| has_any(&goal.actions, &sways) || has_any(&goal.actions, &self.helps));
        self.goals.extend(indirect.map(|goal| (goal, Reach::Indirect)));
    }

    fn find_levers(&mut self, situation: Situation, leverage: &Leverage) {
        let Situation { model, agent, .. } = situation;
        let mut found: Vec<(ActionId, Reach, Sway)> = Vec::new();
        for blocker in self.blockers.iter().filter(|blocker| blocker.is_of_a_mind()) {
            let actions = (0..model.actions.len()).map(ActionId::new);
            let clearing =
                actions.filter(|&id| leverage.may_clear(model, (id, false), blocker, agent));
            found.extend(clearing.map(|id| (id, Reach::Direct, Sway::Tells)));
        }
        for &(goal, reach) in &self.goals {
            found.extend(leverage.levers(model, goal).iter().map(|&(id, sway)| (id, reach, sway)));
        }
        found.retain(|&(id, ..)| is_free_to(model, agent, id));
        found.sort_unstable();
        found.dedup_by_key(|&mut (id, ..)| id);
        found.sort_by_cached_key(|&(id, ..)| situation.lot_of(Task::Action(id)));
        let lever = |(action, reach, sway)| Lever { action: Some(action), reach, sway };
        self.levers.extend(found.into_iter().map(lever));
        if self.is_of_a_mind || !self.goals.is_empty() {
            self.levers.push(Lever { action: None, reach: Reach::Direct, sway: Sway::Prompts });
        }
        self.levers.sort_by_key(|lever| (lever.reach, lever.sway));
    }
}

/// How many things the blockers' quantifiers find, such as those who are in the way.
pub fn hindrances(situation: Situation, blockers: &[Blocker]) -> usize {
    let (beliefs, mut things) = (situation.evaluator_over(situation.beliefs), Vec::new());
    blockers.iter().for_each(|blocker| add_things(beliefs, blocker, &mut things));
    things.len()
}
