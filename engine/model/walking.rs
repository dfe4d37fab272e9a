//! Goes through every expression of every rule. Each field is named, so that a new one cannot be
//! overlooked.

use super::*;
use crate::base::Span;

/// Who works an expression out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// A resident may, in deciding what to do.
    Resident,
    /// Only the engine does, as things happen or are told.
    Engine,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    Task(Task),
    Goal(GoalId),
    /// A norm, a group or a kind, any of which may bear on any plan, or a story.
    Standing,
}

/// A named rule, and the expressions and effects in it.
pub struct RuleParts<'m> {
    name: &'m str,
    span: Span,
    pub expressions: Vec<(Reader, &'m Expr)>,
    effects: &'m [Effect],
}

impl<'m> RuleParts<'m> {
    fn new(name: &'m str, span: Span) -> Self {
        Self { name, span, expressions: Vec::new(), effects: &[] }
    }

    fn add(&mut self, reader: Reader, expressions: impl IntoIterator<Item = &'m Expr>) {
        self.expressions.extend(expressions.into_iter().map(|expr| (reader, expr)));
    }

    fn add_needs(&mut self, reader: Reader, needs: &'m [Need]) {
        self.add(reader, needs.iter().map(|need| &need.condition));
        self.add_words(needs.iter().map(|need| &need.otherwise));
    }

    fn add_effects(&mut self, reader: Reader, effects: &'m [Effect]) {
        self.effects = effects;
        for effect in effects {
            self.add(reader, effect.change.reads().into_iter().chain(&effect.condition));
        }
    }

    fn add_words(&mut self, words: impl IntoIterator<Item = &'m Says>) {
        self.add(Reader::Engine, words.into_iter().flat_map(|says| &says.blanks));
    }

    fn add_remembrance(&mut self, remembrance: &'m Remembrance) {
        let Remembrance { weight, recalled, tags, is_secret: _ } = remembrance;
        self.add(Reader::Engine, weight);
        self.add(Reader::Engine, tags.iter().flat_map(|tag| tag.args.iter().chain(&tag.condition)));
        self.add_words([recalled]);
    }

    fn has_place(&self, span: Span) -> bool {
        let binds_there = &mut |part: &Expr| matches!(&part.op, Op::Gather(_, binder) if binder.site.0 == Some(span));
        self.span == span
            || self.effects.iter().any(|effect| effect.span == span)
            || self.expressions.iter().any(|(_, expr)| expr.contains(binds_there))
    }
}

fn of_action(action: &Action) -> RuleParts<'_> {
    let Action {
        signature,
        needs,
        effects,
        occupies,
        takes,
        costs,
        says,
        gives_way_above,
        travel,
        speed,
        terms,
        heard_within,
        seen_within,
        tells,
        stops,
        chances,
        throws,
        dodges,
        about_every,
        occasion,
        shows,
        spots,
        emotions,
        remembrance,
        conversation,
        upon_stirs: _,
        is_turn: _,
        access: _,
        roles: _,
        by_elapsed: _,
        crosses: _,
        resumes: _,
        components: _,
        dulling: _,
        upon: _,
        is_notable: _,
    } = action;
    let mut rule = RuleParts::new(&signature.name, signature.span);
    let reader = if action.is_mishap() { Reader::Engine } else { Reader::Resident };
    rule.add_needs(reader, needs);
    rule.add_effects(reader, effects);
    let Terms { consent, priority, patience, is_remote: _ } = terms;
    rule.add_needs(reader, consent);
    rule.add(reader, [costs, speed, dodges, priority, patience].into_iter().flatten());
    rule.add(Reader::Engine, gives_way_above);
    rule.add(reader, takes.iter().flat_map(Spread::ends).chain(occupies));
    match travel {
        Some(Travel::To(place)) => rule.add(reader, [place]),
        Some(Travel::After(quarry, time)) => rule.add(reader, time.ends().chain([quarry])),
        None => {}
    }
    if let Some(Throw { thing, target, scatter }) = throws {
        rule.add(reader, [thing, target].into_iter().chain(scatter));
    }
    for Telling { teller, listener, message, may_be_a_lie: _, span: _ } in tells {
        rule.add(reader, teller.iter().chain(listener));
        let (subject, value) = match message {
            Message::That(subject, value) => (subject, Some(value)),
            Message::About(subject) => (subject, None),
            Message::Deed(_, args, _) => {
                rule.add(reader, args);
                continue;
            }
            Message::News | Message::Deeds => continue,
        };
        rule.add(reader, value);
        match subject {
            Subject::Attribute(thing, _) => rule.add(reader, [thing]),
            Subject::Related(_, things) => rule.add(reader, things),
        }
    }
    for role in occasion.iter().flat_map(|occasion| &occasion.roles) {
        rule.add(Reader::Engine, role.args.iter().chain([&role.filter]));
    }
    rule.add(Reader::Engine, [heard_within, seen_within, about_every].into_iter().flatten());
    rule.add(Reader::Engine, chances.iter().map(|chance| &chance.percent).chain(stops));
    rule.add(Reader::Engine, shows.iter().flat_map(|showing| &showing.args));
    rule.add(Reader::Engine, spots.iter().flat_map(|wish| &wish.host));
    rule.add(Reader::Engine, emotions.iter().flat_map(|emotion| &emotion.condition));
    rule.add_words(says.iter().map(|(_, says)| says));
    rule.add(reader, conversation.iter().flat_map(Conversation::expressions));
    rule.add_remembrance(remembrance);
    rule
}

