//! One import: the map's own entity, and what its parts share.

use std::{collections::HashMap, path::Path};

use dunlin_sdk::prelude::*;
use serde::{Deserialize, Serialize};
use tiled::{Image, Layer, LayerType, Map};

use crate::{
    files::Files,
    layers::Inherited,
    tile_sets::Source,
    values::{color, rgba},
};

/// The depth that all layers share, within that which a 2D camera sees.
const DEPTH: f32 = 900.0;

#[derive(Deserialize)]
pub struct Request {
    document: String,
    map: Option<String>,
    solid: Option<bool>,
    camera: Option<bool>,
}

#[derive(Clone, Default, Serialize)]
pub struct Summary {
    pub objects: usize,
    pub tiles: usize,
    /// The entity that holds the map.
    pub id: String,
    pub skipped: Vec<String>,
}

pub struct Import<'a> {
    editor: &'a Editor,
    pub files: &'a Files,
    document: &'a str,
    /// What commands call each built-in component, by its short name, which one of the game's may have taken.
    builtins: HashMap<String, String>,
    pub map: &'a Map,
    pub solid: bool,
    pub summary: Summary,
    /// The entity of each object, which is chosen beforehand so that a property can lead forwards.
    pub object_ids: HashMap<u32, String>,
    /// The objects whose entities have yet to be made.
    pub unmade: HashMap<u32, String>,
    pub tile_sets: HashMap<Source, String>,
    /// The entity that holds the tile sets, once there is one.
    pub shelf: Option<String>,
    /// The z of the next layer, and from one layer to the next.
    pub depth: f32,
    pub depth_step: f32,
    /// The corners of the rectangle around the map's grid and tiles, in its own pixels.
    pub extent: [[f32; 2]; 2],
}

pub fn run(editor: &Editor, files: &Files, request: &Request) -> Result<Summary> {
    let name = request.map.as_deref().ok_or_else(|| {
        Error::new(
            "bad_arguments",
            "tiled.import needs a map: a .tmx file under assets/",
        )
    })?;
    let map = files.map(name)?;
    if map.tile_width == 0 || map.tile_height == 0 {
        return Err(Error::new(
            "bad_map",
            format!("{name} has cells of no size"),
        ));
    }
    let mut layers: Vec<Layer<'_>> = map.layers().collect();
    let mut next = 0;
    while let Some(layer) = layers.get(next) {
        if let LayerType::Group(group) = layer.layer_type() {
            layers.extend(group.layers());
        }
        next += 1;
    }
    let objects = layers
        .iter()
        .filter_map(|layer| layer.as_object_layer())
        .flat_map(|layer| layer.objects());
    let object_ids: HashMap<_, _> = objects.map(|object| (object.id(), random_id())).collect();
    let mut import = Import {
        editor,
        files,
        document: &request.document,
        builtins: builtin_names(editor)?,
        map: &map,
        solid: request.solid.unwrap_or_default(),
        summary: Summary::default(),
        unmade: object_ids.clone(),
        object_ids,
        tile_sets: HashMap::new(),
        shelf: None,
        depth: 0.0,
        depth_step: (DEPTH / layers.len() as f32).min(1.0),
        extent: [
            [0.0; 2],
            [
                map.width as f32 * map.tile_width as f32,
                map.height as f32 * map.tile_height as f32,
            ],
        ],
    };
    let camera = match request.camera {
        Some(wanted) => wanted,
        None => !import.scene_has_camera()?,
    };

    let mut components = json!({"Transform": {}});
    import.add_metadata(&mut components, &map.user_type, &map.properties, "the map");
    let title = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let root = import.create(None, None, &title, components)?;
    import.summary.id.clone_from(&root);
    for layer in map.layers() {
        import.layer(layer, &root, Inherited::default())?;
    }
    for layer in files.overfull.take() {
        import.skip(format!(
            "the cells of the layer {layer:?} that its size has no room for"
        ));
    }
    import.skip_unused_tile_sets(&layers);
    import.surroundings(&root, camera)?;
    Ok(import.summary)
}

fn builtin_names(editor: &Editor) -> Result<HashMap<String, String>> {
    let listed = editor.run("component.list", json!({}))?;
    let names = listed["components"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|component| {
            let (maker, short) = component["key"].as_str()?.split_once('.')?;
            let name = component["name"].as_str()?;
            matches!(maker, "bevy" | "dunlin").then(|| (short.to_owned(), name.to_owned()))
        });
    Ok(names.collect())
}

