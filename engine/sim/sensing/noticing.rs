//! Records happenings, each with what the player perceives of it: what its agent sees and hears,
//! and nobody's mind.

use super::{Exposure, is_oblivious};
use crate::base::Time;
use crate::logic::{Bindings, Grounds};
use crate::model::*;
use crate::sim::parts::{Chronicle, Notice, Player, Record, RecordKind};
use crate::sim::present::Present;

pub struct Recorder<'a> {
    pub present: Present<'a>,
    pub chronicle: &'a mut Chronicle,
    pub player: Option<&'a mut Player>,
}

impl Recorder<'_> {
    /// Gives the happening's id. `source` is whose happening it is, or else only where.
    pub fn record(
        &mut self,
        source: Option<EntityId>,
        to: Option<EntityId>,
        kind: RecordKind,
        args: &[Value],
        causes: impl IntoIterator<Item = u64>,
    ) -> u64 {
        let draft = Record::draft(self.present.truth(), source, to, kind, args);
        let mut causes: Grounds = causes.into_iter().collect();
        if self.present.rules.has_grounds {
            add_grounds(self.present, &draft, &mut causes);
        }
        let record = self.chronicle.add(Record { causes, ..draft });
        record.silent = silent_speakers(self.present, record);
        if let Some(player) = &mut self.player {
            record.notice = notice(self.present, player, record);
            if record.notice != Notice::Missed && record.agent != Some(player.agent()) {
                bring_to_player(self.present, player, record);
            }
            if record.notice != Notice::Missed && !self.present.scenario.strangers.is_empty() {
                learn_names(self.present, player, record);
            }
        }
        record.id
    }

    /// Someone has begun an action that ends at some time. A player in it hears them out.
    pub fn hear_out(&mut self, args: &[Value], ends: Time) {
        if let Some(player) = &mut self.player
            && args.contains(&player.agent().into())
            && player.would_listen_until(ends, self.present.now)
            && args[0].entity().is_some_and(|speaker| self.present.sees(player.agent(), speaker))
        {
            player.listen_until(ends);
        }
    }
}

/// Those who have a line in a happening and cannot say it, a bit for each blank.
fn silent_speakers(present: Present, record: &Record) -> u64 {
    let (model, args) = (present.model, &record.args);
    let action = record.kind.action();
    let is_there = |speaker: EntityId| {
        let source = record.agent.or(args.first().and_then(|first| first.entity()));
        source.is_none_or(|source| source == speaker || present.truth().is_at(speaker, source))
            || source.is_some_and(|source| present.sees(speaker, source))
            || action.is_some_and(|id| {
                let tells_them = |told: &Telling| {
                    let listener = told.listener.as_ref().and_then(Expr::slot);
                    listener.is_some_and(|slot| args.get(slot) == Some(&speaker.into()))
                };
                model[id].terms.is_remote
                    || model[id].role_of(speaker, args).is_some()
                    || model[id].tells.iter().any(tells_them)
                    || Exposure::of(present, id, args)
                        .is_some_and(|it| it.witness(speaker).is_some())
            })
    };
    let (mut silent, mut asked) = (0, 0);
    for line in record.kind.says(model).iter().flat_map(|says| &says.lines) {
        let Voice::Blank(index) = line.voice else { continue };
        let bit = 1u64.unbounded_shl(index as u32);
        let speaker = record.blanks[index].entity().filter(|_| asked & bit == 0);
        let is_dulled = |speaker: EntityId| {
            args.first() != Some(&speaker.into()) && is_oblivious(present, speaker)
        };
        if speaker.is_some_and(|speaker| is_dulled(speaker) || !is_there(speaker)) {
            silent |= bit;
        }
        asked |= bit;
    }
    silent
}

