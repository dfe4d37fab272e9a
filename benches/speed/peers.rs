//! The same work for other engines, and for the least that any event-driven one must do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use crate::routine::{Action, STEPS, facts};
use crate::seconds;

pub fn rust_goap(actions: &[Action]) -> impl FnMut() -> usize {
    use rust_goap::prelude::{self as goap, Assert, Effect, Goal, Mutation, WorldState};
    let start = facts(actions).iter().fold(WorldState::new(), |all, &fact| all.set(fact, false));
    let goal = Goal::new().with("fed", Assert::eq(true));
    let translate = |source: &Action| {
        let mutations =
            source.causes.iter().map(|(fact, holds)| Mutation::set(fact, *holds)).collect();
        let action = goap::Action::new(&source.name).with_effect(Effect { mutations, cost: 1 });
        source
            .needs
            .iter()
            .fold(action, |all, need| all.with_precondition((need, Assert::eq(true))))
    };
    let actions: Vec<_> = actions.iter().map(translate).collect();
    move || goap::make_plan(&start, &actions, &goal).map_or(0, |plan| plan.1)
}

pub fn dogoap(actions: &[Action]) -> impl FnMut() -> usize {
    use dogoap::prelude::{self as goap, Compare, Datum, Goal, LocalState};
    let unset = |all: LocalState, fact: &&str| all.with_datum(fact, Datum::Bool(false));
    let start = facts(actions).iter().fold(LocalState::new(), unset);
    let goal = Goal::new().with_req("fed", Compare::Equals(Datum::Bool(true)));
    let translate = |source: &Action| {
        let causes = source
            .causes
            .iter()
            .map(|(fact, holds)| (fact.as_str(), Datum::Bool(*holds)))
            .collect();
        let action = dogoap::simple::simple_multi_mutate_action(&source.name, causes);
        let holds = Compare::Equals(Datum::Bool(true));
        source.needs.iter().fold(action, |all, need| all.with_precondition(need, holds.clone()))
    };
    let actions: Vec<_> = actions.iter().map(translate).collect();
    move || goap::make_plan(&start, &actions, &goal).map_or(0, |plan| plan.1)
}

/// It does not search, so it is given the steps in order, as one sequence.
pub fn bevy_bae(actions: &[Action], agents: usize, rounds: usize) -> f64 {
    use bevy_bae::prelude::*;
    use bevy_ecs::prelude::*;
    #[derive(Resource)]
    struct Taken(usize);
    fn take(_: In<OperatorInput>, mut taken: ResMut<Taken>) -> OperatorStatus {
        taken.0 += 1;
        OperatorStatus::Success
    }
    let mut app = bevy_app::App::new();
    app.add_plugins(BaePlugin::new(bevy_app::Update)).insert_resource(Taken(0));
    let world = app.world_mut();
    for _ in 0..agents {
        let agent = world.spawn((Plan::new(), Sequence)).id();
        for Action { needs, causes, .. } in actions {
            let task = world.spawn((TaskOf(agent), Operator::new(take))).id();
            for fact in needs {
                world.spawn((ConditionOf(task), Condition::eq(fact.as_str(), true)));
            }
            for (fact, holds) in causes {
                world.spawn((EffectOf(task), Effect::set(fact.as_str(), *holds)));
            }
        }
    }
    // Its first round also sets its systems up, and is not counted.
    (0..STEPS).for_each(|_| app.update());
    let taken = seconds(|| (0..STEPS * rounds).for_each(|_| app.update()));
    assert_eq!(app.world().resource::<Taken>().0, agents * STEPS * (rounds + 1));
    taken
}

/// The seconds that a binary heap takes to wake agents of 1 KiB that do nothing but read it.
pub fn bare_loop(agents: usize, wake_ups: u64) -> f64 {
    let mut memory = vec![[1u64; 128]; agents];
    let mut heap: BinaryHeap<_> = (0..agents).map(|agent| Reverse((0u64, agent))).collect();
    let taken = seconds(|| {
        for _ in 0..wake_ups {
            let Some(Reverse((time, agent))) = heap.pop() else { break };
            let sum = memory[agent].iter().fold(agent as u64, |sum, cell| sum.wrapping_add(*cell));
            memory[agent][0] = sum.wrapping_mul(0x9e37_79b9_7f4a_7c15);
            heap.push(Reverse((time + (memory[agent][0] >> 44), agent)));
        }
    });
    black_box(memory);
    taken
}
