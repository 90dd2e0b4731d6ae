//! A run of a scene as frames: recording them, and drawing the agents in each.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use anyhow::Result;
use wayfare::Footprint;
use wayfare::crowd::{AgentSettings, State};

use super::frame::Bounds;
use super::legend::Key;
use super::palette::{self, AGENTS, Colour, FAINT_INK, INK, PAPER, TROUBLE};
use super::panel::{Panel, Position};
use super::shape::{LETTER, Pixel, Shape};
use super::{Picture, Request, gif, png};
use crate::console::counted;

/// The seconds between two shots, as nearly as whole steps allow.
const FRAME_TIME: f64 = 0.05;
/// A longer run leaves out frames. It plays faster if they would show for longer than this.
const MOST_FRAMES: usize = 360;
const LONGEST_FRAME: f64 = 0.1;
/// A large crowd gets fewer shots, so that all their figures fit in memory.
const MOST_FIGURES: usize = 6_000_000;
/// The seconds that the last frame stays before the film starts again.
const PAUSE: f64 = 1.5;
/// The letters that the caption keeps free for the clock.
const CLOCK: usize = 20;
/// In pixels. A smaller agent is drawn this large; one under twice this has no rim and no nose.
const LEAST_RADIUS: f32 = 1.3;

/// An agent at one moment.
#[derive(Clone, Copy, PartialEq)]
pub struct Figure {
    pub position: Position,
    /// The point of its rim that it faces.
    pub nose: Position,
    pub state: State,
}

#[derive(PartialEq)]
struct Shot {
    figures: Vec<Figure>,
    obstacles: Vec<Footprint<3>>,
}

pub struct Film {
    dt: f64,
    radii: Vec<f32>,
    goals: Vec<Option<Position>>,
    is_flat: bool,
    /// The steps from one shot to the next.
    stride: u64,
    shots: Vec<Shot>,
}

impl Film {
    pub fn new(dt: f64, agents: &[AgentSettings]) -> Self {
        let stride = ((FRAME_TIME / dt).round() as u64).max(1);
        let radii = agents.iter().map(|agent| agent.radius).collect();
        let (goals, shots) = Default::default();
        Self { dt, radii, goals, is_flat: true, stride, shots }
    }

    pub fn set_goals(&mut self, goals: Vec<Option<Position>>, is_flat: bool) {
        (self.goals, self.is_flat) = (goals, is_flat);
    }

    /// Whether the moment after so many steps is to be added.
    pub fn wants(&self, steps: u64) -> bool {
        steps.is_multiple_of(self.stride)
    }

    pub fn add(&mut self, figures: Vec<Figure>, obstacles: Vec<Footprint<3>>) {
        let shot = Shot { figures, obstacles };
        let is_full =
            self.shots.len() >= (MOST_FIGURES / self.radii.len().max(1)).clamp(8, 4 * MOST_FRAMES);
        self.shots.push(shot);
        if is_full {
            let mut is_kept = false;
            self.shots.retain(|_| {
                is_kept = !is_kept;
                is_kept
            });
            self.stride *= 2;
        }
    }

    fn ground(&self, [x, y, z]: Position) -> [f32; 2] {
        [x, if self.is_flat { y } else { z }]
    }

    /// Asks for the backdrop: the part of the map where anyone went, unless another was chosen.
    pub fn framing(&self, request: Request) -> Request {
        let figures = self.shots.iter().flat_map(|shot| &shot.figures);
        let goals = self.goals.iter().flatten().copied();
        let visited = figures.map(|figure| figure.position).chain(goals).map(|at| self.ground(at));
        let widest = self.radii.iter().copied().fold(0.0, f32::max);
        let shown =
            Bounds::around(visited).map(|all| all.grown(all.longer_side() / 10.0 + 6.0 * widest));
        let keys = [
            Key::new(AGENTS[0], "walking, coloured by direction"),
            Key::new(at_rest(AGENTS[0]), "at rest"),
            Key::new(TROUBLE, "stuck or off the map"),
        ];
        Request {
            crop: request.crop.or(shown.map(|bounds| [bounds.min, bounds.max])),
            caption: format!("{}  {:CLOCK$}", counted(self.radii.len(), "agent"), ""),
            film_keys: Some(keys.into()),
            ..request
        }
    }

