//! Outside detectors, conditions, loose files, and the comparison of two evaluations.

use crate::{archive, page, support::*};
use serde_json::json;
use warcset_tables::{Text, table};

table! {
    /// Some columns of the results.
    struct Case as "results" {
        /// Its lie.
        false_charset: Option<Text>,
    }
}

/// Two pages in KOI8-R on each of eight sites, and one in windows-1251.
fn labelled() -> Sandbox {
    let mut labels =
        Vec::from_iter((0..16).map(|n| (format!("http://s{}.ru/{n}", n / 2), "koi8-r")));
    labels.push(("http://other.com/".into(), "windows-1251"));
    let sandbox = archive(&Vec::from_iter(labels.iter().map(|(url, name)| {
        page(
            url,
            &format!("text/html; charset={name}"),
            &format!("<meta charset={name}>{url}"),
            name,
        )
    })));
    let rows = labels.iter().map(|(url, name)| format!("{url},{name}\n"));
    sandbox.write("labels.csv", "url,encoding\n".to_owned() + &rows.collect::<String>());
    sandbox
}

fn eval(sandbox: &Sandbox, command: &str, flags: &str) -> Run {
    let detector = format!("--detector=mine={command}");
    let args = ["eval", "a.warc.gz", "--labels", "labels.csv", "--json", &detector];
    sandbox.run_args(&Vec::from_iter(args.into_iter().chain(flags.split_whitespace())))
}

#[test]
fn a_command_gives_a_name_and_a_confidence() {
    let run = eval(&labelled(), "printf 'KOI8_R\\n0.5'", "--detector-version mine=1.2").exits(0);
    let (scores, mine) = (run.json(), &run.json()["detectors"]["mine"]);
    assert_eq!((&mine["right"], &mine["brier_score"]), (&json!(16), &json!(0.25)));
    assert_eq!((&scores["sites"], &scores["versions"]["mine"]), (&json!(9), &json!("1.2")));
    assert_eq!((&mine["hints"], &mine["against_gate"][0]["broken"]), (&json!([]), &json!(1)));
    eval(&labelled(), "echo koi8-r 85", "").exits(0).warns("17 of its confidences");
}

#[test]
fn each_way_to_give_no_answer_is_counted_and_named() {
    let sandbox = labelled();
    sandbox.write("labels.csv", "url,encoding\nhttp://other.com/,cp1251");
    for (command, limit, kind, cause) in [
        ("sh -c 'echo cp1251; echo broken >&2; exit 7'", "60", "failed", "7: broken"),
        ("sh -c 'kill -KILL $$'", "60", "failed", "signal"),
        ("./no-such-program", "60", "failed", "cannot run ./no-such-program"),
        ("sh -c 'sleep 600; :'", "0.1", "timed-out", "no answer in 100ms"),
        ("yes", "0.1", "timed-out", "no answer in"),
        ("echo klingon", "60", "unknown-name", "\"klingon\""),
        ("echo None", "60", "silent", "named no encoding"),
    ] {
        let run = eval(&sandbox, command, &format!("--time-limit {limit}"));
        let mine = &run.exits(0).warns(cause).json()["detectors"]["mine"];
        assert_eq!((&mine["answered"], &mine["failures"][0]["kind"]), (&json!(0), &json!(kind)));
    }
    eval(&sandbox, "echo 'open", "").exits(2).warns("quote");
    eval(&sandbox, "true", "--gate yours").exits(2).warns("no detector is named yours");
}

#[test]
fn a_command_gets_the_hints_that_it_asks_for_and_no_hidden_declaration() {
    let sandbox = labelled();
    let all = "--conditions as-found,bare,mislabelled,damaged";
    let right = |command: &str| {
        let scores = eval(&sandbox, command, all).exits(0).json();
        [0, 1, 2, 3].map(|at| scores["detectors"]["mine"]["by_condition"][at]["right"].clone())
    };
    assert_eq!(right("sh -c 'echo ${0#*=}' {content-type}"), [17, 0, 0, 0]);
    assert_eq!(right("sh -c 'test $0 = ru && echo koi8-r' {tld}"), [16; 4]);
    assert_eq!(right("grep -ao koi8-r {}"), [16, 0, 0, 0]);
    let hints =
        |flags| eval(&sandbox, "echo {tld}", flags).json()["detectors"]["warcset"]["hints"].clone();
    assert_eq!(
        [hints(""), hints("--alone")],
        [json!(["header", "tld", "site"]), json!(["header", "tld"])]
    );
}

