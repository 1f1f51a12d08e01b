-- The revisits, those whose original is here, and those known to be mojibake in a browser.
SELECT year(fetch_time AT TIME ZONE 'UTC') AS fetch_year, count(*) AS revisits,
    count(original_filename) AS resolved, count(*) FILTER (NOT browser_is_right) AS mojibake
FROM revisits
GROUP BY ALL
ORDER BY fetch_year;
