//! Lists the files in data/tables, so that a new table needs no new code.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=data/tables");
    let mut names = Vec::new();
    for entry in fs::read_dir("data/tables")? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        names.extend(file.strip_suffix(".tsv").map(str::to_owned));
    }
    names.sort();
    let entries = names.iter().map(|name| {
        let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/data/tables/{name}.tsv")"#);
        format!("({name:?}, include_str!({path})),")
    });
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("tables.rs"), format!("&[{}]", entries.collect::<String>()))
}
