fn goal_value(me, goal) {                         // ~ takes 3 parameters
    if goal.name == "eta" { return 1; }           // ~ did you mean `eat`?
    me.hungr                                      // ~ did you mean `hunger`?
}
fn on_by(me, seen) {                              // ~ did you mean `buy`?
    me.persue("eat");                             // ~ did you mean `pursue`?
    me.pursue("say_helo", [seen.agent]);          // ~ did you mean `say_hello`?
    me.pursue("say_hello");                       // ~ wrong number of things
    me.is_a("person");                            // ~ Capital letters count
    sleep(1);                                     // ~ cannot sleep
}
fn on_cook(me, seen) {
    let x = ;                                     // ~ unexpected
}
fn on_dine(me, seen) {
    sen.agent                                     // ~ did you mean `seen`?
}
fn on_work(me, seen) {
    eval("1")                                     // ~ eval
}
fn spare() { 1 }                                  // ~ nothing calls `spare`
