//! Many things, and some values of each, in one question.

use super::answer::{Answer, in_units};
use crate::base::Diagnostic;
use crate::logic::{Bindings, GO_ON};
use crate::model::{Expr, Value, compile_column, compile_selection};
use crate::narrate::Narrator;
use crate::run::{LiveNames, Run, ThingId, compile_line, refusal};

/// One of the things that `Simulation::select` has found.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Row {
    /// The thing.
    pub id: ThingId,
    /// The value of each column for it.
    pub values: Vec<Answer>,
}

/// Those that the scene names come first, by name.
pub fn select(run: &Run, things: &str, columns: &[&str]) -> Result<Vec<Row>, Diagnostic> {
    let (town, names) = (&run.town, &LiveNames(&run.town));
    let (binder, filter) = compile_line(things, |span, problems| {
        compile_selection(&town.model, names, things, span, problems)
    })?;
    let column = |&text: &&str| {
        compile_line(text, |span, problems| {
            compile_column(&town.model, names, &binder, text, span, problems)
        })
    };
    let columns: Vec<Expr> = columns.iter().map(column).collect::<Result<_, _>>()?;
    let narrator = Narrator::new(&town.scenario);
    let rows = town.question(|truth| {
        let mut found = Vec::new();
        let _ = truth.each_satisfying(&binder, &filter, &mut Bindings::new(), &mut |thing, _| {
            found.push(thing);
            GO_ON
        });
        let row = |thing| {
            let bindings = &mut Bindings::from_slice(&[Value::from(thing)]);
            let value =
                |column: &Expr| in_units(narrator, truth.value(column, bindings), column.ty);
            Row {
                id: ThingId::new(narrator.id(thing)),
                values: columns.iter().map(value).collect(),
            }
        };
        found.sort_by_cached_key(|&thing| {
            let entry =
                town.scenario.roster.entry(thing).map(|(entry, number)| (&entry.id, number));
            (entry.is_none(), entry, &town.model[thing.kind()].name, thing)
        });
        found.into_iter().map(row).collect()
    });
    rows.map_err(|runaway| refusal(runaway.message, &runaway.hint))
}
