//! Playing one resident.

mod debrief;
mod journal;
mod prompt;
mod unattended;

pub use debrief::{Conduct, Debrief, Objective, PhraseMet};
pub(super) use journal::Journal;
pub use prompt::{Choice, Prompt};
pub(crate) use unattended::{Autopilot, Replay};

use super::history::Input;
use super::{
    Command, Diagnostic, Happening, Moment, Phrase, Project, Simulation, Telling, refusal,
};
use crate::model::Verb;
use crate::narrate::{Narrator, finished};
use crate::scene::Patterns;
use crate::sim::{self, Notice, Record, RecordKind};
use crate::syntax::tree::Name;

impl Project {
    /// The agent that the scene's `player` names.
    pub fn player(&self) -> Option<String> {
        let scenario = &self.0.scenario;
        scenario.part.as_ref().map(|part| Narrator::new(scenario).id(part.agent))
    }
}

impl Simulation {
    /// As [`Self::run_until`], but it gives only what the player perceives, and the clock stops
    /// early when the player has a choice to make. It stays there until [`Command::Choose`].
    ///
    /// ```
    /// use folkways::{Command, Project};
    ///
    /// let project = Project::load("dinner")?;
    /// let mut visit = project.start(1);
    /// let end = visit.now() + project.duration();
    /// visit.set_language("ko", Some("en"))?;
    /// visit.command(Command::Play("alex".into()))?;
    /// visit.play_until(end).for_each(|happening| println!("{:?}", happening.text));
    /// let prompt = visit.prompt().expect("it is the player's turn");
    /// visit.command(Command::Choose(prompt.choices[0].id.clone()))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play_until(&mut self, end: Moment) -> impl Iterator<Item = Happening> {
        std::iter::from_fn(move || {
            let record = self.next_noticed(end)?;
            Some(self.as_noticed(&record, &self.telling))
        })
    }

    pub(super) fn next_noticed(&mut self, end: Moment) -> Option<Record> {
        self.worded.clear();
        loop {
            match self.untold.pop_front() {
                Some(record) if record.notice != Notice::Missed => return Some(record),
                Some(_) => {}
                None if self.town.step(end.0.min(self.town.players_turn())) => self.collect(),
                None => return None,
            }
        }
    }

    pub(super) fn as_noticed(&self, record: &Record, telling: &Telling) -> Happening {
        let mut happening = Happening::new(record, &self.town.scenario, telling);
        let is_wordless = happening.text.is_none() && happening.speech.is_empty();
        let (line, subject) = match (record.notice, &record.kind) {
            (Notice::Heard, _) => {
                (happening.agent, happening.args) = (None, Vec::new());
                happening
                    .speech
                    .iter_mut()
                    .for_each(|line| (line.speaker, line.name) = (None, None));
                ("heard", record.place)
            }
            (Notice::Leaving, _) => {
                happening.args.truncate(1);
                ("leaves", record.agent)
            }
            (Notice::Arriving, _) if is_wordless => ("arrives", record.agent),
            (_, RecordKind::Asked(_))
                if is_wordless && record.to.is_some_and(|hearer| self.town.is_played(hearer)) =>
            {
                ("invites", record.agent)
            }
            _ => return happening,
        };
        let said = telling.phrase(&self.town.scenario, |narrator| {
            Some(finished(&narrator.stock(line, &[subject.into()])))
        });
        let (text, gloss) = said.map(|phrase| (phrase.text, phrase.gloss)).unzip();
        Happening { text, gloss: gloss.flatten(), ..happening }
    }

    /// The agent that is being played.
    pub fn player(&self) -> Option<String> {
        self.town.player.as_ref().map(|player| self.narrator().id(player.agent))
    }

    pub(crate) fn players_name(&self) -> String {
        self.town
            .player
            .as_ref()
            .map(|player| finished(&self.narrator().noun(player.agent)))
            .unwrap_or_default()
    }

    /// What the scene tells its player at the start.
    pub fn briefing(&self) -> Option<Phrase> {
        self.translated(&self.town.part()?.briefing)
    }

    fn translated(&self, text: &crate::base::Translated) -> Option<Phrase> {
        let get = |language: &str| text.get(language).map(|text| finished(text));
        Some(Phrase {
            text: get(&self.telling.language)?,
            gloss: self.telling.gloss.as_deref().and_then(get),
        })
    }

    /// Whether the player's turn has come, and the scene's `ends` holds or the player is gone.
    pub fn is_play_over(&self) -> bool {
        let town = &self.town;
        self.journal.is_some()
            && town.is_play_over()
            && (town.now >= town.players_turn() || town.halted || town.player.is_none())
    }

    pub(super) fn play(&mut self, name: &str) -> Result<(), Diagnostic> {
        let agent = self.agent(Some(name))?;
        if let Some(player) = self.player() {
            return Err(refusal(
                format!("`{player}` is being played already"),
                "a run has one player; start another run",
            ));
        }
        let command = Command::Play(self.narrator().id(agent));
        self.journal = Some(Journal::new(self.telling.clone()));
        self.log(Input::Play(command.clone()), &command, self.town.last_id);
        self.town.take_over(agent);
        self.collect();
        Ok(())
    }

    pub(super) fn choose(&mut self, text: &str) -> Result<(), Diagnostic> {
        let (town, text) = (&self.town, crate::base::composed(text.trim()));
        if town.player.is_none() {
            return Err(refusal(
                "nobody is being played".to_owned(),
                "take an agent over with a `play` command first",
            ));
        }
        let offered = town.choices(&[]);
        let choice = match offered.iter().find(|choice| self.choice_id(choice) == text) {
            Some(choice) => choice.clone(),
            None => {
                let habit = super::compile_line(&text, |span, problems| {
                    Patterns { model: &town.model, names: &*town.scenario.roster, problems }
                        .habit_line(&Name { text: text.clone(), span })
                });
                let found = habit.map(|habit| town.first_fitting(&[habit], |_| true));
                // A thing with no name of its own cannot be read, though it could be chosen a moment ago.
                let found = found
                    .or_else(|error| if text.contains('#') { Ok(None) } else { Err(error) })?;
                let hint = "take one of the choices that there are at this moment";
                found
                    .ok_or_else(|| {
                        refusal(format!("at {}, `{text}` is not possible", town.now), hint)
                    })?
                    .1
            }
        };
        self.take(&choice);
        Ok(())
    }

    fn take(&mut self, choice: &sim::Choice) {
        let id = self.choice_id(choice);
        let command = Command::Choose(id.clone());
        self.log(Input::Play(command.clone()), &command, self.town.last_id);
        self.town.take_choice(choice, &id);
        self.collect();
    }

    fn choice_id(&self, choice: &sim::Choice) -> String {
        let Some((action, args)) = &choice.deed else { return "wait".to_owned() };
        let verb = match choice.verb {
            Verb::Accept => "accept ",
            Verb::Decline => "decline ",
            Verb::Act | Verb::Wait => "",
        };
        format!("{verb}{}", self.narrator().call(&self.town.model[*action].signature, args))
    }
}
