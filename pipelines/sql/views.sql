-- Views over the output of a scan or a merge. If its folder is not `out`, name it first:
--   SET VARIABLE output = 'crawl-2024';

CREATE OR REPLACE MACRO table_files(name) AS
    coalesce(getvariable('output'), 'out') || '/' || name || '/*.parquet';

-- Later versions add columns, so files are united by name. The empty row supplies those that every
-- file of an older folder lacks.
CREATE OR REPLACE VIEW records AS
FROM read_parquet(table_files('records'), union_by_name = true)
UNION ALL BY NAME
SELECT NULL::VARCHAR AS role, NULL::VARCHAR AS text_language, NULL::VARCHAR[] AS repair,
    NULL::VARCHAR AS original_filename, NULL::BIGINT AS original_record_index,
    NULL::TIMESTAMPTZ AS warc_refers_to_date, NULL::BIGINT AS http_head_hash,
    NULL::FLOAT AS repair_confidence
WHERE false;

CREATE OR REPLACE VIEW stats AS
FROM read_parquet(table_files('stats'), union_by_name = true)
UNION ALL BY NAME
SELECT NULL::VARCHAR AS role, NULL::VARCHAR AS warc_type
WHERE false;

CREATE OR REPLACE VIEW problems AS FROM read_parquet(table_files('problems'), union_by_name = true);
CREATE OR REPLACE VIEW inputs AS FROM read_parquet(table_files('inputs'), union_by_name = true);

-- Not an empty body, a text extract or a crawler's own record. Older rows have no role.
CREATE OR REPLACE MACRO is_page(role) AS coalesce(role, 'page') = 'page';

-- What the shares count. Sheets, scripts and data are nearly all ASCII, and would swamp them.
CREATE OR REPLACE MACRO is_text_page(role, content_kind, charset) AS
    charset IS NOT NULL AND is_page(role) AND coalesce(content_kind, '') NOT IN ('css', 'js', 'json');

-- Why a browser garbles a text: a fault in the text itself, or else in its label.
CREATE OR REPLACE MACRO garbled_by(flags, verdict) AS CASE
    WHEN 'text_lost' IN flags THEN 'text_lost'
    WHEN 'font_encoding' IN flags THEN 'font_encoding'
    WHEN 'double_encoded' IN flags THEN 'double_encoded'
    WHEN 'mixed_encoding' IN flags THEN 'mixed_encoding'
    WHEN 'needs_repair' IN flags THEN 'needs_repair'
    WHEN verdict = 'contradicted' THEN 'false_label'
    ELSE 'no_usable_label'
END;

-- One name for encodings that share a decoder.
CREATE OR REPLACE MACRO decoder(charset) AS
    CASE charset WHEN 'gb18030' THEN 'GBK' WHEN 'ISO-8859-8-I' THEN 'ISO-8859-8' ELSE charset END;

-- The pages of text, with the declaration in force and whether chardetng's guesses agree with
-- warcset. Another name for the same text is known to agree only where the browser uses it.
CREATE OR REPLACE VIEW texts AS
SELECT
    *,
    coalesce(bom_charset, http_charset, document_charset) AS declared_charset,
    decoder(detected_charset) = decoder(charset)
        OR coalesce(browser_is_right AND browser_charset = detected_charset, false) AS detected_agrees,
    decoder(detected_charset_generic) = decoder(charset) AS generic_agrees
FROM records
WHERE is_text_page(role, content_kind, charset);

-- Each revisit once. A merge has given it its own answers. In a scan's output it has none, so its
-- original is sought in every input: by its id; or else by the digest, where the same URL and then
-- the latest earlier capture come first. A replay sends the revisit's own HTTP head, so the
-- original's browser answer and verdict hold only if the URL and that head are the same.
CREATE OR REPLACE VIEW revisits AS
WITH
    revisit AS (FROM records WHERE warc_type = 'revisit' AND original_filename IS NULL),
    original AS (FROM records WHERE warc_type IN ('response', 'resource')),
    -- A common payload may have millions of both, so other URLs are stood for by one capture.
    first_of_digest AS (
        FROM original
        WHERE content_digest IN (SELECT content_digest FROM revisit)
        QUALIFY row_number() OVER (
            PARTITION BY content_digest ORDER BY fetch_time, warc_filename, warc_record_index
        ) = 1
    ),
    link AS (
        SELECT r.warc_filename AS filename, r.warc_record_index AS record_index,
            r.fetch_time AS revisited, r.url AS revisit_url, r.http_head_hash AS revisit_head_hash,
            1 AS rank, o.*
        FROM revisit r JOIN original o ON o.warc_record_urn = r.warc_refers_to_urn
        UNION ALL
        SELECT r.warc_filename, r.warc_record_index, r.fetch_time, r.url, r.http_head_hash, 2, o.*
        FROM revisit r JOIN original o
            ON o.content_digest = r.content_digest AND o.url = coalesce(r.warc_refers_to_url, r.url)
        UNION ALL
        SELECT r.warc_filename, r.warc_record_index, r.fetch_time, r.url, r.http_head_hash, 3, o.*
        FROM revisit r JOIN first_of_digest o ON o.content_digest = r.content_digest
    ),
    best AS (
        SELECT *, url = revisit_url AND http_head_hash = revisit_head_hash AS is_served_alike
        FROM link
        QUALIFY row_number() OVER (
            PARTITION BY filename, record_index
            ORDER BY rank, fetch_time > revisited, fetch_time DESC, warc_filename, warc_record_index
        ) = 1
    )
SELECT
    r.warc_filename, r.warc_record_index, r.warc_record_offset, r.url, r.url_host_tld, r.fetch_time,
    CASE WHEN o.rank = 1 THEN 'refers_to' WHEN o.rank > 1 THEN 'digest' END AS matched_by,
    o.warc_filename AS original_filename,
    o.warc_record_index AS original_index,
    o.url AS original_url,
    o.content_kind, o.charset, o.charset_source, o.confidence, o.language,
    if(o.is_served_alike, o.verdict, NULL) AS verdict,
    if(o.is_served_alike, o.browser_charset, NULL) AS browser_charset,
    if(o.is_served_alike, o.browser_source, NULL) AS browser_source,
    o.text_hash,
    if(o.is_served_alike, o.browser_is_right, NULL) AS browser_is_right,
    o.role
FROM revisit r
LEFT JOIN best o ON o.filename = r.warc_filename AND o.record_index = r.warc_record_index
UNION ALL
SELECT
    r.warc_filename, r.warc_record_index, r.warc_record_offset, r.url, r.url_host_tld, r.fetch_time,
    'merge', r.original_filename, r.original_record_index, o.url,
    r.content_kind, r.charset, r.charset_source, r.confidence, r.language, r.verdict,
    r.browser_charset, r.browser_source, r.text_hash, r.browser_is_right, r.role
FROM records r
LEFT JOIN records o
    ON o.warc_filename = r.original_filename AND o.warc_record_index = r.original_record_index
WHERE r.original_filename IS NOT NULL;
