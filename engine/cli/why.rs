//! `folkways why`

use std::io::Write;

use super::opening::{self, Opening};
use super::output::{self, Stop};
use crate::protocol::json;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    opening: Opening,
    /// Whom to ask about
    agent: Option<String>,
    /// How long the run is [default: the scene's own]
    #[arg(long = "for", value_name = "DURATION", value_parser = super::duration)]
    duration: Option<std::time::Duration>,
    /// The moment to ask about, such as 19:40 [default: the agent's last notable deed, or with --not, the end]
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Ask why the agent has not taken up this goal, or taken this action
    #[arg(long, value_name = "GOAL_OR_ACTION")]
    not: Option<String>,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let (opening, agent) = options.opening.and_then(options.agent.as_deref());
    let agent = &agent.ok_or_else(|| {
        output::misuse("name a scene and then an agent, as in `folkways why burglary mina`")
    })?;
    let simulation = opening.open()?;
    let end = opening::end(&simulation, options.duration);
    let at = opening::moment(&simulation, options.at.as_deref())?;
    if let Some(at) = at.filter(|&at| at > end) {
        let [at, end] = [at, end].map(|moment| format!("{} {moment}", moment.weekday()));
        return Err(output::misuse(&format!(
            "that is {at}, and the run ends on {end}; times run from 00:00 to 24:00, and `--for` makes it longer"
        )));
    }
    let explanation = match &options.not {
        Some(rule) => simulation.why_not(agent, rule, at.unwrap_or(end)),
        None => {
            simulation.why(agent, at.or_else(|| simulation.last_deed(agent, end)).unwrap_or(end))
        }
    };
    let explanation = explanation.map_err(output::wrong_usage)?;
    match options.json {
        true => writeln!(output::Stdout, "{}", json::line(&json::Explanation::from(explanation)))?,
        false => write!(output::Stdout, "{explanation}")?,
    }
    Ok(())
}
