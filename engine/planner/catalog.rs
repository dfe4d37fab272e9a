//! What can bring about what. Built once for a model, and shared by all agents.

use rustc_hash::FxHashMap;

use super::Work;
use super::dependency::{Dependency, reads_whereabouts};
use super::outcome::{Direction, Outcome, Term, Topic};
use super::stakes::{self, Effort, Stakes};
use super::summary::{Summariser, Summary};
use crate::base::{MINUTE, SECOND};
use crate::model::*;

/// One way to bring about one outcome.
#[derive(Debug)]
pub struct Achiever {
    pub work: Work,
    /// Each known term is a variable or a constant.
    pub outcome: Outcome,
    /// The work's variables, and then any that the outcome adds. The kind is `None` for a
    /// variable that holds something other than a thing.
    pub variables: Vec<Option<KindId>>,
    /// The work's needs, and whatever else makes this outcome take place.
    pub needs: Vec<Need>,
    pub least_cost: i64,
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// Cheapest first.
    achievers: FxHashMap<Topic, Vec<Achiever>>,
    /// For each crossing action: its needs, with a last variable for the side to start from.
    crossings: FxHashMap<ActionId, Achiever>,
    summaries: Vec<Vec<Summary>>,
    /// By kind: whether two such things with equal attributes are alike in every way.
    interchangeable: Vec<bool>,
    /// Only for the work that has any.
    stakes: FxHashMap<Work, Stakes>,
    /// By event and method.
    efforts: Vec<Vec<Effort>>,
    /// Worked out when someone first schemes.
    pub(super) leverage: std::sync::OnceLock<super::scheming::Leverage>,
}

/// In milliseconds. What is not a constant counts as nothing.
pub fn least_cost(model: &Model, work: Work) -> i64 {
    let fixed = |expr: Option<&Expr>| match expr.map(|expr| &expr.op) {
        Some(Op::Constant(value)) => (value.0 / 1000).clamp(0, 1 << 30),
        _ => 0,
    };
    match work {
        Work::Method(event, method) => {
            fixed(model[event].methods[method as usize].costs.as_ref()) * (MINUTE / 1000)
        }
        Work::Action(action) => {
            let takes = fixed(model[action].takes.as_ref().map(|takes| &takes.low));
            (takes + fixed(model[action].costs.as_ref()) * (MINUTE / 1000)).max(SECOND)
        }
    }
}

impl Achiever {
    fn new(
        model: &Model,
        work: Work,
        needs: &[Need],
        effect: Option<&Effect>,
        mut outcome: Outcome,
    ) -> Self {
        let span = model.signature(work.task()).span;
        let mut variables: Vec<_> =
            work.variables(model).iter().map(|variable| Some(variable.kind)).collect();
        let mut needs = needs.to_vec();
        if let Some(effect) = effect {
            variables.extend(effect.for_every.iter().map(|binder| Some(binder.kind)));
            needs.extend(
                effect
                    .condition
                    .iter()
                    .flat_map(|condition| Need::split(model, condition.clone(), effect.span)),
            );
        }
        for term in &mut outcome.terms {
            match term {
                Term::Known(Expr { op: Op::Variable(_) | Op::Constant(_), .. }) => {}
                // A path such as `me.home` may lead elsewhere by the time an event reaches the
                // step.
                Term::Known(expr) if effect.is_none() || expr.ty.is_quantity() => {
                    *term = Term::Unknown(expr.ty)
                }
                Term::Known(expr) => {
                    let stand_in = Expr::variable(variables.len(), expr.ty);
                    variables.push(expr.ty.kind());
                    let path = std::mem::replace(expr, stand_in.clone());
                    needs.push(Need::new(
                        Expr::same(path, stand_in),
                        effect.map_or(span, |effect| effect.span),
                    ));
                }
                Term::Unknown(_) | Term::New(_) => {}
            }
        }
        Self { work, outcome, variables, needs, least_cost: least_cost(model, work) }
    }

    /// Lower for those to try first. An event's own cost leaves out its steps, so a plain action is
    /// the better first guess.
    pub fn promise(&self) -> (bool, i64) {
        (matches!(self.work, Work::Method(..)), self.least_cost)
    }

    fn crossing(model: &Model, id: ActionId) -> Option<Self> {
        let (action, place) = (&model[id], Type::Thing(model.core.place));
        let outcome = Outcome::of(model, action.effects.last()?).pop()?.map(|_| None);
        let mut achiever = Self::new(model, Work::Action(id), &action.needs, None, outcome);
        let at_way = achiever.needs.last_mut()?;
        let near = Expr::variable(achiever.variables.len(), place);
        at_way.condition = Expr::test(Op::At, vec![at_way.condition.args[0].clone(), near]);
        achiever.variables.push(place.kind());
        Some(achiever)
    }
}

