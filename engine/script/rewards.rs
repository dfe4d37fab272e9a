//! `value_iteration`: what each action is worth in a state, from the rewards that a script gives.

use std::sync::Mutex;

use rhai::{Array, Dynamic, Engine, Map, NativeCallContext};
use rustc_hash::FxHashMap;

use super::call::{CALL, Outcome};

/// Enough for three goal values and six layers.
const MOST_STATES: usize = 2_187;
const MOST_WAYS: usize = 100_000;
const MOST_DISCOUNT: f64 = 0.99;
const MOST_SWEEPS: usize = 5_000;
const PRECISION: f64 = 1e-9;
const SHAPE: &str =
    "must give a map from each action to `#{ reward: 5, next: [[0.5, state], ...] }`";

/// Answers so far. Each is worked out on its own, so none depends on what was asked before it.
#[derive(Default)]
pub struct Solved(Mutex<FxHashMap<String, Map>>);

struct Move {
    action: String,
    reward: f64,
    /// Chances, and the states that they lead to. What they leave of 1 ends the process.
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
        .filter(|own| own.is_finite())
}

/// What tells one state from another. Rhai would write every thing alike.
fn key(state: &Dynamic) -> Outcome<String> {
    let mut is_plain = true;
    state.clone().deep_scan(|own| is_plain &= !own.is_variant());
    let refusal = "a state may hold only numbers, text, truths, arrays and maps; for a thing, use its `.id()`";
    if is_plain { Ok(format!("{state:?}")) } else { Err(refusal.into()) }
}

/// The moves of every state that can be reached from the first.
fn explore(context: &NativeCallContext, function: &str, first: Dynamic) -> Outcome<Vec<Vec<Move>>> {
    let mut numbers = FxHashMap::from_iter([(key(&first)?, 0)]);
    let (mut states, mut graph, mut ways) = (vec![first], Vec::new(), 0);
    let misshapen = || format!("`{function}` {SHAPE}");
    while let Some(state) = states.get(graph.len()).cloned() {
        let given = context
            .call_fn::<Dynamic>(function, (state,))?
            .try_cast::<Map>()
            .ok_or_else(misshapen)?;
        let mut moves = Vec::new();
        for (action, edge) in given {
            let mut edge = edge.try_cast::<Map>().ok_or_else(misshapen)?;
            let reward = edge.remove("reward").as_ref().and_then(float).ok_or_else(misshapen)?;
            let listed = edge
                .remove("next")
                .map_or(Some(Array::new()), Dynamic::try_cast)
                .filter(|_| edge.is_empty())
                .ok_or_else(misshapen)?;
            let mut next = Vec::new();
            for pair in listed {
                let [chance, state] = pair
                    .try_cast::<Array>()
                    .and_then(|own| <[Dynamic; 2]>::try_from(own).ok())
                    .ok_or_else(misshapen)?;
                let number = *numbers.entry(key(&state)?).or_insert_with(|| {
                    states.push(state);
                    states.len() - 1
                });
                next.push((float(&chance).ok_or_else(misshapen)?, number));
            }
            if next.iter().any(|own| own.0 < 0.0)
                || next.iter().map(|own| own.0).sum::<f64>() > 1.0 + 1e-6
            {
                return Err(format!(
                    "the chances of `{action}` must be 0 or more, and add up to 1 at most"
                )
                .into());
            }
            ways += 1 + next.len();
            moves.push(Move { action: action.into(), reward, next });
        }
        graph.push(moves);
        if states.len() > MOST_STATES {
            return Err(format!("`{function}` leads to over {MOST_STATES} states").into());
        }
        if ways > MOST_WAYS {
            return Err(format!("`{function}` gives over {MOST_WAYS} moves and outcomes").into());
        }
    }
    Ok(graph)
}

fn solve(graph: &[Vec<Move>], discount: f64) -> Map {
    let mut values = vec![0.0; graph.len()];
    for _ in 0..MOST_SWEEPS {
        let mut change: f64 = 0.0;
        for (state, moves) in graph.iter().enumerate() {
            let best = moves
                .iter()
                .map(|own| own.worth(&values, discount))
                .reduce(f64::max)
                .unwrap_or_default();
            change = change.max((best - std::mem::replace(&mut values[state], best)).abs());
        }
        if change < PRECISION {
            break;
        }
    }
    graph[0]
        .iter()
        .map(|own| (own.action.as_str().into(), own.worth(&values, discount).into()))
        .collect()
}

fn value_iteration(
    context: NativeCallContext,
    function: &str,
    state: Dynamic,
    discount: Dynamic,
) -> Outcome<Map> {
    let discount = float(&discount)
        .filter(|own| (0.0..=MOST_DISCOUNT).contains(own))
        .ok_or_else(|| format!("the discount must be from 0 to {MOST_DISCOUNT}"))?;
    let key = format!("{function} {discount} {}", key(&state)?);
    CALL.with(|call| {
        call.is_live("value_iteration")?;
        if let Some(known) = call.solved.0.lock().ok().and_then(|own| own.get(&key).cloned()) {
            return Ok(known);
        }
        call.is_solving.set(true);
        let graph = explore(&context, function, state);
        call.is_solving.set(false);
        let worths = solve(&graph?, discount);
        if let Some(mut solved) = call.solved.0.lock().ok().filter(|own| own.len() < MOST_STATES) {
            solved.insert(key, worths.clone());
        }
        Ok(worths)
    })
}

pub fn register(engine: &mut Engine) {
    engine.register_fn("value_iteration", value_iteration);
}
