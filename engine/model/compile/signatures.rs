//! Declares the name and parameters of every rule, so that bodies may refer to any of them.

use super::Compiler;
use crate::base::{Problems, Reported};
use crate::model::*;
use crate::syntax::tree::{self, ActionClause, Clause, Name};

pub const MAX_PARAMETERS: usize = 24;
const MAX_RELATION_PARAMETERS: usize = 12;

/// The declarations that got an id, in the order of those ids.
#[derive(Default)]
pub struct Declared<'a> {
    pub definitions: Vec<&'a tree::Definition>,
    pub relations: Vec<&'a tree::Relation>,
    /// Actions, mishaps, occasions and the outcomes of each `sometimes`.
    pub actions: Vec<&'a tree::Block>,
    pub events: Vec<&'a tree::Block>,
    pub goals: Vec<&'a tree::Block>,
}

/// Refuses a name that is given twice, and more than `limit` parameters.
fn require_distinct(
    parameters: &[tree::Parameter],
    limit: usize,
    problems: &mut Problems,
) -> Result<(), Reported> {
    if let Some(extra) = parameters.get(limit) {
        let hint = format!("the limit is {limit}");
        return problems.reject(extra.name.span, "there are too many parameters", hint);
    }
    let mut outcome = Ok(());
    for (index, tree::Parameter { name, .. }) in parameters.iter().enumerate() {
        if parameters[..index].iter().any(|earlier| earlier.name.text == name.text) {
            let message = format!("two parameters are called `{}`", name.text);
            outcome = problems.reject(name.span, message, "rename one");
        }
    }
    outcome
}

pub fn parameters(
    model: &Model,
    given: &[tree::Parameter],
    limit: usize,
    problems: &mut Problems,
) -> Option<Vec<Parameter>> {
    let mut resolve = |parameter: &tree::Parameter| {
        if ["number", "duration", "distance", "time"].contains(&parameter.kind.text.as_str()) {
            let hint = "for a whole number, give its range, as in `sum: 1..50`";
            return problems.fail(
                parameter.kind.span,
                "this parameter must be a thing or an amount",
                hint,
            );
        }
        let kind = model.names.kind(&parameter.kind, problems)?;
        Some(Parameter { name: parameter.name.text.clone(), kind })
    };
    let resolved: Vec<_> = given.iter().map(&mut resolve).collect();
    require_distinct(given, limit, problems).ok()?;
    resolved.into_iter().collect()
}

