-- Each encoding's share of each year's pages of text.
SELECT fetch_year, charset, sum(captures) AS captures,
    round(100 * sum(captures) / sum(sum(captures)) OVER (PARTITION BY fetch_year), 1) AS percent
FROM stats
WHERE is_text_page(role, content_kind, charset)
GROUP BY fetch_year, charset
ORDER BY fetch_year, captures DESC, charset;
