//! What the tests of playing share.

use std::time::Duration;

use folkways::{Command, Happening, Project, Simulation};

use crate::support::*;

pub fn playing(mut town: Simulation, agent: &str) -> Simulation {
    town.command(Command::Play(agent.to_owned())).unwrap();
    town
}

pub fn to_next_turn(town: &mut Simulation) -> Vec<Happening> {
    town.play_until(town.now() + Duration::from_secs(86_400)).collect()
}

pub fn ids(town: &Simulation) -> Vec<String> {
    town.prompt().unwrap().choices.into_iter().map(|choice| choice.id).collect()
}

pub fn choose(town: &mut Simulation, choice: &str) -> Vec<Happening> {
    town.command(Command::Choose(choice.to_owned()))
        .unwrap_or_else(|error| panic!("{error}\n{:?}", ids(town)));
    to_next_turn(town)
}

pub fn at_first_turn(scene: &str, agent: &str) -> Simulation {
    let mut town = playing(Project::load(scene).unwrap().start(1), agent);
    to_next_turn(&mut town);
    town
}

/// A guest who can do a few things, and a host who offers tea when the timeline says so.
pub const PARLOUR: &str = r#"
kind Guest is Agent { has_left: yes or no = no }
kind Host is Agent {
  has_offered: yes or no = no
  consents: yes or no = no
}
action bow(me: Guest, host: Host) { says en "{me} bows." }
action shout(me: Guest) { says en "{me} shouts." }
action apologise(me: Guest) { says en "{me} apologises." }
action take(me: Guest) { says en "{me} takes the cup." }
action demur(me: Guest) { says en "{me} demurs." }
action leave(me: Guest) {
  causes me.has_left becomes yes
  says en "{me} leaves."
}
action offer(me: Host, guest: Guest) {
  causes me.has_offered becomes yes
  says en "{me} offers tea."
}
goal serve(me: Host, guest: Guest) { wants done offer(me, guest) }
"#;

pub const PARLOUR_SCENE: &str = "start: '10:00'
for: 1h
places: {parlour: , yard: }
things: {sam: {is: Guest, at: parlour}, una: {is: Host, at: parlour}}
player: {is: sam, ends: sam.has_left}
";

/// The parlour with more rules and more of a scene, at Sam's first turn.
pub fn visit(rules: &str, scene: &str) -> Simulation {
    let mut town =
        playing(town(&[PARLOUR, rules].concat(), &[PARLOUR_SCENE, scene].concat()), "sam");
    to_next_turn(&mut town);
    town
}

/// Makes each of some choices, which are parted by `;`.
pub fn make(town: &mut Simulation, choices: &str) -> Vec<Happening> {
    let choices = choices.split(';').map(str::trim).filter(|choice| !choice.is_empty());
    choices.flat_map(|choice| choose(town, choice)).collect()
}

/// What the menu shows, in the terminal's order.
pub fn labels(town: &Simulation) -> Vec<String> {
    town.prompt().unwrap().choices.into_iter().map(|choice| choice.text).collect()
}
