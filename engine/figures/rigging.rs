//! Finds the bone that follows each joint of a body, by the names that the KB gives.

use glam::{Quat, Vec3};

use super::Flaw;
use super::meshes::Node;
use crate::base::listed;
use crate::model::{Body, Bone, JointId, Model, Sculpture};

/// Words that tools put into the name of every bone.
const TOOL_WORDS: [&str; 11] =
    ["mixamorig", "def", "bip", "j", "c", "b", "cc", "base", "skeleton", "armature", "bone"];
const NAMES_IN_A_HINT: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Middle,
    Right,
    Left,
}

/// `mixamorig:LeftForeArm` gives the left side and `fore`, `arm`.
fn words(name: &str) -> (Side, Vec<String>) {
    let (mut words, mut last) = (Vec::<String>::new(), ' ');
    for letter in name.rsplit([':', '|']).next().unwrap_or(name).chars() {
        let is_new = !last.is_alphanumeric()
            || (last.is_lowercase() && letter.is_uppercase())
            || last.is_numeric() != letter.is_numeric();
        words.extend((is_new && letter.is_alphanumeric()).then(String::new));
        words
            .last_mut()
            .filter(|_| letter.is_alphanumeric())
            .into_iter()
            .for_each(|word| word.extend(letter.to_lowercase()));
        last = letter;
    }
    let side_of = |word: &String| match word.as_str() {
        "r" | "right" => Some(Side::Right),
        "l" | "left" => Some(Side::Left),
        _ => None,
    };
    let side = words.iter().find_map(side_of).unwrap_or(Side::Middle);
    words.retain(|word| side_of(word).is_none());
    let is_padding =
        |word: &&String| TOOL_WORDS.contains(&word.as_str()) || word.parse::<u32>().is_ok();
    words.drain(..words.iter().take_while(is_padding).count());
    words.iter_mut().for_each(|word| {
        *word = word.parse::<u32>().map_or(word.clone(), |number| number.to_string())
    });
    (side, words)
}

fn name_of<'d>(node: &Node<'d>) -> &'d str {
    node.given.name.as_deref().unwrap_or_default()
}

pub fn bones(nodes: &[Node]) -> Vec<Bone> {
    nodes
        .iter()
        .map(|node| Bone {
            parent: node.parent,
            position: node.frame.w_axis.truncate(),
            joint: None,
        })
        .collect()
}

pub struct Rig<'a> {
    model: &'a Model,
    body: &'a Body,
    nodes: &'a [Node<'a>],
    /// By joint: its node.
    found: Vec<Option<usize>>,
}

