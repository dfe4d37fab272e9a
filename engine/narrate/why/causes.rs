//! Happenings, who saw them, what was believed, and how one thing led to another.

use std::collections::BTreeSet;

use super::{Answer, Dated, Era, listed};
use crate::logic::Fact;
use crate::model::*;
use crate::narrate::spaced;
use crate::sim::tracing::{Condition, Ground};
use crate::sim::{Origin, Record, RecordKind};

/// How many happenings a chain of causes tells, and how many it looks through.
const LONGEST_CHAIN: usize = 14;
const MOST_ANCESTORS: usize = 400;

/// It is believed and never true, like a rumour, so it is not wrong to believe it.
fn is_only_believed(model: &Model, fact: &Fact) -> bool {
    let Fact::Related(id, _) = *fact else { return false };
    let mut effects = model.actions.iter().flat_map(|own| &own.effects);
    model[id].is_secret
        && model[id].is_told
        && !effects
            .any(|own| matches!(own.change, Change::Relate { relation, .. } if relation == id))
}

pub(super) fn is_mistaken(model: &Model, ground: &Ground) -> bool {
    ground.known.value != ground.truth && !is_only_believed(model, &ground.fact)
}

impl Era {
    /// The parts of a `when` that are news: those that were told or have changed, or else the first.
    pub(super) fn motive(&self, conditions: &[Condition]) -> Option<String> {
        let narrator = self.narrator();
        let is_news = |own: &&Condition| {
            let is_learnt = |own: &Ground| own.known.cause.is_some() || own.since.is_some();
            own.expr.literal().1 && own.grounds.iter().any(is_learnt)
        };
        let mut news: Vec<&Condition> = conditions.iter().filter(is_news).collect();
        news.extend(
            conditions
                .first()
                .filter(|own| news.is_empty() && !matches!(own.expr.op, Op::Constant(_))),
        );
        let phrases: Vec<String> = news
            .iter()
            .take(2)
            .map(|own| narrator.phrase(&own.crux, &own.bindings, true))
            .collect();
        (!phrases.is_empty()).then(|| phrases.join(" and "))
    }
}

impl<'a> Answer<'a> {
    /// The story's sentence, or a plain one where the story has none.
    pub(super) fn sentence(&self, (era, record): &Dated<Record>) -> String {
        let (narrator, model) = (era.narrator(), era.model());
        let [who, to] = [record.agent, record.to]
            .map(|own| own.map(|own| narrator.noun(own)).unwrap_or_default());
        let aim = record
            .kind
            .signature(model)
            .map(|own| narrator.aim(own, &record.args))
            .unwrap_or_default();
        match (&record.kind, narrator.sentence(record)) {
            (RecordKind::Goal(_), _) => {
                let motive =
                    self.inquiry.motives.get(&record.id).and_then(|own| own.0.motive(&own.1));
                format!(
                    "{who} takes up {aim}{}.",
                    motive.map(|own| format!(", because {own}")).unwrap_or_default()
                )
            }
            (RecordKind::Told(fact, value, _), _) => {
                let fact = narrator.fact_phrase(fact, *value);
                match record.agent {
                    None => format!("{to} gathers that {fact}."),
                    teller if teller == record.to => format!("{who} concludes that {fact}."),
                    _ => format!("{who} tells {to} that {fact}."),
                }
            }
            (_, Some(sentence)) => sentence,
            (RecordKind::Done(_), _) => {
                let start = self.inquiry.first_cause(record);
                start
                    .and_then(|own| own.0.narrator().sentence(&own.1))
                    .unwrap_or_else(|| format!("{who} finishes {aim}."))
            }
            (RecordKind::Achieved(_), _) => format!("{who} achieves {aim}."),
            (RecordKind::Dropped(_), _) => format!("{who} lets go of {aim}."),
            (RecordKind::Resumed(_), _) => format!("{who} goes back to {aim}."),
            (RecordKind::Asked(_), _) => format!("{who} asks {to} for {aim}."),
            (RecordKind::Agreed(_), _) => format!("{who} agrees to {aim}."),
            (RecordKind::Cue(cue), _) => format!("The timeline has `{}`.", cue.text),
            (RecordKind::Interrupted(_), _) => format!("{who} breaks off {aim}."),
            (RecordKind::Setback(..) | RecordKind::Stuck(..), _) => {
                format!("{aim} falls through for {who}.")
            }
            _ if who.is_empty() => format!("{aim} happens."),
            _ => format!("{who} begins {aim}."),
        }
    }

