//! `folkways plan`

use std::io::Write;

use serde_json::json;

use super::SceneOptions;
use super::output::{self, Stop};
use crate::api::{Decision, Verdict};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    scene: SceneOptions,
    /// Whose plan to show [default: the scene's first resident]
    agent: Option<String>,
    /// Plan for this goal, such as eat or "lend(ann, atlas, ben)", whether or not it has arisen [default: the next one that does]
    #[arg(long)]
    goal: Option<String>,
    /// Run the scene to this moment first, such as 18:00 or "tuesday 09:00"
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Print the plan as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let (project, seed) = options.scene.load()?;
    let mut simulation = project.start(seed);
    let agent = options.agent.as_deref();
    super::agent(&simulation, agent)?;
    if let Some(at) = &options.at {
        simulation.skip_to(project.moment(at).map_err(output::wrong_usage)?);
    }
    let decision = match &options.goal {
        Some(goal) => simulation.suppose(agent, goal).map_err(output::wrong_usage),
        None => simulation.next_decision(agent).map_err(|error| output::fail(&[error])),
    };
    let diagnostics = simulation.take_diagnostics();
    output::report(&diagnostics);
    let decision = decision?;
    let text =
        if options.json { format!("{}\n", as_json(&decision)) } else { decision.to_string() };
    std::io::stdout().write_all(text.as_bytes())?;
    if decision.verdict == Verdict::Found && diagnostics.is_empty() {
        Ok(())
    } else {
        Err(Stop::Failed)
    }
}

fn as_json(decision: &Decision) -> serde_json::Value {
    let steps: Vec<_> =
        decision.steps.iter().map(|step| json!({ "name": step.name, "args": step.args })).collect();
    json!({
        "time": decision.time.millis(),
        "agent": decision.agent,
        "goal": decision.goal,
        "verdict": match decision.verdict {
            Verdict::Found => "found",
            Verdict::Impossible => "impossible",
            Verdict::OutOfBudget => "out_of_budget",
        },
        "steps": steps,
        "unmet": decision.unmet,
        "nodes": decision.nodes,
        "beyond_resident": decision.is_beyond_resident,
    })
}
