//! What a town works out once from its model, so as not to in every turn.

use rustc_hash::FxHashMap;

use super::concerns::{Concern, concerns};
use super::dormancy::{Gates, reads_only_agent_and_clock};
use super::goal_inputs::GoalInputs;
use super::readers::{Readers, readers};
use super::sight_goals::SightGoals;
use super::stakes::StakeIndex;
use crate::logic::{Source, Tallies};
use crate::model::*;
use crate::planner::actions_for;

/// A rule that waits for some action or mishap.
#[derive(Clone, Copy)]
pub enum Follower {
    Goal(GoalId),
    /// A reflex or a mishap.
    Action(ActionId),
}

#[derive(Clone, Copy)]
pub enum SignPosition {
    Step(usize),
    Exception(usize),
}

/// A goal that arises by its `when` alone, with what is asked of it at every thought.
pub struct SpontaneousGoal {
    pub goal: GoalId,
    /// It has no parameter but the agent, who has it once at most.
    pub is_single: bool,
    pub is_reserved: bool,
}

pub struct RuleIndex {
    /// By goal: its `when`, for any values of its other parameters.
    pub triggers: Vec<Option<Expr>>,
    /// By goal: what its trigger counts.
    pub tallies: Vec<Tallies>,
    /// By attribute.
    pub readers: Vec<Readers>,
    pub gates: Gates,
    pub stakes: StakeIndex,
    pub goal_inputs: GoalInputs,
    /// By kind: the goals that can arise for it of themselves.
    pub spontaneous: Vec<Vec<SpontaneousGoal>>,
    /// By kind: those of them that only want the agent to be somewhere, or not to be, and never rest.
    pub posts: Vec<Vec<GoalId>>,
    /// By goal: if its priority changes with time, that it is above the variable in this slot.
    pub overtakes: Vec<Option<(Expr, Slot)>>,
    /// By goal: those of its possible actions that leave some of the body free.
    pub light_actions: Vec<Vec<ActionId>>,
    /// By action: each rule that is `upon` it, and that rule's pattern.
    pub followers: Vec<Vec<(Follower, Upon)>>,
    /// Each goal and mishap that waits for what an agent makes of a deed, and its pattern.
    pub stirred: FxHashMap<(Stir, DeedName), Vec<(Follower, UponStir)>>,
    /// Whether there are any ties or memories for a happening to rest on.
    pub has_grounds: bool,
    pub has_standing_stories: bool,
    /// The goals with `about every`, by that many minutes.
    pub musings: Vec<(u64, Vec<GoalId>)>,
    /// The deeds and tags whose memories some resident's rule asks about.
    pub recalled: Vec<DeedName>,
    /// By the stage that it awaits: each story with one of its steps, or one of its `unless` lines.
    pub signs: FxHashMap<Stage, Vec<(StoryId, SignPosition)>>,
    /// By action: whether the KB gives its witnesses anything to learn or do.
    pub is_worth_witnessing: Vec<bool>,
    /// By action: who is on watch for it, besides its own arguments.
    pub concerns: Vec<Vec<Concern>>,
    /// By action: whether it could wake someone.
    pub can_wake: Vec<bool>,
    pub sight_goals: SightGoals,
    /// The kinds of things about which there can be news to see.
    pub newsworthy: Vec<KindId>,
    /// The relations that are news, and can be seen.
    pub visible_news: Vec<RelationId>,
    /// The kinds of agents, and of things that lead to more of their own kind being made.
    pub active_kinds: Vec<KindId>,
}

/// That a condition holds for some values of a goal's parameters after the first.
pub fn for_some_things(goal: &Goal, condition: Expr) -> Expr {
    let others = goal.signature.parameters.iter().enumerate().skip(1).rev();
    let site = Site(Some(goal.signature.span));
    others.fold(condition, |inner, (slot, Parameter { name, kind })| {
        Expr::test(
            Op::Gather(
                Gather::Some,
                Binder { name: name.as_str().into(), slot, kind: *kind, site },
            ),
            vec![inner],
        )
    })
}

