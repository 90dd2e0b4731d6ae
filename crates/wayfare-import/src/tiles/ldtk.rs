//! LDtk projects: <https://ldtk.io/json/>.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::hints::{Hint, Words};
use super::lattice::{Lattice, Orientation, Tiling, Window, check_tile_count};
use super::marks::{Mark, Way, same};
use super::sheet::{Content, Form, Patch};
use super::{ReadOptions, TileMap};
use crate::{Error, Files, Result, text};

/// Which levels of an LDtk project to read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Levels {
    /// The first, with cells counted from its corner.
    #[default]
    First,
    /// The one of this name, with cells counted from its corner.
    Named(String),
    /// All that share a world and a depth with the first, or with the named one. Cells are counted
    /// from the world's origin.
    World(Option<String>),
}

#[derive(Deserialize)]
struct Project {
    defs: Definitions,
    /// A project with one world has that world's fields itself.
    #[serde(default)]
    levels: Vec<Level>,
    #[serde(rename = "worldLayout")]
    world_layout: Option<String>,
    #[serde(default)]
    worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct World {
    #[serde(default)]
    levels: Vec<Level>,
    world_layout: Option<String>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    int_grid_values: Vec<Name>,
    int_grid_values_groups: Vec<Name>,
}

/// An IntGrid value, or a group of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Name {
    identifier: Option<String>,
    value: u32,
    uid: i64,
    group_uid: i64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Level {
    identifier: String,
    world_x: i32,
    world_y: i32,
    world_depth: i32,
    px_wid: i32,
    px_hei: i32,
    external_rel_path: Option<PathBuf>,
    /// From the top one down. Absent if the level has its own file.
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    width: u32,
    #[serde(rename = "__cHei")]
    height: u32,
    #[serde(rename = "__gridSize")]
    cell_size: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    offset_x: i32,
    #[serde(rename = "__pxTotalOffsetY", default)]
    offset_y: i32,
    layer_def_uid: i64,
    #[serde(default)]
    int_grid_csv: Vec<u32>,
}

pub(super) fn parse(
    text: &str,
    files: &dyn Files,
    folder: &Path,
    options: &ReadOptions,
) -> Result<TileMap> {
    let Project { defs, levels, world_layout, mut worlds } = serde_json::from_str(text)?;
    worlds.insert(0, World { levels, world_layout });
    let (levels, notes) = choose_levels(&worlds, &options.levels)?;
    let mut layers = Vec::new();
    for level in &levels {
        layers
            .extend(int_grids(level, files, folder)?.into_iter().rev().map(|layer| (level, layer)));
    }
    options.check_layers(&layers.iter().map(|(_, layer)| &*layer.name).collect::<Vec<_>>())?;
    layers.retain(|(_, layer)| options.includes([&*layer.name].into_iter()));
    let cell_size = layers.iter().map(|(_, layer)| layer.cell_size).min();
    let cell_size = cell_size.filter(|size| *size > 0);
    let cell_size = cell_size.ok_or_else(|| Error::new("the level has no IntGrid layer"))?;
    let has_one_layer = layers.iter().all(|(_, layer)| layer.name == layers[0].1.name);
    let mut builder = Builder { cell_size, has_one_layer, ..Builder::default() };
    check_tile_count(layers.iter().filter_map(|(level, _)| builder.window(level).ok()))?;
    for (level, layer) in &layers {
        let place = format!("level {:?}, layer {:?}", level.identifier, layer.name);
        let added = builder.add(level, layer, &defs);
        added.map_err(|error| Error::new(format!("{place}: {error}")))?;
    }
    let extent = levels.iter().map(|level| builder.window(level)).collect::<Result<Vec<_>>>()?;
    let tiling = Tiling { orientation: Orientation::Orthogonal, tile: [cell_size.into(); 2] };
    let lattice = Lattice::new(tiling, &extent)?;
    Ok(TileMap {
        lattice,
        extent,
        content: builder.content,
        cost_property: None,
        notes,
        missing: None,
    })
}

/// The levels, each moved to where it goes in the grid, and notes on the choice.
fn choose_levels(worlds: &[World], choice: &Levels) -> Result<(Vec<Level>, Vec<String>)> {
    let all: Vec<_> =
        worlds.iter().flat_map(|world| world.levels.iter().map(move |l| (world, l))).collect();
    let names =
        all.iter().take(40).map(|(_, level)| &*level.identifier).collect::<Vec<_>>().join(", ");
    let wanted = match choice {
        Levels::Named(name) | Levels::World(Some(name)) => Some(name),
        _ => None,
    };
    let found =
        all.iter().find(|(_, level)| wanted.is_none_or(|name| same(name, &level.identifier)));
    let &(world, level) = found.ok_or_else(|| match wanted {
        Some(name) => Error::new(format!("there is no level {name:?}, only {names}")),
        None => Error::new("the project has no levels"),
    })?;
    if let Levels::World(_) = choice {
        return Ok((laid_out(world, level.world_depth), Vec::new()));
    }
    let note =
        format!("this is the first level of: {names}; --ldtk-level picks one, --world joins them");
    let notes = Vec::from_iter((wanted.is_none() && all.len() > 1).then_some(note));
    Ok((vec![Level { world_x: 0, world_y: 0, ..level.clone() }], notes))
}

/// The levels of a linear layout have an order but no positions.
fn laid_out(world: &World, depth: i32) -> Vec<Level> {
    let mut end = [0_i32; 2];
    let place = |level: &Level| {
        let [world_x, world_y] = match world.world_layout.as_deref() {
            Some("LinearHorizontal") => [end[0], 0],
            Some("LinearVertical") => [0, end[1]],
            _ => [level.world_x, level.world_y],
        };
        end = [world_x.saturating_add(level.px_wid), world_y.saturating_add(level.px_hei)];
        Level { world_x, world_y, ..level.clone() }
    };
    world.levels.iter().filter(|level| level.world_depth == depth).map(place).collect()
}

fn int_grids(level: &Level, files: &dyn Files, folder: &Path) -> Result<Vec<Layer>> {
    let layers = match (&level.layer_instances, &level.external_rel_path) {
        (None, Some(file)) if !files.has(&folder.join(file)) => {
            let file = folder.join(file);
            return Err(Error::new(format!("its level {} is missing", file.display())));
        }
        (None, Some(file)) => {
            let parse = |text: &str| Ok(serde_json::from_str::<Level>(text)?.layer_instances);
            text::parse_in(files, &folder.join(file), parse)?
        }
        (layers, _) => layers.clone(),
    };
    Ok(layers.into_iter().flatten().filter(|layer| layer.kind == "IntGrid").collect())
}

#[derive(Default)]
struct Builder {
    /// That of the finest layer, in pixels.
    cell_size: u32,
    has_one_layer: bool,
    content: Content,
    /// By the layer's definition and the value.
    pieces: HashMap<(i64, u32), u32>,
}

impl Builder {
    /// The cells that a level covers.
    fn window(&self, level: &Level) -> Result<Window> {
        let nearest = |pixels: i32| (f64::from(pixels) / f64::from(self.cell_size)).round() as i32;
        let size =
            [level.px_wid, level.px_hei].map(|side| (side.max(0) as u32).div_ceil(self.cell_size));
        Window::new([level.world_x, level.world_y].map(nearest), size)
    }

