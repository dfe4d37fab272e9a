//! A Rhai engine that cannot reach files, the clock or the terminal, and cannot run for ever.

use std::sync::Arc;

use rhai::{
    AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FuncArgs, ImmutableString,
    OptimizationLevel, Position, Scope,
};

use super::budget::MAX_OPERATIONS;
use super::call::{CALL, ScriptResult};
use crate::model::Model;

pub const MAX_CALL_LEVELS: usize = 16;
/// Each of these three is for one value, with all that is inside it.
pub const MAX_TEXT_BYTES: usize = 100_000;
pub const MAX_ITEMS: usize = 10_000;
pub const MAX_ENTRIES: usize = 10_000;
pub const MAX_NESTING: usize = 48;

pub fn call(
    engine: &Engine,
    ast: &AST,
    function: &str,
    args: impl FuncArgs,
) -> Result<Dynamic, Box<EvalAltResult>> {
    let options = CallFnOptions::new().eval_ast(false);
    let value = engine.call_fn_with_options(options, &mut Scope::new(), ast, function, args)?;
    // A plain `dedup` passes over any error.
    match CALL.with(|call| call.budget.is_spent()) {
        true => Err(EvalAltResult::ErrorTooManyOperations(Position::NONE).into()),
        false => Ok(value),
    }
}

/// Gives whether the work was that of `value_iteration`, once there has been too much.
fn count_operation() -> Option<Dynamic> {
    CALL.with(|call| match call.is_solving.get() {
        true => (!call.budget.spend_on_solving(1)).then_some(Dynamic::TRUE),
        false => (!call.budget.spend_operation()).then_some(Dynamic::FALSE),
    })
}

/// Rhai's own would make the text first, and only then find that it is gigabytes too long.
fn replace(text: &mut ImmutableString, old: &str, new: &str) -> ScriptResult<()> {
    if text.matches(old).count().saturating_mul(new.len()) > MAX_TEXT_BYTES {
        return Err(
            EvalAltResult::ErrorDataTooLarge("Length of string".into(), Position::NONE).into()
        );
    }
    *text = text.replace(old, new).into();
    Ok(())
}

/// Without a model, it knows every function but no attribute.
pub fn new(model: Option<&Arc<Model>>) -> Engine {
    let mut engine = Engine::new();
    // Rhai's own limits differ between debug and release builds, so all are set.
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(MAX_CALL_LEVELS)
        .set_max_expr_depths(64, MAX_NESTING)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ENTRIES)
        .set_max_variables(1_000)
        .set_max_functions(10_000)
        .set_strict_variables(true)
        .set_fail_on_invalid_map_property(true)
        // The linter must see every call, also in a branch that could be optimised away.
        .set_optimization_level(OptimizationLevel::None)
        .disable_symbol("eval")
        .on_progress(|_| CALL.is_set().then(count_operation)?)
        // The story goes to stdout, which a script must not spoil.
        .on_print(crate::base::note)
        .on_debug(|text, _, _| crate::base::note(text));
    let refuse = || -> Result<Dynamic, Box<EvalAltResult>> { Err("a script cannot sleep".into()) };
    engine
        .register_fn("sleep", move |_: i64| refuse())
        .register_fn("sleep", move |_: f64| refuse());
    engine
        .register_fn("replace", replace)
        .register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
    super::arithmetic::register(&mut engine);
    super::sorting::register(&mut engine);
    super::functions::register(&mut engine, model);
    engine
}
