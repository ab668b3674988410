//! Lets a script see the interface: `DUNLIN_PROBE` names a file that lists the widgets of the last frame.

use std::{fs, io, path::PathBuf};

use egui::accesskit::TreeUpdate;
use serde_json::json;

pub(super) struct Probe {
    file: PathBuf,
    frames: u64,
}

impl Probe {
    pub(super) fn from_environment() -> Option<Self> {
        let file = std::env::var_os("DUNLIN_PROBE")?.into();
        Some(Self { file, frames: 0 })
    }

    /// `idle` says that no input is waiting and that the picture on screen is final.
    /// A script presses Pause after its other input, and waits for `pauses` to rise.
    pub(super) fn write(
        &mut self,
        output: &egui::FullOutput,
        pauses: u64,
        idle: bool,
    ) -> io::Result<()> {
        let scale = f64::from(output.pixels_per_point);
        let tree = output.platform_output.accesskit_update.iter();
        let widgets = tree.flat_map(|TreeUpdate { nodes, focus, .. }| {
            nodes.iter().filter_map(move |(id, node)| {
                let bounds = node.bounds()?;
                Some(json!({
                    "label": node.label().or(node.value())?,
                    "value": node.value(),
                    "role": format!("{:?}", node.role()),
                    "rect": ([bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge * scale)),
                    "focused": id == focus,
                    "enabled": !node.is_disabled(),
                }))
            })
        });
        self.frames += 1;
        let state = json!({
            "frame": self.frames,
            "idle": idle,
            "pauses": pauses,
            "widgets": widgets.collect::<Vec<_>>(),
        });
        let draft = self.file.with_extension("part");
        fs::write(&draft, state.to_string())?;
        fs::rename(draft, &self.file)
    }
}
