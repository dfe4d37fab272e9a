//! Builds the tree of a body's skeleton, and of a motion's clauses.

pub mod tree;

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;
use crate::base::Number;

fn first_of<T: Copy>(pair: &Pair, words: [(Rule, T); 4]) -> Option<T> {
    words.into_iter().find(|&(keyword, _)| has(pair, keyword)).map(|(_, meaning)| meaning)
}

fn axis(pair: &Pair) -> Option<Axis> {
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
    fn numbers<const N: usize>(&mut self, pair: &Pair, rule: Rule) -> Option<[Number; N]> {
        children(pair, rule)
            .map(|number| self.number(&number))
            .collect::<Option<Vec<_>>>()?
            .try_into()
            .ok()
    }

    /// One that is left out is zero.
    fn triple(&mut self, owner: &Pair, position: usize) -> Option<Triple> {
        children(owner, Rule::triple)
            .nth(position)
            .map_or(Some([Number::ZERO; 3]), |triple| self.numbers(&triple, Rule::signed_number))
    }

    fn name_in(&self, owner: &Pair, rule: Rule) -> Option<Name> {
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

    pub fn shape(&mut self, pair: &Pair) -> Option<Shape> {
        let paint = child(pair, Rule::paint)?;
        Some(Shape {
            form: first_of(
                pair,
                [
                    (Rule::kw_box, Form::Box),
                    (Rule::kw_ball, Form::Ball),
                    (Rule::kw_rod, Form::Rod),
                    (Rule::kw_cone, Form::Cone),
                ],
            )?,
            size: self.triple(pair, 0)?,
            joint: self.name_in(pair, Rule::on_joint),
            offset: self.triple(pair, 1)?,
            colours: children(&paint, Rule::quoted_path).map(|colour| self.name(&colour)).collect(),
            rank: usize::from(has(&paint, Rule::kw_second)),
            is_mirrored: has(pair, Rule::kw_mirrored),
            span: self.span(pair),
        })
    }

    /// A motion with no parameters may be named without brackets.
    pub fn shows(&mut self, pair: &Pair) -> Option<Clause> {
        let reference = child(pair, Rule::reference)?;
        let call = if has(&reference, Rule::arguments) {
            self.call(&reference)?
        } else {
            let (name, span) = (self.first_name(&reference)?, self.span(&reference));
            Call { name, arguments: Vec::new(), span }
        };
        Some(Clause::Shows(self.first_name(pair), call))
    }

    /// `None` also for a clause that is not a motion's or a phase's.
    pub fn movement(&mut self, pair: &Pair) -> Option<Movement> {
        let mut names = self.names(pair).into_iter();
        Some(match pair.as_rule() {
            Rule::repeats => Movement::Repeats(names.next()),
            Rule::stride => Movement::Stride(self.first_expression(pair)?),
            Rule::footfall => Movement::Footfall(
                names.next()?,
                self.numbers(pair, Rule::number)?,
                self.first_expression(pair)?,
            ),
            Rule::share => Movement::Share(self.count(pair)?.0),
            Rule::lasting => Movement::Lasting(self.first_expression(pair)?),
            Rule::until => Movement::Until(self.count(pair).map(|(metres, _)| metres)),
            Rule::faces => Movement::Faces(names.next()?),
            Rule::stands => Movement::Stands(self.parts(pair, Rule::sum)?.pop()?, names.next()?),
            Rule::grips => Movement::Grips(names.next()?, names.next()?, self.triple(pair, 0)?),
            Rule::rests => Movement::Rests(names.collect()),
            Rule::reaches => {
                let point = child(pair, Rule::point)
                    .map_or(Some(Vec::new()), |point| self.expressions(&point))?;
                Movement::Reaches(names.next()?, names.next(), point)
            }
            Rule::turns => {
                let turn = |turn: Pair| Some((axis(&turn)?, self.first_expression(&turn)?));
                Movement::Turns(
                    names.next()?,
                    children(pair, Rule::turn).map(turn).collect::<Option<_>>()?,
                )
            }
            _ => return None,
        })
    }
}
