//! The overlay's rows for Bevy's UI.

use bevy::{prelude::*, ui::widget::TextShadow};

use super::Note;
use crate::attributes::{Dimension::Pixels, HiddenField, MultilineText, ValueRange};

#[rustfmt::skip]
pub(super) fn notes() -> Vec<Note> {
    vec![
        Note::foreign::<Node>("bevy.Node", "UI", "A box on the screen, laid out as CSS does. It ignores the entity's transform.")
            .omit(&["scrollbar_width", "overflow_clip_margin"])
            .field("display", "How its children are laid out. None takes it out of the layout, and hides it.")
            .field("position_type", "Relative follows its siblings. Absolute goes by left, right, top and bottom alone.")
            .field("left", "The distance from its parent's left edge.")
            .field("right", "The distance from its parent's right edge.")
            .field("top", "The distance from its parent's top edge.")
            .field("bottom", "The distance from its parent's bottom edge.")
            .field("width", "Auto fits what is in it.")
            .field("height", "Auto fits what is in it.")
            .field("flex_direction", "Whether its children stand in a row or in a column.")
            .field("justify_content", "Where its children go along that row or column.")
            .field("align_items", "Where its children go across that row or column.")
            .field("margin", "The space around it.")
            .field("padding", "The space between its border and its children.")
            .field("border", "The width of its border.")
            .field("border_radius", "How round its corners are.")
            .field("row_gap", "The space between children in a column.")
            .field("column_gap", "The space between children in a row."),
        Note::part::<Val>().variants([Val::Px(100.0), Val::Percent(100.0), Val::Vw(50.0), Val::Vh(50.0), Val::VMin(50.0), Val::VMax(50.0)]),
        Note::foreign::<BackgroundColor>("bevy.BackgroundColor", "UI", "The colour that fills a node.").inputs()
            .field("0", "The colour."),
        Note::foreign::<BorderColor>("bevy.BorderColor", "UI", "The colours of a node's border, where that has a width."),
        Note::foreign::<GlobalZIndex>("bevy.GlobalZIndex", "UI", "Draws a node over all those with a lesser number, wherever they are.")
            .field("0", "Nodes that have none count as 0."),
        Note::foreign::<Text>("bevy.Text", "UI", "Draws text in a node.").inputs()
            .field("0", "The text.").with(MultilineText),
        Note::foreign::<TextShadow>("bevy.TextShadow", "UI", "Draws a shadow behind a node's text.")
            .field("offset", "How far the shadow lies from the text.").with(Pixels)
            .field("color", "The colour of the shadow."),
        Note::foreign::<ImageNode>("bevy.ImageNode", "UI", "Draws an image in a node.").inputs()
            .field("image", "The picture.")
            .field("texture_atlas", "A cell of an atlas that code makes. Use rect to pick a cell in the editor.").with(HiddenField)
            .field("color", "What the image is multiplied by. White changes nothing.")
            .field("flip_x", "Mirrors it left to right.")
            .field("flip_y", "Mirrors it top to bottom.")
            .field("rect", "The part of the image to draw, from its top left corner.").with(Pixels)
            .field("image_mode", "How the image fills the node: at its own shape, stretched, sliced or tiled."),
        Note::part::<NodeImageMode>()
            .variants([NodeImageMode::Tiled { tile_x: true, tile_y: true, stretch_value: 1.0 }])
            .field("stretch_value", "How large each tile is: 1 is the image's own size.").with(ValueRange::at_least(0.001)),
        Note::foreign::<Button>("bevy.Button", "UI", "Makes a node a button. Its signals are in the button control that it brings along."),
    ]
}
