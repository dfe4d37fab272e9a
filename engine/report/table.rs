//! The figures as CSV, one to a row.

use super::survey::Survey;
use crate::api::Ground;

/// A spreadsheet would run a cell that starts like a formula, but shows one after `'` as text.
fn cell(text: &str) -> String {
    let is_live =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let text = format!("{}{text}", if is_live { "'" } else { "" });
    if text.contains([',', ';', '"', '\t', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

pub fn csv(survey: &Survey) -> String {
    let mut text = "measure,group,name,label,hour,value\r\n".to_owned();
    for (group, tally) in &survey.groups {
        let mut row = |measure: &str, name: &str, label: &str, hour: Option<usize>, value: f64| {
            let hour = hour.map(|hour| hour.to_string()).unwrap_or_default();
            text += &format!(
                "{measure},{},{},{},{hour},{}\r\n",
                cell(&group.name),
                cell(name),
                cell(label),
                (value * 100.0).round() / 100.0
            );
        };
        row("members", "", &group.label, None, tally.members as f64);
        row("minutes_at_home", "", "", None, tally.at_home);
        Ground::ALL.iter().zip(tally.out).for_each(|(ground, minutes)| {
            row("minutes_on_ground", ground.as_str(), "", None, minutes)
        });
        tally.places.iter().for_each(|(place, &minutes)| {
            row("minutes_in_place", place, survey.place_name(place), None, minutes)
        });
        for (goal, hours) in &tally.goals {
            hours
                .iter()
                .enumerate()
                .filter(|hour| *hour.1 > 0)
                .for_each(|(hour, &count)| row("goals", goal, "", Some(hour), count as f64));
        }
        for (norm, &[breaches, offended]) in &tally.norms {
            row("breaches", norm, "", None, breaches as f64);
            row("offended", norm, "", None, offended as f64);
        }
    }
    text
}
