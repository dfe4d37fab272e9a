//! Builds the tree of text in quotes, and of what a `language` block says of a language.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::{Name, Piece, Wording};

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
    Forms(Vec<Name>),
    Joins(Name, Name),
    Decimals(Name),
    Word(Name, Name),
    Line(Name, Box<Wording>),
}

impl Reader<'_, '_> {
    pub fn wording(&mut self, owner: &Pair) -> Option<Wording> {
        let pair = child(owner, Rule::wording)?;
        let condition = self.condition(child(&pair, Rule::effect_if))?;
        let speaker = (owner.as_rule() == Rule::speaks).then(|| self.first_name(owner));
        let text = self.text_in(self.name(&child(&pair, Rule::language)?), &pair)?;
        Some(Wording { condition, speaker, ..text })
    }

    fn text_in(&mut self, language: Name, owner: &Pair) -> Option<Wording> {
        self.text(language, &child(owner, Rule::text)?)
    }

    pub fn text(&mut self, language: Name, text: &Pair) -> Option<Wording> {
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
        Some(Wording { language, pieces, written: self.name(text), condition: None, speaker: None })
    }

    pub fn language(&mut self, pair: &Pair) -> Option<Language> {
        self.report_damage(pair);
        let tag = self.name(&child(&child(pair, Rule::language_head)?, Rule::tag)?);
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
