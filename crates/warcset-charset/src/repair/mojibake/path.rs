//! Which of a document's words are broken. Damage comes in stretches, so each change between sound
//! and broken words has a cost.

use crate::model::{Cost, UNLIMITED};

const NEVER: i64 = -(UNLIMITED as i64);

/// A word that a chain would not leave as it is.
pub(super) struct Step {
    /// `None` if the chain cannot have made it.
    pub gain: Option<Cost>,
    /// What a change costs between the word before and this one.
    pub switch: Cost,
}

/// Whether each word is broken on the path that gains most, and what that gains (Viterbi). The path
/// may start and end in either state.
pub(super) fn best(steps: &[Step]) -> (Vec<bool>, i64) {
    // The best gains that end in a sound and in a broken word.
    let (mut sound, mut broken) = (0, 0);
    let mut switched = Vec::with_capacity(steps.len());
    for step in steps {
        let switch = i64::from(step.switch);
        switched.push([broken - switch > sound, sound - switch > broken]);
        let gain = step.gain.map_or(NEVER, i64::from);
        (sound, broken) = (sound.max(broken - switch), broken.max(sound - switch) + gain);
    }
    let (mut path, mut is_broken) = (vec![false; steps.len()], broken > sound);
    for (state, switched) in path.iter_mut().zip(switched).rev() {
        *state = is_broken;
        is_broken ^= switched[usize::from(is_broken)];
    }
    (path, sound.max(broken))
}
