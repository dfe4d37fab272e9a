//! Compiles how props, bodies, kinds and groups look.

use super::Compiler;
use super::checker::Checker;
use crate::base::{Reported, Span, stable_hash};
use crate::model::*;
use crate::syntax::tree::{self, Block, Clause, LookClause, Member, Name};

type Line<'f> = (&'f LookClause, Span);

/// Whose look it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Prop,
    Body(BodyId),
    /// A kind of agent, or a group.
    Agent,
    Place,
    Thing,
}

fn lines_of_block(block: &Block) -> impl Iterator<Item = Line<'_>> {
    block.clauses.iter().filter_map(|(clause, span)| {
        if let Clause::Look(look) = clause { Some((look, *span)) } else { None }
    })
}

pub fn lines_of_kind(kind: &tree::Kind) -> impl Iterator<Item = Line<'_>> {
    kind.members.iter().filter_map(|member| {
        if let Member::Look(look, span) = member { Some((look, *span)) } else { None }
    })
}

/// Drops what a look has inherited of each sort that its own lines give afresh.
fn make_way_for(look: &mut Look, lines: &[Line], owner: Owner) {
    for (line, _) in lines {
        match line {
            LookClause::Shape(_) => {
                look.shapes.clear();
                look.file.take_if(|_| owner != Owner::Agent);
            }
            LookClause::Spots(_) => look.spots.clear(),
            LookClause::Surface(..) => look.surfaces.clear(),
            LookClause::Furnished(_) => look.furnishings.clear(),
            LookClause::Display(_) if owner == Owner::Prop => look.displays.clear(),
            LookClause::Display(_)
            | LookClause::Dye(..)
            | LookClause::Model(..)
            | LookClause::Bone(..)
            | LookClause::Gaze(_)
            | LookClause::Hands(_) => {}
        }
    }
}

impl<'a> Compiler<'a> {
    /// Names the props, spots and colours, which motions and rules may then use. Gives each block
    /// of a prop, in the order in which they take effect: a project's own come after the library's.
    pub(super) fn declare_looks(&mut self, kinds: &[&tree::Kind]) -> Vec<(PropId, &'a Block)> {
        let is_built_in = |block: &Block| self.sources.is_built_in(block.name.span.file);
        let all = self.files.iter().flat_map(|file| &file.props);
        let (library, project): (Vec<&Block>, Vec<&Block>) =
            all.partition(|block| is_built_in(block));
        let mut replaceable: Vec<&str> = Vec::new();
        let mut blocks = Vec::new();
        for (position, block) in library.iter().chain(&project).copied().enumerate() {
            let (names, name) = (&mut self.model.names.props, &block.name);
            let replaced = replaceable.iter().position(|known| *known == name.text);
            let id = PropId::new(self.model.props.len());
            if let Some(replaced) = replaced.filter(|_| position >= library.len()) {
                blocks.extend(names.get(replaceable.swap_remove(replaced)).map(|id| (id, block)));
            } else if names.declare(name, id, self.sources, self.problems).is_ok() {
                self.model.props.push(Prop { name: name.text.clone(), look: Look::default() });
                replaceable.extend((position < library.len()).then_some(&*name.text));
                blocks.push((id, block));
            }
        }
        let of_files = self.files.iter().flat_map(|file| {
            let of_bodies = file.bodies.iter().flat_map(|body| &body.looks).map(|(line, _)| line);
            let of_blocks = file.groups.iter().chain(&file.props).flat_map(lines_of_block);
            of_bodies.chain(of_blocks.map(|(line, _)| line))
        });
        let of_kinds = kinds.iter().flat_map(|kind| lines_of_kind(kind)).map(|(line, _)| line);
        for line in of_files.chain(of_kinds) {
            let Model { dyes, spots, .. } = &mut self.model;
            if let LookClause::Dye(name, ..) = line
                && !dyes.contains(&name.text)
            {
                dyes.push(name.text.clone());
            } else if let LookClause::Spots(given) = line
                && spots.iter().all(|known| known.text != given.name.text)
            {
                spots.push(SpotName { text: given.name.text.clone(), relation: None });
            }
        }
        self.declare_spot_relations(kinds);
        blocks
    }

    pub(super) fn compile_looks(&mut self, kinds: &[&tree::Kind], props: &[(PropId, &Block)]) {
        for &(id, block) in props {
            let lines: Vec<Line> = lines_of_block(block).collect();
            let look = self.look(self.model[id].look.clone(), &lines, Owner::Prop, None);
            self.model.props[id.index()].look = look;
        }
        self.refuse_nested_displays(props);
        for body in self.files.iter().flat_map(|file| &file.bodies) {
            let Some(id) = self.model.names.bodies.get(&body.name.text) else { continue };
            self.body_look(id, body);
        }
        for (index, declaration) in kinds.iter().enumerate() {
            self.kind_look(KindId::new(index), declaration);
        }
        for block in self.files.iter().flat_map(|file| &file.groups) {
            let Some(group) =
                self.model.groups.iter().position(|group| group.span == block.name.span)
            else {
                continue;
            };
            let of =
                self.model.names.predicates.get(&block.name.text).and_then(|found| match found {
                    Predicate::Definition(id) => self.model[id].parameters.first()?.1.kind(),
                    Predicate::Relation(_) => None,
                });
            let (of, lines) = (of.unwrap_or(self.model.core.agent), lines_of_block(block));
            self.model.groups[group].look =
                self.look(Look::default(), &lines.collect::<Vec<_>>(), Owner::Agent, Some(of));
        }
    }

