//! Moves the run along with the wall clock, and keeps its recent story and actions to show.

use std::collections::VecDeque;
use std::time::Duration;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::Listener;
use crate::api::{Beat, Diagnostic, Directory, Doing, Id, Moment, Mood, Simulation, Speech};

/// Simulated seconds for each real one.
pub const SPEEDS: [f32; 5] = [1.0, 5.0, 20.0, 120.0, 900.0];
const MAX_STORY_LINES: usize = 2_000;
/// In real seconds, for a line or a mood.
const SECONDS_ON_SHOW: f32 = 4.5;
const MAX_SPANS: usize = 60;
/// A search for a notable happening looks through this many in each frame.
const SEARCHED_PER_FRAME: usize = 1_000;
/// In simulated time.
const LONGEST_SEARCH: Duration = Duration::from_secs(2 * 24 * 3600);
const CHECKPOINT_GAP: Duration = Duration::from_secs(20 * 60);

#[derive(Clone)]
pub struct Line {
    happening: u64,
    pub time: Moment,
    /// If it is spoken, `text` is its words in quotation marks.
    pub speech: Option<Speech>,
    pub text: String,
    pub gloss: Option<String>,
    pub media: Vec<String>,
    pub agent: Option<Id>,
    /// The agents that its happening names.
    pub involved: Vec<Id>,
    pub position: Option<Vec3>,
    pub is_notable: bool,
}

impl Line {
    pub fn is_spoken(&self) -> bool {
        self.speech.is_some()
    }
}

/// An action, with when it began and when it ended.
#[derive(Clone)]
pub struct Span {
    pub doing: Doing,
    pub from: Moment,
    pub until: Option<Moment>,
}

/// A happening's agent and position, for the camera to go to.
pub struct HappeningSite {
    pub agent: Option<Id>,
    pub position: Option<Vec3>,
    is_notable: bool,
}

/// The run as it was before a rewind. The user can jump forward in it until time moves on again.
struct BeforeRewind {
    simulation: Simulation,
    story: VecDeque<Line>,
    rewound_to: Moment,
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
        .filter(|span| span.until.is_none() && !doings.iter().any(|doing| is_same(span, doing)))
        .for_each(|span| span.until = Some(time));
    for doing in doings {
        if !spans.iter().any(|span| is_same(span, &doing)) {
            spans.push_back(Span { doing, from: time, until: None });
        }
    }
    spans.drain(..spans.len().saturating_sub(MAX_SPANS));
}

pub struct Playback {
    pub simulation: Simulation,
    pub story: VecDeque<Line>,
    pub lines_told: u64,
    /// What faces have lately shown, in order.
    moods: VecDeque<(Moment, Id, Mood)>,
    pub spans: FxHashMap<Id, VecDeque<Span>>,
    pub errors: Vec<String>,
    /// What has gone wrong in the run itself. Each one's message is among the errors too.
    pub faults: Vec<Diagnostic>,
    pub speed: f32,
    pub is_paused: bool,
    /// During a search for something notable, the moment at which it gives up.
    pub search_until: Option<Moment>,
    pub end: Option<Moment>,
    listener: Option<Listener>,
    /// Simulated time that has not yet added up to a millisecond.
    leftover: Duration,
    next_checkpoint: Moment,
    before_rewind: Option<BeforeRewind>,
}

impl Playback {
    pub fn new(simulation: Simulation, listener: Option<Listener>) -> Self {
        Self {
            next_checkpoint: simulation.now() + CHECKPOINT_GAP,
            before_rewind: None,
            simulation,
            story: VecDeque::new(),
            lines_told: 0,
            moods: VecDeque::new(),
            spans: FxHashMap::default(),
            errors: Vec::new(),
            faults: Vec::new(),
            speed: 1.0,
            is_paused: false,
            search_until: None,
            end: None,
            listener,
            leftover: Duration::ZERO,
        }
    }

    /// Whether something that happened then should still be on show.
    fn is_recent(&self, time: Moment) -> bool {
        let age = self.simulation.now().millis() - time.millis();
        (0..=(1000.0 * SECONDS_ON_SHOW * self.speed.max(1.0)) as i64).contains(&age)
    }

    /// The latest first.
    pub fn recent_lines(&self) -> impl Iterator<Item = &Line> + Clone {
        self.story.iter().rev().take_while(|line| self.is_recent(line.time))
    }

    /// The latest last.
    pub fn recent_moods(&self) -> Vec<(Id, Mood)> {
        let count = self.moods.iter().rev().take_while(|(time, ..)| self.is_recent(*time)).count();
        self.moods
            .range(self.moods.len() - count..)
            .map(|&(_, agent, mood)| (agent, mood))
            .collect()
    }

    pub fn is_over(&self) -> bool {
        self.end.is_some_and(|end| self.simulation.now() >= end || self.simulation.is_halted())
    }

    /// Skips ahead without narrating, unless a listener needs every happening.
    pub fn skip(&mut self, by: Duration) {
        if self.listener.is_none() && !by.is_zero() {
            self.simulation.skip_to(self.simulation.now() + by);
        }
    }

