//! A `.kb` file as it was written, with no name looked up yet.

pub use super::clauses::tree::*;
pub use super::conversations::{Beat, Reply};
pub use super::languages::{Language, LanguageClause};
pub use super::looks::tree::*;
pub use super::motions::tree::*;
pub use super::normal_form::NormalForm;
use crate::base::{Hours, Number, Span};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct File {
    pub normal_forms: Vec<NormalForm>,
    pub tests: Vec<super::Test>,
    pub imports: Vec<Name>,
    pub affordances: Vec<Name>,
    /// The things of a scene that rules name.
    pub things: Vec<Parameter>,
    pub kinds: Vec<Kind>,
    /// More members for kinds that are declared elsewhere.
    pub extensions: Vec<Kind>,
    /// More words for rules that are declared elsewhere, each with the keyword of its sort.
    pub rewordings: Vec<(String, Block)>,
    pub languages: Vec<Language>,
    pub bodies: Vec<Body>,
    pub relations: Vec<Relation>,
    pub definitions: Vec<Definition>,
    pub goals: Vec<Block>,
    pub actions: Vec<Block>,
    pub mishaps: Vec<Block>,
    pub occasions: Vec<Block>,
    pub layers: Vec<Descriptor>,
    pub dimensions: Vec<Dimension>,
    pub groups: Vec<Block>,
    pub norms: Vec<Block>,
    pub events: Vec<Block>,
    pub motions: Vec<Block>,
    pub props: Vec<Block>,
    /// Only their names and parameters.
    pub tags: Vec<Block>,
    pub stories: Vec<Block>,
    pub questions: Vec<Block>,
    /// Names that broken lines probably declare. Uses of them are not reported again.
    pub damaged: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    /// For an amount, its range, such as `1..50`.
    pub kind: Name,
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub name: Name,
    pub parent: Option<Name>,
    pub members: Vec<Member>,
    pub is_record: bool,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// With a type it declares an attribute; without, it changes an inherited one's start.
    Attribute {
        name: Name,
        ty: Option<ValueType>,
        start: Option<Box<Spread>>,
        drift: Option<Box<Drift>>,
    },
    Affords(Offer),
    Holds {
        count: Option<(Number, Span)>,
        kind: Name,
    },
    Secret(Name),
    News(Name),
    Body(Name),
    Forget {
        attribute: Name,
        after: Expr,
    },
    CrossedBy(Name),
    Called(Wording),
    Look(LookClause, Span),
    DeedsKept(Number, Span),
    Misremembers(Expr),
    Imagines(Number, Span),
    /// What the teller is called, and how far they are believed.
    Trusts(Name, Expr),
}

