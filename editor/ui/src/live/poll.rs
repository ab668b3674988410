//! Asking the game one thing again and again.

use dunlin_core::{Result, game::Pending};
use dunlin_data::link::{Reply, Request};

use crate::Context;

/// Seconds from one request to the next.
const INTERVAL: f64 = 0.1;

/// At most one request is on its way, so a slow game is asked less often.
#[derive(Default)]
pub(crate) struct Poll {
    pending: Option<Pending>,
    due: f64,
}

impl Poll {
    /// Call it in each frame that shows the answer. Returns one that has just come.
    pub fn run(
        &mut self,
        cx: &mut Context,
        request: impl FnOnce() -> Request,
    ) -> Option<Result<Reply>> {
        self.run_every(INTERVAL, cx, request)
    }

    /// As [`Self::run`], with so many seconds from one request to the next.
    pub fn run_every(
        &mut self,
        interval: f64,
        cx: &mut Context,
        request: impl FnOnce() -> Request,
    ) -> Option<Result<Reply>> {
        cx.egui.request_repaint_after_secs(interval as f32);
        if let Some(pending) = &self.pending {
            let answer = pending.take()?;
            self.pending = None;
            return Some(answer);
        }
        let now = cx.egui.input(|input| input.time);
        if now >= self.due {
            self.due = now + interval;
            self.pending = cx.session.ask_game(request()).ok();
        }
        None
    }
}
