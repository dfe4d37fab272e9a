//! Checks a KB's `test` against the scene that it is about.

use std::ops::Range;
use std::sync::Arc;

use super::{Blueprint, parse_moment};
use crate::base::{Millis, Number, Problem, Problems, Time, composed, parse_duration};
use crate::model::*;
use crate::sim::{Cue, Scenario};
use crate::syntax::testing::{self as tree, Rate};
use crate::syntax::tree::Name;

/// How many seeds a test with a rate has, unless it says.
const USUAL_SEEDS: u64 = 100;

pub struct Trial {
    pub title: String,
    /// In order of time.
    pub cues: Vec<Arc<Cue>>,
    pub end: Time,
    pub seeds: Range<u64>,
    pub expectations: Vec<Expectation>,
}

pub struct Expectation {
    pub line: Name,
    pub claim: Claim,
    pub rate: Rate,
}

pub enum Claim {
    Sequence(Vec<Pattern>),
    Count(Pattern, Number, Number),
    Finally(Expr),
    Always(Expr),
}

pub struct Pattern {
    /// As JSON has a happening's `type`.
    pub stage: &'static str,
    pub rule: Signature,
    /// For its first arguments. Each is a condition on variable 0.
    pub args: Vec<Expr>,
    /// The first argument, if that is one thing.
    pub subject: Option<EntityId>,
    pub times: Range<Time>,
}

/// For each sort of rule, what can happen to it. A bare name means the first.
const OF_ACTIONS: &[&str] =
    &["done", "action", "interrupted", "continued", "asked", "agreed", "refused", "setback"];
const OF_GOALS: &[&str] = &["achieved", "goal", "resumed", "dropped", "stuck"];

struct Reader<'a> {
    scenario: &'a Scenario,
    model: &'a Model,
    problems: &'a mut Problems,
    end: Time,
}

impl Trial {
    pub fn new(
        test: &tree::Test,
        blueprint: &Blueprint,
        scenario: &Scenario,
        problems: &mut Problems,
    ) -> Option<Self> {
        let duration: Option<Millis> =
            test.duration.as_ref().map_or(Some(blueprint.duration), |own| {
                parse_duration(&own.text).filter(|&own| own > 0).or_else(|| {
                    problems.fail(
                        own.span,
                        format!("`{}` is not a duration", own.text),
                        "write it like `30 minutes` or `2 days`",
                    )
                })
            });
        let end = scenario.start + duration?;
        for Name { text, span } in &test.placed {
            compile_question(&scenario.world.model, &*scenario.roster, text, *span, problems)?;
        }
        let mut reader = Reader { scenario, model: &scenario.world.model, problems, end };
        let cues: Vec<_> =
            test.deeds.iter().map(|own| reader.cue(own.0.as_ref(), &own.1)).collect();
        let expectations: Vec<_> =
            test.expectations.iter().map(|own| reader.expectation(own)).collect();
        let mut cues: Vec<Arc<Cue>> = cues.into_iter().collect::<Option<_>>()?;
        cues.sort_by_key(|own| own.time);
        let has_rate = test.expectations.iter().any(|own| own.rate != Rate::Every);
        let (first, count) =
            test.seeds.unwrap_or(if has_rate { (1, USUAL_SEEDS) } else { (blueprint.seed, 1) });
        let expectations = expectations.into_iter().collect::<Option<_>>()?;
        Some(Self {
            title: test.title.text.clone(),
            cues,
            end,
            seeds: first..first.saturating_add(count),
            expectations,
        })
    }
}

