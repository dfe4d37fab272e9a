//! Builds the tree of a block and its clauses.

mod actions;
mod effects;
pub mod tree;

use super::Rule;
use super::culture::gloss;
use super::keywords::{BlockSyntax, Place};
use super::looks::is_look;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;

impl Reader<'_, '_> {
    pub fn block(&mut self, pair: &Pair) -> Option<Block> {
        let BlockSyntax { head_rule, inside } = BlockSyntax::of(pair.as_rule())?;
        self.report_damage(pair);
        let (mut clauses, mut broken_lines) = (Vec::new(), Vec::new());
        for inner in pair.clone().into_inner() {
            let (span, text) = (self.span(&inner), inner.as_str());
            let read = match inner.as_rule() {
                Rule::bad_clause | Rule::unclosed => None,
                rule if rule == inside.line_rule() => {
                    self.clauses(&inner.into_inner().next()?, inside)
                }
                rule if BlockSyntax::of(rule).is_some() => self.clauses(&inner, inside),
                _ => continue,
            };
            match read {
                Some(read) => clauses.extend(read.into_iter().map(|clause| (clause, span))),
                None => broken_lines.push(text.to_owned()),
            }
        }
        let head = child(pair, head_rule)?;
        let (name, parameters) = (self.first_name(&head)?, self.parameters(&head));
        Some(Block { name, parameters, clauses, broken_lines })
    }

    pub(super) fn calls(&mut self, owner: &Pair) -> Option<Vec<Call>> {
        children(owner, Rule::call).map(|call| self.call(&call)).collect()
    }

    /// A line with words gives one clause for each language and variant.
    pub fn clauses(&mut self, pair: &Pair, place: Place) -> Option<Vec<Clause>> {
        let worded: &dyn Fn(Wording) -> Clause = match pair.as_rule() {
            Rule::says | Rule::speaks => &|words| Clause::Says(moment(pair), words),
            Rule::label => &|words| Clause::Says(Moment::Label, words),
            Rule::meant => &|words| Clause::Says(Moment::Meant, words),
            Rule::otherwise => &Clause::Otherwise,
            Rule::recalled => &|words| Clause::OfDeed(DeedClause::Recalled(words)),
            Rule::explain => &|words| Clause::OfNorm(NormClause::Explain(words)),
            Rule::advice => &|words| Clause::OfNorm(NormClause::Advice(words)),
            Rule::norm_title => &|words| Clause::OfNorm(NormClause::Called(words)),
            Rule::query => &|words| Clause::OfQuestion(QuestionClause::Asks(words)),
            Rule::gloss => &|words| Clause::OfGroup(GroupClause::Gloss(gloss(pair, words))),
            Rule::trigger => {
                return Some(self.triggers(pair)?.into_iter().map(Clause::OfNorm).collect());
            }
            _ => return self.clause(pair, place).map(|clause| vec![clause]),
        };
        Some(self.wordings(pair)?.into_iter().map(worded).collect())
    }

    fn clause(&mut self, pair: &Pair, place: Place) -> Option<Clause> {
        Some(match pair.as_rule() {
            Rule::when => Clause::When(self.first_expression(pair)?),
            Rule::during => {
                let call = self.calls(pair)?.pop()?;
                Clause::When(Expr { span: call.span, node: Node::Call(call) })
            }
            Rule::upon => Clause::Upon(self.calls(pair)?.pop()?),
            Rule::upon_stir => {
                Clause::UponStir(stir(pair), self.calls(pair)?.pop()?, self.first_name(pair))
            }
            Rule::memorable => Clause::OfDeed(DeedClause::Memorable {
                weight: self.first_expression(pair)?,
                is_secret: has(pair, Rule::kw_secret),
            }),
            Rule::counts_as => Clause::OfDeed(DeedClause::CountsAs(
                self.calls(pair)?.pop()?,
                self.condition(child(pair, Rule::effect_if))?,
            )),
            Rule::only_for => Clause::OnlyFor(self.names(pair)),
            Rule::only_within => Clause::OnlyWithin(self.names(pair)),
            Rule::needs => Clause::Needs(self.first_expression(pair)?),
            Rule::costs => Clause::Costs(self.first_expression(pair)?),
            Rule::priority => Clause::Priority(self.first_expression(pair)?),
            Rule::effect => Clause::Effect(self.effect(pair.clone())?),
            Rule::gives_way => {
                Clause::OfAction(ActionClause::GivesWayAbove(self.first_expression(pair)?))
            }
            Rule::kw_notable => Clause::Notable,
            Rule::needs_spot | Rule::prefers_spot => {
                Clause::OfAction(ActionClause::Spot(self.spot_wish(pair)?))
            }
            Rule::emotes => Clause::OfAction(self.emotion(pair)?),
            rule if is_look(rule) => Clause::Look(self.look_clause(pair)?),
            _ => match place {
                Place::Action
                | Place::Mishap
                | Place::Outcome
                | Place::Conversation
                | Place::Branch => Clause::OfAction(self.action_clause(pair)?),
                Place::Story => Clause::OfStory(self.story_clause(pair)?),
                Place::Goal => Clause::OfGoal(self.goal_clause(pair)?),
                Place::Event | Place::Method => Clause::OfEvent(self.event_clause(pair)?),
                Place::Group => Clause::OfGroup(self.group_clause(pair)?),
                Place::Norm | Place::Rewording => Clause::OfNorm(self.norm_clause(pair)?),
                Place::Question => self.question_clause(pair)?,
                Place::Occasion => self.occasion_clause(pair)?,
                Place::Motion => Clause::OfMotion(self.motion_clause(pair)?),
                Place::Phase => Clause::OfPhase(self.phase_clause(pair)?),
                // These have trees of their own, and are not read as a `Block`.
                Place::File
                | Place::Kind
                | Place::Body
                | Place::Prop
                | Place::Language
                | Place::Test
                | Place::Menu => {
                    return self.unread(pair);
                }
            },
        })
    }

