//! What an agent thinks that others believe, as a list.

use crate::logic::{Disclosure, Evaluator, Fact, GO_ON, Party, is_on_show};
use crate::model::*;
use crate::sim::mind::Mind;
use crate::sim::parts::Minds;
use crate::sim::present::Present;

pub struct Ascribed {
    /// Each is in the mind of the one before. The last has the belief.
    pub minds: Party,
    pub fact: Fact,
    pub value: Value,
    /// The agent believes otherwise.
    pub differs: bool,
    /// The first of `minds` does think so.
    pub is_right: bool,
}

fn without_repeats<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    items.for_each(|item| kept.extend((!kept.contains(&item)).then_some(item)));
    kept
}

/// The facts on which minds may differ, as far as an agent knows. The latest come first.
fn matters(present: Present, mind: &Mind) -> Vec<Fact> {
    let model = present.model;
    let is_of_note = |fact: &&Fact| match **fact {
        Fact::Attribute(thing, id) if id == model.core.holder => !model.is_agent(thing),
        Fact::Attribute(_, id) => model[id].is_told || is_on_show(model, fact),
        _ => is_on_show(model, fact),
    };
    let disclosed = mind.beliefs.disclosures().iter().rev();
    let disclosed = disclosed.filter(|it| it.teller.is_some() || is_of_note(&&it.fact));
    let remembered = mind.beliefs.facts(present.now).rev().map(|(fact, _)| fact).filter(is_of_note);
    without_repeats(disclosed.map(|disclosure| &disclosure.fact).chain(remembered).cloned())
}

/// Of each person whom the agent has in view or in mind: what they were seen to learn, and what they
/// have missed. Two minds deep, only where the one is thought to know the other to believe otherwise.
pub fn ascribed(present: Present, mind: &Mind, minds: &Minds) -> Vec<Ascribed> {
    let (model, agent, known) = (present.model, mind.agent, mind.beliefs.disclosures());
    let (beliefs, depth) = (present.beliefs(mind), model[agent.kind()].imagines);
    let (mine, mut all) = (beliefs.evaluator(), Vec::new());
    let facts = if depth == 0 { Vec::new() } else { matters(present, mind) };
    let mut people: Vec<EntityId> = known.iter().flat_map(|it| it.among.clone()).collect();
    let _ = mine.each_at(agent, model.family(model.core.agent), &mut |other| {
        people.push(other);
        GO_ON
    });
    people.retain(|&person| model.is_agent(person) && mine.facts.exists(person));
    people.sort_unstable();
    people.dedup();
    let values = |mind: Evaluator| facts.iter().map(|fact| mind.fact(fact)).collect::<Vec<_>>();
    let my_values = values(mine);
    let mut add = |chain: &[EntityId], position: usize, value| {
        let fact: &Fact = &facts[position];
        let really = |real| present.beliefs(real).evaluator().fact_in_minds(&chain[1..], fact);
        let (differs, is_right) =
            (value != my_values[position], minds.get(chain[0]).map(really) == Some(value));
        all.push((
            position,
            Ascribed { minds: chain.into(), fact: fact.clone(), value, differs, is_right },
        ));
    };
    for &person in people.iter().filter(|&&person| person != agent && !facts.is_empty()) {
        let theirs: Vec<&Disclosure> = known.iter().filter(|it| it.includes(person)).collect();
        let has_learnt = |position: usize| theirs.iter().any(|it| it.fact == facts[position]);
        let learnt: Vec<usize> =
            (0..facts.len()).filter(|&position| has_learnt(position)).collect();
        mine.in_mind_of(person, |mind| {
            let their_values = values(mind);
            for (position, &value) in their_values.iter().enumerate() {
                if learnt.contains(&position) || value != my_values[position] {
                    add(&[person], position, value);
                }
            }
            let company = theirs.iter().flat_map(|it| it.among.clone()).chain([agent]);
            let company = company.filter(|&other| model.is_agent(other));
            let company = without_repeats(company.filter(|&other| other != person && depth > 1));
            for other in company.into_iter().filter(|_| !learnt.is_empty()) {
                mind.in_mind_of(other, |inner| {
                    for &position in &learnt {
                        let value = inner.fact(&facts[position]);
                        let is_about_me = other == agent && value != my_values[position];
                        if is_about_me || value != their_values[position] {
                            add(&[person, other], position, value);
                        }
                    }
                });
            }
        });
    }
    all.sort_by_key(|(position, ascribed)| (*position, ascribed.minds.len()));
    all.into_iter().map(|(_, ascribed)| ascribed).collect()
}
