//! The tree of a `test`, and of a habit of play. Changes and conditions stay text, since only a
//! scene can read them.

use super::Rule;
use super::reader::{Pair, Reader, child, children, has, without_quotes};
use super::tree::Name;
use crate::base::{Millis, Number, Span, duration_unit};

#[derive(Clone, Debug)]
pub struct Test {
    pub title: Name,
    pub scene: Option<Name>,
    /// Each line, and its moment unless that is the start.
    pub deeds: Vec<(Option<Name>, Name)>,
    pub duration: Option<Name>,
    /// The first seed, and how many.
    pub seeds: Option<(u64, u64)>,
    pub expectations: Vec<Expectation>,
    /// Both sides of each `THING at PLACE`, as they are written.
    pub placed: Vec<Name>,
    /// Whom it plays, if it says.
    pub player: Option<Name>,
    /// A style of the scene's, which comes after its own habits.
    pub style: Option<Name>,
    pub habits: Vec<Habit>,
    /// The first line that makes it a play.
    pub plays: Option<Span>,
    pub is_damaged: bool,
}

/// One line of a way of playing.
#[derive(Clone, Debug)]
pub struct Habit {
    pub is_repeated: bool,
    pub verb: Verb,
    /// An action and its first arguments.
    pub call: Option<(Name, Vec<Name>)>,
    pub when: Option<Name>,
}

/// What a player can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Act,
    Accept,
    Decline,
    Wait,
    /// One of the KB's questions, rightly or not.
    Answer(bool),
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub line: Name,
    pub claim: Claim,
    pub rate: Rate,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    Every,
    Some,
    /// In percent.
    Between(Number, Number),
}

#[derive(Clone, Debug)]
pub enum Claim {
    Sequence(Vec<Step>),
    Count(Pattern, Number, Number),
    Finally(Name),
    Always(Name),
    /// The least and the most, in per cent.
    Score(Number, Number),
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub stage: Option<Name>,
    pub name: Name,
    pub args: Vec<Name>,
    /// Whose happening it is, and whom it is aimed at.
    pub by: Option<Name>,
    pub to: Option<Name>,
    /// Each with whether it says `before`.
    pub limits: Vec<(bool, Name)>,
}

/// One part of a sequence, in a test or a story.
#[derive(Clone, Debug)]
pub struct Step {
    pub pattern: Pattern,
    /// The position of the step that it is timed from and may follow from. The first has none.
    pub follows: Option<usize>,
    pub within: Option<Millis>,
    pub is_caused: bool,
}

const MAX_TIMES: i64 = 100;
const MAX_SEEDS: u64 = 1_000_000;

impl Reader<'_, '_> {
    /// A piece as it is written, without what pest has skipped after it.
    fn words(&self, pair: &Pair) -> Name {
        let span = self.span(pair);
        let length = if pair.as_rule() == Rule::instant {
            pair.as_str().len()
        } else {
            (span.end - span.start) as usize
        };
        let span = Span { end: span.start + length as u32, ..span };
        Name { text: pair.as_str()[..length].to_owned(), span }
    }

    /// Without its quotes, and otherwise as it is written.
    fn verbatim(&self, pair: &Pair) -> Name {
        Name { text: without_quotes(pair.as_str()), span: self.span(pair) }
    }

