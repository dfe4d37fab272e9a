//! The player: the keys that walk, and the ones that do things.

use bevy::prelude::*;
use folkways::plugin::{Agent, Hosted, OpenTown, Town};
use folkways::{Answer, Command};

use crate::SCENE;
use crate::level::Level;
use crate::villagers::Progress;

/// In metres a real second, and in metres.
const WALKING_SPEED: f32 = 7.0;
const ARMS_LENGTH: f32 = 3.0;

#[derive(Component)]
pub struct Pedlar;

/// What the number keys do now.
#[derive(Resource, Default)]
pub struct Options(pub Vec<(String, Command)>);

pub fn take_over(
    mut commands: Commands,
    mut town: ResMut<Town>,
    newcomers: Query<(Entity, &Agent), Added<Agent>>,
) -> Result {
    for (entity, _) in newcomers.iter().filter(|(_, agent)| ***agent == "you") {
        commands.entity(entity).insert((Pedlar, Hosted, Progress::default()));
        // A save has its player already.
        if town.player().is_none() {
            town.command(Command::Play("you".into()))?;
        }
    }
    Ok(())
}

pub fn walk(
    (keys, time, level): (Res<ButtonInput<KeyCode>>, Res<Time>, Res<Level>),
    mut body: Single<&mut Transform, With<Pedlar>>,
) {
    use KeyCode::*;
    let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes));
    let east = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let south = held([KeyS, ArrowDown]) - held([KeyW, ArrowUp]);
    let stride =
        Vec3::new(east, 0.0, south).normalize_or_zero() * WALKING_SPEED * time.delta_secs();
    // One axis at a time, so that the pedlar slides along a wall.
    for part in [stride * Vec3::X, stride * Vec3::Z] {
        if level.allows(body.translation, body.translation + part) {
            body.translation += part;
        }
    }
}

/// Deeds are the game's own verbs, and happen at once. What there is to say is up to the KB.
pub fn find_options(
    town: Res<Town>,
    pedlar: Single<&Transform, With<Pedlar>>,
    villagers: Query<(&Agent, &Name, &Transform), Without<Pedlar>>,
    mut options: ResMut<Options>,
) -> Result {
    options.0.clear();
    let mut offer = |label: String, condition: &str, deed: String| {
        let is_open = town.ask(condition) == Ok(Answer::Truth(true));
        options.0.extend(is_open.then_some((label, Command::Deed(deed))));
    };
    offer("Steal an apple".into(), "you at stall and you.apples < 3", "steal(you, stall)".into());
    let apart = |body: &Transform| body.translation.distance(pedlar.translation);
    let near = villagers.iter().filter(|(.., body)| apart(body) < ARMS_LENGTH);
    let Some((other, name, _)) = near.min_by(|a, b| apart(a.2).total_cmp(&apart(b.2))) else {
        return Ok(());
    };
    let other: &str = other;
    for (label, need, action) in [
        (format!("Help {name}"), &*format!("{other}.is_burdened"), "lend_a_hand"),
        (format!("Give {name} an apple"), "you.apples >= 1", "give_apple"),
        (format!("Shove {name}"), "yes", "shove"),
    ] {
        offer(label, &format!("you at {other} and {need}"), format!("{action}(you, {other})"));
    }
    let things_to_say = town.choices_with(other)?.into_iter();
    options.0.extend(things_to_say.map(|choice| (choice.text, Command::Choose(choice.id))));
    Ok(())
}

pub fn act(keys: Res<ButtonInput<KeyCode>>, options: Res<Options>, mut town: ResMut<Town>) {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    let pressed = digits.iter().zip(&options.0).find(|(digit, _)| keys.just_pressed(**digit));
    if let Some(Err(error)) = pressed.map(|(_, (_, command))| town.command(command.clone())) {
        warn!("{error}");
    }
}

/// The bytes would go in the game's own save file.
pub fn save_or_load(
    mut commands: Commands,
    (keys, town, assets): (Res<ButtonInput<KeyCode>>, Res<Town>, Res<AssetServer>),
    mut slot: Local<Option<Vec<u8>>>,
) -> Result {
    if keys.just_pressed(KeyCode::F5) {
        *slot = Some(town.to_bytes()?);
    }
    if let Some(save) = slot.as_ref().filter(|_| keys.just_pressed(KeyCode::F9)) {
        commands.insert_resource(OpenTown::new(assets.load(SCENE)).resuming(save.clone()));
    }
    Ok(())
}
