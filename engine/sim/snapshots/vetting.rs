//! Finds what no run could have put in a snapshot. A checksum only catches accidents, and
//! restoring takes all of this for granted.

use rustc_hash::FxHashSet;

use crate::logic::WalkLengths;
use crate::save::*;

/// Far beyond any run, and far short of overflow.
const LATEST: Time = 1 << 56;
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
    (0..=now).contains(&time)
}

pub fn vet(snapshot: &Snapshot) -> Verdict {
    let (baseline, now) = (&*snapshot.baseline, snapshot.now);
    require(now <= LATEST && is_past(baseline.start, now), "its clock is impossible")?;
    let counts =
        [snapshot.steps, snapshot.last_happening, snapshot.last_request, snapshot.scripts.calls];
    let is_counted = counts.iter().chain(&snapshot.counts).all(|&count| count < MOST_COUNTED);
    require(is_counted, "a count is impossible")?;
    for world in [&baseline.world, &snapshot.world] {
        vet_rows(world, &baseline.glossary, now)?;
        vet_holders(world, &baseline.glossary)?;
    }
    let is_sound = |(thing, underway, point): &(ThingId, Underway, Point)| {
        could_be_underway(underway, now) && is_on_map(*point) && !thing.is_imagined()
    };
    require(snapshot.underway.iter().all(is_sound), "a walk or a flight is impossible")?;
    snapshot.hosted.iter().try_for_each(|hosted| vet_hosted(hosted, now))?;
    let sleepers = snapshot.schedule.wakes.iter().map(|(_, agent)| agent);
    let is_imagined = sleepers.chain(&snapshot.unaware).any(|agent| agent.is_imagined());
    require(!is_imagined, "something imagined is to wake")?;
    snapshot.minds.iter().try_for_each(|mind| vet_mind(mind, now))
}

fn could_be_underway(underway: &Underway, now: Time) -> bool {
    match underway {
        Underway::Walking(trip) => {
            let ends = trip.stops.first().zip(trip.stops.last());
            ends.is_some_and(|(&(_, to_first), &(_, to_last))| {
                (i64::from(i32::MIN)..=0).contains(&to_first)
                    && (0..=to_last).contains(&trip.length)
                    && is_past(trip.departs, now)
            })
        }
        Underway::Halted(_) => true,
        Underway::Flying(flight) => could_be_flown(flight, now),
    }
}

fn could_be_flown(line: &Flight, now: Time) -> bool {
    [line.from, line.to].into_iter().all(is_on_map)
        && is_past(line.departs, now)
        && line.departs <= line.lands
}

fn vet_hosted(Hosted { bodies, walk_lengths, off_route }: &Hosted, now: Time) -> Verdict {
    let is_sound = off_route.iter().all(|(_, line)| could_be_flown(line, now))
        && bodies.iter().filter_map(|body| body.latest).all(is_on_map);
    require(is_sound, "a hosted body is off the map")?;
    let is_possible = |(.., length): &(_, _, i64)| (0..=WalkLengths::LONGEST).contains(length);
    require(walk_lengths.iter().all(is_possible), "a walk's length is impossible")
}

fn vet_rows(world: &World, glossary: &Glossary, now: Time) -> Verdict {
    let kinds = &glossary.kinds;
    let is_whole = world.rows.len() == kinds.len() && world.free.len() == kinds.len();
    require(is_whole, "its tables and its kinds differ")?;
    for ((rows, free), kind) in world.rows.iter().zip(&world.free).zip(kinds) {
        let mut live = rows.iter().filter_map(|row| row.values.as_ref());
        require(live.all(|values| values.len() == kind.attributes.len()), "a row is cut short")?;
        let mut drifts = rows.iter().flat_map(|row| &row.drifts);
        require(drifts.all(|drift| drift.since <= now), "a value drifts from the future")?;
        let mut seen = FxHashSet::default();
        require(free.iter().all(|row| seen.insert(row)), "a row is free twice")?;
    }
    require(!world.things().any(ThingId::is_imagined), "a thing is only imagined")?;
    require(world.venues.iter().all(|&(_, _, point)| is_on_map(point)), "a venue is off the map")
}

fn vet_holders(world: &World, glossary: &Glossary) -> Verdict {
    let column = |kind| glossary.column(kind as KindId, "holder").map(|(column, _)| column);
    let columns: Option<Vec<usize>> = (0..world.rows.len()).map(column).collect();
    let columns = columns.ok_or("a kind has no `holder`")?;
    let holder =
        |&thing: &ThingId| world.value(thing, *columns.get(usize::from(thing.kind()))?)?.thing();
    // Each row is marked by the first walk outwards that meets it, so this takes linear time.
    let mut walks: Vec<Vec<usize>> = world.rows.iter().map(|rows| vec![0; rows.len()]).collect();
    for (thing, walk) in world.things().zip(1..) {
        for around in std::iter::successors(Some(thing), holder) {
            require(world.live(around).is_some(), "a thing is held by one that is gone")?;
            let mark = &mut walks[usize::from(around.kind())][around.row()];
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
    let (_, rounds) = mind.rounds;
    require(mind.last_serial.max(rounds) < u32::MAX / 2, "a count is impossible")?;
    let mut serials = FxHashSet::default();
    let is_distinct = mind.queue.iter().all(|entry| serials.insert(entry.id.serial));
    require(is_distinct, "a queue repeats itself")?;
    require(mind.queue.iter().all(|entry| entry.since <= now), "a goal arose in the future")?;
    for activity in mind.queue.iter().flat_map(|entry| &entry.activity) {
        require(activity.began >= 0, "an action began before time did")?;
        let is_backward =
            matches!(activity.state, ActivityState::Moving { speed, .. } if speed < 0);
        require(!is_backward, "something moves at less than no speed")?;
    }
    for search in mind.queue.iter().flat_map(|entry| &entry.search) {
        require(is_on_map(search.origin), "a search is off the map")?;
    }
    Ok(())
}
