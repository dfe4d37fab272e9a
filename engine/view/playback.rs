//! Moves the run along with the wall clock, and keeps what there is to show of its past.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use glam::Vec3;

use super::Listener;
use crate::api::{Beat, Directory, Doing, Id, Moment, Simulation};

/// Simulated seconds for each real one.
pub const SPEEDS: [f32; 5] = [1.0, 5.0, 20.0, 120.0, 900.0];
const STORY_LINES: usize = 2_000;
const SPANS_KEPT: usize = 60;
/// How many happenings a frame looks through for a notable one, and for how long that goes on.
const SEEKING_PACE: usize = 1_000;
const LONGEST_SEARCH: Duration = Duration::from_secs(2 * 24 * 3600);
const CHECKPOINT_GAP: Duration = Duration::from_secs(20 * 60);

#[derive(Clone)]
pub struct Line {
    pub time: Moment,
    /// With its colon, if the line is spoken.
    pub speaker: String,
    pub text: String,
    pub gloss: Option<String>,
    pub agent: Option<Id>,
    pub position: Option<Vec3>,
    pub is_notable: bool,
}

/// An action, from when until when.
#[derive(Clone)]
pub struct Span {
    pub doing: Doing,
    pub from: Moment,
    pub until: Option<Moment>,
}

/// Whose a happening was, and where.
pub struct Sighting {
    pub agent: Option<Id>,
    pub position: Option<Vec3>,
    is_notable: bool,
}

/// The run as it was before going back. It is kept until the run goes on from there.
struct Future {
    simulation: Simulation,
    story: VecDeque<Line>,
    gone_back_to: Moment,
}

/// Ends the spans of what an agent has stopped doing, and starts those of what it has begun.
fn update_spans(spans: &mut VecDeque<Span>, doings: Vec<Doing>, time: Moment) {
    // A span also ends where its action gains or loses an optional part.
    let is_same = |span: &Span, doing: &Doing| {
        span.until.is_none()
            && (span.doing.started, &span.doing.optional) == (doing.started, &doing.optional)
    };
    spans
        .iter_mut()
        .filter(|span| span.until.is_none() && !doings.iter().any(|own| is_same(span, own)))
        .for_each(|span| span.until = Some(time));
    for doing in doings {
        if !spans.iter().any(|span| is_same(span, &doing)) {
            spans.push_back(Span { doing, from: time, until: None });
        }
    }
    spans.drain(..spans.len().saturating_sub(SPANS_KEPT));
}

pub struct Playback {
    pub simulation: Simulation,
    pub story: VecDeque<Line>,
    pub lines_told: u64,
    pub spans: HashMap<Id, VecDeque<Span>>,
    pub trouble: Vec<String>,
    pub speed: f32,
    pub is_paused: bool,
    /// Until when it hurries on in search of something notable.
    pub seeking: Option<Moment>,
    pub end: Option<Moment>,
    listener: Option<Listener>,
    /// Simulated time that has not yet added up to a millisecond.
    owed: Duration,
    next_checkpoint: Moment,
    future: Option<Future>,
}

impl Playback {
    pub fn new(simulation: Simulation, listener: Option<Listener>) -> Self {
        Self {
            next_checkpoint: simulation.now() + CHECKPOINT_GAP,
            future: None,
            simulation,
            story: VecDeque::new(),
            lines_told: 0,
            spans: HashMap::new(),
            trouble: Vec::new(),
            speed: 1.0,
            is_paused: false,
            seeking: None,
            end: None,
            listener,
            owed: Duration::ZERO,
        }
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some_and(|end| self.simulation.now() >= end || self.simulation.is_halted())
    }

    /// Goes most of the way to a late start without putting it into words.
    pub fn hurry(&mut self, by: Duration) {
        if self.listener.is_none() && !by.is_zero() {
            self.simulation.skip_to(self.simulation.now() + by);
        }
    }

