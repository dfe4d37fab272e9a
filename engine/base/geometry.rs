//! Points and rectangles on the ground, in whole millimetres.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// Mirrored in the diagonal, or not.
    pub fn flipped(self, is_flipped: bool) -> Self {
        if is_flipped { Self::new(self.y, self.x) } else { self }
    }

    pub fn distance(self, other: Point) -> i64 {
        let dx = f64::from(self.x) - f64::from(other.x);
        let dy = f64::from(self.y) - f64::from(other.y);
        // Unlike `hypot`, a square root is rounded the same way on every machine.
        ((dx * dx + dy * dy).sqrt() + 0.5) as i64
    }

    /// The point `part / whole` of the way to `other`.
    #[inline]
    pub fn towards(self, other: Point, part: i64, whole: i64) -> Point {
        let mix = |from: i32, to: i32| {
            let span = i64::from(to) - i64::from(from);
            let wide = || (i128::from(span) * i128::from(part) / i128::from(whole.max(1))) as i64;
            let step = span.checked_mul(part).map_or_else(wide, |product| product / whole.max(1));
            i64::from(from).wrapping_add(step) as i32
        };
        Point::new(mix(self.x, other.x), mix(self.y, other.y))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn around(centre: Point, width: i32, depth: i32) -> Self {
        let min = Point::new(centre.x - width / 2, centre.y - depth / 2);
        Self { min, max: Point::new(min.x + width, min.y + depth) }
    }

    pub fn spanning(a: Point, b: Point) -> Self {
        Self { min: a, max: a }.union(Self { min: b, max: b })
    }

    pub fn flipped(self, is_flipped: bool) -> Self {
        Self { min: self.min.flipped(is_flipped), max: self.max.flipped(is_flipped) }
    }

    pub fn grown(self, margin: i64) -> Self {
        let shift =
            |at: i32, by: i64| (i64::from(at) + by).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        let corner = |point: Point, by: i64| Point::new(shift(point.x, by), shift(point.y, by));
        Self { min: corner(self.min, -margin), max: corner(self.max, margin) }
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 1, 2)
    }

    pub fn width(self) -> i32 {
        self.max.x - self.min.x
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// Its upper edges are not part of it.
    pub fn contains(self, point: Point) -> bool {
        (self.min.x..self.max.x).contains(&point.x) && (self.min.y..self.max.y).contains(&point.y)
    }

    pub fn overlaps(self, other: Rect) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.y < other.max.y
            && other.min.y < self.max.y
    }

    /// The point of this rectangle that is nearest to `point`.
    pub fn nearest(self, point: Point) -> Point {
        Point::new(point.x.clamp(self.min.x, self.max.x), point.y.clamp(self.min.y, self.max.y))
    }
}

/// The positions of some lines, in groups that are joined end to end. The longest group comes first.
pub fn pieces(lines: &[[Point; 2]]) -> Vec<Vec<usize>> {
    let mut touching: BTreeMap<Point, Vec<usize>> = BTreeMap::new();
    for (index, ends) in lines.iter().enumerate() {
        ends.iter().for_each(|&end| touching.entry(end).or_default().push(index));
    }
    let (mut is_seen, mut pieces) = (vec![false; lines.len()], Vec::new());
    for first in 0..lines.len() {
        let (mut piece, mut pending) = (Vec::new(), vec![first]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut is_seen[index], true) {
                piece.push(index);
                pending
                    .extend(lines[index].iter().filter_map(|end| touching.remove(end)).flatten());
            }
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces.sort_by_cached_key(|piece| {
        -piece.iter().map(|&index| lines[index][0].distance(lines[index][1])).sum::<i64>()
    });
    pieces
}
