//! Levels, as the plain data that passes between the modules and between threads.

use wasm_bindgen::JsValue;
use wayfare::Kind;
use wayfare::bake::{self, Agent, Settings, Shape, Surface, Transform, Volume};
use wayfare::navmesh::{self, Area};

use crate::parts::corners;
use crate::{Costs, Error, Fields, Flat, FromJs, IntoJs, Points, Result, list, object, read};

/// Stands for [`Surface::Obstacle`] among the kinds of a shape's triangles, as it does on a grid.
const WALL: Kind = wayfare::grid::WALL;

impl FromJs for navmesh::Level {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let fields: Fields = read(value, name)?;
        let unwrap = |polygons: Vec<Points<f32, 2>>| polygons.into_iter().map(|p| p.0).collect();
        let area = |area: Fields| Ok(Area { polygon: corners(&area)?, kind: area.get("kind")? });
        Ok(Self {
            walkable: unwrap(fields.get("walkable")?),
            obstacles: unwrap(fields.or("obstacles", Vec::new())?),
            areas: fields.or("areas", Vec::new())?.into_iter().map(area).collect::<Result<_>>()?,
            costs: fields.get::<Costs>("costs")?.0,
            links: fields.or("links", Vec::new())?,
            corner_vertices: fields.or("cornerVertices", Self::default().corner_vertices)?,
        })
    }
}

impl IntoJs for &navmesh::Level {
    fn into_js(self) -> JsValue {
        let flat = |polygons: &[Vec<[f32; 2]>]| list(polygons.iter().map(|p| p.as_flattened()));
        let area =
            |area: &Area| object! { "corners": area.polygon.as_flattened(), "kind": area.kind };
        object! {
            "walkable": flat(&self.walkable), "obstacles": flat(&self.obstacles),
            "areas": list(self.areas.iter().map(area)), "costs": Costs(self.costs.clone()),
            "links": list(&self.links),
        }
    }
}

impl FromJs for bake::Level {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let mut level = Self::new();
        for shape in read::<Vec<Fields>>(value, name)? {
            match &*shape.or("type", "mesh".to_owned())? {
                "volume" => level.add_volume(volume(&shape)?)?,
                form => paint(add(&mut level, form, &shape)?, &shape)?,
            }
        }
        Ok(level)
    }
}

fn volume(fields: &Fields) -> Result<Volume> {
    let (bottom, top) = (fields.get("bottom")?, fields.get("top")?);
    Ok(Volume { outline: corners(fields)?, bottom, top, kind: fields.get("kind")? })
}

fn add<'a>(level: &'a mut bake::Level, form: &str, fields: &Fields) -> Result<&'a mut [Surface]> {
    let (numbers, indices): (Flat<f32>, Flat<u32>);
    let shape = match form {
        "mesh" => {
            numbers = fields.get("positions")?;
            let vertices = numbers.groups("positions")?;
            let given: Option<_> = fields.get("indices")?;
            indices = given.unwrap_or_else(|| Flat((0..vertices.len() as u32).collect()));
            Shape::Mesh { vertices, triangles: indices.groups("the corners of triangles")? }
        }
        "heightfield" => {
            numbers = fields.get("heights")?;
            let (columns, spacing) = (fields.get("columns")?, fields.get("spacing")?);
            Shape::Heightfield { heights: &numbers.0, columns, spacing }
        }
        "hull" => {
            numbers = fields.get("positions")?;
            Shape::Hull(numbers.groups("positions")?)
        }
        "box" => Shape::Box { size: fields.get("size")? },
        "capsule" => {
            Shape::Capsule { radius: fields.get("radius")?, height: fields.get("height")? }
        }
        _ => return Err(Error::invalid("type", "mesh, heightfield, hull, box, capsule or volume")),
    };
    Ok(level.add(shape, transform(fields)?)?)
}

fn transform(fields: &Fields) -> Result<Transform> {
    let placed = match fields.maybe::<Vec<f32>>("matrix")?.as_deref().map(<[_]>::as_chunks) {
        None => Transform::IDENTITY,
        Some((&[x, y, z, origin], [])) => [x, y, z, origin].into(),
        Some(_) => return Err(Error::invalid("matrix", "16 numbers, column by column")),
    };
    Ok(fields.maybe::<[f32; 3]>("at")?.map_or(placed, |at| placed.then(Transform::at(at))))
}

fn paint(surfaces: &mut [Surface], fields: &Fields) -> Result<()> {
    let surface = |kind| if kind == WALL { Surface::Obstacle } else { Surface::Ground(kind) };
    match fields.maybe::<Flat<Kind>>("kinds")? {
        None => surfaces.fill(surface(fields.or("kind", 0)?)),
        Some(Flat(kinds)) if kinds.len() == surfaces.len() => {
            surfaces.iter_mut().zip(kinds).for_each(|(own, kind)| *own = surface(kind));
        }
        Some(_) => return Err(Error::invalid("kinds", "as long as the shape has triangles")),
    }
    Ok(())
}

/// The shapes stay apart, since each is tested by itself for being a solid.
impl IntoJs for &bake::Level {
    fn into_js(self) -> JsValue {
        let kind = |surface| if let Surface::Ground(kind) = surface { kind } else { WALL };
        let (corners, kinds): (Vec<_>, Vec<_>) =
            self.triangles().map(|(corners, surface)| (corners, kind(surface))).unzip();
        list(self.shapes().map(|range| {
            let positions = corners[range.clone()].as_flattened().as_flattened();
            object! { "positions": positions, "kinds": &kinds[range] }
        }))
    }
}

fn agent(fields: &Fields) -> Result<Agent> {
    let usual = Agent::default();
    Ok(Agent {
        radius: fields.or("radius", usual.radius)?,
        height: fields.or("height", usual.height)?,
        step: fields.or("step", usual.step)?,
        slope: fields.or("slope", usual.slope)?,
    })
}

impl FromJs for Settings {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let (fields, usual): (Fields, _) = (read(value, name)?, Self::default());
        let agents = fields.or("agents", vec![fields.clone()])?;
        Ok(Self {
            agents: agents.iter().map(agent).collect::<Result<_>>()?,
            drop_height: fields.or("dropHeight", usual.drop_height)?,
            jump_distance: fields.or("jumpDistance", usual.jump_distance)?,
            least_island: fields.get("leastIsland")?,
            tile_size: fields.get("tileSize")?,
            cell_size: fields.get("cellSize")?,
        })
    }
}
