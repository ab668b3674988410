//! Answers the protocol's requests.

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::Sender,
    },
};

use base64::{Engine, prelude::BASE64_STANDARD};
use dunlin_core::{
    Project, Result,
    extensions::{Options, POLL},
    job::{Event, Job},
    protocol::Request,
};
use dunlin_data::{
    Diagnostic,
    wording::{did_you_mean, quoted},
};
use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};
use tokio::{
    sync::{mpsc::unbounded_channel, oneshot},
    time::timeout,
};

use crate::{
    backend::Pending,
    game::{Export, Picture, Play, Tail, Workplace},
    pages::{Pages, ResultPage},
    tools::{Listed, OwnTool},
};

const INSTRUCTIONS: &str = "Edits a Dunlin project: scenes of entities with Bevy components. A document is named by its \
    path under assets/, such as main.scene.ron. component_list gives the component types and their fields, document_dump a \
    scene's entities, and project_check the diagnostics. Vectors and quaternions are arrays, and enums are externally tagged. \
    Each edit is one undo step, and batch makes several into one; inside it, name commands with dots, as in entity.create. \
    Edits stay unsaved until document_save or project_save. A result that has next_cursor goes on in result_page.";

type Answer<T> = std::result::Result<T, ErrorData>;

pub(crate) struct Server {
    root: PathBuf,
    options: Options,
    requests: Sender<Pending>,
    input_ended: Arc<AtomicBool>,
    /// The commands as they were last listed.
    commands: Mutex<Vec<Listed>>,
    /// The extensions as they were after the last call.
    plugins: Mutex<Option<Json>>,
    pages: Mutex<Pages>,
    /// Calls take turns, so that those that a client sends without waiting run in the order sent.
    turn: tokio::sync::Mutex<()>,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn read<T: DeserializeOwned>(what: &str, json: Json) -> Result<T> {
    serde_json::from_value(json)
        .map_err(|error| Diagnostic::error("bad_arguments", format!("{what}: {error}")))
}

impl Server {
    pub fn new(
        root: PathBuf,
        options: Options,
        requests: Sender<Pending>,
        input_ended: Arc<AtomicBool>,
    ) -> Self {
        Self {
            root,
            options,
            requests,
            input_ended,
            commands: Mutex::default(),
            plugins: Mutex::default(),
            pages: Mutex::default(),
            turn: Default::default(),
        }
    }

    async fn run(&self, command: &str, args: Option<Map<String, Json>>) -> Result<Json> {
        let gone = || Diagnostic::error("internal", "the project has closed");
        let (reply, outcome) = oneshot::channel();
        let request = Request {
            command: command.to_owned(),
            args,
        };
        self.requests.send((request, reply)).map_err(|_| gone())?;
        outcome.await.map_err(|_| gone())?
    }

    async fn list_commands(&self) -> Result {
        let mut listed = self.run("command.list", None).await?;
        *lock(&self.commands) = read("command.list", listed["commands"].take())?;
        Ok(())
    }

    fn command_of(&self, tool: &str) -> Option<String> {
        let commands = lock(&self.commands);
        commands
            .iter()
            .find(|listed| listed.tool_name() == tool)
            .map(|listed| listed.name.clone())
    }

    /// Whether extensions have come or gone since this was last asked.
    async fn tools_changed(&self) -> bool {
        let now = self.run("plugin.list", None).await.ok();
        let before = std::mem::replace(&mut *lock(&self.plugins), now.clone());
        before.is_some() && before != now
    }

    fn respond(&self, result: Json) -> CallToolResult {
        // The protocol wants an object, and an extension's command may return anything.
        let result = if result.is_object() {
            result
        } else {
            json!({"result": result})
        };
        CallToolResult::structured(lock(&self.pages).first(result))
    }

