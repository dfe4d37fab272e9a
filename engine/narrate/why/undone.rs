//! Why an agent has not taken up a goal, or taken an action.

use super::causes::is_mistaken;
use super::{Answer, Dated, Era, listed};
use crate::base::Time;
use crate::logic::Fact;
use crate::model::*;
use crate::narrate::spaced;
use crate::planner::actions_for;
use crate::sim::tracing::{Condition, Note, Thought};
use crate::sim::{EntryState, Record, What};

/// How many other goals, and missed happenings, one reason goes into.
const MOST_GOALS: usize = 3;
const MOST_MISSED: usize = 2;
/// How deep in the outline one goal may still be explained by another.
const DEEPEST: usize = 3;

/// How a goal stands.
enum Standing {
    /// It has been done, or is being done.
    Done(String),
    /// Why it has not.
    Undone(String),
}

/// Whether some steps name a task, directly or through events.
fn lists(model: &Model, calls: &[Call], task: Task, depth: usize) -> bool {
    calls.iter().any(|own| match own.task {
        _ if own.task == task => true,
        Task::Event(event) if depth > 0 => {
            model[event].methods.iter().any(|own| lists(model, &own.steps, task, depth - 1))
        }
        _ => false,
    })
}

/// Whether an effect changes what a goal's own wants read.
fn bears_on(effect: &Effect, goal: &Goal) -> bool {
    let mut is_read = |part: &Expr| match (&effect.change, &part.op) {
        (Change::Set { attribute, .. } | Change::Add { attribute, .. }, Op::Attribute(read)) => {
            attribute == read
        }
        (Change::Relate { relation, .. }, Op::Related(read)) => relation == read,
        (Change::Create { .. }, Op::Gather(..)) => true,
        _ => false,
    };
    goal.wants.iter().any(|own| own.condition.contains(&mut is_read))
}

impl<'a> Answer<'a> {
    /// Gives the summary. Where a goal and an action share the name, it is about the goal.
    pub(super) fn undone(&mut self, name: &str) -> Option<String> {
        let names = &self.town.model.names;
        let (standing, verb) = match names.goals.get(name) {
            Some(goal) => (self.goal(goal), "achieved"),
            None => match names.tasks.get(name)? {
                Task::Action(id) if self.town.model[id].is_mishap() => {
                    return Some(self.mishap(id));
                }
                task => (self.task(task), "done"),
            },
        };
        Some(match standing {
            Standing::Done(how) => format!("{} {how}.", self.who),
            Standing::Undone(why) => {
                let stretch =
                    self.inquiry.since.map_or("By".to_owned(), |own| format!("From {own} to"));
                format!(
                    "{stretch} {}, {} has not {verb} \"{}\", because {why}.",
                    self.town.now,
                    self.who,
                    spaced(name)
                )
            }
        })
    }

    fn goal(&mut self, id: GoalId) -> Standing {
        let (town, goal) = (self.town, &self.town.model[id]);
        let name = &goal.signature.name;
        self.explained.push(name.clone());
        let queue = town.queue(self.agent);
        let entry = queue.iter().find(|own| own.goal == Some(id));
        if let Some(entry) = entry.filter(|own| own.state <= EntryState::Waiting) {
            let purpose = self.pursuit(entry);
            return Standing::Done(format!("is {purpose}"));
        }
        let achieved = self.deeds(name).find(|own| matches!(own.1.what, What::Achieved(_)));
        let noted = self
            .inquiry
            .notes
            .iter()
            .rev()
            .find(|own| own.1.entry != 0 && own.1.rule.name == *name);
        let is_latest = |own: &&Dated<Record>| {
            entry.is_none() && noted.is_none_or(|note| note.1.time <= own.1.time)
        };
        if let Some(dated @ (_, record)) = achieved.filter(is_latest) {
            self.tell("goal", dated);
            self.chain([record.id]);
            return Standing::Done(format!("did achieve \"{}\", at {}", spaced(name), record.time));
        }
        achieved.into_iter().for_each(|own| self.tell("goal", own));
        let why = match entry.map(|own| own.serial).or(noted.map(|own| own.1.entry)) {
            Some(serial) => self.held_up(serial, name, entry.is_some()),
            None => self.never_arose(id),
        };
        match achieved {
            Some(own) => Standing::Done(format!(
                "did achieve \"{}\" at {}, and has not since, because {why}",
                spaced(name),
                own.1.time
            )),
            None => Standing::Undone(why),
        }
    }

