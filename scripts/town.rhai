// How the people of an ordinary town weigh their goals, and what they make of each other.

// Called for each goal that a resident could take up, and each venue for it. The highest value
// wins, and a goal worth 0 or less is left for now.
fn goal_value(me, goal, venue) {
    if goal.name == "get_some_air" {
        // Everyone has a favourite spot, and a long walk counts against it.
        let metres = me.distance_to(venue) ?? 0.0;
        return goal.priority + 6.0 * me.taste(venue) - metres / 100.0;
    }
    goal.priority
}

// `on_` and an action's name: called for each resident who sees someone finish that action.
fn on_buy(me, seen) {
    if me.believes("friends", [me, seen.buyer]) && me.hunger < 60 {
        me.pursue("say_hello", [seen.buyer]);
    }
}
