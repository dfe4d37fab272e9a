//! Carries out requests on one run at a time.

use std::time::Duration;

use super::requests::{self, Method, Params, Request, WholeNumber};
use super::{ErrorCode, Failure, Reply, json};
use crate::api::{Changes, Command, Frame, Memory, Moment, Project, Simulation, Stage};

/// Fields and methods may be added without raising it.
const PROTOCOL: u64 = 1;
/// In milliseconds. A slip in a number should not hang the client.
const LONGEST_STEP: i64 = 366 * 24 * 3_600_000;
/// A step with more happenings than this is given in pieces, so that it need not be held whole.
const HAPPENINGS_IN_A_PIECE: usize = 1_000;

/// It is a constant so that a page carries no code for saves.
const HAS_DISK: bool = !cfg!(target_family = "wasm");

/// A step that has been asked for.
#[derive(Clone, Copy)]
struct Step {
    end: Moment,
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
    /// Bodies are animated only once someone asks for a pose.
    stage: Option<Stage>,
    unfinished: Option<Step>,
}

impl<H> Default for Server<H> {
    fn default() -> Self {
        Self { held: None, files: None, stage: None, unfinished: None }
    }
}

pub fn nothing_loaded() -> Failure {
    Failure::new(ErrorCode::NothingLoaded, "nothing is loaded: call `load` first")
}

fn no_disk() -> Failure {
    Failure::refused("a page has no disk for saves")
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
            Request::Query(params) => {
                Reply::Query { value: simulation?.ask(&params.expression)?.into() }
            }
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
            Request::Beliefs(params) => {
                Reply::Beliefs { beliefs: json::list(simulation?.beliefs(&params.agent)?) }
            }
            Request::Furniture(params) => {
                Reply::Furniture { furniture: json::list(simulation?.furniture(&params.place)?) }
            }
            Request::Why(params) => why(simulation?, params)?,
            Request::Save(params) => save(simulation?, params)?,
            Request::Reload(_) => reload(simulation?, self.files.as_ref())?,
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
        let (Step { end, as_player }, simulation) =
            (self.unfinished?, self.held.as_mut()?.simulation());
        let happenings = match as_player {
            true => json::list(simulation.play_until(end).take(HAPPENINGS_IN_A_PIECE)),
            false => json::list(simulation.run_until(end).take(HAPPENINGS_IN_A_PIECE)),
        };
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
        })
    }

    fn load(&mut self, params: requests::Load) -> Result<Reply, Failure> {
        if let Some(WholeNumber(wanted)) = params.protocol
            && !(1..=PROTOCOL).contains(&wanted)
        {
            let message = format!("this Folkways speaks protocol {PROTOCOL}, not {wanted}");
            return Err(Failure::refused(message));
        }
        let (mut simulation, changes) = open(&params, self.files.as_ref())?;
        simulation.override_language(
            params.language.as_deref(),
            params.gloss.as_deref(),
            params.speech.as_deref(),
        )?;
        let project = simulation.project();
        let reply = Reply::Load {
            title: project.title().map(str::to_owned),
            seed: simulation.seed(),
            time: simulation.now().millis(),
            end: simulation.scene_end().millis(),
            languages: json::list(project.languages()),
            player: simulation.player().or(project.player()),
            warnings: json::list(project.warnings()),
            lost: changes.lost,
        };
        (self.held, self.stage) = (Some(H::hold(simulation)), None);
        Ok(reply)
    }
}

fn open(params: &requests::Load, files: Option<&Memory>) -> Result<(Simulation, Changes), Failure> {
    let seed = params.seed.map(|WholeNumber(seed)| seed);
    let population =
        params.population.map(|WholeNumber(size)| u32::try_from(size).unwrap_or(u32::MAX));
    match (&params.scene, &params.save) {
        (_, Some(_)) if !HAS_DISK => Err(no_disk()),
        (_, Some(_)) if seed.is_some() => Err(Failure::bad_params("a save has its own `seed`")),
        (None, _) if population.is_some() => {
            Err(Failure::bad_params("a `population` goes with a `scene`"))
        }
        (Some(scene), None) => {
            let project = Project::load_among(files, scene, seed, population)?;
            Ok((project.start(seed.unwrap_or(project.seed())), Changes::default()))
        }
        (Some(scene), Some(save)) => Ok(Project::load_for(scene, None, population)?.resume(save)?),
        (None, Some(save)) => Ok(Simulation::resume(save)?),
        (None, None) => Err(Failure::bad_params("give a `scene`, a `save`, or both")),
    }
}

fn moment(simulation: &Simulation, millis: u64) -> Result<Moment, Failure> {
    let is_near = |millis: &i64| millis - simulation.now().millis() <= LONGEST_STEP;
    let moment = i64::try_from(millis).ok().filter(is_near).map(Moment::from_millis);
    moment.ok_or_else(|| {
        Failure::bad_params("that is more than a year on; times are in milliseconds")
    })
}

fn step(simulation: &Simulation, params: requests::Step) -> Result<Step, Failure> {
    let now = simulation.now();
    let end = match (params.duration, params.until) {
        (Some(WholeNumber(millis)), None) => (now + Duration::from_millis(millis)).millis() as u64,
        (None, Some(WholeNumber(millis))) => millis,
        _ => return Err(Failure::bad_params("give either `for` or `until`, in milliseconds")),
    };
    let end = moment(simulation, end)?;
    if end < now {
        let message = format!("the run is at {} already; load a save to go back", now.millis());
        return Err(Failure::refused(message));
    }
    if params.as_player && simulation.player().is_none() {
        return Err(nobody_is_played());
    }
    Ok(Step { end, as_player: params.as_player })
}

fn command(simulation: &mut Simulation, params: requests::Command) -> Result<Reply, Failure> {
    let requests::Command { change, switch, on, play, choose } = params;
    let command = match (change, switch, on, play, choose) {
        (Some(line), None, None, None, None) => Command::Change(line),
        (None, Some(layer), Some(is_on), None, None) => Command::Switch { layer, is_on },
        (None, None, None, Some(agent), None) => Command::Play(agent),
        (None, None, None, None, Some(choice)) => Command::Choose(choice),
        _ => {
            let message = "give one of `change`, `play`, `choose`, or `switch` with `on`";
            return Err(Failure::bad_params(message));
        }
    };
    let begins_a_play = matches!(command, Command::Play(_));
    let earlier = simulation.last_answered();
    simulation.command(command)?;
    let answered = simulation.last_answered().filter(|last| Some(last) != earlier.as_ref());
    let briefing = simulation.briefing().filter(|_| begins_a_play).map(Into::into);
    Ok(Reply::Command {
        time: simulation.now().millis(),
        briefing,
        answered: answered.map(Into::into),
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

fn save(simulation: &Simulation, params: requests::Save) -> Result<Reply, Failure> {
    match params.overwrite {
        _ if !HAS_DISK => return Err(no_disk()),
        true => simulation.save_over(params.path)?,
        false => simulation.save(params.path)?,
    }
    Ok(Reply::Save { time: simulation.now().millis() })
}

fn reload(simulation: &mut Simulation, files: Option<&Memory>) -> Result<Reply, Failure> {
    let project = simulation.project().reread_among(files)?;
    let Changes { changed, lost } = simulation.reload(&project);
    Ok(Reply::Reload { changed, lost, warnings: json::list(project.warnings()) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step_for(millis: u64) -> Request {
        let duration = Some(WholeNumber(millis));
        Request::Step(requests::Step { duration, until: None, as_player: false })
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