    /// Each cell takes the layer's value at its centre, since layers differ in size and offset.
    fn add(&mut self, level: &Level, layer: &Layer, definitions: &Definitions) -> Result<()> {
        let (count, expected) =
            (layer.int_grid_csv.len(), layer.width as u64 * layer.height as u64);
        if count as u64 != expected {
            return Err(Error::new(format!("intGridCsv has {count} values, not {expected}")));
        }
        let window = self.window(level)?;
        let cell_size = i64::from(self.cell_size);
        let line = |cell: i32, offset: i32, lines: u32| {
            let pixel = i64::from(cell) * cell_size + cell_size / 2 - i64::from(offset);
            let line = pixel.div_euclid(layer.cell_size.into());
            (0..i64::from(lines)).contains(&line).then_some(line as usize)
        };
        let value = |[x, y]: [i32; 2]| {
            let column = line(x - window.first[0], layer.offset_x, layer.width)?;
            let row = line(y - window.first[1], layer.offset_y, layer.height)?;
            Some(layer.int_grid_csv[row * layer.width as usize + column])
                .filter(|value| *value != 0)
        };
        let mut piece = |value: u32| {
            let new = || {
                self.content.add(marks(layer, value, definitions, self.has_one_layer), Form::Cell)
            };
            *self.pieces.entry((layer.layer_def_uid, value)).or_insert_with(new)
        };
        let tiles = window.cells().map(|cell| value(cell).map_or(0, &mut piece)).collect();
        self.content.place(Patch { window, tiles });
        Ok(())
    }
}

fn marks(layer: &Layer, value: u32, definitions: &Definitions, is_only_layer: bool) -> Vec<Mark> {
    let undefined = LayerDefinition::default();
    let definition = definitions.layers.iter().find(|known| known.uid == layer.layer_def_uid);
    let LayerDefinition { int_grid_values: values, int_grid_values_groups: groups, .. } =
        definition.unwrap_or(&undefined);
    let known = values.iter().find(|known| known.value == value);
    let group = known.and_then(|known| groups.iter().find(|group| group.uid == known.group_uid));
    let number = value.to_string();
    let name = known.and_then(|known| known.identifier.as_deref()).unwrap_or(&number);
    let mut names = values.iter().filter_map(|known| known.identifier.as_deref());
    let beside_walls = names.clone().any(|name| Words::of(name).as_kind() <= Hint::Wall);
    let hint = Words::of(name).as_value(beside_walls);
    let mut own = Mark::new(Way::Layer, &layer.name);
    // As the editor makes a new project: there is nothing else that could be the walls.
    if is_only_layer && values.len() <= 1 && names.next().is_none() && !own.suggests_floor() {
        own.hint = own.hint.min(Hint::Perhaps);
    }
    let mut marks = vec![own, Mark { hint, ..Mark::with_value(Way::Value, name, &number) }];
    marks.extend(group.and_then(|group| Some(Mark::new(Way::Value, group.identifier.as_ref()?))));
    marks
}
