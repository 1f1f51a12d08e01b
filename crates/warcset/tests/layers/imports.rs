//! Which module names which, read from the source. Tests and comments do not count.

use std::collections::{BTreeMap, BTreeSet};

/// From the crate's root.
pub type Path = Vec<String>;

/// Each file's text, by its module.
pub type Sources = BTreeMap<Path, String>;

fn tokens(source: &str) -> Vec<String> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let mut spaced = String::new();
    for line in code.lines().filter(|line| !line.trim_start().starts_with("//")) {
        for c in line.chars().chain([' ']) {
            match c.is_alphanumeric() || c == '_' {
                true => spaced.push(c),
                false => spaced.extend([' ', c, ' ']),
            }
        }
    }
    spaced.replace(":  :", "::").split_whitespace().map(String::from).collect()
}

/// Takes `a::{b, c::d}` from the front of `rest`, and adds each whole path.
fn expand(rest: &mut &[String], mut path: Path, paths: &mut Vec<Path>) {
    let token = rest.split_off_first().unwrap();
    if token == "{" {
        while rest[0] != "}" {
            expand(rest, path.clone(), paths);
            *rest = &rest[rest.iter().position(|it| it == "," || it == "}").unwrap()..];
            *rest = &rest[usize::from(rest[0] == ",")..];
        }
        *rest = &rest[1..];
        return;
    }
    match token.as_str() {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        _ => path.push(token.clone()),
    }
    if rest.first().is_some_and(|it| it == "::") {
        *rest = &rest[1..];
        return expand(rest, path, paths);
    }
    paths.push(path);
}

fn paths_in(module: &Path, source: &str) -> Vec<Path> {
    let (tokens, mut paths) = (tokens(source), Vec::new());
    let mut rest = &tokens[..];
    while let [first, second, ..] = rest {
        if first == "use" && rest.get(2).is_some_and(|third| second == "{" || third == "::") {
            rest = &rest[1..];
        } else if !(second == "::" && (first == "crate" || first == "super")) {
            rest = &rest[1..];
            continue;
        }
        expand(&mut rest, module.clone(), &mut paths);
    }
    paths
}

/// The pairs of sibling modules of which the first, or one inside it, names something in the second.
pub fn imports(sources: &Sources) -> BTreeSet<(Path, Path)> {
    let named = BTreeMap::from_iter(sources.iter().map(|(at, text)| (at, paths_in(at, text))));
    let module_of = |path: &Path| {
        (0..=path.len())
            .rev()
            .map(|n| path[..n].to_vec())
            .find(|it| sources.contains_key(it))
            .unwrap()
    };
    // A name that a module only passes on counts as that of the module inside it which has it.
    let home = |path: &Path| {
        let mut module = module_of(path);
        let Some(name) = path.get(module.len()) else { return module };
        while let Some(inner) = (named[&module].iter().filter(|it| it.last() == Some(name)))
            .map(module_of)
            .find(|inner| inner.len() > module.len() && inner.starts_with(&module))
        {
            module = inner;
        }
        module
    };
    let mut pairs = BTreeSet::new();
    for (from, paths) in &named {
        for to in paths.iter().map(home) {
            let fork = from.iter().zip(&to).position(|(a, b)| a != b);
            pairs.extend(fork.map(|at| (from[..=at].to_vec(), to[..=at].to_vec())));
        }
    }
    pairs
}

/// The imports from which a way leads back.
pub fn in_cycles(pairs: &BTreeSet<(Path, Path)>) -> Vec<String> {
    let leads_back = |(from, to): &&(Path, Path)| {
        let (mut seen, mut next) = (BTreeSet::new(), vec![to]);
        while let Some(at) = next.pop() {
            let onward = pairs.iter().filter(|pair| pair.0 == *at).map(|pair| &pair.1);
            next.extend(onward.filter(|it| seen.insert(*it)));
        }
        seen.contains(from)
    };
    let show = |(from, to): &(Path, Path)| format!("{} -> {}", from.join("::"), to.join("::"));
    pairs.iter().filter(leads_back).map(show).collect()
}
