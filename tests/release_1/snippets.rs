//! The Rust that release 1's docs show, word for word.

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[test]
fn the_snippet_on_the_references_front_page_runs() -> Outcome {
    use std::time::Duration;

    let project = folkways::Project::load("bakery")?;
    let mut town = project.start(1);
    let end = town.now() + Duration::from_secs(3600);
    for happening in town.run_until(end) {
        if let Some(text) = &happening.text {
            println!("{}  {text}", happening.time);
        }
    }
    assert_eq!(town.now(), end);
    Ok(())
}

#[test]
fn the_snippet_in_the_guide_to_embedding_runs() -> Outcome {
    let project = folkways::Project::load("bakery")?;
    let mut town = project.start(1);
    town.command("mina.money becomes 50")?;
    for happening in town.run_until(town.now() + std::time::Duration::from_secs(600)) {
        println!("{:?}", happening.text);
    }
    Ok(())
}

#[test]
fn the_snippet_that_plays_a_resident_runs() -> Outcome {
    use folkways::{Command, Project};

    let project = Project::load("dinner")?;
    let mut visit = project.start(1);
    let end = visit.now() + project.duration();
    visit.set_language("ko", Some("en"))?;
    visit.command(Command::Play("alex".into()))?;
    visit.play_until(end).for_each(|happening| println!("{:?}", happening.text));
    let prompt = visit.prompt().expect("it is the player's turn");
    visit.command(Command::Choose(prompt.choices[0].id.clone()))?;
    Ok(())
}
