//! `rewrite estimate`, against exact values.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, rewrite, rewrite_in, root};

/// A correct estimate strays this many standard errors once in two million times.
const TOLERANCE: f64 = 5.0;

#[track_caller]
fn assert_share(count: &Value, estimate: &Value, p: f64, what: &str) {
    let (count, trials) = (count.as_f64().unwrap(), estimate["trials"].as_f64().unwrap());
    let error = (p * (1.0 - p) / trials).sqrt();
    assert!((count / trials - p).abs() <= TOLERANCE * error, "{what}: {count} of {trials}, not {p}");
}

#[track_caller]
fn assert_mean(stat: &Value, estimate: &Value, exact: f64, what: &str) {
    let [mean, sd, trials] = [&stat["mean"], &stat["sd"], &estimate["trials"]].map(|it| it.as_f64().unwrap());
    let allowed = TOLERANCE * sd / trials.sqrt() + 1e-12 * exact.abs();
    assert!((mean - exact).abs() <= allowed, "{what}: {mean}, not {exact}");
}

#[track_caller]
fn assert_law(estimate: &Value, law: &[f64]) {
    let elected = estimate["elected"].as_object().unwrap();
    assert_eq!(elected.len(), law.len());
    elected.iter().zip(law).for_each(|((vertex, share), &p)| assert_share(&share["count"], estimate, p, vertex));
}

fn estimate(line: &str) -> Value {
    rewrite(&format!("estimate {line} --trials 40000 --seed 1 --json")).expect(0).json()
}

#[test]
fn the_tree_election_follows_its_laws() {
    for policy in ["leaves", "uniform"] {
        let found = estimate(&format!("tree_election examples/graph.dot --policy {policy}"));
        assert_law(&found, &[1.0 / 12.0, 11.0 / 36.0, 5.0 / 12.0, 7.0 / 72.0, 7.0 / 72.0]);
        assert!(found["time"].is_null() && found["fairness"]["p_value"].as_f64().unwrap() < 1e-9);
    }
    assert_law(&estimate("tree_election path:5 --policy leaves"), &[1.0, 4.0, 6.0, 4.0, 1.0].map(|it| it / 16.0));
    let fair = estimate("tree_election examples/graph.dot");
    assert_law(&fair, &[0.2; 5]);
    assert_mean(&fair["time"], &fair, 77.0 / 60.0, "time");
    assert!(fair["fairness"]["p_value"].as_f64().unwrap() > 1e-4);
}

#[test]
fn local_elections_follow_their_laws() {
    for (policy, end) in [("lc1", 2.0 / 75.0), ("lc2", 3.0 / 49.0)] {
        let found = estimate(&format!("unweighted_tree_election path:4 --policy {policy}"));
        assert_law(&found, &[end, 0.5 - end, 0.5 - end, end]);
    }
    let found = rewrite("estimate unweighted_tree_election path:4 --policy rounds --json").expect(1).json();
    assert_eq!(json!([found["winners"]["none"], found["violated"], found["fairness"]]), json!([10000, 10000, null]));
}

fn estimate_rules(rules: &str, line: &str) -> Value {
    let line = format!("estimate r.rules {line} --seed 1 --json");
    Folder::new().file("r.rules", rules).rewrite(&line).expect(0).json()
}

#[test]
fn leaves_draws_a_centre_where_uniform_draws_an_application() {
    let rules = "labels A, E\nelect E\nrule Win: v:A -- u => v:E\nstop if any(:E)";
    assert_law(&estimate_rules(rules, "star:4 --policy leaves"), &[0.25; 4]);
    assert_law(&estimate_rules(rules, "star:4 --policy uniform"), &[0.5, 1.0 / 6.0, 1.0 / 6.0, 1.0 / 6.0]);
}

#[test]
fn a_symmetric_rule_counts_twice() {
    let found = estimate_rules("labels A, B\npolicy clocks\nrule Meet: v:A -- u:A => v:B, u:B", "path:2");
    assert_mean(&found["time"], &found, 0.5, "time");
}

#[test]
fn a_rule_at_rate_0_neither_fires_nor_keeps_the_run_going() {
    let rules = "labels A, B\nvar r = self.index\npolicy clocks\nrule Never: v rate 0 => v:B\nrule Fade: v rate v.r => v.r -= 1";
    let found = estimate_rules(rules, "path:3");
    assert_eq!(
        json!([found["fired"]["Never"]["max"], found["steps"]["max"], found["unfinished"]]),
        json!([0.0, 3.0, 0])
    );
}

