use rhai::Dynamic;

use crate::base::Number;
use crate::script::{as_delay, as_number};

#[test]
fn a_hook_may_return_either_sort_of_number_if_it_is_finite() {
    assert_eq!(as_number(Dynamic::from(7_i64)).unwrap(), Number::whole(7));
    assert_eq!(as_number(Dynamic::from(2.5)).unwrap(), Number(2_500_000));
    for refused in [Dynamic::from(f64::NAN), Dynamic::from(f64::INFINITY), Dynamic::TRUE] {
        assert!(as_number(refused).is_err());
    }
}

#[test]
fn returning_nothing_is_put_down_to_its_usual_cause() {
    assert!(as_number(Dynamic::UNIT).unwrap_err().to_string().contains("lack its `else`"));
}

#[test]
fn a_delay_is_none_or_from_a_second_to_a_week_in_minutes() {
    let delay = |minutes: f64| as_delay(minutes.into()).ok();
    assert_eq!([0.0, 0.5, 10_080.0].map(delay), [Some(0), Some(30_000), Some(604_800_000)]);
    assert_eq!([-1.0, 0.01, 10_081.0].map(delay), [None; 3]);
}
