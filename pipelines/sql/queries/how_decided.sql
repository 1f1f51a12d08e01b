-- What decided warcset's answer, against what decides a browser's.
SELECT charset_source, browser_source, sum(captures) AS captures
FROM stats
WHERE is_text_page(role, content_kind, charset)
GROUP BY ALL
ORDER BY captures DESC, charset_source, browser_source;
