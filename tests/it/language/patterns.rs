use super::*;

/// On the paw: a and d are A, b is B, and c is C.
const LABELLED: &str = "labels A, B, C start B if self.index == 1 start C if self.index == 2";

/// Asserts the matches of each pattern: as a whole-graph count, as the applications of a rule, and
/// as a count from each centre inside a rule.
#[track_caller]
fn matches(declarations: &str, graph: &str, expected: &[(&str, &str)]) {
    for &(pattern, count) in expected {
        let rules = format!(
            "{declarations} var seen = -1 rule Look: v if v.seen < 0 => v.seen = count({pattern})
             measure whole = count({pattern}) measure local = sum(v.seen for v)"
        );
        gives(&rules, graph, &[("measures.whole", count), ("measures.local", count)]);
        let race = format!(
            "{declarations} policy clocks var done = 0 stop if any(v if v.done != 0)
             rule Match: {pattern} => v.done = 1 rule Rival: v if v.index == 0 => v.done = 2"
        );
        let rival = if count == "0" { "1".into() } else { format!("1/{}", count.parse::<u32>().unwrap() + 1) };
        gives(&race, graph, &[("fired.Rival", &rival)]);
    }
}

#[test]
fn labels_constrain_vertices() {
    let expected = [("v", "4"), ("v:A", "2"), ("v:A|C", "3"), ("v:C -- :A", "2"), ("v:A -- _", "3"), ("v -- _:B", "2")];
    matches(LABELLED, PAW, &expected);
    measures(LABELLED, PAW, &[("count(_)", "4"), ("count(:B|C)", "2"), ("count(v:A|B -- u, v:B|C)", "2")]);
}

#[test]
fn a_plain_link_matches_once_and_a_named_one_once_for_each_arc() {
    matches("", ARCS, &[("v -- u", "4"), ("v -[e]- u", "6"), ("v -> u", "3"), ("v <- u, u <- v", "2")]);
    matches("", ARCS, &[("v -[e]-> u -[f]-> w", "1"), ("v <-[e]- u if v.index == 2", "1")]);
    measures("", ARCS, &[("sum(v.degree for v)", "4")]);
}

#[test]
fn an_arrow_on_an_undirected_graph_is_an_error() {
    for rules in ["rule R: v -> u => skip", "always all(none(v <-[e]- u) for v)"] {
        refuses(rules, "cycle:3", &["undirected"]);
    }
}

#[test]
fn edges_have_labels_and_variables_that_both_ends_share() {
    let rules = "edge labels Idle, Tree edge var used = 0
        rule Mark: v -[e:Idle]- u if v.index == 2 and u.index != 0 => e:Tree, e.used += u.index";
    let expected = [
        ("count(_ -[:Tree]- _)", "4"),
        ("count(_ -[e:Idle|Tree]- _ if e is Idle)", "4"),
        ("sum(e.used for v -[e]- _ if v.index == 3)", "3"),
        ("components(_ -[:Tree]- _)", "2"),
        ("components(_ -[:Idle]- _)", "2"),
        ("components(v -- u if false)", "4"),
    ];
    measures(rules, PAW, &expected);
}

#[test]
fn the_vertices_of_one_pattern_differ_but_an_inner_one_may_meet_them() {
    matches("", PAW, &[("v -- a -- b, b -- v", "6"), ("v -- u -- w", "10"), ("v -- a, v -- b, v -- c", "6")]);
    matches("", PAW, &[("v, a -- b, b -- v", "10"), ("v -- u if any(u -- w if w == v)", "8")]);
    measures("", PAW, &[("sum(count(u -- w) for v -- u)", "18"), ("sum(count(v -- w -- u) for v -- u)", "6")]);
}

#[test]
fn one_vertex_under_two_names_matches_nothing() {
    let rules = "def between(a, b) = count(a -- _ -- b)";
    measures(rules, PAW, &[("sum(between(v, v) for v)", "0"), ("sum(sum(between(v, u) for u) for v)", "10")]);
}

#[test]
fn a_pattern_is_connected_and_names_no_vertex_like_a_label() {
    refuses("rule R: v -- u, a -- b => skip", PAW, &["R", "not linked"]);
    refuses("labels C rule R: C -- u => skip", PAW, &["`:C`"]);
}

#[test]
fn a_range_holds_both_ends_and_its_bounds_are_sums() {
    let expected = [
        ("sum(c for c in 1..4)", "10"),
        ("count(c in 1..0)", "0"),
        ("count(c in 1 - 3..n * 2 - 1)", "10"),
        ("sum(sum(d for d in 0..c) for c in 0..3 if c != 2)", "7"),
    ];
    measures("", PAW, &expected);
}

#[test]
fn each_aggregate_takes_a_body_and_an_if() {
    let expected = [
        ("count(v.degree == 2 for v if v.index > 0)", "1"),
        ("any(v.degree == 3 for v if v.index < 2)", "false"),
        ("none(v.degree == 3 for v)", "false"),
        ("all(v.degree > 1 for v if v.index < 3)", "true"),
        ("all(1 / v.index > 0 for v if v.index > 0)", "true"),
        ("sum(v.degree / 4 for v if v.index > 1)", "1"),
        ("min(v.degree for v if v.index < 3)", "2"),
        ("max(v.degree for v else 0.5)", "3"),
        ("max(v.degree for v if false else 0.5)", "1/2"),
        ("min(sum(c for c in 0..2), 5)", "3"),
    ];
    measures("", PAW, &expected);
    refuses("rule Least: v if min(u.index for v -- u) > 0 => skip", "path:1", &["Least", "over nothing"]);
}

#[test]
fn only_observers_see_the_whole_graph() {
    for whole in ["count(:A)", "components(_ -- _)", "pending", "pending(M)", "total"] {
        let declarations = "labels A message M var x = 0 def total = sum(u.x for u)";
        for rule in ["if @ > 0 => skip", "rate @ => skip", "after @ => skip", "=> v.x = @"] {
            let rules = format!("{declarations} rule Nosy: v {}", rule.replace('@', whole));
            ask("run --seed 1", &rules, "path:2").expect(2).says("Nosy").says("whole graph");
        }
        let observers =
            "initially @ >= 0 always @ >= 0 stable @ >= 0 finally @ >= 0 stop if @ < 0 measure m = 1 + 0 * @";
        gives(&format!("{declarations} {}", observers.replace('@', whole)), "path:2", &[("measures.m", "1")]);
    }
}
