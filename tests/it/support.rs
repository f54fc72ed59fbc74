//! Running the binary as a user would.

use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_rewrite");

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// What a command left behind.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<process::Output> for Outcome {
    fn from(output: process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("output is UTF-8");
        Outcome { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Outcome {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that standard error holds these words.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no `{words}` in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}

/// The binary, ready to run in a folder.
pub fn command<S: AsRef<str>>(folder: &Path, arguments: impl IntoIterator<Item = S>) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(BINARY);
    command.current_dir(folder).args(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
    command
}

pub fn rewrite_in<S: AsRef<str>>(folder: &Path, arguments: impl IntoIterator<Item = S>) -> Outcome {
    command(folder, arguments).output().expect("the binary runs").into()
}

/// Runs `rewrite` at the top of the repository. Spaces part the arguments.
pub fn rewrite(line: &str) -> Outcome {
    rewrite_in(root(), line.split_whitespace())
}

/// A folder that is removed when the test ends.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Folder(TempDir::new().expect("a temporary folder can be made"))
    }

    /// Adds a file.
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), content).expect("the file can be written");
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Runs `rewrite` here. Spaces part the arguments.
    pub fn rewrite(&self, line: &str) -> Outcome {
        rewrite_in(self.path(), line.split_whitespace())
    }

    /// Runs a line of `bash` here, with `rewrite` on its path.
    pub fn shell(&self, script: &str) -> Outcome {
        let ours = Path::new(BINARY).parent().map(PathBuf::from);
        let path = env::join_paths(ours.into_iter().chain(env::split_paths(&env::var_os("PATH").unwrap_or_default())));
        let mut bash = process::Command::new("bash");
        bash.args(["-c", script]).current_dir(self.path()).env("PATH", path.expect("the path can be joined"));
        bash.stdin(Stdio::null()).output().expect("bash runs").into()
    }
}

/// Whether a test can use another program. Its absence is a failure only under `CI`.
pub fn has_program(name: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(name).is_file());
    assert!(found || env::var_os("CI").is_none(), "`{name}` is not installed");
    if !found {
        eprintln!("skipped: `{name}` is not installed");
    }
    found
}
