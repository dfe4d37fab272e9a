//! Draws the web of ties and the path of a rumour, and lists the best stories.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use super::escaped;
use crate::api::{Hearing, Rumour, Simulation, Tale, Tie};

/// More would be a tangle. The page says when it leaves any out.
const MOST_LINKS: usize = 160;
const MOST_HEARINGS: usize = 60;
const MOST_TALES: usize = 12;
const WARM: &str = "#1b7f79";
const COLD: &str = "#c8442f";

/// Empty for a town that has none of these.
pub fn sections(simulation: &Simulation) -> String {
    let ties = simulation.ties(None).unwrap_or_default();
    let between_agents: Vec<&Tie> =
        ties.iter().filter(|tie| tie.is_between_agents && !tie.is_fleeting).collect();
    let webs: String = between_agents.chunk_by(|a, b| a.name == b.name).map(web).collect();
    let section = |title: &str, body: String| {
        if body.is_empty() { body } else { format!("<h2>{title}</h2>\n{body}\n") }
    };
    [
        section("The best stories", tales(&simulation.stories())),
        section("The web of ties", webs),
        section(
            "The path of a rumour",
            simulation.widest_rumour().map(|rumour| path(&rumour)).unwrap_or_default(),
        ),
    ]
    .concat()
}

fn tales(ranked: &[Tale]) -> String {
    let is_best = |&(position, tale): &(usize, &Tale)| {
        ranked[..position].iter().all(|better| better.name != tale.name)
    };
    let tale = |(_, tale): (usize, &Tale)| {
        let lines = tale.lines.iter().map(|line| {
            format!(
                "<li><time>{} {}</time> {}</li>",
                &line.time.weekday()[..3],
                line.time,
                escaped(&line.text)
            )
        });
        format!(
            r#"<figure class="tale"><figcaption>{}</figcaption><ul>{}</ul></figure>"#,
            escaped(&tale.text),
            lines.collect::<String>()
        )
    };
    let all: String =
        ranked.iter().enumerate().take_while(is_best).take(MOST_TALES).map(tale).collect();
    if all.is_empty() { all } else { format!(r#"<div class="tales">{all}</div>"#) }
}

/// Those who are joined by warm ties come side by side.
fn seating<'t>(links: &[&'t Tie]) -> Vec<(&'t str, &'t str)> {
    let mut warm: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
    let ends = |tie: &'t Tie| [(&*tie.holder, &*tie.nouns[0]), (&*tie.other, &*tie.nouns[1])];
    for [one, other] in links.iter().filter(|tie| tie.value > tie.usual).map(|tie| ends(tie)) {
        warm.entry(one.0).or_default().push(other);
        warm.entry(other.0).or_default().push(one);
    }
    let mut seated = Vec::new();
    for first in links.iter().flat_map(|tie| ends(tie)) {
        let mut waiting = vec![first];
        while let Some(next) = waiting.pop() {
            if !seated.contains(&next) {
                seated.push(next);
                waiting.extend(warm.get(next.0).into_iter().flatten().rev());
            }
        }
    }
    seated
}

fn web(ties: &[&Tie]) -> String {
    let strength = |tie: &Tie| (tie.value - tie.usual).abs();
    let (mut cold, mut warm): (Vec<&Tie>, Vec<&Tie>) =
        ties.iter().partition(|tie| tie.value < tie.usual);
    [&mut cold, &mut warm]
        .into_iter()
        .for_each(|links| links.sort_by(|a, b| strength(b).total_cmp(&strength(a))));
    cold.truncate(MOST_LINKS / 4);
    warm.truncate(MOST_LINKS - cold.len());
    let links = [warm, cold].concat();
    let (seats, strongest) =
        (seating(&links), links.iter().map(|tie| strength(tie)).fold(0.0, f64::max));
    let angle = |id: &str| {
        TAU * seats.iter().position(|seat| seat.0 == id).unwrap_or(0) as f64 / seats.len() as f64
    };
    let point = |id: &str, radius: f64| {
        format!("{:.1},{:.1}", radius * libm::cos(angle(id)), radius * libm::sin(angle(id)))
    };
    let chord = |tie: &&Tie| {
        let (colour, width) = (
            if tie.value < tie.usual { COLD } else { WARM },
            0.4 + 2.6 * strength(tie) / strongest,
        );
        let apart = libm::cos((angle(&tie.holder) - angle(&tie.other)) / 2.0).abs();
        let [from, to] = [&tie.holder, &tie.other]
            .map(|end| (point(end, 330.0), point(end, 290.0 * apart * apart * apart)));
        let title = escaped(&format!("{} to {}: {:.0}", tie.nouns[0], tie.nouns[1], tie.value));
        format!(
            r#"<path d="M{} C{} {} {}" stroke="{colour}" stroke-width="{width:.1}"><title>{title}</title></path>"#,
            from.0, from.1, to.1, to.0
        )
    };
    let label = |&(id, name): &(&str, &str)| {
        let degrees = angle(id).to_degrees();
        let (turn, side) =
            if (90.0..270.0).contains(&degrees) { (180, "end") } else { (0, "start") };
        format!(
            r#"<text transform="rotate({degrees:.1}) translate(336) rotate({turn})" text-anchor="{side}" dy=".35em">{}</text>"#,
            escaped(name)
        )
    };
    let (name, size) =
        (escaped(&crate::narrate::spaced(&ties[0].name)), (1900 / seats.len()).clamp(8, 16));
    format!(
        r#"<figure><figcaption>{name}</figcaption><p class="key">The {} strongest of {}, at the end. <span><i style="background:{WARM}"></i>above the usual</span> <span><i style="background:{COLD}"></i>below it</span></p><svg class="web" viewBox="-440 -440 880 880" role="img" aria-label="The web of {name}" font-size="{size}"><g fill="none" stroke-opacity=".7">{}</g>{}</svg></figure>"#,
        links.len(),
        ties.len(),
        links.iter().map(chord).collect::<String>(),
        seats.iter().map(label).collect::<String>(),
    )
}