    /// Runs a tool on a thread of its own, and passes its progress on and a cancellation back.
    async fn run_game<A: DeserializeOwned + OwnTool + Send + 'static, T: Send + 'static>(
        &self,
        args: Json,
        context: &RequestContext<RoleServer>,
        tail: &mut Tail,
        work: fn(A, Workplace) -> Result<T>,
    ) -> Result<T> {
        let args: A = read(A::NAME, args)?;
        let turn = self.turn.lock().await;
        let mut unsaved = self.run("project.unsaved", None).await?;
        drop(turn);
        let unsaved = read("project.unsaved", unsaved["documents"].take())?;
        let project = Project::open(&self.root)?;
        let (trusted, is_endless) = (self.options.trusts(&project), args.is_endless());
        let (wake, mut woken) = unbounded_channel();
        let job = Job::spawn(
            move || wake.send(()).unwrap_or_default(),
            move |progress| {
                work(
                    args,
                    Workplace {
                        project,
                        trusted,
                        unsaved,
                        progress: progress.clone(),
                    },
                )
            },
        );
        let mut steps = 0.0;
        loop {
            let awake = context
                .ct
                .run_until_cancelled(timeout(POLL, woken.recv()))
                .await;
            awake.ok_or_else(cancelled)?.ok();
            // The outcome is taken first, because every event is sent before it.
            let outcome = job.finished();
            let events: Vec<_> = job.events().collect();
            for event in events {
                match event {
                    Event::Output(line) => tail.push(line),
                    Event::Problem(problem) => {
                        tail.push(format!("{}: {problem}", problem.severity))
                    }
                    Event::Step { title, fraction } => {
                        let Some(token) = context.meta.get_progress_token() else {
                            continue;
                        };
                        steps += 1.0;
                        let percent = fraction.map(|done| format!(" ({:.0}%)", done * 100.0));
                        let message = title + &percent.unwrap_or_default();
                        let note =
                            ProgressNotificationParam::new(token, steps).with_message(message);
                        context
                            .peer
                            .notify_progress(note)
                            .await
                            .map_err(|_| cancelled())?;
                    }
                    _ => {}
                }
            }
            if let Some(outcome) = outcome {
                return outcome;
            }
            if is_endless && self.input_ended.load(Ordering::Relaxed) {
                let message =
                    "the game was stopped, because the input ended and it had no limit of frames";
                return Err(Diagnostic::error("cancelled", message));
            }
        }
    }

    /// Runs a tool, or gives nothing if there is none of that name.
    async fn call(
        &self,
        tool: &str,
        args: Map<String, Json>,
        context: &RequestContext<RoleServer>,
        tail: &mut Tail,
    ) -> Result<Option<CallToolResult>> {
        let mut result = match tool {
            ResultPage::NAME => {
                let page = lock(&self.pages).get(read(tool, args.into())?)?;
                return Ok(Some(CallToolResult::structured(page)));
            }
            Picture::NAME => {
                let png = self
                    .run_game(args.into(), context, tail, Picture::run)
                    .await?;
                let picture = ContentBlock::image(BASE64_STANDARD.encode(png), "image/png");
                return Ok(Some(CallToolResult::success(vec![picture])));
            }
            Play::NAME => self.run_game(args.into(), context, tail, Play::run).await?,
            Export::NAME => {
                self.run_game(args.into(), context, tail, Export::run)
                    .await?
            }
            _ => {
                let _turn = self.turn.lock().await;
                if self.command_of(tool).is_none() {
                    self.list_commands().await?;
                }
                let Some(command) = self.command_of(tool) else {
                    return Ok(None);
                };
                self.run(&command, Some(args)).await?
            }
        };
        tail.add_to(&mut result);
        Ok(Some(self.respond(result)))
    }
}

fn cancelled() -> Diagnostic {
    Diagnostic::error("cancelled", "cancelled")
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(
            ServerCapabilities::builder()
                .enable_tools()
                .enable_tool_list_changed()
                .build(),
        )
        .with_server_info(Implementation::new("dunlin", env!("CARGO_PKG_VERSION")))
        .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Answer<ListToolsResult> {
        self.tools_changed().await;
        self.list_commands()
            .await
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        let own = [
            Export::tool(),
            Play::tool(),
            ResultPage::tool(),
            Picture::tool(),
        ];
        Ok(ListToolsResult::with_all_items(
            lock(&self.commands)
                .iter()
                .map(Listed::tool)
                .chain(own)
                .collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Answer<CallToolResponse> {
        let mut tail = Tail::default();
        let outcome = self
            .call(
                &request.name,
                request.arguments.unwrap_or_default(),
                &context,
                &mut tail,
            )
            .await;
        if self.tools_changed().await
            && let Err(error) = context.peer.notify_tool_list_changed().await
        {
            tracing::debug!("cannot announce the new tools: {error}");
        }
        match outcome {
            Ok(Some(result)) => Ok(result.into()),
            Ok(None) => {
                let names: Vec<_> = lock(&self.commands).iter().map(Listed::tool_name).collect();
                let hint = did_you_mean(&request.name, names.iter().map(String::as_str));
                Err(ErrorData::invalid_params(
                    format!("there is no tool {}{hint}", quoted(&request.name)),
                    None,
                ))
            }
            Err(error) => {
                let mut failure = json!({"code": error.code, "message": error.to_string()});
                tail.add_to(&mut failure);
                Ok(CallToolResult::structured_error(failure).into())
            }
        }
    }
}
