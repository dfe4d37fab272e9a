//! The figures as CSV, one to a row.

use super::survey::Survey;
use crate::api::Ground;
use crate::sheets::{self, Cell, Sheet};

pub fn csv(survey: &Survey) -> Vec<u8> {
    let mut rows = Vec::new();
    for (group, tally) in &survey.groups {
        let mut row = |measure: &str, name: &str, label: &str, hour: Option<usize>, value: f64| {
            let texts = [measure, &group.name, name, label].map(Cell::from);
            let hour = hour.map_or("".into(), |hour| Cell::Number(hour as f64));
            rows.push(
                texts
                    .into_iter()
                    .chain([hour, Cell::Number((value * 100.0).round() / 100.0)])
                    .collect(),
            );
        };
        row("members", "", &group.label, None, tally.members as f64);
        row("minutes_at_home", "", "", None, tally.at_home);
        for (ground, minutes) in Ground::ALL.iter().zip(tally.out) {
            row("minutes_on_ground", ground.as_str(), "", None, minutes);
        }
        for (place, &minutes) in &tally.places {
            row("minutes_in_place", place, survey.place_name(place), None, minutes);
        }
        for (goal, hours) in &tally.goals {
            for (hour, &count) in hours.iter().enumerate().filter(|&(_, &count)| count > 0) {
                row("goals", goal, "", Some(hour), count as f64);
            }
        }
        for (norm, &[breaches, offended]) in &tally.norms {
            row("breaches", norm, "", None, breaches as f64);
            row("offended", norm, "", None, offended as f64);
        }
    }
    let columns =
        ["measure", "group", "name", "label", "hour", "value"].map(|name| (name.to_owned(), 16));
    sheets::csv(&Sheet { name: "Figures", columns: columns.into(), rows })
}
