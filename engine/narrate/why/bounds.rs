//! The bounds on work that have left something out of a decision.

use std::mem::discriminant;

use super::{Answer, Version};
use crate::narrate::capitalised;
use crate::sim::tracing::{About, Bound, HeldTie, Note, Omission, Thought};

pub(super) fn describe_omission(omission: &Omission, version: &Version, who: &str) -> String {
    let narrator = version.narrator();
    match omission {
        Omission::Forgotten { about, value, room } => {
            let what = match about {
                About::Fact(fact) => format!("that {}", narrator.fact_phrase(fact, *value)),
                &About::Contents(holder, _) => {
                    format!("what {} has run out of", narrator.noun(holder))
                }
            };
            format!("{who} forgets {what}, for want of room: {who} has a memory of {room}.")
        }
        Omission::WhoKnows { fact, value, room } => format!(
            "{who} forgets who else has it that {}, for want of room: {who} has a memory of {room}.",
            narrator.fact_phrase(fact, *value)
        ),
        Omission::Faded(deed) => {
            let things: Vec<_> = deed
                .args
                .iter()
                .filter_map(|arg| arg.entity())
                .map(|thing| narrator.noun(thing))
                .collect();
            format!(
                "{who} forgets {}, for want of room; `remembers` sets how many deeds are kept.",
                narrator.deed_in_words(deed.name, &things)
            )
        }
        &Omission::Untied(HeldTie { relation, other, value }) => format!(
            "The {} of {who} for {}, which was {value}, goes back to the usual, for want of room; `at most` sets how many ties are kept.",
            crate::narrate::spaced(&version.model()[relation].signature.name),
            narrator.noun(other)
        ),
        Omission::Untold { fact, value, teller, told } => format!(
            "{} tells {who} {told} pieces of news, and leaves it for next time that {}.",
            narrator.noun(*teller),
            narrator.fact_phrase(fact, *value)
        ),
    }
}

fn describe(bound: &Bound, version: &Version, note: &Note, who: &str) -> String {
    let aim = version.narrator().aim(&note.rule, &note.args);
    match bound {
        Bound::Judges(judges) => format!(
            "The whole crowd had lately judged such a breach there, so only the {judges} nearest judged this one."
        ),
        Bound::Room(omission) => describe_omission(omission, version, who),
        Bound::Places { person, tried } => format!(
            "{who} stopped looking for {} after {tried} places, and leaves the rest for the next try.",
            version.narrator().noun(*person)
        ),
        Bound::Nodes(nodes) => {
            format!("{who} stopped looking for a way to {aim} after {nodes} steps of search.")
        }
        Bound::Schemes(nodes) => format!(
            "{who} stopped looking for a way to {aim} through others after {nodes} steps of search, with some people or things untried."
        ),
        Bound::SchemingPause(until) => format!(
            "{who} has lately looked in vain for a way to {aim} through others, and does not look again before {until}."
        ),
        Bound::Venues(count) => format!(
            "{who} weighed {aim} at the nearest open venues only, {count} in all; `considers` sets how many."
        ),
        Bound::Targets { taken: 0, left_out } => format!(
            "{aim} could arise for {left_out} more things, which wait until {who} has none as good."
        ),
        Bound::Targets { taken, left_out } => format!(
            "{who} took on {aim} for the best {taken} things, and left {left_out} for later."
        ),
        Bound::Backlog(count) => format!(
            "{aim} was one of {count} goals that {who} had put by, and weighed again only after news or from time to time."
        ),
        Bound::Ageing(points) => {
            format!("{aim} has gained {points} points by waiting, which is the most that it can.")
        }
        Bound::Candidates(kind) => {
            let kind = crate::narrate::spaced(&version.model()[*kind].name);
            format!("For {aim}, {who} weighed only the most promising few, and not every {kind}.")
        }
        Bound::CheaperPlans => {
            format!("{who} found a way to {aim}, and did not try every other for a cheaper one.")
        }
        Bound::Trimming => format!("The plan for {aim} was too long to check for needless steps."),
        Bound::StepsInView(steps) => {
            format!("{who} checks only the next {steps} steps of the plan for {aim}.")
        }
        Bound::Setbacks(until) => {
            format!("So much has gone wrong with {aim} that {who} leaves it alone until {until}.")
        }
    }
}

impl Answer<'_> {
    /// The last time that each sort of bound bit on an entry, or on its rule as a whole.
    pub(super) fn bounds(&mut self, entry: u32, rule: &str) {
        let mut told = Vec::new();
        for (version, note) in self.inquiry.notes.iter().rev() {
            if let Thought::Bounded(bound) = &note.thought
                && (note.entry == entry || note.entry == 0)
                && note.rule.name == rule
                && !told.contains(&discriminant(bound))
            {
                told.push(discriminant(bound));
                let text = describe(bound, version, note, &self.who);
                if self.points.iter().all(|point| point.text != capitalised(&text)) {
                    self.say("bound", note.time, text, version.position(note.rule.span));
                }
            }
        }
    }
}
