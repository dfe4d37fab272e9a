//! A resident's plan: the next that it makes, or the one that it would make for some goal.

use std::fmt;

use crate::base::{DAY, Diagnostic, Millis};
use crate::logic::{Bindings, GO_ON, STOP, Unbound};
use crate::model::{SceneChange, Signature, Value, Values, compile_scene_change};
use crate::narrate::Narrator;
use crate::planner::{self, Move};
use crate::run::{Run, compile_line, refusal, unknown};
use crate::sim::ShownDecision;
use crate::story::Moment;

/// How long a run goes on in wait for a resident's next decision.
const LONGEST_WAIT: Millis = 7 * DAY;

/// How a search for a plan ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Verdict {
    /// There is a plan.
    Found,
    /// By what the agent believes, nothing that it may do gets there.
    Impossible,
    /// The search stopped at a limit, so there may be a plan.
    OutOfBudget,
}

/// One action of a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PlannedStep {
    /// The KB's name for the action.
    pub name: String,
    /// Its arguments, the agent first. One that an earlier step will create reads `new Kind`.
    pub args: Vec<String>,
    /// For a step that another is expected to take of their own accord, the goal that it serves.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub motive: Option<Motive>,
}

/// A goal that someone is expected to have.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Motive {
    /// The KB's name for it.
    pub goal: String,
    /// Its arguments, its holder first.
    pub args: Vec<String>,
}

impl PlannedStep {
    pub(super) fn new(narrator: Narrator, rule: &Signature, args: &[Value]) -> Self {
        Self { name: rule.name.clone(), args: narrator.ids(args), motive: None }
    }
}

/// A resident's plan for a goal, or why it has none. It displays as a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Decision {
    /// When it was made.
    pub time: Moment,
    /// Who made it.
    pub agent: String,
    /// The KB's name for the goal.
    pub goal: String,
    /// Whether there is a plan.
    pub verdict: Verdict,
    /// The plan's actions, in order, with any that it counts on others to take.
    pub steps: Vec<PlannedStep>,
    /// If it works through others, how, in English sentences.
    #[cfg_attr(feature = "serde", serde(default))]
    pub scheme: Vec<String>,
    /// If there is no plan, the need at the end of each line of search.
    pub unmet: Vec<String>,
    /// How many nodes the search took.
    pub nodes: usize,
    /// The search went further than a resident's does, so in a run the goal would be stuck.
    pub is_beyond_resident: bool,
    tree: String,
    pub(crate) ipc: String,
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.tree)
    }
}

/// Runs on until the agent next plans.
pub fn next_decision(run: &mut Run, agent: Option<&str>) -> Result<Decision, Diagnostic> {
    let (agent, end) = (run.agent_or_usual(agent)?, run.town.now + LONGEST_WAIT);
    run.town.observers.await_decision(agent);
    run.skip_until(end, |town| !town.observers.awaits_decision_of(agent));
    let shown = run.town.observers.take_decision();
    shown.map(|shown| decision(run, &shown)).ok_or_else(|| {
        let who = Narrator::new(&run.town.scenario).id(agent);
        refusal(
            format!("no goal arises for {who}"),
            "give a goal a `when`, put one in the timeline, or name one",
        )
    })
}

/// `goal` is a name, or a call with its things written out.
pub fn suppose(run: &mut Run, agent: Option<&str>, goal: &str) -> Result<Decision, Diagnostic> {
    let (agent, model) = (run.agent_or_usual(agent)?, run.town.model.clone());
    run.town.take_due_cues();
    run.collect();
    if goal.contains('(') {
        return suppose_call(run, goal);
    }
    let id = model
        .names
        .goals
        .get(&crate::base::composed(goal))
        .ok_or_else(|| unknown("goal", goal, model.names.goals.names(), "declare it"))?;
    let parameters = &model[id].signature.parameters;

    let open: Vec<Unbound> = parameters
        .iter()
        .enumerate()
        .skip(1)
        .map(|(slot, parameter)| (slot, parameter.kind))
        .collect();
    let when: Vec<_> = model[id]
        .when
        .iter()
        .flat_map(|when| when.conjuncts())
        .filter(|part| part.free > 1)
        .collect();
    let mut args = None;
    let truth = run.town.world.evaluator(run.town.now).seen_by(agent);
    let _ = truth.each_match(
        &when,
        &open,
        &mut Bindings::from_slice(&[agent.into()]),
        &mut { usize::MAX },
        &mut |bindings| {
            let found = &bindings[..parameters.len()];
            if (1..found.len()).any(|index| found[..index].contains(&found[index])) {
                return GO_ON;
            }
            args = Some(Values::from_slice(found));
            STOP
        },
    );
    let args = args.filter(|_| model.is_a(agent.kind(), parameters[0].kind));
    let shown = args.and_then(|args| run.town.suppose(id, args)).ok_or_else(|| {
        let who = Narrator::new(&run.town.scenario).id(agent);
        let kinds: Vec<String> = parameters
            .iter()
            .map(|parameter| format!("{}: {}", parameter.name, model[parameter.kind].name))
            .collect();
        refusal(
            format!("{who} cannot have the goal `{goal}` now"),
            &format!("it is `{goal}({})`", kinds.join(", ")),
        )
    })?;
    Ok(decision(run, &shown))
}

