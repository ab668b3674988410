//! A themed harness, and what a user does to one with mouse and keyboard.

use dunlin_ui::theme;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Theme, Ui, Vec2};
use egui_kittest::{Harness, kittest::Queryable as _};

/// A window of `size` in the editor's look that `show` fills.
pub fn harness<S>(
    size: [f32; 2],
    state: S,
    mut show: impl FnMut(&mut Ui, &mut S) + 'static,
) -> Harness<'static, S> {
    let app = move |ui: &mut Ui, state: &mut S| {
        theme::apply(ui.ctx());
        ui.painter()
            .rect_filled(ui.ctx().content_rect(), 0, theme::palette(ui).surface);
        show(ui, state);
    };
    Harness::builder()
        .with_size(size)
        .with_step_dt(0.02)
        .build_ui_state(app, state)
}

/// The actions of a user. Each leaves the interface settled.
pub trait User {
    /// Runs the frames that popups and focus take to catch up.
    fn settle(&mut self);
    /// Runs frames until `done`, for work on other threads.
    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool);

    /// The middle of the one control called `label`.
    fn center_of(&self, label: &str) -> Pos2;
    /// Whether any control is called `label`.
    fn shows(&self, label: &str) -> bool;
    /// The value that the control called `label` shows.
    fn value_of(&self, label: &str) -> String;
    /// Sends one event.
    fn send(&mut self, event: Event);
    /// Compares both themes with `tests/snapshots/NAME_dark.png` and `NAME_light.png`.
    fn snapshot_themes(&mut self, name: &str);

    /// Moves the pointer to `pos`, and presses or releases a button there.
    fn button_at(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.send(Event::PointerMoved(pos));
        let modifiers = Modifiers::NONE;
        self.send(Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers,
        });
    }

    /// Clicks the control called `label` with `button`.
    fn click_with(&mut self, label: &str, button: PointerButton) {
        let pos = self.center_of(label);
        self.button_at(pos, button, true);
        self.button_at(pos, button, false);
        self.settle();
    }

    /// Clicks the control called `label`.
    fn click(&mut self, label: &str) {
        self.click_with(label, PointerButton::Primary);
    }

    /// Picks `item` from the context menu of the control called `label`.
    fn context_menu(&mut self, label: &str, item: &str) {
        self.click_with(label, PointerButton::Secondary);
        self.click(item);
    }

    /// Presses and releases a key with `modifiers` held.
    fn chord(&mut self, modifiers: Modifiers, key: Key) {
        for pressed in [true, false] {
            self.send(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            });
        }
        self.settle();
    }

    /// Presses and releases a key.
    fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    /// Types into whatever has the keyboard.
    fn write(&mut self, text: &str) {
        self.send(Event::Text(text.to_owned()));
        self.settle();
    }

    /// Replaces the text of the field called `label`, and presses Enter.
    fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.chord(Modifiers::COMMAND, Key::A);
        self.write(text);
        self.press(Key::Enter);
    }

    /// Presses on the control called `label` and moves by `by`. Returns where the pointer is.
    fn grab(&mut self, label: &str, by: Vec2) -> Pos2 {
        let from = self.center_of(label);
        self.button_at(from, PointerButton::Primary, true);
        for step in 1..=4 {
            self.send(Event::PointerMoved(from + by * (step as f32 / 4.0)));
        }
        self.settle();
        from + by
    }

    /// Lets go of the button at `pos`.
    fn release(&mut self, pos: Pos2) {
        self.button_at(pos, PointerButton::Primary, false);
        self.settle();
    }

    /// Drags the control called `label` by `by`.
    fn drag_by(&mut self, label: &str, by: Vec2) {
        let pos = self.grab(label, by);
        self.release(pos);
    }

    /// Drags the control called `label` onto the one called `target`.
    fn drag_onto(&mut self, label: &str, target: &str) {
        self.drag_by(label, self.center_of(target) - self.center_of(label));
    }
}

impl<S> User for Harness<'_, S> {
    fn settle(&mut self) {
        self.run_steps(3);
    }

    #[track_caller]
    fn wait_until(&mut self, done: impl Fn(&mut Self) -> bool) {
        for _ in 0..6000 {
            if done(self) {
                return self.settle();
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
            self.step();
        }
        panic!("what was waited for did not happen");
    }

    #[track_caller]
    fn center_of(&self, label: &str) -> Pos2 {
        self.get_by_label(label).rect().center()
    }

    fn shows(&self, label: &str) -> bool {
        self.query_all_by_label(label).next().is_some()
    }

    #[track_caller]
    fn value_of(&self, label: &str) -> String {
        self.get_by_label(label).value().unwrap_or_default()
    }

    fn send(&mut self, event: Event) {
        self.event(event);
        self.step();
    }

    fn snapshot_themes(&mut self, name: &str) {
        self.send(Event::PointerGone);
        for (theme, suffix) in [(Theme::Dark, "dark"), (Theme::Light, "light")] {
            self.ctx.set_theme(theme);
            self.run_steps(8);
            self.snapshot(format!("{name}_{suffix}"));
        }
    }
}
