//! The built-in components, and what the editor needs to know of the foreign types in them.
//!
//! A field is omitted if Bevy rewrites it or no file can hold it.

#[cfg(feature = "3d")]
use bevy::pbr::{DistanceFog, FogFalloff};
use bevy::{
    camera::{ScalingMode, Viewport},
    core_pipeline::tonemapping::Tonemapping,
    post_process::bloom::Bloom,
    prelude::*,
    sprite::{Anchor, Text2dShadow},
    text::{FontSize, FontSource, FontWeight, FontWidth, LineHeight, TextBounds},
};

use super::Note;
#[cfg(feature = "3d")]
use crate::components::{Model, PbrMaterial, Primitive3d, Shape3d, Sky};
use crate::{
    attributes::{Dimension::*, FieldHandle, HiddenField, MultilineText, ValueRange},
    components::{Primitive2d, Shape2d, SoundSource},
};

pub(super) fn table() -> Vec<Note> {
    [
        general(),
        flat(),
        text(),
        super::interface::notes(),
        crate::animation::notes(),
        crate::flow::notes(),
        crate::input::notes(),
        crate::memory::notes(),
        crate::sound::notes(),
        crate::ui::notes(),
        cameras(),
        #[cfg(feature = "3d")]
        solids(),
        #[cfg(feature = "3d")]
        lights(),
        effects(),
        super::levels::table(),
        crate::parts::notes(),
        crate::resources::notes(),
        crate::rooms::notes(),
        crate::tiles::notes(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Adds the requirements that Bevy's render plugins add, and that `#[require]` does not show.
pub(super) fn plugin_requirements(world: &mut World) {
    world.register_required_components_with::<Camera2d, Tonemapping>(|| Tonemapping::None);
    world.register_required_components::<Camera3d, Tonemapping>();
    // Only in the schema, so that the buttons which a game's code spawns stay as Bevy has them.
    world.register_required_components::<Button, crate::ui::ButtonControl>();
}

fn positive() -> ValueRange {
    ValueRange::at_least(0)
}

fn fraction() -> ValueRange {
    ValueRange::new(0, 1)
}

#[rustfmt::skip]
fn general() -> Vec<Note> {
    vec![
        Note::foreign::<Transform>("bevy.Transform", "General", "Where the entity is, relative to its parent.").inputs()
            .field("translation", "Its position. In 2D, a greater z is drawn in front.").with(Length)
            .field("rotation", "Which way it is turned.")
            .field("scale", "Its size along each axis. A negative number mirrors it.").with(Scale),
        Note::foreign::<Visibility>("bevy.Visibility", "General", "Whether the entity is drawn. Inherited follows its parent.").inputs(),
        Note::ours::<crate::components::Metadata>(),
        Note::ours::<SoundSource>(),
        Note::foreign::<SpatialListener>("bevy.SpatialListener", "Sound", "The ears that hear spatial sounds. Put one on the camera or the player.")
            .field("left_ear_offset", "Where the left ear is.").with(Length)
            .field("right_ear_offset", "Where the right ear is.").with(Length),
        Note::color::<Color>(),
        Note::color::<Srgba>(),
        Note::color::<LinearRgba>(),
    ]
}

#[rustfmt::skip]
fn flat() -> Vec<Note> {
    vec![
        Note::foreign::<Sprite>("bevy.Sprite", "2D", "Draws an image, or a rectangle of one colour.").inputs()
            .field("image", "The picture. Without one, set a custom size to draw a plain rectangle.")
            .field("texture_atlas", "A cell of an atlas that code makes. Use rect to pick a cell in the editor.").with(HiddenField)
            .field("color", "What the image is multiplied by. White changes nothing.")
            .field("flip_x", "Mirrors it left to right.")
            .field("flip_y", "Mirrors it top to bottom.")
            .field("custom_size", "The size to draw it at, in place of the image's own.").with(Length)
            .field("rect", "The part of the image to draw, from its top left corner.").with(Pixels)
            .field("image_mode", "How the image fills a custom size: stretched, scaled, sliced or tiled."),
        Note::part::<SpriteImageMode>().variants([SpriteImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 }]),
        Note::foreign::<Anchor>("bevy.Anchor", "2D", "The point of a sprite or text that lies at the entity's position.")
            .field("0", "(0, 0) is the centre, (-0.5, -0.5) the bottom left corner and (0.5, 0.5) the top right."),
        Note::ours::<Shape2d>(),
        Note::part::<Primitive2d>().variants(Primitive2d::STARTS),
    ]
}

#[rustfmt::skip]
fn text() -> Vec<Note> {
    vec![
        Note::foreign::<Text2d>("bevy.Text2d", "Text", "Draws text in a 2D scene.").inputs()
            .field("0", "The text.").with(MultilineText),
        Note::foreign::<TextFont>("bevy.TextFont", "Text", "The typeface and size of text.")
            .omit(&["font_features", "font_variations"])
            .field("font", "A font file, or the name of a family. With no file it is Bevy's own font.")
            .field("font_size", "The height of the letters.")
            .field("weight", "How bold a variable font is: 400 is normal and 700 is bold.")
            .field("width", "How wide a variable font is: 1 is normal.")
            .field("style", "Upright or slanted, where the font has both.")
            .field("font_smoothing", "None keeps the edges of a pixel font hard."),
        Note::part::<FontSource>().field("0", "The font."),
        Note::part::<FontSize>()
            .start(|| Box::new(TextFont::default().font_size))
            .variants([
                FontSize::Vw(2.0),
                FontSize::Vh(4.0),
                FontSize::VMin(4.0),
                FontSize::VMax(2.0),
                FontSize::Rem(1.0),
            ])
            .field("0", "The size, in the chosen unit.").with(positive()),
        Note::part::<FontWeight>()
            .start(|| Box::new(FontWeight::NORMAL))
            .field("0", "From 1 to 1000.").with(ValueRange::new(1, 1000)),
        Note::part::<FontWidth>()
            .start(|| Box::new(FontWidth::NORMAL))
            .field("0", "1 is normal.").with(positive()),
        Note::foreign::<TextColor>("bevy.TextColor", "Text", "The colour of text.").inputs()
            .field("0", "The colour."),
        Note::foreign::<TextLayout>("bevy.TextLayout", "Text", "How the lines of text are aligned and broken.")
            .field("justify", "How the lines are aligned with one another.")
            .field("linebreak", "Where a line that is wider than the text's bounds may break."),
        Note::foreign::<TextBounds>("bevy.TextBounds", "Text", "The box that text is wrapped in.")
            .field("width", "The width at which lines break.").with(Length).with(positive())
            .field("height", "The height past which lines are left out.").with(Length).with(positive()),
        Note::foreign::<LineHeight>("bevy.LineHeight", "Text", "The distance from one line of text to the next.")
            .start(|| Box::new(LineHeight::default()))
            .variants([LineHeight::Px(24.0)]),
        Note::foreign::<Text2dShadow>("bevy.Text2dShadow", "Text", "Draws a shadow behind text.")
            .field("offset", "How far the shadow lies from the text.").with(Length)
            .field("color", "The colour of the shadow."),
    ]
}

#[rustfmt::skip]
fn cameras() -> Vec<Note> {
    vec![
        Note::foreign::<Camera2d>("bevy.Camera2d", "Camera", "Shows a 2D scene."),
        #[cfg(feature = "3d")]
        Note::foreign::<Camera3d>("bevy.Camera3d", "Camera", "Shows a 3D scene, looking along its own -z.")
            .omit(&["depth_load_op", "depth_texture_usages"]),
        Note::foreign::<Camera>("bevy.Camera", "Camera", "What 2D and 3D cameras have in common. Each of them brings it along.")
            .omit(&[
            "computed",
            "output_mode",
            "msaa_writeback",
            "invert_culling",
            "sub_camera_view",
        ])
            .field("viewport", "The part of the window to draw in, in place of all of it.")
            .field("order", "A camera with a greater order is drawn over one with a lesser.")
            .field("is_active", "Whether it draws.")
            .field("clear_color", "What is behind the scene. None keeps what an earlier camera drew."),
        Note::part::<Viewport>()
            .omit(&["depth"])
            .field("physical_position", "Its top left corner in the window.").with(Pixels)
            .field("physical_size", "Its width and height.").with(Pixels).with(ValueRange::at_least(1)),
        Note::foreign::<Projection>("bevy.Projection", "Camera", "How a camera flattens the scene onto the screen.")
            .omit(&["Custom"]),
        Note::part::<PerspectiveProjection>()
            .omit(&["aspect_ratio", "near_clip_plane"])
            .field("fov", "The angle from the bottom of the view to the top.").with(Angle).with(ValueRange::new(0.1f64.to_radians(), 179f64.to_radians()))
            .field("near", "Anything nearer is not drawn.").with(Length).with(positive())
            .field("far", "Anything further is not drawn.").with(Length).with(positive()),
        Note::part::<OrthographicProjection>()
            .start(|| {
                Box::new(OrthographicProjection {
                    scaling_mode: ScalingMode::FixedVertical {
                        viewport_height: 10.0,
                    },
                    ..OrthographicProjection::default_3d()
                })
            })
            .omit(&["area"])
            .field("near", "Anything nearer is not drawn.").with(Length)
            .field("far", "Anything further is not drawn.").with(Length)
            .field("viewport_origin", "Where the camera's position lies on the screen: (0.5, 0.5) is the centre.")
            .field("scaling_mode", "How much of the world is in view as the window changes size.")
            .field("scale", "Zooms out: 2 shows twice as much.").with(Scale).with(positive()),
        Note::part::<ScalingMode>().variants([
            ScalingMode::Fixed {
                width: 1280.0,
                height: 720.0,
            },
            ScalingMode::AutoMin {
                min_width: 1280.0,
                min_height: 720.0,
            },
            ScalingMode::AutoMax {
                max_width: 1280.0,
                max_height: 720.0,
            },
            ScalingMode::FixedVertical {
                viewport_height: 720.0,
            },
            ScalingMode::FixedHorizontal {
                viewport_width: 1280.0,
            },
        ]),
    ]
}

#[cfg(feature = "3d")]
fn solids() -> Vec<Note> {
    vec![
        Note::ours::<Shape3d>(),
        Note::part::<Primitive3d>().variants(Primitive3d::STARTS),
        Note::ours::<PbrMaterial>(),
        Note::part::<AlphaMode>().variants([AlphaMode::Mask(0.5)]),
        Note::ours::<Model>(),
    ]
}

#[cfg(feature = "3d")]
#[rustfmt::skip]
fn lights() -> Vec<Note> {
    let light = |note: Note| {
        note.field("color", "The colour of the light.")
            .field("shadow_maps_enabled", "Whether it casts shadows, which costs time each frame.")
            .field("contact_shadows_enabled", "Whether it casts fine shadows where things touch, for cameras that draw those.")
            .field("affects_lightmapped_mesh_diffuse", "Whether it also lights meshes whose light is baked.")
            .field("shadow_depth_bias", "Raise it if surfaces show stripes of shadow; lower it if shadows come loose.")
            .field("shadow_normal_bias", "As the depth bias, along each surface's normal.")
    };
    let lamp = |note: Note, handle: FieldHandle| {
        light(note)
            .field("intensity", "How much light it gives.").with(LuminousPower).with(positive())
            .field("range", "How far the light reaches.").with(handle).with(Length).with(positive())
            .field("radius", "The size of the bulb, which widens highlights.").with(Length).with(positive())
            .field("shadow_map_near_z", "Anything nearer to the light casts no shadow.").with(Length)
    };
    let cone = || ValueRange::new(0, std::f64::consts::FRAC_PI_2);
    vec![
        lamp(Note::foreign::<PointLight>("bevy.PointLight", "Light", "Shines in every direction from a point, as a bulb does.").inputs(), FieldHandle::Range),
        lamp(Note::foreign::<SpotLight>("bevy.SpotLight", "Light", "Shines in a cone along its own -z.").inputs(), FieldHandle::Reach)
            .field("outer_angle", "The angle from the cone's axis to its edge.").with(Angle).with(cone())
            .field("inner_angle", "The angle from the axis at which the light begins to fade.").with(Angle).with(cone()),
        light(Note::foreign::<DirectionalLight>("bevy.DirectionalLight", "Light", "Shines along its own -z from far away, as the sun does.").inputs())
            .field("illuminance", "How much light falls on a surface that faces it.").with(Illuminance).with(positive()),
        Note::foreign::<AmbientLight>("bevy.AmbientLight", "Light", "Lights everything that a camera sees evenly. Put it on the camera.")
            .field("color", "The colour of the light.")
            .field("brightness", "How bright it is, in candelas a square metre.").with(positive())
            .field("affects_lightmapped_meshes", "Whether it also lights meshes whose light is baked."),
    ]
}

#[rustfmt::skip]
fn effects() -> Vec<Note> {
    vec![
        #[cfg(feature = "3d")]
        Note::ours::<Sky>(),
        #[cfg(feature = "3d")]
        Note::foreign::<DistanceFog>("bevy.DistanceFog", "Effects", "Fades distant things into a colour. Put it on a 3D camera.")
            .field("color", "The colour of the fog. Its alpha is how thick the fog can get.")
            .field("directional_light_color", "The glow around directional lights. Transparent gives none.")
            .field("directional_light_exponent", "A greater number keeps the glow closer to the light.").with(positive())
            .field("falloff", "How the fog thickens with distance."),
        #[cfg(feature = "3d")]
        Note::part::<FogFalloff>()
            .start(|| Box::new(DistanceFog::default().falloff))
            .variants([
                FogFalloff::Exponential { density: 0.03 },
                FogFalloff::ExponentialSquared { density: 0.03 },
                FogFalloff::Atmospheric {
                    extinction: Vec3::splat(0.02),
                    inscattering: Vec3::splat(0.02),
                },
            ])
            .field("start", "Where the fog begins.").with(Length)
            .field("end", "Where it hides everything.").with(Length)
            .field("density", "How quickly it thickens.").with(positive().step(0.001)),
        Note::foreign::<Bloom>("bevy.Bloom", "Effects", "Makes bright things glow. Put it on a camera.")
            .omit(&["max_mip_dimension"])
            .field("intensity", "How much light is scattered.").with(positive().step(0.01))
            .field("low_frequency_boost", "How much the widest glow is strengthened.").with(fraction())
            .field("low_frequency_boost_curvature", "How far that boost keeps to the widest glow alone.").with(fraction())
            .field("high_pass_frequency", "How wide the glow can spread.").with(fraction())
            .field("prefilter", "Keeps dim things from glowing. Use it with the additive mode.")
            .field("composite_mode", "Whether the glow is taken from the picture's light, or added to it.")
            .field("scale", "Stretches the glow along each axis.").with(Scale),
        Note::foreign::<Tonemapping>("bevy.Tonemapping", "Effects", "How a camera fits bright light into the colours that a screen has.")
            .field("None", "Shows colours as they are, and cuts off what is too bright.")
            .field("Reinhard", "Simple. Bright colours shift in hue and stay saturated.")
            .field("ReinhardLuminance", "As Reinhard, by brightness alone.")
            .field("AcesFitted", "A film look with strong contrast, which shifts bright hues.")
            .field("AgX", "Neutral and a little pale.")
            .field("SomewhatBoringDisplayTransform", "Keeps dark and middle hues, and shifts bright ones.")
            .field("TonyMcMapface", "Neutral. Bright colours fade to white.")
            .field("BlenderFilmic", "Blender's Filmic look.")
            .field("KhronosPbrNeutral", "Keeps materials close to their own colours under soft white light."),
    ]
}
