//! Floats that fail aloud, and are the same on every machine. Rhai's own give infinity for a division
//! by zero, and then take every comparison with that to be false.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};

use rhai::Engine;

use super::call::ScriptResult;

/// Two that differ by no more than their last digit are equal, as in Rhai. `None` for a NaN.
#[inline(always)]
pub fn compare(first: f64, second: f64) -> Option<Ordering> {
    let scale = if first * second == 0.0 { 1.0 } else { first.abs().max(second.abs()) };
    match ((first - second) / scale).abs() <= f64::EPSILON {
        true => Some(Ordering::Equal),
        false => first.partial_cmp(&second),
    }
}

fn divisor(number: f64) -> ScriptResult<f64> {
    if number == 0.0 { Err("it divides by zero".into()) } else { Ok(number) }
}

fn power(base: f64, exponent: f64) -> ScriptResult<f64> {
    Ok(libm::pow(if exponent < 0.0 { divisor(base)? } else { base }, exponent))
}

/// For two floats, and for a float with an integer on either side.
fn register_for_floats<T: Clone + Send + Sync + 'static>(
    engine: &mut Engine,
    sign: &str,
    apply: impl Fn(f64, f64) -> ScriptResult<T> + Copy + Send + Sync + 'static,
) {
    engine
        .register_fn(sign, apply)
        .register_fn(sign, move |first: f64, second: i64| apply(first, second as f64))
        .register_fn(sign, move |first: i64, second: f64| apply(first as f64, second));
}

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;
type Test = fn(Ordering) -> bool;

/// Each system has its own versions of these, which differ in the last digit.
fn register_portable_functions(engine: &mut Engine) {
    let unary: [(&str, Unary); 15] = [
        ("sin", libm::sin),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("sinh", libm::sinh),
        ("cosh", libm::cosh),
        ("tanh", libm::tanh),
        ("asinh", libm::asinh),
        ("acosh", libm::acosh),
        ("atanh", libm::atanh),
        ("exp", libm::exp),
        ("ln", libm::log),
        ("log", libm::log10),
    ];
    for (name, function) in unary {
        engine.register_fn(name, function);
    }
    let binary: [(&str, Binary); 3] = [
        ("atan", libm::atan2),
        ("hypot", libm::hypot),
        ("log", |number, base| libm::log(number) / libm::log(base)),
    ];
    for (name, function) in binary {
        engine.register_fn(name, function);
    }
    register_for_floats(engine, "**", power);
    let raise = |base: &mut f64, exponent| power(*base, exponent).map(|result| *base = result);
    engine
        .register_fn("**=", raise)
        .register_fn("**=", move |base: &mut f64, exponent: i64| raise(base, exponent as f64));
}

pub fn register(engine: &mut Engine) {
    register_portable_functions(engine);
    engine
        .register_fn("contains", |range: Range<i64>, number: f64| {
            (range.start as f64..range.end as f64).contains(&number)
        })
        .register_fn("contains", |range: RangeInclusive<i64>, number: f64| {
            (*range.start() as f64..=*range.end() as f64).contains(&number)
        });
    // Or Rhai would not look for these.
    engine.set_fast_operators(false);
    let divisions: [(&str, Binary); 2] =
        [("/", |first, second| first / second), ("%", |first, second| first % second)];
    for (sign, divide) in divisions {
        let checked = move |first, second| Ok(divide(first, divisor(second)?));
        register_for_floats(engine, sign, checked);
        let in_place = move |first: &mut f64, second: f64| -> ScriptResult<()> {
            checked(*first, second).map(|result| *first = result)
        };
        let assignment = format!("{sign}=");
        engine
            .register_fn(&assignment, in_place)
            .register_fn(&assignment, move |first: &mut f64, second: i64| {
                in_place(first, second as f64)
            });
    }
    let comparisons: [(&str, Test); 6] = [
        ("==", Ordering::is_eq),
        ("!=", Ordering::is_ne),
        ("<", Ordering::is_lt),
        ("<=", Ordering::is_le),
        (">", Ordering::is_gt),
        (">=", Ordering::is_ge),
    ];
    for (sign, holds) in comparisons {
        register_for_floats(engine, sign, move |first, second| {
            let refusal = "this compares what is not a number, such as the root of a negative one";
            Ok(holds(compare(first, second).ok_or(refusal)?))
        });
    }
}
