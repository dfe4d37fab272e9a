// A group's policy. It replaces one function of culture.rhai, and keeps the rest.
// The quarry owners are given rewards instead of odds: they like to get on, and dislike a crowd.

fn reward(state, action) {
    switch action {
        "execute" => if state.goal == "undesirable" { 0.0 } else { 60.0 },
        "idle" => if "hostile" in state.ground.values() { -20.0 } else { 4.0 },
        "wander" => 12.0,
        "gather" => 0.0,
    }
}
