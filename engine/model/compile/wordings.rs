//! Compiles text in quotes: its blanks, how each is inflected, and when and by whom it is said.

use super::checker::Checker;
use crate::base::{Counting, Number, Problem, listed, plural_categories};
use crate::model::*;
use crate::syntax::tree::{self, Name};

/// The Korean particles whose two forms are unlike, the one after a consonant first. In all other
/// pairs, that one starts with 이 or 으.
const PARTICLES: [[&str; 2]; 5] =
    [["이", "가"], ["을", "를"], ["은", "는"], ["과", "와"], ["아", "야"]];

fn particle(text: &str) -> Option<[String; 2]> {
    let (a, b) = text.split_once('/').map(|(a, b)| (a.trim(), b.trim()))?;
    let is_in_order = |&[first, second]: &[&str; 2]| {
        let starts_alike = |known: &[&str; 2]| {
            first
                .strip_prefix(known[0])
                .is_some_and(|rest| Some(rest) == second.strip_prefix(known[1]))
        };
        PARTICLES.iter().any(starts_alike)
            || (first.starts_with(['이', '으']) && !second.starts_with(['이', '으']))
    };
    [[a, b], [b, a]].into_iter().find(is_in_order).map(|pair| pair.map(str::to_owned))
}

/// Adds the blank unless an equal one is there.
fn blank_index(blank: Expr, says: &mut Says) -> usize {
    says.blanks.iter().position(|other| *other == blank).unwrap_or_else(|| {
        says.blanks.push(blank);
        says.blanks.len() - 1
    })
}