    /// The setbacks among what an entry has followed from, oldest first.
    pub(super) fn setbacks(&mut self, last: Option<u64>) {
        let inquiry = self.inquiry;
        let earlier = |own: &&'a Dated<Record>| inquiry.record(*own.1.causes.first()?);
        let line = std::iter::successors(last.and_then(|own| inquiry.record(own)), earlier);
        let own = line
            .take_while(|own| own.1.agent == own.0.agent)
            .filter(|own| matches!(own.1.what, What::Setback(..)));
        own.take(MOST_GOALS)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .for_each(|own| self.tell("need", inquiry.behind(own)));
    }

    fn held_up(&mut self, serial: u32, name: &str, is_queued: bool) -> String {
        self.motive(serial);
        let last = self.deeds(name).next().filter(|own| !matches!(own.1.what, What::Achieved(_)));
        self.setbacks(last.map(|own| own.1.id));
        if self
            .notes_on(serial)
            .any(|own| matches!(own.1.thought, Thought::Outranked { .. } | Thought::Decided { .. }))
        {
            self.weighing(serial, self.town.now);
        }
        let queue = self.town.queue(self.agent);
        let leader = queue.iter().find(|own| is_queued && own.state <= EntryState::Waiting);
        let hindrance = self.hindrance(serial).map(|own| {
            let aim = leader
                .map(|own| self.era.narrator().aim(own.signature, own.args))
                .filter(|aim| !own.contains(aim));
            own + aim
                .map(|aim| format!("; and now {} is busy with {aim}", self.who))
                .unwrap_or_default()
                .as_str()
        });
        let lapse = self.notes_on(serial).find(|own| matches!(own.1.thought, Thought::Lapsed));
        if let Some((era, note)) = lapse {
            self.say(
                "goal",
                note.time,
                "The goal lapses: it has waited too long, or the reason for it is gone.".to_owned(),
                era.at(note.rule.span),
            );
        } else if let Some(last) = last.filter(|_| !is_queued || hindrance.is_none()) {
            self.tell("goal", last);
        }
        hindrance.unwrap_or_else(|| match (is_queued, last.map(|own| &own.1.what)) {
            (true, Some(What::Stuck(..))) => "its plans keep falling through".to_owned(),
            (true, _) => "it is still waiting for its turn".to_owned(),
            (false, _) => "the goal was given up".to_owned(),
        })
    }

    fn never_arose(&mut self, id: GoalId) -> String {
        let (town, era, who) = (self.town, self.era, self.who.clone());
        let (model, goal) = (&*town.model, &town.model[id]);
        let wanted = goal.signature.parameters[0].kind;
        // The last time that it came nearest to arising says most.
        let nearness = |own: &&Dated<Note>| match &own.1.thought {
            Thought::Dormant(conditions) => conditions.first().map_or(0, |own| own.index),
            _ => usize::MAX,
        };
        let notes = self
            .inquiry
            .notes
            .iter()
            .filter(|own| own.1.entry == 0 && own.1.rule.name == goal.signature.name);
        let noted = notes.max_by_key(nearness);
        let time = noted.map(|own| own.1.time).filter(|&own| own != town.now);
        let why = if !model.is_a(self.agent.kind(), wanted) {
            let [wanted, own] =
                [wanted, self.agent.kind()].map(|own| model.describe(Type::Thing(own)));
            format!("it is a goal for {wanted}, and {who} is {own}")
        } else if !town.world.evaluator(town.now).may_have(self.agent, id) {
            format!("it is only for groups or kinds that {who} is not in")
        } else if let Some(why) = self.unperceived(&goal.upon) {
            return why;
        } else {
            match noted.map(|own| (&own.0, &own.1.thought)) {
                Some((era, Thought::Dormant(conditions))) => {
                    let reasons: Vec<String> =
                        conditions.iter().map(|own| self.blocked(era, own, time)).collect();
                    return time
                        .map(|own| format!("at {own}, when it came nearest, "))
                        .unwrap_or_default()
                        + listed(reasons).as_str();
                }
                Some((_, Thought::Resting(until))) => {
                    format!("it cannot arise again until {until}")
                }
                _ if goal.when.is_some() && goal.upon.is_empty() => {
                    "what it wants is so already".to_owned()
                }
                _ => "it has no `when` to raise it, and no script, occasion or timeline has"
                    .to_owned(),
            }
        };
        self.say("goal", None, format!("{why}."), era.at(goal.signature.span));
        why
    }

