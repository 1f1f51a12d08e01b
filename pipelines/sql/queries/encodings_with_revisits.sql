-- Encodings as a replay meets them: a revisit counts under its original's.
SELECT charset, count(*) AS captures, count(*) FILTER (is_revisit) AS revisits
FROM (
    SELECT charset, role, false AS is_revisit FROM records WHERE warc_type <> 'revisit'
    UNION ALL
    SELECT charset, role, true FROM revisits
)
WHERE charset IS NOT NULL AND is_page(role)
GROUP BY charset
ORDER BY captures DESC, charset;
