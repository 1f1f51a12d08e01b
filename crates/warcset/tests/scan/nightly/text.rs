//! `scan --text`.

use super::*;
use warcset_tables::TextRow;

fn texts(sandbox: &Sandbox) -> Vec<String> {
    let mut rows = sandbox.table::<TextRow>("out");
    rows.sort_by_key(|row| row.warc_record_index);
    rows.into_iter().map(|row| row.text.into()).collect()
}

#[test]
fn each_text_has_a_row_in_the_form_that_was_asked_for() {
    let sandbox = Sandbox::new();
    let garbled: String = RUSSIAN.bytes().map(char::from).collect();
    let records = [
        // Only its page, which comes later, says how to read it.
        Record::response("http://a.example/s.css", "text/css", encode("p{content:'я'}", "ibm866")),
        page(
            "http://a.example/",
            "<meta charset=ibm866><link rel=stylesheet href=s.css><script>x</script>",
            "ibm866",
        ),
        Record::response("http://a.example/a.jpg", "image/jpeg", b"\xFF\xD8\xFF\xE0\0\0"),
        Record::response("http://b.example/", "text/html; charset=utf-8", format!("<p>{garbled}")),
    ];
    let rows = sandbox.scan(&records, "--text");
    let cat = |index| sandbox.run(&format!("cat a.warc.gz --index {index}")).exits(0).stdout;
    assert_eq!(texts(&sandbox), [0, 1, 3].map(cat));
    assert_eq!(texts(&sandbox)[0], "p{content:'я'}");
    for text in sandbox.table::<TextRow>("out") {
        let row = &rows[text.warc_record_index as usize];
        assert_eq!(
            (&text.warc_filename, &text.url, text.fetch_time),
            (&row.warc_filename, &row.url, row.fetch_time)
        );
    }
    sandbox.scan(&records, "--text=visible --repair");
    let visible = texts(&sandbox);
    assert_eq!([visible[1].trim_end(), visible[2].trim_end()], [RUSSIAN; 2]);
}

#[test]
fn text_follows_the_settings_and_its_gaps_are_counted() {
    let sandbox = scanned();
    assert!(!sandbox.path("out/text").exists());
    assert_eq!(planned(&sandbox, "--text"), ["settings"; 2]);
    let run = sandbox.run("scan in/a.warc.gz -o out --text --json").exits(0).warns("lacks 1 input");
    assert_eq!(run.json()["without_text"], 1);
    assert_eq!(sandbox.run("scan in -o out --text").exits(0).prints("Skipped 1").stderr, "");
    assert_eq!(texts(&sandbox).len(), 5);

    fs::remove_file(sandbox.path("in/a.warc.gz")).unwrap();
    sandbox.run("prune out --yes").exits(0);
    assert_eq!(texts(&sandbox).len(), 3);
    sandbox.run("scan in -o out --text=none").exits(0);
    assert!(!sandbox.path("out/text").exists());
}
