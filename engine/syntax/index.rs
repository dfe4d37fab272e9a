//! Every name in a file, with what it declares or may refer to. It needs no model, so it is there
//! even while the file has errors.

use pest::Token;

use super::Rule;
use super::reader::Pair;
use crate::base::{FileId, Span, canonical_tag, composed};

/// A set of namespaces. Where a name could be in several, the lowest bit wins.
pub type Spaces = u16;

pub mod space {
    pub const LOCAL: u16 = 1;
    pub const THING: u16 = 1 << 1;
    pub const KIND: u16 = 1 << 2;
    pub const GOAL: u16 = 1 << 3;
    pub const TASK: u16 = 1 << 4;
    pub const WORD: u16 = 1 << 5;
    pub const ATTRIBUTE: u16 = 1 << 6;
    pub const PREDICATE: u16 = 1 << 7;
    pub const AFFORDANCE: u16 = 1 << 8;
    pub const NORM: u16 = 1 << 9;
    pub const MOTION: u16 = 1 << 10;
    pub const BODY: u16 = 1 << 11;
    pub const PART: u16 = 1 << 12;
    pub const PROP: u16 = 1 << 13;
    /// What a scene or a script can name.
    pub const OUTSIDE: u16 = THING | KIND | GOAL | TASK | WORD | ATTRIBUTE | PREDICATE | AFFORDANCE;
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub text: String,
    pub span: Span,
    pub spaces: Spaces,
    /// What it is declared as, such as `action` or `attribute`, unless it is only used.
    pub declares: Option<&'static str>,
    /// The position of its declaration in the index.
    pub within: usize,
    /// A variable's kind, or a kind's parent.
    pub kind: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub mentions: Vec<Mention>,
    /// Each declaration as a whole.
    pub declarations: Vec<Span>,
    /// Each thing that is put into words, by its first line, and the languages that it has.
    pub wordings: Vec<(Span, Vec<String>)>,
}

