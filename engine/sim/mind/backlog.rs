//! The goals that an agent has put by, because it has too many to go over at every thought.
//!
//! Each is weighed once and filed by its rank, and the best few are brought to hand. One is weighed
//! again when it may have changed, and in a sweep whose period grows with the backlog. So the work
//! for each goal does not depend on how many there are.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Entry, EntryId, ReviewTimes};
use crate::base::{Number, Time};
use crate::model::*;
use crate::sim::world::Topic;

type Serial = u32;

/// Where an entry stands among those of its own goal. The least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Precedence {
    /// Its worth, with as much of its ageing as leaves a clearly better target ahead of it.
    pub merit: Reverse<Number>,
    pub has_begun: Reverse<bool>,
    /// The walk and the wait, in millimetres of walking.
    pub effort: i64,
    pub since: Time,
    pub lot: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub precedence: Precedence,
    /// Its worth with all its ageing, which places it among other goals.
    pub aged: Number,
}

/// What came of weighing an entry that is put by.
#[derive(Clone, Copy)]
pub struct Filing {
    /// `None` if it cannot be taken up for now.
    pub rank: Option<Rank>,
    /// From then on, the next thought weighs it again.
    pub expires: Time,
    /// The same, and the agent wakes for it.
    pub wakes: Time,
}

/// What came of the last search for the targets of a goal that has many.
#[derive(Clone, Copy)]
pub struct Survey {
    pub goal: GoalId,
    /// How many targets the agent takes on when it next runs out of them.
    pub room: u32,
    /// What the best of those that were left out is worth.
    pub best_left_out: Option<Number>,
    /// The search is made again after this many reviews, or at this time.
    pub reviews_left: u32,
    pub expires: Time,
}

#[derive(Clone, Default)]
pub struct Backlog {
    entries: BTreeMap<Serial, (Box<Entry>, Option<Filing>)>,
    pub surveys: Vec<Survey>,
    /// The news that has reached the agent since it last thought.
    pub news: Vec<Topic>,
    /// Something has changed that could bear on any of its goals.
    pub is_upset: bool,
    /// There has been a reason to try stuck goals again.
    pub may_retry: bool,
    /// What held the agent when it last thought, and whether that has changed since the last sweep.
    pub holder: Option<EntityId>,
    pub has_moved: bool,
    pub choices_since_sweep: u32,

    // The rest follows from those, and is not saved.
    pub review_times: ReviewTimes,
    unweighed: BTreeSet<Serial>,
    by_goal: BTreeSet<(GoalId, Values, Serial)>,
    by_target: BTreeSet<(EntityId, Serial)>,
    /// By goal: those that could be taken up, best first.
    lines: BTreeMap<GoalId, BTreeSet<(Rank, Serial)>>,
    /// The goals that have a line, by the best in each.
    heads: BTreeSet<Head>,
    expiries: BTreeSet<(Time, Serial)>,
    wakes: BTreeSet<(Time, Serial)>,
}

type Head = (Reverse<Number>, Time, u64, GoalId);

fn head(goal: GoalId, line: &BTreeSet<(Rank, Serial)>) -> Option<Head> {
    let (Rank { precedence, aged }, _) = *line.first()?;
    Some((Reverse(aged), precedence.since, precedence.lot, goal))
}

fn toggle<T: Ord>(set: &mut BTreeSet<T>, member: T, is_in: bool) {
    _ = if is_in { set.insert(member) } else { set.remove(&member) };
}

