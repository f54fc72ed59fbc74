use super::*;

#[test]
fn precedence_runs_from_if_to_power() {
    let expected = [
        ("if false then 1 else 2 + 10", "12"),
        ("if if true then false else true then 1 else 2", "2"),
        ("if true then if false then 1 else 2 else 3", "2"),
        ("true or false and false", "true"),
        ("not true or true", "true"),
        ("not not 1 > 2", "false"),
        ("1 + 1 == 2 and 1 <= 1 and 1 >= 1 and 1 != 2 and not 1 < 1", "true"),
        ("1 + 2 * 3 - 4 - 5", "-2"),
        ("2 * 7 div 4 * 3 mod 5", "4"),
        ("12 / 3 / 2 * 5", "10"),
        ("-3 ^ 2", "-9"),
        ("(-3) ^ 2", "9"),
        ("2 ^ 2 ^ 3", "256"),
        ("2.0 ^ -2 ^ 2", "1/16"),
        ("count(v if not v is A)", "0"),
    ];
    measures("labels A", "path:1", &expected);
    refuses("always 1 < 2 < 3", "path:1", &["do not chain"]);
    refuses("labels A always all(v is A == true for v)", "path:1", &["do not chain"]);
}

#[test]
fn arrows_are_arithmetic_outside_patterns() {
    let expected = [("a--b", "5"), ("a<-1", "false"), ("count(a<-b for c in 1..2)", "0"), ("min(a--b, 9)", "5")];
    measures("param a = 2 param b = 3", "path:1", &expected);
}

#[test]
fn and_or_and_if_evaluate_only_what_they_need() {
    let expected =
        [("n > 1 and 1 / 0 > 0", "false"), ("n == 1 or 1 / 0 > 0", "true"), ("if n == 1 then 5 else 1 div 0", "5")];
    measures("", "path:1", &expected);
}

#[test]
fn division_rounding_and_powers_have_their_types() {
    let rules = "var whole: int = floor(5 / 2) + ceil(0.5) + 2 ^ 3 + 7 div 2 + abs(-1) + max(1, 2, 3)";
    let expected = [
        ("sum(v.whole for v)", "18"),
        ("1 / 2", "1/2"),
        ("-1 div 3", "-1"),
        ("-1 mod 3", "2"),
        ("1 mod -3", "-2"),
        ("floor(-0.5)", "-1"),
        ("ceil(-0.5)", "0"),
        ("abs(-2.5e-1)", "1/4"),
        ("0 ^ 0", "1"),
        ("(1 / 2) ^ -3", "8"),
        ("min(1, 0.5) + max(1, 0.5)", "3/2"),
        ("9223372036854775807 - 9223372036854775806 + 0.5", "3/2"),
    ];
    measures(rules, "path:1", &expected);
    refuses("var whole: int = 4 / 2", "path:1", &["real"]);
    refuses("measure m = 4.0 mod 2", "path:1", &["mod", "int"]);
    refuses("measure m = 2 ^ -n", "path:1", &["negative"]);
}

#[test]
fn irrational_values_are_for_simulation_only() {
    for (expression, value) in
        [("sqrt(2)", 2f64.sqrt()), ("ln(3)", 3f64.ln()), ("exp(1)", 1f64.exp()), ("8 ^ (1 / 3)", 2.0)]
    {
        let rules = format!("measure m = {expression}");
        simulates(&rules, "path:1", &[("measures.m", value)]);
        ask("exact", &rules, "path:1").expect(2).says("simulation");
    }
}

#[test]
fn index_follows_the_graph_file() {
    let graph = "graph { z; hub; a; hub -- a; hub -- z }";
    gives("labels A, E elect E start E if self.index == 2", graph, &[("elected.a", "1"), ("elected.z", "0")]);
    measures("", graph, &[("n", "3"), ("sum(v.index * v.degree for v)", "4")]);
}

