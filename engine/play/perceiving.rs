//! A happening from where the player stands.

use crate::narrate::as_sentence;
use crate::sim::{Notice, Record, RecordKind, Town};
use crate::story::{Happening, Languages};

/// Leaves out what the player cannot know, such as who made a sound or where someone is going.
pub fn as_perceived(record: &Record, town: &Town, languages: &Languages) -> Happening {
    // Why someone refuses is in their mind, unless the author has given it words.
    if let RecordKind::Refused(action, Some(reason)) = &record.kind
        && reason.need.otherwise.lines.is_empty()
    {
        let bare = Record { kind: RecordKind::Refused(*action, None), ..record.clone() };
        return as_perceived(&bare, town, languages);
    }
    let languages = &super::players_languages(town, languages);
    let mut happening = Happening::new(record, &town.scenario, languages);
    let is_wordless = happening.text.is_none() && happening.speech.is_empty();
    let (stock_line, subject) = match (record.notice, &record.kind) {
        (Notice::Heard, _) => {
            (happening.agent, happening.args) = (None, Vec::new());
            happening.speech.iter_mut().for_each(|line| (line.speaker, line.name) = (None, None));
            ("heard", record.place)
        }
        (Notice::Leaving, _) => {
            happening.args.truncate(1);
            ("leaves", record.agent)
        }
        (Notice::Arriving, _) if is_wordless => ("arrives", record.agent),
        (_, &RecordKind::Asked(action))
            if is_wordless
                && (town.model[action].conversation.is_none()
                    || town.model[action].terms.is_remote)
                && record.to.is_some_and(|hearer| town.is_played(hearer)) =>
        {
            ("invites", record.agent)
        }
        _ => return happening,
    };
    let said = languages.phrase(&town.scenario, |narrator| {
        Some(as_sentence(&narrator.stock(stock_line, &[subject.into()])))
    });
    let (text, gloss) = said.map(|phrase| (phrase.text, phrase.gloss)).unzip();
    Happening { text, gloss: gloss.flatten(), media: Vec::new(), ..happening }
}
