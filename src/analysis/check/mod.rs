//! Is it right in every execution, on every one of these graphs?

mod examine;
mod survey;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::shard::{self, Part, Sharded};
use super::{Experiment, Number, Shard, Snapshot, Stamp, Start, Step, Violation};
use crate::diagnostic::{Diagnostic, Result};
use crate::explore;
use crate::graph::Graph;
pub(super) use examine::Fair;

/// A proof or a counterexample. Its `Display` is what `rewrite check` prints, and it serialises as `--json` does.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    #[serde(flatten)]
    stamp: Stamp,
    /// Whether everything was proved on every graph. After a limit it is false, with no counterexample.
    pub ok: bool,
    /// The name of the policy.
    pub policy: String,
    /// What was required beside termination: the properties as written, and fairness.
    pub required: Vec<String>,
    /// How many graphs were examined, the one that failed or reached a limit included.
    pub graphs: u64,
    /// How many states they have together. A later version may need fewer.
    pub states: u64,
    /// The weakest verdict over the graphs that were explored in full, if any was.
    pub termination: Option<Termination>,
    /// The least cost of an execution that ends, over those graphs.
    pub best: Cost,
    /// The most that an execution costs, over those graphs.
    pub worst: Cost,
    /// What cut the work short.
    pub limit: Option<String>,
    /// The first graph that fails.
    pub counterexample: Option<Counterexample>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Piece>,
}

/// Whether executions end, from the strongest promise to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Termination {
    /// No execution is endless, not even by empty rounds.
    #[serde(rename = "always")]
    Always,
    /// With probability 1, whichever applications a scheduler picks.
    #[serde(rename = "almost surely")]
    AlmostSurely,
    /// With probability 1, but only because applications are picked at random.
    #[serde(rename = "under the policy")]
    UnderThePolicy,
    /// It can reach a state from which it never ends.
    #[serde(rename = "may not")]
    MayNot,
}

/// A bound on what an execution costs. Each count is `None` where there is no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cost {
    /// Steps, or rounds.
    pub steps: Option<u64>,
    /// Messages sent.
    pub messages: Option<u64>,
}

/// A graph on which the rules fail, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The name that came with the graph.
    pub name: String,
    /// The graph, as DOT.
    pub graph: String,
    /// What goes wrong.
    pub reason: String,
    /// What was drawn at the start.
    pub start: Start,
    /// The whole first state.
    initial: serde_json::Value,
    #[serde(skip)]
    snapshot: Option<Snapshot<'static>>,
    /// A shortest way to the fault, or to a loop and once round it. Unequal chances have none.
    pub trace: Vec<Step>,
    /// The position in `trace` from which it can repeat for ever.
    pub loop_start: Option<usize>,
    /// The property that fails at the end of the trace.
    pub violation: Option<Violation>,
    /// The vertices to look at.
    pub blamed: Vec<String>,
    /// Each vertex's chance, where the chances are what is wrong.
    pub elected: Option<IndexMap<String, Number>>,
}

impl Counterexample {
    /// The graph in its first state, unless this was read back from JSON.
    pub fn first_state(&self) -> Option<&Snapshot<'static>> {
        self.snapshot.as_ref()
    }
}

/// What is known of some graphs that were explored in full.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Verdict {
    termination: Termination,
    best: Cost,
    worst: Cost,
}

impl Verdict {
    fn and(self, other: Verdict) -> Verdict {
        let least = |a: Option<u64>, b| a.into_iter().chain(b).min();
        let most = |a: Option<u64>, b: Option<u64>| Some(a?.max(b?));
        let (best, worst) = (other.best, other.worst);
        Verdict {
            termination: self.termination.max(other.termination),
            best: Cost {
                steps: least(self.best.steps, best.steps),
                messages: least(self.best.messages, best.messages),
            },
            worst: Cost {
                steps: most(self.worst.steps, worst.steps),
                messages: most(self.worst.messages, worst.messages),
            },
        }
    }
}

/// What a shard keeps for the merge, which must leave out the graphs after the first that fails in any shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Piece {
    #[serde(flatten)]
    part: Part,
    #[serde(flatten)]
    log: Log,
}

/// Graphs go by their position in the whole job.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Log {
    /// The states of each graph of this shard.
    states: Vec<u64>,
    /// The verdict so far, after each graph that changed it.
    verdicts: Vec<(u64, Verdict)>,
    /// The graph that failed or reached a limit.
    last: Option<u64>,
}

