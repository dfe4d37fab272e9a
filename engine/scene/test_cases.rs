//! Checks a KB's `test` against the scene that it is about.

use std::ops::Range;
use std::sync::Arc;

use super::patterns::Patterns;
pub use super::test_patterns::{Matter, Pattern};
use super::{Blueprint, parse_moment};
use crate::base::{Millis, Number, Problem, Problems, Span, Time, parse_duration};
use crate::model::*;
use crate::sim::{Cue, Habit, Scenario};
use crate::syntax::testing::{self as tree, Rate};
use crate::syntax::tree::Name;

/// How many seeds a test with a rate has, unless it says.
const USUAL_SEEDS: u64 = 100;

pub struct TestCase {
    pub title: String,
    /// In order of time.
    pub cues: Vec<Arc<Cue>>,
    /// Who is played, and how.
    pub play: Option<(EntityId, Vec<Habit>)>,
    pub end: Time,
    pub seeds: Range<u64>,
    pub expectations: Vec<Expectation>,
}

pub struct Expectation {
    pub line: Name,
    pub claim: Claim,
    pub rate: Rate,
}

pub enum Claim {
    /// Each pattern, and how it must stand to an earlier one.
    Sequence(Vec<Pattern>, Vec<tree::Step>),
    Count(Box<Pattern>, Number, Number),
    Finally(Expr),
    Always(Expr),
    /// The least and the most, in per cent.
    Score(Number, Number),
}

struct Reader<'a> {
    scenario: &'a Scenario,
    model: &'a Model,
    problems: &'a mut Problems,
    end: Time,
}

impl TestCase {
    pub fn new(
        test: &tree::Test,
        blueprint: &Blueprint,
        scenario: &Scenario,
        problems: &mut Problems,
    ) -> Option<Self> {
        let duration: Option<Millis> =
            test.duration.as_ref().map_or(Some(blueprint.duration), |written| {
                parse_duration(&written.text).filter(|&millis| millis > 0).or_else(|| {
                    problems.fail(
                        written.span,
                        format!("`{}` is not a duration", written.text),
                        "write it like `30 minutes` or `2 days`",
                    )
                })
            });
        let end = scenario.start + duration?;
        for Name { text, span } in &test.placed {
            compile_question(&scenario.world.model, &*scenario.roster, text, *span, problems)?;
        }
        let mut reader = Reader { scenario, model: &scenario.world.model, problems, end };
        let cues: Vec<_> =
            test.deeds.iter().map(|(moment, change)| reader.cue(moment.as_ref(), change)).collect();
        let expectations: Vec<_> =
            test.expectations.iter().map(|expectation| reader.expectation(expectation)).collect();
        let play = test.plays.map_or(Some(None), |plays| reader.play(test, plays).map(Some))?;
        let mut cues: Vec<Arc<Cue>> = cues.into_iter().collect::<Option<_>>()?;
        cues.sort_by_key(|cue| cue.time);
        let has_rate = test.expectations.iter().any(|expectation| expectation.rate != Rate::Every);
        let (first, count) =
            test.seeds.unwrap_or(if has_rate { (1, USUAL_SEEDS) } else { (blueprint.seed, 1) });
        let expectations = expectations.into_iter().collect::<Option<_>>()?;
        Some(Self {
            title: test.title.text.clone(),
            cues,
            play,
            end,
            seeds: first..first.saturating_add(count),
            expectations,
        })
    }
}

impl Reader<'_> {
    fn moment(&mut self, moment: &Name, may_be_end: bool) -> Option<Time> {
        match parse_moment(&moment.text, self.scenario.start) {
            Some(time) if time < self.end || (may_be_end && time == self.end) => Some(time),
            Some(_) => self.problems.fail(
                moment.span,
                "this moment is outside the test",
                format!("it runs from {} to {}", self.scenario.start, self.end),
            ),
            None => self.problems.fail(
                moment.span,
                "this is not a moment of the scene",
                "write `18:00`, `tuesday 09:00` or `day 2 09:00`",
            ),
        }
    }

    fn cue(&mut self, moment: Option<&Name>, Name { text, span }: &Name) -> Option<Arc<Cue>> {
        let change =
            compile_scene_change(self.model, &*self.scenario.roster, text, *span, self.problems)?;
        let time = moment.map_or(Some(self.scenario.start), |moment| self.moment(moment, true))?;
        Some(Arc::new(Cue {
            time,
            moment: String::new(),
            change,
            text: text.clone(),
            says: Default::default(),
            span: None,
        }))
    }

    fn patterns(&mut self) -> Patterns<'_> {
        Patterns { model: self.model, names: &*self.scenario.roster, problems: self.problems }
    }

    fn play(&mut self, test: &tree::Test, span: Span) -> Option<(EntityId, Vec<Habit>)> {
        let part = self.scenario.part.as_deref();
        let agent = match (&test.player, part) {
            (Some(name), _) => self.patterns().agent(name)?,
            (_, Some(part)) => part.agent,
            _ => {
                return self.problems.fail(
                    span,
                    "this scene has no `player`",
                    "add a line such as `plays mina`",
                );
            }
        };
        let habits: Vec<_> = test.habits.iter().map(|habit| self.patterns().habit(habit)).collect();
        let mut habits: Vec<Habit> = habits.into_iter().collect::<Option<_>>()?;
        if let Some(name) = &test.style {
            let styles = part.iter().flat_map(|part| &part.styles);
            let Some((_, style_habits)) = styles.clone().find(|(style, _)| *style == name.text)
            else {
                let message = format!("this scene has no style called `{}`", name.text);
                self.problems.push(Problem::unknown(
                    name.span,
                    message,
                    &name.text,
                    styles.map(|(style, _)| style.as_str()),
                    "add it to the `styles` of its `player`",
                ));
                return None;
            };
            habits.extend(style_habits.iter().cloned());
        }
        Some((agent, habits))
    }

    fn expectation(&mut self, written: &tree::Expectation) -> Option<Expectation> {
        let claim = match &written.claim {
            tree::Claim::Sequence(steps) => Claim::Sequence(
                steps.iter().map(|step| self.pattern(&step.pattern)).collect::<Option<_>>()?,
                steps.clone(),
            ),
            tree::Claim::Count(pattern, least, most) => {
                Claim::Count(self.pattern(pattern)?.into(), *least, *most)
            }
            tree::Claim::Finally(condition) => {
                Claim::Finally(self.patterns().condition(condition)?)
            }
            tree::Claim::Score(least, most) => Claim::Score(*least, *most),
            tree::Claim::Always(condition) => Claim::Always(self.patterns().condition(condition)?),
        };
        Some(Expectation { line: written.line.clone(), claim, rate: written.rate })
    }

    fn pattern(&mut self, pattern: &tree::Pattern) -> Option<Pattern> {
        let mut times = self.scenario.start..Time::NEVER;
        for (is_before, moment) in &pattern.limits {
            *(if *is_before { &mut times.end } else { &mut times.start }) =
                self.moment(moment, *is_before)?;
        }
        if times.is_empty() {
            let hint = "a moment is the first of its kind from the start on; \
                        for a later one, write `day 2 09:00`";
            return self.problems.fail(
                pattern.limits.last()?.1.span,
                "there is no such time",
                hint,
            );
        }
        self.patterns().happening(pattern, times)
    }
}
