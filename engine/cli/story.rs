//! The story as the terminal shows it.

use std::io::{self, Write};

use crate::api::{Happening, HappeningKind};
use crate::narrate::capitalised;

#[derive(Default)]
pub struct Story {
    day: Option<i64>,
    /// The last offence that was told, and how many more have taken offence at the same breach.
    offence: Option<(Happening, u64)>,
}

impl Story {
    pub fn tell(&mut self, happening: &Happening, out: &mut impl Write) -> io::Result<()> {
        let Some(text) = &happening.text else { return Ok(()) };
        let is_offence = happening.kind == HappeningKind::Offended;
        if let Some((_, more)) =
            self.offence.as_mut().filter(|own| is_offence && own.0.causes == happening.causes)
        {
            *more += 1;
            return Ok(());
        }
        self.pause(out)?;
        self.offence = is_offence.then(|| (happening.clone(), 0));
        let day = Some(happening.time.millis() / crate::base::DAY);
        if day != self.day {
            writeln!(
                out,
                "{}{}",
                if self.day.is_some() { "\n" } else { "" },
                capitalised(happening.time.weekday())
            )?;
            self.day = day;
        }
        writeln!(out, "{}  {text}", happening.time)
    }

    /// Says whatever has been held back.
    pub fn pause(&mut self, out: &mut impl Write) -> io::Result<()> {
        match self.offence.take() {
            Some((first, 1)) => writeln!(out, "{}  (One more takes offence.)", first.time),
            Some((first, more @ 2..)) => {
                writeln!(out, "{}  ({more} more take offence.)", first.time)
            }
            _ => Ok(()),
        }
    }
}
