//! Playing the game in a child process, and looking into it while it runs.

use std::{thread, time::Duration};

use dunlin_data::{
    AssetPath, Diagnostic, EntityId, FieldPath, SmolStr, Value,
    link::{Reply, Request, Row, Spelt, Target},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::{
    Command, Done, Effect, Result, Session,
    game::{self, GameState},
    job::{Event, Progress},
};

/// What most of the game's commands give.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameReport {
    /// How far the game has got.
    pub state: GameState,
    /// How many frames of gameplay have run.
    pub frame: u64,
    /// False while it leaves requests unanswered.
    pub responding: bool,
    /// The id of its process.
    pub pid: Option<u32>,
    /// Why it ended, if that was a failure.
    pub error: Option<String>,
    /// The last lines that it printed. Only [`GameStatus`] fills this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Vec<String>>,
}

fn report(session: &Session) -> GameReport {
    let Some(game) = session.game() else {
        return GameReport::default();
    };
    let state = game.state();
    GameReport {
        state,
        frame: game.frame(),
        responding: state != GameState::Stopped && !game.is_hung(),
        pid: game.pid(),
        error: game.failure().map(|failure| failure.to_string()),
        output: None,
    }
}

fn steer(session: &mut Session, request: Request) -> Result<GameReport> {
    session.await_game(request)?;
    Ok(report(session))
}

/// A window is not held up: there, `game.status` tells when the game has got further.
fn wait_while(session: &Session, waits: impl Fn(GameState) -> bool) {
    while !session.has_window() && waits(session.game_state()) {
        thread::sleep(Duration::from_millis(5));
    }
}

/// Starts the game in a child process, unsaved edits included. Later edits reach it while it runs.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameStart {
    /// The scene, in place of the start scene.
    pub document: Option<AssetPath>,
    /// Runs with no window, at exactly 1/60 s a frame and as fast as it can.
    pub headless: Option<bool>,
    /// Pauses before the first frame of gameplay.
    pub paused: Option<bool>,
}

impl Command for GameStart {
    const NAME: &str = "game.start";
    const TITLE: &str = "Start the game";
    const EFFECT: Effect = Effect::Control;
    type Output = GameReport;

    fn run(self, session: &mut Session) -> Result<GameReport> {
        if let Some(document) = &self.document {
            session.scene(document)?;
        }
        let (project, mut options) = (session.project().clone(), session.link_game()?);
        (options.scene, options.paused) = (self.document, self.paused == Some(true));
        (options.flags).extend((self.headless == Some(true)).then(|| "--headless".into()));
        let progress = Progress::new(|event| match event {
            Event::Output(line) => tracing::info!(target: "game", "{line}"),
            Event::Problem(problem) => tracing::warn!(target: "game", "{problem}"),
            _ => {}
        });
        thread::spawn(move || match game::play(&project, &options, &progress) {
            Err(failure) if failure.code != "cancelled" => {
                tracing::error!(target: "game", "{failure}")
            }
            _ => {}
        });
        // A build may take any time. Once there is a process, the game has as long as for any request.
        let is_building = |state| {
            state == GameState::Starting && session.game().is_some_and(|it| it.pid().is_none())
        };
        wait_while(session, is_building);
        if session.has_window() {
            Ok(report(session))
        } else {
            steer(session, Request::Status)
        }
    }
}

/// Ends the game, even one that has hung.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameStop {}

impl Command for GameStop {
    const NAME: &str = "game.stop";
    const TITLE: &str = "Stop the game";
    const EFFECT: Effect = Effect::Control;
    type Output = GameReport;

    fn run(self, session: &mut Session) -> Result<GameReport> {
        session.game().iter().for_each(|game| game.stop());
        wait_while(session, |state| state != GameState::Stopped);
        Ok(report(session))
    }
}

/// Holds the game still. Edits still reach it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GamePause {}

impl Command for GamePause {
    const NAME: &str = "game.pause";
    const TITLE: &str = "Pause the game";
    const EFFECT: Effect = Effect::Control;
    type Output = GameReport;

    fn run(self, session: &mut Session) -> Result<GameReport> {
        steer(session, Request::Pause(true))
    }
}

/// Lets a paused game go on.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameResume {}

impl Command for GameResume {
    const NAME: &str = "game.resume";
    const TITLE: &str = "Resume the game";
    const EFFECT: Effect = Effect::Control;
    type Output = GameReport;

    fn run(self, session: &mut Session) -> Result<GameReport> {
        steer(session, Request::Pause(false))
    }
}

/// Plays frames of exactly 1/60 s, and leaves the game paused.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameStep {
    /// How many. The default is 1.
    pub frames: Option<u32>,
}

impl Command for GameStep {
    const NAME: &str = "game.step";
    const TITLE: &str = "Step the game";
    const EFFECT: Effect = Effect::Control;
    type Output = GameReport;

    fn run(self, session: &mut Session) -> Result<GameReport> {
        steer(session, Request::Step(self.frames.unwrap_or(1)))
    }
}

/// Says whether the game is stopped, starting, playing or paused, with the last lines that it printed.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameStatus {}

impl Command for GameStatus {
    const NAME: &str = "game.status";
    const TITLE: &str = "Status of the game";
    const EFFECT: Effect = Effect::Query;
    type Output = GameReport;

    fn run(self, session: &mut Session) -> Result<GameReport> {
        // A game that does not answer at once is reported as it was last heard.
        if session.game_state() != GameState::Starting
            && !session.game().is_some_and(|it| it.is_hung())
        {
            let asked = session.ask_game(Request::Status);
            asked
                .and_then(|it| it.wait(Duration::from_millis(500)))
                .ok();
        }
        Ok(GameReport {
            output: session.game().map(|game| game.output()),
            ..report(session)
        })
    }
}