    pub fn test(&mut self, pair: &Pair) -> Option<Test> {
        let before = self.problems.len();
        self.report_damage(pair);
        let title = self.verbatim(&child(&child(pair, Rule::test_head)?, Rule::title)?);
        let (deeds, expectations) = (Vec::new(), Vec::new());
        let mut test = Test {
            title,
            scene: None,
            deeds,
            duration: None,
            seeds: None,
            expectations,
            placed: Vec::new(),
            player: None,
            style: None,
            habits: Vec::new(),
            plays: None,
            is_damaged: false,
        };
        let mut seen = Vec::new();
        for clause in
            children(pair, Rule::test_clause).filter_map(|clause| clause.into_inner().next())
        {
            let (rule, last) = (clause.as_rule(), clause.clone().into_inner().next_back()?);
            if matches!(rule, Rule::scene_name | Rule::running | Rule::plays)
                && seen.contains(&rule)
            {
                self.problems.error(
                    self.span(&clause),
                    "a test has only one such line",
                    "remove one, or write a second test",
                );
            }
            seen.push(rule);
            match rule {
                Rule::scene_name => test.scene = Some(self.verbatim(&last)),
                Rule::running => {
                    test.duration =
                        child(&clause, Rule::quantity).map(|duration| self.words(&duration));
                    test.seeds =
                        child(&clause, Rule::seeding).and_then(|seeding| self.seeds(&seeding));
                }
                Rule::plays => {
                    let mut names = self.names(&clause);
                    test.style = names.pop_if(|_| has(&clause, Rule::kw_as));
                    test.player = names.pop();
                    test.plays.get_or_insert(self.span(&clause));
                }
                Rule::chooses => {
                    test.habits.extend(self.habit(&clause));
                    test.plays.get_or_insert(self.span(&clause));
                }
                Rule::expectation => test.expectations.extend(self.expectation(&clause)),
                Rule::given | Rule::scripted => {
                    let sides: Vec<Name> =
                        children(&last, Rule::operand).map(|side| self.words(&side)).collect();
                    let mut line = self.words(&last);
                    if let [thing, place] = &sides[..] {
                        line.text = format!("{}.holder becomes {}", thing.text, place.text);
                        test.placed.extend(sides);
                    }
                    test.deeds.push((
                        child(&clause, Rule::instant).map(|instant| self.words(&instant)),
                        line,
                    ));
                }
                _ => self.unread(&clause)?,
            }
        }
        if test.expectations.is_empty() && self.problems.len() == before {
            self.problems.error(
                test.title.span,
                "this test expects nothing",
                "add an `expect` line",
            );
        }
        Some(Test { is_damaged: self.problems.len() > before, ..test })
    }

    pub fn habit(&mut self, pair: &Pair) -> Option<Habit> {
        let pick = child(pair, Rule::pick)?;
        let verb = match pick.clone().into_inner().next()?.as_rule() {
            Rule::kw_accept => Verb::Accept,
            Rule::kw_decline => Verb::Decline,
            Rule::kw_wait => Verb::Wait,
            Rule::kw_answer => Verb::Answer(has(&pick, Rule::kw_right)),
            Rule::call => Verb::Act,
            _ => return self.unread(&pick),
        };
        let call = child(&pick, Rule::call).and_then(|call| self.pattern(&call));
        let when = child(pair, Rule::when).and_then(|when| child(&when, Rule::expression));
        Some(Habit {
            is_repeated: has(pair, Rule::kw_always),
            verb,
            call: call.map(|pattern| (pattern.name, pattern.args)),
            when: when.map(|condition| self.words(&condition)),
        })
    }

    fn seeds(&mut self, pair: &Pair) -> Option<(u64, u64)> {
        let number = child(pair, Rule::number)?.as_str().parse().ok();
        let seeds = if has(pair, Rule::kw_seed) {
            number.filter(|&seed| seed < u64::MAX).map(|seed| (seed, 1))
        } else {
            number.map(|count| (1, count))
        };
        seeds.filter(|(_, count)| (1..=MAX_SEEDS).contains(count)).or_else(|| {
            self.problems.fail(
                self.span(pair),
                "these are no seeds",
                format!("give a whole number, and from 1 to {MAX_SEEDS} of them"),
            )
        })
    }

    fn bounds(&mut self, pair: &Pair, is_rate: bool) -> Option<(Number, Number)> {
        let numbers: Vec<Number> = children(pair, Rule::number)
            .map(|number| self.number(&number))
            .collect::<Option<_>>()?;
        let (first, last, top) = (
            *numbers.first()?,
            *numbers.last()?,
            if is_rate { Number::whole(100) } else { Number::MAX },
        );
        let bounds = (
            if has(pair, Rule::kw_most) { Number::ZERO } else { first },
            if has(pair, Rule::kw_least) { top } else { last },
        );
        let hint = match () {
            () if has(pair, Rule::percent) != is_rate => {
                ["a count has no `%`", "write it with `%`"][usize::from(is_rate)]
            }
            () if !is_rate && numbers.iter().any(|number| number.0 % Number::SCALE != 0) => {
                "a count is a whole number"
            }
            () if bounds.0 > bounds.1 || last > top => {
                "the first must be the lower, and a share at most 100%"
            }
            () if bounds == (Number::ZERO, top) => "it would hold whatever happened",
            () => return Some(bounds),
        };
        self.problems.fail(self.span(pair), "these bounds make no sense", hint)
    }

