//! File names and output files.

use std::io::{BufWriter, IntoInnerError, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::NamedTempFile;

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
    let base = base.with_context(|| failure(output))?;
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

/// Writes a file whole or not at all.
pub fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = Draft::new(file)?;
    draft.write(bytes)?;
    draft.finish()
}

/// A file that takes its name only when it is whole, so that a crash or a full disk leaves the old
/// one as it was.
pub struct Draft {
    name: PathBuf,
    /// Behind any symbolic link.
    target: PathBuf,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    pub fn new(name: &Path) -> Result<Self> {
        let target = name.canonicalize().unwrap_or_else(|_| name.to_owned());
        // Made by hand, it gets a normal file's permissions and not a temporary file's.
        let file = tempfile::Builder::new()
            .make_in(parent(&target), |name| std::fs::File::create_new(name))
            .map_err(|error| anyhow!("{error}"))
            .with_context(|| failure(name))?;
        Ok(Self { name: name.to_owned(), target, file: BufWriter::new(file) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| failure(&self.name))
    }

    pub fn finish(self) -> Result<()> {
        let replace = || {
            let file = self.file.into_inner().map_err(IntoInnerError::into_error)?;
            if let Ok(old) = self.target.metadata() {
                ensure!(old.is_file(), "it is not a plain file");
                file.as_file().set_permissions(old.permissions())?;
            }
            file.as_file().sync_all()?;
            file.persist(&self.target).map_err(|failure| failure.error)?;
            Ok(())
        };
        replace().with_context(|| failure(&self.name))
    }
}

fn failure(file: &Path) -> String {
    format!("cannot write {}", file.display())
}
