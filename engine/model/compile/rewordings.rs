//! Folds each `extend action`, `extend goal` and the like into the rule that it adds to.

#![expect(clippy::wildcard_enum_match_arm, reason = "other clauses are only moved, not read")]

use crate::base::{Problem, Problems};
use crate::syntax::tree::{ActionClause, Block, Clause, EventClause, File, Moment, NormClause};

pub fn fold_rewordings(files: &mut [File], incomplete: bool, problems: &mut Problems) {
    let all: Vec<_> =
        files.iter_mut().flat_map(|file| std::mem::take(&mut file.rewordings)).collect();
    for (sort, extension) in all {
        let name = &extension.name;
        let is_damaged = incomplete || files.iter().any(|file| file.damaged.contains(&name.text));

        let mut rules: Vec<&mut Block> =
            files.iter_mut().flat_map(|file| of_sort(file, &sort, &name.text)).collect();
        if let Some(rule) = rules.iter_mut().find(|rule| rule.name.text == name.text) {
            fold(extension, rule, &sort, problems);
        } else if !is_damaged {
            let (message, known) = (
                format!("there is no {sort} called `{}`", name.text),
                rules.iter().map(|rule| &*rule.name.text),
            );
            problems.push(Problem::unknown(
                name.span,
                message,
                &name.text,
                known,
                "`use` the file that declares it",
            ));
        }
    }
}

/// What a `sometimes` declares counts as a mishap.
fn of_sort<'f>(file: &'f mut File, sort: &str, name: &str) -> Vec<&'f mut Block> {
    let rules = match sort {
        "action" => &mut file.actions,
        "occasion" => &mut file.occasions,
        "goal" => &mut file.goals,
        "event" => &mut file.events,
        "norm" => &mut file.norms,
        "story" => &mut file.stories,
        _ => {
            let is_outcome =
                file.mishaps.iter_mut().flat_map(outcomes).any(|outcome| outcome.name.text == name);
            let mut all: Vec<_> = file.actions.iter_mut().flat_map(outcomes).collect();
            match is_outcome {
                true => all.extend(file.mishaps.iter_mut().flat_map(outcomes)),
                false => all.extend(&mut file.mishaps),
            }
            return all;
        }
    };
    rules.iter_mut().collect()
}

fn outcomes(rule: &mut Block) -> impl Iterator<Item = &mut Block> {
    rule.clauses.iter_mut().filter_map(|(clause, _)| match clause {
        Clause::OfAction(ActionClause::Sometimes { outcome, .. }) => Some(outcome),
        _ => None,
    })
}

/// A need has no name, so an `otherwise` that repeats one of the rule's shows where the next ones go.
fn fold(extension: Block, rule: &mut Block, sort: &str, problems: &mut Problems) {
    let mut anchor: Option<(String, String)> = None;
    for (clause, span) in extension.clauses {
        match &clause {
            Clause::Otherwise(wording) => {
                let key = (wording.language.text.clone(), wording.written.text.clone());
                if place_of(rule, &key).is_some() {
                    anchor = Some(key);
                } else if let Some((clauses, index)) =
                    anchor.as_ref().and_then(|anchor| place_of(rule, anchor))
                {
                    clauses.insert(index + 1, (clause, span));
                } else if rule.broken_lines.is_empty() && extension.broken_lines.is_empty() {
                    problems.error(
                        span,
                        "this does not say which need it is about",
                        "above it, repeat that need's own `otherwise` line word for word",
                    );
                    return;
                }
            }
            Clause::OfNorm(NormClause::Explain(_)) if sort != "norm" => {
                problems.error(span, "only a norm has `explain`", "write `says`")
            }
            Clause::OfNorm(_) if sort != "norm" => {
                problems.error(span, "only a norm has `called` and `advice`", "write `says`")
            }
            Clause::Says(Moment::Label | Moment::Meant, _) if sort != "action" => {
                problems.error(span, "only an action has a `label`", "write `says`")
            }
            Clause::OfAction(ActionClause::GivesWayAbove(_)) if sort != "action" => {
                let hint = "put this in an action, a conversation or an `extend action`";
                problems.error(span, "only an action has `gives way`", hint)
            }
            Clause::OfAction(ActionClause::Spot(_)) if sort != "action" => problems.error(
                span,
                "only an action is taken at a spot",
                "put this in an `extend action`",
            ),
            Clause::OfAction(ActionClause::Looks(..)) if sort != "action" && sort != "mishap" => {
                let hint = "put this in an `extend action` or an `extend mishap`";
                problems.error(span, "only an action or a mishap has `looks`", hint)
            }
            _ if sort == "event" => {
                problems.error(span, "an event is told by its steps", "extend those")
            }
            _ => rule.clauses.push((clause, span)),
        }
    }
}

type Clauses = Vec<(Clause, crate::base::Span)>;

fn place_of<'b>(rule: &'b mut Block, key: &(String, String)) -> Option<(&'b mut Clauses, usize)> {
    let (language, written) = key;
    let is_wanted = |(clause, _): &(Clause, _)| match clause {
        Clause::Otherwise(wording) => {
            wording.language.text == *language && wording.written.text == *written
        }
        _ => false,
    };
    match rule.clauses.iter().position(is_wanted) {
        Some(index) => Some((&mut rule.clauses, index)),
        None => rule.clauses.iter_mut().find_map(|(clause, _)| match clause {
            Clause::OfEvent(EventClause::Method(method)) => place_of(method, key),
            _ => None,
        }),
    }
}
