//! Reads a conversation as actions: one for the whole, and one for each turn, which has its speaker
//! first. So whatever is true of actions is true of turns.

use super::Rule;
use super::braces::{Missing, code_of_line, end_of_declaration, missing_brace};
use super::errors::words;
use super::keywords::Place;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;
use crate::base::{Problem, Span, composed};

/// Every later pass recurses over less than this.
const DEEPEST: usize = 40;
/// The clauses that look like a turn or a choice.
const WORDED: [&str; 5] = ["says", "speaks", "otherwise", "recalled", "label"];

/// One point in a conversation. Each leads to the next, unless it names another by position.
#[derive(Clone, Debug)]
pub enum Beat {
    /// The turn of this name.
    Turn(Name),
    Menu {
        replies: Vec<Reply>,
        if_none: usize,
    },
    Unless(Expr, usize),
    Jump(usize),
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// The beat that is its turn.
    pub leads_to: usize,
    pub when: Option<Expr>,
    pub priority: Option<Expr>,
    pub is_once: bool,
    pub again_after: Option<Expr>,
}

/// A conversation as far as it has been read.
struct Draft {
    whole: Block,
    turns: Vec<Block>,
    beats: Vec<Beat>,
    speakers: Vec<Name>,
    menus: Vec<(Name, usize)>,
    /// Each `back to` with its menu, or each `ends`, by position.
    jumps: Vec<(usize, Option<Name>)>,
}

impl Draft {
    /// Gives its position among the turns.
    fn add_turn(&mut self, name: Option<Name>, speaker: &Name, span: Span) -> usize {
        let numbered = || format!("{}.{}", self.whole.name.text, self.turns.len() + 1);
        let name = name.unwrap_or_else(|| Name { text: numbered(), span });
        let mut parameters = self.whole.parameters.clone();
        parameters.sort_by_key(|parameter| parameter.name.text != speaker.text);
        self.beats.push(Beat::Turn(name.clone()));
        let clauses = vec![(Clause::OfAction(ActionClause::Turn), span)];
        self.turns.push(Block { name, parameters, clauses, broken_lines: Vec::new() });
        self.turns.len() - 1
    }

    /// A beat that is filled in once it is known where it leads.
    fn reserve(&mut self) -> usize {
        self.beats.push(Beat::Jump(0));
        self.beats.len() - 1
    }

    /// Makes a partner of each speaker but the first parameter, in the whole and in each turn.
    fn cast_speakers(&mut self) {
        let named = |(clause, _): &(Clause, Span)| match clause {
            Clause::OfAction(ActionClause::With(name, _)) => Some(name.clone()),
            _ => None,
        };
        let partners: Vec<Name> = self.whole.clauses.iter().filter_map(named).collect();
        let is_in =
            |names: &[Name], wanted: &Name| names.iter().any(|name| name.text == wanted.text);
        let parameters = self.whole.parameters.iter().map(|parameter| &parameter.name).enumerate();
        let cast: Vec<Name> = parameters
            .filter(|&(slot, name)| {
                slot == 0 || is_in(&self.speakers, name) || is_in(&partners, name)
            })
            .map(|(_, name)| name.clone())
            .collect();
        let with =
            |name: &Name| (Clause::OfAction(ActionClause::With(name.clone(), None)), name.span);
        self.whole
            .clauses
            .extend(cast.iter().skip(1).filter(|name| !is_in(&partners, name)).map(with));

        let carries = |(clause, _): &&(Clause, Span)| {
            matches!(clause, Clause::OfAction(ActionClause::Heard(_) | ActionClause::Seen(_)))
        };
        for turn in &mut self.turns {
            let listeners = cast.iter().filter(|name| name.text != turn.parameters[0].name.text);
            turn.clauses.extend(listeners.map(with));
            turn.clauses.extend(self.whole.clauses.iter().filter(carries).cloned());
        }
    }
}

