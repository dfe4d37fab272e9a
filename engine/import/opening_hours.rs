//! OpenStreetMap's `opening_hours`, as the hours of an ordinary week. A town has weekdays and no dates.

use std::collections::BTreeMap;

use opening_hours_syntax::rules::day::{HolidayKind, WeekDayRange};
use opening_hours_syntax::rules::time::{Time, TimeEvent, TimeSpan};
use opening_hours_syntax::rules::{RuleKind, RuleOperator, RuleSequence};

use crate::base::{DAY, HOUR, MINUTE, Millis, Stretch};

/// OpenStreetMap allows no longer value.
const MAX_LETTERS: usize = 255;
const DAYS: [&str; 9] = ["mo", "tu", "we", "th", "fr", "sa", "su", "ph", "sh"];
/// How long a place is taken to stay open if it gives no closing time, as in `18:00+`.
const OPEN_END: Millis = 6 * HOUR;

pub struct OrdinaryWeek {
    /// With none, it is always shut.
    pub stretches: Vec<Stretch>,
    /// It also has rules for dates or holidays, which are left out.
    pub has_exceptions: bool,
}

/// The sun keeps the times that the specification gives for an unknown place.
fn clock(time: Time) -> Millis {
    match time {
        Time::Fixed(time) => Millis::from(time.mins_from_midnight()) * MINUTE,
        Time::Variable(time) => {
            let minutes = match time.event {
                TimeEvent::Dawn => 330,
                TimeEvent::Sunrise => 360,
                TimeEvent::Sunset => 1080,
                TimeEvent::Dusk => 1110,
            };
            (minutes + Millis::from(time.offset)).max(0) * MINUTE
        }
    }
}

/// From the start of its day. It may end on the next.
fn span(span: &TimeSpan) -> Option<[Millis; 2]> {
    let (start, end) = (clock(span.range.start), clock(span.range.end));
    let end = match end {
        _ if span.open_end && (end == start || end.rem_euclid(DAY) == 0) => {
            DAY.max(start + OPEN_END)
        }
        _ if end <= start => end + DAY,
        _ => end,
    };
    let latest = if start == 0 { DAY } else { start + DAY - MINUTE };
    (start < DAY).then_some([start, end.min(latest)])
}

/// The weekdays that a rule is for in every week, and whether it is for other days too.
fn weekdays(rule: &RuleSequence) -> (Vec<usize>, bool) {
    let selector = &rule.day_selector;
    let is_in_school_holidays = |range: &WeekDayRange| {
        matches!(range, WeekDayRange::Holiday { kind: HolidayKind::School, .. })
    };
    let is_dated =
        !(selector.year.is_empty() && selector.monthday.is_empty() && selector.week.is_empty());
    if is_dated || selector.weekday.iter().any(is_in_school_holidays) {
        return (Vec::new(), true);
    }
    let (mut days, mut has_others) = (Vec::new(), false);
    for range in &selector.weekday {
        match range {
            WeekDayRange::Fixed {
                range,
                offset: 0,
                nth_from_start: [true, true, true, true, true],
                ..
            } => {
                let [first, last] =
                    [range.start(), range.end()].map(|day| day.num_days_from_monday() as usize);
                days.extend((0..=(last + 7 - first) % 7).map(|later| (first + later) % 7));
            }
            _ => has_others = true,
        }
    }
    (if selector.weekday.is_empty() { (0..7).collect() } else { days }, has_others)
}

fn without(open: &[[Millis; 2]], [from, to]: [Millis; 2]) -> Vec<[Millis; 2]> {
    let parts =
        open.iter().flat_map(|&[start, end]| [[start, end.min(from)], [start.max(to), end]]);
    // What is left over after midnight goes with the evening that it began in.
    parts.filter(|&[start, end]| start < end && start < DAY).collect()
}

/// The same span on days that follow each other is one stretch.
fn stretches(week: &[Vec<[Millis; 2]>; 7]) -> Vec<Stretch> {
    let mut days_of: BTreeMap<[Millis; 2], Vec<usize>> = BTreeMap::new();
    for (day, spans) in week.iter().enumerate() {
        spans.iter().for_each(|&span| days_of.entry(span).or_default().push(day));
    }
    let mut all = Vec::new();
    for ([opens, end], mut days) in days_of {
        days.dedup();
        let closes = if end > DAY { end - DAY } else { end };
        let runs = days.chunk_by(|day, next| day + 1 == *next);
        all.extend(runs.map(|run| Stretch { opens, closes, days: [run[0], run[run.len() - 1]] }));
    }
    all.sort_by_key(|stretch| (stretch.days, stretch.opens));
    all
}

fn is_a_day(name: &str) -> bool {
    DAYS.iter().any(|day| day.eq_ignore_ascii_case(name))
}

