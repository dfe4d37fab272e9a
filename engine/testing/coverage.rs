//! What never fired in any test, and the need that most often stood in its way.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{BUILT_IN, Sources, Span};
use crate::logic::{Bindings, Evaluator, STOP, Unbound};
use crate::model::*;
use crate::project::Loaded;
use crate::sim::{Record, RecordKind, SetbackCause, Town};

/// How many choices of things are tried for one rule at one time.
const MAX_TRIES: usize = 5_000;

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

/// Which rules fired in one run, each by the span of its name, and what stopped the others.
#[derive(Default)]
pub struct Firings {
    fired: FxHashSet<Span>,
    /// How often each condition has stopped someone, or been found the first that could not hold.
    stops: FxHashMap<Span, u64>,
}

impl Firings {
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
            | RecordKind::Setback(_, SetbackCause::Unmet(reason)) => {
                *self.stops.entry(reason.need.span).or_default() += 1;
            }
            _ => {}
        }
    }

    /// A rule that nobody even tries is never recorded as stopped, so its conditions are tried here.
    pub fn sample(&mut self, town: &Town) {
        let can_hold = |truth: Evaluator, rule: &Rule, parts: &[&Expr]| {
            let parameters = rule.signature.parameters.iter().enumerate();
            let open: Vec<Unbound> = parameters
                .filter(|&(slot, _)| parts.iter().any(|part| part.mentions(slot)))
                .map(|(slot, parameter)| (slot, parameter.kind))
                .collect();
            let mut tries = MAX_TRIES;
            let bindings =
                &mut Bindings::from_elem(Value::NOTHING, rule.signature.parameters.len());
            truth.each_match(parts, &open, bindings, &mut tries, &mut |_| STOP).is_break()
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
            if let Some(index) = first {
                *self.stops.entry(conditions[index].1).or_default() += 1;
            }
        }
    }
}

/// One rule, over all the runs so far.
struct RuleCoverage {
    title: String,
    position: String,
    has_fired: bool,
    /// By the position and text of each condition.
    stops: BTreeMap<(String, String), u64>,
}

/// By file and offset, since scenes share files.
#[derive(Default)]
pub struct Coverage(BTreeMap<(String, u32), RuleCoverage>);

/// A rule that never fired.
pub struct Gap {
    pub title: String,
    pub position: String,
    pub obstacle: Option<Obstacle>,
}

/// The condition that most often stopped a rule.
pub struct Obstacle {
    pub position: String,
    pub text: String,
    pub count: u64,
}

fn on_one_line(sources: &Sources, span: Span) -> String {
    let text = sources.text(span.file).get(span.start as usize..span.end as usize);
    text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Coverage {
    pub(super) fn add(&mut self, loaded: &Loaded, firings: &Firings) {
        let sources = &loaded.sources;
        for rule in rules(&loaded.scenario.world.model) {
            let span = rule.signature.span;
            let path = sources.path(span.file);
            if path.starts_with(BUILT_IN) {
                continue;
            }
            let covered =
                self.0.entry((path.to_owned(), span.start)).or_insert_with(|| RuleCoverage {
                    title: format!("{} {}", rule.sort, rule.signature.name),
                    position: sources.position(span),
                    has_fired: false,
                    stops: BTreeMap::new(),
                });
            covered.has_fired |= firings.fired.contains(&span);
            if covered.has_fired {
                continue;
            }
            let mut conditions: Vec<Span> = rule.conditions.iter().map(|&(_, span)| span).collect();
            conditions.dedup();
            for condition in conditions {
                let Some(count) = firings.stops.get(&condition) else { continue };
                let key = (sources.position(condition), on_one_line(sources, condition));
                *covered.stops.entry(key).or_default() += count;
            }
        }
    }

    pub fn rules(&self) -> usize {
        self.0.len()
    }

    pub fn gaps(&self) -> Vec<Gap> {
        let gap = |rule: &RuleCoverage| Gap {
            title: rule.title.clone(),
            position: rule.position.clone(),
            obstacle: rule.stops.iter().max_by_key(|&(_, count)| count).map(
                |((position, text), &count)| Obstacle {
                    position: position.clone(),
                    text: text.clone(),
                    count,
                },
            ),
        };
        self.0.values().filter(|rule| !rule.has_fired).map(gap).collect()
    }
}
