//! A folder keeps its settings.

use super::*;
use warcset_tables::TextRow;

const RULES: &str = "url,charset\nhttp://a.example/*,KOI8-R\n";

fn curated(sandbox: &Sandbox, tables: &str) -> usize {
    let rows = sandbox.records(tables);
    rows.iter().filter(|row| row.charset_source.as_deref() == Some("override")).count()
}

#[test]
fn each_setting_is_kept_until_it_is_turned_off() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.warc.gz", archive(1));
    sandbox.write("rules.csv", RULES);
    let flags = "--text=visible --repair --overrides=rules.csv --exact --language --verify-digests \
        --payload-limit=2 --rules=2009 --no-detect --no-detect-tld=in,lk --locale=cs \
        --locale-table=vista --default-charset=KOI8-U";
    sandbox.run(&format!("scan in -o out --base in {flags}")).exits(0);
    fs::remove_file(sandbox.path("rules.csv")).unwrap();
    sandbox.write("in/b.warc.gz", archive(1));
    let run = sandbox.run("scan in -o out").exits(0).prints("Skipped 1").prints("--base=");
    flags.split_whitespace().fold(run, Run::prints);
    let inputs = sandbox.table::<InputRow>("out");
    assert_eq!(
        (&inputs[0].settings, &*inputs[1].warc_filename),
        (&inputs[1].settings, "b.warc.gz")
    );
    assert_eq!(curated(&sandbox, "out"), 2);

    let config = "text = false\nrepair = false\noverrides = 'none'\nbase = 'none'\nexact = false";
    sandbox.write("off.toml", config);
    let off = "--config off.toml --language=false --verify-digests=false --payload-limit 64 \
        --rules current --no-detect=false --no-detect-tld none --locale none --locale-table whatwg \
        --default-charset none";
    sandbox.run(&format!("scan in -o out {off}")).exits(0);
    assert_eq!(sandbox.run("scan in -o out --json").json()["kept_settings"], serde_json::json!([]));
}

#[test]
fn a_folder_without_its_note_goes_by_its_inputs() {
    let sandbox = scanned();
    sandbox.write("rules.csv", RULES);
    sandbox.run("scan in -o out --text --overrides rules.csv").exits(0);
    fs::remove_dir_all(sandbox.path("out/.settings")).unwrap();
    sandbox.run("scan in -o out").exits(0).prints("Skipped 2");
    sandbox.write("in/c.warc.gz", archive(1));
    sandbox.run("scan in -o out").exits(2).warns("does not have the rules");
    sandbox.run("scan in -o out --overrides rules.csv").exits(0).prints("Skipped 2");
    assert_eq!(sandbox.table::<TextRow>("out").len(), 6);
}

#[test]
fn a_merge_gives_up_decisions_only_when_told_to() {
    let sandbox = scanned();
    sandbox.write("rules.csv", RULES);
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0);
    sandbox.run("merge out -o merged --force").exits(0).prints("--overrides=rules.csv");
    fs::rename(sandbox.path("in"), sandbox.path("away")).unwrap();
    sandbox.run("merge out -o merged --force").exits(2).warns("--drop decisions");
    fs::remove_dir_all(sandbox.path("merged/.settings")).unwrap();
    sandbox.run("merge out -o merged").exits(2).warns("--drop decisions");
    assert_eq!(curated(&sandbox, "merged"), 5);
    sandbox.run("merge out -o merged --overrides none").exits(3);
    assert_eq!(curated(&sandbox, "merged"), 0);
}

#[test]
fn a_merge_gives_up_text_only_when_told_to_and_names_odd_settings() {
    let sandbox = scanned();
    sandbox.run("scan in/a.warc.gz -o texts --text").exits(0);
    sandbox.run("scan in -o out --force").exits(0);
    sandbox.run("merge texts out -o merged").exits(0).warns("other settings than the rest: --text");
    sandbox.run("merge out -o merged").exits(2).warns("lose the text of in/a.warc.gz");
    assert_eq!(sandbox.table::<TextRow>("merged").len(), 2);
    sandbox.run("merge out -o merged --drop text").exits(0);
    assert!(!sandbox.path("merged/text").exists());
}
