//! What if: two runs of one seed, and where they part.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Diagnostics, Happening, HappeningKind, Moment, Project, Simulation, refusal};
use crate::project::{Origin, Sort, Text};

/// Each pair has the run as it is, and then the run with the change.
pub(crate) struct Comparison {
    /// The earliest choice that some agent makes otherwise, or in only one of the two.
    pub parting: Option<[Option<Happening>; 2]>,
    /// What happens in only one of them, whatever its time.
    pub only: [Vec<Happening>; 2],
    /// How much happens in both, at other times.
    pub shifted: usize,
}

fn is_decision(happening: &Happening) -> bool {
    use HappeningKind::*;
    happening.agent.is_some()
        && matches!(
            happening.kind,
            Goal | Resumed | Dropped | Stuck | Action | Asked | Agreed | Refused | Failed
        )
}

/// Which loaf it is makes no difference to a story.
fn gist(happening: &Happening) -> (&str, &str, &Option<String>, Vec<&str>) {
    let args = happening.args.iter().map(|arg| arg.split('#').next().unwrap_or(arg));
    (happening.kind.as_str(), &happening.name, &happening.to, args.collect())
}

impl Comparison {
    pub fn new(chronicles: &[Vec<Happening>; 2]) -> Self {
        let mut by_agent: BTreeMap<_, [Vec<&Happening>; 2]> = BTreeMap::new();
        for (side, chronicle) in chronicles.iter().enumerate() {
            chronicle.iter().filter(|happening| is_decision(happening)).for_each(|decision| {
                by_agent.entry(&decision.agent).or_default()[side].push(decision)
            });
        }
        let partings = by_agent.values().filter_map(|[a, b]| {
            let same =
                a.iter().zip(b).take_while(|(a, b)| a.time == b.time && gist(a) == gist(b)).count();
            let pair = [a, b].map(|decisions| decisions.get(same).copied());
            Some((pair.iter().flatten().map(|decision| (decision.time, decision.id)).min()?, pair))
        });
        let parting = partings.min_by_key(|parting| parting.0);

        let mut counts: BTreeMap<_, [Vec<&Happening>; 2]> = BTreeMap::new();
        for (side, chronicle) in chronicles.iter().enumerate() {
            let is_input = |happening: &Happening| {
                matches!(
                    happening.kind,
                    HappeningKind::Reload | HappeningKind::Layer | HappeningKind::Timeline
                )
            };
            chronicle.iter().filter(|happening| !is_input(happening)).for_each(|happening| {
                counts.entry(gist(happening)).or_default()[side].push(happening)
            });
        }
        let shifted = counts
            .values()
            .flat_map(|[a, b]| a.iter().zip(b))
            .filter(|(a, b)| a.time != b.time && a.text.is_some())
            .count();
        let only = [0, 1].map(|side| {
            let mut unmatched: Vec<Happening> = counts
                .values()
                .flat_map(|sides| sides[side].iter().skip(sides[1 - side].len()))
                .map(|&happening| happening.clone())
                .collect();
            unmatched.sort_by_key(|happening| happening.id);
            unmatched
        });
        Self {
            parting: parting.map(|parting| parting.1.map(|decision| decision.cloned())),
            only,
            shifted,
        }
    }
}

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
    fn stand_in(&self, old: &str, new: &str) -> Result<Text, Diagnostics> {
        let is_named = |file: &&Text| match &file.0 {
            Origin::Library(sort, path) => Path::new(sort.folder()).join(path).ends_with(old),
            Origin::Disk(path) => {
                path.ends_with(old) || file.0.identity() == Origin::Disk(old.into()).identity()
            }
        };
        let found: Vec<&Text> = self.0.files.iter().filter(is_named).collect();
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
