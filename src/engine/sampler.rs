//! Weighted choice in constant time, with no sum that could drift.
//!
//! Entries are kept in one bucket for each power of two. A draw pretends that each weighs as much as
//! its bucket's ceiling, and is then thinned to the true weight.

use crate::chance::Random;

const EXPONENTS: usize = 2048;
const MANTISSA_BITS: u32 = 52;
/// A subnormal weight has no exponent to sort it by, and is given this one.
const LIGHTEST: f64 = f64::MIN_POSITIVE;
/// Within this many buckets, the ceilings of up to 2²⁹ entries add up exactly in a float.
const EXACT_SPAN: usize = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub weight: f64,
    pub key: u32,
    /// Whatever the owner wants back with the key.
    pub tag: u32,
}

/// Bucket 0 is never used, so the default is "nowhere".
#[derive(Clone, Copy, Debug, Default)]
struct Seat {
    bucket: u32,
    position: u32,
}

#[derive(Debug)]
pub(super) struct Sampler {
    /// By the exponent of their ceiling, as a float stores it.
    buckets: Box<[Vec<Entry>; EXPONENTS]>,
    /// Every bucket outside `lowest..=highest` is empty.
    lowest: usize,
    highest: usize,
    /// The sum of all entries' ceilings. Past [`EXACT_SPAN`] it is added up afresh for each draw.
    mass: f64,
    len: usize,
    /// By key, as far as the largest key seen.
    seats: Vec<Seat>,
}

#[inline]
fn bucket_of(weight: f64) -> usize {
    ((weight.to_bits() + ((1 << MANTISSA_BITS) - 1)) >> MANTISSA_BITS) as usize % EXPONENTS
}

#[inline]
fn ceiling(bucket: usize) -> f64 {
    f64::from_bits((bucket as u64) << MANTISSA_BITS)
}

impl Sampler {
    pub fn new() -> Self {
        let buckets = Box::new([const { Vec::new() }; EXPONENTS]);
        Sampler { buckets, lowest: EXPONENTS, highest: 0, mass: 0.0, len: 0, seats: Vec::new() }
    }

    pub fn clear(&mut self) {
        (self.lowest..=self.highest).for_each(|bucket| self.buckets[bucket].clear());
        self.seats.clear();
        (self.lowest, self.highest, self.mass, self.len) = (EXPONENTS, 0, 0.0, 0);
    }

    pub fn copy_from(&mut self, other: &Sampler) {
        self.clear();
        (other.lowest..=other.highest).for_each(|bucket| self.buckets[bucket].clone_from(&other.buckets[bucket]));
        self.seats.clone_from(&other.seats);
        (self.lowest, self.highest, self.mass, self.len) = (other.lowest, other.highest, other.mass, other.len);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The entries whose weight is at most 1 and above a half.
    #[inline]
    pub fn units(&self) -> &[Entry] {
        &self.buckets[bucket_of(1.0)]
    }

    #[cfg(test)]
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.buckets.iter().flatten().copied()
    }

    /// Gives a key its weight. At weight 0 it is taken out.
    #[inline(always)]
    pub fn set(&mut self, key: u32, weight: f64, tag: u32) {
        let seat = self.seats.get(key as usize).copied().unwrap_or_default();
        if weight == 0.0 {
            if seat.bucket != 0 {
                self.unseat(seat);
                self.seats[key as usize] = Seat::default();
            }
            return;
        }
        let entry = Entry { weight: if weight < LIGHTEST { LIGHTEST } else { weight }, key, tag };
        let bucket = bucket_of(entry.weight);
        if seat.bucket as usize == bucket {
            self.buckets[bucket][seat.position as usize] = entry;
            return;
        }
        if seat.bucket != 0 {
            self.unseat(seat);
        } else if key as usize >= self.seats.len() {
            self.seats.resize(key as usize + 1, Seat::default());
        }
        self.seats[key as usize] = Seat { bucket: bucket as u32, position: self.buckets[bucket].len() as u32 };
        self.buckets[bucket].push(entry);
        (self.lowest, self.highest) = (self.lowest.min(bucket), self.highest.max(bucket));
        self.mass += ceiling(bucket);
        self.len += 1;
    }

