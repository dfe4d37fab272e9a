//! What authors write for people to read: lines with blanks, and nouns.

use super::{Expr, Model, Need};
use crate::base::{Number, Span};

/// Words for one thing, in any number of languages and variants.
#[derive(Clone, Debug, Default)]
pub struct Says {
    /// Shared by all lines, so that a happening keeps their values once.
    pub blanks: Vec<Expr>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
pub struct Line {
    pub language: String,
    pub pieces: Vec<Piece>,
    /// The blank that says whether it applies.
    pub condition: Option<usize>,
    pub voice: Voice,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Voice {
    #[default]
    Narrator,
    /// Whoever's happening it is.
    Agent,
    Blank(usize),
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    Blank(usize, Inflection),
}

#[derive(Clone, Debug)]
pub enum Inflection {
    Plain,
    /// `bare`, or one that the language declares.
    Form(String),
    /// A Korean particle: after a consonant, and after a vowel.
    Particle([String; 2]),
    /// The words of the first key that fits stand in place of the value. The last fits anything.
    Select(Vec<(Key, String)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Other,
    Category(&'static str),
    Exactly(Number),
    /// The value of a choice, or `yes` or `no`.
    Value(super::Value),
    Features(Features),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub gender: Option<&'static str>,
    pub is_plural: bool,
}

impl Features {
    pub const WORDS: [&str; 5] = ["masculine", "feminine", "neuter", "common", "plural"];

    /// False if the word is none of [`Self::WORDS`].
    pub fn add(&mut self, word: &str) -> bool {
        match Self::WORDS.into_iter().find(|known| *known == word) {
            Some("plural") => self.is_plural = true,
            Some(gender) => self.gender = Some(gender),
            None => return false,
        }
        true
    }

    pub fn include(self, wanted: Features) -> bool {
        wanted.gender.is_none_or(|gender| Some(gender) == self.gender)
            && (self.is_plural || !wanted.is_plural)
    }
}

/// What a thing is called in one language: `el agua | feminine`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Noun {
    pub text: String,
    /// Those that are written out. Its article may tell the rest.
    pub features: Features,
    pub forms: Vec<(String, String)>,
}

impl From<String> for Noun {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Says {
    /// Whether its narration is there to keep a happening out of the story.
    pub fn is_silent(&self) -> bool {
        !self.lines.is_empty() && self.lines.iter().all(|line| line.pieces.is_empty())
    }
}

impl Model {
    /// All that a story or a play may print of the rules.
    pub fn wordings(&self) -> impl Iterator<Item = &Says> {
        let methods = self.events.iter().flat_map(|event| &event.methods);
        let needs =
            self.actions.iter().flat_map(|action| action.needs.iter().chain(&action.terms.consent));
        let reasons = needs
            .chain(methods.flat_map(|method| &method.needs))
            .map(|need: &Need| &need.otherwise);
        let actions = self.actions.iter().flat_map(|action| &action.says).map(|(_, says)| says);
        let goals = self
            .goals
            .iter()
            .flat_map(|goal| [&goal.says, &goal.says_afterwards, &goal.says_if_stuck]);
        let norms = self
            .norms
            .iter()
            .flat_map(|norm| [&norm.says, &norm.says_if_offended, &norm.explanation]);
        let deeds = self.actions.iter().map(|action| &action.remembrance);
        let deeds =
            deeds.chain(self.norms.iter().map(|norm| &norm.remembrance)).map(|deed| &deed.recalled);
        let stories = self.stories.iter().map(|story| &story.says);
        actions.chain(goals).chain(norms).chain(reasons).chain(deeds).chain(stories)
    }
}
