//! The marks are kept as names and words, so that no edit to the files can spoil them.

use super::{Conduct, Debrief, Objective, PhraseMet};
use crate::logic::Bindings;
use crate::model::{NormId, Value};
use crate::narrate::as_sentence;
use crate::play::as_perceived;
use crate::sim::{Notice, Record, RecordKind, Town};
use crate::story::{Languages, Moment, Phrase};

#[derive(Clone, Default)]
pub struct Marks {
    pub conduct: Vec<Mark>,
    pub phrases: Vec<PhraseMet>,
}

#[derive(Clone)]
pub struct Mark {
    /// The id of the breach's happening, which each offence at it names as a cause.
    pub breach_id: Option<u64>,
    pub conduct: Conduct,
}

impl Marks {
    /// Call it for each record, before the town goes on.
    pub fn note(&mut self, record: &Record, town: &Town, languages: &Languages) {
        let is_player = |agent: Option<_>| agent.is_some_and(|agent| town.is_played(agent));
        match record.kind {
            RecordKind::Kept(norm) => {
                let conduct = conduct(town, languages, norm, &record.args, None);
                self.conduct.push(Mark { breach_id: None, conduct });
            }
            RecordKind::Breach(norm) if is_player(record.agent) => {
                let conduct = conduct(town, languages, norm, &record.args, Some(record));
                self.conduct.push(Mark { breach_id: Some(record.id), conduct });
            }
            RecordKind::Offended(_) if is_player(record.to) => {
                let is_cause =
                    |mark: &&mut Mark| mark.breach_id.is_some_and(|id| record.causes.contains(&id));
                if let Some(mark) = self.conduct.iter_mut().rfind(is_cause)
                    && let Some(offended) = record.agent
                {
                    let name = languages.narrator(&town.scenario).noun(offended);
                    mark.conduct.offended.push(as_sentence(&name));
                    mark.conduct.offended.sort();
                }
            }
            _ => {}
        }
        if record.notice != Notice::Missed && !matches!(record.kind, RecordKind::Reload(_)) {
            // Whoever has played with no gloss still wants one afterwards.
            let happening = as_perceived(record, town, &languages.with_some_gloss());
            if let Some(text) = happening.text {
                self.note_phrase(Phrase { text, gloss: happening.gloss }, false);
            }
            for line in happening.speech {
                self.note_phrase(Phrase { text: line.text, gloss: line.gloss }, true);
            }
        }
    }

    fn note_phrase(&mut self, phrase: Phrase, is_spoken: bool) {
        if self.phrases.iter().all(|met| met.phrase.text != phrase.text) {
            self.phrases.push(PhraseMet { phrase, is_spoken });
        }
    }

    pub fn debrief(&self, town: &Town, languages: &Languages) -> Debrief {
        let objective = |(wants, says): &(_, _)| {
            Some(Objective { says: languages.translated(says)?, is_met: town.is_so(wants) })
        };
        let objectives = town.part().into_iter().flat_map(|part| &part.objectives);
        let marked = self.conduct.iter().map(|mark| mark.conduct.clone());
        Debrief {
            objectives: objectives.filter_map(objective).collect(),
            conduct: marked.chain(self.resisted(town, languages)).collect(),
            phrases: self.phrases.clone(),
        }
    }

    /// A norm with no mark yet counts as kept if the player could break it now, and has not.
    fn resisted(&self, town: &Town, languages: &Languages) -> Vec<Conduct> {
        let Some(player) = town.player() else { return Vec::new() };
        let is_resisted = |&norm: &NormId| {
            let name = &town.model[norm].signature.name;
            player.resisted().contains(name)
                && self.conduct.iter().all(|mark| mark.conduct.norm != *name)
        };
        let norms = (0..town.model.norms.len()).map(NormId::new).filter(is_resisted);
        norms.map(|norm| conduct(town, languages, norm, &[player.agent().into()], None)).collect()
    }
}

/// With no `breach`, the norm was kept. `args` may be fewer than its parameters.
fn conduct(
    town: &Town,
    languages: &Languages,
    norm: NormId,
    args: &[Value],
    breach: Option<&Record>,
) -> Conduct {
    let (norm, languages) = (&town.model[norm], languages.with_some_gloss());
    let mut bindings = Bindings::from_slice(args);
    bindings.resize(norm.signature.parameters.len(), Value::NOTHING);
    let blanks = town.world.evaluator(town.now).values(&norm.explanation.blanks, &mut bindings);
    // A blank whose thing is gone would read as "nothing".
    let is_complete = !blanks.contains(&Value::NOTHING);
    let as_sentence = |text: String| {
        as_sentence(&text) + if text.ends_with(char::is_alphanumeric) { "." } else { "" }
    };
    let explanation = languages.phrase(&town.scenario, |narrator| {
        narrator.fill(&norm.explanation, &blanks, 0).filter(|_| is_complete).map(as_sentence)
    });
    Conduct {
        time: Moment(town.now),
        norm: norm.signature.name.clone(),
        is_kept: breach.is_none(),
        breach: breach.and_then(|record| {
            languages.phrase(&town.scenario, |narrator| narrator.sentence(record))
        }),
        explanation,
        source: norm.source.clone(),
        offended: Vec::new(),
    }
}
