//! A Bevy plugin. A project is an asset, each agent an entity, and each happening a message. It
//! draws nothing, and needs only Bevy's `AssetPlugin` and `TimePlugin`.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use folkways::plugin::{FolkwaysPlugin, Happened, OpenTown};
//!
//! fn open(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(OpenTown::new(assets.load("village/scene.yaml")));
//! }
//!
//! fn tell(mut happenings: MessageReader<Happened>) {
//!     happenings.read().flat_map(|happening| &happening.text).for_each(|text| info!("{text}"));
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, FolkwaysPlugin))
//!     .add_systems(Startup, open)
//!     .add_systems(Update, tell)
//!     .run();
//! ```

mod asset;
mod bodies;
mod running;

pub use asset::ProjectAsset;
pub use bodies::{Agent, Directed, EndOrder, Hosted, Shown, on_ground, on_map};
pub use running::{Happened, OpenTown, Pace, Problem, Reloaded, Town};

use bevy::prelude::*;

/// Add it after `DefaultPlugins`, and then insert an [`OpenTown`].
#[derive(Debug, Default)]
pub struct FolkwaysPlugin;

/// All the plugin's systems. They run in `PostUpdate`, so they take in what a game did in `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct FolkwaysSystems;

impl Plugin for FolkwaysPlugin {
    fn build(&self, app: &mut App) {
        let each_frame = (
            bodies::hand_over,
            bodies::place,
            bodies::end_orders,
            running::reload,
            running::step,
            bodies::follow_figures,
            bodies::give_directions,
        );
        let all = (running::open, each_frame.chain().run_if(resource_exists::<Town>));
        app.init_asset::<ProjectAsset>()
            .init_asset_loader::<asset::ProjectLoader>()
            .init_resource::<Pace>()
            .add_message::<Happened>()
            .add_message::<Problem>()
            .add_message::<Reloaded>()
            .add_message::<EndOrder>()
            .configure_sets(PostUpdate, FolkwaysSystems.before(TransformSystems::Propagate))
            .add_systems(PostUpdate, all.chain().in_set(FolkwaysSystems));
    }
}
