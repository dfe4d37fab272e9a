//! Ways of playing that need nobody at the keys.

use super::options::Choice;
use super::player_view::PlayerView;
use crate::logic::Bindings;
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
        let args = habits.iter().flat_map(|habit| &habit.args);
        let named: Vec<EntityId> = args.filter_map(|&(_, thing)| thing).collect();
        let (choices, truth) = (self.choices(&named), self.view.truth());
        let fits = |habit: &Habit, choice: &Choice| {
            let is_deed = |(action, args): &(ActionId, Values)| {
                let mut patterns = habit.args.iter().zip(args);
                habit.action == Some(*action)
                    && patterns.all(|((pattern, _), &arg)| {
                        truth.holds(pattern, &mut Bindings::from_slice(&[arg]))
                    })
            };
            habit.verb == choice.verb
                && (habit.action.is_none() || choice.deed.as_ref().is_some_and(is_deed))
        };
        let mut ready = habits.iter().enumerate().filter(|(_, habit)| {
            is_open(habit.verb) && habit.when.as_ref().is_none_or(|when| self.is_so(when))
        });
        ready.find_map(|(index, habit)| {
            Some((index, choices.iter().find(|choice| fits(habit, choice))?.clone()))
        })
    }
}

impl Pilot {
    /// It sees each deed through, and meanwhile only answers.
    pub fn choose(&mut self, town: &Town) -> Choice {
        let is_busy = town.is_player_busy();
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
