//! Looking at a resident's plan.

use std::fmt;

use super::{Diagnostic, Moment, Simulation, refusal, unknown};
use crate::base::{DAY, Millis};
use crate::logic::{Bindings, Facts, GO_ON, STOP, Unbound};
use crate::model::{EntityId, SceneChange, SceneNames, Values, compile_scene_change};
use crate::narrate::Narrator;
use crate::planner::{self, Work};
use crate::sim::Deliberation;

/// How long a run goes on in wait for a resident's next decision.
const LONGEST_WAIT: Millis = 7 * DAY;

/// How a search for a plan ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[non_exhaustive]
pub struct PlannedStep {
    /// The KB's name for the action.
    pub name: String,
    /// Its arguments, the agent first. One that an earlier step will create reads `new Kind`.
    pub args: Vec<String>,
}

/// A resident's plan for a goal, or why it has none. It displays as a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// The plan's actions, in order.
    pub steps: Vec<PlannedStep>,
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

impl Simulation {
    /// Runs on until an agent next plans, and gives that decision. What happens on the way is not
    /// told. With no agent, it is the one to whom the timeline next gives a goal at this instant,
    /// or else the scene's first.
    ///
    /// # Errors
    ///
    /// If there is no such agent, or it plans nothing for a week.
    pub fn next_decision(&mut self, agent: Option<&str>) -> Result<Decision, Diagnostic> {
        let (agent, end) = (self.agent(agent)?, self.town.now + LONGEST_WAIT);
        self.town.observed = Some((agent, None));
        while matches!(self.town.observed, Some((_, None))) && self.town.step(end) {
            self.keep_journal();
            self.town.records.clear();
        }
        self.untold.clear();
        self.worded.clear();
        let deliberation = self.town.observed.take().and_then(|observed| observed.1);
        deliberation.map(|deliberation| self.decision(&deliberation)).ok_or_else(|| {
            let who = Narrator::new(&self.town.scenario).id(agent);
            refusal(
                format!("no goal arises for {who}"),
                "give a goal a `when`, put one in the timeline, or name one",
            )
        })
    }

