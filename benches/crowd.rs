//! A day of 10,000 residents, beside the least that any event-driven simulation must do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::time::Instant;

use folkways::{HappeningKind, Project};

/// The seconds that a binary heap takes to wake agents of 1 KiB that do nothing but read it.
fn bare_loop(agents: usize, wake_ups: u64) -> f64 {
    let mut memory = vec![[1u64; 128]; agents];
    let mut heap: BinaryHeap<_> = (0..agents).map(|agent| Reverse((0u64, agent))).collect();
    let started = Instant::now();
    for _ in 0..wake_ups {
        let Some(Reverse((time, agent))) = heap.pop() else { break };
        let sum = memory[agent].iter().fold(agent as u64, |sum, cell| sum.wrapping_add(*cell));
        memory[agent][0] = sum.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        heap.push(Reverse((time + (memory[agent][0] >> 44), agent)));
    }
    black_box(memory);
    started.elapsed().as_secs_f64()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let started = Instant::now();
    let project = Project::load(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/crowd.yaml"))?;
    let mut town = project.start(project.seed());
    let (loading, residents) = (started.elapsed().as_secs_f64(), town.frame().figures.len());

    let started = Instant::now();
    let end = town.now() + project.duration();
    let meals = town
        .run_until(end)
        .filter(|h| h.kind == HappeningKind::Achieved && h.name == "eat")
        .count();
    let (day, counts) = (started.elapsed().as_secs_f64(), town.counts());
    if let Some(diagnostic) = town.take_diagnostics().pop() {
        return Err(diagnostic.into());
    }
    let bare = bare_loop(residents, counts.wake_ups);

    println!("{residents} residents ate {meals} meals: {counts:?}");
    println!("loading {loading:.2} s; the day, narrated, {day:.2} s");
    let each = |seconds: f64| seconds * 1e6 / counts.wake_ups as f64;
    println!(
        "one wake-up {:.2} µs; in the bare loop {:.2} µs; ratio {:.0}",
        each(day),
        each(bare),
        day / bare
    );
    Ok(())
}
