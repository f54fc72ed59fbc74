//! Whether executions end, and what the cheapest and the dearest cost.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::components::Component;
use super::moves::options;
use super::odometer::Odometer;
use super::space::Transition;
use super::{Components, Halt, Lasso, Space, StateId, Watch};

/// From the strongest promise to the weakest. Where there is a lasso, it shows what stands in the way.
pub(crate) enum Ending {
    Always,
    AlmostSurely,
    UnderThePolicy(Lasso),
    MayNot(Lasso),
}

/// The least cost of an execution that ends, if one does, and the most of any, if there is a most.
pub(crate) struct Extremes {
    pub best: Option<u64>,
    pub worst: Option<u64>,
}

impl Space<'_> {
    /// The space is explored in full.
    pub fn ending(&self, components: &Components, watch: &dyn Watch) -> Result<Ending, Halt> {
        let cycles = || components.backwards().filter(|component| component.is_cyclic(|state| self.targets(state)));
        if cycles().next().is_none() {
            return Ok(Ending::Always);
        }
        let is_closed =
            |it: &Component| it.states.iter().flat_map(|&state| self.targets(state)).all(|to| it.contains(to));
        let doomed = members(self.len(), cycles().filter(is_closed));
        if let Some(lasso) = self.path_round(|state| doomed[state as usize], |state| self.targets(state)) {
            return Ok(Ending::MayNot(lasso));
        }

        let mut stalls = Vec::new();
        for component in cycles() {
            stalls.extend(Game::new(self, component, watch)?.stalls(component));
        }
        stalls.sort_unstable();
        let targets = |state: StateId| {
            let first = stalls.partition_point(|&(from, _)| from < state);
            stalls[first..].iter().take_while(move |&&(from, _)| from == state).map(|&(_, to)| to)
        };
        let loops = Components::new(self.len(), targets);
        let looping = members(self.len(), loops.backwards().filter(|component| component.is_cyclic(targets)));
        Ok(self
            .path_round(|state| looping[state as usize], targets)
            .map_or(Ending::AlmostSurely, Ending::UnderThePolicy))
    }

    pub fn steps(&self, components: &Components) -> Extremes {
        let best = self.states().find(|&state| self.is_final(state)).map(|nearest| self.depth(nearest));
        Extremes { best, worst: self.dearest(components, |_| 1) }
    }

    pub fn messages(&self, components: &Components) -> Extremes {
        let cost = |transition: &Transition| self.effects[transition.effect as usize].messages;
        Extremes { best: self.cheapest(cost), worst: self.dearest(components, cost) }
    }

    /// By Dijkstra's search. Among equals it takes the latest state, which tends to be nearest the end.
    fn cheapest(&self, cost: impl Fn(&Transition) -> u64) -> Option<u64> {
        let mut least = vec![u64::MAX; self.len()];
        least[..self.starts.len()].fill(0);
        let mut queue: BinaryHeap<_> = self.start_states().map(|start| (Reverse(0), start)).collect();
        while let Some((Reverse(spent), state)) = queue.pop() {
            if self.is_final(state) {
                return Some(spent);
            }
            if spent > least[state as usize] {
                continue;
            }
            for transition in self.row(state) {
                let (further, known) = (spent + cost(transition), &mut least[transition.target as usize]);
                if further < *known {
                    *known = further;
                    queue.push((Reverse(further), transition.target));
                }
            }
        }
        None
    }

    fn dearest(&self, components: &Components, cost: impl Fn(&Transition) -> u64) -> Option<u64> {
        let mut most = vec![0; self.len()];
        for component in components.backwards() {
            let mut from_here = 0;
            for transition in component.states.iter().flat_map(|&state| self.row(state)) {
                if cost(transition) > 0 && component.contains(transition.target) {
                    return None;
                }
                from_here = from_here.max(cost(transition) + most[transition.target as usize]);
            }
            component.states.iter().for_each(|&state| most[state as usize] = from_here);
        }
        most.into_iter().max()
    }
}

fn members<'c>(count: usize, components: impl Iterator<Item = Component<'c>>) -> FixedBitSet {
    let mut set = FixedBitSet::with_capacity(count);
    set.extend(components.flat_map(|component| component.states).map(|&state| state as usize));
    set
}

/// A scheduler against chance, within one component. The scheduler loses when the execution leaves it.
///
/// The first nodes are the states. A state is lost once one of its draws is, a draw once all its
/// picks are, and a pick once one of its outcomes is. What is never lost holds an end component.
struct Game {
    /// How many more of its successors each node can lose before it is lost.
    lives: Vec<u32>,
    /// Each node with one that leads to it.
    arcs: Vec<(u32, u32)>,
    /// The state of each node.
    owners: Vec<StateId>,
}

impl Game {
    fn new(space: &Space, component: Component, watch: &dyn Watch) -> Result<Self, Halt> {
        let size = component.states.len();
        let mut game = Game { lives: vec![1; size], arcs: Vec::new(), owners: component.states.to_vec() };
        let mut policy = space.policy.clone();
        for (node, &state) in (0..).zip(component.states) {
            watch.proceed()?;
            let mut visit = space.visit(state)?;
            let options = options(&mut visit.position, &mut policy)?;
            let first_pick = game.lives.len() as u32;
            for applications in &options.picks {
                let pick = game.add(state, 1);
                let mut actions = Odometer::new();
                while let Some((next, _)) =
                    actions.next(|chance| visit.position.successor(applications, chance, None))?
                {
                    match space.find(&visit.past, &next).and_then(|target| component.position(target)) {
                        Some(outcome) => game.arcs.push((outcome as u32, pick)),
                        None => game.lives[pick as usize] = 0,
                    }
                }
            }
            for open in &options.draws {
                let draw = game.add(state, open.len());
                game.arcs.push((draw, node));
                game.arcs.extend(open.iter().map(|&pick| (first_pick + pick as u32, draw)));
            }
        }
        Ok(game)
    }

    fn add(&mut self, owner: StateId, lives: usize) -> u32 {
        self.owners.push(owner);
        self.lives.push(lives as u32);
        self.lives.len() as u32 - 1
    }

    /// The transitions by which a scheduler stays in the component for ever, whatever chance does.
    fn stalls(mut self, component: Component) -> Vec<(StateId, StateId)> {
        self.arcs.sort_unstable();
        let mut lost: Vec<_> = (0..self.lives.len() as u32).filter(|&node| self.lives[node as usize] == 0).collect();
        while let Some(node) = lost.pop() {
            let first = self.arcs.partition_point(|&(to, _)| to < node);
            for &(_, from) in self.arcs[first..].iter().take_while(|&&(to, _)| to == node) {
                let lives = &mut self.lives[from as usize];
                lost.extend((*lives == 1).then_some(from));
                *lives = lives.saturating_sub(1);
            }
        }
        let is_alive = |node: usize| self.lives[node] > 0;
        let outcomes =
            self.arcs.iter().filter(|&&(to, pick)| (to as usize) < component.states.len() && is_alive(pick as usize));
        let transitions = outcomes.map(|&(to, pick)| (self.owners[pick as usize], self.owners[to as usize]));
        transitions.filter(|&(from, _)| component.position(from).is_some_and(is_alive)).collect()
    }
}
