//! Bad and outsized rule files, as the binary meets them. The wording is in `src/program/tests`.

use crate::support::Folder;

#[test]
fn errors_show_the_file_the_line_and_a_hint_and_nothing_runs() {
    let folder = Folder::new().file("slip.rules", "var weight = 1\nrule R: v:A\n    => v.wieght = 2");
    for command in ["lint slip.rules", "run slip.rules path:2", "exact slip.rules path:2"] {
        let outcome = folder.rewrite(command).expect(2).says("slip.rules:2:11").says("slip.rules:3:10");
        outcome.says("did you mean `weight`?");
    }
}

#[test]
fn a_file_past_a_limit_is_bad_input() {
    let doubling: String = (0..60).map(|i| format!("def f{} = f{i} + f{i}\n", i + 1)).collect();
    for value in ["(".repeat(100_000), format!("f60 def f0 = 1 {doubling}")] {
        let folder = Folder::new().file("big.rules", format!("measure m = {value}"));
        folder.rewrite("run big.rules path:2").expect(2).says("limit");
    }
}

#[test]
fn the_deepest_and_longest_expressions_allowed_run_on_both_engines() {
    // Each bracket holds as many levels of precedence as one can.
    let deep = format!("{}v.x{}", "(if false or true and 0.5 < 1 + 2 * ".repeat(100), " then 1 else 0)".repeat(100));
    let rounded = format!("{}v.x{}", "floor(0.5 + 1 * ".repeat(200), ")".repeat(200));
    let long = format!("v.x{}", " + v.x - v.x".repeat(25_000));
    for value in [deep, rounded, long] {
        let rules = format!("var x = 1 rule R: v if {value} == v.x and v.x == 1 => v.x = {value} + 1");
        let folder = Folder::new().file("deep.rules", rules + " stop if all(v.x == 2 for v)");
        let estimate = folder.rewrite("estimate deep.rules path:2 --trials 4 --seed 1 --json").expect(0).json();
        assert_eq!(estimate["steps"]["mean"], 2.0);
        assert_eq!(folder.rewrite("exact deep.rules path:2 --json").expect(0).json()["steps"]["exact"], "2");
    }
}