    fn next_beat(&mut self, end: Moment) -> Option<HappeningSite> {
        let Beat { happening, agent, involved, moods, speakers, position, is_notable, cast } =
            self.simulation.next_beat(self.end.map_or(end, |last| last.min(end)))?;
        self.listener.iter().for_each(|listen| listen(&happening));
        let time = happening.time;
        for (agent, doings) in cast {
            update_spans(self.spans.entry(agent).or_default(), doings, time);
        }
        let told = happening.text.map(|text| (text, happening.gloss, happening.media, agent, None));
        self.moods.extend(moods.into_iter().map(|(agent, mood)| (time, agent, mood)));
        self.moods.drain(..self.moods.len().saturating_sub(MAX_STORY_LINES));
        let spoken = happening.speech.into_iter().zip(speakers).map(|(speech, agent)| {
            let text = self.simulation.quoted(&speech);
            (text, speech.gloss.clone(), speech.media.clone(), agent, Some(speech))
        });
        for (text, gloss, media, agent, speech) in told.into_iter().chain(spoken) {
            let involved = involved.clone();
            self.story.push_back(Line {
                happening: happening.id,
                time,
                speech,
                text,
                gloss,
                media,
                agent,
                involved,
                position,
                is_notable,
            });
            self.lines_told += 1;
        }
        self.story.drain(..self.story.len().saturating_sub(MAX_STORY_LINES));
        Some(HappeningSite { agent, position, is_notable })
    }

    pub fn run_until(&mut self, end: Moment) {
        while self.next_beat(end).is_some() {}
        self.finish_running();
    }

    /// The latest moment that the run has reached, counting what a rewind has undone.
    pub fn furthest_moment(&self) -> Moment {
        self.before_rewind.as_ref().map_or(self.simulation.now(), |kept| kept.simulation.now())
    }

    /// Goes to another moment and pauses. Returns the names that ids had before the jump.
    pub fn jump_to(&mut self, to: Moment) -> Directory {
        let (directory, files) = (self.simulation.directory(), self.simulation.project().clone());
        let past = self
            .before_rewind
            .as_ref()
            .map_or(&self.simulation, |kept| &kept.simulation)
            .rewound(to);
        let replaced = std::mem::replace(&mut self.simulation, past);
        let (simulation, story) = match self.before_rewind.take() {
            Some(kept) => (kept.simulation, kept.story),
            None => (replaced, self.story.clone()),
        };
        self.simulation.catch_up(&files);
        let now = self.simulation.now();
        self.story = story.iter().filter(|line| line.time < now).cloned().collect();
        for spans in self.spans.values_mut() {
            spans.retain(|span| span.from < now);
            spans.iter_mut().for_each(|span| span.until = span.until.filter(|&until| until < now));
        }
        self.before_rewind = Some(BeforeRewind { simulation, story, rewound_to: now });
        self.next_checkpoint = now + CHECKPOINT_GAP;
        (self.is_paused, self.search_until) = (true, None);
        self.errors.clear();
        directory
    }

    /// Goes on with another run, from an earlier moment of this one.
    pub fn go_back_to(&mut self, earlier: Simulation) {
        let (listener, speed, (last, _)) = (self.listener.take(), self.speed, earlier.progress());
        // Not by time: what the first try chose was said at that same instant.
        let story = self.story.iter().filter(|line| line.happening <= last).cloned().collect();
        *self = Self { story, speed, lines_told: self.lines_told, ..Self::new(earlier, listener) };
    }

    pub fn replace_ids(&mut self, new_id: impl Fn(Id) -> Option<Id>) {
        let later = self.before_rewind.iter_mut().flat_map(|kept| &mut kept.story);
        for line in self.story.iter_mut().chain(later) {
            line.agent = line.agent.and_then(&new_id);
            line.involved = line.involved.iter().copied().filter_map(&new_id).collect();
        }
        self.moods.clear();
        self.spans =
            self.spans.drain().filter_map(|(agent, spans)| Some((new_id(agent)?, spans))).collect();
    }

    /// Forgets what a rewind undid once time has moved on, makes any checkpoint that is due, and
    /// reports new errors.
    fn finish_running(&mut self) {
        let now = self.simulation.now();
        self.before_rewind.take_if(|kept| kept.rewound_to != now);
        if now >= self.next_checkpoint {
            self.simulation.checkpoint();
            self.next_checkpoint = now + CHECKPOINT_GAP;
        }
        for diagnostic in self.simulation.take_diagnostics() {
            crate::api::note(&format!("{diagnostic}\n"));
            self.errors.push(diagnostic.message().to_owned());
            self.faults.push(diagnostic);
        }
    }

    pub fn step(&mut self, by: Duration) {
        (self.is_paused, self.search_until) = (true, None);
        self.run_until(self.simulation.now() + by);
    }

    pub fn start_search(&mut self) {
        self.search_until = Some(self.simulation.now() + LONGEST_SEARCH);
    }

    /// One frame's share of a search, which ends at something notable or at `limit`.
    fn search(&mut self, limit: Moment) -> Option<HappeningSite> {
        for _ in 0..SEARCHED_PER_FRAME {
            let next = self.next_beat(limit);
            if next.as_ref().is_none_or(|found| found.is_notable) {
                (self.search_until, self.speed) = (None, SPEEDS[0]);
                return next;
            }
        }
        None
    }

    /// Moves the run on by one frame. Returns what a search has just found, if anything.
    pub fn advance(&mut self, real_time: Duration) -> Option<HappeningSite> {
        if let Some(limit) = self.search_until {
            let found = self.search(limit);
            self.finish_running();
            return found;
        }
        if !self.is_paused {
            let due = self.leftover + real_time.mul_f32(self.speed);
            let whole = Duration::from_millis(due.as_millis() as u64);
            self.leftover = due - whole;
            self.run_until(self.simulation.now() + whole);
        }
        None
    }
}