    fn body_look(&mut self, id: BodyId, body: &tree::Body) {
        let lines: Vec<Line> = body.looks.iter().map(|(line, span)| (line, *span)).collect();
        let look = self.look(Look::default(), &lines, Owner::Body(id), Some(self.model.core.agent));
        let mut checker = Checker::new(&self.model, self.problems);
        let (mut gaze, mut hands) = (None, Vec::new());
        for (line, _) in lines {
            if let LookClause::Gaze(joint) = line {
                gaze = checker.joint_of_body(id, joint);
            } else if let LookClause::Hands(joints) = line {
                hands.extend(joints.iter().filter_map(|joint| checker.joint_of_body(id, joint)));
            }
        }
        let body = &mut self.model.bodies[id.index()];
        (body.look, body.gaze, body.hands) = (look, gaze, hands);
    }

    fn kind_look(&mut self, id: KindId, declaration: &tree::Kind) {
        let (model, lines) = (&self.model, lines_of_kind(declaration).collect::<Vec<_>>());
        let owner = match id {
            _ if model.is_a(id, model.core.agent) => Owner::Agent,
            _ if model.is_a(id, model.core.place) => Owner::Place,
            _ => Owner::Thing,
        };
        let parent = model[id].parent.map(|parent| &model[parent]);
        let mut look = parent.map(|parent| parent.look.clone()).unwrap_or_default();
        // What was made to fit one body does not fit another.
        if parent.is_some_and(|parent| parent.body != model[id].body) {
            look = Look { shapes: look.shapes, ..Look::default() };
        }
        let look = self.look(look, &lines, owner, Some(id));
        if look.spots.iter().any(|spot| spot.keeper.is_some()) {
            self.model.kinds_with_keepers.push(id);
        }
        self.model.kinds[id.index()].look = look;
    }

    /// Adds some lines to an inherited look. Their conditions are on a thing of `kind`.
    fn look(&mut self, mut look: Look, lines: &[Line], owner: Owner, kind: Option<KindId>) -> Look {
        make_way_for(&mut look, lines, owner);
        let mut checker = Checker::new(&self.model, self.problems);
        checker.enclosing_kind = kind;
        checker
            .variables
            .push(("it".to_owned(), Type::Thing(kind.unwrap_or(self.model.core.thing))));
        // Spots come first, since a prop may be shown at each.
        let is_spots = |(line, _): &&Line| matches!(line, LookClause::Spots(_));
        let mut file = None;
        for &(line, span) in
            lines.iter().filter(is_spots).chain(lines.iter().filter(|line| !is_spots(line)))
        {
            if let LookClause::Model(path, height) = line {
                let height = height.and_then(|(height, span)| checker.height(height, span));
                checker.set_once(&mut file, Some((path.clone(), height)), "model", span);
            }
            _ = checker.look_line(&mut look, line, span, owner);
        }
        if let Some((path, height)) = file {
            let body = kind.and_then(|kind| self.model[kind].body);
            let rig =
                body.map(|body| (body, [&self.model[body].look.bones[..], &look.bones].concat()));
            // It is as high as the shapes that it replaces, unless it says.
            let replaced = look.shapes.iter().map(|shape| shape.offset[1] + shape.size[1] / 2.0);
            let height =
                height.or(replaced.reduce(f32::max).filter(|&top| rig.is_none() && top > 0.0));
            look.file = Some(ModelFileId::new(self.model.model_files.len()));
            self.model.model_files.push(ModelFile { path, height, rig, sculpture: None });
        }
        look
    }

    /// A prop that is shown by another shows none itself, so nothing can show itself.
    fn refuse_nested_displays(&mut self, props: &[(PropId, &Block)]) {
        let model = &self.model;
        for (line, _) in props.iter().flat_map(|(_, block)| lines_of_block(block)) {
            let LookClause::Display(display) = line else { continue };
            for name in display.props.iter().flatten() {
                if model
                    .names
                    .props
                    .get(&name.text)
                    .is_some_and(|id| !model[id].look.displays.is_empty())
                {
                    let message = format!("`{}` shows props itself", name.text);
                    self.problems.error(name.span, message, "name each of those here instead");
                }
            }
        }
    }
}