/// The player learns the name of anyone whom a spoken line names in a blank.
fn learn_names(present: Present, player: &mut Player, record: &Record) {
    let Some(says) = record.kind.says(present.model) else { return };
    let holds =
        |line: &Line| line.condition.is_some_and(|index| record.blanks[index] == Value::YES);
    let is_said = |line: &&Line| {
        let mut alike = says.lines.iter().filter(|other| other.voice == line.voice);
        line.voice != Voice::Narrator
            && !record.is_silent(line.voice)
            && (holds(line) || (line.condition.is_none() && !alike.any(holds)))
    };
    for piece in says.lines.iter().filter(is_said).flat_map(|line| &line.pieces) {
        if let Piece::Blank(index, inflection) = piece
            && !matches!(inflection, Inflection::Select(_))
            && says.blanks[*index].ty.kind().is_some()
            && let Some(named) = record.blanks[*index].entity()
            && present.model.is_agent(named)
        {
            player.learn_name(named);
        }
    }
}

/// Adds what lies behind the ties and memories for which a goal is taken up, a mishap strikes or
/// a request is refused.
fn add_grounds(present: Present, record: &Record, causes: &mut Grounds) {
    let (model, truth) = (present.model, present.truth());
    let mut add =
        |expr: &Expr| truth.add_grounds(expr, &mut Bindings::from_slice(&record.args), causes);
    match &record.kind {
        &RecordKind::Goal(goal) => {
            model[goal].when.iter().chain(&model[goal].priority).for_each(add)
        }
        &RecordKind::Mishap(mishap) => {
            model[mishap].needs.iter().for_each(|need| add(&need.condition))
        }
        RecordKind::Refused(action, Some(reason))
            if model[*action].terms.consent.iter().any(|need| need.span == reason.need.span) =>
        {
            add(&reason.need.condition.clone().denied())
        }
        _ => {}
    }
}

/// Has the player asked sooner if what it has just noticed of another calls for that.
fn bring_to_player(present: Present, player: &mut Player, record: &Record) {
    let (Present { model, now, .. }, agent) = (present, player.agent());
    let says = record.kind.says(model);
    let is_told = says.is_some_and(|says| !says.lines.is_empty() && !says.is_silent());
    let is_addressed = record.notice == Notice::Plain
        && record.args.contains(&agent.into())
        && match record.kind {
            RecordKind::Done(action) => model[action].role_of(agent, &record.args).is_none(),
            RecordKind::Mishap(_) => is_told,
            _ => false,
        };
    // What the author has no words for is told in the engine's.
    let has_stock_words = says.is_none_or(|says| says.lines.is_empty())
        && match record.kind {
            RecordKind::Action(action) | RecordKind::Mishap(action) => {
                !model[action].is_turn && model[action].conversation.is_none()
            }
            RecordKind::Breach(_)
            | RecordKind::Offended(_)
            | RecordKind::Refused(..)
            | RecordKind::Occasion(_)
            | RecordKind::Retold(_)
            | RecordKind::Said(_)
            | RecordKind::FoundOut(_)
            | RecordKind::Cue(_) => true,
            _ => false,
        };
    let is_news =
        is_told || has_stock_words || matches!(record.notice, Notice::Arriving | Notice::Heard);
    if matches!(record.kind, RecordKind::Action(action) if model[action].moves()) {
        player.note_departure(record.id);
    }
    if matches!(record.kind, RecordKind::Asked(_)) && record.to == Some(agent) {
        player.prompt_for_answer(now);
    } else if is_addressed || (player.is_waiting() && is_news) {
        player.prompt_soon(now);
    } else {
        return;
    }
    // Whoever is spoken to on coming into a room gets there first.
    let arrives = present.world.trip(agent).map(|trip| trip.arrives());
    arrives
        .filter(|&arrives| player.would_listen_until(arrives, now))
        .into_iter()
        .for_each(|arrives| player.listen_until(arrives));
}

