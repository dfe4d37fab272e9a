//! Reads a scene and all that it uses, and takes them through every check.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bounds::Bounds;
use super::files::{self, Origin, Sort};
use super::text;
use crate::base::{Diagnostic, FileId, Problem, Problems, Sources, Span};
use crate::model::{self, Model};
use crate::planner::Catalog;
use crate::review;
use crate::scene::{self, Blueprint, Document};
use crate::script::{Library, Script};
use crate::sim::Scenario;
use crate::syntax::{self, Index, tree};

/// A scene with no errors.
pub struct Loaded {
    pub sources: Arc<Sources>,
    pub blueprint: Blueprint,
    pub scripts: Library,
    /// Checking a scene means building it, so the result is kept.
    pub scenario: Arc<Scenario>,
    pub warnings: Vec<Diagnostic>,
    /// Each file that it was read from, the scene first.
    pub files: Vec<Text>,
}

/// A file, and what is in it.
pub type Text = (Origin, Arc<[u8]>);

impl Loaded {
    /// Loads the scene as its files are now, with `stand_ins` in place of some. Also gives the
    /// files that were read.
    pub fn again(&self, stand_ins: &[Text]) -> (Result<Loaded, Vec<Diagnostic>>, Vec<Origin>) {
        // A built-in scene gives way to one of its name that has been put on the disk since.
        let origin = match &self.files[0].0 {
            Origin::Library(_, name) => {
                files::find(Sort::Scene, &name.to_string_lossy(), None, Path::new(""))
            }
            Origin::Disk(_) => None,
        };
        let origin = origin.as_ref().unwrap_or(&self.files[0].0);
        let loader = Loader {
            stand_ins: stand_ins.to_vec(),
            ..Loader::new(origin).sized(self.blueprint.population)
        };
        loader.load(origin, Some(self.scenario.seed))
    }
}

pub struct Loader {
    root: PathBuf,
    bounds: Bounds,
    sources: Sources,
    problems: Problems,
    /// The identity of each file that has been read.
    pub read: Vec<Origin>,
    /// Where each KB file came from, so that the scripts that it names are looked for beside it.
    origins: Vec<(FileId, Origin)>,
    /// A KB file is missing, so unknown names are no news.
    incomplete: bool,
    population: Option<u32>,
    texts: Vec<Text>,
    /// What to read in place of some files, by their identities.
    stand_ins: Vec<Text>,
    /// Of each KB file, and whether it is on the disk. Only a thorough loader has them.
    indexes: Option<Vec<(Index, bool)>>,
}

/// All that there is to say of a scene, or of a file that no scene uses.
pub struct Verdict {
    pub diagnostics: Vec<Diagnostic>,
    /// What is doubtful in the user's files, if there are no errors.
    pub findings: Vec<Diagnostic>,
    /// The identity of each file that was read, and the files themselves.
    pub read: Vec<Origin>,
    pub files: Vec<Text>,
    pub loaded: Option<Arc<Loaded>>,
}

/// Loads the scene at a path, or of a name. Without a seed, it is built for its own.
pub fn load(
    scene: &Path,
    seed: Option<u64>,
    population: Option<u32>,
) -> Result<Loaded, Vec<Diagnostic>> {
    let here = Path::new("");
    let name = scene.to_string_lossy();
    let direct = scene.is_file().then(|| Origin::Disk(scene.to_owned()));
    let found = direct.or_else(|| files::find(Sort::Scene, &name, None, here));
    let found = match found {
        Some(Origin::Disk(_)) => found,
        built_in => files::scene_in(scene).or(built_in),
    };
    let problem = match found {
        Some(_) if matches!(Sort::of(scene), Some(Sort::Kb | Sort::Script)) => Problem::unplaced(
            format!("`{name}` is not a scene"),
            "name the `.yaml` file that uses it",
        ),
        Some(origin) => {
            return Loader::new(&origin).sized(population).load(&origin, seed).0;
        }
        None => {
            let known = files::names(Sort::Scene, None, here);
            let message = format!("there is no scene called `{name}`");
            let stem = scene.file_stem().unwrap_or_default().to_string_lossy();
            Problem {
                span: None,
                ..Problem::unknown(
                    Default::default(),
                    message,
                    &stem,
                    known.iter().map(String::as_str),
                    "give the path of a `.yaml` file",
                )
            }
        }
    };
    Err(vec![problem.resolve(&Sources::default())])
}

