//! The places in a picture where the map is shown, for what is drawn on top of it.

use std::f32::consts::TAU;
use std::ops::Range;

use wayfare::{Footprint, Outline};

use super::frame::Frame;
use super::palette::{OBSTACLE, OBSTACLE_EDGE};
use super::shape::{Pixel, Shape, closed};

/// A position of the map's own, with 0 for a third coordinate that it lacks.
pub type Position = [f32; 3];

/// One view of the map.
pub struct Panel {
    pub frame: Frame,
    pub view: View,
    /// To the frame's units.
    pub project: Box<dyn Fn(Position) -> [f32; 2] + Send + Sync>,
}

pub enum View {
    /// Of a 2D map.
    Flat,
    /// From above, of the floors within a band of heights, whose lowest point is `floor`.
    Plan {
        band: Range<f32>,
        floor: f32,
    },
    Side,
}

impl Panel {
    pub fn pixel(&self, position: Position) -> Pixel {
        self.frame.pixel((self.project)(position))
    }

    /// Whether it shows anything between two heights.
    pub fn shows(&self, [bottom, top]: [f32; 2]) -> bool {
        if let View::Plan { band, .. } = &self.view {
            bottom < band.end && band.start <= top
        } else {
            true
        }
    }

    /// The side view shows the foot of each, and so none that goes through every storey.
    pub fn obstacles(&self, obstacles: &[Footprint<3>]) -> Vec<Shape> {
        let shown = obstacles.iter().filter(|obstacle| match (&self.view, obstacle.heights()) {
            (View::Plan { band, floor }, [bottom, top]) => bottom < band.end && *floor <= top,
            (View::Side, [bottom, _]) => bottom > -1e9,
            (View::Flat, _) => true,
        });
        let shapes = |obstacle: &Footprint<3>| {
            let lifted = |[x, y]: [f32; 2]| match self.view {
                View::Flat => [x, y, 0.0],
                _ => [x, obstacle.heights()[0], y],
            };
            let corners = corners(obstacle.outline()).into_iter();
            let polygon: Vec<_> = corners.map(|corner| self.pixel(lifted(corner))).collect();
            let edge = Shape::solid(vec![closed(polygon.clone())], OBSTACLE_EDGE, 1.5);
            [Shape::Fill { polygons: vec![polygon], colour: OBSTACLE }, edge]
        };
        shown.flat_map(shapes).collect()
    }
}

fn corners(outline: &Outline) -> Vec<[f32; 2]> {
    const SIDES: u8 = 40;
    match *outline {
        Outline::Polygon(ref corners) => corners.clone(),
        Outline::Circle { center: [x, y], radius } => {
            let turns =
                (0..SIDES).map(|side| libm::sincosf(TAU * f32::from(side) / f32::from(SIDES)));
            turns.map(|(sin, cos)| [x + radius * cos, y + radius * sin]).collect()
        }
    }
}
