//! Declares layers, which every thing has, and dimensions, which every agent has.

use super::Compiler;
use super::checker::Checker;
use crate::model::*;
use crate::syntax::tree::{self, Name, ValueType};

/// Each value of a layer, after its parent, with that parent.
fn flatten<'t>(
    above: &'t tree::Descriptor,
    parent: Option<&'t Name>,
    all: &mut Vec<(&'t tree::Descriptor, Option<&'t Name>)>,
) {
    for value in &above.values {
        all.push((value, parent));
        flatten(value, Some(&value.name), all);
    }
}

impl Compiler<'_> {
    pub(super) fn declare_layers(&mut self, thing: KindId) {
        for layer in self.files.iter().flat_map(|file| &file.layers) {
            let mut values = Vec::new();
            flatten(layer, None, &mut values);
            if values.is_empty() {
                self.problems.error(
                    layer.name.span,
                    format!("`{}` has no values", layer.name.text),
                    "list them in braces: `{ hill, river }`",
                );
            }
            for (index, (tree::Descriptor { name, .. }, _)) in values.iter().enumerate() {
                if values[..index].iter().any(|(earlier, _)| earlier.name.text == name.text) {
                    let message = format!("`{}` is in this layer twice", name.text);
                    self.problems.error(name.span, message, "rename one");
                }
            }
            let words =
                ValueType::Choice(values.iter().map(|(value, _)| value.name.clone()).collect());
            let Some(attribute) = self.declare_attribute(thing, &layer.name, &words, false) else {
                self.model.names.damaged.extend(
                    values
                        .iter()
                        .map(|(value, _)| value.name.text.clone())
                        .chain([layer.name.text.clone()]),
                );
                continue;
            };
            let declared = &mut self.model.attributes[attribute.index()];
            (declared.optional, declared.is_layer) = (true, true);
            let (mut checker, words) =
                (Checker::new(&self.model, self.problems), &self.model.names.words);
            let value = |(descriptor, parent): (&tree::Descriptor, Option<&Name>)| Descriptor {
                word: words[&descriptor.name.text],
                parent: parent.map(|parent| words[&parent.text]),
                gloss: checker.gloss(&descriptor.glosses),
            };
            let values = values.into_iter().map(value).collect();
            let gloss = checker.gloss(&layer.glosses);
            self.model.layers.push(Layer::new(attribute, gloss, values));
        }
    }

    pub(super) fn declare_dimensions(&mut self, agent: KindId) {
        for dimension in self.files.iter().flat_map(|file| &file.dimensions) {
            match self.declare_attribute(agent, &dimension.name, &dimension.range, false) {
                Some(attribute) => {
                    let gloss = Checker::new(&self.model, self.problems).gloss(&dimension.glosses);
                    self.model.dimensions.push(Dimension { attribute, gloss });
                }
                None => drop(self.model.names.damaged.insert(dimension.name.text.clone())),
            }
        }
    }
}

impl Checker<'_> {
    fn gloss(&mut self, lines: &[tree::Gloss]) -> Gloss {
        let mut gloss = Gloss::default();
        lines.iter().for_each(|line| self.add_gloss(&mut gloss, line));
        gloss
    }

    pub fn add_gloss(&mut self, gloss: &mut Gloss, line: &tree::Gloss) {
        let (wording, translated) = match line {
            tree::Gloss::Called(wording) => (wording, &mut gloss.called),
            tree::Gloss::Means(wording) => (wording, &mut gloss.means),
        };
        translated
            .0
            .extend(self.label(wording).map(|label| (wording.language.text.clone(), label)));
    }

    /// An agent draws each dimension from the first of its groups that has a tendency in it.
    pub fn start_dimensions(&mut self, files: &[tree::File], agent: &mut Kind) {
        let model = self.model;
        for declared in files.iter().flat_map(|file| &file.dimensions) {
            let attribute = model
                .dimensions
                .iter()
                .map(|dimension| dimension.attribute)
                .find(|&id| model[id].span == declared.name.span);
            let Some((attribute, usual)) =
                attribute.and_then(|id| Some((id, self.starting_value(id, &declared.usual)?)))
            else {
                continue;
            };
            let given = model.groups.iter().rev().filter_map(|group| {
                let (_, tendency) = group.tendencies.iter().find(|(id, _)| *id == attribute)?;
                Some((group, tendency))
            });
            let value = given.fold(usual, |otherwise, (group, tendency)| {
                let either =
                    |a, b| Expr::new(Op::If, vec![group.members.clone(), a, b], Type::Number);
                Spread {
                    high: Some(either(tendency.top().clone(), otherwise.top().clone())),
                    low: either(tendency.low.clone(), otherwise.low),
                }
            });
            agent.starts.push(Start { attribute, value });
        }
    }
}
