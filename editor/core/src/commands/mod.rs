//! Every built-in command. A new one is a type that implements [`crate::Command`], and a line in `all`.

mod asset;
mod batch;
mod component;
mod connection;
mod copy;
mod document;
mod entity;
mod field;

mod game;
mod hierarchy;
mod instance;
mod locate;
mod migrate;
mod plugin;
mod prefab;
mod project;
mod property;
mod resource;
mod results;
mod room;
mod safety;
mod settings;
mod shape;
mod tiles;

pub use asset::*;
pub use batch::*;
pub use component::*;
pub use connection::*;
pub use copy::*;
pub use document::*;
pub use entity::*;
pub use field::*;

pub use game::*;
pub use hierarchy::*;
pub use instance::*;
pub use locate::*;
pub use migrate::*;
pub use plugin::*;
pub use prefab::*;
pub use project::*;
pub use property::*;
pub use resource::*;
pub use results::*;
pub use room::*;
pub use safety::*;
pub use settings::*;
pub use shape::*;
pub use tiles::*;

use crate::CommandInfo;

pub(crate) fn all() -> Vec<CommandInfo> {
    vec![
        CommandInfo::of::<AssetCreateFolder>(),
        CommandInfo::of::<AssetDelete>(),
        CommandInfo::of::<AssetLocate>(),
        CommandInfo::of::<AssetMove>(),
        CommandInfo::of::<AssetMoved>(),
        CommandInfo::of::<AssetRelink>(),
        CommandInfo::of::<AssetUsages>(),
        CommandInfo::of::<Batch>(),
        CommandInfo::of::<CommandList>(),
        CommandInfo::of::<ComponentAdd>(),
        CommandInfo::of::<ComponentList>(),
        CommandInfo::of::<ComponentRemove>(),
        CommandInfo::of::<ConnectionAdd>(),
        CommandInfo::of::<ConnectionList>(),
        CommandInfo::of::<ConnectionRemove>(),
        CommandInfo::of::<DocumentConflicts>(),
        CommandInfo::of::<DocumentCreate>(),
        CommandInfo::of::<DocumentDiscardRecovery>(),
        CommandInfo::of::<DocumentDump>(),
        CommandInfo::of::<DocumentRecover>(),
        CommandInfo::of::<DocumentRedo>(),
        CommandInfo::of::<DocumentReload>(),
        CommandInfo::of::<DocumentResolve>(),
        CommandInfo::of::<DocumentSave>(),
        CommandInfo::of::<DocumentSaveAs>(),
        CommandInfo::of::<DocumentStatus>(),
        CommandInfo::of::<DocumentUndo>(),
        CommandInfo::of::<EntityCopy>(),
        CommandInfo::of::<EntityCreate>(),
        CommandInfo::of::<EntityDelete>(),
        CommandInfo::of::<EntityDuplicate>(),
        CommandInfo::of::<EntityEnable>(),
        CommandInfo::of::<EntityGet>(),
        CommandInfo::of::<EntityGroup>(),
        CommandInfo::of::<EntityPaste>(),
        CommandInfo::of::<EntityRename>(),
        CommandInfo::of::<EntityReparent>(),
        CommandInfo::of::<EntityUngroup>(),
        CommandInfo::of::<FieldApply>(),
        CommandInfo::of::<FieldCarry>(),
        CommandInfo::of::<FieldGet>(),
        CommandInfo::of::<FieldRevert>(),
        CommandInfo::of::<FieldSet>(),
        CommandInfo::of::<GameEntities>(),
        CommandInfo::of::<GameGet>(),
        CommandInfo::of::<GameKeep>(),
        CommandInfo::of::<GamePause>(),
        CommandInfo::of::<GameResume>(),
        CommandInfo::of::<GameSet>(),
        CommandInfo::of::<GameStart>(),
        CommandInfo::of::<GameStatus>(),
        CommandInfo::of::<GameStep>(),
        CommandInfo::of::<GameStop>(),
        CommandInfo::of::<ModuleEnable>(),
        CommandInfo::of::<PluginEnable>(),
        CommandInfo::of::<PluginList>(),
        CommandInfo::of::<PrefabCreate>(),
        CommandInfo::of::<PrefabInstantiate>(),
        CommandInfo::of::<PrefabOverrides>(),
        CommandInfo::of::<PrefabReplace>(),
        CommandInfo::of::<PrefabRevert>(),
        CommandInfo::of::<PrefabUnpack>(),
        CommandInfo::of::<PrefabVariant>(),
        CommandInfo::of::<ProjectCheck>(),
        CommandInfo::of::<ProjectConfigure>(),
        CommandInfo::of::<ProjectMigrate>(),
        CommandInfo::of::<ProjectRecoverable>(),
        CommandInfo::of::<ProjectSave>(),
        CommandInfo::of::<ProjectUnsaved>(),
        CommandInfo::of::<PropertyAssign>(),
        CommandInfo::of::<PropertyClone>(),
        CommandInfo::of::<PropertyCreate>(),
        CommandInfo::of::<PropertyExtract>(),
        CommandInfo::of::<PropertyGet>(),
        CommandInfo::of::<PropertyList>(),
        CommandInfo::of::<PropertyRename>(),
        CommandInfo::of::<PropertyRepair>(),
        CommandInfo::of::<PropertyReparent>(),
        CommandInfo::of::<PropertyRevert>(),
        CommandInfo::of::<PropertySet>(),
        CommandInfo::of::<PropertyUnassign>(),
        CommandInfo::of::<PropertyUsages>(),
        CommandInfo::of::<ResourceList>(),
        CommandInfo::of::<ResourceRevert>(),
        CommandInfo::of::<ResourceSet>(),
        CommandInfo::of::<RoomCreate>(),
        CommandInfo::of::<RoomList>(),
        CommandInfo::of::<RoomResize>(),
        CommandInfo::of::<RoomTransfer>(),
        CommandInfo::of::<ShapeCenterPivot>(),
        CommandInfo::of::<ShapeCreate>(),
        CommandInfo::of::<ShapeCut>(),
        CommandInfo::of::<ShapeDeleteEdge>(),
        CommandInfo::of::<ShapeDeleteVertices>(),
        CommandInfo::of::<ShapeFlip>(),
        CommandInfo::of::<ShapeInfo>(),
        CommandInfo::of::<ShapeIntersect>(),
        CommandInfo::of::<ShapeMovePivot>(),
        CommandInfo::of::<ShapeMoveVertices>(),
        CommandInfo::of::<ShapeSetEdges>(),
        CommandInfo::of::<ShapeSplitEdge>(),
        CommandInfo::of::<ShapeSubtract>(),
        CommandInfo::of::<ShapeUnion>(),
        CommandInfo::of::<TilesApply>(),
        CommandInfo::of::<TilesFill>(),
        CommandInfo::of::<TilesGet>(),
        CommandInfo::of::<TilesLine>(),
        CommandInfo::of::<TilesPaint>(),
        CommandInfo::of::<TilesRectangle>(),
    ]
}
