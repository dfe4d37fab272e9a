//! Sorting by a closure. Rhai's own passes over an error in it, and takes any float to mean "equal".

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use super::call::ScriptResult;

fn comes_first(answer: &Dynamic) -> ScriptResult<bool> {
    let number = answer.as_float().or_else(|_| answer.as_int().map(|whole| whole as f64));
    let refusal = "a closure that sorts must give a number, or `true` or `false`";
    Ok(number.map(|number| number < 0.0).or(answer.as_bool()).map_err(|_| refusal)?)
}

/// Equal items keep their order. The standard sort may panic if the closure contradicts itself.
fn sorted(context: NativeCallContext, items: &mut Array, closure: FnPtr) -> ScriptResult<Array> {
    let mut sorted = Array::with_capacity(items.len());
    for item in items {
        let (mut low, mut high) = (0, sorted.len());
        while low < high {
            let middle = low.midpoint(high);
            let pair = (item.clone(), sorted[middle].clone());
            match comes_first(&closure.call_within_context(&context, pair)?)? {
                true => high = middle,
                false => low = middle + 1,
            }
        }
        sorted.insert(low, item.clone());
    }
    Ok(sorted)
}

fn sort(context: NativeCallContext, items: &mut Array, closure: FnPtr) -> ScriptResult<()> {
    sorted(context, items, closure).map(|sorted| *items = sorted)
}

fn dedup(context: NativeCallContext, items: &mut Array, closure: FnPtr) -> ScriptResult<()> {
    let mut kept = Array::new();
    for item in items.iter() {
        let is_like =
            |last: &Dynamic| closure.call_within_context(&context, (last.clone(), item.clone()));
        if !kept.last().map_or(Ok(false), is_like)? {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(())
}

pub fn register(engine: &mut Engine) {
    engine
        .register_fn("sort", sort)
        .register_fn("sort_by", sort)
        .register_fn("order", sorted)
        .register_fn("order_by", sorted)
        .register_fn("dedup", dedup);
}
