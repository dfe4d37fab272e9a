//! The ties of a town, and the path of a rumour through it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{EntityId, RelationId};
use crate::narrate::as_sentence;
use crate::run::Run;
use crate::sim::{Footing, Record, RecordKind};
use crate::story::Moment;

/// One tie that is not at its usual value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Tie {
    /// The relation's name.
    pub name: String,
    /// Whose it is.
    pub holder: String,
    /// Whom or what it is towards.
    pub other: String,
    /// Its number now.
    pub value: f64,
    /// What it fades to, and what any other pair has.
    pub usual: f64,
    /// What the story calls the two.
    pub(crate) nouns: [String; 2],
    pub(crate) is_between_agents: bool,
    /// It only marks time, and says nothing of a relationship.
    pub(crate) is_fleeting: bool,
}

pub fn ties(run: &Run, of: Option<EntityId>) -> Vec<Tie> {
    let (town, narrator, mut all) = (&run.town, run.narrator(), Vec::new());
    for (index, relation) in town.model.relations.iter().enumerate() {
        let Some(tie) = relation.tie else { continue };
        for (holder, held) in town
            .world
            .ties(RelationId::new(index))
            .all()
            .filter(|(holder, _)| of.is_none_or(|of| of == *holder))
        {
            let (ends, value) =
                ([holder, held.other], tie.faded(held.bond.value, town.now - held.bond.since));
            let [holder, other] = ends.map(|end| narrator.id(end));
            all.extend((value != tie.usual).then(|| Tie {
                name: relation.signature.name.clone(),
                holder,
                other,
                value: value.to_f64(),
                usual: tie.usual.to_f64(),
                nouns: ends.map(|end| narrator.noun(end)),
                is_fleeting: tie.only_marks_time(),
                is_between_agents: ends.iter().all(|&end| town.model.is_agent(end)),
            }));
        }
    }
    all.sort_by(|a, b| (&a.name, &a.holder, &a.other).cmp(&(&b.name, &b.holder, &b.other)));
    all
}

/// The deed that most people have been told of lately.
pub struct Rumour {
    pub text: String,
    /// The first time that each heard of it, in order.
    pub tellings: Vec<Hearing>,
}

pub struct Hearing {
    pub time: Moment,
    /// As the story calls them.
    pub teller: String,
    pub listener: String,
    #[cfg_attr(not(feature = "view"), allow(dead_code))]
    pub ends: [EntityId; 2],
    pub is_believed: bool,
    pub is_true: bool,
}

pub fn widest_rumour(run: &Run) -> Option<Rumour> {
    let (mut by_deed, mut heard) = (FxHashMap::<u64, Vec<_>>::default(), FxHashSet::default());
    for record @ Record { agent, to, kind, .. } in run.anthology.tellings() {
        if let (Some(teller), Some(listener), RecordKind::Retold(told)) = (*agent, *to, kind)
            && told.footing != Footing::Denial
            && heard.insert((told.deed.happening, listener))
        {
            by_deed.entry(told.deed.happening).or_default().push((
                record.time,
                [teller, listener],
                told,
            ));
        }
    }
    let (_, tellings) =
        by_deed.into_iter().max_by_key(|(deed, tellings)| (tellings.len(), *deed))?;
    let narrator = run.narrator();
    let text = as_sentence(&format!("{}.", narrator.recalled(&tellings[0].2.deed, [None, None])));
    let tellings = tellings.into_iter().map(|(time, both, told)| {
        let [teller, listener] = both.map(|agent| narrator.noun(agent));
        Hearing {
            time: Moment(time),
            teller,
            listener,
            ends: both,
            is_believed: told.is_believed,
            is_true: told.is_true,
        }
    });
    Some(Rumour { text, tellings: tellings.collect() })
}
