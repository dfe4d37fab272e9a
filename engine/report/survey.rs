//! The figures of a run, for everyone and for each group.

use std::collections::BTreeMap;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::api::{Happening, HappeningKind, Map, Moment, Simulation, Term};

/// A heat map has this many cells along the town's longer side.
const CELLS: f32 = 36.0;
const BREACHES_LISTED: usize = 200;
const HOUR: i64 = 3_600_000;

/// Times are in minutes, summed over people.
#[derive(Default)]
pub struct Tally {
    pub members: usize,
    pub at_home: f64,
    /// Away from home, by the sort of ground.
    pub out: [f64; 4],
    pub places: BTreeMap<String, f64>,
    pub cells: BTreeMap<[i32; 2], f64>,
    /// How often each was taken up, by the hour of the day.
    pub goals: BTreeMap<String, [u64; 24]>,
    /// For each norm: how often members broke it, and took offence at a breach.
    pub norms: BTreeMap<String, [u64; 2]>,
}

/// A happening that is counted for the groups that its agent was in at the time.
struct Deed {
    time: Moment,
    kind: HappeningKind,
    name: String,
    groups: Vec<usize>,
}

pub struct Survey {
    pub(super) title: String,
    pub(super) seed: u64,
    pub(super) span: [Moment; 2],
    pub(super) map: Map,
    /// The north-east corner of the map.
    pub(super) extent: [f32; 2],
    /// Everyone comes first.
    pub(super) groups: Vec<(Term, Tally)>,
    /// The first of them, each with how many took offence.
    pub(super) breaches: Vec<(Happening, u64)>,
    /// Since the last count, by agent.
    deeds: FxHashMap<String, Vec<Deed>>,
}

/// From positions among the KB's groups to those in a survey.
fn with_everyone(groups: &[usize]) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(groups.iter().map(|index| index + 1))
}

impl Survey {
    /// The longest time between two counts.
    pub const STRIDE: Duration = Duration::from_secs(300);

    pub fn new(simulation: &mut Simulation, title: String, seed: u64) -> Self {
        let (map, everyone) =
            (simulation.map(), Term { name: String::new(), label: "Everyone".to_owned() });
        let corners = map.streets.iter().flatten().chain(map.plots.iter().map(|plot| &plot.max));
        let extent = corners.fold([1.0; 2], |most: [f32; 2], corner| {
            [most[0].max(corner[0]), most[1].max(corner[1])]
        });
        let groups = std::iter::once(everyone)
            .chain(simulation.groups())
            .map(|term| (term, Tally::default()))
            .collect();
        let mut survey = Self {
            title,
            seed,
            span: [simulation.now(); 2],
            map,
            extent,
            groups,
            breaches: Vec::new(),
            deeds: FxHashMap::default(),
        };
        survey.count(simulation);
        survey
    }

    pub(super) fn cell(&self) -> f32 {
        self.extent[0].max(self.extent[1]) / CELLS
    }

    /// Adds up where everyone has been and what they have done since the last count.
    pub fn count(&mut self, simulation: &mut Simulation) {
        self.span[1] = simulation.now();
        self.groups.iter_mut().for_each(|(_, tally)| tally.members = 0);
        for groups in simulation.census() {
            with_everyone(&groups).for_each(|group| self.groups[group].1.members += 1);
        }
        let cell = self.cell();
        simulation.take_stays(simulation.now() + Self::STRIDE, |stay| {
            let deeds = self.deeds.get_mut(stay.agent).into_iter().flatten();
            for deed in deeds.filter(|deed| deed.time >= stay.from) {
                stay.groups.clone_into(&mut deed.groups);
            }
            for group in with_everyone(stay.groups) {
                let tally = &mut self.groups[group].1;
                if stay.is_home {
                    tally.at_home += stay.minutes;
                    continue;
                }
                tally.out[stay.ground as usize] += stay.minutes;
                let square = stay.position.map(|metres| (metres / cell) as i32);
                *tally.cells.entry(square).or_default() += stay.minutes;
                if let Some(place) = stay.place {
                    *tally.places.entry(place.to_owned()).or_default() += stay.minutes;
                }
            }
        });
        for deed in self.deeds.drain().flat_map(|(_, deeds)| deeds) {
            for group in with_everyone(&deed.groups) {
                let (tally, name) = (&mut self.groups[group].1, deed.name.clone());
                let hour = (deed.time.millis() / HOUR % 24) as usize;
                match deed.kind {
                    HappeningKind::Goal => tally.goals.entry(name).or_default()[hour] += 1,
                    HappeningKind::Breach => tally.norms.entry(name).or_default()[0] += 1,
                    _ => tally.norms.entry(name).or_default()[1] += 1,
                }
            }
        }
    }

    pub fn note(&mut self, happening: &Happening) {
        let (time, kind) = (happening.time, happening.kind);
        if matches!(kind, HappeningKind::Goal | HappeningKind::Breach | HappeningKind::Offended) {
            let deeds = self.deeds.entry(happening.agent.clone().unwrap_or_default()).or_default();
            deeds.push(Deed { time, kind, name: happening.name.clone(), groups: Vec::new() });
        }
        match (happening.kind, self.breaches.last_mut()) {
            (HappeningKind::Offended, Some(last)) if happening.causes.contains(&last.0.id) => {
                last.1 += 1
            }
            (HappeningKind::Breach, _) => self
                .breaches
                .extend((self.breaches.len() < BREACHES_LISTED).then(|| (happening.clone(), 0))),
            _ => {}
        }
    }

    pub(super) fn place_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.map.plots.iter().find(|plot| plot.id == id).map_or(id, |plot| &plot.name)
    }
}
