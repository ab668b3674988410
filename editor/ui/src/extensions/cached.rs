//! Keeps an extension's answer until something happens that could change it.

use std::rc::Rc;

use crate::Context;

/// Rises when extensions are told of another selection.
#[derive(Default)]
pub(super) struct Epoch(pub u64);

pub(super) struct Cached<T>(Option<(Moment, Rc<T>)>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(None)
    }
}

/// Differs from the last whenever a document, the selection or an extension's own state may.
pub(super) type Moment = [u64; 3];

pub(super) fn moment(cx: &Context) -> Moment {
    let epoch = cx.stash.get::<Epoch>().map_or(0, |epoch| epoch.0);
    [
        cx.problems.revision(),
        epoch,
        cx.session.extensions().activity(),
    ]
}

impl<T> Cached<T> {
    pub fn get(&mut self, cx: &mut Context, ask: impl FnOnce(&mut Context) -> T) -> Rc<T> {
        let now = moment(cx);
        let kept = self.0.take().filter(|(then, _)| *then == now);
        self.0
            .insert(kept.unwrap_or_else(|| (now, Rc::new(ask(cx)))))
            .1
            .clone()
    }
}
