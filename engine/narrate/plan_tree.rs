//! Draws a plan as a tree of what serves what, or a failure as a tree of unmet needs.

use std::fmt::Write;

use super::{Narrator, capitalised};
use crate::base::{Sources, WEEKDAYS, describe_duration};
use crate::model::{GoalId, Need, Value};
use crate::planner::{Failure, Motive, Plan, Scheme, Verdict, Work};
use crate::sim::{Rebuff, ShownDecision};

/// Deeper steps are drawn level with each other, or a long loop's tree would grow with its square.
const MAX_DEPTH: usize = 40;

/// Each entry's label and children. Entry 0 is the root.
struct Tree(Vec<(String, Vec<usize>)>);

impl Tree {
    fn add(&mut self, parent: usize, label: String) -> usize {
        let next = self.0.len();
        self.0.push((label, Vec::new()));
        self.0[parent].1.push(next);
        next
    }

    /// The child with this label, made if there is none.
    fn branch(&mut self, parent: usize, label: String) -> usize {
        let known = self.0[parent].1.iter().copied().find(|&child| self.0[child].0 == label);
        known.unwrap_or_else(|| self.add(parent, label))
    }

    fn draw(&self) -> String {
        let mut text = String::new();
        let mut pending = vec![(0, 0, String::new(), String::new())];
        while let Some((node, depth, connector, indent)) = pending.pop() {
            let (label, children) = &self.0[node];
            let _ = writeln!(text, "{connector}{label}");
            for (from_last, &child) in children.iter().rev().enumerate() {
                let (connector, bar) = match from_last {
                    _ if depth >= MAX_DEPTH => ("… ", ""),
                    0 => ("└─ ", "   "),
                    _ => ("├─ ", "│  "),
                };
                pending.push((
                    child,
                    depth + 1,
                    format!("{indent}{connector}"),
                    format!("{indent}{bar}"),
                ));
            }
        }
        text
    }
}

/// What a step is in the plan for: a need of a later step, or with no step, a want of the goal.
#[derive(Clone, Copy)]
struct Purpose {
    step: Option<usize>,
    need: usize,
}

