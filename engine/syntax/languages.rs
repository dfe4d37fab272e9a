//! Builds the tree of text in quotes, and of what a `language` block says of a language.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::{Name, Piece, Wording};
use crate::base::canonical_tag;

#[derive(Clone, Debug)]
pub struct Language {
    pub tag: Name,
    pub clauses: Vec<LanguageClause>,
}

#[derive(Clone, Debug)]
pub enum LanguageClause {
    /// Each form with its article.
    Articles {
        forms: Vec<(Name, Name)>,
        features: Vec<Name>,
        is_before_vowel: bool,
    },
    /// Whether words that begin in these ways begin with the sound of a vowel.
    Sounds(bool, Vec<Name>),
    Forms(Vec<Name>),
    Joins(Name, Name),
    Decimals(Name),
    Word(Name, Name),
    Line(Name, Box<Wording>),
}

/// Each language's part of a clause or a turn, with its `if`. Where one line gives several languages
/// and ends in its only `if`, that is for them all.
pub(super) fn with_conditions<'t>(owner: &Pair<'t>) -> Vec<(Pair<'t>, Option<Pair<'t>>)> {
    let is_words = |pair: &Pair| matches!(pair.as_rule(), Rule::wording | Rule::spoken);
    let parts: Vec<Pair> = owner.clone().into_inner().filter(is_words).collect();
    let tag = |words: &Pair<'t>| child(words, Rule::language).map(|tag| tag.as_span());
    let is_on_one_line = |one: &Pair<'t>, next: &Pair<'t>| {
        tag(one)
            .zip(tag(next))
            .is_some_and(|(one, next)| !owner.get_input()[one.start()..next.start()].contains('\n'))
    };
    let mut all = Vec::new();
    for line in parts.chunk_by(is_on_one_line) {
        let [earlier @ .., last] = line else { continue };
        let name = |words| tag(words).map(|tag| tag.as_str());
        let is_shared = earlier.iter().enumerate().all(|(position, words)| {
            !has(words, Rule::effect_if)
                && line[position + 1..].iter().all(|later| name(later) != name(words))
        });
        let condition = |words| child(if is_shared { last } else { words }, Rule::effect_if);
        all.extend(line.iter().map(|words| (words.clone(), condition(words))));
    }
    all
}

impl Reader<'_, '_> {
    /// The words of a clause or a turn, in each language and variant.
    pub fn wordings(&mut self, owner: &Pair) -> Option<Vec<Wording>> {
        let speaker = (owner.as_rule() == Rule::speaks).then(|| self.first_name(owner));
        let mut all: Vec<Wording> = Vec::new();
        for (words, condition) in with_conditions(owner) {
            let language = self.tag(&child(&words, Rule::language)?);
            let condition = self.condition(condition)?;
            for part in words.into_inner() {
                if part.as_rule() == Rule::text {
                    let (condition, speaker) = (condition.clone(), speaker.clone());
                    all.push(Wording { condition, speaker, ..self.text(language.clone(), &part)? });
                } else if part.as_rule() == Rule::attachment {
                    all.last_mut()?.media.extend(self.quoted(&part));
                }
            }
        }
        Some(all)
    }

    fn tag(&self, pair: &Pair) -> Name {
        Name { text: canonical_tag(pair.as_str()), span: self.span(pair) }
    }

    fn text_in(&mut self, language: Name, owner: &Pair) -> Option<Wording> {
        self.text(language, &child(owner, Rule::text)?)
    }

    fn text(&mut self, language: Name, text: &Pair) -> Option<Wording> {
        let mut pieces = Vec::new();
        for piece in text.clone().into_inner() {
            match piece.as_rule() {
                Rule::letters => pieces.push(Piece::Text(self.name(&piece).text)),
                Rule::escape => pieces.push(Piece::Text(piece.as_str()[1..].to_owned())),
                Rule::blank => {
                    let inflection = child(&piece, Rule::inflection).map(|form| self.name(&form));
                    pieces.push(Piece::Blank(self.first_expression(&piece)?, inflection));
                }
                Rule::quote => {}
                _ => return self.unread(&piece),
            }
        }
        let (written, media) = (self.name(text), Vec::new());
        Some(Wording { language, pieces, written, condition: None, speaker: None, media })
    }

    pub fn language(&mut self, pair: &Pair) -> Option<Language> {
        self.report_damage(pair);
        let tag = self.tag(&child(&child(pair, Rule::language_head)?, Rule::tag)?);
        let clauses =
            children(pair, Rule::language_clause).filter_map(|clause| clause.into_inner().next());
        let clauses = clauses.filter_map(|clause| self.language_clause(&tag, &clause)).collect();
        Some(Language { tag, clauses })
    }

    fn quoted(&self, owner: &Pair) -> Vec<Name> {
        children(owner, Rule::quoted_path).map(|quoted| self.unquoted(&quoted)).collect()
    }

    fn language_clause(&mut self, tag: &Name, pair: &Pair) -> Option<LanguageClause> {
        let mut quoted = self.quoted(pair).into_iter();
        Some(match pair.as_rule() {
            Rule::articles => LanguageClause::Articles {
                forms: children(pair, Rule::article)
                    .filter_map(|article| {
                        self.first_name(&article).zip(self.quoted(&article).pop())
                    })
                    .collect(),
                features: children(pair, Rule::feature)
                    .filter_map(|feature| self.first_name(&feature))
                    .collect(),
                is_before_vowel: has(pair, Rule::kw_vowel),
            },
            Rule::vowels => LanguageClause::Sounds(has(pair, Rule::kw_vowel), quoted.collect()),
            Rule::forms => LanguageClause::Forms(self.names(pair)),
            Rule::joins => LanguageClause::Joins(quoted.next()?, quoted.next()?),
            Rule::decimals => LanguageClause::Decimals(quoted.next()?),
            Rule::translation => {
                LanguageClause::Word(self.name(&child(pair, Rule::any_word)?), quoted.next()?)
            }
            Rule::stock_line => LanguageClause::Line(
                self.first_name(pair)?,
                Box::new(self.text_in(tag.clone(), pair)?),
            ),
            _ => return self.unread(pair),
        })
    }
}