fn of_event(Event { signature, methods, access: _ }: &Event) -> RuleParts<'_> {
    let mut rule = RuleParts::new(&signature.name, signature.span);
    for Method { needs, steps, costs, name: _, variables: _ } in methods {
        rule.add_needs(Reader::Resident, needs);
        rule.add(Reader::Resident, steps.iter().flat_map(|step| &step.args).chain(costs));
    }
    rule
}

fn of_goal(goal: &Goal) -> RuleParts<'_> {
    let Goal {
        signature,
        when,
        ends_when,
        deadline,
        only_for,
        steps,
        wants,
        priority,
        again_after,
        lapses_after,
        says,
        says_afterwards,
        says_if_stuck,
        looks_for,
        variables: _,
        when_spans: _,
        priority_span: _,
        upon: _,
        upon_stirs: _,
        goes_by: _,
        about_every: _,
        is_notable: _,
        considers: _,
        claimed_by: _,
        seeks: _,
        rests_for_any: _,
        is_compulsory: _,
    } = goal;
    let mut rule = RuleParts::new(&signature.name, signature.span);
    let clauses = [when, only_for, priority, again_after, lapses_after];
    rule.add(Reader::Resident, clauses.into_iter().flatten());
    rule.add(Reader::Resident, steps.iter().flat_map(|step| &step.args));
    rule.add(Reader::Resident, [ends_when, deadline].into_iter().flatten().map(|(expr, _)| expr));
    for LooksFor { person, places } in looks_for {
        rule.add(Reader::Resident, places.iter().chain([person]));
    }
    rule.add_needs(Reader::Resident, wants);
    rule.add_words([says, says_afterwards, says_if_stuck]);
    rule
}

fn of_norm(norm: &Norm) -> RuleParts<'_> {
    let Norm {
        signature,
        keepers,
        when,
        requires,
        effects,
        says,
        says_if_offended,
        explanation,
        remembrance,
        judges,
        arises,
        amends,
        title,
        advice,
        lying: _,
        judges_anyone: _,
        is_judged_later: _,
        timing: _,
        triggers: _,
        again_after: _,
        worth: _,
        offence: _,
        source: _,
        is_notable: _,
        span: _,
    } = norm;
    let mut rule = RuleParts::new(&signature.name, signature.span);
    let steps = requires.steps().chain(amends.steps());
    rule.add(Reader::Resident, steps.flat_map(|step| &step.call.args).chain([keepers, when]));
    rule.add(Reader::Resident, requires.state.iter().map(|state| &state.condition));
    rule.add(Reader::Engine, arises.iter().chain([&judges.1]));
    rule.add_effects(Reader::Engine, effects);
    rule.add_words([says, says_if_offended, explanation, title, advice]);
    rule.add_remembrance(remembrance);
    rule
}

fn of_question(question: &Question) -> RuleParts<'_> {
    let Question { signature, when, asks, answers, explanation, cue: _, source: _, worth: _ } =
        question;
    let mut rule = RuleParts::new(&signature.name, signature.span);
    rule.add(Reader::Engine, answers.iter().map(|answer| &answer.is_right).chain([when]));
    rule.add_words(answers.iter().map(|answer| &answer.words).chain([asks, explanation]));
    rule
}

fn of_story(story: &Story) -> RuleParts<'_> {
    let Story { signature, when, stakes, says, steps: _, exceptions: _ } = story;
    let mut rule = RuleParts::new(&signature.name, signature.span);
    rule.add(Reader::Engine, when.iter().chain(stakes));
    rule.add_words([says]);
    rule
}

fn of_group(group: &Group) -> RuleParts<'_> {
    let mut rule = RuleParts::new(&group.name, group.span);
    rule.add(Reader::Resident, [&group.members]);
    rule
}

fn of_kind(kind: &Kind) -> RuleParts<'_> {
    let mut rule = RuleParts::new(&kind.name, kind.span);
    // A planner gives starting values to what it imagines.
    rule.add(Reader::Resident, kind.starts.iter().flat_map(|start| start.value.ends()));
    rule.add(Reader::Engine, kind.drifts.iter().map(|(_, rate)| rate));
    rule.add(Reader::Engine, kind.misremembers.iter().chain(&kind.credence));
    let keepers = kind.look.spots.iter().flat_map(|spot| &spot.keeper);
    rule.add(Reader::Engine, keepers.map(|(_, condition)| condition));
    rule
}

impl Model {
    /// Motions, which are only ever shown, are left out.
    pub fn rule_parts(&self) -> impl Iterator<Item = (Rule, RuleParts<'_>)> {
        let actions = self.actions.iter().enumerate();
        let actions = actions
            .map(|(id, action)| (Rule::Task(Task::Action(ActionId::new(id))), of_action(action)));
        let events = self.events.iter().enumerate();
        let events =
            events.map(|(id, event)| (Rule::Task(Task::Event(EventId::new(id))), of_event(event)));
        let goals = self.goals.iter().enumerate();
        let goals = goals.map(|(id, goal)| (Rule::Goal(GoalId::new(id)), of_goal(goal)));
        let standing = (self.norms.iter().map(of_norm))
            .chain(self.stories.iter().map(of_story))
            .chain(self.questions.iter().map(of_question))
            .chain(self.groups.iter().map(of_group))
            .chain(self.kinds.iter().map(of_kind));
        actions.chain(events).chain(goals).chain(standing.map(|parts| (Rule::Standing, parts)))
    }

    /// The name of the rule that has its own name, an effect or a quantifier at some place.
    pub fn rule_at(&self, span: Span) -> Option<&str> {
        self.rule_parts().find(|(_, parts)| parts.has_place(span)).map(|(_, parts)| parts.name)
    }
}
