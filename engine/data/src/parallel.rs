//! Sharing a long run of work among the processor's cores.

use std::{num::NonZero, panic::resume_unwind, thread};

/// The fewest entities that are worth a thread.
const ENTITIES: usize = 2000;

/// Into how many shares to cut `amount` of work, where less than `least` is not worth a thread.
pub fn shares(amount: usize, least: usize) -> usize {
    match amount / least {
        0 | 1 => 1,
        most => most.min(thread::available_parallelism().map_or(1, NonZero::get)),
    }
}

/// What `work` gives for each share, in order. The first runs on this thread, as does any that gets no other.
pub fn map<S: Sync, T: Send>(shares: &[S], work: impl Fn(&S) -> T + Sync) -> Vec<T> {
    let work = &work;
    thread::scope(|scope| {
        let start = |share| thread::Builder::new().spawn_scoped(scope, move || work(share));
        let threads: Vec<_> = (shares.iter().enumerate())
            .map(|(at, share)| (share, (at > 0).then(|| start(share))))
            .collect();
        let finish = |(share, thread)| match thread {
            Some(Ok(thread)) => {
                thread::ScopedJoinHandle::join(thread).unwrap_or_else(|panic| resume_unwind(panic))
            }
            _ => work(share),
        };
        threads.into_iter().map(finish).collect()
    })
}

/// Cuts a list with one item for each entity into shares, and joins what `work` gives for them, in order.
pub fn flat_map<S: Sync, T: Send>(items: &[S], work: impl Fn(&[S]) -> Vec<T> + Sync) -> Vec<T> {
    let count = shares(items.len(), ENTITIES);
    if count == 1 {
        return work(items);
    }
    let shares = Vec::from_iter(items.chunks(items.len().div_ceil(count)));
    let joined = |mut all: Vec<T>, share| {
        all.extend(share);
        all
    };
    let results = map(&shares, |share| work(share));
    results.into_iter().reduce(joined).unwrap_or_default()
}
