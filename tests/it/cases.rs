//! The conformance cases, whose results come from an independent exact interpreter.

use std::fs;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::support::{Outcome, rewrite_in, root};

#[derive(Deserialize)]
struct Case {
    args: Vec<String>,
    exit: i32,
    /// By dotted path.
    expect: Map<String, Value>,
    #[serde(default)]
    stderr: Vec<String>,
}

fn folder() -> PathBuf {
    root().join("tests/data/cases")
}

fn cases() -> Vec<Case> {
    let lines = fs::read_to_string(folder().join("expected.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

impl Case {
    fn run(&self, more: &[&str]) -> Outcome {
        println!("{}", self.args.join(" "));
        rewrite_in(&folder(), self.args.iter().map(String::as_str).chain(["--json"]).chain(more.iter().copied()))
            .expect(self.exit)
    }
}

fn at<'a>(json: &'a Value, path: &str) -> Option<&'a Value> {
    json.pointer(&format!("/{}", path.replace('.', "/")))
}

#[test]
fn every_case_gives_its_result() {
    for case in cases() {
        let outcome = case.stderr.iter().fold(case.run(&[]), |outcome, words| outcome.says(words));
        for (path, expected) in &case.expect {
            assert_eq!(at(&outcome.json(), path), Some(expected), "{path}");
        }
    }
}

#[test]
fn floats_agree_with_every_fraction() {
    for case in cases().into_iter().filter(|case| case.args[0] == "exact" && case.exit < 2) {
        let json = case.run(&["--float"]).json();
        for (path, fraction) in case.expect.iter().filter_map(|(path, it)| Some((path.strip_suffix(".exact")?, it))) {
            let parts = fraction.as_str().unwrap().split('/').map(|part| part.parse::<f64>().unwrap());
            let (expected, found) = (parts.reduce(|a, b| a / b).unwrap(), at(&json, path).unwrap());
            assert!((found["value"].as_f64().unwrap() - expected).abs() <= 1e-12 * expected.abs(), "{path}: {found}");
            assert_eq!(found.get("exact"), None);
        }
    }
}