impl Checker<'_> {
    fn joint_of_body(&mut self, body: BodyId, name: &Name) -> Option<usize> {
        let model = self.model;
        let known = model[body].joints.iter().map(|joint| &*model[joint.name].text);
        let found = known.clone().position(|joint| joint == name.text);
        found.or_else(|| self.unknown("joint of this body", name, known))
    }

    fn height(&mut self, given: crate::base::Number, span: Span) -> Option<f32> {
        let [height] = self.measures([given], span)?;
        Some(height)
            .filter(|&height| height > 0.0)
            .or_else(|| self.problems.fail(span, "this is no height", "give metres, above 0"))
    }

    pub fn look_condition(&mut self, given: Option<&tree::Expr>) -> Result<Option<Expr>, Reported> {
        given.map(|given| self.condition(given).ok_or(Reported)).transpose()
    }

    fn look_line(
        &mut self,
        look: &mut Look,
        line: &LookClause,
        span: Span,
        owner: Owner,
    ) -> Result<(), Reported> {
        match line {
            LookClause::Shape(shape) => {
                if let (Owner::Body(body), Some(joint)) = (owner, &shape.joint) {
                    self.joint_of_body(body, joint).ok_or(Reported)?;
                }
                let is_worn = match owner {
                    Owner::Prop | Owner::Body(_) => None,
                    Owner::Agent => Some(true),
                    Owner::Place | Owner::Thing => Some(false),
                };
                look.shapes.extend(self.shape(shape, is_worn));
            }
            LookClause::Display(given) => {
                look.displays.push(self.display(look, given, span, owner)?)
            }
            LookClause::Dye(name, paint, condition) => look.dyes.push(Dye {
                name: self.model.dye_named(&name.text).ok_or(Reported)?,
                paint: self.paint(paint).ok_or(Reported)?,
                condition: self.look_condition(condition.as_ref())?,
            }),
            LookClause::Bone(_, _) if matches!(owner, Owner::Place | Owner::Thing) => {
                return self.problems.reject(span, "only an agent has joints", "remove this line");
            }
            LookClause::Bone(joint, names) => {
                let names = names.iter().map(|name| name.text.clone()).collect();
                look.bones.push((self.joint_named(joint).ok_or(Reported)?, names));
            }
            LookClause::Spots(_) | LookClause::Surface(..) if owner == Owner::Agent => {
                let hint = "give it to a thing, a place or a prop";
                return self.problems.reject(span, "an agent does not stand still", hint);
            }
            LookClause::Spots(given) => look.spots.extend(self.spots(given, span, owner)?),
            LookClause::Surface(size, offset) => look.surfaces.push(Surface {
                size: self.measures(*size, span).ok_or(Reported)?.map(f32::abs),
                offset: self.measures(*offset, span).ok_or(Reported)?,
            }),
            LookClause::Furnished(_) if owner != Owner::Place => {
                let hint = "put this in a kind of `Place`; a thing `shows` a prop";
                return self.problems.reject(span, "only a place is furnished", hint);
            }
            LookClause::Furnished(given) => look.furnishings.push(self.furnishing(given, span)?),
            // `look` and `body_look` read these.
            LookClause::Model(..) | LookClause::Gaze(_) | LookClause::Hands(_) => {}
        }
        Ok(())
    }

    fn display(
        &mut self,
        look: &Look,
        given: &tree::Display,
        span: Span,
        owner: Owner,
    ) -> Result<Display, Reported> {
        let model = self.model;
        if given.mood.is_some() && !matches!(owner, Owner::Agent | Owner::Body(_)) {
            return self.problems.reject(span, "only an agent has moods", "leave out `when`");
        }
        if given.condition.is_some() && owner == Owner::Prop {
            let hint = "a prop has no attributes; put this line in a kind";
            return self.problems.reject(span, "there is nothing here for `if` to ask", hint);
        }
        let at_each =
            given.at_each.as_ref().map(|name| self.spot_among(look, name).ok_or(Reported));
        let at_each = at_each.transpose()?;
        let mut prop = |name: &Name| model.names.prop(name, self.problems).ok_or(Reported);
        let props = given.props.iter().map(|name| name.as_ref().map(&mut prop).transpose());
        Ok(Display {
            props: props.collect::<Result<_, _>>()?,
            worn_as: given.worn_as.as_ref().map(|name| stable_hash(&name.text)),
            at_each,
            mood: given.mood,
            condition: self.look_condition(given.condition.as_ref())?,
        })
    }

    fn furnishing(&mut self, given: &tree::Furnishing, span: Span) -> Result<Furnishing, Reported> {
        let model = self.model;
        let props = given.props.iter().map(|name| model.names.prop(name, self.problems));
        let props = props.collect::<Option<_>>().ok_or(Reported)?;
        let mut count = |given| self.few(given, MOST_PIECES, span).ok_or(Reported);
        let ration = match given.ration {
            Ration::Count(given) => Ration::Count(count(given)?),
            Ration::Residents(given) => Ration::Residents(count(given)?),
            Ration::SquareMetres(given) => {
                Ration::SquareMetres(self.few(given, 1_000_000, span).ok_or(Reported)?)
            }
        };
        let siting = match given.siting {
            Siting::ByTheWall => Siting::ByTheWall,
            Siting::InTheMiddle => Siting::InTheMiddle,
            Siting::AroundTheMiddle => Siting::AroundTheMiddle,
            Siting::At(point, turns) => {
                Siting::At(self.measures(point, span).ok_or(Reported)?, turns)
            }
        };
        Ok(Furnishing {
            props,
            ration,
            siting,
            condition: self.look_condition(given.condition.as_ref())?,
        })
    }
}
