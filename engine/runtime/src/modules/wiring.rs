//! Carrying values along connections, and updating entities in the order that those give.

use std::any::TypeId;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    platform::collections::{HashMap, HashSet},
    prelude::*,
    reflect::{ParsedPath, ReflectPath},
};
use dunlin_data::{
    SmolStr,
    resolve::{End, Wire},
};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

use super::{
    pulses,
    registry::{Hook, Modules, Slot},
};
use crate::{reflect::among, schema::Catalog};

/// The connections to an entity's inputs.
#[derive(Component, PartialEq)]
#[component(immutable, on_insert = changed, on_discard = changed)]
pub(crate) struct Wires(pub Vec<Link>);

#[derive(Clone, PartialEq)]
pub(crate) struct Link {
    from: Field,
    to: Field,
    delayed: bool,
}

#[derive(Clone)]
struct Field {
    entity: Entity,
    component: TypeId,
    resource: bool,
    reflect: ReflectComponent,
    path: ParsedPath,
    /// The first step of the path, unless that is the whole component.
    top: Option<SmolStr>,
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        (self.entity, self.component, &self.path) == (other.entity, other.component, &other.path)
    }
}

impl Field {
    fn holder(&self, world: &World) -> Option<Entity> {
        crate::resources::holder(world, self.entity, self.component, self.resource)
    }
}

impl Wires {
    /// Binds connections to Rust types. One with an end that is switched off or not linked is left out.
    pub fn bind(wires: &[Wire], catalog: &Catalog, find: impl Fn(&End) -> Option<Entity>) -> Self {
        let field = |end: &End| {
            let binding = catalog.bindings.get(&end.component.path)?;
            let path = ParsedPath::parse(&end.field.within("")).ok()?;
            Some(Field {
                entity: find(end)?,
                component: binding.id,
                resource: binding.resource,
                reflect: binding.reflect.clone(),
                path,
                top: end.field.steps().first().map(|step| step.text()),
            })
        };
        Self(
            wires
                .iter()
                .filter_map(|wire| {
                    Some(Link {
                        from: field(&wire.from)?,
                        to: field(&wire.to)?,
                        delayed: wire.delayed,
                    })
                })
                .collect(),
        )
    }

    /// The scene has written `fields` of a component, or all, so the wired ones take their values again.
    pub fn resend(world: &mut World, place: Place, fields: Option<&[SmolStr]>) {
        if world.get::<Self>(place.0).is_none() {
            return;
        }
        let Some(order) = world.get_resource_mut::<Order>() else {
            return;
        };
        let Order { stages, wired, .. } = order.into_inner();
        let stage = wired.get(&place).and_then(|at| stages.get_mut(*at));
        for flow in stage.into_iter().flat_map(|stage| &mut stage.inputs) {
            let top = flow.link.to.top.as_ref();
            flow.due |= top.is_none_or(|top| among(fields, top));
        }
    }
}

fn changed(mut world: DeferredWorld, context: HookContext) {
    if let Some(mut order) = world.get_resource_mut::<Order>() {
        order.rewired.insert(context.entity);
    }
}

/// One component of one entity.
pub(crate) type Place = (Entity, TypeId);

/// The wired components, each after those that feed it. It is sorted again only when the wires change.
#[derive(Resource, Default)]
pub(super) struct Order {
    rewired: bevy::ecs::entity::EntityHashSet,
    pub stages: Vec<Stage>,
    /// Where each place is among the stages.
    pub wired: HashMap<Place, usize>,
    /// The modules that the stages were last shared out among.
    modules: Vec<usize>,
}

pub(super) struct Stage {
    place: Place,
    pub inputs: Vec<Flow>,
    /// The signals that leave it, each by its listener's stage and its place among the inputs there.
    pub signals: Vec<(usize, usize)>,
    /// The modules that update the entity once these inputs are written.
    modules: Vec<usize>,
}

pub(super) struct Flow {
    link: Link,
    /// What the output held when it was last read.
    value: Option<Box<dyn Reflect>>,
    /// Whether the input has yet to take that.
    pub due: bool,
    /// Whether it carries a truth value. That is read as soon as its source has updated, since one
    /// listener may put the source back before the next has heard.
    is_signal: bool,
    /// What a delayed signal was in the last frame, if that was news.
    held_over: Option<bool>,
    /// How many more pulses it has to carry in this frame, and in the next.
    pub repeats: [u32; 2],
}

