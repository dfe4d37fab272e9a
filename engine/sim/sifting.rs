//! Finds the KB's stories in what happens, and records each one that is complete.

use smallvec::SmallVec;

use super::mind::Percept;
use super::parts::{Footing, Plot, Record, RecordKind, anchor};
use super::scenario::SignPosition;
use super::sensing::REACTION_TIME;
use super::town::Town;
use crate::base::{HOUR, Number, Time, draw_lot};
use crate::logic::{Bindings, Facts, Fault, GO_ON, Grounds, Unbound};
use crate::model::*;

const USUAL_STAKES: Number = Number::whole(50);
/// Of those that await one step of one story, with the same thing in it.
const MOST_WAITING: usize = 10_000;
const TOO_MANY: &str = "over 10,000 of this story have begun alike, so the oldest are let go; have each step name someone from an earlier one, or shorten its `within`";

type Showings<'r> = SmallVec<[(Stage, &'r [Value]); 2]>;

/// Each stage that a happening is, with its things.
fn stages(record: &Record) -> Showings<'_> {
    let alone = |stage| Showings::from_elem((stage, &record.args[..]), 1);
    let done = |name| match &record.deed {
        Some(deed) => deed.readings().map(|(name, args)| (Stage::Done(name), args)).collect(),
        None => alone(Stage::Done(name)),
    };
    match record.kind {
        RecordKind::Done(id) | RecordKind::Mishap(id) | RecordKind::Occasion(id) => {
            done(DeedName::Action(id))
        }
        RecordKind::Breach(id) => done(DeedName::Breach(id)),
        RecordKind::Offended(id) => alone(Stage::Offended(DeedName::Breach(id))),
        RecordKind::Asked(id) => alone(Stage::Asked(DeedName::Action(id))),
        RecordKind::Refused(id, _) => alone(Stage::Refused(DeedName::Action(id))),
        RecordKind::Interrupted(id) => alone(Stage::Interrupted(DeedName::Action(id))),
        RecordKind::Retold(ref told) if told.footing != Footing::Denial => {
            told.deed.readings().map(|(name, args)| (Stage::Told(name), args)).collect()
        }
        RecordKind::Goal(id) => alone(Stage::Arisen(id)),
        RecordKind::Achieved(id) => alone(Stage::Achieved(id)),
        RecordKind::Stuck(id, _) => alone(Stage::Stuck(id)),
        _ => Showings::new(),
    }
}

/// No two of a story's things are the same, though two amounts may be.
fn are_fitting(model: &Model, story: &Story, things: &[Value]) -> bool {
    things.iter().zip(&story.signature.parameters).enumerate().all(|(slot, (thing, wanted))| {
        thing.entity().is_none_or(|entity| {
            model.is_a(entity.kind(), wanted.kind)
                && (model.amount(entity).is_some() || !things[..slot].contains(thing))
        })
    })
}

/// A story's things, with those that a happening adds. `None` if it does not fit them.
fn extended(
    model: &Model,
    story: &Story,
    sign: &Sign,
    (record, args): (&Record, &[Value]),
    known: &[Value],
) -> Option<Values> {
    let mut things = Values::from_slice(known);
    let agrees = bind_slots(&sign.slots, args, &mut things)
        && bind_slots(&[sign.by, sign.to], &[record.agent.into(), record.to.into()], &mut things);
    (agrees && are_fitting(model, story, &things)).then_some(things)
}

/// Goes through what has happened since this was last called.
pub fn sift(town: &mut Town) {
    if town.rules.signs.is_empty() {
        return;
    }
    while let Some(record) = town.chronicle.since(town.plots.sifted).first_mut() {
        town.plots.sifted = record.id;
        town.plots.descent.note(record);
        if stages(record).iter().any(|(stage, _)| town.rules.signs.contains_key(stage)) {
            let record = record.clone();
            let is_step = take_in(town, &record);
            town.chronicle.since(record.id - 1)[0].is_in_plot = is_step;
        }
    }
}

/// Gives whether it is a step of any story.
fn take_in(town: &mut Town, record: &Record) -> bool {
    let (model, mut moved) = (town.model.clone(), Vec::new());
    for (stage, args) in stages(record) {
        for &(id, position) in town.rules.signs.get(&stage).into_iter().flatten() {
            let story = &model[id];
            let sign = match position {
                SignPosition::Step(step) => &story.steps[step].sign,
                SignPosition::Exception(line) => &story.exceptions[line],
            };
            let blank: Values =
                smallvec::smallvec![Value::NOTHING; story.signature.parameters.len()];
            let Some(things) = extended(&model, story, sign, (record, args), &blank) else {
                continue;
            };
            let step = match position {
                SignPosition::Exception(line) => {
                    town.plots.note_exception(id, line, things, (record.id, record.time));
                    continue;
                }
                SignPosition::Step(0) => {
                    moved.push(Plot {
                        story: id,
                        things,
                        steps: SmallVec::from_elem((record.id, record.time), 1),
                    });
                    continue;
                }
                SignPosition::Step(step) => step,
            };
            let key = (id, step, anchor(story, step).map_or(Value::NOTHING, |slot| things[slot]));
            let Some(mut waiting) = town.plots.awaiting(key).map(std::mem::take) else { continue };
            town.count_looks(waiting.len());
            let StoryStep { follows, is_caused, .. } = story.steps[step];
            waiting.retain(|plot| {
                let follows_on = |earlier: usize| {
                    !is_caused || town.plots.descent.follows(record.id, plot.steps[earlier].0)
                };
                let is_due = plot.is_open(&model, record.time) && follows.is_none_or(follows_on);
                let Some(things) =
                    extended(&model, story, sign, (record, args), &plot.things).filter(|_| is_due)
                else {
                    return true;
                };
                // One that has gained a thing may go on with others in its place too.
                let stays = things != plot.things;
                let steps = plot.steps.iter().copied().chain([(record.id, record.time)]).collect();
                moved.push(Plot { story: id, things, steps });
                stays
            });
            town.plots
                .awaiting(key)
                .into_iter()
                .for_each(|kept| std::mem::swap(kept, &mut waiting));
        }
    }
    let is_step = !moved.is_empty();
    moved.into_iter().for_each(|plot| move_on(town, plot, record));
    is_step
}

