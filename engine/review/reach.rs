//! Goals, rules, places and groups that a scene leaves out of reach.

use rustc_hash::FxHashSet;

use super::possibility::{Obstacle, Possibilities, effects_of_rules};
use super::{Findings, Scene};
use crate::base::Code;
use crate::model::*;

pub(super) fn check(
    model: &Model,
    scene: &Scene,
    possible: &Possibilities,
    findings: &mut Findings,
) {
    let mut review = Review { model, possible, findings, listed: FxHashSet::default() };
    for (index, event) in model.events.iter().enumerate() {
        review.listed.extend(
            event
                .methods
                .iter()
                .flat_map(|method| &method.steps)
                .map(|step| (StepOwner::Event(EventId::new(index)), step.task)),
        );
    }
    for (goal, id) in model.goals.iter().zip(0..) {
        review
            .listed
            .extend(goal.steps.iter().map(|step| (StepOwner::Goal(GoalId(id)), step.task)));
    }
    let runs: Vec<bool> = model
        .actions
        .iter()
        .zip(0..)
        .map(|(action, id)| review.action(ActionId(id), action))
        .collect();
    model.events.iter().zip(0..).for_each(|(event, id)| review.event(EventId(id), event));
    model.goals.iter().for_each(|goal| review.goal(goal, &runs));
    places(scene, findings);
    groups(model, scene, possible, findings);
}

struct Review<'a> {
    model: &'a Model,
    possible: &'a Possibilities<'a>,
    findings: &'a mut Findings,
    /// Each event and goal with each step that it has.
    listed: FxHashSet<(StepOwner, Task)>,
}

impl Review<'_> {
    /// False if some need can never be met.
    fn needs(&mut self, needs: &[Need], code: Code, message: &str) -> bool {
        let model = self.model;
        let Some((need, obstacle)) =
            needs.iter().find_map(|need| Some((need, self.possible.obstacle(&need.condition)?)))
        else {
            return true;
        };
        let (code, hint) = match obstacle {
            Obstacle::Attribute(id) => (
                code,
                format!(
                    "nothing starts with such a `{}`, and no effect gives it one",
                    model[id].name
                ),
            ),
            Obstacle::Relation(id) => (
                code,
                format!("no effect causes `{}`, and no fact states it", model[id].signature.name),
            ),
            Obstacle::Kind(id) => {
                (code, format!("the scene has no `{}`, and nothing creates one", model[id].name))
            }
            Obstacle::Offer(id) => (Code::Unoffered, format!("nothing affords `{}`", model[id])),
        };
        self.findings.add(code, need.span, message, hint);
        false
    }

    fn can_run(&mut self, task: Task, variables: &[Parameter], what: &str) -> bool {
        let (model, signature, within) =
            (self.model, self.model.signature(task), &self.model.access(task).only_within);
        let is_able =
            |kind: KindId| self.possible.kinds[kind.index()] && model.may_perform(kind, task);
        // A turn can happen if its conversation can.
        if matches!(task, Task::Action(id) if model[id].is_turn) {
            return true;
        }
        // A clash of parts has a finding of its own.
        let needs_agent = !matches!(task, Task::Action(id) if model[id].is_mishap() || !model[id].components.is_empty());
        let hint = if let Some(absent) =
            variables.iter().find(|variable| !self.possible.has(variable.kind))
        {
            format!("the scene has no `{}`, and nothing creates one", model[absent.kind].name)
        } else if needs_agent && !model.family(signature.parameters[0].kind).iter().any(is_able) {
            "nobody in the scene is of a kind that it is `only for`, and has the parts that it `uses`".to_owned()
        } else if !within.is_empty()
            && !within.iter().any(|&whole| self.listed.contains(&(whole, task)))
        {
            "nothing that it is `only within` has it as a step".to_owned()
        } else {
            return true;
        };
        self.findings.add(
            Code::NeverRuns,
            signature.span,
            format!("{what} can never happen"),
            hint,
        );
        false
    }

    fn action(&mut self, id: ActionId, action: &Action) -> bool {
        let Signature { name, parameters, .. } = &action.signature;
        self.can_run(Task::Action(id), parameters, &format!("`{name}`"))
            && self.needs(&action.needs, Code::UncausedNeed, "this need can never be met")
    }

    fn event(&mut self, id: EventId, event: &Event) {
        let Signature { name, parameters, .. } = &event.signature;
        if self.can_run(Task::Event(id), parameters, &format!("`{name}`")) {
            for method in &event.methods {
                let what = if method.name.is_empty() {
                    format!("`{name}`")
                } else {
                    format!("the method `{}`", method.name)
                };
                _ = self.can_run(Task::Event(id), &method.variables, &what)
                    && self.needs(&method.needs, Code::UncausedNeed, "this need can never be met");
            }
        }
    }

    fn goal(&mut self, goal: &Goal, runs: &[bool]) {
        let (model, Signature { name, span, parameters }) = (self.model, &goal.signature);
        if !parameters.iter().all(|parameter| self.possible.has(parameter.kind)) {
            return;
        }
        if let Some(sought) = goal.seeks.filter(|sought| !self.possible.offers[sought.index()]) {
            let message = format!("`{name}` seeks `{}`, which nothing affords", model[sought]);
            return self.findings.add(
                Code::Unoffered,
                *span,
                message,
                format!("give some kind or place `affords {}`", model[sought]),
            );
        }
        let message = format!("`{name}` can never be achieved");
        let stuck = goal
            .steps
            .iter()
            .find(|step| matches!(step.task, Task::Action(id) if !runs[id.index()]));
        if let Some(step) = stuck {
            let hint = format!(
                "it wants `{}` done, which can never happen",
                model.signature(step.task).name
            );
            return self.findings.add(Code::UnachievableGoal, *span, message, hint);
        }
        self.needs(&goal.wants, Code::UnachievableGoal, &message);
    }
}