    fn next_beat(&mut self, end: Moment) -> Option<Sighting> {
        let Beat { happening, agent, speakers, position, is_notable, cast } =
            self.simulation.next_beat(self.end.map_or(end, |last| last.min(end)))?;
        self.listener.iter().for_each(|listen| listen(&happening));
        let time = happening.time;
        for (agent, doings) in cast {
            update_spans(self.spans.entry(agent).or_default(), doings, time);
        }
        let told = happening.text.map(|text| (String::new(), text, happening.gloss, agent));
        let spoken = happening.speech.into_iter().zip(speakers).map(|(own, agent)| {
            (
                own.name.map(|own| format!("{own}: ")).unwrap_or_default(),
                format!("“{}”", own.text),
                own.gloss,
                agent,
            )
        });
        for (speaker, text, gloss, agent) in told.into_iter().chain(spoken) {
            self.story.push_back(Line { time, speaker, text, gloss, agent, position, is_notable });
            self.lines_told += 1;
        }
        self.story.drain(..self.story.len().saturating_sub(STORY_LINES));
        Some(Sighting { agent, position, is_notable })
    }

    pub fn run_until(&mut self, end: Moment) {
        while self.next_beat(end).is_some() {}
        self.take_stock();
    }

    /// The furthest that the run has been.
    pub fn horizon(&self) -> Moment {
        self.future.as_ref().map_or(self.simulation.now(), |own| own.simulation.now())
    }

    /// Goes to another moment, and stops there. Gives the names that ids had before.
    pub fn travel(&mut self, to: Moment) -> Directory {
        let (directory, files) = (self.simulation.directory(), self.simulation.project().clone());
        let past = self.future.as_ref().map_or(&self.simulation, |own| &own.simulation).rewound(to);
        let left = std::mem::replace(&mut self.simulation, past);
        let (simulation, story) = match self.future.take() {
            Some(future) => (future.simulation, future.story),
            None => (left, self.story.clone()),
        };
        self.simulation.catch_up(&files);
        let now = self.simulation.now();
        self.story = story.iter().filter(|own| own.time < now).cloned().collect();
        for spans in self.spans.values_mut() {
            spans.retain(|own| own.from < now);
            spans.iter_mut().for_each(|own| own.until = own.until.filter(|&own| own < now));
        }
        self.future = Some(Future { simulation, story, gone_back_to: now });
        self.next_checkpoint = now + CHECKPOINT_GAP;
        (self.is_paused, self.seeking) = (true, None);
        self.trouble.clear();
        directory
    }

    pub fn rename(&mut self, heir: impl Fn(Id) -> Option<Id>) {
        let later = self.future.iter_mut().flat_map(|own| &mut own.story);
        self.story.iter_mut().chain(later).for_each(|own| own.agent = own.agent.and_then(&heir));
        self.spans =
            self.spans.drain().filter_map(|(agent, spans)| Some((heir(agent)?, spans))).collect();
    }

    fn take_stock(&mut self) {
        let now = self.simulation.now();
        self.future.take_if(|own| own.gone_back_to != now);
        if now >= self.next_checkpoint {
            self.simulation.checkpoint();
            self.next_checkpoint = now + CHECKPOINT_GAP;
        }
        for diagnostic in self.simulation.take_diagnostics() {
            crate::api::note(&format!("{diagnostic}\n"));
            self.trouble.push(diagnostic.message().to_owned());
        }
    }

    pub fn step(&mut self, by: Duration) {
        (self.is_paused, self.seeking) = (true, None);
        self.run_until(self.simulation.now() + by);
    }

    pub fn seek(&mut self) {
        self.seeking = Some(self.simulation.now() + LONGEST_SEARCH);
    }

    /// One frame's share of a search, which ends at something notable or at `limit`.
    fn search(&mut self, limit: Moment) -> Option<Sighting> {
        for _ in 0..SEEKING_PACE {
            let next = self.next_beat(limit);
            if next.as_ref().is_none_or(|own| own.is_notable) {
                (self.seeking, self.speed) = (None, SPEEDS[0]);
                return next;
            }
        }
        None
    }

    /// Gives who and where, if a search has just found something notable.
    pub fn advance(&mut self, real: Duration) -> Option<Sighting> {
        if let Some(limit) = self.seeking {
            let found = self.search(limit);
            self.take_stock();
            return found;
        }
        if !self.is_paused {
            let owed = self.owed + real.mul_f32(self.speed);
            let whole = Duration::from_millis(owed.as_millis() as u64);
            self.owed = owed - whole;
            self.run_until(self.simulation.now() + whole);
        }
        None
    }
}
