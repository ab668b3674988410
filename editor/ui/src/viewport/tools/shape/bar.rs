//! The strip that floats over the scene while shapes are selected or being drawn.

use egui::{Align2, Area, Frame, Id, Order, Ui, vec2};

use super::{actions, pen::Pen};
use crate::{
    Context,
    theme::space,
    viewport::{Stage, toolbar::divider},
    widgets::{Segment, segmented},
};

const PENS: [(Pen, &str); 6] = [
    (Pen::Solid, "Solid"),
    (Pen::Platform, "One-way"),
    (Pen::Trigger, "Trigger"),
    (Pen::Plain, "Plain"),
    (Pen::Add, "Add"),
    (Pen::Cut, "Cut"),
];
const WHOLE: &[&str] = &["shape.flip_x", "shape.flip_y", "shape.center_pivot"];
const FOR_ONE: [&[&str]; 3] = [
    &["shape.split_edge", "shape.delete", "shape.one_way"],
    &["shape.cut", "shape.clone"],
    WHOLE,
];
const FOR_SEVERAL: [&[&str]; 2] = [&["shape.union", "shape.subtract", "shape.intersect"], WHOLE];

pub(super) fn show(stage: &mut Stage<'_>, draws: bool) {
    let (cx, rect) = (&mut *stage.cx, stage.lens.rect);
    let groups: &[&[&str]] = match actions::count_selected(cx) {
        _ if draws => &[],
        0 => return,
        1 => &FOR_ONE,
        _ => &FOR_SEVERAL,
    };
    // Each content has an id of its own, since an area is placed by the size that it last had.
    let area = Area::new(Id::new(("shape bar", groups.len())))
        .order(Order::Middle)
        .fade_in(false)
        .constrain_to(rect);
    area.pivot(Align2::CENTER_TOP)
        .fixed_pos(rect.center_top() + vec2(0.0, space::S))
        .show(&cx.egui.clone(), |ui| {
            Frame::popup(ui.style())
                .inner_margin(space::XS)
                .show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = space::XS;
                        if draws {
                            pens(ui, cx)
                        } else {
                            buttons(ui, cx, groups)
                        }
                    });
                });
        });
}

fn pens(ui: &mut Ui, cx: &mut Context) {
    let pen = cx.stash.entry::<Pen>();
    if let Some(chosen) = segmented(ui, &*pen, PENS.map(|(pen, name)| Segment::new(pen, name))) {
        *pen = chosen;
    }
}

fn buttons(ui: &mut Ui, cx: &mut Context, groups: &[&[&str]]) {
    for (number, group) in groups.iter().enumerate() {
        if number > 0 {
            divider(ui);
        }
        for id in *group {
            cx.action_button(ui, id);
        }
    }
}
