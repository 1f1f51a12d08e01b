//! Single values: a table function's arguments, and a session's settings.

use super::{Handle, Owned, Type, api};
use crate::Result;
use std::{ffi::CStr, ptr::null_mut};

/// A value that is not NULL.
pub(super) struct Value(Owned);

impl Value {
    pub unsafe fn new(handle: Handle) -> Option<Self> {
        let owned = Owned(handle, api::destroy_value);
        (!handle.is_null() && !unsafe { api::is_null_value(handle) }).then_some(Self(owned))
    }

    fn is(&self, wanted: Type) -> bool {
        unsafe { api::get_type_id(api::get_value_type(self.0.0)) == wanted as u32 }
    }

    /// As a cast to VARCHAR gives it.
    pub fn text(&self) -> String {
        unsafe {
            let pointer = api::get_varchar(self.0.0);
            if pointer.is_null() {
                return String::new();
            }
            let text = CStr::from_ptr(pointer).to_string_lossy().into_owned();
            api::free(pointer.cast());
            text
        }
    }

    /// A VARCHAR, or a list of them. `None` for anything else.
    pub fn texts(&self) -> Option<Vec<String>> {
        let text = |value: &Self| value.is(Type::Varchar).then(|| value.text());
        if !self.is(Type::List) {
            return Some(vec![text(self)?]);
        }
        let item = |index| text(&unsafe { Self::new(api::get_list_child(self.0.0, index)) }?);
        (0..unsafe { api::get_list_size(self.0.0) }).map(item).collect()
    }
}

/// The session that runs a query.
pub(super) struct Session(Owned);

impl Session {
    pub unsafe fn new(info: Handle, get: unsafe fn(Handle, &mut Handle)) -> Self {
        let mut context = Owned(null_mut(), api::destroy_client_context);
        unsafe { get(info, &mut context.0) };
        Self(context)
    }

    fn setting(&self, name: &CStr) -> Option<Value> {
        unsafe {
            Value::new(api::client_context_get_config_option(self.0.0, name.as_ptr(), null_mut()))
        }
    }

    /// warcset opens files by itself, so DuckDB's own check would never see them.
    pub fn check_external_access(&self) -> Result<()> {
        match self.setting(c"enable_external_access") {
            Some(value) if unsafe { api::get_bool(value.0.0) } => Ok(()),
            _ => Err("warcset reads no archive while enable_external_access is off".into()),
        }
    }

    pub fn threads(&self) -> usize {
        let threads = self.setting(c"threads").map(|value| unsafe { api::get_uint64(value.0.0) });
        threads.map_or(1, |threads| threads.max(1) as usize)
    }
}
