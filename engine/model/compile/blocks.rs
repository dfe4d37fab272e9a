//! Compiles the bodies of actions, events and goals.

use super::Compiler;
use super::checker::Checker;
use super::signatures::{Declared, MAX_PARAMETERS, parameters};
use super::types::literal;
use super::waking::is_foreseeable;
use crate::base::Span;
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Moment};

impl Compiler<'_> {
    pub(super) fn compile_blocks(&mut self, declared: &Declared) {
        // A step is checked against who may perform it, so that comes first.
        for (index, block) in declared.actions.iter().enumerate() {
            self.model.actions[index].access =
                Checker::new(&self.model, self.problems).access(block);
        }
        for (index, block) in declared.events.iter().enumerate() {
            self.model.events[index].access =
                Checker::new(&self.model, self.problems).access(block);
        }
        let crossings: Vec<ActionId> =
            self.model.kinds.iter().filter_map(|kind| kind.crossed_by).collect();
        for (index, block) in declared.actions.iter().enumerate() {
            let id = ActionId::new(index);
            let mut checker =
                Checker::with(&self.model, self.problems, &self.model[id].signature.parameters);
            self.model.actions[index] = checker.action(id, block, crossings.contains(&id));
        }
        for (index, block) in declared.events.iter().enumerate() {
            let id = EventId::new(index);
            let mut checker =
                Checker::with(&self.model, self.problems, &self.model[id].signature.parameters);
            self.model.events[index].methods = checker.methods(id, block);
        }
        for (index, block) in declared.goals.iter().enumerate() {
            let signature = &self.model.goals[index].signature;
            let mut checker = Checker::with(&self.model, self.problems, &signature.parameters);
            self.model.goals[index] = checker.goal(signature.clone(), block);
        }
    }
}

