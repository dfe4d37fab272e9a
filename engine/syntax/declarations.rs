//! Builds the tree of a file, and of its kinds, bodies, relations and definitions.

use super::Rule;
use super::looks::is_look;
use super::reader::{Pair, Reader, child, children, has};
use super::tree::*;
use crate::base::{DAY, Hours, Number, Problem, Span, Stretch, WEEKDAYS};

impl Reader<'_, '_> {
    pub fn file(&mut self, root: Pair) -> File {
        let mut file = File::default();
        for pair in root.into_inner() {
            file.normal_forms.extend(NormalForm::of(&pair));
            match pair.as_rule() {
                Rule::import => file.imports.extend(self.import(&pair)),
                Rule::affordance => file.affordances.extend(self.names(&pair)),
                Rule::things => file.things.extend(self.things(&pair).into_iter().flatten()),
                Rule::relation => file.relations.extend(self.relation(&pair)),
                Rule::definition => file.definitions.extend(self.definition(&pair)),
                Rule::kind => file.kinds.extend(self.kind(pair, Rule::kind_head)),
                Rule::extension => file.extensions.extend(self.kind(pair, Rule::body_head)),
                Rule::rewording => {
                    let sort =
                        pair.clone().into_inner().nth(1).map(|keyword| keyword.as_str().to_owned());
                    file.rewordings.extend(sort.zip(self.block(&pair)));
                }
                Rule::language_block => file.languages.extend(self.language(&pair)),
                Rule::goal => file.goals.extend(self.block(&pair)),
                Rule::action => file.actions.extend(self.block(&pair)),
                Rule::body => file.bodies.extend(self.body(&pair)),
                Rule::mishap => file.mishaps.extend(self.block(&pair)),
                Rule::motion => file.motions.extend(self.block(&pair)),
                Rule::prop => file.props.extend(self.block(&pair)),
                Rule::conversation => {
                    file.actions.extend(self.conversation(&pair).into_iter().flatten())
                }
                Rule::story => file.stories.extend(self.block(&pair)),
                Rule::quiz => file.questions.extend(self.block(&pair)),
                Rule::deed_tag => file.tags.extend(self.first_name(&pair).map(|name| Block {
                    name,
                    parameters: self.parameters(&pair),
                    clauses: Vec::new(),
                    broken_lines: Vec::new(),
                })),
                Rule::test => file.tests.extend(self.test(&pair)),
                Rule::norm => file.norms.extend(self.block(&pair)),
                Rule::group => {
                    if let Some((group, definition)) = self.group(&pair) {
                        file.groups.push(group);
                        file.definitions.push(definition);
                    }
                }
                Rule::occasion => {
                    if let Some((occasion, relation)) = self.occasion(&pair) {
                        file.occasions.push(occasion);
                        file.relations.push(relation);
                    }
                }
                Rule::layer => file.layers.extend(
                    child(&pair, Rule::descriptor).and_then(|layer| self.descriptor(&layer, 0)),
                ),
                Rule::dimension => file.dimensions.extend(self.dimension(&pair)),
                Rule::event => file.events.extend(self.block(&pair)),
                Rule::bad_declaration if pair.as_span().start() < self.skips_until => {
                    self.damage_looks(pair.as_str())
                }
                Rule::bad_declaration => self.bad_declaration(&pair),
                Rule::line_end | Rule::EOI => {}
                _ => self.unread(&pair).unwrap_or_default(),
            }
        }
        file.damaged = std::mem::take(&mut self.damaged);
        file
    }

    fn import(&self, pair: &Pair) -> Option<Name> {
        Some(self.unquoted(&pair.clone().into_inner().next_back()?))
    }

    fn things(&self, pair: &Pair) -> Option<Vec<Parameter>> {
        let kind = self.first_name(&child(pair, Rule::things_kind)?)?;
        let names = self.names(pair).into_iter();
        Some(names.map(|name| Parameter { name, kind: kind.clone() }).collect())
    }

