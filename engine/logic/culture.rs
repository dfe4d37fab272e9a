//! What layers say of a thing, which groups an agent is in, and which norms an action touches.

use super::{Bindings, Evaluator};
use crate::base::{MINUTE, Millis, Number};
use crate::model::*;

impl<'a> Evaluator<'a> {
    /// An agent has only its own tag. Any other thing with no tag takes its container's, and failing
    /// that the ground's. While a layer is switched off, only agents have a value in it.
    pub fn annotation(&self, thing: EntityId, layer: AttributeId) -> Value {
        let tag = |thing| Some(self.attribute(thing, layer)).filter(|&tag| tag != Value::NOTHING);
        if self.model.is_agent(thing) {
            return tag(thing).into();
        }
        let inherited =
            self.outwards(thing).filter(|&outer| !self.model.is_agent(outer)).find_map(tag);
        inherited
            .or_else(|| Some(self.facts.painted(layer, self.position(thing)?)))
            .filter(|_| self.reads_layer(layer))
            .into()
    }

    fn reads_layer(&self, layer: AttributeId) -> bool {
        self.reads_all_layers || self.facts.is_switched_on(layer)
    }

    /// The groups that an agent's kind and tags do not rule out.
    pub fn candidate_groups(&self, agent: EntityId) -> GroupSet {
        let lookup = &self.model.lookup;
        let allowed = |(layer, by_word): &(AttributeId, Vec<GroupSet>)| {
            let word = self.annotation(agent, *layer).word();
            by_word[word.map_or(usize::MAX, WordId::index).min(by_word.len() - 1)]
        };
        let by_kind = lookup.groups_by_kind[agent.kind().index()];
        lookup.groups_by_tag.iter().fold(by_kind, |groups, tags| groups & allowed(tags))
    }

    /// For one of the agent's candidate groups.
    fn is_member(&self, agent: EntityId, index: usize) -> bool {
        self.model.lookup.picky_groups & group_bit(index) == 0
            || self.is_in(agent, &self.model.groups[index])
    }

