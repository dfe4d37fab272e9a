//! A run's past: where it began, what was done to it from outside, and checkpoints to spare
//! replaying all of it.

use std::sync::Arc;

use super::playing::Journal;
use super::{Command, Moment, Project, Simulation};
use crate::base::Time;
use crate::model::AttributeId;
use crate::sim::{Cue, Snapshot, Town};

const MOST_CHECKPOINTS: usize = 48;

/// Its ids are those of the files in force when it was given, as they are again in a replay.
#[derive(Clone)]
pub(super) enum Input {
    Switch(AttributeId, bool),
    Command(Arc<Cue>),
    Reload(Project),
    /// One that has been carried out once, so it cannot fail.
    Play(Command),
}

#[derive(Clone)]
struct Checkpoint {
    project: Project,
    time: Time,
    /// Without one, it is the scene's start.
    snapshot: Option<Arc<Snapshot>>,
    /// How many inputs came before it.
    inputs: usize,
    journal: Option<Journal>,
}

#[derive(Clone)]
pub(super) struct History {
    /// The first is where the run began.
    checkpoints: Vec<Checkpoint>,
    /// Each with the town's clock and its count of steps.
    inputs: Vec<(Time, u64, Input)>,
}

impl History {
    pub fn new(project: Project, town: &Town, snapshot: Option<Arc<Snapshot>>) -> Self {
        Self {
            checkpoints: vec![Checkpoint {
                project,
                time: town.now,
                snapshot,
                inputs: 0,
                journal: None,
            }],
            inputs: Vec::new(),
        }
    }

    pub fn begin_with(&mut self, journal: Option<Journal>) {
        self.checkpoints[0].journal = journal;
    }

    pub fn log(&mut self, town: &Town, input: Input) {
        self.inputs.push((town.now, town.steps, input));
    }
}

impl Simulation {
    /// The first moment of this run: its scene's start, or the time of its save.
    pub fn began(&self) -> Moment {
        Moment(self.history.checkpoints[0].time)
    }

    pub(crate) fn scene_start(&self) -> Moment {
        Moment(self.town.scenario.start)
    }

    /// When the scene says that it ends.
    pub(crate) fn scene_end(&self) -> Moment {
        self.scene_start() + self.project.duration()
    }

    /// The seed that it was started with.
    pub fn seed(&self) -> u64 {
        self.town.scenario.seed
    }

    /// Remembers the present, so that [`Self::rewound`] and [`Self::why`] need not start from the
    /// beginning. It changes nothing in the run. Old checkpoints are thinned out.
    pub fn checkpoint(&mut self) {
        let (snapshot, History { checkpoints, inputs }) =
            (Some(Arc::new(self.town.snapshot())), &mut self.history);
        checkpoints.push(Checkpoint {
            project: self.project.clone(),
            time: self.town.now,
            snapshot,
            inputs: inputs.len(),
            journal: self.journal.clone(),
        });
        // The one goes that leaves the smallest gap for its age.
        let gap = |&index: &usize| {
            1000 * (checkpoints[index + 1].time - checkpoints[index - 1].time)
                / (self.town.now - checkpoints[index - 1].time).max(1)
        };
        if let Some(spare) = (1..checkpoints.len() - 1)
            .min_by_key(gap)
            .filter(|_| checkpoints.len() > MOST_CHECKPOINTS)
        {
            checkpoints.remove(spare);
        }
    }

    /// This run as it was at some moment, under the files and commands of that time. It can go on
    /// from there, and this one is left as it is.
    pub fn rewound(&self, to: Moment) -> Simulation {
        let (to, mut last) = (to.0.clamp(self.began().0, self.town.now), Vec::new());
        let mut past = self.replay(to, [to, to], |run| {
            last.extend(run.untold.drain(..).filter(|record| record.time == to))
        });
        past.untold = last.into();
        past
    }

    /// Runs again from a checkpoint no later than `from`, with the inputs up to `last`, and stops
    /// short of `end`. `watch` is called at the start, and after each step and input.
    pub(super) fn replay(
        &self,
        from: Time,
        [last, end]: [Time; 2],
        mut watch: impl FnMut(&mut Simulation),
    ) -> Simulation {
        let History { checkpoints, inputs } = &self.history;
        let start = &checkpoints
            [checkpoints.partition_point(|checkpoint| checkpoint.time <= from).max(1) - 1];
        let mut run = match &start.snapshot {
            Some(snapshot) => {
                Simulation::new(start.project.clone(), start.project.restore(snapshot).0, None)
            }
            None => start.project.start(self.town.scenario.seed),
        };
        (run.telling, run.journal) = (self.telling.clone(), start.journal.clone());
        let mut look = |run: &mut Simulation| {
            run.collect();
            watch(run);
        };
        look(&mut run);
        let inputs = &inputs[..inputs.partition_point(|input| input.0 <= last).max(start.inputs)];
        for (time, steps, input) in &inputs[start.inputs..] {
            while run.town.steps < *steps && run.town.step(*time + 1) {
                look(&mut run);
            }
            run.town.now = *time;
            match input {
                Input::Switch(layer, is_on) => {
                    _ = run.switch_layer(&run.town.model[*layer].name.clone(), *is_on)
                }
                Input::Command(cue) => _ = run.give(cue),
                Input::Play(command) => _ = run.command(command.clone()),
                Input::Reload(project) => _ = run.reload(project),
            }
            look(&mut run);
        }
        while run.town.step(end) {
            look(&mut run);
        }
        let kept = checkpoints.partition_point(|checkpoint| checkpoint.time <= last).max(1);
        run.history =
            History { checkpoints: checkpoints[..kept].to_vec(), inputs: inputs.to_vec() };
        run.take_diagnostics();
        run
    }
}
