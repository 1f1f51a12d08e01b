-- All the captures, by role and type. The other queries count pages alone.
SELECT role, warc_type, sum(captures) AS captures
FROM stats
GROUP BY ALL
ORDER BY captures DESC, role, warc_type;
