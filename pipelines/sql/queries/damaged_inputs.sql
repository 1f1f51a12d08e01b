-- The inputs that could not be read whole, and why.
SELECT i.warc_filename, i.status, p.kind, count(*) AS problems, sum(p.skipped_bytes) AS skipped_bytes,
    arg_min(p.message, p.start_offset) AS first_message
FROM inputs i
-- A problem in a WACZ is filed under the member's name.
JOIN problems p ON p.warc_filename = i.warc_filename OR starts_with(p.warc_filename, i.warc_filename || '#')
WHERE i.status <> 'complete'
GROUP BY ALL
ORDER BY i.warc_filename, p.kind;
