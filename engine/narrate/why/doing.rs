//! Why an agent is doing what it is.

use super::Answer;
use crate::logic::Bindings;
use crate::model::*;
use crate::narrate::spaced;
use crate::planner::Plan;
use crate::sim::tracing::Thought;
use crate::sim::{EntryView, Origin, RecordKind};

/// How many of the other entries in its queue are explained.
const MOST_OTHERS: usize = 6;

impl Answer<'_> {
    /// Gives the summary.
    pub(super) fn doing(&mut self) -> String {
        let (town, narrator) = (self.town, self.era.narrator());
        let place = town
            .world
            .evaluator(town.now)
            .place_of(self.agent)
            .map(|own| format!(" {}", narrator.whereabouts(own)));
        let lead = format!("At {}, {} is{}", town.now, self.who, place.unwrap_or_default());
        let (engaged, others): (Vec<_>, Vec<_>) =
            town.queue(self.agent).into_iter().partition(|own| own.state.has_turn());
        let purposes: Vec<String> = engaged.iter().map(|own| self.pursuit(own)).collect();
        for entry in others.iter().take(MOST_OTHERS) {
            let text = format!(
                "{} would also like to see to {}.",
                self.who,
                narrator.aim(entry.signature, entry.args)
            );
            self.say("queue", None, text, self.era.at(entry.signature.span));
            self.beneath(|own| own.hindrance(entry.serial));
        }
        let last = self.inquiry.records.iter().rev().find(|own| {
            own.1.agent == own.0.agent && matches!(own.1.kind, RecordKind::Achieved(_))
        });
        last.filter(|_| engaged.is_empty()).into_iter().for_each(|own| self.tell("goal", own));
        self.chain(engaged.iter().filter_map(|own| own.started.or(own.cause)));
        match (purposes.is_empty(), others.is_empty()) {
            (false, _) => format!("{lead}, {}.", purposes.join(", and also ")),
            (true, true) => format!("{lead}, with nothing to do: no goal has arisen."),
            (true, false) => format!("{lead}, with nothing that can be done now."),
        }
    }

    /// One entry that has its turn. Gives what it is for, as a phrase.
    pub(super) fn pursuit(&mut self, entry: &EntryView) -> String {
        let (narrator, era, who) = (self.era.narrator(), self.era, self.who.clone());
        let aim = narrator.aim(entry.signature, entry.args);
        match (entry.started.and_then(|own| self.inquiry.record(own)), entry.actions.first()) {
            (Some(start), _) => self.tell("action", start),
            (None, Some(&(action, args))) => {
                let (rule, verb) = (
                    &self.town.model[action].signature,
                    if entry.started.is_some() { "is busy with" } else { "is waiting to begin" },
                );
                self.say(
                    "action",
                    None,
                    format!("{who} {verb} {}.", narrator.aim(rule, args)),
                    era.at(rule.span),
                );
            }
            (None, None) => {}
        }
        self.beneath(|own| entry.plan.map(|plan| own.steps(entry, plan)));
        if let Some(asker) = entry.asker {
            return format!("seeing to {aim}, because {} has asked for it", narrator.noun(asker));
        }
        if entry.is_reflex {
            return format!("doing {aim} by reflex");
        }
        let taken =
            self.deeds(&entry.signature.name).find(|own| matches!(own.1.kind, RecordKind::Goal(_)));
        let motive = self.motive(entry.serial).or_else(|| self.put_forward(entry)).or_else(|| {
            let cause = self.inquiry.first_cause(&taken?.1)?;
            self.tell("goal", cause);
            Some(match cause.1.kind {
                RecordKind::Cue(_) => "the timeline says so".to_owned(),
                _ => format!("of this: {}", self.sentence(cause).trim_end_matches('.')),
            })
        });
        self.setbacks(entry.cause);
        self.weighing(entry.serial, taken.map_or(self.town.now, |own| own.1.time));
        format!(
            "pursuing {aim}{}",
            motive.map(|own| format!(", because {own}")).unwrap_or_default()
        )
    }

    /// Whether the policy raised an entry's goal, in place of one that it put off.
    fn put_forward(&mut self, entry: &EntryView) -> Option<String> {
        let first = self.notes_on(entry.serial).last()?.1.time;
        let (era, note) = self.inquiry.notes.iter().find(|(era, own)| {
            let Thought::Decided { instead, .. } = &own.thought else { return false };
            let is_it = |&goal: &GoalId| era.model()[goal].signature.name == entry.signature.name;
            own.time == first && instead.iter().any(is_it)
        })?;
        Some(format!("the policy chose it over {}", era.narrator().aim(&note.rule, &note.args)))
    }

    /// Why an entry's goal arose, if its `when` raised it. Gives that as a clause.
    pub(super) fn motive(&mut self, entry: u32) -> Option<String> {
        let (era, note, conditions) =
            self.notes_on(entry).find_map(|(era, note)| match &note.thought {
                Thought::Arose(conditions) => Some((era, note, conditions)),
                _ => None,
            })?;
        let (narrator, motive) = (era.narrator(), era.motive(conditions));
        let earlier = self.inquiry.notes.iter().rev().find(|own| {
            own.1.entry == 0 && own.1.time < note.time && own.1.rule.name == note.rule.name
        });
        let is_rested = earlier.is_some_and(
            |own| matches!(own.1.thought, Thought::Resting(until) if until == note.time),
        );
        let motive = if is_rested {
            Some("its pause since the last time is over".to_owned())
        } else {
            motive
        };
        let reason = motive
            .as_ref()
            .map_or(", as it always does".to_owned(), |own| format!(", because {own}"));
        let text = format!("The goal {} arises{reason}.", narrator.aim(&note.rule, &note.args));
        self.say("goal", note.time, text, era.at(conditions.first().map(|own| own.span)));
        let grounds =
            || conditions.iter().filter(|own| own.expr.literal().1).flat_map(|own| &own.grounds);
        self.beneath(|own| grounds().for_each(|ground| own.belief(era, ground)));
        let teller = grounds().find_map(|own| {
            if let Origin::Told(teller) = own.known.origin { Some(teller) } else { None }
        });
        match teller.filter(|&own| Some(own) != era.agent) {
            Some(teller) => Some(format!("{} has said that {}", narrator.noun(teller), motive?)),
            None => motive,
        }
    }

    /// What the present step is for, and the norms that have shaped the plan.
    fn steps(&mut self, entry: &EntryView, plan: &Plan) {
        let (narrator, model, era) = (self.era.narrator(), &*self.town.model, self.era);
        let of_steps = plan.steps.iter().map(|own| {
            (&own.links, own.work.needs(model), &own.args[..], model.signature(own.work.task()))
        });
        let of_goal =
            entry.goal.map(|own| (&plan.links, &model[own].wants[..], entry.args, entry.signature));
        let served = of_steps.chain(of_goal).find_map(|(links, needs, args, rule)| {
            let link = links.iter().find(|own| own.giver as usize == entry.taken)?;
            Some((needs.get(usize::from(link.need))?, args, rule))
        });
        if let Some((need, args, rule)) = served {
            let text = format!(
                "That is so that {}, which \"{}\" needs.",
                narrator.phrase(&need.condition, args, true),
                spaced(&rule.name)
            );
            self.say("need", None, text, era.at(need.span));
        }
        let customs = plan.steps.iter().filter_map(|own| Some((own.custom?, own)));
        for (norm, step) in customs {
            let Norm { signature, requires, span, .. } = &model[norm];
            // The steps that only lead up to a custom need no line of their own.
            if requires.as_ref().is_some_and(|own| own.task == step.work.task()) {
                let aim = narrator.aim(model.signature(step.work.task()), &step.args);
                let text = format!(
                    "{aim} is in the plan for the norm \"{}\".{}",
                    spaced(&signature.name),
                    self.gloss(norm, &[self.agent.into()])
                );
                self.say("norm", None, text, era.at(*span));
            }
        }
        for (norm, bound) in &plan.breaches {
            let name = spaced(&model[*norm].signature.name);
            let text = format!(
                "The plan breaks the norm \"{name}\", for want of a better one.{}",
                self.gloss(*norm, bound)
            );
            self.say("norm", None, text, era.at(model[*norm].span));
        }
    }

    /// A norm's own explanation and source. Things that are not `bound` go by their kinds.
    fn gloss(&self, norm: NormId, bound: &[Value]) -> String {
        let (narrator, norm) = (self.era.narrator(), &self.town.model[norm]);
        let any =
            |own: &Parameter| Value::from(EntityId::new(own.kind, u32::MAX, EntityId::IMAGINED));
        let bindings: Bindings =
            bound.iter().copied().chain(norm.variables.iter().skip(bound.len()).map(any)).collect();
        let explanation = narrator.fill_with(&norm.explanation, 0, |index| {
            narrator.noun_phrase(&norm.explanation.blanks[index], &bindings)
        });
        let source = norm.source.as_ref().map(|own| format!("(Source: {own})"));
        explanation.into_iter().chain(source).map(|own| format!(" {own}")).collect()
    }
}