fn random_id() -> String {
    (0..12).map(|_| fastrand::digit(36)).collect()
}

/// A point of Tiled's, whose y is down, as one of the scene's.
pub fn upright([x, y]: [f32; 2]) -> [f32; 2] {
    // Negation would turn 0.0 into -0.0, which shows in saved files.
    [x, 0.0 - y]
}

pub fn transform(at: [f32; 2], z: f32) -> Value {
    let [x, y] = upright(at);
    json!({"translation": [x, y, z]})
}

impl Import<'_> {
    /// Runs a command on the scene.
    pub fn run(&self, command: &str, mut args: Value) -> Result<Value> {
        args["document"] = self.document.into();
        self.editor.run(command, args)
    }

    fn builtin<'n>(&'n self, short: &'n str) -> &'n str {
        self.builtins.get(short).map_or(short, String::as_str)
    }

    /// Makes an entity with built-in components, which are given by their short names.
    pub fn create(
        &self,
        id: Option<String>,
        parent: Option<&str>,
        name: &str,
        components: Value,
    ) -> Result<String> {
        let id = id.unwrap_or_else(random_id);
        let components = components.as_object().into_iter().flatten();
        let components: Value = components
            .map(|(short, it)| (self.builtin(short), it.clone()))
            .collect();
        let made = self.run(
            "entity.create",
            json!({"id": id, "parent": parent, "name": name, "components": components}),
        );
        made.map(|_| id).map_err(|error| {
            Error::new(
                error.code,
                format!("{name:?} cannot be imported: {}", error.message),
            )
        })
    }

    /// Notes something that the scene will lack.
    pub fn skip(&mut self, what: String) {
        if !self
            .summary
            .skipped
            .iter()
            .rev()
            .take(256)
            .any(|line| *line == what)
        {
            self.summary.skipped.push(what);
        }
    }

    /// The asset that an image is, unless it cannot be one.
    pub fn image(&mut self, image: &Image) -> Option<String> {
        let name = self
            .files
            .name(&image.source)
            .map_err(|error| self.skip(format!("an image: {error}")))
            .ok()?;
        if ![
            ".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".gif", ".tif", ".tiff",
        ]
        .iter()
        .any(|end| name.to_lowercase().ends_with(end))
        {
            self.skip(format!(
                "the image {name}, whose format Dunlin does not read"
            ));
            return None;
        }
        if !self.files.exists(&name) {
            self.skip(format!("the image {name}, until that file is there"));
        }
        if image.transparent_colour.is_some() {
            self.skip(format!(
                "the transparent colour of the image {name}; give it an alpha channel"
            ));
        }
        Some(name)
    }

    fn scene_has_camera(&self) -> Result<bool> {
        let dump = self.run("document.dump", json!({}))?;
        let mut entities = dump["entities"].as_array().into_iter().flatten();
        Ok(entities.any(|entity| {
            ["Camera2d", "Camera3d"]
                .iter()
                .any(|name| entity["components"].get(self.builtin(name)).is_some())
        }))
    }

    /// Adds the map's background, and perhaps a camera.
    fn surroundings(&self, root: &str, camera: bool) -> Result<()> {
        let [min, max] = self.extent;
        let (middle, size) = (
            [0, 1].map(|axis| min[axis].midpoint(max[axis])),
            [0, 1].map(|axis| (max[axis] - min[axis]).max(1.0)),
        );
        let background = self.map.background_color.map(|it| color(rgba(it)));
        if let Some(color) = &background {
            let shape = json!({"shape": {"Rectangle": {"size": size}}, "color": color});
            self.create(
                None,
                Some(root),
                "Background",
                json!({"Transform": transform(middle, -1.0), "Shape2d": shape}),
            )?;
        }
        if camera {
            let view = json!({"near": -1000.0, "far": 1000.0, "scaling_mode": {"AutoMin": {"min_width": size[0], "min_height": size[1]}}});
            let mut components = json!({"Transform": transform(middle, 0.0), "Camera2d": {}, "Projection": {"Orthographic": view}});
            if let Some(color) = background {
                components["Camera"] = json!({"clear_color": {"Custom": color}});
            }
            self.create(None, Some(root), "Camera", components)?;
        }
        Ok(())
    }
}
