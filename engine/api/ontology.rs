//! A KB's cultural vocabulary, as classifications, attributes and enumerants.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Diagnostic, Project};
use crate::base::{Number, Translated};
use crate::model::*;

fn by_language(text: &Translated) -> Json {
    text.0.iter().cloned().collect()
}

fn term(name: &str, gloss: &Gloss, rest: Json) -> Json {
    let mut term = json!({ "name": name, "label": by_language(&gloss.called), "definition": by_language(&gloss.means) });
    rest.as_object().into_iter().flatten().for_each(|(key, value)| term[key] = value.clone());
    term
}

fn attributes(model: &Model) -> Vec<Json> {
    let enumerant = |descriptor: &Descriptor| {
        term(
            &model[descriptor.word],
            &descriptor.gloss,
            json!({ "parent": descriptor.parent.map(|parent| &model[parent]) }),
        )
    };
    let layers = model.layers.iter().map(|layer| {
        let enumerants: Vec<Json> = layer.values.iter().map(enumerant).collect();
        term(
            &model[layer.attribute].name,
            &layer.gloss,
            json!({ "type": "layer", "enumerants": enumerants }),
        )
    });
    let dimensions = model.dimensions.iter().map(|dimension| {
        let attribute = &model[dimension.attribute];
        let most = (attribute.greatest != Number::MAX).then(|| attribute.greatest.to_f64());
        term(
            &attribute.name,
            &dimension.gloss,
            json!({ "type": "dimension", "least": attribute.least.to_f64(), "most": most }),
        )
    });
    layers.chain(dimensions).collect()
}

fn classifications(model: &Model) -> Vec<Json> {
    let kinds = model.kinds.iter().map(|kind| {
        let affords: Vec<&String> = kind.offers.iter().map(|offer| &model.affordances[offer.affordance.index()]).collect();
        let gloss = Gloss { called: Translated(kind.called.0.iter().map(|called| (called.0.clone(), called.1.text.clone())).collect()), ..Gloss::default() };
        term(&kind.name, &gloss, json!({ "type": "kind", "parent": kind.parent.map(|parent| &model[parent].name), "affords": affords }))
    });
    let groups = model.groups.iter().map(|group| {
        let weights: Json = group.weights.iter().map(|&(goal, weight, _)| (model[goal].signature.name.clone(), weight.to_f64())).collect();
        let stance = |&(layer, value, reading): &(AttributeId, WordId, Reading)| json!({ "layer": model[layer].name, "value": model[value], "reading": reading.as_str() });
        let dimensions: Vec<&String> = group.tendencies.iter().map(|tendency| &model[tendency.0].name).collect();
        let stances: Vec<Json> = group.stances.iter().map(stance).collect();
        term(&group.name, &group.gloss, json!({ "type": "group", "dimensions": dimensions, "weights": weights, "stances": stances }))
    });
    kinds.chain(groups).collect()
}

impl Project {
    /// Of a scene, or of a KB file with all that it uses.
    pub(crate) fn ontology(path: &Path) -> Result<Json, Vec<Diagnostic>> {
        let model = crate::project::model_of(path)?;
        Ok(json!({ "classifications": classifications(&model), "attributes": attributes(&model) }))
    }
}