    /// The bytes of a GIF file. It ends with the last change.
    pub fn encode(&self, mut backdrop: Picture) -> Result<Vec<u8>> {
        let goals: Vec<_> = backdrop.panels.iter().map(|panel| self.goal_marks(panel)).collect();
        backdrop.shapes.extend(goals);
        let (still, colours) = (png::paint_all(&backdrop)?, self.colours());
        let last = self.shots.array_windows().rposition(|[before, after]| before != after);
        let last = last.map_or(0, |before| before + 1);
        let (skip, apart) = (last.div_ceil(MOST_FRAMES).max(1), self.stride as f64 * self.dt);
        let delay = (skip as f64 * apart).min(LONGEST_FRAME.max(self.dt));
        let frame = |index: usize| {
            let shot = last.min(index * skip);
            let view =
                |panel: &Panel| panel.frame.clip(self.draw(&self.shots[shot], panel, &colours));
            let clock =
                clock(shot as f64 * apart, skip as f64 * apart / delay, backdrop.caption_end);
            let shapes: Vec<_> = backdrop.panels.iter().map(view).chain([clock]).collect();
            png::paint_over(still.clone(), &shapes)
        };
        let delays = [delay, delay.max(PAUSE)].map(|delay| (100.0 * delay).round() as u16);
        gif::encode(last.div_ceil(skip) + 1, frame, delays)
    }

    /// By the way that each is first sent, so that streams can be told apart.
    fn colours(&self) -> Vec<Colour> {
        let colour = |(figure, goal): (&Figure, &Option<Position>)| {
            let Some([x, y]) = goal.map(|goal| self.ground(goal)) else { return FAINT_INK };
            let [from_x, from_y] = self.ground(figure.position);
            let turns = libm::atan2f(y - from_y, x - from_x) / TAU + 1.0;
            AGENTS[(turns * AGENTS.len() as f32).round() as usize % AGENTS.len()]
        };
        self.shots[0].figures.iter().zip(&self.goals).map(colour).collect()
    }

    fn goal_marks(&self, panel: &Panel) -> Shape {
        let goals = self.goals.iter().flatten().filter(|goal| panel.shows([goal[1]; 2]));
        let centres = goals.map(|&goal| panel.pixel(goal)).collect();
        panel.frame.clip(vec![Shape::Discs { centres, radius: 1.3, colour: [107, 114, 128, 130] }])
    }

    fn draw(&self, shot: &Shot, panel: &Panel, colours: &[Colour]) -> Vec<Shape> {
        // Each layer, with a radius in eighths of a pixel.
        let mut discs: BTreeMap<(u8, Colour, u32), Vec<Pixel>> = BTreeMap::new();
        let mut add = |layer, colour, radius: f32, at| {
            discs.entry((layer, colour, (8.0 * radius) as u32)).or_default().push(at);
        };
        for ((figure, radius), &colour) in shot.figures.iter().zip(&self.radii).zip(colours) {
            if !panel.shows([figure.position[1]; 2]) {
                continue;
            }
            let (at, radius) = (panel.pixel(figure.position), radius * panel.frame.scale);
            let fill = match figure.state {
                State::Stuck | State::OffMap => TROUBLE,
                State::Arrived | State::AtPartialEnd | State::Idle => at_rest(colour),
                _ => colour,
            };
            if radius < 2.0 * LEAST_RADIUS {
                add(0, fill, radius.max(LEAST_RADIUS), at);
                continue;
            }
            let nose = panel.pixel(figure.nose);
            add(0, palette::mix(colour, INK, 45), radius, at);
            add(1, fill, radius - 1.0, at);
            add(
                2,
                PAPER,
                radius / 4.0,
                [0, 1].map(|axis| at[axis] + (nose[axis] - at[axis]) / 2.0),
            );
        }
        let discs = discs.into_iter().map(|((_, colour, radius), centres)| Shape::Discs {
            centres,
            radius: radius as f32 / 8.0,
            colour,
        });
        panel.obstacles(&shot.obstacles).into_iter().chain(discs).collect()
    }
}

fn at_rest(colour: Colour) -> Colour {
    palette::mix(colour, PAPER, 50)
}

/// In whole seconds, since a frame must reach from the agents to the clock whenever that changes.
fn clock(time: f64, pace: f64, [right, top]: Pixel) -> Shape {
    let pace = if pace > 1.05 { format!(", at {pace:.1}x") } else { String::new() };
    Shape::text(
        [right - CLOCK as f32 * LETTER[0], top],
        &format!("{} s{pace}", (time + 1e-6).floor()),
        INK,
    )
}
