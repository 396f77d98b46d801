-- Format 1. The names of files are ASCII, and all that users wrote is bytea, so any record fits.

CREATE TABLE ros_ordo.format (version integer NOT NULL);
INSERT INTO ros_ordo.format VALUES (1);

-- A record's two copies, a tombstone (raw alone), or a seal, a handoff or set-aside bytes (normalized alone).
CREATE TABLE ros_ordo.entries (
    -- at, link, cells and words are derived from the copies, for queries.
    at bigint NOT NULL CHECK (at >= 0),
    link bigint,
    ledger text COLLATE "C" NOT NULL,
    folder text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    cells bytea,
    words bytea,
    raw bytea,
    normalized bytea,
    PRIMARY KEY (name, ledger, folder)
) WITH (toast_tuple_target = 8160);

-- A query should suit one index only, so that its plan does not depend on statistics. That is why the key
-- starts with the name, and why a condition that always holds guards the order.
CREATE INDEX entries_in_order ON ros_ordo.entries (ledger, folder, at) WHERE at >= 0;
CREATE INDEX entries_by_link ON ros_ordo.entries (link) WHERE link IS NOT NULL;

-- A folder's count is the sum of its slots. A writer takes a slot that is free, and so never waits for one.
CREATE TABLE ros_ordo.counts (
    ledger text COLLATE "C",
    folder text COLLATE "C",
    slot bigint GENERATED ALWAYS AS IDENTITY,
    records bigint NOT NULL,
    PRIMARY KEY (ledger, folder, slot)
);

CREATE FUNCTION ros_ordo.keep_counts() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    change record;
    free bigint;
BEGIN
    FOR change IN
        SELECT ledger, folder, count(*) * CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END AS records
        FROM changed WHERE normalized IS NOT NULL GROUP BY ledger, folder
    LOOP
        SELECT slot INTO free FROM ros_ordo.counts
        WHERE ledger = change.ledger AND folder = change.folder LIMIT 1 FOR UPDATE SKIP LOCKED;
        IF FOUND THEN
            UPDATE ros_ordo.counts SET records = records + change.records
            WHERE ledger = change.ledger AND folder = change.folder AND slot = free;
        ELSE
            INSERT INTO ros_ordo.counts (ledger, folder, records)
            VALUES (change.ledger, change.folder, change.records);
        END IF;
    END LOOP;
    RETURN NULL;
END $$;
REVOKE ALL ON FUNCTION ros_ordo.keep_counts() FROM PUBLIC;

CREATE TRIGGER count_added AFTER INSERT ON ros_ordo.entries
REFERENCING NEW TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ros_ordo.keep_counts();
CREATE TRIGGER count_removed AFTER DELETE ON ros_ordo.entries
REFERENCING OLD TABLE AS changed FOR EACH STATEMENT EXECUTE FUNCTION ros_ordo.keep_counts();

-- The link of a redaction is the hash of the prefix under which its record's bytes would be set aside.
CREATE FUNCTION ros_ordo.refuse_change() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    target text;
BEGIN
    IF TG_OP = 'DELETE' AND OLD.normalized IS NOT NULL
        AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = TG_RELID), 'USAGE')
    THEN
        target := CASE OLD.folder
            WHEN 'raw/set-aside' THEN substring(OLD.name FROM '^[a-z-]+-[0-9a-f]{16}-')
            ELSE OLD.folder || '-' || left(OLD.name, 16) || '-' END;
        IF EXISTS (
            SELECT FROM ros_ordo.entries WHERE ledger = OLD.ledger AND folder = 'amendments'
            AND link = ('x' || left(encode(sha256(convert_to(target, 'UTF8')), 'hex'), 15))::bit(60)::bigint
        ) THEN
            RETURN OLD;
        END IF;
    END IF;
    RAISE 'the ledger is append-only. Only `ros ordo redact`, run by the role that owns it, removes a record'
        USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON ros_ordo.entries
FOR EACH ROW EXECUTE FUNCTION ros_ordo.refuse_change();
CREATE TRIGGER never_emptied BEFORE TRUNCATE ON ros_ordo.entries
FOR EACH STATEMENT EXECUTE FUNCTION ros_ordo.refuse_change();
