//! Best first through levers and foreseen steps: the scheme with the fewest of them is found first.

mod pulling;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::blockers::{Vetted, vet};
use super::foreseeing::{Forecast, foresee, take_foreseen, urges_from};
use super::leverage::{Leverage, Sway};
use super::outlook::{Lever, Outlook, Reach, hindrances};
use super::writing_up::{Stretch, write_up};
use super::{Blocker, Meter, Wits};
use crate::logic::Claim;
use crate::model::*;
use crate::planner::fingerprint::fingerprint;
use crate::planner::hypothesis::Hypothesis;
use crate::planner::{Aim, Motive, NoScheme, Plan, Situation};

const MOST_LEVERS: usize = 4;
/// Once there is a scheme, as much again is spent on a cheaper or more honest one, within these bounds.
const IMPROVEMENT_NODES: [usize; 2] = [100, 2_000];

// How far each of these puts a scheme back in the order of search.
const FORESEEN: u32 = 1;
const LEVER: u32 = 2;
const LONG_SHOT: u32 = 2;

#[derive(Clone)]
struct Node<'a> {
    stretches: Vec<Rc<Stretch>>,
    rank: u32,
    outlook: Rc<Outlook<'a>>,
    urges: Vec<Motive>,
    /// A fingerprint of what each lever lacks that its outlook is there to supply.
    detours: Vec<u64>,
    /// By person and goal, as it was when last foreseen on the way here.
    signatures: Rc<FxHashMap<(EntityId, GoalId), u64>>,
    /// How many things are in the way.
    hindrances: usize,
    /// If the last stretch was a lever: its action, unless it was only a walk, and its arguments.
    lever: Option<(Option<ActionId>, Values)>,
    /// What the last stretch told, if it changed nothing else but where the schemer is.
    told: Option<Vec<Claim>>,
    /// The last stretch was a lever that has not yet moved anyone.
    is_idle: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Job {
    Foresee(Reach),
    /// By its position in the outlook. It is followed by the next.
    Lever(usize),
}

struct Search<'a, 'm> {
    situation: Situation<'a>,
    aim: Aim<'a>,
    leverage: &'a Leverage,
    wits: Wits<'m>,
    meter: &'m Meter,
    state: Hypothesis<'a>,
    nodes: Vec<Node<'a>>,
    jobs: BinaryHeap<Reverse<(u32, Job, usize)>>,
    seen: FxHashSet<u64>,
    /// Tellings that moved nobody when they came first.
    idle_tellings: FxHashSet<(ActionId, Values)>,
    best: Option<Plan>,
    /// No job of a higher rank is worth doing.
    last_rank: u32,
    /// The kind of which only the most promising were tried, if any.
    left_out: Option<KindId>,
}

pub fn search(
    situation: Situation,
    aim: Aim,
    blockers: Vec<Blocker>,
    wits: Wits,
    meter: &Meter,
) -> Result<Plan, NoScheme> {
    let Situation { model, catalog, .. } = situation;
    let leverage = catalog.leverage.get_or_init(|| Leverage::new(model));
    let mut state = Hypothesis::ignoring_offence(situation);
    state.follows_minds = true;
    let (nodes, jobs, seen, idle_tellings) = Default::default();
    let (best, last_rank, left_out) = (None, u32::MAX, None);
    let mut search = Search {
        situation,
        aim,
        leverage,
        wits,
        meter,
        state,
        nodes,
        jobs,
        seen,
        idle_tellings,
        best,
        last_rank,
        left_out,
    };
    let outlook = search.outlook(blockers);
    let (stretches, urges, detours, signatures) = Default::default();
    let (hindrances, lever, told) = (hindrances(situation, &outlook.blockers), None, None);
    let root = Node {
        stretches,
        rank: 0,
        outlook,
        urges,
        detours,
        signatures,
        hindrances,
        lever,
        told,
        is_idle: false,
    };
    search.is_new(&root);
    search.keep(root, Reach::Direct);
    while let Some(Reverse((rank, job, node))) = search.jobs.pop() {
        if rank > search.last_rank || meter.is_spent() {
            break;
        }
        search.go_to(node);
        match job {
            Job::Foresee(reach) => search.foresee_all(node, reach, rank),
            Job::Lever(position) => search.pull(node, position, rank),
        }
    }
    let Search { best, left_out, .. } = search;
    let mut plan =
        best.ok_or(match meter.is_spent() || meter.has_cut.get() || left_out.is_some() {
            true => NoScheme::OutOfBudget(meter.spent.get()),
            false => NoScheme::NobodyWould(meter.spent.get()),
        })?;
    (plan.left_out.things_of, plan.left_out.other_plans) = (left_out, meter.is_spent());
    Ok(plan)
}

