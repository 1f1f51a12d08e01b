-- How many pages each step of --repair applies to.
SELECT step, count(*) AS captures, count(DISTINCT url_host_name) AS hosts, min(url) AS example
FROM (SELECT unnest(list_distinct(repair)) AS step, url_host_name, url FROM texts)
GROUP BY step
ORDER BY captures DESC, step;