/// That some conditions hold for some values of the `open` parameters. A quantifier draws its
/// values from an index only by a condition directly inside it, so the parameter with the narrowest
/// index goes outermost, with that condition. The rest keep their order, since an agent learns only
/// what it gets as far as reading.
fn for_some_values(mut conditions: Vec<Expr>, mut open: Vec<Binder>) -> Expr {
    let unbound = open.iter().fold(0, |slots: Slots, binder| slots | 1 << binder.slot);
    let settled = conditions.iter().take_while(|condition| condition.free & unbound == 0).count();
    let mut later = conditions.split_off(settled);
    // Its breadth, and the position of the condition that gives it.
    let narrowest_index = |binder: &Binder| {
        let others = unbound & !(1 << binder.slot);
        let direct = later.iter().enumerate().filter(|(_, condition)| condition.free & others == 0);
        let sources =
            direct.map(|(at, condition)| (Source::of(condition, binder.slot, unbound), at));
        let indexes = sources.filter(|(source, _)| !matches!(source, Source::Kind));
        indexes.map(|(source, at)| (source.breadth(), Some(at))).min().unwrap_or((u8::MAX, None))
    };
    if let Some(((_, indexed), outermost)) = open.iter().map(narrowest_index).zip(0..).min() {
        let quantifier = Op::Gather(Gather::Some, open.remove(outermost));
        if let Some(at) = indexed.filter(|_| !open.is_empty()) {
            later[..=at].rotate_right(1);
        }
        conditions.push(Expr::test(quantifier, vec![for_some_values(later, open)]));
    }
    Expr::all(conditions)
}

fn trigger(model: &Model, goal: &Goal) -> Option<Expr> {
    let when = goal.when.clone().filter(|_| !goal.is_reaction())?;
    let others = goal.signature.parameters.iter().enumerate().skip(1);
    let binder = |(slot, Parameter { name, kind }): (usize, &Parameter)| Binder {
        name: name.as_str().into(),
        slot,
        kind: *kind,
        site: Site(Some(goal.signature.span)),
    };
    // What the agent can tell without looking comes first, where it can serve as a gate.
    let mut conditions = when.into_conjuncts();
    conditions.sort_by_key(|part| !reads_only_agent_and_clock(model, part) || part.divides());
    Some(for_some_values(conditions, others.map(binder).collect()))
}

fn is_post(goal: &Goal) -> bool {
    let is_about_whereabouts = |want: &Need| {
        let is_agent = |side: &Expr| side.slot() == Some(0);
        let places_agent = &mut |part: &Expr| {
            matches!(part.op, Op::At | Op::PlaceOf) && part.args.iter().any(is_agent)
        };
        want.condition.contains(places_agent)
    };
    goal.steps.is_empty()
        && goal.seeks.is_none()
        && goal.deadline.is_none()
        && goal.again_after.is_none()
        && goal.wants.iter().any(is_about_whereabouts)
}

fn overtakes(goal: &Goal) -> Option<(Expr, Slot)> {
    let priority = goal.priority.clone().filter(|priority| priority.timed)?;
    let mut slot = goal.variables.len();
    priority.visit(&mut |part| {
        if let Op::Gather(_, binder) = &part.op {
            slot = slot.max(binder.slot + 1);
        }
    });
    let sides = vec![priority, Expr::variable(slot, Type::Number)];
    Some((Expr::test(Op::Compare(Comparison::Greater), sides), slot))
}

/// Whether a witness would remember this change, even one who was not looking for it.
pub fn is_memorable_attribute(model: &Model, kind: KindId, attribute: AttributeId) -> bool {
    let is_secret = model[kind].secrets.contains(&attribute);
    if attribute == model.core.holder {
        is_secret || model[kind].news.contains(&attribute)
    } else {
        model[attribute].is_told && !is_secret
    }
}

