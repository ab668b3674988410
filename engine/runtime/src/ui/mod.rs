//! Menus and HUDs, made of Bevy's own UI components.

mod buttons;
mod cover;
mod fallback_font;
mod focus;
pub(crate) mod scaling;
mod screens;
mod text;

use bevy::{camera::visibility::VisibilitySystems, prelude::*, ui::UiSystems};
pub use buttons::ButtonControl;
pub(crate) use screens::Rank;
pub use screens::{ScreenOf, scene_parent};
pub use text::TextValue;

use crate::{AppMode, DunlinSystems, ModulesAppExt, schema::Note};

pub(crate) fn plugin(app: &mut App) {
    fallback_font::plugin(app);
    let screens = (screens::lift, screens::tend, screens::fill_window)
        .chain()
        .after(DunlinSystems::Modules);
    app.add_module(buttons::Buttons::default())
        .add_module(text::Texts)
        .add_systems(
            PostUpdate,
            cover::mark
                .after(DunlinSystems::Modules)
                .run_if(resource_equals(AppMode::Playing))
                .run_if(any_with_component::<ButtonControl>),
        )
        .add_systems(
            PostUpdate,
            screens
                .before(UiSystems::Prepare)
                .before(UiSystems::Stack)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::VisibilityPropagate),
        );
}

pub(crate) fn notes() -> Vec<Note> {
    vec![
        Note::managed::<ButtonControl, buttons::Buttons>(),
        Note::managed::<TextValue, text::Texts>(),
    ]
}
