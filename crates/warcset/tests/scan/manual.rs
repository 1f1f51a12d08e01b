//! What the program says of itself.

use crate::*;

#[test]
fn every_help_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("--help").exits(0).prints("Example").stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names = Vec::from_iter(names.filter(|name| !["", "help"].contains(name)));
    assert!(names.contains(&"scan"));
    sandbox.run("man -o pages").exits(0);
    for name in names {
        let help = sandbox.run(&format!("{name} --help")).exits(0).prints("\nExample").stdout;
        assert!(help.split("\nExample").nth(1).unwrap().contains(&format!("warcset {name}")));
        assert!(sandbox.path(format!("pages/warcset-{name}.1")).exists());
    }
}

#[test]
fn the_columns_page_is_current() {
    let page = std::fs::read_to_string(repository("docs/columns.md")).unwrap();
    let printed = Sandbox::new().run("columns").exits(0).stdout;
    assert!(page == printed, "run: cargo run -- columns > docs/columns.md");
}

#[test]
fn the_reference_tables_are_printed() {
    let line = |command, start: &str| {
        let table = Sandbox::new().run(command).exits(0).stdout;
        table.lines().find(|line| line.starts_with(start)).unwrap().to_owned()
    };
    assert!(line("locales", "ru ").contains("windows-1251"));
    assert!(line("encodings", "TCVN3 ").ends_with("no"));
    assert!(line("encodings", "KOI8-R ").ends_with("yes"));
}
