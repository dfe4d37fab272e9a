//! Writes a neighbourhood as a scene that a person can read and edit.

use std::fmt::Write;

use super::neighbourhood::{Neighbourhood, Place, RowUse};
use super::opening_hours::ordinary_week;
use super::roads::Road;
use super::table::{Row, Table};
use crate::base::Hours;

const CREDIT: &str = "© OpenStreetMap contributors";
/// The kinds of kb/neighbourhood.kb that the crowds are written for.
const HOME: &str = "House";
const WORKPLACES: [&str; 4] = ["Workshop", "Store", "Kitchen", "Bank"];
const PEOPLE_TO_A_HOME: usize = 4;

fn metres(millimetres: i32) -> f64 {
    f64::from(millimetres) / 1000.0
}

/// A `|` would start the grammar of a name.
pub fn one_line(text: &str) -> String {
    text.replace(
        |character: char| {
            character.is_control() || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
        },
        " ",
    )
    .replace('|', "/")
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text).replace('\\', "\\\\").replace('"', "\\\""))
}

/// `None` if the place keeps its kind's signs.
fn offers(place: &Place) -> Option<Vec<String>> {
    let Row { affords, signs, .. } = place.row;
    let Some(week) = place.hours.and_then(ordinary_week) else {
        let written = affords
            .iter()
            .map(|offer| offer.text.split('#').next().unwrap_or_default().trim().to_owned());
        return (!affords.is_empty()).then(|| written.collect());
    };
    let is_ever_open = !week.stretches.is_empty();
    let hours = Hours::new(week.stretches);
    let offer = |sign: &String| {
        if hours == Hours::ALWAYS { sign.clone() } else { format!("{sign} {hours}") }
    };
    Some(signs.iter().filter(|_| is_ever_open).map(offer).collect())
}

fn fields(place: &Place) -> String {
    let kind = &place.row.kind.text;
    let name = place.name.clone().unwrap_or_else(|| format!("{kind} {}", place.id));
    let affords = offers(place).map(|offers| format!(", affords: [{}]", offers.join(", ")));
    format!("is: {kind}, name: {}{}", quoted(&name), affords.unwrap_or_default())
}

fn places<'n>(neighbourhood: &'n Neighbourhood) -> impl Iterator<Item = &'n Place<'n>> {
    neighbourhood.plots.iter().flat_map(|plot| plot.rooms.iter().chain([&plot.place]))
}

fn count(neighbourhood: &Neighbourhood, kinds: &[&str]) -> usize {
    places(neighbourhood).filter(|place| kinds.contains(&&*place.row.kind.text)).count()
}

pub fn scene(neighbourhood: &Neighbourhood, name: &str) -> String {
    let mut text = format!(
        "# Map data {CREDIT}, under the Open Database License:\n\
         # https://www.openstreetmap.org/copyright. Keep this notice with the scene.\n\
         # Each place has OpenStreetMap's id: w123 is way 123. report.txt says what was left out.\n\n\
         title: {}\nuse: [neighbourhood.kb]\nscripts: [culture.rhai]\nstart: monday 06:00\nfor: 1d\n\n",
        quoted(&format!("{name} ({CREDIT})"))
    );
    let people = (PEOPLE_TO_A_HOME * count(neighbourhood, &[HOME])).max(10);
    let home = if count(neighbourhood, &[HOME]) > 0 {
        format!(", home: any {HOME}, household: 1..4")
    } else {
        String::new()
    };
    let workers = if count(neighbourhood, &WORKPLACES) > 0 { people / 2 } else { 0 };
    _ = writeln!(
        text,
        "crowds:\n  resident: {{count: {}, is: Person{home}, age: 12..85}}",
        people - workers
    );
    if workers > 0 {
        _ = writeln!(
            text,
            "  worker: {{count: {workers}, is: Employee{home}, workplace: any Business, shift_starts: \"08:00..09:30\"}}"
        );
    }
    text += "\nplaces:\n";
    for plot in &neighbourhood.plots {
        let (middle, [width, depth]) = (
            plot.area.centre(),
            [false, true].map(|flips| metres(plot.area.flipped(flips).width())),
        );
        let site = format!(
            "position: [{}, {}], size: [{width}, {depth}]",
            metres(middle.x),
            metres(middle.y)
        );
        _ = write!(text, "  {}: {{{}, {site}", plot.place.id, fields(&plot.place));
        if !plot.rooms.is_empty() {
            let hall = plot.place.name.as_deref().unwrap_or("the hall");
            _ = write!(text, ", rooms: {{\n    {}_hall: {{name: {}}}", plot.place.id, quoted(hall));
            plot.rooms
                .iter()
                .for_each(|room| _ = write!(text, ",\n    {}: {{{}}}", room.id, fields(room)));
            text += "}";
        }
        text += "}\n";
    }
    text += "\nmap:\n";
    for (key, is_path) in [("streets", false), ("paths", true)] {
        _ = writeln!(text, "  {key}:");
        for Road { points, name, .. } in
            neighbourhood.roads.iter().filter(|road| road.is_path == is_path)
        {
            let points: Vec<String> = points
                .iter()
                .map(|point| format!("[{}, {}]", metres(point.x), metres(point.y)))
                .collect();
            let name =
                name.as_ref().map(|name| format!("  # {}", one_line(name))).unwrap_or_default();
            _ = writeln!(text, "    - [{}]{name}", points.join(", "));
        }
    }
    text
}

