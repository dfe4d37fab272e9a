//! Compiles every block in turn, and the clauses that several sorts of block share.

use super::Compiler;
use super::checker::Checker;
use super::signatures::Declared;
use crate::base::Span;
use crate::model::*;
use crate::syntax::tree::{self, ActionClause, Block, Clause, Name};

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
        // Composites come last, since they copy from the actions that they are made of.
        let is_composite = |block: &Block| {
            block
                .clauses
                .iter()
                .any(|(clause, _)| matches!(clause, Clause::OfAction(ActionClause::Together(_))))
        };
        let mut actions: Vec<(usize, &Block)> =
            declared.actions.iter().copied().enumerate().collect();
        actions.sort_by_key(|(_, block)| is_composite(block));
        let composites: Vec<ActionId> = actions
            .iter()
            .filter(|(_, block)| is_composite(block))
            .map(|&(index, _)| ActionId::new(index))
            .collect();
        for (index, block) in actions {
            let id = ActionId::new(index);
            let mut checker =
                Checker::with(&self.model, self.problems, &self.model[id].signature.parameters);
            self.model.actions[index] =
                checker.action(id, block, crossings.contains(&id), &composites);
        }
        self.compile_occasions();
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

/// The line that an `otherwise` would belong to.
#[derive(Clone, Copy)]
enum Above {
    NoCondition,
    /// A `refused if` while `needs` are gathered, or the other way round.
    OtherSort,
    /// A condition whose parts begin at this position among those gathered.
    PartsFrom(usize),
}

