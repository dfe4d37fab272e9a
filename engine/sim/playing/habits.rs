//! Ways of playing that need nobody at the keys.

use super::options::Choice;
use super::player_view::PlayerView;
use crate::model::*;
use crate::sim::scenario::Habit;
use crate::sim::town::Town;

/// The habits that are left, in order of preference.
pub struct Pilot(pub Vec<Habit>);

impl PlayerView<'_> {
    pub fn first_fitting(
        &self,
        habits: &[Habit],
        is_open: impl Fn(Verb) -> bool,
    ) -> Option<(usize, Choice)> {
        let fits = |habit: &Habit, choice: &Choice| {
            let is_deed = |(action, args): &(ActionId, Values)| {
                habit.action == Some(*action) && self.fits_patterns(habit, args)
            };
            habit.verb == choice.verb
                && (habit.action.is_none() || choice.deed.as_ref().is_some_and(is_deed))
        };
        // Requests are answered in the order in which they came.
        let rank = |choice: &Choice| {
            let (action, args) = choice.deed.as_ref().filter(|_| choice.verb == Verb::Act)?;
            let name = &self.view.model[*action].signature.name;
            Some((
                self.remoteness(args),
                self.view.truth().tie_break_rule(self.mind.agent, name, args),
            ))
        };
        let mut ready = habits.iter().enumerate().filter(|(_, habit)| {
            is_open(habit.verb) && habit.when.as_ref().is_none_or(|when| self.is_so(when))
        });
        ready.find_map(|(index, habit)| {
            let choices = self.menu(Some(habit)).choices.into_iter();
            Some((index, choices.filter(|choice| fits(habit, choice)).min_by_key(rank)?))
        })
    }
}

impl Pilot {
    /// Whether it answers a question rightly. With no habit for that, it gives no answer.
    pub fn answers(&self, town: &Town) -> Option<bool> {
        let mut ready = self.0.iter().filter(|habit| {
            habit
                .when
                .iter()
                .all(|when| town.player_view().is_some_and(|player| player.is_so(when)))
        });
        ready.find_map(
            |habit| if let Verb::Answer(is_right) = habit.verb { Some(is_right) } else { None },
        )
    }

    /// It sees each deed through, and meanwhile only answers, or takes its turn in a conversation.
    pub fn choose(&mut self, town: &Town) -> Choice {
        let is_busy = town.is_player_busy() && !town.is_player_to_speak();
        let Some((index, choice)) =
            town.first_fitting(&self.0, |verb| !is_busy || verb != Verb::Act)
        else {
            return Choice::WAIT;
        };
        if !self.0[index].is_repeated {
            self.0.remove(index);
        }
        choice
    }
}
