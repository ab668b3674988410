//! Sharing a long run of work among the processor's cores.

use std::{num::NonZero, panic::resume_unwind, thread};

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