impl Checker<'_> {
    pub fn wording(&mut self, wording: &tree::Wording, says: &mut Says) {
        let language = wording.language.text.clone();
        let mut piece = |piece: &tree::Piece| match piece {
            tree::Piece::Text(text) => Some(Piece::Text(text.clone())),
            tree::Piece::Blank(tree::Expr { node: tree::Node::All(parts), .. }, Some(arms))
                if let Some(agreement) = self.agreement(parts, arms, &language, says) =>
            {
                Some(agreement)
            }
            tree::Piece::Blank(blank, inflection) => {
                let blank = self.expression(blank)?;
                let inflection =
                    inflection.as_ref().map_or(Some(Inflection::Plain), |inflection| {
                        self.inflection(inflection, blank.ty, &language)
                    })?;
                Some(Piece::Blank(blank_index(blank, says), inflection))
            }
        };
        let pieces = wording.pieces.iter().filter_map(&mut piece).collect();
        let condition = wording.condition.as_ref().and_then(|condition| self.condition(condition));
        let voice = match &wording.speaker {
            None => Voice::Narrator,
            Some(None) => Voice::Agent,
            Some(Some(name)) => {
                let speaker = tree::Expr { node: tree::Node::Name(name.clone()), span: name.span };
                self.agent(&speaker, "whoever speaks")
                    .map_or(Voice::Agent, |speaker| Voice::Blank(blank_index(speaker, says)))
            }
        };
        let condition = condition.map(|condition| blank_index(condition, says));
        for file in wording.media.iter().filter(|file| Medium::of(&file.text).is_none()) {
            let [pictures, recordings] = [&Medium::PICTURES[..], &Medium::RECORDINGS].map(listed);
            let hint = format!("a picture ends in {pictures}, and a recording in {recordings}");
            self.problems.error(file.span, "this is no picture or recording", hint);
        }
        let (media, span) = (wording.media.clone(), wording.language.span);
        says.lines.push(Line { language, pieces, condition, voice, media, span });
    }

    /// `{me and other: feminine=... | other=...}`. `None` if the parts are not all things.
    fn agreement(
        &mut self,
        parts: &[tree::Expr],
        arms: &Name,
        language: &str,
        says: &mut Says,
    ) -> Option<Piece> {
        let before = self.problems.len();
        let things: Option<Vec<Expr>> = parts
            .iter()
            .map(|part| self.expression(part).filter(|part| part.ty.kind().is_some()))
            .collect();
        self.problems.truncate(before);
        let things = things?.into_iter().map(|thing| blank_index(thing, says)).collect();
        let arms = self.selection(arms, Type::Thing(self.model.core.thing), language);
        let arms = arms.map_err(|problem| self.problems.push(problem)).unwrap_or_default();
        Some(Piece::Agreement(things, arms))
    }

    /// The words of a label, which is the same whatever happens.
    pub fn label(&mut self, wording: &tree::Wording) -> Option<String> {
        if let Some(file) = wording.media.first() {
            let hint = "put it on a line that is said";
            return self.problems.fail(file.span, "a label has no picture or recording", hint);
        }
        let mut text = String::new();
        for piece in &wording.pieces {
            match piece {
                tree::Piece::Text(words) => text += words,
                tree::Piece::Blank(blank, _) => {
                    return self.problems.fail(
                        blank.span,
                        "a label has no blanks",
                        "write plain words",
                    );
                }
            }
        }
        match &wording.condition {
            Some(condition) => {
                self.problems.fail(condition.span, "a label has no condition", "remove the `if`")
            }
            None => Some(text),
        }
    }

    fn inflection(&mut self, given: &Name, ty: Type, language: &str) -> Option<Inflection> {
        let (text, forms) = (given.text.trim(), self.model.forms_of(language));
        let problem = if text.contains('=') {
            return self
                .selection(given, ty, language)
                .map_err(|problem| self.problems.push(problem))
                .ok()
                .map(Inflection::Select);
        } else if text == "ordinal" && ty == Type::Number {
            return Some(Inflection::Ordinal);
        } else if let Some(pair) = particle(text) {
            return Some(Inflection::Particle(pair));
        } else if text.contains(['/', '|']) {
            let hint =
                "write a Korean pair such as `이/가`, or choices such as `one=loaf | other=loaves`";
            Problem::new(given.span, format!("`{text}` is no pair of particles"), hint)
        } else if !forms.contains(&text) {
            let message = format!("`{language}` has no form called `{text}`");
            Problem::unknown(given.span, message, text, forms, "declare it in a `language` block")
        } else if ty.kind().is_none() {
            Problem::new(
                given.span,
                "only the name of a thing has forms",
                format!("this is {}", self.model.describe(ty)),
            )
        } else {
            return Some(Inflection::Form(text.to_owned()));
        };
        self.problems.push(problem);
        None
    }

    fn selection(
        &self,
        given: &Name,
        ty: Type,
        language: &str,
    ) -> Result<Vec<(Key, String)>, Problem> {
        let mut arms: Vec<(Key, String)> = Vec::new();
        let (counting, text) = match given.text.trim_start().strip_prefix("ordinal ") {
            Some(rest) if ty == Type::Number => (Counting::Ordinal, rest),
            Some(_) | None => (Counting::Cardinal, &*given.text),
        };
        for arm in text.split('|').map(str::trim) {
            let refuse = |message, hint| Problem::new(given.span, message, hint);
            let (written, words) = arm.split_once('=').ok_or_else(|| {
                refuse(format!("`{arm}` lacks its `=`"), "write each choice like `one=loaf`")
            })?;
            let key =
                self.key(written.trim(), ty, (language, counting)).map_err(|(word, known)| {
                    let message =
                        format!("in `{language}`, this blank has no case called `{word}`");
                    let ordinals = plural_categories(language, Counting::Ordinal);
                    if ty == Type::Number && ordinals.contains(&word) {
                        let hint =
                            "for 1st and 2nd, write `{n:ordinal}`, or `{n: ordinal one=st | ...}`";
                        return refuse(message, hint);
                    }
                    Problem::unknown(
                        given.span,
                        message,
                        word,
                        known.into_iter().chain(["other"]),
                        "",
                    )
                })?;
            let hides = |earlier: &(Key, String)| match (&earlier.0, &key) {
                (Key::Features(earlier), Key::Features(later)) => later.include(*earlier),
                (earlier, later) => earlier == later || *earlier == Key::Other,
            };
            if arms.iter().any(hides) {
                return Err(refuse(
                    format!("`{}` would never be chosen", written.trim()),
                    "the first that fits wins, so put the narrower one first",
                ));
            }
            arms.push((key, words.trim().to_owned()));
        }
        match arms.last() {
            Some((Key::Other, _)) => Ok(arms),
            _ => Err(Problem::new(
                given.span,
                "these choices do not cover every case",
                "end them with `| other=...`",
            )),
        }
    }

    /// The error is the word at fault, and those that would do.
    fn key<'k>(
        &self,
        written: &'k str,
        ty: Type,
        (language, counting): (&str, Counting),
    ) -> Result<Key, (&'k str, Vec<&str>)> {
        let model = self.model;
        let known: Vec<(&str, Key)> = match ty {
            _ if written == "other" => return Ok(Key::Other),
            Type::Thing(_) => {
                let mut features = Features::default();
                let strange = written.split(' ').find(|word| !features.add(word));
                return strange.map_or(Ok(Key::Features(features)), |word| {
                    Err((word, Features::WORDS.to_vec()))
                });
            }
            Type::Number if let Some(number) = Number::parse(written) => {
                return Ok(Key::Exactly(number));
            }
            Type::Number => plural_categories(language, counting)
                .into_iter()
                .map(|category| (category, Key::Category(counting, category)))
                .collect(),
            Type::Truth => vec![("yes", Key::Value(Value::YES)), ("no", Key::Value(Value::NO))],
            Type::Choice(id) => {
                model[id].iter().map(|&word| (&*model[word], Key::Value(word.into()))).collect()
            }
            Type::Duration | Type::Distance | Type::Clock | Type::Word(_) | Type::Nothing => {
                Vec::new()
            }
        };
        let found = known.iter().find(|(word, _)| *word == written).map(|(_, key)| key.clone());
        found.ok_or_else(|| (written, known.iter().map(|&(word, _)| word).collect()))
    }
}