impl<'a> Compiler<'a> {
    pub(super) fn declare_signatures(&mut self) -> Declared<'a> {
        let mut declared = Declared::default();
        for file in self.files {
            for name in &file.affordances {
                let id = AffordanceId::new(self.model.affordances.len());
                if self
                    .model
                    .names
                    .affordances
                    .declare(name, id, self.sources, self.problems)
                    .is_ok()
                {
                    self.model.affordances.push(name.text.clone());
                }
            }
            for relation in &file.relations {
                let outcome = self.declare_relation(relation);
                self.keep(outcome, &relation.name, relation, &mut declared.relations);
            }
            for definition in &file.definitions {
                let outcome = self.declare_definition(definition);
                self.keep(outcome, &definition.name, definition, &mut declared.definitions);
            }
            for action in &file.actions {
                let outcome =
                    self.declare_task(action, Task::Action(ActionId::new(declared.actions.len())));
                self.keep(outcome, &action.name, action, &mut declared.actions);
                self.declare_outcomes(action, outcome.is_ok(), &mut declared);
            }
            for mishap in file.mishaps.iter().chain(&file.occasions) {
                let parameters =
                    parameters(&self.model, &mishap.parameters, MAX_PARAMETERS, self.problems);
                let outcome = parameters
                    .ok_or(Reported)
                    .and_then(|parameters| self.declare_mishap(&mishap.name, parameters));
                self.keep(outcome, &mishap.name, mishap, &mut declared.actions);
                self.declare_outcomes(mishap, outcome.is_ok(), &mut declared);
            }
            for event in &file.events {
                let outcome =
                    self.declare_task(event, Task::Event(EventId::new(declared.events.len())));
                self.keep(outcome, &event.name, event, &mut declared.events);
            }
            for goal in &file.goals {
                let outcome = self.declare_goal(goal);
                self.keep(outcome, &goal.name, goal, &mut declared.goals);
            }
        }
        self.declare_things();
        declared
    }

    /// Each `thing` becomes a definition whose body is a constant. They come after the other
    /// definitions, whose ids must match their positions in [`Declared`].
    fn declare_things(&mut self) {
        let mut rows = vec![0; self.model.kinds.len()];
        // The street is made before them.
        rows[self.model.core.place.index()] = 1;
        for tree::Parameter { name, kind } in self.files.iter().flat_map(|file| &file.things) {
            let id = Predicate::Definition(DefinitionId::new(self.model.definitions.len()));
            let kind = self.model.names.kind(kind, self.problems);
            let Some(kind) = kind.filter(|_| self.declare_predicate(name, id).is_ok()) else {
                self.model.names.damaged.insert(name.text.clone());
                continue;
            };
            let thing = EntityId::new(kind, rows[kind.index()], 0);
            rows[kind.index()] += 1;
            self.model.things.push((name.clone(), thing));
            self.model.definitions.push(Definition {
                name: name.text.clone(),
                parameters: Vec::new(),
                body: Some(Expr::constant(thing, Type::Thing(kind))),
                is_group: false,
            });
        }
    }

    /// Each `sometimes` of the action just declared is a mishap with that action's parameters.
    fn declare_outcomes(
        &mut self,
        block: &'a tree::Block,
        is_declared: bool,
        declared: &mut Declared<'a>,
    ) {
        let owner = self.model.actions.last().filter(|_| is_declared);
        let parameters = owner.map(|owner| owner.signature.parameters.clone());
        for (clause, _) in &block.clauses {
            if let Clause::OfAction(ActionClause::Sometimes { outcome, .. }) = clause {
                let result = parameters
                    .clone()
                    .ok_or(Reported)
                    .and_then(|parameters| self.declare_mishap(&outcome.name, parameters));
                self.keep(result, &outcome.name, outcome, &mut declared.actions);
            }
        }
    }

    fn declare_mishap(&mut self, name: &Name, parameters: Vec<Parameter>) -> Result<(), Reported> {
        let id = Task::Action(ActionId::new(self.model.actions.len()));
        self.model.names.tasks.declare(name, id, self.sources, self.problems)?;
        let signature = Signature { name: name.text.clone(), span: name.span, parameters };
        self.model.actions.push(Action { signature, ..Action::default() });
        Ok(())
    }

    fn keep<T>(
        &mut self,
        outcome: Result<(), Reported>,
        name: &Name,
        declaration: T,
        kept: &mut Vec<T>,
    ) {
        match outcome {
            Ok(()) => kept.push(declaration),
            Err(Reported) => drop(self.model.names.damaged.insert(name.text.clone())),
        }
    }

    fn declare_predicate(&mut self, name: &Name, id: Predicate) -> Result<(), Reported> {
        if ["time", "day", "outdoors", "distance", "friendly_layers", "hostile_layers"]
            .contains(&name.text.as_str())
        {
            let message = format!("`{}` is built in", name.text);
            return self.problems.reject(name.span, message, "choose another name");
        }
        self.model.names.predicates.declare(name, id, self.sources, self.problems)
    }

    fn declare_relation(&mut self, relation: &tree::Relation) -> Result<(), Reported> {
        if let Some(amount) =
            relation.parameters.iter().find(|parameter| parameter.kind.text.contains(".."))
        {
            let hint = "give the relation itself a number, as in `relation owes(a: Agent, b: Agent): 0..50`";
            return self.problems.reject(amount.kind.span, "a relation is between things", hint);
        }
        let parameters =
            parameters(&self.model, &relation.parameters, MAX_RELATION_PARAMETERS, self.problems)
                .ok_or(Reported)?;
        if let Some(span) = relation.mutual
            && !matches!(&parameters[..], [a, b] if a.kind == b.kind)
        {
            let hint = "only a relation between two things of one kind can go both ways";
            return self.problems.reject(span, "this relation cannot be mutual", hint);
        }
        let tie = self.tie(relation, &parameters)?;
        let name = &relation.name;
        self.declare_predicate(
            name,
            Predicate::Relation(RelationId::new(self.model.relations.len())),
        )?;
        let signature = Signature { name: name.text.clone(), span: name.span, parameters };
        self.model.relations.push(Relation {
            signature,
            mutual: relation.mutual.is_some(),
            is_secret: relation.is_secret,
            is_news: relation.is_news,
            is_told: relation.is_news,
            is_public: false,
            forgotten_after: None,
            means: Says::default(),
            tie,
        });
        Ok(())
    }

    fn declare_definition(&mut self, definition: &tree::Definition) -> Result<(), Reported> {
        let typed = |p: &tree::Parameter| Some((p.name.text.clone(), self.named_type(&p.kind)?));
        let parameters: Vec<_> = definition.parameters.iter().map(typed).collect();
        require_distinct(&definition.parameters, MAX_PARAMETERS, self.problems)?;
        let parameters = parameters.into_iter().collect::<Option<_>>().ok_or(Reported)?;
        let id = DefinitionId::new(self.model.definitions.len());
        self.declare_predicate(&definition.name, Predicate::Definition(id))?;
        self.model.definitions.push(Definition {
            name: definition.name.text.clone(),
            parameters,
            body: None,
            is_group: definition.is_group,
        });
        Ok(())
    }

    pub(super) fn agent_signature(&mut self, block: &tree::Block) -> Option<Signature> {
        let parameters = parameters(&self.model, &block.parameters, MAX_PARAMETERS, self.problems)?;
        if !parameters
            .first()
            .is_some_and(|first| self.model.is_a(first.kind, self.model.core.agent))
        {
            let span = block.parameters.first().map_or(block.name.span, |first| first.kind.span);
            let message = format!("the first parameter of `{}` must be an agent", block.name.text);
            return self.problems.fail(
                span,
                message,
                "put whoever does it first, and declare that kind with `is Agent`",
            );
        }
        Some(Signature { name: block.name.text.clone(), span: block.name.span, parameters })
    }

    fn declare_task(&mut self, block: &tree::Block, id: Task) -> Result<(), Reported> {
        let signature = self.agent_signature(block).ok_or(Reported)?;
        self.model.names.tasks.declare(&block.name, id, self.sources, self.problems)?;
        match id {
            Task::Action(_) => self.model.actions.push(Action {
                signature,
                roles: vec![Role::default()],
                ..Action::default()
            }),
            Task::Event(_) => self.model.events.push(Event { signature, ..Event::default() }),
        }
        Ok(())
    }

    fn declare_goal(&mut self, block: &tree::Block) -> Result<(), Reported> {
        let signature = self.agent_signature(block).ok_or(Reported)?;
        let id = GoalId::new(self.model.goals.len());
        self.model.names.goals.declare(&block.name, id, self.sources, self.problems)?;
        self.model.goals.push(Goal { signature, ..Goal::default() });
        Ok(())
    }
}
