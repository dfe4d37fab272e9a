//! `explain(label, value)`, with which a script says how it came to its answer.

use rhai::{Dynamic, Engine, ImmutableString, Map, NativeCallContext, Position};

use super::Script;
use super::call::{CALL, Thing};
use crate::base::{Number, Sources, Span};
use crate::sim::Remark;

const FUNCTION: &str = "explain";

/// What one call has shown of its workings. Rhai gives lines and columns, but not their files.
#[derive(Default)]
pub struct RawNotes {
    pub remarks: Vec<RawRemark>,
    /// For each intent in turn: the function that made it, and where that was called.
    pub intents: Vec<(String, Position)>,
}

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
            if let Some(notes) = call.notes.filter(|_| !call.is_solving.get()) {
                let (label, position) = (label.to_string(), context.call_position());
                notes.borrow_mut().remarks.push(RawRemark {
                    label,
                    value: describe(&value),
                    position,
                });
            }
        });
        value
    };
    engine.register_fn(FUNCTION, explain);
}

/// The call of some function, in the last of the scripts to have one at that position.
pub fn find_call(
    function: &str,
    position: Position,
    scripts: &[Script],
    sources: &Sources,
) -> Option<Span> {
    let mut spans = scripts.iter().rev().filter_map(|script| script.span(position, sources));
    spans.find(|span| sources.text(span.file)[span.start as usize..].starts_with(function))
}

impl RawRemark {
    pub fn place(self, scripts: &[Script], sources: &Sources) -> Remark {
        let span = find_call(FUNCTION, self.position, scripts, sources);
        Remark { label: self.label, value: self.value, span }
    }
}