impl Reader<'_> {
    fn moment(&mut self, moment: &Name, may_be_end: bool) -> Option<Time> {
        match parse_moment(&moment.text, self.scenario.start) {
            Some(time) if time < self.end || (may_be_end && time == self.end) => Some(time),
            Some(_) => self.problems.fail(
                moment.span,
                "this moment is outside the test",
                format!("it runs from {} to {}", self.scenario.start, self.end),
            ),
            None => self.problems.fail(
                moment.span,
                "this is not a moment of the scene",
                "write `18:00`, `tuesday 09:00` or `day 2 09:00`",
            ),
        }
    }

    fn cue(&mut self, moment: Option<&Name>, Name { text, span }: &Name) -> Option<Arc<Cue>> {
        let change =
            compile_scene_change(self.model, &*self.scenario.roster, text, *span, self.problems)?;
        let time = moment.map_or(Some(self.scenario.start), |own| self.moment(own, true))?;
        Some(Arc::new(Cue {
            time,
            moment: String::new(),
            change,
            text: text.clone(),
            says: None,
            span: None,
        }))
    }

    fn condition(&mut self, Name { text, span }: &Name) -> Option<Expr> {
        let expr =
            compile_question(self.model, &*self.scenario.roster, text, *span, self.problems)?;
        if expr.ty != Type::Truth {
            return self.problems.fail(
                *span,
                "this is not a condition",
                format!("it is {}; compare it with something", self.model.describe(expr.ty)),
            );
        }
        Some(expr)
    }

    fn expectation(&mut self, own: &tree::Expectation) -> Option<Expectation> {
        let claim = match &own.claim {
            tree::Claim::Sequence(patterns) => Claim::Sequence(
                patterns.iter().map(|own| self.pattern(own)).collect::<Option<_>>()?,
            ),
            tree::Claim::Count(pattern, least, most) => {
                Claim::Count(self.pattern(pattern)?, *least, *most)
            }
            tree::Claim::Finally(condition) => Claim::Finally(self.condition(condition)?),
            tree::Claim::Always(condition) => Claim::Always(self.condition(condition)?),
        };
        Some(Expectation { line: own.line.clone(), claim, rate: own.rate })
    }

    fn rule(&mut self, name: &Name, stage: Option<&Name>) -> Option<(&'static str, Signature)> {
        let model = self.model;
        let task = model.names.tasks.get(&name.text).map(|task| {
            let stages: &[&str] = match task {
                Task::Event(_) => &["event", "setback"],
                Task::Action(id) if model[id].occasion.is_some() => &["occasion", "over"],
                Task::Action(id) if model[id].is_mishap() => &["mishap"],
                Task::Action(_) => OF_ACTIONS,
            };
            (stages, model.signature(task).clone())
        });
        let goal = model.names.goals.get(&name.text).map(|own| {
            (
                OF_GOALS,
                Signature {
                    parameters: model[own].given().to_vec(),
                    ..model[own].signature.clone()
                },
            )
        });
        let norm = model
            .norms
            .iter()
            .find(|own| own.signature.name == name.text)
            .map(|own| (&["breach", "offended"][..], own.signature.clone()));
        let rules: Vec<_> = [task, goal, norm].into_iter().flatten().collect();
        let stages =
            || rules.iter().flat_map(|own| own.0.iter().map(move |&stage| (stage, &own.1)));
        let problem =
            match (stage, stages().find(|own| stage.is_none_or(|wanted| wanted.text == own.0))) {
                (_, Some((stage, rule))) => return Some((stage, rule.clone())),
                (Some(stage), _) if !rules.is_empty() => Problem::unknown(
                    stage.span,
                    format!("`{}` is not said of `{}`", stage.text, name.text),
                    &stage.text,
                    stages().map(|own| own.0),
                    "",
                ),
                _ => {
                    let known = model
                        .names
                        .tasks
                        .names()
                        .chain(model.names.goals.names())
                        .chain(model.norms.iter().map(|own| &*own.signature.name));
                    Problem::unknown(
                        name.span,
                        format!("there is no action, goal or norm called `{}`", name.text),
                        &name.text,
                        known,
                        "check which files the scene uses",
                    )
                }
            };
        self.problems.push(problem);
        None
    }

    fn argument(&mut self, arg: &Name, wanted: &Parameter) -> Option<(Expr, Option<EntityId>)> {
        let (model, name, own) =
            (self.model, composed(&arg.text), Expr::variable(0, Type::Thing(wanted.kind)));
        let thing = self.scenario.roster.find(&name);
        let (kind, test) = match (
            thing,
            model.names.kinds.get(&name),
            model.groups.iter().find(|own| own.name == name),
        ) {
            _ if name == "_" => (wanted.kind, Expr::all([])),
            (Some(thing), ..) => {
                (thing.kind(), Expr::same(own, Expr::constant(thing, Type::Thing(thing.kind()))))
            }
            (_, Some(kind), _) => (kind, Expr::test(Op::IsKind(kind), vec![own])),
            (.., Some(group)) => (model.core.agent, group.members.clone()),
            _ => {
                let known = self
                    .scenario
                    .roster
                    .names()
                    .into_iter()
                    .chain(model.names.kinds.names())
                    .chain(model.groups.iter().map(|own| &*own.name));
                self.problems.push(Problem::unknown(
                    arg.span,
                    format!("`{name}` is no thing, kind or group"),
                    &name,
                    known,
                    "write `_` for anything",
                ));
                return None;
            }
        };
        if !(model.is_a(kind, wanted.kind) || (thing.is_none() && model.overlap(kind, wanted.kind)))
        {
            let [wanted_kind, kind] =
                [wanted.kind, kind].map(|own| model.describe(Type::Thing(own)));
            return self.problems.fail(
                arg.span,
                format!("`{}` is always {wanted_kind}", wanted.name),
                format!("`{name}` is {kind}, so this could never match"),
            );
        }
        Some((test, thing))
    }

    fn pattern(&mut self, pattern: &tree::Pattern) -> Option<Pattern> {
        let (stage, rule) = self.rule(&pattern.name, pattern.stage.as_ref())?;
        if let Some(extra) = pattern.args.get(rule.parameters.len()) {
            let names: Vec<&str> = rule.parameters.iter().map(|own| &*own.name).collect();
            return self.problems.fail(
                extra.span,
                "this is one thing too many",
                format!("it is `{}({})`", rule.name, names.join(", ")),
            );
        }
        let args = pattern
            .args
            .iter()
            .zip(&rule.parameters)
            .map(|(arg, wanted)| self.argument(arg, wanted));
        let (args, things): (Vec<_>, Vec<_>) =
            args.collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let mut times = self.scenario.start..Time::NEVER;
        for (is_before, moment) in &pattern.limits {
            *(if *is_before { &mut times.end } else { &mut times.start }) =
                self.moment(moment, *is_before)?;
        }
        if times.is_empty() {
            return self.problems.fail(pattern.limits.last()?.1.span, "there is no such time", "a moment is the first of its kind from the start on; for a later one, write `day 2 09:00`");
        }
        Some(Pattern { stage, subject: things.first().copied().flatten(), rule, args, times })
    }
}
