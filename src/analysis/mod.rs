//! One entry for each question that a user asks, and the answers as plain data.

mod bundled;
mod check;
mod costs;
mod estimate;
mod exact;
mod experiment;
mod inputs;
mod lint;
mod rules;
mod run;
mod setup;
mod shard;
mod simulation;
mod snapshot;
mod start;
mod statistics;
mod step;
mod stepper;
mod sweep;
#[cfg(test)]
mod tests;
mod violation;

use serde::{Deserialize, Serialize};

pub use bundled::Bundled;
pub use check::{Check, Cost, Counterexample, Termination};
pub(crate) use costs::{COSTS, Samples, measure_name};
pub use estimate::{Estimate, FailedTrial, Winners};
pub use exact::{Exact, Number};
pub use experiment::{Experiment, Progress};
pub use rules::Rules;
pub use run::{Moment, Run};
#[cfg(feature = "cli")]
pub(crate) use setup::POLICIES;
pub(crate) use setup::step_noun;
pub use shard::Shard;
pub use snapshot::{Snapshot, Value};
pub use start::Start;
pub use statistics::{Fairness, Share, Stat};
pub use step::{Application, Change, Message, Step};
pub use stepper::Stepper;
pub use sweep::{Row, Sweep};
pub use violation::{Evidence, Stuck, Violation};

/// The keys that every JSON object starts with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    format: u32,
    version: String,
}

impl Default for Stamp {
    fn default() -> Self {
        Stamp { format: 1, version: env!("CARGO_PKG_VERSION").to_owned() }
    }
}
