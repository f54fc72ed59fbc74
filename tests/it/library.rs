//! The public API, from outside the crate.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use rewrite::{CustomPolicy, Experiment, Graph, Loader, Rules, Status, Termination, Turn, Value};

use crate::support::rewrite;

fn election() -> Experiment {
    Experiment::new(&Rules::bundled("tree_election").unwrap()).seed(1)
}

fn graph(spec: &str) -> Graph {
    Graph::generate(spec, 0).unwrap()
}

#[test]
fn answers_print_and_serialise_as_the_command_does() {
    let (graph, line) = (graph("tree:9"), "tree_election tree:9 --seed 1");
    let (run, estimate) = (election().run(&graph).unwrap(), election().estimate(&graph, 10_000).unwrap());
    assert_eq!(graph.to_string(), rewrite("graph tree:9").stdout);
    assert_eq!(run.to_string(), rewrite(&format!("run {line}")).stdout);
    assert_eq!(serde_json::to_value(&estimate).unwrap(), rewrite(&format!("estimate {line} --json")).json());
    assert_eq!(run.end.variable(graph.vertex(&run.elected[0]).unwrap(), "weight"), Some(Value::Int(9)));
}

/// Fires the first application of each centre that `wanted` accepts, twice over.
struct Each(fn(u32, u32) -> bool);

impl CustomPolicy for Each {
    fn select(&self, turn: &mut Turn) {
        let centres: Vec<_> = turn.centres().collect();
        let last = *centres.iter().max().unwrap();
        for centre in centres.into_iter().filter(|&centre| self.0(centre, last)) {
            let candidate = &turn.candidates(centre)[0];
            assert!(turn.rule(candidate).starts_with('R') && turn.vertices(candidate)[0] == centre);
            turn.fire(candidate);
            turn.fire(candidate);
        }
        assert!(turn.candidates(u32::MAX).is_empty());
    }
}

#[test]
fn a_custom_policy_fires_one_application_or_a_round_or_nothing() {
    let last =
        election().custom_policy("last", Each(|centre, last| centre == last)).estimate(&graph("path:5"), 50).unwrap();
    assert_eq!((last.policy.as_str(), last.elected["0"].count), ("last", 50));

    let path = graph("path:7");
    let unweighted = Experiment::new(&Rules::bundled("unweighted_tree_election").unwrap());
    let all = unweighted.custom_policy("all", Each(|_, _| true)).run(&path).unwrap();
    assert_eq!((all.steps, all.fired["R1"], &all.elected[..]), (4, 6, &["3".to_owned()][..]));
    let clash = election().custom_policy("all", Each(|_, _| true)).run(&path).unwrap_err();
    assert!(clash.to_string().contains("write the same place"), "{clash}");

    let idle = election().custom_policy("idle", Each(|_, _| false)).max_steps(9).run(&path).unwrap();
    assert_eq!((idle.status, idle.steps), (Status::Limit, 9));
}

/// Picks one of the centres that `wanted` accepts. If there is none, nothing fires.
struct OneOf(fn(u32) -> bool);

impl CustomPolicy for OneOf {
    fn select(&self, turn: &mut Turn) {
        let centres: Vec<_> = turn.centres().filter(|&centre| self.0(centre)).collect();
        if let Some(&centre) = centres.get(turn.below(centres.len())) {
            let candidates = turn.candidates(centre);
            let chosen = turn.below(candidates.len());
            turn.fire(&candidates[chosen]);
        }
    }
}

#[test]
fn a_custom_policy_works_under_exact_and_check() {
    let any = election().custom_policy("any", OneOf(|_| true));
    let exact = any.exact(&graph("path:4")).unwrap();
    let chances: Vec<_> = exact.elected.values().map(|chance| chance.exact.as_deref().unwrap()).collect();
    assert_eq!(chances, ["1/8", "3/8", "3/8", "1/8"]);

    let paths = || Loader::new().family("path:1..5").unwrap();
    let proof = any.check(paths()).unwrap();
    assert_eq!((proof.ok, proof.graphs, proof.termination), (true, 5, Some(Termination::Always)));
    assert_eq!(any.fair().check(paths()).unwrap().counterexample.unwrap().name, "path:3");

    let starving = election().custom_policy("not 0", OneOf(|centre| centre != 0)).check(paths()).unwrap();
    assert_eq!((starving.ok, starving.termination), (false, Some(Termination::MayNot)));

    // Its draws are a scheduler's picks, so an adversary can keep choosing the rule that does nothing.
    let rules = Rules::parse("dawdle.rules", "labels A, B  rule Wait: v:A => skip  rule Go: v:A => v:B").unwrap();
    let dawdling = Experiment::new(&rules).custom_policy("any", OneOf(|_| true)).check(paths()).unwrap();
    assert_eq!((dawdling.ok, dawdling.termination), (true, Some(Termination::UnderThePolicy)));
}

#[test]
fn a_sweep_prints_even_if_its_question_changes_the_rules() {
    let measured = Rules::parse("m.rules", "measure a = 1  measure b = 2  measure c = 3").unwrap();
    let sweep = election().sweep(Loader::new().family("path:1..2").unwrap(), &[], |own, graph| {
        if graph.vertex_count() == 1 { Experiment::new(&measured).estimate(graph, 5) } else { own.estimate(graph, 5) }
    });
    assert!(sweep.unwrap().to_string().contains("path:2"));
}

#[test]
fn a_watcher_sees_each_state_and_can_break_off() {
    let (graph, mut steps) = (graph("path:6"), Vec::new());
    let run = election().keep_steps(2).watch(&graph, |moment| {
        steps.extend(moment.step());
        let lost = (0..6).filter(|&v| moment.snapshot().label(v) == Some("P")).count() as u64;
        assert_eq!((lost, moment.census()[1]), (moment.number(), moment.number()));
        if lost < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let run = run.unwrap();
    assert_eq!((run.status, run.steps, &run.trace.unwrap()[..]), (Status::Limit, 3, &steps[..2]));
}

#[test]
fn progress_is_heard_and_the_cancel_flag_obeyed() {
    let (flag, warnings) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Vec::new())));
    let heard = warnings.clone();
    let experiment = election()
        .cancel_flag(flag.clone())
        .on_progress(move |progress| _ = flag.fetch_or(progress.done >= 500, Ordering::Relaxed))
        .on_warning(move |warning| heard.lock().unwrap().push(warning.line()));
    let estimate = experiment.estimate(&graph("cycle:3"), u64::MAX).unwrap();
    assert!(estimate.partial && estimate.trials >= 500);
    assert_eq!(*warnings.lock().unwrap(), [Some(6)]);
}
