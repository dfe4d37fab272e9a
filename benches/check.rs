//! `check` on generated KBs of up to 50,000 lines, each beside the smallest.

use std::time::Instant;

use folkways::Project;

/// Twenty lines, in which a kind, its actions and a goal build on those before.
fn rules_for_one_tool(n: usize) -> String {
    let before = n.saturating_sub(1);
    format!(
        "kind Tool{n} {{
  wear{n}: 0..100 = 0
}}
action work{n}(me: Maker, tool: Tool{n}) {{
  needs tool.holder is me and tool.wear{n} < 90
  causes tool.wear{n} rises by 5
  takes 5 to 10 minutes
  says en \"{{me}} works with {{tool}}.\"
}}
action make{n}(me: Maker) {{
  creates Tool{n} with holder = me
}}
event job{n}(me: Maker) {{
  steps make{n}(me), work{n}(me, _), make{before}(me)
}}
goal earn{n}(me: Maker) {{
  when me.zeal > 50
  wants done job{n}(me)
}}

"
    )
}

fn main() -> std::io::Result<()> {
    let folder = tempfile::TempDir::new()?;
    std::fs::write(folder.path().join("scene.yaml"), "use: rules\nthings: {ren: Maker}\n")?;
    let mut smallest = None;
    for lines in [12_500, 25_000, 50_000] {
        let rules: String = (0..lines / 20).map(rules_for_one_tool).collect();
        std::fs::write(
            folder.path().join("rules.kb"),
            rules + "kind Maker is Agent { zeal: 0..100 = 60 }\n",
        )?;
        let time = |_| {
            let started = Instant::now();
            let found = Project::check(&[folder.path()]);
            assert!(found.iter().next().is_none(), "{:?}", found.iter().next());
            started.elapsed()
        };
        let best = (0..3).map(time).min().unwrap_or_default().as_secs_f64();
        println!(
            "{lines} lines: {:.0} ms; ratio {:.2}",
            best * 1000.0,
            best / *smallest.get_or_insert(best)
        );
    }
    Ok(())
}
