//! The files of a new project. They are stored under other names, so that no tool takes them for
//! files of this repository.

pub const TOWN: &[(&str, &str)] = &[
    ("scene.yaml", include_str!("../../template/scene.yaml.txt")),
    ("kb/village.kb", include_str!("../../template/village.kb.txt")),
    ("kb/tests.kb", include_str!("../../template/tests.kb.txt")),
    ("README.md", include_str!("../../template/README.md.txt")),
    (".github/workflows/town.yml", include_str!("../../template/workflow.yml.txt")),
];

pub const LESSON: &[(&str, &str)] = &[
    ("scene.yaml", include_str!("../../template/lesson/scene.yaml.txt")),
    ("kb/lesson.kb", include_str!("../../template/lesson/lesson.kb.txt")),
    ("kb/tests.kb", include_str!("../../template/lesson/tests.kb.txt")),
    ("README.md", include_str!("../../template/lesson/README.md.txt")),
];
