-- Labels that no browser knows, and what their pages are in.
SELECT coalesce(http_charset_label, document_charset_label) AS label, charset, count(*) AS captures
FROM texts
WHERE verdict = 'unknown_label'
GROUP BY ALL
ORDER BY captures DESC, label, charset;
