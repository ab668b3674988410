//! What extensions and scripts need from the window in every frame.

use dunlin_core::{
    extensions::{Options, Watcher, message},
    remote::Listener,
};
use dunlin_data::AssetPath;

use super::{cached::Epoch, controls, parts::Parts, validators::Validators};
use crate::{Context, theme::Tone};

pub(super) struct Service {
    options: Options,
    listener: Option<Listener>,
    /// The project's further folders, and what watches them along with the usual ones.
    watcher: Option<(Vec<String>, Watcher)>,
    /// The document and the revision of its selection that extensions last heard of.
    told: Option<(Option<AssetPath>, u64)>,
    playing: bool,
    parts: Parts,
    validators: Validators,
}

impl Service {
    pub fn new(cx: &mut Context, options: &Options) -> Self {
        let egui = cx.egui.clone();
        let listener = Listener::open(&options.home, cx.session.project().root(), move || {
            egui.request_repaint()
        });
        Self {
            options: options.clone(),
            listener: listener
                .inspect_err(|problem| tracing::warn!("{problem}"))
                .ok(),
            watcher: None,
            told: None,
            playing: false,
            parts: Parts::default(),
            validators: Validators::default(),
        }
    }

    fn tell_selection(&mut self, cx: &mut Context) {
        let now = Some((
            cx.documents.active().cloned(),
            cx.documents.selection().revision(),
        ));
        if self.told != now {
            self.told = now;
            let mut context = message::Context::default();
            context.document = cx.documents.active().map(AssetPath::to_string);
            context.selection = cx
                .documents
                .selection()
                .iter()
                .map(ToString::to_string)
                .collect();
            cx.session.tell_selection(context);
            cx.stash.entry::<Epoch>().0 += 1;
        }
    }

    fn reload_and_tick(&mut self, cx: &mut Context) {
        let project = cx.session.project();
        let further = &project.settings().plugin_folders;
        if self
            .watcher
            .as_ref()
            .is_none_or(|(watched, _)| watched != further)
        {
            let egui = cx.egui.clone();
            let watcher = Watcher::new(self.options.folders(project), move || {
                egui.request_repaint()
            });
            self.watcher = Some((further.clone(), watcher));
        }
        if self
            .watcher
            .as_ref()
            .is_some_and(|(_, watcher)| watcher.take_changed())
            && cx.session.reload_extensions()
        {
            cx.toast(Tone::Info, "Reloaded the extensions that changed.");
        }
        cx.session.with_extensions(|driver| driver.tick());
        if let Some(wait) = cx.session.extensions().next_tick() {
            cx.egui.request_repaint_after(wait);
        }
    }
}

impl crate::context::Service for Service {
    fn update(&mut self, cx: &mut Context) {
        if std::mem::replace(&mut self.playing, cx.is_playing()) != self.playing {
            cx.session.tell_playing(self.playing);
        }
        self.tell_selection(cx);
        // A field can vanish in the middle of a scrub, and then never reports the end.
        if !cx
            .egui
            .input(|input| input.pointer.any_down() || input.pointer.any_released())
        {
            controls::end_scrub(cx);
        }
        // Whatever ran during a drag would join its undo step.
        if !cx.session.in_gesture() {
            self.reload_and_tick(cx);
            self.validators.update(cx);
        }
        if self
            .listener
            .as_ref()
            .is_some_and(|listener| listener.serve(&mut cx.session) > 0)
        {
            cx.egui.request_repaint();
        }
        self.parts.update(cx);
    }
}
