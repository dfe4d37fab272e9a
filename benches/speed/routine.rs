//! One routine over yes/no facts, given to every planner from the same table.

use std::hint::black_box;
use std::time::Duration;

use folkways::Project;

use crate::{Outcome, peers, seconds};

const AGENTS: usize = 10_000;
const ROUNDS: usize = 10;
pub const STEPS: usize = 8;

#[derive(Clone)]
pub struct Action {
    pub name: String,
    pub needs: Vec<String>,
    pub causes: Vec<(String, bool)>,
}

/// Every fact starts false, and the goal is `fed`. An irrelevant action sets a fact of its own.
pub fn actions(irrelevant: usize) -> Vec<Action> {
    let routine = [
        ("go_bank", "", "at_bank -at_shop -at_home"),
        ("withdraw", "at_bank", "has_money"),
        ("go_shop", "has_money", "at_shop -at_bank -at_home"),
        ("buy", "has_money at_shop", "has_food -has_money"),
        ("go_home", "has_food", "at_home -at_bank -at_shop"),
        ("light", "at_home", "is_lit"),
        ("cook", "has_food at_home is_lit", "has_meal -has_food -is_lit"),
        ("eat", "has_meal", "fed -has_meal"),
    ];
    let action = |(name, needs, causes): (&str, &str, &str)| Action {
        name: name.to_owned(),
        needs: needs.split_whitespace().map(str::to_owned).collect(),
        causes: causes
            .split(' ')
            .map(|cause| (cause.replace('-', ""), !cause.contains('-')))
            .collect(),
    };
    let idle = |index| action((&format!("dawdle_{index}"), "", &format!("dawdled_{index}")));
    routine.into_iter().map(action).chain((0..irrelevant).map(idle)).collect()
}

pub fn facts(actions: &[Action]) -> Vec<&str> {
    let mut facts: Vec<&str> =
        actions.iter().flat_map(|action| &action.causes).map(|(fact, _)| fact.as_str()).collect();
    facts.sort_unstable();
    facts.dedup();
    facts
}

fn project(actions: &[Action], wants: &str, agents: usize) -> Outcome<Project> {
    let mut kb = format!("goal dine(me: Diner) {{\nwhen yes\nwants {wants}\n}}\n");
    kb += "kind Diner is Agent {\n";
    kb.extend(facts(actions).iter().map(|fact| format!("{fact}: yes or no = no\n")));
    for Action { name, needs, causes } in actions {
        kb += &format!("}}\naction {name}(me: Diner) {{\ntakes 1 minute\n");
        kb.extend(needs.iter().map(|fact| format!("needs me.{fact}\n")));
        for (fact, holds) in causes {
            kb += &format!("causes me.{fact} becomes {}\n", if *holds { "yes" } else { "no" });
        }
    }
    let folder = tempfile::tempdir()?;
    let scene = format!("use: [rules.kb]\ncrowds: {{diners: {{is: Diner, count: {agents}}}}}");
    std::fs::write(folder.path().join("rules.kb"), kb + "}\n")?;
    std::fs::write(folder.path().join("scene.yaml"), scene)?;
    Ok(Project::load(folder.path().join("scene.yaml"))?)
}

/// Plans a second, in the best of five spells. `plan` gives the length of its plan.
fn rate(mut plan: impl FnMut() -> usize) -> f64 {
    let batch = (0.2 / seconds(|| assert_eq!(plan(), STEPS))).ceil();
    let spell = |_| batch / seconds(|| (0..batch as usize).for_each(|_| _ = black_box(plan())));
    (0..5).map(spell).fold(0.0, f64::max)
}

pub fn plan() -> Outcome {
    for irrelevant in [0, 4, 8] {
        let actions = actions(irrelevant);
        let town = project(&actions, "me.fed", 1)?.start(1);
        let ours = rate(town.bare_planner("dine")?);
        let [goap, dogoap] = [rate(peers::rust_goap(&actions)), rate(peers::dogoap(&actions))];
        println!(
            "{irrelevant} irrelevant actions: {ours:.0} plans/s; rust_goap {goap:.0}, dogoap \
             {dogoap:.0}; ratio to the faster {:.2}",
            ours / goap.max(dogoap)
        );
    }
    Ok(())
}

/// To eat is the goal here, so that each agent starts again when it has.
pub fn act() -> Outcome {
    let actions = actions(0);
    let mut town = project(&actions, "done eat(me)", AGENTS)?.start(1);
    let end = town.now() + Duration::from_secs((60 * STEPS * ROUNDS) as u64);
    let ours = (AGENTS * ROUNDS) as f64 / seconds(|| town.skip_to(end));
    let counts = town.counts();
    assert_eq!(
        [counts.plans, counts.actions],
        [1, STEPS].map(|each| (each * AGENTS * ROUNDS) as u64)
    );
    let peer = (AGENTS * ROUNDS) as f64 / peers::bevy_bae(&actions, AGENTS, ROUNDS);
    println!("{ours:.0} plans/s carried out; bevy_bae {peer:.0}; ratio {:.2}", ours / peer);
    Ok(())
}
