//! Changes to the run from outside: edits on the disk, the tagger and the painter, and going back
//! in time.

use std::time::Duration;

use glam::Vec3;

use super::Viewer;
use crate::api::{Changes, Diagnostic, Diagnostics, Directory, Draft, Edit, Id, LiveFiles, Moment};
use crate::show::Heirs;
use crate::show::mesh::Shapes;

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
        self.editor.files = Some(LiveFiles::new(self.show.playback.simulation.project()));
    }

    /// Reloads the run if its files have changed on the disk.
    pub(super) fn follow_files(&mut self) {
        let Editor { files: Some(files), draft, .. } = &mut self.editor else { return };
        let simulation = &mut self.show.playback.simulation;
        let (directory, loaded) = (simulation.directory(), simulation.project().loaded().clone());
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
        editor
            .notices
            .extend(self.show.playback.simulation.project().warnings().iter().map(one_line));
        if std::mem::take(&mut editor.draft.overruled) > 0 {
            editor.notices.push(
                "The file has changed the same thing as an unsaved edit, which is dropped."
                    .to_owned(),
            );
        }
        self.show.playback.errors.clear();
        self.refresh(directory);
    }

    /// Brings the viewer up to date after a reload or a jump in time, which may change any id.
    pub(super) fn refresh(&mut self, directory: &Directory) {
        let heirs = self.show.refresh(directory);
        self.refresh_panels(&heirs);
    }

    pub(super) fn try_again(&mut self, moment: usize) {
        if let Some(heirs) = self.show.try_again(moment) {
            self.refresh_panels(&heirs);
        }
    }

    fn refresh_panels(&mut self, heirs: &Heirs) {
        let simulation = &self.show.playback.simulation;
        let new_id = |old_id: Id| heirs.get(&old_id).copied();
        self.links.forget();
        self.panels.pictures = Default::default();
        self.editor.marked = self.editor.marked.iter().copied().filter_map(new_id).collect();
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
        (self.layers, self.groups, self.painted_layer) = (layers, groups, None);
        self.find_fonts();
    }

    /// The rectangle that is being dragged, and a ring round whatever is marked or selected.
    pub(super) fn draw_selection(&self, shapes: &mut Shapes) {
        self.editor
            .dragged
            .into_iter()
            .for_each(|corners| self.show.draw_rectangle(shapes, corners));
        let ringed =
            if self.editor.is_open { &self.editor.marked } else { self.show.selected.as_slice() };
        self.show.draw_rings(shapes, ringed);
    }

    /// Keeps a change to the draft only if the scene loads with it.
    fn change_draft(&mut self, change: impl FnOnce(&mut Draft) -> Result<(), Diagnostic>) {
        let (mut draft, directory) =
            (self.editor.draft.clone(), self.show.playback.simulation.directory());
        let outcome = change(&mut draft).map_err(|error| vec![error].into());
        match outcome.and_then(|()| self.show.playback.simulation.redraft(&mut draft)) {
            Ok(changes) => {
                (self.editor.draft, self.editor.is_warned) = (draft, false);
                self.finish_reload(Ok(changes), &directory);
            }
            Err(errors) => self.editor.notices = errors.iter().take(3).map(one_line).collect(),
        }
    }

    pub(super) fn edit(&mut self, edits: Vec<Edit>) {
        let loaded = self.show.playback.simulation.project().loaded().clone();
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
            let saved = self.editor.draft.save(self.show.playback.simulation.project().loaded());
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
        self.show.end_play();
        self.editor.is_open = true;
        self.editor.notices = vec![
            "There are unsaved edits. Save them, or close the window again to drop them."
                .to_owned(),
        ];
        self.editor.draft.len() == 0 || std::mem::replace(&mut self.editor.is_warned, true)
    }

    /// Jumps to a moment. From there on, the run uses the files as they are now.
    pub(super) fn jump_to(&mut self, to: Moment) {
        let directory = self.show.playback.jump_to(to);
        self.refresh(&directory);
    }
}
