//! The commands that run no rules: `rules`, `lint`, `graph` and `completions`.

use std::fs;

use serde_json::json;

use crate::support::{Folder, command, rewrite, root};

#[test]
fn every_file_of_the_rules_folder_is_bundled_and_its_command_works() {
    let listed = rewrite("rules --json").expect(0).json();
    let (listed, text) = (listed["rules"].as_array().unwrap(), rewrite("rules").stdout);
    assert_eq!(listed.len(), fs::read_dir(root().join("rules")).unwrap().count());
    for file in listed {
        let (name, example) = (file["name"].as_str().unwrap(), file["try"].as_str().unwrap());
        let on_disk = fs::read_to_string(root().join(format!("rules/{name}.rules"))).unwrap();
        assert_eq!(rewrite(&format!("rules {name}.rules")).stdout, on_disk);
        assert!(file["topic"].is_string() || name == "tree_election", "{name} has no `# Topic:`");
        assert!(text.contains(example) && example.contains(name), "{example}");
        rewrite(&format!("lint --strict {name}")).expect(0);
        Folder::new().shell(example).expect(0);
    }
}

#[test]
fn a_file_beats_the_bundled_one_of_its_name_in_any_encoding() {
    let utf16: Vec<u8> = "\u{feff}labels Élu\r\nelect Élu\r\nrule R: v if false => skip"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let folder = Folder::new().file("tree_election.rules", utf16);
    assert_eq!(folder.rewrite("run tree_election.rules path:1 --json").json()["labels"], json!({"0": "Élu"}));
    assert_eq!(folder.rewrite("run tree_election path:1 --json").json()["labels"], json!({"0": "E"}));
}

#[test]
fn lint_examines_every_file_and_other_commands_warn_too() {
    let folder = Folder::new()
        .file("odd.rules", "labels A, B, Never\nrule R: v:A => v:B")
        .file("bad.rules", "labels A, B\npolicy clock\nrule R: v:A => v:B");
    folder.rewrite("lint odd.rules").expect(0).says("Never");
    folder.rewrite("lint odd.rules --strict").expect(1);
    folder.rewrite("lint bad.rules odd.rules").expect(2).says("did you mean `clocks`").says("Never");
    let found = folder.rewrite("lint bad.rules odd.rules --json").expect(2).json();
    assert_eq!((&found["ok"], &found["files"][0]["errors"][0]["line"]), (&json!(false), &json!(2)));
    for question in ["run", "estimate", "sweep"] {
        folder.rewrite(&format!("{question} odd.rules path:2")).expect(0).says("Never");
    }
    assert_eq!(folder.rewrite("run odd.rules path:2 --label Never=0").stderr, "");
    assert!(rewrite("lint tree_election --matching").stdout.contains("rule R1: counted"));
}

#[test]
fn graph_describes_and_converts() {
    let facts = rewrite("graph examples/graph.dot --json").expect(0).json();
    for (key, value) in [("format", json!(1)), ("directed", json!(false)), ("vertices", json!(5)), ("edges", json!(4))]
    {
        assert_eq!(facts[key], value, "{key}");
    }
    let gml = rewrite("graph examples/graph.dot --to gml").stdout;
    let piped = command(root(), ["graph", "-", "--format", "gml", "--to", "dot"]).write_stdin(gml).unwrap();
    assert_eq!(String::from_utf8_lossy(&piped.stdout), rewrite("graph examples/graph.dot --to dot").stdout);
    assert_ne!(rewrite("graph tree:9 --to edges").stdout, rewrite("graph tree:9 --to edges --graph-seed 1").stdout);
    rewrite("graph complete:100 --max-edges 1e3").expect(3).says("--max-edges");
    rewrite("graph missing.dot").expect(2).says("cannot read missing.dot");
}

#[test]
fn completions_know_the_flags() {
    assert!(rewrite("completions bash").expect(0).stdout.contains("--labels-from"));
}
