//! Why an agent is doing what it is.

use super::{Answer, quoted};
use crate::base::describe_duration;
use crate::logic::Bindings;
use crate::model::*;
use crate::narrate::spaced;
use crate::planner::{Awaited, Plan, Scheme};
use crate::sim::tracing::Thought;
use crate::sim::{EntryView, Origin, RecordKind};

/// How many of the other entries in its queue are explained.
const MAX_OTHERS: usize = 6;

impl Answer<'_> {
    /// Gives the summary.
    pub(super) fn doing(&mut self) -> String {
        let (town, narrator) = (self.town, self.version.narrator());
        let place = town
            .world
            .evaluator(town.now)
            .place_of(self.agent)
            .map(|place| format!(" {}", narrator.whereabouts(place)));
        let lead = format!("At {}, {} is{}", town.now, self.who, place.unwrap_or_default());
        let (engaged, others): (Vec<_>, Vec<_>) =
            town.queue(self.agent).into_iter().partition(|entry| entry.state.has_turn());
        let purposes: Vec<String> = engaged.iter().map(|entry| self.pursuit(entry)).collect();
        for entry in others.iter().take(MAX_OTHERS) {
            let text = format!(
                "{} would also like to see to {}.",
                self.who,
                narrator.aim(entry.signature, entry.args)
            );
            self.say("queue", None, text, self.version.position(entry.signature.span));
            self.indented(|answer| {
                answer.hindrance(entry.serial);
                answer.bounds(entry.serial, &entry.signature.name);
            });
        }
        let last = self.inquiry.records.iter().rev().find(|(version, record)| {
            record.agent == version.agent && matches!(record.kind, RecordKind::Achieved(_))
        });
        last.filter(|_| engaged.is_empty())
            .into_iter()
            .for_each(|achieved| self.tell("goal", achieved));
        self.chain(engaged.iter().filter_map(|entry| entry.started.or(entry.cause)));
        match (purposes.is_empty(), others.is_empty()) {
            (false, _) => format!("{lead}, {}.", purposes.join(", and also ")),
            (true, true) => format!("{lead}, with nothing to do: no goal has arisen."),
            (true, false) => format!("{lead}, with nothing that can be done now."),
        }
    }

    /// One entry that has its turn. Gives what it is for, as a phrase.
    pub(super) fn pursuit(&mut self, entry: &EntryView) -> String {
        let (narrator, version, who) = (self.version.narrator(), self.version, self.who.clone());
        let aim = narrator.aim(entry.signature, entry.args);
        match (entry.started.and_then(|id| self.inquiry.record(id)), entry.actions.first()) {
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
                    version.position(rule.span),
                );
                if entry.started.is_none() && entry.asker.is_none() {
                    self.indented(|answer| answer.those_awaited(action, args));
                }
            }
            (None, None) => {}
        }
        if let Some(order) = entry.started.filter(|_| entry.awaits_host) {
            let text = format!("The host has the body, and has yet to end this order, {order}.");
            self.indented(|answer| answer.say("action", None, text, None));
        }
        if let Some(plan) = entry.plan {
            self.indented(|answer| answer.steps(entry, plan));
            plan.scheme.iter().for_each(|scheme| self.scheme(scheme));
        }
        if let Some(asker) = entry.asker {
            return format!("seeing to {aim}, because {} has asked for it", narrator.noun(asker));
        }
        if entry.is_reflex {
            let start = entry.started.and_then(|id| self.inquiry.record(id));
            let cause = start.and_then(|(_, start)| {
                self.raised_by_script(&entry.signature.name, entry.args, start.time)
            });
            let cause = cause.map(|cause| format!(", because {cause}")).unwrap_or_default();
            return format!("doing {aim} by reflex{cause}");
        }
        let taken = self
            .records_about(&entry.signature.name)
            .find(|(_, record)| matches!(record.kind, RecordKind::Goal(_)));
        let motive =
            self.motive(entry.serial).or_else(|| self.raised_by_hook(entry)).or_else(|| {
                let cause = self.inquiry.first_cause(&taken?.1)?;
                self.tell("goal", cause);
                Some(match cause.1.kind {
                    RecordKind::Cue(_) => "the timeline says so".to_owned(),
                    _ => format!("of this: {}", self.sentence(cause).trim_end_matches('.')),
                })
            });
        self.deadline(entry.serial, taken.map_or(self.town.now, |(_, record)| record.time));
        self.setbacks(entry.cause);
        self.bounds(entry.serial, &entry.signature.name);
        self.weighing(entry.serial, taken.map_or(self.town.now, |(_, record)| record.time));
        format!(
            "pursuing {aim}{}",
            motive.map(|motive| format!(", because {motive}")).unwrap_or_default()
        )
    }

    /// What the agent hopes to bring others to do, and whether it is now waiting for that.
    fn scheme(&mut self, scheme: &Scheme) {
        let (narrator, version, model) = (self.version.narrator(), self.version, &*self.town.model);
        if let Some(Awaited { since: Some(since), takes, .. }) = scheme.awaited
            && let Some((_, motive)) = scheme.awaited_moves().last()
        {
            let (other, end) = (narrator.holder_of(motive), narrator.end_of(motive));
            let takes = describe_duration(takes);
            let text = format!(
                "{} waits for {other} to {end}, which should take about {takes}.",
                self.who
            );
            self.say("scheme", since, text, None);
        }
        for (text, action) in narrator.levers(scheme) {
            self.say("scheme", None, text, version.position(model[action].signature.span));
        }
        for (text, goal) in narrator.counted_on(scheme, &self.who) {
            self.say("scheme", None, text, version.position(model[goal].signature.span));
        }
    }

    /// What keeps the others who have a part in an action.
    fn those_awaited(&mut self, action: ActionId, args: &[Value]) {
        let (narrator, me) = (self.version.narrator(), self.agent);
        let others =
            self.town.model[action].roles.iter().filter_map(|role| args[role.slot].entity());
        let task = |entry: &EntryView| match entry.asker {
            Some(asker) => format!("{} for {}", quoted(entry.signature), narrator.noun(asker)),
            None => narrator.aim(entry.signature, entry.args),
        };
        for other in others.filter(|&other| other != me) {
            let (queue, name) = (self.town.queue(other), narrator.noun(other));
            let waiting =
                queue.iter().filter(|entry| entry.asker.is_some() && entry.started.is_none());
            let rivals = waiting.filter(|entry| entry.asker != Some(me)).count();
            let line = match rivals {
                0 => String::new(),
                1 => ", and one more is in line".to_owned(),
                _ => format!(", and {rivals} more are in line"),
            };
            let text = match queue.iter().find(|entry| entry.started.is_some()) {
                _ if queue.iter().all(|entry| entry.asker != Some(me)) => {
                    format!("{name} is not there to be asked.")
                }
                Some(busy) => format!("{name} is busy with {}{line}.", task(busy)),
                None => continue,
            };
            self.say("queue", None, text, None);
        }
    }

    /// If a script raised an entry's goal, tells how, and gives that as a clause.
    fn raised_by_hook(&mut self, entry: &EntryView) -> Option<String> {
        let (_, first) = self.notes_on(entry.serial).last()?;
        let by_script = self.raised_by_script(&entry.signature.name, &first.args, first.time);
        self.raised_by_policy(entry).or(by_script)
    }

    /// Whether the policy raised an entry's goal, in place of one that it put off.
    fn raised_by_policy(&mut self, entry: &EntryView) -> Option<String> {
        let first = self.notes_on(entry.serial).last()?.1.time;
        let (version, note) = self.inquiry.notes.iter().find(|(version, note)| {
            let Thought::Decided { instead, .. } = &note.thought else { return false };
            let is_this_goal =
                |&goal: &GoalId| version.model()[goal].signature.name == entry.signature.name;
            note.time == first && instead.iter().any(is_this_goal)
        })?;
        Some(format!("the policy chose it over {}", version.narrator().aim(&note.rule, &note.args)))
    }

    /// Why an entry's goal arose, if its `when` raised it. Gives that as a clause.
    pub(super) fn motive(&mut self, entry: u32) -> Option<String> {
        let (version, note, conditions) =
            self.notes_on(entry).find_map(|(version, note)| match &note.thought {
                Thought::Arose(conditions) => Some((version, note, conditions)),
                _ => None,
            })?;
        let (narrator, motive) = (version.narrator(), version.motive(conditions));
        let earlier = self.inquiry.notes.iter().rev().find(|(_, other)| {
            other.entry == 0
                && other.time < note.time
                && other.rule.name == note.rule.name
                && !matches!(other.thought, Thought::Bounded(_))
        });
        let is_rested = earlier.is_some_and(
            |(_, other)| matches!(other.thought, Thought::Resting(until) if until == note.time),
        );
        let motive = if is_rested {
            Some("its pause since the last time is over".to_owned())
        } else {
            motive
        };
        let reason = motive
            .as_ref()
            .map_or(", as it always does".to_owned(), |motive| format!(", because {motive}"));
        let text = format!("The goal {} arises{reason}.", narrator.aim(&note.rule, &note.args));
        self.say(
            "goal",
            note.time,
            text,
            version.position(conditions.first().map(|condition| condition.span)),
        );
        let grounds = || {
            conditions
                .iter()
                .filter(|condition| condition.expr.literal().1)
                .flat_map(|condition| &condition.grounds)
        };
        let denials = conditions.iter().filter(|condition| !condition.expr.literal().1);
        let forgotten =
            denials.flat_map(|denial| &denial.grounds).filter(|ground| ground.forgotten.is_some());
        self.indented(|answer| {
            grounds().chain(forgotten).for_each(|ground| answer.belief(version, ground))
        });
        let teller = grounds().find_map(|ground| {
            if let Origin::Told(teller) = ground.known.origin { Some(teller) } else { None }
        });
        match teller.filter(|&teller| Some(teller) != version.agent) {
            Some(teller) => Some(format!("{} has said that {}", narrator.noun(teller), motive?)),
            None => motive,
        }
    }

    /// What the present step is for, and the norms that have shaped the plan.
    fn steps(&mut self, entry: &EntryView, plan: &Plan) {
        let (narrator, model, version) = (self.version.narrator(), &*self.town.model, self.version);
        let of_steps = plan.steps.iter().map(|step| {
            (&step.links, step.work.needs(model), &step.args[..], model.signature(step.work.task()))
        });
        let of_goal = entry
            .goal
            .map(|goal| (&plan.links, &model[goal].wants[..], entry.args, entry.signature));
        let served = of_steps.chain(of_goal).find_map(|(links, needs, args, rule)| {
            let link = links.iter().find(|link| link.giver as usize == entry.taken)?;
            Some((needs.get(usize::from(link.need))?, args, rule))
        });
        if let Some((need, args, rule)) = served {
            let text = format!(
                "That is so that {}, which \"{}\" needs.",
                narrator.phrase(&need.condition, args, true),
                spaced(&rule.name)
            );
            self.say("need", None, text, version.position(need.span));
        }
        let customs = plan.steps.iter().filter_map(|step| Some((step.custom?, step)));
        for (norm, step) in customs {
            let Norm { signature, requires, span, .. } = &model[norm];
            // The steps that only lead up to a custom need no line of their own.
            if requires.state.is_some()
                || requires.steps().any(|required| required.call.task == step.work.task())
            {
                let aim = narrator.aim(model.signature(step.work.task()), &step.args);
                let text = format!(
                    "{aim} is in the plan for the norm \"{}\".{}",
                    spaced(&signature.name),
                    self.norm_explanation(norm, &[self.agent.into()])
                );
                self.say("norm", None, text, version.position(*span));
            }
        }
        for (norm, bound) in &plan.breaches {
            let name = spaced(&model[*norm].signature.name);
            let text = format!(
                "The plan breaks the norm \"{name}\", for want of a better one.{}",
                self.norm_explanation(*norm, bound)
            );
            self.say("norm", None, text, version.position(model[*norm].span));
        }
    }

    /// A norm's own explanation and source. Things that are not `bound` go by their kinds.
    fn norm_explanation(&self, norm: NormId, bound: &[Value]) -> String {
        let (narrator, norm) = (self.version.narrator(), &self.town.model[norm]);
        let any = |variable: &Parameter| {
            Value::from(EntityId::new(variable.kind, u32::MAX, EntityId::IMAGINED))
        };
        let bindings: Bindings = bound
            .iter()
            .copied()
            .chain(norm.signature.parameters.iter().skip(bound.len()).map(any))
            .collect();
        let explanation = narrator.fill_with(&norm.explanation, 0, |index| {
            narrator.noun_phrase(&norm.explanation.blanks[index], &bindings)
        });
        let source = norm.source.as_ref().map(|source| format!("(Source: {source})"));
        explanation.into_iter().chain(source).map(|sentence| format!(" {sentence}")).collect()
    }
}