    pub(super) fn tell(&mut self, topic: &'static str, dated: &Dated<Record>) {
        let (era, record) = dated;
        let span = match &record.kind {
            RecordKind::Cue(cue) => cue.span,
            RecordKind::Stuck(_, Some(reason))
            | RecordKind::Refused(_, Some(reason))
            | RecordKind::Setback(_, crate::sim::Why::Unmet(reason)) => Some(reason.need.span),
            RecordKind::Told(..) => self
                .inquiry
                .first_cause(record)
                .and_then(|(era, cause)| Some(era.rule(cause)?.span)),
            _ => era.rule(record).map(|own| own.span),
        };
        // An end that has no words of its own is told by its start, and so at that time.
        let is_wordless =
            matches!(record.kind, RecordKind::Done(_)) && era.narrator().sentence(record).is_none();
        let start = self.inquiry.first_cause(record).filter(|_| is_wordless);
        self.say(
            topic,
            start.map_or(record.time, |own| own.1.time),
            self.sentence(dated),
            era.at(span),
        );
    }

    /// A happening that the agent has not learnt of, with who did perceive it and where the agent was.
    pub(super) fn tell_missed(&mut self, id: u64) -> Option<()> {
        let dated @ (era, record) = self.inquiry.record(id).filter(|_| !self.told.contains(&id))?;
        self.told.push(id);
        self.tell("cause", dated);
        let (narrator, scene) = (era.narrator(), self.inquiry.onlookers.get(&id)?);
        let names = |agents: &[EntityId]| {
            listed(
                agents
                    .iter()
                    .filter(|&&own| Some(own) != record.agent)
                    .map(|&own| narrator.noun(own)),
            )
        };
        let place = record
            .place
            .map(|own| format!("That is {}. ", narrator.whereabouts(own)))
            .unwrap_or_default();
        let heard = scene.earshot.map(|own| {
            format!(" Heard within {} m by: {}.", own.to_f64().round(), names(&scene.heard))
        });
        let text = format!("{place}Seen by: {}.{}", names(&scene.saw), heard.unwrap_or_default());
        let position = self.points.last()?.position.clone();
        let parts = [
            scene.place.map(|own| narrator.whereabouts(own)),
            scene
                .distance
                .filter(|_| scene.place != record.place)
                .map(|own| format!("{} m away", own.to_f64().round())),
            scene
                .doing
                .map(|own| format!("busy with \"{}\"", spaced(&era.model()[own].signature.name))),
        ];
        let whereabouts = format!(
            "{} is {}.",
            self.who,
            parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        );
        self.beneath(|own| {
            own.say("witnesses", record.time, text, position.clone());
            if record.agent != era.agent {
                own.say("witnesses", record.time, whereabouts, position);
            }
        });
        Some(())
    }