/// The model of a scene, or of a KB file with all that it uses.
pub fn model_of(path: &Path) -> Result<Arc<Model>, Vec<Diagnostic>> {
    if Sort::of(path) != Some(Sort::Kb) {
        return load(path, None, None).map(|loaded| loaded.scenario.world.model.clone());
    }
    let origin = Origin::Disk(path.to_owned());
    let mut loader = Loader::new(&origin);
    let model = loader.model(vec![origin]).filter(|_| !loader.problems.has_errors());
    model.ok_or_else(|| loader.problems.resolve(&loader.sources))
}

/// Files are read in order, and in a circle that order would depend on where a scene comes in.
fn cycle(files: &[Origin], span: Span) -> Problem {
    let name = |(Origin::Disk(path) | Origin::Library(_, path)): &Origin| {
        format!("`{}`", path.file_name().unwrap_or_default().display())
    };
    if let [only] = files {
        let hint = "remove this line; to use a built-in file of the same name, rename yours";
        return Problem::new(span, format!("{} uses itself", name(only)), hint);
    }
    let rest: Vec<String> = files[1..].iter().chain(&files[..1]).map(name).collect();
    let message =
        format!("this is a cycle: {} uses {}", name(&files[0]), rest.join(", which uses "));
    Problem::new(
        span,
        message,
        "remove one `use`; files that are loaded together share all their names",
    )
}

impl Loader {
    pub fn new(first: &Origin) -> Self {
        let root = first.root();
        Self {
            bounds: Bounds::new(&root, &[]),
            root,
            sources: Sources::default(),
            problems: Problems::default(),
            read: Vec::new(),
            origins: Vec::new(),
            incomplete: false,
            population: None,
            texts: Vec::new(),
            stand_ins: Vec::new(),
            indexes: None,
        }
    }

    pub fn sized(self, population: Option<u32>) -> Self {
        Self { population, ..self }
    }

    /// Lets it read in some folders besides the project's.
    pub fn within(self, named: &[PathBuf]) -> Self {
        Self { bounds: Bounds::new(&self.root, named), ..self }
    }

