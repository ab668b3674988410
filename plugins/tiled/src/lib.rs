//! Brings orthogonal maps from the Tiled editor into scenes.

mod animation;
mod files;
mod import;
mod layers;
mod objects;
mod shapes;
mod tile_sets;
mod values;
mod xml;

use std::path::PathBuf;

use dunlin_sdk::prelude::*;
use files::Files;
use import::{Request, Summary};

struct Tiled {
    assets: PathBuf,
    /// The map that the panel offers to import.
    chosen: Option<String>,
    /// What came of the last import.
    last: Option<Summary>,
}

impl Extension for Tiled {
    fn init(setup: &mut Setup<Self>) -> Result<Self> {
        let map = || Kind::Asset { of: None };
        let import = Command::new(
            "import",
            "Imports an orthogonal Tiled map under one new entity. Gives the counts of objects and tiles, and lists what it skipped.",
        )
        .title("Import Tiled map")
        .argument("document", Kind::Document, "The scene.")
        .argument("map", map(), "A .tmx file, by its path under assets/.")
        .argument("solid", Kind::Bool.optional(), "Makes the map's shapes solid.")
        .argument("camera", Kind::Bool.optional(), "Adds a camera on the whole map. Left out, it does if the scene has no camera.");
        setup.command(import, Self::import)?;
        let choose = Command::new(
            "choose",
            "Chooses the map that the Tiled import panel offers.",
        );
        setup.command(
            choose.argument("map", map(), "A .tmx file."),
            |this, _, args: Value| {
                this.chosen = args["map"].as_str().map(str::to_owned);
                Ok(json!({}))
            },
        )?;
        let panel = Panel::new("import", "Tiled import").icon("map-trifold");
        setup.panel(panel, |this, _, _| Ok(this.panel()))?;
        Ok(Self {
            assets: setup.info().project.join("assets"),
            chosen: None,
            last: None,
        })
    }
}

impl Tiled {
    fn import(&mut self, editor: &Editor, request: Request) -> Result<Summary> {
        self.last = None;
        let summary = import::run(editor, &Files::new(&self.assets)?, &request)?;
        for line in &summary.skipped {
            editor.log(Level::Warning, &format!("not imported: {line}"));
        }
        Ok(self.last.insert(summary).clone())
    }

    fn panel(&self) -> Widget {
        let choose = Action::new("choose").with("map", "$value");
        let import = Action::new("import")
            .with("document", "$document")
            .with("map", json!(self.chosen));
        let import = Widget::button("Import into this scene", import);
        let mut rows = vec![
            Widget::styled(
                "Copy a .tmx map into the assets, with its tile sets, templates and images, and choose it here.",
                TextStyle::Weak,
            ),
            Widget::field("Map", Kind::Asset { of: None }, json!(self.chosen), choose),
            if self.chosen.is_some() {
                import
            } else {
                import.disabled("Choose a map first")
            },
        ];
        if let Some(Summary {
            objects,
            tiles,
            skipped,
            ..
        }) = &self.last
        {
            rows.push(Widget::text(format!(
                "Objects imported: {objects}. Tiles imported: {tiles}."
            )));
            if !skipped.is_empty() {
                let lines = skipped
                    .iter()
                    .map(|line| Widget::styled(line, TextStyle::Warning));
                rows.push(Widget::group("Not imported", lines));
            }
        }
        Widget::column(rows)
    }
}

dunlin_sdk::export!(Tiled);
