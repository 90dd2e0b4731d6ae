//! Obstacles as JSON: a list of polygons and circles, in a map's own coordinates.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};
use wayfare::{Footprint, MAX_CORNERS, Outline};

use crate::position::{LARGEST, Position, in_range};
use crate::{Error, Result, text};

/// How high an obstacle is that stands at a height and gives none of its own.
const USUAL_HEIGHT: f32 = 2.0;

/// A shape for a map of two or three dimensions.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Entry")]
pub struct Obstacle {
    /// What a scene's events call it.
    pub name: Option<String>,
    /// On the ground: X and Y, or in 3D X and Z.
    pub outline: Outline,
    /// The bottom and the top, if it does not reach through every storey.
    pub heights: Option<[f32; 2]>,
    /// Its points have three coordinates.
    is_spatial: bool,
}

/// Unknown keys are refused: a misspelt one would otherwise change the shape in silence.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an obstacle: {\"polygon\"} or {\"center\", \"radius\"}")]
struct Entry {
    name: Option<String>,
    polygon: Option<Vec<Position>>,
    #[serde(alias = "centre")]
    center: Option<Position>,
    radius: Option<f32>,
    bottom: Option<f32>,
    top: Option<f32>,
    height: Option<f32>,
}

impl Entry {
    /// With the points that it was made of.
    fn outline(&self) -> std::result::Result<(Outline, &[Position]), String> {
        match (&self.polygon, &self.center, self.radius) {
            (Some(corners), None, None) if (2..=MAX_CORNERS).contains(&corners.len()) => {
                Ok((Outline::Polygon(corners.iter().map(Position::on_ground).collect()), corners))
            }
            (Some(_), None, None) => Err(format!("a polygon needs from 2 to {MAX_CORNERS} points")),
            (None, Some(center), Some(radius)) if (0.0..=LARGEST).contains(&radius) => {
                let circle = Outline::Circle { center: center.on_ground(), radius };
                Ok((circle, std::slice::from_ref(center)))
            }
            (None, Some(_), Some(radius)) => {
                Err(format!("the radius is {radius}; it must be from 0 to {LARGEST:e}"))
            }
            _ => {
                Err("an obstacle has either a \"polygon\", or a \"center\" and a \"radius\"".into())
            }
        }
    }

    /// `feet` are the lowest and the highest of its points, if those have heights.
    fn heights(&self, feet: Option<[f32; 2]>) -> std::result::Result<Option<[f32; 2]>, String> {
        let feet = self.bottom.map(|bottom| [bottom; 2]).or(feet);
        let [bottom, top] = match (feet, self.top, self.height) {
            (_, Some(_), Some(_)) => return Err("give a \"top\" or a \"height\", not both".into()),
            (None, None, None) => return Ok(None),
            (None, None, Some(_)) => {
                return Err("a \"height\" needs a \"bottom\", or points [x, y, z]".into());
            }
            (None, Some(top), None) => [-LARGEST, top],
            (Some([low, high]), top, height) => {
                [low, top.unwrap_or(high + height.unwrap_or(USUAL_HEIGHT))]
            }
        };
        in_range("the bottom", bottom).and(in_range("the top", top))?;
        let cause = || format!("the top, {top}, is below the bottom, {bottom}");
        (bottom <= top).then_some(Some([bottom, top])).ok_or_else(cause)
    }
}

impl TryFrom<Entry> for Obstacle {
    type Error = String;

    fn try_from(entry: Entry) -> std::result::Result<Self, String> {
        let (outline, points) = entry.outline()?;
        if points.iter().any(|point| point.height().is_some() != points[0].height().is_some()) {
            return Err("the polygon mixes points of two and of three numbers".into());
        }
        let heights = || points.iter().filter_map(Position::height);
        let feet = heights().reduce(f32::min).zip(heights().reduce(f32::max)).map(Into::into);
        let (heights, is_spatial) = (entry.heights(feet)?, feet.is_some());
        Ok(Self { name: entry.name, outline, heights, is_spatial })
    }
}

impl Obstacle {
    /// Its shape on a map of `D` dimensions. One in 2D takes no heights.
    pub fn footprint<const D: usize>(&self) -> Result<Footprint<D>> {
        if D == 2 && self.heights.is_some() {
            let extra = if self.is_spatial { "points of three numbers" } else { "heights" };
            return Err(Error::new(format!("it has {extra}, but the map is 2D")));
        }
        let heights = self.heights.unwrap_or([f32::NEG_INFINITY, f32::INFINITY]);
        Ok(Footprint::new(self.outline.clone(), heights))
    }

    /// The same obstacle with each of its points put elsewhere.
    #[must_use]
    pub fn placed(&self, place: impl Fn([f32; 2]) -> [f32; 2]) -> Self {
        let outline = match &self.outline {
            &Outline::Circle { center, radius } => {
                Outline::Circle { center: place(center), radius }
            }
            Outline::Polygon(corners) => {
                Outline::Polygon(corners.iter().copied().map(place).collect())
            }
        };
        Self { outline, name: self.name.clone(), ..*self }
    }
}

/// A shape as an entry of a list of obstacles.
pub fn to_json<const D: usize>(footprint: &Footprint<D>) -> Value {
    let mut entry = match footprint.outline() {
        Outline::Circle { center, radius } => json!({"center": center, "radius": radius}),
        Outline::Polygon(corners) => json!({"polygon": corners}),
    };
    let [bottom, top] = footprint.heights();
    if D == 3 && top.is_finite() {
        (entry["bottom"], entry["top"]) = (bottom.max(-LARGEST).into(), top.into());
    }
    entry
}

/// Reads a list of obstacles from a file.
pub fn read(file: &Path) -> Result<Vec<Obstacle>> {
    text::parse_file(file, parse)
}

/// Reads a list of obstacles.
pub fn parse(text: &str) -> Result<Vec<Obstacle>> {
    if matches!(text::opening(text), [Some('{'), _] | [Some('['), Some('[')]) {
        return Err(Error::new(r#"obstacles are a list of objects: [{"polygon": [...]}, ...]"#));
    }
    Ok(serde_json::from_str(text)?)
}
