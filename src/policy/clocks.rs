//! `clocks`: the application whose clock rings first.

use super::Policy;
use crate::semantics::{Agenda, RealOf, Step, View};

#[derive(Clone, Debug)]
pub(crate) struct Clocks;

impl Policy for Clocks {
    fn view(&self) -> View {
        View::Clocks
    }

    #[inline]
    fn select<A: Agenda>(&mut self, agenda: &mut A, chance: &mut A::Chance, step: &mut Step<RealOf<A>>) {
        step.time = agenda.now();
        if let Some(immediate) = agenda.any_immediate(chance) {
            return step.applications.push(immediate);
        }
        // Exponential clocks have no memory, so a race that an alarm cuts short is simply run again.
        let ring = agenda.race(chance).map(|(application, wait)| (application, agenda.now() + wait));
        let first = match (ring, agenda.first_alarm(chance)) {
            (Some(ring), Some(alarm)) => Some(if ring.1 < alarm.1 { ring } else { alarm }),
            (ring, alarm) => ring.or(alarm),
        };
        if let Some((application, time)) = first {
            step.applications.push(application);
            step.time = time;
        }
    }
}
