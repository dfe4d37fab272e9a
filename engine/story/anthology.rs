//! Keeps the stories that a run has found, each told with what led to it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Languages, Moment};
use crate::base::{DAY, Millis, Number, Time};
use crate::model::{ActionId, EntityId, StoryId, Value, Values};
use crate::narrate::Narrator;
use crate::sim::{Record, RecordKind, Town, longest_span};

/// Of one pattern, those with the most at stake are kept. The rest are only counted.
const MOST_OF_A_PATTERN: usize = 20;
/// What may be a step or a cause is kept for as long as a story can take, and at least this.
const SHORTEST_KEEPING: Millis = 14 * DAY;
/// How far back from a step its causes are told: for the first step, and for the others.
const CAUSES_TOLD: [usize; 2] = [1, 4];

/// A `story` pattern that has been found in a run.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tale {
    /// The pattern's name.
    pub name: String,
    /// Its `says`. An unfinished one has only its name and things.
    pub text: String,
    /// The things in it, in the order of the pattern's parameters. An unfinished one may lack some.
    pub args: Vec<Option<String>>,
    /// When it was complete, or when it took its latest step.
    pub time: Moment,
    /// What the pattern says is at stake.
    pub stakes: f64,
    /// How often the pattern has been found in all.
    pub count: u64,
    /// Its stakes, once for being found and once more each time that its pattern is twice as rare.
    pub score: f64,
    /// Its steps and their causes, in order of time.
    pub lines: Vec<TaleLine>,
}

/// One sentence of a [`Tale`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TaleLine {
    /// The happening's id.
    pub id: u64,
    /// When it happened.
    pub time: Moment,
    /// What happened.
    pub text: String,
    /// Whether the pattern names it. If not, it led to one that the pattern does.
    pub is_step: bool,
    /// Who did it, and to whom.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) cast: [Option<EntityId>; 2],
}

type Ids = SmallVec<[u64; 2]>;

/// A happening that is worth a line in a tale.
struct Notable {
    /// What its words come from. For the end of an action, that is mostly its start.
    record: Record,
    time: Time,
    /// The nearest notable happenings that led to it.
    before: Ids,
}

#[derive(Default)]
pub struct Anthology {
    notable: BTreeMap<u64, Notable>,
    /// For other happenings: the notable ones that led to each, and until when it may be a cause.
    links: FxHashMap<u64, (Ids, Time)>,
    /// When each action under way began, and its blanks then, so that a tale quotes what was said.
    starts: FxHashMap<(Option<EntityId>, ActionId), (Time, Values)>,
    /// By pattern: how many there have been, and the best.
    found: BTreeMap<String, (u64, Vec<Tale>)>,
    day: i64,
}

impl Anthology {
    /// Call it for each happening in turn.
    pub fn note(&mut self, record: &Record, town: &Town, languages: &Languages) {
        if record.time.0 / DAY != self.day {
            self.day = record.time.0 / DAY;
            let from = record.time + -keeping(town);
            self.notable.retain(|_, notable| notable.time >= from);
            self.links.retain(|_, (_, until)| *until > record.time);
        }
        if let RecordKind::Story(story, stakes) = record.kind {
            let steps = self.nearest(&record.causes);
            let narrator = languages.narrator(&town.scenario);
            let tale = self.tale(town, narrator, (story, &record.args), &steps, record.time);
            return self.add(Tale {
                text: narrator.headline(record),
                stakes: stakes.to_f64(),
                ..tale
            });
        }
        let start = match record.kind {
            RecordKind::Action(action) => {
                self.starts.insert((record.agent, action), (record.time, record.blanks.clone()));
                None
            }
            RecordKind::Done(action) => self.starts.remove(&(record.agent, action)),
            _ => None,
        };
        let is_retold = matches!(record.kind, RecordKind::Retold(_));
        let before =
            self.nearest(&record.causes[usize::from(is_retold && record.causes.len() > 1)..]);
        if record.is_in_plot
            || is_retold
            || record.deed.is_some()
            || matches!(record.kind, RecordKind::Offended(_))
        {
            let mut kept = record.clone();
            if let RecordKind::Done(action) = record.kind
                && record.kind.says(&town.model).is_none()
            {
                kept.kind = RecordKind::Action(action);
                // Its start is unknown if that came before a save or an edit.
                (kept.time, kept.blanks) = start.unwrap_or_else(|| {
                    let (now, kind) = (town.world.evaluator(town.now), kept.kind.clone());
                    (record.time, Record::draft(now, record.agent, None, kind, &record.args).blanks)
                });
            }
            self.notable.insert(record.id, Notable { record: kept, time: record.time, before });
        } else if !before.is_empty() {
            // A tie may rest on a mishap for as long as it lasts.
            let lasts =
                if matches!(record.kind, RecordKind::Mishap(_)) { keeping(town) } else { DAY / 2 };
            self.links.insert(record.id, (before, record.time + lasts));
        }
    }

    /// The happenings that it keeps refer to rules that are gone. The tales are in words, and stay.
    pub fn forget_happenings(&mut self) {
        self.notable.clear();
        self.links.clear();
        self.starts.clear();
    }

