//! The figures as one page, with no script and nothing to fetch.

use super::survey::{Survey, Tally};
use super::{escaped, maps};
use crate::api::{Ground, Layer, Moment, Term};

pub(super) fn table(class: &str, head: &str, rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|row| format!("<tr>{row}</tr>\n")).collect();
    format!(
        r#"<div class="scroll"><table class="{class}"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"#
    )
}

fn when(moment: Moment) -> String {
    format!("{} {moment}", moment.weekday())
}

/// Those that had a member at some time.
fn groups_counted(survey: &Survey) -> impl Iterator<Item = &(Term, Tally)> {
    survey.groups.iter().filter(|group| group.1.at_home + group.1.out.iter().sum::<f64>() > 0.0)
}

fn ground(survey: &Survey) -> String {
    let row = |(group, tally): &(Term, Tally)| {
        let out: f64 = tally.out.iter().sum();
        let shares = tally.out.map(|minutes| 100.0 * minutes / out.max(f64::MIN_POSITIVE));
        let cells: String = shares.iter().map(|share| format!("<td>{share:.0}%</td>")).collect();
        let bar: String = Ground::ALL
            .iter()
            .zip(shares)
            .map(|(ground, share)| {
                format!(r#"<div class="{}" style="width:{share:.1}%"></div>"#, ground.as_str())
            })
            .collect();
        format!(
            r#"<th>{}</th><td>{}</td><td>{:.0}</td><td>{:.0}</td>{cells}<td><div class="bar">{bar}</div></td>"#,
            escaped(&group.label),
            tally.members,
            tally.at_home / 60.0,
            out / 60.0
        )
    };
    let grounds: String = Ground::ALL
        .iter()
        .map(|ground| {
            format!(
                r#"<th class="key"><i class="{}"></i>{}</th>"#,
                ground.as_str(),
                ground.as_str().replace('_', " ")
            )
        })
        .collect();
    table(
        "",
        &format!(
            "<th>group</th><th>members</th><th>hours at home</th><th>hours out</th>{grounds}<th></th>"
        ),
        groups_counted(survey).map(row),
    )
}

fn time_map(survey: &Survey, (group, tally): &(Term, Tally)) -> String {
    let mut places: Vec<(&String, &f64)> = tally.places.iter().collect();
    places.sort_by(|(_, one), (_, other)| other.total_cmp(one));
    let most: Vec<String> = places
        .iter()
        .take(4)
        .map(|(id, minutes)| {
            format!("{} {:.0}&nbsp;h", escaped(survey.place_name(id)), *minutes / 60.0)
        })
        .collect();
    format!(
        r#"<figure><figcaption>{}</figcaption>{}<p class="key">{}</p></figure>"#,
        escaped(&group.label),
        maps::heat(survey, &group.label, tally),
        most.join(", ")
    )
}

fn goals((group, tally): &(Term, Tally)) -> String {
    let row = |(goal, hours): (&String, &[u64; 24])| {
        let most = hours.iter().copied().fold(1, u64::max) as f64;
        let cell = |&count: &u64| match count {
            0 => "<td></td>".to_owned(),
            _ => format!(
                r#"<td style="background:rgb(86 180 233/{:.2})">{count}</td>"#,
                count as f64 / most
            ),
        };
        let total: u64 = hours.iter().sum();
        format!(
            "<th>{}</th>{}<td>{total}</td><td>{:.2}</td>",
            escaped(goal),
            hours.iter().map(cell).collect::<String>(),
            total as f64 / tally.members.max(1) as f64
        )
    };
    let hours: String = (0..24).map(|hour| format!("<th>{hour:02}</th>")).collect();
    let table = table(
        "hours",
        &format!("<th>goal</th>{hours}<th>all</th><th>each</th>"),
        tally.goals.iter().map(row),
    );
    format!(
        "<details{}><summary>{}</summary>{table}</details>",
        if group.name.is_empty() { " open" } else { "" },
        escaped(&group.label)
    )
}

fn breaches(survey: &Survey) -> String {
    let everyone = &survey.groups[0].1.norms;
    if everyone.is_empty() {
        return "<p>No norm was broken.</p>".to_owned();
    }
    let summary = |(norm, counts): (&String, &[u64; 2])| {
        let by_group = |side: usize| {
            let counted = survey.groups[1..]
                .iter()
                .filter_map(|(group, tally)| Some((group, tally.norms.get(norm)?[side])));
            let named: Vec<String> = counted
                .filter(|counted| counted.1 > 0)
                .map(|(group, count)| format!("{}&nbsp;{count}", escaped(&group.label)))
                .collect();
            format!(r#"<td>{}</td><td class="text note">{}</td>"#, counts[side], named.join(", "))
        };
        format!("<th>{}</th>{}{}", escaped(norm), by_group(0), by_group(1))
    };
    let summary = table(
        "",
        r#"<th>norm</th><th>broken</th><th class="text">by</th><th>offence taken</th><th class="text">by</th>"#,
        everyone.iter().map(summary),
    );
    let rows = survey.breaches.iter().map(|(breach, offended)| {
        let texts = [
            &*breach.name,
            breach.agent.as_deref().unwrap_or_default(),
            survey.place_name(breach.place.as_deref().unwrap_or_default()),
            breach.text.as_deref().unwrap_or_default(),
        ];
        format!(
            "<th>{}</th>{}<td>{offended}</td>",
            when(breach.time),
            texts.map(|text| format!(r#"<td class="text">{}</td>"#, escaped(text))).concat()
        )
    });
    let head = ["when", "norm", "who", "where", "what"]
        .map(|title| format!(r#"<th class="text">{title}</th>"#))
        .concat()
        + "<th>offended</th>";
    let which = if (survey.breaches.len() as u64) < everyone.values().map(|counts| counts[0]).sum()
    {
        "The first"
    } else {
        "All"
    };
    format!(
        "{summary}<details><summary>{which} {}, in order</summary>{}</details>",
        survey.breaches.len(),
        table("", &head, rows)
    )
}

pub fn html(survey: &Survey, layers: &[Layer], society: &str) -> String {
    let (title, [start, end]) = (escaped(&survey.title), survey.span);
    let layer_maps: String = layers.iter().map(|layer| maps::layer(survey, layer)).collect();
    format!(
        r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style></head><body>
<h1>{title}</h1>
<p class="note">Seed {seed}, {hours} hours from {start}. The map is {width:.0} m by {height:.0} m, with north at the top.</p>
{society}
<h2>Layers</h2>
<p class="note">{layer_note}</p>
<div class="maps">{layer_maps}</div>
<h2>Where each group spent its time</h2>
<p class="note">Shares and maps are of the time away from home. Ground is hostile to someone
if any of its layers is, friendly if all that have a value there are, and partly friendly if only some are. One person may be in several groups.</p>
{ground}
<div class="maps">{time_maps}</div>
<h2>Goals by group and hour</h2>
<p class="note">How often each goal was taken up.</p>
{goals}
<h2>Breaches</h2>
{breaches}
{base}
</body></html>
"#,
        style = include_str!("page.css"),
        seed = survey.seed,
        hours = ((end.millis() - start.millis()) / 36_000) as f64 / 100.0,
        start = when(start),
        width = survey.extent[0],
        height = survey.extent[1],
        layer_note = if layers.is_empty() {
            "This town has none."
        } else {
            "As they lay at the end of the run."
        },
        ground = ground(survey),
        time_maps = groups_counted(survey).map(|group| time_map(survey, group)).collect::<String>(),
        goals = groups_counted(survey).map(goals).collect::<String>(),
        breaches = breaches(survey),
        base = maps::base(survey),
    )
}
