//! Why a mishap or an occasion has not come about, or has given the agent no role.

use super::replies::describe_closure;
use super::{Answer, Version, Versioned, listed, quoted};
use crate::base::{Span, Time, describe_duration};
use crate::logic::Bindings;
use crate::model::*;
use crate::narrate::spaced;
use crate::sim::tracing::{Attempt, Attempted, Obstacle};
use crate::sim::{Record, RecordKind};

/// "once", "twice" or "7 times".
pub(super) fn times(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}

impl<'a> Answer<'a> {
    /// An obstacle as a clause, and the line behind it.
    pub(super) fn obstacle(
        &self,
        version: &Version,
        obstacle: &Obstacle,
    ) -> (String, Option<Span>) {
        let narrator = version.narrator();
        match obstacle {
            Obstacle::Unmet(reason) => {
                let plain = || narrator.phrase(&reason.need.condition, &reason.bindings, false);
                (narrator.authors_reason(reason).unwrap_or_else(plain), Some(reason.need.span))
            }
            &Obstacle::NoneOfKind(kind) => {
                (format!("there is no {}", spaced(&version.model()[kind].name)), None)
            }
            &Obstacle::Closed(closed) => (describe_closure(closed, &self.who), None),
            Obstacle::NotHeldToIt => {
                let who = &self.who;
                (format!("{who} does not keep it, and those who do judge only each other"), None)
            }
        }
    }

