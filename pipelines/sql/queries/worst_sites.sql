-- The hosts with the most mojibake.
SELECT url_host_name, count(*) FILTER (NOT browser_is_right) AS mojibake, count(*) AS captures
FROM texts
GROUP BY url_host_name
HAVING mojibake > 0
ORDER BY mojibake DESC, url_host_name
LIMIT 100;
