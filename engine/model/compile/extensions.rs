//! Folds each `extend` into the kind that it names.

use crate::base::Problems;
use crate::model::names::undeclared;
use crate::syntax::tree::{File, Kind, Member};

pub fn fold_extensions(files: &mut [File], incomplete: bool, problems: &mut Problems) {
    let extensions: Vec<Kind> =
        files.iter_mut().flat_map(|file| std::mem::take(&mut file.extensions)).collect();
    let mut replaced = Vec::new();
    for Kind { name, members, .. } in extensions {
        let is_damaged = incomplete || files.iter().any(|file| file.damaged.contains(&name.text));
        let mut kinds: Vec<&mut Kind> = files.iter_mut().flat_map(|file| &mut file.kinds).collect();
        let Some(kind) = kinds.iter_mut().find(|kind| kind.name.text == name.text) else {
            if !is_damaged {
                problems.push(undeclared("kind", &name, kinds.iter().map(|kind| &*kind.name.text)));
            }
            let declared = members.into_iter().filter_map(|member| {
                if let Member::Attribute { name, ty: Some(_), .. } = member {
                    Some(name.text)
                } else {
                    None
                }
            });
            files[0].damaged.extend(declared);
            continue;
        };
        for member in members {
            let Member::Attribute { name: changed, ty: None, start, drift } = member else {
                kind.members.push(member);
                continue;
            };
            // Otherwise the order of `use` lines would decide which value holds.
            let key = (name.text.clone(), changed.text.clone());
            if replaced.contains(&key) {
                problems.error(
                    changed.span,
                    format!("another `extend {}` sets `{}` already", key.0, key.1),
                    "keep one of the two",
                );
            }
            replaced.push(key);
            match kind.members.iter_mut().find(
                |member| matches!(member, Member::Attribute { name, .. } if name.text == changed.text),
            ) {
                Some(Member::Attribute { start: old_start, drift: old_drift, .. }) => {
                    (*old_start, *old_drift) = (start, drift.or(old_drift.take()))
                }
                _ => kind.members.push(Member::Attribute { name: changed, ty: None, start, drift }),
            }
        }
    }
}
