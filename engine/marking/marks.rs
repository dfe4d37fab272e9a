//! The marks are kept as names and words, so that no edit to the files can spoil them.

use super::{Conduct, Meaning, PhraseMet, Posed};
use crate::logic::Bindings;
use crate::model::{self, Norm, NormId, Says, Timing, Value};
use crate::narrate::as_sentence;
use crate::play::{as_perceived, deed_in_words, describe_choice};
use crate::sim::{Choice, Notice, Record, RecordKind, Town};
use crate::story::{Happening, Languages, Moment, Phrase};

#[derive(Clone, Default)]
pub struct Marks {
    pub(super) conduct: Vec<Mark>,
    pub(super) phrases: Vec<PhraseMet>,
    pub(super) meanings: Vec<Meaning>,
    pub(super) choices: Vec<ChoiceMade>,
    /// The last thing that the player has seen or heard of another since the last choice.
    pub(super) cue: Option<Phrase>,
    pub(super) questions: Vec<Posed>,
}

#[derive(Clone)]
pub struct Mark {
    /// The id of the breach's happening, which each offence at it names as a cause.
    pub breach_id: Option<u64>,
    pub conduct: Conduct,
}

#[derive(Clone)]
pub struct ChoiceMade {
    /// Its position among the journal's commands.
    pub command: usize,
    /// How many happenings came before it.
    pub happenings: u64,
    pub cue: Option<Phrase>,
    pub words: Phrase,
}

fn in_one_line(happening: &Happening, town: &Town, languages: &Languages) -> Option<Phrase> {
    let told = happening.text.clone().map(|text| Phrase::new(text, happening.gloss.clone()));
    let line = languages.in_one_line(told, &happening.speech, &town.scenario);
    Some(line).filter(|line| !line.text.is_empty())
}

/// What an action that is starting `really means`.
fn meaning(record: &Record, town: &Town, languages: &Languages) -> Option<Phrase> {
    let RecordKind::Action(action) = record.kind else { return None };
    let says = town.model[action].says(model::Moment::Meant)?;
    let bindings = &mut Bindings::from_slice(&record.args);
    let blanks = town.world.evaluator(town.now).values(&says.blanks, bindings);
    languages.phrase(&town.scenario, |narrator| narrator.statement(says, &blanks))
}

impl Marks {
    /// Call it before the town takes the choice.
    pub fn note_choice(
        &mut self,
        choice: &Choice,
        command: usize,
        town: &Town,
        languages: &Languages,
    ) {
        let words = describe_choice(town, &languages.with_some_gloss(&town.scenario), choice);
        let (happenings, cue) = (town.chronicle.last_id(), self.cue.take());
        self.choices.push(ChoiceMade { command, happenings, cue, words });
    }

    /// The position among the journal's commands of a `Conduct::moment`.
    pub fn command_at(&self, moment: usize) -> Option<usize> {
        self.choices.get(moment).map(|choice| choice.command)
    }

    /// Call it for each record, before the town goes on.
    pub fn note(&mut self, record: &Record, town: &Town, languages: &Languages) {
        let is_player = |agent: Option<_>| agent.is_some_and(|agent| town.is_played(agent));
        let is_about_a_norm = matches!(
            record.kind,
            RecordKind::Kept(_)
                | RecordKind::Breach(_)
                | RecordKind::Offended(_)
                | RecordKind::Mended(_)
        );
        if record.notice == Notice::Missed && !is_about_a_norm {
            return;
        }
        if record.notice != Notice::Missed {
            self.note_cue_for_questions(record, town, languages);
        }
        // Whoever has played with no gloss still wants one afterwards.
        let languages = &languages.with_some_gloss(&town.scenario);
        let is_cause =
            |mark: &&mut Mark| mark.breach_id.is_some_and(|id| record.causes.contains(&id));
        match record.kind {
            RecordKind::Kept(_) | RecordKind::Breach(_) if is_player(record.agent) => {
                let breach_id = matches!(record.kind, RecordKind::Breach(_)).then_some(record.id);
                let conduct = self.conduct_in(record, town, languages);
                self.conduct.extend(conduct.map(|conduct| Mark { breach_id, conduct }));
            }
            RecordKind::Mended(_) if let Some(mark) = self.conduct.iter_mut().rfind(is_cause) => {
                mark.conduct.is_mended = true
            }
            RecordKind::Offended(_) if is_player(record.to) => {
                if let Some(Mark { conduct, .. }) = self.conduct.iter_mut().rfind(is_cause)
                    && let Some(offended) = record.agent
                {
                    let name = languages.narrator(&town.scenario).noun(offended);
                    conduct.offended.push(as_sentence(&name));
                    conduct.offended.sort();
                    let happening = Happening::new(record, &town.scenario, languages);
                    conduct.reactions.extend(in_one_line(&happening, town, languages));
                }
            }
            _ => {}
        }
        if record.notice != Notice::Missed && !matches!(record.kind, RecordKind::Reload(_)) {
            self.note_perceived(record, town, languages);
        }
    }

