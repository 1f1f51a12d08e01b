//! Writing into DuckDB's flat vectors. A caller knows the vector's type and that it has the room.

use super::{Handle, api, check};
use crate::Result;
use arrow_array::{Array, cast::AsArray};
use arrow_schema::DataType;

pub(super) unsafe fn set_null(vector: Handle, row: usize) {
    unsafe {
        api::vector_ensure_validity_writable(vector);
        api::validity_set_row_invalid(api::vector_get_validity(vector), row as u64);
    }
}

/// For a VARCHAR or a BLOB.
pub(super) unsafe fn set_bytes(vector: Handle, row: usize, bytes: &[u8]) -> Result<()> {
    let length = u32::try_from(bytes.len()).map_err(|_| "DuckDB holds no value of over 4 GiB")?;
    unsafe {
        api::vector_assign_string_element_len(vector, row as u64, bytes.as_ptr(), length.into());
    }
    Ok(())
}

/// Fills a vector whose type is the [`logical`](super::types::logical) one of the array's.
pub(super) unsafe fn copy(array: &dyn Array, vector: Handle) -> Result<()> {
    unsafe {
        match array.data_type() {
            DataType::Utf8 => copy_strings(array.as_string::<i32>().iter(), vector)?,
            DataType::LargeUtf8 => copy_strings(array.as_string::<i64>().iter(), vector)?,
            DataType::Boolean => fill(array.as_boolean().values().iter(), vector),
            DataType::List(_) => {
                let lists = array.as_list::<i32>();
                let offsets = lists.value_offsets();
                let (first, last) = (offsets[0], offsets[lists.len()]);
                let values = lists.values().slice(first as usize, (last - first) as usize);
                let items = values.len() as u64;
                check(api::list_vector_reserve(vector, items), "make room for a list")?;
                check(api::list_vector_set_size(vector, items), "make room for a list")?;
                copy(&values, api::list_vector_get_child(vector))?;
                let entry = |ends: &[i32]| [(ends[0] - first) as u64, (ends[1] - ends[0]) as u64];
                fill(offsets.windows(2).map(entry), vector);
            }
            DataType::Struct(_) => {
                for (index, field) in array.as_struct().columns().iter().enumerate() {
                    let child = api::struct_vector_get_child(vector, index as u64);
                    copy(field, child)?;
                    // DuckDB reads a field without a look at the struct.
                    copy_nulls(array, child);
                }
            }
            other => {
                let (data, width) = (array.to_data(), other.primitive_width().ok_or("no number")?);
                let bytes = &data.buffers()[0][data.offset() * width..][..data.len() * width];
                api::vector_get_data(vector).cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
            }
        }
        copy_nulls(array, vector);
    }
    Ok(())
}

unsafe fn fill<T>(values: impl Iterator<Item = T>, vector: Handle) {
    let data = unsafe { api::vector_get_data(vector) }.cast::<T>();
    values.enumerate().for_each(|(row, value)| unsafe { data.add(row).write(value) });
}

unsafe fn copy_strings<'a>(
    strings: impl Iterator<Item = Option<&'a str>>,
    vector: Handle,
) -> Result<()> {
    let mut present = strings.enumerate().filter_map(|(row, text)| Some((row, text?)));
    present.try_for_each(|(row, text)| unsafe { set_bytes(vector, row, text.as_bytes()) })
}

unsafe fn copy_nulls(array: &dyn Array, vector: Handle) {
    let Some(nulls) = array.nulls() else { return };
    unsafe {
        api::vector_ensure_validity_writable(vector);
        let validity = api::vector_get_validity(vector);
        for (row, _) in nulls.iter().enumerate().filter(|(_, is_valid)| !is_valid) {
            api::validity_set_row_invalid(validity, row as u64);
        }
    }
}
