-- The captures most worth a look with `warcset explain`.
SELECT warc_filename, warc_record_index, url, charset, confidence, candidates[2].charset AS runner_up
FROM texts
ORDER BY confidence, warc_filename, warc_record_index
LIMIT 100;
