//! The files that share names with one file, and which declaration each name means.

use rustc_hash::FxHashMap;

use crate::base::{FileId, Problems, Span, composed};
use crate::project::{self, Checker, Origin, Sort, suites};
use crate::syntax::{Index, Mention, Spaces, space};

pub struct Document {
    pub origin: Origin,
    pub text: String,
    pub index: Index,
}

pub struct Workspace {
    /// The one that was asked about comes first. A span's file is a position here.
    pub documents: Vec<Document>,
    /// By name: the namespaces of each of its declarations.
    declared: FxHashMap<String, Vec<Spaces>>,
}

/// What a name means. Attributes or values of one name count as one, whichever kinds have them.
#[derive(Clone, Copy, PartialEq)]
pub struct Symbol<'w> {
    pub name: &'w str,
    pub spaces: Spaces,
    /// For a variable, its file and declaration.
    scope: Option<(FileId, usize)>,
}

/// A script names the KB's things in quotes, after a dot, and in the names of its hooks.
fn script_index(file: FileId, text: &str) -> Index {
    let mut index = Index::default();
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    for word in code
        .flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
        .filter(|word| !word.is_empty())
    {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        let (before, after, end) =
            (&text[..start], &text[start + word.len()..], start + word.len());
        let hooked = ["on_", "during_"]
            .into_iter()
            .find_map(|prefix| word.strip_prefix(prefix))
            .filter(|_| before.trim_end().ends_with("fn"));
        let (name, spaces) = match hooked {
            Some(action) => (action, space::TASK),
            None if before.ends_with('"') && after.starts_with('"') => (word, space::OUTSIDE),
            None if before.ends_with('.') && !after.starts_with('(') => (word, space::ATTRIBUTE),
            None => continue,
        };
        let span = Span::new(file, end - name.len(), end);
        index.mentions.push(Mention {
            text: composed(name),
            span,
            spaces,
            declares: None,
            within: 0,
            kind: None,
        });
    }
    index
}

impl Workspace {
    /// The file, all that is in any scene with it, and the tests of those scenes.
    pub fn around(checker: &mut Checker, file: Origin) -> Self {
        let mut scenes = if file.sort() == Some(Sort::Scene) {
            checker.scene(&file, false).into_iter().collect()
        } else {
            checker.users(&file)
        };
        let mut origins = vec![file.clone()];
        for scene in suites::read(checker, &file).0.scenes {
            scenes.extend(checker.scene(&scene, false));
        }
        scenes.extend(scenes.is_empty().then(|| checker.alone(&file)).flatten());
        origins.extend(
            scenes
                .iter()
                .flat_map(|scene| scene.files.iter().map(|(origin, ..)| origin.identity())),
        );
        for (other, _) in checker
            .files_in(&file.root())
            .into_iter()
            .filter(|(origin, _)| origin.sort() == Some(Sort::Kb))
        {
            let is_about_these = suites::read(checker, &other)
                .0
                .scenes
                .iter()
                .any(|scene| origins.contains(&scene.identity()));
            origins.extend(is_about_these.then(|| other.identity()));
        }
        let mut documents: Vec<Document> = Vec::new();
        for origin in origins {
            if documents.iter().all(|document| document.origin != origin) {
                let (id, text) = (
                    FileId::new(documents.len()),
                    project::decode(&checker.read(&origin).unwrap_or_default()).0,
                );
                let index = match origin.sort() {
                    Some(Sort::Kb) => checker
                        .parsed
                        .parse(id, &origin.label(), &text, &mut Problems::default())
                        .index
                        .clone(),
                    Some(Sort::Scene) => crate::scene::index(id, &text),
                    _ => script_index(id, &text),
                };
                documents.push(Document { origin, text, index });
            }
        }
        let mut declared: FxHashMap<String, Vec<Spaces>> = FxHashMap::default();
        for declaration in documents
            .iter()
            .flat_map(|document| &document.index.mentions)
            .filter(|mention| mention.declares.is_some() && mention.spaces != space::LOCAL)
        {
            declared.entry(declaration.text.clone()).or_default().push(declaration.spaces);
        }
        Self { documents, declared }
    }

    pub fn document(&self, span: Span) -> &Document {
        &self.documents[span.file.index()]
    }

    pub fn mentions(&self) -> impl Iterator<Item = &Mention> {
        self.documents.iter().flat_map(|document| &document.index.mentions)
    }

    /// The name at an offset of the first file.
    pub fn at(&self, offset: usize) -> Option<&Mention> {
        self.documents[0]
            .index
            .mentions
            .iter()
            .find(|mention| (mention.span.start..=mention.span.end).contains(&(offset as u32)))
    }

    pub fn symbol<'w>(&self, mention: &'w Mention) -> Option<Symbol<'w>> {
        let is_variable = |other: &Mention| {
            other.declares.is_some()
                && (other.spaces, other.within, &other.text)
                    == (space::LOCAL, mention.within, &mention.text)
        };
        if mention.spaces & space::LOCAL != 0
            && self.document(mention.span).index.mentions.iter().any(is_variable)
        {
            return Some(Symbol {
                name: &mention.text,
                spaces: space::LOCAL,
                scope: Some((mention.span.file, mention.within)),
            });
        }
        let fitting =
            self.declared.get(&mention.text)?.iter().filter(|&spaces| spaces & mention.spaces != 0);
        let spaces = *fitting.min_by_key(|&spaces| (spaces & mention.spaces).trailing_zeros())?;
        Some(Symbol { name: &mention.text, spaces, scope: None })
    }

    /// Every mention of what the name at an offset means, its declarations included.
    pub fn uses_at(&self, offset: usize) -> impl Iterator<Item = &Mention> {
        let symbol = self.at(offset).and_then(|mention| self.symbol(mention));
        symbol.into_iter().flat_map(move |symbol| {
            self.mentions().filter(move |mention| {
                mention.text == symbol.name && self.symbol(mention) == Some(symbol)
            })
        })
    }

    pub fn declarations_at(&self, offset: usize) -> impl Iterator<Item = &Mention> {
        self.uses_at(offset).filter(|mention| mention.declares.is_some())
    }
}
