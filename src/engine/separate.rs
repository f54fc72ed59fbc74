//! Takes conditions apart by what they read, without changing which faults they can meet.

use crate::program::{Aggregate, CENTRE, Expr, ExprKind, Fold, LabelSet, Link, Pattern, Query, Rule, Slot};
use crate::value::{Function, Operator, Type, Value};

/// The value of an expression that reads nothing but `n`, where that is known, and meets no fault.
pub(super) fn constant(expr: &Expr, order: Option<usize>) -> Option<Value<f64>> {
    match &expr.kind {
        ExprKind::Literal(value) => Some(value.map(|&(_, float)| float)),
        ExprKind::Order => order.map(|order| Value::Int(order as i64)),
        ExprKind::Call(function, operand) => function.apply(constant(operand, order)?).ok(),
        ExprKind::Chain(first, rest) => (rest.iter()).try_fold(constant(first, order)?, |left, (operator, right)| {
            operator.apply(left, constant(right, order)?).ok()
        }),
        _ => None,
    }
}

/// Whether an expression surely meets no fault, so that it may be evaluated early or not at all.
pub(super) fn is_safe(expr: &Expr) -> bool {
    let is_safe_step = |(operator, right): &(Operator, Expr)| match operator {
        Operator::Min | Operator::Max => true,
        Operator::Divide | Operator::Modulo => matches!(constant(right, None), Some(Value::Int(1..))),
        _ => false,
    };
    let is_safe_itself = match &expr.kind {
        _ if constant(expr, None).is_some() => return true,
        ExprKind::Call(function, _) => matches!(function, Function::Not | Function::Widen),
        ExprKind::Chain(_, rest) => rest.iter().all(is_safe_step),
        ExprKind::Aggregate(aggregate) => aggregate.query.pattern().is_some() && counts(&aggregate.fold),
        ExprKind::Draw(..) => false,
        _ => true,
    };
    is_safe_itself && expr.children().into_iter().all(is_safe)
}

/// Whether a fold needs only the number of matches.
pub(super) fn counts(fold: &Fold) -> bool {
    match fold {
        Fold::Any => true,
        Fold::Sum(body) => constant(body, None) == Some(Value::Int(1)),
        Fold::Extreme { .. } => false,
    }
}

/// The operands of a guard's `and`s, however they are bracketed.
pub(super) fn conjuncts(guard: Option<&Expr>) -> Vec<&Expr> {
    match guard {
        Some(Expr { kind: ExprKind::And(operands), .. }) => {
            operands.iter().flat_map(|it| conjuncts(Some(it))).collect()
        }
        other => other.into_iter().collect(),
    }
}

fn reads_only(expr: &Expr, slot: Slot) -> bool {
    expr.free_slots().iter().all(|&read| read == slot)
}

/// Takes out the wanted conjuncts that can be tested ahead of the others: the safe ones that follow
/// no unsafe one.
fn hoist<'e>(conjuncts: &mut Vec<&'e Expr>, wanted: impl Fn(&Expr) -> bool) -> Vec<&'e Expr> {
    let safe = conjuncts.iter().take_while(|conjunct| is_safe(conjunct)).count();
    conjuncts.extract_if(..safe, |conjunct| wanted(conjunct)).collect()
}

/// Takes out a guard's *gate*: the conjuncts that give the same answer for every match at a centre.
pub(super) fn take_gate<'e>(conjuncts: &mut Vec<&'e Expr>) -> Vec<&'e Expr> {
    let leading = conjuncts.iter().take_while(|conjunct| reads_only(conjunct, CENTRE)).count();
    let mut gate: Vec<_> = conjuncts.drain(..leading).collect();
    gate.extend(hoist(conjuncts, |conjunct| reads_only(conjunct, CENTRE)));
    gate
}

/// The labels for which a condition holds, if it asks nothing else than the label in `slot`.
fn as_labels(condition: &Expr, slot: Slot) -> Option<LabelSet> {
    let combine = |operands: &[Expr], by: fn(&LabelSet, &LabelSet) -> LabelSet| {
        operands.iter().map(|operand| as_labels(operand, slot)).reduce(|a, b| Some(by(&a?, &b?)))?
    };
    match &condition.kind {
        ExprKind::Is(read, labels) | ExprKind::EdgeIs(read, labels) if *read == slot => Some(labels.clone()),
        ExprKind::Call(Function::Not, operand) => as_labels(operand, slot).map(|labels| labels.complement()),
        ExprKind::And(operands) => combine(operands, LabelSet::intersection),
        ExprKind::Or(operands) => combine(operands, LabelSet::union),
        _ => None,
    }
}

/// Moves the tests of a slot's label out of a guard and into the labels written for it.
pub(super) fn take_labels(conjuncts: &mut Vec<&Expr>, slot: Slot, written: Option<&LabelSet>) -> Option<LabelSet> {
    let tests = hoist(conjuncts, |conjunct| as_labels(conjunct, slot).is_some());
    tests.into_iter().filter_map(|test| as_labels(test, slot)).chain(written.cloned()).reduce(|a, b| a.intersection(&b))
}

/// One hop from a vertex, with what it asks of the neighbour and, apart from that, of the edge.
pub(super) struct OneHop<'e> {
    pub link: &'e Link,
    pub labels: Option<LabelSet>,
    pub conditions: Vec<&'e Expr>,
    pub edge_labels: Option<LabelSet>,
    pub edge_conditions: Vec<&'e Expr>,
    /// What each neighbour adds, where that is not 1.
    pub term: Option<&'e Expr>,
}

