//! Floats for a system too tangled to eliminate: add up its steps one by one.
//!
//! Where the exit is rare that would take for ever. But the terms soon keep one shape and only
//! shrink, and the rest of the sum is then a geometric series.

use super::{Direction, System};
use crate::explore::{Halt, Watch};
use crate::limits::{self, Limit};

/// The share of each step that stays where it is, so that the terms of a periodic system settle too.
const IDLE: f64 = 0.125;
/// The relative error at which to stop.
const TOLERANCE: f64 = 1e-13;
/// Ratios that differ by less differ by rounding.
const ROUNDING: f64 = 64.0 * f64::EPSILON;

struct Walk<'s> {
    system: &'s System<f64>,
    /// What turns the probabilities of each state into those of one step of the walk.
    scales: Vec<f64>,
    watch: &'s dyn Watch,
}

/// The terms added so far, and the first one that is not.
struct Series {
    sum: Vec<f64>,
    term: Vec<f64>,
    /// Whether the terms keep their shape. If not, they have become too small to matter.
    is_geometric: bool,
}

pub(super) fn solve(
    system: &System<f64>,
    direction: Direction,
    given: Vec<f64>,
    watch: &dyn Watch,
) -> Result<Vec<f64>, Halt> {
    let leaving =
        system.rows.iter().zip(&system.exits).map(|(row, exit)| exit + row.iter().map(|it| it.1).sum::<f64>());
    let walk = Walk { system, scales: leaving.map(|leaving| (1.0 - IDLE) / leaving).collect(), watch };
    let scaled = |values: Vec<f64>| values.iter().zip(&walk.scales).map(|(value, scale)| value * scale).collect();
    let first = if direction == Direction::Forwards { given } else { scaled(given) };
    let Series { mut sum, term, is_geometric } = walk.series(direction, first, true)?;
    if is_geometric {
        let decay = match direction {
            Direction::Forwards => walk.decay(&term),
            Direction::Backwards => walk.decay(&walk.series(Direction::Forwards, vec![1.0; sum.len()], false)?.term),
        };
        sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term / decay);
    }
    Ok(if direction == Direction::Forwards { scaled(sum) } else { sum })
}

impl Walk<'_> {
    fn step(&self, direction: Direction, term: &[f64]) -> Vec<f64> {
        let mut next: Vec<_> = term.iter().map(|value| IDLE * value).collect();
        for (state, (row, scale)) in self.system.rows.iter().zip(&self.scales).enumerate() {
            match direction {
                Direction::Forwards => row.iter().for_each(|&(to, p)| next[to as usize] += term[state] * scale * p),
                Direction::Backwards => {
                    next[state] += scale * row.iter().map(|&(to, p)| p * term[to as usize]).sum::<f64>()
                }
            }
        }
        next
    }

    /// The share of a distribution that one step loses. Read from the exits, it needs no subtraction.
    fn decay(&self, distribution: &[f64]) -> f64 {
        let lost =
            distribution.iter().zip(&self.system.exits).zip(&self.scales).map(|((at, exit), scale)| at * exit * scale);
        lost.sum::<f64>() / distribution.iter().sum::<f64>()
    }

    /// Adds terms until they keep their shape or, if it `may_fade`, until they no longer count.
    fn series(&self, direction: Direction, mut term: Vec<f64>, may_fade: bool) -> Result<Series, Halt> {
        let mut sum = vec![0.0; term.len()];
        for sweep in 0..limits::SWEEPS {
            self.watch.proceed()?;
            self.watch.progress(sweep, None, "sweeps");
            let next = self.step(direction, &term);
            let ratios = next.iter().zip(&term).filter(|(next, _)| next.is_normal()).map(|(next, term)| next / term);
            let (least, most) = ratios.fold((1.0f64, 0.0f64), |(least, most), it| (least.min(it), most.max(it)));
            // No later ratio lies outside these two, so the rest is at most `term / (1 - most)`.
            let is_small = |(term, sum): (&f64, &f64)| !term.is_normal() || *term <= TOLERANCE * (1.0 - most) * sum;
            if may_fade && term.iter().zip(&sum).all(is_small) {
                return Ok(Series { sum, term, is_geometric: false });
            }
            if most - least <= ROUNDING {
                return Ok(Series { sum, term, is_geometric: true });
            }
            sum.iter_mut().zip(&term).for_each(|(sum, term)| *sum += term);
            term = next;
            if !may_fade {
                term.iter_mut().for_each(|value| *value /= most);
            }
        }
        Err(Limit::Sweeps.into())
    }
}
