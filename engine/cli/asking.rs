//! Reads what the player types in the terminal.

use std::io::{self, IsTerminal, Write};

use unicode_normalization::UnicodeNormalization;

use super::keeping::PlayFiles;
use super::menu::{objectives, show};
use crate::api::{Command, Interface, Prompt, Simulation};
use crate::narrate::capitalised;

/// Each command, and the engine's line that says what it does.
const COMMANDS: [(&str, &str); 6] = [
    ("go ...", "help_go"),
    ("look", "help_look"),
    ("why ...", "help_why"),
    ("objectives", "help_objectives"),
    ("save ...", "help_save"),
    ("quit", "help_quit"),
];

fn help(words: Interface) -> String {
    let lines = COMMANDS.map(|(command, line)| format!("\n  {command:<12} {}", words.line(line)));
    words.line("help") + &*lines.concat()
}

/// `None` at the end of the input.
fn read_line(out: &mut impl Write) -> io::Result<Option<String>> {
    write!(out, "> ")?;
    out.flush()?;
    let typed = super::interrupt::read_line();
    if typed.is_empty() {
        return writeln!(out).map(|()| None);
    }
    let typed = String::from_utf8_lossy(&typed).replace(char::is_control, " ").trim().to_owned();
    if !io::stdin().is_terminal() {
        writeln!(out, "{typed}")?;
    }
    Ok(Some(typed))
}

/// The item of a list that is numbered from 1. A keyboard may give wide, Arabic or Persian digits.
fn numbered<'l, T>(typed: &str, list: &'l [T]) -> Option<&'l T> {
    let latin = |letter: char| match letter {
        '٠'..='٩' | '۰'..='۹' => char::from(b'0' + (letter as u32 % 16) as u8),
        _ => letter,
    };
    let number: usize =
        typed.nfkc().map(latin).collect::<String>().trim_end_matches('.').parse().ok()?;
    list.get(number.checked_sub(1)?)
}

/// Goes on until a choice is made. False if the player has left.
pub fn ask(
    run: &mut Simulation,
    prompt: &Prompt,
    files: &PlayFiles,
    out: &mut impl Write,
) -> io::Result<bool> {
    show(run, prompt, false, out)?;
    let is_question = prompt.question.is_some();
    while let Some(typed) = read_line(out)? {
        let (word, rest) =
            typed.split_once(' ').map_or((&*typed, ""), |split| (split.0, split.1.trim()));
        // A Korean or Japanese keyboard may give wide letters.
        let word = word.nfkc().collect::<String>().to_lowercase();
        let words = run.interface();
        let remark = match (&*word, rest) {
            ("quit" | "q" | "exit", "") => return Ok(false),
            (_, "") if let Some(choice) = numbered(&word, &prompt.choices) => {
                choose(run, &choice.id)
            }
            ("help" | "?", _) => Err(help(words)),
            ("look", _) => show(run, prompt, true, out).map(|()| Err(String::new()))?,
            ("objectives", _) => objectives(run, out).map(|()| Err(String::new()))?,
            ("save", "") => Err(words.line("name_a_file")),
            ("save", file) => Err(files.save_as(run, file.trim_matches('"').as_ref())),
            ("skip", "") if is_question => choose(run, "wait"),
            // Whoever keeps pressing Enter to pass the time should not lose a question by it.
            _ if is_question => Err(words.with("skip_hint", prompt.choices.len())),
            ("" | "wait", "") => choose(run, "wait"),
            ("go", place) => walk(run, place),
            ("why", about) => Err(run.why_not_offered(about).join("\n")),
            _ if typed.contains('(') || ["accept", "decline"].contains(&&*word) => {
                choose(run, &typed)
            }
            _ => Err(words.with("type_a_number", prompt.choices.len())),
        };
        match remark {
            Ok(()) if is_question => {
                return writeln!(out, "{}\n", run.feedback().join("\n")).map(|()| true);
            }
            Ok(()) => return writeln!(out).map(|()| true),
            Err(remark) => writeln!(out, "{remark}")?,
        }
    }
    Ok(false)
}

/// After the debrief: the play from a moment that the player wants to try again, if there is one.
pub fn ask_to_try_again(run: &Simulation, out: &mut impl Write) -> io::Result<Option<Simulation>> {
    let moments = run.debrief().map(|debrief| debrief.moments()).unwrap_or_default();
    let hint = run.interface().with("try_again_hint", moments.len());
    while !moments.is_empty() && !super::interrupt::has_come() {
        writeln!(out, "\n{hint}")?;
        let typed = read_line(out)?.unwrap_or_default();
        let (word, number) = typed.split_once(' ').unwrap_or((&typed, ""));
        if !word.eq_ignore_ascii_case("again") {
            break;
        }
        match numbered(number.trim(), &moments).map(|&moment| run.retried(moment)) {
            Some(Ok(again)) => return Ok(Some(again)),
            Some(Err(error)) => super::output::report(&[error]),
            None => {}
        }
    }
    Ok(None)
}

/// The error is what to tell the player.
fn choose(run: &mut Simulation, choice: &str) -> Result<(), String> {
    run.command(Command::Choose(choice.to_owned()))
        .map_err(|error| format!("{}: {}", capitalised(error.message()), error.hint()))
}

fn walk(run: &mut Simulation, typed: &str) -> Result<(), String> {
    const MOST_NAMED: usize = 8;
    let (places, words) = (run.places_called(typed), run.interface());
    match &places[..] {
        _ if typed.is_empty() => Err(words.line("name_a_place")),
        [] => Err(words.with("no_such_place", typed)),
        [(id, name)] => {
            let refusal = words.with("no_way", name.as_str());
            choose(run, &format!("go(_, {id})")).map_err(|_| refusal)
        }
        _ => {
            let names = words.listed(places.iter().take(MOST_NAMED).map(|(_, name)| name.clone()));
            Err(match places.len().saturating_sub(MOST_NAMED) {
                0 => words.with("which_place", names),
                more => words.with("which_place", words.with_both("and_more", names, more)),
            })
        }
    }
}
