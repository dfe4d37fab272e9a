//! Compiles a relation's number, how long it is remembered, and how an explanation words it.

use super::Compiler;
use super::checker::Checker;
use crate::base::{DAY, Number, Reported, duration_unit};
use crate::model::{Parameter, Says, Tie};
use crate::syntax::tree;

const USUAL_MOST_TIES: usize = 32;
const MOST_TIES: i64 = 10_000;

impl Compiler<'_> {
    /// `None` for a relation that has no number.
    pub(super) fn tie(
        &mut self,
        relation: &tree::Relation,
        parameters: &[Parameter],
    ) -> Result<Option<Tie>, Reported> {
        let span = relation.name.span;
        let Some((tree::ValueType::Range(least, greatest, range), usual)) = relation.scale else {
            if relation.fades.is_some() || relation.most_each.is_some() {
                let hint = "after its brackets, give it a range, such as `: -100..100`";
                return self.problems.reject(
                    span,
                    "this relation has no number to fade or to rank by",
                    hint,
                );
            }
            return Ok(None);
        };
        let (greatest, usual) = (greatest.unwrap_or(Number::MAX), usual.unwrap_or(Number::ZERO));
        let most_each = relation
            .most_each
            .map(|(most, _)| most.as_whole().filter(|most| (1..=MOST_TIES).contains(most)));
        let fades = relation.fades.as_ref().map_or(Some(Number::ZERO), |(amount, per)| {
            let per_day =
                i128::from(amount.0) * i128::from(DAY) / i128::from(duration_unit(&per.text)?);
            i64::try_from(per_day).ok().map(Number)
        });
        let (span, message, hint) = match (most_each, fades) {
            _ if parameters.len() != 2 => (
                span,
                "a tie is between two things",
                "give it two parameters, its holder first".to_owned(),
            ),
            _ if !(least..=greatest).contains(&usual) => (
                range,
                "the usual value is outside this range",
                "put one that is inside after it, as in `1..10 = 1`".to_owned(),
            ),
            _ if relation.is_news || relation.forget_after.is_some() => (
                span,
                "a tie is not passed on or forgotten",
                "have it fade, as in `fades 2 per day`, and make the deeds behind it `memorable`"
                    .to_owned(),
            ),
            (Some(None), _) => (
                span,
                "nobody can have so many ties",
                format!("give a whole number from 1 to {MOST_TIES}"),
            ),
            (_, None) => (span, "this is not a rate", "write it like `fades 2 per day`".to_owned()),
            (most, Some(fades)) => {
                let most_each = most.flatten().map_or(USUAL_MOST_TIES, |most| most as usize);
                return Ok(Some(Tie { least, greatest, usual, fades, most_each }));
            }
        };
        self.problems.reject(span, message, hint).map(|()| None)
    }

    pub(super) fn compile_relations(&mut self, relations: &[&tree::Relation]) {
        for (index, relation) in relations.iter().enumerate() {
            let mut checker = Checker::new(&self.model, self.problems);
            let lasts =
                relation.forget_after.as_ref().and_then(|after| checker.fixed_duration(after));
            let parameters = &self.model.relations[index].signature.parameters;
            let (mut checker, mut means) =
                (Checker::with(&self.model, self.problems, parameters), Says::default());
            relation.means.iter().for_each(|wording| checker.wording(wording, &mut means));
            let compiled = &mut self.model.relations[index];
            (compiled.forgotten_after, compiled.means) = (lasts, means);
        }
    }
}
