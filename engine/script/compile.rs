//! Compiles a script, and words what Rhai has to say about one.

use std::sync::{Arc, Mutex};

use rhai::{AST, ASTNode, Engine, Expr, ParseError, ParseErrorType, Position, Stmt, Token};

use super::outline::Outline;
use super::whole_cases::Twins;
use crate::base::{FileId, Problem, Problems, Sources, Span, composed, with_plain_spaces};
use crate::model::Model;

/// Each piece is padded with blank lines to keep its line numbers, so the total cost is quadratic.
const MAX_PIECES: usize = 2_000;

#[derive(Clone)]
pub struct Script {
    pub(super) file: FileId,
    /// Another script imports it, and may call any of its functions.
    pub(super) is_module: bool,
    pub(super) ast: Arc<AST>,
    /// A hash of its text with no comments or layout.
    pub(super) fingerprint: u64,
    pub(super) outline: Arc<Outline>,
    /// All that it imports, directly or not, each before any that imports it.
    pub(super) modules: Arc<Vec<Script>>,
    /// What the text of `ast` has that the file has not.
    twins: Arc<Twins>,
}

/// Compiles a text, and gives its tokens too. Only the parser can find them all, since it tells
/// the lexer where text in backticks goes on.
fn compile_with_tokens(
    engine: &mut Engine,
    text: &str,
) -> Result<(AST, Vec<(Token, Position)>), ParseError> {
    let tokens = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::downgrade(&tokens);
    #[expect(deprecated, reason = "Rhai marks this as volatile, and has nothing in its place")]
    engine.on_parse_token(move |token, position, _| {
        if let Some(log) = log.upgrade()
            && let Ok(mut log) = log.lock()
        {
            log.push((token.clone(), position));
        }
        token
    });
    let ast = engine.compile(text)?;
    Ok((ast, Arc::into_inner(tokens).and_then(|log| log.into_inner().ok()).unwrap_or_default()))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .filter(|word| !word.is_empty())
}

impl Script {
    /// Without a model, only what does not depend on the KB is checked. A group's script may call
    /// and replace the functions of `scene_scripts`.
    pub fn compile(
        file: FileId,
        is_module: bool,
        model: Option<&Arc<Model>>,
        scene_scripts: &[Script],
        imported: &[Script],
        sources: &Sources,
        problems: &mut Problems,
    ) -> Script {
        let mut modules: Vec<Script> = Vec::new();
        for module in imported.iter().flat_map(Script::with_modules) {
            if modules.iter().all(|known| known.file != module.file) {
                modules.push(module.clone());
            }
        }
        let callable: Vec<Script> =
            scene_scripts.iter().flat_map(Script::with_modules).chain(&modules).cloned().collect();
        // Rhai counts columns in characters, so this shifts one only after a combining accent.
        let text = &*composed(
            &with_plain_spaces(&super::modules::without_imports(sources.text(file)))
                .collect::<String>(),
        );
        let mut engine = super::engine::new(model);
        let mut broken = Vec::new();
        let (ast, tokens) = compile_with_tokens(&mut engine, text).unwrap_or_else(|whole| {
            let (ast, errors) = compile_in_pieces(&engine, text, &mut broken);
            let errors = if errors.is_empty() { vec![(whole, text)] } else { errors };
            errors.iter().for_each(|(error, piece)| {
                problems.push(syntax_error(file, error, piece, sources))
            });
            (ast, Vec::new())
        });
        let fingerprint =
            crate::base::stable_hash(&engine.compact_script(text).unwrap_or_default());
        let fingerprint = modules
            .iter()
            .fold(fingerprint, |all, module| crate::base::stable_mix([all, module.fingerprint]));
        let outline = Arc::new(Outline::new(&tokens));
        let mut script = Script {
            file,
            is_module,
            ast: Arc::new(ast),
            fingerprint,
            outline,
            modules: Arc::new(modules),
            twins: Arc::default(),
        };
        super::lint::lint(
            &script,
            &engine,
            model.map(|model| &**model),
            &callable,
            &broken,
            sources,
            problems,
        );
        let twins = Twins::find(&tokens);
        if !twins.is_empty() {
            match engine.compile(twins.insert_into(text)) {
                Ok(ast) => (script.ast, script.twins) = (Arc::new(ast), Arc::new(twins)),
                Err(error) => problems.push(syntax_error(file, &error, text, sources)),
            }
        }
        script
    }

    pub(super) fn with_modules(&self) -> impl Iterator<Item = &Script> {
        self.modules.iter().chain([self])
    }

    /// The word or sign at a position that Rhai has given while running the script.
    pub(super) fn span(&self, position: Position, sources: &Sources) -> Option<Span> {
        span(self.file, self.twins.as_written(position), sources)
    }

    pub(super) fn defines(&self, function: &str) -> bool {
        self.ast.iter_functions().any(|defined| defined.name == function)
    }

    pub(super) fn does_nothing_in(&self, function: &str) -> bool {
        only(&self.ast, |name, _| name == function).walk(&mut |_| false)
    }