    /// `None` unless a rule waits for something to be seen, and the agent has seen no such thing.
    fn unperceived(&mut self, upon: &[Upon]) -> Option<String> {
        let names: Vec<&str> =
            upon.iter().map(|own| &*self.town.model[own.action].signature.name).collect();
        let is_awaited = |(era, own): &&Dated<Record>| {
            matches!(own.what, What::Done(_) | What::Mishap(_) | What::Occasion(_))
                && own
                    .what
                    .signature(&era.scenario.world.model)
                    .is_some_and(|own| names.contains(&&*own.name))
        };
        let happened: Vec<_> = self.inquiry.records.iter().filter(is_awaited).collect();
        let is_seen = |(era, own): &&Dated<Record>| {
            self.inquiry
                .scenes
                .get(&own.id)
                .is_some_and(|own| own.saw.iter().any(|&own| Some(own) == era.agent))
        };
        let awaited =
            names.iter().map(|own| format!("\"{}\"", spaced(own))).collect::<Vec<_>>().join(" or ");
        let position = self.era.at(self.town.model[upon.first()?.action].signature.span);
        (!happened.iter().any(is_seen)).then_some(())?;
        self.say("condition", None, format!("It comes of seeing {awaited}."), position);
        self.beneath(|own| {
            happened
                .iter()
                .rev()
                .take(MOST_MISSED)
                .rev()
                .for_each(|dated| _ = own.tell_missed(dated.1.id))
        });
        Some(if happened.is_empty() {
            format!("{awaited} has not happened")
        } else {
            format!("{} has not seen {awaited} happen", self.who)
        })
    }

    /// A part of a `when` that does not hold by the agent's lights. Gives that as a clause.
    fn blocked(
        &mut self,
        era: &Era,
        Condition { expr, crux, span, bindings, grounds, .. }: &Condition,
        time: Option<Time>,
    ) -> String {
        let (narrator, model) = (era.narrator(), &*era.scenario.world.model);
        let (so, not_so) =
            (narrator.phrase(expr, bindings, true), narrator.phrase(crux, bindings, false));
        let hearsay = match expr.literal() {
            (Expr { op: Op::Related(id), .. }, true)
                if model[*id].is_told && model[*id].is_secret =>
            {
                Some(&model[*id].signature.name)
            }
            _ => None,
        };
        let is_wrong = grounds.iter().any(|own| is_mistaken(model, own));
        let text = match is_wrong || hearsay.is_some() {
            true => format!("It would arise if {} believed that {so}.", self.who),
            false => format!("It would arise only if {so}."),
        };
        self.say("condition", time, text, era.at(*span));
        self.beneath(|own| {
            grounds.iter().for_each(|ground| own.belief(era, ground));
            hearsay.into_iter().for_each(|name| _ = own.untold(name));
        });
        if is_wrong || hearsay.is_some() {
            format!("{} has not learnt that {so}", self.who)
        } else {
            not_so
        }
    }