#[deny(clippy::wildcard_enum_match_arm)]
fn notice(present: Present, player: &Player, record: &Record) -> Notice {
    let agent = player.agent();
    let is_players = record.agent == Some(agent) || record.to == Some(agent);
    let sees_its_agent = || record.agent.is_some_and(|other| present.sees(agent, other));
    let is_noticed = match record.kind {
        // Nobody tells a stranger that they have just broken a rule. They see only what comes of it.
        RecordKind::Breach(_) | RecordKind::Kept(_) if is_players => false,
        RecordKind::Breach(norm) if present.model[norm].lying.is_some() => false,
        RecordKind::Lied(..) => false,
        RecordKind::Offended(_) => sees_its_agent(),
        RecordKind::FoundOut(_) => record.agent == Some(agent) || (is_players && sees_its_agent()),
        RecordKind::Story(..) | RecordKind::Mended(_) | RecordKind::Answered(..) => false,
        RecordKind::Said(_) => is_players || sees_its_agent(),
        RecordKind::Retold(ref told) if !is_players => {
            told.is_quoted
                && record.agent.is_some_and(|teller| present.truth().is_at(agent, teller))
                && sees_its_agent()
        }
        _ if is_players => true,
        RecordKind::Occasion(_) | RecordKind::Over(_) | RecordKind::Reload(_) => true,
        RecordKind::Cue(ref cue) => matches!(cue.change, SceneChange::Remark),
        RecordKind::Breach(_)
        | RecordKind::Asked(_)
        | RecordKind::Agreed(_)
        | RecordKind::Refused(..) => sees_its_agent(),
        RecordKind::Action(action)
        | RecordKind::Continued(action)
        | RecordKind::Done(action)
        | RecordKind::Interrupted(action)
        | RecordKind::Mishap(action) => return notice_of_deed(present, player, action, record),
        RecordKind::Goal(_)
        | RecordKind::Resumed(_)
        | RecordKind::Achieved(_)
        | RecordKind::Dropped(_)
        | RecordKind::Stuck(..)
        | RecordKind::Event(_)
        | RecordKind::Retold(_)
        | RecordKind::Told(..)
        | RecordKind::Setback(..)
        | RecordKind::Kept(_)
        | RecordKind::Chose(_)
        | RecordKind::Switched(..) => false,
    };
    if is_noticed { Notice::Plain } else { Notice::Missed }
}

/// Of a stage of someone else's action, or of a mishap.
fn notice_of_deed(present: Present, player: &Player, action: ActionId, record: &Record) -> Notice {
    let (Present { model, world, .. }, agent) = (present, player.agent());
    let saw_it_begin = || record.causes.iter().any(|&cause| player.saw_departure(cause));
    let is_spoken = || {
        let mut lines = record.kind.says(model).into_iter().flat_map(|says| &says.lines);
        lines.any(|line| line.voice != Voice::Narrator)
    };
    // A walk is often broken off on the threshold, by what the walker sees there.
    let is_here = |place| world.holder(agent) == Some(place) && !world.ground.is_street(place);
    let has_come = matches!(record.kind, RecordKind::Done(_))
        || (matches!(record.kind, RecordKind::Interrupted(_)) && record.place.is_some_and(is_here));
    let exposure = Exposure::of(present, action, &record.args);
    let Some(witness) = exposure.and_then(|exposure| exposure.witness(agent)) else {
        return Notice::Missed;
    };
    let is_walk = model[action].moves();
    match (witness.sees, &record.kind) {
        (false, RecordKind::Action(_) | RecordKind::Mishap(_)) => Notice::Heard,
        (false, RecordKind::Done(_)) if is_spoken() => Notice::Heard,
        (false, _) => Notice::Missed,
        (true, RecordKind::Action(_))
            if is_walk && !shows_destination(present, agent, action, &record.args) =>
        {
            Notice::Leaving
        }
        _ if has_come && is_walk && !saw_it_begin() => Notice::Arriving,
        _ => Notice::Plain,
    }
}

fn shows_destination(present: Present, agent: EntityId, action: ActionId, args: &[Value]) -> bool {
    let Some(Travel::To(place)) = &present.model[action].travel else { return true };
    let building = |thing| present.world.mapped_building_around(thing);
    present.truth().entity(place, &mut Bindings::from_slice(args)).is_some_and(|place| {
        present.sees(agent, place)
            || (building(place).is_some() && building(place) == building(agent))
    })
}
