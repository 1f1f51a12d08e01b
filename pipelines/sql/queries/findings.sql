-- How many captures and hosts have each flag.
SELECT flag, count(*) AS captures, count(DISTINCT url_host_name) AS hosts, min(url) AS example
FROM (SELECT unnest(flags) AS flag, url_host_name, url FROM records)
GROUP BY flag
ORDER BY captures DESC, flag;