impl Checker<'_> {
    fn access(&mut self, block: &Block) -> Access {
        let (model, mut access) = (self.model, Access::default());
        let performer =
            block.parameters.first().and_then(|first| model.names.kinds.get(&first.kind.text));
        for (clause, _) in &block.clauses {
            let (Clause::OnlyFor(names) | Clause::OnlyWithin(names)) = clause else { continue };
            for name in names {
                if let Clause::OnlyWithin(_) = clause {
                    match model.names.task(name, self.problems) {
                        Some(Task::Event(event)) => access.only_within.push(event),
                        Some(_) => self.problems.error(
                            name.span,
                            "an action has no steps",
                            "name an event",
                        ),
                        None => {}
                    }
                } else if let Some((kind, performer)) =
                    model.names.kind(name, self.problems).zip(performer)
                {
                    if !model.overlap(kind, performer) {
                        let message = format!("`{}` can never perform this", name.text);
                        let hint = format!(
                            "its first parameter is {}",
                            model.describe(Type::Thing(performer))
                        );
                        self.problems.error(name.span, message, hint);
                    }
                    access.only_for.push(kind);
                }
            }
        }
        access
    }

    /// Fills a clause that a block may have only once.
    fn once<T>(&mut self, place: &mut Option<T>, value: Option<T>, keyword: &str, span: Span) {
        if place.is_some() {
            self.problems.error(span, format!("`{keyword}` is given twice"), "remove one");
        }
        *place = value;
    }

    fn needs(&mut self, block: &Block) -> Vec<Need> {
        let mut needs: Vec<Need> = Vec::new();
        // Where the parts of the `needs` line just above begin, if that is what stands above.
        let mut above = None;
        for (clause, span) in &block.clauses {
            match (clause, above) {
                (Clause::Needs(condition), _) => {
                    above = Some(needs.len());
                    let checked = self.condition(condition);
                    needs.extend(checked.into_iter().flat_map(|c| Need::split(c, condition.span)));
                }
                (Clause::Otherwise(wording), Some(first)) => {
                    let mut says =
                        needs.get(first).map(|need| need.otherwise.clone()).unwrap_or_default();
                    self.wording(wording, &mut says);
                    needs[first..].iter_mut().for_each(|need| need.otherwise = says.clone());
                }
                (Clause::Otherwise(_), None) if block.lost.is_empty() => {
                    self.problems.error(
                        *span,
                        "`otherwise` follows no need",
                        "put it just below a `needs` line",
                    );
                }
                _ => above = None,
            }
        }
        needs
    }

    fn costs(&mut self, block: &Block) -> Option<Expr> {
        let mut costs = None;
        for (clause, span) in &block.clauses {
            if let Clause::Costs(amount) = clause {
                let checked = self.certainly(amount, Type::Number, "a cost");
                self.not_negative(checked.as_ref(), "a cost", amount.span);
                self.once(&mut costs, checked, "costs", *span);
            }
        }
        costs
    }

    fn not_negative(&mut self, amount: Option<&Expr>, what: &str, span: Span) {
        if amount.and_then(literal).is_some_and(|value| value.0 < 0) {
            self.problems.error(span, format!("{what} cannot be negative"), "give 0 or more");
        }
    }

    fn action(&mut self, id: ActionId, block: &Block, crosses: bool) -> Action {
        let declared = &self.model[id];
        let mut action = Action {
            signature: declared.signature.clone(),
            access: declared.access.clone(),
            needs: self.needs(block),
            costs: self.costs(block),
            crosses,
            ..Action::default()
        };
        for (clause, span) in &block.clauses {
            match clause {
                _ if id == self.model.core.go && !matches!(clause, Clause::Says(..)) => {
                    let hint = "the engine moves agents; put conditions on a way with `crossed by`";
                    self.problems.error(*span, "`go` may only have `says`", hint);
                }
                Clause::Effect(effect) => action.effects.extend(self.effect(effect)),
                Clause::Occupies(thing) => {
                    action.occupies.extend(self.thing(thing, "what is occupied"))
                }
                Clause::Takes(spread) => {
                    let takes = self.spread(spread, Type::Duration, "how long it takes");
                    self.not_negative(
                        takes.as_ref().map(|takes| &takes.low),
                        "a duration",
                        spread.low.span,
                    );
                    self.once(&mut action.takes, takes, "takes", *span);
                }
                Clause::Says(Moment::Start, wording) => self.wording(wording, &mut action.says),
                Clause::Says(Moment::Afterwards, wording) => {
                    self.wording(wording, &mut action.says_afterwards)
                }
                Clause::Says(Moment::Stuck, _) => {
                    self.problems.error(
                        *span,
                        "only a goal can be stuck",
                        "use `otherwise` below a need",
                    );
                }
                _ => {}
            }
        }
        if crosses {
            self.add_crossing(&mut action);
        }
        action
    }

    /// Writes out what crossing a way means, so that later layers treat it as any other action.
    fn add_crossing(&self, action: &mut Action) {
        let (core, span) = (self.model.core, action.signature.span);
        let [who, way] = [0, 1].map(|slot| Expr::variable(slot, self.variables[slot].1));
        let place = Type::Thing(core.place);
        let [first, second] =
            core.sides.map(|side| Expr::new(Op::Attribute(side), vec![way.clone()], place));
        let here = Expr::new(Op::PlaceOf, vec![who.clone()], place);
        let value = Expr::new(Op::If, vec![Expr::same(here, first.clone()), second, first], place);
        action.needs.push(Need::new(Expr::test(Op::At, vec![who.clone(), way]), span));
        let change = Change::Set { subject: who, attribute: core.holder, value };
        action.effects.push(Effect { change, for_every: Vec::new(), condition: None, span });
    }

    fn step(&mut self, call: &tree::Call, within: Option<EventId>) -> Option<Call> {
        let model = self.model;
        let task = model.names.task(&call.name, self.problems)?;
        let args = self.arguments_of(call, model.signature(task), true)?;
        let only_within = &model.access(task).only_within;
        if !only_within.is_empty() && within.is_none_or(|event| !only_within.contains(&event)) {
            let events: Vec<&str> =
                only_within.iter().map(|&event| &*model[event].signature.name).collect();
            let message = format!("`{}` cannot be a step here", call.name.text);
            return self.problems.fail(
                call.name.span,
                message,
                format!("it is only within {}", crate::base::listed(&events)),
            );
        }
        if args[0].slot() != Some(0) {
            let hint =
                format!("`{}` performs every step here, so put it first", self.variables[0].0);
            return self.problems.fail(
                call.arguments[0].span,
                "this step belongs to someone else",
                hint,
            );
        }
        Some(Call { task, args })
    }

    fn methods(&mut self, event: EventId, block: &Block) -> Vec<Method> {
        let listed = block.clauses.iter().filter_map(|(clause, _)| match clause {
            Clause::Method(method) => Some(method),
            _ => None,
        });
        let listed: Vec<&Block> = listed.collect();
        if listed.is_empty() {
            return vec![Method { name: String::new(), ..self.method(event, block, Vec::new()) }];
        }
        for (clause, span) in &block.clauses {
            if matches!(clause, Clause::Steps(_) | Clause::Costs(_)) && block.lost.is_empty() {
                self.problems.error(
                    *span,
                    "this event has methods",
                    "move this line into one of them",
                );
            }
        }
        let (shared, depth) = (self.needs(block), self.variables.len());
        let mut methods: Vec<Method> = Vec::new();
        for method in listed {
            if methods.iter().any(|other| other.name == method.name.text) {
                let message = format!("two methods are called `{}`", method.name.text);
                self.problems.error(method.name.span, message, "rename one");
            }
            let own = parameters(self.model, &method.parameters, MAX_PARAMETERS, self.problems);
            let bound = own.and_then(|own| {
                own.iter()
                    .zip(&method.parameters)
                    .try_for_each(|(own, given)| self.bind(&given.name, own.kind).map(drop))
            });
            methods.extend(bound.map(|()| self.method(event, method, shared.clone())));
            self.variables.truncate(depth);
        }
        methods
    }

    fn method(&mut self, event: EventId, block: &Block, mut needs: Vec<Need>) -> Method {
        needs.extend(self.needs(block));
        let costs = self.costs(block);
        let (mut steps, mut listed) = (Vec::new(), !block.lost.is_empty());
        for (clause, _) in &block.clauses {
            if let Clause::Steps(calls) = clause {
                listed = true;
                steps.extend(calls.iter().filter_map(|call| self.step(call, Some(event))));
            }
        }
        let tree::Name { text, span } = block.name.clone();
        if !listed {
            self.problems.error(
                span,
                format!("`{text}` has no steps"),
                "add `steps ...`, or `steps nothing`",
            );
        }
        Method { name: text, variables: self.parameters(), needs, steps, costs }
    }

    fn goal(&mut self, signature: Signature, block: &Block) -> Goal {
        let mut goal = Goal { signature, ..Goal::default() };
        // These are asked before any venue is chosen, so they come before it is in scope.
        for (clause, span) in &block.clauses {
            match clause {
                Clause::When(condition) => {
                    let checked = self.condition(condition);
                    if checked.as_ref().is_some_and(|checked| !is_foreseeable(checked)) {
                        let hint =
                            "do not multiply two drifting amounts, divide by one, or rank by one";
                        self.problems.error(
                            condition.span,
                            "nobody can tell when this comes true",
                            hint,
                        );
                    }
                    goal.when = Some(Expr::all(goal.when.take().into_iter().chain(checked)));
                }
                Clause::Again(duration) | Clause::Lapses(duration) => {
                    let checked = self.certainly(duration, Type::Duration, "what follows `after`");
                    self.not_negative(checked.as_ref(), "a duration", duration.span);
                    match clause {
                        Clause::Again(_) => {
                            self.once(&mut goal.again_after, checked, "again after", *span)
                        }
                        _ => self.once(&mut goal.lapses_after, checked, "lapses after", *span),
                    }
                }
                Clause::Says(Moment::Stuck, wording) => {
                    self.wording(wording, &mut goal.says_if_stuck)
                }
                _ => {}
            }
        }
        let mut whole = !block.lost.iter().any(|line| line.contains(" at "));
        for (clause, span) in &block.clauses {
            if let Clause::Seeks { affordance, venue, kind } = clause {
                let names = &self.model.names;
                let kind = kind
                    .as_ref()
                    .map_or(Some(self.model.core.place), |kind| names.kind(kind, self.problems));
                let affordance = names.affordance(affordance, self.problems);
                whole &= kind.and_then(|kind| self.bind(venue, kind)).and(affordance).is_some();
                self.once(&mut goal.seeks, affordance, "seeks", *span);
            }
        }
        // After a broken `seeks`, each use of the venue would be an error of its own.
        if whole {
            self.goal_body(&mut goal, block);
        }
        goal.seeks = goal.seeks.filter(|_| whole);
        goal.variables = self.parameters();
        goal
    }

    fn goal_body(&mut self, goal: &mut Goal, block: &Block) {
        let mut wants_something = !block.lost.is_empty();
        for (clause, span) in &block.clauses {
            wants_something |= matches!(clause, Clause::Wants(_) | Clause::WantsDone(_));
            match clause {
                Clause::Wants(condition) => {
                    let checked = self.condition(condition);
                    goal.wants
                        .extend(checked.into_iter().flat_map(|c| Need::split(c, condition.span)));
                }
                Clause::WantsDone(call) => goal.steps.extend(self.step(call, None)),
                Clause::Priority(amount) => {
                    let checked = self.certainly(amount, Type::Number, "a priority");
                    self.once(&mut goal.priority, checked, "priority", *span);
                }
                Clause::Says(Moment::Start, wording) => self.wording(wording, &mut goal.says),
                Clause::Says(Moment::Afterwards, wording) => {
                    self.wording(wording, &mut goal.says_afterwards)
                }
                _ => {}
            }
        }
        if !wants_something {
            let message = format!("`{}` wants nothing", block.name.text);
            self.problems.error(block.name.span, message, "add `wants ...` or `wants done ...`");
        }
    }
}
