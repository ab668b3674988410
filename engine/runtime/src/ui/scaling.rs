//! `window.scale_to_fit`: the same picture in a window of any size.
//!
//! It works through the window's scale factor, so that cameras, the UI, text and the pointer all agree
//! that the picture has the size in the project's settings.

use bevy::{
    camera::{CameraOutputMode, CameraUpdateSystems, RenderTarget, Viewport},
    prelude::*,
    window::{PrimaryWindow, WindowRef},
};
use dunlin_data::WindowSettings;

use crate::{AppMode, DunlinSystems};

/// The size that the game was made for, in logical pixels.
#[derive(Resource)]
struct BaseSize(Vec2);

pub(crate) fn add(app: &mut App, settings: &WindowSettings) {
    if settings.scale_to_fit {
        let size = UVec2::new(settings.width, settings.height).max(UVec2::ONE);
        app.insert_resource(BaseSize(size.as_vec2())).add_systems(
            PostUpdate,
            fit.after(DunlinSystems::Modules)
                .before(CameraUpdateSystems)
                .run_if(not(resource_equals(AppMode::Editing))),
        );
    }
}

/// On a camera of the window: the viewport that the game gave it, and the one that was put in its place.
#[derive(Component)]
struct Fitted {
    own: Option<URect>,
    put: Option<URect>,
}

fn fit(
    base: Res<BaseSize>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
    mut cameras: Query<(
        Entity,
        &mut Camera,
        &RenderTarget,
        &mut Projection,
        Option<&Fitted>,
    )>,
    mut commands: Commands,
) {
    let size = window.physical_size();
    // A minimised window has no size.
    if size.min_element() == 0 {
        return;
    }
    let factor = (size.as_vec2() / base.0).min_element();
    let rescaled = window.resolution.scale_factor_override() != Some(factor);
    if rescaled {
        window.resolution.set_scale_factor_override(Some(factor));
    }
    let whole = URect::from_corners(UVec2::ZERO, size);
    let corner = ((size.as_vec2() - base.0 * factor) / 2.0).round();
    for (entity, mut camera, target, mut projection, fitted) in &mut cameras {
        if !matches!(target, RenderTarget::Window(WindowRef::Primary)) {
            continue;
        }
        if rescaled {
            // That has Bevy take the new factor now, and not scale the viewport again when it hears of it.
            projection.set_changed();
        }
        let now = camera.viewport.as_ref().map(|it| URect {
            min: it.physical_position,
            max: it.physical_position.saturating_add(it.physical_size),
        });
        let own = fitted.filter(|it| it.put == now).map_or(now, |it| it.own);
        let part = own.map_or(Rect::from_corners(Vec2::ZERO, base.0), |it| it.as_rect());
        let [min, max] = [part.min, part.max].map(|it| (corner + it * factor).round().as_uvec2());
        let min = min.min(size - 1);
        let put = URect {
            min,
            max: max.min(size).max(min + 1),
        };
        let put = (own.is_some() || put != whole).then_some(put);
        if put != now {
            let depth = camera.viewport.take().unwrap_or_default().depth;
            camera.viewport = put.map(|it| Viewport {
                physical_position: it.min,
                physical_size: it.size(),
                depth,
            });
            blacken_bars(&mut camera);
        }
        if fitted.is_none_or(|it| (it.own, it.put) != (own, put)) {
            commands.entity(entity).try_insert(Fitted { own, put });
        }
    }
}

fn blacken_bars(camera: &mut Camera) {
    if let CameraOutputMode::Write {
        clear_color: bars @ ClearColorConfig::Default,
        ..
    } = &mut camera.output_mode
    {
        *bars = ClearColorConfig::Custom(Color::BLACK);
    }
}
