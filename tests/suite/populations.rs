//! Crowds of another size, and a map that grows with them.

use folkways::{Project, Simulation};

use crate::support::*;

#[test]
fn crowds_keep_their_shares_and_places_and_regions_grow_with_them() {
    for population in [5, 333, 3000] {
        let town = Project::load_with_population("city", population).unwrap().start(1);
        let (count, population) =
            (|what: &str| number(&town, &format!("count x: {what}")), f64::from(population));
        assert_eq!((count("Person"), count("House")), (population, (population / 8.0).ceil()));
        assert!(
            count("Officer") >= 1.0
                && (count("Employee") - 0.44 * population).abs() < 2.0 + 0.05 * population
        );
        let upper = count("House where x.class is upper") / count("House");
        assert!(population < 1000.0 || (0.25..0.42).contains(&upper), "{upper}");
        assert_eq!(count("House where x.class is nothing or x.faction is nothing"), 0.0);
    }
    for (scene, population, words) in [("burglary", 9, "no crowd"), ("city", 4, "too small")] {
        assert!(
            Project::load_with_population(scene, population)
                .unwrap_err()
                .to_string()
                .contains(words)
        );
    }
}

#[test]
fn a_save_and_a_reload_keep_the_population() {
    let (project, folder) = (Project::load_with_population("city", 40).unwrap(), folder(&[]));
    let (mut town, save) = (project.start(1), folder.path().join("save"));
    run(&mut town, 120);
    town.save(&save).unwrap();
    assert_eq!(town.reload(&project.reread().unwrap()), Default::default());
    assert_same(
        &run(&mut Simulation::resume(&save).unwrap().0, 60),
        &run(&mut town, 60),
        "resumed",
    );
    assert!(
        Project::load("city").unwrap().resume(&save).unwrap_err()[0]
            .message()
            .contains("population of 40")
    );
}

#[test]
fn a_resident_of_the_city_has_a_full_day() {
    let project = Project::load_with_population("city", 200).unwrap();
    let mut town = project.start(1);
    town.skip_to(town.now() + project.duration());
    let counts = town.counts();
    assert!(counts.plans >= 10 * 200 && counts.actions >= 60 * 200, "{counts:?}");
}
