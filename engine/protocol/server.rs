//! Carries out requests on one run at a time.

use std::time::Duration;

use super::loading::{self, PROTOCOL, in_memory};
use super::requests::{self, Method, Params, Request, WholeNumber};
use super::{ErrorCode, Failure, Reply, hosting, json};
use crate::api::{Command, Frame, Memory, Moment, Simulation, Stage, Step, Stepping};

/// In milliseconds. A slip in a number should not hang the client.
const LONGEST_STEP: i64 = 366 * 24 * 3_600_000;
/// A step with more happenings than this is given in pieces, so that it need not be held whole.
const HAPPENINGS_IN_A_PIECE: usize = 1_000;

/// A step that has been asked for.
struct Unfinished {
    stepping: Stepping,
    as_player: bool,
}

/// What keeps the run: the run alone, or a show of it.
pub trait Holder {
    fn hold(simulation: Simulation) -> Self;
    fn simulation(&mut self) -> &mut Simulation;
}

impl Holder for Simulation {
    fn hold(simulation: Simulation) -> Self {
        simulation
    }

    fn simulation(&mut self) -> &mut Simulation {
        self
    }
}

pub struct Server<H = Simulation> {
    pub held: Option<H>,
    /// What `load` and `reload` read in place of the disk.
    pub files: Option<Memory>,
    /// The files that came with the run's own `load` or `reload`, which come before those.
    given: Option<Memory>,
    /// Bodies are animated only once someone asks for a pose.
    stage: Option<Stage>,
    unfinished: Option<Unfinished>,
}

impl<H> Default for Server<H> {
    fn default() -> Self {
        Self { held: None, files: None, given: None, stage: None, unfinished: None }
    }
}

pub fn nothing_loaded() -> Failure {
    Failure::new(ErrorCode::NothingLoaded, "nothing is loaded: call `load` first")
}

fn nobody_is_played() -> Failure {
    Failure::refused("nobody is being played: send a `play` command first")
}

impl<H: Holder> Server<H> {
    /// Reads a request and carries it out. Having no run is reported ahead of bad parameters.
    pub fn call(&mut self, method: &str, params: Params) -> Result<Reply, Failure> {
        let method = Method::named(method)?;
        if method.needs_a_run() && self.held.is_none() {
            return Err(nothing_loaded());
        }
        self.handle((method.read)(params)?)
    }

    /// After a failure, the run is as it was.
    pub fn handle(&mut self, request: Request) -> Result<Reply, Failure> {
        let simulation = self.held.as_mut().map(H::simulation).ok_or_else(nothing_loaded);
        Ok(match request {
            Request::Version(_) => {
                Reply::Version { protocol: PROTOCOL, engine: env!("CARGO_PKG_VERSION") }
            }
            Request::Load(params) => self.load(params)?,
            Request::Step(params) => {
                let simulation = simulation?;
                self.unfinished = Some(step(simulation, params)?);
                self.next_piece().ok_or_else(nothing_loaded)?
            }
            Request::Command(params) => command(simulation?, params)?,
            Request::Query(params) => Reply::Query { value: simulation?.ask(&params.expression)? },
            Request::Frame(params) => frame(simulation?, &mut self.stage, params)?,
            Request::Map(_) => Reply::Map(simulation?.map().into()),
            Request::Queue(params) => {
                Reply::Queue { queue: json::list(simulation?.queue(&params.agent)?) }
            }
            Request::Stories(params) => {
                let simulation = simulation?;
                let stories = if params.unfinished == Some(true) {
                    simulation.unfinished_stories()
                } else {
                    simulation.stories()
                };
                Reply::Stories { stories: json::list(stories) }
            }
            Request::Ties(params) => {
                Reply::Ties { ties: json::list(simulation?.ties(params.agent.as_deref())?) }
            }
            Request::Beliefs(params) => Reply::beliefs(simulation?, &params.agent)?,
            Request::Furniture(params) => {
                Reply::Furniture { furniture: json::list(simulation?.furniture(&params.place)?) }
            }
            Request::Why(params) => why(simulation?, params)?,
            Request::Save(params) => loading::save(simulation?, params)?,
            Request::Reload(params) => {
                let given = params.files.map(in_memory).or(self.given.clone());
                let reply = loading::reload(simulation?, given.as_ref().or(self.files.as_ref()))?;
                self.given = given;
                reply
            }
            Request::Host(request) => hosting::handle(simulation?, request)?,
            Request::Skip(requests::Skip { duration, until }) => {
                let simulation = simulation?;
                simulation.fast_forward(end_of_step(simulation, duration, until)?);
                let directions = simulation.take_directions();
                Reply::Directions { time: simulation.now().millis(), directions }
            }
            Request::Subscribe(params) => {
                let simulation = simulation?;
                simulation.subscribe(params.to)?;
                Reply::Time { time: simulation.now().millis() }
            }
            Request::Select(requests::Select { things, columns }) => {
                let columns: Vec<&str> = columns.iter().map(String::as_str).collect();
                Reply::Select { rows: simulation?.select(&things, &columns)? }
            }
            Request::Memories(params) => {
                Reply::Memories { memories: simulation?.memories(&params.agent)? }
            }
            Request::Choices(params) => {
                Reply::Choices { choices: json::list(simulation?.choices_with(&params.with)?) }
            }
            Request::Prompt(_) => Reply::Prompt { prompt: simulation?.prompt().map(Into::into) },
            Request::Debrief(_) => {
                let simulation = simulation?;
                let debrief = simulation.debrief().ok_or_else(nobody_is_played)?.into();
                Reply::Debrief { debrief, result: simulation.result() }
            }
            Request::Retry(requests::Retry { moment: WholeNumber(moment) }) => {
                let simulation = simulation?;
                simulation.player().ok_or_else(nobody_is_played)?;
                *simulation = simulation.retried(moment.try_into().unwrap_or(usize::MAX))?;
                self.stage = None;
                Reply::Retry {
                    time: simulation.now().millis(),
                    prompt: simulation.prompt().map(Into::into),
                }
            }
            Request::Missing(params) => {
                let simulation = simulation?;
                simulation.player().ok_or_else(nobody_is_played)?;
                Reply::Missing { lines: simulation.why_not_offered(&params.words) }
            }
        })
    }

