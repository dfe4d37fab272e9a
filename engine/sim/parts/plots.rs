//! The stories that have begun, and what each is waiting for.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Descent;
use crate::base::{Millis, Time};
use crate::model::*;
use crate::save;
use crate::sim::saving::{Capture, Translation, restore_all};

#[derive(Clone)]
pub struct Plot {
    pub story: StoryId,
    /// Nothing, for those that no step has named yet.
    pub things: Values,
    /// The happening of each step so far.
    pub steps: SmallVec<[(u64, Time); 2]>,
}

/// A story, the position of the step that is awaited, and the value of that step's `anchor`.
type Awaiting = (StoryId, usize, Value);

#[derive(Default)]
pub struct Plots {
    waiting: BTreeMap<Awaiting, Vec<Plot>>,
    /// When each `unless` last came, by story, line and the things that it names.
    exceptions: BTreeMap<(StoryId, usize, Values), (u64, Time)>,
    /// The states of affairs that held when they were last looked for, each with its things sorted.
    pub standing: BTreeSet<(StoryId, Values)>,
    pub descent: Descent,
    /// The last happening that has been looked at.
    pub sifted: u64,
    /// That in which the town last took a step, counted from the first Monday.
    pub hour: i64,
}

/// A parameter that a step shares with an earlier one, by which those that await it are found.
pub fn anchor(story: &Story, step: usize) -> Option<Slot> {
    let is_earlier = |slot: &Slot| {
        story.steps[..step]
            .iter()
            .flat_map(|earlier| earlier.sign.named())
            .any(|named| named == *slot)
    };
    story.steps[step].sign.named().find(is_earlier)
}

/// The longest that a story can take.
pub fn longest_span(story: &Story) -> Millis {
    story
        .steps
        .iter()
        .skip(1)
        .fold(0, |span: Millis, step| span.saturating_add(step.within).min(1 << 50))
}

impl Plot {
    /// Whether its next step could still come in time.
    pub fn is_open(&self, model: &Model, now: Time) -> bool {
        let step = &model[self.story].steps[self.steps.len()];
        step.follows.is_none_or(|earlier| now - self.steps[earlier].1 <= step.within)
    }

    fn awaiting(&self, model: &Model) -> Awaiting {
        let anchor = anchor(&model[self.story], self.steps.len());
        (self.story, self.steps.len(), anchor.map_or(Value::NOTHING, |slot| self.things[slot]))
    }
}

impl Plots {
    /// It takes the place of one that has got as far with the same things. Gives how many await
    /// the same.
    pub fn add(&mut self, model: &Model, plot: Plot) -> usize {
        let plots = self.waiting.entry(plot.awaiting(model)).or_default();
        plots.retain(|other| other.things != plot.things);
        plots.push(plot);
        plots.len()
    }

    /// Oldest first.
    pub fn awaiting(&mut self, key: Awaiting) -> Option<&mut Vec<Plot>> {
        self.waiting.get_mut(&key)
    }

    pub fn all(&self) -> impl Iterator<Item = &Plot> {
        self.waiting.values().flatten()
    }

    pub fn note_exception(
        &mut self,
        story: StoryId,
        line: usize,
        things: Values,
        happening: (u64, Time),
    ) {
        self.exceptions.insert((story, line, things), happening);
    }

    /// Whether one of its story's `unless` lines has come since its first step, and before some happening.
    pub fn is_spoilt(&self, model: &Model, plot: &Plot, before: u64) -> bool {
        model[plot.story].exceptions.iter().enumerate().any(|(line, sign)| {
            let mut things: Values = smallvec::smallvec![Value::NOTHING; plot.things.len()];
            sign.named().for_each(|slot| things[slot] = plot.things[slot]);
            let last = self.exceptions.get(&(plot.story, line, things));
            last.is_some_and(|&(id, _)| plot.steps[0].0 < id && id < before)
        })
    }

    /// Drops what can no longer matter.
    pub fn tidy(&mut self, model: &Model, now: Time) {
        self.waiting.retain(|_, plots| {
            plots.retain(|plot| plot.is_open(model, now));
            !plots.is_empty()
        });
        self.exceptions
            .retain(|&(story, ..), &mut (_, time)| now - time <= longest_span(&model[story]));
        let roots: FxHashSet<u64> =
            self.all().flat_map(|plot| &plot.steps).map(|step| step.0).collect();
        self.descent.keep_roots(|root| roots.contains(&root));
    }
}

impl Capture for Plots {
    type Saved = save::Plots;

    fn capture(&self) -> save::Plots {
        let begun = self.all().map(|plot| {
            (
                plot.story.0,
                plot.things.capture(),
                plot.steps.iter().map(|&(id, time)| (id, time.0)).collect(),
            )
        });
        let exceptions = self.exceptions.iter().map(|((story, line, things), &(id, time))| {
            (story.0, *line, things.capture(), id, time.0)
        });
        save::Plots {
            hour: self.hour,
            begun: begun.collect(),
            exceptions: exceptions.collect(),
            standing: self
                .standing
                .iter()
                .map(|(story, things)| (story.0, things.capture()))
                .collect(),
            descent: self.descent.capture(),
        }
    }
}

impl Plots {
    pub fn restore(saved: &save::Plots, by: &Translation) -> Self {
        let with_things = |story: u32, things: &[save::Value]| {
            let story = by.story(story)?;
            Some((story, by.args(things, &by.model[story].signature.parameters)?))
        };
        let mut plots = Self {
            waiting: BTreeMap::new(),
            exceptions: restore_all(&saved.exceptions, |&(story, line, ref things, id, time)| {
                with_things(story, things)
                    .map(|(story, things)| ((story, line, things), (id, Time(time))))
            }),
            standing: restore_all(&saved.standing, |(story, things)| {
                let mut cast = by.args(things, &[])?;
                cast.sort_unstable();
                Some((by.story(*story)?, cast))
            }),
            descent: Descent::restore(&saved.descent),
            sifted: by.snapshot.last_happening,
            hour: saved.hour,
        };
        for (story, things, steps) in &saved.begun {
            if let Some((story, things)) = with_things(*story, things)
                && (1..by.model[story].steps.len()).contains(&steps.len())
            {
                let steps = steps.iter().map(|&(id, time)| (id, Time(time))).collect();
                plots.add(by.model, Plot { story, things, steps });
            }
        }
        plots
    }
}