const EVERY_NUMBERING: &str =
    "to check every numbering, go by `var id = permutation()` instead, as in `start Root if self.id == 0`";

impl Experiment {
    /// Checks the properties in every reachable state, and termination, on each named graph in turn.
    ///
    /// It stops at the first graph that fails or reaches a limit. Both are part of the result, not errors.
    ///
    /// ```
    /// use rewrite::{Experiment, Loader, Rules};
    ///
    /// let experiment = Experiment::new(&Rules::bundled("tree_election")?).fair();
    /// assert!(experiment.check(Loader::new().family("trees:1..6")?)?.ok);
    /// assert!(!experiment.check(Loader::new().family("cycle:3")?)?.ok);
    /// # Ok::<(), rewrite::Error>(())
    /// ```
    pub fn check(&self, graphs: impl IntoIterator<Item = Result<(String, Graph)>, IntoIter: Send>) -> Result<Check> {
        let (selection, program) = (self.begin()?, self.rules.program());
        explore::admit(program, selection.policy.as_ref())?;
        let mut required: Vec<_> = program.demanded_properties().map(|it| program.source.quote(it.span)).collect();
        required.extend(self.exploring.fair.as_ref().map(|fair| fair.admit(program)).transpose()?);
        if program.reads_index() {
            let warning =
                Diagnostic::warning("the rules read `index`, and each graph is checked in one numbering only");
            self.warn(&warning.with_hint(EVERY_NUMBERING));
        }
        let blank = Check {
            stamp: Stamp::default(),
            ok: true,
            policy: selection.name.clone(),
            required,
            graphs: 0,
            states: 0,
            termination: None,
            best: Cost::default(),
            worst: Cost::default(),
            limit: None,
            counterexample: None,
            shard: None,
        };
        let mut is_unsaid = !self.labels.is_empty() || !self.inits.is_empty();
        let mut is_first = true;
        let graphs = graphs.into_iter().inspect(move |graph| {
            // A member of a family is named by its number, as in `trees:9#12`.
            let is_one_of_many =
                !std::mem::take(&mut is_first) || graph.as_ref().is_ok_and(|(name, _)| name.contains('#'));
            if is_one_of_many && std::mem::take(&mut is_unsaid) {
                let warning =
                    "`--label` and `--init` go by a vertex's number, and each graph is checked in one numbering only";
                self.warn(&Diagnostic::warning(warning).with_hint(EVERY_NUMBERING));
            }
        });
        survey::survey(self, &selection, blank, graphs)
    }
}

impl Check {
    /// The part of the job that this is, if it is one.
    pub fn shard(&self) -> Option<Shard> {
        self.part()?.shard()
    }

    /// Joins all the parts of a sharded check, in any order, into what the whole job would have given.
    ///
    /// It refuses a part that is missing, repeated, interrupted or from another job. Messages call
    /// each part by the name that comes with it.
    pub fn merge(parts: impl IntoIterator<Item = (String, Check)>) -> Result<Check> {
        let mut parts = shard::in_order(parts)?;
        let logs: Vec<_> = parts.iter_mut().filter_map(|part| Some(part.shard.take()?.log)).collect();
        let (last, decisive) = logs.iter().map(|log| log.last.unwrap_or(u64::MAX)).zip(0..).min().unwrap_or_default();
        let counted = |(first, log): (u64, &Log)| {
            let positions = (first..=last).step_by(logs.len());
            log.states.iter().zip(positions).map(|(&states, _)| states).collect::<Vec<_>>()
        };
        let states: Vec<_> = (0..).zip(&logs).flat_map(counted).collect();
        let verdicts = logs.iter().flat_map(|log| &log.verdicts).filter(|&&(position, _)| position <= last);

        let mut whole = parts.swap_remove(decisive);
        (whole.graphs, whole.states) = (states.len() as u64, states.into_iter().fold(0, u64::saturating_add));
        whole.set_verdict(verdicts.map(|&(_, verdict)| verdict).reduce(Verdict::and));
        Ok(whole)
    }

    fn set_verdict(&mut self, verdict: Option<Verdict>) {
        self.termination = verdict.map(|verdict| verdict.termination);
        (self.best, self.worst) = verdict.map(|verdict| (verdict.best, verdict.worst)).unwrap_or_default();
    }
}

impl Sharded for Check {
    fn part(&self) -> Option<&Part> {
        self.shard.as_ref().map(|piece| &piece.part)
    }

    fn limit(&self) -> Option<&str> {
        self.limit.as_deref()
    }
}
