//! Compiles questions.

use super::Compiler;
use super::checker::Checker;
use crate::model::names::Namespace;
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, Name, NormClause, QuestionClause, Wording};

impl Compiler<'_> {
    pub(super) fn compile_questions(&mut self) {
        let mut names = Namespace::default();
        for block in self.files.iter().flat_map(|file| &file.questions) {
            let parameters = match block.parameters.is_empty() {
                true => Some(Vec::new()),
                false => self.agent_signature(block).map(|signature| signature.parameters),
            };
            let is_new = names.declare(&block.name, (), self.sources, self.problems).is_ok();
            let question = parameters.filter(|_| is_new).and_then(|parameters| {
                let mut checker = Checker::with(&self.model, self.problems, &parameters);
                let Name { text: name, span } = block.name.clone();
                checker.question(Signature { name, span, parameters }, block)
            });
            match question {
                Some(question) => self.model.questions.push(question),
                None => drop(self.model.names.damaged.insert(block.name.text.clone())),
            }
        }
    }
}

/// An answer as it is written: whether it begins with `right`, and its words.
type Written<'w> = (bool, Vec<&'w Wording>);

/// An answer's languages stand together on a line. One that stands alone translates the first answer
/// of its sort that lacks it, as a `says` line would.
fn add_answer<'w>(all: &mut Vec<Written<'w>>, is_right: bool, words: &'w [Wording]) {
    let lacks_it = |(sort, given): &&mut Written| {
        *sort == is_right && given.iter().all(|given| given.language.text != words[0].language.text)
    };
    match all.iter_mut().find(lacks_it).filter(|_| words.len() == 1) {
        Some((_, given)) => given.extend(words),
        None => all.push((is_right, words.iter().collect())),
    }
}

impl Checker<'_> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "the grammar allows no other clause")]
    fn question(&mut self, signature: Signature, block: &Block) -> Option<Question> {
        let mut question = Question {
            signature,
            cue: QuestionCue::End,
            when: Expr::all([]),
            asks: Says::default(),
            answers: Vec::new(),
            explanation: Says::default(),
            source: None,
            worth: 1,
        };
        let (earlier, mut after, mut answers) = (self.problems.len(), Vec::new(), Vec::new());
        let (mut has_when, mut is_last, mut is_whole) = (false, false, true);
        for (clause, span) in &block.clauses {
            match clause {
                Clause::When(condition) => {
                    let condition = self.condition(condition);
                    question.when = Expr::all([question.when].into_iter().chain(condition));
                    has_when = true;
                }
                Clause::OfQuestion(QuestionClause::AfterThePlay) => is_last = true,
                Clause::OfQuestion(QuestionClause::After(name, call)) => {
                    let upon = self.question_cue(name, call.as_ref());
                    is_whole &= upon.is_some();
                    after.extend(upon);
                }
                Clause::OfQuestion(QuestionClause::Asks(words)) => {
                    self.wording(words, &mut question.asks)
                }
                Clause::OfQuestion(QuestionClause::Answer(is_right, words)) => {
                    add_answer(&mut answers, *is_right, words)
                }
                Clause::OfNorm(NormClause::Explain(words)) => {
                    self.wording(words, &mut question.explanation)
                }
                Clause::OfNorm(NormClause::Worth(share)) => {
                    question.worth = self.worth(*share, *span).unwrap_or_default()
                }
                Clause::OfNorm(NormClause::Source(source)) => {
                    question.source = Some(source.clone())
                }
                _ => {}
            }
        }
        question.answers = answers.iter().map(|answer| self.possible_answer(answer)).collect();
        if !is_whole || !block.broken_lines.is_empty() || self.problems.len() > earlier {
            return None;
        }
        let (message, hint) = if question.asks.lines.is_empty() {
            ("this question asks nothing", "add a line such as `asks en \"What did she mean?\"`")
        } else if answers.len() < 2 || answers.iter().all(|(is_right, _)| !is_right) {
            ("this question needs a right answer and another", "add `right` and `wrong` lines")
        } else if is_last && !after.is_empty() {
            ("this question has two moments", "remove one of its `after` lines")
        } else if after.is_empty() && question.signature.parameters.len() > 1 {
            (
                "only the player, who comes first, is known here",
                "name the others in an `after` line, or declare them with `thing`",
            )
        } else {
            if !after.is_empty() {
                question.cue = QuestionCue::After(after);
            } else if has_when && !is_last {
                question.cue = QuestionCue::When;
            }
            return Some(question);
        };
        self.problems.fail(block.name.span, message, hint)
    }

    /// With no arguments, each of the action's parameters goes to the question's of the same name.
    fn question_cue(&mut self, name: &Name, call: Option<&tree::Call>) -> Option<Upon> {
        if let Some(call) = call {
            return self.upon(call, true);
        }
        let task = self.model.names.task(name, self.problems)?;
        let argument = |parameter: &Parameter| {
            let is_shared = self.variables.iter().any(|(known, _)| *known == parameter.name);
            let text = if is_shared { parameter.name.clone() } else { "_".to_owned() };
            tree::Expr { node: tree::Node::Name(Name { text, span: name.span }), span: name.span }
        };
        let arguments = self.model.signature(task).parameters.iter().map(argument).collect();
        self.upon(&tree::Call { name: name.clone(), arguments, span: name.span }, true)
    }

    /// The `if` of a right answer says when it is right. At other times it is wrong.
    fn possible_answer(&mut self, (is_right, written): &Written) -> PossibleAnswer {
        let mut words = Says::default();
        for &wording in written {
            self.wording(&Wording { condition: None, ..wording.clone() }, &mut words);
        }
        let condition = written.iter().find_map(|wording| wording.condition.as_ref());
        let is_right = match condition {
            None => Some(Expr::constant(Value::from(*is_right), Type::Truth)),
            Some(condition) if *is_right => self.condition(condition),
            Some(condition) => {
                let hint = "write `right ... if`, with the condition under which it is right";
                self.problems.fail(condition.span, "a wrong answer has no condition", hint)
            }
        };
        PossibleAnswer { words, is_right: is_right.unwrap_or(Expr::all([])) }
    }
}
