//! What if: two runs of one seed, and where they part.

use std::collections::BTreeMap;

use crate::story::{Happening, HappeningKind};

/// Each pair has the run as it is, and then the run with the change.
pub struct Comparison {
    /// The earliest choice that some agent makes otherwise, or in only one of the two.
    pub parting: Option<[Option<Happening>; 2]>,
    /// What happens in only one of them, whatever its time.
    pub only: [Vec<Happening>; 2],
    /// How much happens in both, at other times.
    pub shifted: usize,
}

fn is_decision(happening: &Happening) -> bool {
    use HappeningKind::*;
    happening.agent.is_some()
        && matches!(
            happening.kind,
            Goal | Resumed | Dropped | Stuck | Action | Asked | Agreed | Refused | Failed
        )
}

/// What must be the same for two happenings to match. Which loaf it is makes no difference.
fn essence(happening: &Happening) -> (&str, &str, &Option<String>, Vec<&str>) {
    let args = happening.args.iter().map(|arg| arg.split('#').next().unwrap_or(arg));
    (happening.kind.as_str(), &happening.name, &happening.to, args.collect())
}

impl Comparison {
    pub fn new(chronicles: &[Vec<Happening>; 2]) -> Self {
        let mut by_agent: BTreeMap<_, [Vec<&Happening>; 2]> = BTreeMap::new();
        for (side, chronicle) in chronicles.iter().enumerate() {
            chronicle.iter().filter(|happening| is_decision(happening)).for_each(|decision| {
                by_agent.entry(&decision.agent).or_default()[side].push(decision)
            });
        }
        let partings = by_agent.values().filter_map(|[before, after]| {
            let same = before
                .iter()
                .zip(after)
                .take_while(|(old, new)| old.time == new.time && essence(old) == essence(new))
                .count();
            let pair = [before, after].map(|decisions| decisions.get(same).copied());
            Some((pair.iter().flatten().map(|decision| (decision.time, decision.id)).min()?, pair))
        });
        let parting = partings.min_by_key(|parting| parting.0);

        let mut counts: BTreeMap<_, [Vec<&Happening>; 2]> = BTreeMap::new();
        for (side, chronicle) in chronicles.iter().enumerate() {
            let is_input = |happening: &Happening| {
                matches!(
                    happening.kind,
                    HappeningKind::Reload | HappeningKind::Layer | HappeningKind::Timeline
                )
            };
            chronicle.iter().filter(|happening| !is_input(happening)).for_each(|happening| {
                counts.entry(essence(happening)).or_default()[side].push(happening)
            });
        }
        let shifted = counts
            .values()
            .flat_map(|[before, after]| before.iter().zip(after))
            .filter(|(old, new)| old.time != new.time && old.text.is_some())
            .count();
        let only = [0, 1].map(|side| {
            let mut unmatched: Vec<Happening> = counts
                .values()
                .flat_map(|sides| sides[side].iter().skip(sides[1 - side].len()))
                .map(|&happening| happening.clone())
                .collect();
            unmatched.sort_by_key(|happening| happening.id);
            unmatched
        });
        Self {
            parting: parting.map(|parting| parting.1.map(|decision| decision.cloned())),
            only,
            shifted,
        }
    }
}