pub fn report(neighbourhood: &Neighbourhood) -> Vec<String> {
    let stretches = neighbourhood.roads.iter().flat_map(Road::stretches);
    let kilometres = stretches.map(|ends| ends[0].distance(ends[1])).sum::<i64>() as f64 / 1e6;
    let rooms: usize = neighbourhood.plots.iter().map(|plot| plot.rooms.len()).sum();
    let mut lines = vec![
        format!("Map data {CREDIT}, under the Open Database License."),
        format!(
            "Made {kilometres:.1} km of streets and paths, {} places, and {rooms} shops and the like inside them.",
            neighbourhood.plots.len()
        ),
        format!(
            "Each place is a rectangle, and the map is turned {:.0} degrees clockwise so that most stand upright.",
            // The sum makes 0 of -0.
            neighbourhood.turn + 0.0
        ),
    ];
    lines.extend(opening_hours(neighbourhood));
    lines.extend(
        neighbourhood.left_out.iter().map(|(what, count)| format!("Left out: {what} ({count}).")),
    );
    let mut unlisted: Vec<_> = neighbourhood.unlisted.iter().collect();
    unlisted.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let unlisted: Vec<String> =
        unlisted.into_iter().map(|(tag, count)| format!("{} ({count})", one_line(tag))).collect();
    lines.extend(
        (!unlisted.is_empty())
            .then(|| format!("Left out, with no row in the table: {}.", unlisted.join(", "))),
    );
    lines
}

fn opening_hours(neighbourhood: &Neighbourhood) -> impl Iterator<Item = String> {
    let weeks =
        places(neighbourhood).filter_map(|place| Some((place, ordinary_week(place.hours?))));
    let (used, unusable): (Vec<_>, Vec<_>) = weeks.partition(|(_, week)| week.is_some());
    let with_exceptions =
        used.iter().filter(|(_, week)| week.as_ref().is_some_and(|week| week.has_exceptions));
    let ids: Vec<&str> = unusable.iter().map(|(place, _)| &*place.id).collect();
    let lines = [
        (used.len(), "Places that are open when their `opening_hours` say".to_owned()),
        (
            with_exceptions.count(),
            "Left out: opening hours for dates, holidays and appointments".to_owned(),
        ),
        (
            ids.len(),
            format!(
                "Left out: `opening_hours` that give no ordinary week, so that the kind's hours stand, of {}",
                ids.join(", ")
            ),
        ),
    ];
    lines
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, line)| format!("{line} ({count})."))
}

/// The rows that the user has added to the `usual` table, and that have made nothing.
pub fn idle_rows(neighbourhood: &Neighbourhood, table: &Table, usual: &Table) -> Vec<String> {
    let is_added = |(row, _): &(&Row, _)| !usual.rows.iter().any(|other| other.has_same_tags(row));
    let line = |(row, used): (&Row, &RowUse)| {
        let why = match *used {
            RowUse::Wins => return None,
            RowUse::FitsNothing => "nothing on the map has that tag".to_owned(),
            RowUse::LosesTo(winner) => {
                format!("`{}` fits too, and is above it", one_line(&table.rows[winner].title.text))
            }
        };
        Some(format!("The row `{}` has made nothing: {why}.", one_line(&row.title.text)))
    };
    table.rows.iter().zip(&neighbourhood.row_uses).filter(is_added).filter_map(line).collect()
}
