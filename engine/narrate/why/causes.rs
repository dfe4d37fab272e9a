//! Happenings, who saw them, what was believed, and how one thing led to another.

use std::collections::BTreeSet;

use super::{Answer, Version, Versioned, listed};
use crate::logic::Fact;
use crate::model::*;
use crate::narrate::spaced;
use crate::sim::tracing::{Condition, Ground, Missed};
use crate::sim::{Origin, Record, RecordKind, SetbackCause};

/// How many happenings a chain of causes tells, and how many it looks through.
const MAX_CHAIN: usize = 14;
const MAX_ANCESTORS: usize = 400;

/// Whether a fact exists only in minds, like a rumour. To believe such a fact is no mistake.
fn is_only_believed(model: &Model, fact: &Fact) -> bool {
    let Fact::Related(id, _) = *fact else { return false };
    let mut effects = model.actions.iter().flat_map(|action| &action.effects);
    model[id].is_secret
        && model[id].is_told
        && !effects.any(
            |effect| matches!(effect.change, Change::Relate { relation, .. } if relation == id),
        )
}

pub(super) fn is_mistaken(model: &Model, ground: &Ground) -> bool {
    ground.known.value != ground.truth && !is_only_believed(model, &ground.fact)
}

impl Version {
    /// The parts of a `when` that are news: those that were told or have changed, or else the
    /// first, with any sighting or meeting.
    pub(super) fn motive(&self, conditions: &[Condition]) -> Option<String> {
        let narrator = self.narrator();
        let is_news = |condition: &&Condition| {
            let is_learnt =
                |ground: &Ground| ground.known.cause.is_some() || ground.since.is_some();
            condition.expr.literal().1 && condition.grounds.iter().any(is_learnt)
        };
        let mut news: Vec<&Condition> = conditions.iter().filter(is_news).collect();
        if news.is_empty() {
            let first =
                conditions.first().filter(|first| !matches!(first.expr.op, Op::Constant(_)));
            let is_sighting =
                |condition: &&Condition| matches!(condition.expr.op, Op::Sees | Op::At);
            news.extend(first.into_iter().chain(conditions.iter().skip(1).find(is_sighting)));
        }
        let phrases: Vec<String> = news
            .iter()
            .take(2)
            .map(|condition| narrator.phrase(&condition.crux, &condition.bindings, true))
            .collect();
        (!phrases.is_empty()).then(|| phrases.join(" and "))
    }
}

