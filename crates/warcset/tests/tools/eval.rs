use crate::{archive, page, support::*};
use serde_json::{Value, json};
use warcset_tables::{Text, table};

table! {
    /// Some columns of the results.
    struct Answer as "results" {
        /// The URL.
        url: Text,
        /// The length.
        truncated_to: Option<i64>,
        /// The bytes above 7F.
        non_ascii_bytes: i64,
        /// Who answered.
        detector: Text,
        /// What.
        answer: Option<Text>,
        /// Whether rightly.
        is_right: bool,
    }
}

/// A true label, a false one, none, and plain ASCII under a label that gives the same text.
fn labelled() -> Sandbox {
    let sandbox = archive(&[
        page("http://true.ru/", "text/html; charset=koi8-r", "", "koi8-r"),
        page("http://false.ru/", "text/html", "<meta charset=latin1>", "windows-1251"),
        page("http://mac.ru/", "text/html", "", "x-mac-cyrillic"),
        Record::response("http://plain.ru/", "text/html; charset=utf-8", "<p>plain"),
        page("http://unlabelled.ru/", "text/html", "", "koi8-r"),
    ]);
    let labels = "url,encoding\nhttp://true.ru/,koi8-r\nhttp://false.ru/,cp1251\n\
        http://mac.ru/,x-mac-cyrillic\nhttp://plain.ru/,latin1\n";
    sandbox.write("labels.csv", labels);
    sandbox
}

fn right(scores: &Value) -> [u64; 5] {
    ["warcset", "browser", "declared", "chardetng", "chardetng-generic"]
        .map(|name| scores["detectors"][name]["right"].as_u64().unwrap())
}

#[test]
fn each_detector_is_scored_by_the_text_it_gives() {
    let sandbox = labelled();
    let scores = sandbox.run("eval a.warc.gz --labels labels.csv -o out --json").exits(0).json();
    assert_eq!(right(&scores), [4, 2, 2, 3, 3]);
    let (own, theirs) = (&scores["detectors"]["warcset"], &scores["detectors"]["chardetng"]);
    let bands = own["calibration"].as_array().unwrap().iter();
    assert_eq!(bands.map(|band| band["right"].as_u64().unwrap()).sum::<u64>(), 4);
    assert_eq!(own["exact"], 3);
    assert_eq!(theirs["accuracy"], 0.75);
    assert_eq!(
        theirs["confusions"],
        json!([{"label": "x-mac-cyrillic", "answer": "windows-1251", "captures": 1}])
    );
    assert_eq!(scores, serde_json::from_str::<Value>(&sandbox.read("out/summary.json")).unwrap());

    let answers: Vec<Answer> = read_parquet(sandbox.path("out/results.parquet"));
    assert_eq!(answers.len(), 4 * 5);
    let fooled =
        answers.iter().find(|it| it.url == "http://false.ru/" && it.detector == "browser").unwrap();
    assert_eq!((fooled.answer.as_deref(), fooled.is_right), (Some("windows-1252"), false));
    sandbox.run("eval a.warc.gz --labels labels.csv").exits(0).prints("75.0%   30.1%-95.4%");
}

#[test]
fn the_gates_hold_and_fail() {
    let sandbox = labelled();
    let labels = sandbox.read("labels.csv");
    sandbox.write("worse.csv", labels.replace("cp1251", "koi8-r"));
    sandbox.write("fewer.csv", labels.replace("http://false.ru/,cp1251", ""));
    sandbox.run("eval a.warc.gz --labels labels.csv -o base --min-accuracy 1").exits(0);
    sandbox.run("eval a.warc.gz --labels labels.csv --baseline base").exits(0);
    sandbox.run("eval a.warc.gz --labels worse.csv --min-accuracy 0.75").exits(0);
    sandbox.run("eval a.warc.gz --labels worse.csv --min-accuracy 0.76").exits(4).warns("3 of 4");
    sandbox
        .run("eval a.warc.gz --labels fewer.csv --baseline base/summary.json")
        .exits(4)
        .warns("has 4");
    sandbox
        .run("eval a.warc.gz --labels worse.csv --baseline base -o base")
        .exits(4)
        .warns("baseline's 1.0");
    sandbox.run("eval a.warc.gz --labels labels.csv --baseline labels.csv").exits(2);
    sandbox.run("eval a.warc.gz --labels labels.csv --min-accuracy 99").exits(2);
}

#[test]
fn the_sample_is_decided_as_it_was_written() {
    let [sample, labels] =
        ["datasets/sample.warc.gz", "datasets/sample-labels.tsv"].map(repository);
    let run =
        Sandbox::new().run_args(&["eval", &sample, "--labels", &labels, "--min-accuracy", "1"]);
    assert_eq!(run.exits(0).stderr, "");
}

