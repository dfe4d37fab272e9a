//! Stories, ties and diaries.

use serde::Serialize;

use super::list;
use crate::api;

#[derive(Serialize)]
pub struct Tale {
    name: String,
    text: String,
    args: Vec<Option<String>>,
    time: i64,
    stakes: f64,
    count: u64,
    score: f64,
    lines: Vec<TaleLine>,
}

#[derive(Serialize)]
struct TaleLine {
    id: u64,
    time: i64,
    text: String,
    step: bool,
}

impl From<api::Tale> for Tale {
    fn from(api::Tale { name, text, args, time, stakes, count, score, lines }: api::Tale) -> Self {
        Self { name, text, args, time: time.millis(), stakes, count, score, lines: list(lines) }
    }
}

impl From<api::TaleLine> for TaleLine {
    fn from(api::TaleLine { id, time, text, is_step, cast: _ }: api::TaleLine) -> Self {
        Self { id, time: time.millis(), text, step: is_step }
    }
}

#[derive(Serialize)]
pub struct Tie {
    name: String,
    holder: String,
    other: String,
    value: f64,
    usual: f64,
}

impl From<api::Tie> for Tie {
    fn from(api::Tie { name, holder, other, value, usual, .. }: api::Tie) -> Self {
        Self { name, holder, other, value, usual }
    }
}

#[derive(Serialize)]
pub struct Diary {
    name: String,
    routine: Vec<Count>,
    company: Vec<Count>,
    entries: Vec<DiaryEntry>,
}

#[derive(Serialize)]
struct Count {
    name: String,
    count: u64,
}

#[derive(Serialize)]
struct DiaryEntry {
    time: i64,
    text: String,
}

impl From<api::Diary> for Diary {
    fn from(api::Diary { name, routine, company, entries }: api::Diary) -> Self {
        let counts =
            |all: Vec<_>| all.into_iter().map(|(name, count)| Count { name, count }).collect();
        let entries =
            entries.into_iter().map(|(time, text)| DiaryEntry { time: time.millis(), text });
        Self {
            name,
            routine: counts(routine),
            company: counts(company),
            entries: entries.collect(),
        }
    }
}
