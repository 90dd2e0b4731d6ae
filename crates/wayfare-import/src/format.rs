//! Tells which format a map's file has.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;

use crate::{Error, Files, Result, text};

/// The formats of maps, each with its own reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Symbols, numbers or a Moving AI map, for [`grids::parse_text`](crate::grids::parse_text).
    TextGrid,
    /// A picture, for [`grids::parse_mask`](crate::grids::parse_mask).
    Mask,
    /// A map from Tiled, for [`tiles`](crate::tiles).
    Tiled,
    /// A project from LDtk, for [`tiles`](crate::tiles).
    Ldtk,
    /// Outlines, for [`meshes::level`](crate::meshes::level).
    Level2d,
    /// Triangles, for [`levels`](crate::levels).
    Level3d,
    /// Ready-made polygons, for [`meshes::mesh`](crate::meshes::mesh).
    Mesh,
    /// A graph, for [`waypoints`](crate::waypoints).
    Waypoints,
    /// Wayfare's own, for [`wayfare::save`].
    Saved,
}

impl Format {
    /// Goes by the extension, in any case, and for JSON by its keys. The error for a file that is
    /// no map says what it is, if that is known.
    pub fn of(files: &dyn Files, file: &Path) -> Result<Self> {
        let refuse = |cause: &str| Err(Error::new(cause).in_file(file));
        Ok(match &*file.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "map" | "txt" | "csv" | "tsv" | "" => Self::TextGrid,
            "png" => Self::Mask,
            "tmx" | "tmj" | "xml" => Self::Tiled,
            "ldtk" => Self::Ldtk,
            "obj" | "gltf" | "glb" => Self::Level3d,
            "mesh" => Self::Mesh,
            "wayfare" => Self::Saved,
            "json" => text::parse_in(files, file, Self::of_json)?,
            "scen" => return refuse("it holds queries: give a map, then --queries FILE"),
            "ldtkl" => {
                return refuse("it is one level's file: give its project, with --ldtk-level");
            }
            "tsx" | "tsj" => return refuse("it is a tileset: give a map that uses it"),
            other => return refuse(&format!(".{other} is no map format; those are {EXTENSIONS}")),
        })
    }

    fn of_json(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('[') {
            return Err(Error::new("it is a list, not a map: obstacles go after --obstacles"));
        }
        let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(text)?;
        let signs = [
            ("walkable", Self::Level2d),
            ("waypoints", Self::Waypoints),
            ("layers", Self::Tiled),
            ("defs", Self::Ldtk),
        ];
        match signs.into_iter().find(|(key, _)| keys.contains_key(*key)) {
            Some((_, format)) => Ok(format),
            None if keys.contains_key("agents") => {
                Err(Error::new("it is a scene, not a map: run it with `wayfare simulate`"))
            }
            None => Err(Error::new(format!(
                "this JSON is no map: it needs \"walkable\" or \"waypoints\", or to be from Tiled or \
                 LDtk. Its keys are: {}",
                text::list(keys.keys())
            ))),
        }
    }
}

const EXTENSIONS: &str =
    ".txt, .csv, .tsv, .map, .png, .tmx, .tmj, .ldtk, .json, .mesh, .obj, .gltf, .glb and .wayfare";
