//! `rewrite merge`

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Exit, check, console, estimate, input};
use crate::analysis::{Check, Estimate};
use crate::diagnostic::{Diagnostic, Result};
use crate::encoding::decode;

/// Join the parts that `--shard` made into the result of the whole job
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  rewrite estimate tree_election path:9 --seed 1 --shard 1/2 --json > 1.json
  rewrite estimate tree_election path:9 --seed 1 --shard 2/2 --json > 2.json
  rewrite merge 1.json 2.json")]
pub(super) struct Args {
    /// The output of each part, in any order
    #[arg(required = true, value_name = "PART.json")]
    parts: Vec<PathBuf>,
}

impl Args {
    pub fn execute(self, json: bool) -> Result<Exit> {
        // Only a check counts graphs.
        if read::<Value>(&self.parts[0])?.get("graphs").is_some() {
            let whole = Check::merge(self.read_all()?)?;
            console::print(&whole, json)?;
            return Ok(check::exit(&whole));
        }
        let whole = Estimate::merge(self.read_all()?)?;
        console::print(&whole, json)?;
        Ok(estimate::exit(&whole))
    }

    fn read_all<T: DeserializeOwned>(&self) -> Result<Vec<(String, T)>> {
        self.parts.iter().map(|path| Ok((path.display().to_string(), read(path)?))).collect()
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let name = path.display().to_string();
    let text = decode(&name, input::open(path)?)?;
    serde_json::from_str(&text).map_err(|error| {
        let cause = match serde_json::from_str::<Value>(&text) {
            Ok(_) => format!("is not a part of this job: {error}"),
            Err(error) if error.is_eof() => "is empty or cut short".to_owned(),
            Err(_) => "is not JSON".to_owned(),
        };
        Diagnostic::error(format!("{name} {cause}"))
            .with_hint("run that part again, with `--shard` and `--json`")
            .into()
    })
}