    /// A part that comes several times is a step for each, and all follow the same one.
    pub fn steps(&mut self, sequence: &Pair) -> Option<Vec<Step>> {
        let mut steps: Vec<Step> = Vec::new();
        for beat in children(sequence, Rule::beat) {
            let within = match child(&beat, Rule::quantity) {
                Some(quantity) => Some(self.interval(&quantity)?),
                None => None,
            };
            let step = Step {
                pattern: self.pattern(&child(&beat, Rule::pattern)?)?,
                follows: steps.len().checked_sub(1),
                within,
                is_caused: has(&beat, Rule::because),
            };
            let times = match child(&beat, Rule::repetition) {
                Some(repetition) => self.times(&repetition)?,
                None => 1,
            };
            if steps.is_empty() && (step.is_caused || (within.is_some() && times == 1)) {
                let hint = "`within` and `because of it` go after `then`";
                return self.problems.fail(self.span(&beat), "nothing comes before this", hint);
            }
            let repeated = Step { follows: step.follows.or(Some(0)), ..step.clone() };
            steps.push(step);
            steps.extend(std::iter::repeat_n(repeated, times - 1));
        }
        Some(steps)
    }

    fn times(&mut self, repetition: &Pair) -> Option<usize> {
        let (count, span) = self.count(repetition)?;
        let count = count.as_whole().filter(|count| (1..=MAX_TIMES).contains(count));
        count.map(|count| count as usize).or_else(|| {
            let hint = format!("give a whole number from 1 to {MAX_TIMES}");
            self.problems.fail(span, "this is not a number of times", hint)
        })
    }

    fn interval(&mut self, quantity: &Pair) -> Option<Millis> {
        let unit = child(quantity, Rule::unit).and_then(|unit| duration_unit(unit.as_str()));
        let amount = self.count(quantity)?.0;
        let length = unit.and_then(|unit| amount.times(Number::from_thousandths(unit)));
        length.map(Number::thousandths).filter(|&length| length > 0).or_else(|| {
            let hint = "write it like `within 2 days`";
            self.problems.fail(self.span(quantity), "this is not a length of time", hint)
        })
    }

    pub fn pattern(&self, pair: &Pair) -> Option<Pattern> {
        let args =
            children(pair, Rule::arguments).flat_map(|list| children(&list, Rule::expression));
        let inner: Vec<Pair> = pair.clone().into_inner().collect();
        let limits = inner.windows(2).filter(|neighbours| neighbours[1].as_rule() == Rule::instant);
        Some(Pattern {
            stage: child(pair, Rule::stage).map(|stage| self.name(&stage)),
            name: self.first_name(pair)?,
            args: args.map(|arg| self.words(&arg)).collect(),
            by: child(pair, Rule::by_whom).and_then(|whom| self.first_name(&whom)),
            to: child(pair, Rule::to_whom).and_then(|whom| self.first_name(&whom)),
            limits: limits
                .map(|limit| (limit[0].as_rule() == Rule::kw_before, self.words(&limit[1])))
                .collect(),
        })
    }

    fn expectation(&mut self, pair: &Pair) -> Option<Expectation> {
        let claimed = pair.clone().into_inner().nth(1)?;
        let mut patterns: Vec<Pattern> = children(&claimed, Rule::pattern)
            .filter_map(|pattern| self.pattern(&pattern))
            .collect();
        let claim = match (claimed.as_rule(), child(&claimed, Rule::expression)) {
            (_, Some(condition)) if has(&claimed, Rule::kw_always) => {
                Claim::Always(self.words(&condition))
            }
            (_, Some(condition)) => Claim::Finally(self.words(&condition)),
            (Rule::absence, _) => Claim::Count(patterns.pop()?, Number::ZERO, Number::ZERO),
            (Rule::tally, _) => {
                let (least, most) = self.bounds(&child(&claimed, Rule::bounds)?, false)?;
                Claim::Count(patterns.pop()?, least, most)
            }
            (Rule::score, _) => {
                let (least, most) = self.bounds(&child(&claimed, Rule::bounds)?, true)?;
                Claim::Score(least, most)
            }
            (Rule::sequence, _) => Claim::Sequence(self.steps(&claimed)?),
            _ => return self.unread(&claimed),
        };
        let rate = match child(pair, Rule::rate).map(|rate| child(&rate, Rule::bounds)) {
            None => Rate::Every,
            Some(None) => Rate::Some,
            Some(Some(bounds)) => {
                self.bounds(&bounds, true).map(|(least, most)| Rate::Between(least, most))?
            }
        };
        let line = self.words(pair);
        let text = pair
            .as_str()
            .lines()
            .map(|line| line.split('#').next().unwrap_or_default().trim())
            .collect::<Vec<_>>()
            .join(" ");
        Some(Expectation { line: Name { text, ..line }, claim, rate })
    }
}
