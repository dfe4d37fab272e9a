//! Every public item of release 1, with its type and its traits. The test is that this compiles.

#![allow(dead_code)]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, Deref};
use std::path::{Path, PathBuf};
use std::time::Duration;

use folkways::{
    Answer, Belief, Changes, Choice, Command, Conduct, Counts, Debrief, Decision, Diagnostic,
    Diagnostics, Entry, EntryState, Explanation, Exploration, Figure, Frame, Happening,
    HappeningKind, Joint, KeyStep, Map, Missile, Moment, Motion, Objective, Opening, Phrase,
    PhraseMet, PlannedStep, Plot, PlotKind, Pose, Project, Prompt, Reason, Severity, Simulation,
    Source, Speech, Stage, Storyline, Verdict,
};

/// Each struct has these public fields, of these types.
macro_rules! fields {
    ($($name:ident { $($field:ident: $type:ty),+ $(,)? })+) => {
        $(const _: fn($name) = |value| { $(let _: $type = value.$field;)+ };)+
    };
}

/// Each enum has these variants, which hold nothing.
macro_rules! variants {
    ($($name:ident { $($variant:ident),+ $(,)? })+) => {
        $($(const _: $name = $name::$variant;)+)+
    };
}

/// Each of the types has all of the traits.
macro_rules! implements {
    ([$($type:ty),+ $(,)?]: $($bounds:tt)+) => {
        const _: fn() = || {
            fn check<T: $($bounds)+>() {}
            $(check::<$type>();)+
        };
    };
}

type Position<'a> = Option<(&'a str, usize, usize)>;
type Resumed = Result<(Simulation, Changes), Diagnostics>;

fn project(project: &Project, path: impl AsRef<Path> + Copy, progress: impl Fn() + Sync) {
    let _: Result<Project, Diagnostics> = Project::load(path);
    let _: Result<Project, Diagnostics> = Project::load_with_population(path, 100_u32);
    let _: Result<Project, Diagnostics> = project.reread();
    let _: Diagnostics = Project::check(&[path]);
    let _: Diagnostics = Project::check(&[] as &[PathBuf]);
    let _: &[Diagnostic] = project.warnings();
    let _: Option<&str> = project.title();
    let _: u64 = project.seed();
    let _: Duration = project.duration();
    let _: Result<Moment, Diagnostic> = project.moment("08:00");
    let _: Vec<&str> = project.languages();
    let _: Option<String> = project.player();
    let _: Simulation = project.start(1_u64);
    let _: Resumed = project.resume(path);
    let _: Exploration = project.explore(1_u64..3, Duration::ZERO, progress);
}

fn running(town: &mut Simulation, end: Moment, command: impl Into<Command>) {
    let _: Vec<Happening> = town.run_until(end).collect();
    let () = town.skip_to(end);
    let _: Result<(), Diagnostic> = town.command(command);
    let _: Result<(), Diagnostic> = town.set_language("ko", Some("en"));
    let _: Vec<Diagnostic> = town.take_diagnostics();
    let _: Result<Decision, Diagnostic> = town.next_decision(Some("agent"));
    let _: Result<Decision, Diagnostic> = town.suppose(Some("agent"), "goal");
    let _: Vec<Happening> = town.play_until(end).collect();
}

fn looking(town: &Simulation, at: Moment) {
    let _: Moment = town.now();
    let _: Moment = town.began();
    let _: u64 = town.seed();
    let _: &Project = town.project();
    let _: bool = town.is_halted();
    let _: Counts = town.counts();
    let _: Result<Answer, Diagnostic> = town.ask("expression");
    let _: Result<Vec<Entry>, Diagnostic> = town.queue("agent");
    let _: Result<Vec<Belief>, Diagnostic> = town.beliefs("agent");
    let _: Result<Explanation, Diagnostic> = town.why("agent", at);
    let _: Result<Explanation, Diagnostic> = town.why_not("agent", "goal", at);
}

