//! What the town calls as it decides. With no trace, each returns at once.

use super::*;
use crate::logic::{Evaluator, Update};
use crate::planner::Failure;
use crate::sim::mind::EntryId;
use crate::sim::{Town, sensing::Witness};

impl Town {
    pub(in crate::sim) fn is_traced(&self, agent: EntityId) -> bool {
        self.trace.as_ref().is_some_and(|own| own.agent == agent)
    }

    pub(in crate::sim) fn note(
        &mut self,
        job: EntryId,
        thought: impl FnOnce(&Self) -> Option<Thought>,
    ) -> Option<()> {
        let own = self.is_traced(job.agent).then(|| self.entry(job))??;
        let (rule, args) = (own.signature(&self.model).clone(), own.args.clone());
        let note = Note { time: self.now, entry: job.serial, rule, args, thought: thought(self)? };
        self.trace.as_mut()?.notes.push(note);
        Some(())
    }

    pub(in crate::sim) fn rival(&self, job: EntryId) -> Option<Rival> {
        let own = self.entry(job)?;
        let args = own.course.as_ref().map_or(&own.args, |own| &own.given).clone();
        Some(Rival {
            rule: own.signature(&self.model).clone(),
            args,
            value: own.turn.map(|own| own.value),
        })
    }

    /// Why each goal that the traced agent could have, and does not, has not arisen.
    pub fn note_dormant_goals(&mut self, agent: EntityId) -> Option<()> {
        let (mind, now) = (self.is_traced(agent).then(|| self.mind(agent))??, self.now);
        let note = |(index, goal): (usize, &Goal)| {
            let id = GoalId::new(index);
            let could_have = self.model.is_a(agent.kind(), goal.signature.parameters[0].kind);
            (could_have && mind.queue.iter().all(|own| own.goal() != Some(id))).then_some(())?;
            let thought = match mind.resting.iter().find(|own| own.0 == id && own.1 > now) {
                Some(own) => Thought::Resting(own.1),
                None => {
                    Thought::Dormant(Some(self.blocks(mind, goal)).filter(|own| !own.is_empty())?)
                }
            };
            let (rule, args) = (goal.signature.clone(), Values::from_slice(&[agent.into()]));
            Some(Note { time: now, entry: 0, rule, args, thought })
        };
        let notes: Vec<Note> = self.model.goals.iter().enumerate().filter_map(note).collect();
        self.trace.as_mut()?.notes.extend(notes);
        Some(())
    }

    /// For anyone, since a chain of causes runs through other people.
    pub(in crate::sim) fn note_arising(&mut self, job: EntryId) -> Option<()> {
        let own = self.trace.as_ref().and_then(|_| self.entry(job))?;
        let motive = self.motive(self.mind(job.agent)?, &self.model[own.goal()?], &own.args);
        self.note(job, |_| Some(Thought::Arose(motive.clone())));
        self.trace.as_mut()?.arisen.insert((job.agent, job.serial), motive);
        Some(())
    }

    pub(in crate::sim) fn note_taking_up(&mut self, job: EntryId, record: u64) -> Option<()> {
        let trace = self.trace.as_mut()?;
        trace.motives.push((record, trace.arisen.remove(&(job.agent, job.serial))?));
        Some(())
    }

    pub(in crate::sim) fn score(
        beliefs: Evaluator,
        agent: EntityId,
        goal: GoalId,
        venue: Option<EntityId>,
        [priority, value]: [Number; 2],
        remarks: Vec<Remark>,
    ) -> Score {
        let model = beliefs.model;
        let weight = model.groups.iter().enumerate().find_map(|(index, group)| {
            let own =
                group.weights.iter().find(|own| own.0 == goal && beliefs.is_in(agent, group))?;
            Some((own.1, index, own.2))
        });
        let layers = venue.into_iter().flat_map(|own| beliefs.annotations(agent, own));
        let readings =
            layers.map(|(layer, own)| (layer.attribute, own, beliefs.reading(agent, layer, own)));
        let priority_span = model[goal].priority_span.unwrap_or(model[goal].signature.span);
        Score {
            venue,
            priority,
            priority_span,
            weight,
            value,
            readings: readings.collect(),
            remarks,
        }
    }

    /// `told` is the reason that the story gives.
    pub(in crate::sim) fn no_plan(
        &self,
        agent: EntityId,
        failure: Option<&Failure>,
        told: Option<&Reason>,
    ) -> Option<Thought> {
        let mind = self.mind(agent)?;
        let obstacles = failure.map_or(&[][..], |own| &own.obstacles);
        let is_told = |own: &&crate::planner::Obstacle| {
            own.chain.iter().any(|own| told.is_some_and(|told| told.need.span == own.need.span))
        };
        let chain =
            obstacles.iter().find(is_told).or(obstacles.first()).map_or(&[][..], |own| &own.chain);
        if let Some(&(action, other, until)) = mind
            .rebuffs
            .last()
            .filter(|own| own.2 > self.now && chain.is_empty() && failure.is_some())
        {
            return Some(Thought::Rebuffed(action, other, until));
        }
        let link = |own: &crate::planner::UnmetNeed| {
            let reason =
                Reason::new(self.outlook(mind).evaluator(), &own.need, own.bindings.clone());
            (own.needed_by, reason, self.grounds(mind, &own.need.condition, &own.bindings))
        };
        let scruple = told.filter(|_| failure.is_none()).map(|own| (None, own.clone(), Vec::new()));
        Some(Thought::NoPlan(
            failure.map(|own| own.verdict),
            chain.iter().map(link).chain(scruple).collect(),
        ))
    }

    pub(in crate::sim) fn note_changes(&mut self, updates: &[Update], record: u64) -> Option<()> {
        let (trace, holder) = (self.trace.as_mut()?, self.model.core.holder);
        let fact = |update: &Update| match *update {
            Update::Set { entity, attribute, .. } | Update::Add { entity, attribute, .. } => {
                Some(Fact::Attribute(entity, attribute))
            }
            Update::Relate { relation, ref args, .. } => {
                Some(Fact::Related(relation, args.clone()))
            }
            Update::Afford { entity, affordance, .. } => Some(Fact::Offers(entity, affordance)),
            Update::Remove(entity) => Some(Fact::Attribute(entity, holder)),
            Update::Create { .. } => None,
        };
        trace.changes.extend(updates.iter().filter_map(fact).map(|own| (own, record)));
        Some(())
    }

    /// `known` has the witnesses, if the town has had a reason of its own to find them.
    pub(in crate::sim) fn note_onlookers(
        &mut self,
        id: ActionId,
        args: &[Value],
        known: Option<&[Witness]>,
        record: u64,
    ) -> Option<()> {
        let (agent, action) = (self.trace.as_ref()?.agent, &self.model[id]);
        let witnesses = known.map_or_else(|| self.witnesses(id, args), <[Witness]>::to_vec);
        let (truth, source) = (self.world.evaluator(self.now), args.first()?.entity()?);
        let those =
            |sees| witnesses.iter().filter(|own| own.sees == sees).map(|own| own.agent).collect();
        let onlookers = Onlookers {
            saw: those(true),
            heard: those(false),
            earshot: action
                .heard_within
                .as_ref()
                .and_then(|own| truth.number(own, &mut Bindings::from_slice(args))),
            place: truth.place_of(agent),
            distance: truth.distance(agent, source),
            doing: self.doing(agent),
        };
        self.trace.as_mut()?.scenes.push((record, onlookers));
        Some(())
    }
}
