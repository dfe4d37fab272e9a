// The default policy for a town with cultures. It goes with `use std/culture`, and knows no layer,
// group or venue by name. docs/culture.md has its graph.
//
// A group's own script replaces any of these functions by defining one of the same name.

// What a goal is worth at a venue: its cultural priority, the ground there, and the walk.
fn goal_value(me, goal, venue) {
    if venue == () || is_pressing(goal) {
        return goal.priority;
    }
    let value = goal.priority + explain("the walk", -(me.distance_to(venue) ?? 0.0) / metres_per_point());
    for reading in me.readings(venue).values() {
        let points = welcome(reading);
        if points != 0.0 { value += explain(reading + " ground", points); }
    }
    value + explain("personal taste", liking(me, goal, venue))
}

fn metres_per_point() { 80.0 }

// The points that each layer of a venue adds.
fn welcome(reading) {
    switch reading { "friendly" => 6.0, "hostile" => -15.0, _ => 0.0 }
}

// Those who gather must agree on a spot, and those who wander like a change.
fn liking(me, goal, venue) {
    if goal.name == "gather" { 0.0 }
    else if goal.name == "wander" { 8.0 * random() - 4.0 }
    else { 6.0 * me.taste(venue) - 3.0 }
}

// Nobody ponders a summons, a night's sleep or an emergency.
fn is_pressing(goal) { goal.priority >= 90.0 }

// One step of the decision process, for the goal that has come out on top.
fn decide(me, goal, venue) {
    if goal.given || goal.has_deadline || is_pressing(goal) {
        return 0;
    }
    let state = explain("state", #{ goal: rating(goal), ground: me.readings(me.place ?? me) });
    let odds = explain("odds of each choice", if has_rewards(state) { derived_odds(state) } else { odds(state) });
    let action = explain("drawn", draw(odds));
    switch action {
        "idle" => me.pursue("stand_by"),
        "wander" => me.pursue("wander"),
        "gather" => me.pursue("gather"),
    }
    cost(action)
}

fn rating(goal) {
    if goal.name == "spare_time" { "none" }
    else if goal.priority >= 55.0 { "desirable" }
    else if goal.priority >= 30.0 { "neutral" }
    else { "undesirable" }
}

// The cost of each edge: the minutes before the goal is weighed again.
fn cost(action) {
    switch action { "execute" => 0, "idle" => 10, "wander" => 30, "gather" => 45 }
}

// The odds of each action in a state. They need not add up to anything.
fn odds(state) {
    let odds = switch state.goal {
        "desirable"   => #{ execute: 94.0, idle:  3.0, wander:  1.5, gather:  1.5 },
        "neutral"     => #{ execute: 55.0, idle: 15.0, wander: 15.0, gather: 15.0 },
        "undesirable" => #{ execute: 10.0, idle: 20.0, wander: 35.0, gather: 35.0 },
        "none"        => #{ execute:  0.0, idle: 30.0, wander: 35.0, gather: 35.0 },
    };
    // People linger where they feel at home, and leave where they do not.
    for reading in state.ground.values() {
        if reading == "friendly" {
            odds.idle *= 1.5;
        } else if reading == "hostile" {
            odds.idle *= 0.1;
            odds.wander *= 2.0;
        }
    }
    odds
}

fn draw(odds) {
    let total = 0.0;
    for action in odds.keys() {
        if cost(action) == () { throw `'odds' names '${action}', which has no 'cost'`; }
        if odds[action] < 0 { throw `'odds' of '${action}' are below 0`; }
        total += odds[action];
    }
    let left = random() * total;
    for action in odds.keys() {
        left -= odds[action];
        if left < 0.0 { return action; }
    }
    throw "no action has odds above 0";
}

// To give rewards instead of odds, have this return a number for each action.
fn reward(state, action) {}

fn has_rewards(state) { reward(state, "execute") != () || reward(state, "idle") != () }

// Where each action leads. To execute the goal ends the process.
fn moves(state) {
    let moves = #{};
    for action in ["execute", "idle", "wander", "gather"] {
        if action == "execute" && state.goal == "none" { continue; }
        let next = switch action {
            "execute" => [],
            "idle" => [[1.0, state]],
            _ => [[0.8, among_friends(state)], [0.2, state]],
        };
        let reward = reward(state, action);
        if reward == () { throw `'reward' gives nothing for '${action}'`; }
        moves[action] = #{ reward: reward - cost(action) / 4.0, next: next };
    }
    moves
}

fn among_friends(state) {
    for layer in state.ground.keys() { state.ground[layer] = "friendly"; }
    state
}

// The best action is the likeliest, and one that is nearly as good keeps a chance.
fn derived_odds(state) {
    let worth = value_iteration("moves", state, 0.5);
    let best = worth.values().reduce(|best, own| max(best ?? own, own));
    for action in worth.keys() {
        let regret = (best - worth[action]) / 5.0;
        worth[action] = 1.0 / (1.0 + regret * regret);
    }
    worth
}
