-- How many pages and revisits have each flag, and on how many hosts.
SELECT flag, count(*) AS captures, count(DISTINCT url_host_name) AS hosts, min(url) AS example
FROM (
    SELECT unnest(flags) AS flag, url_host_name, url
    FROM records
    WHERE is_page(role) OR warc_type = 'revisit'
)
GROUP BY flag
ORDER BY captures DESC, flag;
