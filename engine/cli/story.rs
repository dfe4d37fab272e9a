//! The story as the terminal shows it.

use std::io::{self, Write};

use crate::api::{Happening, HappeningKind, Simulation, Speech};

/// As wide as a time and the space after it.
const MARGIN: &str = "       ";

#[derive(Default)]
pub struct Story {
    day: Option<i64>,
    /// The last offence that was told, and how many more have taken offence at the same breach.
    offence: Option<(Happening, u64)>,
}

/// Each line of a sentence and of what is spoken with it, glosses below.
pub fn lines(text: Option<&str>, gloss: Option<&str>, speech: &[Speech]) -> Vec<String> {
    let glossed = |text: String, gloss: Option<&str>| {
        std::iter::once(text).chain(gloss.map(|gloss| format!("  ({gloss})")))
    };
    let spoken = speech.iter().flat_map(|line| {
        let name = line.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        glossed(format!("{name}“{}”", line.text), line.gloss.as_deref())
    });
    text.into_iter().flat_map(|text| glossed(text.to_owned(), gloss)).chain(spoken).collect()
}

impl Story {
    pub fn tell(
        &mut self,
        run: &Simulation,
        happening: &Happening,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let lines = lines(happening.text.as_deref(), happening.gloss.as_deref(), &happening.speech);
        if lines.is_empty() {
            return Ok(());
        }
        let is_offence = happening.kind == HappeningKind::Offended;
        if let Some((_, more)) = self
            .offence
            .as_mut()
            .filter(|offence| is_offence && offence.0.causes == happening.causes)
        {
            *more += 1;
            return Ok(());
        }
        self.pause(run, out)?;
        self.offence = is_offence.then(|| (happening.clone(), 0));
        let day = Some(happening.time.millis() / crate::base::DAY);
        if day != self.day {
            writeln!(
                out,
                "{}{}",
                if self.day.is_some() { "\n" } else { "" },
                run.weekday(happening.time)
            )?;
            self.day = day;
        }
        writeln!(out, "{}  {}", happening.time, lines.join(&format!("\n{MARGIN}")))
    }

    /// Says how many more took offence, if that is still to be said.
    pub fn pause(&mut self, run: &Simulation, out: &mut impl Write) -> io::Result<()> {
        match self.offence.take() {
            Some((first, more @ 1..)) => {
                writeln!(out, "{}  ({})", first.time, run.more_offended(more))
            }
            _ => Ok(()),
        }
    }
}