    /// The first answer that `says` gives for one of an agent's groups, in order of precedence.
    pub fn ruling<T>(
        &self,
        agent: EntityId,
        says: impl Fn(usize, &'a Group) -> Option<T>,
    ) -> Option<T> {
        self.ruling_among(agent, self.candidate_groups(agent), says)
    }

    /// The same, for one who has its `candidate_groups` at hand.
    pub fn ruling_among<T>(
        &self,
        agent: EntityId,
        candidates: GroupSet,
        says: impl Fn(usize, &'a Group) -> Option<T>,
    ) -> Option<T> {
        let mut index = next_group(candidates, 0);
        while let Some(group) = self.model.groups.get(index) {
            if let Some(answer) = says(index, group).filter(|_| self.is_member(agent, index)) {
                return Some(answer);
            }
            index = next_group(candidates, index + 1);
        }
        None
    }

    pub fn is_in(&self, agent: EntityId, group: &Group) -> bool {
        self.holds(&group.members, &mut Bindings::from_slice(&[agent.into()]))
    }

    /// Positions among the model's groups.
    pub fn groups_of(&self, agent: EntityId) -> std::sync::Arc<[usize]> {
        let groups = self.model.groups.iter().enumerate();
        groups.filter(|(_, group)| self.is_in(agent, group)).map(|(index, _)| index).collect()
    }

    /// How a value seems to an agent. A stance of one of its groups decides. With no stance, a value
    /// is friendly if it lies above or below the agent's own tag in the layer's tree.
    pub fn reading(&self, agent: EntityId, layer: &Layer, value: Value) -> Reading {
        self.reading_among(agent, self.candidate_groups(agent), layer, value)
    }

    fn reading_among(
        &self,
        agent: EntityId,
        candidates: GroupSet,
        layer: &Layer,
        value: Value,
    ) -> Reading {
        let Some(value) = value.word().filter(|_| self.reads_layer(layer.attribute)) else {
            return Reading::Unknown;
        };
        let applies = |&&(attribute, word, _): &&(AttributeId, WordId, Reading)| {
            attribute == layer.attribute && layer.is_within(value, word)
        };
        if let Some(stance) =
            self.ruling_among(agent, candidates, |_, group| group.stances.iter().rfind(applies))
        {
            return stance.2;
        }
        let agents_tag = self.attribute(agent, layer.attribute).word();
        let is_same_branch = agents_tag.is_some_and(|agents_tag| {
            layer.is_within(value, agents_tag) || layer.is_within(agents_tag, value)
        });
        if is_same_branch { Reading::Friendly } else { Reading::Unknown }
    }

    /// Each layer's value on a thing. The street is read where the agent stands on it.
    pub fn annotations(
        &self,
        agent: EntityId,
        thing: EntityId,
    ) -> impl Iterator<Item = (&'a Layer, Value)> {
        let underfoot =
            (thing == self.model.core.outdoors()).then(|| self.position(agent)).flatten();
        // A place that stands on its own has one position for all the layers.
        let is_alone = self.model.is_place(thing) && self.outwards(thing).nth(1).is_none();
        let site = is_alone.then(|| self.facts.position(thing, self.now)).flatten();
        self.model.layers.iter().map(move |layer| {
            let id = layer.attribute;
            let value = match (underfoot, site) {
                (Some(point), _) => self.facts.painted(id, point),
                (_, Some(point)) if self.reads_layer(id) => match self.attribute(thing, id) {
                    Value::NOTHING => self.facts.painted(id, point),
                    tag => tag,
                },
                _ => self.annotation(thing, id),
            };
            (layer, value)
        })
    }

    pub fn readings(&self, agent: EntityId, thing: EntityId) -> impl Iterator<Item = Reading> {
        self.readings_among(agent, self.candidate_groups(agent), thing)
    }

    pub fn readings_among(
        &self,
        agent: EntityId,
        candidates: GroupSet,
        thing: EntityId,
    ) -> impl Iterator<Item = Reading> {
        self.annotations(agent, thing)
            .map(move |(layer, value)| self.reading_among(agent, candidates, layer, value))
    }

    /// By how much an agent's groups multiply a goal's priority.
    pub fn weight(&self, agent: EntityId, goal: GoalId) -> Number {
        let given = |_, group: &Group| {
            group
                .weights
                .iter()
                .find(|(weighted, ..)| *weighted == goal)
                .map(|&(_, weight, _)| weight)
        };
        if self.may_have(agent, goal) {
            self.ruling(agent, given).unwrap_or(Number::ONE)
        } else {
            Number::ZERO
        }
    }

    pub fn may_have(&self, agent: EntityId, goal: GoalId) -> bool {
        self.model[goal].only_for.as_ref().is_none_or(|condition| {
            self.holds(condition, &mut Bindings::from_slice(&[agent.into()]))
        })
    }

    pub fn keeps(&self, agent: EntityId, norm: NormId) -> bool {
        let (norm, bindings) = (&self.model[norm], &mut Bindings::from_slice(&[agent.into()]));
        self.model.is_a(agent.kind(), norm.kind()) && self.holds(&norm.keepers, bindings)
    }

    /// Whether someone would mind a breach by this agent.
    pub fn is_held_to(&self, agent: EntityId, norm: NormId) -> bool {
        self.model[norm].judges_anyone || self.keeps(agent, norm)
    }

    pub fn takes_offence(&self, agent: EntityId, norm: NormId) -> bool {
        let (kind, condition) = &self.model[norm].judges;
        self.model.is_a(agent.kind(), *kind)
            && self.holds(condition, &mut Bindings::from_slice(&[agent.into()]))
    }

    /// The places that an action would take its performer into, innermost first. To run somewhere,
    /// to carry something there or to climb in is also to go there, and a room is in its building.
    fn places_entered(&self, action: &Action, args: &[Value]) -> Option<Values> {
        let destination = match (&action.travel, action.effects.last().map(|effect| &effect.change))
        {
            (Some(Travel::To(place)), _) => place,
            (_, Some(Change::Set { value, .. })) if action.crosses => value,
            _ => return None,
        };
        let (walker, places) = (
            args[0].entity()?,
            self.outwards(self.entity(destination, &mut Bindings::from_slice(args))?),
        );
        Some(places.take_while(|&place| !self.is_at(walker, place)).map(Value::from).collect())
    }

    /// The norms that bear on an action here and now, whoever keeps them, with their arguments.
    /// They come in the order of the performer's lots.
    pub fn norms_on(&self, action: ActionId, args: &[Value]) -> Vec<(NormId, Values)> {
        self.chosen_norms_on(action, args, |_, _| true)
    }

    /// `is_chosen` is asked before a norm's `when`, which may look round a whole crowd.
    fn chosen_norms_on(
        &self,
        action: ActionId,
        args: &[Value],
        is_chosen: impl Fn(NormId, &[Value]) -> bool,
    ) -> Vec<(NormId, Values)> {
        let (model, mut found) = (self.model, Vec::new());
        let places_entered = std::cell::LazyCell::new(|| {
            self.places_entered(&model[action], args).unwrap_or_default()
        });
        // A norm that replaces an action must not be triggered by its own replacement.
        let is_exempt = |norm: &Norm| norm.timing == Timing::Instead && norm.requires.names(action);
        for &id in model.lookup.norms[action.index()].iter().filter(|&&id| !is_exempt(&model[id])) {
            let (norm, parameters) = (&model[id], &model[id].signature.parameters);
            let fits = |bound: &Values| {
                let kinds_fit = bound.iter().zip(parameters).all(|(arg, parameter)| {
                    arg.entity().is_some_and(|arg| model.is_a(arg.kind(), parameter.kind))
                });
                kinds_fit
                    && is_chosen(id, bound)
                    && self.holds(&norm.when, &mut Bindings::from_slice(bound))
            };
            for upon in &norm.triggers {
                let bind = |happened: &[Value]| {
                    upon.bind(happened, smallvec::smallvec![Value::NOTHING; parameters.len()])
                        .filter(fits)
                };
                let bound = match upon.action {
                    _ if upon.action != model.core.go => {
                        (upon.action == action).then(|| bind(args)).flatten()
                    }
                    // A required manner of walking cannot replace the crossing of a door.
                    _ if norm.timing == Timing::Instead && model[action].crosses => None,
                    _ => places_entered.iter().find_map(|&place| bind(&[args[0], place])),
                };
                found.extend(bound.map(|bound| (id, bound)));
            }
        }
        if let Some(performer) =
            args.first().and_then(|first| first.entity()).filter(|_| found.len() > 1)
        {
            found.sort_by_key(|&(id, _)| {
                self.tie_break_rule(performer, &model[id].signature.name, &[])
            });
        }
        found
    }

    /// The norms on an action that apply to `agent`, and that it keeps.
    #[inline]
    pub fn kept_norms_on(
        &self,
        agent: EntityId,
        action: ActionId,
        args: &[Value],
    ) -> Vec<(NormId, Values)> {
        if self.model.lookup.norms[action.index()].is_empty() {
            return Vec::new();
        }
        let mut norms = self.chosen_norms_on(action, args, |norm, bound| {
            bound[0] == agent.into() && self.keeps(agent, norm)
        });
        if !self.model.lookup.lying_norms.is_empty() {
            let broken = self.norms_against_lies_in(agent, action, args).into_iter();
            norms.extend(broken.filter(|&(norm, _)| self.keeps(agent, norm)));
        }
        norms
    }

    fn norms_against_going(&self) -> impl Iterator<Item = NormId> {
        let model = self.model;
        let norms = model.lookup.norms[model.core.go.index()].iter().copied();
        norms.filter(move |&norm| model[norm].timing == Timing::Never)
    }

    #[inline]
    pub fn has_forbidden_places(&self) -> bool {
        self.norms_against_going().next().is_some()
    }

    /// Whether an agent keeps some norm that forbids going somewhere.
    #[inline]
    pub fn minds_where_it_goes(&self, agent: EntityId) -> bool {
        self.norms_against_going().any(|norm| self.keeps(agent, norm))
    }

    /// The norms, whoever keeps them, that forbid a walker to pass from one place into another.
    /// Those about its destination, or about going at all, are the walk's own, and are left out.
    pub fn norms_on_passing(
        &self,
        walker: EntityId,
        [from, into]: [EntityId; 2],
        destination: Option<EntityId>,
    ) -> Vec<(NormId, Values)> {
        let (model, mut found) = (self.model, Vec::new());
        let is_new = |&place: &EntityId| {
            !self.is_at(from, place) && destination.is_none_or(|end| !self.is_at(end, place))
        };
        for id in self.norms_against_going() {
            let (norm, street) = (&model[id], model.core.outdoors());
            // Every walk takes the street, so a norm about any place means it only if it names it.
            let is_meant = |&place: &EntityId| {
                place != street
                    || norm.when.contains(&mut |part| part.as_constant() == Some(street.into()))
            };
            let names_a_place =
                |upon: &&Upon| upon.action == model.core.go && upon.slots[1].is_some();
            for upon in norm.triggers.iter().filter(names_a_place) {
                let bind = |place: EntityId| {
                    let blank =
                        smallvec::smallvec![Value::NOTHING; norm.signature.parameters.len()];
                    upon.bind(&[walker.into(), place.into()], blank).filter(|bound| {
                        self.fits(&norm.signature, bound)
                            && self.holds(&norm.when, &mut bound[..].into())
                    })
                };
                let bound = self.outwards(into).filter(is_meant).filter(is_new).find_map(bind);
                found.extend(bound.map(|bound| (id, bound)));
            }
        }
        found
    }

    /// Those of them that the walker keeps.
    pub fn trespasses(
        &self,
        walker: EntityId,
        passing: [EntityId; 2],
        destination: Option<EntityId>,
    ) -> Vec<(NormId, Values)> {
        let mut norms = self.norms_on_passing(walker, passing, destination);
        norms.retain(|(norm, bound)| bound[0] == walker.into() && self.keeps(walker, *norm));
        norms
    }

    /// How many millimetres a walker would go to be spared those: a minute's worth for each point
    /// of offence.
    pub fn toll(
        &self,
        walker: EntityId,
        passing: [EntityId; 2],
        destination: Option<EntityId>,
        speed: Number,
    ) -> i64 {
        let millis = self.offence_as_time(&self.trespasses(walker, passing, destination));
        (millis.saturating_mul(speed.0.max(0)) / Number::SCALE).min(1 << 40)
    }

    /// A point of offence weighs as much as a minute.
    pub fn offence_as_time(&self, breaches: &[(NormId, Values)]) -> Millis {
        let points = breaches.iter().map(|&(norm, _)| self.model[norm].offence.thousandths());
        points.map(|points| points.clamp(0, 1 << 30) * (MINUTE / 1000)).sum()
    }

    /// Whether an action is one of those that will do for a stage of what a norm requires.
    pub fn fulfils(
        &self,
        stage: &[RequiredStep],
        bound: &[Value],
        action: ActionId,
        args: &[Value],
    ) -> bool {
        let is_open = |arg: &Expr| arg.slot().is_some_and(|slot| slot >= bound.len());
        stage.iter().filter(|step| step.action == action).any(|step| {
            step.call.args.iter().zip(args).all(|(required, &arg)| {
                is_open(required) || self.value(required, &mut Bindings::from_slice(bound)) == arg
            })
        })
    }

    /// Whether a norm requires a state of things, and it is so.
    pub fn is_as_required(&self, norm: NormId, bound: &[Value]) -> bool {
        let state = self.model[norm].requires.state.as_ref();
        state.is_some_and(|state| self.holds(&state.condition, &mut Bindings::from_slice(bound)))
    }
}
