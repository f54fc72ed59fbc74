use super::*;

#[test]
fn layout_order_and_script_do_not_matter() {
    for rules in [
        "rule É: v:Début => v:Élu elect Élu labels Début, Élu",
        "\u{feff}# Première\r\nlabels\tДо,\u{a0}選\r\nrule R:v:До=>v:選 # fin\r\nelect\r\n選",
        "labels A, E\u{301}lu # old line ends\relect E\u{301}lu\rrule R: v:A => v:E\u{301}lu",
    ] {
        gives(rules, "path:1", &[("elected.0", "1"), ("steps", "1")]);
    }
}

#[test]
fn only_the_listed_words_are_reserved() {
    let rules = "labels tree, clocks var count = 2 var degree = 7 var index = 8 var inner = 1 var n2 = 3
        param pending = 4 param min = 5 def any(a, b) = a - b def abs(a) = 9 def permutation = 6 var id = permutation()";
    let sum = "sum(v.count + v.degree + v.index + v.inner + v.n2 + v.id for v:tree)";
    let expected = [(sum, "27"), ("any(min, pending)", "1"), ("abs(0)", "9"), ("min(min, 6)", "5")];
    measures(rules, "path:1", &expected);
}

#[test]
fn everything_starts_with_the_first_label() {
    measures("labels A, B edge labels X, Y", PAW, &[("count(:A)", "4"), ("count(_ -[:X]- _)", "8")]);
}

#[test]
fn a_param_is_a_constant_that_set_overrides() {
    let rules = "param twice = 2 * k + n param k = 2 param p: real = 1 param on = false";
    measures(rules, "path:3", &[("twice", "7"), ("p", "1"), ("on", "false")]);
    let on = "path:3 --set k=-3 --set p=1/3 --set on=true";
    measures(rules, on, &[("twice", "-3"), ("p", "1/3"), ("on", "true")]);
    refuses(rules, "path:3 --set k=1/3", &["k=1/3", "int"]);
    refuses(rules, "path:3 --set twise=1", &["did you mean `twice`"]);
}

#[test]
fn initial_values_are_drawn_once_each_and_read_each_other_in_any_order() {
    let rules = "var c = self.b + self.given var b = 2 * self.a var a = randint(1, 3) input given = 10";
    let same = "if max(v.a for v) == min(v.a for v) then 1 else 0";
    measures(rules, "path:2", &[("all(v.c == 2 * v.a + 10 for v)", "true"), ("sum(v.c for v)", "28"), (same, "1/3")]);
    refuses("var a = self.b var b = self.a", "path:2", &["depends on itself"]);
}

#[test]
fn initial_values_see_their_surroundings() {
    let rules = "var load = sum(e.twice * u.id for self -[e]- u) var id = self.index
        edge var twice = 2 * self.cost edge input cost = 1";
    measures(rules, "graph { a -- b [cost=5]; b -- c }", &[("sum(v.load * 100 ^ v.index for v)", "20410")]);
}

#[test]
fn only_an_input_reads_the_graph_file() {
    let graph = r#"graph { a [share=4, x=1, hidden=9, r="1/4", on=true]; b [x=2, r=0.5]; a -- b [cost=7, used=9] }"#;
    let rules = "input share = 1 input x: int input r: real input on = false var hidden = 0
        edge input cost = 1 edge var used = 0";
    let expected = [
        ("sum(v.share for v)", "5"),
        ("sum(v.x + v.hidden for v)", "3"),
        ("sum(v.r for v)", "3/4"),
        ("count(v if v.on)", "1"),
        ("max(e.cost + e.used for _ -[e]- _)", "7"),
    ];
    measures(rules, graph, &expected);
    measures(rules, &format!("{graph} --init share=10,20"), &[("sum(v.share for v)", "30")]);
    refuses("input share: int", graph, &["`b`", "share"]);
    refuses("edge input length: int", graph, &["length"]);
}

#[test]
fn the_first_start_that_holds_wins_and_label_beats_them_all() {
    let rules = "labels A, B, C var x = self.index
        start B if self.x == max(u.x for u) start C if self.x > pending";
    measures(rules, "path:4", &[("count(:A)", "1"), ("count(:B)", "1"), ("count(:C)", "2")]);
    measures(rules, "path:4 --label A=3,2", &[("count(:A)", "3"), ("count(:B)", "0")]);
    measures("labels A, B, C start B if bernoulli(1 / 4) start C", "path:2", &[("count(:C)", "3/2")]);
}

#[test]
fn a_start_that_fails_initially_is_drawn_again() {
    let rules = "labels A, B var x = randint(0, 1) start B if self.x == 1 initially any(:B)";
    measures(rules, "path:2", &[("count(:B)", "4/3")]);
    refuses("var x = randint(0, 1) initially any(v if v.x == 2)", "path:2", &["initially"]);
}