impl Order {
    fn sort(&mut self, world: &mut World) {
        let rewired = std::mem::take(&mut self.rewired);
        // An entity whose wires are as they were must not be handed its values a second time.
        let mut kept: HashMap<Place, Vec<Flow>> = self
            .stages
            .drain(..)
            .map(|stage| (stage.place, stage.inputs))
            .collect();
        kept.retain(|(entity, _), _| !rewired.contains(entity));
        let mut holders: Vec<(Entity, &Wires)> =
            world.query::<(Entity, &Wires)>().iter(world).collect();
        holders.sort_by_key(|(entity, _)| entity.index_u32());
        let (mut graph, mut nodes) = (DiGraph::<Stage, ()>::new(), HashMap::new());
        for link in holders.into_iter().flat_map(|(_, wires)| &wires.0) {
            let [from, to] = [&link.from, &link.to].map(|field| {
                let place = (field.entity, field.component);
                *nodes.entry(place).or_insert_with(|| {
                    graph.add_node(Stage {
                        place,
                        inputs: Vec::new(),
                        signals: Vec::new(),
                        modules: Vec::new(),
                    })
                })
            });
            graph[to].inputs.push(Flow {
                link: link.clone(),
                value: None,
                due: false,
                is_signal: false,
                held_over: None,
                repeats: [0; 2],
            });
            if !link.delayed {
                graph.add_edge(to, from, ());
            }
        }
        // Unlike a plain topological sort, this also gives an order where a damaged file has a cycle.
        self.wired.clear();
        for node in kosaraju_scc(&graph).into_iter().flatten() {
            let place = graph[node].place;
            let inputs = kept
                .remove(&place)
                .unwrap_or_else(|| std::mem::take(&mut graph[node].inputs));
            self.wired.insert(place, self.stages.len());
            self.stages.push(Stage {
                place,
                inputs,
                signals: Vec::new(),
                modules: Vec::new(),
            });
        }
        for at in 0..self.stages.len() {
            (0..self.stages[at].inputs.len()).for_each(|input| self.note_signal(world, at, input));
        }
    }

    /// Has an input read at its source, if it is a signal.
    fn note_signal(&mut self, world: &World, listener: usize, input: usize) {
        let flow = &mut self.stages[listener].inputs[input];
        let value = flow.value.as_deref().map(|it| it.as_partial_reflect());
        let value = value.or_else(|| flow.news(world));
        flow.is_signal = value.is_some_and(|it| it.try_downcast_ref::<bool>().is_some());
        let source = (flow.link.from.entity, flow.link.from.component);
        if let Some(source) = self.wired.get(&source).filter(|_| flow.is_signal) {
            self.stages[*source].signals.push((listener, input));
        }
    }

    /// Writes what is due to a stage's inputs.
    pub fn write_inputs(&mut self, at: usize, world: &mut World, catalog: &Catalog) {
        for flow in &mut self.stages[at].inputs {
            // An input that is not there now takes the value when it comes.
            flow.due = flow.due && flow.write(world, catalog).is_none();
        }
    }

    /// Has the modules of a stage update its entity.
    pub fn update(&self, at: usize, world: &mut World) {
        let stage = &self.stages[at];
        for &module in &stage.modules {
            let call = world.resource::<Modules>().slots[module].call;
            call(world, Hook::Entities(module, &[stage.place.0]));
        }
    }

    /// Reads the signals that leave a stage.
    pub fn send_signals(&mut self, at: usize, world: &World) {
        for next in 0..self.stages[at].signals.len() {
            let (listener, input) = self.stages[at].signals[next];
            let flow = &mut self.stages[listener].inputs[input];
            if flow.link.delayed {
                flow.held_over = flow
                    .news(world)
                    .and_then(|it| it.try_downcast_ref().copied());
            } else {
                flow.read(world);
            }
        }
    }

    /// A module that has an entity through several components updates it once, after the last of them.
    fn share_out(&mut self, slots: &[Slot], modules: Vec<usize>) {
        let mut later = HashSet::new();
        for stage in self.stages.iter_mut().rev() {
            let (entity, component) = stage.place;
            let manages = |at: &usize| slots[*at].components.iter().any(|it| it.0 == component);
            stage.modules = (modules.iter().copied().filter(manages))
                .filter(|at| later.insert((entity, *at)))
                .collect();
        }
        self.modules = modules;
    }
}

