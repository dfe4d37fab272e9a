//! Builds the tree of a body's skeleton, and of a motion's clauses.

pub mod tree;

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;
use crate::base::Number;

pub(super) fn first_of<T, const N: usize>(pair: &Pair, words: [(Rule, T); N]) -> Option<T> {
    words.into_iter().find(|&(keyword, _)| has(pair, keyword)).map(|(_, meaning)| meaning)
}

pub(super) fn axis(pair: &Pair) -> Option<Axis> {
    first_of(
        pair,
        [
            (Rule::kw_pitch, Axis::Pitch),
            (Rule::kw_yaw, Axis::Yaw),
            (Rule::kw_roll, Axis::Roll),
            (Rule::kw_lift, Axis::Lift),
        ],
    )
}

impl Reader<'_, '_> {
    pub(super) fn numbers<const N: usize>(
        &mut self,
        pair: &Pair,
        rule: Rule,
    ) -> Option<[Number; N]> {
        children(pair, rule)
            .map(|number| self.number(&number))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    }

    /// One that is left out is zero.
    pub(super) fn triple(&mut self, owner: &Pair, position: usize) -> Option<Triple> {
        children(owner, Rule::triple)
            .nth(position)
            .map_or(Some([Number::ZERO; 3]), |triple| self.numbers(&triple, Rule::signed_number))
    }

    pub(super) fn name_in(&self, owner: &Pair, rule: Rule) -> Option<Name> {
        self.first_name(&child(owner, rule)?)
    }

    pub fn joint(&mut self, pair: &Pair) -> Option<Joint> {
        let freedom = |freedom: Pair| {
            Some((
                axis(&freedom)?,
                self.numbers(&freedom, Rule::signed_number)?,
                self.span(&freedom),
            ))
        };
        Some(Joint {
            freedoms: children(pair, Rule::freedom).map(freedom).collect::<Option<_>>()?,
            name: self.first_name(pair)?,
            parent: self.name_in(pair, Rule::on_joint),
            part: self.name_in(pair, Rule::in_part),
            offset: self.triple(pair, 0)?,
            is_mirrored: has(pair, Rule::kw_mirrored),
        })
    }

    pub fn motion_clause(&mut self, pair: &Pair) -> Option<MotionClause> {
        let mut names = self.names(pair).into_iter();
        Some(match pair.as_rule() {
            Rule::phase => MotionClause::Phase(self.block(pair)?),
            Rule::repeats => MotionClause::Repeats(names.next()),
            Rule::answer => MotionClause::Answer(names.next()?, self.shown_motion(pair)?),
            Rule::stride => MotionClause::Stride(self.first_expression(pair)?),
            Rule::footfall => MotionClause::Footfall(
                names.next()?,
                self.numbers(pair, Rule::number)?,
                self.first_expression(pair)?,
            ),
            _ => return self.unread(pair),
        })
    }

    pub fn phase_clause(&mut self, pair: &Pair) -> Option<PhaseClause> {
        let mut names = self.names(pair).into_iter();
        Some(match pair.as_rule() {
            Rule::share => PhaseClause::Share(self.count(pair)?.0),
            Rule::lasting => PhaseClause::Lasting(self.first_expression(pair)?),
            Rule::until => PhaseClause::Until(self.count(pair).map(|(metres, _)| metres)),
            Rule::faces => PhaseClause::Faces(names.next()?),
            Rule::stands => PhaseClause::Stands(self.parts(pair, Rule::sum)?.pop()?, names.next()?),
            Rule::grips => PhaseClause::Grips(names.next()?, names.next()?, self.triple(pair, 0)?),
            Rule::rests => PhaseClause::Rests(names.collect()),
            Rule::reaches => {
                let point = child(pair, Rule::point)
                    .map_or(Some(Vec::new()), |point| self.expressions(&point))?;
                PhaseClause::Reaches(names.next()?, names.next(), point)
            }
            Rule::turns => {
                let turn = |turn: Pair| Some((axis(&turn)?, self.first_expression(&turn)?));
                PhaseClause::Turns(
                    names.next()?,
                    children(pair, Rule::turn).map(turn).collect::<Option<_>>()?,
                )
            }
            _ => return self.unread(pair),
        })
    }
}
