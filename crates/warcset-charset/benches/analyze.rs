//! The hot paths of one page: `cargo bench -p warcset-charset`.

use divan::{Bencher, counter::BytesCount};
use encoding_rs::Encoding;
use warcset_charset::{Resource, Settings, analyze};

const MARKUP: &str = "<li class=\"item\"><a href=\"/news?id=12&amp;page=3\" title=\"Read more\">";

fn page(label: &str) -> Vec<u8> {
    let sentence = match label {
        "us-ascii" => "The library opens at nine on every working day.",
        "windows-1252" => "La bibliothèque ouvre à neuf heures dès le mois d'été.",
        "shift_jis" => "図書館は平日の朝九時に開きます。",
        _ => "Библиотека открывается в девять часов по рабочим дням.",
    };
    let text =
        format!("<html><body>{}", format!("{}{sentence}</a>\n", MARKUP.repeat(4)).repeat(100));
    Encoding::for_label(label.as_bytes())
        .map(|encoding| encoding.encode(&text).0.into())
        .unwrap_or_default()
}

fn bench(bencher: Bencher, label: &str, settings: Settings) {
    let body = page(label);
    bencher
        .counter(BytesCount::of_slice(&body))
        .bench(|| analyze(&Resource::new(divan::black_box(&body)), &settings));
}

#[divan::bench(args = ["us-ascii", "utf-8", "windows-1252", "windows-1251", "shift_jis"])]
fn undeclared(bencher: Bencher, label: &str) {
    bench(bencher, label, Settings::default());
}

#[divan::bench(args = ["windows-1252", "windows-1251"])]
fn exact(bencher: Bencher, label: &str) {
    let settings = Settings { exact: true, ..Settings::default() };
    bench(bencher, label, settings);
}

fn main() {
    divan::main();
}
