//! The names and descriptions of tools.

use rmcp::model::{Tool, ToolAnnotations};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

/// An entry of `command.list`.
#[derive(Clone, Deserialize)]
pub(crate) struct Listed {
    pub name: String,
    description: String,
    arguments: Map<String, Json>,
    read_only: bool,
    extension: Option<String>,
}

impl Listed {
    /// `entity_create` for `entity.create`, and `plugin_example_beacon_create` for an extension's command.
    pub fn tool_name(&self) -> String {
        let prefix = if self.extension.is_some() {
            "plugin_"
        } else {
            ""
        };
        format!("{prefix}{}", self.name.replace('.', "_"))
    }

    pub fn tool(&self) -> Tool {
        tool(
            self.tool_name(),
            self.description.clone(),
            self.arguments.clone(),
            self.read_only,
        )
    }
}

/// A tool of the server's own. The type's fields are its arguments, and its doc comments describe it.
pub(crate) trait OwnTool: JsonSchema {
    const NAME: &str;
    /// A tool that can run the project's code is not, since that code can do anything.
    const READ_ONLY: bool;

    /// Whether this call goes on until somebody stops it.
    fn is_endless(&self) -> bool {
        false
    }

    fn tool() -> Tool {
        let generator = SchemaSettings::draft2020_12()
            .with(|settings| settings.meta_schema = None)
            .into_generator();
        let mut schema = generator.into_root_schema_for::<Self>();
        schema.remove("title");
        let description = schema
            .get("description")
            .and_then(Json::as_str)
            .unwrap_or_default();
        let description = description.split_whitespace().collect::<Vec<_>>().join(" ");
        tool(
            Self::NAME.to_owned(),
            description,
            std::mem::take(schema.ensure_object()),
            Self::READ_ONLY,
        )
    }
}

fn tool(
    name: String,
    description: String,
    mut arguments: Map<String, Json>,
    read_only: bool,
) -> Tool {
    // The tool has the description already, and a client's context is short.
    arguments.shift_remove("description");
    let hints = ToolAnnotations::new()
        .read_only(read_only)
        .open_world(false);
    Tool::new(name, description, arguments).with_annotations(hints)
}
