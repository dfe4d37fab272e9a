//! What the player could do now, by its own beliefs. Norms rule nothing out.

use rustc_hash::FxHashSet;

use crate::logic::{Bindings, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::planner::{self, Aim, Budget, Plan};
use crate::sim::Town;
use crate::sim::mind::{EntryId, Mind, Outlook};
use crate::sim::space::Role as PlaceRole;
use crate::sim::thinking::as_arguments;

/// For one action: how many choices of things are listed, and how many are looked at.
const MOST_OF_ONE_ACTION: usize = 16;
const LOOKS: usize = 20_000;
const NEAREST_PLACES: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub verb: Verb,
    /// Only waiting has none.
    pub deed: Option<(ActionId, Values)>,
    /// The request that it answers.
    pub(super) request: Option<EntryId>,
}

impl Choice {
    pub const WAIT: Choice = Choice { verb: Verb::Wait, deed: None, request: None };

    fn act(action: ActionId, args: Values) -> Self {
        Self { verb: Verb::Act, deed: Some((action, args)), request: None }
    }
}

/// Whether it is something to choose, and not a reflex, a piece of another action, or a mere gait.
fn is_choosable(model: &Model, id: ActionId) -> bool {
    let action = &model[id];
    let is_required =
        model.norms.iter().flat_map(|own| &own.requires).any(|own| own.task == Task::Action(id));
    let is_gait = matches!(action.travel, Some(Travel::To(_))) && action.effects.is_empty();
    let is_hidden = match action.says(Moment::Start) {
        Some(says) => says.is_silent(),
        None => model.actions.iter().any(|own| own.components.contains(&id)),
    };
    !action.is_mishap()
        && !model.is_errand(id)
        && (is_required || !(is_gait || is_hidden || !action.upon.is_empty()))
}

/// Each action that some event has another take for its first parameter, and that one's position in it.
fn favours(model: &Model) -> Vec<(ActionId, Slot)> {
    let steps = model.events.iter().flat_map(|own| &own.methods).flat_map(|own| &own.steps);
    let favour =
        |step: &Call| match (step.task, step.args.iter().position(|own| own.slot() == Some(0))) {
            (Task::Action(id), Some(slot @ 1..)) => Some((id, slot)),
            _ => None,
        };
    let mut all: Vec<_> =
        steps.chain(model.goals.iter().flat_map(|own| &own.steps)).filter_map(favour).collect();
    all.sort_unstable();
    all.dedup();
    all
}

impl Town {
    /// Answers, then deeds, then walks, then waiting. `named` are places to consider however far off.
    pub fn choices(&self, named: &[EntityId]) -> Vec<Choice> {
        let Some(mind) = self.players_mind() else {
            return Vec::new();
        };
        let (model, outlook, mut choices) = (&*self.model, self.outlook(mind), Vec::new());
        for own in &mind.queue {
            if let Some(duty) = own.duty().filter(|duty| duty.value.is_none()) {
                let deed = Some((duty.action, own.args.clone()));
                choices.extend([Verb::Accept, Verb::Decline].map(|verb| Choice {
                    verb,
                    deed: deed.clone(),
                    request: Some(own.job),
                }));
            }
        }
        let places = self.destinations(mind, &outlook, named);
        let own = (0..model.actions.len())
            .map(ActionId::new)
            .filter(|&id| model.may_perform(mind.agent.kind(), Task::Action(id)));
        for (id, slot) in
            own.map(|id| (id, 0)).chain(favours(model)).filter(|own| is_choosable(model, own.0))
        {
            let ways = self.ways_to_take(mind, &outlook, id, slot, &places);
            choices.extend(ways.into_iter().map(|args| Choice::act(id, args)));
        }
        let beliefs = outlook.evaluator();
        let is_out_of_reach = |&own: &EntityId| {
            self.world.holder(own).is_some_and(|place| self.world.ground.is_street(place))
                && !beliefs.is_at(mind.agent, own)
        };
        let nearby = self.in_players_sight(model.core.thing).into_iter().filter(is_out_of_reach);
        let approaches = nearby
            .filter(|&own| !model.is_place(own))
            .take(NEAREST_PLACES)
            .map(|own| (model.core.approach, own));
        let walks = places.iter().map(|&own| (model.core.go, own));
        let walks = approaches
            .chain(walks)
            .map(|(id, own)| Choice::act(id, Values::from_slice(&[mind.agent.into(), own.into()])));
        choices.extend(walks);
        choices.push(Choice::WAIT);
        choices
    }

    pub(super) fn building_around(&self, thing: EntityId) -> Option<EntityId> {
        let is_building = |&own: &EntityId| {
            self.world
                .ground
                .site(own)
                .is_some_and(|site| site.role == PlaceRole::Building && site.area.is_some())
        };
        self.world.evaluator(self.now).outwards(thing).find(is_building)
    }

    /// The rooms here, the agent's own places such as its home, and the nearest others.
    fn destinations(&self, mind: &Mind, outlook: &Outlook, named: &[EntityId]) -> Vec<EntityId> {
        let (model, beliefs, agent) = (&*self.model, outlook.evaluator(), mind.agent);
        let (here, sites) = (self.building_around(agent), || {
            self.world.ground.sites().filter(|own| own.area.is_some())
        });
        let rooms = sites()
            .filter(|own| own.role == PlaceRole::Room && self.building_around(own.place) == here)
            .map(|own| own.place);
        let mut others: Vec<EntityId> =
            sites().filter(|own| own.role == PlaceRole::Building).map(|own| own.place).collect();
        others.retain(|&own| Some(own) != here);
        others.sort_by_cached_key(|&own| (beliefs.distance(agent, own), own));
        others.truncate(NEAREST_PLACES);
        let own =
            model[agent.kind()].attributes.iter().filter(|&&id| model[id].ty.kind().is_some());
        let own = own.filter_map(|&id| beliefs.attribute(agent, id).entity()).flat_map(|own| {
            beliefs
                .places_at(own)
                .into_iter()
                .filter(move |&place| place == own || model.is_way(own))
        });
        let mut seen = FxHashSet::default();
        let is_new = |&place: &EntityId| {
            model.is_place(place)
                && place != self.scenario.outdoors
                && !beliefs.is_at(agent, place)
                && seen.insert(place)
        };
        let is_in_reach = |&place: &EntityId| {
            self.plan_choice(mind, model.core.go, &[agent.into(), place.into()]).is_some()
        };
        rooms
            .chain(own)
            .chain(others)
            .chain(named.iter().copied())
            .filter(is_new)
            .filter(is_in_reach)
            .collect()
    }

