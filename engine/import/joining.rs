//! Chooses the pavements, crossings and ways over squares without which streets would be cut off
//! from each other, or joined only by a long way round.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashMap;

use crate::base::{Point, pieces};

/// In millimetres. A link is not needed if the streets give a way of twice its length and this.
const DETOUR: i64 = 40_000;
/// The map is widened to join a piece of this length, or with a tenth of all the streets.
const WORTH_WIDENING: i64 = 300_000;

#[derive(Clone, Copy)]
pub struct Link {
    pub ends: [Point; 2],
    pub is_off_the_map: bool,
}

/// By point: each neighbour, and the position of the line that leads there.
#[derive(Default)]
struct Graph(FxHashMap<Point, Vec<(Point, usize)>>);

/// How a search has come to a point.
#[derive(Clone, Copy)]
struct Arrival {
    distance: i64,
    start: Point,
    /// The point before, and the line from there.
    step: Option<(Point, usize)>,
}

impl Graph {
    fn add(&mut self, [from, to]: [Point; 2], line: usize) {
        self.0.entry(from).or_default().push((to, line));
        self.0.entry(to).or_default().push((from, line));
    }

    /// The shortest way to each point from the nearest of `starts`, up to some length, or until it
    /// has come to `goal`.
    fn spread(
        &self,
        starts: impl Iterator<Item = Point>,
        limit: i64,
        goal: Option<Point>,
    ) -> FxHashMap<Point, Arrival> {
        let mut queue: BinaryHeap<_> =
            starts.map(|start| Reverse((0, start, start, None))).collect();
        let mut reached = FxHashMap::default();
        while let Some(Reverse((distance, point, start, step))) = queue.pop() {
            if distance > limit || reached.contains_key(&point) {
                continue;
            }
            reached.insert(point, Arrival { distance, start, step });
            if Some(point) == goal {
                break;
            }
            for &(next, line) in self.0.get(&point).into_iter().flatten() {
                queue.push(Reverse((
                    distance + point.distance(next),
                    next,
                    start,
                    Some((point, line)),
                )));
            }
        }
        reached
    }
}

/// Which streets are joined so far.
struct Pieces {
    of_point: FxHashMap<Point, usize>,
    /// By piece: the one that it has been joined to, or itself, and its length.
    parents: Vec<(usize, i64)>,
}

impl Pieces {
    fn new(streets: &[[Point; 2]]) -> Self {
        let mut all = Self { of_point: FxHashMap::default(), parents: Vec::new() };
        for (index, piece) in pieces(streets).into_iter().enumerate() {
            let lines = piece.iter().map(|&line| streets[line]);
            all.of_point.extend(lines.clone().flatten().map(|point| (point, index)));
            all.parents.push((index, lines.map(|[from, to]| from.distance(to)).sum()));
        }
        all
    }

    /// The length of a point's piece, and that piece.
    fn at(&self, point: Point) -> (i64, usize) {
        let mut piece = self.of_point[&point];
        while self.parents[piece].0 != piece {
            piece = self.parents[piece].0;
        }
        (self.parents[piece].1, piece)
    }

    fn join(&mut self, (length, shorter): (i64, usize), (_, longer): (i64, usize)) {
        self.parents[shorter].0 = longer;
        self.parents[longer].1 += length;
    }
}

/// The positions of the links that are needed.
pub fn needed_links(streets: &[[Point; 2]], links: &[Link]) -> BTreeSet<usize> {
    let (mut kept, mut spare, mut pieces) =
        (Graph::default(), Graph::default(), Pieces::new(streets));
    streets.iter().for_each(|&ends| kept.add(ends, 0));
    links.iter().enumerate().for_each(|(index, link)| spare.add(link.ends, index));
    let contacts = spare.0.keys().copied().filter(|point| kept.0.contains_key(point));
    let nearest = spare.spread(contacts, i64::MAX, None);
    // A link whose ends are nearest to different points of the streets is on a way between those.
    let way_through = |(index, link): (usize, &Link)| {
        let [from, to] = [nearest.get(&link.ends[0])?, nearest.get(&link.ends[1])?];
        let length = from.distance + link.ends[0].distance(link.ends[1]) + to.distance;
        (from.start != to.start).then_some((length, index, [from.start, to.start]))
    };
    let mut ways: Vec<_> = links.iter().enumerate().filter_map(way_through).collect();
    ways.sort_unstable();
    let total: i64 = pieces.parents.iter().map(|&(_, length)| length).sum();
    let mut needed = BTreeSet::new();
    for (length, index, [from, to]) in ways {
        let steps_back =
            |end| std::iter::successors(nearest[&end].step, |(point, _)| nearest[point].step);
        let way: Vec<usize> = links[index]
            .ends
            .into_iter()
            .flat_map(steps_back)
            .map(|(_, line)| line)
            .chain([index])
            .collect();
        let mut sides = [from, to].map(|end| pieces.at(end));
        sides.sort_unstable();
        let [shorter, longer] = sides;
        let is_needed =
            match (shorter != longer, way.iter().any(|&line| links[line].is_off_the_map)) {
                (true, false) => true,
                (true, true) => shorter.0 >= WORTH_WIDENING.min(total / 10),
                (false, false) => !kept
                    .spread([from].into_iter(), 2 * length + DETOUR, Some(to))
                    .contains_key(&to),
                (false, true) => false,
            };
        if is_needed {
            way.into_iter()
                .filter(|&line| needed.insert(line))
                .for_each(|line| kept.add(links[line].ends, 0));
            if shorter != longer {
                pieces.join(shorter, longer);
            }
        }
    }
    needed
}
