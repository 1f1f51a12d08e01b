-- What decided warcset's answer, against what decides a browser's.
SELECT charset_source, browser_source, sum(captures) AS captures
FROM stats
WHERE charset IS NOT NULL AND is_page(role)
GROUP BY ALL
ORDER BY captures DESC, charset_source, browser_source;
