//! The smallest host. It loads a scene, runs it with no window, and prints its story.
//!
//! A [`Project`] is a scene with all that it uses, checked once. Each [`Project::start`] gives a
//! `Simulation`, whose `run_until` yields happenings as they come.
//!
//!     cargo run --example headless -- burglary es

use folkways::Project;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let project = Project::load(arguments.next().unwrap_or("bakery".to_owned()))?;
    let mut town = project.start(project.seed());
    if let Some(language) = arguments.next() {
        town.set_language(&language, None)?;
    }

    let end = town.now() + project.duration();
    for happening in town.run_until(end) {
        if let Some(text) = &happening.text {
            println!("{}  {text}", happening.time);
        }
        for line in &happening.speech {
            println!("       {}: {}", line.name.as_deref().unwrap_or("Someone"), line.text);
        }
    }
    // A script that fails does not stop the run, so a host should ask.
    town.take_diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    Ok(())
}
