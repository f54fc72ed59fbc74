//! `rewrite sweep`

use std::path::PathBuf;

use serde::Serialize;

use super::exact::{self, ExactFlags};
use super::files::{self, Kind, Target};
use super::flags::{GraphFlags, RulesArgs, SimulationFlags, TrialFlags, list};
use super::{Exit, console, estimate};
use crate::analysis::Experiment;
use crate::diagnostic::{Diagnostic, Result};
use crate::graph::Graph;
use crate::report::sweep::Columns;

/// Show how the answer changes with the graph and with `--set k=1,2,3`
#[derive(clap::Args)]
#[command(mut_group("ExactFlags", |group| group.requires("exact")))]
#[command(after_help = "\
Examples:
  rewrite sweep tree_election path:{4,8,16,32}
  rewrite sweep tree_election star:2..10 --exact --output table.csv")]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,

    /// Graph files, generators such as ring:8, or families such as ring:3..9
    #[arg(required = true, value_name = "GRAPH")]
    graphs: Vec<PathBuf>,

    /// Write the table, with every figure unrounded
    #[arg(long, value_name = "FILE.csv")]
    output: Option<PathBuf>,

    /// Work out each row as `rewrite exact` does, without trials
    #[arg(long, conflicts_with_all = ["trials", "seed", "max_steps", "until"])]
    exact: bool,

    #[command(flatten)]
    exact_flags: ExactFlags,

    #[command(flatten)]
    simulation: SimulationFlags,

    #[command(flatten)]
    trials: TrialFlags,

    #[command(flatten)]
    graph_flags: GraphFlags,
}

impl Args {
    pub fn execute(self, json: bool) -> Result<Exit> {
        if self.exact {
            return self.tabulate(json, |it, graph| self.exact_flags.apply(it.clone()).exact(graph), exact::exit);
        }
        self.tabulate(json, |experiment, graph| experiment.estimate(graph, self.trials.trials), estimate::exit)
    }

    fn tabulate<T: Columns + Serialize>(
        &self,
        json: bool,
        question: impl FnMut(&Experiment, &Graph) -> Result<T>,
        exit: impl Fn(&T) -> Exit,
    ) -> Result<Exit> {
        let params: Vec<_> = self.rules.set.iter().map(|(name, values)| (name.clone(), list(values))).collect();
        let first =
            |(name, values): &(String, Vec<String>)| (name.clone(), values.first().cloned().unwrap_or_default());
        let rules = files::read_rules(&self.rules.rules, &params.iter().map(first).collect::<Vec<_>>())?;
        let experiment = self.simulation.apply(self.rules.experiment_on(&rules)).threads(self.trials.threads);
        let target = self.output.as_deref().map(|path| Target::create(path, Kind::Table)).transpose()?;
        if let Some(Target { kind: Kind::Graph(_), .. }) = target {
            return Err(Diagnostic::error("a sweep is a table, not a graph")
                .with_hint("use `--output FILE.csv`")
                .into());
        }
        let graphs = self.graphs.iter().map(|graph| self.graph_flags.load_all(graph)).collect::<Result<Vec<_>>>()?;

        let experiment = experiment.cancel_flag(console::interrupt_flag());
        let sweep = experiment.sweep(graphs.into_iter().flatten(), &params, question)?;
        let saved = target.map_or(Ok(()), |target| target.file.finish(|output| sweep.write_csv(output)));
        console::print(&sweep, json).and(saved)?;
        let any = |wanted| sweep.rows.iter().any(|row| exit(&row.result) == wanted);
        Ok(Exit::of(any(Exit::Failed), any(Exit::Limit) || sweep.limit.is_some()))
    }
}
