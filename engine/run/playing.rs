//! Playing one resident.

use super::{Command, Input, Journal, LiveNames, Run, compile_line, nobody_is_played, refusal};
use crate::base::{Diagnostic, Time, composed};
use crate::marking::{Debrief, Posed};
use crate::model::QuestionId;
use crate::play::{self, Prompt, as_perceived, choice_id};
use crate::scene::Patterns;
use crate::sim::{Choice, Notice, Record};
use crate::story::Happening;
use crate::syntax::tree::Name;

impl Run {
    /// Runs on as far as the next record that the player notices, but not past their turn.
    pub fn next_noticed(&mut self, end: Time) -> Option<Record> {
        self.worded.clear();
        loop {
            let record = match self.next_untold() {
                Some(record) => record,
                None if self.step(end.min(self.town.players_turn())) => continue,
                None => return None,
            };
            if record.notice != Notice::Missed {
                return Some(record);
            }
        }
    }

    /// Runs on to the player's turn, or else to `end`, and tells nothing.
    pub fn skip_to_turn(&mut self, end: Time) {
        while self.step(end.min(self.town.players_turn())) {}
        self.take_untold();
    }

    /// As `next_noticed`, in words.
    pub fn next_perceived(&mut self, end: Time) -> Option<Happening> {
        let record = self.next_noticed(end)?;
        Some(as_perceived(&record, &self.town, &self.languages))
    }

    /// The scene's name for the agent that is being played.
    pub fn player_id(&self) -> Option<String> {
        play::player(&self.town).map(|agent| self.narrator().id(agent))
    }

    /// Whether the scene's `ends` holds at the player's turn, or the player is gone.
    pub fn has_met_its_end(&self) -> bool {
        let town = &self.town;
        self.journal.is_some()
            && town.is_play_over()
            && (town.now >= town.players_turn() || self.is_halted() || play::player(town).is_none())
    }

    pub fn is_play_over(&self) -> bool {
        self.has_met_its_end() && self.next_question().is_none()
    }

    /// When the scene says that it ends.
    pub fn scene_end(&self) -> Time {
        self.town.scenario.start + self.loaded.blueprint.duration
    }

    /// The question that the player is to answer now.
    pub fn next_question(&self) -> Option<Posed> {
        let (town, marks) = (&self.town, &self.journal.as_ref()?.marks);
        let has_ended = self.has_met_its_end() || town.now >= self.scene_end();
        let is_there = play::player(town)
            .is_some_and(|agent| town.world.evaluator(town.now).facts.exists(agent));
        let can_answer =
            is_there && !self.is_halted() && (has_ended || town.now >= town.players_turn());
        can_answer.then(|| marks.next_question(town, &self.languages, has_ended))?
    }

    pub fn prompt(&self) -> Option<Prompt> {
        let question = self.next_question().map(|posed| posed.with_choices());
        let is_due = question.is_some() || play::is_players_turn(&self.town);
        is_due.then(|| play::prompt(&self.town, &self.languages, question)).flatten()
    }

    pub fn debrief(&self) -> Option<Debrief> {
        Some(self.journal.as_ref()?.marks.debrief(&self.town, &self.languages))
    }

    pub fn answer(&mut self, posed: Posed, given: Option<usize>) {
        let id = posed.id(given);
        self.log_command(Input::Choose(id.clone()), Command::Choose(id), self.happening_count());
        let questions = &self.town.model.questions;
        let rule = questions.iter().position(|rule| rule.signature.name == posed.name());
        if let Some((rule, given)) = rule.zip(given) {
            self.town.note_answer(QuestionId::new(rule), posed.is_right(given));
        }
        if let Some(journal) = &mut self.journal {
            journal.marks.note_answer(posed, given);
        }
        self.collect();
    }

    pub(super) fn play(&mut self, name: &str) -> Result<(), Diagnostic> {
        let agent = self.agent(name)?;
        if let Some(player) = self.player_id() {
            let message = format!("`{player}` is being played already");
            return Err(refusal(message, "a run has one player; `release` that one first"));
        }
        let id = self.narrator().id(agent);
        self.journal = Some(Journal::new(self.languages.clone()));
        self.log_command(Input::Play(id.clone()), Command::Play(id), self.happening_count());
        self.town.take_over(agent);
        self.collect();
        Ok(())
    }

    pub(super) fn release(&mut self) -> Result<(), Diagnostic> {
        play::player(&self.town).ok_or_else(nobody_is_played)?;
        self.journal = None;
        self.log_command(Input::Release, Command::Release, self.happening_count());
        self.town.release_player();
        self.collect();
        Ok(())
    }

    pub fn choices_with(&self, other: &str) -> Result<Vec<play::Choice>, Diagnostic> {
        play::player(&self.town).ok_or_else(nobody_is_played)?;
        Ok(play::choices_with(&self.town, &self.languages, self.agent(other)?))
    }

    pub(super) fn choose(&mut self, text: &str) -> Result<(), Diagnostic> {
        play::player(&self.town).ok_or_else(nobody_is_played)?;
        let text = composed(text.trim());
        if let Some((given, posed)) =
            self.next_question().and_then(|posed| Some((posed.find(&text)?, posed)))
        {
            self.answer(posed, given);
            return Ok(());
        }
        let choice = if Posed::is_an_id(&text) { None } else { self.find_choice(&text)? };
        let choice = choice.ok_or_else(|| {
            let message = format!("at {}, `{text}` is not possible", self.town.now);
            refusal(message, "take one of the choices that there are at this moment")
        })?;
        self.take_choice(&choice);
        Ok(())
    }

    /// The choice with this id, or else the nearest that fits it as a pattern.
    fn find_choice(&self, text: &str) -> Result<Option<Choice>, Diagnostic> {
        let town = &self.town;
        let has_this_id = |choice: &Choice| choice_id(town, &self.languages, choice) == text;
        if let Some(choice) = town.menu().choices.into_iter().find(has_this_id) {
            return Ok(Some(choice));
        }
        let habit = compile_line(text, |span, problems| {
            Patterns { model: &town.model, names: &LiveNames(town), problems }
                .habit_line(&Name { text: text.to_owned(), span })
        });
        match habit {
            Ok(habit) => Ok(town.first_fitting(&[habit], |_| true).map(|(_, choice)| choice)),
            // `Loaf#2` may be gone, and from a choice that was offered a moment ago.
            Err(_) if text.contains('#') => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub fn take_choice(&mut self, choice: &Choice) {
        if let Some(Journal { marks, commands, .. }) = &mut self.journal {
            marks.note_choice(choice, commands.len(), &self.town, &self.languages);
        }
        let id = choice_id(&self.town, &self.languages, choice);
        let (input, command) = (Input::Choose(id.clone()), Command::Choose(id.clone()));
        self.log_command(input, command, self.happening_count());
        self.town.take_choice(choice, &id);
        self.collect();
    }
}
