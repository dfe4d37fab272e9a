//! One run of a test, and what it shows of each claim.

use std::sync::Arc;

use super::chains::Chains;
use super::coverage::Firings;
use crate::base::{Diagnostic, Number, Problem, Time};
use crate::logic::{Bindings, Evaluator, Fact, Lie};
use crate::model::{EntityId, Expr, Op, Value};
use crate::narrate::Narrator;
use crate::project::Loaded;
use crate::replay::Checkpoints;
use crate::run::{Autopilot, Run, Style};
use crate::scene::test_cases::{Claim, Matter, Pattern, TestCase};
use crate::sim::{Footing, Record, RecordKind, Town};
use crate::story::HappeningKind;

/// How many times in a run coverage tries the conditions of the rules that have not fired.
const SAMPLES: i64 = 12;

#[derive(Default)]
pub struct Progress {
    /// How many happenings have matched.
    pub matched: usize,
    /// The last of them or, once there are too many, the first that was too many.
    pub last: Option<Record>,
    /// When a condition first failed, and how, in words.
    pub lapse: Option<(Time, String)>,
    chains: Chains,
}

pub struct CaseRun<'t> {
    pub case: &'t TestCase,
    pub run: Run,
    pub checkpoints: Checkpoints,
    /// For each of the case's expectations.
    pub progress: Vec<Progress>,
    error: Option<Diagnostic>,
    firings: Option<Firings>,
}

/// All that is kept of a run once it is over.
pub struct Summary {
    /// For each of the case's expectations.
    pub holds: Vec<bool>,
    /// The first thing that went wrong.
    pub error: Option<Diagnostic>,
    pub firings: Option<Firings>,
}

/// Whether `accept` takes some order of the things from a position on.
fn any_order(things: &mut [Value], from: usize, accept: &impl Fn(&[Value]) -> bool) -> bool {
    if from == things.len() {
        return accept(things);
    }
    (from..things.len()).any(|other| {
        things.swap(from, other);
        let is_taken = any_order(things, from + 1, accept);
        things.swap(from, other);
        is_taken
    })
}

fn matches(pattern: &Pattern, record: &Record, truth: Evaluator) -> bool {
    // A state of things is found once for the same people, in just one of the orders that fit.
    if let RecordKind::Story(id, _) = record.kind
        && let story = &truth.model[id]
        && story.steps.is_empty()
        && pattern.stage == "story"
    {
        return matches_with(pattern, record, &record.args, truth)
            || any_order(&mut record.args.clone(), 0, &|things| {
                let holds = |when| truth.holds(when, &mut Bindings::from_slice(things));
                matches_with(pattern, record, things, truth)
                    && truth.fits(&story.signature, things)
                    && story.when.iter().all(holds)
            });
    }
    let Matter::Deed(name, _, is_denial) = pattern.matter else {
        return matches_with(pattern, record, &record.args, truth);
    };
    let deed = match &record.kind {
        RecordKind::Retold(told) => Some(&told.deed).filter(|_| {
            pattern.stage == "told"
                && is_denial.is_none_or(|wanted| wanted == (told.footing == Footing::Denial))
        }),
        RecordKind::Lied(lie, _) | RecordKind::FoundOut(lie) => {
            return HappeningKind::of(&record.kind).as_str() == pattern.stage
                && matches!(**lie, Lie::Deed(its, _) if its == name)
                && matches_with(pattern, record, &record.args, truth);
        }
        _ => record.deed.as_ref().filter(|_| pattern.stage == "done"),
    };
    deed.is_some_and(|deed| {
        deed.read_as(name).any(|args| matches_with(pattern, record, args, truth))
    })
}

