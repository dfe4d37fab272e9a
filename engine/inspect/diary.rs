//! One resident's days as a short account, with what they do most days folded away.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{DAY, MINUTE, Time};
use crate::model::{ActionId, EntityId, Moment as Saying};
use crate::narrate::spaced;
use crate::run::Run;
use crate::sim::{Record, RecordKind};
use crate::story::Moment;

/// What has come on so many days is routine, unless it is memorable.
const DAYS_OF_A_HABIT: usize = 2;

/// What one resident did, and what came their way.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Diary {
    /// What the story calls them.
    pub name: String,
    /// Each thing that they did on more than one day, and how often in all. The commonest is first.
    pub routine: Vec<(String, u64)>,
    /// Those with whom they shared any of that, and how often. The commonest is first.
    pub company: Vec<(String, u64)>,
    /// Everything else, in order.
    pub entries: Vec<(Moment, String)>,
}

struct Entry {
    time: Time,
    text: String,
    /// The rule, if this could be routine.
    habit: Option<String>,
    partners: Vec<String>,
}

fn entry(run: &Run, agent: EntityId, record: &Record) -> Option<Entry> {
    let (model, narrator) = (&run.town.model, run.narrator());
    let (is_own, is_in_it) = (record.agent == Some(agent), record.args.contains(&agent.into()));
    let is_recalled = |action: ActionId| {
        model[action].remembrance.weight.is_some()
            && !model[action].remembrance.recalled.lines.is_empty()
    };
    let rule = || record.kind.signature(model).map(|rule| spaced(&rule.name));
    let mut partners = Vec::new();
    let habit = match record.kind {
        RecordKind::Done(action) | RecordKind::Mishap(action)
            if is_in_it && is_recalled(action) =>
        {
            None
        }
        RecordKind::Action(action)
            if is_in_it
                && !is_recalled(action)
                && !model[action].is_turn
                && !model[action].moves()
                && !model.is_errand(action) =>
        {
            let cast =
                model[action].roles.iter().filter_map(|role| record.args[role.slot].entity());
            partners.extend(cast.filter(|&other| other != agent).map(|other| narrator.noun(other)));
            model[action].says(Saying::Start).filter(|says| !says.is_silent()).and(rule())
        }
        RecordKind::Mishap(_) if is_in_it && narrator.sentence(record).is_some() => rule(),
        RecordKind::Goal(_) if is_own => rule().map(|rule| format!("decide to {rule}")),
        RecordKind::Stuck(..) if is_own => rule().map(|rule| format!("find no way to {rule}")),
        RecordKind::Breach(_) if is_own => rule().map(|rule| format!("break {rule}")),
        RecordKind::Offended(_) if is_own => rule().map(|rule| format!("take offence over {rule}")),
        RecordKind::Refused(..) if is_own => {
            rule().map(|rule| format!("refuse one who would {rule}"))
        }
        RecordKind::Refused(..) if record.to == Some(agent) => {
            rule().map(|rule| format!("try in vain to {rule}"))
        }
        // To be reminded of one's own deed is no news.
        RecordKind::Retold(ref told) if told.is_true && told.deed.doer() == Some(agent) => {
            return None;
        }
        RecordKind::Retold(ref told)
            if record.to == Some(agent)
                && (is_in_it || !told.is_believed || !told.is_true || record.is_in_plot) =>
        {
            None
        }
        RecordKind::Retold(_) if record.to == Some(agent) => Some("hear news".to_owned()),
        _ => return None,
    };
    Some(Entry { time: record.time, text: narrator.in_hindsight(record)?, habit, partners })
}

fn commonest_first(counts: BTreeMap<String, u64>) -> Vec<(String, u64)> {
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}

/// A deed stands where it began, so that a conversation comes before what was said in it.
fn entries_until(run: &mut Run, agent: EntityId, end: Time) -> Vec<Entry> {
    let (mut entries, mut starts) = (Vec::new(), BTreeMap::new());
    while let Some(record) = run.next_record(end) {
        if matches!(record.kind, RecordKind::Action(_)) && record.args.contains(&agent.into()) {
            starts.insert(record.id, record.time);
        }
        let start = match record.kind {
            RecordKind::Done(_) => record.causes.first().and_then(|id| starts.remove_entry(id)),
            _ => None,
        };
        let (id, time) = start.unwrap_or((record.id, record.time));
        entries.extend(entry(run, agent, &record).map(|entry| (id, Entry { time, ..entry })));
    }
    entries.sort_by_key(|&(id, _)| id);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// Runs on to `end`.
pub fn diary(run: &mut Run, agent: EntityId, end: Time) -> Diary {
    let all = entries_until(run, agent, end);
    let mut days: BTreeMap<String, BTreeSet<i64>> = BTreeMap::new();
    for (habit, time) in all.iter().filter_map(|entry| Some((entry.habit.clone()?, entry.time))) {
        days.entry(habit).or_default().insert(time.0 / DAY);
    }
    let (mut routine, mut company, mut entries) =
        (BTreeMap::new(), BTreeMap::new(), Vec::<(Moment, String)>::new());
    for Entry { time, text, habit, partners } in all {
        // What is memorable is told each time that it happens, and the rest once a day.
        let period = if habit.is_some() { DAY } else { MINUTE };
        match habit.filter(|habit| days[habit].len() >= DAYS_OF_A_HABIT) {
            Some(habit) => {
                *routine.entry(habit).or_default() += 1;
                partners.into_iter().for_each(|partner| *company.entry(partner).or_default() += 1);
            }
            None if entries
                .iter()
                .rev()
                .take(6)
                .any(|(at, said)| *said == text && at.0.0 / period == time.0 / period) => {}
            None => entries.push((Moment(time), text)),
        }
    }
    Diary {
        name: run.narrator().noun(agent),
        routine: commonest_first(routine),
        company: commonest_first(company),
        entries,
    }
}