fn playing(town: &Simulation, debrief: &Debrief) {
    let _: Option<String> = town.player();
    let _: Option<Phrase> = town.briefing();
    let _: Option<Prompt> = town.prompt();
    let _: bool = town.is_play_over();
    let _: Option<Debrief> = town.debrief();
    let _: String = debrief.flashcards();
}

fn drawing(town: &Simulation) {
    let _: Map = town.map();
    let _: Frame = town.frame();
    let mut stage: Stage = Stage::new(town);
    let () = stage.advance(town);
    let _: Result<Option<Pose>, Diagnostic> = Stage::pose(&stage, town, "agent");
}

fn saving(town: &mut Simulation, project: &Project, path: impl AsRef<Path> + Copy, to: Moment) {
    let _: Changes = town.reload(project);
    let () = town.checkpoint();
    let town: &Simulation = town;
    let _: Simulation = town.rewound(to);
    let _: Result<(), Diagnostic> = town.save(path);
    let _: Resumed = Simulation::resume(path);
}

const _: fn(i64) -> Moment = Moment::from_millis;
const _: fn(Moment) -> i64 = Moment::millis;
const _: fn(Moment) -> &'static str = Moment::weekday;
const _: fn(HappeningKind) -> &'static str = HappeningKind::as_str;
const _: fn(EntryState) -> &'static str = EntryState::as_str;
const _: fn(&Reason) -> Position = Reason::location;
const _: fn(&Diagnostic) -> Severity = Diagnostic::severity;
const _: fn(&Diagnostic) -> Option<&'static str> = Diagnostic::code;
const _: fn(&Diagnostic) -> &str = Diagnostic::message;
const _: fn(&Diagnostic) -> &str = Diagnostic::hint;
const _: fn(&Diagnostic) -> Position = Diagnostic::location;
const _: fn(&Diagnostics) -> bool = Diagnostics::has_errors;

const _: fn(String) -> Command = Command::Change;
const _: fn(String) -> Command = Command::Play;
const _: fn(String) -> Command = Command::Choose;
const _: fn(String, bool) -> Command = |layer, is_on| Command::Switch { layer, is_on };
const _: fn(f64) -> Answer = Answer::Number;
const _: fn(bool) -> Answer = Answer::Truth;
const _: fn(String) -> Answer = Answer::Name;
const _: fn(String) -> Source = Source::Told;

variants! {
    Answer { Nothing }
    EntryState { Active, Waiting, Suspended, Pending, Disabled }
    HappeningKind {
        Goal, Resumed, Achieved, Dropped, Stuck, Event, Action, Done, Interrupted, Continued,
        Asked, Agreed, Refused, Mishap, Told, Failed, Occasion, Over, Breach, Offended, Kept,
        Choice, Layer, Timeline, Reload,
    }
    PlotKind { District, Building, Room, Open }
    Severity { Error, Warning }
    Source { Seen, Heard }
    Verdict { Found, Impossible, OutOfBudget }
}

