//! Captures and restores disclosures, lies and schemes.

use crate::base::Time;
use crate::logic::{Claim, Disclosure, Fact, Lie, Party};
use crate::model::*;
use crate::planner::{Awaited, Motive, Move, Scheme};
use crate::save;
use crate::sim::mind::intrigue::SchemingPause;
use crate::sim::mind::{Deception, Intrigue, Memory};
use crate::sim::saving::{Capture, Differences, Translation, restore_all};

fn capture_statement(fact: &Fact, value: Value) -> save::Statement {
    (fact.capture(), value.capture())
}

fn restore_statement((fact, value): &save::Statement, by: &Translation) -> Option<(Fact, Value)> {
    by.fact_and_value(fact, *value)
}

impl Capture for Disclosure {
    type Saved = save::Disclosure;

    fn capture(&self) -> save::Disclosure {
        save::Disclosure {
            statement: capture_statement(&self.fact, self.value),
            time: self.time.0,
            among: self.among.iter().map(Capture::capture).collect(),
            teller: self.teller.capture(),
            is_false: self.is_false,
        }
    }
}

fn restore_disclosure(saved: &save::Disclosure, by: &Translation) -> Option<Disclosure> {
    let (fact, value) = restore_statement(&saved.statement, by)?;
    let among: Party = by.things(&saved.among);
    Some(Disclosure {
        teller: by.optional_thing(saved.teller)?,
        is_false: saved.is_false,
        ..Disclosure::seen(fact, value, Time(saved.time), among)
    })
}

pub fn restore_disclosures(
    memory: &mut Memory,
    saved: &[save::Disclosure],
    by: &Translation,
    differences: &mut Differences,
) {
    let kept: Vec<Disclosure> = restore_all(saved, |saved| restore_disclosure(saved, by));
    if kept.len() < saved.len() {
        differences.lose("a belief is about something that is gone".to_owned());
    }
    memory.set_disclosures(kept);
}

impl Capture for Motive {
    type Saved = save::Motive;

    fn capture(&self) -> save::Motive {
        (self.goal.capture(), self.args.capture())
    }
}

fn restore_motive((goal, args): &save::Motive, by: &Translation) -> Option<Motive> {
    let goal = by.goal(*goal)?;
    Some(Motive { goal, args: by.args(args, by.model[goal].given())? })
}

impl Capture for Scheme {
    type Saved = save::Scheme;

    fn capture(&self) -> save::Scheme {
        let claim = |claim: &Claim| save::Assertion {
            teller: claim.teller.capture(),
            listener: claim.listener.capture(),
            statement: capture_statement(&claim.fact, claim.value),
            is_lie: claim.is_lie,
        };
        let step = |step: &Move| save::Move {
            action: step.action.capture(),
            args: step.args.capture(),
            motive: step.motive.capture(),
            is_lever: step.is_lever,
            claims: step.claims.iter().map(claim).collect(),
        };
        let outcome = |(fact, value): &(Fact, Value)| capture_statement(fact, *value);
        let awaited = |awaited: &Awaited| save::Awaited {
            outcomes: awaited.outcomes.iter().map(outcome).collect(),
            disclosures: awaited.disclosures.capture(),
            takes: awaited.takes,
            since: awaited.since.capture(),
        };
        save::Scheme {
            moves: self.moves.iter().map(step).collect(),
            awaited: self.awaited.as_ref().map(awaited),
        }
    }
}

/// `None` if any part of it is gone.
pub fn restore_scheme(saved: &save::Scheme, by: &Translation) -> Option<Box<Scheme>> {
    let claim = |claim: &save::Assertion| {
        let (fact, value) = restore_statement(&claim.statement, by)?;
        let (teller, listener) = (by.thing(claim.teller)?, by.optional_thing(claim.listener)?);
        Some(Claim { teller, listener, fact, value, is_lie: claim.is_lie })
    };
    let step = |step: &save::Move| {
        let (action, args) = by.action_with_args(step.action, &step.args)?;
        let motive =
            step.motive.as_ref().map_or(Some(None), |it| restore_motive(it, by).map(Some))?;
        let claims = step.claims.iter().map(claim).collect::<Option<_>>()?;
        Some(Move { action, args, motive, is_lever: step.is_lever, claims })
    };
    let awaited = |awaited: &save::Awaited| Awaited {
        outcomes: restore_all(&awaited.outcomes, |outcome| restore_statement(outcome, by)),
        disclosures: restore_all(&awaited.disclosures, |saved| restore_disclosure(saved, by)),
        takes: awaited.takes.clamp(0, Awaited::LONGEST),
        since: awaited.since.map(Time),
    };
    let moves = saved.moves.iter().map(step).collect::<Option<_>>()?;
    Some(Box::new(Scheme { moves, awaited: saved.awaited.as_ref().map(awaited) }))
}

impl Capture for Intrigue {
    type Saved = save::Intrigue;

    fn capture(&self) -> save::Intrigue {
        let deception = |deception: &Deception| save::Deception {
            liar: deception.liar.capture(),
            lie: match &deception.lie {
                Lie::Fact(fact, value) => save::Lie::Fact(capture_statement(fact, *value)),
                Lie::Deed(name, things) => save::Lie::Deed((name.capture(), things.capture())),
            },
            time: deception.time.0,
            happening: deception.happening,
            breaches: deception.breaches.iter().map(|(norm, id)| (norm.capture(), *id)).collect(),
        };
        let pause = |pause: &SchemingPause| (pause.goal.capture(), pause.until.0, pause.searches);
        save::Intrigue {
            deceptions: self.deceptions.iter().map(deception).collect(),
            liars: self.liars.capture(),
            waited_for: self.waited_for.capture(),
            pauses: self.pauses.iter().map(pause).collect(),
        }
    }
}

impl Intrigue {
    pub fn restore(saved: &save::Intrigue, by: &Translation) -> Box<Self> {
        let deception = |saved: &save::Deception| {
            let lie = match &saved.lie {
                save::Lie::Fact(told) => {
                    restore_statement(told, by).map(|it| Lie::Fact(it.0, it.1))
                }
                save::Lie::Deed(deed) => by.reading(deed).map(|it| Lie::Deed(it.0, it.1)),
            };
            let breaches = restore_all(&saved.breaches, |&(norm, id)| Some((by.norm(norm)?, id)));
            let (liar, time) = (by.thing(saved.liar)?, Time(saved.time));
            Some(Deception { liar, lie: lie?, time, happening: saved.happening, breaches })
        };
        Box::new(Self {
            deceptions: restore_all(&saved.deceptions, deception),
            liars: restore_all(&saved.liars, |&(liar, until)| Some((by.thing(liar)?, Time(until)))),
            waited_for: restore_all(&saved.waited_for, |(motive, until)| {
                Some((restore_motive(motive, by)?, Time(*until)))
            }),
            pauses: restore_all(&saved.pauses, |&(goal, until, searches)| {
                Some(SchemingPause { goal: by.goal(goal)?, until: Time(until), searches })
            }),
        })
    }
}