fn handicap(lever: &Lever) -> u32 {
    LEVER
        + u32::from(lever.sway == Sway::Enables)
        + LONG_SHOT * u32::from(lever.reach == Reach::Indirect)
}

impl<'a> Search<'a, '_> {
    /// The schemer's situation in the state at hand.
    fn here(&self) -> Situation<'_> {
        Situation { beliefs: &self.state, ..self.situation }
    }

    fn outlook(&mut self, blockers: Vec<Blocker>) -> Rc<Outlook<'a>> {
        let outlook = Outlook::new(self.here(), self.leverage, self.aim, blockers, self.meter);
        if outlook.has_left_people_out {
            self.left_out = Some(self.situation.model.core.agent);
        }
        Rc::new(outlook)
    }

    fn go_to(&mut self, node: usize) {
        self.state.undo(0);
        for stretch in &self.nodes[node].stretches {
            self.meter.spend(1);
            stretch.steps.iter().for_each(|step| _ = self.state.take(step));
        }
    }

    /// Whether the state at hand, which is the node's, has not been reached before.
    fn is_new(&mut self, node: &Node) -> bool {
        self.seen.insert(self.state.fingerprint() ^ fingerprint((&node.urges, &node.detours)))
    }

    fn keep(&mut self, node: Node<'a>, reach: Reach) {
        if !node.outlook.people.is_empty() {
            self.jobs.push(Reverse((node.rank, Job::Foresee(reach), self.nodes.len())));
            self.nodes.push(node);
        }
    }

    /// Tries for a plain plan from the state at hand. With none, the node has new blockers, and
    /// this gives it back.
    fn try_to_finish(&mut self, node: Node<'a>, rank: u32) -> Option<Node<'a>> {
        let (model, spent) = (self.situation.model, node.stretches.iter().map(|it| it.offence.0));
        let worth = crate::base::Number(self.situation.worth.0.saturating_sub(spent.sum()));
        let here = Situation { worth, ..self.here() };
        let plain = self.meter.plan(here, self.aim);
        let last = match vet(here, self.aim, &plain, self.meter) {
            Vetted::WillDo => plain.ok()?,
            Vetted::Instead(plan) => plan,
            Vetted::Blocked(blockers) => {
                let hindrances = hindrances(here, &blockers);
                if blockers != node.outlook.blockers {
                    let (outlook, detours) = (self.outlook(blockers), Vec::new());
                    return Some(Node { outlook, detours, hindrances, is_idle: false, ..node });
                }
                // With fewer in the way, this is gone on with before anything else is begun.
                let gain = if hindrances < node.hindrances { LEVER + FORESEEN } else { 0 };
                return Some(Node { rank: node.rank.saturating_sub(gain), hindrances, ..node });
            }
        };
        let last = Rc::new(Stretch::of_schemer(model, last, false));
        let stretches = [&node.stretches[..], &[last]].concat();
        let plan = write_up(self.situation, self.aim, &stretches)?;
        if self.best.as_ref().is_none_or(|best| plan.cost < best.cost) {
            // It is worth a longer way round to break no norm.
            self.last_rank =
                self.last_rank.min(rank + if plan.breaches.is_empty() { 0 } else { LEVER });
            let (spent, [least, most]) = (self.meter.spent.get(), IMPROVEMENT_NODES);
            self.meter.limit.update(|limit| limit.min(spent + spent.clamp(least, most)));
            self.best = Some(plan);
        }
        None
    }

    fn foresee_all(&mut self, index: usize, reach: Reach, rank: u32) {
        let (model, mut node) = (self.situation.model, self.nodes[index].clone());
        let (outlook, mut forecasts) = (node.outlook.clone(), Vec::new());
        // A look at the direct goals alone foresees only plain plans. The second takes in the rest.
        let is_second_look = rank > node.rank;
        let wits =
            Wits { depth: if reach == Reach::Direct { 1 } else { self.wits.depth }, ..self.wits };
        let is_wanted = |its: Reach, person: EntityId| {
            let may_scheme = wits.depth > 1 && model.imagines_minds(person);
            if is_second_look { its == reach || may_scheme } else { its <= reach }
        };
        let is_moved = |person: EntityId| {
            let hears = |claim: &Claim| claim.listener.is_none_or(|listener| listener == person);
            node.told.as_ref().is_none_or(|told| told.is_empty() || told.iter().any(hears))
        };
        let (leverage, lever) = (self.leverage, node.lever.clone());
        let urged: Vec<Value> = node.urges.iter().map(|urge| urge.args[0]).collect();
        let may_sway = |goal, person: EntityId| match &lever {
            None => true,
            Some((None, args)) => args.contains(&person.into()),
            Some((Some(action), args)) => {
                let is_reached = args.contains(&person.into())
                    || urged.contains(&person.into())
                    || !model[*action].effects.is_empty()
                    || model
                        .sure_tellings(*action)
                        .any(|(_, told)| told.listener.as_ref().and_then(Expr::slot).is_none());
                is_reached && leverage.levers(model, goal).iter().any(|it| it.0 == *action)
            }
        };
        let people: Vec<EntityId> =
            outlook.people.iter().copied().filter(|&it| is_moved(it)).collect();
        for person in people {
            let goals = outlook
                .goals
                .iter()
                .filter(|goal| is_wanted(goal.1, person) && may_sway(goal.0, person))
                .map(|goal| goal.0.goal);
            for goal in goals
                .filter(|&goal| model.is_a(person.kind(), model[goal].signature.parameters[0].kind))
            {
                if self.meter.is_spent() {
                    return;
                }
                let prospect = foresee(&self.state, (person, goal), &node.urges, wits, self.meter);
                let old =
                    Rc::make_mut(&mut node.signatures).insert((person, goal), prospect.signature);
                let has_changed = old != Some(prospect.signature);
                node.is_idle &= !has_changed || old.is_none();
                // What a telling has not changed can be foreseen just as well without it.
                if has_changed || node.told.is_none() {
                    forecasts.extend(prospect.forecasts);
                }
            }
        }
        if !is_second_look {
            self.plan_further(index, &node, reach);
        }
        self.nodes[index] = node;
        for forecast in forecasts {
            self.follow(index, forecast, rank);
        }
    }

    /// Queues what else may be tried from a node that has had its first look.
    fn plan_further(&mut self, index: usize, node: &Node, reach: Reach) {
        if node.is_idle && node.told.is_some() {
            if let [only] = &node.stretches[..] {
                self.idle_tellings.extend(
                    only.lever().and_then(|step| Some((step.action()?, step.args.clone()))),
                );
            }
            return;
        }
        let rank = node.rank + if node.is_idle { LONG_SHOT } else { 0 };
        if reach == Reach::Direct && !node.is_idle {
            self.jobs.push(Reverse((
                rank + LONG_SHOT + FORESEEN,
                Job::Foresee(Reach::Indirect),
                index,
            )));
        }
        let levers = node.stretches.iter().filter(|stretch| stretch.motive.is_none()).count();
        self.meter.note_cut_if(levers >= MOST_LEVERS && !node.is_idle);
        if let Some(first) = node.outlook.levers.first().filter(|_| levers < MOST_LEVERS) {
            self.jobs.push(Reverse((rank + handicap(first), Job::Lever(0), index)));
        }
    }

    /// Takes another's steps for as long as they would work. The schemer may go on from any that helps.
    fn follow(&mut self, parent: usize, Forecast { motive, steps, delay }: Forecast, rank: u32) {
        let (model, mark) = (self.situation.model, self.state.mark());
        let Some(person) = motive.args[0].entity() else { return };
        let mut node = Node {
            rank: rank + FORESEEN,
            lever: None,
            told: None,
            is_idle: false,
            ..self.nodes[parent].clone()
        };
        node.urges.retain(|urge| urge.goal != motive.goal || !motive.args.starts_with(&urge.args));
        let (mut taken, mut takes) = (0, delay);
        let stop_here = |search: &mut Self, node: &Node<'a>, taken: usize, takes, helps| {
            let stretch = Stretch::foreseen(motive.clone(), steps[..taken].to_vec(), takes);
            let mut node = node.clone();
            node.stretches.push(Rc::new(stretch));
            if taken > 0 && search.is_new(&node) {
                let node = if helps { search.try_to_finish(node, rank) } else { Some(node) };
                node.into_iter().for_each(|node| search.keep(node, Reach::Direct));
            }
        };
        for step in &steps {
            self.meter.spend(1);
            let Some(time) = take_foreseen(&mut self.state, person, step) else { break };
            (taken, takes) = (taken + 1, takes + time);
            let goals = node.outlook.goals.iter().map(|goal| goal.0.goal);
            let urges = urges_from(&self.state, step, goals);
            node.urges.extend(urges);
            let helps = step.action().is_some_and(|action| {
                let is_walk = model[action].travel.is_some() || model[action].crosses;
                node.outlook.helps[action.index()]
                    || (is_walk && (node.outlook.is_of_whereabouts || node.outlook.is_of_a_mind))
            });
            if helps {
                stop_here(self, &node, taken, takes, true);
            }
        }
        stop_here(self, &node, taken, takes, false);
        self.state.undo(mark);
    }
}
