//! Waypoints and their links, drawn over any map.

use std::collections::BTreeMap;

use super::legend::Key;
use super::mesh::Arrow;
use super::palette::{Colour, FAINT_INK, INK, PAPER, STOPS};
use super::shape::{LETTER, Pixel, Shape, arrows};

/// Beyond this many waypoints, their names would hide each other.
const MOST_NAMED: usize = 60;

/// Positions are the map's own, with 0 for a third coordinate that it lacks.
pub struct Network {
    pub stops: Vec<Stop>,
    pub links: Vec<Arrow>,
}

/// A waypoint.
pub struct Stop {
    pub position: [f32; 3],
    pub name: Option<String>,
    /// Counted from the largest; `None` if the waypoint is disabled.
    pub island: Option<usize>,
}

impl Stop {
    fn colour(&self, usual: Colour) -> Colour {
        match self.island {
            None => FAINT_INK,
            Some(0) => usual,
            Some(rank) => STOPS[(rank - 1) % STOPS.len()],
        }
    }
}

impl Network {
    /// What goes under paths, and what goes over them.
    pub(super) fn draw(
        &self,
        usual: Colour,
        place: impl Fn([f32; 3]) -> Pixel + Copy,
        is_here: impl Fn([f32; 3]) -> bool + Copy,
    ) -> [Vec<Shape>; 2] {
        let (width, radius) = match self.stops.len() {
            0..=200 => (1.5, 4.5),
            201..=5000 => (1.0, 2.5),
            _ => (0.5, 1.0),
        };
        let links = self.links.iter().filter(|link| link.ends.into_iter().any(is_here));
        let [lines, heads] =
            arrows(links.map(|link| (link.ends.map(place), link.one_way)), usual, width);
        let mut shapes = vec![heads];
        let stops = self.stops.iter().filter(|stop| is_here(stop.position));
        let mut by_colour: BTreeMap<Colour, Vec<Pixel>> = BTreeMap::new();
        stops.clone().for_each(|stop| {
            by_colour.entry(stop.colour(usual)).or_default().push(place(stop.position))
        });
        shapes.extend(by_colour.into_iter().map(|(colour, centres)| Shape::Discs {
            centres,
            radius,
            colour,
        }));
        let columns = stops.clone().map(|stop| place(stop.position)[0]);
        let middle =
            columns.clone().fold(f32::MAX, f32::min).midpoint(columns.fold(f32::MIN, f32::max));
        for stop in stops.take_while(|_| self.stops.len() <= MOST_NAMED) {
            shapes.extend(
                stop.name.iter().flat_map(|name| label(place(stop.position), name, middle)),
            );
        }
        [vec![lines], shapes]
    }

    pub(super) fn keys(&self, usual: Colour) -> Vec<Key> {
        let has = |is_wanted: fn(&Stop) -> bool| self.stops.iter().any(is_wanted);
        let mut keys = vec![Key::new(usual, "waypoint")];
        keys.extend(
            has(|stop| stop.island > Some(0)).then(|| Key::new(STOPS[0], "cut off from most")),
        );
        keys.extend(has(|stop| stop.island.is_none()).then(|| Key::new(FAINT_INK, "disabled")));
        keys
    }
}

/// It runs towards the `middle` of the waypoints, so that the picture's edge does not cut it.
fn label([x, y]: Pixel, name: &str, middle: f32) -> [Shape; 2] {
    let name: String = name.chars().take(24).collect();
    let width = super::shape::text_width(&name);
    let left = if x > middle { x - 8.0 - width } else { x + 8.0 };
    let at = [left.round(), (y - LETTER[1] - 4.0).round()];
    let end = [at[0] + width + 2.0, at[1] + LETTER[1]];
    let [red, green, blue, _] = PAPER;
    [
        Shape::rectangle([at[0] - 2.0, at[1]], end, [red, green, blue, 190]),
        Shape::text(at, &name, INK),
    ]
}
