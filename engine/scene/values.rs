//! Reads a scene's scalars as the types that their places call for.

use super::numbers::{parse_number, parse_whole, slip};
use super::yaml::{Node, Shape, may_be_one_number};
use crate::base::*;
use crate::model::{Attribute, AttributeId, KindId, Model, Type, Value};
use crate::syntax::tree::Name;

/// No map is wider than this, so that a coordinate fits in 32 bits of millimetres.
pub const MAX_LENGTH: i64 = 1_000_000_000;

/// What a scene says an attribute starts as.
#[derive(Clone, Debug)]
pub enum StartingValue {
    Range(Number, Number),
    /// One of these, by chance.
    Among(Vec<Value>),
    /// One of these things, by chance if there are several.
    Named(Vec<Name>),
    /// The things of a kind are dealt out evenly.
    Any(KindId),
    Nearest(KindId),
    /// A place made for the purpose.
    New(KindId),
}

impl StartingValue {
    /// A hash of the setting that does not depend on the order in which the KB declares things.
    pub fn fingerprint(&self, model: &Model, attribute: AttributeId) -> u64 {
        let value = |value: &Value| match (model[attribute].ty, value.word()) {
            (Type::Choice(_), Some(word)) => model[word].clone(),
            _ => value.0.to_string(),
        };
        crate::base::stable_hash(&match self {
            StartingValue::Range(low, high) => format!("{low}..{high}"),
            StartingValue::Among(values) => values.iter().map(value).collect::<Vec<_>>().join(" "),
            StartingValue::Named(names) => {
                names.iter().map(|name| &*name.text).collect::<Vec<_>>().join(" ")
            }
            StartingValue::Any(kind) => format!("any {}", model[*kind].name),
            StartingValue::Nearest(kind) => format!("nearest {}", model[*kind].name),
            StartingValue::New(kind) => format!("new {}", model[*kind].name),
        })
    }
}

fn amount_and_unit(text: &str) -> Option<(Number, &str)> {
    let (amount, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    Some((parse_number(amount.trim())?, unit))
}

pub fn parse_distance(text: &str) -> Option<Number> {
    let (amount, unit) = amount_and_unit(text)?;
    let factor = match unit {
        "" | "m" | "metre" | "metres" | "meter" | "meters" => 1,
        "km" | "kilometre" | "kilometres" | "kilometer" | "kilometers" => 1000,
        _ => return None,
    };
    amount.times(Number::whole(factor))
}

fn parse_weekday(text: &str) -> Option<Millis> {
    WEEKDAYS.iter().position(|day| day.eq_ignore_ascii_case(text)).map(|day| day as Millis)
}

/// Reads `saturday 17:50`, or a time alone, which is on a Monday.
pub fn parse_start(text: &str) -> Option<Time> {
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [clock] => Some(Time(parse_clock(clock)?)),
        [day, clock] => Some(Time(parse_weekday(day)? * DAY + parse_clock(clock)?)),
        _ => None,
    }
}

/// Reads `start`, `day 2 09:00`, or the first `18:00` or `tuesday 09:00` from `start` on.
pub fn parse_moment(text: &str, start: Time) -> Option<Time> {
    if let Some((rest, seconds)) =
        text.rsplit_once(':').filter(|(rest, _)| rest.matches(':').count() == 1)
    {
        let seconds = Number::parse(seconds).filter(|amount| {
            seconds.starts_with(|c: char| c.is_ascii_digit()) && *amount < Number::whole(60)
        })?;
        return Some(parse_moment(rest, start)? + seconds.thousandths());
    }
    let first_after = |time: Time, period: Millis| start + (time - start).rem_euclid(period);
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        ["start"] => Some(start),
        [_] => Some(first_after(parse_start(text)?, DAY)),
        ["day", number, clock] => {
            let days = Millis::from(number.parse::<u16>().ok()?.checked_sub(1)?);
            Some(start + (days * DAY + parse_clock(clock)? - start.of_day()))
                .filter(|&time| time >= start)
        }
        _ => Some(first_after(parse_start(text)?, 7 * DAY)),
    }
}

