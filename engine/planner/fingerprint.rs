//! A search takes two states with one fingerprint for the same state. So a fingerprint has 64 bits
//! on every platform, where a hash table's hasher has only 32 in a browser.

use std::hash::{Hash, Hasher};

struct Fingerprinter(u64);

impl Hasher for Fingerprinter {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u16(&mut self, number: u16) {
        self.write_u64(number.into());
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0.rotate_left(29) ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// Fingerprints are combined with xor, which needs every bit to be well mixed.
    fn finish(&self) -> u64 {
        let stir = |bits: u64, factor: u64| (bits ^ bits >> 30).wrapping_mul(factor);
        let bits = [0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb].into_iter().fold(self.0, stir);
        bits ^ bits >> 31
    }
}

pub fn fingerprint(value: impl Hash) -> u64 {
    let mut hasher = Fingerprinter(1);
    value.hash(&mut hasher);
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::fingerprint;

    #[test]
    fn a_length_has_the_fingerprint_that_it_would_on_any_platform() {
        assert_eq!(fingerprint(7_usize), fingerprint(7_u32));
        assert_eq!(fingerprint(7_usize), fingerprint(7_u64));
    }

    /// With 32 bits, about 29 pairs of these would collide.
    #[test]
    fn half_a_million_small_pairs_all_differ() {
        let pairs =
            (0..1_000_u32).flat_map(|first| (0..500_i64).map(move |second| (first, second)));
        let mut fingerprints: Vec<u64> = pairs.map(fingerprint).collect();
        fingerprints.sort_unstable();
        fingerprints.dedup();
        assert_eq!(fingerprints.len(), 500_000);
    }
}
