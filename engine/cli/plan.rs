//! `folkways plan`

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::mind;
use super::opening::Opening;
use super::output::{self, Stop};
use crate::api::{Diagnostic, Simulation, Verdict};
use crate::protocol::{Reply, json};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    /// Whose plan to show [default: the scene's first resident]
    agent: Option<String>,
    /// Plan for this goal, such as eat or "lend(ann, atlas, ben)", whether or not it has arisen [default: the next one that does]
    #[arg(long)]
    goal: Option<String>,
    /// Run the scene to this moment first, such as 18:00 or "tuesday 09:00"
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Show the resident's whole queue at that moment instead
    #[arg(long, conflicts_with_all = ["goal", "beliefs"])]
    queue: bool,
    /// Show what the resident remembers at that moment, and thinks that others believe, instead
    #[arg(long, conflicts_with = "goal")]
    beliefs: bool,
    /// The same as --format json
    #[arg(long)]
    json: bool,
    /// How to print the plan
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// Search for this long at most, such as 10s or 5m [default: a fixed amount of work]
    #[arg(long, value_name = "DURATION", value_parser = super::duration, conflicts_with_all = ["queue", "beliefs"])]
    time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// What each step is for
    #[default]
    Tree,
    /// One object
    Json,
    /// As in the planning competitions, with an imported problem's own names
    Ipc,
}

impl Options {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

static TIME_IS_UP: AtomicBool = AtomicBool::new(false);

pub fn run(options: &Options) -> Result<(), Stop> {
    if options.format == Format::Ipc && (options.queue || options.beliefs) {
        return Err(output::misuse("only a plan can be shown with `--format ipc`"));
    }
    if let Some(limit) = options.time_limit {
        std::thread::spawn(move || {
            std::thread::sleep(limit);
            TIME_IS_UP.store(true, Ordering::Relaxed);
        });
    }
    let (opening, agent) = options.opening.and_then(options.agent.as_deref());
    if agent.is_none() && (options.queue || options.beliefs) {
        return Err(output::misuse("`--queue` and `--beliefs` need an AGENT"));
    }
    let mut simulation = opening.open()?;
    if options.time_limit.is_some() {
        simulation.search_until(&TIME_IS_UP);
    }
    let agent = agent.as_deref();
    super::agent(&simulation, agent)?;
    if let Some(at) = super::opening::moment(&simulation, options.at.as_deref())? {
        if at < simulation.now() {
            return Err(output::misuse("the save was made after that moment"));
        }
        simulation.skip_to(at);
    }
    if let Some(agent) = agent.filter(|_| options.queue || options.beliefs) {
        // What happens in the very first millisecond is part of that moment.
        simulation.skip_to(simulation.now() + std::time::Duration::from_millis(1));
        let text =
            describe_mind(&simulation, agent, options).map_err(|error| output::fail(&[error]))?;
        output::Stdout.write_all(text.as_bytes())?;
        let diagnostics = simulation.take_diagnostics();
        return if diagnostics.is_empty() { Ok(()) } else { Err(output::fail(&diagnostics)) };
    }
    let decision = match &options.goal {
        Some(goal) => simulation.suppose(agent, goal).map_err(output::wrong_usage),
        None => simulation.next_decision(agent).map_err(|error| output::fail(&[error])),
    };
    let diagnostics = simulation.take_diagnostics();
    output::report(&diagnostics);
    let decision = decision?;
    let is_found = decision.verdict == Verdict::Found;
    let text = match options.format() {
        Format::Tree => decision.to_string(),
        Format::Json => json::line(&json::Decision::from(decision)) + "\n",
        Format::Ipc if is_found => decision.ipc,
        Format::Ipc => {
            // Whatever reads the output would take anything there for a plan.
            output::note(decision.to_string().trim_end());
            String::new()
        }
    };
    output::Stdout.write_all(text.as_bytes())?;
    if is_found && diagnostics.is_empty() { Ok(()) } else { Err(Stop::Failed) }
}

fn describe_mind(
    simulation: &Simulation,
    agent: &str,
    options: &Options,
) -> Result<String, Diagnostic> {
    let as_line = |reply: Reply| json::line(&reply) + "\n";
    Ok(match (options.queue, options.format() == Format::Json) {
        (true, true) => as_line(Reply::Queue { queue: json::list(simulation.queue(agent)?) }),
        (true, false) => mind::queue_as_text(&simulation.queue(agent)?),
        (false, true) => as_line(Reply::beliefs(simulation, agent)?),
        (false, false) => {
            let remembered = mind::beliefs_as_text(&simulation.beliefs(agent)?);
            format!(
                "{remembered}{}",
                mind::ascriptions_as_text(agent, &simulation.ascriptions(agent)?)
            )
        }
    })
}