    /// Whether the last reply was only a piece of a step.
    pub fn is_in_a_step(&self) -> bool {
        self.unfinished.is_some()
    }

    /// Goes on with a step. Only its last piece has the diagnostics.
    pub fn next_piece(&mut self) -> Option<Reply> {
        let (step, simulation) = (self.unfinished.as_mut()?, self.held.as_mut()?.simulation());
        let next = || simulation.next_wanted(&mut step.stepping);
        let happenings = json::list(std::iter::from_fn(next).take(HAPPENINGS_IN_A_PIECE));
        let (as_player, stop) = (step.as_player, step.stepping.stop());
        let is_last =
            self.unfinished.take_if(|_| happenings.len() < HAPPENINGS_IN_A_PIECE).is_some();
        let diagnostics = if is_last { simulation.take_diagnostics() } else { Vec::new() };
        Some(Reply::Step {
            time: simulation.now().millis(),
            happenings,
            diagnostics: json::list(&diagnostics),
            halted: simulation.is_halted(),
            prompt: (as_player && is_last).then(|| simulation.prompt()).flatten().map(Into::into),
            over: simulation.is_play_over(),
            stop,
            directions: if is_last { simulation.take_directions() } else { Vec::new() },
        })
    }

    fn load(&mut self, mut params: requests::Load) -> Result<Reply, Failure> {
        let given = params.files.take().map(in_memory);
        if given.is_some() && params.scene.is_none() {
            return Err(Failure::bad_params("`files` go with a `scene`"));
        }
        let (simulation, reply) = loading::load(params, given.as_ref().or(self.files.as_ref()))?;
        (self.held, self.given, self.stage) = (Some(H::hold(simulation)), given, None);
        Ok(reply)
    }
}

fn moment(simulation: &Simulation, millis: u64) -> Result<Moment, Failure> {
    let is_near = |millis: &i64| millis - simulation.now().millis() <= LONGEST_STEP;
    let moment = i64::try_from(millis).ok().filter(is_near).map(Moment::from_millis);
    moment.ok_or_else(|| {
        Failure::bad_params("that is more than a year on; times are in milliseconds")
    })
}

fn end_of_step(
    simulation: &Simulation,
    duration: Option<WholeNumber>,
    until: Option<WholeNumber>,
) -> Result<Moment, Failure> {
    let now = simulation.now();
    let end = match (duration, until) {
        (Some(WholeNumber(millis)), None) => (now + Duration::from_millis(millis)).millis() as u64,
        (None, Some(WholeNumber(millis))) => millis,
        _ => return Err(Failure::bad_params("give either `for` or `until`, in milliseconds")),
    };
    let end = moment(simulation, end)?;
    if end < now {
        let message = format!("the run is at {} already; load a save to go back", now.millis());
        return Err(Failure::refused(message));
    }
    Ok(end)
}