fn places(scene: &Scene, findings: &mut Findings) {
    let Scene { scenario, blueprint, .. } = scene;
    let cut_off = scenario.world.ground.cut_off();
    // A building that is cut off needs no line for each of its rooms.
    let outermost = cut_off.iter().filter(|&&place| {
        scenario.world.holder(place).is_none_or(|outer| !cut_off.contains(&outer))
    });
    for (entry, _) in outermost
        .filter_map(|&place| scenario.roster.entry(place))
        .filter(|&(_, number)| number <= 1)
    {
        if let Some(span) = blueprint.span_of(&entry.id) {
            findings.add(
                Code::UnreachablePlace,
                span,
                format!("there is no way from the street into `{}`", entry.id),
                "give it a door, or add one of the `ways`",
            );
        }
    }
}

fn groups(model: &Model, scene: &Scene, possible: &Possibilities, findings: &mut Findings) {
    let (world, mut changing) = (&scene.scenario.world, FxHashSet::default());
    let mut has_births = false;
    for effect in effects_of_rules(model) {
        match effect.change {
            Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
                _ = changing.insert(attribute)
            }
            Change::Create { kind, .. } => has_births |= model.is_a(kind, model.core.agent),
            Change::Tie { .. }
            | Change::Relate { .. }
            | Change::Afford { .. }
            | Change::Remove(_) => {}
        }
    }
    for group in &model.groups {
        let mut may_change = |part: &Expr| match part.op.input() {
            OpInput::Attribute(id) | OpInput::Layer(id) => {
                changing.contains(&id) || model[id].drifts
            }
            OpInput::Nothing => {
                matches!(part.op, Op::IsKind(kind) if has_births && possible.has(kind))
            }
            OpInput::Positions => part.op == Op::At,
            OpInput::Memories
            | OpInput::Relation(_)
            | OpInput::Sight
            | OpInput::Clock
            | OpInput::Things => true,
            OpInput::AllLayers | OpInput::Beliefs | OpInput::Offers(_) => false,
        };
        let truth = world.evaluator(scene.scenario.start);
        if !group.members.contains(&mut may_change)
            && !world.entities(model.core.agent).any(|agent| truth.is_in(agent, group))
        {
            let hint = "check its `members`, and the tags of the scene's people and the ground under their homes";
            findings.add(
                Code::EmptyGroup,
                group.span,
                format!("nobody is in the group `{}`", group.name),
                hint,
            );
        }
    }
}
