//! Captures and restores a backlog. Its entries are saved in the queue with the rest.

use std::cmp::Reverse;

use crate::base::{Number, Time};
use crate::save;
use crate::sim::mind::{Backlog, Entry, Filing, Precedence, Rank, Survey};
use crate::sim::saving::{Capture, Translation, restore_all};
use crate::sim::world::Topic;

impl Capture for Backlog {
    type Saved = save::Backlog;

    fn capture(&self) -> save::Backlog {
        let filed = |(entry, filing): (&Entry, Option<Filing>)| (entry.id.serial, filing.capture());
        save::Backlog {
            filings: self.filings().map(filed).collect(),
            surveys: self.surveys.capture(),
            news: self.news.capture(),
            is_upset: self.is_upset,
            may_retry: self.may_retry,
            holder: self.holder.capture(),
            has_moved: self.has_moved,
            choices_since_sweep: self.choices_since_sweep,
        }
    }
}

impl Backlog {
    /// Takes its own out of `entries`.
    pub fn restore(saved: &save::Backlog, entries: &mut Vec<Entry>, by: &Translation) -> Self {
        let mut backlog = Self::default();
        let filings: rustc_hash::FxHashMap<_, _> =
            saved.filings.iter().map(|(serial, filing)| (*serial, filing)).collect();
        let is_put_by =
            |entry: &mut Entry| filings.contains_key(&entry.id.serial) && entry.can_be_put_by();
        for entry in entries.extract_if(.., is_put_by) {
            let id = backlog.put(entry).id;
            if let Some(filing) = filings[&id.serial] {
                backlog.file(id, Filing::restore(filing));
            }
        }
        entries.shrink_to_fit();
        backlog.surveys = restore_all(&saved.surveys, |survey| Survey::restore(survey, by));
        backlog.news = restore_all(&saved.news, |&topic| Topic::restore(topic, by));
        backlog.holder = saved.holder.and_then(|holder| by.thing(holder));
        (backlog.is_upset, backlog.may_retry) = (saved.is_upset, saved.may_retry);
        (backlog.has_moved, backlog.choices_since_sweep) =
            (saved.has_moved, saved.choices_since_sweep);
        backlog
    }
}

impl Capture for Filing {
    type Saved = save::Filing;

    fn capture(&self) -> save::Filing {
        let rank = |Rank { precedence, aged }| {
            // What has begun is never put by.
            let Precedence { merit, has_begun: _, effort, since, lot } = precedence;
            save::Rank { merit: merit.0.0, effort, since: since.0, lot, aged: aged.0 }
        };
        save::Filing { rank: self.rank.map(rank), expires: self.expires.0, wakes: self.wakes.0 }
    }
}

impl Filing {
    fn restore(saved: &save::Filing) -> Self {
        let rank = |&save::Rank { merit, effort, since, lot, aged }: &save::Rank| {
            let (merit, has_begun) = (Reverse(Number(merit)), Reverse(false));
            let precedence = Precedence { merit, has_begun, effort, since: Time(since), lot };
            Rank { precedence, aged: Number(aged) }
        };
        let rank = saved.rank.as_ref().map(rank);
        Self { rank, expires: Time(saved.expires), wakes: Time(saved.wakes) }
    }
}

impl Capture for Survey {
    type Saved = save::Survey;

    fn capture(&self) -> save::Survey {
        let Self { goal, room, best_left_out, reviews_left, expires } = *self;
        let (goal, best_left_out, expires) = (goal, best_left_out, expires).capture();
        save::Survey { goal, room, best_left_out, reviews_left, expires }
    }
}

impl Survey {
    fn restore(saved: &save::Survey, by: &Translation) -> Option<Self> {
        Some(Self {
            goal: by.goal(saved.goal)?,
            room: saved.room,
            best_left_out: saved.best_left_out.map(Number),
            reviews_left: saved.reviews_left,
            expires: Time(saved.expires),
        })
    }
}
