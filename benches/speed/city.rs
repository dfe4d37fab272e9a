//! Whole towns, with planning, beliefs, norms and scripts all on.

use std::time::{Duration, Instant};

use folkways::{HappeningKind, Project, Simulation};

use crate::{Outcome, command_for_row, memory, peers, seconds};

const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(24 * 3600);

fn open(scene: &str, population: u32) -> Outcome<Simulation> {
    Ok(Project::load_with_population(scene, population)?.start(1))
}

/// The seconds that it takes to run on.
fn run(town: &mut Simulation, length: Duration) -> Outcome<f64> {
    let taken = seconds(|| town.skip_to(town.now() + length));
    town.take_diagnostics().pop().map_or(Ok(taken), |diagnostic| Err(diagnostic.into()))
}

pub fn day() -> Outcome {
    let mut days = Vec::new();
    for population in [10_000, 100_000] {
        let mut town = open("city", population)?;
        let (day, counts) = (run(&mut town, DAY)?, town.counts());
        let bare = peers::bare_loop(population as usize, counts.wake_ups);
        let each = |seconds: f64| seconds * 1e6 / counts.wake_ups as f64;
        println!("{population} residents: {day:.1} s for {counts:?}");
        println!(
            "  one wake-up {:.2} µs; in the bare loop {:.2} µs; ratio {:.1}",
            each(day),
            each(bare),
            day / bare
        );
        days.push(day);
    }
    println!("ten times the residents take {:.1} times as long", days[1] / days[0]);
    Ok(())
}

/// From 07:00 to 09:30, with every happening put into words, as a game would have it.
pub fn rush() -> Outcome {
    let mut town = open("city", 100_000)?;
    run(&mut town, HOUR)?;
    let mut step = |_| {
        let end = town.now() + Duration::from_millis(20);
        1e3 * seconds(|| _ = std::hint::black_box(town.run_until(end).count()))
    };
    let mut steps: Vec<f64> = (0..50 * 150 * 60).map(&mut step).collect();
    steps.sort_by(f64::total_cmp);
    println!(
        "{} steps: median {:.2} ms, 99th percentile {:.2} ms, worst {:.0} ms; {} took over 10 ms",
        steps.len(),
        steps[steps.len() / 2],
        steps[steps.len() * 99 / 100],
        steps[steps.len() - 1],
        steps.iter().filter(|&&step| step > 10.0).count()
    );
    Ok(())
}

/// From 06:00 to 09:00, unless `HOURS` says how long.
pub fn million() -> Outcome {
    let hours: u32 = std::env::var("HOURS").map_or(Ok(3), |hours| hours.parse())?;
    let started = Instant::now();
    let mut town = open("city", 1_000_000)?;
    println!("loading {:.0} s", started.elapsed().as_secs_f64());
    let mut total = 0.0;
    for hour in 1..=hours {
        let taken = run(&mut town, HOUR)?;
        total += taken;
        println!(
            "hour {hour}: {:.0}x real time, and {:.0}x so far; at most {:.2} KiB each",
            3600.0 / taken,
            f64::from(hour) * 3600.0 / total,
            memory::peak()? / 1e6
        );
    }
    Ok(())
}

pub fn month() -> Outcome {
    const PEOPLE: u32 = 2_000;
    memory::in_use();
    let mut town = open("city", PEOPLE)?;
    for day in 1..=30 {
        let meals = town.run_until(town.now() + DAY);
        let meals = meals
            .filter(|happening| happening.kind == HappeningKind::Done && happening.name == "dine");
        let meals = meals.count() as f64 / f64::from(PEOPLE);
        if day % 3 == 0 {
            let each = memory::in_use() / f64::from(PEOPLE);
            println!("day {day}: {meals:.2} meals and {each:.2} KiB each");
        }
    }
    Ok(())
}

pub fn square() -> Outcome {
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/square.yaml");
    let hours = |population| run(&mut open(scene, population)?, 4 * HOUR);
    let [one, two] = [hours(5_000)?, hours(10_000)?];
    println!("5000 in one square {one:.2} s; 10000 {two:.2} s; ratio {:.2}", two / one);
    Ok(())
}

/// The number of threads is fixed for a process, so each count has one of its own.
pub fn explore() -> Outcome {
    if std::env::var_os("RAYON_NUM_THREADS").is_some() {
        let project = Project::load("burglary")?;
        let taken = seconds(|| _ = project.explore(0..2_000, project.duration(), || {}));
        println!("{taken}");
        return Ok(());
    }
    let on = |threads: &str| -> Outcome<f64> {
        let output = command_for_row("explore")?.env("RAYON_NUM_THREADS", threads).output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    };
    let [one, two] = [on("1")?, on("2")?];
    println!("2000 seeds on one core {one:.1} s; on two {two:.1} s; ratio {:.2}", one / two);
    Ok(())
}
