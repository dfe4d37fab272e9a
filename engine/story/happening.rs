//! The chronicle's entries, as a host sees them.

use super::{Languages, Moment, Speech};
use crate::logic::Lie;
use crate::model::SceneChange;
use crate::model::{Model, Values, Voice};
use crate::narrate::Narrator;
use crate::sim::{Footing, Record, RecordKind, Scenario};

/// Declares each sort once, so that none can be missing from `ALL`, by which saves are read.
macro_rules! happening_kinds {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// What sort of thing has happened.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum HappeningKind {
            $($(#[$doc])* #[cfg_attr(feature = "serde", serde(rename = $name))] $variant,)*
        }

        impl HappeningKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// The `type` that JSON gives it.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

happening_kinds! {
    /// An agent takes up a goal, with a plan for it.
    Goal = "goal",
    /// An agent returns to a goal that another had pushed aside.
    Resumed = "resumed",
    /// A goal is met.
    Achieved = "achieved",
    /// An agent lets go of a goal that it had begun on.
    Dropped = "dropped",
    /// An agent finds no plan for a goal.
    Stuck = "stuck",
    /// An event begins.
    Event = "event",
    /// An action begins.
    Action = "action",
    /// An action ends, and its effects take place.
    Done = "done",
    /// An action is broken off, with no effect.
    Interrupted = "interrupted",
    /// An action goes on from where it was broken off.
    Continued = "continued",
    /// An agent asks another to take an action, or to join in one.
    Asked = "asked",
    /// The one who was asked agrees, and puts the action in its queue.
    Agreed = "agreed",
    /// The one who was asked will not, or cannot.
    Refused = "refused",
    /// Something happens that nobody meant: a mishap, or a chance outcome of an action.
    Mishap = "mishap",
    /// An agent is told a fact, or told of a deed.
    Told = "told",
    /// What an agent has just told another is a lie.
    Lie = "lie",
    /// An agent sees that it has been lied to. `to` is the liar.
    FoundOut = "found_out",
    /// A script has an agent say something.
    Said = "said",
    /// One of the KB's `story` patterns is complete. Its causes are its steps.
    Story = "story",
    /// A step of a plan turns out not to be possible.
    Failed = "failed",
    /// An occasion begins.
    Occasion = "occasion",
    /// An occasion ends.
    Over = "over",
    /// An agent breaks a norm.
    Breach = "breach",
    /// A keeper of that norm sees it, and takes offence.
    Offended = "offended",
    /// The player keeps a norm.
    Kept = "kept",
    /// An agent makes amends for a breach.
    Mended = "mended",
    /// The player answers a question rightly.
    Right = "right",
    /// The player answers one wrongly.
    Wrong = "wrong",
    /// The player makes a choice, or begins or ceases to play.
    Choice = "choice",
    /// A layer is switched on or off.
    Layer = "layer",
    /// A line of the scene's timeline, or a command, takes effect.
    Timeline = "timeline",
    /// An edit to the files takes effect. Its arguments say what has changed.
    Reload = "reload",
}

impl HappeningKind {
    pub(crate) fn of(kind: &RecordKind) -> Self {
        match kind {
            RecordKind::Goal(_) => Self::Goal,
            RecordKind::Resumed(_) => Self::Resumed,
            RecordKind::Achieved(_) => Self::Achieved,
            RecordKind::Dropped(_) => Self::Dropped,
            RecordKind::Stuck(..) => Self::Stuck,
            RecordKind::Event(_) => Self::Event,
            RecordKind::Action(_) => Self::Action,
            RecordKind::Done(_) => Self::Done,
            RecordKind::Interrupted(_) => Self::Interrupted,
            RecordKind::Setback(..) => Self::Failed,
            RecordKind::Continued(_) => Self::Continued,
            RecordKind::Asked(_) => Self::Asked,
            RecordKind::Agreed(_) => Self::Agreed,
            RecordKind::Refused(..) => Self::Refused,
            RecordKind::Occasion(_) => Self::Occasion,
            RecordKind::Over(_) => Self::Over,
            RecordKind::Breach(_) => Self::Breach,
            RecordKind::Offended(_) => Self::Offended,
            RecordKind::Kept(_) => Self::Kept,
            RecordKind::Mended(_) => Self::Mended,
            RecordKind::Answered(_, true) => Self::Right,
            RecordKind::Answered(_, false) => Self::Wrong,
            RecordKind::Chose(_) => Self::Choice,
            RecordKind::Mishap(_) => Self::Mishap,
            RecordKind::Switched(..) => Self::Layer,
            RecordKind::Told(..) | RecordKind::Retold(_) => Self::Told,
            RecordKind::Lied(..) => Self::Lie,
            RecordKind::FoundOut(_) => Self::FoundOut,
            RecordKind::Said(_) => Self::Said,
            RecordKind::Story(..) => Self::Story,
            RecordKind::Reload(_) => Self::Reload,
            RecordKind::Cue(_) => Self::Timeline,
        }
    }
}

/// One entry of the chronicle. Things are given by the names that the scene uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Happening {
    /// Counts up from 1 through a run.
    pub id: u64,
    /// When it happened.
    pub time: Moment,
    /// What sort of happening it is.
    pub kind: HappeningKind,
    /// The KB's name for the rule or for the fact that is told, or the text of a change or a choice.
    pub name: String,
    /// Whose it is.
    pub agent: Option<String>,
    /// Whom the agent asks, answers or tells.
    pub to: Option<String>,
    /// The rule's arguments in order, and last a goal's venue. For a fact, its things and its value.
    pub args: Vec<String>,
    /// Who joins the performer in an action, or listens to a turn, when that starts.
    pub partners: Vec<String>,
    /// The parts of its performer's body that an action cannot do without, when it starts.
    pub parts: Vec<String>,
    /// Where it happened.
    pub place: Option<String>,
    /// The ids of the earlier happenings that led to it.
    pub causes: Vec<u64>,
    /// Its sentence, unless the story passes over it.
    pub text: Option<String>,
    /// That sentence in the language of the gloss, if there is one.
    pub gloss: Option<String>,
    /// What is said aloud in it.
    pub speech: Vec<Speech>,
    /// The paths of the pictures and recordings that go with its sentence.
    pub media: Vec<String>,
}

impl Happening {
    pub(crate) fn name_of<'a>(record: &'a Record, model: &'a Model) -> &'a str {
        match &record.kind {
            RecordKind::Switched(layer, _) => &model[*layer].name,
            RecordKind::Told(fact, ..) => fact.name(model),
            RecordKind::Lied(lie, _) | RecordKind::FoundOut(lie) => match &**lie {
                Lie::Fact(fact, _) => fact.name(model),
                Lie::Deed(name, _) => &model.deed_signature(*name).name,
            },
            RecordKind::Chose(choice) => choice,
            RecordKind::Cue(cue) => match cue.change {
                SceneChange::Pursue(goal, _) => &model[goal].signature.name,
                SceneChange::Mishap(action, _) | SceneChange::Act(action, _) => {
                    &model[action].signature.name
                }
                _ => &cue.text,
            },
            other => other.signature(model).map_or("", |signature| &signature.name),
        }
    }

    pub(crate) fn new(record: &Record, scenario: &Scenario, languages: &Languages) -> Self {
        let (narrator, model) = (Narrator::new(scenario), &scenario.world.model);
        let mut args = narrator.ids(&record.args);
        match record.kind {
            RecordKind::Switched(_, is_on) => {
                args.push(if is_on { "on" } else { "off" }.to_owned())
            }
            RecordKind::Told(ref fact, value, _) => {
                args.push(narrator.literal().value(value, fact.ty(model), Narrator::id));
            }
            RecordKind::Lied(ref lie, _) | RecordKind::FoundOut(ref lie) => {
                args.push(match **lie {
                    Lie::Fact(ref fact, value) => {
                        narrator.literal().value(value, fact.ty(model), Narrator::id)
                    }
                    Lie::Deed(..) => "yes".to_owned(),
                })
            }
            RecordKind::Retold(ref told) => {
                args.push(if told.footing == Footing::Denial { "no" } else { "yes" }.to_owned())
            }
            RecordKind::Reload(ref differences) => args.clone_from(&differences.changes),
            _ => {}
        }
        let sentence = languages.phrase(scenario, |narrator| narrator.sentence(record));
        let (text, gloss) = sentence.map(|phrase| (phrase.text, phrase.gloss)).unzip();
        Self {
            id: record.id,
            time: Moment(record.time),
            kind: HappeningKind::of(&record.kind),
            name: Self::name_of(record, model).to_owned(),
            agent: record.agent.map(|agent| narrator.id(agent)),
            to: record.to.map(|other| narrator.id(other)),
            args,
            partners: narrator.ids(&partners(record, model)),
            parts: model.part_names(record.parts),
            place: record.place.map(|place| narrator.id(place)),
            causes: record.causes.to_vec(),
            text,
            gloss: gloss.flatten(),
            speech: languages.speech(record, scenario),
            media: languages.narrator(scenario).media_of(record, Voice::Narrator),
        }
    }
}

fn partners(record: &Record, model: &Model) -> Values {
    let RecordKind::Action(action) = record.kind else { return Values::new() };
    model[action].roles.iter().skip(1).map(|role| record.args[role.slot]).collect()
}
