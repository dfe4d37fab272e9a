//! Chooses values for open variables.

use smallvec::smallvec;

use super::shortlist::{Offered, Vacancy};
use super::{
    AgendaItem, Alternative, Backtrack, Choice, Conjunction, Frame, Progress, Search, Want,
};
use crate::logic::{Source, Unbound};
use crate::model::*;
use crate::planner::fingerprint::fingerprint;
use crate::planner::outcome::{Direction, Topic};
use crate::planner::{Snag, Work};

impl<'a> Search<'a> {
    /// Works on a need that has open variables: things that meet it as they are, and then
    /// anything that would make something meet it.
    pub(super) fn bind(&mut self, want: Want<'a>, conjunction: Conjunction<'a>) -> Progress {
        if want.condition.op == Op::Any {
            return self.achieve(want);
        }
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        let (mut bindings, slots) = self.variables.load(want.frame);
        let open = self.variables.unbound(want.frame, want.condition.free & slots);
        let first = self.choices.len();
        let work = conjunction.needs.work();
        let offered = self.offer_shortlist(Vacancy {
            frame: want.frame,
            open: &open,
            need: Some((want.condition, conjunction)),
            work,
        });

        let plain = want.condition.op != Op::Not && self.offer_for_fact(want, &mut bindings, slots);
        let plain = plain || self.offer_deliveries(want, conjunction.needs, &mut bindings, slots);
        if !plain && catalog.can_achieve(model, want.condition, true) {
            let alternative = Alternative::Enumerate {
                frame: want.frame,
                variable: open[0],
                work,
                cause: Some(want.cause),
            };
            self.choices
                .push(Choice { last_resort: offered == Offered::Ideal, ..alternative.into() });
        } else if !matches!(Source::of(want.condition, open[0].0, slots), Source::Equal(_)) {
            let set_attribute = want.condition.args.iter().find_map(|arg| match arg.op {
                Op::Attribute(attribute) if plain => Some(attribute),
                _ => None,
            });
            for &(slot, _) in &open {
                self.offer_creators(want.frame.cell(slot), set_attribute, Some(want.cause));
            }
        }
        match self.choices.len() == first && offered != Offered::AllRefused {
            true => self.dead_end(want.cause),
            false => self.open_choices(first),
        }
    }

    pub(super) fn enumerate(
        &mut self,
        frame: Frame,
        variable: Unbound,
        work: Option<Work>,
        cause: Option<u32>,
    ) -> Progress {
        let first = self.choices.len();
        let offered = self.offer_shortlist(Vacancy { frame, open: &[variable], need: None, work });
        self.offer_creators(frame.cell(variable.0), None, cause);
        match cause {
            _ if self.choices.len() > first => self.open_choices(first),
            _ if offered == Offered::NothingToOffer => {
                self.snagged(cause, Snag::NoneOfKind(variable.1))
            }
            Some(cause) => self.dead_end(cause),
            None => Err(Backtrack::DeadEnd),
        }
    }

    /// Offers what would create a thing for an open cell. It skips work that sets `set_attribute`
    /// as it creates, since that has already been offered for the attribute.
    pub(super) fn offer_creators(
        &mut self,
        cell: u32,
        set_attribute: Option<AttributeId>,
        cause: Option<u32>,
    ) {
        let (model, catalog) = (self.situation.model, self.situation.catalog);
        let Some(kind) = self.variables.open_kind(cell) else { return };
        let setters = set_attribute
            .map_or(&[][..], |attribute| catalog.achievers(Topic::Attribute(attribute)));
        let first = self.choices.len();
        for achiever in catalog.achievers(Topic::Existence) {
            let new = &achiever.outcome.terms[0];
            if achiever.outcome.direction == Direction::Up
                && new.kind().is_some_and(|new| model.is_a(new, kind))
                && achiever.work.is_open_to(model, self.situation.agent.kind())
                && !setters
                    .iter()
                    .any(|other| other.work == achiever.work && other.outcome.terms[0] == *new)
            {
                let parent = cause.unwrap_or_else(|| self.add_cause(super::Cause::default()));
                match self.pursue(parent, fingerprint((Topic::Existence, kind))) {
                    Some(cause) => self.choices.push(
                        Alternative::Use {
                            achiever,
                            terms: smallvec![Some(cell)],
                            then: None,
                            cause: Some(cause),
                        }
                        .into(),
                    ),
                    None => self.is_incomplete = true,
                }
            }
        }
        self.order_equal_work(first);
    }

    pub(super) fn bind_created(&mut self, cell: u32, first: u32) -> Progress {
        let model = self.situation.model;
        let kind = self.variables.open_kind(cell);
        let made = self
            .state
            .imagined_since(first)
            .filter(|new| kind.is_some_and(|kind| model.is_a(new.kind(), kind)))
            .last();
        if made.is_some_and(|made| self.variables.bind(model, cell, made.into()).is_ok()) {
            return Ok(());
        }
        self.is_incomplete = true;
        Err(Backtrack::DeadEnd)
    }

    /// Comes back to `item` once the first open variable among `slots` has a value.
    pub(super) fn bind_then_retry(
        &mut self,
        item: AgendaItem<'a>,
        frame: Frame,
        slots: Slots,
        cause: Option<u32>,
    ) -> Progress {
        let variable = *self.variables.unbound(frame, slots).first().ok_or(Backtrack::DeadEnd)?;
        self.push(item);
        let work = if let AgendaItem::TakeStep { work, .. } = item { Some(work) } else { None };
        self.enumerate(frame, variable, work, cause)
    }
}