#[test]
fn discrete_draws_have_their_laws() {
    let rules = "var b = bernoulli(1 / 3) var r = randint(-1, 2) var sure = bernoulli(1) and not bernoulli(0)";
    let expected = [
        ("count(v if v.b)", "1/3"),
        ("count(v if v.r == -1)", "1/4"),
        ("count(v if v.r == 2)", "1/4"),
        ("count(v if v.sure)", "1"),
    ];
    measures(rules, "path:1", &expected);
}

#[test]
fn continuous_draws_have_their_laws_in_simulation_only() {
    for (draw, mean, square) in
        [("uniform(1, 3)", 2.0, 13.0 / 3.0), ("exponential(4)", 0.25, 0.125), ("normal(1, 2)", 1.0, 5.0)]
    {
        let rules = format!("var x = {draw} measure mean = sum(v.x for v) measure square = sum(v.x ^ 2 for v)");
        simulates(&rules, "path:1", &[("measures.mean", mean), ("measures.square", square)]);
        ask("exact", &rules, "path:1").expect(2).says("simulation");
    }
}

#[test]
fn a_permutation_deals_each_number_once_in_any_order() {
    let expected = [("sum(10 ^ v.id for v)", "111"), ("if all(v.id == v.index for v) then 1 else 0", "1/6")];
    measures("var id = permutation()", "path:3", &expected);
    measures("var id: real = permutation()", "path:3", &[("sum(v.id / 2 for v)", "3/2")]);
    refuses("var id = 1 + permutation()", "path:3", &["permutation"]);
}

#[test]
fn randomness_is_refused_where_a_value_must_follow_from_the_state() {
    for place in [
        "rule R: v if @ > 0 => skip",
        "rule R: v rate @ => skip",
        "param k = @",
        "initially @ > 0",
        "always @ > 0",
        "stable @ > 0",
        "finally @ > 0",
        "stop if @ > 0",
        "measure m = @",
    ] {
        let rules = format!("def die = randint(1, 6) {}", place.replace('@', "die"));
        ask("run --seed 1", &rules, "path:1").expect(2).says("`randint` is random");
    }
}

#[test]
fn a_fault_names_the_rule_the_vertex_and_the_step() {
    let graph = "graph { lonely }";
    let counting = "policy clocks var x = 0 rule Count: v if v.x < 2 priority 1 => v.x += 1";
    for (rule, cause, step) in [
        ("if v.x == 2 => v.x = 2 ^ 62 * v.x", "overflow", "step 3"),
        ("if v.x == 2 => v.x += 9223372036854775807", "overflow", "step 3"),
        ("if v.x == 2 => v.x = 1 mod (v.x - 2)", "division by zero", "step 3"),
        ("if 1 / (1 - v.x) < 0 => skip", "division by zero", "step 1"),
        ("rate 0.5 - v.x => skip", "negative rate", "step 1"),
    ] {
        let rules = format!("{counting} rule Faulty: v {rule}");
        refuses(&rules, graph, &["Faulty", "lonely", cause]);
        ask("run --seed 1", &rules, graph).expect(2).says(step);
    }
    ask("run --seed 1", "policy clocks rule Fast: v rate 1e300 * 1e300 => skip", graph).expect(2).says("Fast");
}

#[test]
fn a_fault_does_not_count_where_nothing_evaluates_it() {
    let rules = "labels A, B policy clocks var x = 0
        rule Go: v:A priority 1 => v:B
        rule Unmatched: v -- u if 1 / v.x > 0 => skip
        rule Unready: v if v.x > 0 rate 1 / v.x => skip
        rule Blocked: v:A => v.x = 1 div v.x";
    gives(rules, "path:1", &[("steps", "1")]);
}

#[test]
fn a_sum_of_reals_does_not_depend_on_its_history() {
    let rules = "labels Fresh, Huge, Back, Hub, Right start Hub if self.index == 0 var w = 0.25
        rule Swell: v:Fresh => v:Huge, v.w = 1e17 * v.index
        rule Shrink: v:Huge => v:Back, v.w = 0.5
        rule Check: v:Hub if sum(u.w for v -- u) == 1.5 and all(u is Back for v -- u) => v:Right";
    gives(rules, "star:4", &[("fired.Check", "1")]);
}
