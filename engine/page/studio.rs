//! What the studio asks about a project's files: errors, completions, tests, marks, and a page.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Bytes;
use super::visit::Source;
use crate::api::{Diagnostic, Diagnostics, Memory, Project, Severity};
use crate::assist::{self, CompletionKind, Workspace};
use crate::base::Sources;
use crate::grading::{Class, Marked, Paper, mark};
use crate::project::{self, Checker, Loaded, Origin, Sort, starters, suites};
use crate::protocol::{Failure, json};
use crate::publish::{self, Format, Parts};
use crate::report::class_page;
use crate::scene::test_cases::TestCase;
use crate::sheets::csv;
use crate::testing::run_case;

#[derive(Default)]
pub struct Studio {
    files: Memory,
    /// It keeps what it has checked until the files change.
    checker: Checker,
    /// As `tests` last listed them.
    cases: Vec<(Arc<Sources>, TestCase, Arc<Loaded>)>,
}

#[derive(Deserialize)]
pub struct Starter {
    name: String,
}

#[derive(Deserialize)]
pub struct Contents {
    contents: Bytes,
}

#[derive(Deserialize)]
pub struct File {
    path: String,
}

#[derive(Deserialize)]
pub struct Cursor {
    path: String,
    line: u32,
    column: u32,
}

#[derive(Deserialize)]
pub struct WhichTest {
    index: usize,
}

#[derive(Deserialize)]
pub struct Papers {
    scene: String,
    papers: Vec<(String, Bytes)>,
}

#[derive(Deserialize)]
pub struct Order {
    #[serde(flatten)]
    source: Source,
    play: Option<String>,
    scorm: bool,
    engine: String,
    player: String,
}

#[derive(Serialize)]
struct Problem {
    #[serde(flatten)]
    diagnostic: json::Diagnostic,
    /// From 0, in UTF-16 units.
    columns: Option<[u32; 2]>,
}

pub fn starters() -> Vec<starters::Starter> {
    starters::all()
}

pub fn starter(Starter { name }: Starter) -> Result<Vec<(String, String)>, Failure> {
    Ok(starters::files(&name).map_err(Diagnostics::from)?)
}

/// `None` for what is not Unicode. It is then left as it is, and `check` says where it goes wrong.
pub fn decode(Contents { contents: Bytes(bytes) }: Contents) -> Option<String> {
    let (text, flaw) = project::decode(&bytes);
    flaw.is_none().then_some(text)
}

/// Those that the project's own KBs have lines in, whether or not the scene lists them.
fn written_languages(scene: &Loaded) -> BTreeSet<&str> {
    let lines = scene.scenario.world.model.wordings().flat_map(|says| &says.lines);
    let lines = lines.filter(|line| !scene.sources.is_built_in(line.span.file));
    lines.map(|line| &*line.language).collect()
}

impl Studio {
    pub fn set_files(&mut self, files: &Memory) {
        self.checker = Checker::in_memory(files.clone(), &self.checker.parsed);
        (self.files, self.cases) = (files.clone(), Vec::new());
    }

    fn origin(&self, path: &str) -> Origin {
        Origin::Memory(self.files.clone(), path.into())
    }

    pub fn check(&mut self) -> Value {
        let files = self.checker.files_in("".as_ref());
        let (diagnostics, _) = self.checker.check_files(&files, Vec::new());
        let problem = |diagnostic: &Diagnostic| Problem {
            diagnostic: diagnostic.into(),
            columns: assist::marked_columns(diagnostic).map(|(_, columns)| columns),
        };
        let scenes = files.iter().filter(|(file, _)| file.sort() == Some(Sort::Scene));
        let scenes = scenes.filter_map(|(file, _)| {
            let project = self.checker.scene(file, true)?.loaded.clone().map(Project::from_loaded);
            let cast = project.map(|project| {
                json!({
                    "title": project.title_or_name(),
                    "languages": project.languages(),
                    "written": written_languages(project.loaded()),
                    "player": project.player(),
                })
            });
            Some(json!({"path": file.label(), "loaded": cast}))
        });
        json!({"scenes": Vec::from_iter(scenes), "problems": Vec::from_iter(diagnostics.iter().map(problem))})
    }

    fn around(&mut self, Cursor { path, line, column }: Cursor) -> (Workspace, usize) {
        let file = self.origin(&path);
        let workspace = Workspace::around(&mut self.checker, file);
        let offset = assist::offset(&workspace.documents[0].text, line, column);
        (workspace, offset)
    }

