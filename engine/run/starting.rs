//! Builds a run's town: at the scene's start, from a snapshot, or again under edited files.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Input, Run, ThingId};
use crate::base::{Diagnostic, ENGLISH, Problems, Time};
use crate::project::Loaded;
use crate::scene::{self, Precedent};
use crate::script::Scripts;
use crate::sim::{Differences, Scenario, Snapshot, Town};
use crate::story::{Happening, Languages};

/// How the files differ from those that a run was under.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Changes {
    /// What is different that bears on the run, such as `action buy changed`. Comments, layout,
    /// wording and looks do not count.
    pub changed: Vec<String>,
    /// What of the run could not be carried over, in words.
    pub lost: Vec<String>,
    /// The old and new id of each thing that has no name, if the scene now has more or fewer of its kind.
    pub renamed: Vec<(ThingId, ThingId)>,
}

impl Run {
    pub fn new(loaded: &Arc<Loaded>, mut town: Town) -> Self {
        Self {
            loaded: loaded.clone(),
            untold: town.chronicle.take().collect(),
            anthology: Default::default(),
            town,
            languages: Languages {
                main: listed_languages(loaded)[0].to_owned(),
                ..Default::default()
            },
            journal: None,
            is_interrupted: || false,
            inputs: Vec::new(),
            host: Default::default(),
            subscription: Default::default(),
            lineage: Default::default(),
            worded: VecDeque::new(),
            diagnostics: Vec::new(),
        }
    }

    pub fn start(loaded: &Arc<Loaded>, seed: u64) -> Self {
        let (scenario, diagnostics) = scenario(loaded, seed, &Precedent::default());
        Self { diagnostics, ..Self::new(loaded, Town::new(scenario, scripts(loaded))) }
    }

    pub fn reload(&mut self, loaded: &Arc<Loaded>) -> Changes {
        let (town, differences) = restore_town(loaded, &self.town.snapshot());
        self.replace_town(loaded, town, differences)
    }

    /// The second half of a reload. `town` is this run's, restored under `loaded`.
    pub fn replace_town(
        &mut self,
        loaded: &Arc<Loaded>,
        mut town: Town,
        differences: Differences,
    ) -> Changes {
        // Problems and records refer to the old files, so they are put into words while those are here.
        self.diagnostics = self.take_diagnostics();
        let word = |record| Happening::new(&record, &self.town.scenario, &self.languages);
        self.worded.extend(self.untold.drain(..).map(word));
        self.untold.extend(town.chronicle.take());
        if !differences.is_empty() {
            self.anthology.forget_happenings();
        }
        self.journal.iter_mut().for_each(|journal| journal.note_files(&self.loaded));
        self.log_input(Input::Reload(loaded.clone()));
        (self.town, self.loaded) = (town, loaded.clone());
        self.host.forget_numbers();
        self.renew_subscription();
        self.take_in(differences)
    }

    pub(super) fn take_in(&mut self, differences: Differences) -> Changes {
        self.lineage.is_disturbed |= !differences.is_empty();
        if let Some(loss) = differences.lasting_loss() {
            self.lineage.note_loss(loss);
        }
        let renamed =
            differences.renamed.iter().map(|[old, new]| (ThingId::new(old), ThingId::new(new)));
        Changes {
            renamed: renamed.collect(),
            lost: differences.losses(),
            changed: differences.changes,
        }
    }
}

/// The scene's `languages`, the usual one first. There is at least one.
pub fn listed_languages(loaded: &Loaded) -> Vec<&str> {
    let listed: Vec<&str> = loaded.blueprint.languages.iter().map(|tag| &*tag.text).collect();
    if listed.is_empty() { vec![ENGLISH] } else { listed }
}

/// The town of a snapshot, as it goes on under these files.
pub fn restore_town(loaded: &Loaded, snapshot: &Snapshot) -> (Town, Differences) {
    let precedent = Precedent::new(snapshot.baseline.names_as_laid_out().into_iter());
    let (mut scenario, _) = scenario(loaded, snapshot.seed, &precedent);
    // The run keeps its own start, and the timeline's moments count from that.
    let start = Time(snapshot.baseline.start);
    if scenario.start != start {
        let cues = &mut Arc::make_mut(&mut scenario).cues;
        for cue in cues.iter_mut().map(Arc::make_mut) {
            cue.time = scene::parse_moment(&cue.moment, start).unwrap_or(cue.time);
        }
        cues.sort_by_key(|cue| cue.time);
    }
    Town::restore(snapshot, &scenario, scripts(loaded))
}

fn scripts(loaded: &Loaded) -> Box<Scripts> {
    Box::new(Scripts::new(&loaded.scenario.world.model, &loaded.scripts, loaded.sources.clone()))
}

/// Loading has built the scenario for one seed and one layout already. Any other is built here.
fn scenario(loaded: &Loaded, seed: u64, precedent: &Precedent) -> (Arc<Scenario>, Vec<Diagnostic>) {
    let checked = &loaded.scenario;
    if checked.seed == seed && precedent.is_followed_by(checked) {
        return (checked.clone(), Vec::new());
    }
    let (model, catalog) = (checked.world.model.clone(), checked.catalog.clone());
    let mut problems = Problems::default();
    let built = scene::build(&loaded.blueprint, model, catalog, seed, precedent, &mut problems);
    (Arc::new(built), problems.resolve(&loaded.sources))
}
