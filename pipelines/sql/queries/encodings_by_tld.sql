-- Each encoding's share of each TLD's pages of text.
SELECT url_host_tld, charset, sum(captures) AS captures,
    round(100 * sum(captures) / sum(sum(captures)) OVER (PARTITION BY url_host_tld), 1) AS percent
FROM stats
WHERE is_text_page(role, content_kind, charset)
GROUP BY url_host_tld, charset
ORDER BY url_host_tld, captures DESC, charset;
