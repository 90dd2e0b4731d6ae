//! Tells which format a map's file has.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use wayfare_import::text;

use crate::files;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    TextGrid,
    Mask,
    Tiled,
    Ldtk,
    Level2d,
    Level3d,
    Mesh,
    Waypoints,
    Saved,
}

impl Format {
    pub fn of(file: &Path) -> Result<Self> {
        let name = file.display();
        Ok(match &*files::extension(file) {
            _ if file.is_dir() => bail!("{name} is a folder, not a map"),
            "map" | "txt" | "csv" | "tsv" | "" => Self::TextGrid,
            "png" => Self::Mask,
            "tmx" | "tmj" | "xml" => Self::Tiled,
            "ldtk" => Self::Ldtk,
            "obj" | "gltf" | "glb" => Self::Level3d,
            "mesh" => Self::Mesh,
            "wayfare" => Self::Saved,
            "json" => Self::of_json(file)?,
            "scen" => bail!("{name} holds queries: give a map, then --queries FILE"),
            "ldtkl" => bail!("{name} is one level's file: give its project, with --ldtk-level"),
            "tsx" | "tsj" => bail!("{name} is a tileset: give a map that uses it"),
            other => bail!("{name}: .{other} is no map format; `wayfare --help` lists them"),
        })
    }

    fn of_json(file: &Path) -> Result<Self> {
        let keys: BTreeMap<String, IgnoredAny> =
            text::parse_file(file, |text| Ok(serde_json::from_str(text)?))?;
        let signs = [
            ("walkable", Self::Level2d),
            ("waypoints", Self::Waypoints),
            ("layers", Self::Tiled),
            ("defs", Self::Ldtk),
        ];
        match signs.into_iter().find(|(key, _)| keys.contains_key(*key)) {
            Some((_, format)) => Ok(format),
            None => bail!(
                "{}: this JSON is no map: it needs \"walkable\" or \"waypoints\", or to be from Tiled or LDtk",
                file.display()
            ),
        }
    }
}
