//! Floor plans made of rectangles, and every kind of map that can be made from one.

use wayfare::navmesh::{Level, NavMesh};

/// The least and the greatest x and y.
pub type Rectangle = [f32; 4];

#[derive(Clone, Debug)]
pub struct Floor {
    pub bounds: Rectangle,
    pub walls: Vec<Rectangle>,
    /// How the plan lies in the world.
    pub angle: f32,
    pub scale: f32,
}

pub fn corners([left, low, right, high]: Rectangle) -> [[f32; 2]; 4] {
    [[left, low], [right, low], [right, high], [left, high]]
}

pub fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    libm::hypotf(a[0] - b[0], a[1] - b[1])
}

/// How far a point is outside a rectangle; negative inside.
pub fn outside([left, low, right, high]: Rectangle, [x, y]: [f32; 2]) -> f32 {
    let [dx, dy] = [(left - x).max(x - right), (low - y).max(y - high)];
    libm::hypotf(dx.max(0.0), dy.max(0.0)) + dx.max(dy).min(0.0)
}

impl Floor {
    pub fn new(bounds: Rectangle, walls: &[Rectangle]) -> Self {
        Self { bounds, walls: walls.to_vec(), angle: 0.0, scale: 1.0 }
    }

    /// A hall that is parted by a wall at x = 0, with a way through at y = 0.
    pub fn parted(width: f32, thickness: f32) -> Self {
        let [x, y] = [thickness / 2.0, width / 2.0];
        Self::new([-50.0, -20.0, 50.0, 20.0], &[[-x, -20.0, x, -y], [-x, y, x, 20.0]])
    }

    pub fn to_world(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = libm::sincosf(self.angle);
        [(x * cos - y * sin) * self.scale, (x * sin + y * cos) * self.scale]
    }

    pub fn to_plan(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = libm::sincosf(self.angle);
        [(x * cos + y * sin) / self.scale, (y * cos - x * sin) / self.scale]
    }

    /// The distance from a point of the plan to the nearest wall.
    pub fn clearance(&self, point: [f32; 2]) -> f32 {
        let walls = self.walls.iter().map(|&wall| outside(wall, point));
        walls.fold(-outside(self.bounds, point), f32::min)
    }

    pub fn outline(&self, rectangle: Rectangle) -> Vec<[f32; 2]> {
        corners(rectangle).map(|corner| self.to_world(corner)).to_vec()
    }

    pub fn level(&self) -> Level {
        // Rounding must leave no crack between a turned wall and the edge of the floor.
        let past = |wall: &Rectangle| {
            std::array::from_fn(|side| match wall[side] == self.bounds[side] {
                true => wall[side] + if side < 2 { -1.0 } else { 1.0 },
                false => wall[side],
            })
        };
        let obstacles = self.walls.iter().map(|wall| self.outline(past(wall))).collect();
        Level { walkable: vec![self.outline(self.bounds)], obstacles, ..Level::default() }
    }

    pub fn navmesh(&self, radii: &[f32]) -> NavMesh<2> {
        let radii: Vec<f32> = radii.iter().map(|radius| radius * self.scale).collect();
        NavMesh::from_level(&self.level(), &radii).unwrap()
    }
}
