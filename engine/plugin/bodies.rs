//! Agents as entities. The engine moves each one's `Transform`, unless the game has its body.

use bevy::prelude::*;
use rustc_hash::FxHashSet;

use super::running::{Problem, Town, report};
use crate::api::{AgentId, Directions, Ending, Figure, OrderId};

/// The plugin spawns an entity with this for each agent, and despawns it when the agent is gone.
/// Give it a look when it is `Added`, and no parent.
#[derive(Component, Clone, Debug, Deref)]
#[require(Transform)]
pub struct Agent(pub(super) AgentId);

/// Insert it to take an agent's body over, and remove it to give that back. While it is there, the
/// game moves the `Transform`, and the engine reads it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Hosted;

/// What a [`Hosted`] agent's body should be doing. It is changed only when that is.
#[derive(Component, Clone, Debug, Deref)]
pub struct Directed(pub Directions);

/// How any agent stands in the latest frame, with its name and its action.
#[derive(Component, Clone, Debug, PartialEq, Deref)]
pub struct Shown(pub Figure);

/// Write it to say what has become of an order. It counts after the body's move in the same frame.
#[derive(Message, Clone, Copy, Debug)]
pub struct EndOrder {
    /// The entity whose order it is.
    pub agent: Entity,
    /// One of those that it is [`Directed`] to.
    pub order: OrderId,
    /// What has become of it.
    pub ending: Ending,
}

/// Metres east and north are Bevy's x and minus z.
pub fn on_ground([east, north]: [f32; 2]) -> Vec3 {
    Vec3::new(east, 0.0, -north)
}

/// The inverse of [`on_ground`]. Height plays no part.
pub fn on_map(translation: Vec3) -> [f32; 2] {
    [translation.x, -translation.z]
}

/// The height is the game's.
fn move_to(transform: &mut Mut<Transform>, position: [f32; 2]) {
    let translation = on_ground(position).with_y(transform.translation.y);
    transform.set_if_neq(transform.with_translation(translation));
}

pub fn hand_over(
    mut commands: Commands,
    mut town: ResMut<Town>,
    agents: Query<(Entity, &Agent, Has<Hosted>, Has<Directed>)>,
) {
    let agents = agents.iter().filter(|&(.., is_hosted, was_hosted)| is_hosted != was_hosted);
    for (entity, Agent(agent), is_hosted, _) in agents {
        // Either fails only for an agent that a command has just removed.
        _ = if is_hosted { town.host([agent]) } else { town.unhost([agent]) };
        commands.entity(entity).remove::<Directed>();
    }
}

pub fn place(
    mut town: ResMut<Town>,
    bodies: Query<(&Agent, &Transform), With<Hosted>>,
    mut problems: MessageWriter<Problem>,
    mut astray: Local<FxHashSet<AgentId>>,
) {
    let positions = || bodies.iter().map(|(agent, body)| (&agent.0, on_map(body.translation)));
    if town.place(positions()).is_ok() {
        return astray.clear();
    }
    // One body that has fallen off the map must not hold the rest still, or fill the log.
    for (agent, position) in positions() {
        if let Err(error) = town.place([(agent, position)])
            && town.directions(agent).is_ok()
            && astray.insert(agent.clone())
        {
            report(&mut problems, [error]);
        }
    }
}

pub fn end_orders(
    mut town: ResMut<Town>,
    mut endings: MessageReader<EndOrder>,
    bodies: Query<(&Agent, &Directed)>,
    mut problems: MessageWriter<Problem>,
) {
    for &EndOrder { agent, order, ending } in endings.read() {
        let Ok((Agent(agent), told)) = bodies.get(agent) else { continue };
        let has_it = |directions: &Directions| directions.orders.iter().any(|it| it.id == order);
        // Something else in this frame may have broken it off, which the game could not know.
        let is_overtaken =
            |town: &Town| has_it(told) && !town.directions(agent).is_ok_and(|now| has_it(&now));
        let error = town.end(agent, order, ending).err().filter(|_| !is_overtaken(&town));
        report(&mut problems, error);
    }
}

pub fn follow_figures(
    mut commands: Commands,
    mut town: ResMut<Town>,
    mut agents: Query<(&mut Transform, &mut Shown, Has<Hosted>)>,
) {
    let (figures, mut earlier) = (town.frame().figures, std::mem::take(&mut town.entities));
    for figure in figures {
        let known = earlier.remove_entry(&*figure.id);
        let (agent, entity) = match known.and_then(|it| Some((agents.get_mut(it.1).ok()?, it))) {
            Some(((mut transform, mut shown, is_hosted), known)) => {
                if !is_hosted {
                    move_to(&mut transform, figure.position);
                }
                shown.set_if_neq(Shown(figure));
                known
            }
            None => {
                let agent = AgentId::new(&figure.id);
                let transform = Transform::from_translation(on_ground(figure.position));
                let name = Name::new(figure.name.clone());
                (agent.clone(), commands.spawn((Agent(agent), name, transform, Shown(figure))).id())
            }
        };
        town.entities.insert(agent, entity);
    }
    earlier.into_values().for_each(|gone| commands.entity(gone).try_despawn());
}

/// One that a save or the game's own call has hosted gains its [`Hosted`] here.
pub fn give_directions(
    mut commands: Commands,
    mut town: ResMut<Town>,
    mut bodies: Query<&mut Transform, With<Agent>>,
) {
    for directions in town.take_directions().into_iter().filter(|it| !it.is_gone) {
        let Some(entity) = town.entity(&directions.agent) else { continue };
        if let Some((mut transform, position)) = bodies.get_mut(entity).ok().zip(directions.put_at)
        {
            move_to(&mut transform, position);
        }
        commands.entity(entity).insert_if_new(Hosted).insert(Directed(directions));
    }
}
