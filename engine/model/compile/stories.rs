//! Compiles `story` patterns.

use super::Compiler;
use super::checker::Checker;
use super::signatures::{MAX_PARAMETERS, parameters};
use crate::base::{DAY, Millis, Problem};
use crate::model::names::Namespace;
use crate::model::*;
use crate::syntax::testing::Pattern;
use crate::syntax::tree::{Block, Clause, Name, StoryClause};

const USUAL_INTERVAL: Millis = 7 * DAY;

impl Compiler<'_> {
    pub(super) fn compile_stories(&mut self) {
        let mut names = Namespace::default();
        for block in self.files.iter().flat_map(|file| &file.stories) {
            if names.declare(&block.name, (), self.sources, self.problems).is_ok()
                && let Some(parameters) =
                    parameters(&self.model, &block.parameters, MAX_PARAMETERS, self.problems)
            {
                let story = Checker::with(&self.model, self.problems, &parameters).story(block);
                self.model.stories.extend(story);
            }
        }
    }
}

impl Checker<'_> {
    fn story(&mut self, block: &Block) -> Option<Story> {
        let Name { text: name, span } = block.name.clone();
        let signature = Signature { name, span, parameters: self.parameters() };
        let (mut steps, mut exceptions, mut conditions) = (None, Vec::new(), Vec::new());
        let (mut stakes, mut says, earlier) = (None, Says::default(), self.problems.len());
        let mut is_whole = block.broken_lines.is_empty();
        for (clause, span) in &block.clauses {
            if let Clause::OfStory(StoryClause::Steps(written)) = clause {
                let step = |step: &crate::syntax::testing::Step| {
                    let (follows, is_caused) = (step.follows, step.is_caused);
                    Some(StoryStep {
                        sign: self.sign(&step.pattern)?,
                        follows,
                        within: step.within.unwrap_or(USUAL_INTERVAL),
                        is_caused,
                    })
                };
                let checked: Option<Vec<_>> = written.iter().map(step).collect();
                is_whole &= checked.is_some();
                if std::mem::replace(&mut steps, checked).is_some() {
                    self.problems.error(
                        *span,
                        "a story has one sequence",
                        "begin this line with `then`",
                    );
                }
            } else if let Clause::OfStory(StoryClause::Unless(pattern)) = clause {
                exceptions.extend(self.sign(pattern));
            } else if let Clause::OfStory(StoryClause::Stakes(amount)) = clause {
                let checked = self.check_as(amount, Type::Number, "what is at stake");
                self.set_once(&mut stakes, checked, "stakes", *span);
            } else if let Clause::When(condition) = clause {
                conditions.push(self.condition(condition));
            } else if let Clause::Says(Moment::Start, wording) = clause {
                self.wording(wording, &mut says);
            } else {
                self.problems.error(*span, "this is not said of a story", "write a plain `says`");
            }
        }
        let conditions: Vec<Expr> = conditions.into_iter().collect::<Option<_>>()?;
        let when = (!conditions.is_empty()).then(|| Expr::all(conditions));
        let story =
            Story { signature, steps: steps.unwrap_or_default(), exceptions, when, stakes, says };
        if !is_whole || self.problems.len() > earlier {
            return None;
        }
        let is_named = |slot: &Slot| {
            story.steps.iter().flat_map(|step| step.sign.named()).any(|named| named == *slot)
        };
        let unnamed = (0..block.parameters.len()).find(|slot| !is_named(slot));
        match (unnamed, &story.steps[..]) {
            (_, []) if story.when.is_none() => self.problems.fail(
                span,
                "this story is about nothing",
                "add a line such as `steal(a, _) then arrest(_, a)`, or a `when`",
            ),
            (_, [] | [_]) if !story.exceptions.is_empty() => self.problems.fail(
                span,
                "there are no two steps for anything to come between",
                "add a `then`, or remove `unless`",
            ),
            (Some(slot), [_, ..]) => {
                let name = &block.parameters[slot].name;
                self.problems.fail(
                    name.span,
                    format!("no step says what `{}` is", name.text),
                    "make it an argument of one, or ask about it with `some` in a `when`",
                )
            }
            _ => Some(story),
        }
    }

    /// What can happen to each rule of some name, by the word for it. A bare name means the first.
    fn stages(&self, name: &str) -> Vec<(&'static str, Stage, Vec<Parameter>)> {
        let (model, mut stages) = (self.model, Vec::new());
        if let Some(deed) = model.deed_named(name) {
            let (done, told) = (Stage::Done(deed), ("told", Stage::Told(deed)));
            let of_deed = match deed {
                DeedName::Breach(_) => {
                    vec![("breach", done), ("offended", Stage::Offended(deed)), told]
                }
                DeedName::Tag(_) => vec![("done", done), told],
                DeedName::Action(id) if model[id].occasion.is_some() => {
                    vec![("occasion", done), told]
                }
                DeedName::Action(id) if model[id].is_mishap() => vec![("mishap", done), told],
                DeedName::Action(_) => vec![
                    ("done", done),
                    ("asked", Stage::Asked(deed)),
                    ("refused", Stage::Refused(deed)),
                    ("interrupted", Stage::Interrupted(deed)),
                    told,
                ],
            };
            let parameters = &model.deed_signature(deed).parameters;
            stages
                .extend(of_deed.into_iter().map(|(word, stage)| (word, stage, parameters.clone())));
        }
        if let Some(goal) = model.names.goals.get(name) {
            let of_goal = [
                ("achieved", Stage::Achieved(goal)),
                ("goal", Stage::Arisen(goal)),
                ("stuck", Stage::Stuck(goal)),
            ];
            stages.extend(of_goal.map(|(word, stage)| (word, stage, model[goal].given().to_vec())));
        }
        stages
    }

    fn sign(&mut self, pattern: &Pattern) -> Option<Sign> {
        let (model, Pattern { stage: word, name, args, by, to, limits }) = (self.model, pattern);
        if let Some((_, moment)) = limits.first() {
            return self.problems.fail(
                moment.span,
                "a story can come at any time",
                "write `within`, or ask about `time` in a `when`",
            );
        }
        let stages = self.stages(&name.text);
        if stages.is_empty() {
            return self.unknown(
                "action, mishap, norm, goal or tag",
                name,
                model.deed_names().chain(model.names.goals.names()),
            );
        }
        let Some((_, stage, parameters)) =
            stages.iter().find(|(known, ..)| word.as_ref().is_none_or(|word| word.text == *known))
        else {
            let word = word.as_ref()?;
            let message = format!("`{}` is not said of `{}` in a story", word.text, name.text);
            self.problems.push(Problem::unknown(
                word.span,
                message,
                &word.text,
                stages.iter().map(|stage| stage.0),
                "",
            ));
            return None;
        };
        if let Some(extra) = args.get(parameters.len()) {
            let names: Vec<&str> = parameters.iter().map(|parameter| &*parameter.name).collect();
            return self.problems.fail(
                extra.span,
                "this is one argument too many",
                format!("it is `{}({})`", name.text, names.join(", ")),
            );
        }
        if let Some(to) = to.as_ref().filter(|_| {
            !matches!(
                stage,
                Stage::Asked(_) | Stage::Refused(_) | Stage::Told(_) | Stage::Offended(_)
            )
        }) {
            return self.problems.fail(
                to.span,
                "this is aimed at nobody",
                "`to` goes with `asked`, `refused`, `told` or `offended`",
            );
        }
        let slots: Vec<_> = args
            .iter()
            .zip(parameters)
            .map(|(arg, parameter)| self.taker(Some(arg), parameter.kind))
            .collect();
        let [by, to] = [by, to].map(|who| self.taker(who.as_ref(), model.core.agent));
        Some(Sign {
            stage: *stage,
            slots: slots.into_iter().collect::<Option<_>>()?,
            by: by?,
            to: to?,
        })
    }

    /// The parameter that takes a thing of some kind, or none for `_`.
    fn taker(&mut self, name: Option<&Name>, kind: KindId) -> Option<Option<Slot>> {
        let Some(name) = name.filter(|name| name.text != "_") else { return Some(None) };
        let slot = self.parameter_slot(name)?;
        if !self.model.overlap(self.variables[slot].1.kind()?, kind) {
            let hint = format!("this takes {}", self.model.describe(Type::Thing(kind)));
            return self.problems.fail(
                name.span,
                format!("`{}` could never stand here", name.text),
                hint,
            );
        }
        Some(Some(slot))
    }
}
