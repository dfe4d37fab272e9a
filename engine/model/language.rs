//! What a KB says of a language: its articles, its contractions, and the engine's own few lines.

use unicode_normalization::UnicodeNormalization;

use super::{Features, Model, Noun, Says};
use crate::base::{Problem, Span, choose_language, is_language};

/// The form that has no article.
pub const BARE: &str = "bare";

#[derive(Debug, Default)]
pub struct Language {
    pub tag: String,
    pub articles: Vec<Articles>,
    /// Beginnings of words whose spelling misleads, each with whether it sounds as a vowel.
    pub sounds: Vec<(String, bool)>,
    pub forms: Vec<String>,
    pub joins: Vec<(String, String)>,
    pub decimal_sign: Option<String>,
    pub words: Vec<(String, Noun)>,
    pub lines: Vec<(&'static str, Says)>,
}

/// The articles that one sort of noun takes, by form.
#[derive(Debug)]
pub struct Articles {
    pub forms: Vec<(String, String)>,
    pub features: Features,
    pub is_before_vowel: bool,
}

fn is_elided(article: &str) -> bool {
    article.ends_with(['\'', '’'])
}

impl Language {
    /// By its sound. A word in capitals is read by its letters, so it begins as `M.` does.
    pub fn begins_with_vowel(&self, word: &str) -> bool {
        let mut letters = word.chars();
        let is_spelt_out = letters.next().is_some_and(char::is_uppercase)
            && letters.next().is_none_or(|next| next.is_uppercase() || "- ".contains(next));
        let spelt = word.chars().take(1).chain(['.']).filter(|_| is_spelt_out);
        let word = spelt.chain(word.chars()).collect::<String>().to_lowercase();
        let known = self.sounds.iter().filter(|(start, _)| word.starts_with(start));
        match known.max_by_key(|(start, _)| start.len()) {
            Some(&(_, is_vowel)) => is_vowel,
            None => word.nfd().next().is_some_and(|letter| "aeiou".contains(letter)),
        }
    }

    /// The articles that a noun takes, and the noun without the one that it is written with.
    fn analyse<'n>(&self, noun: &'n Noun) -> Option<(&Articles, &'n str)> {
        let split = |articles: &Articles| {
            articles.forms.iter().find_map(|(_, article)| {
                let rest = noun.text.strip_prefix(article)?;
                if is_elided(article) { Some(rest) } else { rest.strip_prefix(' ') }
            })
        };
        let fitting =
            self.articles.iter().rev().filter_map(|articles| Some((articles, split(articles)?)));
        fitting.max_by_key(|(articles, bare)| {
            let is_suited = articles.is_before_vowel == self.begins_with_vowel(bare);
            (articles.features.include(noun.features), is_suited, !articles.is_before_vowel)
        })
    }

    pub fn features(&self, noun: &Noun) -> Features {
        let implied = self.analyse(noun).map(|(articles, _)| articles.features).unwrap_or_default();
        Features {
            gender: noun.features.gender.or(implied.gender),
            is_plural: noun.features.is_plural || implied.is_plural,
        }
    }

    /// A noun that is written with no article is a name, and is given none.
    pub fn inflect(&self, noun: &Noun, form: &str) -> String {
        let find = |forms: &[(String, String)]| {
            forms.iter().find(|(name, _)| name == form).map(|(_, text)| text.clone())
        };
        let derived = || {
            let (articles, bare) = self.analyse(noun)?;
            let article = if form == BARE { String::new() } else { find(&articles.forms)? };
            let gap = if article.is_empty() || is_elided(&article) { "" } else { " " };
            Some(format!("{article}{gap}{bare}"))
        };
        find(&noun.forms).or_else(derived).unwrap_or_else(|| noun.text.clone())
    }
}

impl Model {
    pub fn language(&self, tag: &str) -> Option<&Language> {
        let tag = choose_language(tag, self.languages.iter().map(|language| &*language.tag))?;
        self.languages.iter().find(|language| language.tag == tag)
    }

    /// What a `language` block gives, for this language or else for a wider one.
    pub fn in_language<'m, T>(
        &'m self,
        tag: &str,
        find: impl Fn(&'m Language) -> Option<T>,
    ) -> Option<T> {
        let wider = std::iter::successors(Some(tag), |tag| Some(tag.rsplit_once('-')?.0));
        wider.filter_map(|tag| self.language(tag)).find_map(find)
    }

    pub fn forms_of(&self, tag: &str) -> Vec<&str> {
        let declared = self
            .in_language(tag, |language| Some(&language.forms).filter(|forms| !forms.is_empty()));
        declared.into_iter().flatten().map(String::as_str).chain([BARE]).collect()
    }

    /// Reads a name with what follows each `|`. A language that is empty stands for any.
    pub fn noun(&self, language: &str, written: &str, span: Span) -> Result<Noun, Problem> {
        if !language.is_empty() && !is_language(language) {
            let hint = "write a code such as `en` or `es-MX`; if this is a name with `: ` in it, put it in quotes";
            return Err(Problem::new(span, format!("`{language}` is not a language"), hint));
        }
        let mut parts = written.split('|').map(str::trim);
        let mut noun = Noun::from(parts.next().unwrap_or_default().to_owned());
        for part in parts {
            if let Some((form, text)) = part.split_once('=') {
                let (form, known) = (form.trim(), self.forms_of(language));
                if !known.contains(&form) {
                    let message = format!("this language has no form called `{form}`");
                    return Err(Problem::unknown(
                        span,
                        message,
                        form,
                        known,
                        "add it to the `forms` of a `language` block",
                    ));
                }
                noun.forms.push((form.to_owned(), text.trim().to_owned()));
            } else if let Some(word) = part.split_whitespace().find(|word| !noun.features.add(word))
            {
                let message = format!("`{word}` is not a gender or a number");
                return Err(Problem::unknown(span, message, word, Features::WORDS, ""));
            }
        }
        Ok(noun)
    }
}
