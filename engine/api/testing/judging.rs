//! One run of a test, and what it shows of each claim.

use super::coverage::Sighted;
use crate::api::{Autopilot, Diagnostic, HappeningKind, Moment, Project, Simulation};
use crate::base::{Number, Time};
use crate::logic::{Bindings, Evaluator};
use crate::model::{EntityId, Expr, Op, Value};
use crate::narrate::Narrator;
use crate::scene::test_cases::{Claim, Pattern, TestCase};
use crate::sim::{Record, Scenario};

/// How often in a run the needs of what has not fired are looked at.
const SAMPLES: i64 = 12;

#[derive(Default)]
struct Progress {
    /// How many happenings have matched, and the last, or for a count that is too high, the first too many.
    matched: usize,
    last: Option<Record>,
    /// When a condition first failed, and the amounts that it compared.
    lapse: Option<(Time, String)>,
}

pub(super) struct Run<'t> {
    case: &'t TestCase,
    pub simulation: Simulation,
    progress: Vec<Progress>,
    trouble: Option<Diagnostic>,
    sighted: Option<Sighted>,
}

fn matches(pattern: &Pattern, record: &Record, truth: Evaluator) -> bool {
    let fits = |(index, test): (usize, &Expr)| {
        // A goal that is stuck has no venue yet.
        let arg = record.args.get(index).copied().unwrap_or(Value::NOTHING);
        truth.holds(test, &mut Bindings::from_slice(&[arg]))
    };
    HappeningKind::of(&record.kind).as_str() == pattern.stage
        && record.kind.signature(truth.model).is_some_and(|signature| {
            signature.span == pattern.rule.span && signature.name == pattern.rule.name
        })
        && pattern.times.contains(&record.time)
        && pattern.args.iter().enumerate().all(fits)
}

impl<'t> Run<'t> {
    pub fn new(
        project: &Project,
        case: &'t TestCase,
        seed: u64,
        is_covered: bool,
        tell: &mut dyn FnMut(&Record, &Scenario),
    ) -> Self {
        let (simulation, progress) =
            (project.start(seed), case.expectations.iter().map(|_| Progress::default()).collect());
        let (start, sighted) = (simulation.town.now, is_covered.then(Sighted::default));
        let mut run = Self { case, simulation, progress, trouble: None, sighted };
        let samples =
            (1..=SAMPLES).map(|sample| (start + (case.end - start) / SAMPLES * sample, None));
        let mut stops: Vec<_> = case
            .cues
            .iter()
            .map(|cue| (cue.time, Some(cue)))
            .chain(samples)
            .chain([(case.end, None)])
            .collect();
        stops.sort_by_key(|stop| stop.0);
        let mut pilot =
            case.play.as_ref().map(|play| Autopilot::new(&mut run.simulation, play.0, &play.1));
        for (time, cue) in stops {
            while run.simulation.step_with(&mut pilot, time) {
                run.observe(tell);
            }
            match (cue, &mut run.sighted) {
                (Some(cue), _) => {
                    run.trouble = run.trouble.take().or(run.simulation.give(cue).err())
                }
                (None, Some(sighted)) => sighted.sample(&run.simulation.town),
                (None, None) => {}
            }
            // What is given at the start is all in place before anything is judged.
            if time > start {
                run.observe(tell);
            }
        }
        run.test_conditions(true);
        run.trouble = run.trouble.take().or(run.simulation.take_diagnostics().into_iter().next());
        run
    }

    fn observe(&mut self, tell: &mut dyn FnMut(&Record, &Scenario)) {
        let Simulation { town, untold, .. } = &mut self.simulation;
        for record in untold.drain(..).chain(town.records.drain(..)) {
            let truth = town.world.evaluator(town.now);
            tell(&record, &town.scenario);
            self.sighted.iter_mut().for_each(|sighted| sighted.note(&record, &town.model));
            for (expectation, progress) in self.case.expectations.iter().zip(&mut self.progress) {
                let (pattern, most) = match &expectation.claim {
                    Claim::Sequence(patterns) => (patterns.get(progress.matched), Number::MAX),
                    Claim::Count(pattern, _, most) => (Some(pattern), *most),
                    _ => continue,
                };
                if pattern.is_some_and(|pattern| matches(pattern, &record, truth)) {
                    (Number::whole(progress.matched as i64) <= most)
                        .then(|| progress.last = Some(record.clone()));
                    progress.matched += 1;
                }
            }
        }
        self.test_conditions(false);
    }

