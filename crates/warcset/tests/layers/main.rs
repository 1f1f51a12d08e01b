//! The shape that docs/architecture.md gives the crates.

mod imports;

use imports::{Sources, imports, in_cycles};
use std::{fs, path::Path};

const MOST_MODULES: usize = 12;

fn gather(folder: &Path, module: &[String], sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let own = [module, &[name.to_owned()]].concat();
        if name.ends_with("tests") || name == "main" {
        } else if path.is_dir() {
            gather(&path, &own, sources);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let module = if name == "mod" || name == "lib" { module.to_vec() } else { own };
            sources.insert(module, fs::read_to_string(path).unwrap());
        }
    }
}

fn sources_of(name: &str) -> Sources {
    let mut sources = Sources::new();
    gather(&Path::new("..").join(name).join("src"), &[], &mut sources);
    sources
}

fn crates() -> impl Iterator<Item = (String, Sources)> {
    let names =
        fs::read_dir("..").unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with("warcset")).map(|name| (name.clone(), sources_of(&name)))
}

#[test]
fn no_module_imports_one_that_imports_it() {
    let cycles = crates().map(|(name, sources)| (name, in_cycles(&imports(&sources))));
    let cycles = Vec::from_iter(cycles.filter(|(_, cycles)| !cycles.is_empty()));
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_crate_has_a_dozen_modules_at_most() {
    for (name, sources) in crates() {
        let modules = Vec::from_iter(sources.keys().filter(|module| module.len() == 1));
        assert!(modules.len() <= MOST_MODULES, "{name}: {modules:?}");
    }
}

#[test]
fn a_job_uses_no_other_but_inputs_and_find() {
    let sources = sources_of("warcset-jobs");
    let commands = sources_of("warcset");
    let is_command = |name: &str| commands.contains_key(&vec!["commands".into(), name.into()]);
    let pairs = imports(&sources);
    assert!(pairs.contains(&(vec!["scan".into()], vec!["inputs".into()])));
    for (from, to) in pairs.iter().filter(|pair| pair.0.len() == 1) {
        assert!(!is_command(&to[0]), "{from:?} uses {to:?}");
    }
}

#[test]
fn a_cycle_is_found_through_groups_and_passed_on_names() {
    let made = |last: &str| {
        let files = [
            ("", "pub use {a::A, c::C};"),
            ("a", "use crate::{b::{self, inner::X}, other};"),
            ("b", "// crate::a::A"),
            ("b inner", "fn f() { super::super::C::new() }"),
            ("c", last),
        ];
        let module = |path: &str| path.split_whitespace().map(String::from).collect();
        in_cycles(&imports(&files.map(|(path, text)| (module(path), text.into())).into()))
    };
    assert_eq!(made("use std::io;"), [""; 0]);
    assert_eq!(made("use crate::A;"), ["a -> b", "b -> c", "c -> a"]);
}
