use super::record::{Fix, Wanted, fix};
use std::sync::Arc;
use warcset_archive::{Archive, writer};
use warcset_captures::{
    Settings,
    read::{Captures, Item, Keep},
};

/// The fix of a page of mojibake in UTF-8, whose row has this confidence for its repair.
fn fix_of(label: &str, repair_confidence: f32) -> Fix {
    let page = "<p>Un cafÃ© crÃ¨me, trÃ¨s chaud, prÃ¨s de l'Ã©cole oÃ¹ les Ã©lÃ¨ves dÃ©jeunent.";
    let block =
        format!("HTTP/1.1 200 OK\r\nContent-Type: text/html; charset={label}\r\n\r\n{page}");
    let fields = [("WARC-Type", "response"), ("WARC-Target-URI", "http://a.fr/")];
    let file =
        writer::member(fields.map(|it| (it.0, Some(it.1.into()))), block.as_bytes()).unwrap();
    let mut settings = Settings::default();
    settings.charset.repair = true;
    let archive = Archive::open(Arc::new(file)).unwrap();
    let capture = Captures::new(&archive, "a.warc.gz", &settings, Keep::Records)
        .find_map(|item| if let Ok(Item::Capture(capture)) = item { Some(capture) } else { None })
        .unwrap();
    let mut row = capture.to_row();
    row.repair_confidence = Some(repair_confidence);
    let wanted = Wanted { row, head: None, is_pin: false };
    fix(&wanted, &wanted.row, capture.record().unwrap(), &settings, 0.95).unwrap()
}

#[test]
fn an_unsure_repair_is_not_made_but_a_false_label_is_still_fixed() {
    assert!(matches!(fix_of("utf-8", 0.96), Fix::Body(_)));
    assert!(matches!(fix_of("utf-8", 0.94), Fix::Unsure));
    assert!(matches!(fix_of("latin1", 0.94), Fix::Header(_)));
}
