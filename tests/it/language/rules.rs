use super::*;

#[test]
fn every_match_is_an_application_read_or_not() {
    let rules = "labels S, I, Done start I if self.index > 0 stop if any(:Done)
        rule Each: v:S -- :I => v:Done
        rule Once: v:S if any(v -- :I) => v:Done";
    gives(rules, "star:4", &[("fired.Each", "3/4")]);
    gives("labels A, B policy clocks rule Pair: v:A -- u:A => v:B, u:B", "path:2", &[("time", "1/2")]);
}

#[test]
fn each_channel_is_an_application() {
    let rules = "labels Leaf, Sent, Hub, Done start Hub if self.index == 0 message M stop if any(:Done)
        rule Send: v:Leaf => v:Sent, broadcast M, broadcast M
        rule Read: v:Hub receives M if none(v -- :Leaf) => v:Done
        rule Quit: v:Hub if none(v -- :Leaf) => v:Done";
    gives(rules, "star:3", &[("fired.Read", "2/3")]);
}

#[test]
fn priority_acts_only_through_shared_vertices() {
    let rules = "labels A, Done elect Done stop if any(:Done)
        rule High: v:A -- _ if v.index == 0 => v:Done
        rule Low: v:A priority -1 => v:Done";
    gives(rules, "path:4", &[("elected.0", "1/3"), ("elected.1", "0"), ("elected.2", "1/3"), ("fired.High", "1/3")]);
}

#[test]
fn a_sender_is_shared_only_if_the_pattern_names_it() {
    let rules = |pattern| {
        format!(
            "labels S, Sent, R, Done start R if self.index == 1 message M stop if any(:Done)
             rule Send: v:S => v:Sent, broadcast M
             rule Read: {pattern} receives M from u priority 1 => v:Done
             rule Idle: v:Sent => v:Done"
        )
    };
    gives(&rules("v:R"), "path:2", &[("fired.Read", "1/2")]);
    gives(&rules("v:R -- u"), "path:2", &[("fired.Read", "1")]);
}

/// One step at the hub of a star, after which `x` is asked of each vertex, as the digits of a number.
#[track_caller]
fn hub_does(actions: &str, digits: &str) {
    let rules = format!("labels A, B var x = self.index + 1 rule R: v:A if v.index == 0 => v:B, {actions}");
    measures(&rules, "star:4", &[("sum(v.x * 10 ^ (3 - v.index) for v)", digits)]);
}

#[test]
fn expressions_read_the_old_state_and_writes_land_in_order() {
    hub_does("skip", "1234");
    hub_does("v.x = 5, v.x = v.x + 1", "2234");
    hub_does("v.x += 2, v.x += v.x, v.x -= 1", "3234");
    hub_does("v.x += 2, v.x = 5, v.x += 1", "6234");
    hub_does("for v -- u { v.x = u.x, u.x = v.x }", "4111");
    hub_does("if v is A { v.x = 7 }", "7234");
}

#[test]
fn let_names_one_value_for_the_actions_after_it() {
    hub_does("let c = randint(1, 3), v.x = c - c + 5", "5234");
    hub_does("let c = 2, let c = c + 1, if true { let c = 9 }, v.x = c", "3234");
}

#[test]
fn if_takes_the_first_branch_that_holds() {
    hub_does(
        "if false { v.x = 5 } else if true { v.x = 6, v.x += 1 } else if true { v.x = 8 } else { v.x = 9 }",
        "7234",
    );
    hub_does("if false { v.x = 5 } else { v.x = 9 }, if false { v.x = 0 }", "9234");
}

#[test]
fn for_acts_on_every_match_in_the_order_of_index() {
    hub_does("for v -- u if u.x != 4 { v.x = u.x, u.x = 0 }", "3004");
    hub_does("for c in 1..3 { v.x += c }", "7234");
    hub_does("for v -- a, v -- b { v.x += 1, a.x = b.x }", "7443");
}

#[test]
fn pick_acts_on_one_match_or_else() {
    hub_does("pick v -- u if u.x > 2 { u.x = 0 }", "1217");
    hub_does("pick c in 2..4 { v.x = c } else { v.x = 9 }", "3234");
    hub_does("pick v -- :B { v.x = 0 } else { v.x = 9 }, pick c in 1..0 { v.x = 0 }", "9234");
}

#[test]
fn a_channel_is_first_in_first_out_in_each_direction() {
    let rules = "labels A, B message Digit(d: int) var heard = 0
        rule Talk: v:A -- u => v:B, send Digit(1 + v.index) to u, send Digit(5) to u, broadcast Digit(7)
        rule Hear: v receives Digit(d) => v.heard = 10 * v.heard + d";
    measures(rules, "path:2", &[("sum(v.heard * 1000 ^ v.index for v)", "157257"), ("pending", "0")]);
}

#[test]
fn only_the_oldest_message_matches() {
    let rules = "labels A, B message M(x: int) message Other
        rule Talk: v:A if v.index == 0 => v:B, broadcast M(1), broadcast M(2), broadcast Other, broadcast M(1)
        rule Hear: v receives M(x) if x == 1 => skip";
    measures(rules, "path:2", &[("pending", "3"), ("pending(M)", "2"), ("pending(Other)", "1")]);
}

#[test]
fn a_message_carries_any_type_and_can_be_answered() {
    let rules = "labels A, Asked, Done start Asked if self.index > 0 var parent = nil var got = 0.0
        message Ask(p: real, sure: bool, origin: vertex, spare: int) message Answer(p: real)
        rule Ask: v:A => v:Done, broadcast Ask(1, true, v, 0)
        rule Note: v receives Ask(p, sure, origin, _) from u if sure and origin == u => v.parent = u, v.got = p / 4
        rule Reply: v:Asked if v.parent != nil => v:Done, send Answer(v.got) to v.parent
        rule Sum: v receives Answer(p) => v.got += p
        measure back = sum(v.got for v if v.index == 0)";
    gives(rules, "star:3", &[("measures.back", "1/2"), ("messages", "4")]);
}

#[test]
fn a_broadcast_goes_along_every_arc_out_with_one_value() {
    let rules = "labels A, B message M(x: int) var got = 0
        rule Talk: v:A if v.index == 1 => v:B, broadcast M(randint(1, 2))
        rule Hear: v receives M(x) => v.got = x
        finally count(v if v.got == 1) != 1";
    gives(rules, "digraph { a -> b; b -> a; b -> c; d -> b }", &[("messages", "2"), ("fired.Hear", "2")]);
}

#[test]
fn a_message_needs_a_channel() {
    refuses("message M rule Back: v <- u => send M to u", "ring:3", &["Back", "against an arc"]);
    refuses("message M var p = nil rule Lost: v => send M to v.p", "path:2", &["Lost", "nil"]);
    refuses("message M rule Far: v -- _ -- w => send M to w", "path:3", &["Far", "not a neighbour"]);
}
