//! What a script keeps for one agent between calls: notes, and priorities for its goals.

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};

use super::call::{CALL, Call, ScriptResult, Thing, thing};
use super::minds::intending;
use crate::sim::{Intent, Note};

const MOST_NOTES: usize = 256;
/// Of one note with its name: each value counts as one, and so does each letter of text.
const LARGEST_NOTE: usize = 10_000;
const DEEPEST_NOTE: usize = 8;

/// `room` is what is left of the largest size.
fn as_note(value: Dynamic, depth: usize, room: &mut usize) -> ScriptResult<Note> {
    let mut spend = |size: usize| {
        *room = room.checked_sub(size).filter(|_| depth <= DEEPEST_NOTE).ok_or_else(|| {
            format!("a note may hold {LARGEST_NOTE} values or letters, in lists or maps up to {DEEPEST_NOTE} deep")
        })?;
        ScriptResult::Ok(())
    };
    spend(1)?;
    let value = value.flatten();
    Ok(if value.is_unit() {
        Note::Nothing
    } else if let Ok(truth) = value.as_bool() {
        Note::Truth(truth)
    } else if let Ok(whole) = value.as_int() {
        Note::Whole(whole)
    } else if let Ok(float) = value.as_float() {
        Note::Float(float.to_bits())
    } else if value.is_string() || value.is_char() {
        let text = value.to_string();
        spend(text.chars().count())?;
        Note::Text(text)
    } else if value.is::<Thing>() {
        Note::Thing(value.cast::<Thing>().0)
    } else if value.is_array() {
        let items = value.cast::<Array>().into_iter().map(|item| as_note(item, depth + 1, room));
        Note::List(items.collect::<ScriptResult<_>>()?)
    } else if value.is_map() {
        let map = value.cast::<Map>();
        spend(map.keys().map(|key| key.chars().count()).sum())?;
        let entries = map
            .into_iter()
            .map(|(key, item)| Ok((key.to_string(), as_note(item, depth + 1, room)?)));
        Note::Map(entries.collect::<ScriptResult<_>>()?)
    } else {
        return Err(
            "a note holds only numbers, text, `true`, `false`, things, lists and maps".into()
        );
    })
}

fn as_dynamic(note: &Note) -> Dynamic {
    match note {
        Note::Nothing => Dynamic::UNIT,
        Note::Truth(truth) => (*truth).into(),
        Note::Whole(whole) => (*whole).into(),
        Note::Float(bits) => f64::from_bits(*bits).into(),
        Note::Text(text) => text.clone().into(),
        Note::Thing(noted) => thing(Some(*noted)),
        Note::List(items) => items.iter().map(as_dynamic).collect::<Array>().into(),
        Note::Map(entries) => {
            entries.iter().map(|(key, note)| (key.into(), as_dynamic(note))).collect::<Map>().into()
        }
    }
}

impl Call<'_> {
    /// What this very call has noted counts.
    fn note(&self, me: Thing, name: &str) -> ScriptResult<Dynamic> {
        self.require_me(me)?;
        let intents = self.intents.borrow();
        let fresh = intents.iter().rev().find_map(|intent| match intent {
            Intent::Note(key, note) if key == name => Some(note),
            _ => None,
        });
        Ok(fresh.or_else(|| self.viewpoint.notes()?.get(name)).map_or(Dynamic::UNIT, as_dynamic))
    }

    fn set_note(&self, me: Thing, name: &str, value: Dynamic) -> ScriptResult<()> {
        let note = as_note(value, 0, &mut LARGEST_NOTE.saturating_sub(name.len()))?;
        let kept = self.viewpoint.notes();
        let is_new = |key: &str, note: &Note| {
            *note != Note::Nothing && kept.is_none_or(|kept| !kept.contains_key(key))
        };
        if is_new(name, &note) && self.note(me, name)?.is_unit() {
            let intents = self.intents.borrow();
            let mut added: Vec<_> = intents
                .iter()
                .filter_map(|intent| match intent {
                    Intent::Note(key, note) if is_new(key, note) => Some(key),
                    _ => None,
                })
                .collect();
            added.sort_unstable();
            added.dedup();
            if kept.map_or(0, |kept| kept.len()) + added.len() >= MOST_NOTES {
                return Err(format!(
                    "an agent may have {MOST_NOTES} notes; set one to `()` to be rid of it"
                )
                .into());
            }
        }
        self.intend(me, Intent::Note(name.to_owned(), note))
    }

    fn set_priority(&self, me: Thing, goal: &str, priority: Dynamic) -> ScriptResult<()> {
        let number = |given| {
            super::as_number(given).map_err(|_| "a priority is a number, or `()` for the KB's own")
        };
        let priority = Some(priority).filter(|given| !given.is_unit()).map(number).transpose()?;
        self.intend(me, Intent::Prioritise(self.goal(goal)?, priority))
    }
}

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("note", |me: Thing, name: &str| CALL.with(|call| call.note(me, name)))
        .register_fn(
            "set_note",
            |context: NativeCallContext, me: Thing, name: &str, value: Dynamic| {
                intending(context, |call| call.set_note(me, name, value))
            },
        )
        .register_fn(
            "set_priority",
            |context: NativeCallContext, me: Thing, goal: &str, priority: Dynamic| {
                intending(context, |call| call.set_priority(me, goal, priority))
            },
        );
}
