-- The false declarations, by what they say and what is so.
SELECT declared_charset, charset, count(*) AS captures, min(url) AS example
FROM texts
WHERE verdict = 'contradicted'
GROUP BY ALL
ORDER BY captures DESC, declared_charset, charset;
