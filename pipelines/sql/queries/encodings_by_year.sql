-- Each encoding's share of each year's text captures.
SELECT fetch_year, charset, sum(captures) AS captures,
    round(100 * sum(captures) / sum(sum(captures)) OVER (PARTITION BY fetch_year), 1) AS percent
FROM stats
WHERE charset IS NOT NULL
GROUP BY fetch_year, charset
ORDER BY fetch_year, captures DESC, charset;