    /// What an agent would plan for a goal now, whether or not the goal has arisen. The goal's
    /// other parameters are the first distinct things that its `when` allows, unless they are
    /// written out, as in `lend(ann, atlas, ben)`.
    ///
    /// # Errors
    ///
    /// If there is no such agent or goal, or the goal is not one for that agent.
    pub fn suppose(&mut self, agent: Option<&str>, goal: &str) -> Result<Decision, Diagnostic> {
        let (agent, model) = (self.agent(agent)?, self.town.model.clone());
        self.town.take_due_cues();
        self.collect();
        if goal.contains('(') {
            return self.suppose_call(goal);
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
        let truth = self.town.world.evaluator(self.town.now).seen_by(agent);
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
        let deliberation = args.and_then(|args| self.town.suppose(id, args)).ok_or_else(|| {
            let who = Narrator::new(&self.town.scenario).id(agent);
            let kinds: Vec<String> =
                parameters.iter().map(|p| format!("{}: {}", p.name, model[p.kind].name)).collect();
            refusal(
                format!("{who} cannot have the goal `{goal}` now"),
                &format!("it is `{goal}({})`", kinds.join(", ")),
            )
        })?;
        Ok(self.decision(&deliberation))
    }

    /// One whole search of the first agent's for each call, which gives the length of its plan.
    /// It is for benchmarks, and no part of the API.
    #[doc(hidden)]
    pub fn bare_planner(&self, goal: &str) -> Result<impl Fn() -> usize, Diagnostic> {
        let (args, goals) = ([self.agent(None)?.into()], &self.town.model.names.goals);
        let id = goals.get(goal).filter(|&id| self.town.model[id].given().len() == 1);
        let id = id.ok_or_else(|| unknown("goal", goal, goals.names(), "declare it"))?;
        Ok(move || {
            self.town.search(id, &args).and_then(Result::ok).map_or(0, |plan| plan.steps.len())
        })
    }

    fn suppose_call(&mut self, call: &str) -> Result<Decision, Diagnostic> {
        let town = &self.town;
        let change = super::compile_line(call, |span, problems| {
            compile_scene_change(&town.model, &*town.scenario.roster, call, span, problems)
        })?;
        let deliberation = match change {
            SceneChange::Pursue(goal, args) => town
                .arguments(&town.model[goal].signature, &args)
                .and_then(|args| self.town.suppose(goal, args)),
            _ => None,
        };
        let deliberation = deliberation.ok_or_else(|| {
            refusal(
                format!("nobody can have the goal `{call}` now"),
                "name a goal, and things that are still there",
            )
        })?;
        Ok(self.decision(&deliberation))
    }

    /// Lets the search for a decision go on until the alarm is raised, and no longer.
    pub(crate) fn search_until(&mut self, alarm: &'static std::sync::atomic::AtomicBool) {
        self.town.spare_budget = planner::Budget::until_cancelled(alarm);
    }

    /// Checks a name that a user gave for an agent.
    pub(crate) fn agent_id(&self, name: &str) -> Result<String, Diagnostic> {
        Ok(Narrator::new(&self.town.scenario).id(self.agent(Some(name))?))
    }

    pub(crate) fn agent(&self, name: Option<&str>) -> Result<EntityId, Diagnostic> {
        let (town, scenario) = (&self.town, &self.town.scenario);
        let is_agent = |&thing: &EntityId| town.model.is_agent(thing) && town.world.exists(thing);
        let agents: Vec<EntityId> = scenario.roster.firsts().into_iter().filter(is_agent).collect();
        let Some(name) = name else {
            let asked =
                scenario.cues.iter().filter(|cue| cue.time == town.now).find_map(|cue| match &cue
                    .change
                {
                    SceneChange::Pursue(_, args) => {
                        town.world.evaluator(town.now).entity(&args[0], &mut Bindings::new())
                    }
                    _ => None,
                });
            return asked.or(agents.first().copied()).ok_or_else(|| {
                refusal("this scene has no agents".to_owned(), "add one under `things`")
            });
        };
        let wanted = crate::base::composed(name);
        // The story calls `lodgers_1` Pavel, so that is what a reader will type.
        let is_called_so = |&agent: &EntityId| {
            let names =
                [Narrator::new(scenario), self.narrator()].map(|narrator| narrator.noun(agent));
            names.iter().any(|name| name.to_lowercase() == wanted.to_lowercase())
        };
        let by_story_name = || town.world.entities(town.model.core.agent).find(is_called_so);
        scenario.roster.find(&wanted).filter(is_agent).or_else(by_story_name).ok_or_else(|| {
            let known: Vec<String> =
                agents.iter().map(|&agent| Narrator::new(scenario).id(agent)).collect();
            unknown(
                "agent",
                name,
                known.iter().map(String::as_str),
                "use a name from the scene's `things` or `crowds`",
            )
        })
    }

    fn decision(&self, deliberation: &Deliberation) -> Decision {
        let (narrator, model) = (Narrator::new(&self.town.scenario), &self.town.model);
        let (verdict, nodes, steps) = match &deliberation.outcome {
            Some(Ok(plan)) => (Verdict::Found, plan.nodes, &plan.steps[..]),
            Some(Err(failure)) if failure.verdict == planner::Verdict::OutOfBudget => {
                (Verdict::OutOfBudget, failure.nodes, &[][..])
            }
            Some(Err(failure)) => (Verdict::Impossible, failure.nodes, &[][..]),
            None => (Verdict::Impossible, 0, &[][..]),
        };
        let action = |step: &planner::Step| match step.work {
            Work::Action(id) => Some(PlannedStep {
                name: model[id].signature.name.clone(),
                args: narrator.ids(&step.args),
            }),
            Work::Method(..) => None,
        };
        let writer =
            super::ipc::Writer { model, narrator, originals: &self.project.0.blueprint.originals };
        Decision {
            ipc: match model[deliberation.goal].steps[..] {
                [] => writer.actions(steps),
                _ => writer.hierarchy(steps),
            },
            time: Moment(deliberation.time),
            agent: narrator.ids(&deliberation.given[..1]).concat(),
            goal: model[deliberation.goal].signature.name.clone(),
            verdict,
            steps: steps.iter().filter_map(action).collect(),
            unmet: deliberation
                .reasons
                .iter()
                .filter_map(|chain| Some(narrator.shortfall(chain.last()?)))
                .collect(),
            nodes,
            is_beyond_resident: deliberation.beyond_everyday,
            tree: narrator.deliberation(deliberation, &self.project.0.sources),
        }
    }
}
