//! `rewrite check`: proofs, counterexamples, verdicts and shards.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rewrite::{Check, Experiment, Graph, Loader, Termination};
use serde_json::{Value, json};

use crate::exact::{election, experiment};
use crate::support::{Folder, has_program, rewrite};

fn check(experiment: Experiment, family: &str) -> Check {
    experiment.check(Loader::new().family(family).unwrap()).unwrap()
}

#[test]
fn the_tree_election_is_fair_on_all_trees_up_to_eleven() {
    let json = rewrite("check tree_election trees:1..11 --fair --json").expect(0).json();
    assert_eq!((&json["ok"], &json["graphs"], &json["termination"]), (&json!(true), &json!(436), &json!("always")));
    assert_eq!((&json["best"]["steps"], &json["worst"]["steps"]), (&json!(1), &json!(11)));
}

#[test]
fn under_leaves_it_is_unfair_on_the_path_of_three() {
    let found = check(election().policy("leaves").fair(), "trees:1..11");
    let counterexample = found.counterexample.unwrap();
    assert_eq!((found.graphs, counterexample.elected.unwrap().len()), (3, 3));
    assert!(counterexample.reason.ends_with("not 1/3"), "{}", counterexample.reason);
}

#[test]
fn the_triangle_is_the_smallest_counterexample_and_run_accepts_it() {
    let outcome = rewrite("check tree_election connected:1..6 --json").expect(1).says("not a tree");
    assert_eq!(outcome.stderr.matches("not a tree").count(), 1);
    let counterexample = &outcome.json()["counterexample"];
    assert_eq!((&counterexample["trace"], &counterexample["blamed"]), (&json!([]), &json!(["0", "1", "2"])));

    let folder = Folder::new().file("found.dot", counterexample["graph"].as_str().unwrap());
    assert_eq!(folder.rewrite("graph found.dot --json").json()["edges"], 3);
    folder.rewrite("run tree_election found.dot").expect(1);
}

#[test]
fn the_trace_is_shortest_and_its_start_can_be_given_again() {
    let rules = "var x = randint(0, 2) always all(v.x != 7 for v)
        rule Walk: v if v.x < 7 => v.x += 1
        rule Jump: v if v.x < 5 => v.x += if bernoulli(1 / 2) then 2 else 3";
    let counterexample = check(experiment(rules), "path:1").counterexample.unwrap();
    assert_eq!(counterexample.trace.len(), 2);
    assert!(counterexample.trace[1].to_string().ends_with("→ 7"));
    let again = check(experiment(rules).init("x", &counterexample.start.init["x"]), "path:1");
    assert_eq!(again.counterexample.unwrap().trace, counterexample.trace);
}

#[test]
fn a_fault_is_found_among_endless_states() {
    let found =
        check(experiment("var x = 0 rule Up: v => v.x += 1 always all(v.x < 3 for v)").max_states(50), "path:1");
    assert_eq!((found.counterexample.unwrap().trace.len(), found.limit, found.termination), (3, None, None));
}

#[test]
fn each_verdict_has_its_rules() {
    let verdict = |rules: &str, policy| {
        let found = check(experiment(&format!("labels A, B, C {rules}")).policy(policy).adversary(true), "path:3");
        assert_eq!(found.ok, found.termination <= Some(Termination::AlmostSurely));
        found.termination.unwrap().to_string()
    };
    let (go, coin) = ("rule Go: v:A => v:B", "rule Toss: v:A => if bernoulli(1 / 2) { v:B }");
    assert_eq!(verdict(go, "uniform"), "always");
    assert_eq!(verdict(go, "rendezvous"), "almost surely");
    assert_eq!(verdict(coin, "clocks"), "almost surely");
    assert_eq!(verdict(&format!("{coin} {go}"), "lc2"), "almost surely");
    assert_eq!(verdict(&format!("{coin} rule Wait: v:A => skip"), "lc1"), "under the policy");
    assert_eq!(verdict(&format!("{go} rule Wait: v:A => skip"), "clocks"), "under the policy");
    assert_eq!(verdict(&format!("{go} rule Err: v:A => v:C rule Spin: v:C => skip"), "leaves"), "may not");

    // A scheduler can prefer the vertex that waits, but cannot make a draw prefer it.
    let idler = "rule Go: v:A if v.index == 0 => v:B rule Wait: v:A if v.index > 0 => skip stop if any(:B)";
    assert_eq!(verdict(idler, "leaves"), "under the policy");
    assert_eq!(verdict(idler, "lc1"), "almost surely");
}

