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
    let reasons = explanation.reasons.iter().map(|reason| {
        let time = reason.time.map(|time| time.millis());
        let at = reason.location();
        json!({
            "depth": reason.depth,
            "topic": reason.topic,
            "time": time,
            "text": reason.text,
            "path": at.map(|at| at.0),
            "line": at.map(|at| at.1),
            "column": at.map(|at| at.2),
        })
    });
    json!({
        "time": explanation.time.millis(),
        "agent": explanation.agent,
        "summary": explanation.summary,
        "reasons": reasons.collect::<Vec<_>>(),
    })
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let at = diagnostic.location();
    json!({
        "severity": if diagnostic.severity() == Severity::Error { "error" } else { "warning" },
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "hint": diagnostic.hint(),
        "path": at.map(|at| at.0),
        "line": at.map(|at| at.1),
        "column": at.map(|at| at.2),
    })
}

pub fn queue(queue: &[Entry]) -> Value {
    let step = |step: &PlannedStep| json!({ "name": step.name, "args": step.args });
    let entry = |entry: &Entry| {
        json!({
            "name": entry.name,
            "args": entry.args,
            "asker": entry.asker,
            "reflex": entry.is_reflex,
            "state": entry.state.as_str(),
            "retry_at": entry.retry_at.map(|time| time.millis()),
            "priority": entry.priority,
            "events": entry.events,
            "actions": entry.actions.iter().map(step).collect::<Value>(),
            "motions": entry.motions.iter().map(|motion| json!({ "name": motion.name, "parts": motion.parts })).collect::<Value>(),
        })
    };
    queue.iter().map(entry).collect()
}

pub fn beliefs(beliefs: &[Belief]) -> Value {
    let belief = |belief: &Belief| {
        let (source, teller) = match &belief.source {
            Source::Told(teller) => ("told".to_owned(), Some(teller)),
            other => (other.to_string(), None),
        };
        json!({ "fact": belief.fact, "observed": belief.observed.millis(), "source": source, "teller": teller, "true": belief.is_true })
    };
    beliefs.iter().map(belief).collect()
}

fn speech(lines: &[Speech]) -> Value {
    let line = |line: &Speech| json!({ "speaker": line.speaker, "name": line.name, "text": line.text, "gloss": line.gloss });
    lines.iter().map(line).collect()
}

pub fn phrase(phrase: &Phrase) -> Value {
    json!({ "text": phrase.text, "gloss": phrase.gloss })
}

pub fn diagnostics(all: &[Diagnostic]) -> Value {
    all.iter().map(diagnostic).collect()
}

pub fn answer(answer: Answer) -> Value {
    match answer {
        Answer::Number(number) => number.into(),
        Answer::Truth(truth) => truth.into(),
        Answer::Name(name) => name.into(),
        Answer::Nothing => Value::Null,
    }
}

pub fn prompt(prompt: &Prompt) -> Value {
    let choice = |choice: &Choice| json!({ "id": choice.id, "text": choice.text, "gloss": choice.gloss, "speech": speech(&choice.speech) });
    let phrases = |all: &[Phrase]| all.iter().map(phrase).collect::<Value>();
    json!({
        "place": phrase(&prompt.place),
        "company": phrases(&prompt.company),
        "carried": phrases(&prompt.carried),
        "status": phrases(&prompt.status),
        "wishes": phrases(&prompt.wishes),
        "choices": prompt.choices.iter().map(choice).collect::<Value>(),
    })
}

pub fn debrief(debrief: &Debrief) -> Value {
    let objective =
        |objective: &Objective| json!({ "says": phrase(&objective.says), "met": objective.is_met });
    let met = |met: &PhraseMet| json!({ "text": met.phrase.text, "gloss": met.phrase.gloss, "spoken": met.is_spoken });
    let conduct = |conduct: &Conduct| {
        json!({
            "time": conduct.time.millis(),
            "norm": conduct.norm,
            "kept": conduct.is_kept,
            "breach": conduct.breach.as_ref().map(phrase),
            "explanation": conduct.explanation.as_ref().map(phrase),
            "source": conduct.source,
            "offended": conduct.offended,
        })
    };
    json!({
        "objectives": debrief.objectives.iter().map(objective).collect::<Value>(),
        "conduct": debrief.conduct.iter().map(conduct).collect::<Value>(),
        "phrases": debrief.phrases.iter().map(met).collect::<Value>(),
        "flashcards": debrief.flashcards(),
    })
}

/// To the nearest ten-thousandth, or a float's binary noise would double the length.
fn numbers<const N: usize>(all: [f32; N]) -> Value {
    all.iter().map(|&number| (f64::from(number) * 1e4).round() / 1e4).collect()
}

pub fn pose(pose: &Pose) -> Value {
    let joint = |joint: &Joint| json!({ "name": joint.name, "position": numbers(joint.position), "rotation": numbers(joint.rotation) });
    json!({ "position": numbers(pose.position), "joints": pose.joints.iter().map(joint).collect::<Value>() })
}

pub fn frame(frame: &Frame) -> Value {
    let figure = |figure: &Figure| json!({ "id": figure.id, "name": figure.name, "position": numbers(figure.position), "walking": figure.is_walking, "action": figure.action });
    let missile =
        |missile: &Missile| json!({ "id": missile.id, "position": numbers(missile.position) });
    json!({
        "time": frame.time.millis(),
        "figures": frame.figures.iter().map(figure).collect::<Value>(),
        "missiles": frame.missiles.iter().map(missile).collect::<Value>(),
    })
}

pub fn map(map: &Map) -> Value {
    let plot = |plot: &Plot| {
        let kind = match plot.kind {
            PlotKind::District => "district",
            PlotKind::Building => "building",
            PlotKind::Room => "room",
            PlotKind::Open => "open",
        };
        json!({ "id": plot.id, "name": plot.name, "type": kind, "affords": plot.affords, "min": numbers(plot.min), "max": numbers(plot.max) })
    };
    let opening = |opening: &Opening| json!({ "ends": opening.ends.map(numbers), "window": opening.is_window });
    json!({
        "streets": map.streets.iter().map(|ends| json!(ends.map(numbers))).collect::<Value>(),
        "paths": map.paths.iter().map(|ends| json!(ends.map(numbers))).collect::<Value>(),
        "plots": map.plots.iter().map(plot).collect::<Value>(),
        "openings": map.openings.iter().map(opening).collect::<Value>(),
    })
}
