//! A class's marks, by learner and by custom.

use super::Marked;
use crate::marking::{Answered, Custom, Debrief, Standing};
use crate::sheets::{Cell, Sheet};

pub struct Class {
    pub title: String,
    pub learners: Vec<Marked>,
    /// The name and the title of each custom, in the order of the KB.
    pub customs: Vec<(String, String)>,
    /// The name and the words of each question that anyone was asked.
    pub questions: Vec<(String, String)>,
}

impl Marked {
    pub fn score(&self) -> Option<u32> {
        self.debrief.as_ref()?.score
    }

    pub fn custom(&self, name: &str) -> Option<&Custom> {
        self.debrief.as_ref()?.customs.iter().find(|custom| custom.norm == name)
    }

    fn question(&self, name: &str) -> Option<&Answered> {
        self.debrief.as_ref()?.questions.iter().find(|question| question.name == name)
    }

    /// Empty if it could not be marked.
    pub fn standing(&self, name: &str) -> &'static str {
        let standing = self.custom(name).map_or(Standing::NotTried, |custom| custom.standing);
        if self.debrief.is_some() { standing.as_str() } else { "" }
    }

    /// Empty if it was not asked.
    pub fn answer(&self, name: &str) -> &'static str {
        self.question(name).map_or("", |answered| match (&answered.given, answered.is_right) {
            (None, _) => "no answer",
            (_, true) => "right",
            (_, false) => "wrong",
        })
    }

    /// The words of a wrong answer.
    pub fn mistake(&self, name: &str) -> Option<&str> {
        Some(&self.question(name).filter(|answered| !answered.is_right)?.given.as_ref()?.text)
    }

    /// A play by a style is nobody's, and is left out of the class's figures.
    pub fn is_counted(&self) -> bool {
        self.debrief.is_some() && self.style.is_none()
    }

    /// All that should make a teacher look twice.
    pub fn remarks(&self) -> Vec<String> {
        let style = self.style.iter().map(|style| format!("played by the style `{style}`"));
        let files = self.has_other_files.then(|| "played under other files".to_owned());
        style.chain(files).chain(self.notes.iter().cloned()).collect()
    }

    /// The same after what a table has columns for.
    pub fn notes_in_full(&self) -> Vec<String> {
        let unfinished =
            (self.debrief.is_some() && !self.is_finished).then(|| "not finished".to_owned());
        let retries = (self.retries > 0).then(|| format!("retries: {}", self.retries));
        unfinished.into_iter().chain(retries).chain(self.remarks()).collect()
    }
}

impl Class {
    pub fn new(title: String, model: &crate::model::Model, learners: Vec<Marked>) -> Self {
        let custom = |name: &String| {
            Some((
                name.clone(),
                learners.iter().find_map(|marked| marked.custom(name))?.title.text.clone(),
            ))
        };
        let question = |name: &String| {
            Some((
                name.clone(),
                learners.iter().find_map(|marked| marked.question(name))?.asks.text.clone(),
            ))
        };
        let customs = model.norms.iter().filter_map(|norm| custom(&norm.signature.name)).collect();
        let questions =
            model.questions.iter().filter_map(|rule| question(&rule.signature.name)).collect();
        Self { title, learners, customs, questions }
    }

    /// How many of those who count have some mark.
    pub fn count(&self, has_it: impl Fn(&Marked) -> bool) -> u32 {
        self.learners.iter().filter(|marked| marked.is_counted() && has_it(marked)).count() as u32
    }

    fn row(&self, marked: &Marked) -> Vec<Cell> {
        let debrief = marked.debrief.as_ref();
        let number =
            |of: fn(&Debrief) -> Option<u32>| debrief.and_then(of).map_or("".into(), Cell::count);
        let mended =
            debrief.iter().flat_map(|debrief| &debrief.customs).filter(|custom| custom.is_mended);
        let mut row = vec![marked.learner.as_str().into(), number(|debrief| debrief.score)];
        row.extend(self.customs.iter().map(|(name, _)| marked.standing(name).into()));
        row.extend(self.questions.iter().map(|(name, _)| marked.answer(name).into()));
        row.extend([
            mended.map(|custom| &*custom.norm).collect::<Vec<_>>().join(" ").into(),
            number(|debrief| {
                Some(debrief.objectives.iter().filter(|objective| objective.is_met).count() as u32)
            }),
            debrief.map_or("", |_| if marked.is_finished { "yes" } else { "no" }).into(),
            Cell::count(marked.retries),
            marked.remarks().join("; ").into(),
            marked.file.as_str().into(),
        ]);
        row
    }

    pub fn by_learner(&self) -> Sheet {
        let marks = self.customs.iter().chain(&self.questions).map(|(name, _)| (&**name, 16));
        let last = [
            ("mended", 16),
            ("objectives met", 10),
            ("finished", 9),
            ("retries", 8),
            ("notes", 40),
            ("file", 24),
        ];
        let columns = [("learner", 20), ("score", 7)].into_iter().chain(marks).chain(last);
        Sheet {
            name: "By learner",
            columns: columns.map(|(heading, width)| (heading.to_owned(), width)).collect(),
            rows: self.learners.iter().map(|marked| self.row(marked)).collect(),
        }
    }

    pub fn by_custom(&self) -> Sheet {
        let standings =
            [Standing::Kept, Standing::Broken, Standing::NotTried].map(Standing::as_str);
        let row = |(name, title): &(String, String)| {
            let counts = standings.map(|standing| {
                Cell::count(self.count(|marked| marked.standing(name) == standing))
            });
            [name.as_str().into(), title.as_str().into()].into_iter().chain(counts).collect()
        };
        let columns = [("custom", 26), ("title", 40)]
            .into_iter()
            .chain(standings.map(|standing| (standing, 10)));
        Sheet {
            name: "By custom",
            columns: columns.map(|(heading, width)| (heading.to_owned(), width)).collect(),
            rows: self.customs.iter().map(row).collect(),
        }
    }
}
