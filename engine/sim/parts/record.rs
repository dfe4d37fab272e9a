//! One happening: what it was, whose it was, and why it came about.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::base::{ENGLISH, Time};
use crate::logic::{Bindings, Deed, Evaluator, Fact, Lie};
use crate::model::*;
use crate::sim::saving::Differences;
use crate::sim::scenario::Cue;

#[derive(Clone, Debug)]
pub struct Record {
    pub id: u64,
    pub time: Time,
    pub kind: RecordKind,
    pub agent: Option<EntityId>,
    /// Whom the agent asks, answers or tells.
    pub to: Option<EntityId>,
    /// The parts of the agent's body that an action takes.
    pub parts: Parts,
    /// The values of the rule's parameters.
    pub args: Values,
    pub place: Option<EntityId>,
    pub causes: SmallVec<[u64; 2]>,
    /// The values of the blanks of what it `says`, as they were at the time.
    pub blanks: Values,
    pub notice: Notice,
    /// A bit for each of `blanks` who has a line in it, and is absent or neither sees nor hears.
    pub silent: u64,
    /// Of the end of an action, a mishap or a breach that is memorable or has tags.
    pub deed: Option<Arc<Deed>>,
    /// It is a step of some story, which may never be finished.
    pub is_in_plot: bool,
}

/// What the player, if there is one, makes of a happening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    Missed,
    Plain,
    /// Without seeing who it was.
    Heard,
    /// Someone sets off for where the player cannot tell.
    Leaving,
    /// A walk ends whose start the player did not see.
    Arriving,
}

impl Record {
    /// A happening with no place in the chronicle yet. It takes place where `source` is.
    pub fn draft(
        evaluator: Evaluator,
        source: Option<EntityId>,
        to: Option<EntityId>,
        kind: RecordKind,
        args: &[Value],
    ) -> Self {
        let model = evaluator.model;
        let blanks = kind
            .says(model)
            .map(|says| evaluator.values(&says.blanks, &mut Bindings::from_slice(args)));
        let place_of = |thing| evaluator.outwards(thing).find(|&outer| model.is_place(outer));
        Self {
            id: 0,
            time: evaluator.now,
            kind,
            agent: source.filter(|&source| model.is_agent(source)),
            to,
            parts: Parts::NONE,
            args: Values::from_slice(args),
            place: source.and_then(place_of),
            causes: SmallVec::new(),
            blanks: blanks.unwrap_or_default(),
            notice: Notice::Missed,
            silent: 0,
            deed: None,
            is_in_plot: false,
        }
    }

    pub fn is_silent(&self, voice: Voice) -> bool {
        matches!(voice, Voice::Blank(index) if self.silent.unbounded_shr(index as u32) & 1 == 1)
    }
}

#[derive(Clone, Debug)]
pub enum RecordKind {
    /// An agent takes up a goal, with a plan for it.
    Goal(GoalId),
    Resumed(GoalId),
    Achieved(GoalId),
    Dropped(GoalId),
    /// An agent finds no plan.
    Stuck(GoalId, Option<Box<Reason>>),
    Event(EventId),
    /// An action starts.
    Action(ActionId),
    Done(ActionId),
    Interrupted(ActionId),
    /// An action goes on from where it was interrupted.
    Continued(ActionId),
    Asked(ActionId),
    Agreed(ActionId),
    Refused(ActionId, Option<Box<Reason>>),
    Mishap(ActionId),
    /// A fact and its value, and whether the story is to say so, since nothing else does.
    Told(Fact, Value, bool),
    /// A deed is told of. The record's arguments are the deed's.
    Retold(Box<Retelling>),
    /// What has just been told is a lie. The story says so for the first listener only.
    Lied(Box<Lie>, bool),
    /// An agent sees through the lie that is its cause.
    FoundOut(Box<Lie>),
    /// A script has an agent say these words, with one of its other arguments between each two.
    Said(Box<[String]>),
    /// A pattern is found, with what is at stake in it. Its causes are its steps.
    Story(StoryId, crate::base::Number),
    /// A step of a plan turns out not to be possible.
    Setback(Task, SetbackCause),
    /// An occasion begins, and ends.
    Occasion(ActionId),
    Over(ActionId),
    Breach(NormId),
    /// A witness takes offence. Its arguments are the norm's, and then the witness.
    Offended(NormId),
    /// The player keeps a norm. If it forbids, the player is the only argument.
    Kept(NormId),
    /// Amends are made for the breach that is its cause.
    Mended(NormId),
    /// The player answers a question, rightly or not.
    Answered(QuestionId, bool),
    /// The player makes a choice, or begins to play.
    Chose(Box<str>),
    /// A layer is switched on or off.
    Switched(AttributeId, bool),
    /// A line of the scene's timeline, or a command that reads like one.
    Cue(Arc<Cue>),
    /// The files have been edited: what is different, and what could not be carried over.
    Reload(Box<Differences>),
}

