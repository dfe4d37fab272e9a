//! The script, hook and line behind a reaction, and why no script has reacted.

use super::{Answer, Version, Versioned, listed};
use crate::base::Time;
use crate::model::{Signature, Value};
use crate::sim::tracing::TracedCall;
use crate::sim::{Intent, Intention};

/// How many of a hook's calls that came to nothing are shown.
const CALLS_SHOWN: usize = 2;

impl Version {
    /// The goal or reflex that an intent raises, and its arguments.
    fn raised<'i>(&self, intent: &'i Intent) -> Option<(&Signature, &'i [Value])> {
        match intent {
            Intent::Pursue(goal, args) => Some((&self.model()[*goal].signature, args)),
            Intent::Reflex(action, args) => Some((&self.model()[*action].signature, args)),
            Intent::Claim(..)
            | Intent::TellOf(..)
            | Intent::Say(..)
            | Intent::Forget(_)
            | Intent::ForgetDeed(_)
            | Intent::Prioritise(..)
            | Intent::Note(..)
            | Intent::Drop(_)
            | Intent::Tell(..) => None,
        }
    }

    /// "`meets` in habits.rhai"
    fn hook(&self, TracedCall { call, .. }: &TracedCall) -> String {
        format!("`{}` in {}", call.hook, self.sources.path(call.definition.file))
    }
}

impl<'a> Answer<'a> {
    /// The latest call up to some time that had a fitting intent.
    fn last_intention(
        &self,
        until: Time,
        fits: impl Fn(&Version, &Intent) -> bool,
    ) -> Option<(&'a Versioned<TracedCall>, &'a Intention)> {
        let calls = self.inquiry.calls.iter().rev();
        calls.filter(|(_, traced)| traced.time <= until).find_map(
            |versioned @ (version, traced)| {
                let mut intentions = traced.call.intentions.iter();
                Some((versioned, intentions.find(|intention| fits(version, &intention.intent))?))
            },
        )
    }

    fn tell_call(
        &mut self,
        (version, traced): &Versioned<TracedCall>,
        outcome: &str,
        intention: Option<&Intention>,
    ) {
        let (call, narrator) = (&traced.call, version.narrator());
        let others = call.things.iter().filter_map(|thing| thing.entity());
        let mut others = others.filter(|&thing| Some(thing) != version.agent).peekable();
        let about = match others.peek() {
            Some(_) => format!(" about {}", listed(others.map(|thing| narrator.noun(thing)))),
            None => String::new(),
        };
        let text = format!("The hook {} is called{about}, and {outcome}.", version.hook(traced));
        let span = intention.and_then(|intention| intention.span).unwrap_or(call.definition);
        self.say("policy", traced.time, text, version.position(span));
        self.indented(|answer| answer.remarks("policy", version, &call.remarks));
    }

    /// If a script raised the goal or reflex that the agent took on at some time, tells how, and
    /// gives that as a clause.
    pub(super) fn raised_by_script(
        &mut self,
        rule: &str,
        args: &[Value],
        since: Time,
    ) -> Option<String> {
        let raises_it = |version: &Version, intent: &Intent| {
            version
                .raised(intent)
                .is_some_and(|(raised, given)| raised.name == rule && given == args)
        };
        let (versioned @ (version, traced), intention) = self
            .last_intention(since, raises_it)
            .filter(|((_, traced), _)| traced.time == since)?;
        let (raised, args) = version.raised(&intention.intent)?;
        let outcome = format!("has {} take on {}", self.who, version.narrator().aim(raised, args));
        self.tell_call(versioned, &outcome, Some(intention));
        Some(format!("the hook {} says so", version.hook(traced)))
    }

    /// The same for a goal that a script has dropped since some time.
    pub(super) fn dropped_by_script(&mut self, goal: &str, since: Time) -> Option<String> {
        let drops_it = |version: &Version, intent: &Intent| matches!(*intent, Intent::Drop(dropped) if version.model()[dropped].signature.name == goal);
        let (versioned @ (version, traced), intention) = self
            .last_intention(Time::NEVER, drops_it)
            .filter(|((_, call), _)| call.time >= since)?;
        self.tell_call(versioned, &format!("has {} drop it", self.who), Some(intention));
        Some(format!("the hook {} has dropped it", version.hook(traced)))
    }

    /// Why the scripts that could raise a goal or a reflex have not. `None` if there are none.
    pub(super) fn unraised_by_scripts(&mut self, rule: &str) -> Option<String> {
        let raises_it = |version: &Version, intent: &Intent| {
            version.raised(intent).is_some_and(|(raised, _)| raised.name == rule)
        };
        if let Some((versioned @ (version, traced), intention)) =
            self.last_intention(Time::NEVER, raises_it)
        {
            self.tell_call(versioned, "asks for it", Some(intention));
            return Some(format!(
                "the hook {} asked for it at {}, when {} could not take it on",
                version.hook(traced),
                traced.time,
                self.who
            ));
        }
        let mut reasons = Vec::new();
        for raiser in self.town.raisers(rule) {
            let path = self.version.sources.path(raiser.definition.file);
            let hook = format!("`{}` in {path}", raiser.hook);
            let position = self.version.position(raiser.span);
            self.say("policy", None, format!("The hook {hook} could raise it."), position.clone());
            let calls = self.inquiry.calls.iter();
            let calls: Vec<_> =
                calls.filter(|(version, call)| version.hook(call) == hook).collect();
            self.indented(|answer| {
                if calls.is_empty() {
                    let text = format!("It has never been called for {}.", answer.who);
                    answer.say("policy", None, text, position);
                }
                for call in &calls[calls.len().saturating_sub(CALLS_SHOWN)..] {
                    answer.tell_call(call, "does not ask for it", None);
                }
            });
            reasons.push(match calls.len() {
                0 => format!("the hook {hook}, which could raise it, has never been called"),
                1 => format!("the hook {hook} has been called once, and did not ask for it"),
                count => {
                    format!("the hook {hook} has been called {count} times, and never asked for it")
                }
            });
        }
        reasons.dedup();
        (!reasons.is_empty()).then(|| reasons.join("; and "))
    }
}
