//! Users' own glTF figures and props: what is taken, and what a bad file is told.

use folkways::Project;
use serde_json::{Value, json};

use crate::support::*;

/// One triangle, 2 m wide and 4 m high.
const CORNERS: [f32; 9] = [-1.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 4.0, 1.0];

fn triangle() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "name": "slab"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "my%20points.bin"}],
    })
}

fn changed(pointer: &str, key: &str, value: Value) -> Value {
    let mut file = triangle();
    file.pointer_mut(pointer).unwrap()[key] = value;
    file
}

/// The triangle, on a skeleton whose bones have these names.
fn rigged(names: &[&str]) -> Value {
    let mut file = triangle();
    let bone = |(index, name): (usize, &&str)| json!({"name": name, "translation": [index as f32 % 2.0 - 0.5, 1, 0]});
    file["nodes"].as_array_mut().unwrap().extend(names.iter().enumerate().map(bone));
    file["scenes"][0]["nodes"] = (0..=names.len()).collect();
    file["skins"] = json!([{"joints": (1..=names.len()).collect::<Vec<_>>()}]);
    file
}

fn open(kb: &str, file: &[u8]) -> Result<Project, String> {
    let files = folder(&[
        ("rules.kb", kb),
        ("scene.yaml", "use: rules\nplaces: {hall: {furniture: [barrel]}}"),
    ]);
    std::fs::write(files.path().join("it.gltf"), file).unwrap();
    std::fs::write(files.path().join("my points.bin"), CORNERS.map(f32::to_le_bytes).concat())
        .unwrap();
    Project::load(files.path().join("scene.yaml")).map_err(|errors| errors.to_string())
}

const PROP: &str = "prop barrel { model \"it.gltf\" }";
const FIGURE: &str = "extend Agent { model \"it.gltf\" }";

#[test]
fn a_prop_takes_the_place_of_the_librarys_at_its_height_or_at_one_that_is_given() {
    for (kb, width) in [(PROP.to_owned(), 0.425), (PROP.replace("\" }", "\", 3 high }"), 1.5)] {
        let town = open(&kb, triangle().to_string().as_bytes()).unwrap().start(1);
        let [[west, _], [east, _]] = town.furniture("hall").unwrap()[0].blocks[0];
        assert!((east - west - width).abs() < 0.001, "{}", east - west);
    }
}

#[test]
fn the_bones_of_common_rigs_are_found_by_their_names() {
    for names in [
        [
            "mixamorig:Hips",
            "mixamorig:Head",
            "mixamorig:LeftArm",
            "mixamorig:RightArm",
            "mixamorig:LeftUpLeg",
            "mixamorig:RightUpLeg",
        ],
        ["pelvis", "head", "upperarm_l", "upperarm_r", "thigh_l", "thigh_r"],
        [
            "DEF-hips",
            "DEF-head",
            "DEF-upper_arm.L",
            "DEF-upper_arm.R",
            "DEF-thigh.L",
            "DEF-thigh.R",
        ],
        [
            "J_Bip_C_Hips",
            "J_Bip_C_Head",
            "J_Bip_L_UpperArm",
            "J_Bip_R_UpperArm",
            "J_Bip_L_UpperLeg",
            "J_Bip_R_UpperLeg",
        ],
        [
            "Bip01 Pelvis_03",
            "Bip01 Head_07",
            "Bip01 L UpperArm_09",
            "Bip01 R UpperArm_12",
            "Bip01 L Thigh_20",
            "Bip01 R Thigh_24",
        ],
    ] {
        open(FIGURE, rigged(&names).to_string().as_bytes()).unwrap();
    }
    let odd = rigged(&["hips", "Kopf", "arm.L", "arm.R", "leg.L", "leg.R"]).to_string();
    let errors = open(FIGURE, odd.as_bytes()).unwrap_err();
    assert!(
        errors.contains("has no bone for `head`")
            && errors.contains("bone head")
            && errors.contains("Kopf"),
        "{errors}"
    );
    open("extend Agent {\n model \"it.gltf\"\n bone head \"Kopf\"\n}", odd.as_bytes()).unwrap();
}

