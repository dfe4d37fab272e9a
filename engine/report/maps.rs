//! The report's maps, as inline SVG in metres.

use super::escaped;
use super::survey::{Survey, Tally};
use crate::api::{Layer, PlotKind};

/// The streets and places, drawn once for every map to use.
pub fn base(survey: &Survey) -> String {
    let streets: String = survey
        .map
        .streets
        .iter()
        .map(|[from, to]| format!("M{} {}L{} {}", from[0], from[1], to[0], to[1]))
        .collect();
    let plots = |kind| -> String {
        let of_kind = survey.map.plots.iter().filter(|plot| plot.kind == kind);
        of_kind
            .map(|plot| {
                format!(
                    "M{} {}H{}V{}H{}z",
                    plot.min[0], plot.min[1], plot.max[0], plot.max[1], plot.min[0]
                )
            })
            .collect()
    };
    let (open, roofed) = (plots(PlotKind::Open), plots(PlotKind::Building));
    format!(
        r##"<svg width="0" height="0" aria-hidden="true"><defs><g id="town" fill="none" stroke-width="1">
<path d="{streets}" stroke="#00000026" vector-effect="non-scaling-stroke"/>
<path d="{open}" stroke="#555" vector-effect="non-scaling-stroke"/>
<path d="{roofed}" fill="#333"/></g></defs></svg>"##
    )
}

fn framed(survey: &Survey, label: &str, below: &str, above: &str) -> String {
    let ([width, height], margin) = (survey.extent, survey.cell() / 2.0);
    let view = format!(
        "{} {} {} {}",
        -margin,
        -height - margin,
        width + 2.0 * margin,
        height + 2.0 * margin
    );
    format!(
        r##"<svg class="map" role="img" aria-label="{}" viewBox="{view}"><g transform="scale(1 -1)">{below}<use href="#town"/>{above}</g></svg>"##,
        escaped(label)
    )
}

pub fn layer(survey: &Survey, layer: &Layer) -> String {
    let colour = |value| {
        let [red, green, blue] = crate::api::palette(value);
        format!("#{red:02x}{green:02x}{blue:02x}")
    };
    let patch = |(outline, value): &(Vec<[f32; 2]>, usize)| {
        let points: Vec<String> = outline.iter().map(|[x, y]| format!("{x},{y}")).collect();
        format!(
            r#"<polygon points="{}" fill="{}"><title>{}</title></polygon>"#,
            points.join(" "),
            colour(*value),
            escaped(&layer.values[*value].label)
        )
    };
    let patches =
        format!(r#"<g opacity=".7">{}</g>"#, layer.patches.iter().map(patch).collect::<String>());
    let key = |value: usize| {
        format!(
            r#"<span><i style="background:{}b3"></i>{}</span> "#,
            colour(value),
            escaped(&layer.values[value].label)
        )
    };
    let (label, state) = (&layer.term.label, if layer.is_on { "" } else { " (switched off)" });
    let legend: String = layer.painted().map(key).collect();
    format!(
        r#"<figure><figcaption>{}{state}</figcaption>{}<p class="key">{legend}</p></figure>"#,
        escaped(label),
        framed(survey, label, &patches, "")
    )
}

/// A dot's area is the time spent in its cell.
pub fn heat(survey: &Survey, label: &str, tally: &Tally) -> String {
    let (cell, most) =
        (f64::from(survey.cell()), tally.cells.values().copied().fold(1.0, f64::max));
    let dot = |(at, minutes): (&[i32; 2], &f64)| {
        let [x, y] = at.map(|index| (f64::from(index) + 0.5) * cell);
        format!(
            r#"<circle cx="{x:.0}" cy="{y:.0}" r="{:.1}"/>"#,
            1.6 * cell * (minutes / most).sqrt()
        )
    };
    framed(
        survey,
        label,
        "",
        &format!(
            r##"<g fill="#0072b2" opacity=".65">{}</g>"##,
            tally.cells.iter().map(dot).collect::<String>()
        ),
    )
}