fn is_worth_witnessing(model: &Model, action: &Action) -> bool {
    let is_memorable = |effect: &Effect| match effect.change {
        Change::Set { ref subject, attribute, .. } | Change::Add { ref subject, attribute, .. } => {
            let mut kinds =
                subject.ty.kind().into_iter().flat_map(|kind| model.family(kind).iter());
            kinds.any(|kind| is_memorable_attribute(model, kind, attribute))
        }
        Change::Relate { relation, .. } => model[relation].is_secret || model[relation].is_told,
        Change::Tie { .. } | Change::Afford { .. } | Change::Create { .. } | Change::Remove(_) => {
            false
        }
    };
    action.tells.iter().any(|telling| telling.listener.is_none())
        || action.effects.iter().any(is_memorable)
}

fn can_wake(model: &Model) -> Vec<bool> {
    let dullings = || model.actions.iter().flat_map(|action| &action.dulling);
    let sounds_wake = dullings().any(|dulling| dulling.is_woken_by_sounds);
    let is_loud = |action: &Action| sounds_wake && action.heard_within.is_some();
    let mut can_wake: Vec<bool> = model.actions.iter().map(is_loud).collect();
    for upon in dullings().flat_map(|dulling| &dulling.woken_by) {
        can_wake[upon.action.index()] = true;
    }
    can_wake
}

fn stirred(model: &Model) -> FxHashMap<(Stir, DeedName), Vec<(Follower, UponStir)>> {
    let goals = model
        .goals
        .iter()
        .enumerate()
        .map(|(id, goal)| (Follower::Goal(GoalId::new(id)), &goal.upon_stirs));
    let mishaps = model
        .actions
        .iter()
        .enumerate()
        .map(|(id, mishap)| (Follower::Action(ActionId::new(id)), &mishap.upon_stirs));
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (follower, patterns) in goals.chain(mishaps) {
        for upon in patterns {
            index.entry((upon.stir, upon.deed)).or_default().push((follower, upon.clone()));
        }
    }
    index
}

fn musings(model: &Model) -> Vec<(u64, Vec<GoalId>)> {
    let mut goals = std::collections::BTreeMap::<u64, Vec<GoalId>>::new();
    for (index, goal) in model.goals.iter().enumerate() {
        if let Some(minutes) = goal.about_every {
            goals.entry(minutes).or_default().push(GoalId::new(index));
        }
    }
    goals.values_mut().for_each(|goals| goals.sort_by_key(|&goal| &model[goal].signature.name));
    goals.into_iter().collect()
}

fn recalled(model: &Model) -> Vec<DeedName> {
    let mut names = Vec::new();
    for (_, parts) in model.rule_parts() {
        for (_, expr) in parts.expressions.iter().filter(|(reader, _)| *reader == Reader::Resident)
        {
            expr.visit(&mut |part| {
                if let Op::Remembers(recall) = part.op
                    && !names.contains(&recall.deed)
                {
                    names.push(recall.deed);
                }
            });
        }
    }
    names
}

/// A story's later steps come first, so that one happening is not two steps of it.
fn signs(model: &Model) -> FxHashMap<Stage, Vec<(StoryId, SignPosition)>> {
    let mut stories: Vec<_> = model.stories.iter().enumerate().collect();
    stories.sort_by_key(|(_, story)| &story.signature.name);
    let mut index: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (id, story) in stories {
        let steps = story
            .steps
            .iter()
            .enumerate()
            .rev()
            .map(|(position, step)| (&step.sign, SignPosition::Step(position)));
        let exceptions = story
            .exceptions
            .iter()
            .enumerate()
            .map(|(line, sign)| (sign, SignPosition::Exception(line)));
        for (sign, position) in steps.chain(exceptions) {
            index.entry(sign.stage).or_default().push((StoryId::new(id), position));
        }
    }
    index
}

