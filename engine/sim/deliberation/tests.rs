use super::reads::Read;
use super::*;
use crate::base::Number;
use crate::logic::{Facts, Store};
use crate::model::*;
use crate::sim::Town;
use crate::sim::mind::{Entry, EntryId, Mind, Purpose};
use crate::sim::tests::{attribute, thing, town};

const KB: &str = "
kind Crate is Thing {
  weight: number = 1
  gloss: number = 1
}
kind Porter is Agent {
  strength: number = 5
  patience: number = 5
  hands: number = 1
  loads: number = 0
}
goal work(me: Porter) {
  wants me.loads >= 1
  priority (total c: Crate of c.weight) / me.hands
}
action carry(me: Porter, load: Crate) {
  needs load.weight < me.strength
  needs me at load
  causes me.loads rises by 1
  takes 1 minute
}
";

fn yard(crates: usize) -> Town {
    let things = format!(
        "ann: {{is: Porter, at: yard}}, bob: {{is: Porter, at: yard, hands: 2}}, \
         crates: {{is: Crate, at: yard, count: {crates}}}"
    );
    town(KB, &format!("use: rules\nplaces: {{yard: Place}}\nthings: {{{things}}}"))
}

fn give_goal(town: &mut Town, agent: &str) -> EntryId {
    let (agent, goal) = (thing(town, agent), town.model.names.goals.get("work").unwrap());
    let args = Values::from_slice(&[agent.into()]);
    town.minds.get_mut(agent).unwrap().agenda.add(Purpose::Goal(goal), args, town.now).id
}

/// What a deliberation came to, in a form that can be compared, and what it read.
type Summary = (String, Vec<Read>);
type Deliberation = fn(&View, &Mind, &Entry, &mut Scratch) -> Summary;

fn weighing(view: &View, mind: &Mind, entry: &Entry, scratch: &mut Scratch) -> Summary {
    let deliberated = weigh(view, mind, entry, false, scratch);
    (format!("{:?}", deliberated.result.best), deliberated.reads.to_vec())
}

fn planning(view: &View, mind: &Mind, entry: &Entry, scratch: &mut Scratch) -> Summary {
    let deliberated =
        plan(view, mind, entry, &entry.args, (None, super::Resort::Scheming), scratch);
    let (planned, _) = &deliberated.result;
    let steps = planned.search().ok().map(|plan| plan.steps.iter().map(|step| step.args.clone()));
    (format!("{:?}", steps.map(Vec::from_iter)), deliberated.reads.to_vec())
}

fn run(deliberation: Deliberation, view: &View, id: EntryId) -> Summary {
    let (mind, entry) = view.minds.with_entry(id).unwrap();
    deliberation(view, mind, entry, &mut Scratch::new(view.policy))
}

#[test]
fn only_a_change_to_what_was_read_can_change_a_result() {
    for deliberation in [weighing, planning] {
        let mut town = yard(3);
        let id = give_goal(&mut town, "ann");
        let ((result, reads), now) = (run(deliberation, &town.view(), id), town.now);
        let (mut unread, mut decisive) = (0, 0);
        for thing in town.world.entities(town.model.core.thing).collect::<Vec<_>>() {
            let mut amounts = town.model[thing.kind()].attributes.clone();
            amounts.retain(|&attribute| town.model[attribute].ty == Type::Number);
            for attribute in amounts {
                let (old, was_read) = (
                    town.world.value(thing, attribute, now),
                    reads.contains(&Read::Attribute(thing, attribute)),
                );
                town.world.set(thing, attribute, Number::whole(77).into(), now);
                let differs = run(deliberation, &town.view(), id).0 != result;
                town.world.set(thing, attribute, old, now);
                assert!(was_read || !differs, "{} was not listed", town.model[attribute].name);
                unread += usize::from(!was_read);
                decisive += usize::from(differs);
            }
        }
        assert!(unread > 0 && decisive > 0, "{unread} were not read, and {decisive} mattered");
    }
}

#[test]
fn reads_have_no_limit_and_include_the_agents_own_attributes() {
    let mut town = yard(3_000);
    let (id, first) = (give_goal(&mut town, "ann"), thing(&town, "crates_1"));
    let (_, reads) = run(weighing, &town.view(), id);
    let weight = attribute(&town, first, "weight");
    let weights =
        reads.iter().filter(|read| matches!(read, Read::Attribute(_, id) if *id == weight));
    assert_eq!(weights.count(), 3_000);
    let of_ann = |name| Read::Attribute(id.agent, attribute(&town, id.agent, name));
    assert!(reads.contains(&of_ann("hands")) && !reads.contains(&of_ann("patience")));
}

#[test]
fn a_fault_comes_back_with_the_result_and_is_not_left_in_the_town() {
    let mut town = yard(2);
    let id = give_goal(&mut town, "ann");
    let hands = attribute(&town, id.agent, "hands");
    town.world.set(id.agent, hands, Number::ZERO.into(), town.now);
    let (view, scratch) = (town.view(), &mut Scratch::new(&*town.policy));
    let (mind, entry) = view.minds.with_entry(id).unwrap();
    let fault = weigh(&view, mind, entry, false, scratch).fault.unwrap();
    assert!(fault.why.starts_with("it divides by zero"), "{}", fault.why);
    assert_eq!(
        plan(&view, mind, entry, &entry.args, (None, super::Resort::Scheming), scratch).fault,
        None
    );
    town.problems.end_step(&town.model, town.now);
    assert!(town.take_problems().is_empty());
}

#[test]
fn threads_that_share_a_view_get_what_one_would_and_change_nothing() {
    let mut town = yard(40);
    let entries = ["ann", "bob"].map(|agent| give_goal(&mut town, agent));
    let saved = |town: &Town| serde_json::to_string(&town.snapshot()).unwrap();
    let (before, view) = (saved(&town), &town.view());
    let think = |id| [weighing, planning].map(|deliberation| run(deliberation, view, id));
    let together = std::thread::scope(|scope| {
        entries.map(|id| scope.spawn(move || think(id))).map(|worker| worker.join().unwrap())
    });
    assert_eq!(together, entries.map(think));
    assert_ne!(together[0], together[1]);
    assert_eq!(saved(&town), before);
}
