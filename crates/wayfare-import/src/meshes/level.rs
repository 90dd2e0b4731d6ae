//! 2D levels as JSON: `walkable` outlines, with `obstacles`, `areas` and `links`.

use crate::{Error, Result, text};
use serde::Deserialize;
use std::path::Path;
use wayfare::{
    Filter, Kind,
    navmesh::{Area, Level, Link},
};

type Outline = Vec<[f32; 2]>;

/// Unknown keys are refused: a misspelt `obstacles` would otherwise give paths through walls.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    walkable: Vec<Outline>,
    #[serde(default)]
    obstacles: Vec<Outline>,
    #[serde(default)]
    areas: Vec<FileArea>,
    #[serde(default)]
    links: Vec<FileLink>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileArea {
    polygon: Outline,
    cost: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FileLink {
    from: End,
    to: End,
    cost: Option<f32>,
    #[serde(default)]
    one_way: bool,
    #[serde(default)]
    tag: u64,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a link's end must be a point [x, y] or an edge [[x, y], [x, y]]")]
enum End {
    Point([f32; 2]),
    Edge([[f32; 2]; 2]),
}

/// Reads a level from a file.
pub fn read(file: &Path) -> Result<Level> {
    text::parse_file(file, parse)
}

/// Reads a level. Each cost that an area has becomes a kind of terrain, counted from 1.
pub fn parse(text: &str) -> Result<Level> {
    let File { walkable, obstacles, areas, links } = serde_json::from_str(text)?;
    let links = links.iter().map(FileLink::link).collect();
    let mut level = Level { walkable, obstacles, links, ..Level::default() };
    for (number, FileArea { polygon, cost }) in areas.into_iter().enumerate() {
        let kind = kind_for(&mut level.costs, cost)
            .map_err(|why| Error::new(format!("area {number}: {why}")))?;
        level.areas.push(Area { polygon, kind });
    }
    Ok(level)
}

fn kind_for(costs: &mut Vec<(Kind, f32)>, cost: f32) -> std::result::Result<Kind, String> {
    if let Some(&(kind, _)) = costs.iter().find(|known| known.1 == cost) {
        return Ok(kind);
    }
    let too_many = |_| format!("a level may have at most {} different costs", Kind::MAX);
    let kind = Kind::try_from(costs.len() + 1).map_err(too_many)?;
    Filter::new().with_cost(kind, cost).map_err(|error| error.to_string())?;
    costs.push((kind, cost));
    Ok(kind)
}

impl FileLink {
    fn link(&self) -> Link<2> {
        let [from, to] = [self.from, self.to].map(|end| match end {
            End::Point(point) => [point; 2],
            End::Edge(edge) => edge,
        });
        Link { cost: self.cost, one_way: self.one_way, tag: self.tag, ..Link::wide(from, to) }
    }
}