    pub(super) fn calls(&self, function: &str) -> bool {
        !self.ast.walk(&mut |path: &[ASTNode]| match path.last() {
            Some(
                ASTNode::Expr(Expr::FnCall(call, _) | Expr::MethodCall(call, _))
                | ASTNode::Stmt(Stmt::FnCall(call, _)),
            ) => call.name != function,
            _ => true,
        })
    }

    /// The span of a function's name where it is defined.
    pub(super) fn definition(&self, function: &str, sources: &Sources) -> Span {
        let text = sources.text(self.file);
        let is_definition = |&(at, _): &(usize, &str)| {
            text[..at].trim_end().ends_with("fn")
                && text[at + function.len()..].trim_start().starts_with('(')
        };
        let start = text.match_indices(function).find(is_definition).map_or(0, |(at, _)| at);
        Span::new(self.file, start, start + function.len())
    }
}

/// Some functions, by their names and numbers of parameters. Rhai's `clone_functions_only_filtered`
/// ignores its filter.
pub fn only(ast: &AST, is_kept: impl Fn(&str, usize) -> bool) -> AST {
    let mut some = ast.clone_functions_only();
    some.retain_functions(|_, _, name, count| is_kept(name, count));
    some
}

/// The word, or else the sign, at a position.
pub fn span(file: FileId, position: Position, sources: &Sources) -> Option<Span> {
    let first = sources.span_at(file, position.line()?, position.position().unwrap_or(1), 1);
    let rest = &sources.text(file)[first.start as usize..];
    let length = match rest.strip_prefix('"') {
        Some(inside) => inside.find('"').map_or(0, |end| end + 2),
        None => rest
            .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .unwrap_or(rest.len()),
    };
    Some(Span { end: first.end.max(first.start + length as u32), ..first })
}

/// Rhai stops at its first error, so each function that starts a line is compiled on its own.
/// Every word of those that fail is added to `broken`, since any may be a name.
fn compile_in_pieces<'t>(
    engine: &Engine,
    text: &'t str,
    broken: &mut Vec<&'t str>,
) -> (AST, Vec<(ParseError, &'t str)>) {
    let starts: Vec<usize> = std::iter::once(0)
        .chain(text.match_indices("\nfn ").map(|(at, _)| at + 1))
        .chain([text.len()])
        .collect();
    let (mut ast, mut errors) = (AST::empty(), Vec::new());
    for piece in starts.windows(2).take(MAX_PIECES) {
        let (before, source) = (&text[..piece[0]], &text[piece[0]..piece[1]]);
        match engine.compile("\n".repeat(before.matches('\n').count()) + source.trim_end()) {
            Ok(compiled) => drop(ast.combine(compiled)),
            Err(error) => {
                broken.extend(words(source));
                errors.push((error, source));
            }
        }
    }
    (ast, errors)
}

fn syntax_error(file: FileId, error: &ParseError, piece: &str, sources: &Sources) -> Problem {
    let end = sources.text(file).trim_end().len();
    let span = span(file, error.position(), sources).unwrap_or(Span::new(file, end, end));
    let said = error.err_type().to_string();
    let (first, rest) = said.split_at(said.chars().next().map_or(0, char::len_utf8));
    let message = first.to_lowercase() + rest;
    let (before, rest) = sources.text(file).split_at(span.start as usize);
    let line =
        [before.rsplit('\n').next(), rest.lines().next()].map(Option::unwrap_or_default).concat();
    let is_digit = |letter: char| letter.is_ascii_digit();
    match error.err_type() {
        _ if line.contains(['“', '”', '„']) && !line.contains('"') => {
            Problem::new(span, message, "text goes between straight double quotes: \"like this\"")
        }
        _ if before.ends_with(is_digit)
            && rest.strip_prefix(',').is_some_and(|decimals| decimals.starts_with(is_digit)) =>
        {
            Problem::new(span, message, "write decimals with a point, as in `2.5`")
        }
        ParseErrorType::VariableUndefined(name) => {
            let message = format!("there is no variable called `{name}`");
            let known = words(piece)
                .filter(|word| word != name && crate::base::closest(name, [*word]).is_some());
            Problem::unknown(
                span,
                message,
                name,
                known,
                "declare it with `let`, inside this function",
            )
        }
        _ if matches!(
            &sources.text(file)[span.start as usize..span.end as usize],
            "and" | "or" | "not"
        ) =>
        {
            Problem::new(span, message, "a script writes `&&`, `||` and `!`")
        }
        ParseErrorType::MissingToken(token, _) => {
            Problem::new(span, message, format!("add `{token}` before this"))
        }
        ParseErrorType::ExprTooDeep => Problem::new(
            span,
            format!("this goes over {} levels deep", super::engine::MAX_NESTING),
            "each `else if` and each term of a sum is a level; use `switch`, or split it with `let`",
        ),
        ParseErrorType::Reserved(word) => {
            Problem::new(span, message, format!("scripts cannot use `{word}`"))
        }
        _ => Problem::new(span, message, "check this line and the one above against Rhai's syntax"),
    }
}
