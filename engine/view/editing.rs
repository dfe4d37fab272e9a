//! Changes to the run from outside: edits on the disk, the tagger and the painter, and going back in time.

use std::time::Duration;

use glam::Vec3;

use super::Viewer;
use super::roofs::Roofs;
use super::scenery::Scenery;
use crate::api::{
    Changes, Diagnostic, Diagnostics, Directory, Draft, Edit, Id, LiveFiles, Moment, Stage,
};

#[derive(Default)]
pub struct Editor {
    pub is_open: bool,
    /// What the tagger works on.
    pub marked: Vec<Id>,
    /// The layer and the value with which a drag paints.
    pub brush: Option<(usize, usize)>,
    /// The corners on the ground of a drag that paints or marks.
    pub dragged: Option<[Vec3; 2]>,
    pub draft: Draft,
    pub files: Option<LiveFiles>,
    /// Why the files on the disk are not in force.
    pub errors: Option<String>,
    pub notices: Vec<String>,
    /// The window has been asked to close once, with edits unsaved.
    pub is_warned: bool,
}

fn plainly(diagnostic: &Diagnostic) -> String {
    format!("{}; {}", diagnostic.message(), diagnostic.hint())
}

impl Viewer {
    pub(super) fn watch_files(&mut self) {
        match LiveFiles::new(self.playback.simulation.project()) {
            Ok(files) => self.editor.files = Some(files),
            Err(error) => self.editor.notices.push(plainly(&error)),
        }
    }

    pub(super) fn follow_files(&mut self) -> Option<()> {
        let (simulation, Editor { files, draft, .. }) =
            (&mut self.playback.simulation, &mut self.editor);
        let (directory, loaded) = (simulation.directory(), simulation.loaded());
        let outcome =
            files.as_mut()?.follow(simulation, Duration::ZERO, || draft.stand_ins(&loaded))?;
        self.take_outcome(outcome, &directory);
        Some(())
    }

    fn take_outcome(&mut self, outcome: Result<Changes, Diagnostics>, directory: &Directory) {
        let editor = &mut self.editor;
        editor.errors = outcome.as_ref().err().map(Diagnostics::to_string);
        editor.errors.iter().for_each(|own| eprint!("{own}"));
        let Ok(changes) = outcome else { return };
        editor.notices =
            changes.lost.iter().map(|own| format!("Not carried over: {own}")).collect();
        editor.notices.extend(self.playback.simulation.project().warnings().iter().map(plainly));
        if std::mem::take(&mut editor.draft.overruled) > 0 {
            editor.notices.push(
                "The file has changed the same thing as an unsaved edit, which is dropped."
                    .to_owned(),
            );
        }
        self.playback.trouble.clear();
        self.refit(directory);
    }

    /// Finds everything again in a run whose ids may have changed.
    fn refit(&mut self, directory: &Directory) {
        let simulation = &self.playback.simulation;
        let (heirs, scenery) = (directory.heirs(simulation), Scenery::new(simulation));
        let heir = |own: Id| heirs.get(&own).copied();
        (self.following, self.selected) =
            (self.following.and_then(heir), self.selected.and_then(heir));
        self.editor.marked = self.editor.marked.iter().copied().filter_map(heir).collect();
        if scenery.map != self.scenery.map {
            let are_all_lifted = self.roofs.are_all_lifted;
            (self.roofs, self.is_map_new) = (Roofs::new(&scenery.buildings), true);
            self.roofs.are_all_lifted = are_all_lifted;
        }
        let (layers, groups) = (simulation.layers(), simulation.groups());
        let layer =
            |old: usize| layers.iter().position(|own| own.term.name == self.layers[old].term.name);
        self.shown_layer = self.shown_layer.and_then(layer);
        self.editor.brush = self.editor.brush.and_then(|(old, value)| {
            let (new, name) = (layer(old)?, &self.layers[old].values[value].name);
            Some((new, layers[new].values.iter().position(|own| own.name == *name)?))
        });
        self.title = simulation.project().title().map_or(self.title.clone(), str::to_owned);
        (self.stage, self.scenery, self.layers, self.groups, self.painted) =
            (Stage::new(simulation), scenery, layers, groups, None);
        self.playback.rename(heir);
        self.find_fonts();
        self.play.iter_mut().for_each(|own| own.prompt = None);
        self.playback.run_until(self.playback.simulation.now());
    }

    /// Keeps a change to the draft only if the scene loads with it.
    fn redraft(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Diagnostic>) {
        let (mut draft, directory) =
            (self.editor.draft.clone(), self.playback.simulation.directory());
        let outcome = change(&mut draft).map_err(|own| vec![own].into());
        match outcome.and_then(|()| self.playback.simulation.redraft(&mut draft)) {
            Ok(changes) => {
                (self.editor.draft, self.editor.is_warned) = (draft, false);
                self.take_outcome(Ok(changes), &directory);
            }
            Err(errors) => self.editor.notices = errors.iter().take(3).map(plainly).collect(),
        }
    }

    pub(super) fn edit(&mut self, edits: Vec<Edit>) {
        let loaded = self.playback.simulation.loaded();
        self.redraft(|draft| draft.add(&loaded, edits));
    }

    pub(super) fn undo(&mut self) {
        if self.editor.draft.len() > 0 {
            self.redraft(|draft| {
                draft.undo();
                Ok(())
            });
        }
    }

    pub(super) fn save_scene(&mut self) {
        if self.editor.draft.len() > 0 {
            let saved = self.editor.draft.save(&self.playback.simulation.loaded());
            let notice = saved
                .map_or_else(|own| plainly(&own), |path| format!("Saved to {}.", path.display()));
            // A built-in scene has become a file of its own.
            self.redraft(|_| Ok(()));
            self.editor.notices.push(notice);
        }
    }

    /// Whether the window may close. With edits unsaved, it takes asking twice.
    pub(super) fn may_close(&mut self) -> bool {
        self.end_play();
        self.editor.is_open = true;
        self.editor.notices = vec![
            "There are unsaved edits. Save them, or close the window again to drop them."
                .to_owned(),
        ];
        self.editor.draft.len() == 0 || std::mem::replace(&mut self.editor.is_warned, true)
    }

    /// From there on, the run goes by the files as they are now.
    pub(super) fn travel(&mut self, to: Moment) {
        let directory = self.playback.travel(to);
        self.refit(&directory);
    }
}
