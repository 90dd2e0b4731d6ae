//! The level that waypoints lie in, which their file remembers so that no path crosses its walls.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wayfare_import::text::{names_match, quote};
use wayfare_import::waypoints::LinkedIn;

use crate::args::{MapArgs, SettingArgs, ShapeArgs};
use crate::files;

/// A level's file and the options that shape it.
pub struct Setting {
    pub file: PathBuf,
    pub shape: ShapeArgs,
}

impl Setting {
    /// What the waypoints' file `remembers`, overruled by the command line.
    pub fn of(args: &MapArgs, remembers: Option<&LinkedIn>) -> Result<Option<Self>> {
        let (chosen, folder) = (args.level.file.clone(), files::folder_of(&args.file));
        let Some(LinkedIn { level, options }) = remembers.filter(|_| !args.level.is_ignored) else {
            return Ok(chosen.map(|file| Self { file, shape: args.shape.clone() }));
        };
        let shape = overruled(options, &folder, &args.shape)
            .with_context(|| format!("{}: the options of \"linked_in\"", args.file.display()))?;
        Ok(Some(Self { file: chosen.unwrap_or_else(|| folder.join(level)), shape }))
    }

    /// Reads the level. It gets no level of its own, so a file that names itself ends here.
    pub fn open(&self) -> Result<Box<dyn super::Map>> {
        let (file, level) = (self.file.clone(), SettingArgs { file: None, is_ignored: true });
        let shape = ShapeArgs { precompute: false, ..self.shape.clone() };
        Ok(super::open(&MapArgs { file, level, shape })?.map)
    }

    /// The record for a file of waypoints that is written to `output`.
    pub fn record(&self, output: &Path) -> Result<LinkedIn> {
        let mut shape = ShapeArgs { precompute: false, ..self.shape.clone() };
        for file in &mut shape.obstacles {
            *file = files::relative(file, output)?.into();
        }
        Ok(LinkedIn { level: files::relative(&self.file, output)?, options: given(&shape)? })
    }
}

/// The options that are not left at their defaults.
fn given(shape: &ShapeArgs) -> Result<Map<String, Value>> {
    // Through text, 0.3 stays that and does not become 0.30000001192.
    let mut options: Map<_, _> = serde_json::from_str(&serde_json::to_string(shape)?)?;
    let unset = serde_json::to_value(ShapeArgs::default())?;
    options.retain(|name, value| unset[name] != *value);
    Ok(options)
}

/// The options of a file in `folder`, and those of the command line. A new option replaces the old
/// one, but prices go terrain by terrain, and obstacles add up.
pub fn overruled(old: &Map<String, Value>, folder: &Path, new: &ShapeArgs) -> Result<ShapeArgs> {
    let old = spelt_out(old)?;
    let ShapeArgs { mut cost, mut forbid, obstacles, .. } =
        serde_json::from_value(old.clone().into())?;
    let obstacles = obstacles.iter().map(|file| folder.join(file));
    let obstacles = obstacles.chain(new.obstacles.iter().cloned()).collect();
    let named = new.cost.iter().map(|(name, _)| name).chain(&new.forbid);
    let stands = |old: &String| !named.clone().any(|name| names_match(old, name));
    cost.retain(|(name, _)| stands(name));
    cost.extend(new.cost.iter().cloned());
    forbid.retain(stands);
    forbid.extend(new.forbid.iter().cloned());
    let options = Value::from_iter(old.into_iter().chain(given(new)?));
    Ok(ShapeArgs { cost, forbid, obstacles, ..serde_json::from_value(options)? })
}

/// The options of a file, checked one by one, with what people write short in its full form.
fn spelt_out(options: &Map<String, Value>) -> Result<Map<String, Value>> {
    let unset: Map<_, _> = serde_json::from_value(serde_json::to_value(ShapeArgs::default())?)?;
    let full = |(name, value): (&String, &Value)| {
        let unknown = || format!("there is no option {}", quote(name));
        let value = match (unset.get(name).with_context(unknown)?, value) {
            (_, Value::Object(costs)) if name == "cost" => json!(Vec::from_iter(costs)),
            (_, Value::Number(moves)) if name == "moves" => json!(moves.to_string()),
            (Value::Array(_), Value::String(one)) => json!([one]),
            _ => value.clone(),
        };
        ShapeArgs::deserialize(json!({name: value})).with_context(|| quote(name))?;
        Ok((name.clone(), value))
    };
    options.iter().map(full).collect()
}