impl Backlog {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Oldest first.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values().map(|(entry, _)| &**entry)
    }

    pub(super) fn filings(&self) -> impl Iterator<Item = (&Entry, Option<Filing>)> {
        self.entries.values().map(|(entry, filing)| (&**entry, *filing))
    }

    pub(super) fn entry(&self, id: EntryId) -> Option<&Entry> {
        self.entries.get(&id.serial).map(|(entry, _)| &**entry)
    }

    pub(super) fn entry_mut(&mut self, id: EntryId) -> Option<&mut Entry> {
        self.entries.get_mut(&id.serial).map(|(entry, _)| &mut **entry)
    }

    /// A goal's entries, from the one with these arguments on.
    pub(super) fn of_goal(&self, goal: GoalId, args: &[Value]) -> impl Iterator<Item = &Entry> {
        let listed = self.by_goal.range((goal, Values::from_slice(args), 0)..);
        let of_goal = listed.take_while(move |&&(other, ..)| other == goal);
        of_goal.filter_map(|(.., serial)| Some(&*self.entries.get(serial)?.0))
    }

    /// The worth of a goal's best entry that could be taken up.
    pub(super) fn best_worth(&self, goal: GoalId) -> Option<Number> {
        let (_, serial) = self.lines.get(&goal)?.first()?;
        Some(self.entries.get(serial)?.0.worth)
    }

    pub fn has_any_ready(&self) -> bool {
        !self.heads.is_empty()
    }

    pub fn next_wake(&self) -> Time {
        self.wakes.first().map_or(Time::NEVER, |&(time, _)| time)
    }

    /// It has yet to be weighed.
    pub(super) fn put(&mut self, entry: Entry) -> &mut Entry {
        let serial = entry.id.serial;
        self.list(&entry, true);
        self.unweighed.insert(serial);
        &mut self.entries.entry(serial).or_insert((Box::new(entry), None)).0
    }

    pub(super) fn take(&mut self, serial: Serial) -> Option<Entry> {
        self.refile(serial, None);
        self.unweighed.remove(&serial);
        let (entry, _) = self.entries.remove(&serial)?;
        self.list(&entry, false);
        Some(*entry)
    }

    fn list(&mut self, entry: &Entry, is_in: bool) {
        let serial = entry.id.serial;
        if let Some(goal) = entry.goal() {
            toggle(&mut self.by_goal, (goal, entry.args.clone(), serial), is_in);
        }
        entry.targets().for_each(|target| toggle(&mut self.by_target, (target, serial), is_in));
    }

    pub fn file(&mut self, id: EntryId, filing: Filing) {
        self.refile(id.serial, Some(filing));
    }

    /// With no filing, it is to be weighed again.
    fn refile(&mut self, serial: Serial, new: Option<Filing>) {
        let Some((entry, filing)) = self.entries.get_mut(&serial) else { return };
        let (goal, old) = (entry.goal(), std::mem::replace(filing, new));
        toggle(&mut self.unweighed, serial, new.is_none());
        for (filing, is_in) in [(old, false), (new, true)] {
            let Some(Filing { rank, expires, wakes }) = filing else { continue };
            for (times, time) in [(&mut self.expiries, expires), (&mut self.wakes, wakes)] {
                if time != Time::NEVER {
                    toggle(times, (time, serial), is_in);
                }
            }
            let Some((goal, rank)) = goal.zip(rank) else { continue };
            let line = self.lines.entry(goal).or_default();
            head(goal, line).map(|head| self.heads.remove(&head));
            toggle(line, (rank, serial), is_in);
            match head(goal, line) {
                Some(head) => _ = self.heads.insert(head),
                None => _ = self.lines.remove(&goal),
            }
        }
    }

    /// Has the entries about a thing weighed again, and tried again if they are stuck.
    pub fn reconsider_target(&mut self, thing: EntityId, now: Time) {
        let listed = self.by_target.range((thing, Serial::MIN)..=(thing, Serial::MAX));
        for serial in listed.map(|&(_, serial)| serial).collect::<Vec<_>>() {
            self.entries.entry(serial).and_modify(|(entry, _)| entry.reconsider(now));
            self.refile(serial, None);
        }
    }

    /// Has some entries weighed again, and the stuck ones tried again if there has been a reason to.
    pub fn reconsider(&mut self, now: Time, is_doubtful: impl Fn(&Entry) -> bool) {
        let (retries, mut doubtful) = (std::mem::take(&mut self.may_retry), Vec::new());
        for (&serial, (entry, _)) in &mut self.entries {
            if retries && entry.is_stuck {
                entry.reconsider(now);
                doubtful.push(serial);
            } else if entry.is_eligible(now) && is_doubtful(entry) {
                doubtful.push(serial);
            }
        }
        doubtful.into_iter().for_each(|serial| self.refile(serial, None));
    }

    /// Those that have yet to be weighed, or whose filings have run out.
    pub fn due_for_weighing(&mut self, now: Time) -> Vec<EntryId> {
        let past = self.expiries.range(..=(now, Serial::MAX));
        let past = past.chain(self.wakes.range(..=(now, Serial::MAX)));
        for serial in past.map(|&(_, serial)| serial).collect::<Vec<_>>() {
            self.refile(serial, None);
        }
        self.unweighed.iter().filter_map(|serial| Some(self.entries.get(serial)?.0.id)).collect()
    }

    /// The best few entries of each of the best few goals.
    pub fn best(&self, few: usize) -> Vec<EntryId> {
        let lines = self.heads.iter().take(few).filter_map(|(.., goal)| self.lines.get(goal));
        let serials = lines.flat_map(|line| line.iter().take(few));
        serials.filter_map(|(_, serial)| Some(self.entries.get(serial)?.0.id)).collect()
    }
}
