//! The public types as JSON, which is the same from `serve` and from each command's `--json`.

use serde_json::{Value, json};

use crate::api::*;

pub fn happening(happening: &Happening) -> Value {
    json!({
        "id": happening.id,
        "time": happening.time.millis(),
        "type": happening.kind.as_str(),
        "name": happening.name,
        "agent": happening.agent,
        "to": happening.to,
        "args": happening.args,
        "parts": happening.parts,
        "place": happening.place,
        "causes": happening.causes,
        "text": happening.text,
        "gloss": happening.gloss,
        "speech": speech(&happening.speech),
    })
}

pub fn explanation(explanation: &Explanation) -> Value {
    let reasons = explanation.reasons.iter().map(|own| {
        let time = own.time.map(|own| own.millis());
        let at = own.location();
        json!({
            "depth": own.depth,
            "topic": own.topic,
            "time": time,
            "text": own.text,
            "path": at.map(|own| own.0),
            "line": at.map(|own| own.1),
            "column": at.map(|own| own.2),
        })
    });
    json!({
        "time": explanation.time.millis(),
        "agent": explanation.agent,
        "summary": explanation.summary,
        "reasons": reasons.collect::<Vec<_>>(),
    })
}

pub fn diagnostic(own: &Diagnostic) -> Value {
    let at = own.location();
    json!({
        "severity": if own.severity() == Severity::Error { "error" } else { "warning" },
        "code": own.code(),
        "message": own.message(),
        "hint": own.hint(),
        "path": at.map(|own| own.0),
        "line": at.map(|own| own.1),
        "column": at.map(|own| own.2),
    })
}

pub fn queue(queue: &[Entry]) -> Value {
    let step = |own: &PlannedStep| json!({ "name": own.name, "args": own.args });
    let entry = |own: &Entry| {
        json!({
            "name": own.name,
            "args": own.args,
            "asker": own.asker,
            "reflex": own.is_reflex,
            "state": own.state.as_str(),
            "retry_at": own.retry_at.map(|time| time.millis()),
            "priority": own.priority,
            "events": own.events,
            "actions": own.actions.iter().map(step).collect::<Value>(),
            "motions": own.motions.iter().map(|own| json!({ "name": own.name, "parts": own.parts })).collect::<Value>(),
        })
    };
    queue.iter().map(entry).collect()
}

pub fn beliefs(beliefs: &[Belief]) -> Value {
    let belief = |own: &Belief| {
        let (source, teller) = match &own.source {
            Source::Told(teller) => ("told".to_owned(), Some(teller)),
            other => (other.to_string(), None),
        };
        json!({ "fact": own.fact, "observed": own.observed.millis(), "source": source, "teller": teller, "true": own.is_true })
    };
    beliefs.iter().map(belief).collect()
}

fn speech(lines: &[Speech]) -> Value {
    let line = |own: &Speech| json!({ "speaker": own.speaker, "name": own.name, "text": own.text, "gloss": own.gloss });
    lines.iter().map(line).collect()
}

pub fn phrase(own: &Phrase) -> Value {
    json!({ "text": own.text, "gloss": own.gloss })
}

pub fn diagnostics(all: &[Diagnostic]) -> Value {
    all.iter().map(diagnostic).collect()
}

pub fn answer(answer: Answer) -> Value {
    match answer {
        Answer::Number(own) => own.into(),
        Answer::Truth(own) => own.into(),
        Answer::Name(own) => own.into(),
        Answer::Nothing => Value::Null,
    }
}

pub fn prompt(own: &Prompt) -> Value {
    let choice = |own: &Choice| json!({ "id": own.id, "text": own.text, "gloss": own.gloss, "speech": speech(&own.speech) });
    let phrases = |all: &[Phrase]| all.iter().map(phrase).collect::<Value>();
    json!({
        "place": phrase(&own.place),
        "company": phrases(&own.company),
        "carried": phrases(&own.carried),
        "status": phrases(&own.status),
        "wishes": phrases(&own.wishes),
        "choices": own.choices.iter().map(choice).collect::<Value>(),
    })
}

pub fn debrief(own: &Debrief) -> Value {
    let objective = |own: &Objective| json!({ "says": phrase(&own.says), "met": own.is_met });
    let met = |own: &PhraseMet| json!({ "text": own.phrase.text, "gloss": own.phrase.gloss, "spoken": own.is_spoken });
    let conduct = |own: &Conduct| {
        json!({
            "time": own.time.millis(),
            "norm": own.norm,
            "kept": own.is_kept,
            "breach": own.breach.as_ref().map(phrase),
            "explanation": own.explanation.as_ref().map(phrase),
            "source": own.source,
            "offended": own.offended,
        })
    };
    json!({
        "objectives": own.objectives.iter().map(objective).collect::<Value>(),
        "conduct": own.conduct.iter().map(conduct).collect::<Value>(),
        "phrases": own.phrases.iter().map(met).collect::<Value>(),
        "flashcards": own.flashcards(),
    })
}

/// To the nearest ten-thousandth, or a float's binary noise would double the length.
fn numbers<const N: usize>(all: [f32; N]) -> Value {
    all.iter().map(|&own| (f64::from(own) * 1e4).round() / 1e4).collect()
}

pub fn pose(own: &Pose) -> Value {
    let joint = |own: &Joint| json!({ "name": own.name, "position": numbers(own.position), "rotation": numbers(own.rotation) });
    json!({ "position": numbers(own.position), "joints": own.joints.iter().map(joint).collect::<Value>() })
}

pub fn frame(own: &Frame) -> Value {
    let figure = |own: &Figure| json!({ "id": own.id, "name": own.name, "position": numbers(own.position), "walking": own.is_walking, "action": own.action });
    let missile = |own: &Missile| json!({ "id": own.id, "position": numbers(own.position) });
    json!({
        "time": own.time.millis(),
        "figures": own.figures.iter().map(figure).collect::<Value>(),
        "missiles": own.missiles.iter().map(missile).collect::<Value>(),
    })
}

pub fn map(own: &Map) -> Value {
    let plot = |own: &Plot| {
        let kind = match own.kind {
            PlotKind::District => "district",
            PlotKind::Building => "building",
            PlotKind::Room => "room",
            PlotKind::Open => "open",
        };
        json!({ "id": own.id, "name": own.name, "type": kind, "affords": own.affords, "min": numbers(own.min), "max": numbers(own.max) })
    };
    let opening = |own: &Opening| json!({ "ends": own.ends.map(numbers), "window": own.is_window });
    json!({
        "streets": own.streets.iter().map(|own| json!(own.map(numbers))).collect::<Value>(),
        "paths": own.paths.iter().map(|own| json!(own.map(numbers))).collect::<Value>(),
        "plots": own.plots.iter().map(plot).collect::<Value>(),
        "openings": own.openings.iter().map(opening).collect::<Value>(),
    })
}
