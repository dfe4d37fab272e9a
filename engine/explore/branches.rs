//! A conversation's branches, as a tree.

use std::ops::Range;

use crate::base::Diagnostic;
use crate::model::*;
use crate::narrate::Narrator;
use crate::run::unknown;

#[derive(Clone, Copy, PartialEq)]
pub enum NodeKind {
    Turn,
    Menu,
    Choice,
    /// An `if`, an `else`, a way back or an end.
    Course,
}

pub struct Node {
    pub kind: NodeKind,
    pub text: String,
    /// Its conditions, and the norms that bear on it.
    pub notes: Vec<String>,
    /// Some norm is broken by it.
    pub is_a_breach: bool,
    pub children: Vec<Node>,
}

struct Mapper<'a> {
    model: &'a Model,
    narrator: Narrator<'a>,
    whole: &'a Action,
    beats: &'a [Beat],
}

fn node(kind: NodeKind, text: String, children: Vec<Node>) -> Node {
    Node { kind, text, notes: Vec::new(), is_a_breach: false, children }
}

impl Mapper<'_> {
    fn condition(&self, condition: &Expr) -> String {
        self.narrator.as_written(condition, &self.whole.signature)
    }

    fn menu_number(&self, position: usize) -> usize {
        self.beats[..=position].iter().filter(|beat| matches!(beat, Beat::Menu { .. })).count()
    }

    fn turn(&self, turn: Turn) -> Option<String> {
        let action = &self.model[turn.action];
        let line = |moment, voice| {
            self.narrator.line_as_written(action.says(moment)?, voice, &action.signature)
        };
        let spoken = line(Moment::Start, Voice::Agent).map(|words| self.narrator.quoted(&words));
        spoken
            .or_else(|| line(Moment::Label, Voice::Narrator))
            .or_else(|| line(Moment::Start, Voice::Narrator))
    }

    fn choice(&self, reply: &Reply, end: usize) -> Node {
        let action = reply.turn.action;
        let text = format!(
            "{}: {}",
            self.model[action].signature.name,
            self.turn(reply.turn).unwrap_or_default()
        );
        // Its last beat only leads on to what follows the menu.
        let mut choice = node(NodeKind::Choice, text, self.stretch(reply.leads_to + 1..end - 1));
        choice.notes.extend(reply.when.iter().map(|when| format!("when {}", self.condition(when))));
        choice.notes.extend(reply.is_once.then(|| "once".to_owned()));
        for norm in &self.model.norms {
            let is_trigger = norm.triggers.iter().any(|upon| upon.action == action);
            let verb = match norm.timing {
                _ if norm.amends.names(action) => "mends",
                _ if norm.requires.names(action) => "keeps",
                Timing::Never | Timing::Instead
                    if is_trigger && norm.when.conjuncts().is_empty() =>
                {
                    "breaks"
                }
                Timing::Never | Timing::Instead | Timing::Before if is_trigger => "may break",
                _ => continue,
            };
            choice.is_a_breach |= verb == "breaks";
            choice.notes.push(format!("{verb} {}", norm.signature.name));
        }
        choice
    }

    fn stretch(&self, Range { start: mut position, end }: Range<usize>) -> Vec<Node> {
        let mut nodes = Vec::new();
        while position < end {
            let here = position;
            position += 1;
            match &self.beats[here] {
                Beat::Turn(turn) => {
                    let speaker = &self.whole.signature.parameters[turn.speaker].name;
                    nodes.extend(self.turn(*turn).map(|words| {
                        node(NodeKind::Turn, format!("{speaker}: {words}"), Vec::new())
                    }));
                }
                Beat::Menu { replies, if_none } => {
                    let ends = replies.iter().skip(1).map(|reply| reply.leads_to).chain([*if_none]);
                    let choices =
                        replies.iter().zip(ends).map(|(reply, end)| self.choice(reply, end));
                    let speaker = replies.first().map_or("", |reply| {
                        &self.whole.signature.parameters[reply.turn.speaker].name
                    });
                    let text = format!("{speaker} chooses (menu {})", self.menu_number(here));
                    nodes.push(node(NodeKind::Menu, text, choices.collect()));
                    position = *if_none;
                }
                Beat::Unless(condition, otherwise) => {
                    let text = format!("if {}", self.condition(condition));
                    nodes.push(node(NodeKind::Course, text, self.stretch(position..otherwise - 1)));
                    position = if let Beat::Jump(after) = self.beats[otherwise - 1] {
                        after
                    } else {
                        *otherwise
                    };
                    if position > *otherwise {
                        nodes.push(node(
                            NodeKind::Course,
                            "else".to_owned(),
                            self.stretch(*otherwise..position),
                        ));
                    }
                }
                &Beat::Jump(target) => {
                    let text = match target < self.beats.len() {
                        true => format!("back to menu {}", self.menu_number(target)),
                        false => "ends".to_owned(),
                    };
                    nodes.push(node(NodeKind::Course, text, Vec::new()));
                }
            }
        }
        nodes
    }
}

pub fn branches(model: &Model, narrator: Narrator, name: &str) -> Result<Node, Diagnostic> {
    let all =
        model.actions.iter().filter_map(|whole| Some((whole, &whole.conversation.as_ref()?.beats)));
    let (whole, beats) =
        all.clone().find(|(whole, _)| whole.signature.name == name).ok_or_else(|| {
            unknown(
                "conversation",
                name,
                all.map(|(whole, _)| &*whole.signature.name),
                "declare it in the KB",
            )
        })?;
    let mapper = Mapper { model, narrator, whole, beats };
    Ok(node(NodeKind::Course, name.to_owned(), mapper.stretch(0..beats.len())))
}
