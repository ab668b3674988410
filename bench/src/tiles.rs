//! A stroke on a tile layer, with its journal record, its check and the meshes that it makes anew.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use dunlin_data::resolve::Affected;
use dunlin_engine::{AppMode, Mirror, tiles::TileSet};
use serde_json::json;

use crate::{
    Result,
    scenes::{self, Layout, MAIN, Sample},
    table::{Goal, median, time, times},
};

const RUNS: usize = 101;

/// The seconds that a line of 80 cells takes on a full layer with this many along each side.
fn stroke(side: i32) -> Result<f64> {
    let sample = Sample::new(10, Layout::Flat)?;
    let (mut session, mut problems) = scenes::open(sample.root())?;
    let components = json!({"TileLayer": {}, "TileSet": {"tile_size": [16, 16]}});
    session.execute(
        "entity.create",
        json!({"document": MAIN, "id": "ground", "name": "Ground", "components": components}),
    )?;
    let paint = |rows: &[&str], from: [i32; 2], to: [i32; 2]| json!({"document": MAIN, "entity": "ground", "brush": {"tiles": rows}, "from": from, "to": to});
    session.execute(
        "tiles.rectangle",
        paint(&["0 1 2", "4 5 6h"], [0, 0], [side - 1; 2]),
    )?;
    let changes = session.take_changes();
    problems.update(&session, &changes);

    let mut app = scenes::app(sample.root());
    let world = app.insert_resource(AppMode::Editing).world_mut();
    let mut mirror = Mirror::new(
        world
            .spawn((Transform::IDENTITY, Visibility::Inherited))
            .id(),
    );
    mirror.sync(world, session.view(&scenes::main())?, &Affected::All);
    let size = Extent3d {
        width: 64,
        height: 64,
        depth_or_array_layers: 1,
    };
    let sheet = Image::new_fill(
        size,
        TextureDimension::D2,
        &[255; 4],
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    let sheet = world.resource_mut::<Assets<Image>>().add(sheet);
    world.query::<&mut TileSet>().single_mut(world)?.image = Some(sheet);
    (0..2).for_each(|_| app.update());
    if app.world().resource::<Assets<Mesh>>().len() < (side as usize / 32).pow(2) {
        return Err("the layer is not drawn".into());
    }

    let mut tiles = ["8", "9"].into_iter().cycle();
    median(RUNS, || {
        let line = paint(&[tiles.next().unwrap_or_default()], [10, 10], [89, 50]);
        let took = time(|| {
            session.execute("tiles.line", line)?;
            let (changes, view) = (session.take_changes(), session.view(&scenes::main())?);
            problems.update(&session, &changes);
            mirror.sync(
                app.world_mut(),
                view,
                &view.library().affected(view.path(), &changes),
            );
            app.world_mut().run_schedule(SpawnScene);
            Ok(())
        });
        app.update();
        took
    })
}

pub fn run() -> Result {
    let peer = ("the same on 100 × 100", stroke(100)?);
    times(
        "A stroke on 1,000 × 1,000 tiles",
        stroke(1000)?,
        peer,
        Goal::Within(2.0),
    );
    Ok(())
}
