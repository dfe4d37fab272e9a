//! Schemes, and what one agent thinks that another believes, in words.

use super::{Narrator, capitalised, spaced};
use crate::logic::{Claim, Fact};
use crate::model::*;
use crate::planner::{Motive, Move, NoScheme, Scheme};

impl Narrator<'_> {
    pub fn scheme_in_words(&self, scheme: &Scheme, who: &str) -> Vec<String> {
        let levers = self.levers(scheme).into_iter().map(|(sentence, _)| sentence);
        levers
            .chain(self.counted_on(scheme, who).into_iter().map(|(sentence, _)| sentence))
            .collect()
    }

    /// A sentence for each thing that a schemer does to move someone, with the action that it is about.
    pub(super) fn levers(&self, scheme: &Scheme) -> Vec<(String, ActionId)> {
        let levers = scheme.moves.iter().enumerate().filter(|(_, step)| step.is_lever);
        let sentence = |(position, step): (usize, &Move)| {
            let hope = self.hope(step, &scheme.moves[position + 1..]);
            let hope = hope.map(|hope| format!(", because then {hope}")).unwrap_or_default();
            let is_lie = step.claims.iter().any(|claim| claim.is_lie);
            let lie = if is_lie { " That is a lie." } else { "" };
            (capitalised(&format!("{}{hope}.{lie}", self.move_in_words(step))), step.action)
        };
        levers.map(sentence).collect()
    }

    /// The same for each goal of another's that it counts on. Walks are left out, unless there is no more.
    pub(super) fn counted_on(&self, scheme: &Scheme, who: &str) -> Vec<(String, GoalId)> {
        let runs = scheme.moves.chunk_by(|step, next| step.motive == next.motive);
        let sentence = |run: &[Move]| {
            let motive = run[0].motive.as_ref()?;
            let is_told = |&(position, step): &(usize, &Move)| {
                let is_walk = self.model.is_errand(step.action) || self.model[step.action].moves();
                !is_walk || position + 1 == run.len()
            };
            let steps = run.iter().enumerate().filter(is_told);
            let steps: Vec<String> = steps.map(|(_, step)| self.move_in_words(step)).collect();
            let (other, end) = (self.holder_of(motive), self.end_of(motive));
            let text = format!("{who} counts on {other} to {end}: {}.", steps.join("; "));
            Some((capitalised(&text), motive.goal))
        };
        runs.filter_map(sentence).collect()
    }

    pub(super) fn no_scheme(&self, why: NoScheme, who: &str) -> String {
        match why {
            NoScheme::NobodyWould(_) => {
                format!("{who} can think of nobody who could be given a reason to help.")
            }
            NoScheme::OutOfBudget(nodes) => format!(
                "{who} stopped looking for a way through others after {nodes} steps of search, with some people or things untried."
            ),
        }
    }

    pub(super) fn holder_of(&self, motive: &Motive) -> String {
        self.value(motive.args[0], Type::Nothing, Self::noun)
    }

    /// A goal's name, as what its holder will do.
    pub(super) fn end_of(&self, motive: &Motive) -> String {
        spaced(&self.model[motive.goal].signature.name)
    }

    /// With no full stop.
    fn move_in_words(&self, step: &Move) -> String {
        let action = &self.model[step.action];
        let told = |Claim { teller, listener, fact, value, .. }: &Claim| {
            let listener = listener.map_or("everyone there".to_owned(), |it| self.noun(it));
            let what = self.fact_phrase(fact, *value);
            format!("{} tells {listener} that {what}", self.noun(*teller))
        };
        if !step.claims.is_empty() {
            return step.claims.iter().map(told).collect::<Vec<_>>().join(", and ");
        }
        let said = action.says(Moment::Start).and_then(|says| {
            self.fill_with(says, 0, |index| self.noun_phrase(&says.blanks[index], &step.args))
        });
        said.map(|said| said.trim_end_matches('.').to_owned()).unwrap_or_else(|| {
            let who = self.value(step.args[0], Type::Nothing, Self::noun);
            format!("{who} does {}", self.aim(&action.signature, &step.args))
        })
    }

    /// What a lever is for, given the moves that follow it.
    fn hope(&self, lever: &Move, later: &[Move]) -> Option<String> {
        let schemer = lever.args[0];
        let aimed_at = |thing: Value| thing != schemer && lever.args.contains(&thing);
        let motives = || later.iter().filter_map(|step| step.motive.as_ref());
        let will = |motive| format!("{} will {}", self.holder_of(motive), self.end_of(motive));
        let will_agree = |step: &Move| {
            let Action { roles, terms, signature, .. } = &self.model[step.action];
            let mut parts = roles.iter().map(|role| step.args[role.slot]);
            let other = parts.find(|&other| aimed_at(other) && !terms.consent.is_empty())?;
            let other = self.value(other, Type::Nothing, Self::noun);
            Some(format!("{other} will agree to {}", spaced(&signature.name)))
        };
        let will_believe = || {
            let listener = lever.claims.first()?.listener;
            Some(format!("{} will believe it", listener.map_or("they".into(), |it| self.noun(it))))
        };
        (motives().find(|motive| aimed_at(motive.args[0])).map(will))
            .or_else(|| later.iter().find_map(will_agree))
            .or_else(|| motives().next().map(will))
            .or_else(will_believe)
    }

    /// "Bo thinks that Cy and Di believe that the shop is shut."
    pub fn ascription(
        &self,
        through: &[EntityId],
        believers: &[EntityId],
        (fact, value): (&Fact, Value),
    ) -> String {
        let through = through.iter().map(|&mind| format!("{} thinks that ", self.noun(mind)));
        let names = super::why::listed(believers.iter().map(|&believer| self.noun(believer)));
        let verb = if believers.len() == 1 { "believes" } else { "believe" };
        let (through, what) = (through.collect::<String>(), self.fact_phrase(fact, value));
        capitalised(&format!("{through}{names} {verb} that {what}."))
    }
}
