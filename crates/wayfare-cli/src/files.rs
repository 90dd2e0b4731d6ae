//! File names and output files.

use std::fs::File;
use std::io::{BufWriter, IntoInnerError, Write};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

/// A file's extension in lower case; empty if it has none.
pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that really holds a file, behind any symbolic link. The file need not exist.
pub fn folder_of(file: &Path) -> PathBuf {
    parent(&file.canonicalize().unwrap_or_else(|_| file.to_owned())).to_owned()
}

/// The one spelling of a file's name. The file need not exist.
pub fn resolved(file: &Path) -> PathBuf {
    let in_folder =
        || parent(file).canonicalize().map(|to| to.join(file.file_name().unwrap_or_default()));
    file.canonicalize().or_else(|_| in_folder()).unwrap_or_else(|_| file.to_owned())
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
/// one as it was. A pipe or a device is written to directly.
pub struct Draft {
    name: PathBuf,
    file: BufWriter<File>,
    /// Its name for now, and the one that it will take, behind any symbolic link.
    renaming: Option<(TempPath, PathBuf)>,
}

impl Draft {
    pub fn new(name: &Path) -> Result<Self> {
        let open = || {
            // The shell may have pointed it at a file, whose other content must stay.
            #[cfg(unix)]
            if name == Path::new("/dev/stdout") {
                let output = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned()?;
                return Ok((File::from(output), None));
            }
            if name.metadata().is_ok_and(|old| !old.is_file()) {
                return anyhow::Ok((File::options().write(true).open(name)?, None));
            }
            let target = resolved(name);
            // Made by hand, it gets a normal file's permissions and not a temporary file's.
            let draft =
                tempfile::Builder::new().make_in(parent(&target), |name| File::create_new(name));
            let (file, path) = draft.map_err(|error| anyhow!("{error}"))?.into_parts();
            Ok((file, Some((path, target))))
        };
        let (file, renaming) = open().with_context(|| failure(name))?;
        Ok(Self { name: name.to_owned(), file: BufWriter::with_capacity(1 << 16, file), renaming })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.write_all(bytes).with_context(|| failure(&self.name))
    }

    pub fn finish(self) -> Result<()> {
        let close = || {
            let file = self.file.into_inner().map_err(IntoInnerError::into_error)?;
            let Some((path, target)) = self.renaming else { return Ok(()) };
            if let Ok(old) = target.metadata() {
                file.set_permissions(old.permissions())?;
            }
            file.sync_all()?;
            path.persist(target).map_err(|failure| failure.error)
        };
        close().with_context(|| failure(&self.name))
    }
}

fn failure(file: &Path) -> String {
    format!("cannot write {}", file.display())
}