impl Reader<'_, '_> {
    /// The whole, and then its turns.
    pub fn conversation(&mut self, pair: &Pair) -> Option<Vec<Block>> {
        let (before, start) = (self.problems.len(), pair.as_span().start());
        let blocks = self.whole_and_turns(pair);
        if self.problems.len() == before && !self.is_followed_by_strays(pair) {
            return blocks;
        }
        // After one slip the blocks no longer nest as they were meant to, so the rest means nothing.
        let text = &self.text[start..start + end_of_declaration(&self.text[start..])];
        if let Some((missing, [from, to])) = missing_brace(text) {
            let (message, hint) = match missing {
                Missing::Opening => ("this line lacks its `{`", "add it at the end"),
                Missing::Closing => {
                    ("a `}` is missing above this line", "add it on a line of its own")
                }
            };
            self.problems.truncate(before);
            self.problems.error(self.span_between(start + from, start + to), message, hint);
        }
        if self.problems.len() == before {
            return blocks;
        }
        self.problems.keep_earliest_from(before);
        self.damaged.extend(words(text).map(composed));
        self.skips_until = start + text.len();
        None
    }

    /// Whether more of its lines come after the brace that seems to end a conversation.
    fn is_followed_by_strays(&self, pair: &Pair) -> bool {
        let rest = &self.text[pair.as_span().end()..];
        let rest = &rest[..end_of_declaration(rest)];
        let next = rest.lines().map(code_of_line).find(|code| !code.is_empty()).unwrap_or_default();
        let is_declaration =
            words(&next).next().is_some_and(|first| Place::File.suggested_words().contains(&first));
        !is_declaration && rest.contains('}')
    }

    fn whole_and_turns(&mut self, pair: &Pair) -> Option<Vec<Block>> {
        let before = self.problems.len();
        self.report_damage(pair);
        let head = child(pair, Rule::head)?;
        let (name, parameters) = (self.first_name(&head)?, self.parameters(&head));
        let whole = Block { name, parameters, clauses: Vec::new(), broken_lines: Vec::new() };
        if whole.parameters.is_empty() {
            return Some(vec![whole]);
        }
        let (speakers, menus, jumps) = Default::default();
        let mut draft =
            Draft { whole, turns: Vec::new(), beats: Vec::new(), speakers, menus, jumps };
        self.passage(&mut draft, pair, None, 0);
        self.aim_jumps(&mut draft);
        draft.cast_speakers();

        let Draft { mut whole, turns, beats, speakers, .. } = draft;
        if self.problems.len() == before && speakers.is_empty() {
            let hint = format!(
                "add a turn, such as `{} en \"Good morning.\"`",
                whole.parameters[0].name.text
            );
            self.problems.error(whole.name.span, "nobody speaks in this conversation", hint);
        }
        whole.clauses.push((Clause::OfAction(ActionClause::Talk(beats)), whole.name.span));
        Some(std::iter::once(whole).chain(turns).collect())
    }