impl Catalog {
    pub fn new(model: &Model) -> Self {
        let mut catalog = Catalog::default();
        let mut all = Vec::new();
        for (index, action) in model.actions.iter().enumerate() {
            let id = ActionId::new(index);
            if !action.access.only_within.is_empty() || action.is_mishap() || action.is_turn {
                continue;
            }
            if action.crosses {
                catalog
                    .crossings
                    .extend(Achiever::crossing(model, id).map(|achiever| (id, achiever)));
            }
            for effect in &action.effects[..action.effects.len() - usize::from(action.crosses)] {
                let achiever = |outcome| {
                    Achiever::new(model, Work::Action(id), &action.needs, Some(effect), outcome)
                };
                all.extend(Outcome::of(model, effect).into_iter().map(achiever));
            }
        }
        let mut summariser = Summariser::new(model);
        for (index, event) in model.events.iter().enumerate() {
            let summaries: Vec<Summary> =
                event.methods.iter().map(|method| summariser.method(method)).collect();
            for (method, summary) in
                summaries.iter().enumerate().filter(|_| event.access.only_within.is_empty())
            {
                let work = Work::Method(EventId::new(index), method as u32);
                let first = all.len();
                for outcome in summary.outcomes.iter().filter(|outcome| !outcome.is_undone) {
                    let outcome = Outcome { shift: None, certain: false, ..outcome.clone() };
                    let achiever = Achiever::new(model, work, &summary.needs, None, outcome);
                    if all[first..].iter().all(|other| other.outcome != achiever.outcome) {
                        all.push(achiever);
                    }
                }
            }
            catalog.summaries.push(summaries);
        }
        all.sort_by_key(Achiever::promise);
        for achiever in all {
            catalog.achievers.entry(achiever.outcome.topic).or_default().push(achiever);
        }
        let kinds = (0..model.kinds.len()).map(KindId::new);
        catalog.interchangeable = kinds.map(|kind| is_interchangeable(model, kind)).collect();
        (catalog.stakes, catalog.efforts) = (stakes::of_all(model), stakes::efforts(model));
        catalog
    }

    pub(super) fn achievers(&self, topic: Topic) -> &[Achiever] {
        self.achievers.get(&topic).map_or(&[], Vec::as_slice)
    }

    pub(super) fn crossing(&self, action: ActionId) -> Option<&Achiever> {
        self.crossings.get(&action)
    }

    pub(super) fn summary(&self, event: EventId, method: u32) -> &Summary {
        &self.summaries[event.index()][method as usize]
    }

    pub(super) fn stakes(&self, work: Work) -> Option<&Stakes> {
        self.stakes.get(&work)
    }

    pub(super) fn effort(&self, event: EventId, method: u32) -> Effort {
        self.efforts[event.index()][method as usize]
    }

    pub fn is_interchangeable(&self, kind: KindId) -> bool {
        self.interchangeable[kind.index()]
    }

    fn any_touches(&self, model: &Model, topic: Topic, direction: Direction, part: &Expr) -> bool {
        let touches = |Achiever { outcome, .. }: &Achiever| {
            outcome.direction.agrees(direction) && outcome.touches(model, part)
        };
        self.achievers(topic).iter().any(touches)
    }

    /// Whether a plan could change an expression's value. Removing the thing that a variable holds
    /// does not count.
    pub(super) fn can_change(&self, model: &Model, expr: &Expr) -> bool {
        self.can_change_in(model, expr, Direction::Either)
    }

    fn can_change_in(&self, model: &Model, expr: &Expr, direction: Direction) -> bool {
        // Only a scheme sets out to change another's mind.
        if expr.op == Op::Believes && expr.args[0].slot() != Some(0) && model.imaginers.is_some() {
            return false;
        }
        let touched = |topic| self.any_touches(model, topic, direction, expr);
        let walks = || reads_whereabouts(model, expr);
        let changes_directly = match Dependency::of(&expr.op) {
            Dependency::Attribute(id) => {
                touched(Topic::Attribute(id)) || walks() || self.can_be_removed(model, expr)
            }
            Dependency::Layer(id) => touched(Topic::Attribute(id)),
            Dependency::EveryLayer => {
                model.layers.iter().any(|layer| touched(Topic::Attribute(layer.attribute)))
            }
            Dependency::Relation(relation) => touched(Topic::Relation(relation)),
            Dependency::Affordance(affordance) => touched(Topic::Affordance(affordance)),
            Dependency::Whereabouts => walks() || touched(Topic::Attribute(model.core.holder)),
            Dependency::Population(_) => touched(Topic::Existence),
            Dependency::OnlyArguments => false,
        };
        changes_directly || expr.args.iter().any(|arg| self.can_change(model, arg))
    }

    fn can_be_removed(&self, model: &Model, thing: &Expr) -> bool {
        thing.ty.kind().is_some()
            && self.any_touches(model, Topic::Existence, Direction::Down, thing)
    }

    /// False only if no plan at all can make a condition come out as `wanted`.
    pub(super) fn can_achieve(&self, model: &Model, condition: &Expr, wanted: bool) -> bool {
        let (atom, positive) = condition.literal();
        let wanted = wanted == positive;
        let direction = match atom.op {
            Op::Related(_) | Op::Affords(_) => Direction::towards(wanted),
            _ => Direction::Either,
        };
        let loss_may_help =
            !wanted || atom.contains(&mut |part| part.op == Op::Not || part.ty == Type::Nothing);
        self.can_change_in(model, atom, direction)
            || (loss_may_help && atom.contains(&mut |part| self.can_be_removed(model, part)))
    }
}

fn is_interchangeable(model: &Model, kind: KindId) -> bool {
    // A spot's relation is declared for any thing, but holds only of those that have spots.
    let is_of_a_spot =
        |id: usize| model.spots.iter().any(|spot| spot.relation == Some(RelationId::new(id)));
    let relations = model.relations.iter().enumerate().filter(|&(id, _)| !is_of_a_spot(id));
    let in_relation = !model[kind].look.spots.is_empty()
        || relations
            .flat_map(|(_, relation)| &relation.signature.parameters)
            .any(|parameter| model.is_a(kind, parameter.kind));
    let referred_to = model.attributes.iter().enumerate().any(|(index, attribute)| {
        index != model.core.holder.index()
            && attribute.ty.kind().is_some_and(|target| model.is_a(kind, target))
    });
    !(in_relation || referred_to || model.is_fixed(kind) || model.is_a(kind, model.core.agent))
}
