//! What authors write for people to read: lines with blanks, and nouns.

use super::{Change, Expr, Model, Need, Op, Type};
use crate::base::{Counting, ENGLISH, Number, Span, covers};
use crate::syntax::tree::Name;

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
    /// The pictures and recordings that go with it, as they are written.
    pub media: Vec<Name>,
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
    /// Words that agree with all of several things.
    Agreement(Vec<usize>, Vec<(Key, String)>),
}

#[derive(Clone, Debug)]
pub enum Inflection {
    Plain,
    /// `bare`, or one that the language declares.
    Form(String),
    /// First, second, third.
    Ordinal,
    /// A Korean particle: after a consonant, and after a vowel.
    Particle([String; 2]),
    /// The words of the first key that fits stand in place of the value. The last fits anything.
    Select(Vec<(Key, String)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Other,
    Category(Counting, &'static str),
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

/// What a file that goes with a line is, by its ending.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Picture,
    Recording,
}

impl Medium {
    pub const PICTURES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "webp", "svg"];
    pub const RECORDINGS: [&str; 5] = ["mp3", "m4a", "ogg", "opus", "wav"];

    pub fn of(path: &str) -> Option<Self> {
        let ending = &*path.rsplit_once('.')?.1.to_lowercase();
        let picture = Self::PICTURES.contains(&ending).then_some(Self::Picture);
        picture.or(Self::RECORDINGS.contains(&ending).then_some(Self::Recording))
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
        let norms = self.norms.iter().flat_map(|norm| {
            [&norm.says, &norm.says_if_offended, &norm.explanation, &norm.title, &norm.advice]
        });
        let questions = self.questions.iter().flat_map(|question| {
            let answers = question.answers.iter().map(|answer| &answer.words);
            answers.chain([&question.asks, &question.explanation])
        });
        let deeds = self.actions.iter().map(|action| &action.remembrance);
        let deeds =
            deeds.chain(self.norms.iter().map(|norm| &norm.remembrance)).map(|deed| &deed.recalled);
        let stories = self.stories.iter().map(|story| &story.says);
        actions
            .chain(goals)
            .chain(norms)
            .chain(reasons)
            .chain(deeds)
            .chain(stories)
            .chain(questions)
    }

    /// Whether a condition on a line only chooses a manner of speaking, so that other languages
    /// need no twin of it. It does if it is not English's, and asks only who people are.
    pub fn is_manner_of_speaking(&self, language: &str, condition: &Expr) -> bool {
        let effects = self.actions.iter().flat_map(|action| &action.effects);
        let effects = effects.chain(self.norms.iter().flat_map(|norm| &norm.effects));
        let is_changed = |op: &Op| {
            effects.clone().any(|effect| match effect.change {
                Change::Set { attribute, .. } | Change::Add { attribute, .. } => {
                    *op == Op::Attribute(attribute)
                }
                Change::Relate { relation, .. } => *op == Op::Related(relation),
                Change::Tie { .. }
                | Change::Afford { .. }
                | Change::Create { .. }
                | Change::Remove(_) => false,
            })
        };
        let is_circumstance = &mut |part: &Expr| {
            part.timed
                || (matches!(part.op, Op::Attribute(_)) && part.ty == Type::Truth)
                || matches!(part.op, Op::Tie(..) | Op::At | Op::Sees | Op::Clock | Op::Weekday)
                || (matches!(part.op, Op::Attribute(_) | Op::Related(_)) && is_changed(&part.op))
        };
        !covers(ENGLISH, language) && !condition.contains(is_circumstance)
    }
}
