//! All that the viewer tells of one thing or person. Asking changes nothing.

use super::{Belief, EntryState, Simulation};
use crate::base::{Hours, Number, Time};
use crate::logic::{Facts, GO_ON};
use crate::model::*;
use crate::narrate::Narrator;
use crate::sim::EntryView;

pub(crate) struct Dossier {
    pub name: String,
    pub kind: String,
    /// A layer, its value, and where that comes from.
    pub annotations: Vec<[String; 3]>,
    /// Each with its hours, and whether it is on now.
    pub affordances: Vec<(String, String, bool)>,
    /// The attributes that drift within a range: each with its value, and how far up the range that is.
    pub needs: Vec<(String, String, f32)>,
    pub attributes: Vec<(String, String)>,
    pub contents: Vec<(String, usize)>,
    pub mind: Option<Mind>,
}

pub(crate) struct Mind {
    /// Positions in [`Simulation::groups`].
    pub groups: Vec<usize>,
    pub goals: Vec<Score>,
    pub plan: Option<String>,
    pub beliefs: Vec<Belief>,
    pub parts: Vec<String>,
    /// The actions that have yet to start: what each is for, its name and its parts.
    pub to_come: Vec<(String, String, Vec<String>)>,
}

pub(crate) struct Score {
    pub name: String,
    pub state: EntryState,
    pub value: Option<f64>,
    /// The factor from the agent's groups.
    pub weight: f64,
}

impl Simulation {
    pub(crate) fn dossier(&self, thing: EntityId) -> Option<Dossier> {
        let (model, world, truth, narrator) = (
            &*self.town.model,
            &self.town.world,
            self.onlooker(),
            Narrator::new(&self.town.scenario),
        );
        world.exists(thing).then_some(())?;
        let offered = (0..model.affordances.len())
            .map(AffordanceId::new)
            .filter(|&affordance| world.offers(thing, affordance));
        let hours = |hours: Hours| {
            if hours == Hours::ALWAYS {
                "always".to_owned()
            } else {
                format!("{} to {}", Time(hours.opens), Time(hours.closes))
            }
        };
        let (mut needs, mut attributes, mut contents) =
            (Vec::new(), Vec::new(), Vec::<(String, usize)>::new());
        for (id, attribute) in model[thing.kind()]
            .attributes
            .iter()
            .map(|&id| (id, &model[id]))
            .filter(|declared| !declared.1.is_layer)
        {
            let value = truth.attribute(thing, id);
            let text = narrator.value(value, attribute.ty, Narrator::noun);
            match value.number().filter(|_| {
                attribute.drifts
                    && attribute.greatest != Number::MAX
                    && attribute.least < attribute.greatest
            }) {
                Some(level) => needs.push((
                    attribute.name.clone(),
                    text,
                    ((level.to_f64() - attribute.least.to_f64())
                        / (attribute.greatest.to_f64() - attribute.least.to_f64()))
                        as f32,
                )),
                None => attributes.push((attribute.name.clone(), text)),
            }
        }
        let _ = world.each_referrer(
            model.core.holder,
            thing,
            model.family(model.core.thing),
            &mut |held| {
                match (narrator.noun(held), contents.last_mut()) {
                    (noun, Some(last)) if last.0 == noun => last.1 += 1,
                    (noun, _) => contents.push((noun, 1)),
                }
                GO_ON
            },
        );
        Some(Dossier {
            name: narrator.noun(thing),
            kind: model[thing.kind()].name.clone(),
            annotations: model
                .layers
                .iter()
                .filter_map(|layer| self.annotation(thing, layer))
                .collect(),
            affordances: offered
                .map(|affordance| {
                    (
                        model[affordance].clone(),
                        hours(world.hours(thing, affordance)),
                        truth.affords(thing, affordance),
                    )
                })
                .collect(),
            needs,
            attributes,
            contents,
            mind: model.is_agent(thing).then(|| self.mind(thing)),
        })
    }

    fn annotation(&self, thing: EntityId, layer: &Layer) -> Option<[String; 3]> {
        let (model, truth) = (&self.town.model, self.onlooker());
        let value = layer.values.iter().find(|descriptor| {
            Some(descriptor.word) == truth.annotation(thing, layer.attribute).word()
        })?;
        let is_tagged = |&holder: &EntityId| {
            truth.attribute(holder, layer.attribute) != Value::NOTHING
                && (holder == thing || !model.is_agent(holder))
        };
        let source = match truth.outwards(thing).find(is_tagged) {
            Some(holder) if holder == thing => "its own".to_owned(),
            Some(holder) => format!("from {}", self.noun(holder)),
            None => "from the ground".to_owned(),
        };
        Some([
            self.term(&model[layer.attribute].name, &layer.gloss).label,
            self.term(&model[value.word], &value.gloss).label,
            source,
        ])
    }

    fn mind(&self, agent: EntityId) -> Mind {
        let (model, narrator, queue) =
            (&*self.town.model, Narrator::new(&self.town.scenario), self.town.queue(agent));
        let score = |entry: &EntryView| Score {
            name: entry.signature.name.clone(),
            state: entry.state,
            value: entry.worth.or(entry.value).map(Number::to_f64),
            weight: entry.goal.map_or(1.0, |goal| self.onlooker().weight(agent, goal).to_f64()),
        };
        let body = model.body(agent.kind());
        let mut to_come = Vec::new();
        for entry in &queue {
            for &(action, args) in
                entry.actions.iter().skip(usize::from(entry.state == EntryState::Active))
            {
                let parts = model[action]
                    .role_of(agent, args)
                    .and_then(|role| role.usage.fit(body, Parts::NONE, Parts::NONE));
                to_come.push((
                    entry.signature.name.clone(),
                    model[action].signature.name.clone(),
                    model.part_names(parts.unwrap_or_default()),
                ));
            }
        }
        Mind {
            groups: self.groups_of(agent),
            goals: queue.iter().map(score).collect(),
            plan: queue
                .iter()
                .find_map(|entry| Some(narrator.plan_tree(entry.goal?, entry.args, entry.plan?))),
            beliefs: self.beliefs(&narrator.id(agent)).unwrap_or_default(),
            parts: model.part_names(body),
            to_come,
        }
    }
}
