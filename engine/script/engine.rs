//! A Rhai engine that cannot reach files, the clock or the terminal, and cannot run for ever.

use std::sync::Arc;

use rhai::{
    AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FuncArgs, OptimizationLevel, Scope,
};

use crate::model::Model;

pub const MAX_OPERATIONS: u64 = 100_000;
pub const MAX_CALL_LEVELS: usize = 16;

pub fn call(
    engine: &Engine,
    ast: &AST,
    function: &str,
    args: impl FuncArgs,
) -> Result<Dynamic, Box<EvalAltResult>> {
    let options = CallFnOptions::new().eval_ast(false);
    engine.call_fn_with_options(options, &mut Scope::new(), ast, function, args)
}

/// Without a model, it knows every function but no attribute.
pub fn new(model: Option<&Arc<Model>>) -> Engine {
    let mut engine = Engine::new();
    // Rhai's own limits differ between debug and release builds, so all are set.
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(MAX_CALL_LEVELS)
        .set_max_expr_depths(64, 48)
        .set_max_string_size(10_000)
        .set_max_array_size(10_000)
        .set_max_map_size(1_000)
        .set_max_variables(1_000)
        .set_max_functions(10_000)
        .set_strict_variables(true)
        .set_fail_on_invalid_map_property(true)
        // The linter must see every call, also in a branch that could be optimised away.
        .set_optimization_level(OptimizationLevel::None)
        .disable_symbol("eval")
        // The story goes to stdout, which a script must not spoil.
        .on_print(crate::base::note)
        .on_debug(|text, _, _| crate::base::note(text));
    let refuse = || -> Result<Dynamic, Box<EvalAltResult>> { Err("a script cannot sleep".into()) };
    engine
        .register_fn("sleep", move |_: i64| refuse())
        .register_fn("sleep", move |_: f64| refuse());
    super::functions::register(&mut engine, model);
    engine
}
