//! Compiles each file in data/tables to a trie, so that a new table needs no new code and no run
//! has to parse one.
//!
//! A line has hex bytes, a tab, and hex code points. An unlisted byte below 80 is ASCII.

use std::{env, error::Error, fmt::Write, fs, path::PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// As src/encoding/table.rs reads it: an edge is where its text starts, the text's length, and
/// the node of longer matches.
struct Trie {
    nodes: Vec<[(u32, u16, u16); 256]>,
    text: String,
}

impl Trie {
    fn of(entries: &[(Vec<u8>, String)]) -> Result<Self> {
        let mut trie = Self { nodes: vec![[(0, 0, 0); 256]], text: String::new() };
        for byte in 0..0x80 {
            trie.insert(&[byte], &char::from(byte).to_string())?;
        }
        entries.iter().try_for_each(|(key, text)| trie.insert(key, text))?;
        Ok(trie)
    }

    fn insert(&mut self, key: &[u8], text: &str) -> Result<()> {
        let (&last, path) = key.split_last().ok_or("a line without bytes")?;
        let mut node = 0;
        for byte in path.iter().copied().map(usize::from) {
            if self.nodes[node][byte].2 == 0 {
                self.nodes[node][byte].2 = self.nodes.len().try_into()?;
                self.nodes.push([(0, 0, 0); 256]);
            }
            node = usize::from(self.nodes[node][byte].2);
        }
        let edge = &mut self.nodes[node][usize::from(last)];
        (edge.0, edge.1) = (self.text.len().try_into()?, text.len().try_into()?);
        self.text.push_str(text);
        Ok(())
    }

    fn edges(&self) -> Vec<u8> {
        let pack = |&(start, length, next): &(u32, u16, u16)| {
            (u64::from(start) | u64::from(length) << 32 | u64::from(next) << 48).to_le_bytes()
        };
        self.nodes.as_flattened().iter().flat_map(pack).collect()
    }
}

fn entry(line: &str) -> Option<(Vec<u8>, String)> {
    let (key, text) = line.split_once('\t')?;
    let byte = |at| u8::from_str_radix(key.get(at..at + 2)?, 16).ok();
    let character = |hex| char::from_u32(u32::from_str_radix(hex, 16).ok()?);
    Some((
        (0..key.len()).step_by(2).map(byte).collect::<Option<_>>()?,
        text.split(' ').map(character).collect::<Option<_>>()?,
    ))
}

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=data/tables");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?);
    let mut names = Vec::new();
    for file in fs::read_dir("data/tables")? {
        names.extend(file?.file_name().to_string_lossy().strip_suffix(".tsv").map(str::to_owned));
    }
    names.sort();
    let mut tables = String::new();
    for name in names {
        let file = fs::read_to_string(format!("data/tables/{name}.tsv"))?;
        let entries = file.lines().map(|line| entry(line).ok_or(format!("{name}.tsv: {line:?}")));
        let entries = entries.collect::<std::result::Result<Vec<_>, _>>()?;
        let trie = Trie::of(&entries)?;
        fs::write(out.join(format!("{name}.edges")), trie.edges())?;
        fs::write(out.join(format!("{name}.text")), trie.text)?;
        writeln!(
            tables,
            r#"Table {{
                name: {name:?},
                edges: include_bytes!("{name}.edges"),
                text: include_str!("{name}.text"),
                is_single_byte: {},
                is_ebcdic: {},
                keeps_ascii: {},
            }},"#,
            entries.iter().all(|(key, text)| key.len() == 1 && text.chars().count() == 1),
            entries.iter().any(|(key, text)| key == b"\x40" && text == " "),
            entries.iter().all(|(key, text)| !key[0].is_ascii() || key == text.as_bytes()),
        )?;
    }
    Ok(fs::write(out.join("tables.rs"), format!("&[{tables}]"))?)
}
