//! The set of states met so far.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::StateId;
use crate::limits::{self, Limit};

/// Packed states, end to end in one arena. They are compared whole, so no two are ever confused.
pub(super) struct Store {
    arena: Vec<u8>,
    /// Where each state begins, and where the last one ends.
    bounds: Vec<usize>,
    ids: HashTable<StateId>,
    hasher: DefaultHashBuilder,
    most_states: usize,
    most_bytes: usize,
}

impl Store {
    pub fn new(most_states: usize) -> Self {
        Store {
            arena: Vec::new(),
            bounds: vec![0],
            ids: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            most_states: most_states.min(StateId::MAX as usize - 1),
            most_bytes: most_states.max(limits::DEFAULT_STATES).saturating_mul(limits::BYTES_PER_STATE),
        }
    }

    pub fn len(&self) -> usize {
        self.ids.len()
    }

    pub fn bytes(&self) -> usize {
        self.arena.len()
    }

    /// How many states of this many bytes the limits allow.
    pub fn room(&self, bytes: usize) -> usize {
        self.most_states.min(self.most_bytes / bytes.max(1))
    }

    pub fn get(&self, id: StateId) -> &[u8] {
        slice(&self.arena, &self.bounds, id)
    }

    pub fn find(&self, bytes: &[u8]) -> Option<StateId> {
        self.ids.find(self.hasher.hash_one(bytes), |&id| self.get(id) == bytes).copied()
    }

    /// The number of a state. A new one gets the next.
    pub fn intern(&mut self, bytes: &[u8]) -> Result<StateId, Limit> {
        if let Some(known) = self.find(bytes) {
            return Ok(known);
        }
        if self.len() >= self.most_states {
            return Err(Limit::States(self.most_states));
        }
        if self.arena.len() + bytes.len() > self.most_bytes {
            return Err(Limit::StateBytes(self.most_bytes));
        }
        let id = self.len() as StateId;
        // Doubling would overshoot the limit by as much again.
        if self.arena.len() + bytes.len() > self.arena.capacity() {
            self.arena.reserve_exact(self.arena.len() / 4 + bytes.len());
        }
        self.arena.extend_from_slice(bytes);
        self.bounds.push(self.arena.len());
        let hash = |&id: &StateId| self.hasher.hash_one(slice(&self.arena, &self.bounds, id));
        self.ids.insert_unique(hash(&id), id, hash);
        Ok(id)
    }
}

fn slice<'a>(arena: &'a [u8], bounds: &[usize], id: StateId) -> &'a [u8] {
    &arena[bounds[id as usize]..bounds[id as usize + 1]]
}
