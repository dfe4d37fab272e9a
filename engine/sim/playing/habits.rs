//! Ways of playing that need nobody at the keys.

use super::Choice;
use crate::logic::Bindings;
use crate::model::*;
use crate::sim::Town;

/// A choice to make as soon as it can be made.
#[derive(Clone, Debug)]
pub struct Habit {
    pub is_repeated: bool,
    pub verb: Verb,
    pub action: Option<ActionId>,
    /// For its first arguments: a condition on variable 0, and the thing if it names one.
    pub args: Vec<(Expr, Option<EntityId>)>,
    pub when: Option<Expr>,
}

/// The habits that are left, in order of preference.
pub struct Pilot(pub Vec<Habit>);

impl Town {
    /// The position of the first habit that fits a choice now, and that choice.
    pub fn first_fitting(
        &self,
        habits: &[Habit],
        is_open: impl Fn(Verb) -> bool,
    ) -> Option<(usize, Choice)> {
        let named: Vec<EntityId> =
            habits.iter().flat_map(|own| &own.args).filter_map(|own| own.1).collect();
        let (choices, truth) = (self.choices(&named), self.world.evaluator(self.now));
        let fits = |habit: &Habit, choice: &Choice| {
            let is_deed =
                |(action, args): &(ActionId, Values)| {
                    habit.action == Some(*action)
                        && habit.args.iter().zip(args).all(|(own, &arg)| {
                            truth.holds(&own.0, &mut Bindings::from_slice(&[arg]))
                        })
                };
            habit.verb == choice.verb
                && (habit.action.is_none() || choice.deed.as_ref().is_some_and(is_deed))
        };
        let mut ready = habits.iter().enumerate().filter(|(_, own)| {
            is_open(own.verb) && own.when.as_ref().is_none_or(|own| self.is_so(own))
        });
        ready.find_map(|(index, habit)| {
            Some((index, choices.iter().find(|own| fits(habit, own))?.clone()))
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
