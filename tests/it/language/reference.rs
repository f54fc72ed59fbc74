//! The reference page and the editor's grammar say what the parser does.

use std::collections::BTreeSet;
use std::fs;

use super::*;
use crate::support::root;

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn reserved() -> BTreeSet<String> {
    words(between(&read("grammar/rules.pest"), "reserved = @{", "}"))
}

#[test]
fn the_reference_lists_the_reserved_words() {
    assert_eq!(words(between(&read("docs/language.md"), "are reserved:\n\n```text", "```")), reserved());
}

#[test]
fn no_reserved_word_can_be_a_name_but_each_can_start_one() {
    let declare = |suffix| reserved().iter().map(|word| format!("var {word}{suffix} = 0\n")).collect::<String>();
    assert_eq!(rewrite::Rules::parse("test.rules", &declare("")).err().unwrap().diagnostics().len(), reserved().len());
    rewrite::Rules::parse("test.rules", &declare("é")).unwrap();
}

#[test]
fn the_editor_colours_the_reserved_words() {
    let manifest: Value = serde_json::from_str(&read("editors/vscode/package.json")).unwrap();
    let entry = &manifest["contributes"]["grammars"][0];
    let grammar: Value =
        serde_json::from_str(&read(&format!("editors/vscode/{}", entry["path"].as_str().unwrap()))).unwrap();
    assert_eq!(grammar["scopeName"], entry["scopeName"]);
    let patterns = at(&grammar, "repository.reserved.patterns").as_array().unwrap();
    let coloured = patterns.iter().flat_map(|pattern| words(between(pattern["match"].as_str().unwrap(), "(", ")")));
    assert_eq!(coloured.collect::<BTreeSet<_>>(), reserved());
}

#[test]
fn every_example_of_the_reference_prints_what_the_page_shows() {
    let (page, folder) = (read("docs/language.md"), Folder::new());
    let mut not_yet_run = None;
    for (info, body) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if let Some(name) = info.strip_prefix("rules file=") {
            folder.write(name, body);
            assert_eq!(not_yet_run.replace(name), None);
        } else if info == "console" {
            let (line, shown) = body.split_once('\n').unwrap();
            assert!(line.contains(not_yet_run.take().unwrap()), "{line}");
            let outcome = folder.rewrite(line.strip_prefix("$ rewrite ").unwrap()).expect(0);
            assert_eq!(outcome.stderr + &outcome.stdout, shown, "{line}");
        } else {
            assert_eq!(info, "text", "an example is saved and run");
        }
    }
    assert_eq!(not_yet_run, None);
}
