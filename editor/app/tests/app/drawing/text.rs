//! Text beyond ASCII.

use super::{BACKGROUND, CELL, PLAIN_CAMERA, alike, cell, look_alike, played, project};

#[test]
fn the_default_font_draws_accents_punctuation_and_other_alphabets() {
    let characters = ['é', '×', '“', '”', 'ł', '€', '→', 'Ω', 'Я'];
    let project = project(characters.len(), 3);
    let font = r#""TextFont": (font_size: Px(48.0))"#;
    let mut entities = format!(
        r#""eye": (components: {{"Camera2d": (), {PLAIN_CAMERA}}}),
        "line": (components: {{"Text2d": ("Café × “3” Łódź Привет"), "TextFont": (font_size: Px(32.0)), "Transform": (translation: (0.0, -64.0, 0.0))}}),"#
    );
    for (at, character) in characters.iter().enumerate() {
        let left = at as i32 * CELL as i32;
        let x = left - (characters.len() as i32 - 1) * CELL as i32 / 2;
        entities += &format!(
            r#""flat{at}": (components: {{"Text2d": ("{character}"), {font}, "Transform": (translation: ({x}.0, 64.0, 0.0))}}),
            "ui{at}": (components: {{"Text": (""), "TextValue": (template: "{character}"), {font},
                "Node": (position_type: Absolute, left: Px({left}.0), top: Px(64.0))}}),"#
        );
    }
    let picture = played(&project, &entities);
    for row in 0..2 {
        // Missing characters would all be blank, or all be the same box.
        for (at, character) in characters.iter().enumerate() {
            let drawn = cell(&picture, at, row);
            let is_blank = drawn.pixels().all(|pixel| alike(pixel.0, BACKGROUND));
            let is_twin = (0..at).any(|other| look_alike(&drawn, &cell(&picture, other, row)));
            assert!(!is_blank && !is_twin, "{character} in row {row}");
        }
    }
}
