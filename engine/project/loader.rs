//! Reads a scene and all that it uses, and takes them through every check.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::bounds::Bounds;
use super::files::{self, Origin, ProjectFolder, Sort};
use super::loaded::{FileContents, Loaded};
use super::parsing::ParsedFiles;
use super::text;
use super::yielding::TakenNames;
use crate::base::{Diagnostic, FileId, Problem, Problems, Sources, Span};
use crate::model::{self, Model};
use crate::planner::Catalog;
use crate::review;
use crate::scene::{self, Blueprint, Document};
use crate::script::{Library, Script};
use crate::sim::Scenario;
use crate::syntax::{self, Index, tree};

/// Every knowledge base has these, the last first. A project's own copy of the core may be too old to
/// `use` the other.
const CORE: [&str; 2] = ["std/interface", "std/core"];

pub struct Loader {
    bounds: Bounds,
    sources: Sources,
    problems: Problems,
    /// The identity of each file that has been read.
    read: Vec<Origin>,
    sought: Vec<PathBuf>,
    attachments: Vec<PathBuf>,
    /// Where each KB file came from, so that the scripts that it names are looked for beside it.
    kb_origins: Vec<(FileId, Origin)>,
    /// A KB file is missing, so unknown names are not reported.
    incomplete: bool,
    population: Option<u32>,
    texts: Vec<FileContents>,
    /// What to read in place of some files, by their identities.
    stand_ins: Vec<FileContents>,
    review: Option<Review>,
}

/// What a loader keeps only if it is to look for what is doubtful.
struct Review {
    parsed: ParsedFiles,
    /// The index of each KB file, and whether the file is the user's.
    indexes: Vec<(Index, bool)>,
}

/// All that there is to say of a scene, or of a file that no scene uses.
pub struct CheckResult {
    pub diagnostics: Vec<Diagnostic>,
    /// What is doubtful in the user's files, if there are no errors.
    pub findings: Vec<Diagnostic>,
    /// The identity of each file that was read, and the files themselves.
    pub read: Vec<Origin>,
    pub files: Vec<FileContents>,
    pub sought: Vec<PathBuf>,
    pub loaded: Option<Arc<Loaded>>,
}

