//! Opens a town, steps it each frame, and keeps it in step with its files.

use std::time::Duration;

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use super::{Agent, ProjectAsset};
use crate::api::{AgentId, Changes, Diagnostic, Happening, Simulation, Step};

/// Insert it to open a town, once its project has loaded with no errors. It replaces any that is
/// open, with all its agents' entities.
#[derive(Resource, Clone, Debug)]
pub struct OpenTown {
    project: Handle<ProjectAsset>,
    seed: Option<u64>,
    save: Option<Vec<u8>>,
}

impl OpenTown {
    /// From the scene's start, with its own seed.
    pub fn new(project: Handle<ProjectAsset>) -> Self {
        Self { project, seed: None, save: None }
    }

    /// With another seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Goes on from what [`Simulation::to_bytes`] gave.
    #[must_use]
    pub fn resuming(self, save: Vec<u8>) -> Self {
        Self { save: Some(save), ..self }
    }
}

/// The run that is open. Give it commands, and ask it things, as any [`Simulation`].
#[derive(Resource, Debug, Deref, DerefMut)]
pub struct Town {
    #[deref]
    simulation: Simulation,
    project: Handle<ProjectAsset>,
    pub(super) entities: FxHashMap<AgentId, Entity>,
    /// Time that has passed for the game, and not yet for the town.
    owed: Duration,
}

impl Town {
    /// The entity of an agent, from the frame after it has come into the run.
    pub fn entity(&self, agent: &AgentId) -> Option<Entity> {
        self.entities.get(agent).copied()
    }
}

/// How fast the town's clock goes. It follows `Time`, so it stops when that is paused.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Pace {
    /// The town's seconds in each of the game's. It is 1 at first.
    pub speed: f32,
    /// The most work in one frame, as for [`Step::budget`]. What is left is made up in later ones.
    pub budget: Option<u64>,
}

impl Default for Pace {
    fn default() -> Self {
        Self { speed: 1.0, budget: None }
    }
}

/// Each happening, unless [`Simulation::subscribe`] has narrowed them.
#[derive(Message, Clone, Debug, Deref)]
pub struct Happened(pub Happening);

/// An error or a warning in the files, the run, or what the game has said. It is logged too.
#[derive(Message, Clone, Debug, Deref)]
pub struct Problem(pub Diagnostic);

/// The town has taken in an edit to its files, or has opened a save that was made under others.
#[derive(Message, Clone, Debug, Deref)]
pub struct Reloaded(pub Changes);

pub(super) fn report(
    problems: &mut MessageWriter<Problem>,
    all: impl IntoIterator<Item = Diagnostic>,
) {
    for diagnostic in all {
        warn!("{diagnostic}");
        problems.write(Problem(diagnostic));
    }
}

fn is_edited(
    events: &mut MessageReader<AssetEvent<ProjectAsset>>,
    project: &Handle<ProjectAsset>,
) -> bool {
    events.read().filter(|event| event.is_modified(project)).count() > 0
}

pub fn open(
    mut commands: Commands,
    (wanted, assets): (Option<Res<OpenTown>>, Res<Assets<ProjectAsset>>),
    mut events: MessageReader<AssetEvent<ProjectAsset>>,
    mut has_failed: Local<bool>,
    agents: Query<Entity, With<Agent>>,
    (mut problems, mut reloads): (MessageWriter<Problem>, MessageWriter<Reloaded>),
) {
    let Some(wanted) = wanted else { return };
    *has_failed &= !is_edited(&mut events, &wanted.project) && !wanted.is_changed();
    let Some(ProjectAsset(project)) = assets.get(&wanted.project).filter(|_| !*has_failed) else {
        return;
    };
    let opened = project.clone().and_then(|project| match &wanted.save {
        Some(save) => project.resume_from_bytes(save),
        None => Ok((project.start(wanted.seed.unwrap_or(project.seed())), Changes::default())),
    });
    let (simulation, changes) = match opened {
        Ok(opened) => opened,
        Err(errors) => {
            *has_failed = true;
            return report(&mut problems, errors.to_vec());
        }
    };
    report(&mut problems, simulation.project().warnings().to_vec());
    reloads.write_batch((changes != Changes::default()).then_some(Reloaded(changes)));
    agents.iter().for_each(|entity| commands.entity(entity).despawn());
    let (project, entities) = (wanted.project.clone(), FxHashMap::default());
    commands.insert_resource(Town { simulation, project, entities, owed: Duration::ZERO });
    commands.remove_resource::<OpenTown>();
}

/// With errors in the files, the town goes on under the ones that it has.
pub fn reload(
    mut commands: Commands,
    mut town: ResMut<Town>,
    assets: Res<Assets<ProjectAsset>>,
    mut events: MessageReader<AssetEvent<ProjectAsset>>,
    (mut problems, mut reloads): (MessageWriter<Problem>, MessageWriter<Reloaded>),
) {
    let edited = is_edited(&mut events, &town.project).then(|| assets.get(&town.project));
    let project = match edited.flatten() {
        Some(ProjectAsset(Ok(project))) => project,
        Some(ProjectAsset(Err(errors))) => return report(&mut problems, errors.to_vec()),
        None => return,
    };
    report(&mut problems, project.warnings().to_vec());
    let changes = town.reload(project);
    let rename =
        |(old, new): &(_, _)| Some((AgentId::new(new), town.entities.remove(&AgentId::new(old))?));
    for (agent, entity) in changes.renamed.iter().filter_map(rename).collect::<Vec<_>>() {
        commands.entity(entity).try_insert(Agent(agent.clone()));
        if let Some(removed) = town.entities.insert(agent, entity) {
            commands.entity(removed).try_despawn();
        }
    }
    reloads.write(Reloaded(changes));
}

pub fn step(
    mut town: ResMut<Town>,
    (time, pace): (Res<Time>, Res<Pace>),
    (mut happenings, mut problems): (MessageWriter<Happened>, MessageWriter<Problem>),
) {
    let seconds = time.delta_secs_f64() * f64::from(pace.speed);
    let owed = town.owed.saturating_add(Duration::try_from_secs_f64(seconds).unwrap_or_default());
    let (start, step) = (town.now(), Step::until(town.now() + owed));
    match town.step(pace.budget.into_iter().fold(step, Step::budget)) {
        Ok(stepped) => _ = happenings.write_batch(stepped.happenings.into_iter().map(Happened)),
        Err(error) => report(&mut problems, [error]),
    }
    let passed = Duration::from_millis((town.now().millis() - start.millis()) as u64);
    town.owed = owed.saturating_sub(passed);
    report(&mut problems, town.take_diagnostics());
}