impl Flow {
    /// What the output holds, unless that is what was last read.
    fn news<'w>(&self, world: &'w World) -> Option<&'w dyn PartialReflect> {
        let Field { reflect, path, .. } = &self.link.from;
        let component = reflect.reflect(world.get_entity(self.link.from.holder(world)?).ok()?)?;
        let now = path.reflect_element(component.as_partial_reflect()).ok()?;
        let last = self.value.as_ref();
        last.is_none_or(|last| last.reflect_partial_eq(now) != Some(true))
            .then_some(now)
    }

    /// A value travels when the output changes, so the game may write a wired input between changes.
    fn read(&mut self, world: &World) {
        if let Some(now) = self.news(world) {
            (self.value, self.due) = (now.reflect_clone().ok(), true);
        }
    }

    /// Has the input take this, whatever the output holds.
    pub fn carry(&mut self, on: bool) {
        self.value = Some(Box::new(on));
        self.due = true;
    }

    /// Owes the input more pulses, if they come from this field of the source.
    pub fn repeat(&mut self, field: &str, times: u32) {
        if self.link.from.top.as_deref() == Some(field) {
            self.repeats[usize::from(self.link.delayed)] = times;
        }
    }

    fn write(&self, world: &mut World, catalog: &Catalog) -> Option<()> {
        let value = self.value.as_ref()?.reflect_clone().ok()?;
        let Field {
            component,
            reflect,
            path,
            ..
        } = &self.link.to;
        let mutable = world
            .components()
            .get_info(world.components().get_id(*component)?)?
            .mutable();
        let set = |component: &mut dyn Reflect| {
            path.reflect_element_mut(component.as_partial_reflect_mut())
                .ok()?
                .try_as_reflect_mut()?
                .set(value)
                .ok()
        };
        let mut entity = world.get_entity_mut(self.link.to.holder(world)?).ok()?;
        if mutable {
            return set(&mut *reflect.reflect_mut(&mut entity)?);
        }
        let mut copy = reflect.reflect(&entity)?.reflect_clone().ok()?;
        set(&mut *copy)?;
        let binding = catalog.bindings.get(copy.reflect_type_path())?;
        binding.insert(&mut entity, copy.as_partial_reflect(), &catalog.registry);
        Some(())
    }
}

/// Updates every managed entity: first those without connections, and then the others in dependency order.
pub(super) fn update_entities(world: &mut World, flowing: bool) {
    let mut order = std::mem::take(&mut *world.resource_mut::<Order>());
    let rewired = !order.rewired.is_empty();
    if rewired {
        order.sort(world);
    }
    let all = world.resource::<Modules>();
    let modules = all.in_order(|priorities| priorities.update);
    if rewired || order.modules != modules {
        order.share_out(&all.slots, modules);
    }
    let catalog = Catalog::existing(world).filter(|_| flowing);
    let flows = order.stages.iter_mut().flat_map(|stage| &mut stage.inputs);
    for flow in flows.filter(|flow| flowing && flow.link.delayed) {
        flow.repeats = [flow.repeats[1], 0];
        match flow.held_over.take() {
            Some(on) => flow.carry(on),
            None => flow.read(world),
        }
    }

    for &at in &order.modules {
        let slot = &world.resource::<Modules>().slots[at];
        if !slot.updates_entities {
            continue;
        }
        let is_wired = |entity: &Entity| {
            let mut components = slot.components.iter();
            components.any(|(component, _)| order.wired.contains_key(&(*entity, *component)))
        };
        let managed = slot.managed.iter().copied();
        let unwired: Vec<Entity> = managed.filter(|entity| !is_wired(entity)).collect();
        if !unwired.is_empty() {
            (slot.call)(world, Hook::Entities(at, &unwired));
        }
    }
    for at in 0..order.stages.len() {
        if let Some(catalog) = &catalog {
            let inputs = order.stages[at].inputs.iter_mut();
            for flow in inputs.filter(|flow| !flow.link.delayed && !flow.is_signal) {
                flow.read(world);
            }
            order.write_inputs(at, world, catalog);
        }
        order.update(at, world);
        if flowing {
            order.send_signals(at, world);
        }
    }
    pulses::repeat(world, &mut order, catalog.as_deref());
    let mut resource = world.resource_mut::<Order>();
    order.rewired = std::mem::take(&mut resource.rewired);
    *resource = order;
}