impl Narrator<'_> {
    pub fn decision(&self, shown: &ShownDecision, sources: &Sources) -> String {
        let ShownDecision { time, given, .. } = shown;
        let goal = &self.model[shown.goal];
        let who = given[0].entity().map(|agent| self.noun(agent)).unwrap_or_default();
        let mut text = format!("{} {time}. ", capitalised(WEEKDAYS[time.weekday()]));
        let mut tree = self.tree_for(shown.goal, given);
        let _ = match &shown.outcome {
            Some(Ok(plan)) => {
                let count = self.draw_plan(plan, shown.goal, given, &mut tree);
                let (steps, cost) =
                    (if count == 1 { "step" } else { "steps" }, describe_duration(plan.cost));
                write!(
                    text,
                    "{who} has a plan of {count} {steps}, which costs about {cost}. It took {} nodes.",
                    plan.nodes
                )
            }
            Some(Err(failure)) => {
                self.draw_failure(failure, shown, sources, &mut tree);
                match failure.verdict {
                    Verdict::Impossible if failure.no_scheme.is_some() => {
                        write!(
                            text,
                            "{who} has no plan, and by what {who} believes cannot do it alone."
                        )
                    }
                    Verdict::Impossible => {
                        write!(text, "{who} has no plan, and by what {who} believes there is none.")
                    }
                    Verdict::OutOfBudget => write!(
                        text,
                        "{who} has no plan after {} nodes, though there may be one.",
                        failure.nodes
                    ),
                }
            }
            None => {
                let sought = goal.seeks.map_or("", |affordance| &self.model[affordance]);
                write!(text, "{who} has no plan, because nothing affords {sought} at this time.")
            }
        };
        let (scheme, no_scheme) = match &shown.outcome {
            Some(Ok(plan)) => (plan.scheme.as_deref(), plan.left_out.no_scheme),
            Some(Err(failure)) => (None, failure.no_scheme),
            None => (None, None),
        };
        let reasons = scheme.into_iter().flat_map(|scheme| self.scheme_in_words(scheme, &who));
        for sentence in reasons.chain(no_scheme.map(|why| self.no_scheme(why, &who))) {
            let _ = write!(text, "\n{sentence}");
        }
        for &Rebuff { action, other, until, .. } in &shown.rebuffs {
            let (name, other) = (&self.model[action].signature.name, self.noun(other));
            let _ = write!(
                text,
                "\n`{name}` with {other} has come to nothing, so {who} leaves it out until {until}."
            );
        }
        if shown.beyond_everyday {
            text +=
                "\nThis search went further than a resident's. In a run, this goal would be stuck.";
        }
        format!("{text}\n\n{}", tree.draw())
            .replace(|letter: char| letter.is_control() && letter != '\n', " ")
    }

    /// A plan that is under way.
    pub fn plan_tree(&self, goal: GoalId, given: &[Value], plan: &Plan) -> String {
        let mut tree = self.tree_for(goal, given);
        self.draw_plan(plan, goal, given, &mut tree);
        tree.draw()
    }

    fn tree_for(&self, goal: GoalId, given: &[Value]) -> Tree {
        let root = format!("{}({})", self.model[goal].signature.name, self.ids(given).join(", "));
        Tree(vec![(root, Vec::new())])
    }

    /// Gives the number of actions. The tree has only its root, so step `n` becomes entry `n + 1`.
    fn draw_plan(&self, plan: &Plan, goal: GoalId, given: &[Value], tree: &mut Tree) -> usize {
        let (model, steps) = (self.model, &plan.steps);
        let mut count = 0;
        for step in steps {
            let call = self.call(model.signature(step.work.task()), &step.args);
            count += usize::from(matches!(step.work, Work::Action(_)));
            let label = match step.work {
                Work::Action(_) => match step.custom {
                    Some(norm) => {
                        format!("{count}. {call}, for the norm {}", model[norm].signature.name)
                    }
                    None => format!("{count}. {call}"),
                },
                Work::Method(event, method) => {
                    match model[event].methods[method as usize].name.as_str() {
                        "" => call,
                        name => format!("{call}, by {name}"),
                    }
                }
            };
            tree.0.push((label, Vec::new()));
        }
        for (index, purpose) in self.purposes(plan).into_iter().enumerate() {
            let parent = match (steps[index].within, purpose) {
                (Some(method), _) => method as usize + 1,
                (_, Some(Purpose { step: Some(step), need })) => {
                    match steps[step].work.needs(model).get(need) {
                        Some(Need { condition, .. }) => tree.branch(
                            step + 1,
                            format!("needs {}", self.condition(condition, &steps[step].args)),
                        ),
                        None => step + 1,
                    }
                }
                (_, Some(Purpose { step: None, need })) => {
                    let want = &model[goal].wants[need].condition;
                    tree.branch(0, format!("wants {}", self.condition(want, given)))
                }
                (None, None) => 0,
            };
            tree.0[parent].1.push(index + 1);
        }
        if let Some(scheme) = &plan.scheme {
            count = self.draw_later_moves(scheme, count, tree);
        }
        for (norm, args) in &plan.breaches {
            tree.add(0, format!("breaks {}", self.call(&model[*norm].signature, args)));
        }
        count
    }

    /// From the first that the schemer has to wait for. Goes on counting actions from `count`.
    fn draw_later_moves(&self, scheme: &Scheme, mut count: usize, tree: &mut Tree) -> usize {
        for run in scheme.later_moves().chunk_by(|step, next| step.motive == next.motive) {
            let counts_on = |Motive { goal, args }: &Motive| {
                format!("counts on {}", self.call(&self.model[*goal].signature, args))
            };
            let branch =
                tree.add(0, run[0].motive.as_ref().map_or("and then".to_owned(), counts_on));
            for step in run {
                count += 1;
                let call = self.call(&self.model[step.action].signature, &step.args);
                tree.add(branch, format!("{count}. {call}"));
            }
        }
        count
    }

    /// For each step that the goal does not list: the first later need that it, or a step within
    /// it, meets.
    fn purposes(&self, plan: &Plan) -> Vec<Option<Purpose>> {
        let steps = &plan.steps;
        let (mut roots, mut ends): (Vec<usize>, Vec<usize>) =
            (Vec::new(), (0..steps.len()).collect());
        for (index, step) in steps.iter().enumerate() {
            roots.push(step.within.map_or(index, |method| roots[method as usize]));
            ends[roots[index]] = index;
        }
        let is_walk = |index: usize| {
            steps[index].action().is_some_and(|action| self.model[action].travel.is_some())
        };
        let of_steps = |walks: bool| {
            let needing =
                steps.iter().enumerate().filter(move |&(index, _)| is_walk(index) == walks);
            needing.flat_map(|(index, step)| step.links.iter().map(move |link| (Some(index), link)))
        };
        let mut purposes = vec![None; steps.len()];
        // A walk's link says only where it starts, so it counts last as a purpose.
        for (step, link) in
            of_steps(false).chain(plan.links.iter().map(|link| (None, link))).chain(of_steps(true))
        {
            let root = roots[link.giver as usize];
            if !steps[root].required && step.is_none_or(|step| step > ends[root]) {
                purposes[root].get_or_insert(Purpose { step, need: link.need.into() });
            }
        }
        purposes
    }

    fn draw_failure(
        &self,
        failure: &Failure,
        shown: &ShownDecision,
        sources: &Sources,
        tree: &mut Tree,
    ) {
        for (obstacle, reasons) in failure.obstacles.iter().zip(&shown.reasons) {
            let mut node = 0;
            for (unmet, reason) in obstacle.chain.iter().zip(reasons) {
                let asker = unmet.needed_by.map_or("wants".to_owned(), |work| {
                    format!("{} needs", self.model.signature(work.task()).name)
                });
                node = tree.branch(node, format!("{asker} {}", self.shortfall(reason)));
            }
            let last = reasons.last();
            let (verdict, span) = match obstacle.fault {
                Some(fault) => {
                    (format!("an effect cannot take place: {}", fault.why), Some(fault.span))
                }
                None if obstacle.circular => (
                    "this only leads round in a circle".to_owned(),
                    last.map(|last| last.need.span),
                ),
                None => {
                    let said = last.and_then(|last| self.authors_reason(last));
                    (
                        said.unwrap_or(
                            "nothing that this agent may do brings this about".to_owned(),
                        ),
                        last.map(|last| last.need.span),
                    )
                }
            };
            let place = span
                .filter(|span| span.end > 0)
                .map(|span| format!(" ({})", sources.position(span)));
            tree.branch(node, format!("✗ {verdict}{}", place.unwrap_or_default()));
        }
    }
}
