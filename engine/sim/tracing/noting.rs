//! What the town calls as it decides.

use super::*;
use crate::logic::Update;
use crate::planner::{Failure, LeftOut, Plan, Snag, UnmetNeed};
use crate::sim::deliberation::VenueValue;
use crate::sim::mind::{Entry, EntryId, Mind, STEPS_IN_VIEW};

use crate::sim::sensing::{Exposure, MOST_BYSTANDERS, Witness, witnesses};

impl<'a> Tracer<'a> {
    /// An entry and its mind, if they are the traced agent's.
    fn traced(&self, id: EntryId) -> Option<(&'a Mind, &'a Entry)> {
        self.view.minds.with_entry(id).filter(|_| id.agent == self.trace.agent)
    }

    pub fn note(&mut self, id: EntryId, thought: Thought) {
        if let Some((_, entry)) = self.traced(id) {
            let (rule, args) = (entry.signature(self.view.model).clone(), entry.args.clone());
            self.trace.notes.push(Note {
                time: self.view.now,
                entry: id.serial,
                rule,
                args,
                thought,
            });
        }
    }

    pub fn rival(&self, id: EntryId) -> Option<Rival> {
        let entry = self.view.minds.entry(id)?;
        Some(Rival {
            rule: entry.signature(self.view.model).clone(),
            args: entry.execution.as_ref().map_or(&entry.args, |plan| &plan.given).clone(),
            value: entry.turn.map(|turn| turn.value),
        })
    }

    /// An entry was worth `value`, and had to beat `bar` to take the lead.
    pub fn note_outranked(&mut self, id: EntryId, value: Number, leader: EntryId, bar: Number) {
        if let Some(rival) = self.rival(leader) {
            self.note(id, Thought::Outranked { value, by: Rival { value: Some(bar), ..rival } });
        }
    }

    pub fn note_giving_way(&mut self, id: EntryId, to: EntryId) {
        if let Some(rival) = self.rival(to) {
            self.note(id, Thought::GaveWay(rival));
        }
    }

    /// Why each goal that the traced agent could have, and does not, has not arisen.
    pub fn note_dormant_goals(&mut self, agent: EntityId) {
        let View { model, now, minds, .. } = self.view;
        let Some(mind) = minds.get(agent).filter(|_| agent == self.trace.agent) else { return };
        for (index, goal) in model.goals.iter().enumerate() {
            let id = GoalId::new(index);
            if !model.is_a(agent.kind(), goal.signature.parameters[0].kind)
                || mind.agenda.has_goal(id)
            {
                continue;
            }
            let rests = &mind.agenda.rests;
            let thought = match rests.of_whole_goal(id, now) {
                Some(until) => Thought::Resting(until),
                None => match self.unmet_conditions(mind, goal) {
                    unmet if unmet.is_empty() => match rests.first_for_things(id, now) {
                        Some(until) => Thought::Resting(until),
                        None => continue,
                    },
                    unmet => Thought::Dormant(unmet),
                },
            };
            self.note_on_goal(agent, id, thought);
        }
    }

    /// A note on a goal as a whole, and not on one entry of it.
    pub fn note_on_goal(&mut self, agent: EntityId, goal: GoalId, thought: Thought) {
        if agent == self.trace.agent {
            let rule = self.view.model[goal].signature.clone();
            let args = Values::from_slice(&[agent.into()]);
            self.trace.notes.push(Note { time: self.view.now, entry: 0, rule, args, thought });
        }
    }

    /// For anyone, since a chain of causes runs through other people.
    pub fn note_arising(&mut self, id: EntryId) {
        if let Some((mind, entry)) = self.view.minds.with_entry(id)
            && let Some(goal) = entry.goal()
        {
            let motive = self.motive(mind, &self.view.model[goal], &entry.args);
            self.note(id, Thought::Arose(motive.clone()));
            self.trace.arisen.insert((id.agent, id.serial), motive);
        }
    }

    pub fn note_taking_up(&mut self, id: EntryId, happening: u64) {
        let motive = self.trace.arisen.remove(&(id.agent, id.serial));
        self.trace.motives.extend(motive.map(|motive| (happening, motive)));
    }

    pub fn note_weighing(&mut self, id: EntryId, values: Vec<VenueValue>) {
        if let Some((mind, entry)) = self.traced(id).filter(|_| !values.is_empty())
            && let Some(goal) = entry.goal()
        {
            let scores = values.into_iter().map(|value| self.score(mind, goal, value)).collect();
            self.note(id, Thought::Weighed(scores));
        }
    }

    fn score(&self, mind: &Mind, goal: GoalId, weighed: VenueValue) -> Score {
        let (model, agent, believed) =
            (self.view.model, mind.agent, self.view.present().beliefs(mind));
        let (VenueValue { venue, priority, value, remarks }, beliefs) =
            (weighed, believed.evaluator());
        let weight = model.groups.iter().enumerate().find_map(|(index, group)| {
            let &(_, factor, span) =
                group.weights.iter().find(|&&(weighted, ..)| weighted == goal)?;
            beliefs.is_in(agent, group).then_some((factor, index, span))
        });
        let layers = venue.into_iter().flat_map(|venue| beliefs.annotations(agent, venue));
        let readings = layers
            .map(|(layer, word)| (layer.attribute, word, beliefs.reading(agent, layer, word)))
            .collect();
        let priority_span = model[goal].priority_span.unwrap_or(model[goal].signature.span);
        Score { venue, priority, priority_span, weight, value, readings, remarks }
    }

