-- The revisits, those to which a merge has given an original, and those of them that are mojibake in
-- a browser. `findable` also has those whose original the view `revisits` finds without a merge.
SELECT year(r.fetch_time AT TIME ZONE 'UTC') AS fetch_year, count(*) AS revisits,
    count(r.original_filename) AS resolved, count(*) FILTER (NOT r.browser_is_right) AS mojibake,
    count(found.original_filename) AS findable
FROM records r
JOIN revisits found USING (warc_filename, warc_record_index)
GROUP BY ALL
ORDER BY fetch_year;
