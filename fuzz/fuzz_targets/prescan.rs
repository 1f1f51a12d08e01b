//! A Content-Type on the first line, and any bytes as the body.
#![no_main]

use warcset_charset::{Resource, Rules, Settings, analyze, links, repair};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut lines = data.splitn(2, |&byte| byte == b'\n');
    let content_type = lines.next().filter(|line| !line.is_empty());
    let mut resource = Resource::new(lines.next().unwrap_or_default());
    resource.content_type = content_type;
    resource.tld = [None, Some("ru"), Some("jp")][data.len() % 3];
    let mut settings = Settings::default();
    if data.len() % 2 == 1 {
        settings.rules = Rules::Of2009;
    }
    let analysis = analyze(&resource, &settings);
    let Some(text) = &analysis.text else { return };
    assert!((0.0..=1.0).contains(&text.decision.confidence));
    std::hint::black_box(repair(&resource, text));
    if let Some(browser) = &text.browser {
        links(resource.body, analysis.kind, browser.charset, settings.rules, drop);
    }
});
