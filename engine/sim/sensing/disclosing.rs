//! Those who imagine minds take note of who else saw a change, and of who was told what.

use super::witnesses::{MOST_BYSTANDERS, onlookers};
use super::{Exposure, Omission, Senses, Witness};
use crate::logic::{Claim, Disclosure, Fact, Party, Update, is_on_show};
use crate::model::*;
use crate::sim::mind::{Glimpse, Knowledge, Mind, Origin};
use crate::sim::present::Present;
use crate::sim::scenario::is_memorable_attribute;

/// Among more than this, nobody keeps track of who has arrived.
const LARGEST_COMPANY: usize = 8;

/// Whether to see an action is to learn of a change, even if its thing is then out of sight.
fn is_given_away(model: &Model, fact: &Fact) -> bool {
    match *fact {
        Fact::Attribute(thing, id) => is_memorable_attribute(model, thing.kind(), id),
        Fact::Related(id, _) => model[id].is_secret || model[id].is_told,
        Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => false,
    }
}

/// Whether one look shows a fact to an agent.
fn is_in_view(present: Present, agent: EntityId, fact: &Fact) -> bool {
    let is_secret = matches!(*fact, Fact::Related(id, _) if present.model[id].is_secret);
    let mut things = fact.things().into_iter().filter_map(Value::entity);
    !is_secret && things.all(|thing| present.sees(agent, thing))
}

/// The facts in an agent's view on which it knows that minds may differ.
fn matters_in_view(present: Present, mind: &Mind) -> Vec<Fact> {
    let model = present.model;
    let is_of_a_person = |fact: &Fact| matches!(*fact, Fact::Attribute(thing, id) if id == model.core.holder && model.is_agent(thing));
    let disclosed = mind.beliefs.disclosures().iter().map(|disclosure| &disclosure.fact);
    let mut facts: Vec<Fact> = Vec::new();
    for fact in disclosed.chain(mind.beliefs.facts(present.now).map(|(fact, _)| fact)) {
        if is_on_show(model, fact)
            && !is_of_a_person(fact)
            && !facts.contains(fact)
            && is_in_view(present, mind.agent, fact)
        {
            facts.push(fact.clone());
        }
    }
    facts
}

