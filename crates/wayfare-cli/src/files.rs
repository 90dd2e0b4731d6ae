//! File names and output files.

use std::io::Write;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

/// A file's extension in lower case; empty if it has none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that really holds a file, behind any symbolic link. The file need not exist.
pub fn folder_of(file: &Path) -> PathBuf {
    parent(&file.canonicalize().unwrap_or_else(|_| file.to_owned())).to_owned()
}

fn parent(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// How the file `output` refers to `file`: from its own folder, with `/` on every system.
pub fn relative(file: &Path, output: &Path) -> Result<String> {
    let base = folder_of(output).canonicalize();
    let base = base.with_context(|| format!("cannot write {}", output.display()))?;
    // The file's own name stays, since its extension picks the reader.
    let file = parent(file).canonicalize()?.join(file.file_name().unwrap_or_default());
    let path = pathdiff::diff_paths(&file, base).unwrap_or(file);
    let text =
        path.to_str().with_context(|| format!("{}: the name is not UTF-8", path.display()))?;
    Ok(text.replace(MAIN_SEPARATOR, "/"))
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
    // Made by hand, the draft gets a normal file's permissions and not a temporary file's.
    let mut draft = tempfile::Builder::new()
        .make_in(parent(file), |name| std::fs::File::create_new(name))
        .map_err(|error| anyhow!("{error}"))?;
    draft.write_all(bytes)?;
    if let Ok(old) = file.metadata() {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(file).map_err(|failure| failure.error)?;
    Ok(())
}