    /// Who else was told of some relation, and why the agent has not found it out for itself.
    fn untold(&mut self, relation: &str) -> Option<()> {
        let model = &*self.town.model;
        let is_it = |(era, own): &&Dated<Record>| matches!(&own.what, What::Told(fact @ Fact::Related(..), Value::YES, _) if fact.name(&era.scenario.world.model) == relation);
        let tellings: Vec<_> = self.inquiry.records.iter().filter(is_it).collect();
        let Predicate::Relation(id) = model.names.predicates.get(relation)? else { return None };
        let position = self.era.at(model[id].signature.span);
        if let Some(heard) = tellings.iter().rev().find(|own| own.1.to == own.0.agent) {
            self.tell("cause", heard);
            self.say(
                "belief",
                None,
                format!("{} has since forgotten it, or come to think otherwise.", self.who),
                position,
            );
            return Some(());
        }
        self.say("belief", None, format!("Nobody has told {} so.", self.who), position);
        let mut occasions: Vec<u64> =
            tellings.iter().filter_map(|own| own.1.causes.first().copied()).collect();
        occasions.dedup();
        self.beneath(|own| {
            occasions.into_iter().take(MOST_MISSED).for_each(|id| _ = own.tell_missed(id))
        });
        let is_concluded = |own: &Telling| {
            matches!(&own.message, Message::That(Subject::Related(own, _), _) if *own == id)
                && own.listener.as_ref().is_some_and(|own| own.slot() == Some(0))
        };
        let actions = (0..model.actions.len())
            .map(ActionId::new)
            .filter(|&own| model[own].tells.iter().any(is_concluded));
        let goals: Vec<GoalId> =
            actions.flat_map(|own| self.goals_with(Task::Action(own))).collect();
        goals
            .into_iter()
            .take(MOST_GOALS)
            .for_each(|goal| _ = self.other_goal(goal, "It could be found out through"));
        Some(())
    }

    /// The goals for this agent that name a task, or failing that, whose plans could have it.
    fn goals_with(&self, task: Task) -> Vec<GoalId> {
        let model = &*self.town.model;
        let own = || {
            (0..model.goals.len()).map(GoalId::new).filter(|&own| {
                model.is_a(self.agent.kind(), model[own].signature.parameters[0].kind)
            })
        };
        let mut goals: Vec<GoalId> =
            own().filter(|&own| lists(model, &model[own].steps, task, 4)).collect();
        if let (Task::Action(action), true) = (task, goals.is_empty()) {
            // Nearly any goal could call for a walk and all that that takes, so only the likeliest is named.
            let reach = own()
                .map(|own| (own, actions_for(model, &model[own])))
                .filter(|own| own.1.contains(&action));
            let is_strange =
                |goal: GoalId| self.deeds(&model[goal].signature.name).next().is_none();
            let is_direct = |goal: GoalId| {
                model[action].effects.iter().any(|effect| bears_on(effect, &model[goal]))
            };
            goals.extend(
                reach
                    .min_by_key(|own| (!is_direct(own.0), is_strange(own.0), own.1.len()))
                    .map(|own| own.0),
            );
        }
        // Those that the agent has had say more than those that never came up.
        goals.sort_by_key(|&own| self.deeds(&model[own].signature.name).next().is_none());
        goals
    }

    fn other_goal(&mut self, id: GoalId, lead: &str) -> Option<Standing> {
        let signature = &self.town.model[id].signature;
        (self.depth <= DEEPEST && !self.explained.contains(&signature.name)).then_some(())?;
        self.say(
            "goal",
            None,
            format!("{lead} the goal \"{}\".", spaced(&signature.name)),
            self.era.at(signature.span),
        );
        Some(self.beneath(|own| own.goal(id)))
    }