    fn relation(&mut self, pair: &Pair) -> Option<Relation> {
        let mutual = child(pair, Rule::kw_mutual).map(|word| self.span(&word));
        let scale = match child(pair, Rule::scale) {
            Some(scale) => {
                let usual =
                    child(&scale, Rule::signed_number).and_then(|usual| self.number(&usual));
                Some((self.value_type(&child(&scale, Rule::range_type)?)?, usual))
            }
            None => None,
        };
        let fades = child(pair, Rule::fading)
            .and_then(|fading| Some((self.count(&fading)?.0, self.first_name(&fading)?)));
        Some(Relation {
            scale,
            fades,
            most_each: child(pair, Rule::most_ties).and_then(|most| self.count(&most)),
            name: self.first_name(pair)?,
            parameters: self.parameters(pair),
            mutual,
            is_secret: has(pair, Rule::kw_secret),
            is_news: has(pair, Rule::kw_news),
            forget_after: self.first_expression(pair),
            means: children(pair, Rule::meaning)
                .filter_map(|meaning| self.wordings(&meaning))
                .flatten()
                .collect(),
        })
    }

    fn body(&mut self, pair: &Pair) -> Option<Body> {
        self.report_damage(pair);
        let name = self.first_name(&child(pair, Rule::body_head)?)?;
        let mut body = Body {
            name,
            parts: Vec::new(),
            groups: Vec::new(),
            joints: Vec::new(),
            looks: Vec::new(),
            gaits: Vec::new(),
            is_damaged: has(pair, Rule::bad_clause),
        };
        let broken =
            children(pair, Rule::bad_clause).flat_map(|bad| super::errors::words(bad.as_str()));
        self.damaged.extend(broken.map(crate::base::composed));
        for clause in
            children(pair, Rule::body_clause).filter_map(|clause| clause.into_inner().next())
        {
            let mut names = self.names(&clause);
            match clause.as_rule() {
                Rule::joint => body.joints.extend(self.joint(&clause)),
                rule if is_look(rule) => body
                    .looks
                    .extend(self.look_clause(&clause).map(|look| (look, self.span(&clause)))),
                Rule::gait => {
                    body.gaits.push((names.remove(0), self.count(&clause).map(|(speed, _)| speed)))
                }
                Rule::part if has(&clause, Rule::equals) => {
                    body.groups.push((names.remove(0), names))
                }
                Rule::part => body.parts.extend(names),
                _ => self.unread(&clause)?,
            }
        }
        Some(body)
    }

    fn definition(&mut self, pair: &Pair) -> Option<Definition> {
        let name = self.first_name(pair)?;
        let Some(body) = self.first_expression(pair) else {
            self.damaged.push(name.text);
            return None;
        };
        Some(Definition { name, parameters: self.parameters(pair), body, is_group: false })
    }

    pub fn parameters(&self, owner: &Pair) -> Vec<Parameter> {
        let list = child(owner, Rule::parameters).unwrap_or_else(|| owner.clone());
        children(&list, Rule::parameter).filter_map(|pair| self.parameter(&pair)).collect()
    }

    pub fn parameter(&self, pair: &Pair) -> Option<Parameter> {
        if let Some(amounts) = child(pair, Rule::amounts) {
            let ends: Vec<&str> =
                children(&amounts, Rule::number).map(|end| end.as_str()).collect();
            let kind = Name { text: ends.join(".."), span: self.span(&amounts) };
            return Some(Parameter { name: self.first_name(pair)?, kind });
        }
        let [name, kind] = self.names(pair).try_into().ok()?;
        Some(Parameter { name, kind })
    }

    fn kind(&mut self, pair: Pair, heading: Rule) -> Option<Kind> {
        self.report_damage(&pair);
        let clauses =
            children(&pair, Rule::kind_clause).filter_map(|line| line.into_inner().next());
        let mut members = Vec::new();
        for clause in clauses {
            if clause.as_rule() == Rule::called {
                members.extend(self.wordings(&clause).into_iter().flatten().map(Member::Called));
                continue;
            }
            match self.member(&clause) {
                Some(member) => members.push(member),
                None => self.damaged.extend(self.first_name(&clause).map(|name| name.text)),
            }
        }
        let mut names = self.names(&child(&pair, heading)?).into_iter();
        Some(Kind {
            name: names.next()?,
            parent: names.next(),
            members,
            is_record: has(&pair, Rule::kw_record),
        })
    }

