//! Compiles `language` blocks. Those of one language add up, and a later line wins.

use super::Compiler;
use super::checker::Checker;
use crate::base::Problem;
use crate::model::*;
use crate::syntax::tree::{LanguageClause, Name, Wording};

/// The words that the engine prints besides those of choices.
const ENGINE_WORDS: [&str; 4] = ["yes", "no", "nothing", "outdoors"];

impl Compiler<'_> {
    pub(super) fn compile_languages(&mut self) {
        let blocks = self.files.iter().flat_map(|file| &file.languages);
        let clauses = blocks
            .flat_map(|block| block.clauses.iter().map(move |clause| (&block.tag.text, clause)));
        // Words and lines may use the forms that any block declares.
        let (words, grammar): (Vec<_>, Vec<_>) = clauses.partition(|(_, clause)| {
            matches!(clause, LanguageClause::Word(..) | LanguageClause::Line(..))
        });
        for (tag, clause) in grammar.into_iter().chain(words) {
            let languages = &mut self.model.languages;
            let index =
                languages.iter().position(|language| language.tag == *tag).unwrap_or_else(|| {
                    languages.push(Language { tag: tag.clone(), ..Language::default() });
                    languages.len() - 1
                });
            self.add_to_language(index, clause)
                .unwrap_or_else(|problem| self.problems.push(problem));
        }
    }

    fn add_to_language(&mut self, index: usize, clause: &LanguageClause) -> Result<(), Problem> {
        let unknown = |what: &str, name: &Name, known: Vec<&str>| {
            Problem::unknown(
                name.span,
                format!("`{}` is not {what}", name.text),
                &name.text,
                known,
                "see docs/languages.md",
            )
        };
        let language = &mut self.model.languages[index];
        match clause {
            LanguageClause::Articles { forms, features: given, is_before_vowel } => {
                let mut features = Features::default();
                let forms: Vec<_> = forms
                    .iter()
                    .map(|(form, article)| (form.text.clone(), article.text.clone()))
                    .collect();
                language.forms.extend(forms.iter().map(|(form, _)| form.clone()));
                if let Some(strange) = given.iter().find(|word| !features.add(&word.text)) {
                    return Err(unknown("a gender or a number", strange, Features::WORDS.to_vec()));
                }
                language.articles.push(Articles {
                    forms,
                    features,
                    is_before_vowel: *is_before_vowel,
                });
            }
            LanguageClause::Sounds(is_vowel, starts) => language
                .sounds
                .extend(starts.iter().map(|start| (start.text.to_lowercase(), *is_vowel))),
            LanguageClause::Forms(names) => {
                language.forms.extend(names.iter().map(|name| name.text.clone()))
            }
            LanguageClause::Joins(apart, joined) => {
                language.joins.push((apart.text.clone(), joined.text.clone()))
            }
            LanguageClause::Decimals(sign) => language.decimal_sign = Some(sign.text.clone()),
            LanguageClause::Word(word, text) => {
                let known: Vec<&str> =
                    self.model.words.iter().map(String::as_str).chain(ENGINE_WORDS).collect();
                if !known.contains(&&*word.text) && !self.model.names.is_damaged(&word.text) {
                    return Err(unknown("a value of any choice or layer", word, known));
                }
                let noun =
                    self.model.noun(&self.model.languages[index].tag, &text.text, text.span)?;
                self.model.languages[index].words.push((word.text.clone(), noun));
            }
            LanguageClause::Line(name, wording) => {
                let Some(&(name, blanks)) = stock_lines().find(|(known, _)| *known == name.text)
                else {
                    return Err(unknown(
                        "one of the engine's lines",
                        name,
                        stock_lines().map(|(known, _)| *known).collect(),
                    ));
                };
                let says = self.stock_line(wording, blanks)?;
                self.model.languages[index].lines.push((name, says));
            }
        }
        Ok(())
    }

    fn stock_line(&mut self, wording: &Wording, blanks: &[&str]) -> Result<Says, Problem> {
        let thing = Type::Thing(self.model.core.thing);
        let (mut checker, mut says) = (Checker::new(&self.model, self.problems), Says::default());
        let ty = |name: &str| match name {
            "amount" | "total" => Type::Number,
            "name" | "words" => Type::Nothing,
            _ => thing,
        };
        checker.variables = blanks.iter().map(|&blank| (blank.to_owned(), ty(blank))).collect();
        checker.wording(wording, &mut says);
        if says.blanks.iter().any(|blank| blank.slot().is_none()) {
            let hint = format!("a blank here is just {}", crate::base::listed(blanks));
            return Err(Problem::new(
                wording.written.span,
                "this line cannot work anything out",
                hint,
            ));
        }
        Ok(says)
    }
}
