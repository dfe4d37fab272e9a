use super::BeliefView;
use crate::logic::{Facts, FaultLog, Store};
use crate::model::Value;
use crate::sim::mind::Memory;
use crate::sim::tests::{thing, town};

const KB: &str = "kind Child is Agent\nkind Marble is Thing\nkind Box is Thing";
const SCENE: &str = "
use: rules
places: {nursery: Place, garden: Place}
things:
  anne: {is: Child, at: nursery}
  sally: {is: Child, at: garden}
  basket: {is: Box, at: nursery}
  chest: {is: Box, at: nursery}
  marble: {is: Marble, at: basket}
";

#[test]
fn one_view_over_another_gives_what_one_agent_thinks_that_another_believes() {
    let mut town = town(KB, SCENE);
    let [anne, sally, basket, chest, marble, nursery] =
        ["anne", "sally", "basket", "chest", "marble", "nursery"].map(|id| thing(&town, id));
    let (holder, now) = (town.model.core.holder, town.now);
    // Where the marble is to Anne, and where she thinks that it is to Sally.
    let whereabouts = |town: &crate::sim::Town| -> [Value; 2] {
        let (annes, nothing, faults) = (
            town.present().beliefs(town.minds.get(anne).unwrap()),
            Memory::default(),
            FaultLog::default(),
        );
        let sallys =
            BeliefView::new(&town.scenario, &annes as &dyn Facts, &nothing, sally, now, &faults);
        [annes.value(marble, holder, now), sallys.value(marble, holder, now)]
    };

    town.world.set(marble, holder, chest.into(), now);
    assert_eq!(whereabouts(&town), [chest.into(), basket.into()]);

    town.world.set(sally, holder, nursery.into(), now);
    assert_eq!(whereabouts(&town), [chest.into(), chest.into()]);
}
