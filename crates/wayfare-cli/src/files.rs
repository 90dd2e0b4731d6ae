//! File names and output files.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

/// A file's extension in lower case; empty if it has none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses an output that would replace an input, as `draw mask.png -o mask.png` would.
pub fn ensure_distinct(input: &Path, output: &Path) -> Result<()> {
    let same = input.canonicalize().is_ok_and(|input| output.canonicalize().ok() == Some(input));
    ensure!(!same, "{} is an input; choose another name for the output", output.display());
    Ok(())
}

/// Writes a file whole or not at all: a crash or a full disk leaves the old file as it was.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let target = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    replace(&target, bytes).with_context(|| format!("cannot write {}", file.display()))
}

fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    // Made by hand, the draft gets a normal file's permissions and not a temporary file's.
    let mut draft = tempfile::Builder::new()
        .make_in(folder.unwrap_or(Path::new(".")), |name| std::fs::File::create_new(name))
        .map_err(|error| anyhow!("{error}"))?;
    draft.write_all(bytes)?;
    if let Ok(old) = file.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(file).map_err(|failure| failure.error)?;
    Ok(())
}
