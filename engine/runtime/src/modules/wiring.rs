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

use super::registry::{Hook, Modules, Slot};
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
    stages: Vec<Stage>,
    /// Where each place is among the stages.
    wired: HashMap<Place, usize>,
    /// The modules that the stages were last shared out among.
    modules: Vec<usize>,
}

struct Stage {
    place: Place,
    inputs: Vec<Flow>,
    /// The modules that update the entity once these inputs are written.
    modules: Vec<usize>,
}

struct Flow {
    link: Link,
    /// What the output held when it was last read.
    value: Option<Box<dyn Reflect>>,
    /// Whether the input has yet to take that.
    due: bool,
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
                        modules: Vec::new(),
                    })
                })
            });
            graph[to].inputs.push(Flow {
                link: link.clone(),
                value: None,
                due: false,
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
                modules: Vec::new(),
            });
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
    /// A value travels when the output changes, so the game may write a wired input between changes.
    fn read(&mut self, world: &World) {
        let Field { reflect, path, .. } = &self.link.from;
        let holder = self.link.from.holder(world);
        let component = holder.and_then(|holder| reflect.reflect(world.get_entity(holder).ok()?));
        let Some(now) = component
            .and_then(|component| path.reflect_element(component.as_partial_reflect()).ok())
        else {
            return;
        };
        if self
            .value
            .as_ref()
            .is_none_or(|last| last.reflect_partial_eq(now) != Some(true))
        {
            (self.value, self.due) = (now.reflect_clone().ok(), true);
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
        flow.read(world);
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
    for stage in &mut order.stages {
        for (flow, catalog) in stage.inputs.iter_mut().zip(catalog.iter().cycle()) {
            if !flow.link.delayed {
                flow.read(world);
            }
            // An input that is not there now takes the value when it comes.
            flow.due = flow.due && flow.write(world, catalog).is_none();
        }
        for &at in &stage.modules {
            let call = world.resource::<Modules>().slots[at].call;
            call(world, Hook::Entities(at, &[stage.place.0]));
        }
    }
    let mut resource = world.resource_mut::<Order>();
    order.rewired = std::mem::take(&mut resource.rewired);
    *resource = order;
}