#[test]
fn a_loop_is_reached_and_gone_round_once() {
    let rules = "labels A, B, C, D rule Enter: v:A => v:B rule There: v:B => v:C rule Back: v:C => v:B";
    for rules in [rules.to_owned(), format!("{rules} rule Leave: v:C => v:D")] {
        let counterexample = check(experiment(&rules).adversary(true), "path:1").counterexample.unwrap();
        let fired: Vec<_> = counterexample.trace.iter().map(|step| &step.applications[0].rule).collect();
        assert_eq!(fired, ["Enter", "There", "Back"]);
        assert_eq!(counterexample.loop_start, Some(1));
    }
}

#[test]
fn messages_are_bounded_although_steps_are_not() {
    let rules = "labels A, B message M
        rule Loud: v:A => v:B, broadcast M, broadcast M
        rule Quiet: v:A => v:B, broadcast M";
    let found = check(experiment(rules).policy("lc1"), "path:3");
    assert_eq!((found.best.messages, found.worst.messages, found.worst.steps), (Some(4), Some(8), None));
}

#[test]
fn fairness_may_follow_shares_and_needs_one_winner() {
    let folder = Folder::new().file("both.rules", "labels A, E elect E rule R: v:A => v:E");
    let staged = |flags| folder.rewrite(&format!("check proportional_election path:3 {flags}"));
    staged("--init share=1,2,1 --fair=share").expect(0);
    staged("--init share=1,2,1 --fair").expect(1);
    staged("--init share=0,0,0 --fair=share").expect(2).says("all are 0");
    staged("--fair=shar").expect(2).says("did you mean `share`");
    assert!(folder.rewrite("check both.rules --fair path:1..2").expect(1).stdout.contains("2 vertices elected"));
    rewrite("check herman ring:3 --fair").expect(2).says("elect nobody");
}

#[test]
fn reading_index_gets_a_warning_and_no_graph_is_no_proof() {
    rewrite("check tests/data/cases/language/echo.rules trees:2..3").expect(0).says("`index`");
    assert_eq!(rewrite("check tree_election trees:3").stderr, "");
    rewrite("check tree_election trees:3..4 --label C=0").expect(0).says("one numbering");
    assert_eq!(rewrite("check tree_election path:3 --label C=0").stderr, "");
    Folder::new().file("none.g6", "").rewrite("check tree_election none.g6").expect(2);
}

#[test]
fn neither_threads_nor_shards_change_a_byte() {
    let folder = Folder::new();
    for (job, code) in
        [("trees:1..7 --fair", 0), ("trees:1..5 connected:4 trees:6", 1), ("trees:1..8 --max-states 40", 3)]
    {
        let run = |flags: &str| folder.rewrite(&format!("check tree_election {job} {flags}"));
        let whole = run("--json --threads 1").expect(code);
        assert_eq!(run("--json --threads 5"), whole);
        (1..=3).for_each(|part| folder.write(&format!("{part}.json"), run(&format!("--json --shard {part}/3")).stdout));
        assert_eq!(folder.rewrite("merge 3.json 1.json 2.json --json").expect(code).stdout, whole.stdout);
        assert_eq!(folder.rewrite("merge 2.json 3.json 1.json").stdout, run("").stdout);
    }
    folder.rewrite("merge 1.json 3.json").expect(2).says("part 2/3 is missing");
    folder.write("2.json", folder.rewrite("check tree_election trees:1..9 --max-states 40 --json --shard 2/3").stdout);
    folder.rewrite("merge 1.json 2.json 3.json").expect(2).says("another job");
}

#[test]
fn a_stream_from_nauty_is_checked() {
    if has_program("nauty-gentreeg") {
        let outcome =
            Folder::new().shell("nauty-gentreeg -q 8 | rewrite check tree_election - --format graph6 --fair --json");
        assert_eq!(outcome.expect(0).json()["graphs"], Value::from(23));
    }
}

#[test]
fn cancelling_ends_endless_work_without_a_proof() {
    let flag = Arc::new(AtomicBool::new(false));
    let setter = Arc::clone(&flag);
    let endless = experiment("var x = 0 rule Up: v => v.x += 1")
        .cancel_flag(Arc::clone(&flag))
        .on_progress(move |_| setter.store(true, Ordering::Relaxed));
    let exact = endless.exact(&Graph::generate("path:1", 0).unwrap()).unwrap();
    assert_eq!(exact.limit.as_deref(), Some("interrupted"));
    flag.store(false, Ordering::Relaxed);
    let found = check(endless, "path:1");
    assert_eq!((found.ok, found.limit.as_deref()), (false, Some("interrupted")));
}

#[test]
fn a_measure_that_cannot_be_computed_is_no_proof() {
    let rules = "labels A, B var x = 0 rule R: v:A => v:B, v.x = randint(0, 1) measure m = 1 / sum(v.x for v)";
    Folder::new().file("m.rules", rules).rewrite("check m.rules path:1").expect(2).says("measure `m`");
}

#[test]
fn an_input_after_a_bare_fair_gets_a_hint() {
    rewrite("check proportional_election path:3 --fair share").expect(2).says("`--fair=share`");
}
