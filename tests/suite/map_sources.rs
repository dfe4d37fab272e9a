//! OpenStreetMap as its servers and mappers write it.

use std::io::Write;

use folkways::Project;

use crate::support::*;

type Metres = [i32; 2];

fn position([east, north]: Metres) -> String {
    format!("lat='{:.7}' lon='{:.7}'", f64::from(north) / 111_195.0, f64::from(east) / 111_195.0)
}

fn tags(tags: &str) -> String {
    let pairs = tags.split('|').filter_map(|tag| tag.split_once('='));
    pairs.map(|(key, value)| format!("<tag k='{key}' v='{value}'/>")).collect()
}

fn points(all: &[Metres]) -> String {
    all.iter().map(|&point| format!("<nd {}/>", position(point))).collect()
}

/// As Overpass writes one for `out geom`.
fn way(id: u32, all: &[Metres], tagged: &str) -> String {
    let bounds = "<bounds minlat='-5' minlon='-5' maxlat='5' maxlon='5'/>";
    format!("<way id='{id}'>{bounds}{}{}</way>\n", points(all), tags(tagged))
}

fn square([x, y]: Metres, size: i32) -> [Metres; 5] {
    [[x, y], [x + size, y], [x + size, y + size], [x, y + size], [x, y]]
}

/// A street from 0 to 200 m east, with a house to the north of each end of the 500 m square.
fn extract(more: &[String]) -> String {
    let houses = [
        way(901, &square([0, 10], 12), "building=yes"),
        way(902, &square([488, 488], 12), "building=house"),
    ];
    let street = way(900, &[[0, 0], [100, 0], [200, 0]], "highway=residential");
    format!("<osm>{street}{}{}</osm>", houses.concat(), more.concat())
}

/// The report, or the error, and the scene.
fn import(name: &str, bytes: &[u8]) -> (String, String) {
    let folder = folder(&[]);
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let (code, told, errors) = folkways(folder.path(), &format!("import {name} --out out"));
    if code != 0 {
        return (errors, String::new());
    }
    Project::load(folder.path().join("out")).unwrap_or_else(|errors| panic!("{errors}"));
    (told, std::fs::read_to_string(folder.path().join("out/scene.yaml")).unwrap())
}

fn imported(more: &[String]) -> (String, String) {
    import("a.osm", extract(more).as_bytes())
}

#[test]
fn streets_are_joined_by_whatever_can_be_walked_between_them() {
    let far = way(1, &[[300, 0], [500, 0]], "highway=residential");
    let ring = [[200, 0], [200, 50], [300, 50], [300, 0], [300, -20], [200, -20], [200, 0]];
    let member = format!("<member type='way' ref='7' role='outer'>{}</member>", points(&ring));
    let pavement = [[200, 0], [200, 5], [300, 5], [300, 0]];
    for (link, length) in [
        (way(2, &pavement, "highway=footway|footway=sidewalk"), "0.5"),
        (way(2, &ring, "highway=pedestrian|area=yes"), "0.5"),
        (way(2, &square([190, -20], 120), "place=square"), "0.5"),
        (
            format!(
                "<relation id='2'>{member}{}</relation>",
                tags("type=multipolygon|highway=pedestrian")
            ),
            "0.5",
        ),
        (way(2, &[[200, 0], [300, 0]], "highway=trunk|bridge=yes|foot=no|sidewalk=both"), "0.5"),
        (
            way(2, &[[200, 0], [200, -300], [300, -300], [300, 0]], "highway=primary|bridge=yes"),
            "1.1",
        ),
        (way(2, &[[200, 0], [300, 0]], "highway=motorway"), "0.2"),
    ] {
        let report = imported(&[far.clone(), link.clone()]).0;
        assert!(report.contains(&format!("Made {length} km")), "{link}{report}");
    }
}

#[test]
fn a_pavement_is_kept_only_where_it_spares_a_long_way_round() {
    let beside = way(1, &[[0, 0], [0, 5], [200, 5], [200, 0]], "highway=footway|footway=sidewalk");
    assert!(imported(&[beside]).0.contains("street itself stands (1)"));
    let hook = way(1, &[[200, 0], [200, 30], [0, 30]], "highway=residential");
    let crossing = way(2, &[[0, 0], [0, 30]], "highway=footway|footway=crossing");
    assert!(!imported(&[hook, crossing]).0.contains("street itself stands"));
}

#[test]
fn only_homes_are_homes() {
    let uses = [
        "building=cathedral",
        "building=barn",
        "building=guardhouse",
        "building=yes|amenity=theatre",
        "building=yes|power=substation",
    ];
    let mut more: Vec<String> = uses
        .iter()
        .zip(1..)
        .map(|(tagged, n)| way(n, &square([30 * n as i32, 10], 15), tagged))
        .collect();
    more.push(format!("<node id='1' {}>{}</node>", position([50, 60]), tags("building=entrance")));
    more.push(format!(
        "<way id='8'><center {}/>{}</way>",
        position([90, 60]),
        tags("amenity=bank")
    ));
    let (report, scene) = imported(&more);
    let count = |kind: &str| scene.matches(&format!("is: {kind},")).count();
    assert_eq!(["House", "Shrine", "Workshop", "Bank"].map(count), [2, 1, 1, 1], "{scene}");
    assert!(report.contains("building=guardhouse (1)"), "{report}");
}

