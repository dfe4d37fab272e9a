//! What the player could do now, by its own beliefs. A choice is offered even if it breaks a norm.

use rustc_hash::FxHashSet;

use super::offering::{conditions_to_offer, favours, is_a_topic, is_choosable};
use super::player_view::PlayerView;
use crate::logic::{Bindings, Evaluator, GO_ON, STOP, Unbound};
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
/// How many of those who are elsewhere a whole menu offers to speak of, for one action.
const ABSENT_TOPICS: usize = 8;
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

/// Whether those of some conditions that do not turn on one variable can all hold.
fn could_hold(
    beliefs: Evaluator,
    conditions: &[&Expr],
    variable: Slot,
    open: &[Unbound],
    bindings: &mut Bindings,
) -> bool {
    let rest: Vec<&Expr> = conditions.iter().copied().filter(|it| !it.mentions(variable)).collect();
    beliefs.each_match(&rest, open, bindings, &mut { LOOKS }, &mut |_| STOP).is_break()
}

impl PlayerView<'_> {
    /// With a habit, it need have no deed that does not fit that.
    pub fn menu(&self, habit: Option<&Habit>) -> Menu {
        let (View { model, world, .. }, agent) = (self.view, self.mind.agent);
        let (believed, mut choices) = (self.view.beliefs(self.mind), self.answers());
        let beliefs = believed.evaluator();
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
        for (id, slot) in self.deeds().filter(|&(id, _)| is_wanted(id)) {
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

    /// Each action is searched with the other in its part, so that a crowd cuts none of them short.
    pub fn choices_with(&self, other: EntityId) -> Menu {
        let (model, agent) = (self.view.model, self.mind.agent);
        let involves = |choice: &Choice| {
            let asker = choice.request.and_then(|entry| self.view.request_behind(entry));
            asker.is_some_and(|(_, request, _)| request.asker.agent == other)
                || choice.deed.as_ref().is_some_and(|(_, args)| args.contains(&other.into()))
        };
        let mut menu = Menu { choices: self.answers(), cut_short: Vec::new() };
        menu.choices.retain(involves);
        if !self.replies.is_empty() || self.is_detained() {
            return menu;
        }
        let believed = self.view.beliefs(self.mind);
        for (id, me) in self.deeds() {
            let action = &model[id];
            let listeners = action.tells.iter().filter_map(|it| it.listener.as_ref()?.slot());
            let mut slots: Vec<Slot> =
                action.roles.iter().map(|role| role.slot).chain(listeners).collect();
            slots.retain(|&slot| {
                slot != me && model.is_a(other.kind(), action.signature.parameters[slot].kind)
            });
            slots.sort_unstable();
            slots.dedup();
            for slot in slots.into_iter().filter(|_| other != agent) {
                let mut args = vec![(Expr::all([]), None); slot + 1];
                args[slot].1 = Some(other);
                let habit = Habit {
                    is_repeated: false,
                    verb: Verb::Act,
                    action: Some(id),
                    args,
                    when: None,
                };
                let (ways, is_all) = self.ways_to_take(&believed, (id, me), &[], Some(&habit));
                menu.cut_short.extend((!is_all).then_some(id));
                for choice in ways.into_iter().map(|args| Choice::act(id, args)) {
                    menu.choices.extend((!menu.choices.contains(&choice)).then_some(choice));
                }
            }
        }
        menu
    }

    /// What can be said at a turn, and to each request.
    fn answers(&self) -> Vec<Choice> {
        let mut choices = self.replies.clone();
        for entry in self.mind.agenda.entries().iter().filter(|entry| entry.is_unanswered()) {
            let deed = entry.assignment().map(|assignment| (assignment.action, entry.args.clone()));
            let answer = |verb| Choice { verb, deed: deed.clone(), request: Some(entry.id) };
            choices.extend([Verb::Accept, Verb::Decline].map(answer));
        }
        choices
    }

    /// Each action that could be offered, with the player's position among its arguments.
    fn deeds(&self) -> impl Iterator<Item = (ActionId, Slot)> {
        let (model, kind) = (self.view.model, self.mind.agent.kind());
        let is_able = move |&id: &ActionId| model.may_perform(kind, Task::Action(id));
        let deeds = (0..model.actions.len()).map(ActionId::new).filter(is_able).map(|id| (id, 0));
        deeds.chain(favours(model)).filter(move |&(id, _)| is_choosable(model, id))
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
        let is_topic = |&slot: &Slot| is_a_topic(model, action, slot);
        let topics: Vec<Slot> = open.iter().map(|&(slot, _)| slot).filter(is_topic).collect();
        let knows_of = |thing| self.can_speak_of(believed, thing);
        let (mut found, mut listed) = (Vec::new(), FxHashSet::default());
        let mut consider = |found: &mut Vec<Values>, bindings: &mut Bindings| {
            let args = &bindings[..parameters.len()];
            if self.view.truth().fits(&action.signature, args)
                && args.iter().filter(|&&arg| arg == agent.into()).count() == 1
                && args[0]
                    .entity()
                    .is_some_and(|performer| model.may_perform(performer.kind(), Task::Action(id)))
                && habit.is_none_or(|habit| self.fits_patterns(habit, args))
                && topics.iter().filter_map(|&slot| args[slot].entity()).all(knows_of)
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
        let (looks, mut is_all) = (&mut { LOOKS }, true);
        let topic =
            open.iter().position(|(slot, _)| topics.contains(slot)).map(|at| open.remove(at));
        let mut search = |found: &mut Vec<Values>, bindings: &mut Bindings| {
            let consider = &mut |bindings: &mut Bindings| consider(found, bindings);
            beliefs.each_match(&conditions, &open, bindings, looks, consider)
        };
        let search = match topic {
            None => search(&mut found, &mut bindings),
            // With nobody to speak to, there is no need to go through the whole town.
            Some((slot, _)) if !could_hold(beliefs, &conditions, slot, &open, &mut bindings) => {
                GO_ON
            }
            Some((slot, kind)) => {
                let mut room = if habit.is_some() { MOST_OF_ONE_ACTION } else { ABSENT_TOPICS };
                self.topics(believed, kind).into_iter().try_for_each(|topic| {
                    let listed = found.len();
                    bindings[slot] = topic.thing.into();
                    search(&mut found, &mut bindings)?;
                    if habit.is_none() {
                        let mut deeds = found.split_off(listed);
                        let further = topics.iter().copied().filter(|&other| other != slot);
                        is_all &= self.keep_nearest_topics(believed, &mut deeds, further);
                        found.append(&mut deeds);
                    }
                    let taken = usize::from(!topic.is_in_sight && found.len() > listed);
                    if taken > room {
                        found.truncate(listed);
                        return STOP;
                    }
                    room -= taken;
                    GO_ON
                })
            }
        };
        let names = |args: &Values| {
            args.iter()
                .filter_map(|arg| arg.entity())
                .map(|thing| (model.amount(thing), self.name(thing)))
                .collect::<Vec<_>>()
        };
        found.sort_by_cached_key(|args| (self.remoteness(args), names(args)));
        is_all &= search.is_continue() && found.len() <= MOST_OF_ONE_ACTION;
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