    /// With no failure, there was a plan, and it broke a norm. `told` is the reason that the story gives.
    pub fn note_no_plan(&mut self, id: EntryId, failure: Option<&Failure>, told: Option<&Reason>) {
        let Some((mind, _)) = self.traced(id) else { return };
        let given = told.cloned().map(Box::new);
        let Some(Failure { verdict, obstacles, nodes, no_scheme }) = failure else {
            let norm = told.map(|reason| (None, reason.clone(), Vec::new()));
            return self.note(id, Thought::NoPlan(None, norm.into_iter().collect(), given));
        };
        if *verdict == Verdict::OutOfBudget && no_scheme.is_none() {
            self.note(id, Thought::Bounded(Bound::Nodes(*nodes)));
        }
        let chain = obstacles.first().map_or(&[][..], |obstacle| &obstacle.chain);
        if let Some(Snag::Futile(action)) = obstacles.first().and_then(|obstacle| obstacle.snag)
            && let rebuffs = mind.agenda.rebuffs(self.view.now)
            && let Some(rebuff) = rebuffs.filter(|rebuff| rebuff.action == action).last()
        {
            self.note(id, Thought::Rebuffed(action, rebuff.other, rebuff.until));
            if told.is_none() {
                return;
            }
        }
        let beliefs = self.view.present().beliefs(mind);
        let link = |UnmetNeed { needed_by, need, bindings }: &UnmetNeed| {
            let reason = Reason::new(beliefs.evaluator(), need, bindings.clone());
            (*needed_by, reason, self.grounds(mind, &need.condition, bindings))
        };
        let links = chain.iter().map(link).collect();
        self.note(id, Thought::NoPlan(Some(*verdict), links, given));
    }

    pub fn note_bounds_on_plan(&mut self, id: EntryId, plan: &Plan) {
        let LeftOut { things_of, other_plans, trimming, no_scheme: _ } = plan.left_out;
        let bounds = [
            things_of.map(Bound::Candidates),
            other_plans.then_some(Bound::CheaperPlans),
            trimming.then_some(Bound::Trimming),
            (plan.steps.len() > STEPS_IN_VIEW).then_some(Bound::StepsInView(STEPS_IN_VIEW)),
        ];
        bounds.into_iter().flatten().for_each(|bound| self.note(id, Thought::Bounded(bound)));
    }

    pub fn note_calls(&mut self, calls: Vec<HookCall>) {
        let time = self.view.now;
        self.trace.calls.extend(calls.into_iter().map(|call| TracedCall { time, call }));
    }

    pub fn note_changes(&mut self, updates: &[Update], happening: u64) {
        let holder = self.view.model.core.holder;
        let fact = |update: &Update| match *update {
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute))
            }
            Update::Relate { relation, ref args, .. } => {
                Some(Fact::Related(relation, args.clone()))
            }
            Update::Afford { entity, affordance, .. } => Some(Fact::Offers(entity, affordance)),
            Update::Remove(entity) => Some(Fact::Attribute(entity, holder)),
            Update::Tie { .. } | Update::Create { .. } => None,
        };
        self.trace.changes.extend(updates.iter().filter_map(fact).map(|fact| (fact, happening)));
    }

    /// Who sees a breach of the traced agent's. `is_bounded` says that some keepers are left out.
    pub fn note_judges(
        &mut self,
        norm: NormId,
        bound: &[Value],
        judges: &[EntityId],
        is_bounded: bool,
        breach: u64,
    ) {
        let View { model, now, policy, .. } = self.view;
        let exposure = Exposure::of(self.view.present(), model.core.go, bound);
        let Some(exposure) = exposure.filter(|_| bound[0] == self.trace.agent.into()) else {
            return;
        };
        let others = witnesses(&exposure, policy, None, false).into_iter().map(|other| other.agent);
        let all = judges.iter().copied().chain(others.filter(|other| !judges.contains(other)));
        self.trace.judges.extend(all.map(|witness| (breach, witness)));
        if is_bounded {
            let (rule, thought) =
                (model[norm].signature.clone(), Thought::Bounded(Bound::Judges(MOST_BYSTANDERS)));
            self.trace.notes.push(Note { time: now, entry: 0, rule, args: bound.into(), thought });
        }
    }

    /// `known` has the witnesses, if the town has had a reason of its own to find them.
    pub fn note_onlookers(
        &mut self,
        action: ActionId,
        args: &[Value],
        known: Option<&[Witness]>,
        happening: u64,
    ) {
        let (view, agent, truth) = (&self.view, self.trace.agent, self.view.truth());
        let source = args.first().and_then(|first| first.entity());
        let Some((source, exposure)) = source.zip(Exposure::of(view.present(), action, args))
        else {
            return;
        };
        let all = known
            .map_or_else(|| witnesses(&exposure, view.policy, None, false), <[Witness]>::to_vec);
        let is_crowded_out = known.is_some()
            && all.len() >= MOST_BYSTANDERS
            && all.iter().all(|witness| witness.agent != agent)
            && exposure.witness(agent).is_some();
        let crowded_out = is_crowded_out.then_some(Missed::CrowdedOut(MOST_BYSTANDERS));
        let those = |sees| {
            all.iter().filter(|witness| witness.sees == sees).map(|witness| witness.agent).collect()
        };
        let earshot = view.model[action].heard_within.as_ref();
        let onlookers = Onlookers {
            saw: those(true),
            heard: those(false),
            earshot: earshot.and_then(|range| truth.number(range, &mut Bindings::from_slice(args))),
            place: truth.place_of(agent),
            distance: truth.distance(agent, source),
            doing: view.minds.doing(agent),
            missed: exposure.dulled_by(agent).map(Missed::Dulled).or(crowded_out),
        };
        self.trace.scenes.push((happening, onlookers));
    }
}
