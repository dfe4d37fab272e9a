//! Why something cannot be done, in the author's words or else in plain ones.

use super::{Filler, Narrator, spaced};
use crate::base::Number;
use crate::model::*;
use crate::sim::{Foreseen, Reason, Trouble};

/// Of more people than this, the rest are counted.
const MOST_NAMED: usize = 4;

impl Narrator<'_> {
    /// `None` if the reason has no words in the story's language, so that a sentence does not
    /// change language halfway.
    pub fn because(&self, reason: &Reason) -> Option<String> {
        match &reason.trouble {
            _ if reason.foreseen.is_some() => self.authors_reason(reason),
            Trouble::Refused(people) => self.about_people("have_refused", people),
            Trouble::Unanswered(people) => self.about_people("waited_in_vain", people),
            _ if !self.is_english() => self
                .authors_reason(reason)
                .filter(|_| self.has_line_in_language(&reason.need.otherwise)),
            Trouble::NoneOfKind(kind) => {
                Some(format!("there is no {}", spaced(&self.model[*kind].name)))
            }
            Trouble::Barred(way) => {
                Some(format!("there is no getting through {}", self.noun(*way)))
            }
            Trouble::Unmet => self.authors_reason(reason).or_else(|| self.unmet(reason)),
            Trouble::WouldBeUnmet => {
                let need = self.phrase(&reason.need.condition, &reason.bindings, true);
                Some(format!("after the first steps it would no longer be so that {need}"))
            }
        }
    }

    pub(super) fn authors_reason(&self, reason: &Reason) -> Option<String> {
        // The author's words are for a need that has failed already.
        match reason.foreseen {
            Some(Foreseen::Shut(venue)) => {
                return self.optional_stock("shut", &[Some(venue).into()]);
            }
            Some(Foreseen::TooLate) => return self.optional_stock("late", &[]),
            None => {}
        }
        let words = self
            .fill(&reason.need.otherwise, &reason.blanks, 0)
            .filter(|words| !words.is_empty())?;
        Some(words.trim_end_matches(super::story::FULL_STOPS).to_owned())
    }

    /// What is so, where a need is not met. `None` if the need says nothing about the world.
    fn unmet(&self, reason: &Reason) -> Option<String> {
        let Reason { need: need @ Need { condition, .. }, bindings, .. } = reason;
        let (atom, is_affirmed) = condition.literal();
        if atom.as_constant().is_some() || atom.conjuncts().is_empty() {
            return None;
        }
        if let Some(kind) = need.kind_to_differ() {
            return Some(match self.model.is_a(kind, self.model.core.agent) {
                true => "it takes someone else".to_owned(),
                false => format!("it takes another {}", spaced(&self.model[kind].name)),
            });
        }
        let imagined = |thing: Option<Value>| thing?.entity().filter(|thing| thing.is_imagined());
        if let (Op::Affords(affordance), true) = (&atom.op, is_affirmed)
            && let subject = &atom.args[0]
            && let Some(venue) =
                imagined(subject.slot().map(|slot| bindings[slot]).or(subject.as_constant()))
        {
            let [kind, sought] =
                [&self.model[venue.kind()].name, &self.model[*affordance]].map(|name| spaced(name));
            return Some(format!("no {kind} offers {sought} at present"));
        }
        let mut read = (0..bindings.len()).filter(|&slot| condition.mentions(slot));
        if let Some((slot, thing)) =
            read.find_map(|slot| Some((slot, imagined(Some(bindings[slot]))?)))
        {
            let binder = Binder { name: "".into(), slot, kind: thing.kind(), site: Site(None) };
            let any = Expr::test(Op::Gather(Gather::Some, binder), vec![condition.clone()]);
            return Some(self.phrase(&any, bindings, false));
        }
        Some(self.phrase(condition, bindings, false) + self.amounts(reason).as_str())
    }

    fn about_people(&self, line: &str, people: &[EntityId]) -> Option<String> {
        let count = |count: usize| Filler::from(Number::whole(count as i64));
        let named = if people.len() > MOST_NAMED { MOST_NAMED - 1 } else { people.len() };
        let mut names: Vec<String> = people[..named].iter().map(|&who| self.noun(who)).collect();
        let unnamed = people.len() - named;
        if unnamed > 0 {
            names.push(self.optional_stock("others", &[count(unnamed)])?);
        }
        let last = names.pop()?;
        let all = match names.is_empty() {
            true => last,
            false => self.optional_stock("both", &[names.join(", "), last].map(Filler::Words))?,
        };
        self.optional_stock(line, &[Filler::Words(all), count(people.len())])
    }
}
