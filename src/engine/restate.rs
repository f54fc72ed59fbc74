//! The same rule in other words, so that more of the ways to write it can be counted.

use super::separate::{constant, counts};
use crate::program::{Aggregate, Expr, ExprKind, Fold, Link, Node, Pattern, Query, Rule, Timing};
use crate::value::{Comparison, Function, Operator, Type, Value};

/// A rule of two vertices, seen from the other: `u -- v` for `v -- u`. Its slots stay as they are.
pub(super) fn turned(rule: &Rule) -> Option<Rule> {
    let ([near], [Link { hop, edge, to: far, .. }]) = (&rule.pattern.given[..], &rule.pattern.links[..]) else {
        return None;
    };
    let link =
        Link { from: far.slot, hop: hop.reversed(), edge: edge.clone(), to: Node { binds: true, ..near.clone() } };
    let pattern = Pattern { given: vec![Node { binds: false, ..far.clone() }], root: None, links: vec![link] };
    far.binds.then(|| Rule { pattern, ..rule.clone() })
}

/// With plain counts for the aggregates that only look like more.
pub(super) fn simplified(mut rule: Rule) -> Rule {
    if let (Some(guard), [link]) = (&mut rule.guard, &rule.pattern.links[..]) {
        replace_aggregates(guard, &|expr, aggregate| count_of_others(expr, aggregate, link));
    }
    // Only a rate can bear the difference in rounding.
    if let Timing::Rate(rate) = &mut rule.timing {
        replace_aggregates(rate, &multiple_of_count);
    }
    rule
}

fn replace_aggregates(expr: &mut Expr, replacement: &impl Fn(&Expr, &Aggregate) -> Option<ExprKind>) {
    if let ExprKind::Aggregate(aggregate) = &expr.kind {
        return replacement(expr, aggregate).into_iter().for_each(|kind| expr.kind = kind);
    }
    let operands: Vec<&mut Expr> = match &mut expr.kind {
        ExprKind::Call(_, operand) => vec![operand],
        ExprKind::Compare(_, left, right) => vec![left, right],
        ExprKind::And(operands) | ExprKind::Or(operands) => operands.iter_mut().collect(),
        ExprKind::Chain(first, rest) => rest.iter_mut().map(|(_, operand)| operand).chain([&mut **first]).collect(),
        _ => Vec::new(),
    };
    operands.into_iter().for_each(|operand| replace_aggregates(operand, replacement));
}

/// In a rule on `v -- u:C`, `count(v -- w:C if w != u)` is `count(v -- :C) - 1`.
fn count_of_others(expr: &Expr, Aggregate { fold, query }: &Aggregate, own: &Link) -> Option<ExprKind> {
    let ([link], ExprKind::Compare(Comparison::Unequal, a, b)) =
        (&query.pattern()?.links[..], &query.guard.as_ref()?.kind)
    else {
        return None;
    };
    let names = [own.to.slot, link.to.slot].map(ExprKind::Vertex);
    let leaves_out_own = own.to.binds && link.to.binds && names.iter().all(|name| [&a.kind, &b.kind].contains(&name));
    let is_same_hop = (link.from, link.hop, &link.to.labels) == (own.from, own.hop, &own.to.labels);
    let asks_no_more = link.edge.is_none() && query.pattern()?.given.iter().all(|node| node.labels.is_none());
    let (all, one) = (Box::new(count(expr, Query { guard: None, ..query.clone() })), one(expr));
    (counts(fold) && leaves_out_own && is_same_hop && asks_no_more).then(|| match fold {
        Fold::Any => ExprKind::Compare(Comparison::Greater, all, Box::new(one)),
        _ => ExprKind::Chain(all, vec![(Operator::Subtract, one)]),
    })
}

/// `sum(beta for v -- :I)` is `count(v -- :I) * beta`.
fn multiple_of_count(expr: &Expr, Aggregate { fold, query }: &Aggregate) -> Option<ExprKind> {
    let Fold::Sum(term) = fold else { return None };
    let widened = Expr { kind: ExprKind::Call(Function::Widen, Box::new(count(expr, query.clone()))), ..expr.clone() };
    matches!(constant(term, None)?, Value::Real(_))
        .then(|| ExprKind::Chain(Box::new(widened), vec![(Operator::Multiply, term.clone())]))
}

fn count(at: &Expr, query: Query) -> Expr {
    Expr {
        kind: ExprKind::Aggregate(Box::new(Aggregate { fold: Fold::Sum(one(at)), query })),
        ty: Type::Int,
        span: at.span,
    }
}

fn one(at: &Expr) -> Expr {
    Expr::literal(Value::Int(1), at.span)
}
