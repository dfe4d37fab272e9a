//! What the viewer needs of a run beyond the public API.

use std::collections::BTreeSet;

use glam::Vec3;

use super::{Happening, Moment, Simulation, Stage};
use crate::base::choose_language;
use crate::model::{EntityId, Inflection, Model, Piece};
use crate::sim::RecordKind;
use crate::stage::{Actor, Extra, Interest, Solid, lifted};

/// A happening, and what it takes to show it.
pub(crate) struct Beat {
    pub happening: Happening,
    pub agent: Option<EntityId>,
    /// For each line of its speech.
    pub speakers: Vec<Option<EntityId>>,
    pub position: Option<Vec3>,
    /// It is the start of something notable, so there is still something to watch.
    pub is_notable: bool,
    /// If an action starts or stops: each agent in it, and all that it is doing now.
    pub cast: Vec<(EntityId, Vec<Doing>)>,
}

#[derive(Clone)]
pub(crate) struct Doing {
    /// The happening of its start.
    pub started: u64,
    pub action: String,
    pub purpose: String,
    pub parts: Vec<String>,
    pub optional: Vec<String>,
}

fn is_notable(model: &Model, what: &RecordKind) -> bool {
    match *what {
        RecordKind::Goal(goal) => model[goal].is_notable || !super::explore::has_notables(model),
        RecordKind::Action(action)
        | RecordKind::Mishap(action)
        | RecordKind::Refused(action, _) => model[action].is_notable,
        RecordKind::Breach(norm) => model[norm].is_notable,
        RecordKind::Occasion(_) => true,
        _ => false,
    }
}

impl Simulation {
    /// As [`Self::run_until`], or if someone is played, [`Self::play_until`], one at a time.
    pub(crate) fn next_beat(&mut self, end: Moment) -> Option<Beat> {
        if let Some(happening) = self.worded.pop_front() {
            return Some(Beat {
                speakers: vec![None; happening.speech.len()],
                happening,
                agent: None,
                position: None,
                is_notable: false,
                cast: Vec::new(),
            });
        }
        let is_played = self.journal.is_some();
        let record = if is_played { self.next_noticed(end) } else { self.next_record(end) }?;
        let is_unseen = record.notice == crate::sim::Notice::Heard;
        let (town, things) = (&self.town, record.args.iter().filter_map(|arg| arg.entity()));
        let is_about_a_body = matches!(
            record.kind,
            RecordKind::Action(_)
                | RecordKind::Continued(_)
                | RecordKind::Done(_)
                | RecordKind::Interrupted(_)
                | RecordKind::Setback(..)
        );
        let doings = |agent| {
            let describe = |performance: crate::sim::Performance| Doing {
                started: performance.started,
                action: town.model[performance.action].signature.name.clone(),
                purpose: performance.purpose.to_owned(),
                parts: town.model.part_names(performance.essential),
                optional: town.model.part_names(performance.optional),
            };
            (agent, town.performances(agent).into_iter().map(describe).collect())
        };
        Some(Beat {
            happening: if is_played {
                self.as_noticed(&record, &self.telling)
            } else {
                self.word(&record)
            },
            speakers: self
                .narrator()
                .spoken(&record)
                .into_iter()
                .map(|line| line.1.filter(|_| !is_unseen))
                .collect(),
            agent: record.agent.filter(|_| !is_unseen),
            position: record
                .agent
                .into_iter()
                .chain(things.clone())
                .find_map(|thing| self.position(thing)),
            is_notable: is_notable(&town.model, &record.kind),
            cast: things
                .filter(|&thing| is_about_a_body && town.model.is_agent(thing))
                .map(doings)
                .collect(),
        })
    }

    pub(crate) fn position(&self, thing: EntityId) -> Option<Vec3> {
        self.town.world.stance(thing, self.town.now).map(lifted)
    }

    pub(crate) fn noun(&self, thing: EntityId) -> String {
        self.narrator().noun(thing)
    }

    pub(crate) fn played(&self) -> Option<EntityId> {
        self.town.player.as_ref().map(|player| player.agent)
    }

    /// Each language that the run is told in, with every letter that it may print.
    pub(crate) fn letters(&self) -> Vec<(String, BTreeSet<char>)> {
        let (model, scenario) = (&*self.town.model, &self.town.scenario);
        let of_language = |tag: &String| {
            let languages = model
                .languages
                .iter()
                .filter(|language| choose_language(tag, [&*language.tag].into_iter()).is_some());
            let stock = languages.clone().flat_map(|language| &language.lines).map(|line| &line.1);
            let lines = model.wordings().chain(stock).flat_map(|wording| &wording.lines);
            let lines =
                lines.filter(|line| choose_language(tag, [&*line.language].into_iter()).is_some());
            let mut texts: Vec<&str> = vec![self.project.title().unwrap_or_default()];
            for piece in lines.flat_map(|line| &line.pieces) {
                match piece {
                    Piece::Text(text) => texts.push(text),
                    Piece::Blank(_, Inflection::Select(arms)) => {
                        texts.extend(arms.iter().map(|arm| &*arm.1))
                    }
                    Piece::Blank(..) => {}
                }
            }
            let names = scenario
                .roster
                .entries()
                .iter()
                .flat_map(|entry| &entry.names)
                .chain(model.kinds.iter().map(|kind| &kind.called));
            let nouns = names
                .filter_map(|name| name.get(tag))
                .chain(languages.flat_map(|language| &language.words).map(|word| &word.1));
            let part = scenario.part.iter().flat_map(|part| {
                part.objectives
                    .iter()
                    .chain(&part.status)
                    .map(|labelled| &labelled.1)
                    .chain([&part.briefing])
            });
            let prose = part
                .chain(scenario.cues.iter().map(|cue| &cue.says))
                .filter_map(|text| text.get(tag));
            texts.extend(nouns.map(|noun| &*noun.text).chain(prose.map(String::as_str)));
            texts.extend(scenario.roster.entries().iter().map(|entry| &*entry.id));
            (tag.clone(), texts.into_iter().flat_map(str::chars).collect())
        };
        std::iter::once(&self.telling.language)
            .chain(&self.telling.gloss)
            .map(of_language)
            .collect()
    }

    /// The place of each of the map's plots.
    pub(crate) fn plotted_places(&self) -> Vec<EntityId> {
        self.town
            .world
            .ground
            .sites()
            .filter(|site| site.area.is_some())
            .map(|site| site.place)
            .collect()
    }
}

impl Stage {
    pub(crate) fn follow(&mut self, simulation: &Simulation, interest: &Interest) {
        self.stage.advance(&simulation.town, interest);
    }

    pub(crate) fn solids(&mut self, simulation: &Simulation, draw: &mut dyn FnMut(Solid)) {
        self.stage.solids(&simulation.town, draw);
    }

    pub(crate) fn actors(&self) -> &[Actor] {
        &self.stage.actors
    }

    pub(crate) fn extras(&self) -> &[Extra] {
        &self.stage.extras
    }

    pub(crate) fn props(&self) -> impl Iterator<Item = (EntityId, Vec3)> {
        self.stage.props.iter().map(|prop| (prop.id, prop.position))
    }

    /// Where a thing is seen to be: the ground below it, and how tall it is.
    pub(crate) fn find(&self, simulation: &Simulation, thing: EntityId) -> Option<(Vec3, f32)> {
        match self.stage.actor(thing) {
            Some(actor) => Some((actor.position, actor.height() + 0.35 * actor.stature)),
            None => self
                .stage
                .locate(&simulation.town, thing)
                .map(|middle| (middle.with_y(0.0), middle.y + 0.6)),
        }
    }
}