    fn member(&mut self, pair: &Pair) -> Option<Member> {
        let name = self.first_name(pair);
        Some(match pair.as_rule() {
            Rule::attribute | Rule::starting_value => {
                let ty = match pair.as_rule() {
                    Rule::attribute => Some(self.value_type(&pair.clone().into_inner().nth(2)?)?),
                    _ => None,
                };
                let start = child(pair, Rule::spread).and_then(|start| self.spread(&start));
                let drift = child(pair, Rule::drift).and_then(|drift| {
                    Some(Drift {
                        rate: self.first_expression(&drift)?,
                        per: self.first_name(&drift)?,
                    })
                });
                Member::Attribute {
                    name: name?,
                    ty,
                    start: start.map(Box::new),
                    drift: drift.map(Box::new),
                }
            }
            Rule::offer => Member::Affords(self.offer(pair.clone())?),
            Rule::holds => Member::Holds { count: self.count(pair), kind: name? },
            Rule::secret => Member::Secret(name?),
            Rule::news => Member::News(name?),
            Rule::has_body => Member::Body(name?),
            Rule::forget => {
                Member::Forget { attribute: name?, after: self.first_expression(pair)? }
            }
            rule if is_look(rule) => Member::Look(self.look_clause(pair)?, self.span(pair)),
            Rule::deeds_kept => {
                self.count(pair).map(|(count, span)| Member::DeedsKept(count, span))?
            }
            Rule::imagines => {
                self.count(pair).map(|(depth, span)| Member::Imagines(depth, span))?
            }
            Rule::misremembers => {
                Member::Misremembers(self.expression(child(pair, Rule::operand)?)?)
            }
            Rule::trusts => Member::Trusts(name?, self.first_expression(pair)?),
            Rule::crossed_by => Member::CrossedBy(name?),
            _ => return self.unread(pair),
        })
    }

    pub fn value_type(&mut self, pair: &Pair) -> Option<ValueType> {
        Some(match pair.as_rule() {
            Rule::range_type => {
                let ends = children(pair, Rule::signed_number).map(|end| self.number(&end));
                let ends: Vec<Number> = ends.collect::<Option<_>>()?;
                ValueType::Range(*ends.first()?, ends.get(1).copied(), self.span(pair))
            }
            Rule::yes_no_type => ValueType::YesNo,
            Rule::choice_type => ValueType::Choice(self.names(pair)),
            Rule::optional_type => ValueType::Optional(self.first_name(pair)?),
            Rule::name => ValueType::Named(self.name(pair)),
            _ => return self.unread(pair),
        })
    }

    pub fn count(&mut self, owner: &Pair) -> Option<(Number, Span)> {
        let pair = child(owner, Rule::number)?;
        Some((self.number(&pair)?, self.span(&pair)))
    }

    fn weekday(&mut self, name: &Name) -> Option<usize> {
        WEEKDAYS.iter().position(|day| *day == name.text).or_else(|| {
            let message = format!("there is no day called `{}`", name.text);
            self.problems.push(Problem::unknown(name.span, message, &name.text, WEEKDAYS, ""));
            None
        })
    }

    fn stretch(&mut self, pair: &Pair) -> Option<Stretch> {
        let ends = children(pair, Rule::clock).map(|end| self.clock(&end));
        let ends: Vec<_> = ends.collect::<Option<_>>()?;
        let names = child(pair, Rule::days).map(|days| self.names(&days)).unwrap_or_default();
        let days: Vec<_> = names.iter().map(|name| self.weekday(name)).collect::<Option<_>>()?;
        let [opens, closes] = ends.try_into().unwrap_or([0, DAY]);
        if opens == closes {
            let hint = "for all day, leave the hours out";
            return self.problems.fail(self.span(pair), "these hours are empty", hint);
        }
        let days = days.first().zip(days.last()).map(|(&first, &last)| [first, last]);
        Some(Stretch { opens, closes, days: days.unwrap_or(Stretch::EVERY_DAY) })
    }

    pub fn offer(&mut self, pair: Pair) -> Option<Offer> {
        let mut hours = Hours::ALWAYS;
        if let Some(given) = child(&pair, Rule::hours) {
            let stretches = children(&given, Rule::stretch).map(|stretch| self.stretch(&stretch));
            hours = Hours::new(stretches.collect::<Option<_>>()?);
        }
        Some(Offer { affordance: self.first_name(&pair)?, hours })
    }

    pub fn spread(&mut self, pair: &Pair) -> Option<Spread> {
        let mut ends = self.expressions(pair)?.into_iter();
        Some(Spread { low: ends.next()?, high: ends.next() })
    }
}
