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
        needs.iter().map(|own| (&own.condition, own.span)).collect()
    }
    let goals = model.goals.iter().map(|own| {
        let when =
            own.when.iter().flat_map(|own| own.conjuncts()).zip(own.when_spans.iter().copied());
        Rule { sort: "goal", signature: &own.signature, conditions: when.collect() }
    });
    let actions = model.actions.iter().map(|own| {
        let sort = if own.occasion.is_some() {
            "occasion"
        } else if own.is_mishap() {
            "mishap"
        } else {
            "action"
        };
        Rule { sort, signature: &own.signature, conditions: of_needs(&own.needs) }
    });
    let events = model.events.iter().map(|own| Rule {
        sort: "event",
        signature: &own.signature,
        conditions: Vec::new(),
    });
    let norms = model.norms.iter().map(|own| Rule {
        sort: "breach of",
        signature: &own.signature,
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
                self.fired.extend(record.kind.signature(model).map(|own| own.span));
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
                .filter(|own| parts.iter().any(|part| part.mentions(own.0)));
            let (open, mut looks): (Vec<Unbound>, _) =
                (variables.map(|own| (own.0, own.1.kind)).collect(), LOOKS);
            let bindings =
                &mut Bindings::from_elem(Value::NOTHING, rule.signature.parameters.len());
            truth.each_match(parts, &open, bindings, &mut looks, &mut |_| STOP).is_break()
        };
        for rule in rules(&town.model).filter(|own| !self.fired.contains(&own.signature.span)) {
            // Anyone can walk to where they need to be.
            let conditions: Vec<_> = rule
                .conditions
                .iter()
                .filter(|own| rule.sort != "action" || own.0.op != Op::At)
                .collect();
            let parts: Vec<&Expr> = conditions.iter().map(|own| own.0).collect();
            let first = town.with_truth(|truth| {
                (0..parts.len()).find(|&own| !can_hold(truth, &rule, &parts[..=own]))
            });
            first
                .into_iter()
                .for_each(|own| *self.stops.entry(conditions[own].1).or_default() += 1);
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
            .filter(|own| !sources.path(own.signature.span.file).starts_with(BUILT_IN))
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
            let mut spans: Vec<Span> =
                rule.conditions.iter().map(|own| own.1).filter(|_| !entry.has_fired).collect();
            spans.dedup();
            for (own, count) in
                spans.into_iter().filter_map(|own| Some((own, sighted.stops.get(&own)?)))
            {
                let text = sources
                    .text(own.file)
                    .get(own.start as usize..own.end as usize)
                    .unwrap_or_default();
                *entry
                    .stops
                    .entry((
                        sources.position(own),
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
        let gap = |(position, own): &(String, Entry)| Gap {
            title: own.title.clone(),
            position: position.clone(),
            obstacle: own
                .stops
                .iter()
                .max_by_key(|own| own.1)
                .map(|(at, count)| (at.0.clone(), at.1.clone(), *count)),
        };
        self.0.values().filter(|own| !own.1.has_fired).map(gap).collect()
    }
}
