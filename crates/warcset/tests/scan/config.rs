//! `--config`, and the settings that a scan records.

use crate::*;
use serde_json::{Value, json};
use warcset_tables::InputRow;

fn sandbox(config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.warc.gz", archive(1));
    sandbox.write("c.toml", config);
    sandbox
}

fn settings(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox.run(&format!("scan {flags}")).exits(0);
    serde_json::from_str(&sandbox.table::<InputRow>("out")[0].settings).unwrap()
}

#[test]
fn every_setting_is_recorded_and_read_back() {
    let sandbox = sandbox("");
    let flags = "a.warc.gz -o out --exact --verify-digests --payload-limit 2 --rules 2009 \
        --no-detect --no-detect-tld LK,.in --locale zh_TW --locale-table vista --default-charset latin2";
    let expected = json!({
        "exact": true, "verify_digests": true, "payload_limit": 2 << 20, "rules": "2009",
        "no_detect": true, "no_detect_tld": ["in", "lk"], "locale": "zh-tw",
        "locale_table": "vista", "default_charset": "ISO-8859-2",
    });
    assert_eq!(settings(&sandbox, flags), expected);
    sandbox.run(&format!("scan {flags}")).prints("Skipped 1 input");
}

#[test]
fn flags_win_over_the_file() {
    let sandbox = sandbox(
        "\u{FEFF}inputs = 'a.warc.gz'\r\n\r\nOutput = 'out'\r\nrules = 2009\r\nno_detect = true\r\n\
         locale = 'cs'\r\nno-detect-tld = ['in', 'lk']\r\nexact = false\r\n",
    );
    let keys = ["rules", "no_detect", "locale", "no_detect_tld", "exact"];
    let pick = |flags| {
        Value::from_iter({
            let all = settings(&sandbox, flags);
            keys.map(|key| all[key].clone())
        })
    };
    assert_eq!(pick("--config c.toml"), json!(["2009", true, "cs", ["in", "lk"], false]));
    let flags =
        "--no-detect=false --config c.toml --locale ru --no-detect-tld am --exact a.warc.gz";
    assert_eq!(pick(flags), json!(["2009", false, "ru", ["am"], true]));
    sandbox.run("cat a.warc.gz --index 0 --config c.toml").exits(0).prints(RUSSIAN);
    sandbox.run("scan --config c.toml --dry-run=true --").exits(0).prints("Would scan 1");
    sandbox.run("scan a.warc.gz -o new --dry-run=true").exits(0).prints("Would scan 1");
}

#[test]
fn a_fault_in_the_file_is_named() {
    for (config, cause) in [
        ("treads = 2", "unknown key `treads`"),
        ("[scan]\nthreads = 2", "unknown key `scan`"),
        ("\nlocale = cs", "line 2"),
        ("threads = 1.5", "`threads`"),
        ("threads = 0", "--threads"),
        ("exact = 'maybe'", "maybe"),
        ("locale = ['cs', 'ru']", "`locale`"),
        ("no-detect = true\nno_detect = false", "`no_detect`"),
    ] {
        let run = sandbox(config).run("scan a.warc.gz -o out --config c.toml");
        run.exits(2).warns("c.toml").warns(cause);
    }
    sandbox("").run("scan a.warc.gz -o out --config none.toml").exits(2).warns("none.toml");
}

#[test]
fn an_export_takes_the_inputs_of_a_scan_but_not_its_output() {
    let sandbox =
        sandbox("inputs = ['a.warc.gz']\noutput = 'out'\njson = true\nmin-accuracy = 0.9");
    sandbox.run("scan --config c.toml").exits(0);
    sandbox.run("export --config c.toml").exits(2).warns("--output");
    sandbox.run("export --config c.toml -o utf8.warc.gz").exits(0);
    sandbox.run("cat utf8.warc.gz --index 0").exits(0).prints(RUSSIAN);
}

#[test]
fn a_list_in_the_file_stands_for_inputs_unless_some_are_given() {
    let sandbox = sandbox("inputs_from = 'list'\noutput = 'out'");
    sandbox.run("scan --config c.toml a.warc.gz --dry-run").exits(0).prints("Would scan 1");
    sandbox.write("list", "a.warc.gz\n");
    sandbox.run("scan --config c.toml --dry-run").exits(0).prints("Would scan 1");
    sandbox.write("c.toml", "inputs = []\noutput = 'out'");
    sandbox.run("scan --config c.toml").exits(2).warns("<INPUT>");
}

#[test]
fn a_key_conflicts_as_its_flag_would() {
    let sandbox = sandbox("index = 0");
    sandbox.run("cat a.warc.gz --config c.toml").exits(0).prints(RUSSIAN);
    sandbox
        .run("cat a.warc.gz --config c.toml --offset 0")
        .exits(2)
        .warns("c.toml")
        .warns("--index");
}
