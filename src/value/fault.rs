//! What can go wrong while a well-typed expression or action runs.

use std::fmt;

use crate::limits::Limit;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    /// `sqrt(-1)`, `ln(0)`
    Undefined,
    /// `min` or `max` over nothing, without `else`.
    NothingToCompare,
    /// `bernoulli(2)`, `randint(3, 1)`
    BadDistribution,
    NegativeRate,
    NegativeLifetime,
    /// A `vertex` variable was given a vertex that is no neighbour of its owner.
    NotANeighbour,
    SentToNil,
    NoChannel,
    /// The result is not a fraction, or not one of finitely many.
    NeedsSimulation,
    Limit(Limit),
}

impl Fault {
    pub fn advice(self) -> &'static str {
        match self {
            Fault::Overflow => {
                "an `int` has 64 bits and a `real` must stay finite; bound the value, as with `mod` or `min`"
            }
            Fault::DivisionByZero => "test the divisor first: `and`, `or` and `if` evaluate only what they need",
            Fault::NegativeExponent => "make the base a `real`, as in `2.0 ^ k`",
            Fault::Undefined => "test the argument first",
            Fault::NothingToCompare => "give a default, as in `min(u.x for v -- u else 0)`",
            Fault::BadDistribution => "a probability lies in 0..1, a rate is above 0, and a lower bound comes first",
            Fault::NegativeRate | Fault::NegativeLifetime => "bound it below, as in `max(0, …)`",
            Fault::NotANeighbour => "a `vertex` variable holds a neighbour of its owner, or `nil`",
            Fault::SentToNil => "test the receiver with `!= nil` first",
            Fault::NoChannel => "a message goes from the centre to a neighbour, and in a directed graph along an arc",
            Fault::NeedsSimulation => "use `run` or `estimate`",
            Fault::Limit(limit) => limit.advice(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Fault::Overflow => "overflow",
            Fault::DivisionByZero => "division by zero",
            Fault::NegativeExponent => "an `int` to a negative power",
            Fault::Undefined => "a function with no value for its argument",
            Fault::NothingToCompare => "`min` or `max` over nothing",
            Fault::BadDistribution => "a random draw with impossible parameters",
            Fault::NegativeRate => "a negative rate",
            Fault::NegativeLifetime => "a negative lifetime",
            Fault::NotANeighbour => "a stored vertex that is not a neighbour",
            Fault::SentToNil => "a message sent to `nil`",
            Fault::NoChannel => "a message sent against an arc or to a vertex that is not a neighbour",
            Fault::NeedsSimulation => "a value that only simulation can compute",
            Fault::Limit(limit) => return limit.fmt(f),
        })
    }
}

impl From<Limit> for Fault {
    fn from(limit: Limit) -> Self {
        Fault::Limit(limit)
    }
}
