//! What the player could do now, by its own beliefs. A choice is offered even if it breaks a norm.

use rustc_hash::FxHashSet;

use super::player_view::PlayerView;
use crate::logic::{Bindings, Evaluator, GO_ON, Unbound};
use crate::model::*;
use crate::planner::{self, Aim, Budget, Plan, Step};
use crate::sim::deliberation::{View, as_arguments};
use crate::sim::mind::{BeliefView, EntryId};
use crate::sim::scenario::Habit;
use crate::sim::space::Role as PlaceRole;

/// For one action: how many choices of things are listed, and how many are looked at to find the
/// nearest. A menu says when it leaves any out, and those can still be chosen by name.
const MOST_OF_ONE_ACTION: usize = 500;
const LOOKS: usize = 100_000;
const NEAREST_PLACES: usize = 8;

#[derive(Default)]
pub struct Menu {
    /// Answers, then deeds, then walks, then waiting.
    pub choices: Vec<Choice>,
    /// The actions that can be taken in more ways than are listed.
    pub cut_short: Vec<ActionId>,
}

impl Menu {
    /// What a player is shown. In a conversation, that is only what can be said, and silence.
    pub fn shown(mut self, model: &Model) -> Vec<Choice> {
        if self.choices.iter().any(|choice| choice.is_reply(model)) {
            self.choices.retain(|choice| choice.is_reply(model) || choice.deed.is_none());
        }
        self.choices
    }
}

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

    pub fn act(action: ActionId, args: Values) -> Self {
        Self { verb: Verb::Act, deed: Some((action, args)), request: None }
    }

    /// Whether it is something to say at a turn in a conversation.
    pub fn is_reply(&self, model: &Model) -> bool {
        self.deed.as_ref().is_some_and(|(action, _)| model[*action].is_turn)
    }
}

/// Whether it is something to choose, and not a reflex, a piece of another action, or a mere gait.
pub(super) fn is_choosable(model: &Model, id: ActionId) -> bool {
    let action = &model[id];
    let is_required =
        model.norms.iter().any(|norm| norm.requires.names(id) || norm.amends.names(id));
    let is_gait = matches!(action.travel, Some(Travel::To(_))) && action.effects.is_empty();
    let is_hidden = match action.says(Moment::Start) {
        Some(says) => says.is_silent(),
        None => model.actions.iter().any(|other| other.components.contains(&id)),
    };
    !action.is_mishap()
        && !action.is_turn
        && !model.is_errand(id)
        && (is_required || !(is_gait || is_hidden || !action.upon.is_empty()))
}

