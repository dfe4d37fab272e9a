//! Compiles shapes and their colours.

use super::checker::Checker;
use crate::base::Number;
use crate::model::*;
use crate::syntax::tree::{self, Name};

/// A shape's top may be up to this many times as wide as its bottom.
const WIDEST_TAPER: i64 = 10;

impl Checker<'_> {
    fn colour(&mut self, quoted: &Name) -> Option<Colour> {
        let digits = quoted.text.trim_matches('"').strip_prefix('#').filter(|digits| {
            digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
        });
        let colour = digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(|rgb| [16, 8, 0].map(|shift| (rgb >> shift) as u8));
        colour.or_else(|| {
            self.problems.fail(quoted.span, "this is not a colour", "write it like `\"#c0392b\"`")
        })
    }

    pub fn paint(&mut self, given: &tree::Paint) -> Option<Paint> {
        let model = self.model;
        Some(match given {
            tree::Paint::Group(rank) => Paint::Group(*rank),
            tree::Paint::Among(colours) => {
                Paint::Among(colours.iter().map(|text| self.colour(text)).collect::<Option<_>>()?)
            }
            tree::Paint::Named(name) => {
                Paint::Named(model.dye_named(&name.text).or_else(|| {
                    model.names.report(&name.text, self.problems, || {
                        let message = format!("there is no colour called `{}`", name.text);
                        let advice = "write it like `\"#c0392b\"`, or name it with a `colour` line";
                        let known = model.dyes.iter().map(String::as_str);
                        crate::base::Problem::unknown(name.span, message, &name.text, known, advice)
                    })
                })?)
            }
        })
    }

    /// With its mirror image, if it has one. `is_worn` says whether it must be on a joint, or must not.
    pub fn shape(&mut self, given: &tree::Shape, is_worn: Option<bool>) -> Vec<Shape> {
        let Some(shape) = self.one_shape(given, is_worn) else { return Vec::new() };
        given.is_mirrored.then(|| shape.mirrored(self.model)).into_iter().chain([shape]).collect()
    }

    fn one_shape(&mut self, given: &tree::Shape, is_worn: Option<bool>) -> Option<Shape> {
        let joint = match (&given.joint, is_worn) {
            (None, Some(true)) => {
                let hint = "add one after the size, as in `on head`";
                return self.problems.fail(given.span, "an agent wears a shape on a joint", hint);
            }
            (Some(name), Some(false)) => {
                return self.problems.fail(name.span, "only an agent has joints", "leave out `on`");
            }
            (Some(name), _) => Some(self.joint_named(name)?),
            (None, _) => None,
        };
        if given.size.iter().any(|&length| length <= Number::ZERO) {
            let hint = "give its width, height and depth, each above 0";
            return self.problems.fail(given.span, "this shape has no size", hint);
        }
        if given.taper.is_some_and(|taper| taper > Number::whole(WIDEST_TAPER)) {
            let hint =
                format!("give its top's width as a share of its bottom's, up to {WIDEST_TAPER}");
            return self.problems.fail(given.span, "this taper is too large", hint);
        }
        let mut tilt = [0.0; 3];
        for &(axis, degrees) in &given.tilts {
            tilt[axis as usize] += (degrees.to_f64() % 360.0).to_radians() as f32;
        }
        Some(Shape {
            paint: self.paint(&given.paint)?,
            form: given.form,
            size: self.measures(given.size, given.span)?,
            joint,
            offset: self.measures(given.offset, given.span)?,
            tilt,
            taper: given.taper.map_or(1.0, |taper| taper.to_f64() as f32),
        })
    }
}
