//! A host with commands of its own. It plays the guest at the dinner, and as game master, makes the
//! telephone ring as soon as the table is laid.
//!
//! Everything that a host does to a run is a [`Command`]. Each is logged, so the run can still be
//! saved, rewound and explained.
//!
//!     cargo run --example commands

use folkways::{Answer, Command, HappeningKind, Project};

/// What this guest does as soon as it can. It is well-meaning, but does not wait for the eldest.
const WISHES: [&str; 6] = [
    "take_off_shoes(alex)",
    "go(alex, living_room)",
    "bow_to(alex, gran)",
    "give_with_both_hands(alex, pears, mother)",
    "start_eating(alex)",
    "say_goodbye(alex, mother)",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::load("dinner")?;
    let mut visit = project.start(1);
    let end = visit.now() + project.duration();
    visit.command(Command::Play("alex".to_owned()))?;

    let mut wishes = WISHES.into_iter().peekable();
    while visit.now() < end && !visit.is_play_over() {
        // The run is borrowed only for one happening, so that the host can answer it.
        if let Some(happening) = { visit.play_until(end).next() } {
            happening.text.iter().for_each(|text| println!("{}  {text}", happening.time));
            let is_laid =
                happening.kind == HappeningKind::Done && happening.name == "lay_the_table";
            if is_laid && visit.ask("gran.is_wanted_on_the_phone")? == Answer::Truth(false) {
                visit.command("phone_rings(gran)")?;
            }
        } else if let Some(prompt) = visit.prompt() {
            let wish =
                wishes.next_if(|wish| prompt.choices.iter().any(|choice| choice.id == *wish));
            visit.command(Command::Choose(wish.unwrap_or("wait").to_owned()))?;
        }
    }

    println!("\n{}", visit.debrief().ok_or("nobody was played")?);
    print!("{}", visit.why("gran", visit.now())?);
    Ok(())
}
