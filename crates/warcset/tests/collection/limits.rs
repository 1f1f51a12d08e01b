//! Past a limit, an answer is right or unsure.

use crate::*;

#[test]
fn an_ascii_start_says_nothing_of_the_rest() {
    let body =
        ["<p>Open every day.\n".repeat(60_000).into_bytes(), encode(RUSSIAN, "koi8-r")].concat();
    let records = [Record::response("http://a.com/", "text/html; charset=utf-8", body)];
    let row = &Sandbox::new().scan(&records, "--payload-limit 1")[0];
    assert!(row.confidence.unwrap() < 0.95);
    assert_eq!(row.browser_is_right, None);
}
