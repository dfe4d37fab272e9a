//! Compiles spots, and the clauses by which actions ask for them.

use std::f32::consts::TAU;

use super::Compiler;
use super::checker::Checker;
use super::looks::{Owner, lines_of_kind};
use crate::base::{Number, Problem, Reported, Span};
use crate::model::*;
use crate::syntax::tree::{self, Arrangement, LookClause, Name};

impl Compiler<'_> {
    /// Each spot of a kind gives a relation, which the run keeps true.
    pub(super) fn declare_spot_relations(&mut self, kinds: &[&tree::Kind]) {
        for (line, _) in kinds.iter().flat_map(|kind| lines_of_kind(kind)) {
            let LookClause::Spots(given) = line else { continue };
            let (model, span) = (&mut self.model, given.name.span);
            let name = Name { text: format!("at_{}", given.name.text), span };
            if model.names.predicates.get(&name.text).is_some() {
                continue;
            }
            let id = RelationId::new(model.relations.len());
            _ = model.names.predicates.declare(
                &name,
                Predicate::Relation(id),
                self.sources,
                self.problems,
            );
            let parameters = [("who", model.core.agent), ("thing", model.core.thing)]
                .map(|(name, kind)| Parameter { name: name.to_owned(), kind });
            model.relations.push(Relation {
                signature: Signature { name: name.text, span, parameters: parameters.into() },
                mutual: false,
                is_secret: false,
                is_news: false,
                is_told: false,
                is_public: false,
                forgotten_after: None,
                means: Says::default(),
                tie: None,
            });
            let spots = model.spots.iter_mut().filter(|spot| spot.text == given.name.text);
            spots.for_each(|spot| spot.relation = Some(id));
        }
    }
}

