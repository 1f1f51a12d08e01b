//! What stands around a report's sections.

use super::html::escape;

/// Only `sections` is HTML.
pub(super) fn document(
    title: &str,
    lead: &str,
    figures: &[(&str, String)],
    sections: &str,
) -> String {
    let figure = |(name, value): &(&str, String)| {
        format!("<div><dt>{}</dt><dd>{}</dd></div>", escape(name), escape(value))
    };
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{style}</style></head>\n\
         <body><h1>{title}</h1><p>{lead}</p>\n\
         <dl>{figures}</dl>\n<main>\n{sections}</main></body></html>\n",
        title = escape(title),
        lead = escape(lead),
        style = include_str!("style.css"),
        figures = figures.iter().map(figure).collect::<String>(),
    )
}
