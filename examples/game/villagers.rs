//! The game walks the villagers who are near the pedlar. The engine walks the rest.

use bevy::prelude::*;
use folkways::plugin::{Agent, Directed, EndOrder, Hosted, on_ground};
use folkways::{Ending, Order};

use crate::SPEED;
use crate::pedlar::Pedlar;

/// In metres. They differ so that nobody changes hands at every step.
const HOSTED_WITHIN: f32 = 30.0;
const UNHOSTED_BEYOND: f32 = 36.0;

/// How many corners of its route a villager has passed.
#[derive(Component, Default)]
pub struct Progress(usize);

type Villagers = (With<Agent>, Without<Pedlar>);

pub fn host_those_near(
    mut commands: Commands,
    pedlar: Single<&Transform, With<Pedlar>>,
    villagers: Query<(Entity, &Transform, Has<Hosted>), Villagers>,
) {
    for (entity, body, is_hosted) in &villagers {
        commands.entity(entity).insert_if_new(Progress::default());
        let apart = body.translation.distance(pedlar.translation);
        if apart < HOSTED_WITHIN {
            commands.entity(entity).insert_if_new(Hosted);
        } else if is_hosted && apart > UNHOSTED_BEYOND {
            commands.entity(entity).remove::<Hosted>();
        }
    }
}

pub fn obey(
    time: Res<Time>,
    mut bodies: Query<(Entity, Ref<Directed>, &mut Transform, &mut Progress)>,
    mut endings: MessageWriter<EndOrder>,
) {
    for (agent, directed, mut body, mut progress) in &mut bodies {
        if directed.is_changed() {
            progress.0 = 0;
        }
        for Order { id: order, walk, .. } in directed.orders.iter().filter(|it| it.awaits_host) {
            let mut end = |ending| endings.write(EndOrder { agent, order: *order, ending });
            match walk {
                // With no animation to play, the game leaves an action to the engine's clock.
                None if directed.is_changed() => _ = end(Ending::OnTime),
                Some(walk) if let Some(&corner) = walk.route.get(progress.0) => {
                    let (corner, stride) =
                        (on_ground(corner), walk.speed * SPEED * time.delta_secs());
                    body.translation = body.translation.move_towards(corner, stride);
                    progress.0 += usize::from(body.translation == corner);
                    // The engine itself sees when a chase is over.
                    if progress.0 == walk.route.len() && walk.place.is_some() {
                        end(Ending::Done);
                    }
                }
                _ => {}
            }
        }
    }
}
