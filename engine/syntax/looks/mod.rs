//! Builds the tree of shapes, props, colours, spots and furnishings.

pub mod tree;

use super::Rule;
use super::motions::{axis, first_of};
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;
use crate::base::Number;

const LOOK_CLAUSES: [Rule; 11] = [
    Rule::shape,
    Rule::display,
    Rule::dye,
    Rule::model_file,
    Rule::bone,
    Rule::spot,
    Rule::spots,
    Rule::surface,
    Rule::furnished,
    Rule::gaze,
    Rule::hands,
];

pub fn is_look(rule: Rule) -> bool {
    LOOK_CLAUSES.contains(&rule)
}

fn mood(pair: &Pair) -> Option<Mood> {
    let moods = [
        (Rule::kw_pleased, Mood::Pleased),
        (Rule::kw_offended, Mood::Offended),
        (Rule::kw_surprised, Mood::Surprised),
    ];
    first_of(pair, moods)
}

impl Reader<'_, '_> {
    pub fn look_clause(&mut self, pair: &Pair) -> Option<LookClause> {
        let name = self.first_name(pair);
        let condition = self.condition(child(pair, Rule::effect_if))?;
        let mut quoted = children(pair, Rule::quoted_path).map(|text| self.unquoted(&text));
        Some(match pair.as_rule() {
            Rule::model_file => {
                let file = quoted.next()?;
                LookClause::Model(file, self.count(pair))
            }
            Rule::bone => LookClause::Bone(name?, quoted.collect()),
            Rule::shape => LookClause::Shape(self.shape(pair)?),
            Rule::display => LookClause::Display(Display {
                props: children(pair, Rule::option).map(|prop| self.first_name(&prop)).collect(),
                worn_as: self.name_in(pair, Rule::worn_as),
                at_each: self.name_in(pair, Rule::at_each),
                mood: mood(pair),
                condition,
            }),
            Rule::dye => LookClause::Dye(name?, self.colours(pair), condition),
            Rule::spot | Rule::spots => LookClause::Spots(Box::new(self.spots(pair)?)),
            Rule::surface => LookClause::Surface(self.couples(pair)?.pop()?, self.triple(pair, 0)?),
            Rule::furnished => LookClause::Furnished(Furnishing {
                props: self.names(pair),
                ration: self.ration(pair)?,
                siting: self.siting(&child(pair, Rule::siting)?)?,
                condition,
            }),
            Rule::gaze => LookClause::Gaze(name?),
            Rule::hands => LookClause::Hands(self.names(pair)),
            _ => return self.unread(pair),
        })
    }

    fn colours(&self, pair: &Pair) -> Paint {
        match has(pair, Rule::kw_group) {
            true => Paint::Group(usize::from(has(pair, Rule::kw_second))),
            false => Paint::Among(
                children(pair, Rule::quoted_path).map(|colour| self.name(&colour)).collect(),
            ),
        }
    }

    fn signed(&mut self, owner: &Pair) -> Option<Number> {
        self.number(&child(owner, Rule::signed_number)?)
    }

    fn shape(&mut self, pair: &Pair) -> Option<Shape> {
        let paint = child(pair, Rule::paint)?;
        let forms = [
            (Rule::kw_box, Form::Box),
            (Rule::kw_ball, Form::Ball),
            (Rule::kw_rod, Form::Rod),
            (Rule::kw_cone, Form::Cone),
            (Rule::kw_pill, Form::Pill),
        ];
        let tilts = children(pair, Rule::tilt).map(|tilt| axis(&tilt).zip(self.signed(&tilt)));
        Some(Shape {
            tilts: tilts.collect::<Option<_>>()?,
            taper: child(pair, Rule::taper).and_then(|taper| Some(self.count(&taper)?.0)),
            form: first_of(pair, forms)?,
            size: self.triple(pair, 0)?,
            joint: self.name_in(pair, Rule::on_joint),
            offset: self.triple(pair, 1)?,
            paint: self.first_name(&paint).map_or_else(|| self.colours(&paint), Paint::Named),
            is_mirrored: has(pair, Rule::kw_mirrored),
            span: self.span(pair),
        })
    }

    fn couples(&mut self, owner: &Pair) -> Option<Vec<Couple>> {
        children(owner, Rule::couple).map(|pair| self.numbers(&pair, Rule::signed_number)).collect()
    }

    fn spots(&mut self, pair: &Pair) -> Option<Spots> {
        let points = self.couples(pair)?;
        let arrangement = match child(pair, Rule::ring) {
            Some(ring) => Arrangement::Ring(self.count(&ring)?.0),
            None => Arrangement::Row(*points.first()?, *points.last()?),
        };
        let posture = match child(pair, Rule::posture) {
            Some(posture) => Some(self.shown_motion(&posture)?),
            None => None,
        };
        let keeper = match child(pair, Rule::keeper) {
            Some(keeper) => Some(self.keeper(&keeper)?),
            None => None,
        };
        Some(Spots {
            name: self.first_name(pair)?,
            count: self.count(pair),
            facing: child(pair, Rule::facing).and_then(|facing| self.signed(&facing)),
            arrangement,
            posture,
            keeper,
        })
    }

    fn keeper(&mut self, pair: &Pair) -> Option<Keeper> {
        let filter = self.condition(child(pair, Rule::filter))?;
        Some(match self.parameters(pair).pop() {
            Some(Parameter { name, kind }) => Keeper { variable: Some(name), kind, filter },
            None => Keeper { variable: None, kind: self.first_name(pair)?, filter },
        })
    }

    fn ration(&mut self, furnished: &Pair) -> Option<Ration<Option<(Number, crate::base::Span)>>> {
        let count = self.count(furnished);
        let Some(ration) = child(furnished, Rule::ration) else {
            return Some(Ration::Count(count));
        };
        if let Some((_, span)) = count {
            let hint = "keep this number, or `one for every`";
            return self.problems.fail(span, "this says twice how many there are", hint);
        }
        Some(match has(&ration, Rule::kw_resident) {
            true => Ration::Residents(self.count(&ration)),
            false => Ration::SquareMetres(self.count(&ration)),
        })
    }

    fn siting(&mut self, pair: &Pair) -> Option<Siting<Number>> {
        let Some(point) = self.couples(pair)?.pop() else {
            let sitings = [
                (Rule::kw_by, Siting::ByTheWall),
                (Rule::kw_in, Siting::InTheMiddle),
                (Rule::kw_around, Siting::AroundTheMiddle),
            ];
            return first_of(pair, sitings);
        };
        let Some(facing) = child(pair, Rule::facing) else { return Some(Siting::At(point, 0)) };
        match self.signed(&facing)?.as_whole().filter(|degrees| degrees % 90 == 0) {
            Some(degrees) => Some(Siting::At(point, (degrees / 90).rem_euclid(4) as u8)),
            None => {
                let (span, hint) = (self.span(&facing), "give 0, 90, 180 or 270");
                self.problems.fail(span, "furniture stands square to the walls", hint)
            }
        }
    }

    pub fn spot_wish(&mut self, pair: &Pair) -> Option<SpotWish> {
        Some(SpotWish {
            who: self.first_name(pair),
            spot: self.name_in(pair, Rule::spot_name),
            host: self.parts(pair, Rule::operand)?.pop(),
            is_needed: pair.as_rule() == Rule::needs_spot,
        })
    }

    pub fn emotion(&mut self, pair: &Pair) -> Option<ActionClause> {
        let condition = self.condition(child(pair, Rule::effect_if))?;
        Some(ActionClause::Looks(self.first_name(pair), mood(pair)?, condition))
    }
}