/// Each call makes one whole search, and gives the length of its plan.
pub fn bare_planner<'r>(
    run: &'r Run,
    goal: &str,
) -> Result<impl Fn() -> usize + use<'r>, Diagnostic> {
    let (args, goals) = ([run.usual_agent()?.into()], &run.town.model.names.goals);
    let id = goals.get(goal).filter(|&id| run.town.model[id].given().len() == 1);
    let id = id.ok_or_else(|| unknown("goal", goal, goals.names(), "declare it"))?;
    Ok(move || run.town.search(id, &args).and_then(Result::ok).map_or(0, |plan| plan.steps.len()))
}

fn suppose_call(run: &mut Run, call: &str) -> Result<Decision, Diagnostic> {
    let town = &run.town;
    let change = compile_line(call, |span, problems| {
        compile_scene_change(&town.model, &*town.scenario.roster, call, span, problems)
    })?;
    let shown = match change {
        SceneChange::Pursue(goal, args) => town
            .arguments(&town.model[goal].signature, &args)
            .and_then(|args| run.town.suppose(goal, args)),
        _ => None,
    };
    let shown = shown.ok_or_else(|| {
        refusal(
            format!("nobody can have the goal `{call}` now"),
            "name a goal, and things that are still there",
        )
    })?;
    Ok(decision(run, &shown))
}

/// Lets the search for a decision go on until the alarm is raised, and no longer.
pub fn search_until(run: &mut Run, alarm: &'static std::sync::atomic::AtomicBool) {
    run.town.observers.set_spare_budget(planner::Budget::until_cancelled(alarm));
}

fn decision(run: &Run, shown: &ShownDecision) -> Decision {
    let (narrator, model) = (Narrator::new(&run.town.scenario), &run.town.model);
    let (verdict, nodes, steps) = match &shown.outcome {
        Some(Ok(plan)) => (Verdict::Found, plan.nodes, &plan.steps[..]),
        Some(Err(failure)) if failure.verdict == planner::Verdict::OutOfBudget => {
            (Verdict::OutOfBudget, failure.nodes, &[][..])
        }
        Some(Err(failure)) => (Verdict::Impossible, failure.nodes, &[][..]),
        None => (Verdict::Impossible, 0, &[][..]),
    };
    let action = |step: &planner::Step| {
        Some(PlannedStep::new(narrator, &model[step.action()?].signature, &step.args))
    };
    let scheme = shown.outcome.as_ref().and_then(|found| found.as_ref().ok()?.scheme.as_deref());
    let motive = |planner::Motive { goal, args }: &planner::Motive| Motive {
        goal: model[*goal].signature.name.clone(),
        args: narrator.ids(args),
    };
    let later =
        scheme.iter().flat_map(|scheme| scheme.later_moves()).map(|step: &Move| PlannedStep {
            motive: step.motive.as_ref().map(motive),
            ..PlannedStep::new(narrator, &model[step.action].signature, &step.args)
        });
    let who = shown.given[0].entity().map(|agent| narrator.noun(agent)).unwrap_or_default();
    let writer = super::ipc::Writer { model, narrator, originals: &run.loaded.blueprint.originals };
    Decision {
        ipc: match model[shown.goal].steps[..] {
            [] => writer.actions(steps),
            _ => writer.hierarchy(steps),
        },
        time: Moment(shown.time),
        agent: narrator.ids(&shown.given[..1]).concat(),
        goal: model[shown.goal].signature.name.clone(),
        verdict,
        steps: steps.iter().filter_map(action).chain(later).collect(),
        scheme: scheme.map(|scheme| narrator.scheme_in_words(scheme, &who)).unwrap_or_default(),
        unmet: shown
            .reasons
            .iter()
            .filter_map(|chain| Some(narrator.shortfall(chain.last()?)))
            .collect(),
        nodes,
        is_beyond_resident: shown.beyond_everyday,
        tree: narrator.decision(shown, &run.loaded.sources),
    }
}
