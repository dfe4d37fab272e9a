//! `explain(label, value)`, with which a script says how it came to its answer.

use rhai::{Dynamic, Engine, ImmutableString, Map, NativeCallContext, Position};

use super::Script;
use super::call::{CALL, Thing};
use crate::base::{Number, Sources};
use crate::sim::Remark;

const FUNCTION: &str = "explain";

/// Rhai gives a line and a column, but not which file they are in.
pub struct RawRemark {
    label: String,
    value: String,
    position: Position,
}

fn describe(value: &Dynamic) -> String {
    if let Some(map) = value.read_lock::<Map>() {
        let pair = |(key, entry): (_, &Dynamic)| match entry.is_map() {
            true => format!("{key} ({})", describe(entry)),
            false => format!("{key} {}", describe(entry)),
        };
        return map.iter().map(pair).collect::<Vec<_>>().join(", ");
    }
    let thing = value.read_lock::<Thing>().map(|thing| CALL.with(|call| call.id(thing.0)));
    let number = value.as_float().ok().and_then(Number::from_f64);
    thing.or(number.map(|number| number.rounded().to_string())).unwrap_or_else(|| value.to_string())
}

pub fn register(engine: &mut Engine) {
    let explain = |context: NativeCallContext, label: ImmutableString, value: Dynamic| {
        CALL.with(|call| {
            // The answer of `value_iteration` is cached, so a remark in it would show only once.
            if let Some(remarks) = call.remarks.filter(|_| !call.is_solving.get()) {
                let (label, position) = (label.to_string(), context.call_position());
                remarks.borrow_mut().push(RawRemark { label, value: describe(&value), position });
            }
        });
        value
    };
    engine.register_fn(FUNCTION, explain);
}

impl RawRemark {
    pub fn place(self, scripts: &[Script], sources: &Sources) -> Remark {
        let (line, column) = (self.position.line(), self.position.position());
        let span = scripts.iter().rev().find_map(|script| {
            let span = sources.span_at(script.file, line?, column?, FUNCTION.len());
            (sources.text(script.file)[span.start as usize..].starts_with(FUNCTION)).then_some(span)
        });
        Remark { label: self.label, value: self.value, span }
    }
}