#[test]
fn very_unequal_rates_leave_no_trace_once_they_are_gone() {
    let rules = "labels A, E\nelect E\nvar left = 200\npolicy clocks
        rule Churn: v if v.left > 0 rate 1e9 * 1.17 ^ v.left / 3 => v.left -= 1
        rule Win: v:A rate 1e-9 * (v.index + 1) => v:E
        stop if any(:E)";
    let found = estimate_rules(rules, "path:3 --trials 2000");
    assert_law(&found, &[1.0 / 6.0, 2.0 / 6.0, 3.0 / 6.0]);
    assert_mean(&found["time"], &found, 1e9 / 6.0, "time");
}

#[test]
fn threads_do_not_repeat_each_others_numbers() {
    // Each trial elects a winner among 2000, so few vertices win twice unless trials repeat.
    let found = rewrite("estimate tree_election star:2000 --trials 200 --threads 4 --seed 1 --json").json();
    assert!(found["elected"].as_object().unwrap().values().filter(|share| share["count"] != 0).count() > 175);
}

#[test]
fn the_same_seed_gives_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new()
        .file("noisy.rules", "labels A, B\nvar x = normal(0, 1)\npolicy clocks\nrule R: v:A after uniform(0, 1) => v:B\nmeasure m = sum(exp(9 * v.x) for v)\nfinally all(v.x < 3 for v)")
        .file("faulty.rules", "labels A, B\nvar x = randint(0, 900)\nrule R: v:A if 1 / v.x > 0 => v:B");
    for (line, code) in [("tree_election tree:30", 0), ("noisy.rules path:4", 1), ("faulty.rules path:40", 2)] {
        let on =
            |threads| folder.rewrite(&format!("estimate {line} --trials 3000 --seed 7 --json --threads {threads}"));
        let alone = on(1).expect(code);
        assert_eq!([&on(2), &on(7)], [&alone; 2], "{line}");
    }
}

#[test]
fn a_failed_trial_can_be_run_again() {
    let rules = "tests/data/cases/language/properties.rules path:3 --set mode=3 --seed 2 --json";
    let failed = &rewrite(&format!("estimate {rules}")).expect(1).json()["first_violation"];
    let run = rewrite(&format!("run {rules} --trial {}", failed["trial"])).expect(1).json();
    assert_eq!(run["violations"], failed["violations"]);
}

#[test]
fn unfinished_trials_are_counted_and_left_out_of_the_means() {
    let line = "estimate tests/data/cases/language/endless.rules path:2 --max-steps 100 --seed 1 --json";
    let some = rewrite(line).expect(3).json();
    assert_share(&some["unfinished"], &some, 4.0 / 7.0, "unfinished");
    assert!(some["steps"]["max"].as_f64().unwrap() < 100.0);
    let all = rewrite(&format!("{line} --set doom=1")).expect(3).json();
    assert_eq!(json!([all["unfinished"], all["steps"], all["partial"]]), json!([10000, null, false]));
}

fn fraction(text: &str) -> f64 {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    top.parse::<f64>().unwrap() / bottom.parse::<f64>().unwrap()
}

#[test]
fn estimates_agree_with_the_exact_cases() {
    let folder = root().join("tests/data/cases");
    let mut compared = 0;
    for line in fs::read_to_string(folder.join("expected.jsonl")).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let arguments: Vec<_> = case["args"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
        let may_not_end = case["expect"]["terminates.exact"].as_str().is_some_and(|chance| chance != "1");
        if arguments[0] != "exact" || may_not_end {
            continue;
        }
        let arguments = [&["estimate", "--seed", "1", "--json"], &arguments[1..]].concat();
        let outcome = rewrite_in(&folder, &arguments).expect(case["exit"].as_i64().unwrap() as i32);
        compared += 1;
        if let Some(words) = case["stderr"].as_array() {
            words.iter().fold(outcome, |outcome, word| outcome.says(word.as_str().unwrap()));
            continue;
        }
        let found = outcome.json();
        for (path, expected) in case["expect"].as_object().unwrap() {
            let (key, what) = (path.trim_end_matches(".exact"), format!("{path} of {arguments:?}"));
            let at = key.split('.').fold(&found, |value, step| &value[step]);
            match (key.split('.').next().unwrap(), expected.as_str().map(fraction)) {
                (_, None) => assert_eq!(at, expected, "{what}"),
                ("terminates", _) => assert_eq!(found["unfinished"], 0, "{what}"),
                ("violated" | "winners", Some(p)) => assert_share(at, &found, p, &what),
                ("elected", Some(p)) => assert_share(&at["count"], &found, p, &what),
                (_, Some(mean)) => assert_mean(at, &found, mean, &what),
            }
        }
    }
    assert!(compared > 30, "{compared}");
}