fn listed(row: &Row) -> Json {
    let (key, source) = (|key: u64| format!("#{key}"), row.source.as_ref());
    json!({
        "key": key(row.key),
        "parent": row.parent.map(key),
        "name": row.name,
        "document": source.map(|it| &it.0),
        "id": source.map(|it| &it.1),
    })
}

fn unexpected() -> Diagnostic {
    Diagnostic::error(
        "stale_player",
        "the game's answer does not fit the request; build it again",
    )
}

/// Lists the running game's entities, each before its children, with those that code has spawned.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameEntities {}

impl Command for GameEntities {
    const NAME: &str = "game.entities";
    const TITLE: &str = "List live entities";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        match session.await_game(Request::Outline { changes: false })? {
            Reply::Outline { rows, .. } => {
                Ok(json!({ "entities": rows.iter().map(listed).collect::<Json>() }))
            }
            _ => Err(unexpected()),
        }
    }
}

/// A live entity, with the value of each component by name.
struct Seen {
    row: Row,
    components: Vec<(SmolStr, Spelt<Value>)>,
}

impl Seen {
    fn fetch(session: &mut Session, document: Option<AssetPath>, entity: &str) -> Result<Self> {
        let bad = |cause: String| Diagnostic::error("bad_arguments", cause);
        let target = match entity.strip_prefix('#') {
            Some(key) => Target::Key(
                key.parse()
                    .map_err(|_| bad("a key is # and a number".into()))?,
            ),
            None => Target::Id(
                document,
                entity
                    .parse::<EntityId>()
                    .map_err(|it| bad(it.to_string()))?,
            ),
        };
        match session.await_game(Request::Get(target))? {
            Reply::Entity(row, components) => Ok(Self { row, components }),
            _ => Err(unexpected()),
        }
    }

    /// One component, resolved.
    fn value(&self, session: &Session, name: &str) -> Result<Value> {
        let (schema, component) = (session.schema(), session.schema().require(name)?);
        let found = self
            .components
            .iter()
            .find(|(it, _)| it == component.name());
        let missing = || format!("the live entity has no {}", component.name());
        let (_, value) = found.ok_or_else(|| Diagnostic::error("missing_component", missing()))?;
        Ok(schema.apply(component.ty(), &schema.default_of(component), &value.0))
    }
}

/// Gives one entity of the running game, with the present value of every field.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameGet {
    /// The scene that the entity comes from, where several have its id.
    pub document: Option<AssetPath>,
    /// Its id, or its key from game.entities.
    pub entity: String,
}

impl Command for GameGet {
    const NAME: &str = "game.get";
    const TITLE: &str = "Get a live entity";
    const EFFECT: Effect = Effect::Query;
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let (seen, schema) = (
            Seen::fetch(session, self.document, &self.entity)?,
            session.schema(),
        );
        let components = seen.components.iter().filter_map(|(name, _)| {
            let (ty, value) = (
                schema.component(name)?.ty(),
                seen.value(session, name).ok()?,
            );
            Some((name.to_string(), schema.to_json(ty, &value)))
        });
        let mut entity = listed(&seen.row);
        entity["components"] = components.collect::<Map<_, _>>().into();
        Ok(entity)
    }
}

/// Sets an input in the running game. No document changes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameSet {
    /// The scene that the entity comes from, where several have its id.
    pub document: Option<AssetPath>,
    /// Its id, or its key from game.entities.
    pub entity: String,
    /// The component's name.
    pub component: String,
    /// The field's path.
    pub field: FieldPath,
    /// The value, as field.set takes it.
    #[serde(deserialize_with = "Json::deserialize")]
    pub value: Json,
}

impl Command for GameSet {
    const NAME: &str = "game.set";
    const TITLE: &str = "Set a live input";
    const EFFECT: Effect = Effect::Control;
    type Output = Done;

    fn run(self, session: &mut Session) -> Result<Done> {
        let (seen, schema) = (
            Seen::fetch(session, self.document, &self.entity)?,
            session.schema(),
        );
        let (component, old) = (
            schema.require(&self.component)?,
            seen.value(session, &self.component)?,
        );
        let value = (schema.field(component.ty(), &old, &self.field))
            .and_then(|field| field.read_json(&self.value))
            .map_err(|problem| problem.within(component.name()))?;
        let request = Request::Set {
            target: Target::Key(seen.row.key),
            component: component.name().clone(),
            field: self.field,
            value: value.into(),
        };
        session.await_game(request).map(|_| Done {})
    }
}

/// Keeps a value: sets a field in the scene to what it holds in the running game, as one undo step.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GameKeep {
    /// The scene that the entity comes from, where several have its id.
    pub document: Option<AssetPath>,
    /// Its id, or its key from game.entities.
    pub entity: String,
    /// The component's name.
    pub component: String,
    /// The field's path.
    pub field: FieldPath,
}

impl Command for GameKeep {
    const NAME: &str = "game.keep";
    const TITLE: &str = "Keep this value";
    type Output = Json;

    fn run(self, session: &mut Session) -> Result<Json> {
        let (seen, schema) = (
            Seen::fetch(session, self.document, &self.entity)?,
            session.schema().clone(),
        );
        let (component, live) = (
            schema.require(&self.component)?,
            seen.value(session, &self.component)?,
        );
        let field = (schema.field(component.ty(), &live, &self.field))
            .map_err(|problem| problem.within(component.name()))?;
        let value = schema.to_json(field.ty(), field.value());
        let (document, entity) = seen.row.source.ok_or_else(|| {
            let message = "the game's code spawned this entity, so no scene can keep its values";
            Diagnostic::error("not_authored", message)
        })?;
        session.keep_value(&document, &entity, component, &self.field, &live)?;
        Ok(json!({ "value": value }))
    }
}