/// The namespaces of a name, and what it is declared as, if this declares it. `around` has the three
/// rules that enclose it, innermost first. `nth` is its position among the names of the innermost.
fn classify(around: [Rule; 3], nth: usize, has_arguments: bool) -> (Spaces, Option<&'static str>) {
    use Rule::*;
    use space::*;
    let declared = match (around, nth) {
        ([affordance, ..], _) => (AFFORDANCE, "affordance"),
        ([relation, ..], _) => (PREDICATE, "relation"),
        ([definition, ..], _) => (PREDICATE, "define"),
        ([things, ..], _) => (PREDICATE, "thing"),
        ([group_head, ..], 0) => (PREDICATE, "group"),
        ([descriptor, layer, _], _) => (ATTRIBUTE, "layer"),
        ([dimension, ..], _) => (ATTRIBUTE, "dimension"),
        ([attribute, ..], 0) => (ATTRIBUTE, "attribute"),
        ([descriptor | choice_type, ..], _) => (WORD, "value"),
        ([parameter, ..], 0) | ([seeks, ..], 1) => (LOCAL, "variable"),
        ([method_head, quiz, _], _) => (NORM, "question"),
        ([method_head, ..], _) => (LOCAL, "method"),
        ([body_head, phase, _], _) => (LOCAL, "phase"),
        ([kind_head, ..], 0) => (KIND, "kind"),
        ([body_head, body, _], _) => (BODY, "body"),
        ([body_head, prop, _], _) => (PROP, "prop"),
        ([part, ..], _) => (PART, "part"),
        ([head, goal, _], _) => (GOAL, "goal"),
        ([head, action, _], _) => (TASK, "action"),
        ([head, conversation, _], _) => (TASK, "conversation"),
        ([reply, ..], _) => (TASK, "choice"),
        ([deed_tag, ..], _) => (TASK, "tag"),
        ([head, story, _], _) => (NORM, "story"),
        ([menu, ..], 1) => (LOCAL, "menu"),
        ([trusts, ..], _) => (LOCAL, "variable"),
        ([head, event, _], _) => (TASK, "event"),
        ([head, mishap, _], _) => (TASK, "mishap"),
        ([outcome_head, ..], _) => (TASK, "outcome"),
        ([head, occasion, _], _) => (TASK | PREDICATE, "occasion"),
        ([head, norm, _], _) => (NORM, "norm"),
        ([head, motion, _], _) => (MOTION, "motion"),
        _ => (0, ""),
    };
    let used = match (around, nth) {
        _ if declared.0 != 0 => return (declared.0, Some(declared.1)),
        ([body_head, rewording, _], _) => GOAL | TASK | NORM,
        ([offer | affords, ..], _) | ([seeks, ..], 0) => AFFORDANCE,
        (
            [
                parameter | kind_head | body_head | attribute | optional_type | holds | creates
                | is_kind | seeks | keeper,
                ..,
            ],
            _,
        ) => KIND,
        (
            [starting_value | secret | news | forget | tendency | setting | operand | deed, ..],
            _,
        )
        | ([stance, ..], 0) => ATTRIBUTE,
        ([stance, ..], _) => WORD,
        ([has_body, ..], _) => BODY,
        ([in_part | part_choice | prefers, ..], _) => PART,
        ([only_for | among | judged_by, ..], _) => KIND | PREDICATE,
        ([weighs, ..], _) | ([call, role, _], _) => GOAL,
        ([group_head | things_kind, ..], _) => KIND,
        ([call, during, _], _) => PREDICATE,
        ([call, due, _], _) => TASK | PREDICATE,
        ([reference, cue, _], _) => TASK,
        ([only_within, ..], _) => TASK | GOAL,
        ([call, remembers | upon_stir, _], _) => TASK | NORM,
        ([call | crossed_by | goes_by, ..], _) => TASK,
        ([utterance | menu | back_to | upon_stir, ..], _) => LOCAL,
        ([gait, ..], _) | ([reference, shows | posture | answer, _], _) => MOTION,
        ([option | furnished, ..], _) => PROP,
        ([pattern, ..], _) => GOAL | TASK | NORM | PREDICATE | ATTRIBUTE,
        ([by_whom | to_whom, ..], _) => THING | KIND | PREDICATE,
        ([reference, ..], _) if has_arguments => PREDICATE,
        ([reference, ..], _) => LOCAL | WORD | ATTRIBUTE | PREDICATE,
        ([for_any | faces | stands | repeats | partner | shows | speaks, ..], _)
        | ([needs_spot | prefers_spot | emotes | answer, ..], _)
        | ([grips, ..], 0)
        | ([reaches, ..], 1) => LOCAL,
        _ => 0,
    };
    (used, None)
}

struct Open {
    rule: Rule,
    start: usize,
    names: usize,
    /// The wordings directly in it so far: what each is for, and its position in the index.
    said: Vec<(String, usize)>,
}

impl Index {
    pub(super) fn of(root: &Pair, file: FileId) -> Self {
        let (text, mut index, mut open) = (root.get_input(), Index::default(), Vec::<Open>::new());
        for token in root.clone().tokens() {
            match token {
                Token::Start { rule, pos } => {
                    open.push(Open { rule, start: pos.pos(), names: 0, said: Vec::new() })
                }
                Token::End { pos, .. } => {
                    let Some(closed) = open.pop() else { break };
                    let span = Span::new(file, closed.start, pos.pos());
                    match closed.rule {
                        Rule::name => index.add_name(text, span, &mut open),
                        Rule::language => index.add_wording(text, span, &mut open),
                        _ if open.len() == 1
                            && closed.start < pos.pos()
                            && closed.rule != Rule::line_end =>
                        {
                            index.declarations.push(span)
                        }
                        _ => {}
                    }
                }
            }
        }
        index
    }

