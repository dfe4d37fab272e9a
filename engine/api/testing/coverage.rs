//! What never fired in any test, and the need that most often stood in its way.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::Span;
use crate::logic::{Bindings, Evaluator, STOP, Unbound};
use crate::model::*;
use crate::project::{BUILT_IN, Loaded};
use crate::sim::{Record, RecordKind, Town, Why};

/// How many choices of things are tried for one rule at one time.
const LOOKS: usize = 5_000;

struct Rule<'m> {
    sort: &'static str,
    signature: &'m Signature,
    conditions: Vec<(&'m Expr, Span)>,
}

fn rules(model: &Model) -> impl Iterator<Item = Rule<'_>> {
    fn of_needs(needs: &[Need]) -> Vec<(&Expr, Span)> {
        needs.iter().map(|need| (&need.condition, need.span)).collect()
    }
    let goals = model.goals.iter().map(|goal| {
        let when =
            goal.when.iter().flat_map(|when| when.conjuncts()).zip(goal.when_spans.iter().copied());
        Rule { sort: "goal", signature: &goal.signature, conditions: when.collect() }
    });
    let actions = model.actions.iter().map(|action| {
        let sort = if action.occasion.is_some() {
            "occasion"
        } else if action.is_mishap() {
            "mishap"
        } else {
            "action"
        };
        Rule { sort, signature: &action.signature, conditions: of_needs(&action.needs) }
    });
    let events = model.events.iter().map(|event| Rule {
        sort: "event",
        signature: &event.signature,
        conditions: Vec::new(),
    });
    let norms = model.norms.iter().map(|norm| Rule {
        sort: "breach of",
        signature: &norm.signature,
        conditions: Vec::new(),
    });
    goals.chain(actions).chain(events).chain(norms)
}

/// What one run has shown. A rule goes by the span of its name.
#[derive(Default)]
pub(super) struct Sighted {
    fired: FxHashSet<Span>,
    /// How often each condition has stopped someone, or been found the first that could not hold.
    stops: FxHashMap<Span, u64>,
}

impl Sighted {
    pub fn note(&mut self, record: &Record, model: &Model) {
        match &record.kind {
            RecordKind::Goal(_)
            | RecordKind::Done(_)
            | RecordKind::Event(_)
            | RecordKind::Mishap(_)
            | RecordKind::Occasion(_)
            | RecordKind::Breach(_) => {
                self.fired.extend(record.kind.signature(model).map(|signature| signature.span));
            }
            RecordKind::Stuck(_, Some(reason))
            | RecordKind::Refused(_, Some(reason))
            | RecordKind::Setback(_, Why::Unmet(reason)) => {
                *self.stops.entry(reason.need.span).or_default() += 1;
            }
            _ => {}
        }
    }

    /// A rule that nobody even tries is never recorded as stopped, so its conditions are tried here.
    pub fn sample(&mut self, town: &Town) {
        let can_hold = |truth: Evaluator, rule: &Rule, parts: &[&Expr]| {
            let variables = rule
                .signature
                .parameters
                .iter()
                .enumerate()
                .filter(|numbered| parts.iter().any(|part| part.mentions(numbered.0)));
            let (open, mut looks): (Vec<Unbound>, _) =
                (variables.map(|numbered| (numbered.0, numbered.1.kind)).collect(), LOOKS);
            let bindings =
                &mut Bindings::from_elem(Value::NOTHING, rule.signature.parameters.len());
            truth.each_match(parts, &open, bindings, &mut looks, &mut |_| STOP).is_break()
        };
        for rule in rules(&town.model).filter(|rule| !self.fired.contains(&rule.signature.span)) {
            // Anyone can walk to where they need to be.
            let conditions: Vec<_> = rule
                .conditions
                .iter()
                .filter(|condition| rule.sort != "action" || condition.0.op != Op::At)
                .collect();
            let parts: Vec<&Expr> = conditions.iter().map(|condition| condition.0).collect();
            let first = town.with_truth(|truth| {
                (0..parts.len()).find(|&last| !can_hold(truth, &rule, &parts[..=last]))
            });
            first
                .into_iter()
                .for_each(|index| *self.stops.entry(conditions[index].1).or_default() += 1);
        }
    }
}

#[derive(Default)]
struct Entry {
    title: String,
    has_fired: bool,
    /// By position and text.
    stops: BTreeMap<(String, String), u64>,
}

/// By file and offset, since scenes share files.
#[derive(Default)]
pub(crate) struct Coverage(BTreeMap<(String, u32), (String, Entry)>);

pub(crate) struct Gap {
    pub title: String,
    pub position: String,
    /// The position and text of a condition, and how often it was in the way.
    pub obstacle: Option<(String, String, u64)>,
}

impl Coverage {
    pub(super) fn add(&mut self, loaded: &Loaded, sighted: &Sighted) {
        let sources = &loaded.sources;
        for rule in rules(&loaded.scenario.world.model)
            .filter(|rule| !sources.path(rule.signature.span.file).starts_with(BUILT_IN))
        {
            let span = rule.signature.span;
            let new = || {
                (
                    sources.position(span),
                    Entry {
                        title: format!("{} {}", rule.sort, rule.signature.name),
                        ..Entry::default()
                    },
                )
            };
            let entry = &mut self
                .0
                .entry((sources.path(span.file).to_owned(), span.start))
                .or_insert_with(new)
                .1;
            entry.has_fired |= sighted.fired.contains(&span);
            let mut spans: Vec<Span> = rule
                .conditions
                .iter()
                .map(|condition| condition.1)
                .filter(|_| !entry.has_fired)
                .collect();
            spans.dedup();
            for (condition, count) in spans
                .into_iter()
                .filter_map(|condition| Some((condition, sighted.stops.get(&condition)?)))
            {
                let text = sources
                    .text(condition.file)
                    .get(condition.start as usize..condition.end as usize)
                    .unwrap_or_default();
                *entry
                    .stops
                    .entry((
                        sources.position(condition),
                        text.split_whitespace().collect::<Vec<_>>().join(" "),
                    ))
                    .or_default() += count;
            }
        }
    }

    pub fn rules(&self) -> usize {
        self.0.len()
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let gap = |(position, entry): &(String, Entry)| Gap {
            title: entry.title.clone(),
            position: position.clone(),
            obstacle: entry
                .stops
                .iter()
                .max_by_key(|stop| stop.1)
                .map(|(at, count)| (at.0.clone(), at.1.clone(), *count)),
        };
        self.0.values().filter(|listed| !listed.1.has_fired).map(gap).collect()
    }
}
