//! A goal or an event that has a choice in a conversation as a step.

use folkways::Happening;
use folkways::HappeningKind::{Achieved, Action};

use crate::support::*;

const KB: &str = r#"
kind Soul is Agent {
  is_offered: yes or no = no
  is_hungry: yes or no = yes
}
conversation visit(me: Soul, other: Soul) {
  uses mouth
  with other uses mouth
  me chooses {
    flatter en "Lovely house." {
      me chooses {
        borrow en "May I borrow a pan?"
        beg en "Spare a coin?"
      }
    }
    grumble en "More rain."
    boast en "Mine is larger."
  }
  me en "Cake?"
  causes other.is_offered becomes yes
  other chooses cake {
    accept en "Yes.", when other.is_hungry
    decline en "No."
    hesitate en "Well...", once {
      back to cake
    }
  }
  causes other.is_offered becomes no
}
goal call_on(me: Soul, other: Soul) { wants done visit(me, other) }
"#;

/// Checks five minutes of each of twelve seeds, which begin with one goal.
fn on_each_seed(more: &str, start: &str, check: impl Fn(&[Happening], &str)) {
    let scene = format!(
        "use: rules
places: {{hall: }}
things: {{ann: {{is: Soul, at: hall}}, bob: {{is: Soul, at: hall}}, cy: {{is: Soul, at: hall, is_hungry: no}}}}
timeline: {{start: '{start}'}}"
    );
    let project = load(&[("rules.kb", &format!("{KB}{more}")), ("scene.yaml", &scene)]);
    for seed in 1..=12 {
        let chronicle = run(&mut project.start(seed), 5);
        check(&chronicle, &format!("seed {seed}: {}", speech(&chronicle).join(" ")));
    }
}

fn counts<const N: usize>(chronicle: &[Happening], actions: [&str; N]) -> [usize; N] {
    actions.map(|action| all(chronicle, Action, action).len())
}

#[test]
fn the_speaker_opens_the_conversation_and_steers_to_the_choice() {
    let through_event =
        "event errand(me: Soul, other: Soul) { steps borrow(me, other), boast(me, other) }
goal cook(me: Soul, other: Soul) { wants done errand(me, other) }";
    let direct = "goal cook(me: Soul, other: Soul) {
  wants done borrow(me, other)
  wants done boast(me, other)
}";
    for more in [through_event, direct] {
        on_each_seed(more, "cook(ann, bob)", |chronicle, said| {
            assert_eq!(counts(chronicle, ["visit", "borrow", "boast"]), [2, 1, 1], "{said}");
            assert_eq!(all(chronicle, Achieved, "cook").len(), 1, "{said}");
        });
    }
}

#[test]
fn a_goal_that_arises_in_anothers_conversation_is_met_in_it() {
    let more =
        "goal slim(me: Soul) {\n when me.is_offered\n wants done decline(me)\n priority 80\n}";
    on_each_seed(more, "call_on(ann, bob)", |chronicle, said| {
        assert_eq!(counts(chronicle, ["visit", "decline", "hesitate"]), [1, 1, 0], "{said}");
        assert_eq!(all(chronicle, Achieved, "slim").len(), 1, "{said}");
    });
}

#[test]
fn a_step_whose_choice_is_not_made_is_not_done() {
    let more = "goal feed(me: Soul, other: Soul) { wants done accept(other, me) }";
    on_each_seed(more, "feed(ann, cy)", |chronicle, said| {
        assert_eq!(counts(chronicle, ["visit", "accept"]), [1, 0], "{said}");
        assert!(all(chronicle, Achieved, "feed").is_empty(), "{said}");
    });
    // The other decides, so it goes either way.
    let fed = std::cell::Cell::new(0);
    on_each_seed(more, "feed(ann, bob)", |chronicle, said| {
        let [accepted] = counts(chronicle, ["accept"]);
        assert_eq!(all(chronicle, Achieved, "feed").len(), accepted, "{said}");
        fed.set(fed.get() + accepted);
    });
    assert!((1..12).contains(&fed.get()));
}

#[test]
fn the_speakers_norms_put_a_choice_before_it_or_in_its_place() {
    let more = "goal snack(me: Soul, host: Soul) { wants done accept(me, host) }
norm modesty(me: Soul) {\n before accept(me)\n requires hesitate(me)\n}";
    on_each_seed(more, "snack(bob, ann)", |chronicle, said| {
        assert!(said.ends_with("Cake? Well... Yes."), "{said}");
        assert_eq!(all(chronicle, Achieved, "snack").len(), 1, "{said}");
    });
    let more = "goal vent(me: Soul, other: Soul) { wants done boast(me, other) }
norm tact(me: Soul) {\n instead of boast(me)\n requires grumble(me)\n}";
    on_each_seed(more, "vent(ann, bob)", |chronicle, said| {
        assert_eq!(counts(chronicle, ["visit", "grumble"]), [1, 1], "{said}");
        assert_eq!(all(chronicle, Achieved, "vent").len(), 1, "{said}");
    });
}