    #[inline(always)]
    fn unseat(&mut self, seat: Seat) {
        let bucket = &mut self.buckets[seat.bucket as usize % EXPONENTS];
        let last = bucket[bucket.len() - 1];
        bucket.swap_remove(seat.position as usize);
        self.seats[last.key as usize].position = seat.position;
        self.mass -= ceiling(seat.bucket as usize);
        self.len -= 1;
    }

    #[cold]
    fn add_up_afresh(&mut self) {
        let used = (self.lowest..=self.highest).filter(|&bucket| !self.buckets[bucket].is_empty());
        self.mass = used.clone().map(|bucket| self.buckets[bucket].len() as f64 * ceiling(bucket)).sum();
        (self.lowest, self.highest) = used.fold((EXPONENTS, 0), |(lowest, _), bucket| (lowest.min(bucket), bucket));
    }

    /// An entry, in proportion to its weight. The sampler is not empty.
    #[inline(always)]
    pub fn draw(&mut self, random: &mut Random) -> Entry {
        self.thin(random, |_| {})
    }

    /// The same, with the time until it rings if each weight is the rate of a clock.
    #[inline(always)]
    pub fn race(&mut self, random: &mut Random) -> (Entry, f64) {
        // Time passes for the attempts that are thinned out too, so the true total is never needed.
        let mut wait = 0.0;
        let entry = self.thin(random, |random| wait += random.exponential());
        (entry, wait / self.mass)
    }

    #[inline(always)]
    fn thin(&mut self, random: &mut Random, mut on_attempt: impl FnMut(&mut Random)) -> Entry {
        if self.highest - self.lowest > EXACT_SPAN {
            self.add_up_afresh();
        }
        loop {
            on_attempt(random);
            let mut point = random.unit() * self.mass;
            for bucket in self.lowest..self.highest + 1 {
                let entries = &self.buckets[bucket % EXPONENTS];
                let mass = f64::from(entries.len() as u32) * ceiling(bucket);
                if point < mass {
                    // Both scalings are by powers of two, and so exact.
                    let position = (point * ceiling(2 * bucket_of(1.0) - bucket)) as i64;
                    let entry = entries[position as usize];
                    if point - position as f64 * ceiling(bucket) < entry.weight {
                        return entry;
                    }
                    break;
                }
                point -= mass;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chance::Chance;

    fn assert_draws_follow(sampler: &mut Sampler, weights: &[f64]) {
        const DRAWS: usize = 100_000;
        let mut random = Random::new(1, 0);
        let (mut counts, mut time) = (vec![0.0; weights.len()], 0.0);
        let total: f64 = weights.iter().sum();
        for _ in 0..DRAWS {
            let (entry, wait) = sampler.race(&mut random);
            counts[entry.key as usize] += 1.0;
            time += wait * total;
        }
        for (count, weight) in counts.iter().zip(weights) {
            let expected = DRAWS as f64 * (weight / total);
            assert!((count - expected).abs() <= 4.0 * expected.sqrt(), "{counts:?} for {weights:?}");
        }
        assert!((time / DRAWS as f64 - 1.0).abs() < 0.015, "the mean wait is off for {weights:?}");
    }

    #[test]
    fn draws_and_waits_follow_the_weights_at_any_scale() {
        for weights in [&[1.0, 1.0, 3.0, 0.3, 17.0, 0.0][..], &[1e-300, 3e-300], &[1e-280, 1e270, 3e270, 1.0]] {
            let mut sampler = Sampler::new();
            (0..).zip(weights).for_each(|(key, &weight)| sampler.set(key, weight, 0));
            assert_draws_follow(&mut sampler, weights);
        }
    }

    #[test]
    fn very_unequal_weights_leave_no_trace() {
        let (mut sampler, mut random) = (Sampler::new(), Random::new(2, 0));
        for _ in 0..100_000 {
            let weight = random.unit() * 10f64.powi(random.below(60) as i32 - 30);
            sampler.set(random.below(4) as u32, weight, 0);
            sampler.draw(&mut random);
        }
        let weights = [1e-9, 0.0, 2.5e-9, 0.0];
        (0..).zip(weights).for_each(|(key, weight)| sampler.set(key, weight, 0));
        assert_draws_follow(&mut sampler, &weights);
    }
}