/// Reads a scalar with `parse`, or says that it is not `what`.
pub fn read<T>(
    node: &Node,
    what: &str,
    hint: &str,
    problems: &mut Problems,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Option<T> {
    let Name { text, span } = node.text(problems)?;
    parse(&text).or_else(|| {
        problems.fail(span, format!("`{text}` is not {what}"), slip(&text).unwrap_or(hint))
    })
}

pub fn whole(
    node: &Node,
    range: std::ops::RangeInclusive<u32>,
    problems: &mut Problems,
) -> Option<u32> {
    let hint = format!("give one from {} to {}", range.start(), range.end());
    read(node, "a whole number that fits here", &hint, problems, |text| {
        u32::try_from(parse_whole(text)?).ok().filter(|number| range.contains(number))
    })
}

/// In millimetres.
pub fn length(node: &Node, least: i64, problems: &mut Problems) -> Option<i32> {
    let hint =
        format!("write it like `80m`, from {} m to {} km", least / 1000, MAX_LENGTH / 1_000_000);
    let fits = |millimetres: &i64| (least..=MAX_LENGTH).contains(millimetres);
    read(node, "a length that fits here", &hint, problems, |text| {
        Some(Some(parse_distance(text)?.thousandths()).filter(fits)? as i32)
    })
}

pub fn pair<T>(
    node: &Node,
    example: &str,
    problems: &mut Problems,
    mut one: impl FnMut(&Node, &mut Problems) -> Option<T>,
) -> Option<[T; 2]> {
    let [a, b] = node.items() else {
        return problems.fail(
            node.span,
            "this must be a list of two",
            format!("write it like `{example}`"),
        );
    };
    let (a, b) = (one(a, problems), one(b, problems));
    Some([a?, b?])
}

pub fn has_shares(node: &Node) -> bool {
    let is_share = |item: &Node| matches!(&item.shape, Shape::Text(text) if text.ends_with('%'));
    node.items().iter().flat_map(Node::items).any(is_share)
}

/// Millimetres, or with `is_share`, thousandths of a percent.
fn coordinate(node: &Node, is_share: bool, problems: &mut Problems) -> Option<i32> {
    if !is_share {
        return length(node, 0, problems);
    }
    read(
        node,
        "a share of the map",
        "write each one of this outline from `0%` to `100%`",
        problems,
        |text| {
            let share = parse_number(text.strip_suffix('%')?.trim())?.thousandths();
            (0..=100_000).contains(&share).then_some(share as i32)
        },
    )
}

fn corners(node: &Node, is_share: bool, problems: &mut Problems) -> Option<Vec<Point>> {
    let corner = |item: &Node| {
        pair(item, "[120, 80]", problems, |number, problems| coordinate(number, is_share, problems))
            .map(|[x, y]| Point::new(x, y))
    };
    node.items().iter().map(corner).collect()
}

pub fn points(node: &Node, problems: &mut Problems) -> Option<Vec<Point>> {
    corners(node, false, problems)
}

/// The corners of a `rect` or a `polygon`.
pub fn outline(
    node: &Node,
    is_rect: bool,
    is_share: bool,
    problems: &mut Problems,
) -> Option<Vec<Point>> {
    if !is_rect {
        let corners = corners(node, is_share, problems)?;
        return Some(corners).filter(|corners| corners.len() > 2).or_else(|| {
            problems.fail(
                node.span,
                "a polygon has three corners or more",
                "write it like `[[0, 0], [80, 0], [0, 80]]`",
            )
        });
    }
    match node
        .items()
        .iter()
        .map(|edge| coordinate(edge, is_share, problems))
        .collect::<Option<Vec<i32>>>()?[..]
    {
        [west, south, east, north] if west < east && south < north => Some(
            [(west, south), (east, south), (east, north), (west, north)]
                .map(|(x, y)| Point::new(x, y))
                .into(),
        ),
        _ => problems.fail(
            node.span,
            "this is not a rectangle",
            "give its edges in metres: `[west, south, east, north]`",
        ),
    }
}

/// As `parse_duration`, but one amount may be spelt as any number may.
pub fn duration(text: &str) -> Option<Millis> {
    parse_duration(text).or_else(|| {
        let (amount, unit) = amount_and_unit(text)?;
        parse_duration(&format!("{amount}{unit}"))
    })
}

fn amount(text: &str, ty: Type) -> Option<Number> {
    match ty {
        Type::Duration => duration(text).map(Number::from_thousandths),
        Type::Clock => parse_clock(text).map(Number::from_thousandths),
        Type::Distance => parse_distance(text),
        Type::Number
        | Type::Truth
        | Type::Choice(_)
        | Type::Word(_)
        | Type::Thing(_)
        | Type::Nothing => parse_number(text),
    }
}

/// Reads `a..b`. In `5..10 minutes` the unit serves both ends.
pub fn range(text: &str, ty: Type) -> Option<(Number, Number)> {
    let Some((low, high)) = text.split_once("..") else {
        return amount(text, ty).map(|only| (only, only));
    };
    // `0...5` could end at 5 or at 0.5.
    let (low, high) = (low.trim(), Some(high).filter(|high| !high.starts_with('.'))?.trim());
    let mut words = high.split(|letter: char| !letter.is_alphabetic());
    let unit = words.find(|word| !matches!(*word, "" | "e" | "E")).filter(|_| ty != Type::Number);
    let low = match (parse_number(low), unit) {
        (Some(number), Some(unit)) => amount(&format!("{number}{unit}"), ty),
        _ => amount(low, ty),
    };
    Some((low?, amount(high, ty)?)).filter(|(low, high)| low <= high || ty == Type::Clock)
}

fn quantity(
    attribute: &Attribute,
    node: &Node,
    problems: &mut Problems,
) -> Option<(Number, Number)> {
    let (what, example) = match attribute.ty {
        Type::Duration => ("a duration", "`90 minutes` or `1..2 hours`"),
        Type::Clock => ("a time of day", "`07:00` or `06:00..07:30`"),
        Type::Distance => ("a distance", "`20m` or `10..30m`"),
        Type::Number
        | Type::Truth
        | Type::Choice(_)
        | Type::Word(_)
        | Type::Thing(_)
        | Type::Nothing => ("a number", "`12`, `0.5` or, smaller end first, `10..20`"),
    };
    let (low, high) = read(node, what, &format!("write it like {example}"), problems, |text| {
        range(text, attribute.ty)
    })?;
    if low < attribute.least || high > attribute.greatest {
        let message = format!("this is outside the range of `{}`", attribute.name);
        return problems.fail(node.span, message, format!("its range is {}", attribute.range()));
    }
    Some((low, high))
}

pub fn truth(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "true" => Some(true),
        "no" | "false" => Some(false),
        _ => None,
    }
}

