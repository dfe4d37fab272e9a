//! Notices when the player keeps a norm. For anyone else, only a breach is a happening.

use super::Choice;
use crate::model::*;
use crate::sim::{RecordKind, Town};

impl Town {
    pub(in crate::sim) fn note_kept(&mut self, norm: NormId, bound: &[Value], cause: u64) {
        if bound[0].entity().is_some_and(|own| self.is_played(own)) {
            self.record(RecordKind::Kept(norm), bound, [cause]);
        }
    }

    /// An action has begun that is the manner which some norm asks for.
    pub(in crate::sim) fn note_manners(
        &mut self,
        action: ActionId,
        args: &[Value],
        cause: u64,
    ) -> Option<()> {
        let (model, agent) =
            (self.model.clone(), args[0].entity().filter(|&own| self.is_played(own))?);
        for (index, norm) in
            model.norms.iter().enumerate().filter(|own| own.1.timing == Timing::Instead)
        {
            let Some(call) = norm.requires.as_ref().filter(|own| own.task == Task::Action(action))
            else {
                continue;
            };
            let count = norm.signature.parameters.len();
            let slots =
                call.args.iter().map(|own| own.slot().filter(|&slot| slot < count)).collect();
            let bound =
                Upon { action, slots }.bind(args, smallvec::smallvec![Value::NOTHING; count]);
            let (truth, id) = (self.world.evaluator(self.now), NormId::new(index));
            let applies = |own: &Values| {
                self.fits(&norm.signature, own) && truth.holds(&norm.when, &mut own[..].into())
            };
            if let Some(bound) =
                bound.filter(applies).filter(|_| norm.judges_anyone || truth.keeps(agent, id))
            {
                self.note_kept(id, &bound, cause);
            }
        }
        Some(())
    }

    /// The norms that forbid the player some choice.
    pub fn temptations(&self, choices: &[Choice]) -> Vec<(NormId, Values)> {
        let deeds =
            choices.iter().filter(|own| own.verb != Verb::Decline).flat_map(|own| &own.deed);
        let norms = deeds.flat_map(|(action, args)| self.binding_norms(*action, args));
        let mut found: Vec<_> = norms
            .filter(|own| self.model[own.0].timing == Timing::Never && self.is_played(own.1))
            .map(|own| (own.0, own.2))
            .collect();
        found.sort_by_key(|own| own.0);
        found.dedup_by_key(|own| own.0);
        found
    }

    /// A norm that forbids is kept once a chance to break it has passed untaken.
    pub(super) fn weigh_temptations(&mut self, choice: &Choice, cause: u64) -> Option<()> {
        let model = self.model.clone();
        model.norms.iter().any(|own| own.timing == Timing::Never).then_some(())?;
        let names = |norms: Vec<(NormId, Values)>| -> Vec<String> {
            norms.iter().map(|own| model[own.0].signature.name.clone()).collect()
        };
        let (offered, taken) = (
            names(self.temptations(&self.choices(&[]))),
            names(self.temptations(std::slice::from_ref(choice))),
        );
        let player = self.player.as_mut()?;
        let (agent, resisted) =
            (player.agent, offered.iter().filter(|own| !taken.contains(own)).cloned().collect());
        for name in std::mem::replace(&mut player.tempted, resisted)
            .iter()
            .filter(|own| !offered.contains(own))
        {
            let index = model.norms.iter().position(|own| own.signature.name == *name);
            index
                .into_iter()
                .for_each(|own| self.note_kept(NormId::new(own), &[agent.into()], cause));
        }
        Some(())
    }
}
