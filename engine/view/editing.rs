//! Changes to the run from outside: edits on the disk, the tagger and the painter, and going back
//! in time.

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
    /// The things that the tagger works on.
    pub marked: Vec<Id>,
    /// The layer and the value with which a drag paints.
    pub brush: Option<(usize, usize)>,
    /// The corners on the ground of a drag that paints or marks.
    pub dragged: Option<[Vec3; 2]>,
    pub draft: Draft,
    pub files: Option<LiveFiles>,
    /// The errors that keep the files on the disk from being loaded.
    pub errors: Option<String>,
    pub notices: Vec<String>,
    /// The window has been asked to close once, with edits unsaved.
    pub is_warned: bool,
}

fn one_line(diagnostic: &Diagnostic) -> String {
    format!("{}; {}", diagnostic.message(), diagnostic.hint())
}

impl Viewer {
    pub(super) fn watch_files(&mut self) {
        self.editor.files = Some(LiveFiles::new(self.playback.simulation.project()));
    }

    /// Reloads the run if its files have changed on the disk.
    pub(super) fn follow_files(&mut self) {
        let Editor { files: Some(files), draft, .. } = &mut self.editor else { return };
        let simulation = &mut self.playback.simulation;
        let (directory, loaded) = (simulation.directory(), simulation.loaded());
        if let Some(outcome) = files.follow(simulation, Duration::ZERO, || draft.stand_ins(&loaded))
        {
            self.finish_reload(outcome, &directory);
        }
    }

    fn finish_reload(&mut self, outcome: Result<Changes, Diagnostics>, directory: &Directory) {
        let editor = &mut self.editor;
        editor.errors = outcome.as_ref().err().map(Diagnostics::to_string);
        editor.errors.iter().for_each(|errors| eprint!("{errors}"));
        let Ok(changes) = outcome else { return };
        editor.notices =
            changes.lost.iter().map(|loss| format!("Not carried over: {loss}")).collect();
        editor.notices.extend(self.playback.simulation.project().warnings().iter().map(one_line));
        if std::mem::take(&mut editor.draft.overruled) > 0 {
            editor.notices.push(
                "The file has changed the same thing as an unsaved edit, which is dropped."
                    .to_owned(),
            );
        }
        self.playback.errors.clear();
        self.refresh(directory);
    }

    /// Brings the viewer up to date after a reload or a jump in time, which may change any id.
    pub(super) fn refresh(&mut self, directory: &Directory) {
        let simulation = &self.playback.simulation;
        let (new_ids, scenery) = (directory.heirs(simulation), Scenery::new(simulation));
        let new_id = |old_id: Id| new_ids.get(&old_id).copied();
        (self.following, self.selected) =
            (self.following.and_then(new_id), self.selected.and_then(new_id));
        self.director.iter_mut().for_each(|director| director.replace_ids(new_id));
        self.links.forget();
        self.panels.pictures = Default::default();
        self.editor.marked = self.editor.marked.iter().copied().filter_map(new_id).collect();
        if !scenery.looks_like(&self.scenery) {
            let are_all_lifted = self.roofs.are_all_lifted;
            (self.roofs, self.is_map_new) = (Roofs::new(&scenery), true);
            self.roofs.are_all_lifted = are_all_lifted;
        }
        let (layers, groups) = (simulation.layers(), simulation.groups());
        let new_layer = |old: usize| {
            layers.iter().position(|layer| layer.term.name == self.layers[old].term.name)
        };
        self.shown_layer = self.shown_layer.and_then(new_layer);
        self.editor.brush = self.editor.brush.and_then(|(old, value)| {
            let (new, name) = (new_layer(old)?, &self.layers[old].values[value].name);
            Some((new, layers[new].values.iter().position(|value| value.name == *name)?))
        });
        self.title = simulation.project().title().map_or(self.title.clone(), str::to_owned);
        (self.stage, self.scenery, self.layers, self.groups, self.painted_layer) =
            (Stage::new(simulation), scenery, layers, groups, None);
        self.playback.replace_ids(new_id);
        self.find_fonts();
        self.play.iter_mut().for_each(|play| play.prompt = None);
        self.playback.run_until(self.playback.simulation.now());
    }

    /// Keeps a change to the draft only if the scene loads with it.
    fn change_draft(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Diagnostic>) {
        let (mut draft, directory) =
            (self.editor.draft.clone(), self.playback.simulation.directory());
        let outcome = change(&mut draft).map_err(|error| vec![error].into());
        match outcome.and_then(|()| self.playback.simulation.redraft(&mut draft)) {
            Ok(changes) => {
                (self.editor.draft, self.editor.is_warned) = (draft, false);
                self.finish_reload(Ok(changes), &directory);
            }
            Err(errors) => self.editor.notices = errors.iter().take(3).map(one_line).collect(),
        }
    }

    pub(super) fn edit(&mut self, edits: Vec<Edit>) {
        let loaded = self.playback.simulation.loaded();
        self.change_draft(|draft| draft.add(&loaded, edits));
    }

    pub(super) fn undo(&mut self) {
        if self.editor.draft.len() > 0 {
            self.change_draft(|draft| {
                draft.undo();
                Ok(())
            });
        }
    }

    pub(super) fn save_scene(&mut self) {
        if self.editor.draft.len() > 0 {
            let saved = self.editor.draft.save(&self.playback.simulation.loaded());
            let notice = saved.map_or_else(
                |error| one_line(&error),
                |path| format!("Saved to {}.", path.display()),
            );
            // Reload, because saving a built-in scene puts it in a new file.
            self.change_draft(|_| Ok(()));
            self.editor.notices.push(notice);
        }
    }

    /// Whether the window may close. With edits unsaved, the user has to ask twice.
    pub(super) fn may_close(&mut self) -> bool {
        self.end_play();
        self.editor.is_open = true;
        self.editor.notices = vec![
            "There are unsaved edits. Save them, or close the window again to drop them."
                .to_owned(),
        ];
        self.editor.draft.len() == 0 || std::mem::replace(&mut self.editor.is_warned, true)
    }

    /// Jumps to a moment. From there on, the run uses the files as they are now.
    pub(super) fn jump_to(&mut self, to: Moment) {
        let directory = self.playback.jump_to(to);
        self.refresh(&directory);
    }
}
