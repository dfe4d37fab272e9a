//! The change that `run --compare` makes to one of its two runs.

use std::path::Path;

use super::{Diagnostics, Moment, Project, Simulation};
use crate::project::{FileContents, Origin, Sort};
use crate::run::refusal;

impl Simulation {
    /// Makes a change that is written as for `--compare`.
    pub(crate) fn alter(&mut self, changes: &[String], at: Moment) -> Result<(), Diagnostics> {
        let is_file = |change: &&String| {
            Sort::of(Path::new(change)).is_some() || !change.contains([' ', '(', '.'])
        };
        let (files, lines): (Vec<_>, Vec<_>) = changes.iter().partition(is_file);
        let (swaps, scenes): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| file.contains('='));
        let mut project = scenes.last().map_or(Ok(self.project.clone()), |scene| {
            Project::load_for(
                Path::new(scene),
                Some(self.seed()),
                self.project.0.blueprint.population,
            )
        })?;
        if !swaps.is_empty() {
            let stand_ins = swaps
                .iter()
                .filter_map(|swap| swap.split_once('='))
                .map(|(old, new)| project.stand_in(old, new));
            project = Project::of(project.0.again(&stand_ins.collect::<Result<Vec<_>, _>>()?).0)?;
        }
        if !scenes.is_empty() || !swaps.is_empty() {
            if at <= self.scene_start() {
                let off: Vec<_> = self.layers().into_iter().filter(|layer| !layer.is_on).collect();
                *self = project.start(self.seed());
                off.iter().for_each(|layer| _ = self.switch_layer(&layer.term.name, false));
            } else {
                self.reload(&project);
            }
        }
        Ok(lines
            .into_iter()
            .try_for_each(|line| self.command(line))
            .map_err(|error| vec![error])?)
    }
}

impl Project {
    fn stand_in(&self, old: &str, new: &str) -> Result<FileContents, Diagnostics> {
        let is_named = |file: &&FileContents| match &file.0 {
            Origin::Library(sort, path) => Path::new(sort.folder()).join(path).ends_with(old),
            Origin::Memory(_, path) => path.ends_with(old),
            Origin::Disk(path) => {
                path.ends_with(old) || file.0.identity() == Origin::Disk(old.into()).identity()
            }
        };
        let found: Vec<&FileContents> = self.0.files.iter().filter(is_named).collect();
        let [found] = found[..] else {
            let message = format!(
                "the scene uses {} called `{old}`",
                if found.is_empty() { "no file" } else { "several files" }
            );
            let known: Vec<String> = self.0.files.iter().map(|file| file.0.label()).collect();
            return Err(vec![refusal(message, &format!("it uses {}", known.join(", ")))].into());
        };
        let unreadable = |error: std::io::Error| {
            vec![refusal(format!("`{new}` cannot be read: {}", error.kind()), "check the path")]
        };
        Ok((found.0.identity(), Origin::Disk(new.into()).read().map_err(unreadable)?.into()))
    }
}
