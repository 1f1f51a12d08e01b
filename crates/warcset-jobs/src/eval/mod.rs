//! Scores detectors against known encodings. An answer is right when it gives the label's text.

mod change;
mod compare;
mod condition;
mod design;
mod detectors;
mod evaluation;
mod gate;
mod name;
mod request;
mod run;
mod score;
mod statistics;
mod totals;
mod trials;
mod truth;

pub use change::{Change, Changes, Example, Part, Transition};
pub use condition::Condition;
pub use design::{Design, is_evaluation};
pub use detectors::{
    command::Program,
    outside::{Fault, Hint, Outside, Question, Reply},
};
pub use evaluation::Evaluation;
pub use gate::{Baseline, Gate};
pub use request::{Eval, Truth};
pub use score::{Comparison, Confusion, Detector, Failure, Group, Score};
pub use statistics::Paired;
pub use truth::labels::LabelTable;
