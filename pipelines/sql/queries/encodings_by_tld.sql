-- Each encoding's share of each TLD's text captures.
SELECT url_host_tld, charset, sum(captures) AS captures,
    round(100 * sum(captures) / sum(sum(captures)) OVER (PARTITION BY url_host_tld), 1) AS percent
FROM stats
WHERE charset IS NOT NULL
GROUP BY url_host_tld, charset
ORDER BY url_host_tld, captures DESC, charset;
