//! Seeded runs and damaged input. The tests of other crates use this file too.

use fastrand::Rng;

/// Runs `case` for each seed below `count`, and names the seed that fails. `DUNLIN_FUZZ_FACTOR`
/// multiplies the count, for a long run.
pub fn for_seeds(count: u64, case: impl Fn(&mut Rng)) {
    struct Seed(u64);
    impl Drop for Seed {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("the seed was {}", self.0);
            }
        }
    }
    let factor =
        std::env::var("DUNLIN_FUZZ_FACTOR").map_or(1, |factor| factor.parse().expect("a number"));
    for seed in (0..count * factor).map(Seed) {
        case(&mut Rng::with_seed(seed.0));
    }
}

pub fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

/// `bytes` with a few of them dropped, repeated or replaced.
pub fn damaged(rng: &mut Rng, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let end = bytes.len().min(start + rng.usize(..12));
        let tokens = [
            "(", ")", "[", "{", ",", "\"", "'", "\\", "r#", "b", "/*", "//", "..", "é", "-", "#!",
        ];
        let new = match rng.usize(..4) {
            0 => Vec::new(),
            1 => bytes[start..end].repeat(2),
            2 => (start..end)
                .map(|_| pick(rng, &[0, 1, 0x7f, 0x80, 0xff]))
                .collect(),
            _ => pick(rng, &tokens).into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}