    fn goal_clause(&mut self, pair: &Pair) -> Option<GoalClause> {
        Some(match pair.as_rule() {
            Rule::seeks => {
                let mut names = self.names(pair).into_iter();
                GoalClause::Seeks {
                    affordance: names.next()?,
                    venue: names.next()?,
                    kind: names.next(),
                }
            }
            Rule::considers => GoalClause::Considers(self.count(pair)?.0),
            Rule::claimed_by => GoalClause::ClaimedBy(self.count(pair)?.0),
            Rule::lasts_while => GoalClause::While(self.first_expression(pair)?),
            Rule::wants => GoalClause::Wants(
                self.first_expression(pair)?,
                self.condition(child(pair, Rule::deadline))?,
            ),
            Rule::wants_done => GoalClause::WantsDone(
                self.calls(pair)?.pop()?,
                self.condition(child(pair, Rule::deadline))?,
            ),
            Rule::again => {
                let names = child(pair, Rule::for_any).map(|list| self.names(&list));
                GoalClause::Again(self.first_expression(pair)?, names.unwrap_or_default())
            }
            Rule::about_every => GoalClause::AboutEvery(self.first_expression(pair)?),
            Rule::lapses => GoalClause::Lapses(self.first_expression(pair)?),
            Rule::looks_for => {
                let mut places = self.parts(pair, Rule::operand)?;
                GoalClause::LooksFor { person: places.remove(0), places }
            }
            Rule::kw_compulsory => GoalClause::Compulsory,
            Rule::goes_by => GoalClause::GoesBy(self.first_name(pair)?),
            _ => return self.unread(pair),
        })
    }

    fn story_clause(&mut self, pair: &Pair) -> Option<StoryClause> {
        match pair.as_rule() {
            Rule::sequence => self.steps(pair).map(StoryClause::Steps),
            Rule::unless => self.pattern(&child(pair, Rule::pattern)?).map(StoryClause::Unless),
            Rule::stakes => self.first_expression(pair).map(StoryClause::Stakes),
            _ => self.unread(pair),
        }
    }

    fn question_clause(&mut self, pair: &Pair) -> Option<Clause> {
        Some(Clause::OfQuestion(match (pair.as_rule(), child(pair, Rule::reference)) {
            (Rule::cue, None) => QuestionClause::AfterThePlay,
            (Rule::cue, Some(named)) => {
                let call =
                    if has(&named, Rule::arguments) { Some(self.call(&named)?) } else { None };
                QuestionClause::After(self.first_name(&named)?, call)
            }
            (Rule::verdict, _) => {
                QuestionClause::Answer(has(pair, Rule::kw_right), self.wordings(pair)?)
            }
            _ => return self.norm_clause(pair).map(Clause::OfNorm),
        }))
    }

    fn event_clause(&mut self, pair: &Pair) -> Option<EventClause> {
        match pair.as_rule() {
            Rule::steps => self.calls(pair).map(EventClause::Steps),
            Rule::method => self.block(pair).map(EventClause::Method),
            _ => self.unread(pair),
        }
    }
}

/// When the words of a `says` or a `speaks` are used.
fn moment(line: &Pair) -> Moment {
    let meaning = |word: Pair| {
        Some(match word.as_rule() {
            Rule::kw_afterwards => Moment::Afterwards,
            Rule::kw_stuck => Moment::Stuck,
            Rule::kw_asked => Moment::Asked,
            Rule::kw_refused => Moment::Refused,
            Rule::kw_interrupted => Moment::Interrupted,
            Rule::kw_continued => Moment::Continued,
            Rule::kw_failed => Moment::Failed,
            Rule::kw_offended => Moment::Offended,
            _ => return None,
        })
    };
    line.clone().into_inner().find_map(meaning).unwrap_or(Moment::Start)
}

fn stir(line: &Pair) -> Stir {
    let meaning = |word: Pair| {
        Some(match word.as_rule() {
            Rule::kw_doubting => Stir::Doubting,
            Rule::kw_unlearning => Stir::Unlearning,
            Rule::kw_doing => Stir::Doing,
            Rule::kw_refusal => Stir::Refusal,
            _ => return None,
        })
    };
    line.clone().into_inner().find_map(meaning).unwrap_or(Stir::Learning)
}
