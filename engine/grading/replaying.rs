//! Plays one paper's choices again. Nothing else that it says bears on its marks.

use std::sync::Arc;

use super::Paper;
use crate::base::Time;
use crate::marking::{Debrief, Posed};
use crate::project::Loaded;
use crate::replay::repeat;
use crate::run::{Command, LoggedCommand, Run, restore_town};

const NO_CHOICE_FITS: &str = "none of its choices can be made in this lesson";

pub struct Marked {
    pub learner: String,
    pub file: String,
    /// `None` if it could not be marked, and then a note says why.
    pub debrief: Option<Debrief>,
    /// The scene's `ends` was met, or its time ran out.
    pub is_finished: bool,
    pub style: Option<String>,
    pub retries: u32,
    pub has_other_files: bool,
    pub notes: Vec<String>,
}

impl Marked {
    pub fn unreadable(path: &std::path::Path, why: &str) -> Self {
        Self {
            learner: path.file_stem().unwrap_or_default().display().to_string(),
            file: path.display().to_string(),
            debrief: None,
            is_finished: false,
            style: None,
            retries: 0,
            has_other_files: false,
            notes: Some(why.to_owned()).filter(|why| !why.is_empty()).into_iter().collect(),
        }
    }
}

/// Each command at the very step at which it came. `None` if the play goes otherwise.
fn exactly(mut run: Run, commands: &[LoggedCommand], end: Time) -> Option<Run> {
    commands.iter().try_for_each(|command| repeat(&mut run, command)).ok()?;
    run.skip_until(end, |_| false);
    Some(run)
}

/// Each choice at the player's next turn, up to the first that is not on offer. Gives how many were made.
fn turn_by_turn(run: &mut Run, commands: &[LoggedCommand]) -> usize {
    let end = run.scene_end();
    let mut make = |logged: &&LoggedCommand| {
        let Command::Choose(choice) = &logged.command else {
            run.skip_until(logged.time, |_| false);
            return run.command(logged.command.clone()).is_ok();
        };
        run.skip_to_turn(end);
        let is_an_answer = Posed::is_an_id(choice);
        let is_open = run.prompt().is_some() && (run.town.now < end || is_an_answer);
        // A question may have been taken out, or may now be asked at another time.
        (is_open && run.command(logged.command.clone()).is_ok()) || is_an_answer
    };
    let made = commands.iter().take_while(&mut make).count();
    run.skip_to_turn(end);
    made
}

pub fn mark(paper: &Paper, lesson: &Arc<Loaded>) -> Marked {
    let (result, mut marked) = (&paper.result, Marked::unreadable(&paper.path, ""));
    marked.learner =
        result.learner.clone().filter(|name| !name.trim().is_empty()).unwrap_or(marked.learner);
    (marked.style, marked.retries) = (result.style.clone(), result.retries);
    marked.has_other_files = match &paper.snapshot {
        Some(snapshot) => !restore_town(lesson, snapshot).1.is_empty(),
        None => {
            result.files != [lesson.checksum()] || result.population != lesson.blueprint.population
        }
    };
    let Ok(seed) = result.seed.parse() else {
        marked.notes.push("its seed is not a number".to_owned());
        return marked;
    };
    let is_anothers = |title: &&String| {
        marked.has_other_files
            && lesson.blueprint.title.as_ref() != Some(title)
            && !lesson.scene().path().ends_with(&result.scene)
    };
    if let Some(title) = result.lesson.as_ref().filter(is_anothers) {
        marked.notes.push(format!("it is a play of “{title}”, so it is not marked"));
        return marked;
    }
    let mut run = Run::start(lesson, seed);
    let (mut commands, end, notes) = (result.logged_commands(), run.scene_end(), &mut marked.notes);
    let mut keep = |is_kept: &dyn Fn(&LoggedCommand) -> bool, note: &str| {
        let count = commands.len();
        commands.retain(is_kept);
        notes.extend((commands.len() < count).then(|| note.to_owned()));
    };
    keep(
        &|logged| matches!(logged.command, Command::Play(_) | Command::Choose(_)),
        "its town was changed from outside, and it is marked without those changes",
    );
    keep(&|logged| logged.time <= end, "what it did after the scene's end is left out");

    if let Some(again) = exactly(run, &commands, Time(result.end).min(end)) {
        run = again;
    } else {
        run = Run::start(lesson, seed);
        let (made, choices) =
            (turn_by_turn(&mut run, &commands).saturating_sub(1), commands.len().saturating_sub(1));
        if run.journal.is_none() || (made == 0 && choices > 0) {
            notes.push(NO_CHOICE_FITS.to_owned());
            return marked;
        }
        notes.push(match made == choices {
            true => "it goes differently here, with the same choices".to_owned(),
            false => format!(
                "it goes differently here, and is marked on its first {made} of {choices} choices"
            ),
        });
    }
    if let Some(player) =
        run.player_id().filter(|_| lesson.scenario.part.is_some() && run.town.part().is_none())
    {
        notes.push(format!(
            "it played `{player}`, who is not the lesson's player, so it is not marked"
        ));
        return marked;
    }
    marked.debrief = run.debrief();
    notes.extend(marked.debrief.is_none().then(|| NO_CHOICE_FITS.to_owned()));
    if let Some(claimed) = result.score.filter(|&claimed| Some(claimed) != marked.score()) {
        marked.notes.push(format!("it gives its own score as {claimed}%"));
    }
    marked.is_finished = run.has_met_its_end() || run.town.now >= end;
    marked
}