    /// The lines of the conversation itself, or of a branch. `reply` is the turn that opens it.
    fn passage(&mut self, draft: &mut Draft, block: &Pair, reply: Option<usize>, depth: usize) {
        if depth > DEEPEST {
            let hint = "name a menu further up, and go `back to` it";
            return self.problems.error(self.span(block), "this is nested too deeply", hint);
        }
        let is_whole = block.as_rule() == Rule::conversation;
        let line_of = |pair: &Pair| pair.clone().into_inner().next().map(|line| line.as_rule());
        let is_turn =
            |pair: &Pair| matches!(line_of(pair), Some(Rule::utterance | Rule::menu | Rule::fork));
        let last_turn = block.clone().into_inner().rposition(|pair| is_turn(&pair));
        let mut above = reply;
        for (position, pair) in block.clone().into_inner().enumerate() {
            let line = match pair.as_rule() {
                Rule::conversation_clause | Rule::branch_clause => pair.into_inner().next(),
                _ => None,
            };
            let Some(line) = line else { continue };
            let span = self.span(&line);
            match line.as_rule() {
                Rule::utterance => {
                    above = self.spoken_turn(draft, &line, None, self.first_name(&line))
                }
                Rule::menu => {
                    self.menu(draft, &line, depth);
                    above = None;
                }
                Rule::fork => {
                    self.fork(draft, &line, depth);
                    above = None;
                }
                Rule::back_to | Rule::kw_ends => {
                    let jump = (draft.reserve(), self.first_name(&line));
                    draft.jumps.push(jump);
                    above = None;
                }
                Rule::emotes => {
                    let clauses = self.placed_clauses(&line);
                    match above {
                        Some(turn) => draft.turns[turn].clauses.extend(clauses),
                        None if is_whole => draft.whole.clauses.extend(clauses),
                        None => {
                            let hint = "put it below the line that it goes with";
                            self.problems.error(span, "nothing has been said here yet", hint)
                        }
                    }
                }
                rule => {
                    let clauses = self.placed_clauses(&line);
                    // Effects that close the conversation are its own, so planners can count on them.
                    let is_of_a_turn = match rule {
                        Rule::effect => !is_whole || Some(position) < last_turn,
                        Rule::tells => true,
                        _ => !is_whole,
                    };
                    if !is_of_a_turn {
                        draft.whole.clauses.extend(clauses);
                        continue;
                    }
                    let opener = draft.whole.parameters[0].name.clone();
                    let names_the_reply = !matches!(rule, Rule::effect | Rule::tells | Rule::says);
                    let turn = reply.filter(|_| names_the_reply).or(above);
                    let turn =
                        turn.unwrap_or_else(|| *above.insert(draft.add_turn(None, &opener, span)));
                    draft.turns[turn].clauses.extend(clauses);
                }
            }
        }
    }

    fn placed_clauses(&mut self, line: &Pair) -> Vec<(Clause, Span)> {
        let (clauses, span) = (self.clauses(line, Place::Conversation), self.span(line));
        clauses.into_iter().flatten().map(|clause| (clause, span)).collect()
    }

    fn spoken_turn(
        &mut self,
        draft: &mut Draft,
        line: &Pair,
        name: Option<Name>,
        speaker: Option<Name>,
    ) -> Option<usize> {
        let speaker = speaker?;
        let known = draft.whole.parameters.iter().map(|parameter| &*parameter.name.text);
        if !known.clone().any(|known| known == speaker.text) {
            let (message, advice) =
                (format!("`{}` is not in this conversation", speaker.text), "make it a parameter");
            self.problems.push(Problem::unknown(
                speaker.span,
                message,
                &speaker.text,
                known.chain(WORDED.into_iter().filter(|_| speaker.text.len() > 4)),
                advice,
            ));
            return None;
        }
        let turn = draft.add_turn(name, &speaker, speaker.span);
        draft.speakers.push(speaker);
        for words in self.wordings(line)? {
            let span = words.language.span.to(words.written.span);
            let words = Wording { speaker: Some(None), ..words };
            draft.turns[turn].clauses.push((Clause::Says(Moment::Start, words), span));
        }
        Some(turn)
    }

