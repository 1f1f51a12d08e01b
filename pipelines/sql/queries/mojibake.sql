-- Where a browser shows another text than the author's, and why.
SELECT charset, browser_charset, browser_source, count(*) AS captures, min(url) AS example,
    garbled_by(flags, verdict) AS cause
FROM texts
WHERE NOT browser_is_right
GROUP BY ALL
ORDER BY captures DESC, charset, browser_charset, browser_source, cause;
