//! Runs many seeds, and groups the runs by the story that they tell.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::base::{Diagnostic, map_in_parallel};
use crate::model::{EntityId, Model};
use crate::project::Loaded;
use crate::run::{Autopilot, Run, Style, unknown};
use crate::sim::{Record, RecordKind, SetbackCause};
use crate::story::{Happening, HappeningKind, Moment, has_notables};

const BATCH: usize = 512;

/// What `Project::explore` found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Exploration {
    /// The most common first, and of two that are as common, the one with the lower seed.
    pub storylines: Vec<Storyline>,
    /// What went wrong in any run, once for each line at fault, with the lowest seed that shows it.
    pub diagnostics: Vec<(u64, Diagnostic)>,
}

/// The runs in which the same key happenings came in the same order, with the same roles.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Storyline {
    /// How many runs told it.
    pub count: u64,
    /// The lowest seed that does.
    pub seed: u64,
    /// Its key happenings.
    pub steps: Vec<KeyStep>,
}

/// One key happening of a [`Storyline`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct KeyStep {
    /// What sort of happening it is.
    pub kind: HappeningKind,
    /// The KB's name for the rule.
    pub name: String,
    /// The agents among its arguments, each as its kind and, after the first of that kind to
    /// appear in the story, a number: `Burglar`, `Burglar 2`.
    pub roles: Vec<String>,
    /// Its sentence in the run with the storyline's seed.
    pub text: Option<String>,
}

/// Which happenings count. A KB that calls nothing notable has all its goals count.
fn is_key(model: &Model, any_is_notable: bool, kind: &RecordKind) -> bool {
    match *kind {
        RecordKind::Goal(goal) | RecordKind::Stuck(goal, _) => {
            model[goal].is_notable || !any_is_notable
        }
        RecordKind::Setback(
            _,
            SetbackCause::Unlucky | SetbackCause::Refused | SetbackCause::Withdrawn,
        ) => false,
        RecordKind::Breach(norm) => model[norm].is_notable,
        RecordKind::Occasion(action)
        | RecordKind::Done(action)
        | RecordKind::Mishap(action)
        | RecordKind::Refused(action, _)
        | RecordKind::Setback(crate::model::Task::Action(action), _) => model[action].is_notable,
        _ => false,
    }
}

/// Runs each seed for `duration`, and calls `progress` after each run.
pub fn explore(
    loaded: &Arc<Loaded>,
    style: Option<Style>,
    seeds: Range<u64>,
    duration: Duration,
    progress: impl Fn() + Sync,
) -> Exploration {
    let mut found: FxHashMap<Vec<(HappeningKind, String, Vec<String>)>, Storyline> =
        FxHashMap::default();
    let mut diagnostics: Vec<(u64, Diagnostic)> = Vec::new();
    // Batches keep memory bounded by the number of storylines, not of seeds.
    for first in seeds.clone().step_by(BATCH) {
        let batch = first..seeds.end.min(first.saturating_add(BATCH as u64));
        let runs = map_in_parallel(batch, |seed| {
            let outline = outline(Run::start(loaded, seed), style, duration);
            progress();
            (seed, outline)
        });
        for (seed, (steps, problems)) in runs {
            let key = steps
                .iter()
                .map(|step| (step.kind, step.name.clone(), step.roles.clone()))
                .collect();
            found.entry(key).or_insert(Storyline { count: 0, seed, steps }).count += 1;
            for problem in problems {
                let is_same = |known: &Diagnostic| match problem.location() {
                    None => *known == problem,
                    at => known.location() == at,
                };
                if !diagnostics.iter().any(|known| is_same(&known.1)) {
                    diagnostics.push((seed, problem));
                }
            }
        }
    }
    let mut storylines: Vec<Storyline> = found.into_values().collect();
    storylines.sort_by_key(|storyline| (std::cmp::Reverse(storyline.count), storyline.seed));
    Exploration { storylines, diagnostics }
}

/// Checks that a name which a user gave could be that of a key happening.
pub fn check_key_name(model: &Model, name: &str) -> Result<(), Diagnostic> {
    let goals = model
        .goals
        .iter()
        .filter(|goal| goal.is_notable || !has_notables(model))
        .map(|goal| &*goal.signature.name);
    let names: Vec<&str> = model
        .actions
        .iter()
        .filter(|action| action.is_notable)
        .map(|action| &*action.signature.name)
        .chain(goals)
        .chain(model.norms.iter().filter(|norm| norm.is_notable).map(|norm| &*norm.signature.name))
        .collect();
    match names.contains(&name) {
        true => Ok(()),
        false => Err(unknown("notable rule", name, names, "add `notable` to it in the KB")),
    }
}

fn outline(
    mut run: Run,
    style: Option<Style>,
    duration: Duration,
) -> (Vec<KeyStep>, Vec<Diagnostic>) {
    let (end, model) = (Moment(run.town.now) + duration, run.town.model.clone());
    let any_is_notable = has_notables(&model);
    let (mut outline, mut pilot) =
        (Outline::default(), style.map(|style| Autopilot::new(&mut run, style)));
    while run.step_with(&mut pilot, end.0) {
        while let Some(record) = run.next_untold() {
            if is_key(&model, any_is_notable, &record.kind) {
                outline.add(&record, run.happening(&record), &model);
            } else if matches!(record.kind, RecordKind::Action(action) if model[action].is_notable)
            {
                let Happening { name, args, text, .. } = run.happening(&record);
                outline.openings.insert((name, args), text);
            }
        }
    }
    (outline.steps, run.take_diagnostics())
}

#[derive(Default)]
struct Outline {
    steps: Vec<KeyStep>,
    /// In order of appearance.
    cast: Vec<EntityId>,
    /// What was said at the start of each notable action, by its name and arguments.
    openings: FxHashMap<(String, Vec<String>), Option<String>>,
}

impl Outline {
    fn role(&mut self, agent: EntityId, model: &Model) -> String {
        if !self.cast.contains(&agent) {
            self.cast.push(agent);
        }
        let earlier = self
            .cast
            .iter()
            .take_while(|&&other| other != agent)
            .filter(|other| other.kind() == agent.kind());
        match (earlier.count(), &model[agent.kind()].name) {
            (0, kind) => kind.clone(),
            (earlier, kind) => format!("{kind} {}", earlier + 1),
        }
    }

    fn add(&mut self, record: &Record, happening: Happening, model: &Model) {
        let agents = record
            .args
            .iter()
            .filter_map(|arg| arg.entity())
            .filter(|&thing| model.is_agent(thing));
        let roles: Vec<String> = agents.map(|agent| self.role(agent, model)).collect();
        let Happening { kind, name, text, args, .. } = happening;
        let opening =
            self.openings.remove(&(name.clone(), args)).filter(|_| kind == HappeningKind::Done);
        let text = text.or(opening.flatten());
        if !self
            .steps
            .iter()
            .any(|step| (step.kind, &step.name, &step.roles) == (kind, &name, &roles))
        {
            self.steps.push(KeyStep { kind, name, roles, text });
        }
    }
}
