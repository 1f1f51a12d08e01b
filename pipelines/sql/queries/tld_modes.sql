-- chardetng's guesses that the TLD changed. It helped where only the new guess agrees with warcset,
-- and hurt where only the old one did.
SELECT tld_mode, count(*) AS guesses, count(*) FILTER (is_changed) AS changed,
    count(*) FILTER (is_changed AND detected_agrees AND NOT generic_agrees) AS helped,
    count(*) FILTER (is_changed AND generic_agrees AND NOT detected_agrees) AS hurt
FROM (SELECT *, detected_charset <> detected_charset_generic AS is_changed FROM texts)
WHERE detected_charset IS NOT NULL
GROUP BY tld_mode
ORDER BY changed DESC, tld_mode;