fields! {
    Belief { fact: String, observed: Moment, source: Source, is_true: bool }
    Changes { changed: Vec<String>, lost: Vec<String> }
    Choice { id: String, text: String, gloss: Option<String>, speech: Vec<Speech> }
    Conduct {
        time: Moment, norm: String, is_kept: bool, breach: Option<Phrase>,
        explanation: Option<Phrase>, source: Option<String>, offended: Vec<String>,
    }
    Counts { wake_ups: u64, plans: u64, plan_nodes: u64, actions: u64, script_calls: u64 }
    Debrief { objectives: Vec<Objective>, conduct: Vec<Conduct>, phrases: Vec<PhraseMet> }
    Decision {
        time: Moment, agent: String, goal: String, verdict: Verdict, steps: Vec<PlannedStep>,
        unmet: Vec<String>, nodes: usize, is_beyond_resident: bool,
    }
    Entry {
        name: String, args: Vec<String>, asker: Option<String>, is_reflex: bool,
        state: EntryState, retry_at: Option<Moment>, priority: Option<f64>, events: Vec<String>,
        actions: Vec<PlannedStep>, motions: Vec<Motion>,
    }
    Explanation { time: Moment, agent: String, summary: String, reasons: Vec<Reason> }
    Exploration { storylines: Vec<Storyline>, diagnostics: Vec<(u64, Diagnostic)> }
    Figure {
        id: String, name: String, position: [f32; 2], is_walking: bool, action: Option<String>,
    }
    Frame { time: Moment, figures: Vec<Figure>, missiles: Vec<Missile> }
    Happening {
        id: u64, time: Moment, kind: HappeningKind, name: String, agent: Option<String>,
        to: Option<String>, args: Vec<String>, parts: Vec<String>, place: Option<String>,
        causes: Vec<u64>, text: Option<String>, gloss: Option<String>, speech: Vec<Speech>,
    }
    Joint {
        name: String, position: [f32; 3], rotation: [f32; 4], angles: [f32; 3],
        motion: Option<String>, phase: Option<String>, is_planted: bool,
    }
    KeyStep { kind: HappeningKind, name: String, roles: Vec<String>, text: Option<String> }
    Map {
        streets: Vec<[[f32; 2]; 2]>, paths: Vec<[[f32; 2]; 2]>, plots: Vec<Plot>,
        openings: Vec<Opening>,
    }
    Missile { id: String, position: [f32; 2] }
    Motion { name: String, parts: Vec<String> }
    Objective { says: Phrase, is_met: bool }
    Opening { ends: [[f32; 2]; 2], is_window: bool }
    Phrase { text: String, gloss: Option<String> }
    PhraseMet { phrase: Phrase, is_spoken: bool }
    PlannedStep { name: String, args: Vec<String> }
    Plot {
        id: String, name: String, kind: PlotKind, affords: Vec<String>, min: [f32; 2],
        max: [f32; 2],
    }
    Pose { position: [f32; 3], joints: Vec<Joint> }
    Prompt {
        place: Phrase, company: Vec<Phrase>, carried: Vec<Phrase>, status: Vec<Phrase>,
        wishes: Vec<Phrase>, choices: Vec<Choice>,
    }
    Reason { depth: usize, topic: &'static str, time: Option<Moment>, text: String }
    Speech { speaker: Option<String>, name: Option<String>, text: String, gloss: Option<String> }
    Storyline { count: u64, seed: u64, steps: Vec<KeyStep> }
}

implements!([Simulation, Stage]: Debug + Send + Sync);
implements!([Project, Diagnostics]: Clone + Debug + Send + Sync);
implements!(
    [Answer, Entry, Figure, Frame, Joint, Map, Missile, Opening, Plot, Pose]:
    Clone + Debug + PartialEq + Send + Sync
);
implements!(
    [
        Belief, Changes, Choice, Command, Conduct, Counts, Debrief, Decision, Diagnostic,
        EntryState, Explanation, Exploration, Happening, HappeningKind, KeyStep, Moment, Motion,
        Objective, Phrase, PhraseMet, PlannedStep, PlotKind, Prompt, Reason, Severity, Source,
        Speech, Storyline, Verdict,
    ]:
    Clone + Debug + Eq + Send + Sync
);
implements!([Counts, EntryState, HappeningKind, Moment, Opening, PlotKind, Severity, Verdict]: Copy);
implements!([Changes, Counts]: Default);
implements!([HappeningKind, Moment]: Hash);
implements!([Moment, Severity]: Ord);
implements!([Debrief, Decision, Explanation, Moment, Phrase, Source]: Display);
implements!([Diagnostic, Diagnostics]: Error);
implements!([Diagnostics]: Deref<Target = [Diagnostic]> + From<Vec<Diagnostic>>);
implements!([Command]: From<String> + for<'a> From<&'a str> + for<'a> From<&'a String>);
implements!([Moment]: Add<Duration, Output = Moment>);
