use crate::{archive, page, support::*};

fn section<'a>(html: &'a str, id: &str) -> &'a str {
    html.split_once(&format!("id=\"{id}\"")).unwrap().1.split_once("</section>").unwrap().0
}

#[test]
fn it_counts_mojibake_false_labels_and_damage() {
    let sandbox = archive(&[
        page("http://bad.ru/1", "text/html; charset=latin1", "", "koi8-r"),
        page("http://bad.ru/2", "text/html; charset=latin1", "", "koi8-r"),
        page("http://good.ru/", "text/html; charset=koi8-r", "", "koi8-r"),
        Record::response("http://plain.ru/", "text/html; charset=koi8-r", "<p>plain"),
    ]);
    sandbox.write("junk.warc.gz", "no archive");
    sandbox.run("scan . -o out").exits(3);
    sandbox.run("report out -o pages/a.html").exits(0).prints("4 captures");
    let html = sandbox.read("pages/a.html");
    assert!(html.contains("<dt>Mojibake in a browser</dt><dd>50.0%</dd>"));
    assert!(
        section(&html, "labels")
            .contains("<td>windows-1252</td><td>KOI8-R</td><td class=\"number\">2<")
    );
    assert!(
        section(&html, "sites").contains("bad.ru") && !section(&html, "sites").contains("good.ru")
    );
    assert!(
        section(&html, "years").contains("<td>2010</td><td>KOI8-R</td><td class=\"number\">3<")
    );
    assert!(section(&html, "damage").contains("<td>junk.warc.gz</td><td>failed</td>"));
}

#[test]
fn another_name_for_the_same_text_is_no_mojibake() {
    let sandbox = Sandbox::new();
    sandbox.scan_sample("out", "");
    sandbox.run("report out").exits(0);
    let html = sandbox.read("report.html");
    let numbers =
        |cells: [u8; 4]| cells.map(|it| format!("<td class=\"number\">{it}</td>")).concat();
    assert!(section(&html, "modes").contains(&format!("CentralIso</td>{}", numbers([7, 4, 0, 2]))));
    assert!(section(&html, "modes").contains(&format!("Greek</td>{}", numbers([4, 2, 0, 0]))));
    assert!(!section(&html, "sites").contains("invented-limani.gr"));
}

#[test]
fn an_output_without_text_has_a_report_and_another_folder_has_none() {
    let sandbox = Sandbox::new();
    sandbox.scan(&[Record::new("metadata", "http://a.ru/", "")], "");
    sandbox.run("report out").exits(0).prints("0 captures");
    assert!(section(&sandbox.read("report.html"), "years").contains("None."));
    sandbox.run("report . -o other.html").exits(2).warns("not the output of a scan");
    sandbox.run("report out -o out").exits(2).warns("expected a local file");
}

#[test]
fn pages_alone_are_counted_and_so_are_their_repairs() {
    let sandbox = Sandbox::new();
    let double = "<p>Le cafÃ© est fermÃ© cet Ã©tÃ©.";
    let records = [
        page("http://a.ru/", "text/html", "", "koi8-r"),
        Record::response("http://a.fr/", "text/html; charset=utf-8", double),
        Record::response("http://a.ru/empty", "text/html", ""),
        Record::new("conversion", "http://a.fr/", double),
        Record::new("resource", "dns:a.ru", "192.0.2.1"),
        Record::new("revisit", "http://a.ru/", ""),
    ];
    sandbox.scan(&records, "");
    sandbox.run("report out").exits(0).prints("6 captures");
    let html = sandbox.read("report.html");
    assert!(html.contains("Pages of text</dt><dd>2<") && html.contains("Revisits</dt><dd>1<"));
    assert!(html.contains("UTF-8 or ASCII</dt><dd>50.0%"));
    assert!(section(&html, "repairs").contains("decode:UTF-8</td><td class=\"number\">1<"));
    for role in ["empty", "extract", "crawler"] {
        assert!(section(&html, "roles").contains(&format!("{role}</td><td class=\"number\">1<")));
    }
}
