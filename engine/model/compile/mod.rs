//! The compiler: a list of passes over a `Compiler`, which builds the model. Each pass checks the
//! inside of a rule with a `Checker`, which only reads the model.

mod action_clauses;
mod actions;
mod amounts;
mod attributes;
mod blocks;
mod bodies;
mod calls;
mod checker;
mod composites;
mod conversations;
mod core;
mod deeds;
mod definitions;
mod demands;
mod effects;
mod elapsed;
mod events;
mod expressions;
mod extensions;
mod fingerprints;
mod foreseeable;
mod goals;
mod groups;
mod hierarchy;
mod languages;
mod layers;
mod looks;
mod members;
mod minds;
mod motions;
mod never_asked;
mod norms;
mod occasions;
mod phases;
mod questions;
mod relations;
mod rewordings;
mod scene;
mod shapes;
mod signatures;
mod skeletons;
mod spots;
mod stories;
mod tellings;
mod types;
mod wordings;

pub use scene::{
    SceneChange, SceneNames, compile_column, compile_command, compile_offer, compile_question,
    compile_scene_change, compile_selection,
};

use super::Model;
use crate::base::{Problems, Sources};
use crate::syntax::tree::File;

struct Compiler<'a> {
    files: &'a [File],
    sources: &'a Sources,
    problems: &'a mut Problems,
    model: Model,
}

/// Builds as much of a model as the files allow, so that scenes and scripts can be checked
/// against it even when it has errors. `None` only if the core is unusable. `incomplete` says
/// that some file could not be read.
pub fn compile(
    files: &mut [File],
    incomplete: bool,
    sources: &Sources,
    problems: &mut Problems,
) -> Option<Model> {
    extensions::fold_extensions(files, incomplete, problems);
    rewordings::fold_rewordings(files, incomplete, problems);
    let files = &*files;
    let mut compiler = Compiler { files, sources, problems, model: Model::default() };
    compiler.model.names.incomplete = incomplete;
    compiler.model.names.damaged.extend(files.iter().flat_map(|file| file.damaged.clone()));

    let kinds = compiler.order_kinds()?;
    compiler.declare_attributes(&kinds);
    compiler.model.core = compiler.find_core_kinds()?;
    compiler.declare_imaginers(&kinds);
    compiler.declare_amounts();
    compiler.compile_languages();
    compiler.declare_bodies();
    let declared = compiler.declare_signatures();
    compiler.model.core = compiler.find_core_actions()?;
    let props = compiler.declare_looks(&kinds);
    let norms = compiler.declare_deeds(&declared);
    compiler.compile_definitions(&declared.definitions);
    compiler.compile_groups();
    compiler.compile_members(&kinds);
    compiler.compile_relations(&declared.relations);
    compiler.compile_motions();
    compiler.compile_looks(&kinds, &props);
    compiler.compile_blocks(&declared);
    compiler.compile_norms(&norms);
    compiler.compile_stories();
    compiler.compile_questions();
    compiler.check_terms(&declared.actions);
    compiler.mark_what_is_told();
    compiler.mark_what_may_be_a_lie();
    compiler.take_fingerprints();
    compiler.model.lookup = super::Lookup::new(&compiler.model);
    Some(compiler.model)
}