#[test]
fn a_def_takes_vertices_edges_numbers_or_nothing() {
    let rules = "edge var cost = 3 def half = n / 2 def scaled(v, k) = k * v.degree def price(e) = e.cost";
    let expected =
        [("half + half()", "4"), ("sum(scaled(u, half) for u)", "16"), ("sum(price(f) for _ -[f]- _)", "24")];
    measures(rules, PAW, &expected);
}

#[test]
fn a_def_sees_none_of_its_callers_names_and_is_not_recursive() {
    measures("def around(v) = count(v -- u)", PAW, &[("sum(around(u) for v -- u)", "18")]);
    refuses("def mine = v.degree rule R: v if mine > 0 => skip", PAW, &["unknown name `v`"]);
    refuses("def f(k) = if k == 0 then 0 else f(k - 1)", PAW, &["recursive"]);
}

#[test]
fn an_argument_is_evaluated_once_and_a_body_at_each_call() {
    let rules = "def gap(a) = a - a def coin = randint(0, 1) var once = gap(coin) var twice = abs(coin - coin)";
    measures(rules, "path:1", &[("sum(abs(v.once) for v)", "0"), ("sum(v.twice for v)", "1/2")]);
}

#[test]
fn without_elect_nobody_is_elected() {
    gives("labels E", "path:1", &[("elected.0", "0"), ("winners.none", "1")]);
    gives("labels E elect E", "path:2", &[("elected.0", "1"), ("winners.several", "1")]);
}

#[test]
fn a_graph_against_an_assumption_gets_a_warning_and_runs() {
    let apart = "graph { a -- b; c -- d }";
    for (assumed, fits, misfit, cause) in [
        ("tree", "star:4", "cycle:3", "cycle"),
        ("tree", "path:1", apart, "component"),
        ("connected", PAW, apart, "component"),
        ("cycle", "cycle:4", "path:4", "neighbour"),
        ("ring", "ring:4", "cycle:4", "directed"),
    ] {
        for command in ["run --seed 1", "check"] {
            let rules = format!("assume {assumed}");
            assert_eq!(ask(command, &rules, fits).expect(0).stderr, "");
            ask(command, &rules, misfit).expect(0).says("warning").says(cause);
        }
    }
}

const COUNTER: &str = "var x = 0 rule Up: v if v.x < 3 => v.x += 1 def x = sum(v.x for v)";

#[test]
fn a_failed_property_is_recorded_and_the_execution_goes_on() {
    for property in ["always x > 0", "always x != 2", "always x < 3", "stable x != 1", "stable x == 2", "finally x < 3"]
    {
        gives(&format!("{COUNTER} {property}"), "path:1", &[("violated", "1"), ("steps", "3")]);
    }
    gives(&format!("{COUNTER} always x < 4 stable x > 1 stable false finally x == 3"), "path:1", &[("steps", "3")]);
}

#[test]
fn a_stopped_state_is_final_the_first_included() {
    gives(&format!("{COUNTER} stop if x == 9 stop if x == 2 measure m = x"), "path:1", &[("measures.m", "2")]);
    gives(&format!("{COUNTER} stop if x == 0 finally x == 3"), "path:1", &[("steps", "0"), ("violated", "1")]);
}

#[test]
fn a_vertex_variable_holds_a_neighbour_or_nil() {
    let rules = "var parent = nil rule Adopt: v -- u if v.parent == nil and u.index < v.index => v.parent = u";
    measures(rules, "path:3", &[("count(v if v.parent == nil)", "1"), ("count(v -- u if v.parent == u)", "2")]);
    refuses("var p: vertex = nil rule Far: v -- _ -- w => v.p = w", "path:3", &["Far", "not a neighbour"]);
    refuses("var p: vertex = nil rule Own: v => v.p = v", "path:3", &["Own", "not a neighbour"]);
    refuses("var p = self", "path:3", &["not a neighbour"]);
    refuses("var p: vertex = nil always all(v.p.degree > 0 for v)", "path:3", &["not followed"]);
}

#[test]
fn an_int_widens_and_nothing_else_converts() {
    measures(
        "var x: real = 1 rule R: v if v.x == 1 => v.x = v.x / 2, v.x += 2",
        "path:1",
        &[("sum(v.x for v)", "5/2")],
    );
    for declaration in ["var x: int = 2.0", "var x: int = true", "var x: bool = 1", "var x: vertex = 0"] {
        refuses(declaration, "path:1", &["`x` must be"]);
    }
}

#[test]
fn a_real_is_a_fraction_in_exact_and_a_float_in_simulation() {
    let rules = "finally 0.1 + 0.2 == 0.3";
    ask("exact", rules, "path:1").expect(0);
    ask("check", rules, "path:1").expect(0);
    ask("run --seed 1", rules, "path:1").expect(1);
}