pub fn single_value(
    model: &Model,
    attribute: &Attribute,
    node: &Node,
    problems: &mut Problems,
) -> Option<Value> {
    match attribute.ty {
        Type::Truth => {
            read(node, "`yes` or `no`", "write one of those two", problems, truth).map(Value::from)
        }
        Type::Choice(choice) => {
            let Name { text, span } = node.text(problems)?;
            let word = model[choice].iter().find(|&&word| model[word] == text);
            let none = (attribute.optional && text == "nothing").then_some(Value::NOTHING);
            word.map(|&word| word.into()).or(none).or_else(|| {
                let message = format!("`{}` cannot be `{text}`", attribute.name);
                let words = model[choice].iter().map(|&word| &*model[word]);
                model
                    .names
                    .report(&text, problems, || Problem::unknown(span, message, &text, words, ""))
            })
        }
        Type::Number
        | Type::Duration
        | Type::Distance
        | Type::Clock
        | Type::Word(_)
        | Type::Thing(_)
        | Type::Nothing => match quantity(attribute, node, problems)? {
            (low, high) if low == high => Some(low.into()),
            _ => problems.fail(
                node.span,
                "a list cannot hold a range",
                "give either a list of values or one range",
            ),
        },
    }
}

/// `name`'s text from byte `start` on, with its own span.
pub fn tail(name: &Name, start: usize) -> Name {
    let text = name.text[start..].trim_start();
    let skipped = (name.text.len() - text.len()) as u32;
    Name {
        text: text.to_owned(),
        span: Span { start: (name.span.start + skipped).min(name.span.end), ..name.span },
    }
}

pub fn starting_value(
    model: &Model,
    attribute: &Attribute,
    node: &Node,
    problems: &mut Problems,
) -> Option<StartingValue> {
    if matches!(node.shape, Shape::Empty) && attribute.optional {
        return Some(StartingValue::Among(vec![Value::NOTHING]));
    }
    // In `[1,500, 2,500]`, the spaces show which commas were meant to part the values.
    let pairs = || node.items().windows(2);
    if pairs().any(|pair| pair[0].span.end + 1 < pair[1].span.start)
        && let Some([first, next]) = pairs().find(|pair| may_be_one_number(&pair[0], &pair[1]))
    {
        let hint = "write decimals with a point, as in `2.5`, and thousands with no comma; between two values, put a space after it";
        return problems.fail(
            first.span.to(next.span),
            "this comma makes two numbers of one",
            hint,
        );
    }
    let Type::Thing(wanted) = attribute.ty else {
        if attribute.ty.is_quantity() && matches!(node.shape, Shape::Text(_)) {
            return quantity(attribute, node, problems)
                .map(|(low, high)| StartingValue::Range(low, high));
        }
        let listed =
            if node.items().is_empty() { std::slice::from_ref(node) } else { node.items() };
        let values: Vec<_> =
            listed.iter().map(|item| single_value(model, attribute, item, problems)).collect();
        return values.into_iter().collect::<Option<_>>().map(StartingValue::Among);
    };
    if !matches!(node.shape, Shape::Text(_)) && !node.items().is_empty() {
        let names: Vec<_> = node.items().iter().map(|item| item.text(problems)).collect();
        return names.into_iter().collect::<Option<_>>().map(StartingValue::Named);
    }
    let name = node.text(problems)?;
    let (rule, word): (fn(KindId) -> StartingValue, _) =
        match name.text.split_once(char::is_whitespace) {
            Some((word @ "any", _)) => (StartingValue::Any, word),
            Some((word @ "nearest", _)) => (StartingValue::Nearest, word),
            Some((word @ "new", _)) => (StartingValue::New, word),
            _ if name.text == "nothing" && attribute.optional => {
                return Some(StartingValue::Among(vec![Value::NOTHING]));
            }
            _ => return Some(StartingValue::Named(vec![name])),
        };
    let kind_name = tail(&name, word.len());
    let kind = model.names.kind(&kind_name, problems)?;
    if !model.is_a(kind, wanted) {
        let message = format!("`{}` must be {}", attribute.name, model.describe(attribute.ty));
        return problems.fail(
            kind_name.span,
            message,
            format!("this is {}", model.describe(Type::Thing(kind))),
        );
    }
    Some(rule(kind))
}