fn matches_with(pattern: &Pattern, record: &Record, args: &[Value], truth: Evaluator) -> bool {
    let holds = |test: &Expr, value: Value| truth.holds(test, &mut Bindings::from_slice(&[value]));
    // A goal that is stuck has no venue yet.
    let arg = |index: usize| args.get(index).copied().unwrap_or(Value::NOTHING);
    let is_who = |test: &Option<Expr>, who: Option<EntityId>| {
        test.iter().all(|test| who.is_some_and(|who| holds(test, who.into())))
    };
    let is_about_it = || match (&pattern.matter, &record.kind) {
        (Matter::Any | Matter::Deed(..), _) => true,
        (Matter::Rule(rule), kind) => kind
            .signature(truth.model)
            .is_some_and(|signature| signature.span == rule.span && signature.name == rule.name),
        (Matter::Fact(name, test), RecordKind::Told(fact, value, _)) => {
            fact.name(truth.model) == name && holds(test, *value)
        }
        (Matter::Fact(name, test), RecordKind::Lied(lie, _) | RecordKind::FoundOut(lie)) => {
            matches!(&**lie, Lie::Fact(fact, value) if fact.name(truth.model) == name && holds(test, *value))
        }
        (Matter::Fact(..), _) => false,
    };
    let fits = |order: fn(usize) -> usize| {
        pattern.args.iter().enumerate().all(|(index, test)| holds(test, arg(order(index))))
    };
    let is_mutual = matches!(record.kind,
        RecordKind::Told(Fact::Related(relation, _), ..) if truth.model[relation].mutual);
    (matches!(pattern.matter, Matter::Deed(..))
        || HappeningKind::of(&record.kind).as_str() == pattern.stage)
        && is_about_it()
        && pattern.times.contains(&record.time)
        && (fits(|index| index) || (is_mutual && fits(|index| index ^ 1)))
        && is_who(&pattern.by, record.agent)
        && is_who(&pattern.to, record.to)
}

/// The first part of a condition that does not hold, with the amounts that it compares.
fn lapse(town: &Town, condition: &Expr) -> Result<Option<String>, Problem> {
    town.question(|truth| {
        let bindings = &mut Bindings::new();
        let failing =
            condition.conjuncts().iter().find(|conjunct| !truth.holds(conjunct, bindings))?;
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
        let values: String = values.collect();
        Some(format!("`{}` does not hold{values}", narrator.condition(failing, &[])))
    })
}

impl<'t> CaseRun<'t> {
    /// Runs the case to its end, and calls `tell` with each record.
    pub fn new(
        loaded: &Arc<Loaded>,
        case: &'t TestCase,
        seed: u64,
        is_covered: bool,
        tell: &mut dyn FnMut(&Run, &Record),
    ) -> Self {
        let run = Run::start(loaded, seed);
        let mut case_run = Self {
            case,
            checkpoints: Checkpoints::from_start(&run),
            run,
            progress: case.expectations.iter().map(|_| Progress::default()).collect(),
            error: None,
            firings: is_covered.then(Firings::default),
        };
        case_run.run_to_end(tell);
        case_run
    }

    fn run_to_end(&mut self, tell: &mut dyn FnMut(&Run, &Record)) {
        let (case, start) = (self.case, self.run.town.now);
        let cues = case.cues.iter().map(|cue| (cue.time, Some(cue)));
        let samples = (1..=SAMPLES).map(|sample| start + (case.end - start) / SAMPLES * sample);
        let mut stops: Vec<_> =
            cues.chain(samples.chain([case.end]).map(|time| (time, None))).collect();
        stops.sort_by_key(|&(time, _)| time);
        let style =
            case.play.as_ref().map(|(agent, habits)| Style { name: "test", agent: *agent, habits });
        let mut pilot = style.map(|style| Autopilot::new(&mut self.run, style));
        for (time, cue) in stops {
            loop {
                // What is due in that very millisecond comes first, and may put things right.
                let pause = time.min(self.next_lapse(time) + 1);
                if !self.run.step_with(&mut pilot, pause) && (pause == time || self.run.is_halted())
                {
                    break;
                }
                self.observe(tell);
            }
            match (cue, &mut self.firings) {
                (Some(cue), _) => self.error = self.error.take().or(self.run.give(cue).err()),
                (None, Some(firings)) => firings.sample(&self.run.town),
                (None, None) => {}
            }
            // What is given at the start is all in place before anything is judged.
            if time > start {
                self.observe(tell);
            }
        }
        self.test_conditions(true);
        self.error = self.error.take().or(self.run.take_diagnostics().into_iter().next());
    }

