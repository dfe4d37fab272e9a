//! Finds the line at which a running script failed, and says why it did.

use std::sync::{Arc, Mutex};

use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::{ASTNode, Dynamic, Engine, EvalAltResult, Position, Stmt};

use super::Script;
use super::budget::{MAX_OPERATIONS, MAX_SOLVING};
use super::engine::{MAX_ENTRIES, MAX_ITEMS, MAX_TEXT_BYTES};
use crate::base::{Problem, Sources, Span, Time};
use crate::model::Model;

/// A function, and a position in it.
type Location = (String, Position);

/// `repeat_call` repeats the call on another engine.
pub fn locate(
    error: &EvalAltResult,
    hook: &str,
    parts: &[Script],
    model: &Arc<Model>,
    sources: &Sources,
    repeat_call: impl FnOnce(&Engine),
) -> Span {
    let (mut function, mut inner) = (hook, error);
    while let EvalAltResult::ErrorInFunctionCall(name, _, cause, _) = inner {
        (function, inner) =
            (if parts.iter().any(|part| part.defines(name)) { name } else { function }, cause);
    }
    let is_endless = matches!(
        inner,
        EvalAltResult::ErrorTooManyOperations(_) | EvalAltResult::ErrorTerminated(..)
    );
    let traced = (inner.is_system_exception() && !is_from_solving(inner))
        .then(|| trace(model, is_endless, repeat_call))
        .flatten();
    let (function, position) = traced.unwrap_or((function.to_owned(), inner.position()));
    let script = parts.iter().rfind(|part| part.defines(&function)).unwrap_or(&parts[0]);
    script.span(position, sources).unwrap_or_else(|| script.definition(&function, sources))
}

/// Whether it is `value_iteration` that has taken too many steps.
fn is_from_solving(error: &EvalAltResult) -> bool {
    matches!(error, EvalAltResult::ErrorTerminated(why, _) if why.as_bool() == Ok(true))
}

/// Rhai does not say where a limit was passed. A hook is pure, so it is run again and watched.
fn trace(
    model: &Arc<Model>,
    is_endless: bool,
    repeat_call: impl FnOnce(&Engine),
) -> Option<Location> {
    // Each with whether a loop starts there.
    let steps = Arc::new(Mutex::new(Vec::<(Location, bool)>::new()));
    let (mut engine, log) = (super::engine::new(Some(model)), steps.clone());
    engine.on_print(|_| {}).on_debug(|_, _, _| {});
    #[expect(deprecated, reason = "Rhai marks this as volatile, and has nothing in its place")]
    engine.register_debugger(
        |_, debugger| debugger,
        move |context, event, node, _, position| {
            let function = context
                .global_runtime_state()
                .debugger()
                .call_stack()
                .last()
                .map(|frame| frame.fn_name.to_string());
            let is_step = matches!(event, DebuggerEvent::Start | DebuggerEvent::Step);
            let is_loop =
                matches!(node, ASTNode::Stmt(Stmt::While(..) | Stmt::Do(..) | Stmt::For(..)));
            let is_step = is_step && !super::call::CALL.with(|call| call.is_solving.get());
            if let (Some(function), Ok(mut log)) =
                (function.filter(|_| is_step && !position.is_none()), log.lock())
            {
                log.push(((function, position), is_loop));
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
    repeat_call(&engine);
    let steps = steps.lock().ok()?;
    // The endless loop starts in the first half of the steps and never again. The loops inside it
    // keep starting in the second half.
    let (early, late) = steps.split_at(steps.len() / 2);
    let restarted: Vec<&Location> =
        late.iter().filter(|(_, is_loop)| *is_loop).map(|(location, _)| location).collect();
    let stuck = early
        .iter()
        .rfind(|(location, is_loop)| is_endless && *is_loop && !restarted.contains(&location));
    // Only a loop with an empty body can use up the operations in so few steps.
    let empty =
        steps.last().filter(|(_, is_loop)| *is_loop && steps.len() < MAX_OPERATIONS as usize / 100);
    empty.or(stuck).or(steps.last()).map(|(location, _)| location.clone())
}

/// `policy` is the function of a group's script that the hook runs, if it runs any.
pub fn problem(
    error: &EvalAltResult,
    span: Span,
    hook: &str,
    policy: Option<Span>,
    now: Time,
    sources: &Sources,
) -> Problem {
    let consequence = match policy {
        Some(_) => "the group goes on by the scene's scripts",
        None => "the run goes on without it",
    };
    let mut hint = hint(error);
    if let Some(policy) = policy.filter(|policy| policy.file != span.file) {
        hint += &format!("; see what {} gives it", sources.position(policy));
    }
    Problem::new(span, format!("`{hook}` failed at {now}, and {consequence}"), hint)
}

fn hint(error: &EvalAltResult) -> String {
    match error.unwrap_inner() {
        EvalAltResult::ErrorRuntime(thrown, _) => Dynamic::to_string(thrown),
        inner if is_from_solving(inner) => {
            format!("`value_iteration` took over {MAX_SOLVING} steps; give it fewer states")
        }
        EvalAltResult::ErrorTooManyOperations(_) | EvalAltResult::ErrorTerminated(..) => {
            format!("it took over {MAX_OPERATIONS} steps; does a loop never end?")
        }
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            let limit = match what {
                _ if what.contains("string") => format!("{MAX_TEXT_BYTES} bytes of text"),
                _ if what.contains("map") => format!("{MAX_ENTRIES} entries of maps"),
                _ => format!("{MAX_ITEMS} items of lists"),
            };
            format!("this is too large: one value may hold {limit}, with all that is inside it")
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            "its functions call each other too deeply".to_owned()
        }
        other => {
            let text = other.to_string();
            let text = text.rsplit_once(" (line ").map_or(&*text, |(before, _)| before);
            let aside = if text.contains("()") {
                "; `()` is nothing, so test for it with `!= ()`"
            } else {
                ""
            };
            format!("{text}{aside}")
        }
    }
}