    fn nearest(&self, causes: &[u64]) -> Ids {
        let mut found = Ids::new();
        for cause in causes {
            match self.links.get(cause) {
                Some((before, _)) => found.extend(before.iter().rev().take(2).copied()),
                None => found.extend(self.notable.contains_key(cause).then_some(*cause)),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn add(&mut self, tale: Tale) {
        let (count, best) = self.found.entry(tale.name.clone()).or_default();
        *count += 1;
        let rank = |tale: &Tale| (Number::from_f64(tale.stakes), tale.lines.len().min(6));
        if let Some(same) = best.iter().position(|other| other.args == tale.args) {
            if rank(&best[same]) >= rank(&tale) {
                return;
            }
            best.remove(same);
        }
        best.insert(best.partition_point(|other| rank(other) >= rank(&tale)), tale);
        best.truncate(MOST_OF_A_PATTERN);
    }

    /// The way back from one happening to another, without either, if it is no longer than `most`.
    fn path(&self, from: u64, to: u64, most: usize) -> Option<Vec<u64>> {
        let before = &self.notable.get(&from)?.before;
        if before.contains(&to) {
            return Some(Vec::new());
        }
        let through =
            |&next: &u64| Some([vec![next], self.path(next, to, most.checked_sub(1)?)?].concat());
        before.iter().rev().take(3).filter(|&&next| next > to).find_map(through)
    }

    fn tale(
        &self,
        town: &Town,
        narrator: Narrator,
        (story, things): (StoryId, &[Value]),
        steps: &[u64],
        time: Time,
    ) -> Tale {
        let mut told: BTreeMap<u64, bool> = steps.iter().map(|&step| (step, true)).collect();
        for (position, &step) in steps.iter().enumerate() {
            let between = steps[..position]
                .iter()
                .rev()
                .find_map(|&earlier| self.path(step, earlier, CAUSES_TOLD[1]));
            let latest_causes = || {
                self.notable
                    .get(&step)
                    .into_iter()
                    .flat_map(|kept| kept.before.iter().rev().take(CAUSES_TOLD[0]).copied())
                    .collect()
            };
            between
                .unwrap_or_else(latest_causes)
                .into_iter()
                .for_each(|cause| _ = told.entry(cause).or_insert(false));
        }
        let line = |(id, is_step): (u64, bool)| {
            let Notable { record, time, .. } = self.notable.get(&id)?;
            Some(TaleLine {
                id,
                time: Moment(*time),
                text: narrator.in_hindsight(record)?,
                is_step,
                cast: [record.agent, record.to],
            })
        };
        let mut lines: Vec<TaleLine> = told.into_iter().filter_map(line).collect();
        lines.dedup_by(|later, earlier| {
            let is_another_step = later.is_step && earlier.is_step && later.time != earlier.time;
            later.text == earlier.text && !is_another_step
        });
        let name = town.model[story].signature.name.clone();
        let args =
            things.iter().map(|thing| thing.entity().map(|thing| narrator.id(thing))).collect();
        let text = crate::narrate::as_sentence(&format!(
            "{}{}",
            crate::narrate::spaced(&name),
            narrator.objects(things)
        ));
        Tale { name, text, args, time: Moment(time), stakes: 0.0, count: 0, score: 0.0, lines }
    }

    /// The best of each pattern comes first, by score, then the second best of each, and so on.
    pub fn ranked(&self) -> Vec<Tale> {
        let total: u64 = self.found.values().map(|(count, _)| count).sum();
        let mut all = Vec::new();
        for &(count, ref best) in self.found.values() {
            let rarity = f64::from(1 + (total / count).ilog2());
            all.extend(best.iter().enumerate().map(|(round, tale)| {
                (round, Tale { count, score: tale.stakes * rarity, ..tale.clone() })
            }));
        }
        all.sort_by(|(one_round, one), (other_round, other)| {
            one_round.cmp(other_round).then(other.score.total_cmp(&one.score))
        });
        all.into_iter().map(|(_, tale)| tale).collect()
    }

    /// Those that have got furthest come first, and then the latest.
    pub fn unfinished(&self, town: &Town, languages: &Languages) -> Vec<Tale> {
        let mut plots: Vec<_> = town.open_plots().collect();
        plots.sort_by_key(|plot| std::cmp::Reverse((plot.steps.len(), plot.steps.last().copied())));
        let tale = |plot: &crate::sim::Plot| {
            let (steps, latest): (Vec<u64>, _) =
                (plot.steps.iter().map(|step| step.0).collect(), plot.steps.last()?.1);
            Some(self.tale(
                town,
                languages.narrator(&town.scenario),
                (plot.story, &plot.things),
                &steps,
                latest,
            ))
        };
        plots.into_iter().filter_map(tale).collect()
    }

    /// The tellings of deeds that it still keeps, oldest first.
    pub fn tellings(&self) -> impl Iterator<Item = &Record> {
        self.notable
            .values()
            .map(|notable| &notable.record)
            .filter(|record| matches!(record.kind, RecordKind::Retold(_)))
    }
}

fn keeping(town: &Town) -> Millis {
    town.model.stories.iter().map(longest_span).fold(SHORTEST_KEEPING, Millis::max)
}