    fn menu(&mut self, draft: &mut Draft, menu: &Pair, depth: usize) -> Option<()> {
        self.report_damage(menu);
        let mut names = self.names(menu).into_iter();
        let (speaker, start) = (names.next()?, draft.reserve());
        if let Some(label) = names.next() {
            if draft.menus.iter().any(|(other, _)| other.text == label.text) {
                self.problems.error(
                    label.span,
                    format!("two menus are called `{}`", label.text),
                    "rename one",
                );
            }
            draft.menus.push((label, start));
        }
        let (mut replies, mut exits) = (Vec::new(), Vec::new());
        for pair in children(menu, Rule::menu_clause).filter_map(|line| child(&line, Rule::reply)) {
            let (leads_to, name) = (draft.beats.len(), self.first_name(&pair)?);
            let mut speakers = draft.whole.parameters.iter().map(|parameter| &*parameter.name.text);
            if speakers.any(|speaker| speaker == name.text) || WORDED.contains(&&*name.text) {
                self.outside_a_branch(name.span);
            }
            let turn = self.spoken_turn(draft, &pair, Some(name), Some(speaker.clone()))?;
            let mut given = |rule| self.condition(child(&pair, rule)).flatten();
            let (when, priority, again_after) =
                (given(Rule::when), given(Rule::priority), given(Rule::again));
            replies.push(Reply {
                leads_to,
                when,
                priority,
                again_after,
                is_once: has(&pair, Rule::kw_once),
            });
            for rule in [Rule::when, Rule::priority, Rule::again] {
                if let Some(second) = children(&pair, rule).nth(1) {
                    self.problems.error(
                        self.span(&second),
                        "this is given twice",
                        "make the two one",
                    );
                }
            }
            if let Some(any) =
                child(&pair, Rule::again).and_then(|again| child(&again, Rule::for_any))
            {
                self.problems.error(
                    self.span(&any),
                    "a choice rests only for the same listeners",
                    "leave out `for any`",
                );
            }
            if let Some(branch) = child(&pair, Rule::branch) {
                self.branch(draft, &branch, Some(turn), depth);
            }
            exits.push(draft.reserve());
        }
        if replies.is_empty() && !has(menu, Rule::bad_clause) {
            let hint = "add a choice, such as `agree en \"Very well.\"`";
            self.problems.error(speaker.span, "there is nothing to choose from", hint);
        }
        let end = draft.beats.len();
        exits.into_iter().for_each(|exit| draft.beats[exit] = Beat::Jump(end));
        draft.beats[start] = Beat::Menu { replies, if_none: end };
        Some(())
    }

    pub(super) fn outside_a_branch(&mut self, span: Span) {
        let hint = "start a choice with a name of its own, and put what follows from it in `{ }` after its words";
        self.problems.error(span, "a menu holds only choices", hint);
    }

    fn branch(&mut self, draft: &mut Draft, branch: &Pair, reply: Option<usize>, depth: usize) {
        self.report_damage(branch);
        self.passage(draft, branch, reply, depth + 1);
    }

    fn fork(&mut self, draft: &mut Draft, fork: &Pair, depth: usize) -> Option<()> {
        let (condition, test) = (self.first_expression(fork)?, draft.reserve());
        let mut branches = children(fork, Rule::branch);
        self.branch(draft, &branches.next()?, None, depth);
        let exit = draft.reserve();
        draft.beats[test] = Beat::Unless(condition, draft.beats.len());
        if let Some(otherwise) = branches.next() {
            self.branch(draft, &otherwise, None, depth);
        } else if let Some(next) = child(fork, Rule::fork) {
            self.fork(draft, &next, depth + 1);
        }
        draft.beats[exit] = Beat::Jump(draft.beats.len());
        Some(())
    }

    fn aim_jumps(&mut self, draft: &mut Draft) {
        for (position, label) in std::mem::take(&mut draft.jumps) {
            let mut target = draft.beats.len();
            if let Some(label) = label {
                match draft.menus.iter().find(|(name, _)| name.text == label.text) {
                    Some(&(_, menu)) => target = menu,
                    None => {
                        let message =
                            format!("this conversation has no menu called `{}`", label.text);
                        let known = draft.menus.iter().map(|(name, _)| &*name.text);
                        let advice = format!("name one, as in `me chooses {} {{`", label.text);
                        self.problems.push(Problem::unknown(
                            label.span,
                            message,
                            &label.text,
                            known,
                            &advice,
                        ));
                    }
                }
            }
            draft.beats[position] = Beat::Jump(target);
        }
    }
}
