//! Two to four numbers in a row, with red, green and blue axes.

use egui::{Align, Layout, Sense, Ui, UiBuilder};

use super::{Edited, NumberField, Scalar, allocate};
use crate::theme::palette;

const GAP: f32 = 2.0;

/// An editor for a vector. An edit names the one axis that it changes.
#[must_use = "call show"]
pub struct VectorField<'a, T> {
    label: &'a str,
    axes: &'a [T],
    mixed: &'a [bool],
    letters: [&'a str; 4],
    template: NumberField<'a, T>,
}

impl<'a, T: Scalar> VectorField<'a, T> {
    /// Fields for `axes`, called `label` followed by X, Y, Z and W.
    pub fn new(label: &'a str, axes: &'a [T]) -> Self {
        Self {
            label,
            axes,
            mixed: &[],
            letters: ["X", "Y", "Z", "W"],
            template: NumberField::new(label, T::from_f64(0.0)),
        }
    }

    /// Says for each axis whether the things being edited disagree on it.
    pub fn mixed(mut self, mixed: &'a [bool]) -> Self {
        self.mixed = mixed;
        self
    }

    /// Names the axes otherwise.
    pub fn letters(mut self, letters: [&'a str; 4]) -> Self {
        self.letters = letters;
        self
    }

    /// Sets the unit, limits and speed of every axis.
    pub fn each(mut self, set: impl FnOnce(NumberField<'a, T>) -> NumberField<'a, T>) -> Self {
        self.template = set(self.template);
        self
    }

    /// Draws the fields. The edit holds the index of an axis and its new value.
    pub fn show(self, ui: &mut Ui) -> Edited<(usize, T)> {
        let rect = allocate(ui, None);
        let response = ui.interact(rect, ui.id().with(("vector", self.label)), Sense::hover());
        let count = self.axes.len().clamp(1, 4) as f32;
        let width = (rect.width() - GAP * (count - 1.0)) / count;
        let mut row = ui.new_child(
            UiBuilder::new()
                .max_rect(rect)
                .layout(Layout::left_to_right(Align::Min)),
        );
        row.spacing_mut().item_spacing.x = GAP;

        let mut edit = None;
        let looks = self.letters.into_iter().zip(palette(ui).axes);
        for (index, (value, look)) in self.axes.iter().zip(looks).enumerate() {
            let label = format!("{} {}", self.label, look.0);
            let mut field = self.template.clone();
            field.label = &label;
            field.value = *value;
            field.mixed = self.mixed.get(index) == Some(&true);
            field.width = Some(width);
            field.axis = Some(look);
            let step = field.show(&mut row).edit;
            edit = edit.or(step.map(|step| step.map(|value| (index, value))));
        }
        Edited { response, edit }
    }
}