    /// When an `always` may next stop holding through time alone, as an amount drifts.
    fn next_lapse(&self, until: Time) -> Time {
        let claims = self.case.expectations.iter().zip(&self.progress);
        let foreseen = claims.filter_map(|(expectation, progress)| match &expectation.claim {
            Claim::Always(condition) if progress.lapse.is_none() && condition.timed => {
                let lapse = |truth: Evaluator| {
                    truth.next_being(false, condition, &mut Bindings::new(), until)
                };
                self.run.town.question(lapse).ok()
            }
            _ => None,
        });
        foreseen.fold(until, Time::min)
    }

    fn observe(&mut self, tell: &mut dyn FnMut(&Run, &Record)) {
        self.run.collect();
        while let Some(record) = self.run.next_untold() {
            let town = &self.run.town;
            let truth = town.world.evaluator(town.now);
            tell(&self.run, &record);
            if let Some(firings) = &mut self.firings {
                firings.note(&record, &town.model);
            }
            for (expectation, progress) in self.case.expectations.iter().zip(&mut self.progress) {
                let (pattern, most) = match &expectation.claim {
                    Claim::Sequence(patterns, steps) => {
                        progress.chains.extend(steps, &record, |step| {
                            matches(&patterns[step], &record, truth)
                        });
                        if progress.chains.longest() > progress.matched {
                            (progress.matched, progress.last) =
                                (progress.chains.longest(), Some(record.clone()));
                        }
                        continue;
                    }
                    Claim::Count(pattern, _, most) => (pattern, *most),
                    Claim::Finally(_) | Claim::Always(_) | Claim::Score(..) => continue,
                };
                if matches(pattern, &record, truth) {
                    if Number::whole(progress.matched as i64) <= most {
                        progress.last = Some(record.clone());
                    }
                    progress.matched += 1;
                }
            }
        }
        self.test_conditions(false);
    }

    fn test_conditions(&mut self, is_over: bool) {
        let town = &self.run.town;
        for (expectation, progress) in self.case.expectations.iter().zip(&mut self.progress) {
            let condition = match &expectation.claim {
                Claim::Always(condition) => condition,
                Claim::Finally(condition) if is_over => condition,
                Claim::Score(least, most) if is_over => {
                    let score = self.run.debrief().and_then(|debrief| debrief.score);
                    let how = match score.map(|score| Number::whole(score.into())) {
                        Some(score) if (*least..=*most).contains(&score) => continue,
                        Some(score) => format!("the score is {score}%"),
                        None => "there is no score, as nobody plays or nothing counts".to_owned(),
                    };
                    progress.lapse = Some((town.now, how));
                    continue;
                }
                _ => continue,
            };
            if progress.lapse.is_some() {
                continue;
            }
            let how = lapse(town, condition).unwrap_or_else(|runaway| {
                let message = format!("in the test \"{}\", {}", self.case.title, runaway.message);
                let problem = Problem::new(expectation.line.span, message, runaway.hint);
                self.error.get_or_insert(problem.resolve(&self.run.loaded.sources));
                Some("it could not be worked out".to_owned())
            });
            progress.lapse = how.map(|how| (town.now, how));
        }
    }

    pub fn holds(&self, index: usize) -> bool {
        let progress = &self.progress[index];
        match &self.case.expectations[index].claim {
            Claim::Sequence(patterns, _) => progress.matched == patterns.len(),
            Claim::Count(_, least, most) => {
                (*least..=*most).contains(&Number::whole(progress.matched as i64))
            }
            Claim::Finally(_) | Claim::Always(_) | Claim::Score(..) => progress.lapse.is_none(),
        }
    }

    pub fn into_summary(self) -> Summary {
        let holds = (0..self.progress.len()).map(|index| self.holds(index)).collect();
        Summary { holds, error: self.error, firings: self.firings }
    }
}