    /// Each has a `type` that CodeMirror has an icon for.
    pub fn complete(&mut self, cursor: Cursor) -> Vec<Value> {
        let (workspace, offset) = self.around(cursor);
        let completions = workspace.complete(offset).into_iter().map(|completion| {
            let kind = match completion.kind {
                CompletionKind::Rule => "function",
                CompletionKind::Attribute => "property",
                CompletionKind::Variable => "variable",
                CompletionKind::Kind => "class",
                CompletionKind::Keyword => "keyword",
                CompletionKind::Word => "enum",
            };
            json!({"label": completion.label, "type": kind, "detail": completion.detail})
        });
        completions.collect()
    }

    pub fn describe(&mut self, cursor: Cursor) -> Option<Value> {
        let (workspace, offset) = self.around(cursor);
        workspace.describe(offset).map(|(code, comment)| json!({"code": code, "comment": comment}))
    }

    pub fn format(&self, File { path }: File) -> Result<String, Failure> {
        let bytes = self.files.get(path.as_ref()).unwrap_or_default();
        Ok(project::decode(&project::formatted(path, &bytes).map_err(Diagnostics::from)?).0)
    }

    /// Gives each test's file and title.
    pub fn tests(&mut self) -> Result<Vec<(String, String)>, Failure> {
        let (mut titles, mut cases) = (Vec::new(), Vec::new());
        let files = self.checker.files_in("".as_ref()).into_iter();
        for (file, _) in files.filter(|(file, _)| file.sort() == Some(Sort::Kb)) {
            let (suite, errors) = suites::read(&mut self.checker, &file);
            if errors.iter().any(|error| error.severity() == Severity::Error) {
                return Err(Diagnostics::from(errors).into());
            }
            let sources = Arc::new(suite.sources);
            titles.extend(suite.cases.iter().map(|(case, _)| (file.label(), case.title.clone())));
            cases.extend(
                suite.cases.into_iter().map(|(case, scene)| (sources.clone(), case, scene)),
            );
        }
        self.cases = cases;
        Ok(titles)
    }

    pub fn test(&self, WhichTest { index }: WhichTest) -> Result<Value, Failure> {
        let case = self.cases.get(index).ok_or_else(|| Failure::refused("there is no such test"));
        let (sources, case, scene) = case?;
        let outcome = run_case(case, scene, sources, None, None);
        let failures = outcome.claims.iter().filter(|claim| !claim.has_passed).map(|claim| {
            let (seed, account) = claim.witness.as_ref().map(|(seed, account)| (seed.to_string(), account)).unzip();
            json!({"text": claim.text, "position": claim.position, "tally": claim.tally, "seed": seed, "account": account})
        });
        Ok(json!({
            "has_passed": outcome.has_passed(),
            "runs": outcome.runs,
            "failures": Vec::from_iter(failures),
            "error": outcome.error.as_ref().map(|(_, error)| error.to_string()),
        }))
    }

    pub fn mark(&self, Papers { scene, papers }: Papers) -> Result<Value, Failure> {
        let project = Project::load_among(Some(&self.files), scene.as_ref(), None, None)?;
        let lesson = project.loaded();
        let learners = papers.iter().map(|(name, Bytes(bytes))| {
            match Paper::of_result(name.as_ref(), bytes) {
                Ok(paper) => mark(&paper, lesson),
                Err(error) => Marked::unreadable(name.as_ref(), error.message()),
            }
        });
        let class =
            Class::new(project.title_or_name(), &lesson.scenario.world.model, learners.collect());
        let learners = class.learners.iter().map(|marked| {
            json!({"name": marked.learner, "score": marked.score(), "notes": marked.notes_in_full()})
        });
        Ok(json!({
            "learners": Vec::from_iter(learners),
            "page": class_page(&class),
            "table": String::from_utf8_lossy(&csv(&class.by_learner())),
        }))
    }

    pub fn publish(&self, order: Order) -> Result<Vec<u8>, Failure> {
        let Source { scene, language, gloss, speech, .. } = &order.source;
        let seed = order.source.seed()?;
        let project = Project::load_among(Some(&self.files), scene.as_ref(), seed, None)?;
        let mut start = project.start(seed.unwrap_or(project.seed()));
        start.override_language(language.as_deref(), gloss.as_deref(), speech.as_deref())?;
        let format = if order.scorm { Format::Scorm } else { Format::Page };
        let parts = Parts { engine: &order.engine, player: &order.player };
        Ok(publish::lesson(&start, order.play.as_deref(), format, parts)?)
    }
}
