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
    /// For each agent: its places in `groups` at the last count.
    memberships: FxHashMap<String, Vec<usize>>,
}

impl Survey {
    /// How often to count. Groups, homes and layers are taken to stay as they are for this long.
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
            memberships: FxHashMap::default(),
        };
        survey.count(simulation);
        survey
    }

    pub(super) fn cell(&self) -> f32 {
        self.extent[0].max(self.extent[1]) / CELLS
    }

    /// Adds up where everyone has been since the last count, and notes who is in which group now.
    pub fn count(&mut self, simulation: &mut Simulation) {
        self.span[1] = simulation.now();
        self.groups.iter_mut().for_each(|(_, tally)| tally.members = 0);
        let mut memberships = FxHashMap::default();
        for resident in simulation.census() {
            let others = resident.groups.iter().map(|index| index + 1);
            let groups: Vec<usize> = std::iter::once(0).chain(others).collect();
            groups.iter().for_each(|&group| self.groups[group].1.members += 1);
            memberships.insert(resident.id, groups);
        }
        let cell = self.cell();
        simulation.take_stays(|stay| {
            let groups = self.memberships.get(stay.agent).or(memberships.get(stay.agent));
            for &group in groups.map_or(&[0][..], |groups| groups) {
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
        self.memberships = memberships;
    }

    pub fn note(&mut self, happening: &Happening) {
        let groups = happening.agent.as_ref().and_then(|agent| self.memberships.get(agent));
        for &group in groups.map_or(&[0][..], |groups| groups) {
            let (tally, name) = (&mut self.groups[group].1, || happening.name.clone());
            match happening.kind {
                HappeningKind::Goal => {
                    tally.goals.entry(name()).or_default()
                        [(happening.time.millis() / HOUR % 24) as usize] += 1
                }
                HappeningKind::Breach => tally.norms.entry(name()).or_default()[0] += 1,
                HappeningKind::Offended => tally.norms.entry(name()).or_default()[1] += 1,
                _ => return,
            }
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
