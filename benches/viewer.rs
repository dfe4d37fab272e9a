//! What a frame of the viewer costs with 10,000 residents, beside animating every one of them.

use std::time::{Duration, Instant};

use folkways::{HeadlessViewer, Project, Stage};

const FRAME: Duration = Duration::from_micros(16_667);

fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/crowd.yaml"))?;
    // Five minutes in, most of the town is on the street.
    let rush_hour = || {
        let mut town = project.start(project.seed());
        town.skip_to(town.now() + Duration::from_secs(300));
        town
    };
    let mut town = rush_hour();
    let mut stage = Stage::new(&town);
    stage.advance(&town);
    let mut unculled = 0.0;
    for _ in 0..20 {
        town.skip_to(town.now() + FRAME);
        unculled += milliseconds(|| stage.advance(&town)) / 20.0;
    }
    let figures = town.frame().figures;
    println!(
        "{} residents, {} of them walking",
        figures.len(),
        figures.iter().filter(|figure| figure.is_walking).count()
    );
    println!("a skeleton for each, with nothing drawn: {unculled:.1} ms a frame");

    let mut viewer = HeadlessViewer::new(rush_hour(), "workers_1");
    for (view, distance, lifts_roofs) in [
        ("close up", 14.0, false),
        ("a few blocks", 130.0, false),
        ("the whole town, roofs off", 4000.0, true),
    ] {
        viewer.look(distance, lifts_roofs);
        let (mut times, mut counts) = (Vec::new(), [0; 2]);
        for _ in 0..660 {
            viewer.run(FRAME);
            times.push(milliseconds(|| counts = viewer.frame(FRAME)));
        }
        // The first second goes on the change of view.
        let times = &mut times[60..];
        times.sort_by(f64::total_cmp);
        let (mean, [skeletons, others]) = (times.iter().sum::<f64>() / times.len() as f64, counts);
        let slow = times[times.len() * 99 / 100];
        println!(
            "{view}: {skeletons} skeletons and {others} others; mean {mean:.1} ms, 99th percentile {slow:.1} ms; ratio {:.3}",
            mean / unculled
        );
    }
    Ok(())
}
