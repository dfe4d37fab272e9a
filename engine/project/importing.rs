//! Turns the files of a map, or of a planning problem, into a project's.

use std::path::Path;

use super::creating::{refusal, write_project};
use super::files::{Origin, Sort, unreadable};
use super::{model_of, text};
use crate::base::{Diagnostic, FileId, Problem, Problems, Sources};
use crate::import::{self, Table};
use crate::model::{Model, compile_offer};
use crate::syntax::tree::Name;

const TABLE: &str = include_str!("../../template/tags.csv.txt");
const KB: &str = "neighbourhood.kb";

fn open(path: &Path, sources: &mut Sources) -> Result<FileId, Diagnostic> {
    let file = Origin::Disk(path.to_owned());
    let bytes = file.read().map_err(|error| unreadable(&file, &error).resolve(sources))?;
    if bytes.get(..32).is_some_and(|start| start.windows(9).any(|window| window == b"OSMHeader")) {
        return Err(refusal(
            path,
            "is in the PBF format",
            "convert it to XML, as with `osmium cat map.osm.pbf -o map.osm`",
        ));
    }
    text::add(sources, path.display().to_string(), &bytes)
        .map_err(|problem| problem.resolve(sources))
}

/// A slip is better reported at its row than at each place that the row makes.
fn check(table: &Table, model: &Model, problems: &mut Problems) {
    for row in table.rows.iter().filter(|row| !row.kind.is_empty()) {
        let kind = model.names.kind(&Name { text: row.kind.clone(), span: row.span }, problems);
        if kind.is_some_and(|kind| !model.is_a(kind, model.core.place)) {
            problems.push(Problem::new(
                row.span,
                format!("`{}` is not a kind of place", row.kind),
                "name one, or leave the cell empty",
            ));
        }
        row.affords.iter().for_each(|offer| _ = compile_offer(model, offer, row.span, problems));
    }
}

/// Gives the report. With `like`, the table and the KB are those of an earlier import.
pub fn import_map(
    map: &Path,
    folder: &Path,
    like: Option<&Path>,
) -> Result<Vec<String>, Vec<Diagnostic>> {
    let (mut sources, mut problems) = (Sources::default(), Problems::default());
    let (table_file, kb) = match like {
        Some(like) => {
            let [table, kb] = ["tags.csv", KB]
                .map(|name| open(&like.join(name), &mut sources).map_err(|error| vec![error]));
            (table?, sources.text(kb?).to_owned())
        }
        None => {
            let kb = Origin::Library(Sort::Kb, KB.into()).read();
            (
                sources.add("tags.csv".to_owned(), TABLE.to_owned()),
                text::decode(&kb.unwrap_or_default()).0,
            )
        }
    };
    let map_file = open(map, &mut sources).map_err(|error| vec![error])?;
    let table = Table::read(table_file, sources.text(table_file))
        .map_err(|problem| vec![problem.resolve(&sources)])?;
    if let Some(like) = like {
        check(&table, &*model_of(&like.join(KB))?, &mut problems);
    }
    if problems.has_errors() {
        return Err(problems.resolve(&sources));
    }
    let name = map.file_stem().unwrap_or_default().to_string_lossy();
    let imported = import::map(map_file, sources.text(map_file), &name, &table)
        .map_err(|problem| vec![problem.resolve(&sources)])?;
    let (table, report) = (sources.text(table_file).to_owned(), imported.report.join("\n") + "\n");
    write_project(
        folder,
        &[("scene.yaml", imported.scene), (KB, kb), ("tags.csv", table), ("report.txt", report)],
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
