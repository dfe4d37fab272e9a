//! Things that happen with nobody meaning them: by chance, or because something else did.

use crate::base::{Problem, SECOND};
use crate::logic::{Bindings, Facts, GO_ON, STOP, Unbound};
use crate::model::*;
use crate::sim::Town;
use crate::sim::digest::Follower;
use crate::sim::schedule::Due;

/// More mishaps than this, each set off by the one before, can only be a loop.
const DEEPEST_CASCADE: usize = 64;
/// How many choices of things are gathered to draw one from, and how many are looked at.
const CHOICES: usize = 64;
const LOOKS: usize = 4_096;

impl Town {
    fn chance_mishaps(&self) -> Vec<(ActionId, Option<KindId>)> {
        let all = self.model.actions.iter().enumerate().filter(|own| own.1.about_every.is_some());
        all.map(|(id, own)| {
            (ActionId::new(id), own.signature.parameters.first().map(|first| first.kind))
        })
        .collect()
    }

    pub(in crate::sim) fn schedule_first_mishaps(&mut self, is_new: impl Fn(ActionId) -> bool) {
        for (mishap, kind) in self.chance_mishaps().into_iter().filter(|own| is_new(own.0)) {
            let things =
                kind.map_or(vec![None], |kind| self.world.entities(kind).map(Some).collect());
            things.into_iter().for_each(|thing| _ = self.schedule_mishap(mishap, thing));
        }
    }

    pub(in crate::sim) fn schedule_mishaps_of(
        &mut self,
        thing: EntityId,
        is_wanted: impl Fn(ActionId) -> bool,
    ) {
        for (mishap, kind) in self.chance_mishaps().into_iter().filter(|own| is_wanted(own.0)) {
            if kind.is_some_and(|kind| self.model.is_a(thing.kind(), kind)) {
                self.schedule_mishap(mishap, Some(thing));
            }
        }
    }

    fn schedule_mishap(&mut self, id: ActionId, thing: Option<EntityId>) -> Option<()> {
        let (mishap, bindings) =
            (&self.model[id], &mut thing.map(Value::from).into_iter().collect());
        let mean = self.world.evaluator(self.now).number(mishap.about_every.as_ref()?, bindings)?;
        let interval =
            self.dice(thing, &mishap.signature.name).interval(mean.thousandths().max(SECOND));
        self.schedule.put_on_agenda(self.now + interval.max(1), Due::Mishap(id, thing));
        Some(())
    }

    /// A mishap's moment has come. It happens if its needs hold, and either way it is due again.
    pub(in crate::sim) fn chance_mishap(&mut self, id: ActionId, thing: Option<EntityId>) {
        if thing.is_none_or(|thing| self.world.exists(thing)) {
            let mut args: Values = thing.map(Value::from).into_iter().collect();
            args.resize(self.model[id].signature.parameters.len(), Value::NOTHING);
            self.befall(id, args, None);
            self.schedule_mishap(id, thing);
        }
    }

    pub(super) fn set_off_mishaps(&mut self, action: ActionId, happened: &[Value], cause: u64) {
        for index in 0..self.digest.followers[action.index()].len() {
            if let (Follower::Action(id), upon) = &self.digest.followers[action.index()][index]
                && self.model[*id].is_mishap()
                && let Some(args) = upon.bind(
                    happened,
                    smallvec::smallvec![Value::NOTHING; self.model[*id].signature.parameters.len()],
                )
            {
                self.befall(*id, args, Some(cause));
            }
        }
    }

    /// Draws the arguments that are still nothing from among those that meet the mishap's needs.
    pub(in crate::sim) fn befall(
        &mut self,
        id: ActionId,
        args: Values,
        cause: Option<u64>,
    ) -> Option<u64> {
        let mishap = &self.model[id];
        let parameters = mishap.signature.parameters.iter().enumerate();
        let open: Vec<Unbound> = parameters
            .filter(|own| args[own.0] == Value::NOTHING)
            .map(|(slot, own)| (slot, own.kind))
            .collect();
        let needs: Vec<&Expr> = mishap
            .needs
            .iter()
            .filter(|need| !need.is_belief)
            .map(|need| &need.condition)
            .collect();
        let mut choices: Vec<Values> = Vec::new();
        let _ = self.with_truth(|truth| {
            truth.each_match(
                &needs,
                &open,
                &mut Bindings::from_slice(&args),
                &mut { LOOKS },
                &mut |bindings| {
                    let found = &bindings[..args.len()];
                    choices.extend(self.can_occur(id, found).then(|| found.into()));
                    if choices.len() < CHOICES { GO_ON } else { STOP }
                },
            )
        });
        let source = args.first().and_then(|first| first.entity());
        let drawn = self.dice(source, "mishap").below(choices.len() as u64);
        self.occur(id, choices.get(drawn as usize)?, cause)
    }

    pub(in crate::sim) fn can_occur(&self, id: ActionId, args: &[Value]) -> bool {
        let (mishap, bindings) = (&self.model[id], &mut Bindings::from_slice(args));
        self.fits(&mishap.signature, args)
            && self.with_truth(|truth| mishap.needs.iter().all(|need| truth.meets(need, bindings)))
    }

    /// Gives the happening, unless the mishap came to nothing.
    pub(in crate::sim) fn occur(
        &mut self,
        id: ActionId,
        args: &[Value],
        cause: Option<u64>,
    ) -> Option<u64> {
        if self.cascade.len() >= DEEPEST_CASCADE && !self.halted {
            let first = self.cascade.iter().rposition(|&own| own == id).unwrap_or(0);
            let names: Vec<String> = self.cascade[first..]
                .iter()
                .map(|&own| format!("`{}`", self.model[own].signature.name))
                .collect();
            let message = format!(
                "at {}, mishaps go round {} without time passing",
                self.now,
                names.join(", ")
            );
            self.halt(Problem::new(
                self.model[id].signature.span,
                message,
                "give one of them a need that it undoes itself",
            ));
        }
        (!self.halted).then_some(())?;
        self.cascade.push(id);
        let result = self.come_about(id, args, cause, None);
        self.cascade.pop();
        result.ok().map(|result| result.record)
    }
}