#[test]
fn declarations_are_taken_as_labels_and_hidden() {
    let both = "<?xml version='1.0' encoding='koi8-r'?><meta charset=koi8-r><meta charset=koi8-r>";
    let sandbox = archive(&[
        page("http://a.ru/", "text/html; charset=koi8-r", both, "koi8-r"),
        page("http://mac.ru/", "text/html", "<meta charset=x-mac-cyrillic>", "x-mac-cyrillic"),
        page("http://false.ru/", "text/html; charset=latin1", "", "koi8-r"),
        page("http://undeclared.ru/", "text/html", "", "koi8-r"),
        Record::response("http://plain.ru/", "text/html; charset=utf-8", "<p>plain"),
    ]);
    let scores = sandbox.run("eval a.warc.gz --from-declared --json").exits(0).json();
    assert_eq!((&scores["captures"], right(&scores)), (&json!(2), [2, 1, 0, 1, 1]));
    assert_eq!(scores["detectors"]["declared"]["answered"], 0);
}

#[test]
fn bodies_are_cut_after_their_markup_and_between_characters() {
    let sandbox = archive(&[page("http://a.ru/", "text/html", "<html><title>a</title>", "utf-8")]);
    sandbox.write("labels.csv", "url,encoding\nhttp://a.ru/,utf-8");
    let run = sandbox.run("eval a.warc.gz --labels labels.csv --truncate 10,1 -o out --json");
    assert_eq!(run.exits(0).json()["detectors"]["chardetng"]["by_length"][1]["name"], "10");
    let mut answers: Vec<Answer> = read_parquet(sandbox.path("out/results.parquet"));
    answers.retain(|it| it.detector == "chardetng" && it.truncated_to.is_some());
    let seen = answers.iter().map(|it| (it.truncated_to.unwrap(), it.non_ascii_bytes, it.is_right));
    assert_eq!(Vec::from_iter(seen), [(1, 2, true), (10, 10, true)]);
}

#[test]
fn a_forced_tld_changes_the_mode() {
    let sandbox =
        archive(&[Record::response("http://a.com/", "text/plain", encode("日本", "euc-jp"))]);
    sandbox.write("labels.csv", "url,encoding\nhttp://a.com/,euc-jp");
    for (tld, mode, right) in [("jp", "Japanese", 1), ("kr", "Korean", 0)] {
        let scores =
            sandbox.run(&format!("eval a.warc.gz --labels labels.csv --tld {tld} --json")).json();
        let group = &scores["detectors"]["chardetng"]["by_tld_mode"][0];
        assert_eq!((&group["name"], &group["right"]), (&json!(mode), &json!(right)));
    }
}

#[test]
fn outside_answers_are_scored_and_their_gaps_named() {
    let sandbox = labelled();
    sandbox.write(
        "p.tsv",
        "url\tencoding\nhttp://true.ru/\tKOI8-U\nhttp://false.ru/\tklingon\nhttp://mac.ru/\t\n",
    );
    let run = sandbox
        .run("eval a.warc.gz --labels labels.csv --predictions other=p.tsv --truncate 8 --json");
    let scores =
        run.exits(0).warns("p.tsv: line 3: unknown encoding").warns("no row for 1 of the 4").json();
    let other = &scores["detectors"]["other"];
    assert_eq!(["captures", "answered", "right", "exact"].map(|name| &other[name]), [4, 1, 1, 0]);
    sandbox
        .run("eval a.warc.gz --labels labels.csv --predictions browser=p.tsv")
        .exits(2)
        .warns("already");
}

#[test]
fn a_suite_is_its_own_labels() {
    let sandbox = Sandbox::new();
    let big_endian =
        Vec::from_iter(format!("\u{FEFF}{RUSSIAN}").encode_utf16().flat_map(u16::to_be_bytes));
    sandbox.write("suite/KOI8-R/deep/a.txt", encode(RUSSIAN, "koi8-r"));
    sandbox.write("suite/windows-1251-russian/a", encode(RUSSIAN, "windows-1251"));
    sandbox.write("suite/utf-16/a.srt", big_endian);
    sandbox.write("suite/ibm866/wrong.txt", encode(RUSSIAN, "koi8-r"));
    sandbox.write("suite/scripts/a.py", "");
    sandbox.write("suite/README", "");
    sandbox.write("p.csv", "url,encoding\nKOI8-R/deep/a.txt,koi8-r");
    let run = sandbox.run("eval suite --predictions other=p.csv --json").exits(0);
    let scores = run.warns("suite/scripts: unknown encoding").json();
    assert_eq!((&scores["captures"], right(&scores)), (&json!(4), [3, 3, 1, 2, 2]));
    assert_eq!(scores["detectors"]["other"]["right"], 1);
    labelled().run("eval a.warc.gz").exits(2).warns("--labels or --from-declared");
}

#[test]
fn a_failed_input_is_no_success() {
    let sandbox = labelled();
    sandbox.write("junk.warc", "no archive");
    let run = sandbox.run("eval a.warc.gz junk.warc --labels labels.csv --min-accuracy 1");
    run.exits(3).warns("junk.warc: failed").prints("Scored 4 captures");
    sandbox.run("eval junk.warc --labels labels.csv").exits(3).warns("nothing to score");
}
