//! A stand-in for a game, which moves hosted bodies itself.

use std::collections::BTreeMap;
use std::time::Duration;

use folkways::{AgentId, Ending, Happening, Moment, OrderId, Simulation, Step};

use crate::support::distance;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Body {
    pub position: [f32; 2],
    /// The walk, whether it is to a place, and the corners that are left of it.
    walk: Option<(OrderId, bool, Vec<[f32; 2]>)>,
    /// The actions that it is animating, and when each will be done.
    actions: Vec<(OrderId, Moment)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub bodies: BTreeMap<AgentId, Body>,
    /// In metres a second.
    pub speed: f32,
    /// The ground of a place whose door jams at every third try.
    pub sticky: Option<[[f32; 2]; 2]>,
    pub tries: u32,
    pub jams: u32,
}

pub fn everyone(town: &Simulation) -> Vec<AgentId> {
    town.frame().figures.iter().map(|figure| AgentId::new(&figure.id)).collect()
}

pub fn plot(town: &Simulation, place: &str) -> [[f32; 2]; 2] {
    let plot = town.map().plots.into_iter().find(|plot| plot.id == place).unwrap();
    [plot.min, plot.max]
}

pub fn middle(town: &Simulation, place: &str) -> [f32; 2] {
    let [min, max] = plot(town, place);
    [0, 1].map(|axis| min[axis].midpoint(max[axis]))
}

impl Game {
    pub fn new(speed: f32) -> Self {
        Self { bodies: BTreeMap::new(), speed, sticky: None, tries: 0, jams: 0 }
    }

    /// Takes in new directions. Orders that it has already are left as they are.
    pub fn listen(&mut self, town: &mut Simulation) {
        for directions in town.take_directions() {
            if directions.is_gone {
                self.bodies.remove(&directions.agent);
                continue;
            }
            let body = self.bodies.entry(directions.agent).or_default();
            body.position = directions.put_at.unwrap_or(body.position);
            let awaited = directions.orders.iter().filter(|order| order.awaits_host);
            body.actions = awaited.filter_map(|order| Some((order.id, order.due?))).collect();
            body.walk = directions.orders.into_iter().find_map(|order| {
                let walk = order.walk?;
                Some((order.id, order.awaits_host && walk.place.is_some(), walk.route))
            });
        }
    }

    /// One frame: it moves its bodies, says what has ended, and steps the town.
    pub fn frame(&mut self, town: &mut Simulation, length: Duration) -> Vec<Happening> {
        self.listen(town);
        let mut endings = Vec::new();
        for (agent, body) in &mut self.bodies {
            let before = body.position;
            body.walk_on(self.speed * length.as_secs_f32());
            let is_inside = |at: [f32; 2]| {
                let within = |[min, max]: [[f32; 2]; 2], axis: usize| {
                    (min[axis]..max[axis]).contains(&at[axis])
                };
                self.sticky.is_some_and(|ground| within(ground, 0) && within(ground, 1))
            };
            let is_at_the_door = is_inside(body.position) && !is_inside(before);
            self.tries += u32::from(is_at_the_door);
            if is_at_the_door && self.tries.is_multiple_of(3) {
                (body.position, self.jams) = (before, self.jams + 1);
                endings.extend(body.walk.take().map(|walk| (agent, walk.0, Ending::Failed)));
            } else if let Some(walk) = body.walk.take_if(|walk| walk.1 && walk.2.is_empty()) {
                endings.push((agent, walk.0, Ending::Done));
            }
            let done = body.actions.extract_if(.., |&mut (_, due)| due <= town.now());
            endings.extend(done.map(|(order, _)| (agent, order, Ending::Done)));
        }
        let endings: Vec<_> =
            endings.into_iter().map(|(who, id, how)| (who.clone(), id, how)).collect();
        town.place(self.bodies.iter().map(|(agent, body)| (agent, body.position))).unwrap();
        for (agent, order, ending) in endings {
            // What one has just done may have broken off another's.
            let orders = town.directions(&agent).map(|now| now.orders).unwrap_or_default();
            if orders.iter().any(|running| running.id == order) {
                town.end(&agent, order, ending).unwrap();
            }
        }
        let happenings = town.step(Step::until(town.now() + length)).unwrap().happenings;
        assert_eq!(town.broken_invariants(), [""; 0]);
        self.listen(town);
        happenings
    }

    pub fn play(&mut self, town: &mut Simulation, length: Duration, end: Moment) -> Vec<Happening> {
        let mut chronicle = Vec::new();
        while town.now() < end {
            chronicle.extend(self.frame(town, length));
        }
        chronicle
    }

    /// In frames of a second.
    pub fn play_for(&mut self, town: &mut Simulation, seconds: u64) -> Vec<Happening> {
        let end = town.now() + Duration::from_secs(seconds);
        self.play(town, Duration::from_secs(1), end)
    }
}

impl Body {
    fn walk_on(&mut self, mut metres: f32) {
        let Some((.., route)) = &mut self.walk else { return };
        while let Some(&corner) = route.first() {
            let apart = distance(self.position, corner);
            if apart > metres {
                let from = self.position;
                self.position =
                    [0, 1].map(|axis| from[axis] + (corner[axis] - from[axis]) * metres / apart);
                return;
            }
            (self.position, metres) = (route.remove(0), metres - apart);
        }
    }
}