impl Checker<'_> {
    /// A whole number from 1 up to `most`. One that is left out is 1.
    pub fn few(&mut self, given: Option<(Number, Span)>, most: u32, line: Span) -> Option<u32> {
        let (number, span) = given.unwrap_or((Number::ONE, line));
        let whole = number.as_whole().and_then(|whole| u32::try_from(whole).ok());
        whole.filter(|whole| (1..=most).contains(whole)).or_else(|| {
            let hint = format!("give a whole number from 1 to {most}");
            self.problems.fail(span, "this is not a count that fits here", hint)
        })
    }

    pub fn spot_named(&mut self, name: &Name) -> Option<SpotId> {
        let known = self.model.spots.iter().map(|spot| &*spot.text);
        let found = known.clone().position(|spot| spot == name.text).map(SpotId::new);
        found.or_else(|| self.unknown("spot", name, known))
    }

    pub fn spot_among(&mut self, look: &Look, name: &Name) -> Option<SpotId> {
        let (model, id) = (self.model, self.spot_named(name)?);
        look.spots_called(id).next().map(|_| id).or_else(|| {
            let known = look.spots.iter().map(|spot| &*model[spot.name].text);
            let message = format!("this has no spot called `{}`", name.text);
            let advice = "add a `spot` line to its kind";
            model.names.report(&name.text, self.problems, || {
                Problem::unknown(name.span, message, &name.text, known, advice)
            })
        })
    }

    pub fn spots(
        &mut self,
        given: &tree::Spots,
        span: Span,
        owner: Owner,
    ) -> Result<Vec<Spot>, Reported> {
        let name = self.spot_named(&given.name).ok_or(Reported)?;
        let count = self.few(given.count, MOST_SPOTS, span).ok_or(Reported)?;
        let offsets: Vec<[f32; 2]> = match given.arrangement {
            Arrangement::Ring(radius) => {
                let [radius] = self.measures([radius], span).ok_or(Reported)?;
                let angles = (0..count).map(|step| step as f32 * TAU / count as f32);
                angles.map(|angle| [angle.sin() * radius, angle.cos() * radius]).collect()
            }
            Arrangement::Row(from, to) => {
                let from = self.measures(from, span).ok_or(Reported)?;
                let to = self.measures(to, span).ok_or(Reported)?;
                let shares = (0..count).map(|step| step as f32 / (count - 1).max(1) as f32);
                shares
                    .map(|share| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share))
                    .collect()
            }
        };
        if offsets.first() == offsets.get(1) {
            let hint = "give a radius above 0, or two different ends";
            self.problems.reject(span, "these spots are all in one place", hint)?;
        }
        let posture =
            given.posture.as_ref().map(|call| self.shown(call).ok_or(Reported)).transpose()?;
        if given.keeper.is_some() && owner == Owner::Prop {
            let hint = "put this spot in the kind of the thing or the place";
            self.problems.reject(span, "a prop's spot is for anyone", hint)?;
        }
        let keeper = given.keeper.as_ref().map(|keeper| self.keeper(keeper)).transpose()?;
        let spot = |offset @ [right, forward]: [f32; 2]| {
            let inwards = if offset == [0.0; 2] { 0.0 } else { (-right).atan2(-forward) };
            let facing = given.facing.map(|degrees| (degrees.to_f64() % 360.0).to_radians() as f32);
            Spot {
                name,
                offset,
                facing: facing.unwrap_or(inwards),
                posture: posture.clone(),
                keeper: keeper.clone(),
            }
        };
        Ok(offsets.into_iter().map(spot).collect())
    }

    fn keeper(&mut self, given: &tree::Keeper) -> Result<(KindId, Expr), Reported> {
        let kind = self.model.names.kind(&given.kind, self.problems).ok_or(Reported)?;
        if !self.model.is_a(kind, self.model.core.agent) {
            self.problems.reject(
                given.kind.span,
                "only an agent takes a spot",
                "name a kind of `Agent`",
            )?;
        }
        let name = given.variable.as_ref().map(|name| name.text.clone());
        self.variables.push((name.unwrap_or_default(), Type::Thing(kind)));
        let filter = self.look_condition(given.filter.as_ref());
        self.variables.pop();
        Ok((kind, filter?.unwrap_or_else(|| Expr::all([]))))
    }

    pub fn spot_wish(
        &mut self,
        action: &mut Action,
        given: &tree::SpotWish,
        span: Span,
    ) -> Option<()> {
        let (model, slot) = (self.model, self.role_named(action, given.who.as_ref())?);
        let host = match &given.host {
            Some(host) => Some(self.thing(host, "what has the spot")?),
            None => None,
        };
        let kind = host.as_ref().and_then(|host| host.ty.kind());
        let spot = match (&given.spot, kind) {
            (None, _) => None,
            (Some(name), Some(kind)) if given.is_needed || !model.is_a(kind, model.core.place) => {
                Some(self.spot_among(&model[kind].look, name)?)
            }
            (Some(name), _) => Some(self.spot_named(name)?),
        };
        if let Some(host) = host.as_ref().filter(|_| given.is_needed) {
            if action.travel.is_some() || action.crosses {
                return self.problems.fail(
                    span,
                    "nobody travels at a spot",
                    "make it two steps of an event",
                );
            }
            if action.spots.iter().any(|wish| wish.slot == slot && wish.is_needed) {
                return self.problems.fail(
                    span,
                    "one body cannot be at two spots",
                    "keep one of the two",
                );
            }
            let is_there = Expr::test(Op::At, vec![self.variable(slot), host.clone()]);
            if action.needs.iter().all(|need| !need.condition.conjuncts().contains(&is_there)) {
                action.needs.push(Need::new(is_there, span));
            }
        }
        action.spots.push(SpotWish { slot, spot, host, is_needed: given.is_needed });
        Some(())
    }

    /// Adds the spots that an action's motions prefer, after its own.
    pub fn finish_spot_wishes(&self, action: &mut Action) {
        for Showing { slot, motion, .. } in &action.shows {
            let wish = |&spot| SpotWish { slot: *slot, spot, host: None, is_needed: false };
            action.spots.extend(self.model[*motion].spots.iter().map(wish));
        }
        action.spots.sort_by_key(|wish| !wish.is_needed);
    }

    pub fn emotion(
        &mut self,
        who: Option<&Name>,
        mood: Mood,
        given: Option<&tree::Expr>,
        span: Span,
    ) -> Option<Emotion> {
        let slot = who.map_or(Some(0), |name| self.thing_variable(name))?;
        let kind = self.variables.get(slot).and_then(|(_, ty)| ty.kind());
        if kind.is_none_or(|kind| !self.model.overlap(kind, self.model.core.agent)) {
            return self.problems.fail(
                span,
                "only an agent has moods",
                "begin this line with the name of one",
            );
        }
        Some(Emotion { slot, mood, condition: self.look_condition(given).ok()? })
    }
}
