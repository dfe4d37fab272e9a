//! `folkways check --ontology`: a KB's cultural vocabulary, as classifications, attributes and
//! enumerants.

use serde::Serialize;

use crate::base::{Number, Translated};
use crate::model::{Dimension, Gloss, Group, Kind, Layer, Model};
use crate::protocol::json::Object;

#[derive(Serialize)]
pub struct Ontology<'m> {
    classifications: Vec<Classification<'m>>,
    attributes: Vec<Attribute<'m>>,
}

/// A name from the KB, with what it is called and what it means in each language.
#[derive(Serialize)]
struct Term<'m, Details> {
    name: &'m str,
    label: Object<&'m str>,
    definition: Object<&'m str>,
    #[serde(flatten)]
    details: Details,
}

type Classification<'m> = Term<'m, ClassificationDetails<'m>>;
type Attribute<'m> = Term<'m, AttributeDetails<'m>>;
type Enumerant<'m> = Term<'m, EnumerantDetails<'m>>;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum ClassificationDetails<'m> {
    Kind { parent: Option<&'m str>, affords: Vec<&'m str> },
    Group { dimensions: Vec<&'m str>, weights: Object<f64>, stances: Vec<Stance<'m>> },
}

#[derive(Serialize)]
struct Stance<'m> {
    layer: &'m str,
    value: &'m str,
    reading: &'m str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum AttributeDetails<'m> {
    Layer { enumerants: Vec<Enumerant<'m>> },
    Dimension { least: f64, most: Option<f64> },
}

#[derive(Serialize)]
struct EnumerantDetails<'m> {
    parent: Option<&'m str>,
}

impl<'m> Ontology<'m> {
    pub fn of(model: &'m Model) -> Self {
        let kinds = model.kinds.iter().map(|kind| of_kind(model, kind));
        let groups = model.groups.iter().map(|group| of_group(model, group));
        let layers = model.layers.iter().map(|layer| of_layer(model, layer));
        let dimensions = model.dimensions.iter().map(|dimension| of_dimension(model, dimension));
        Self {
            classifications: kinds.chain(groups).collect(),
            attributes: layers.chain(dimensions).collect(),
        }
    }
}

fn by_language(text: &Translated) -> Object<&str> {
    text.0.iter().map(|(language, text)| (language.clone(), text.as_str())).collect()
}

fn term<'m, Details>(name: &'m str, gloss: &'m Gloss, details: Details) -> Term<'m, Details> {
    Term { name, label: by_language(&gloss.called), definition: by_language(&gloss.means), details }
}

fn of_kind<'m>(model: &'m Model, kind: &'m Kind) -> Classification<'m> {
    let nouns = kind.called.0.iter().map(|(language, noun)| (language.clone(), &*noun.text));
    Term {
        name: &kind.name,
        label: nouns.collect(),
        definition: std::iter::empty().collect(),
        details: ClassificationDetails::Kind {
            parent: kind.parent.map(|parent| &*model[parent].name),
            affords: kind.offers.iter().map(|offer| &*model[offer.affordance]).collect(),
        },
    }
}

fn of_group<'m>(model: &'m Model, group: &'m Group) -> Classification<'m> {
    let dimensions = group.tendencies.iter().map(|(dimension, ..)| &*model[*dimension].name);
    let weights = group
        .weights
        .iter()
        .map(|&(goal, weight, _)| (model[goal].signature.name.clone(), weight.to_f64()));
    let stances = group.stances.iter().map(|&(layer, value, reading)| Stance {
        layer: &model[layer].name,
        value: &model[value],
        reading: reading.as_str(),
    });
    let details = ClassificationDetails::Group {
        dimensions: dimensions.collect(),
        weights: weights.collect(),
        stances: stances.collect(),
    };
    term(&group.name, &group.gloss, details)
}

fn of_layer<'m>(model: &'m Model, layer: &'m Layer) -> Attribute<'m> {
    let enumerants = layer.values.iter().map(|value| {
        let parent = value.parent.map(|parent| &*model[parent]);
        term(&model[value.word], &value.gloss, EnumerantDetails { parent })
    });
    let details = AttributeDetails::Layer { enumerants: enumerants.collect() };
    term(&model[layer.attribute].name, &layer.gloss, details)
}

fn of_dimension<'m>(model: &'m Model, dimension: &'m Dimension) -> Attribute<'m> {
    let attribute = &model[dimension.attribute];
    let most = (attribute.greatest != Number::MAX).then(|| attribute.greatest.to_f64());
    let details = AttributeDetails::Dimension { least: attribute.least.to_f64(), most };
    term(&attribute.name, &dimension.gloss, details)
}
