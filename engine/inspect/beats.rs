//! Happenings as the viewer shows them.

use glam::Vec3;

use crate::base::Time;
use crate::model::{EntityId, Expr, Model, Mood};
use crate::play::as_perceived;
use crate::run::Run;
use crate::sim::{Notice, Performance, Record, RecordKind, Town};
use crate::stage::lifted;
use crate::story::{Happening, has_notables};

/// A happening, and what it takes to show it.
pub struct Beat {
    pub happening: Happening,
    pub agent: Option<EntityId>,
    /// For each line of its speech.
    pub speakers: Vec<Option<EntityId>>,
    /// The agents that it names.
    pub involved: Vec<EntityId>,
    pub moods: Vec<(EntityId, Mood)>,
    pub position: Option<Vec3>,
    /// It is the start of something notable, so there is still something to watch.
    pub is_notable: bool,
    /// If an action starts or stops: each agent in it, and all that it is doing now.
    pub cast: Vec<(EntityId, Vec<Doing>)>,
}

#[derive(Clone)]
pub struct Doing {
    /// The happening of its start.
    pub started: u64,
    pub action: String,
    pub purpose: String,
    pub parts: Vec<String>,
    pub optional: Vec<String>,
}

fn is_notable(model: &Model, kind: &RecordKind) -> bool {
    match *kind {
        RecordKind::Goal(goal) => model[goal].is_notable || !has_notables(model),
        RecordKind::Action(action)
        | RecordKind::Mishap(action)
        | RecordKind::Refused(action, _) => model[action].is_notable,
        RecordKind::Breach(norm) => model[norm].is_notable,
        RecordKind::Occasion(_) => true,
        _ => false,
    }
}

/// A rule's `looks` lines show as it begins and as it ends. Without any, offence shows, and so does
/// surprise at a notable mishap.
fn moods(town: &Town, record: &Record) -> Vec<(EntityId, Mood)> {
    let of_agent = |mood| record.agent.map(|agent| (agent, mood)).into_iter().collect();
    match record.kind {
        RecordKind::Offended(_) => of_agent(Mood::Offended),
        RecordKind::Mishap(mishap)
            if town.model[mishap].emotions.is_empty() && town.model[mishap].is_notable =>
        {
            of_agent(Mood::Surprised)
        }
        RecordKind::Action(action) | RecordKind::Done(action) | RecordKind::Mishap(action) => {
            let holds = |condition: &Expr| {
                town.world.evaluator(town.now).holds(condition, &mut record.args[..].into())
            };
            let shown = town.model[action]
                .emotions
                .iter()
                .filter(|emotion| emotion.condition.as_ref().is_none_or(holds));
            shown
                .filter_map(|emotion| Some((record.args[emotion.slot].entity()?, emotion.mood)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Runs on as far as the next happening or, in a play, the next that the player perceives.
pub fn next_beat(run: &mut Run, end: Time) -> Option<Beat> {
    if let Some(happening) = run.next_worded() {
        return Some(Beat {
            speakers: vec![None; happening.speech.len()],
            happening,
            agent: None,
            involved: Vec::new(),
            moods: Vec::new(),
            position: None,
            is_notable: false,
            cast: Vec::new(),
        });
    }
    let is_played = run.journal.is_some();
    let record = if is_played { run.next_noticed(end) } else { run.next_record(end) }?;
    let is_unseen = record.notice == Notice::Heard;
    let (town, things) = (&run.town, record.args.iter().filter_map(|arg| arg.entity()));
    let is_about_a_body = matches!(
        record.kind,
        RecordKind::Action(_)
            | RecordKind::Continued(_)
            | RecordKind::Done(_)
            | RecordKind::Interrupted(_)
            | RecordKind::Setback(..)
    );
    let doings = |agent| {
        let describe = |performance: Performance| Doing {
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
            as_perceived(&record, town, &run.languages)
        } else {
            run.happening(&record)
        },
        speakers: run
            .languages
            .spoken(&record, &run.town.scenario)
            .into_iter()
            .map(|line| line.0.filter(|_| !is_unseen))
            .collect(),
        agent: record.agent.filter(|_| !is_unseen),
        involved: record
            .agent
            .into_iter()
            .chain(record.to)
            .chain(things.clone())
            .filter(|&thing| !is_unseen && town.model.is_agent(thing))
            .collect(),
        moods: moods(town, &record),
        position: record
            .agent
            .into_iter()
            .chain(things.clone())
            .find_map(|thing| position(run, thing)),
        is_notable: is_notable(&town.model, &record.kind),
        cast: things
            .filter(|&thing| is_about_a_body && town.model.is_agent(thing))
            .map(doings)
            .collect(),
    })
}

pub fn position(run: &Run, thing: EntityId) -> Option<Vec3> {
    run.town.world.stance(thing, run.town.now).map(lifted)
}