    fn mishap(&mut self, id: ActionId) -> String {
        let signature = &self.town.model[id].signature;
        let is_it = |(era, own): &&Dated<Record>| {
            matches!(own.what, What::Mishap(_) | What::Occasion(_))
                && own
                    .what
                    .signature(&era.scenario.world.model)
                    .is_some_and(|own| own.name == signature.name)
        };
        let last = self.inquiry.records.iter().rev().find(is_it);
        last.into_iter().for_each(|own| _ = self.tell_missed(own.1.id));
        let lead =
            format!("\"{}\" is not something that anyone chooses to do", spaced(&signature.name));
        last.map_or(format!("{lead}, and it has not come about."), |own| {
            format!("{lead}. It came about at {}.", own.1.time)
        })
    }

    fn task(&mut self, task: Task) -> Standing {
        let (town, era, who) = (self.town, self.era, self.who.clone());
        let (model, signature) = (&*town.model, town.model.signature(task));
        let (name, position) = (spaced(&signature.name), era.at(signature.span));
        let is_done = |own: &&Dated<Record>| matches!(own.1.what, What::Done(_) | What::Event(_));
        if let Some(dated @ (_, record)) = self.deeds(&signature.name).find(is_done) {
            self.tell("action", dated);
            self.chain([record.id]);
            let verb = if let Task::Event(_) = task { "begin" } else { "finish" };
            return Standing::Done(format!("did {verb} \"{name}\", at {}", record.time));
        }
        if !model.may_perform(self.agent.kind(), task) {
            let why = format!(
                "it is not something that {} can do",
                model.describe(Type::Thing(self.agent.kind()))
            );
            self.say("action", None, format!("{why}."), position);
            return Standing::Undone(why);
        }
        let queue = town.queue(self.agent);
        let planned =
            queue.iter().find(|own| own.actions.iter().any(|own| Task::Action(own.0) == task));
        if let Some(entry) = planned.filter(|own| own.state <= EntryState::Waiting) {
            let purpose = self.pursuit(entry);
            return Standing::Undone(format!("it is not finished yet: {who} is {purpose}"));
        }
        let is_failure = |own: &&Dated<Record>| {
            matches!(own.1.what, What::Setback(..) | What::Interrupted(_) | What::Refused(..))
        };
        let failure = self.deeds(&signature.name).find(is_failure).map(|own| {
            let own = self.inquiry.behind(own);
            self.tell("need", own);
            format!("it came to nothing: {}", self.sentence(own).trim_end_matches('.'))
        });
        let upon = if let Task::Action(action) = task { &model[action].upon[..] } else { &[] };
        let reflex = self.unperceived(upon);
        let mut reasons = Vec::new();
        for goal in self.goals_with(task).into_iter().take(MOST_GOALS) {
            let aim = spaced(&model[goal].signature.name);
            reasons.extend(self.other_goal(goal, "It would be a step towards").map(
                |own| match own {
                    Standing::Done(_) => format!("{who} has found a way to \"{aim}\" without it"),
                    Standing::Undone(why) => format!("it is a step towards \"{aim}\", and {why}"),
                },
            ));
        }
        for (id, norm) in model
            .norms
            .iter()
            .enumerate()
            .filter(|own| own.1.requires.as_ref().is_some_and(|own| own.task == task))
        {
            let custom = spaced(&norm.signature.name);
            let why = match town.world.evaluator(town.now).keeps(self.agent, NormId::new(id)) {
                true => {
                    format!("the norm \"{custom}\" asks for it, but only along with another action")
                }
                false => format!(
                    "the norm \"{custom}\" asks for it, but {who} is not among those who keep that"
                ),
            };
            self.say("norm", None, format!("{why}."), era.at(norm.signature.span));
            reasons.push(why);
        }
        Standing::Undone(failure.or(reflex).or(reasons.into_iter().next()).unwrap_or_else(|| {
            let why = match upon {
                [] => format!("no goal that {who} can have calls for it"),
                _ => format!("it is a reflex, and what {who} saw was about someone else, or came when its needs or parts did not allow it"),
            };
            self.say("action", None, format!("{why}."), position);
            why
        }))
    }
}