/// Mends the spaces that mappers put among days. The grammar takes `Sa, Su off` for two rules, of
/// which the first opens all Saturday.
fn tidied(text: &str) -> String {
    let (mut tidy, is_no_letter) = (String::new(), |sign: char| !sign.is_ascii_alphabetic());
    for word in text.replace(['–', '—'], "-").split_whitespace().filter(|&word| word != "Jan-Dec")
    {
        let bare = tidy.trim_end_matches([',', '-', ':']);
        let is_after_a_day =
            bare.ends_with(']') || bare.rsplit(is_no_letter).next().is_some_and(is_a_day);
        let (is_day, sign) =
            (word.split(is_no_letter).next().is_some_and(is_a_day), &tidy[bare.len()..]);
        match sign {
            _ if !is_after_a_day => tidy.push(' '),
            "" if word.starts_with([',', '-']) => {}
            "," | "-" if is_day => {}
            // `PH Mo` is a holiday on a Monday, but is parsed as `PH,Mo` is. School holidays are left out.
            "" if is_day && tidy.ends_with("PH") => tidy.replace_range(tidy.len() - 2.., "SH "),
            "," | ":" => tidy.replace_range(tidy.len() - 1.., " "),
            _ => tidy.push(' '),
        }
        tidy += word;
    }
    tidy.trim().to_owned()
}

/// `None` if it cannot be read, or says nothing of an ordinary week.
pub fn ordinary_week(text: &str) -> Option<OrdinaryWeek> {
    let text = Some(text.trim()).filter(|text| text.chars().count() <= MAX_LETTERS)?;
    let rules = opening_hours_syntax::parse(&tidied(text)).ok()?.rules;
    let (mut week, mut has_exceptions) = (<[Vec<[Millis; 2]>; 7]>::default(), false);
    for rule in &rules {
        let spans: Vec<_> = rule.time_selector.spans.iter().filter_map(span).collect();
        let (days, has_others) = weekdays(rule);
        // Such as "by appointment".
        let is_vague =
            rule.kind != RuleKind::Closed && !rule.comment.is_empty() && spans == [[0, DAY]];
        has_exceptions |= has_others || is_vague;
        for day in days.into_iter().filter(|_| !is_vague) {
            let open = &mut week[day];
            match (rule.kind, rule.operator) {
                (_, RuleOperator::Fallback) if !open.is_empty() => {}
                (RuleKind::Closed, _) => spans.iter().for_each(|&span| *open = without(open, span)),
                (_, RuleOperator::Additional) => open.extend(&spans),
                _ => open.clone_from(&spans),
            }
        }
    }
    let stretches = stretches(&week);
    let is_shut_for_good = !has_exceptions
        && rules.iter().all(|rule| rule.kind == RuleKind::Closed && rule.is_constant());
    (!stretches.is_empty() || is_shut_for_good)
        .then_some(OrdinaryWeek { stretches, has_exceptions })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(String, bool)> {
        let week = ordinary_week(text)?;
        let stretches: Vec<String> = week.stretches.iter().map(Stretch::to_string).collect();
        Some((stretches.join(" and ").replace("from ", "").replace("day", ""), week.has_exceptions))
    }

    #[test]
    fn later_rules_replace_add_to_and_cut_into_earlier_ones() {
        for (text, wanted, has_exceptions) in [
            ("24/7", "00:00 to 24:00", false),
            (
                "Mo-Su 20:00-04:00; Tu off",
                "20:00 to 04:00 on mon and 20:00 to 04:00 on wednes to sun",
                false,
            ),
            (
                "Mo-Sa 09:00-18:00; Sa 09:00-13:00; PH off",
                "09:00 to 18:00 on mon to fri and 09:00 to 13:00 on satur",
                true,
            ),
            ("11:00-14:00,17:00-26:00", "11:00 to 14:00 and 17:00 to 02:00", false),
            (
                "We 08:00-12:00, We 14:00-16:00",
                "08:00 to 12:00 on wednes and 14:00 to 16:00 on wednes",
                false,
            ),
            ("08:00-18:00; 12:00-13:00 off", "08:00 to 12:00 and 13:00 to 18:00", false),
            ("Su,PH 10:00-00:00; Dec 24 off", "10:00 to 24:00 on sun", true),
            ("Su-Mo 20:00+", "20:00 to 02:00 on mon and 20:00 to 02:00 on sun", false),
            ("Mo-Su 09:00-18:00; Sa, Su, PH off", "09:00 to 18:00 on mon to fri", true),
            ("Mo, We 09:00-12:00", "09:00 to 12:00 on mon and 09:00 to 12:00 on wednes", false),
            ("Jan-Dec Mo - Fr: 09:00 – 17:00", "09:00 to 17:00 on mon to fri", false),
            ("Mo-Fr, 09:00-17:00, Sa off", "09:00 to 17:00 on mon to fri", false),
            ("Tu-Su 10:00-18:00; PH Mo 10:00-18:00", "10:00 to 18:00 on tues to sun", true),
            ("Mo-Fr 09:00-18:00; PH Mo off", "09:00 to 18:00 on mon to fri", true),
            ("sunrise-sunset", "06:00 to 18:00", false),
            ("closed", "", false),
        ] {
            assert_eq!(read(text), Some((wanted.to_owned(), has_exceptions)), "{text}");
        }
        for text in ["ask the owner", "\"by appointment\"", "Apr-Oct 10:00-18:00", "Su off", ""] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