impl Checker<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "each block's own pass lists every clause")]
    fn access(&mut self, block: &Block) -> Access {
        let (model, mut access) = (self.model, Access::default());
        let performer =
            block.parameters.first().and_then(|first| model.names.kinds.get(&first.kind.text));
        for (clause, _) in &block.clauses {
            match clause {
                Clause::OnlyFor(names) => access
                    .only_for
                    .extend(names.iter().filter_map(|name| self.only_for(name, performer))),
                Clause::OnlyWithin(names) => {
                    access.only_within.extend(names.iter().flat_map(|name| self.only_within(name)))
                }
                _ => {}
            }
        }
        access
    }

    fn only_for(&mut self, name: &Name, performer: Option<KindId>) -> Option<KindId> {
        let model = self.model;
        let (kind, performer) = model.names.kind(name, self.problems).zip(performer)?;
        if !model.overlap(kind, performer) {
            let message = format!("`{}` can never perform this", name.text);
            let hint = format!("its first parameter is {}", model.describe(Type::Thing(performer)));
            self.problems.error(name.span, message, hint);
        }
        Some(kind)
    }

    /// A goal and an event may share a name, which then stands for both.
    fn only_within(&mut self, name: &Name) -> Vec<StepOwner> {
        let names = &self.model.names;
        let goal = names.goals.get(&name.text).map(StepOwner::Goal);
        let task = match goal {
            Some(_) => names.tasks.get(&name.text),
            None => names.task(name, self.problems),
        };
        let event = match task {
            Some(Task::Event(event)) => Some(StepOwner::Event(event)),
            Some(Task::Action(_)) if goal.is_none() => {
                self.problems.fail(name.span, "an action has no steps", "name an event or a goal")
            }
            _ => None,
        };
        goal.into_iter().chain(event).collect()
    }

    /// Fills a clause that a block may have only once.
    pub fn set_once<T>(
        &mut self,
        place: &mut Option<T>,
        value: Option<T>,
        keyword: &str,
        span: Span,
    ) {
        if place.is_some() {
            self.problems.error(span, format!("`{keyword}` is given twice"), "remove one");
        }
        *place = value;
    }

    pub fn needs(&mut self, block: &Block) -> Vec<Need> {
        self.conditions_with_reasons(block, false)
    }

    /// The `needs` lines, or else the `refused if` lines, each with the `otherwise` below it.
    pub fn conditions_with_reasons(&mut self, block: &Block, of_consent: bool) -> Vec<Need> {
        let mut needs: Vec<Need> = Vec::new();
        let mut above = Above::NoCondition;
        for (clause, span) in &block.clauses {
            match (clause, above) {
                (Clause::Needs(_), _) if of_consent => above = Above::OtherSort,
                (Clause::OfAction(ActionClause::RefusedIf(_)), _) if !of_consent => {
                    above = Above::OtherSort
                }
                (Clause::Otherwise(_), Above::OtherSort) => {}
                (
                    Clause::Needs(condition) | Clause::OfAction(ActionClause::RefusedIf(condition)),
                    _,
                ) => {
                    above = Above::PartsFrom(needs.len());
                    let checked = self
                        .condition(condition)
                        .map(|condition| if of_consent { condition.denied() } else { condition });
                    needs.extend(
                        checked
                            .into_iter()
                            .flat_map(|needed| Need::split(self.model, needed, condition.span)),
                    );
                }
                (Clause::Otherwise(wording), Above::PartsFrom(first)) => {
                    let mut says =
                        needs.get(first).map(|need| need.otherwise.clone()).unwrap_or_default();
                    self.wording(wording, &mut says);
                    needs[first..].iter_mut().for_each(|need| need.otherwise = says.clone());
                }
                (Clause::Otherwise(_), Above::NoCondition)
                    if block.broken_lines.is_empty() && !of_consent =>
                {
                    self.problems.error(
                        *span,
                        "`otherwise` follows no need",
                        "put it just below a `needs` line",
                    );
                }
                _ => above = Above::NoCondition,
            }
        }
        needs
    }

    pub fn costs(&mut self, block: &Block) -> Option<Expr> {
        let mut costs = None;
        for (clause, span) in &block.clauses {
            if let Clause::Costs(amount) = clause {
                let checked = self.check_as(amount, Type::Number, "a cost");
                self.not_negative(checked.as_ref(), "a cost", amount.span);
                self.set_once(&mut costs, checked, "costs", *span);
            }
        }
        costs
    }

    pub fn not_negative(&mut self, amount: Option<&Expr>, what: &str, span: Span) {
        if amount.and_then(Expr::as_constant).is_some_and(|value| value.0 < 0) {
            self.problems.error(span, format!("{what} cannot be negative"), "give 0 or more");
        }
    }

    /// With `must_bind`, the happening has to name every parameter but the first.
    pub fn upon(&mut self, call: &tree::Call, must_bind: bool) -> Option<Upon> {
        let model = self.model;
        if model.names.tags.get(&call.name.text).is_some() {
            let hint = "name an action; a goal or a mishap may also be `upon learning` or `upon doing` a tag";
            return self.problems.fail(
                call.name.span,
                format!("`{}` is a tag", call.name.text),
                hint,
            );
        }
        let Task::Action(action) = model.names.task(&call.name, self.problems)? else {
            return self.problems.fail(
                call.name.span,
                "this is an event, which is not one happening",
                "name one of its actions",
            );
        };
        let call = &self.with_listeners(call, Task::Action(action));
        Some(Upon { action, slots: self.slots_of(call, &model[action].signature, |_| must_bind)? })
    }

    /// A choice in a conversation may be named with its speaker alone. The rest are then `_`.
    fn with_listeners(&self, call: &tree::Call, task: Task) -> tree::Call {
        let mut call = call.clone();
        if matches!(task, Task::Action(id) if self.model[id].is_turn) && call.arguments.len() == 1 {
            let blank = tree::Name { text: "_".to_owned(), span: call.span };
            let blank = tree::Expr { node: tree::Node::Name(blank), span: call.span };
            call.arguments.resize(self.model.signature(task).parameters.len(), blank);
        }
        call
    }

    /// For each argument of a pattern, the parameter that takes it.
    pub fn slots_of(
        &mut self,
        call: &tree::Call,
        signature: &Signature,
        must_bind: impl Fn(Slot) -> bool,
    ) -> Option<Vec<Option<Slot>>> {
        let count = self.variables.len();
        let args = self.arguments_of(call, signature, true);
        self.variables.truncate(count);
        let slot = |(arg, written): (Expr, &tree::Expr)| {
            match arg.slot() {
            Some(slot) => Some((slot < count).then_some(slot)),
            None if matches!(arg.op, Op::AsAmount(_)) && arg.args[0].op == Op::AmountOf => {
                let range = arg.ty.kind().map_or("", |kind| &self.model[kind].name);
                let hint = format!("give this parameter the same one, `{range}`");
                self.problems.fail(written.span, "the amount here has another range", hint)
            }
            None => self.problems.fail(
                written.span,
                "this must be a parameter or `_`",
                "add a parameter such as `it: Place`, write `it` here, and say which on a line such as `when it is the_hall`",
            ),
        }
        };
        let slots: Vec<_> =
            args?.into_iter().zip(&call.arguments).map(slot).collect::<Option<_>>()?;
        match (1..count).find(|&slot| must_bind(slot) && !slots.contains(&Some(slot))) {
            Some(slot) => {
                let message = format!("this does not say what `{}` is", self.variables[slot].0);
                self.problems.fail(call.span, message, "name it between these brackets too; or take it out of the rule's first line, and write `_` for it elsewhere")
            }
            None => Some(slots),
        }
    }

    pub fn step(&mut self, call: &tree::Call, within: Option<StepOwner>) -> Option<Call> {
        let model = self.model;
        let task = model.names.task(&call.name, self.problems)?;
        if matches!(task, Task::Action(action) if model[action].is_mishap()) {
            let hint = "nobody performs a mishap, so it cannot be a step";
            return self.problems.fail(
                call.name.span,
                format!("`{}` is a mishap", call.name.text),
                hint,
            );
        }
        let call = &self.with_listeners(call, task);
        let args = self.arguments_of(call, model.signature(task), true)?;
        let step = Call::new(task, args);
        // What a norm requires is the choice itself.
        let step = if within.is_some() { model.with_its_conversation(step) } else { step };
        let only_within = &model.access(step.task).only_within;
        if !only_within.is_empty() && within.is_none_or(|event| !only_within.contains(&event)) {
            let name = |&whole: &StepOwner| match whole {
                StepOwner::Event(event) => &*model[event].signature.name,
                StepOwner::Goal(goal) => &*model[goal].signature.name,
            };
            let events: Vec<&str> = only_within.iter().map(name).collect();
            let message = format!("`{}` cannot be a step here", call.name.text);
            return self.problems.fail(
                call.name.span,
                message,
                format!("it is only within {}", crate::base::listed(&events)),
            );
        }
        Some(step)
    }
}
