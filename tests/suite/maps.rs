//! Streets that a scene draws, and maps that are imported.

use folkways::{HappeningKind, PlotKind, Project};

use crate::support::*;

const VISIT: &str = "goal visit(me: Agent, place: Place) { wants me at place }";

#[test]
fn a_walk_follows_drawn_streets_and_doors_face_them() {
    let scene = "map: {streets: [[[0, 0], [0, 100], [100, 100]]], paths: [[[100, 100], [100, 0]]]}
places:
  west: {position: [20, 10], size: [10, 10], rooms: [hall, den]}
  east: {position: [80, 10], size: [10, 10]}
ways: {window: {between: [outdoors, den], see_through: yes}}
things: {ann: {is: Agent, at: east, speed: 1}}
timeline: {start: 'visit(ann, hall)'}";
    let (chronicle, town) = play(&VISIT.replace("me at place", "done go(me, place)"), scene, 10);
    // 20 m to the path, 90 + 100 + 90 m round, and 17 m to the middle of the hall. A door takes 1 mm.
    assert_eq!(all(&chronicle, HappeningKind::Done, "go")[0].time.millis() - clock(6, 0), 317_002);
    let map = town.map();
    let hall = map.plots.iter().find(|plot| plot.id == "hall").unwrap();
    assert_eq!((hall.min, hall.max), ([15.0, 5.0], [19.0, 15.0]));
    assert_eq!(
        [0, 1, 2].map(|index| map.openings[index].ends[0]),
        [[85.0, 10.0], [15.0, 10.0], [19.0, 10.0]]
    );
    assert_eq!((map.streets.len(), map.paths.len()), (2, 1));
}

/// A street with a house, a café in it and a block round a courtyard, turned by some degrees.
pub fn extract(turn: f64, more: &str) -> String {
    let (sine, cosine) = turn.to_radians().sin_cos();
    let mut text = "<?xml version='1.0'?>\n<osm version='0.6'>\n".to_owned();
    let square =
        |x: f64, y: f64, size: f64| [[x, y], [x + size, y], [x + size, y + size], [x, y + size]];
    let points = [
        [[0.0, 0.0], [100.0, 0.0], [60.0, 70.0], [70.0, 70.0]],
        square(10.0, 10.0, 20.0),
        square(50.0, 10.0, 40.0),
        square(60.0, 20.0, 20.0),
        [[20.0, 20.0], [5000.0, 0.0], [15.0, 15.0], [16.0, 16.0]],
    ];
    for (index, [x, y]) in points.as_flattened().iter().enumerate() {
        let [east, north] =
            [x * cosine - y * sine, x * sine + y * cosine].map(|metres| metres / 111_195.0);
        let tags = match index {
            16 => {
                "<tag k='amenity' v='cafe'/><tag k='name' v='咖啡 &quot;館&quot; | A &amp; B: #1'/>"
            }
            18 => "<tag k='amenity' v='bench'/>",
            _ => "",
        };
        text += &format!(
            "<node id='{}' lat='{}' lon='{}'>{tags}</node>\n",
            index + 1,
            60.0 + north,
            10.0 + 2.0 * east
        );
    }
    let way = |id: u32, nodes: &[u32], key: &str, value: &str| {
        let nodes: String = nodes.iter().map(|node| format!("<nd ref='{node}'/>")).collect();
        format!("<way id='{id}'>{nodes}<tag k='{key}' v='{value}'/></way>\n")
    };
    text += &way(1, &[99, 1, 2, 18], "highway", "residential");
    text += &way(2, &[3, 4], "highway", "footway");
    text += &way(8, &[19, 20], "highway", "footway");
    text += &way(3, &[5, 6, 7, 8, 5], "building", "house");
    text += &[
        way(4, &[9, 10, 11], "a", "b"),
        way(5, &[11, 12, 9], "a", "b"),
        way(6, &[13, 14, 15, 16, 13], "a", "b"),
    ]
    .concat();
    text += &way(7, &[5, 6, 98, 5], "building", "yes");
    let members: String =
        [4, 5, 6].map(|way| format!("<member type='way' ref='{way}' role=''/>")).concat();
    format!(
        "{text}<relation id='1'>{members}<tag k='type' v='multipolygon'/><tag k='building' v='yes'/></relation>\n{more}</osm>\n"
    )
}

