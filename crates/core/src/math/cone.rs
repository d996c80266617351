//! The directions in which a set of vectors can lead.

use super::square::Square;

/// The cone of vectors that all advance in some direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cone {
    /// Its two bounding rays, primitive; equal when all the vectors are parallel.
    pub rays: [Square; 2],
}

impl Cone {
    /// `None` unless some direction has a positive product with every vector. No vectors give an arbitrary ray.
    pub fn spanned_by(vectors: &[Square]) -> Option<Self> {
        let mut rays = [vectors
            .first()
            .map_or(Square::new(0, 1), |first| first.primitive()); 2];
        for &vector in vectors {
            if rays[0].cross(vector) < 0 {
                rays[0] = vector.primitive();
            } else if rays[1].cross(vector) > 0 {
                rays[1] = vector.primitive();
            }
        }
        let cone = Self { rays };
        let advances = |&vector: &Square| vector != Square::default() && cone.contains(vector);
        ((rays[0] == rays[1] || rays[0].cross(rays[1]) > 0) && vectors.iter().all(advances))
            .then_some(cone)
    }

    /// Two independent directions in which no vector of the cone goes back.
    pub fn normals(self) -> [Square; 2] {
        let [first, last] = self.rays;
        [
            first.turned(),
            if first == last { first } else { -last.turned() },
        ]
    }

    /// The cone is where all of these have a product of 0 or more.
    pub fn walls(self) -> [Square; 3] {
        let [a, b] = self.normals();
        [a, b, -self.rays[1].turned()]
    }

    pub fn contains(self, vector: Square) -> bool {
        self.walls().iter().all(|wall| wall.dot(vector) >= 0)
    }

    /// A short primitive direction in which every vector of the cone advances.
    pub fn forward(self) -> Square {
        let [a, b] = self.normals();
        let small = (-2..=2).flat_map(|row| (-2..=2).map(move |col| Square::new(row, col)));
        small
            .chain([a + b])
            .map(Square::primitive)
            .filter(|direction| self.rays.iter().all(|&ray| direction.dot(ray) > 0))
            .min_by_key(|direction| direction.row.abs() + direction.col.abs())
            .unwrap_or(a + b)
    }
}

/// Directions that bound how far some steps can carry a piece, each with the most that one step gains in it.
pub fn speed_limits(steps: &[Square]) -> Vec<(Square, i128)> {
    let mut directions = vec![
        Square::new(1, 0),
        Square::new(-1, 0),
        Square::new(0, 1),
        Square::new(0, -1),
    ];
    let corners = hull(steps.iter().map(|step| [step.row, step.col, 1]).collect());
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        if from != to {
            let side = Square::new(to[0] - from[0], to[1] - from[1]);
            directions.push(-side.turned().primitive());
        }
    }
    directions.sort_unstable();
    directions.dedup();
    directions
        .into_iter()
        .map(|d| (d, steps.iter().map(|&step| d.dot(step)).max().unwrap_or(0)))
        .collect()
}

/// Rows, columns and time: a way through space and time, or the normal of a plane there.
pub type Vector = [i128; 3];

pub fn dot(a: Vector, b: Vector) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn cross(a: Vector, b: Vector) -> Vector {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

/// The ways whose velocities are the corners of the convex hull of all, in order round it, by
/// Andrew's monotone chain. Every way must take time.
pub fn hull(mut ways: Vec<Vector>) -> Vec<Vector> {
    let by_velocity =
        |a: &Vector, b: &Vector| (a[0] * b[2], a[1] * b[2]).cmp(&(b[0] * a[2], b[1] * a[2]));
    ways.sort_by(by_velocity);
    ways.dedup_by(|a, b| by_velocity(a, b).is_eq());
    if ways.len() < 2 {
        return ways;
    }
    let mut corners = Vec::new();
    for _ in 0..2 {
        let mut half: Vec<Vector> = Vec::new();
        for &way in &ways {
            while matches!(half[..], [.., a, b] if dot(cross(a, b), way) <= 0) {
                half.pop();
            }
            half.push(way);
        }
        // The last corner of one half is the first of the other.
        half.pop();
        corners.append(&mut half);
        ways.reverse();
    }
    corners
}
