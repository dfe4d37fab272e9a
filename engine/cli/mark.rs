//! `folkways mark`

use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use super::output::{self, Stop, counted};
use crate::base::map_in_parallel;
use crate::grading::{Class, Marked, Paper, lesson_of, mark};
use crate::project::{self, Destination, Loaded, is_same_file, refuse_file};
use crate::sheets::{self, Format};

#[derive(clap::Args)]
pub struct Options {
    /// Saves and result files, or folders of `.save` and `.json` files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write the table as FILE.csv or FILE.xlsx, or as FILE.html with charts
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The lesson to mark them by [default: the one that most of them were played under]
    #[arg(long, value_name = "SCENE")]
    scene: Option<PathBuf>,
    /// Let --out replace a file
    #[arg(long, requires = "out")]
    overwrite: bool,
}

fn lesson(options: &Options, papers: &[&Paper]) -> Result<Loaded, Stop> {
    if let Some(scene) = &options.scene {
        return project::load(scene, None, None).map_err(|errors| output::fail(&errors));
    }
    let (lesson, is_a_copy) = lesson_of(papers).ok_or_else(|| {
        output::misuse(
            "the lesson that these were played under is not here; name it with `--scene`",
        )
    })?;
    if is_a_copy {
        output::note(
            "warning: the lesson is not here, so a save's own copy of it is used; name yours with `--scene`",
        );
    }
    Ok(lesson)
}

/// `None` is a page.
fn contents(class: &Class, format: Option<Format>) -> Result<Vec<u8>, String> {
    match format {
        Some(Format::Csv) => Ok(sheets::csv(&class.by_learner())),
        Some(Format::Workbook) => sheets::workbook(&[class.by_learner(), class.by_custom()]),
        None => Ok(crate::report::class_page(class).into_bytes()),
    }
}

pub fn run(options: &Options) -> Result<(), Stop> {
    let files = project::files_among(&options.files, &["save", "json"]);
    let mut table = None;
    if let Some(path) = &options.out {
        if Format::of(path).is_none()
            && !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("html"))
        {
            return Err(output::misuse("a table's name ends in `.csv`, `.xlsx` or `.html`"));
        }
        if files.iter().any(|file| is_same_file(file, path)) {
            return Err(output::misuse(&format!(
                "`{}` is to be marked, so `--out` needs another file",
                path.display()
            )));
        }
        table =
            Some((path, Destination::new(path, options.overwrite).map_err(output::wrong_usage)?));
    }
    let papers: Vec<_> = files.iter().map(|file| Paper::read(file)).collect();
    output::report(
        &papers.iter().filter_map(|paper| paper.as_ref().err().cloned()).collect::<Vec<_>>(),
    );
    let readable: Vec<&Paper> = papers.iter().flatten().collect();
    if readable.is_empty() {
        output::note("error: there is no save or result to mark");
        return Err(Stop::Failed);
    }
    let lesson = Arc::new(lesson(options, &readable)?);
    let learners = map_in_parallel(0..papers.len() as u64, |index| match &papers[index as usize] {
        Ok(paper) => mark(paper, &lesson),
        Err(error) => Marked::unreadable(&files[index as usize], error.message()),
    });
    let title = lesson.blueprint.title.clone().unwrap_or_else(|| lesson.scene().label());
    let class = Class::new(title, &lesson.scenario.world.model, learners);
    if let Some((path, destination)) = table {
        let refusal = |why| refuse_file(path, format!("cannot be made: {why}"), "write a `.csv`");
        let bytes = contents(&class, Format::of(path)).map_err(refusal);
        bytes
            .and_then(|bytes| destination.write(&bytes))
            .map_err(|error| output::fail(&[error]))?;
    }

    let out = &mut output::LenientStdout { ignores_closed_pipe: true };
    for marked in &class.learners {
        let score = marked.score().map_or("-".to_owned(), |score| format!("{score}%"));
        let remarks = Some(marked.notes_in_full().join("; ")).filter(|remarks| !remarks.is_empty());
        let line = format!(
            "{score:>4}  {}{}",
            marked.learner,
            remarks.map(|remarks| format!("  ({remarks})")).unwrap_or_default()
        );
        writeln!(out, "{}", line.replace(char::is_control, " "))?;
    }
    let count = class.learners.iter().filter(|marked| marked.debrief.is_some()).count();
    writeln!(out, "Marked {} by `{}`.", counted(count as u64, "play"), lesson.scene().label())?;
    if count == class.learners.len() { Ok(()) } else { Err(Stop::Failed) }
}