    fn open(&mut self, origin: &Origin) -> Option<FileId> {
        self.read.push(origin.identity());
        self.bounds.admit(origin).map_err(|problem| self.problems.push(problem)).ok()?;
        let stand_in = self.stand_ins.iter().find(|own| self.read.last() == Some(&own.0));
        let bytes = stand_in.map_or_else(|| origin.read().map(Arc::from), |own| Ok(own.1.clone()));
        let added = bytes.map_err(|error| files::unreadable(origin, &error)).and_then(|bytes| {
            self.texts.push((origin.clone(), bytes.clone()));
            text::add(&mut self.sources, origin.label(), &bytes)
        });
        added.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn find(&mut self, sort: Sort, name: &tree::Name, beside: &Origin) -> Option<Origin> {
        let found = self.bounds.find(sort, name, Some(beside), &self.root);
        found.map_err(|problem| self.problems.push(problem)).ok()?.or_else(|| {
            let (known, extension) =
                (files::names(sort, Some(beside), &self.root), sort.extensions()[0]);
            let stem = name.text.trim_end_matches(&format!(".{extension}"));
            let advice =
                format!("put it beside this file or in the project's `{}` folder", sort.folder());
            let message = format!("there is no file called `{stem}.{extension}`");
            self.problems.push(Problem::unknown(
                name.span,
                message,
                stem,
                known.iter().map(String::as_str),
                &advice,
            ));
            None
        })
    }

    /// Compiles the core, some files, and all that those use. Each file is read once.
    fn model(&mut self, first: Vec<Origin>) -> Option<Arc<Model>> {
        let core = files::find(Sort::Kb, "std/core", None, &self.root);
        // Each with the `use` that names it, and how many files lead to that.
        let mut pending: Vec<_> =
            first.into_iter().rev().chain(core).map(|own| (own, Span::default(), 0)).collect();
        let (mut parsed, mut chain) = (Vec::new(), Vec::new());
        while let Some((origin, span, depth)) = pending.pop() {
            let identity = origin.identity();
            chain.truncate(depth);
            if let Some(start) = chain.iter().position(|own| *own == identity) {
                self.problems.push(cycle(&chain[start..], span));
            }
            if self.read.contains(&identity) {
                continue;
            }
            chain.push(identity);
            let Some(file) = self.open(&origin) else {
                self.incomplete = true;
                continue;
            };
            let (text, problems) = (self.sources.text(file), &mut self.problems);
            let tree = match &mut self.indexes {
                None => syntax::parse_file(file, text, problems),
                Some(indexes) => {
                    let (tree, index) = syntax::parse_and_index(file, text, problems);
                    indexes.push((index, matches!(origin, Origin::Disk(_))));
                    tree
                }
            };
            let used = self.find_all(&tree.imports, &origin);
            pending.extend(used.into_iter().rev().map(|(own, span)| (own, span, depth + 1)));
            parsed.push(tree);
            self.origins.push((file, origin));
        }
        model::compile(&mut parsed, self.incomplete, &self.sources, &mut self.problems)
            .map(Arc::new)
    }

    fn find_all(&mut self, names: &[tree::Name], beside: &Origin) -> Vec<(Origin, Span)> {
        let found: Vec<_> = names
            .iter()
            .filter_map(|name| Some((self.find(Sort::Kb, name, beside)?, name.span)))
            .collect();
        self.incomplete |= found.len() < names.len();
        found
    }

    pub fn thorough(first: &Origin, stand_ins: &[Text]) -> Self {
        Self { stand_ins: stand_ins.to_vec(), indexes: Some(Vec::new()), ..Self::new(first) }
    }

    /// With `if_it_is_one`, gives `None` for YAML that is not a scene.
    pub fn scene(
        mut self,
        origin: &Origin,
        seed: Option<u64>,
        if_it_is_one: bool,
    ) -> Option<Verdict> {
        let document = self
            .open(origin)
            .and_then(|file| Document::parse(file, self.sources.text(file), &mut self.problems));
        if if_it_is_one && document.as_ref().is_some_and(|document| !document.is_a_scene()) {
            return None;
        }
        let built = document.and_then(|document| self.build(&document, origin, seed));
        self.problems.drop_allowed(&self.sources);
        let built = built.filter(|_| !self.problems.has_errors());
        let findings = built.as_ref().map(|(blueprint, _, scenario)| {
            let is_no_kb = |own: &FileId| self.origins.iter().all(|kb| kb.0 != *own);
            let texts = (0..self.sources.len())
                .map(FileId::new)
                .filter(is_no_kb)
                .map(|own| self.sources.text(own));
            self.review(
                &scenario.world.model,
                Some(review::Scene { blueprint, scenario, texts: texts.collect() }),
            )
        });
        let (diagnostics, files) = (self.problems.resolve(&self.sources), self.texts);
        let loaded = built.map(|(blueprint, scripts, scenario)| {
            let (sources, scenario) = (Arc::new(self.sources), Arc::new(scenario));
            Arc::new(Loaded {
                sources,
                blueprint,
                scripts,
                scenario,
                warnings: diagnostics.clone(),
                files: files.clone(),
            })
        });
        Some(Verdict {
            diagnostics,
            findings: findings.unwrap_or_default(),
            read: self.read,
            files,
            loaded,
        })
    }

    /// For a scene that is wanted in order to run it.
    pub fn load(
        self,
        origin: &Origin,
        seed: Option<u64>,
    ) -> (Result<Loaded, Vec<Diagnostic>>, Vec<Origin>) {
        let Some(Verdict { loaded, diagnostics, read, .. }) = self.scene(origin, seed, false)
        else {
            return (Err(Vec::new()), Vec::new());
        };
        (loaded.and_then(Arc::into_inner).ok_or(diagnostics), read)
    }

    fn review(&self, model: &Model, scene: Option<review::Scene>) -> Vec<Diagnostic> {
        let Some(indexes) = &self.indexes else { return Vec::new() };
        let mut findings =
            review::review(&review::Subject { model, sources: &self.sources, indexes, scene })
                .resolve(&self.sources);
        findings.retain(|own| own.location().is_some_and(|at| !at.0.starts_with(files::BUILT_IN)));
        findings
    }

    fn build(
        &mut self,
        document: &Document,
        origin: &Origin,
        seed: Option<u64>,
    ) -> Option<(Blueprint, Library, Scenario)> {
        let uses = self.find_all(&document.uses, origin);
        let model = self.model(uses.into_iter().map(|own| own.0).collect())?;
        // The planner's tables assume a model that is whole.
        let catalog =
            if self.problems.has_errors() { Catalog::default() } else { Catalog::new(&model) };
        let scripts = self.scripts(&document.scripts, origin, &model);
        let blueprint = Blueprint::read(document, &model, self.population, &mut self.problems);
        if !blueprint.fits(&model, &mut self.problems) {
            return None;
        }
        let scenario = scene::build(
            &blueprint,
            model,
            Arc::new(catalog),
            seed.unwrap_or(blueprint.seed),
            &mut self.problems,
        );
        Some((blueprint, scripts, scenario))
    }

    /// A scene's scripts, and those of its groups. Groups that name one file share it.
    fn scripts(&mut self, names: &[tree::Name], scene: &Origin, model: &Arc<Model>) -> Library {
        let mut library = Library::default();
        for name in names {
            let file = self.find(Sort::Script, name, scene).and_then(|script| self.open(&script));
            library.common.extend(file.map(|file| {
                Script::compile(file, Some(model), &[], &self.sources, &mut self.problems)
            }));
        }
        let mut known: Vec<Origin> = Vec::new();
        for group in &model.groups {
            let index = group.policy.as_ref().and_then(|name| {
                let beside = self.origins.iter().find(|own| own.0 == name.span.file)?.1.clone();
                let origin = self.find(Sort::Script, name, &beside)?;
                known.iter().position(|own| *own == origin.identity()).or_else(|| {
                    let file = self.open(&origin)?;
                    library.policies.push(Script::compile(
                        file,
                        Some(model),
                        &library.common,
                        &self.sources,
                        &mut self.problems,
                    ));
                    known.push(origin.identity());
                    Some(known.len() - 1)
                })
            });
            library.by_group.push(index);
        }
        library
    }

    /// Checks a KB file or a script that no scene uses.
    pub fn alone(mut self, origin: &Origin, sort: Sort) -> Verdict {
        let model = (sort == Sort::Kb).then(|| self.model(vec![origin.clone()])).flatten();
        if let Some(file) = (sort != Sort::Kb).then(|| self.open(origin)).flatten() {
            Script::compile(file, None, &[], &self.sources, &mut self.problems);
        }
        self.problems.drop_allowed(&self.sources);
        let findings = model
            .filter(|_| !self.problems.has_errors())
            .map(|own| self.review(&own, None))
            .unwrap_or_default();
        Verdict {
            diagnostics: self.problems.resolve(&self.sources),
            findings,
            read: self.read,
            files: self.texts,
            loaded: None,
        }
    }
}
