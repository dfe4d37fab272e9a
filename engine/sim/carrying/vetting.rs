//! Finds what no run could have put in a snapshot. A checksum only catches accidents, and
//! restoring takes all of this for granted.

use rustc_hash::FxHashSet;

use super::Snapshot;
use super::glossary::Glossary;
use crate::base::{Point, Time};
use crate::model::{EntityId, KindId};
use crate::sim::mind::{Mind, State};
use crate::sim::space::Underway;
use crate::sim::world::Sheet;

/// Far beyond any run, and far short of overflow.
const LATEST: Time = Time(1 << 56);
const MOST_COUNTED: u64 = 1 << 60;
const FURTHEST: u32 = 1 << 30;

type Verdict = Result<(), &'static str>;

fn require(is_so: bool, fault: &'static str) -> Verdict {
    if is_so { Ok(()) } else { Err(fault) }
}

fn is_on_map(point: Point) -> bool {
    point.x.unsigned_abs().max(point.y.unsigned_abs()) < FURTHEST
}

fn is_past(time: Time, now: Time) -> bool {
    (Time(0)..=now).contains(&time)
}

impl Snapshot {
    pub fn vet(&self) -> Verdict {
        let (baseline, now) = (&*self.baseline, self.now);
        require(now <= LATEST && is_past(baseline.start, now), "its clock is impossible")?;
        let counts = [self.steps, self.last_id, self.last_request, self.scripts.calls];
        let is_counted = counts.iter().chain(&self.counts).all(|&own| own < MOST_COUNTED);
        require(is_counted, "a count is impossible")?;
        for sheet in [&baseline.world, &self.world] {
            vet_rows(sheet, &baseline.glossary, now)?;
            vet_holders(sheet, &baseline.glossary)?;
        }
        let is_sound = |(thing, underway, point): &(EntityId, Underway, Point)| {
            let is_possible = match underway {
                Underway::Walking(trip) => trip.could_be_on(now),
                Underway::Halted(_) => true,
                Underway::Flying(own) => {
                    [own.from, own.to].into_iter().all(is_on_map)
                        && is_past(own.departs, now)
                        && own.departs <= own.lands
                }
            };
            is_possible && is_on_map(*point) && !thing.is_imagined()
        };
        require(self.underway.iter().all(is_sound), "a walk or a flight is impossible")?;
        let mut woken =
            self.diary.wakes.iter().map(|own| own.1).chain(self.unaware.iter().copied());
        require(!woken.any(EntityId::is_imagined), "something imagined is to wake")?;
        self.minds.iter().try_for_each(|own| vet_mind(own, now))
    }
}

fn vet_rows(sheet: &Sheet, glossary: &Glossary, now: Time) -> Verdict {
    let kinds = &glossary.kinds;
    let is_whole = sheet.rows.len() == kinds.len() && sheet.free.len() == kinds.len();
    require(is_whole, "its tables and its kinds differ")?;
    for ((rows, free), kind) in sheet.rows.iter().zip(&sheet.free).zip(kinds) {
        let mut values = rows.iter().filter_map(|own| own.values.as_ref());
        require(values.all(|own| own.len() == kind.attributes.len()), "a row is cut short")?;
        let mut drifts = rows.iter().flat_map(|own| &own.drifts);
        require(drifts.all(|own| own.since <= now), "a value drifts from the future")?;
        let mut seen = FxHashSet::default();
        require(free.iter().all(|own| seen.insert(own)), "a row is free twice")?;
    }
    require(!sheet.things().any(EntityId::is_imagined), "a thing is only imagined")?;
    require(sheet.venues.iter().all(|own| is_on_map(own.2)), "a venue is off the map")
}

fn vet_holders(sheet: &Sheet, glossary: &Glossary) -> Verdict {
    let column = |kind| glossary.column(KindId::new(kind), "holder").map(|own| own.0);
    let columns: Option<Vec<usize>> = (0..sheet.rows.len()).map(column).collect();
    let columns = columns.ok_or("a kind has no `holder`")?;
    let holder = |thing: &EntityId| {
        sheet.live(*thing)?.values.as_ref()?[columns[thing.kind().index()]].entity()
    };
    // Each row is marked by the first walk outwards that meets it, so this takes linear time.
    let mut walks: Vec<Vec<usize>> = sheet.rows.iter().map(|own| vec![0; own.len()]).collect();
    for (thing, walk) in sheet.things().zip(1..) {
        for around in std::iter::successors(Some(thing), holder) {
            require(sheet.live(around).is_some(), "a thing is held by one that is gone")?;
            let mark = &mut walks[around.kind().index()][around.row()];
            require(*mark != walk, "a thing is inside itself")?;
            if *mark != 0 {
                break;
            }
            *mark = walk;
        }
    }
    Ok(())
}

fn vet_mind(mind: &Mind, now: Time) -> Verdict {
    require(!mind.agent.is_imagined(), "a mind is only imagined")?;
    require(mind.last_serial.max(mind.burst.1) < u32::MAX / 2, "a count is impossible")?;
    let mut jobs = FxHashSet::default();
    require(mind.queue.iter().all(|own| jobs.insert(own.job.serial)), "a queue repeats itself")?;
    require(mind.queue.iter().all(|own| own.since <= now), "a goal arose in the future")?;
    for activity in mind.activities() {
        require(activity.began >= Time(0), "an action began before time did")?;
        let is_stuck = matches!(activity.state, State::Moving { speed, .. } if speed.0 <= 0);
        require(!is_stuck, "something moves at no speed")?;
    }
    Ok(())
}