#[test]
fn an_extract_becomes_a_scene_that_keeps_its_credit_and_says_what_it_left_out() {
    for turn in [0.0, 30.0, -20.0] {
        let folder = folder(&[(
            "ville.osm",
            &extract(
                turn,
                "<node id='-1' action='delete' lat='0' lon='0'><tag k='shop' v='x'/></node>",
            ),
        )]);
        let (exit, report, errors) = folkways(folder.path(), "import ville.osm --out out");
        assert_eq!((exit, &*errors), (0, ""));
        for line in [
            "clipped them (1)",
            "not joined to the rest (1)",
            "beyond the edge of the map (1)",
            "not closed (1)",
            "amenity=bench (1)",
            "2 places, and 1 shops",
            &format!("turned {turn} degrees"),
        ] {
            assert!(report.contains(line), "{line}\n{report}");
        }
        let project =
            Project::load(folder.path().join("out")).unwrap_or_else(|errors| panic!("{errors}"));
        assert_eq!(project.title(), Some("ville (© OpenStreetMap contributors)"));
        let mut town = project.start(1);
        let plots = town.map().plots;
        let plot = |id: &str| plots.iter().find(|plot| plot.id == id).unwrap();
        let size = |id| [0, 1].map(|axis| plot(id).max[axis] - plot(id).min[axis]);
        assert!(size("w3").iter().all(|side| (19.0..=20.5).contains(side)), "{:?}", size("w3"));
        assert!(
            size("r1").iter().any(|&side| side < 10.0 + 3.5)
                && size("r1").iter().any(|&side| side > 38.0),
            "one wing: {:?}",
            size("r1")
        );
        assert_eq!(
            (&*plot("n17").name, plot("n17").kind, &plot("n17").affords[..]),
            ("咖啡 \"館\" / A & B: #1", PlotKind::Room, &["meals".to_owned()][..])
        );
        assert!(!all(&run(&mut town, 8 * 60), HappeningKind::Done, "dine").is_empty());
        assert!(folkways(folder.path(), "import ville.osm --out out").2.contains("exists already"));
    }
}

#[test]
fn an_edited_table_decides_the_kinds_and_a_slip_in_it_is_placed() {
    let folder = folder(&[("a.osm", &extract(0.0, ""))]);
    folkways(folder.path(), "import a.osm --out first");
    edit(&folder, "first/tags.csv", "tag,kind,affords", "\"amenity=bench\";Shrin");
    let (exit, _, errors) = folkways(folder.path(), "import a.osm --out second --like first");
    assert!(
        exit == 1 && errors.contains("tags.csv:4:17") && errors.contains("did you mean `Shrine`?"),
        "{errors}"
    );
    edit(&folder, "first/tags.csv", "Shrin\n", "Shrine;gathering from 09:00 to 10:00\r\n");
    assert_eq!(folkways(folder.path(), "import a.osm --out second --like first").0, 0);
    let map = Project::load(folder.path().join("second")).unwrap().start(1).map();
    assert_eq!(map.plots.iter().find(|plot| plot.id == "n19").unwrap().affords, ["gathering"]);

    std::fs::write(folder.path().join("first/tags.csv"), "Tag,Kind\n").unwrap();
    let errors = folkways(folder.path(), "import a.osm --out third --like first").2;
    assert!(errors.contains("has no rows"), "{errors}");
}

#[test]
fn a_file_that_is_no_usable_extract_is_refused_and_nothing_is_written() {
    let whole = extract(0.0, "");
    for (text, words) in [
        ("", "not an OpenStreetMap extract"),
        ("<html></html>", "not an OpenStreetMap extract"),
        ("<osm/>", "no street to walk on"),
        (whole.trim_end().trim_end_matches("</osm>"), "cut short"),
        (&whole.replacen("lat='", "lat='9", 1), "a.osm:3:1"),
        (&whole.replacen("</way>", "</node>", 1), "not sound XML"),
        ("\0\0\0\r\n\tOSMHeader and more that follows it", "damaged"),
    ] {
        let folder = folder(&[("a.osm", text)]);
        let (exit, _, errors) = folkways(folder.path(), "import a.osm --out out");
        assert!(
            exit == 1 && errors.contains(words) && !folder.path().join("out").exists(),
            "{words}: {errors}"
        );
    }
}

#[test]
fn real_extracts_import_check_and_run() {
    let Some(maps) = shared("maps") else { return };
    for map in files_in(&maps) {
        let folder = folder(&[("map.osm", &std::fs::read_to_string(&map).unwrap())]);
        for command in [
            "import map.osm --out out",
            "check out --deny-warnings",
            "run out --population 100 --for 8h --quiet",
        ] {
            let (exit, _, errors) = folkways(folder.path(), command);
            assert_eq!(exit, 0, "{}: {command}: {errors}", map.display());
        }
        assert!(Project::load(folder.path().join("out")).unwrap().start(1).map().plots.len() > 50);
    }
}
