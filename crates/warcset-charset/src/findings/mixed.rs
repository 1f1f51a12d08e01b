//! Bodies that hold both UTF-8 and a legacy encoding.

pub(super) use crate::repair::mixed::is_mixed;
