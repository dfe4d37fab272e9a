//! What a game's frame costs with 500 hosted agents, each of which moves in every frame. Beside it
//! is the frame of a game that lets the engine move them, and asks where they are.

use std::time::{Duration, Instant};

use folkways::{AgentId, Ending, Moment, Order, Project, Simulation, Step};

const AGENTS: u32 = 500;
const FRAMES_A_SECOND: u32 = 60;
const MINUTES: u32 = 10;
/// In metres a second.
const SPEED: f32 = 1.3;

/// The worst case: everyone is out of doors, near many others, and on the lookout for one of them.
const CROWD: [(&str, &str); 2] = [
    (
        "crowd.yaml",
        "use: crowd
start: '12:00'
map: {grid: [3, 3], block: 80m}
places: {yards: {is: Yard, count: 12, size: [30, 20]}}
crowds: {strollers: {count: 500, is: Stroller, at: any Yard}}",
    ),
    (
        "crowd.kb",
        "kind Yard is Place { roofed = no }
kind Stroller is Agent { fame: 0..100 = 0 to 100 }
goal stroll(me: Stroller, yard: Yard) {
  when yes
  wants done visit(me, yard)
  again after 1 hour
}
action visit(me: Stroller, yard: Yard) {
  needs me at yard
  takes 5 to 20 seconds
}
goal gape(me: Stroller, other: Stroller) {
  when me sees other and other.fame >= 99
  wants done wave(me, other)
  again after 1 hour
}
action wave(me: Stroller, other: Stroller) {
  uses hands
  takes 2 seconds
}",
    ),
];

struct Body {
    id: AgentId,
    position: [f32; 2],
    orders: Vec<Order>,
    /// Where it paces about while it has nowhere to go.
    stand: [f32; 2],
}

impl Body {
    /// Gives the orders that this frame ends.
    fn animate(&mut self, frame: u32, now: Moment) -> Vec<(AgentId, Order, Ending)> {
        let mut route =
            self.orders.iter_mut().filter_map(|order| Some(&mut order.walk.as_mut()?.route));
        match route.find(|route| !route.is_empty()) {
            Some(route) => {
                let [east, north] = [0, 1].map(|axis| route[0][axis] - self.position[axis]);
                let share = SPEED / FRAMES_A_SECOND as f32 / east.hypot(north);
                self.position = match share < 1.0 {
                    true => [self.position[0] + east * share, self.position[1] + north * share],
                    false => route.remove(0),
                };
                self.stand = self.position;
            }
            None => {
                let (sin, cos) = (frame as f32 * SPEED / FRAMES_A_SECOND as f32).sin_cos();
                self.position = [self.stand[0] + cos, self.stand[1] + sin];
            }
        }
        let is_over = |order: &mut Order| match &order.walk {
            Some(walk) => order.awaits_host && walk.place.is_some() && walk.route.is_empty(),
            None => order.awaits_host && order.due.is_some_and(|due| due <= now),
        };
        self.orders
            .extract_if(.., is_over)
            .map(|order| (self.id.clone(), order, Ending::Done))
            .collect()
    }
}

/// The milliseconds of each frame, shortest first. `frame` is given its number and its end.
fn timings(
    town: &mut Simulation,
    mut frame: impl FnMut(&mut Simulation, u32, Moment) -> Duration,
) -> Vec<f64> {
    let start = town.now();
    let end = |number: u32| start + Duration::from_secs(number.into()) / FRAMES_A_SECOND;
    let frames = 1..=MINUTES * 60 * FRAMES_A_SECOND;
    let mut all: Vec<f64> = frames.map(|n| frame(town, n, end(n)).as_secs_f64() * 1000.0).collect();
    all.sort_by(f64::total_cmp);
    all
}

fn hosted(mut town: Simulation) -> Result<(Vec<f64>, usize), folkways::Diagnostic> {
    let body = |figure: folkways::Figure| {
        let (id, position) = (AgentId::new(figure.id), figure.position);
        Body { id, position, orders: Vec::new(), stand: position }
    };
    let mut bodies: Vec<Body> = town.frame().figures.into_iter().map(body).collect();
    bodies.sort_by(|a, b| a.id.cmp(&b.id));
    town.host(bodies.iter().map(|body| &body.id))?;
    let mut ended = 0;
    let all = timings(&mut town, |town, frame, end| {
        let endings: Vec<_> = bodies.iter_mut().flat_map(|body| body.animate(frame, end)).collect();
        let began = Instant::now();
        town.place(bodies.iter().map(|body| (&body.id, body.position)))
            .expect("all are on the map");
        // One's ending may have broken off another's.
        ended += endings
            .iter()
            .filter(|(agent, order, how)| town.end(agent, order.id, *how).is_ok())
            .count();
        std::hint::black_box(town.step(Step::until(end)).expect("it has no filter"));
        let (directions, taken) = (town.take_directions(), began.elapsed());
        for directions in directions {
            if let Ok(index) = bodies.binary_search_by(|body| body.id.cmp(&directions.agent)) {
                let body = &mut bodies[index];
                body.stand = directions.put_at.unwrap_or(body.stand);
                body.position = directions.put_at.unwrap_or(body.position);
                body.orders = directions.orders;
            }
        }
        taken
    });
    Ok((all, ended))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (scene, from) in [("city", "07:45"), ("town", "18:00"), ("crowd", "12:02")] {
        let project = match scene {
            "crowd" => Project::load_from_memory(scene, CROWD)?,
            _ => Project::load_with_population(scene, AGENTS)?,
        };
        let (mut town, from) = (project.start(1), project.moment(from)?);
        town.skip_to(from);
        let (mut unhosted, figures) =
            (project.resume_from_bytes(&town.to_bytes()?)?.0, town.frame().figures);
        let (all, ended) = hosted(town)?;
        let plain = timings(&mut unhosted, |town, _, end| {
            let began = Instant::now();
            std::hint::black_box((town.run_until(end).count(), town.frame()));
            began.elapsed()
        });
        let at = |all: &[f64], share: f64| all[((all.len() - 1) as f64 * share) as usize];
        let walking = figures.iter().filter(|figure| figure.is_walking).count();
        println!(
            "{scene} from {from}, {} agents, {walking} on their way, {ended} orders ended: median {:.3} ms, \
             99th percentile {:.3} ms, worst {:.1} ms; over unhosted, at the 99th percentile: {:.2}",
            figures.len(),
            at(&all, 0.5),
            at(&all, 0.99),
            at(&all, 1.0),
            at(&all, 0.99) / at(&plain, 0.99),
        );
    }
    Ok(())
}
