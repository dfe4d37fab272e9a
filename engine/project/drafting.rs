//! Edits to a scene that have not been saved. They are kept as edits and not as text, and are laid
//! over the file as it is on the disk. So whatever else is changed there meanwhile stays.

use std::path::PathBuf;

use super::files::{Origin, unreadable};
use super::{Destination, FileContents, Loaded, text};
use crate::base::{Diagnostic, Problem, Sources};
use crate::scene::Edit;

#[derive(Clone, Default)]
pub struct Draft {
    /// Each is undone as one. With each edit, what the scene said before it.
    steps: Vec<Vec<(Edit, Option<Vec<String>>)>>,
    /// How many edits have given way to the disk, since this was last reset.
    pub overruled: usize,
}

fn refusal(scene: &Origin, why: &str, hint: &str) -> Diagnostic {
    Problem::unplaced(format!("`{}` {why}", scene.label()), hint).resolve(&Sources::default())
}

fn read(scene: &Origin) -> Result<Vec<u8>, Diagnostic> {
    scene.read().map_err(|error| unreadable(scene, &error).resolve(&Sources::default()))
}

impl Draft {
    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// The file with the edits. Where the two have changed the same thing, the file wins.
    fn apply_to(&mut self, bytes: &[u8]) -> String {
        let mut text = text::decode(bytes).0;
        for step in &mut self.steps {
            step.retain(|(edit, before)| {
                // A file that cannot be read at all is still being typed, and overrules nothing.
                let Some(now) = edit.reading(&text) else { return true };
                let edited = edit.apply(&text).filter(|_| Some(now) == *before);
                self.overruled += usize::from(edited.is_none());
                edited.map(|edited| text = edited).is_some()
            });
        }
        self.steps.retain(|step| !step.is_empty());
        text
    }

    /// What to load in place of the scene's file.
    pub fn stand_ins(&mut self, loaded: &Loaded) -> Vec<FileContents> {
        let scene = loaded.scene();
        let bytes = read(scene).ok().filter(|bytes| !self.steps.is_empty() && !bytes.is_empty());
        bytes
            .map(|bytes| {
                (scene.identity(), text::encode_like(&self.apply_to(&bytes), &bytes).into())
            })
            .into_iter()
            .collect()
    }

    pub fn add(&mut self, loaded: &Loaded, edits: Vec<Edit>) -> Result<(), Diagnostic> {
        let scene = loaded.scene();
        let (mut text, mut step) = (self.apply_to(&read(scene)?), Vec::new());
        for edit in edits {
            let before = edit.reading(&text);
            text = edit.apply(&text).ok_or_else(|| {
                refusal(
                    scene,
                    "has no place for this edit",
                    "mend any errors in it, or make the edit by hand",
                )
            })?;
            step.push((edit, before));
        }
        self.steps.push(step);
        Ok(())
    }

    pub fn undo(&mut self) {
        self.steps.pop();
    }

    /// A built-in scene is saved into the current folder, where it wins over the built-in one.
    pub fn save(&mut self, loaded: &Loaded) -> Result<PathBuf, Diagnostic> {
        let scene = loaded.scene();
        let (path, bytes) = (scene.path().to_owned(), read(scene)?);
        let edited = text::encode_like(&self.apply_to(&bytes), &bytes);
        if loaded.again(&[(scene.identity(), edited.clone().into())]).0.is_err() {
            return Err(refusal(
                scene,
                "has not been saved, because the files have errors",
                "mend those first",
            ));
        }
        let destination = Destination::new(&path, matches!(scene, Origin::Disk(_)))?;
        if read(scene)? != bytes {
            return Err(refusal(scene, "has just been changed by something else", "save again"));
        }
        destination.write(&edited)?;
        self.steps.clear();
        Ok(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCENE: &str =
        "\u{FEFF}use: rules\r\nplaces:\r\n  a: {folk: hill}  # first\r\n  b: {folk: hill}\r\n";

    fn tag(thing: &str) -> Vec<Edit> {
        vec![Edit::Tag {
            thing: thing.to_owned(),
            layer: "folk".to_owned(),
            value: Some("fen".to_owned()),
        }]
    }

    /// What is on the disk after both places are tagged, something happens, and the draft is saved.
    fn saved(meanwhile: impl FnOnce(&mut Draft, &std::path::Path)) -> (String, usize, bool) {
        let folder = tempfile::tempdir().unwrap();
        let (scene, mut draft) = (folder.path().join("scene.yaml"), Draft::default());
        std::fs::write(folder.path().join("rules.kb"), "layer folk { hill, fen, river }").unwrap();
        std::fs::write(&scene, SCENE).unwrap();
        let loaded = super::super::load(&scene, None, None).unwrap();
        ["a", "b"].into_iter().for_each(|place| draft.add(&loaded, tag(place)).unwrap());
        assert_eq!(
            (draft.len(), &*draft.stand_ins(&loaded)[0].1),
            (2, SCENE.replace("hill", "fen").as_bytes())
        );
        meanwhile(&mut draft, &scene);
        let is_saved = draft.save(&loaded).is_ok();
        (std::fs::read_to_string(scene).unwrap(), draft.overruled, is_saved)
    }

    #[test]
    fn a_save_keeps_the_encoding_and_leaves_out_what_was_undone() {
        assert_eq!(saved(|draft, _| draft.undo()), (SCENE.replacen("hill", "fen", 1), 0, true));
    }

    #[test]
    fn an_edit_on_the_disk_is_never_overwritten() {
        let theirs = SCENE.replacen("hill", "river", 1) + "  c:\r\n";
        let result = saved(|_, scene| std::fs::write(scene, &theirs).unwrap());
        assert_eq!(result, (theirs.replace("hill", "fen"), 1, true));
        let broken = SCENE.to_owned() + "  c: {is";
        assert_eq!(
            saved(|_, scene| std::fs::write(scene, &broken).unwrap()),
            (broken.clone(), 0, false)
        );
    }
}