#[test]
fn a_bad_file_is_told_what_it_lacks() {
    let texture = |uri: &str| {
        let mut file = changed("/meshes/0/primitives/0", "material", json!(0));
        file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
        (file["textures"], file["images"]) = (json!([{"source": 0}]), json!([{"uri": uri}]));
        file
    };
    for (kb, file, wanted) in [
        (FIGURE, triangle(), "has no skeleton"),
        ("prop barrel { model \"other.glb\" }", triangle(), "`other.glb` is missing"),
        ("prop barrel { model \"../../it.gltf\" }", triangle(), "leads outside the project"),
        (
            PROP,
            changed("/buffers/0", "uri", json!("gone.bin")),
            "needs `gone.bin`, which is missing",
        ),
        (PROP, changed("/buffers/0", "uri", json!("../../gone.bin")), "leads outside the project"),
        (PROP, texture("wood.png"), "needs `wood.png`, which is missing"),
        (PROP, texture("my points.bin"), "neither PNG nor JPEG"),
        (PROP, changed("/nodes/0", "mesh", Value::Null), "has no triangles"),
        (PROP, changed("/nodes/0", "children", json!([0])), "inside itself"),
        (PROP, changed("/accessors/0", "count", json!(4)), "shorter than it says"),
        (PROP, changed("/accessors/0", "count", json!(4_000_000_000_u64)), "has more than 300000"),
        (
            PROP,
            changed("/meshes/0/primitives/0/attributes", "POSITION", json!(7)),
            "no accessor number 7",
        ),
        (
            PROP,
            changed("", "extensionsRequired", json!(["KHR_draco_mesh_compression"])),
            "KHR_draco_mesh_compression",
        ),
        (PROP, json!("a chair"), "is not glTF 2.0"),
    ] {
        let errors = open(kb, file.to_string().as_bytes()).unwrap_err();
        assert!(errors.contains(wanted) && errors.contains("rules.kb:1"), "{wanted}: {errors}");
    }
    assert!(
        open(PROP, b"glTF\x02\0\0\0\x04\0\0\0")
            .unwrap_err()
            .contains("not as long as its header says")
    );
}

#[test]
fn no_number_in_a_file_can_cause_a_panic() {
    let text = rigged(&["hips", "head", "arm.L", "arm.R", "leg.L", "leg.R"]).to_string();
    let digits = text.char_indices().filter(|(_, letter)| letter.is_ascii_digit());
    let damaged = digits.flat_map(|(at, _)| {
        ["9", "4294967295"].map(|number| format!("{}{number}{}", &text[..at], &text[at + 1..]))
    });
    let refused = damaged.filter(|file| open(FIGURE, file.as_bytes()).is_err()).count();
    assert!(refused > 40, "{refused}");
}

#[test]
fn a_save_opens_without_its_models() {
    let files = folder(&[
        ("rules.kb", PROP),
        ("scene.yaml", "use: rules"),
        ("it.gltf", &triangle().to_string()),
    ]);
    std::fs::write(files.path().join("my points.bin"), CORNERS.map(f32::to_le_bytes).concat())
        .unwrap();
    let elsewhere = folder(&[]);
    Project::load(files.path().join("scene.yaml"))
        .unwrap()
        .start(1)
        .save(elsewhere.path().join("save"))
        .unwrap();
    drop(files);
    let (town, _) = folkways::Simulation::resume(elsewhere.path().join("save")).unwrap();
    assert!(
        town.project()
            .warnings()
            .iter()
            .any(|warning| warning.message().contains("`it.gltf` is missing"))
    );
}

#[test]
fn the_shared_figure_and_props_load() {
    let Some(figures) = shared("figures") else { return };
    let kb = "extend Agent { model \"Rogue.glb\" }\nprop chair { model \"chair_A.gltf\" }\nprop dining_table { model \"table_medium.gltf\" }";
    let files = folder(&[
        ("rules.kb", kb),
        ("scene.yaml", "use: rules\nplaces: {hall: {furniture: [dining_table]}}"),
    ]);
    for file in files_in(&figures) {
        std::fs::copy(&file, files.path().join(file.file_name().unwrap())).unwrap();
    }
    let furniture =
        Project::load(files.path().join("scene.yaml")).unwrap().start(1).furniture("hall").unwrap();
    assert_eq!(furniture[0].spots.len(), 6);
}