/// Each of a teller's listeners comes below them, with all who had it from that listener.
fn lineage<'r>(teller: &str, all: &'r [Hearing], rows: &mut Vec<(&'r str, Option<&'r Hearing>)>) {
    for hearing in all.iter().filter(|hearing| hearing.teller == teller) {
        if rows.iter().all(|row| row.0 != hearing.listener) {
            rows.push((&hearing.listener, Some(hearing)));
            lineage(&hearing.listener, all, rows);
        }
    }
}

fn path(Rumour { text, tellings }: &Rumour) -> String {
    let (shown, mut rows) = (&tellings[..tellings.len().min(MOST_HEARINGS)], Vec::new());
    for hearing in shown {
        if rows.iter().all(|row: &(&str, _)| row.0 != hearing.teller) {
            rows.push((&hearing.teller, None));
            lineage(&hearing.teller, shown, &mut rows);
        }
    }
    let (first, last) = (shown[0].time, shown[shown.len() - 1].time);
    let across = |hearing: Option<&Hearing>| {
        hearing.map_or(10.0, |hearing| {
            60.0 + 660.0 * (hearing.time.millis() - first.millis()) as f64
                / (last.millis() - first.millis()).max(1) as f64
        })
    };
    let down = |row: usize| 36 + 16 * row;
    let draw = |(row, &(name, hearing)): (usize, &(&str, Option<&Hearing>))| {
        let (x, y) = (across(hearing), down(row));
        let colour = if hearing.is_none_or(|hearing| hearing.is_true) { WARM } else { COLD };
        let fill = if hearing.is_none_or(|hearing| hearing.is_believed) { colour } else { "#fff" };
        let above = hearing.and_then(|hearing| rows.iter().position(|row| row.0 == hearing.teller));
        let line = above.map(|above| {
            let course = format!("M{:.0},{} V{y} H{x:.0}", across(rows[above].1), down(above) + 4);
            format!(r#"<path d="{course}" fill="none" stroke="{colour}" stroke-opacity=".5"/>"#)
        });
        format!(
            r#"{}<circle cx="{x:.0}" cy="{y}" r="4" fill="{fill}" stroke="{colour}"/><text x="{:.0}" y="{y}" dy=".35em">{}</text>"#,
            line.unwrap_or_default(),
            x + 8.0,
            escaped(name)
        )
    };
    format!(
        r#"<figure><figcaption>{}</figcaption><p class="key">{} people were told; these are the first {}, each below whoever told them. Those at the left edge knew it already. <span><i style="background:{WARM}"></i>the true account</span> <span><i style="background:{COLD}"></i>a false one</span> A hollow mark is someone who did not believe it.</p><svg class="web" viewBox="0 0 880 {}" role="img" aria-label="Who told whom" font-size="12"><text x="60" y="14">{} {first}</text><text x="720" y="14" text-anchor="end">{} {last}</text>{}</svg></figure>"#,
        escaped(text),
        tellings.len(),
        shown.len(),
        down(rows.len()),
        first.weekday(),
        last.weekday(),
        rows.iter().enumerate().map(draw).collect::<String>(),
    )
}