impl Senses<'_> {
    pub fn note_disclosure(&mut self, agent: EntityId, disclosure: Disclosure) {
        let Present { model, now, .. } = self.present;
        let room = self.present.truth().attribute(agent, model.core.memory).number();
        let room = room.map_or(1, |room| (room.thousandths() / 1000).max(1) as usize);
        let Some(mind) = self.minds.get_mut(agent).filter(|_| disclosure.among[..] != [agent])
        else {
            return;
        };
        let lost = mind.beliefs.add_disclosure(model, disclosure, room);
        if let Some(omissions) = self.omissions.as_mut().filter(|traced| traced.agent == agent)
            && let Some(Disclosure { fact, value, .. }) = lost
        {
            omissions.note(Omission::WhoKnows { fact, value, room }, now);
        }
        if model.lookup.reads_other_minds {
            self.alert(agent);
        }
    }

    /// An action or a mishap has taken effect. An arrival shows the walker whatever is there.
    pub fn disclose(&mut self, id: ActionId, args: &[Value], updates: &[Update], cause: u64) {
        let present @ Present { model, world, now, .. } = self.present;
        let (Some(kinds), action) = (model.imaginers, &model[id]) else { return };
        let mut changed: Vec<Fact> = updates
            .iter()
            .filter_map(Update::fact)
            .filter(|fact| is_on_show(model, fact))
            .collect();
        let Some(exposure) =
            Exposure::of(present, id, args).filter(|_| action.moves() || !changed.is_empty())
        else {
            return;
        };
        let performer = Some(exposure.source).filter(|&source| model.is_agent(source));
        let mut keepers = onlookers(&exposure, kinds);
        keepers.extend(performer.filter(|performer| !keepers.contains(performer)));
        keepers.retain(|&keeper| model.imagines_minds(keeper));
        if keepers.is_empty() {
            return;
        }
        let mut all = onlookers(&exposure, model.family(model.core.agent));
        all.extend(performer);
        if action.moves() && !action.crosses && all.len() <= LARGEST_COMPANY {
            changed.push(Fact::Attribute(exposure.source, model.core.holder));
        }
        for keeper in keepers {
            let takes_part = |agent| action.role_of(agent, args).is_some();
            let is_noticed =
                takes_part(keeper) || performer.is_none_or(|it| present.sees(it, keeper));
            let others = all.iter().copied().filter(|&other| {
                other != keeper && (takes_part(other) || present.sees(keeper, other))
            });
            let company: Party = others.chain(is_noticed.then_some(keeper)).collect();
            let is_learnt =
                |fact: &&Fact| is_given_away(model, fact) || is_in_view(present, keeper, fact);
            let mut facts: Vec<Fact> = changed.iter().filter(is_learnt).cloned().collect();
            let witnessed: Vec<Glimpse> = facts.iter().cloned().map(Glimpse::Fact).collect();
            let Some(mind) = self.minds.get(keeper) else { continue };
            if action.moves() && company.iter().any(|&other| other != keeper) {
                facts.extend(matters_in_view(present, mind));
            }
            // Or it would go on taking them to be there, and to see all that it sees.
            let here = exposure
                .place
                .filter(|&place| !world.ground.is_street(place) && present.sees(keeper, place));
            let missing = here.map(|place| present.beliefs(mind).agents_missing_from(place));
            missing
                .into_iter()
                .flatten()
                .take(MOST_BYSTANDERS)
                .for_each(|gone| self.lose_track(keeper, gone));
            self.find_out(keeper, &witnessed, Some(cause));
            for (position, fact) in facts.into_iter().enumerate() {
                let is_shown = position < witnessed.len() && is_given_away(model, &fact);
                let sees = |&agent: &EntityId| is_shown || is_in_view(present, agent, &fact);
                let among = company.iter().copied().filter(sees).collect();
                let value = fact.read(world, now);
                self.note_disclosure(keeper, Disclosure::seen(fact, value, now, among));
            }
        }
    }

    /// Each of `told` is a fact, its value, and a listener, who `sees` if it knows who the teller is.
    pub(super) fn disclose_telling(
        &mut self,
        teller: Option<EntityId>,
        mut told: Vec<(Fact, Value, Witness)>,
    ) {
        let present @ Present { model, now, .. } = self.present;
        while let Some((fact, value, _)) =
            told.first().cloned().filter(|_| model.imaginers.is_some())
        {
            let alike = told.extract_if(.., |(other, its, _)| (&*other, *its) == (&fact, value));
            let mut listeners: Vec<EntityId> = alike
                .filter(|(.., witness)| witness.sees)
                .map(|(.., witness)| witness.agent)
                .collect();
            listeners.retain(|&listener| Some(listener) != teller);
            listeners.truncate(MOST_BYSTANDERS);
            for keeper in
                listeners.iter().copied().chain(teller).filter(|&it| model.imagines_minds(it))
            {
                let is_known =
                    |&other: &EntityId| listeners.len() == 1 || present.sees(keeper, other);
                let company: Party = listeners.iter().copied().filter(is_known).collect();
                let disclosure = match teller.zip(self.minds.get(keeper)) {
                    Some((teller, mind)) => {
                        let claim = Claim {
                            teller,
                            listener: None,
                            fact: fact.clone(),
                            value,
                            is_lie: false,
                        };
                        present.beliefs(mind).evaluator().disclosure_of(&claim, &company)
                    }
                    None => Some(Disclosure::seen(fact.clone(), value, now, company)),
                };
                disclosure.into_iter().for_each(|it| self.note_disclosure(keeper, it));
            }
        }
    }

    /// An agent takes something that it cannot see to have come about, as it does when it makes up its mind.
    pub fn suppose(&mut self, agent: EntityId, fact: Fact, value: Value) {
        // Ties and signs are read afresh each time, and never remembered.
        match fact {
            Fact::Related(id, _) if self.present.model[id].tie.is_some() => return,
            Fact::Offers(..) => return,
            Fact::Attribute(..) | Fact::Related(..) | Fact::Exists(_) | Fact::Position(_) => {}
        }
        let (observed, origin) = (self.present.now, Origin::Told(agent));
        self.hear(Some(agent), agent, fact, Knowledge { value, observed, origin, cause: None });
    }
}