#[test]
fn buildings_with_only_a_middle_are_on_the_map() {
    let house = |id: u32, at| {
        format!("<way id='{id}'><center {}/>{}</way>", position(at), tags("building=house"))
    };
    let street = way(9, &[[0, 0], [200, 0]], "highway=residential");
    let map = format!("<osm>{street}{}{}</osm>", house(1, [90, 40]), house(2, [90, -40]));
    let (report, scene) = import("map.osm", map.as_bytes());
    assert_eq!(scene.matches("is: House,").count(), 2, "{report}");
}

#[test]
fn a_place_keeps_its_opening_hours_and_the_report_names_those_that_it_cannot() {
    let shop = |id: u32, hours: &str| {
        let tagged = tags(&format!("amenity=pub|opening_hours={hours}"));
        format!("<node id='{id}' {}>{tagged}</node>", position([40 * id as i32, 20]))
    };
    let (report, scene) =
        imported(&[shop(1, "Fr-Sa 20:00-03:00; PH off"), shop(2, "24/7"), shop(3, "when we wake")]);
    let weekend = "from 20:00 to 03:00 on friday to saturday";
    for signs in [
        &format!("[meals {weekend}, gathering {weekend}]"),
        "[meals, gathering]",
        "[meals from 12:00 to 24:00,",
    ] {
        assert!(scene.contains(signs), "{signs}\n{scene}");
    }
    assert!(
        report.contains("say (2)")
            && report.contains("appointments (1)")
            && report.contains("of n3 (1)"),
        "{report}"
    );
}

fn varint(mut number: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number > 0x7f {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    [bytes, vec![number as u8]].concat()
}

/// A field of a protocol buffer that has a length.
fn field(number: u64, bytes: &[u8]) -> Vec<u8> {
    [&varint(number << 3 | 2), &varint(bytes.len() as u64), bytes].concat()
}

/// A street of two nodes, by the format's description in OpenStreetMap's wiki.
fn pbf() -> Vec<u8> {
    let block = |sort: &str, content: &[u8]| {
        let blob = field(1, content);
        let header = [field(1, sort.as_bytes()), vec![3 << 3], varint(blob.len() as u64)].concat();
        [&(header.len() as u32).to_be_bytes()[..], &header, &blob].concat()
    };
    let rising = |steps: [u64; 2]| steps.map(|step| varint(2 * step)).concat();
    let nodes =
        [field(1, &rising([1, 1])), field(8, &rising([0, 0])), field(9, &rising([0, 17_986]))]
            .concat();
    let way = [vec![1 << 3, 1], field(2, &[1]), field(3, &[2]), field(8, &rising([1, 1]))].concat();
    let words = ["", "highway", "residential"].map(|word| field(1, word.as_bytes())).concat();
    let data = [field(1, &words), field(2, &field(2, &nodes)), field(2, &field(3, &way))].concat();
    [block("OSMHeader", &field(4, b"DenseNodes")), block("OSMData", &data)].concat()
}

#[test]
fn each_format_gives_the_same_town_and_one_that_is_not_whole_gives_none() {
    let xml = format!("<osm>{}</osm>", way(1, &[[0, 0], [200, 0]], "highway=residential"));
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let (gzip, pbf) =
        (packer.write_all(xml.as_bytes()).and_then(|()| packer.finish()).unwrap(), pbf());
    let wanted = import("a.osm", xml.as_bytes());
    assert!(wanted.0.contains("Made 0.2 km"));
    for (name, bytes) in [("a.osm.gz", &gzip), ("a.osm.pbf", &pbf)] {
        assert_eq!(import(name, bytes), wanted);
        assert!(import(name, &bytes[..bytes.len() - 9]).0.contains("cut short"), "{name}");
    }
    let remark = "<remark> runtime error: Query timed out </remark>".to_owned();
    assert!(imported(&[remark]).0.contains("incomplete: runtime error: Query timed out"));
    assert!(import("a.osm.bz2", b"BZh91AY").0.contains("bzip2"));
    assert!(import("a.json", b"{\"elements\": []}").0.contains("[out:xml]"));
}

#[test]
fn a_narrower_row_wins_wherever_it_stands_and_an_idle_one_is_reported() {
    let books = way(1, &square([50, 10], 15), "building=yes|shop=books");
    let pizzas = way(2, &square([80, 10], 15), "amenity=restaurant|cuisine=pizza;pasta");
    let gallery = way(3, &square([110, 10], 15), "building=yes|tourism=gallery");
    let folder = folder(&[("a.osm", &extract(&[books, pizzas, gallery]))]);
    folkways(folder.path(), "import a.osm --out first");
    let added = "building=yes,House,\nShop=Books,Bank\ncuisine=pizza,Bank\ntourism=gallery,Shrine\nshop=boks,Bank\n";
    edit(&folder, "first/tags.csv", "building=yes,House,\n", added);
    let report = folkways(folder.path(), "import a.osm --out second --like first").1;
    let scene = std::fs::read_to_string(folder.path().join("second/scene.yaml")).unwrap();
    assert!(
        ["w1: {is: Bank", "w2: {is: Kitchen", "w3: {is: Shrine"]
            .iter()
            .all(|place| scene.contains(place)),
        "{scene}"
    );
    assert!(
        report.contains("`cuisine=pizza` has made nothing: `amenity=restaurant` fits too"),
        "{report}"
    );
    assert!(
        report.contains("`shop=boks` has made nothing") && !report.contains("Books"),
        "{report}"
    );
}