    pub(super) fn attempts(
        &self,
        is_wanted: impl Fn(&Model, Attempted) -> bool,
    ) -> Vec<&'a Versioned<Attempt>> {
        let all = self.inquiry.attempts.iter();
        all.filter(|(version, attempt)| is_wanted(version.model(), attempt.about)).collect()
    }

    /// Gives the summary.
    pub(super) fn mishap(&mut self, id: ActionId) -> String {
        let (model, mishap) = (&*self.town.model, &self.town.model[id]);
        let name = &mishap.signature.name;
        let mut parameters = mishap.signature.parameters.iter();
        let is_personal = mishap.occasion.is_none()
            && parameters.any(|parameter| model.is_a(self.agent.kind(), parameter.kind));
        let is_this = |(version, record): &&Versioned<Record>| {
            matches!(record.kind, RecordKind::Mishap(_) | RecordKind::Occasion(_))
                && version.rule(record).is_some_and(|rule| rule.name == *name)
                && (!is_personal || record.args.contains(&version.agent.into()))
        };
        let subject = quoted(&mishap.signature);
        let whom = if is_personal { format!(" to {}", self.who) } else { String::new() };
        let Some((_, last)) = self.inquiry.records.iter().rev().find(is_this) else {
            let why = self.never_came(id);
            return format!("{}, {subject} has not happened{whom}, because {why}.", self.stretch());
        };
        self.tell_missed(last.id);
        let happened = format!("{subject} did happen{whom}, at {}", last.time);
        match self.no_role(|occasion, _| occasion.name == *name) {
            Some(why) => format!("{happened}, but {why}."),
            None => format!("{happened}."),
        }
    }

    /// What stood in the way when it was last due, or else why it never was.
    fn never_came(&mut self, id: ActionId) -> String {
        let signature = &self.town.model[id].signature;
        let attempts = self.attempts(|model, about| match about {
            Attempted::Mishap(mishap) | Attempted::Chance(mishap, _) => {
                model[mishap].signature.name == signature.name
            }
            Attempted::Role(..) | Attempted::Norm(..) | Attempted::Reply(..) => false,
        });
        let Some((version, last)) = attempts.last() else {
            let why = self.never_due(id);
            self.say("condition", None, format!("{why}."), self.version.position(signature.span));
            return why;
        };
        let count = times(attempts.len());
        let (why, span) = match (&last.obstacle, last.about) {
            (Some(obstacle), _) => {
                let (unmet, span) = self.obstacle(version, obstacle);
                (format!("it came into question {count}, and at {} {unmet}", last.time), span)
            }
            (None, Attempted::Chance(_, percent)) => {
                let percent = percent.unwrap_or_default().rounded();
                (
                    format!(
                        "the dice were rolled {count}, and its chance of {percent}% never came up"
                    ),
                    None,
                )
            }
            (None, _) => {
                (format!("it was due {count}, and the draw never fell on {}", self.who), None)
            }
        };
        let position =
            span.map_or(self.version.position(signature.span), |span| version.position(span));
        self.say("condition", last.time, format!("{why}."), position);
        why
    }

    /// For each way in which a mishap or an occasion can become due, why it has not.
    fn never_due(&self, id: ActionId) -> String {
        let (town, mishap) = (self.town, &self.town.model[id]);
        let (model, mut reasons) = (&*town.model, Vec::new());
        let first = mishap.signature.parameters.first().map(|first| first.kind);
        if let Some(kind) = first.filter(|&kind| town.world.entities(kind).next().is_none()) {
            return format!("there is no {}", spaced(&model[kind].name));
        }
        if let Some(mean) = &mishap.about_every {
            let is_agents = first.is_some_and(|kind| model.is_a(self.agent.kind(), kind));
            let mean = (is_agents || mean.free == 0).then(|| {
                let bindings = &mut Bindings::from_slice(&[self.agent.into()]);
                town.world.evaluator(town.now).number(mean, bindings)
            });
            let rate = mean.flatten().map(|mean| describe_duration(mean.thousandths()));
            let rate = rate.map(|rate| format!(", about every {rate}")).unwrap_or_default();
            reasons.push(format!("it comes at random{rate}, and its moment has not come"));
        }
        let calendar = mishap.occasion.iter().flat_map(|occasion| &occasion.calendar);
        let next =
            |&(period, offset)| town.now + (period - (town.now - Time(offset)).rem_euclid(period));
        if let Some(next) = calendar.map(next).min() {
            reasons.push(format!("it is not due until {}", self.moment(next)));
        }
        let rolled = model
            .actions
            .iter()
            .filter(|action| action.chances.iter().any(|chance| chance.outcome == id));
        let leaders = mishap.upon.iter().map(|upon| &model[upon.action]).chain(rolled);
        let leaders: Vec<String> = leaders.map(|action| quoted(&action.signature)).collect();
        if !leaders.is_empty() {
            reasons.push(format!(
                "it follows {}, which has not been done in a way that fits",
                leaders.join(" or ")
            ));
        }
        for upon in &mishap.upon_stirs {
            let (who, deed) = (&self.who, quoted(model.deed_signature(upon.deed)));
            let what = match upon.stir {
                Stir::Learning => format!("learnt of any {deed}"),
                Stir::Doubting => format!("doubted any {deed}"),
                Stir::Unlearning => format!("stopped believing any {deed}"),
                Stir::Doing => format!("done any {deed}"),
                Stir::Refusal => format!("been refused any {deed}"),
            };
            reasons.push(format!("{who} has not {what} that fits"));
        }
        let mut cues = town.scenario.cues.iter().filter(|cue| cue.time >= town.now);
        if let Some(cue) =
            cues.find(|cue| matches!(cue.change, SceneChange::Mishap(named, _) if named == id))
        {
            reasons.push(format!("the timeline has it only at {}", self.moment(cue.time)));
        }
        match reasons.is_empty() {
            true => "only the timeline or a command can bring it about, and none has".to_owned(),
            false => reasons.join("; and "),
        }
    }

    /// With its weekday, unless that is today.
    fn moment(&self, time: Time) -> String {
        match time.next(0) == self.town.now.next(0) {
            true => time.to_string(),
            false => format!("{} {time}", crate::base::WEEKDAYS[time.weekday()]),
        }
    }

    /// Why the agent got none of some roles, when their occasion last began. `None` if it got one,
    /// or none was given out.
    fn no_role(&mut self, is_wanted: impl Fn(&Signature, &Signature) -> bool) -> Option<String> {
        let mut roles = self.attempts(|model, about| {
            matches!(about, Attempted::Role(on, goal) if is_wanted(&model[on].signature, &model[goal].signature))
        });
        let last = roles.last()?.1.time;
        roles.retain(|(_, attempt)| attempt.time == last);
        let obstacles: Option<Vec<_>> = roles
            .iter()
            .map(|(version, role)| Some((version, role, role.obstacle.as_ref()?)))
            .collect();
        let (mut reasons, mut occasion) = (Vec::new(), String::new());
        for (version, role, obstacle) in obstacles? {
            let Attempted::Role(on, goal) = role.about else { continue };
            let model = version.model();
            let why = match *obstacle {
                Obstacle::NoneOfKind(kind) => {
                    format!("{} is not {}", self.who, model.describe(Type::Thing(kind)))
                }
                _ => self.obstacle(version, obstacle).0,
            };
            occasion = quoted(&model[on].signature);
            let text =
                format!("{occasion} gives {} to others: {why}.", quoted(&model[goal].signature));
            if !reasons.contains(&why) {
                self.say("condition", role.time, text, version.position(model[on].signature.span));
                reasons.push(why);
            }
        }
        Some(format!("{} had no role in {occasion}: {}", self.who, listed(reasons)))
    }

    /// Why no occasion has given the agent a goal. `None` if none has such a role.
    pub(super) fn not_cast(&mut self, goal: GoalId) -> Option<String> {
        let model = &*self.town.model;
        let has_role = |action: &Action| {
            action
                .occasion
                .iter()
                .flat_map(|occasion| &occasion.roles)
                .any(|role| role.goal == goal)
        };
        let occasion = ActionId::new(model.actions.iter().position(has_role)?);
        let is_this_goal =
            |_: &Signature, given: &Signature| given.name == model[goal].signature.name;
        let has_begun = self.attempts(|model, about| {
            matches!(about, Attempted::Role(on, given) if is_this_goal(&model[on].signature, &model[given].signature))
        });
        if !has_begun.is_empty() {
            return self.no_role(is_this_goal);
        }
        let why = self.never_came(occasion);
        Some(format!(
            "it is a role in {}, which has not begun: {why}",
            quoted(&model[occasion].signature)
        ))
    }
}
