-- Common Crawl's charset against warcset's, from its columnar index. Scan with a --base that leaves
-- names as the index has them (crawl-data/...), and name the index's files first:
--   SET VARIABLE cc_index = 'cc-index/crawl=CC-MAIN-2024-33/subset=warc/*.parquet';
SELECT cc.content_charset AS common_crawl_charset, texts.charset, count(*) AS captures,
    min(texts.url) AS example
FROM texts
JOIN read_parquet(getvariable('cc_index')) cc USING (warc_filename, warc_record_offset)
GROUP BY ALL
ORDER BY captures DESC, common_crawl_charset, charset;