#[derive(Clone, Debug)]
pub struct Retelling {
    pub deed: Arc<Deed>,
    pub footing: Footing,
    /// The story gives the teller's words, since the author's do not.
    pub is_quoted: bool,
    pub is_believed: bool,
    /// Its doer has done such a thing, if not on the occasion that the teller has in mind.
    pub is_true: bool,
    pub is_muddled: bool,
}

/// What a teller offers a deed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Footing {
    /// Plain fact, as one's own affairs are.
    Fact,
    Seen,
    Hearsay,
    /// The right account of something that the listener has wrong.
    Correction,
    Denial,
}

/// Why a step fell through.
#[derive(Clone, Debug)]
pub enum SetbackCause {
    Unmet(Box<Reason>),
    /// One of its things was removed.
    Gone(EntityId),
    /// This thing was in use for too long.
    Busy(EntityId),
    /// This agent was not ready in time.
    Unanswered(EntityId),
    /// This agent has not taken the step that a scheme counted on.
    NotDone(EntityId),
    /// The agent lost sight of what it was following.
    Lost(EntityId),
    Outrun(EntityId),
    /// The agent does not know where this one is, and sets out to look.
    Missing(EntityId),
    /// A chance outcome has just come instead.
    Unlucky,
    /// It has just been refused by one of several whom the agent is trying in turn.
    Refused,
    /// It has been refused yet again, or the asker itself was busy for too long.
    Withdrawn,
    Unknown,
}

impl RecordKind {
    /// The action or mishap that it is a stage of.
    pub fn action(&self) -> Option<ActionId> {
        match *self {
            RecordKind::Action(id)
            | RecordKind::Done(id)
            | RecordKind::Interrupted(id)
            | RecordKind::Continued(id)
            | RecordKind::Asked(id)
            | RecordKind::Agreed(id)
            | RecordKind::Refused(id, _)
            | RecordKind::Mishap(id)
            | RecordKind::Occasion(id)
            | RecordKind::Over(id)
            | RecordKind::Setback(Task::Action(id), _) => Some(id),
            _ => None,
        }
    }
}

#[deny(clippy::wildcard_enum_match_arm)]
impl RecordKind {
    pub fn says<'m>(&self, model: &'m Model) -> Option<&'m Says> {
        match *self {
            RecordKind::Goal(goal) => Some(&model[goal].says),
            RecordKind::Achieved(goal) => Some(&model[goal].says_afterwards),
            RecordKind::Stuck(goal, _) => Some(&model[goal].says_if_stuck),
            RecordKind::Breach(norm) => Some(&model[norm].says),
            RecordKind::Offended(norm) => Some(&model[norm].says_if_offended),
            RecordKind::Action(action)
            | RecordKind::Mishap(action)
            | RecordKind::Occasion(action) => model[action].says(Moment::Start),
            RecordKind::Done(action) | RecordKind::Over(action) => {
                model[action].says(Moment::Afterwards)
            }
            RecordKind::Asked(action) => model[action].says(Moment::Asked),
            RecordKind::Refused(action, _) => model[action].says(Moment::Refused),
            RecordKind::Interrupted(action) => model[action].says(Moment::Interrupted),
            RecordKind::Continued(action) => model[action].says(Moment::Continued),
            RecordKind::Setback(Task::Action(action), _) => model[action].says(Moment::Failed),

            RecordKind::Story(story, _) => Some(&model[story].says),
            RecordKind::Setback(Task::Event(_), _)
            | RecordKind::Retold(_)
            | RecordKind::Said(_)
            | RecordKind::Resumed(_)
            | RecordKind::Dropped(_)
            | RecordKind::Event(_)
            | RecordKind::Agreed(_)
            | RecordKind::Told(..)
            | RecordKind::Lied(..)
            | RecordKind::FoundOut(_)
            | RecordKind::Kept(_)
            | RecordKind::Mended(_)
            | RecordKind::Answered(..)
            | RecordKind::Chose(_)
            | RecordKind::Switched(..)
            | RecordKind::Cue(_)
            | RecordKind::Reload(_) => None,
        }
    }

    /// The rule that it is about.
    pub fn signature<'m>(&self, model: &'m Model) -> Option<&'m Signature> {
        Some(match *self {
            RecordKind::Goal(id)
            | RecordKind::Resumed(id)
            | RecordKind::Achieved(id)
            | RecordKind::Dropped(id)
            | RecordKind::Stuck(id, _) => &model[id].signature,
            RecordKind::Action(id)
            | RecordKind::Done(id)
            | RecordKind::Interrupted(id)
            | RecordKind::Continued(id)
            | RecordKind::Asked(id)
            | RecordKind::Agreed(id)
            | RecordKind::Refused(id, _)
            | RecordKind::Mishap(id)
            | RecordKind::Occasion(id)
            | RecordKind::Over(id) => &model[id].signature,
            RecordKind::Event(id) => &model[id].signature,
            RecordKind::Setback(task, _) => model.signature(task),
            RecordKind::Breach(id)
            | RecordKind::Offended(id)
            | RecordKind::Kept(id)
            | RecordKind::Mended(id) => &model[id].signature,
            RecordKind::Answered(id, _) => &model[id].signature,
            RecordKind::Retold(ref told) => model.deed_signature(told.deed.name),
            RecordKind::Story(id, _) => &model[id].signature,
            RecordKind::Said(_)
            | RecordKind::Cue(_)
            | RecordKind::Chose(_)
            | RecordKind::Told(..)
            | RecordKind::Lied(..)
            | RecordKind::FoundOut(_)
            | RecordKind::Switched(..)
            | RecordKind::Reload(_) => return None,
        })
    }
}