impl<'e> OneHop<'e> {
    /// Takes from a guard what can be asked of the neighbour or the edge ahead of the rest.
    fn take(pattern: &'e Pattern, conjuncts: &mut Vec<&'e Expr>) -> Option<Self> {
        let ([_], [link]) = (&pattern.given[..], &pattern.links[..]) else { return None };
        if !link.to.binds || link.edge.as_ref().is_some_and(|edge| !edge.binds) {
            return None;
        }
        let labels = take_labels(conjuncts, link.to.slot, link.to.labels.as_ref());
        let conditions = hoist(conjuncts, |conjunct| is_own(conjunct, link.to.slot));
        let (edge_labels, edge_conditions) = link.edge.as_ref().map_or((None, Vec::new()), |edge| {
            (take_labels(conjuncts, edge.slot, edge.labels.as_ref()), hoist(conjuncts, |it| is_own(it, edge.slot)))
        });
        Some(OneHop { link, labels, conditions, edge_labels, edge_conditions, term: None })
    }

    /// A query of one hop whose guard reads only the neighbour and the edge.
    pub fn of_query(query: &'e Query) -> Option<Self> {
        let pattern = query.pattern().filter(|pattern| pattern.given.iter().all(|node| node.labels.is_none()))?;
        let mut rest = conjuncts(query.guard.as_ref());
        let mut hop = Self::take(pattern, &mut rest)?;
        hop.conditions.extend(&rest);
        rest.into_iter().all(|conjunct| is_own(conjunct, hop.link.to.slot)).then_some(hop)
    }

    /// A one-hop count or whole-number sum whose body reads only the neighbour.
    pub fn of_aggregate(Aggregate { fold, query }: &'e Aggregate) -> Option<Self> {
        let hop = Self::of_query(query)?;
        match fold {
            // `any` stops at its first match, so which faults it meets depends on more than a sum.
            Fold::Any => hop.is_plain_count().then_some(hop),
            _ if counts(fold) => Some(hop),
            Fold::Sum(body) if body.ty == Type::Int && is_own(body, hop.link.to.slot) => {
                Some(OneHop { term: Some(body), ..hop })
            }
            _ => None,
        }
    }

    /// The hop of a rule of two vertices, and the rest of its guard.
    pub fn of_rule(rule: &'e Rule) -> Option<(Self, Vec<&'e Expr>)> {
        let mut rest = conjuncts(rule.guard.as_ref());
        Self::take(&rule.pattern, &mut rest).map(|hop| (hop, rest))
    }

    /// Whether each neighbour adds 0 or 1, and never a fault.
    pub fn is_plain_count(&self) -> bool {
        self.term.is_none() && self.conditions.iter().all(|condition| is_safe(condition))
    }

    /// The same for two hops that count the same thing, whatever they call their vertices.
    pub fn key(&self) -> String {
        let spell =
            |exprs: &[&Expr]| exprs.iter().flat_map(|expr| expr.descendants()).map(spell_node).collect::<Vec<_>>();
        let asked = (spell(&self.conditions), spell(&self.edge_conditions), spell(self.term.as_slice()));
        format!("{:?}", (self.link.hop, &self.labels, &self.edge_labels, asked))
    }
}

/// Whether an expression reads only the row in `slot`, which for a vertex includes its tallies.
pub(super) fn is_own(expr: &Expr, slot: Slot) -> bool {
    fn needs_no_scan(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Aggregate(aggregate) => OneHop::of_aggregate(aggregate).is_some(),
            ExprKind::Draw(..) | ExprKind::Components(_) | ExprKind::Pending(_) => false,
            _ => expr.children().into_iter().all(needs_no_scan),
        }
    }
    reads_only(expr, slot) && needs_no_scan(expr)
}

/// One node without its children. Inside a [`OneHop`] each can read only one row, so slots are left out.
fn spell_node(expr: &Expr) -> String {
    let own = match &expr.kind {
        ExprKind::Variable(_, variable) | ExprKind::EdgeVariable(_, variable) => variable.to_string(),
        ExprKind::Is(_, labels) | ExprKind::EdgeIs(_, labels) => format!("{labels:?}"),
        ExprKind::Literal(value) => format!("{value:?}"),
        ExprKind::Local(slot) => slot.to_string(),
        ExprKind::With(arguments, _) => format!("{:?}", arguments.iter().map(|(slot, _)| slot).collect::<Vec<_>>()),
        ExprKind::Call(function, _) => format!("{function:?}"),
        ExprKind::Chain(_, rest) => format!("{:?}", rest.iter().map(|(operator, _)| operator).collect::<Vec<_>>()),
        ExprKind::Compare(comparison, ..) => format!("{comparison:?}"),
        ExprKind::Aggregate(aggregate) => {
            let links = aggregate.query.pattern().into_iter().flat_map(|pattern| &pattern.links);
            let hops: Vec<_> =
                links.map(|link| (link.hop, &link.to.labels, link.edge.as_ref().map(|it| &it.labels))).collect();
            format!("{hops:?}")
        }
        _ => String::new(),
    };
    format!("{:?} {} {} {own}", std::mem::discriminant(&expr.kind), expr.ty, expr.children().len())
}