    fn note_perceived(&mut self, record: &Record, town: &Town, languages: &Languages) {
        let happening = as_perceived(record, town, languages);
        let is_players = record.agent.is_some_and(|agent| town.is_played(agent));
        let is_answered = happening.speech.iter().any(|line| line.speaker != happening.agent);
        if let Some(line) =
            in_one_line(&happening, town, languages).filter(|_| !is_players || is_answered)
        {
            let meant = meaning(record, town, languages).filter(|_| !is_players);
            let meaning = meant.map(|meant| Meaning { said: line.clone(), meant });
            self.meanings.extend(meaning.filter(|new| !self.meanings.contains(new)));
            self.cue = Some(line);
        }
        let told = happening.text.map(|text| (Phrase::new(text, happening.gloss), false));
        let spoken =
            happening.speech.into_iter().map(|line| (Phrase::new(line.text, line.gloss), true));
        // A card with the same on both sides, or nothing on its back, teaches nothing.
        let wants_gloss = languages.has_gloss(&town.scenario);
        for (phrase, is_spoken) in told.into_iter().chain(spoken) {
            if (phrase.gloss.is_some() || !wants_gloss)
                && self.phrases.iter().all(|met| met.phrase.text != phrase.text)
            {
                self.phrases.push(PhraseMet { phrase, is_spoken });
            }
        }
    }

    /// For the record of a norm that the player has kept or broken.
    pub(super) fn conduct_in(
        &self,
        record: &Record,
        town: &Town,
        languages: &Languages,
    ) -> Option<Conduct> {
        let (RecordKind::Kept(id) | RecordKind::Breach(id)) = record.kind else { return None };
        let (norm, is_kept) = (&town.model[id], matches!(record.kind, RecordKind::Kept(_)));
        let is_omission = !is_kept && matches!(norm.timing, Timing::After | Timing::Ignoring);
        let cause = record.causes.first().copied().unwrap_or_default();
        // The cause is the choice that passed a debt up, or else the debt arose just before one.
        let before = self.choices.partition_point(|choice| choice.happenings + 1 < cause);
        let moment = match is_omission && before < self.choices.len() {
            _ if is_kept => None,
            true => Some(before),
            false if is_omission || cause == 0 => self.choices.len().checked_sub(1),
            // A walk is judged on arrival, and the player may have been asked again on the way.
            false => before.checked_sub(1),
        };
        let choice = moment.map(|moment| &self.choices[moment]);
        Some(Conduct {
            time: Moment(town.now),
            norm: norm.signature.name.clone(),
            is_kept,
            breach: languages.phrase(&town.scenario, |narrator| narrator.sentence(record)),
            explanation: statement(town, languages, id, &norm.explanation, &record.args),
            source: norm.source.clone(),
            offended: Vec::new(),
            reactions: Vec::new(),
            cue: choice.and_then(|choice| choice.cue.clone()),
            choice: choice.map(|choice| choice.words.clone()),
            moment,
            advice: (!is_kept).then(|| advice(town, languages, id, &record.args)).flatten(),
            is_omission,
            is_mended: false,
        })
    }
}

/// Some of a norm's words. `args` may be fewer than its parameters.
pub(super) fn statement(
    town: &Town,
    languages: &Languages,
    norm: NormId,
    says: &Says,
    args: &[Value],
) -> Option<Phrase> {
    let mut bindings = Bindings::from_slice(args);
    bindings.resize(town.model[norm].signature.parameters.len(), Value::NOTHING);
    let blanks = town.world.evaluator(town.now).values(&says.blanks, &mut bindings);
    // A blank whose thing is gone would read as "nothing".
    let is_complete = !blanks.contains(&Value::NOTHING);
    languages.phrase(&town.scenario, |narrator| {
        narrator.statement(says, &blanks).filter(|_| is_complete)
    })
}

/// The author's, or else the step that is required, if there is just one and its things are known.
pub(super) fn advice(
    town: &Town,
    languages: &Languages,
    id: NormId,
    args: &[Value],
) -> Option<Phrase> {
    let Norm { advice, requires, .. } = &town.model[id];
    statement(town, languages, id, advice, args).or_else(|| {
        let [steps] = &requires.stages[..] else { return None };
        let step = steps
            .iter()
            .find(|step| step.call.args.iter().all(|arg| arg.free as usize <= args.len()))?;
        let things =
            town.world.evaluator(town.now).values(&step.call.args, &mut Bindings::from_slice(args));
        let is_possible =
            town.world.evaluator(town.now).fits(&town.model[step.action].signature, &things);
        is_possible.then(|| deed_in_words(town, languages, step.action, &things))
    })
}