/// A need that was not met, with all that it takes to say so later.
#[derive(Clone, Debug)]
pub struct Reason {
    pub need: Need,
    pub bindings: Bindings,
    pub blanks: Values,
    /// The two sides, if the need compares amounts.
    pub amounts: Option<[Value; 2]>,
    pub foreseen: Option<Foreseen>,
    pub trouble: Trouble,
}

/// What a reason comes to.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// Its need does not hold.
    Unmet,
    /// Its need holds now, and the steps that come before would undo that.
    WouldBeUnmet,
    /// The agent knows of no thing of this kind.
    NoneOfKind(KindId),
    /// It may not cross this way.
    Barred(EntityId),
    Refused(Vec<EntityId>),
    Unanswered(Vec<EntityId>),
}

/// How a need on the clock that still holds will have failed by the time that its step begins.
#[derive(Clone, Copy, Debug)]
pub enum Foreseen {
    Shut(EntityId),
    TooLate,
}

/// Where a need is to be at or to see someone's spouse, say, and there is none: the need for one.
fn missing_thing(evaluator: Evaluator, need: &Need, bindings: &mut Bindings) -> Option<Need> {
    let model = evaluator.model;
    let mut is_missing = |side: &&Expr| {
        let Op::Attribute(id) = side.op else { return false };
        let is_plain =
            |owner: EntityId| !owner.is_imagined() && !model[owner.kind()].secrets.contains(&id);
        id != model.core.holder
            && evaluator.entity(&side.args[0], bindings).is_some_and(is_plain)
            && evaluator.value(side, bindings) == Value::NOTHING
    };
    let is_about_place = matches!(need.condition.op, Op::At | Op::Sees);
    let side = need.condition.args.iter().find(|side| is_about_place && is_missing(side))?;
    let condition =
        Expr::same(side.clone(), Expr::constant(Value::NOTHING, Type::Nothing)).denied();
    Some(Need { condition, ..need.clone() })
}

impl Reason {
    pub fn new(evaluator: Evaluator, need: &Need, mut bindings: Bindings) -> Self {
        let need = &missing_thing(evaluator, need, &mut bindings).unwrap_or_else(|| need.clone());
        let atom = need.condition.literal().0;
        let compares = matches!(atom.op, Op::Compare(_)) && atom.args[0].ty.is_quantity();
        let amounts =
            compares.then(|| [0, 1].map(|side| evaluator.value(&atom.args[side], &mut bindings)));
        let condition = &need.condition;
        let is_foreseen = condition.reads_clock() && evaluator.holds(condition, &mut bindings);
        let foreseen = is_foreseen.then(|| {
            let is_sign = matches!(condition.op, Op::Affords(_));
            let venue = is_sign.then(|| evaluator.entity(&condition.args[0], &mut bindings));
            venue.flatten().map_or(Foreseen::TooLate, Foreseen::Shut)
        });
        Self {
            foreseen,
            need: need.clone(),
            blanks: evaluator.values(&need.otherwise.blanks, &mut bindings),
            bindings,
            amounts,
            trouble: Trouble::Unmet,
        }
    }

    /// A norm as the reason for not doing something.
    pub fn from_norm(beliefs: Evaluator, id: NormId, bound: &[Value]) -> Box<Self> {
        let norm = &beliefs.model[id];
        let name = norm.signature.name.replace('_', " ");
        let plain = Line {
            language: ENGLISH.to_owned(),
            pieces: vec![Piece::Text(format!("it would break the norm \"{name}\""))],
            ..Line::default()
        };
        let otherwise = Some(norm.explanation.clone())
            .filter(|explanation| !explanation.lines.is_empty())
            .unwrap_or(Says { blanks: Vec::new(), lines: vec![plain] });
        let need = Need { otherwise, ..Need::new(norm.when.clone().denied(), norm.span) };
        Box::new(Self::new(beliefs, &need, Bindings::from_slice(bound)))
    }
}