    /// A belief with its time and source, and the truth if that is otherwise.
    pub(super) fn belief(&mut self, era: &Era, ground: &Ground) {
        let (narrator, model, who) = (era.narrator(), era.model(), &self.who);
        let Ground { fact, known, truth, since } = ground;
        let position = era.at(match *fact {
            Fact::Attribute(_, id) => Some(model[id].span),
            Fact::Related(id, _) => Some(model[id].signature.span),
            _ => fact.subject().map(|own| model[own.kind()].span),
        });
        let learnt = known.cause.and_then(|own| self.inquiry.record(own)).map(|own| own.1.time);
        let believed = narrator.fact_phrase(fact, known.value);
        let text = match known.origin {
            Origin::Expected if known.value == Value::NOTHING => {
                format!("{who} has never found out: for all {who} knows, {believed}.")
            }
            Origin::Expected => format!("{who} takes it that {believed}, as at the start."),
            Origin::Seen if fact.things().contains(&era.agent.into()) => format!("{believed}."),
            Origin::Seen => format!("{who} has seen that {believed}."),
            Origin::Heard => format!("{who} has gathered from a sound that {believed}."),
            Origin::Told(teller) if Some(teller) == era.agent => {
                format!("{who} has concluded that {believed}.")
            }
            Origin::Told(teller) => format!(
                "{who} has been told by {} that {believed}. The news dates from {}.",
                narrator.noun(teller),
                known.observed
            ),
        };
        if self
            .points
            .iter()
            .rev()
            .take_while(|own| own.depth >= self.depth)
            .any(|own| own.text == crate::narrate::capitalised(&text))
        {
            return;
        }
        self.say("belief", learnt.unwrap_or(known.observed), text, position.clone());
        if is_mistaken(model, ground) {
            let time = since.and_then(|own| self.inquiry.record(own)).map(|own| own.1.time);
            self.say(
                "truth",
                time,
                format!("In fact, {}.", narrator.fact_phrase(fact, *truth)),
                position,
            );
            self.beneath(|own| since.map(|id| own.tell_missed(id)));
        }
    }

    /// What led up to some happenings, through whoever had a part in it.
    pub(super) fn chain(&mut self, ends: impl IntoIterator<Item = u64>) {
        let (inquiry, mut pending) = (self.inquiry, BTreeSet::from_iter(ends));
        let mut found: Vec<&'a Dated<Record>> = Vec::new();
        while let Some(id) = pending.pop_last().filter(|_| found.len() < MOST_ANCESTORS) {
            let Some(dated @ (_, record)) = inquiry.record(id) else { continue };
            let conditions = inquiry.motives.get(&id).into_iter().flat_map(|own| &own.1);
            let grounds =
                conditions.filter(|own| own.expr.literal().1).flat_map(|own| &own.grounds);
            let learnt = grounds
                .filter(|own| !is_routine(&dated.0, record, own))
                .filter_map(|own| own.known.cause.or(own.since));
            pending.extend(record.causes.iter().copied().chain(learnt).filter(|&own| own < id));
            found.push(dated);
        }
        let is_told_at_end = |start: &Record| {
            found.iter().any(|own| {
                matches!(own.1.kind, RecordKind::Done(_)) && own.1.causes.first() == Some(&start.id)
            })
        };
        let is_telling = |(era, record): &&Dated<Record>| {
            let model = era.model();
            let is_walk = |action: ActionId| model.is_errand(action) || model[action].moves();
            match record.kind {
                RecordKind::Action(action) | RecordKind::Continued(action) => {
                    !is_walk(action) && !is_told_at_end(record)
                }
                RecordKind::Done(action) => !is_walk(action),
                RecordKind::Event(_)
                | RecordKind::Agreed(_)
                | RecordKind::Resumed(_)
                | RecordKind::Achieved(_) => false,
                RecordKind::Asked(_) => !found.iter().any(|own| {
                    matches!(own.1.kind, RecordKind::Done(_)) && own.1.args == record.args
                }),
                _ => true,
            }
        };
        let mut chain: Vec<_> = found.iter().copied().filter(is_telling).collect();
        if chain.len() < 2 {
            return;
        }
        let earlier = chain.split_off(chain.len().min(LONGEST_CHAIN)).len();
        let heading = if earlier == 0 {
            "How it came to this:".to_owned()
        } else {
            "How it came to this, from part of the way in:".to_owned()
        };
        self.say("cause", None, heading, None);
        self.beneath(|own| chain.into_iter().rev().for_each(|dated| own.tell("cause", dated)));
    }
}

/// That an agent is hungry again does not follow from its last meal.
fn is_routine(era: &Era, record: &Record, ground: &Ground) -> bool {
    let Fact::Attribute(thing, attribute) = ground.fact else { return false };
    Some(thing) == record.agent && era.model()[attribute].ty.is_quantity()
}
