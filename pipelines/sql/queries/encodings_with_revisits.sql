-- Encodings as a replay meets them: a revisit counts under its original's.
SELECT charset, count(*) AS captures, count(*) FILTER (is_revisit) AS revisits
FROM (
    SELECT charset, false AS is_revisit FROM records
    UNION ALL
    SELECT charset, true FROM revisits
)
WHERE charset IS NOT NULL
GROUP BY charset
ORDER BY captures DESC, charset;
