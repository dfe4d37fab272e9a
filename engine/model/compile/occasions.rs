//! Compiles what an occasion has beyond the mishap that starts it: its times and its roles.

use super::Compiler;
use super::checker::Checker;
use crate::base::{DAY, Millis, WEEKDAYS};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Node, OccasionClause};

impl Compiler<'_> {
    pub(super) fn compile_occasions(&mut self) {
        for block in self.files.iter().flat_map(|file| &file.occasions) {
            let (names, name) = (&self.model.names, &block.name.text);
            let (Some(Task::Action(id)), Some(Predicate::Relation(relation))) =
                (names.tasks.get(name), names.predicates.get(name))
            else {
                continue;
            };
            let occasion =
                Checker::with(&self.model, self.problems, &self.model[id].signature.parameters)
                    .occasion(relation, block);
            self.model.actions[id.index()].occasion = Some(occasion);
            self.model.relations[relation.index()].is_public = true;
        }
    }
}

impl Checker<'_> {
    fn occasion(&mut self, relation: RelationId, block: &Block) -> Occasion {
        let (mut calendar, mut roles, mut lasts) = (Vec::new(), Vec::new(), None);
        for (clause, span) in &block.clauses {
            // The other lines are those of the mishap that starts it.
            let Clause::OfOccasion(clause) = clause else { continue };
            match clause {
                OccasionClause::Calendar(period, clock) => {
                    calendar.extend(self.period(period).map(|(period, day)| (period, day + clock)))
                }
                OccasionClause::Lasts(duration) => {
                    let duration = self.fixed_duration(duration).or(Some(1));
                    self.set_once(&mut lasts, duration, "lasts", *span);
                }
                OccasionClause::Role(player, filter, call) => {
                    let count = self.variables.len();
                    roles.extend(self.casting(player, filter.as_ref(), call));
                    self.variables.truncate(count);
                }
            }
        }
        if lasts.is_none() && block.broken_lines.is_empty() {
            self.problems.error(
                block.name.span,
                format!("`{}` never ends", block.name.text),
                "add a line such as `lasts 3 hours`",
            );
        }
        Occasion { relation, lasts: lasts.unwrap_or(1), calendar, roles }
    }

    /// A period, and how far into it the day falls.
    fn period(&mut self, given: &tree::Expr) -> Option<(Millis, Millis)> {
        let Node::Name(name) = &given.node else {
            let whole = Some(self.fixed_duration(given)?).filter(|period| period % DAY == 0);
            return whole.map(|period| (period, 0)).or_else(|| {
                self.problems.fail(
                    given.span,
                    "this is not a number of days",
                    "write it like `every 28 days at 10:00`",
                )
            });
        };
        match WEEKDAYS.iter().position(|&day| day == name.text) {
            Some(day) => Some((7 * DAY, day as Millis * DAY)),
            None if name.text == "day" => Some((DAY, 0)),
            None => self.unknown("day", name, WEEKDAYS),
        }
    }

    fn casting(
        &mut self,
        player: &tree::Parameter,
        filter: Option<&tree::Expr>,
        call: &tree::Call,
    ) -> Option<Casting> {
        let kind = self.model.names.kind(&player.kind, self.problems)?;
        let player = self.bind(&player.name, kind)?;
        let filter = filter.map_or(Some(Expr::all([])), |filter| self.condition(filter));
        let goal = self.model.names.goal(&call.name, self.problems)?;
        let args = self.arguments_of(call, &self.model[goal].signature, false)?;
        if args[0].slot() != Some(player.slot) {
            return self.problems.fail(
                call.span,
                "this goal is someone else's",
                format!("put `{}` first", player.name),
            );
        }
        Some(Casting { player, filter: filter?, goal, args })
    }
}
