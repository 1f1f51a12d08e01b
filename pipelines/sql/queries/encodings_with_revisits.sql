-- Encodings as a replay meets them: a revisit counts under its original's.
SELECT charset, count(*) AS captures, count(*) FILTER (is_revisit) AS revisits
FROM (
    SELECT charset, role, content_kind, false AS is_revisit FROM records WHERE warc_type <> 'revisit'
    UNION ALL
    SELECT charset, role, content_kind, true FROM revisits
)
WHERE is_text_page(role, content_kind, charset)
GROUP BY charset
ORDER BY captures DESC, charset;
