//! The processor's time for a frame of the editor's panels.

use dunlin_ui::{Editor, Options};
use egui::{Pos2, RawInput, Rect, vec2};

use crate::{
    Result,
    scenes::{LARGE, Layout, SMALL, Sample},
    table::{Goal, median, time, times},
};

pub fn run() -> Result {
    let (small, large) = (frames(SMALL)?, frames(LARGE)?);
    for (at, state) in ["every row listed", "all selected"].into_iter().enumerate() {
        let work = format!("A frame of the panels, {state}");
        times(
            &work,
            large[at],
            ("the same at 1,000", small[at]),
            Goal::Within(2.0),
        );
    }
    Ok(())
}

/// With nothing selected, and with everything.
fn frames(count: usize) -> Result<[f64; 2]> {
    let sample = Sample::new(count, Layout::Flat)?;
    let (egui, mut editor) = (egui::Context::default(), Editor::new(Options::default()));
    editor.open(sample.root());
    let frame = |editor: &mut Editor| {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0))),
            ..RawInput::default()
        };
        time(|| {
            let mut output = egui.run_ui(input, |ui| editor.show(ui));
            output.textures_delta.clear();
            Ok((egui.tessellate(output.shapes, 1.0), editor.take_changes()))
        })
    };
    while editor.context().and_then(|cx| cx.view()).is_none() {
        frame(&mut editor)?;
    }
    let idle = median(101, || frame(&mut editor))?;
    let cx = editor.context_mut().ok_or("the project closed")?;
    cx.act("edit.select_all");
    if cx.documents.selection().len() != count {
        return Err("not everything was selected".into());
    }
    Ok([idle, median(101, || frame(&mut editor))?])
}