#[test]
fn the_seed_alone_decides_the_cases() {
    let sandbox = labelled();
    let cases = |flags: &str| {
        eval(&sandbox, "true", &format!("--conditions mislabelled -o out {flags}")).exits(0);
        let rows: Vec<Case> = read_parquet(sandbox.path("out/results.parquet"));
        Vec::from_iter(rows.into_iter().map(|row| row.false_charset.unwrap()))
    };
    assert_eq!(cases("--threads 1"), cases("--threads 3"));
    assert_ne!(cases("--seed 1"), cases("--seed 2"));
}

#[test]
fn a_gate_judges_its_detector_in_every_condition() {
    let (sandbox, reader) = (labelled(), "grep -aoE 'koi8-r|windows-1251'");
    eval(&sandbox, reader, "--gate mine --min-accuracy 1").exits(0);
    let both = "--gate mine --conditions as-found,bare";
    eval(&sandbox, reader, &format!("{both} --min-accuracy 0.4 -o base"))
        .exits(4)
        .warns("mine, bare");
    eval(&sandbox, reader, &format!("{both} --baseline base")).exits(0);
    eval(&sandbox, "echo koi8-r", &format!("{both} --baseline base")).exits(4).warns("as-found");
    eval(&sandbox, reader, "--gate mine --baseline base").exits(4).warns("has the condition bare");
    eval(&sandbox, "true", "--min-accuracy 1").exits(0).warns("the gates judge warcset");
}

#[test]
fn diff_tells_a_regression_from_noise_and_refuses_other_cases() {
    let sandbox = labelled();
    eval(&sandbox, "echo koi8-r", "-o a").exits(0);
    eval(&sandbox, "echo cp1251", "-o b").exits(0);
    eval(&sandbox, "sh -c 'grep -qa s[012].ru || echo koi8-r'", "-o c").exits(0);
    let change = &sandbox.run("diff a b --json").exits(0).json()["detectors"]["mine"];
    assert_eq!([&change["fixed"], &change["broken"]], [1, 16]);
    sandbox
        .run("diff a b --gate mine")
        .exits(4)
        .prints("Broken in mine")
        .prints("http://other.com/");
    sandbox.run("diff b a --gate mine").exits(0);
    // Six pages broke, but on three sites.
    sandbox.run("diff a c --gate mine").exits(0).prints("0.2500");
    sandbox.run("diff a c --fail-on-change").exits(4);
    sandbox.run("diff a a --fail-on-change").exits(0).prints("no change");

    eval(&sandbox, "true", "-o d --conditions bare").exits(0);
    sandbox.run("diff a d").exits(2).warns("conditions differ");
    sandbox.write("labels.csv", sandbox.read("labels.csv").replace("windows-1251", "ibm866"));
    eval(&sandbox, "true", "-o d").exits(0);
    sandbox.run("diff a d").exits(2).warns("labels or captures differ");
}

#[test]
fn loose_files_are_labelled_by_their_paths() {
    let sandbox = Sandbox::new();
    sandbox.write("pages/ru/a.txt", encode(RUSSIAN, "koi8-r"));
    sandbox.write("pages/b", encode(RUSSIAN, "ibm866"));
    sandbox.write("pages/unlabelled.txt", "text");
    let digest = |labels: &str, sites: u64| {
        sandbox.write("labels", labels);
        let scores = sandbox.run("eval pages --labels labels --json").exits(0).json();
        assert_eq!([&scores["detectors"]["warcset"]["right"], &scores["sites"]], [2, sites]);
        scores["labels_digest"].clone()
    };
    let clean = digest("file,encoding\nru/a.txt,koi8-r\nb,ibm866", 2);
    assert_eq!(
        digest("Mine\r\n\r\nCharset;File\r\nCP866;./b\r\nKOI8-R;ru\\a.txt\r\nGBK;gone", 2),
        clean
    );
    digest("file,encoding,site\nru/a.txt,koi8-r,one\nb,ibm866,one", 1);
    digest("file,encoding,url\nru/a.txt,koi8-r,www.a.ru\nb,ibm866,http://a.ru/b", 1);
    sandbox.write("labels", "file,encoding\n../labels,koi8-r");
    sandbox
        .run("eval pages --labels labels")
        .exits(2)
        .warns("line 2: ../labels is not a path under");
}
