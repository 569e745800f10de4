// Each `body` is the text that a file would hold, since jsonb refuses NUL and NaN and reorders keys.
// The other columns only serve indexes.
export const TABLES: string = `
create schema watchbill;

create table watchbill.schema_version (version int not null);
insert into watchbill.schema_version values (0);

create table watchbill.queues (id text primary key, project text not null);

create table watchbill.counters (
  queue text references watchbill.queues, key text, last bigint not null,
  primary key (queue, key)
);

create table watchbill.records (
  queue text references watchbill.queues, id text, body text not null,
  -- Milliseconds since 1970. Null while it is open.
  closed_at bigint,
  is_cluster boolean not null default false,
  -- Only its headline is left.
  is_pruned boolean not null default false,
  -- Null for one that was imported.
  filed_by name default session_user,
  primary key (queue, id)
);
create index on watchbill.records (queue) where closed_at is null;
create index on watchbill.records (queue, closed_at) where closed_at is not null;
create index on watchbill.records (queue, closed_at) where is_cluster;

create table watchbill.asks (
  queue text, id text, body text not null,
  fingerprint text not null, is_keyed boolean not null, is_open boolean not null,
  primary key (queue, id), foreign key (queue, id) references watchbill.records
);
create index on watchbill.asks (queue) where is_open;
create index on watchbill.asks (queue, fingerprint) where is_open or is_keyed;

create table watchbill.answers (
  queue text, id text, body text not null,
  primary key (queue, id), foreign key (queue, id) references watchbill.records
);

-- Decisions, ledgers, preparations, the rows of small tables, and the texts of each queue.
create table watchbill.documents (
  kind text, key text, body text not null,
  is_open boolean not null default false,
  -- Of a decision: its record, and that record's queue as a JSON string.
  about text, stamp text,
  filed_by name default session_user,
  primary key (kind, key)
);
create index on watchbill.documents (kind) where is_open;
create index on watchbill.documents (about) where about is not null;
create index on watchbill.documents (stamp) where stamp is not null;

-- A released lease has no body, and keeps its token.
create table watchbill.leases (name text primary key, body text, token bigint not null, heartbeat bigint not null);

create table watchbill.imported (digest text primary key);

create function watchbill.now() returns bigint language sql
as 'select (extract(epoch from pg_catalog.clock_timestamp()) * 1000)::bigint';

-- Null if the locks were not free in time. The fence's row stays locked, so no takeover can pass the write.
create function watchbill.begin_write(locks bigint[], wait int, lease text, fence bigint)
returns text language plpgsql as $$
declare
  number bigint;
begin
  -- A writer that is stopped or cut off loses its locks before its rivals give up.
  perform set_config('idle_in_transaction_session_timeout', '20s', true),
    set_config('lock_timeout', wait::text, true);
  if current_setting('synchronous_commit') = 'off' then
    perform set_config('synchronous_commit', 'on', true);
  end if;
  begin
    foreach number in array locks loop
      perform pg_advisory_xact_lock(number);
    end loop;
    if lease is not null then
      perform from watchbill.leases where name = lease and token = fence and body is not null for key share;
      if not found then
        raise exception using errcode = 'WB001', message = lease;
      end if;
    end if;
  exception when lock_not_available then
    return null;
  end;
  perform set_config('lock_timeout', '0', true);
  return pg_current_xact_id()::text;
end $$;
-- With this, a change of token waits for a fenced write and a heartbeat does not.
create unique index on watchbill.leases (name, token);

-- A notification only says to read this, so one that is lost costs a delay and no more.
create table watchbill.changes (
  xid xid8 not null default pg_current_xact_id(), at timestamptz not null default now(),
  source text not null, key text not null
);
create index on watchbill.changes (xid);

create function watchbill.note_change() returns trigger language plpgsql
security definer set search_path = pg_catalog, pg_temp as $$
begin
  if tg_op = 'DELETE' then new := old; end if;
  case tg_table_name
    when 'records' then insert into watchbill.changes (source, key) values (new.queue, new.id);
    when 'documents' then insert into watchbill.changes (source, key) values ('db:#' || new.kind, new.key);
    when 'leases' then insert into watchbill.changes (source, key) values ('db:#leases', new.name);
    when 'queues' then insert into watchbill.changes (source, key) values ('db:#queues', new.id);
  end case;
  perform pg_notify('watchbill', '');
  if random() < 0.001 then
    delete from watchbill.changes where ctid = any (array(
      select ctid from watchbill.changes where at < now() - interval '1 hour' for update skip locked));
  end if;
  return null;
end $$;
revoke all on function watchbill.note_change from public;

create trigger changed after insert or update of body on watchbill.records
  for each row execute function watchbill.note_change();
create trigger changed after insert or update or delete on watchbill.documents
  for each row execute function watchbill.note_change();
create trigger changed after insert or update of body on watchbill.leases
  for each row execute function watchbill.note_change();
create trigger changed after insert on watchbill.queues
  for each row execute function watchbill.note_change();
`;