impl RuleIndex {
    pub fn new(model: &Model) -> Self {
        let mut followers = vec![Vec::new(); model.actions.len()];
        let of_goals = model
            .goals
            .iter()
            .enumerate()
            .map(|(id, goal)| (Follower::Goal(GoalId::new(id)), &goal.upon));
        let of_actions = model
            .actions
            .iter()
            .enumerate()
            .map(|(id, action)| (Follower::Action(ActionId::new(id)), &action.upon));
        for (follower, patterns) in of_goals.chain(of_actions) {
            patterns
                .iter()
                .for_each(|upon| followers[upon.action.index()].push((follower, upon.clone())));
        }
        let is_light = |&id: &ActionId| {
            !model.is_errand(id)
                && model[id].roles.iter().any(|role| role.usage.essential.is_some())
        };
        let any_is_light = (0..model.actions.len()).map(ActionId::new).any(|id| is_light(&id));
        let light_actions = |goal: &Goal| match any_is_light {
            true => actions_for(model, goal).into_iter().filter(is_light).collect(),
            false => Vec::new(),
        };
        let is_perceiver = |&(follower, _): &(Follower, Upon)| !matches!(follower, Follower::Action(id) if model[id].is_mishap());
        let is_newsworthy = |&kind: &KindId| {
            let is_about = |relation: &Relation| {
                relation
                    .signature
                    .parameters
                    .first()
                    .is_some_and(|first| model.is_a(kind, first.kind))
            };
            !model[kind].news.is_empty()
                || model
                    .relations
                    .iter()
                    .any(|relation| relation.is_news && !relation.is_secret && is_about(relation))
        };
        let triggers: Vec<_> = model.goals.iter().map(|goal| trigger(model, goal)).collect();
        let tally =
            |trigger: &Option<Expr>| trigger.as_ref().map(|trigger| Tallies::of(model, trigger));
        let tallies: Vec<Tallies> =
            triggers.iter().map(|trigger| tally(trigger).unwrap_or_default()).collect();
        let spontaneous = |kind| {
            let goals = model.goals.iter().enumerate().filter(|(index, goal)| {
                triggers[*index].is_some()
                    && model.is_a(KindId::new(kind), goal.signature.parameters[0].kind)
            });
            let summary = |(index, goal): (usize, &Goal)| SpontaneousGoal {
                goal: GoalId::new(index),
                is_single: goal.signature.parameters.len() == 1,
                is_reserved: goal.only_for.is_some(),
            };
            goals.map(summary).collect()
        };
        let spontaneous: Vec<Vec<_>> = (0..model.kinds.len()).map(spontaneous).collect();
        let posts = |goals: &Vec<SpontaneousGoal>| {
            goals.iter().map(|one| one.goal).filter(|&id| is_post(&model[id])).collect()
        };
        Self {
            posts: spontaneous.iter().map(posts).collect(),
            spontaneous,
            gates: Gates::new(model, &triggers),
            readers: readers(model, &triggers, &tallies),
            tallies,
            sight_goals: SightGoals::new(model, &triggers),
            concerns: (model.actions.iter().zip(&followers))
                .map(|(action, followers)| concerns(model, action, followers))
                .collect(),
            stakes: StakeIndex::new(model),
            can_wake: can_wake(model),
            stirred: stirred(model),
            musings: musings(model),
            has_standing_stories: model.stories.iter().any(|story| story.steps.is_empty()),
            recalled: recalled(model),
            signs: signs(model),
            has_grounds: model.rule_parts().any(|(_, parts)| {
                parts.expressions.iter().any(|(_, expr)| crate::logic::has_grounds(expr))
            }),
            goal_inputs: GoalInputs::new(model),
            triggers,
            overtakes: model.goals.iter().map(overtakes).collect(),
            light_actions: model.goals.iter().map(light_actions).collect(),
            is_worth_witnessing: model
                .actions
                .iter()
                .zip(&followers)
                .map(|(action, followers)| {
                    is_worth_witnessing(model, action) || followers.iter().any(is_perceiver)
                })
                .collect(),
            followers,
            active_kinds: super::breeding::active_kinds(model),
            visible_news: (0..model.relations.len())
                .map(RelationId::new)
                .filter(|&relation| model[relation].is_news && !model[relation].is_secret)
                .collect(),
            newsworthy: (0..model.kinds.len()).map(KindId::new).filter(is_newsworthy).collect(),
        }
    }
}