impl<'a> Rig<'a> {
    /// Of the lines for one joint, the last comes first. A line serves the joint's twin too.
    pub fn new(
        model: &'a Model,
        body: &'a Body,
        names: &[(JointId, Vec<String>)],
        nodes: &'a [Node<'a>],
    ) -> Result<Self, Flaw> {
        let has_skin = nodes.iter().any(|node| node.is_bone);
        let candidates = nodes.iter().enumerate().filter(|(_, node)| node.is_bone || !has_skin);
        let candidates: Vec<_> =
            candidates.map(|(index, node)| (index, name_of(node), words(name_of(node)))).collect();
        let mut found: Vec<Option<usize>> = Vec::new();
        for joint in &body.joints {
            let (joint_name, (side, _)) = (&model[joint.name], words(&model[joint.name].text));
            let lines =
                names.iter().rev().filter(|(name, _)| [joint.name, joint_name.twin].contains(name));
            let given = lines
                .flat_map(|(name, texts)| texts.iter().map(|text| (text, *name == joint.name)));
            let free = || candidates.iter().filter(|(index, ..)| !found.contains(&Some(*index)));
            let find = |(text, is_own): (&String, bool)| {
                let wanted = words(text).1.concat();
                // Some exporters number every bone.
                let is_called_so = |words: &[String], spare: usize| {
                    let (name, rest) = words.split_at(words.len().saturating_sub(spare));
                    !wanted.is_empty()
                        && name.concat() == wanted
                        && rest.iter().all(|word| word.parse::<u32>().is_ok())
                };
                let by_words = |spare| {
                    free().find(|(_, _, (its_side, words))| {
                        *its_side == side && is_called_so(words, spare)
                    })
                };
                let exact = free().find(|(_, name, _)| is_own && name == text);
                exact.or_else(|| by_words(0)).or_else(|| by_words(1)).map(|&(index, ..)| index)
            };
            found.push(given.chain([(&joint_name.text, true)]).find_map(find));
        }
        let rig = Self { model, body, nodes, found };
        let missing = (0..body.joints.len())
            .filter(|&joint| rig.is_needed(joint) && rig.found[joint].is_none());
        let missing: Vec<&str> =
            missing.map(|joint| &*model[body.joints[joint].name].text).collect();
        let known: Vec<String> = candidates
            .iter()
            .filter(|named| !named.1.is_empty())
            .take(NAMES_IN_A_HINT)
            .map(|named| named.1.escape_debug().to_string())
            .collect();
        match missing.first() {
            _ if body.joints.is_empty() => Err(Flaw::new(
                "cannot move with a body that has no joints",
                "give the body some `joint` lines",
            )),
            None => Ok(rig),
            Some(_) if !has_skin && rig.found.iter().all(Option::is_none) => Err(Flaw::new(
                "has no skeleton",
                "export it with its armature and skin, or give it to a thing that is no agent",
            )),
            Some(first) => Err(Flaw::new(
                format!("has no bone for {}", listed(&missing)),
                format!(
                    "name each in a line such as `bone {first} \"NAME\"`; its bones include {}",
                    known.join(", ")
                ),
            )),
        }
    }

    fn is_paired(&self, joint: usize) -> bool {
        let name = self.body.joints[joint].name;
        self.model[name].twin != name
    }

    /// A figure may lack any joint but the root, the head and the top of each limb.
    fn is_needed(&self, joint: usize) -> bool {
        let parent = self.body.joints[joint].parent;
        Some(joint) == self.body.gaze
            || parent.is_none_or(|parent| self.is_paired(joint) && !self.is_paired(parent))
    }

    pub fn root(&self) -> usize {
        self.found[0].unwrap_or_default()
    }

    pub fn is_in_a_hand(&self, node: usize) -> bool {
        let mut above =
            std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent);
        let has_skin = self.nodes.iter().any(|node| node.is_bone);
        has_skin
            && above.any(|node| self.body.hands.iter().any(|&hand| self.found[hand] == Some(node)))
    }

    /// The turn about the upright that puts its right limbs on the right.
    pub fn turn_to_front(&self) -> Option<f32> {
        let limbs =
            (0..self.found.len()).filter(|&joint| self.is_paired(joint) && self.is_needed(joint));
        let outwards = |joint: usize| {
            let [limb, root] = [self.found[joint]?, self.root()]
                .map(|node| self.nodes[node].frame.w_axis.truncate());
            Some((limb - root) * self.body.joints[joint].offset[0].signum())
        };
        let right = limbs.filter_map(outwards).sum::<Vec3>().with_y(0.0).try_normalize()?;
        Some(right.z.atan2(right.x))
    }

    /// Of the body, at rest.
    pub fn height(&self) -> f32 {
        let joints = &self.body.joints;
        let level = |joint: usize| -> f32 {
            std::iter::successors(Some(joint), |&joint| joints[joint].parent)
                .map(|joint| joints[joint].offset[1])
                .sum()
        };
        let top = |shape: &crate::model::Shape| {
            let joint = joints.iter().position(|joint| Some(joint.name) == shape.joint);
            joint.map_or(0.0, level) + shape.offset[1] + shape.size[1] / 2.0
        };
        self.body
            .look
            .shapes
            .iter()
            .map(top)
            .chain((0..joints.len()).map(level))
            .fold(0.1, f32::max)
    }

    /// Gives each bone its joint. A limb is turned to lie as the body's does, so that a figure
    /// which was made with its arms out lets them hang.
    pub fn fit(&self, sculpture: &mut Sculpture) {
        let mut turns: Vec<Quat> = Vec::new();
        for (index, joint) in self.body.joints.iter().enumerate() {
            let inherited = joint.parent.map_or(Quat::IDENTITY, |parent| turns[parent]);
            let child = self.body.joints.iter().position(|other| other.parent == Some(index));
            let limb = self.found[index].zip(child).filter(|_| self.is_paired(index));
            let turn = limb.and_then(|(node, child)| {
                let tip = self.found[child]
                    .map(|next| sculpture.bones[next].position)
                    .or_else(|| middle_of(sculpture, node))?;
                let [right, up, forward] = self.body.joints[child].offset;
                let lies = (tip - sculpture.bones[node].position).try_normalize()?;
                Some(Quat::from_rotation_arc(lies, Vec3::new(right, up, -forward).try_normalize()?))
            });
            turns.push(turn.unwrap_or(inherited));
            if let Some(node) = self.found[index] {
                sculpture.bones[node].joint = Some((index, turns[index]));
            }
        }
    }
}

/// Of the corners that a bone moves most.
fn middle_of(sculpture: &Sculpture, bone: usize) -> Option<Vec3> {
    let corners = sculpture.patches.iter().flat_map(|patch| &patch.corners);
    let moved = corners.filter(|corner| {
        corner.weights.iter().any(|&(mover, share)| mover as usize == bone && share > 0.5)
    });
    let (sum, count) =
        moved.fold((Vec3::ZERO, 0.0), |(sum, count), corner| (sum + corner.position, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