/// Each action that an event or a goal has someone else take for its agent, with that agent's
/// position among the action's arguments.
fn favours(model: &Model) -> Vec<(ActionId, Slot)> {
    let methods = model.events.iter().flat_map(|event| &event.methods);
    let steps = methods
        .flat_map(|method| &method.steps)
        .chain(model.goals.iter().flat_map(|goal| &goal.steps));
    let favour =
        |step: &Call| match (step.task, step.args.iter().position(|arg| arg.slot() == Some(0))) {
            (Task::Action(id), Some(slot @ 1..)) => Some((id, slot)),
            _ => None,
        };
    let mut all: Vec<_> = steps.filter_map(favour).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// What must hold for the player, in the position `me`, to be offered an action: its needs, less
/// those that others see to, and that the player has each of its things in sight or in mind.
fn conditions_to_offer(
    model: &Model,
    action: &Action,
    me: Slot,
    open: &[Unbound],
    places: &[EntityId],
) -> Vec<Expr> {
    let variable =
        |slot: Slot| Expr::variable(slot, Type::Thing(action.signature.parameters[slot].kind));
    let is_partner = |slot: Slot| slot != me && action.roles.iter().any(|role| role.slot == slot);
    let is_left_to_others = |need: &Expr| {
        (need.op == Op::At && need.args[0].slot().is_some_and(is_partner))
            || (me != 0 && need.mentions(0) && !need.mentions(me))
    };
    let needs = action.needs.iter().map(|need| &need.condition);
    let mut conditions: Vec<Expr> =
        needs.filter(|need| !is_left_to_others(need)).cloned().collect();
    for &(slot, kind) in open {
        let is_known_of = |need: &Expr| matches!(need.op, Op::Related(_)) && need.mentions(slot);
        let is_missed =
            action.needs.iter().any(|need| need.is_belief && need.condition.mentions(slot));
        let is_seen = Expr::test(Op::Sees, vec![variable(me), variable(slot)]);
        let condition = match &action.travel {
            Some(Travel::To(place)) if place.slot() == Some(slot) => {
                let is = |&place: &EntityId| {
                    Expr::same(variable(slot), Expr::constant(place, Type::Thing(place.kind())))
                };
                Expr::test(Op::Any, places.iter().map(is).collect())
            }
            _ if is_partner(slot) && action.terms.is_remote => continue,
            _ if model[kind].amounts.is_some() => continue,
            // Only a party knows of a record, wherever they are.
            _ if model[kind].is_record => continue,
            _ if !model.is_a(kind, model.core.agent)
                && (is_missed || conditions.iter().any(is_known_of)) =>
            {
                continue;
            }
            // No index lists the ways that are in sight. Inside an `or`, the matcher asks for none.
            _ if model.is_a(kind, model.core.way) => Expr::test(Op::Any, vec![is_seen]),
            _ => is_seen,
        };
        conditions.push(condition);
    }
    conditions
}

impl PlayerView<'_> {
    /// With a habit, it need have no deed that does not fit that.
    pub fn menu(&self, habit: Option<&Habit>) -> Menu {
        let (View { model, world, .. }, agent) = (self.view, self.mind.agent);
        let (believed, mut choices) = (self.view.beliefs(self.mind), self.replies.clone());
        let beliefs = believed.evaluator();
        for entry in self.mind.agenda.entries().iter().filter(|entry| entry.is_unanswered()) {
            let deed = entry.assignment().map(|assignment| (assignment.action, entry.args.clone()));
            let answer = |verb| Choice { verb, deed: deed.clone(), request: Some(entry.id) };
            choices.extend([Verb::Accept, Verb::Decline].map(answer));
        }

        if self.is_detained() {
            choices.push(Choice::WAIT);
            return Menu { choices, cut_short: Vec::new() };
        }
        let named = habit.iter().flat_map(|habit| &habit.args).filter_map(|&(_, thing)| thing);
        let is_wanted = |id: ActionId| {
            habit.is_none_or(|habit| {
                habit.verb == Verb::Act && habit.action.is_none_or(|wanted| wanted == id)
            })
        };
        let may_walk = habit.is_none_or(|habit| {
            habit.verb == Verb::Act && habit.action.is_none_or(|id| model[id].travel.is_some())
        });
        let places = if may_walk {
            self.destinations(beliefs, &named.collect::<Vec<_>>())
        } else {
            Vec::new()
        };
        let mut cut_short = Vec::new();
        let is_able = |&id: &ActionId| model.may_perform(agent.kind(), Task::Action(id));
        let deeds = (0..model.actions.len()).map(ActionId::new).filter(is_able).map(|id| (id, 0));
        for (id, slot) in
            deeds.chain(favours(model)).filter(|&(id, _)| is_wanted(id) && is_choosable(model, id))
        {
            let (ways, is_all) = self.ways_to_take(&believed, (id, slot), &places, habit);
            cut_short.extend((!is_all).then_some(id));
            choices.extend(ways.into_iter().map(|args| Choice::act(id, args)));
        }

        let is_out_of_reach = |&thing: &EntityId| {
            world.holder(thing).is_some_and(|place| world.ground.is_street(place))
                && !beliefs.is_at(agent, thing)
                && !model.is_place(thing)
        };
        let walk = |action, goal: EntityId| {
            Choice::act(action, Values::from_slice(&[agent.into(), goal.into()]))
        };
        let nearby = self.in_sight(model.core.thing).into_iter().filter(is_out_of_reach);
        choices.extend(nearby.map(|thing| walk(model.core.approach, thing)));
        choices.extend(places.iter().map(|&place| walk(model.core.go, place)));
        choices.push(Choice::WAIT);
        Menu { choices, cut_short }
    }

    /// The rooms here, the agent's own places such as its home, and the nearest others.
    fn destinations(&self, beliefs: Evaluator, named: &[EntityId]) -> Vec<EntityId> {
        let (View { model, world, scenario, .. }, agent) = (self.view, self.mind.agent);
        let here = world.mapped_building_around(agent);
        let mapped = |role| {
            let sites =
                world.ground.sites().filter(move |site| site.area.is_some() && site.role == role);
            sites.map(|site| site.place)
        };
        let rooms =
            mapped(PlaceRole::Room).filter(|&room| world.mapped_building_around(room) == here);
        let mut others: Vec<EntityId> =
            mapped(PlaceRole::Building).filter(|&other| Some(other) != here).collect();
        others.sort_by_cached_key(|&building| {
            (beliefs.distance(agent, building), self.name(building))
        });
        others.truncate(NEAREST_PLACES);
        let references =
            model[agent.kind()].attributes.iter().filter(|&&id| model[id].ty.kind().is_some());
        let personal =
            references.filter_map(|&id| beliefs.attribute(agent, id).entity()).flat_map(|target| {
                beliefs
                    .places_at(target)
                    .into_iter()
                    .filter(move |&place| place == target || model.is_way(target))
            });
        let mut listed = FxHashSet::default();
        let is_new = |&place: &EntityId| {
            model.is_place(place)
                && place != scenario.outdoors
                && !beliefs.is_at(agent, place)
                && listed.insert(place)
        };
        let is_in_reach = |&place: &EntityId| {
            self.plan_choice(model.core.go, &[agent.into(), place.into()]).is_some()
        };
        let all = rooms.chain(personal).chain(others).chain(named.iter().copied());
        all.filter(is_new).filter(is_in_reach).collect()
    }

    /// The arguments with which an action's needs hold now, with the player in the position `me`.
    /// The nearest come first. With them comes whether they are all that there are.
    fn ways_to_take(
        &self,
        believed: &BeliefView,
        (id, me): (ActionId, Slot),
        places: &[EntityId],
        habit: Option<&Habit>,
    ) -> (Vec<Values>, bool) {
        let (View { model, scenario, .. }, agent) = (self.view, self.mind.agent);
        let (beliefs, action) = (believed.evaluator(), &model[id]);
        let parameters = &action.signature.parameters;
        let others = parameters.iter().enumerate().filter(|&(slot, _)| slot != me);
        let mut open: Vec<Unbound> =
            others.map(|(slot, parameter)| (slot, parameter.kind)).collect();
        let conditions = conditions_to_offer(model, action, me, &open, places);
        let is_anonymous = |thing: EntityId| {
            !model.is_agent(thing)
                && !model.is_fixed(thing.kind())
                && model.amount(thing).is_none()
                && !model[thing.kind()].is_record
                && scenario
                    .roster
                    .entry(thing)
                    .is_none_or(|(entry, number)| number > 0 && entry.names.len() < 2)
        };
        // One loaf on a shelf is as good as another, and a room as good as its building.
        let likeness = |arg: &Value| match arg.entity() {
            Some(place) if believed.eye.around().contains(&place) => (None, Value::NOTHING),
            Some(thing) if is_anonymous(thing) => {
                (Some(thing.kind()), beliefs.attribute(thing, model.core.holder))
            }
            _ => (None, *arg),
        };
        let (mut found, mut listed) = (Vec::new(), FxHashSet::default());
        let mut consider = |bindings: &mut Bindings| {
            let args = &bindings[..parameters.len()];
            if self.view.truth().fits(&action.signature, args)
                && args.iter().filter(|&&arg| arg == agent.into()).count() == 1
                && args[0]
                    .entity()
                    .is_some_and(|performer| model.may_perform(performer.kind(), Task::Action(id)))
                && habit.is_none_or(|habit| self.fits_patterns(habit, args))
                && beliefs.resolve(&action.effects, &mut args.into()).is_ok()
                && listed.insert(args.iter().map(likeness).collect::<Vec<_>>())
            {
                found.push(Values::from_slice(args));
            }
            GO_ON
        };
        let mut bindings: Bindings = smallvec::smallvec![Value::NOTHING; parameters.len()];
        bindings[me] = agent.into();
        let conditions: Vec<&Expr> = conditions.iter().collect();
        open.retain(|&(slot, kind)| {
            let named = habit.and_then(|habit| habit.args.get(slot)?.1);
            let named = named.filter(|thing| model.is_a(thing.kind(), kind));
            bindings[slot] = named.into();
            named.is_none()
        });
        let search =
            beliefs.each_match(&conditions, &open, &mut bindings, &mut { LOOKS }, &mut consider);
        let names = |args: &Values| {
            args.iter()
                .filter_map(|arg| arg.entity())
                .map(|thing| (model.amount(thing), self.name(thing)))
                .collect::<Vec<_>>()
        };
        found.sort_by_cached_key(|args| (self.remoteness(args), names(args)));
        let is_all = search.is_continue() && found.len() <= MOST_OF_ONE_ACTION;
        found.truncate(MOST_OF_ONE_ACTION);
        (found, is_all)
    }

    /// The deed alone, or for a walk, with the doors on the way. Nothing else is ever added.
    pub fn plan_choice(&self, id: ActionId, args: &[Value]) -> Option<Plan> {
        let (model, variables) = (self.view.model, &self.view.model[id].signature.parameters);
        if !matches!(model[id].travel, Some(Travel::To(_))) {
            return Some(Plan { steps: vec![Step::alone(id, args.into())], ..Plan::default() });
        }
        let steps = &[Call::new(Task::Action(id), as_arguments(variables))];
        let aim = Aim { variables, given: args, steps, wants: &[] };
        let plan = self.view.with_situation(self.mind, |situation| {
            planner::plan_ignoring_norms(situation, aim, Budget::EVERYDAY)
        });
        let is_a_walk = |step: &Step| step.action().is_some_and(|action| model[action].moves());
        plan.ok().filter(|plan| plan.steps.iter().all(is_a_walk))
    }
}
