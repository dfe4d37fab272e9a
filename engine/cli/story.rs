//! The story as the terminal shows it.

use std::io::{self, Write};

use crate::api::{Happening, HappeningKind, Simulation};

/// As wide as a time and the space after it.
const MARGIN: &str = "       ";

#[derive(Default)]
pub struct Story {
    day: Option<i64>,
    /// The last offence that was told, and how many more have taken offence at the same breach.
    offence: Option<(Happening, u64)>,
}

/// Words, and their gloss below.
pub fn glossed(text: String, gloss: Option<&str>) -> impl Iterator<Item = String> + use<> {
    std::iter::once(text).chain(gloss.map(|gloss| format!("  ({gloss})")))
}

/// Each line of a happening's sentence and of what is spoken with it.
fn lines(run: &Simulation, happening: &Happening) -> Vec<String> {
    let mut lines = Vec::new();
    let mut add = |text, gloss: &Option<String>, media: &[String]| {
        lines.extend(glossed(text, gloss.as_deref()));
        lines.extend(media.iter().map(|path| format!("  {}", run.interface().medium(path))));
    };
    if let Some(text) = &happening.text {
        add(text.clone(), &happening.gloss, &happening.media);
    }
    happening.speech.iter().for_each(|line| add(run.attributed(line), &line.gloss, &line.media));
    lines
}

impl Story {
    pub fn tell(
        &mut self,
        run: &Simulation,
        happening: &Happening,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let lines = lines(run, happening);
        if lines.is_empty() {
            return Ok(());
        }
        let is_offence = happening.kind == HappeningKind::Offended;
        // The first of them to say anything is heard.
        let is_like = |first: &Happening| {
            first.causes == happening.causes
                && (happening.speech.is_empty() || !first.speech.is_empty())
        };
        if let Some((_, more)) =
            self.offence.as_mut().filter(|offence| is_offence && is_like(&offence.0))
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
