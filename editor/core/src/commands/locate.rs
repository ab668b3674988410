//! Finding a file by a path that it used to have.

use dunlin_data::AssetPath;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Command, Effect, Result, Session};

/// Tells where a file is now, given a path that it had before `asset.move` or `asset.relink`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssetLocate {
    /// The path that it has or had, under assets/.
    pub asset: AssetPath,
}

/// The result of [`AssetLocate`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Located {
    /// Its present path, or nothing if it is missing.
    pub asset: Option<AssetPath>,
}

impl Command for AssetLocate {
    const NAME: &str = "asset.locate";
    const TITLE: &str = "Locate asset";
    const EFFECT: Effect = Effect::Query;
    type Output = Located;

    fn run(self, session: &mut Session) -> Result<Located> {
        let moved = session.move_log().present_path(&self.asset);
        let asset = moved.or(Some(self.asset).filter(|it| session.asset_fault(it).is_none()));
        Ok(Located { asset })
    }
}
