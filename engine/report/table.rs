//! The figures as CSV, one to a row.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use super::survey::Survey;
use crate::api::Ground;

/// A spreadsheet would run a cell that starts like a formula, but shows one after `'` as text.
fn as_text(cell: &str) -> String {
    let is_formula =
        cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

/// Some spreadsheets also split cells at `;` or a tab, and what follows could be a formula, so both
/// must be within quotes. The writer quotes one such character of our choosing, as its `comment`.
/// For the other, the whole row is quoted.
fn write_row(table: &mut Vec<u8>, cells: [&str; 6]) {
    let has_tab = cells.iter().any(|cell| cell.contains('\t'));
    let mut writer = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .comment(Some(b';'))
        .quote_style(if has_tab { QuoteStyle::Always } else { QuoteStyle::Necessary })
        .from_writer(table);
    writer.write_record(cells).expect("writing to memory cannot fail");
}

pub fn csv(survey: &Survey) -> Vec<u8> {
    // Without this mark, Excel reads the table in the system's old code page.
    let mut table = Vec::from("\u{feff}");
    write_row(&mut table, ["measure", "group", "name", "label", "hour", "value"]);
    for (group, tally) in &survey.groups {
        let mut row = |measure: &str, name: &str, label: &str, hour: Option<usize>, value: f64| {
            let [group, name, label] = [&group.name, name, label].map(as_text);
            let hour = hour.map(|hour| hour.to_string()).unwrap_or_default();
            let value = ((value * 100.0).round() / 100.0).to_string();
            write_row(&mut table, [measure, &group, &name, &label, &hour, &value]);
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
    table
}
