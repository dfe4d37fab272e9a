//! What each method takes and gives. docs/embedding.md is their reference.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{BAD_PARAMS, Failure, NO_METHOD, NOTHING_LOADED, REFUSED, json};
use crate::api::{Changes, Command, Moment, Project, Simulation, Stage};

/// Fields and methods may be added without raising it.
const PROTOCOL: u32 = 1;
const METHODS: [&str; 14] = [
    "version", "load", "step", "command", "query", "frame", "map", "queue", "beliefs", "why",
    "save", "reload", "prompt", "debrief",
];
/// In milliseconds. A slip in a number should not hang the client.
const LONGEST_STEP: i64 = 366 * 24 * 3_600_000;

#[derive(Default)]
pub struct Server {
    run: Option<Simulation>,
    /// Bodies are animated only once someone asks for a pose.
    stage: Option<Stage>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Load {
    protocol: Option<u32>,
    scene: Option<PathBuf>,
    save: Option<PathBuf>,
    seed: Option<Whole>,
    population: Option<Whole>,
    language: Option<String>,
    gloss: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    #[serde(rename = "for")]
    duration: Option<Whole>,
    until: Option<Whole>,
    #[serde(default)]
    as_player: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    change: Option<String>,
    switch: Option<String>,
    on: Option<bool>,
    play: Option<String>,
    choose: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Query {
    expression: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Framing {
    #[serde(default)]
    poses: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Who {
    agent: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Why {
    agent: String,
    at: Option<Whole>,
    not: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Save {
    path: PathBuf,
}

/// Godot writes every number that it has read back as a float, such as `1000.0`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "serde_json::Number")]
struct Whole(u64);

impl TryFrom<serde_json::Number> for Whole {
    type Error = String;

    fn try_from(number: serde_json::Number) -> Result<Self, String> {
        let exact =
            number.as_f64().filter(|float| float.fract() == 0.0 && (0.0..9e15).contains(float));
        number
            .as_u64()
            .or(exact.map(|float| float as u64))
            .map(Whole)
            .ok_or(format!("{number} is not a whole number of 0 or more"))
    }
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|error| Failure::new(BAD_PARAMS, error.to_string()))
}

fn moment(run: &Simulation, millis: u64) -> Result<Moment, Failure> {
    let too_far =
        || Failure::new(BAD_PARAMS, "that is more than a year on; times are in milliseconds");
    let millis =
        i64::try_from(millis).ok().filter(|millis| millis - run.now().millis() <= LONGEST_STEP);
    millis.map(Moment::from_millis).ok_or_else(too_far)
}

impl Server {
    pub(super) fn call(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        let run = match (method, &mut self.run) {
            ("version", _) => {
                return read(params).map(|Nothing {}| json!({ "protocol": PROTOCOL, "engine": env!("CARGO_PKG_VERSION") }));
            }
            ("load", _) => return self.load(read(params)?),
            _ if !METHODS.contains(&method) => {
                let problem =
                    crate::base::Problem::unknown(Default::default(), "", method, METHODS, "");
                return Err(Failure::new(
                    NO_METHOD,
                    format!("there is no method called `{method}`: {}", problem.hint),
                ));
            }
            (_, None) => {
                return Err(Failure::new(NOTHING_LOADED, "nothing is loaded: call `load` first"));
            }
            (_, Some(run)) => run,
        };
        Ok(match method {
            "step" => step(run, read(params)?)?,
            "command" => command(run, read(params)?)?,
            "query" => {
                json!({ "value": json::answer(run.ask(&read::<Query>(params)?.expression)?) })
            }
            "frame" => frame(run, &mut self.stage, read(params)?)?,
            "queue" => json!({ "queue": json::queue(&run.queue(&read::<Who>(params)?.agent)?) }),
            "beliefs" => {
                json!({ "beliefs": json::beliefs(&run.beliefs(&read::<Who>(params)?.agent)?) })
            }
            "why" => why(run, read(params)?)?,
            "save" => run
                .save(read::<Save>(params)?.path)
                .map(|()| json!({ "time": run.now().millis() }))?,
            _ => match (method, read::<Nothing>(params)?) {
                ("map", _) => json::map(&run.map()),
                ("prompt", _) => json!({ "prompt": run.prompt().as_ref().map(json::prompt) }),
                ("debrief", _) => json::debrief(&run.debrief().ok_or(Failure::new(
                    REFUSED,
                    "nobody is being played: send a `play` command first",
                ))?),
                _ => {
                    let project = run.project().reread()?;
                    let Changes { changed, lost } = run.reload(&project);
                    json!({ "changed": changed, "lost": lost, "warnings": json::diagnostics(project.warnings()) })
                }
            },
        })
    }

    /// If it fails, the earlier run is still there.
    fn load(&mut self, load: Load) -> Result<Value, Failure> {
        if let Some(wanted) = load.protocol.filter(|version| !(1..=PROTOCOL).contains(version)) {
            return Err(Failure::new(
                REFUSED,
                format!("this Folkways speaks protocol {PROTOCOL}, not {wanted}"),
            ));
        }
        let seed = load.seed.map(|whole| whole.0);
        let population = load.population.map(|whole| u32::try_from(whole.0).unwrap_or(u32::MAX));
        let (mut run, changes) = match (load.scene, load.save) {
            (_, Some(_)) if seed.is_some() => {
                return Err(Failure::new(BAD_PARAMS, "a save has its own `seed`"));
            }
            (None, _) if population.is_some() => {
                return Err(Failure::new(BAD_PARAMS, "a `population` goes with a `scene`"));
            }
            (Some(scene), None) => Project::load_for(&scene, seed, population).map(|project| {
                (project.start(seed.unwrap_or(project.seed())), Changes::default())
            })?,
            (Some(scene), Some(save)) => {
                Project::load_for(&scene, None, population)?.resume(save)?
            }
            (None, Some(save)) => Simulation::resume(save)?,
            (None, None) => {
                return Err(Failure::new(BAD_PARAMS, "give a `scene`, a `save`, or both"));
            }
        };
        run.override_language(load.language.as_deref(), load.gloss.as_deref())?;
        let project = run.project();
        let loaded = json!({
            "title": project.title(),
            "seed": run.seed(),
            "time": run.now().millis(),
            "end": (run.scene_start() + project.duration()).millis(),
            "languages": project.languages(),
            "player": run.player().or(project.player()),
            "warnings": json::diagnostics(project.warnings()),
            "lost": changes.lost,
        });
        (self.run, self.stage) = (Some(run), None);
        Ok(loaded)
    }
}

fn step(run: &mut Simulation, step: Step) -> Result<Value, Failure> {
    let end = match (step.duration, step.until) {
        (Some(Whole(millis)), None) => {
            moment(run, (run.now() + Duration::from_millis(millis)).millis() as u64)?
        }
        (None, Some(Whole(millis))) => moment(run, millis)?,
        _ => return Err(Failure::new(BAD_PARAMS, "give either `for` or `until`, in milliseconds")),
    };
    if end < run.now() {
        return Err(Failure::new(
            REFUSED,
            format!("the run is at {} already; load a save to go back", run.now().millis()),
        ));
    }
    if step.as_player && run.player().is_none() {
        return Err(Failure::new(REFUSED, "nobody is being played: send a `play` command first"));
    }
    let happenings: Vec<Value> = match step.as_player {
        true => run.play_until(end).map(|happening| json::happening(&happening)).collect(),
        false => run.run_until(end).map(|happening| json::happening(&happening)).collect(),
    };
    Ok(json!({
        "time": run.now().millis(),
        "happenings": happenings,
        "diagnostics": json::diagnostics(&run.take_diagnostics()),
        "halted": run.is_halted(),
        "prompt": step.as_player.then(|| run.prompt()).flatten().as_ref().map(json::prompt),
        "over": run.is_play_over(),
    }))
}

fn command(
    run: &mut Simulation,
    Order { change, switch, on, play, choose }: Order,
) -> Result<Value, Failure> {
    let command = match (change, switch, on, play, choose) {
        (Some(line), None, None, None, None) => Command::Change(line),
        (None, Some(layer), Some(is_on), None, None) => Command::Switch { layer, is_on },
        (None, None, None, Some(agent), None) => Command::Play(agent),
        (None, None, None, None, Some(choice)) => Command::Choose(choice),
        _ => {
            return Err(Failure::new(
                BAD_PARAMS,
                "give one of `change`, `play`, `choose`, or `switch` with `on`",
            ));
        }
    };
    let briefs = matches!(command, Command::Play(_));
    run.command(command)?;
    Ok(
        json!({ "time": run.now().millis(), "briefing": run.briefing().filter(|_| briefs).as_ref().map(json::phrase) }),
    )
}

fn frame(
    run: &Simulation,
    stage: &mut Option<Stage>,
    Framing { poses }: Framing,
) -> Result<Value, Failure> {
    let mut frame = json::frame(&run.frame());
    frame["poses"] = json!({});
    if !poses.is_empty() {
        let stage = stage.get_or_insert_with(|| Stage::new(run));
        stage.advance(run);
        for agent in poses {
            frame["poses"][&agent] = stage.pose(run, &agent)?.as_ref().map(json::pose).into();
        }
    }
    Ok(frame)
}

fn why(run: &Simulation, Why { agent, at, not }: Why) -> Result<Value, Failure> {
    let at = at.map_or(Ok(run.now()), |whole| moment(run, whole.0))?;
    Ok(json::explanation(
        &not.map_or_else(|| run.why(&agent, at), |rule| run.why_not(&agent, &rule, at))?,
    ))
}
