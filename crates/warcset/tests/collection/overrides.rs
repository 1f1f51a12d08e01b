//! A curator's table.

use crate::*;

const RULES: &str = "Fixes for the old site\r\n\r\nURL;Charset;From;To\r\n\
    a.com/x/*;koi8-r;;\r\n\
    https://A.com/x/y/*;iso-8859-5;2010;2010-06-15\r\n\
    http://a.com/x/exact;ibm866;;\r\n\
    http://a.com/late;ibm866;2010-06-16;\r\n;;;\r\n";

#[test]
fn the_closest_rule_decides_in_scan_merge_and_cat() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", RULES);
    let cases = [
        ("x/1", "windows-1251", "KOI8-R"),
        ("x/y/1", "windows-1251", "ISO-8859-5"),
        ("x/2", "utf-8", "UTF-8"),
        ("x/exact", "utf-8", "IBM866"),
        ("late", "windows-1251", "windows-1251"),
    ];
    let records =
        cases.map(|(path, charset, _)| page(&format!("http://a.com/{path}"), charset, charset));
    scan_files(&sandbox, &[&records], "");
    let idle = "rules.csv: line 7: http://a.com/late matched no capture";
    sandbox.run("scan crawl -o curated --overrides rules.csv").exits(0).warns(idle);
    sandbox.run("merge out -o merged --overrides rules.csv").exits(0).warns(idle);
    sandbox.run("merge curated -o kept").exits(0);
    let rows = sandbox.records("curated");
    assert_eq!((&sandbox.records("merged"), &sandbox.records("kept")), (&rows, &rows));
    for ((row, scanned), (_, written, decided)) in
        rows.iter().zip(sandbox.records("out")).zip(cases)
    {
        assert_eq!(
            (row.charset.as_deref(), &row.browser_charset),
            (Some(decided), &scanned.browser_charset)
        );
        assert_eq!(
            row.charset_source.as_deref() == Some("override"),
            !written.eq_ignore_ascii_case(decided)
        );
    }
    let by_rule = sandbox.run("cat crawl/000.warc.gz --index 0 --charset koi8-r").stdout;
    for source in ["crawl/000.warc.gz --overrides rules.csv", "out --overrides rules.csv", "merged"]
    {
        assert_eq!(
            sandbox.run(&format!("cat {source} --url http://a.com/x/1")).exits(0).stdout,
            by_rule
        );
    }
}

#[test]
fn other_rules_are_another_setting() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.csv", "url,charset\na.com/*,koi8-r\nb.com/*,gbk\n");
    scan_files(&sandbox, &[&[page("http://a.com/", "", "ibm866")]], "--overrides rules.csv");
    sandbox.write("rules.csv", "charset\turl\nGBK\thttp://b.com/*\nKOI8-R\ta.com/*\n");
    sandbox.run("scan crawl -o out --overrides rules.csv").exits(0).prints("Skipped 1 input");
    sandbox.write("rules.csv", "url,charset\na.com/*,koi8-u\n");
    sandbox.run("scan crawl -o out --overrides rules.csv").exits(0).prints("Scanned 1 input");
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    scan_files(&sandbox, &[&[page("http://a.com/", "", "koi8-r")]], "");
    for (rows, message) in [
        ("a.com/*,klingon", "line 3: unknown charset \"klingon\""),
        ("a.com/*,gbk,01/02/2004", "line 3: cannot read the date \"01/02/2004\""),
        ("a.com/*,gbk,2005,2004", "line 3: `from` is after `to`"),
        (",gbk", "line 3: no url"),
        ("*.a.com/,gbk", "line 3: *.a.com/: a * can only end a url"),
        (
            "a.com/,gbk,2001,2004\na.com/,big5,2003,2006",
            "line 4: line 3 gives a.com/ another charset",
        ),
    ] {
        sandbox.write("rules.csv", format!("url,charset,from,to\n\n{rows}\n"));
        for command in ["scan crawl", "merge out"] {
            sandbox.run(&format!("{command} -o new --overrides rules.csv")).exits(2).warns(message);
        }
    }
}