fn step(simulation: &Simulation, params: requests::Step) -> Result<Unfinished, Failure> {
    let requests::Step { duration, until, as_player, budget, stop_on } = params;
    let step = Step::until(end_of_step(simulation, duration, until)?);
    let step = budget.into_iter().fold(step, |step, WholeNumber(work)| step.budget(work));
    let step = stop_on.into_iter().fold(step, Step::stop_on);
    if as_player && simulation.player().is_none() {
        return Err(nobody_is_played());
    }
    let stepping = simulation.begin_step(if as_player { step.as_player() } else { step })?;
    Ok(Unfinished { stepping, as_player })
}

fn command(simulation: &mut Simulation, params: requests::Command) -> Result<Reply, Failure> {
    let requests::Command { change, switch, on, play, choose, deed, release } = params;
    let is_paired = switch.is_some() == on.is_some();
    let commands = [
        change.map(Command::Change),
        deed.map(Command::Deed),
        switch.zip(on).map(|(layer, is_on)| Command::Switch { layer, is_on }),
        play.map(Command::Play),
        choose.map(Command::Choose),
        release.then_some(Command::Release),
    ];
    let mut commands = commands.into_iter().flatten();
    let (Some(command), None, true) = (commands.next(), commands.next(), is_paired) else {
        return Err(Failure::bad_params(
            "give one of `change`, `deed`, `play`, `choose`, `release`, or `switch` with `on`",
        ));
    };
    let begins_a_play = matches!(command, Command::Play(_));
    let earlier = simulation.last_answered();
    let made = match command {
        Command::Change(line) => simulation.change(&line)?,
        other => simulation.command(other).map(|()| Vec::new())?,
    };
    let answered = simulation.last_answered().filter(|last| Some(last) != earlier.as_ref());
    let briefing = simulation.briefing().filter(|_| begins_a_play).map(Into::into);
    Ok(Reply::Command {
        time: simulation.now().millis(),
        briefing,
        answered: answered.map(Into::into),
        made,
    })
}

fn frame(
    simulation: &Simulation,
    stage: &mut Option<Stage>,
    params: requests::Frame,
) -> Result<Reply, Failure> {
    let mut poses = Vec::new();
    if !params.poses.is_empty() {
        let stage = stage.get_or_insert_with(|| Stage::new(simulation));
        stage.advance(simulation);
        let mut asked = rustc_hash::FxHashSet::default();
        for agent in params.poses.iter().filter(|&agent| asked.insert(agent)) {
            poses.push((agent.clone(), stage.pose(simulation, agent)?.map(Into::into)));
        }
    }
    let Frame { time, figures, missiles } = simulation.frame();
    Ok(Reply::Frame {
        time: time.millis(),
        figures: json::list(figures),
        missiles: json::list(missiles),
        poses: poses.into_iter().collect(),
    })
}

fn why(simulation: &Simulation, params: requests::Why) -> Result<Reply, Failure> {
    let at = match params.at {
        Some(WholeNumber(millis)) => moment(simulation, millis)?,
        None => simulation.now(),
    };
    let explanation = match &params.not {
        Some(rule) => simulation.why_not(&params.agent, rule, at)?,
        None => simulation.why(&params.agent, at)?,
    };
    Ok(Reply::Why(explanation.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step_for(millis: u64) -> Request {
        let duration = Some(WholeNumber(millis));
        Request::Step(requests::Step {
            duration,
            until: None,
            as_player: false,
            budget: None,
            stop_on: Vec::new(),
        })
    }

    #[test]
    fn typed_requests_run_a_town_with_no_json() {
        let mut server = <Server>::default();
        let too_early = server.handle(step_for(1)).err().map(|failure| failure.code);
        assert_eq!(too_early, Some(ErrorCode::NothingLoaded));

        let load = requests::Load { scene: Some("bakery".into()), ..Default::default() };
        let Ok(Reply::Load { time: start, .. }) = server.handle(Request::Load(load)) else {
            panic!("the bakery loads");
        };
        let Ok(Reply::Step { time, happenings, .. }) = server.handle(step_for(60_000)) else {
            panic!("the bakery runs");
        };
        assert_eq!(time, start + 60_000);
        assert!(happenings.iter().any(|happening| happening.name == "eat"));
    }
}
