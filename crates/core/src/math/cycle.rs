//! Applies a step a huge number of times, by finding where it starts to repeat (Brent's method).

use crate::error::Result;

pub fn iterate<T: Clone + PartialEq>(
    mut value: T,
    times: u128,
    mut step: impl FnMut(&mut T) -> Result<()>,
) -> Result<T> {
    let (mut saved, mut saved_at, mut done) = (value.clone(), 0, 0);
    while done < times {
        step(&mut value)?;
        done += 1;
        if value == saved {
            done = times - (times - done) % (done - saved_at);
            break;
        } else if done.is_power_of_two() {
            saved.clone_from(&value);
            saved_at = done;
        }
    }
    (done..times).try_for_each(|_| step(&mut value))?;
    Ok(value)
}
