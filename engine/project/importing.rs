//! Turns the files of a map, or of a planning problem, into a project's.

use std::path::Path;

use super::bounds::Bounds;
use super::creating::write_project;
use super::files::{Memory, Origin, ProjectFolder, Sort, unreadable};
use super::loader::Loader;
use super::map_file::{map_name, read_map};
use super::{model_of, text};
use crate::base::{Diagnostic, FileId, Problems, Sources};
use crate::import::{self, Table};
use crate::model::{Model, compile_offer};

const TABLE_NAME: &str = "tags.csv";
const TABLE: &str = include_str!("../../template/tags.csv.txt");
const KB: &str = "neighbourhood.kb";

fn open(path: &Path, sources: &mut Sources) -> Result<FileId, Diagnostic> {
    let file = Origin::Disk(path.to_owned());
    let bytes = file.read().map_err(|error| unreadable(&file, &error).resolve(sources))?;
    text::add(sources, path.display().to_string(), &bytes)
        .map_err(|problem| problem.resolve(sources))
}

/// Finds each row's signs. A slip is better reported at its cell than at each place that the row makes.
fn check(table: &mut Table, model: &Model, problems: &mut Problems) {
    for row in table.rows.iter_mut().filter(|row| !row.kind.text.is_empty()) {
        let Some(kind) = model.names.kind(&row.kind, problems) else { continue };
        if !model.is_a(kind, model.core.place) {
            let message = format!("`{}` is not a kind of place", row.kind.text);
            problems.error(row.kind.span, message, "name one, or leave the cell empty");
        }
        let listed = row
            .affords
            .iter()
            .filter_map(|offer| compile_offer(model, &offer.text, offer.span, problems));
        let offers =
            if row.affords.is_empty() { model[kind].offers.clone() } else { listed.collect() };
        row.signs = offers.iter().map(|offer| model[offer.affordance].clone()).collect();
    }
}

/// The table and the KB of an earlier import, which may be someone else's.
fn open_earlier(folder: &Path, sources: &mut Sources) -> Result<[FileId; 2], Diagnostic> {
    let bounds = Bounds::new(ProjectFolder::on_disk(folder), &[]);
    let [table, kb] = [TABLE_NAME, KB].map(|name| {
        let path = folder.join(name);
        bounds.admit(&Origin::Disk(path.clone())).map_err(|problem| problem.resolve(sources))?;
        open(&path, sources)
    });
    Ok([table?, kb?])
}

/// Gives the report. With `like`, the table and the KB are those of an earlier import.
pub fn import_map(
    map: &Path,
    folder: &Path,
    like: Option<&Path>,
) -> Result<Vec<String>, Vec<Diagnostic>> {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let usual_file = sources.add(TABLE_NAME.to_owned(), TABLE.to_owned());
    let usual = Table::read(usual_file, TABLE, &mut problems);
    let (table_file, kb, model) = match like {
        Some(like) => {
            let [table, kb] = open_earlier(like, &mut sources).map_err(|error| vec![error])?;
            (table, sources.text(kb).to_owned(), model_of(&like.join(KB))?)
        }
        None => {
            let kb = Origin::Library(Sort::Kb, KB.into());
            let text = text::decode(&kb.read().unwrap_or_default()).0;
            (
                usual_file,
                text,
                Loader::new(ProjectFolder::in_memory(Memory::new([]))).load_model(kb)?,
            )
        }
    };
    let mut table = Table::read(table_file, sources.text(table_file), &mut problems);
    check(&mut table, &model, &mut problems);
    if problems.has_errors() {
        return Err(problems.resolve(&sources));
    }
    let extract = read_map(map).map_err(|error| vec![error])?;
    let imported = import::map(&extract, &map_name(map), &table, &usual)
        .map_err(|problem| vec![problem.resolve(&sources)])?;
    // Without the mark, Excel would misread any accents.
    let table = sources.text(table_file);
    let table = format!("{}{table}", if table.is_ascii() { "" } else { "\u{feff}" });
    let report = imported.report.join("\n") + "\n";
    write_project(
        folder,
        &[("scene.yaml", imported.scene), (KB, kb), (TABLE_NAME, table), ("report.txt", report)],
    )
    .map_err(|error| vec![error])?;
    Ok(imported.report)
}

/// Gives the warnings.
pub fn import_problem(files: [&Path; 2], folder: &Path) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (mut sources, mut warnings) = (Sources::default(), Problems::default());
    let files = [open(files[0], &mut sources)?, open(files[1], &mut sources)?];
    let texts = import::planning(files.map(|file| (file, sources.text(file))), &mut warnings);
    write_project(folder, &texts.map_err(|problem| problem.resolve(&sources))?)?;
    Ok(warnings.resolve(&sources))
}