/// A cycle of `use` is refused, since the order of its files would depend on which is named first.
fn cycle(files: &[Origin], span: Span) -> Problem {
    let name =
        |file: &Origin| format!("`{}`", file.path().file_name().unwrap_or_default().display());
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
    pub fn new(project: ProjectFolder) -> Self {
        Self {
            bounds: Bounds::new(project, &[]),
            sources: Sources::default(),
            problems: Problems::default(),
            read: Vec::new(),
            sought: Vec::new(),
            attachments: Vec::new(),
            kb_origins: Vec::new(),
            incomplete: false,
            population: None,
            texts: Vec::new(),
            stand_ins: Vec::new(),
            review: None,
        }
    }

    pub fn with_population(self, population: Option<u32>) -> Self {
        Self { population, ..self }
    }

    pub fn with_stand_ins(self, stand_ins: &[FileContents]) -> Self {
        Self { stand_ins: stand_ins.to_vec(), ..self }
    }

    /// Has it also look for what is doubtful in files that have no errors.
    pub fn with_review(self, parsed: &ParsedFiles) -> Self {
        Self { review: Some(Review { parsed: parsed.clone(), indexes: Vec::new() }), ..self }
    }

    /// Lets it read in some folders besides the project's.
    pub fn within(self, named: &[PathBuf]) -> Self {
        Self { bounds: Bounds::new(self.bounds.project, named), ..self }
    }

    fn open(&mut self, origin: &Origin) -> Option<FileId> {
        self.read.push(origin.identity());
        self.bounds.admit(origin).map_err(|problem| self.problems.push(problem)).ok()?;
        let stand_in = self.stand_ins.iter().find(|text| self.read.last() == Some(&text.0));
        let bytes =
            stand_in.map_or_else(|| origin.read().map(Arc::from), |text| Ok(text.1.clone()));
        let added = bytes.map_err(|error| files::unreadable(origin, &error)).and_then(|bytes| {
            self.texts.push((origin.clone(), bytes.clone()));
            text::add(&mut self.sources, origin.label(), &bytes)
        });
        added.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn find(&mut self, sort: Sort, name: &tree::Name, beside: &Origin) -> Option<Origin> {
        let found = self.bounds.find(sort, name, Some(beside));
        let found = found.map_err(|problem| self.problems.push(problem)).ok()?;
        self.sought.extend(self.bounds.project.paths_for(sort, &name.text, Some(beside)));
        found.or_else(|| {
            let (known, extension) =
                (self.bounds.project.names(sort, Some(beside)), sort.extensions()[0]);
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
        let project = &self.bounds.project;
        let core = CORE.into_iter().filter_map(|name| project.find(Sort::Kb, name, None));
        self.sought
            .extend(CORE.into_iter().flat_map(|name| project.paths_for(Sort::Kb, name, None)));
        // Each with the `use` that names it, and how many files lead to that.
        let mut pending: Vec<_> = first
            .into_iter()
            .rev()
            .chain(core)
            .map(|origin| (origin, Span::default(), 0))
            .collect();
        let (mut parsed, mut chain) = (Vec::new(), Vec::new());
        while let Some((origin, span, depth)) = pending.pop() {
            let identity = origin.identity();
            chain.truncate(depth);
            if let Some(start) = chain.iter().position(|link| *link == identity) {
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
            let tree = match &mut self.review {
                None => syntax::parse_file(file, text, problems),
                Some(review) => {
                    let parsed = review.parsed.parse(file, &origin.label(), text, problems);
                    review.indexes.push((parsed.index.clone(), origin.project_path().is_some()));
                    parsed.tree.clone()
                }
            };
            let used = self.find_all(&tree.imports, &origin);
            pending.extend(used.into_iter().rev().map(|(used, span)| (used, span, depth + 1)));
            parsed.push(tree);
            self.kb_origins.push((file, origin));
        }
        self.yield_library_names(&mut parsed);
        let mut model =
            model::compile(&mut parsed, self.incomplete, &self.sources, &mut self.problems)?;
        model.media = super::media::find(
            &model,
            &self.bounds,
            &self.kb_origins,
            &mut self.sought,
            &mut self.problems,
        );
        #[cfg(feature = "models")]
        let model = super::models::with_sculptures(
            model,
            &self.bounds,
            &self.kb_origins,
            &mut self.attachments,
            &mut self.problems,
        );
        self.sought.extend(self.attachments.iter().cloned());
        self.attachments.extend(model.media.values().map(PathBuf::from));
        Some(Arc::new(model))
    }

    /// Reads again each file of the library that has gained a name which the project declares too.
    fn yield_library_names(&mut self, parsed: &mut [tree::File]) {
        let is_built_in = |position: usize| self.kb_origins[position].1.project_path().is_none();
        let (library, project): (Vec<_>, Vec<_>) =
            (0..parsed.len()).partition(|&position| is_built_in(position));
        let names_in =
            |files: &[usize]| TakenNames::of(files.iter().map(|&position| &parsed[position]));
        let taken = names_in(&project);
        if taken.is_empty() {
            return;
        }
        let taken = taken.shared_with(&names_in(&library));
        for position in library {
            let file = self.kb_origins[position].0;
            let Some(text) = taken.renamed(self.sources.text(file)) else { continue };
            let (tree, index) = syntax::parse_and_index(file, &text, &mut self.problems);
            self.sources.replace(file, text);
            parsed[position] = tree;
            taken.drop_replaced_goals(&mut parsed[position]);
            if let Some(review) = &mut self.review {
                review.indexes[position].0 = index;
            }
        }
    }

    fn find_all(&mut self, names: &[tree::Name], beside: &Origin) -> Vec<(Origin, Span)> {
        let found: Vec<_> = names
            .iter()
            .filter_map(|name| Some((self.find(Sort::Kb, name, beside)?, name.span)))
            .collect();
        self.incomplete |= found.len() < names.len();
        found
    }

    /// The model of a KB file with all that it uses.
    pub fn load_model(mut self, file: Origin) -> Result<Arc<Model>, Vec<Diagnostic>> {
        let model = self.model(vec![file]).filter(|_| !self.problems.has_errors());
        model.ok_or_else(|| self.problems.resolve(&self.sources))
    }

    fn document(&mut self, origin: &Origin) -> Option<Document> {
        self.sought.extend(match origin {
            Origin::Library(sort, name) => {
                self.bounds.project.paths_for(*sort, &name.to_string_lossy(), None)
            }
            Origin::Disk(path) | Origin::Memory(_, path) => vec![path.clone()],
        });
        let file = self.open(origin)?;
        Document::parse(file, self.sources.text(file), &mut self.problems)
    }

    /// With `skips_other_yaml`, gives `None` for YAML that is not a scene.
    pub fn check_scene(mut self, origin: &Origin, skips_other_yaml: bool) -> Option<CheckResult> {
        let document = self.document(origin);
        if skips_other_yaml && document.as_ref().is_some_and(|document| !document.is_a_scene()) {
            return None;
        }
        Some(self.check_document(document, origin, None))
    }

    fn check_document(
        mut self,
        document: Option<Document>,
        origin: &Origin,
        seed: Option<u64>,
    ) -> CheckResult {
        let built = document.and_then(|document| self.build(&document, origin, seed));
        self.problems.drop_allowed(&self.sources);
        let built = built.filter(|_| !self.problems.has_errors());
        let findings = built.as_ref().map(|(blueprint, scripts, scenario)| {
            let is_no_kb = |file: &FileId| self.kb_origins.iter().all(|kb| kb.0 != *file);
            let texts = (0..self.sources.len())
                .map(FileId::new)
                .filter(is_no_kb)
                .map(|file| self.sources.text(file));
            self.review(
                &scenario.world.model,
                Some(review::Scene { blueprint, scenario, texts: texts.collect() }),
                scripts,
            )
        });
        let (sought, is_in_memory) = (self.sought, self.bounds.project.is_in_memory());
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
                folder: self.bounds.project,
                sought: if is_in_memory { Vec::new() } else { sought.clone() },
                attachments: self.attachments,
                absent_scene: None,
                copies: OnceLock::new(),
                checksum: OnceLock::new(),
            })
        });
        let findings = findings.unwrap_or_default();
        CheckResult { diagnostics, findings, read: self.read, files, sought, loaded }
    }

    /// Loads a scene in order to run it. Also gives the paths that were sought.
    pub fn load(
        mut self,
        origin: &Origin,
        seed: Option<u64>,
    ) -> (Result<Loaded, Vec<Diagnostic>>, Vec<PathBuf>) {
        let document = self.document(origin);
        let CheckResult { loaded, diagnostics, sought, .. } =
            self.check_document(document, origin, seed);
        (loaded.and_then(Arc::into_inner).ok_or(diagnostics), sought)
    }

    fn review(
        &self,
        model: &Model,
        scene: Option<review::Scene>,
        scripts: &Library,
    ) -> Vec<Diagnostic> {
        let Some(Review { indexes, .. }) = &self.review else { return Vec::new() };
        let (sources, scenario) = (&self.sources, scene.as_ref().map(|scene| scene.scenario));
        let mut findings = review::review(&review::Subject { model, sources, indexes, scene });
        if let Some(Scenario { world, roster, .. }) = scenario {
            crate::script::review(scripts, &world.model, &**roster, sources, &mut findings);
            findings.drop_allowed(sources);
        }
        let mut findings = findings.resolve(sources);
        findings.retain(|finding| {
            finding.location().is_some_and(|at| !at.0.starts_with(crate::base::BUILT_IN))
        });
        findings
    }

    fn build(
        &mut self,
        document: &Document,
        origin: &Origin,
        seed: Option<u64>,
    ) -> Option<(Blueprint, Library, Scenario)> {
        let uses = self.find_all(&document.uses, origin);
        let model = self.model(uses.into_iter().map(|used| used.0).collect())?;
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
            &scene::Precedent::default(),
            &mut self.problems,
        );
        Some((blueprint, scripts, scenario))
    }

    /// A scene's scripts, and those of its groups. Groups that name one file share it.
    fn scripts(&mut self, names: &[tree::Name], scene: &Origin, model: &Arc<Model>) -> Library {
        let mut library = Library::default();
        for name in names {
            let origin = self.find(Sort::Script, name, scene);
            library.common.extend(origin.and_then(|origin| {
                self.script(&origin, Some(model), &[], &mut Modules::default())
            }));
        }
        let mut known: Vec<Origin> = Vec::new();
        for group in &model.groups {
            let index = group.policy.as_ref().and_then(|name| {
                let beside = self.kb_origins.iter().find(|kb| kb.0 == name.span.file)?.1.clone();
                let origin = self.find(Sort::Script, name, &beside)?;
                known.iter().position(|script| *script == origin.identity()).or_else(|| {
                    library.policies.push(self.script(
                        &origin,
                        Some(model),
                        &library.common,
                        &mut Modules::default(),
                    )?);
                    known.push(origin.identity());
                    Some(known.len() - 1)
                })
            });
            library.by_group.push(index);
        }
        library
    }

    /// A script, with all that it imports.
    fn script(
        &mut self,
        origin: &Origin,
        model: Option<&Arc<Model>>,
        common: &[Script],
        modules: &mut Modules,
    ) -> Option<Script> {
        let (file, mut imported) = (self.open(origin)?, Vec::new());
        modules.open.push(origin.identity());
        for (text, span) in crate::script::imports(file, &self.sources, &mut self.problems) {
            let Some(module) = self.find(Sort::Script, &tree::Name { text, span }, origin) else {
                continue;
            };
            if let Some((_, script)) =
                modules.read.iter().find(|(read, _)| *read == module.identity())
            {
                imported.push(script.clone());
            } else if modules.open.contains(&module.identity())
                || modules.open.len() > DEEPEST_IMPORT
            {
                let hint = "put what both need in a third script, which imports neither";
                self.problems.error(
                    span,
                    "these scripts import each other in a circle, or over 32 deep",
                    hint,
                );
            } else if let Some(script) = self.script(&module, model, &[], modules) {
                modules.read.push((module.identity(), script.clone()));
                imported.push(script);
            }
        }
        modules.open.pop();
        let (is_module, sources) = (!modules.open.is_empty(), &self.sources);
        Some(Script::compile(
            file,
            is_module,
            model,
            common,
            &imported,
            sources,
            &mut self.problems,
        ))
    }

    /// Checks a KB file or a script that no scene uses.
    pub fn check_alone(mut self, origin: &Origin, sort: Sort) -> CheckResult {
        let model = (sort == Sort::Kb).then(|| self.model(vec![origin.clone()])).flatten();
        if sort != Sort::Kb {
            self.script(origin, None, &[], &mut Modules::default());
        }
        self.problems.drop_allowed(&self.sources);
        let findings = model
            .filter(|_| !self.problems.has_errors())
            .map(|model| self.review(&model, None, &Library::default()))
            .unwrap_or_default();
        CheckResult {
            diagnostics: self.problems.resolve(&self.sources),
            findings,
            read: self.read,
            files: self.texts,
            sought: self.sought,
            loaded: None,
        }
    }
}

const DEEPEST_IMPORT: usize = 32;

/// The scripts that one script leads to.
#[derive(Default)]
struct Modules {
    /// Those that are being read, outermost first.
    open: Vec<Origin>,
    read: Vec<(Origin, Script)>,
}