#[derive(Clone, Debug)]
pub enum ValueType {
    Named(Name),
    Optional(Name),
    Range(Number, Option<Number>, Span),
    YesNo,
    Choice(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Drift {
    pub rate: Expr,
    pub per: Name,
}

#[derive(Clone, Debug)]
pub struct Offer {
    pub affordance: Name,
    pub hours: Hours,
}

/// One value, or any from `low` to `high`.
#[derive(Clone, Debug)]
pub struct Spread {
    pub low: Expr,
    pub high: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub mutual: Option<Span>,
    pub is_secret: bool,
    pub is_news: bool,
    pub forget_after: Option<Expr>,
    pub means: Vec<Wording>,
    /// It is a tie: its range, and its usual value if that is given.
    pub scale: Option<(ValueType, Option<Number>)>,
    /// By how much in each unit of time.
    pub fades: Option<(Number, Name)>,
    pub most_each: Option<(Number, Span)>,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub name: Name,
    pub parts: Vec<Name>,
    /// Names for several parts at once.
    pub groups: Vec<(Name, Vec<Name>)>,
    pub joints: Vec<Joint>,
    pub looks: Vec<(LookClause, Span)>,
    /// Each with the speed up to which it is used.
    pub gaits: Vec<(Name, Option<Number>)>,
    pub is_damaged: bool,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Expr,
    /// It is a group's `members` line, in which a bare name may be an attribute of the member.
    pub is_group: bool,
}

/// A layer, or one of its values.
#[derive(Clone, Debug)]
pub struct Descriptor {
    pub name: Name,
    pub glosses: Vec<Gloss>,
    pub values: Vec<Descriptor>,
}

#[derive(Clone, Debug)]
pub struct Dimension {
    pub name: Name,
    pub range: ValueType,
    pub usual: Spread,
    pub glosses: Vec<Gloss>,
}

#[derive(Clone, Debug)]
pub enum Gloss {
    Called(Wording),
    Means(Wording),
}

/// How a norm's demand stands to the action that it is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Never,
    Before,
    After,
    Instead,
    /// It forbids leaving a request for that action, or a question in it, unanswered.
    Ignoring,
    /// It forbids saying no to a request for that action.
    Refusing,
}

/// Any declaration that is a list of clauses, other than a kind, a body, a language or a test.
/// The grammar decides which clauses each may have.
#[derive(Clone, Debug)]
pub struct Block {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub clauses: Vec<(Clause, Span)>,
    /// The text of what did not parse. A clause that seems to be missing may be there.
    pub broken_lines: Vec<String>,
}

/// One part from each list.
pub type PartChoices = Vec<Vec<Name>>;

#[derive(Clone, Debug)]
pub enum Message {
    That(Expr),
    About(Expr),
    News,
    Deeds,
}

/// What an agent makes of a deed, for a rule to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stir {
    /// It comes to believe in someone else's deed.
    Learning,
    /// It hears of one, and does not believe it.
    Doubting,
    /// It stops believing in one.
    Unlearning,
    Doing,
    /// It has asked for one, and been refused.
    Refusal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Start,
    Afterwards,
    Stuck,
    Asked,
    Refused,
    Interrupted,
    Continued,
    Failed,
    Offended,
    /// In a player's menu.
    Label,
    /// In a debrief, for words that say one thing and mean another.
    Meant,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub change: Change,
    pub for_every: Vec<Parameter>,
    pub condition: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Change {
    Becomes(Expr, Expr),
    Rises(Expr, Expr),
    Falls(Expr, Expr),
    /// A relation, or the start of something that is not a change at all.
    Fact(Expr, bool),
    Affords(Expr, Name, bool),
    Creates {
        count: Option<(Number, Span)>,
        kind: Name,
        settings: Vec<(Name, Expr)>,
    },
    Removes(Expr),
}

#[derive(Clone, Debug)]
pub struct Wording {
    pub language: Name,
    pub pieces: Vec<Piece>,
    /// The text as it is written, with its quotes.
    pub written: Name,
    pub condition: Option<Expr>,
    /// It is spoken aloud: by this parameter, or else by the one whose happening it is.
    pub speaker: Option<Option<Name>>,
    /// The pictures and recordings that go with it.
    pub media: Vec<Name>,
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(String),
    /// With what follows its colon.
    Blank(Expr, Option<Name>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Node {
    Quantity(Number, Option<Name>),
    Clock(i64),
    Truth(bool),
    Nothing,
    Name(Name),
    Call(Call),
    Attribute(Box<Expr>, Name),
    Negate(Box<Expr>),
    Arithmetic(Operator, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Between(Box<Expr>, Box<Expr>, Box<Expr>),
    IsKind(Box<Expr>, Name),
    At(Box<Expr>, Box<Expr>),
    Sees(Box<Expr>, Box<Expr>),
    Believes(Box<Expr>, Box<Expr>),
    Remembers { who: Box<Expr>, deed: Call, within: Option<Box<Expr>>, doubts: bool },
    Affords(Box<Expr>, Name),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Quantified(Box<Quantified>),
}

#[derive(Clone, Debug)]
pub struct Quantified {
    pub quantifier: Quantifier,
    pub variable: Name,
    pub kind: Name,
    pub filter: Option<Expr>,
    pub body: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Some,
    No,
    Every,
    Count,
    Total,
    Most,
    Least,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Is,
    Less,
    AtMost,
    Greater,
    AtLeast,
}
