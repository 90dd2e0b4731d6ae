//! Runs the command as a user would.

mod audit;
mod grids;
mod help;
mod levels;
mod limits;
mod linked;
mod navmeshes;
mod obstacles;
mod pictures;
mod precomputed;
mod queries;
mod saved;
mod scenes;
mod shared_grids;
mod shared_scenes;
mod tile_maps;
mod waypoints;

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// A folder for one test's files, in which the command runs.
struct Folder(tempfile::TempDir);

struct Outcome {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| std::fs::write(folder.file(name), text).unwrap());
        folder
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap()
    }

    /// Makes a file of the public test data available under its own name.
    fn borrow(&self, file: &Path) -> String {
        let name = file.file_name().unwrap().to_str().unwrap();
        std::fs::copy(file, self.file(name)).unwrap();
        name.to_owned()
    }

    /// `line` is split at its spaces.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wayfare"));
        command.current_dir(self.0.path()).args(line.split_whitespace());
        command
    }

    fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// The lines that a successful command prints with `--json`.
    fn json_lines(&self, line: &str) -> Vec<Value> {
        self.run(&format!("{line} --json")).json_lines()
    }

    fn json(&self, line: &str) -> Value {
        let [value] = self.json_lines(line).try_into().unwrap();
        value
    }

    #[track_caller]
    fn assert_fails(&self, line: &str, status: i32, words: &str) {
        let outcome = self.run(line);
        assert_eq!((outcome.status, &*outcome.out), (status, ""), "{line}: {}", outcome.err);
        assert!(outcome.err.contains(words), "{line}: {}", outcome.err);
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code().unwrap();
        Self { status, out: text(output.stdout), err: text(output.stderr) }
    }

    fn json_lines(&self) -> Vec<Value> {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A folder of the public test data.
fn shared(folder: &str) -> PathBuf {
    let data = std::env::var_os("WAYFARE_DATA").map(PathBuf::from);
    let path = data.unwrap_or_else(|| repository().join("../shared/data")).join(folder);
    assert!(path.exists(), "{} is missing; set WAYFARE_DATA", path.display());
    path
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected}");
}