    /// The arguments with which an action's needs hold now, with the player in one position.
    fn ways_to_take(
        &self,
        mind: &Mind,
        outlook: &Outlook,
        id: ActionId,
        me: Slot,
        places: &[EntityId],
    ) -> Vec<Values> {
        let (model, beliefs, action) = (&*self.model, outlook.evaluator(), &self.model[id]);
        let parameters = &action.signature.parameters;
        let variable = |slot: Slot| Expr::variable(slot, Type::Thing(parameters[slot].kind));
        let is_partner = |slot: Slot| slot != me && action.roles.iter().any(|own| own.slot == slot);
        let is_left_to_others = |need: &Expr| {
            (need.op == Op::At && need.args[0].slot().is_some_and(is_partner))
                || (me != 0 && need.mentions(0) && !need.mentions(me))
        };
        let needs =
            action.needs.iter().map(|own| &own.condition).filter(|own| !is_left_to_others(own));
        let mut conditions: Vec<Expr> = needs.cloned().collect();
        let open: Vec<Unbound> = parameters
            .iter()
            .enumerate()
            .filter(|own| own.0 != me)
            .map(|own| (own.0, own.1.kind))
            .collect();
        for &(slot, kind) in &open {
            let is_known_of =
                |need: &Expr| matches!(need.op, Op::Related(_)) && need.mentions(slot);
            let is_missed =
                action.needs.iter().any(|own| own.is_belief && own.condition.mentions(slot));
            let condition = match &action.travel {
                Some(Travel::To(place)) if place.slot() == Some(slot) => {
                    let each = places.iter().map(|&own| {
                        Expr::same(variable(slot), Expr::constant(own, Type::Thing(own.kind())))
                    });
                    Expr::test(Op::Any, each.collect())
                }
                _ if is_partner(slot) && action.terms.is_remote => continue,
                _ if !model.is_a(kind, model.core.agent)
                    && (is_missed || conditions.iter().any(is_known_of)) =>
                {
                    continue;
                }
                // No index lists the ways that are in sight, and this keeps one from being asked to.
                _ if model.is_a(kind, model.core.way) => Expr::test(
                    Op::Any,
                    vec![Expr::test(Op::Sees, vec![variable(me), variable(slot)])],
                ),
                _ => Expr::test(Op::Sees, vec![variable(me), variable(slot)]),
            };
            conditions.push(condition);
        }
        // One loaf on a shelf is as good as another, and a room as good as its building.
        let likeness = |arg: &Value| match arg.entity() {
            Some(own) if outlook.eye.around.contains(&own) => (None, Value::NOTHING),
            Some(own)
                if !model.is_agent(own)
                    && !model.is_fixed(own.kind())
                    && self
                        .scenario
                        .roster
                        .entry(own)
                        .is_none_or(|own| own.1 > 0 && own.0.names.len() < 2) =>
            {
                (Some(own.kind()), beliefs.attribute(own, model.core.holder))
            }
            _ => (None, *arg),
        };
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut bindings: Bindings = smallvec::smallvec![Value::NOTHING; parameters.len()];
        bindings[me] = mind.agent.into();
        let conditions: Vec<&Expr> = conditions.iter().collect();
        let _ = beliefs.each_match(
            &conditions,
            &open,
            &mut bindings,
            &mut { LOOKS },
            &mut |bindings| {
                let args = &bindings[..parameters.len()];
                if self.fits(&action.signature, args)
                    && args.iter().filter(|&&own| own == mind.agent.into()).count() == 1
                    && args[0]
                        .entity()
                        .is_some_and(|own| model.may_perform(own.kind(), Task::Action(id)))
                    && beliefs.resolve(&action.effects, &mut args.into()).is_ok()
                    && seen.insert(args.iter().map(likeness).collect::<Vec<_>>())
                {
                    found.push(Values::from_slice(args));
                }
                if found.len() < MOST_OF_ONE_ACTION { GO_ON } else { STOP }
            },
        );
        found
    }

    /// The deed alone, or for a walk, with the doors on the way. Nothing else is ever added.
    pub(super) fn plan_choice(&self, mind: &Mind, id: ActionId, args: &[Value]) -> Option<Plan> {
        let (model, variables) = (&*self.model, &self.model[id].signature.parameters);
        if !matches!(model[id].travel, Some(Travel::To(_))) {
            return Some(Plan {
                steps: vec![planner::Step::alone(id, args.into())],
                ..Plan::default()
            });
        }
        let steps = &[Call { task: Task::Action(id), args: as_arguments(variables) }];
        let aim = Aim { variables, given: args, steps, wants: &[] };
        let plan = self
            .with_situation(mind, &self.outlook(mind), |own| {
                planner::plan_ignoring_norms(own, aim, Budget::EVERYDAY)
            })
            .ok()?;
        plan.steps
            .iter()
            .all(|step| step.action().is_some_and(|own| model[own].moves()))
            .then_some(plan)
    }
}
