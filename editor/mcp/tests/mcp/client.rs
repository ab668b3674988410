//! A client of a server in this process.

use std::{os::unix::net::UnixStream, thread};

use dunlin_core::{Project, extensions::Options};
use rmcp::{RoleClient, ServiceExt, model::CallToolRequestParams, service::RunningService};
use serde_json::Value as Json;

use crate::site::Site;

pub struct Client(pub RunningService<RoleClient, ()>);

impl Client {
    pub async fn start(site: &Site) -> Self {
        let project = Project::open(&site.path("project")).unwrap();
        let options = Options {
            home: site.path("home"),
            trust: true,
            ..Options::default()
        };
        let (ours, theirs) = UnixStream::pair().unwrap();
        thread::spawn(move || {
            dunlin_mcp::serve(project, options, theirs.try_clone().unwrap(), theirs)
        });
        ours.set_nonblocking(true).unwrap();
        Self(
            ().serve(tokio::net::UnixStream::from_std(ours).unwrap())
                .await
                .unwrap(),
        )
    }

    /// A tool's result, or its error's code.
    pub async fn call(&self, tool: &'static str, args: Json) -> Result<Json, String> {
        let request =
            CallToolRequestParams::new(tool).with_arguments(serde_json::from_value(args).unwrap());
        let result = self
            .0
            .call_tool(request)
            .await
            .map_err(|error| error.to_string())?;
        let json = result.structured_content.unwrap();
        match result.is_error {
            Some(true) => Err(json["code"].as_str().unwrap().to_owned()),
            _ => Ok(json),
        }
    }
}
