//! A project, read through Bevy's assets.

use std::collections::BTreeSet;

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;

use crate::api::{Diagnostics, Project};

/// A scene with all the files that it uses, or their errors. With Bevy's `file_watcher` feature, an
/// edit to any of them loads it again.
#[derive(Asset, TypePath, Debug)]
pub struct ProjectAsset(pub Result<Project, Diagnostics>);

#[derive(Default, TypePath)]
pub struct ProjectLoader;

impl AssetLoader for ProjectLoader {
    type Asset = ProjectAsset;
    type Settings = ();
    type Error = BevyError;

    /// A file says which others it uses, so it takes a few rounds to find them all. Errors go in the
    /// asset, since Bevy would not watch the files of one that has failed.
    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ProjectAsset> {
        let (scene, source) =
            (context.path().path().to_owned(), context.path().source().clone_owned());
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (mut files, mut tried) =
            (vec![(scene.clone(), bytes)], BTreeSet::from([scene.clone()]));
        loop {
            let (project, sought) = Project::load_and_seek(&scene, files.clone());
            let known = files.len();
            for path in sought.into_iter().filter(|path| tried.insert(path.clone())) {
                let asset = AssetPath::from_path_buf(path.clone()).with_source(source.clone());
                match context.read_asset_bytes(asset).await {
                    Ok(bytes) => files.push((path, bytes)),
                    Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => {}
                    Err(error) => return Err(error.into()),
                }
            }
            if files.len() == known {
                return Ok(ProjectAsset(project));
            }
        }
    }
}
