//! Shows the player's choices in the terminal, and reads the answer.

use std::io::{self, IsTerminal, Write};

use unicode_normalization::UnicodeNormalization;

use super::keeping::PlayFiles;
use crate::api::{Choice, Command, Moment, Prompt, Simulation};
use crate::narrate::capitalised;

const HELP: &str =
    "Type a choice's number, or press Enter to wait. The clock stands still meanwhile.
  go PLACE     walk to any place, by a part of its name
  look         show all that you see, and every choice
  objectives   show what you are here for
  save FILE    save the play; `folkways play --resume FILE` goes on with it
  quit         stop, and show the debrief";

/// How many ways of taking one action are shown, until the player asks to `look`.
const WAYS_SHOWN: usize = 16;

pub fn objectives(run: &Simulation, out: &mut impl Write) -> io::Result<()> {
    let all = run.debrief().map(|debrief| debrief.objectives).unwrap_or_default();
    all.iter().try_for_each(|objective| {
        writeln!(out, "  [{}] {}", if objective.is_met { 'x' } else { ' ' }, objective.says)
    })
}

fn show(now: Moment, prompt: &Prompt, in_full: bool, out: &mut impl Write) -> io::Result<()> {
    let [named, ways] =
        [Prompt::NAMED_IN_A_LINE, WAYS_SHOWN].map(|most| if in_full { usize::MAX } else { most });
    writeln!(out, "\n--- {now}, {} ---", prompt.place)?;
    prompt.lines(named).try_for_each(|line| writeln!(out, "{line}"))?;
    let numbered: Vec<(&Choice, usize)> = prompt.choices.iter().zip(1..).collect();
    let action = |choice: &Choice| choice.id.split('(').next().map(str::to_owned);
    for alike in numbered.chunk_by(|(one, _), (next, _)| action(one) == action(next)) {
        let (shown, hidden) = alike.split_at(alike.len().min(ways));
        for (choice, number) in shown {
            writeln!(out, "{number:3}. {}", choice.label().replace('\n', "\n     "))?;
        }
        if !hidden.is_empty() {
            writeln!(
                out,
                "     ... and {} more like that. Type `look` to see them.",
                hidden.len()
            )?;
        }
    }
    Ok(())
}

/// Goes on until a choice is made. False if the player has left.
pub fn ask(
    run: &mut Simulation,
    prompt: &Prompt,
    files: &PlayFiles,
    out: &mut impl Write,
) -> io::Result<bool> {
    show(run.now(), prompt, false, out)?;
    loop {
        write!(out, "> ")?;
        out.flush()?;
        let typed = super::interrupt::read_line();
        if typed.is_empty() {
            return writeln!(out).map(|()| false);
        }
        let typed = String::from_utf8_lossy(&typed).replace(char::is_control, " ");
        let typed = typed.trim();
        if !io::stdin().is_terminal() {
            writeln!(out, "{typed}")?;
        }
        let (word, rest) =
            typed.split_once(' ').map_or((typed, ""), |split| (split.0, split.1.trim()));
        // A Korean or Japanese keyboard may give wide letters and digits.
        let word = word.nfkc().collect::<String>().to_lowercase();
        let numbered = word
            .trim_end_matches('.')
            .parse::<usize>()
            .ok()
            .and_then(|number| prompt.choices.get(number.checked_sub(1)?));
        let remark = match (&*word, rest) {
            ("quit" | "q" | "exit", "") => return Ok(false),
            ("" | "wait", "") => choose(run, "wait"),
            (_, "") if let Some(choice) = numbered => choose(run, &choice.id),
            ("go", place) => walk(run, place),
            ("help" | "?", _) => Err(HELP.to_owned()),
            ("look", _) => show(run.now(), prompt, true, out).map(|()| Err(String::new()))?,
            ("objectives", _) => objectives(run, out).map(|()| Err(String::new()))?,
            ("save", "") => Err("Name a file, as in `save visit.save`.".to_owned()),
            ("save", file) => Err(files.save_as(run, file.trim_matches('"').as_ref())),
            _ if typed.contains('(') || ["accept", "decline"].contains(&&*word) => {
                choose(run, typed)
            }
            _ => Err(format!("Type a number from 1 to {}, or `help`.", prompt.choices.len())),
        };
        match remark {
            Ok(()) => return writeln!(out).map(|()| true),
            Err(remark) => writeln!(out, "{remark}")?,
        }
    }
}

/// The error is what to tell the player.
fn choose(run: &mut Simulation, choice: &str) -> Result<(), String> {
    run.command(Command::Choose(choice.to_owned()))
        .map_err(|error| format!("{}: {}", capitalised(error.message()), error.hint()))
}

fn walk(run: &mut Simulation, typed: &str) -> Result<(), String> {
    // Accents are hard to type on a keyboard of another language.
    let plain = |text: &str| {
        text.to_lowercase()
            .nfd()
            .filter(|letter| !('\u{300}'..='\u{36f}').contains(letter))
            .nfc()
            .collect::<String>()
    };
    let (wanted, mut places) = (plain(typed), run.map().plots);
    places.retain(|place| place.id == typed || plain(&place.name).contains(&wanted));
    let exact = places.iter().find(|place| place.id == typed || plain(&place.name) == wanted);
    match (exact, &places[..]) {
        _ if typed.is_empty() => Err("Name a place after `go`.".to_owned()),
        (Some(place), _) | (_, [place]) => {
            choose(run, &format!("go(_, {})", place.id)).map_err(|_| {
                format!(
                    "You are there already, or know no way to {}.",
                    place.name.replace(char::is_control, " ")
                )
            })
        }
        (_, []) => Err(format!("No place is called `{typed}`.")),
        _ => {
            let names: Vec<String> = places
                .iter()
                .take(8)
                .map(|place| place.name.replace(char::is_control, " "))
                .collect();
            let more = places.len() - names.len();
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            Err(format!("Which one? {}{more}", names.join(", ")))
        }
    }
}