impl<'a> Answer<'a> {
    /// The story's sentence, or a plain one where the story has none.
    pub(super) fn sentence(&self, (version, record): &Versioned<Record>) -> String {
        let (narrator, model) = (version.narrator(), version.model());
        let [who, to] = [record.agent, record.to]
            .map(|party| party.map(|thing| narrator.noun(thing)).unwrap_or_default());
        let aim = record
            .kind
            .signature(model)
            .map(|rule| narrator.aim(rule, &record.args))
            .unwrap_or_default();
        match (&record.kind, narrator.sentence(record)) {
            (RecordKind::Retold(told), _) => {
                let what = narrator.recalled(&told.deed, [None, None]);
                let what = if told.footing == crate::sim::Footing::Denial {
                    format!("it is not true that {what}")
                } else {
                    what
                };
                let doubt = if told.is_believed {
                    String::new()
                } else {
                    format!(", and {to} does not believe it")
                };
                match record.agent {
                    Some(_) => format!("{who} tells {to} that {what}{doubt}."),
                    None => format!("{to} finds out that {what}."),
                }
            }
            (RecordKind::Said(_), _) => format!("{who} speaks."),
            (RecordKind::Story(..), None) => format!("There is a story of {aim}."),
            (RecordKind::Goal(_), _) => {
                let motive = self
                    .inquiry
                    .motives
                    .get(&record.id)
                    .and_then(|(version, conditions)| version.motive(conditions));
                format!(
                    "{who} takes up {aim}{}.",
                    motive.map(|motive| format!(", because {motive}")).unwrap_or_default()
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
            (RecordKind::Lied(..), _) => format!("{who} is lying to {to}."),
            (RecordKind::FoundOut(_), _) => format!("{who} finds out that {to} lied."),
            (RecordKind::Done(_), _) => {
                let start = self.inquiry.first_cause(record);
                start
                    .and_then(|(version, start)| version.narrator().sentence(start))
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
            (
                RecordKind::Event(_)
                | RecordKind::Action(_)
                | RecordKind::Continued(_)
                | RecordKind::Refused(..)
                | RecordKind::Mishap(_)
                | RecordKind::Occasion(_)
                | RecordKind::Over(_)
                | RecordKind::Breach(_)
                | RecordKind::Offended(_)
                | RecordKind::Kept(_)
                | RecordKind::Mended(_)
                | RecordKind::Answered(..)
                | RecordKind::Chose(_)
                | RecordKind::Switched(..)
                | RecordKind::Reload(_),
                None,
            ) => match who.is_empty() {
                true => format!("{aim} happens."),
                false => format!("{who} begins {aim}."),
            },
        }
    }

    pub(super) fn tell(&mut self, topic: &'static str, versioned: &Versioned<Record>) {
        let (version, record) = versioned;
        let span = match &record.kind {
            RecordKind::Cue(cue) => cue.span,
            RecordKind::Stuck(_, Some(reason))
            | RecordKind::Refused(_, Some(reason))
            | RecordKind::Setback(_, SetbackCause::Unmet(reason)) => Some(reason.need.span),
            RecordKind::Told(..) => self
                .inquiry
                .first_cause(record)
                .and_then(|(version, cause)| Some(version.rule(cause)?.span)),
            _ => version.rule(record).map(|rule| rule.span),
        };
        // An end that has no words of its own is told by its start, and so at that time.
        let is_wordless = matches!(record.kind, RecordKind::Done(_))
            && version.narrator().sentence(record).is_none();
        let start = self.inquiry.first_cause(record).filter(|_| is_wordless);
        self.say(
            topic,
            start.map_or(record.time, |(_, start)| start.time),
            self.sentence(versioned),
            version.position(span),
        );
    }

    /// A happening that the agent has not learnt of, with who did perceive it and where the agent
    /// was.
    pub(super) fn tell_missed(&mut self, id: u64) {
        let Some(versioned @ (version, record)) = self.inquiry.record(id) else { return };
        if self.told.contains(&id) {
            return;
        }
        self.told.push(id);
        self.tell("cause", versioned);
        let Some(onlookers) = self.inquiry.onlookers.get(&id) else { return };
        let narrator = version.narrator();
        let names = |agents: &[EntityId]| {
            listed(
                agents
                    .iter()
                    .filter(|&&agent| Some(agent) != record.agent)
                    .map(|&agent| narrator.noun(agent)),
            )
        };
        let place = record
            .place
            .map(|place| format!("That is {}. ", narrator.whereabouts(place)))
            .unwrap_or_default();
        let heard = onlookers.earshot.map(|earshot| {
            format!(" Heard within {} m by: {}.", earshot.to_f64().round(), names(&onlookers.heard))
        });
        let text =
            format!("{place}Seen by: {}.{}", names(&onlookers.saw), heard.unwrap_or_default());
        let position = self.points.last().and_then(|point| point.position.clone());
        let parts = [
            onlookers.place.map(|place| narrator.whereabouts(place)),
            onlookers
                .distance
                .filter(|_| onlookers.place != record.place)
                .map(|distance| format!("{} m away", distance.to_f64().round())),
            onlookers.doing.map(|action| {
                format!("busy with \"{}\"", spaced(&version.model()[action].signature.name))
            }),
        ];
        let whereabouts = format!(
            "{} is {}.",
            self.who,
            parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        );
        self.indented(|answer| {
            answer.say("witnesses", record.time, text, position.clone());
            if record.agent != version.agent {
                answer.say("witnesses", record.time, whereabouts, position.clone());
            }
            match onlookers.missed {
                Some(Missed::Dulled(action)) => {
                    let rule = &version.model()[action].signature;
                    let text = format!("{} misses it because of \"{}\", which dulls the senses.", answer.who, spaced(&rule.name));
                    answer.say("witnesses", record.time, text, version.position(rule.span));
                }
                Some(Missed::CrowdedOut(bystanders)) => {
                    let text = format!("In such a crowd only the {bystanders} best-placed bystanders notice it, and {} is not one of them.", answer.who);
                    answer.say("bound", record.time, text, position);
                }
                None => {}
            }
        });
    }

    /// A belief with its time and source, and the truth if that is otherwise.
    pub(super) fn belief(&mut self, version: &Version, ground: &Ground) {
        let (narrator, model, who) = (version.narrator(), version.model(), &self.who);
        let Ground { fact, known, truth, since, forgotten } = ground;
        let position = version.position(match *fact {
            Fact::Attribute(_, id) => Some(model[id].span),
            Fact::Related(id, _) => Some(model[id].signature.span),
            Fact::Offers(..) | Fact::Exists(_) | Fact::Position(_) => {
                fact.subject().map(|subject| model[subject.kind()].span)
            }
        });
        let learnt =
            known.cause.and_then(|id| self.inquiry.record(id)).map(|(_, cause)| cause.time);
        let believed = narrator.fact_phrase(fact, known.value);
        let text = match known.origin {
            Origin::Expected if forgotten.is_some() => {
                format!("For all {who} remembers, {believed}.")
            }
            Origin::Expected if known.value == Value::NOTHING => {
                format!("{who} has never found out: for all {who} knows, {believed}.")
            }
            Origin::Expected => format!("{who} takes it that {believed}, as at the start."),
            Origin::Seen if fact.things().contains(&version.agent.into()) => format!("{believed}."),
            Origin::Seen => format!("{who} has seen that {believed}."),
            Origin::Heard => format!("{who} has gathered from a sound that {believed}."),
            Origin::Told(teller) if Some(teller) == version.agent => {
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
            .take_while(|point| point.depth >= self.depth)
            .any(|point| point.text == crate::narrate::capitalised(&text))
        {
            return;
        }
        self.say("belief", learnt.unwrap_or(known.observed), text, position.clone());
        if let Some((time, omission)) = forgotten {
            let text = super::bounds::describe_omission(omission, version, &self.who);
            self.indented(|answer| answer.say("bound", *time, text, position.clone()));
        }
        if is_mistaken(model, ground) {
            let time = since.and_then(|id| self.inquiry.record(id)).map(|(_, change)| change.time);
            self.say(
                "truth",
                time,
                format!("In fact, {}.", narrator.fact_phrase(fact, *truth)),
                position,
            );
            if let Some(change) = *since {
                self.indented(|answer| answer.tell_missed(change));
            }
        }
    }

    /// What led up to some happenings, through whoever had a part in it.
    pub(super) fn chain(&mut self, ends: impl IntoIterator<Item = u64>) {
        let (inquiry, mut pending) = (self.inquiry, BTreeSet::from_iter(ends));
        let mut found: Vec<&'a Versioned<Record>> = Vec::new();
        while let Some(id) = pending.pop_last().filter(|_| found.len() < MAX_ANCESTORS) {
            let Some(versioned @ (_, record)) = inquiry.record(id) else { continue };
            let conditions =
                inquiry.motives.get(&id).into_iter().flat_map(|(_, conditions)| conditions);
            let grounds = conditions
                .filter(|condition| condition.expr.literal().1)
                .flat_map(|condition| &condition.grounds);
            let learnt = grounds
                .filter(|ground| !is_routine(&versioned.0, record, ground))
                .filter_map(|ground| ground.known.cause.or(ground.since));
            pending.extend(record.causes.iter().copied().chain(learnt).filter(|&cause| cause < id));
            found.push(versioned);
        }
        let is_told_at_end = |start: &Record| {
            found.iter().any(|(_, end)| {
                matches!(end.kind, RecordKind::Done(_)) && end.causes.first() == Some(&start.id)
            })
        };
        let is_worth_telling = |(version, record): &&Versioned<Record>| {
            let model = version.model();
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
                RecordKind::Asked(_) => !found.iter().any(|(_, end)| {
                    matches!(end.kind, RecordKind::Done(_)) && end.args == record.args
                }),
                RecordKind::Goal(_)
                | RecordKind::Dropped(_)
                | RecordKind::Stuck(..)
                | RecordKind::Interrupted(_)
                | RecordKind::Refused(..)
                | RecordKind::Mishap(_)
                | RecordKind::Retold(_)
                | RecordKind::Said(_)
                | RecordKind::Story(..)
                | RecordKind::Told(..)
                | RecordKind::Lied(..)
                | RecordKind::FoundOut(_)
                | RecordKind::Setback(..)
                | RecordKind::Occasion(_)
                | RecordKind::Over(_)
                | RecordKind::Breach(_)
                | RecordKind::Offended(_)
                | RecordKind::Kept(_)
                | RecordKind::Mended(_)
                | RecordKind::Answered(..)
                | RecordKind::Chose(_)
                | RecordKind::Switched(..)
                | RecordKind::Cue(_)
                | RecordKind::Reload(_) => true,
            }
        };
        let mut chain: Vec<_> = found.iter().copied().filter(is_worth_telling).collect();
        if chain.len() < 2 {
            return;
        }
        let earlier = chain.split_off(chain.len().min(MAX_CHAIN)).len();
        let heading = if earlier == 0 {
            "How it came to this:".to_owned()
        } else {
            "How it came to this, from part of the way in:".to_owned()
        };
        self.say("cause", None, heading, None);
        self.indented(|answer| {
            chain.into_iter().rev().for_each(|versioned| answer.tell("cause", versioned))
        });
    }
}

/// An agent's own amounts drift all the time, so whatever last changed one is not a cause.
fn is_routine(version: &Version, record: &Record, ground: &Ground) -> bool {
    let Fact::Attribute(thing, attribute) = ground.fact else { return false };
    Some(thing) == record.agent && version.model()[attribute].ty.is_quantity()
}
