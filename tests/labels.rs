//! What the viewer writes over the town, with no window.

use std::time::Duration;

use folkways::{HeadlessViewer, Project};

// For its own tests, which would otherwise need the whole library to be built once more.
#[path = "../engine/view/panels/direction.rs"]
mod direction;

const FRAME: Duration = Duration::from_millis(100);

fn overlap(a: &[f32; 4], b: &[f32; 4]) -> bool {
    a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3]
}

#[test]
fn in_no_shipped_scene_does_a_label_cover_another_or_a_face() {
    let scenes = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    for scene in scenes.map(|entry| entry.unwrap().path()) {
        let is_city = scene.ends_with("city.yaml");
        let project = if is_city {
            Project::load_with_population(&scene, 100)
        } else {
            Project::load(&scene)
        }
        .unwrap();
        let mut viewer = HeadlessViewer::directed(project.start(project.seed()));
        let (mut most_labels, mut most_faces) = (0, 0);
        for stretch in 0..6 {
            for frame in 0..25 {
                if frame >= 20 {
                    viewer.look([4.0, 9.0, 16.0, 30.0, 80.0][frame - 20], false);
                }
                viewer.run(FRAME);
                viewer.frame(FRAME);
                let [labels, faces] = viewer.labels_and_faces();
                for (index, label) in labels.iter().enumerate() {
                    // The first is the clock, which keeps to its corner.
                    let mut others =
                        labels[..index].iter().chain(faces.iter().filter(|_| index > 0));
                    assert!(
                        !others.any(|other| overlap(label, other)),
                        "{}, stretch {stretch}: {label:?}",
                        scene.display()
                    );
                }
                (most_labels, most_faces) =
                    (most_labels.max(labels.len()), most_faces.max(faces.len()));
            }
            viewer.skip(project.duration().min(Duration::from_secs(12 * 3600)) / 12);
        }
        assert!(
            most_labels >= 4 && most_faces >= 2,
            "{}: {most_labels}, {most_faces}",
            scene.display()
        );
    }
}

#[test]
fn a_close_view_of_a_table_has_those_who_came_to_it_from_out_of_view() {
    let mut town = Project::load("dinner").unwrap().start(512);
    town.skip_to(town.now() + Duration::from_secs(16 * 60 + 40));
    let mut viewer = HeadlessViewer::framed(town, &[4.6, 0.0, 28.0]);
    assert_eq!((viewer.frame(FRAME), viewer.labels_and_faces()[1].len()), ([5, 0], 5));
}

#[test]
fn a_moment_that_is_tried_again_has_nothing_of_the_first_try_in_its_story() {
    let mut viewer = HeadlessViewer::played(Project::load("dinner").unwrap().start(1), "alex");
    let (living_room, wave_to_grandmother) = (1, 1);
    viewer.choose(living_room);
    let before = viewer.story();
    viewer.choose(wave_to_grandmother);
    assert!(viewer.story()[before.len()..].contains(&"Alex waves to Grandmother.".to_owned()));
    viewer.try_again(1);
    assert_eq!(viewer.story(), before);
}