/// A plot has just taken a step.
fn move_on(town: &mut Town, plot: Plot, record: &Record) {
    let model = town.model.clone();
    let (story, taken) = (&model[plot.story], plot.steps.len());
    if taken == story.steps.len() {
        let holds = |when| {
            town.view()
                .with_truth(|truth| truth.holds(when, &mut Bindings::from_slice(&plot.things)))
        };
        if !town.plots.is_spoilt(&model, &plot, record.id) && story.when.as_ref().is_none_or(holds)
        {
            announce(town, plot.story, plot.things, plot.steps.iter().map(|step| step.0).collect());
        }
        return;
    }
    if story.steps[taken..].iter().any(|later| later.is_caused && later.follows == Some(taken - 1))
    {
        town.plots.descent.trace_from(record.id);
    }
    let key =
        (plot.story, taken, anchor(story, taken).map_or(Value::NOTHING, |slot| plot.things[slot]));
    if town.plots.add(&model, plot) > MOST_WAITING {
        town.plots.awaiting(key).into_iter().for_each(|waiting| _ = waiting.remove(0));
        town.report(Fault { span: story.signature.span, why: TOO_MANY });
    }
}

fn announce(town: &mut Town, id: StoryId, things: Values, causes: Grounds) {
    let given = town.model[id].stakes.as_ref();
    let stakes = given.map_or(Some(USUAL_STAKES), |stakes| {
        town.present().truth().number(stakes, &mut Bindings::from_slice(&things))
    });
    let found = town.record(RecordKind::Story(id, stakes.unwrap_or_default()), &things, causes);
    if town.policy.notices_stories() {
        for agent in things.iter().filter_map(|thing| thing.entity()) {
            town.senses().perceive(agent, Percept::Story(id, things.clone(), found), REACTION_TIME);
        }
    }
}

/// Stories with no steps are looked for in the first step of each hour, so there has to be one.
pub fn next_look(town: &Town) -> Time {
    match town.rules.has_standing_stories {
        true => Time((town.plots.hour + 1) * HOUR).max(town.now),
        false => Time::NEVER,
    }
}

/// Records each state of affairs that has come about since this was last called.
pub fn find_standing(town: &mut Town) {
    let (model, mut found) = (town.model.clone(), Vec::new());
    for (index, story) in
        model.stories.iter().enumerate().filter(|(_, story)| story.steps.is_empty())
    {
        let open: Vec<Unbound> =
            story.signature.parameters.iter().map(|parameter| parameter.kind).enumerate().collect();
        let conditions: Vec<&Expr> = story.when.iter().flat_map(Expr::conjuncts).collect();
        let bindings = &mut smallvec::smallvec![Value::NOTHING; open.len()];
        let _ = town.view().with_truth(|truth| {
            truth.searching_for(story.signature.span, |truth| {
                truth.each_match(
                    &conditions,
                    &open,
                    bindings,
                    &mut { usize::MAX },
                    &mut |bindings| {
                        let things = &bindings[..open.len()];
                        found.extend(
                            are_fitting(&model, story, things)
                                .then(|| (StoryId::new(index), Values::from_slice(things))),
                        );
                        GO_ON
                    },
                )
            })
        });
    }
    let lots = |things: &Values| {
        draw_lot(
            things.iter().filter_map(|thing| thing.entity()).map(|thing| town.world.lot(thing)),
        )
    };
    found.sort_by_cached_key(|(story, things)| (&model[*story].signature.name, lots(things)));
    let before = std::mem::take(&mut town.plots.standing);
    for (story, things) in found {
        // The same people in another order are the same affair.
        let mut cast = things.clone();
        cast.sort_unstable();
        let key = (story, cast);
        if town.plots.standing.insert(key.clone()) && !before.contains(&key) {
            let mut grounds = Grounds::new();
            model[story].when.iter().for_each(|when| {
                town.present().truth().add_grounds(
                    when,
                    &mut Bindings::from_slice(&things),
                    &mut grounds,
                )
            });
            grounds.sort_unstable();
            announce(town, story, things, grounds);
        }
    }
}

/// Sees to all that follows at once from something that was done between two steps.
pub fn follow_input(town: &mut Town) {
    town.spread_news();
    sift(town);
    town.missiles.track(&town.world, town.now);
}