    fn add_name(&mut self, text: &str, span: Span, open: &mut [Open]) {
        let around = [1, 2, 3]
            .map(|up| open.len().checked_sub(up).map_or(Rule::file, |depth| open[depth].rule));
        let Some(parent) = open.last_mut() else { return };
        let nth = parent.names;
        parent.names += 1;
        let (name, rest) = text[span.start as usize..].split_at((span.end - span.start) as usize);
        let (mut spaces, declares) = classify(around, nth, rest.trim_start().starts_with('('));
        if around[0] == Rule::pattern {
            let is_told = text[..span.start as usize].trim_end().ends_with(" told");
            spaces &= if is_told {
                space::PREDICATE | space::ATTRIBUTE | space::TASK | space::NORM
            } else {
                space::GOAL | space::TASK | space::NORM
            };
        }
        if around[0] == Rule::reference
            && open.get(1).is_some_and(|declaration| declaration.rule == Rule::test)
        {
            spaces |= if spaces == space::PREDICATE {
                space::GOAL | space::TASK
            } else {
                space::THING | space::KIND
            };
        }
        // A deed may be told as a fact is, and a norm may be `upon` either.
        let is_telling =
            |outer: &Open| matches!(outer.rule, Rule::tells | Rule::asks | Rule::arising);
        if spaces == space::PREDICATE && open.iter().any(is_telling) {
            spaces |= space::TASK | space::NORM;
        }
        if let Some(owner) = self.mentions.last_mut().filter(|_| nth > 0 && spaces == space::KIND) {
            owner.kind = Some(composed(name));
        }
        if spaces != 0 && name != "_" {
            self.mentions.push(Mention {
                text: composed(name),
                span,
                spaces,
                declares,
                within: self.declarations.len(),
                kind: None,
            });
        }
    }

    /// A turn of a conversation, or an answer, has all its languages in one clause.
    fn add_spoken(&mut self, text: &str, language: Span, open: &mut [Open]) {
        let turn = &mut open[open.len() - 2];
        if turn.said.is_empty() {
            if is_silence(text, language) {
                return;
            }
            turn.said.push((String::new(), self.wordings.len()));
            self.wordings.push((Span { start: turn.start as u32, ..language }, Vec::new()));
        }
        let tag = &text[language.start as usize..language.end as usize];
        self.wordings[turn.said[0].1].1.push(canonical_tag(tag));
    }

    /// Lines of one block that start alike are translations of each other. For `otherwise`, only
    /// those below the same need are.
    fn add_wording(&mut self, text: &str, language: Span, open: &mut [Open]) {
        let Some(clause) = open.len().checked_sub(2).map(|depth| &open[depth]) else { return };
        if open[open.len() - 1].rule == Rule::spoken || clause.rule == Rule::verdict {
            return self.add_spoken(text, language, open);
        }
        let (span, is_otherwise) =
            (Span { start: clause.start as u32, ..language }, clause.rule == Rule::otherwise);
        // Silence needs no translating, and explanations are in English.
        // The lines that an `extend` adds are judged together with the rule's own, scene by scene.
        let is_added = open.get(1).is_some_and(|declaration| declaration.rule == Rule::rewording);
        if is_added || clause.rule == Rule::meaning || is_silence(text, language) {
            return;
        }

        let tag = canonical_tag(&text[language.start as usize..language.end as usize]);
        if let Some(&(_, position)) = clause.said.first() {
            return self.wordings[position].1.push(tag);
        }
        let opening = text[clause.start..language.start as usize]
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let is_direct = matches!(open[open.len() - 3].rule, Rule::descriptor | Rule::dimension);
        let Some(block) =
            open.len().checked_sub(if is_direct { 3 } else { 4 }).map(|depth| &mut open[depth])
        else {
            return;
        };
        let follows_another = text[..span.start as usize]
            .lines()
            .rev()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'));
        let is_new_need =
            is_otherwise && !follows_another.is_some_and(|line| line.starts_with("otherwise"));
        let known = block
            .said
            .iter()
            .rfind(|(earlier, _)| *earlier == opening)
            .map(|&(_, position)| position)
            .filter(|_| !is_new_need);
        let position = known.unwrap_or_else(|| {
            block.said.push((opening, self.wordings.len()));
            self.wordings.push((span, Vec::new()));
            self.wordings.len() - 1
        });
        self.wordings[position].1.push(tag);
        open[open.len() - 2].said.push((String::new(), position));
    }
}

fn is_silence(text: &str, language: Span) -> bool {
    text[language.end as usize..].trim_start().starts_with("\"\"")
}