    fn test_conditions(&mut self, is_over: bool) {
        let town = &self.simulation.town;
        for (expectation, progress) in self
            .case
            .expectations
            .iter()
            .zip(&mut self.progress)
            .filter(|pair| pair.1.lapse.is_none())
        {
            let condition = match &expectation.claim {
                Claim::Finally(condition) if is_over => condition,
                Claim::Always(condition) => condition,
                _ => continue,
            };
            progress.lapse = town.with_truth(|truth| {
                let (truth, bindings) =
                    (Evaluator { reads_all_layers: true, ..truth }, &mut Bindings::new());
                let failing = condition
                    .conjuncts()
                    .iter()
                    .find(|conjunct| !truth.holds(conjunct, bindings))?;
                let (narrator, atom) = (Narrator::new(&town.scenario), failing.literal().0);
                let sides = atom.args.iter().filter(|side| {
                    matches!(atom.op, Op::Compare(_)) && !matches!(side.op, Op::Constant(_))
                });
                let values = sides.map(|side| {
                    format!(
                        ", as `{}` is {}",
                        narrator.condition(side, &[]),
                        narrator.value(truth.value(side, bindings), side.ty, Narrator::id)
                    )
                });
                Some((
                    town.now,
                    format!(
                        "`{}` does not hold{}",
                        narrator.condition(failing, &[]),
                        values.collect::<String>()
                    ),
                ))
            });
        }
    }

    fn holds(&self, index: usize) -> bool {
        let progress = &self.progress[index];
        match &self.case.expectations[index].claim {
            Claim::Sequence(patterns) => progress.matched == patterns.len(),
            Claim::Count(_, least, most) => {
                (*least..=*most).contains(&Number::whole(progress.matched as i64))
            }
            Claim::Finally(_) | Claim::Always(_) => progress.lapse.is_none(),
        }
    }

    pub fn into_summary(self) -> (Vec<bool>, Option<Diagnostic>, Option<Sighted>) {
        (
            (0..self.progress.len()).map(|index| self.holds(index)).collect(),
            self.trouble,
            self.sighted,
        )
    }

    /// Why something that should have happened did not, asked of the first who could have done it.
    fn why_not(&self, pattern: &Pattern) -> Option<String> {
        let (town, truth) =
            (&self.simulation.town, self.simulation.town.world.evaluator(self.simulation.town.now));
        let fits = |thing: &EntityId| {
            pattern
                .args
                .first()
                .is_none_or(|test| truth.holds(test, &mut Bindings::from_slice(&[(*thing).into()])))
        };
        let agent = pattern
            .subject
            .or_else(|| town.world.entities(pattern.rule.parameters.first()?.kind).find(fits))?;
        let (agent, at) = (
            Narrator::new(&town.scenario).id(agent),
            Moment(pattern.times.end.min(self.case.end) + -1),
        );
        self.simulation
            .why_not(&agent, &pattern.rule.name, at)
            .ok()
            .map(|explanation| explanation.to_string())
    }

    /// What became of one claim, in a few lines.
    pub fn account(&self, index: usize) -> String {
        let progress = &self.progress[index];
        let last = progress.last.as_ref().map(|record| self.simulation.word(record));
        let told = last.as_ref().map(|happening| {
            format!(
                "at {}, `{} {}({})`",
                happening.time,
                happening.kind.as_str(),
                happening.name,
                happening.args.join(", ")
            )
        });
        let why = || {
            // The end of an action is explained by the moment before it.
            let last = last.as_ref()?;
            let at = Moment(
                last.time.0
                    + -i64::from(matches!(
                        last.kind,
                        HappeningKind::Done | HappeningKind::Achieved
                    )),
            );
            self.simulation
                .why(last.agent.as_ref()?, at)
                .ok()
                .map(|explanation| explanation.to_string())
        };
        let (lead, reason) = match (&self.case.expectations[index].claim, &progress.lapse) {
            (_, Some((time, what))) => (format!("At {time}, {what}."), None),
            (Claim::Sequence(patterns), _) if let Some(next) = patterns.get(progress.matched) => {
                let after =
                    told.map(|told| format!(" after what happened {told}")).unwrap_or_default();
                (
                    format!("There is no such `{} {}`{after}.", next.stage, next.rule.name),
                    self.why_not(next),
                )
            }
            (Claim::Count(pattern, least, _), _)
                if Number::whole(progress.matched as i64) < *least =>
            {
                (format!("The count is only {}.", progress.matched), self.why_not(pattern))
            }
            (Claim::Count(..), _) if !self.holds(index) => (
                format!(
                    "The count is {}; one too many is {}.",
                    progress.matched,
                    told.unwrap_or_default()
                ),
                why(),
            ),
            _ => (
                format!("It holds{}.", told.map(|told| format!(", {told}")).unwrap_or_default()),
                why(),
            ),
        };
        format!("{lead}\n{}", reason.unwrap_or_default())
    }
}
