//! `value_iteration`: what each action is worth in a state, from the rewards that a script gives.

use std::sync::Mutex;

use rhai::{Array, Dynamic, Engine, EvalAltResult, Map, NativeCallContext, Position};
use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::call::{CALL, ScriptResult};

/// Enough for three goal values and six layers.
const MAX_STATES: usize = 2_187;
const MAX_TRANSITIONS: usize = 100_000;
const MAX_DISCOUNT: f64 = 0.99;
const MAX_SWEEPS: usize = 5_000;
/// So many moves and outcomes in a sweep take about as long as one of Rhai's operations.
const TRANSITIONS_PER_OPERATION: usize = 64;
const PRECISION: f64 = 1e-9;
const SHAPE: &str =
    "must give a map from each action to `#{ reward: 5, next: [[0.5, state], ...] }`";

/// Answers so far. Each is worked out on its own, so none depends on what was asked before it.
/// With each is its cost, which a call pays whether or not the answer is here.
#[derive(Default)]
pub struct SolutionCache(Mutex<FxHashMap<String, (Map, u64)>>);

struct Move {
    action: String,
    reward: f64,
    /// Chances, and the states that they lead to. If they add up to less than 1, the rest is the
    /// chance that the process ends.
    next: Vec<(f64, usize)>,
}

impl Move {
    fn worth(&self, values: &[f64], discount: f64) -> f64 {
        self.reward
            + discount
                * self.next.iter().map(|&(chance, state)| chance * values[state]).sum::<f64>()
    }
}

fn float(value: &Dynamic) -> Option<f64> {
    value
        .as_float()
        .or_else(|_| value.as_int().map(|whole| whole as f64))
        .ok()
        .filter(|number| number.is_finite())
}

/// A text that identifies a state. Things are refused, since Rhai would print them all alike.
fn key(state: &Dynamic) -> ScriptResult<String> {
    let mut is_plain = true;
    state.clone().deep_scan(|part| is_plain &= !part.is_variant());
    let refusal = "a state may hold only numbers, text, truths, arrays and maps; for a thing, use its `.id()`";
    if is_plain { Ok(format!("{state:?}")) } else { Err(refusal.into()) }
}

/// The moves of every state that can be reached from the first.
fn explore(
    context: &NativeCallContext,
    function: &str,
    first: Dynamic,
) -> ScriptResult<Vec<Vec<Move>>> {
    let mut numbers = FxHashMap::from_iter([(key(&first)?, 0)]);
    let (mut states, mut graph, mut transitions) = (vec![first], Vec::new(), 0);
    let wrong_shape = || format!("`{function}` {SHAPE}");
    while let Some(state) = states.get(graph.len()).cloned() {
        let given = context
            .call_fn::<Dynamic>(function, (state,))?
            .try_cast::<Map>()
            .ok_or_else(wrong_shape)?;
        let mut moves = Vec::new();
        for (action, edge) in given {
            let mut edge = edge.try_cast::<Map>().ok_or_else(wrong_shape)?;
            let reward = edge.remove("reward").as_ref().and_then(float).ok_or_else(wrong_shape)?;
            let listed = edge
                .remove("next")
                .map_or(Some(Array::new()), Dynamic::try_cast)
                .filter(|_| edge.is_empty())
                .ok_or_else(wrong_shape)?;
            let mut next = Vec::new();
            for pair in listed {
                let [chance, state] = pair
                    .try_cast::<Array>()
                    .and_then(|array| <[Dynamic; 2]>::try_from(array).ok())
                    .ok_or_else(wrong_shape)?;
                let number = *numbers.entry(key(&state)?).or_insert_with(|| {
                    states.push(state);
                    states.len() - 1
                });
                next.push((float(&chance).ok_or_else(wrong_shape)?, number));
            }
            if next.iter().any(|&(chance, _)| chance < 0.0)
                || next.iter().map(|(chance, _)| chance).sum::<f64>() > 1.0 + 1e-6
            {
                return Err(format!(
                    "the chances of `{action}` must be 0 or more, and add up to 1 at most"
                )
                .into());
            }
            transitions += 1 + next.len();
            moves.push(Move { action: action.into(), reward, next });
        }
        graph.push(moves);
        if states.len() > MAX_STATES {
            return Err(format!("`{function}` leads to over {MAX_STATES} states").into());
        }
        if transitions > MAX_TRANSITIONS {
            return Err(
                format!("`{function}` gives over {MAX_TRANSITIONS} moves and outcomes").into()
            );
        }
    }
    Ok(graph)
}

fn pay(budget: &Budget, operations: u64) -> ScriptResult<()> {
    match budget.spend_on_solving(operations) {
        true => Ok(()),
        false => Err(EvalAltResult::ErrorTerminated(Dynamic::TRUE, Position::NONE).into()),
    }
}

fn solve(graph: &[Vec<Move>], discount: f64, budget: &Budget) -> ScriptResult<Map> {
    let mut values = vec![0.0; graph.len()];
    let transitions: usize = graph.iter().flatten().map(|choice| 1 + choice.next.len()).sum();
    for _ in 0..MAX_SWEEPS {
        pay(budget, transitions.div_ceil(TRANSITIONS_PER_OPERATION) as u64)?;
        let mut change: f64 = 0.0;
        for (state, moves) in graph.iter().enumerate() {
            let best = moves
                .iter()
                .map(|choice| choice.worth(&values, discount))
                .reduce(f64::max)
                .unwrap_or_default();
            change = change.max((best - std::mem::replace(&mut values[state], best)).abs());
        }
        if change < PRECISION {
            break;
        }
    }
    let worth =
        |choice: &Move| (choice.action.as_str().into(), choice.worth(&values, discount).into());
    Ok(graph[0].iter().map(worth).collect())
}

fn value_iteration(
    context: NativeCallContext,
    function: &str,
    state: Dynamic,
    discount: Dynamic,
) -> ScriptResult<Map> {
    let discount = float(&discount)
        .filter(|discount| (0.0..=MAX_DISCOUNT).contains(discount))
        .ok_or_else(|| format!("the discount must be from 0 to {MAX_DISCOUNT}"))?;
    let key = format!("{function} {discount} {}", key(&state)?);
    CALL.with(|call| {
        call.refuse_while_solving("value_iteration")?;
        let (is_new, left) = (call.budget.is_new_question(&key), call.budget.left_for_solving());
        if let Some((known, cost)) =
            call.solutions.0.lock().ok().and_then(|solutions| solutions.get(&key).cloned())
        {
            return pay(&call.budget, if is_new { cost } else { 0 }).map(|()| known);
        }
        call.is_solving.set(true);
        let graph = explore(&context, function, state);
        call.is_solving.set(false);
        let worths = solve(&graph?, discount, &call.budget)?;
        if let Ok(mut solutions) = call.solutions.0.lock() {
            if is_new && solutions.len() >= MAX_STATES {
                solutions.retain(|known, _| call.budget.has_asked(known));
            }
            solutions.insert(key, (worths.clone(), left - call.budget.left_for_solving()));
        }
        Ok(worths)
    })
}

pub fn register(engine: &mut Engine) {
    engine.register_fn("value_iteration", value_iteration);
}
